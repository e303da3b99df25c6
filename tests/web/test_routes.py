"""The server's routes: what they accept, reject and return."""

import io
import json
import re
import zipfile
from pathlib import Path

import pytest

import tracer
from tests.helpers.support import ROOT
from tests.web.inputs import build_problem, post_files
from tracer import messages
from tracer.algorithms.registry import ALGORITHM_NAMES
from tracer.classroom.feedback import build_zip
from tracer.web import errors, forms, labels


def test_language_defaults_to_accept_language_header(client):
    assert 'lang="vi"' in client.get("/", headers={"Accept-Language": "vi-VN,en;q=0.8"}).text[:40]
    assert 'lang="en"' in client.get("/?lang=en", headers={"Accept-Language": "vi"}).text[:40]


@pytest.mark.parametrize("option", ["wording", "validation", "classify", "output", "students"])
def test_no_option_names_a_file(client, option):
    Path("secret.toml").write_text('[trees.split]\nen = "SECRET"')
    reply = client.post("/solve", json=build_problem(client, options={option: "secret.toml"}))
    assert (reply.status_code, "no option" in reply.json["error"]) == (400, True)


def test_request_text_is_never_opened_as_path(client):
    Path("secret.csv").write_text("A,y\nSECRET,yes\n")
    path = str(Path("secret.csv").resolve())
    replies = [
        client.post("/read", data={"table": (io.BytesIO(path.encode()), path)}),
        client.post("/solve", json=build_problem(client, rows=[[path]])),
        client.post("/solve", json=build_problem(client, objects=[path])),
        client.post("/solve", json=build_problem(client, algorithm="../id3")),
        client.post("/download", json={"problem": build_problem(client), "format": "../md"}),
        client.get("/examples/secret.csv"),
        client.get("/assets/..%2Fsentences%2Fweb.toml"),
        client.get("/assets/index.html"),
    ]
    assert {reply.status_code for reply in replies} == {400, 404}
    assert not any("SECRET" in reply.text for reply in replies)


def test_oversized_request_gets_error_message(client):
    rows = [["A", "y"], *[["a", "b"]] * 2001]
    assert "2000" in client.post("/solve", json=build_problem(client, rows=rows)).json[
        "error"
    ].replace(",", "")
    huge = client.post("/solve", data=b" " * 3_000_000)
    assert (huge.status_code, "too large" in huge.json["error"]) == (413, True)
    assert (
        "100"
        in client.post(
            "/variants", json={"problem": build_problem(client), "seed": 1, "count": 101}
        ).json["error"]
    )


def test_error_identifies_cell_or_option(client):
    problem = build_problem(client)
    assert (
        client.post("/solve", json={**problem, "options": {"digits": "x"}}).json["option"]
        == "--digits"
    )
    problem["rows"][3][-1] = ""
    reply = client.post("/solve", json=problem).json
    assert (reply["row"], reply["column"]) == (3, "Chơi")


def test_the_zip_of_variants_is_a_set_that_can_be_marked(client):
    reply = client.post("/variants", json={"problem": build_problem(client), "seed": 1, "count": 2})
    zipfile.ZipFile(io.BytesIO(reply.data)).extractall("set")
    assert tracer.check_set("set", "set/02.answers.txt").papers[0].score == 10


@pytest.mark.parametrize("format", ["docx", "pdf", "pptx", "slides", "tex", "answers"])
def test_download_equals_rendered_solution(client, format):
    expected = tracer.solve("bayes", "golf", lang="vi").render(format)
    reply = client.post(
        "/download?lang=vi", json={"problem": build_problem(client, "bayes"), "format": format}
    )
    assert reply.data == (expected.encode() if isinstance(expected, str) else expected)


def test_error_names_page_controls(client):
    rows = [["Age", "y"], *([str(age), "pq"[age % 2]] for age in range(20, 30))]
    message = client.post("/solve", json={"algorithm": "id3", "rows": rows}).json["error"]
    assert message.endswith("Use c45, or “Age is categorical”.")
    problem = build_problem(client, options={"prune": "reduced"})
    assert (
        "--validation is only on the command" in client.post("/solve", json=problem).json["error"]
    )


@pytest.mark.parametrize("lang", ["en", "vi"])
@pytest.mark.parametrize("catalogue", ["table", "knn", "regression", "rough", "tree_options"])
def test_no_error_names_a_column_role_flag(catalogue, lang):
    for key, entry in messages.load_catalogue(catalogue).items():
        arguments = dict.fromkeys(messages.PLACEHOLDER.findall(entry["en"]), "x")
        message = errors.format_error(tracer.TracerError(f"{catalogue}.{key}", **arguments), lang)
        assert not re.search("--(ignore|target|numeric|categorical)", message)


@pytest.mark.parametrize("name", ALGORITHM_NAMES)
def test_every_option_and_choice_has_a_vietnamese_label(name):
    for option in forms.list_form_options(name):
        assert labels.find_label(option.name, "vi"), option.name
        for choice in option.choices:
            assert labels.find_value_label(option.name, choice, "vi"), (option.name, choice)
    for field in forms.describe_algorithms("vi")[name]["options"]:
        assert "--" not in field["help"]


def test_solution_names_a_control_and_keeps_a_cell_that_looks_like_a_flag(client):
    rows = [["A", "y"], ["--scale", "p"], ["b", "q"]]
    problem = {"algorithm": "bayes", "rows": rows, "objects": [{"A": "b"}]}
    html = client.post("/solve?lang=vi", json=problem).json["html"]
    assert ("“Làm trơn Laplace”" in html, "--laplace" in html) == (True, False)
    assert ">--scale<" in html


def test_error_omits_advice_that_needs_the_command_line():
    error = tracer.TracerError("evaluation.predicts_nothing", algorithm="roc")
    assert errors.format_error(error, "vi") == "roc không đưa ra dự đoán nên không đánh giá được."


def test_every_key_that_the_page_uses_is_defined(client):
    words = json.loads(re.search(r'id="facts">(.*?)</script>', client.get("/").text)[1])["words"]
    text = "".join(path.read_text("utf-8") for path in (ROOT / "templates" / "web").iterdir())
    assert set(re.findall(r'\bt(?:\("|\.)(\w+)', text)) - words.keys() == set()


@pytest.mark.parametrize("table", ["secret.csv", "../secret.csv", "{directory}/secret.csv"])
def test_lesson_reads_only_its_uploads(client, table):
    Path("secret.csv").write_text("A,y\nSECRET,yes\n")
    text = f"# Title\n\n```tracer\nsolve id3 {table.format(directory=Path.cwd().as_posix())}\n```\n"
    reply = client.post("/lesson/preview", json={"name": "mine.md", "text": text})
    assert (reply.status_code, "SECRET" in reply.text) == (400, False)


@pytest.mark.parametrize("name", ["../escaped.csv", "{directory}/escaped.csv", ".hidden"])
def test_lesson_attachment_stays_in_its_directory(client, name):
    files = {name.format(directory=Path.cwd()): b"A,y\n"}
    reply = post_files(
        client, "/lesson/preview", {"name": "a.md", "text": "Text"}, attachments=files
    )
    assert ("Rename or remove it" in reply.json["error"], list(Path().iterdir())) == (True, [])


def preview_tables(client, paths, attachments):
    """Return the reply to a lesson that solves each table in `paths`."""
    text = "".join(f"```tracer\nsolve id3 {path} --show problem\n```\n\n" for path in paths)
    body = {"name": "a.md", "text": text}
    return post_files(client, "/lesson/preview", body, attachments=attachments).json


def test_attachment_does_not_replace_another_of_the_same_file_name(client):
    attachments = {"week2/t.csv": b"A,y\nloam,yes\nsand,no\n", "t.csv": b"A,y\npeat,yes\nclay,no\n"}
    assert "loam" in preview_tables(client, ["week2/t.csv"], attachments)["html"]


def test_attachment_is_not_used_for_two_paths(client):
    attachments = {"t.csv": b"A,y\npeat,yes\nclay,no\n"}
    assert "week2/t.csv" in preview_tables(client, ["t.csv", "week2/t.csv"], attachments)["error"]


def test_zip_with_a_parent_path_is_refused(client):
    archive = build_zip([("../paper.txt", b"Entropy(S) = 1")])
    reply = post_files(client, "/unzip", {}, papers={"class.zip": archive})
    assert (reply.status_code, "../paper.txt" in reply.json["error"]) == (400, True)


def test_outdated_decisions_do_not_stop_a_class(client):
    body = {
        "problem": build_problem(client),
        "assignments": {"H = 0.94": "Nonsense(S)"},
        "identities": {"removed.txt": None},
        "manualPoints": {"removed.txt": {"1": 5}, "a.txt": {"1": 7}},
    }
    reply = post_files(client, "/class", body, papers={"a.txt": b"Entropy(S) = 0.940"}).json
    assert (reply["papers"][0]["score"], list(reply["rejections"])) == (7, ["H = 0.94"])

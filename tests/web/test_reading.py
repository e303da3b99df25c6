"""The page reads a file as the command line does."""

import io
import json
import zipfile
from pathlib import Path

import docx
import pytest

import tracer
from tests.web.inputs import ARFF, HEADERLESS, build_workbook

SEMICOLONS = "Area;Price\n20;12.500\n30;14.500\n40;16.500\n"
STORED_NUMBERS = build_workbook(Data=[["x", "y"], [1, 1.125], [2, 2.125], [3, 3.125]])


def upload(client, content, **reading):
    file = io.BytesIO(content.encode() if isinstance(content, str) else content)
    return client.post("/read", data={"table": (file, "input"), "reading": json.dumps(reading)})


def load_problem(client, algorithm, content, **reading):
    return {"algorithm": algorithm, "reading": reading, **upload(client, content, **reading).json}


def write_input(content):
    Path("input").write_bytes(content.encode() if isinstance(content, str) else content)
    return "input"


@pytest.mark.parametrize(
    ("algorithm", "content", "reading"),
    [
        ("id3", HEADERLESS, {"header": False}),
        ("id3", HEADERLESS, {"header": True}),
        ("bayes", ARFF, {}),
        ("c45", "@relation r\n@attribute n real\n@attribute c {b,a}\n@data\n0,a\n1,a\n2,b\n", {}),
        ("regression", SEMICOLONS, {"decimal": "comma"}),
        ("regression", STORED_NUMBERS, {}),
        ("regression", "Sales\n\nx,y\n1,2\n2,5\n3,7\nTotal,14\n", {}),
        ("id3", "| Tint | Go |\n|---|---|\n| red | yes |\n| blue | no |\n", {}),
        ("id3", "Tint Go\nred yes\nblue no\nred yes\n", {}),
        ("id3", build_workbook(), {}),
        ("id3", build_workbook(), {"sheet": "Second"}),
    ],
    ids=lambda value: "xlsx" if isinstance(value, bytes) else None,
)
def test_the_key_equals_that_of_the_file(client, algorithm, content, reading):
    expected = tracer.solve(algorithm, write_input(content), **reading).render("answers")
    problem = load_problem(client, algorithm, content, **reading)
    assert client.post("/download", json={"problem": problem, "format": "answers"}).text == expected


@pytest.mark.parametrize(
    ("algorithm", "content", "cause"),
    [
        ("id3", HEADERLESS, "looks like data"),
        ("regression", SEMICOLONS, "12.500"),
        ("id3", ARFF + "chalk,no\n", "chalk"),
        ("id3", "A,y\na,b,c\nd,e\n", "3 cells"),
    ],
)
def test_error_equals_that_of_the_file(client, algorithm, content, cause):
    with pytest.raises(tracer.TracerError, match=cause) as refusal:
        tracer.solve(algorithm, write_input(content))
    reply = client.post("/solve", json=load_problem(client, algorithm, content))
    assert (reply.status_code, cause in reply.json["error"]) == (400, True)
    assert reply.json["alternatives"] == [
        {"label": label, "option": alternative.option, "value": alternative.value}
        for label, alternative in refusal.value.list_alternatives("en")
    ]
    assert "--" not in reply.json["error"] or not reply.json["alternatives"]


def test_read_options_apply_to_practice_marking_and_generation(client):
    problem = load_problem(client, "id3", HEADERLESS, header=False)
    turn = {"problem": problem, "name": "Entropy(S)", "answer": "0.971"}  # 3 yes, 2 no
    assert client.post("/practise", json=turn).json["line"] == "Entropy(S) = 0.971"
    key = tracer.solve("id3", write_input(HEADERLESS), header=False).render("answers")
    assert client.post("/paper", json={"problem": problem, "text": key}).json["score"] == 10
    header, rows = "A1,A2,A3,A4,Class", client.get("/examples/golf-en").json["rows"][1:]
    request = {"problem": {**problem, "rows": rows}, "seed": 1}
    archive = zipfile.ZipFile(io.BytesIO(client.post("/variants", json=request).data))
    assert header in archive.read("01.csv").decode()


def test_skipped_rows_and_sheets_are_reported_at_the_lowest_detail(client):
    problem = load_problem(client, "id3", build_workbook()) | {"options": {"detail": "result"}}
    reply = client.post("/solve", json=problem).json
    remarks = " ".join(remark["text"] for remark in reply["remarks"])
    assert "“First”" in remarks
    assert "“Week 3”" in remarks
    assert (reply["layout"]["headerIndex"], reply["layout"]["dataIndices"]) == (2, [3, 4])


def test_an_error_numbers_rows_from_below_the_header(client):
    problem = load_problem(client, "id3", "Week 3\n\nA,B,y\na,c,p\nb,c,\nb,d,q\n")
    reply = client.post("/solve", json=problem).json
    assert (reply["rowIndex"], "row 2," in reply["error"]) == (4, True)


def test_a_word_file_offers_each_of_its_tables(client):
    document, content = docx.Document(), io.BytesIO()
    for name in ("Tint", "Size"):
        cells = document.add_table(3, 2)._cells
        for cell, text in zip(cells, [name, "Go", "a", "yes", "b", "no"], strict=True):
            cell.text = text
        document.add_paragraph()
    document.save(content)
    alternatives = upload(client, content.getvalue()).json["alternatives"]
    assert [alternative["label"] for alternative in alternatives] == ["Table 1", "Table 2"]
    reading = {alternatives[1]["option"]: alternatives[1]["value"]}
    assert upload(client, content.getvalue(), **reading).json["rows"][0] == ["Size", "Go"]


@pytest.mark.parametrize(
    "fields",
    [
        {"reading": {"wording": "words.toml"}},
        {"metadata": {"plain": "A,y"}},
        {"metadata": {"declared": []}},
        {"metadata": {"remarks": [{"key": "../table.skipped"}]}},
        {"metadata": {"remarks": [{"key": "table.skipped"}]}},
    ],
)
def test_invalid_fields_are_refused(client, fields):
    problem = load_problem(client, "id3", ARFF) | fields
    assert client.post("/solve", json=problem).status_code == 400


@pytest.mark.parametrize(
    ("content", "header_index", "data_indices"),
    [
        ("milk,bread\nmilk,tea,jam\nbread\nbread,tea\n", -1, [0, 1, 2, 3]),
        ('TID,Items\nT1,"a, b"\nT2,"a, c"\n', 0, [1, 2]),
        ("Invoice,Item\n1,tea\n1,jam\n2,tea\n", 0, [1, 2, 3]),
    ],
)
def test_the_layout_of_transactions_has_every_row(client, content, header_index, data_indices):
    reply = client.post("/solve", json=load_problem(client, "apriori", content))
    layout = reply.json["layout"]
    assert (layout["headerIndex"], layout["dataIndices"]) == (header_index, data_indices)
    assert reply.json["columns"] is None  # Otherwise the item columns are shown as unused.

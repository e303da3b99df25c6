"""Reports on submissions with unread lines or pictures, and a teacher's assignments."""

import csv
import json
from pathlib import Path

import pytest

import tracer
from tests.helpers.support import run_cli
from tracer.api.check import Marker

ID3 = Marker("id3", "golf")
KEY = tracer.solve("id3", "golf").render("answers")
UNPARSABLE = "Gain(S, Gió) = 1/0"
UNNAMED = "Zq = 0.6 - 0.0877 = 0.5123"
PNG = b"\x89PNG\r\n\x1a\n" + bytes(40)


@pytest.fixture(autouse=True)
def temporary_working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write_class(submissions):
    Path("class").mkdir()
    for name, content in submissions.items():
        Path("class", name).write_bytes(content if isinstance(content, bytes) else content.encode())


def test_unread_line_makes_the_score_a_range():
    report = ID3.mark_text(KEY.replace("Gain(S, Gió) = 0.048", UNPARSABLE))
    data, text = report.data(), report.render()
    # One of 44 steps of working, which share 5 points.
    assert (data["status"], data["score"], data["score_max"]) == ("provisional", 9.89, 10)
    assert (report.status, data["unread"], data["first_mistake"]) == (1, 1, None)
    assert (data["pending"], data["not_attempted"]) == (["Gain(S, Gió)"], [])
    assert "9.89–10" in text
    assert not any(phrase in text for phrase in ("Everything", "first mistake", "attempted"))


def test_fully_read_submission_is_final():
    data = ID3.mark_text("Split(S) = Quang cảnh").data()
    assert (data["status"], data["score"], data["score_max"]) == ("final", 0.67, 0.67)


def test_unread_line_earns_only_what_one_line_can():
    report = ID3.mark_text(f"Entropy(S) = 0.94\n{UNPARSABLE}")
    data = report.data()
    assert data["lines"][1]["candidates"][0] == "Gain(S, Gió)"
    assert "Remainder(S, Gió)" in data["pending"]
    assert "Split(S)" in data["not_attempted"]
    assert report.score < report.score_max < 2


def test_first_mistake_follows_an_unread_line():
    assert ID3.mark_text(f"{UNPARSABLE}\nEntropy(S) = 0.5").data()["first_mistake"] == 2


def test_picture_is_reported_and_may_hold_the_missing_steps():
    complete = ID3.mark_text(KEY + "\n![](tree.png)")
    assert (complete.status, complete.score, complete.is_provisional) == (0, 10, False)
    assert "1 picture" in complete.render()
    assert "Everything" not in complete.render()
    partial = ID3.mark_text(
        "\n".join(line for line in KEY.splitlines() if "THEN" not in line) + "\n\n![](tree.png)"
    )
    assert (partial.status, partial.score, partial.score_max) == (1, 7, 10)


def test_submission_of_unread_lines_gets_a_report_and_exit_status_2():
    Path("work.txt").write_text(f"{UNPARSABLE}\nEntropy(S) = 2/0", encoding="utf-8")
    status, output, _ = run_cli("check", "id3", "golf", "work.txt", "--format", "json")
    data = json.loads(output)
    assert (status, data["status"], data["score"], data["unread"]) == (2, "provisional", 0, 2)


def test_class_tables_count_unread_lines_and_list_scans():
    write_class(
        {
            "a.txt": KEY.replace("Gain(S, Gió) = 0.048", UNPARSABLE),
            "b.png": PNG,
            "c.txt": "",
            "old.csv": '"Paper","Score","Right","Followed through"\r\n',
        }
    )
    report = tracer.check("id3", "golf", "class")
    rows = list(csv.DictReader(report.render("csv").decode("utf-8-sig").splitlines()))
    assert [row["Status"] for row in rows] == ["provisional", "to mark by hand", "not marked"]
    columns = ("Score", "Highest possible score", "Not understood", "Wrong")
    assert [rows[0][column] for column in columns] == ["9.89", "10", "1", "0"]
    table, _, remarks = report.render("md").partition("To review")
    assert "9.89–10" in table
    assert ("b.png" in remarks, "photo" in remarks, "c.txt" in remarks) == (True, True, True)
    papers = json.loads(report.render("json"))["papers"]
    assert [paper.get("mark_by_hand") for paper in papers] == [None, True, False]


@pytest.mark.parametrize(("name", "verdict"), [("Gain(S, Gió)", "wrong"), (None, "prose")])
def test_assignments_apply_across_a_class(name, verdict):
    write_class(dict.fromkeys(["a.txt", "b.txt"], f"Entropy(S) = 0.94\n{UNNAMED}"))
    assert all(paper.is_provisional for paper in tracer.check("id3", "golf", "class").papers)
    papers = tracer.check("id3", "golf", "class", assignments={UNNAMED: name}).papers
    assert [(paper.lines[1].verdict, paper.is_provisional) for paper in papers] == [
        (verdict, False)
    ] * 2


@pytest.mark.parametrize("assignments", [{"absent": "Gian(S, Gioo)"}, {UNNAMED: 3}, [UNNAMED]])
def test_invalid_assignment_is_refused(assignments):
    write_class({"01.txt": KEY})
    tracer.generate("id3", "golf").save("set", "text")
    with pytest.raises(tracer.TracerError, match="assignments"):
        tracer.check("id3", "golf", "class", assignments=assignments)
    with pytest.raises(tracer.TracerError, match="assignments"):
        tracer.check_set("set", "class", assignments=assignments)


def test_assignment_applies_to_the_question_that_has_its_name():
    generated = tracer.generate("bayes,id3", "golf")
    generated.save("set", "text")
    bayes_key, id3_key = (item.render("answers") for item in generated.variants[0].solutions)
    write_class({"01.txt": f"Question 1\n{bayes_key}\nQuestion 2\n{id3_key}\n{UNNAMED}"})
    data = tracer.check_set("set", "class").papers[0].data()
    assert (data["status"], data["unread"]) == ("provisional", 1)
    (report,) = tracer.check_set("set", "class", assignments={UNNAMED: "Entropy(S)"}).papers
    assert [str(line.name) for line in report.lines if line.is_fault] == ["Entropy(S)"]

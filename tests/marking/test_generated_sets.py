"""Marking a class against generated variants."""

import csv
import json
import re
from pathlib import Path

import pytest

import tracer
from tests.helpers.support import run_cli


def read_marks():
    with open("marks.csv", encoding="utf-8-sig", newline="") as sheet:
        return list(csv.DictReader(sheet))


def write_submissions(papers):
    Path("in").mkdir(exist_ok=True)
    for name, text in papers.items():
        Path("in", name).write_text(text, encoding="utf-8")


def test_submission_is_marked_against_its_variant_with_set_options():
    made = tracer.generate("bayes", "golf", count=3, laplace=True)
    made.save("set", "text")
    first, second, _ = (variant.key for variant in made.variants)
    write_submissions({"01.txt": first, "an-02.txt": second, "03.txt": first, "who.txt": first})
    Path("tracer.toml").write_text('ignore = ["Gió"]\nlaplace = false')
    status, out, _ = run_cli("check", "set", "in", "--report", "marks.csv")
    rows = {row["Paper"]: row for row in read_marks()}
    assert status == 1
    assert {name: (row["Variant"], row["Score"]) for name, row in rows.items()} == {
        "01.txt": ("01", "10"),
        "an-02.txt": ("02", "10"),
        "03.txt": ("03", ""),
        "who.txt": ("01", "10"),
    }
    assert "fits variant 01, not 03" in rows["03.txt"]["Remark"]
    assert "who.txt" in out
    assert run_cli("check", "set", "in", "--report", "set/01.csv").status == 2


@pytest.mark.parametrize("name", ["id3", "ila", "bayes"])
def test_marks_report_copied_missing_and_duplicate_submissions(name):
    students = "MSSV,Họ tên\n1001,Lê An\n1002,Võ Bình\n1003,Đỗ Chi\n1004,Hồ Dung\n"
    made = tracer.generate(name, "golf", students=students)
    made.save("set", "text")
    an, _, _, dung = (variant.key for variant in made.variants)
    copied = an.replace(".", ",").replace("IF", "Nếu").replace("THEN", "thì")
    careless = re.sub(r"= (\d)", r"= 1\1", dung)
    write_submissions(
        {"1001.txt": an, "a 1001 (1).txt": an, "1002.txt": copied, "0_1004.txt": careless}
    )
    report = tracer.check_set("set", "in", report="marks.csv")
    rows = read_marks()
    assert [(row["Student number"], row["Score"], row["Status"]) for row in rows[:3]] == [
        ("1001", "10", "final"),
        ("1002", "", "not marked"),
        ("1003", "", "No paper"),
    ]
    assert (rows[3]["Student number"], rows[3]["Paper"]) == ("1004", "0_1004.txt")
    assert "counts once" in rows[0]["Remark"]
    assert "fits variant 1001" in rows[1]["Remark"]
    assert "matched to: 1003 Đỗ Chi" in report.render()


def test_an_exam_of_several_questions_gets_one_score():
    made = tracer.generate("id3,ila,bayes", "golf")
    made.save("set", "text")
    id3, ila, bayes = (each.render("answers") for each in made.variants[0].solutions)
    write_submissions(
        {
            "a-01.txt": made.variants[0].key,
            "b-01.txt": f"Câu 3.\n{bayes}\nCâu 1:\n{id3}\nCâu 2\n{ila}",
            "c-01.txt": id3 + ila + bayes,
            "d-01.txt": f"Question 2\n{ila}",
        }
    )
    report = tracer.check_set("set", "in")
    assert [paper.score for paper in report.papers] == [10, 10, 10, 3.33]
    assert len(json.loads(report.render("json"))["papers"][0]["questions"]) == 3
    assert "Question 3" in report.papers[3].render()


def test_directory_without_manifest_is_rejected():
    write_submissions({"01.txt": "Entropy(S) = 1"})
    assert "isn't a folder of generated variants" in run_cli("check", "in", "in").err


@pytest.mark.parametrize(
    ("algorithm", "table"), [("id3", "golf"), ("perceptron", "gate-and"), ("backprop", "one-step")]
)
def test_question_sheet_filled_from_key_earns_full_marks(algorithm, table, tmp_path):
    directory = tmp_path / "set"
    run_cli(
        "generate",
        algorithm,
        "--like",
        table,
        "--count",
        1,
        "--seed",
        3,
        "--format",
        "md",
        "-o",
        directory,
    )
    parts = (
        (directory / f"01.{name}").read_text("utf-8") for name in ("questions.md", "answers.txt")
    )
    (tmp_path / "01.md").write_text("\n\n".join(parts), encoding="utf-8")
    status, output, _ = run_cli("check", directory, tmp_path / "01.md", "--format", "json")
    assert (status, re.findall(r'"score": ([\d.]+)', output)[0]) == (0, "10.0")

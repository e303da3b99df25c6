"""Marking by parts and points: splitting papers, choosing versions, and the teacher's decisions."""

import re

import pytest

import tracer
from tests.classroom.support import (
    PHOTO,
    ROSTER,
    build_zip,
    check_exam,
    get_answers,
    get_paper,
    list_scores,
)
from tests.helpers.support import run_cli
from tracer.readers.sources import Upload

FULL_SCORES = [3, 2, None, 4]
TREE, BAYES = get_answers(1)
THEORY = "Gain favours attributes with many values, as when H = 0 in each subset."


@pytest.mark.parametrize(
    "contents",
    [
        {"an.txt": f"Câu 2 (4 điểm)\n{BAYES}\nCâu 1.\na) {TREE}\nc) {THEORY}"},
        {"an.txt": f"Bài tập 2\n# Question 1a\n{TREE}\n1c) {THEORY}\nQuestion 2: {BAYES}"},
        {"an.txt": f"Câu I\n{TREE}\nCâu II\n{BAYES}"},
        {"an.txt": BAYES + TREE},
        {"an.txt": f"2.\na) {BAYES}\n1.\na) {TREE}\nc) {THEORY}"},
        {"an de 2.txt": f"Mã đề: 01\n{get_paper(1)}"},
        {"an.txt": f"Câu 1\n{TREE}\nc) Many values.\n{BAYES}"},
        {"an.txt": f"Câu 2\n{TREE}\nCâu 1\n{BAYES}"},
        {"an_Cau1.txt": TREE, "an_Cau2.txt": BAYES},
        {
            "an trang 1.txt": TREE.partition("IF")[0],
            "an trang 2.txt": "IF" + TREE.partition("IF")[2] + BAYES,
        },
    ],
)
def test_paper_is_split_and_its_version_found(contents):
    (student,) = check_exam(contents).students
    assert (student.variant.name, list_scores(student)) == ("02", FULL_SCORES)
    assert (student.score, student.score_max, student.grade_status) == (9, 10, "manual")
    assert not any(line.is_fault for line in student.lines)


def test_each_part_is_scored_by_its_own_steps():
    # Entropy(S) has a third of the weight of part a, and nothing answers question 2.
    text = "Mã đề: 2\nCâu 1\n" + re.sub(r"(?m)^Entropy\(S\) = .*\n", "", TREE)
    (student,) = check_exam({"an.txt": text}, manual_points={"an.txt": {"1c": 0.75}}).students
    assert (list_scores(student), student.score) == ([2, 2, 0.75, 0], 4.75)
    assert student.grade_status == "final"


def test_points_by_hand_remove_the_request_for_them():
    contents = {"an.txt": "Mã đề: 2\nCâu 1\nb) Em chưa kịp làm phần này.\nc) Nhiều giá trị.\n"}
    (before,) = check_exam(contents).students
    (after,) = check_exam(contents, manual_points={"an.txt": {"1b": 0}}).students
    assert [remark.key for remark in before.remarks] == ["classroom.unread_parts"]
    assert after.remarks == []


def test_paper_is_not_marked_against_a_table_that_it_does_not_fit():
    contents = {
        "an.txt": f"Version: 01\n{get_paper(1)}",
        "binh.txt": f"Version: 01\n{get_paper(2)}",
        "chi.txt": get_paper(2),
        "dung.txt": f"Version: 01\nQuestion 1\n{get_answers(0)[0]}\nQuestion 2\n{BAYES}",
    }
    students = check_exam(contents).students
    assert [student.score for student in students] == [None, None, None, 5]
    assert "fits variant 02, not 01" in students[0].data()["error"]
    assert list_scores(students[3]) == [3, 2, None, None]
    (student,) = check_exam(contents, versions={"an.txt": "02"}, only=["an.txt"]).students
    assert list_scores(student) == FULL_SCORES


def test_short_answer_is_judged_with_the_rest_of_a_paper_for_another_version():
    other_lines = get_answers(0)[1].splitlines()
    lines = [line for line in BAYES.splitlines() if line not in other_lines]
    text = f"Version: 01\nQuestion 1\n{TREE}\nQuestion 2\n{lines[0]}\n{lines[1]}"
    (student,) = check_exam({"an.txt": text}).students
    assert list_scores(student) == [None] * 4


@pytest.mark.parametrize(
    ("ending", "expected_maximum"),
    [
        ("b) Three of them", 2),
        ("Question 1b: three of them", 2),
        ("b)\nThree of them", 2),
        ("b) (2 points)", 0),
        ("# Question 1b\n# Go on, after these patterns\nSplit(S) =", 0),
    ],
)
def test_part_with_an_answer_that_names_no_step_is_provisional(ending, expected_maximum):
    text = f"Version: 02\nQuestion 1\na) {TREE.partition('IF')[0]}\n{ending}"
    (student,) = check_exam({"an.txt": text}).students
    assert (student.parts[1].score, student.parts[1].score_max) == (0, expected_maximum)
    assert len(student.remarks) == bool(expected_maximum)


def test_theory_answer_that_quotes_a_figure_stays_with_its_part():
    answer = "An attribute with many values gives small subsets, each of Entropy = 0."
    text = f"Version: 02\nQuestion 2\n{BAYES}\nQuestion 1\nc) {answer}"
    (student,) = check_exam({"an.txt": text}).students
    assert answer in student.data()["questions"][1]["text"]
    assert [part.score_max for part in student.parts[:2]] == [0, 0]


def test_header_with_a_classmates_name_gets_a_remark():
    contents = {"2012001.txt": f"Name: Võ Chi\n{get_paper(0)}"}
    student, *_ = check_exam(contents, students=ROSTER).students
    assert [remark.key for remark in student.remarks] == ["classroom.states_other_name"]


def test_single_exercise_lists_a_paper_for_another_table():
    contents = {
        "an.txt": TREE,
        "binh.txt": tracer.solve("id3", "golf-en", log_base="e").render("answers"),
    }
    misfit, natural_logarithm = tracer.check("id3", "golf-en", build_zip(contents)).students
    assert (misfit.score, misfit.grade_status) == (None, "unmarked")
    assert natural_logarithm.score >= 8  # A faulty method costs at most 2 points.


def test_photos_duplicates_and_absentees():
    worse_paper = get_paper(0).replace("IF", "# IF")
    contents = {
        "2012001_Cau1.txt": get_answers(0)[0],
        "2012001_Cau2.jpg": PHOTO,
        "Binh Le Van.txt": worse_paper,
        "Binh Le Van (1).txt": get_paper(0),
    }
    an, binh, chi = check_exam(contents, students=ROSTER).students
    assert (list_scores(an), an.score, an.score_max) == ([3, 2, None, None], 5, 10)
    assert (binh.score, binh.score_max, binh.parts[1].is_provisional) == (7, 10, True)
    assert (chi.score, chi.grade_status) == (None, "absent")
    report = check_exam(contents, students=ROSTER, identities={"Binh Le Van.txt": None})
    assert list_scores(report.students[1]) == FULL_SCORES


def test_shared_slips_and_files_are_reported():
    slips = "Gain(S, Outlook) = 0.413\nGain(S, Wind) = 0.377\nEntropy(S) = 0.94"
    key = tracer.solve("id3", "golf-en").render("answers")
    contents = {"a.txt": slips, "b.txt": f"My work\n{slips}", "c.txt": key, "d.txt": key}
    report = tracer.check("id3", "golf-en", build_zip(contents | {"e.jpg": PHOTO, "f.jpg": PHOTO}))
    keys = [
        [remark.key.removeprefix("classroom.") for remark in paper.remarks]
        for paper in report.papers
    ]
    assert keys == [["same_mistakes"]] * 2 + [[]] * 2 + [["has_photos", "same_file"]] * 2


@pytest.mark.parametrize(
    ("points", "expected_points"),
    [
        ("3,7", [1.5, 1, 0.5, 7]),
        ("1a=2,5; 2=4,5", [2.5, 2, 1, 4.5]),
        ("1c=0,2=5", [3, 2, 0, 5]),
        ({"bayes": 2}, [3, 2, 1, 2]),
    ],
)
def test_points_are_replaced(points, expected_points):
    data = check_exam({"01.txt": get_paper(0)}, points=points).data()
    assert [part["points"] for part in data["parts"]] == expected_points
    assert data["papers"][0]["score"] == sum(expected_points) - expected_points[2]


@pytest.mark.parametrize(
    "arguments",
    [
        {"points": "1, 2, 3"},
        {"points": "3=1"},
        {"points": "0, 0"},
        {"ask": "Gian"},
        {"manual_point": {}},
        {"ask": "2: Gain"},
        {"manual_points": {"01.txt": {"1c": 1.5}}},
        {"manual_points": {"nobody": {"1c": 1}}},
        {"versions": {"01.txt": "09"}},
        {"identities": {"02.txt": None}},
    ],
)
def test_invalid_argument_is_refused(arguments):
    with pytest.raises(tracer.TracerError):
        check_exam({"01.txt": get_paper(0)}, **arguments)


def test_each_question_of_a_generated_set_has_its_own_steps_and_weight():
    generated = tracer.generate("id3,bayes", "golf")
    generated.save("set", "text")
    lines = generated.variants[0].key.splitlines()
    paper = Upload(
        "01.txt", "\n".join(line for line in lines if line.startswith(("Gain", "#", "P("))).encode()
    )

    def get_scores(**arguments):
        return list_scores(tracer.check_set("set", paper, **arguments).students[0])

    assert get_scores(ask="Gain") == [10, get_scores()[1]]
    assert get_scores(ask=["1: Gain", "bayes: Class"], points="3, 1") == [3, 0]
    report = tracer.check_set("set", paper, ask="1: Gain; 2: Class", points="3, 1")
    assert report.students[0].score == 7.5
    assert "Question 1: 10 out of 10" in run_cli("check", "set", "set/01.answers.txt").out


def test_one_locked_row_in_a_table_earns_its_step():
    table = [["A", "Class"], ["x", "yes"], ["x", "yes"], ["y", "no"]]
    text = (
        "| j | Kết hợp | max_combination | Khóa dòng | Luật |\n|---|---|---|---|---|\n"
        "| 1 | A = x | 2 | 1, 2 | R1 |\n| 1 | A = y | 1 | 3 | R2 |\n\n"
        "R1: Nếu A = x thì Class = yes\nR2: Nếu A = y thì Class = no"
    )
    assert tracer.check("ila", table, text=text, ask="Locked").score == 10

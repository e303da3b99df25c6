"""Complete submissions in the layouts of the slides and textbooks, with the slides' values."""
# ruff: noqa: E501 (submission lines are not wrapped)

import csv

import pytest

import tracer
from tests.helpers.exercises import make_exercise
from tests.helpers.support import ROOT, SLIDES_INSTANCE
from tracer.api.check import Marker
from tracer.readers.sources import Upload

ID3, ILA = Marker("id3", "golf"), Marker("ila", "golf")
BAYES = Marker("bayes", "golf", classify=SLIDES_INSTANCE)
HOMEWORK, CART = Marker("id3", "buys-computer"), Marker("cart", "golf")


def read_submission(name):
    return (ROOT / "tests" / "fixtures" / "papers" / f"{name}.txt").read_text(encoding="utf-8")


def get_verdicts(marker, *lines):
    return [line.verdict for line in marker.mark_text("\n".join(lines)).lines]


@pytest.mark.parametrize(("marker", "name"), [(ID3, "id3"), (ILA, "ila"), (BAYES, "bayes")])
def test_correct_submission_in_slide_layout_earns_full_marks(marker, name):
    report = marker.mark_text(read_submission(f"{name}-in-class-style"))
    assert (report.marks.faults, report.score) == ([], 10)


def test_final_arithmetic_error_loses_one_mark():
    text = read_submission("id3-in-class-style").replace("= 0.048", "= 0.148")
    marks = ID3.mark_text(text).marks
    assert (marks.score, len(marks.faults)) == (9.89, 1)  # One of 44 steps of working.


def test_a_conclusion_alone_earns_no_working():
    assert BAYES.mark_text("Class(X1) = Không").score == 3
    assert ID3.mark_text("Split(S) = Quang cảnh").score == 0.67
    assert ID3.mark_text("Entropy(S_Nắng) = 0.971").score == 0.11
    table, options = make_exercise("backprop", 1)
    key = tracer.solve("backprop", table, **options).render("answers").splitlines()
    last = [line for line in key if line.startswith("Weight")][-1]
    assert tracer.check("backprop", table, text=last, **options).score < 3


def test_required_value_must_be_stated():
    report = tracer.check(
        "id3", "golf", text=read_submission("id3-in-class-style"), ask="Remainder, Split"
    )
    assert {step.symbol for step in report.marks.not_attempted} == {"Remainder"}


@pytest.mark.parametrize(
    ("marker", "text", "name"),
    [
        (ID3, "I(p,n) = I(9,5) = 0.94", "Entropy(S)"),
        (ID3, "Gain(Gió) = I(s1,s2) - E(Gió) = 0.94 - 0.892 = 0.048", "Gain(S, Gió)"),
        (ID3, "H(S|Gió) = 0.892", "Remainder(S, Gió)"),
        (ID3, "Max = Gain(S, Quang cảnh) = 0.246", "Gain(S, Quang cảnh)"),
        (ID3, "Entropy(S_Âm u) = 0 (vì thuần nhất, 4 mẫu Có)", "Entropy(S[Quang cảnh=Âm u])"),
        (ID3, "Entropy(S_Nóng) = 1 vì có 2 Có và 2 Không", "Entropy(S[Nhiệt độ=Nóng])"),
        (ID3, "Vậy chọn thuộc tính Quang cảnh làm nút gốc.", "Split(S)"),
        (ID3, "Entropy(S) = -9/14*log(9/14,2) - 5/14*log(5/14,2) = 0.94", "Entropy(S)"),
        (ID3, "Entropy(S) = -0.64*log2(0.64) - 0.36*log2(0.36) = 0.943", "Entropy(S)"),
        (ID3, "Gain(S, Gió) = 0.048 < 0.246", "Gain(S, Gió)"),
        (ID3, "Gió = Nhẹ có 8 mẫu nên I(6,2) = 0.811", "Entropy(S[Gió=Nhẹ])"),
        (Marker("c45", "golf"), "Split Info(S, Gió) = 0.985", "SplitInfo(S, Gió)"),
        (CART, "Split(S) = Quang cảnh", "Split(S)"),
        (BAYES, "P(X|Chơi=Không) = 0.6 x 0.2 x 0.8 x 0.6 = 0.0576", "P(X1 | Không)"),
        (BAYES, "P(X|Có).P(Chơi=Có) = 0.0053", "Score(X1, Có)"),
        (BAYES, "P(Có)*P(Nắng|Có)*P(Mát|Có)*P(Cao|Có)*P(Mạnh|Có) = 0.0053", "Score(X1, Có)"),
        (BAYES, "P(Không|X) ∝ 0.0206", "Score(X1, Không)"),
        (BAYES, "=> Chơi = Không", "Class(X1)"),
    ],
)
def test_correct_line_is_right(marker, text, name):
    (line,) = marker.mark_text(text).lines
    assert (line.verdict, str(line.name)) == ("right", name)


@pytest.mark.parametrize(
    ("marker", "text", "verdict"),
    [
        (ID3, "Nút gốc: Gió", "wrong"),
        (ID3, "Với Quang cảnh = Mưa: I(3,2) = 0.871", "wrong"),
        (ID3, "Quang cảnh = Nắng: Entropy = 0.811", "wrong"),
        (CART, "Split(S) = Nhiệt độ", "wrong"),
        (ID3, "Không chọn Gió làm nút gốc", "prose"),
        (ID3, "Gain(S, Gió) = 0.048 hoặc 0.151", "unread"),
        (ID3, "Gain(S, Gió) = 0.048 log 3", "wrong"),
        (BAYES, "Kết luận: X thuộc lớp Có", "wrong"),
        (BAYES, "X không thuộc lớp Có", "unread"),
        (BAYES, "Giả sử X thuộc lớp Có", "prose"),
        (BAYES, "P(Có)*P(Mưa|Có)*P(Mát|Có)*P(Cao|Có)*P(Mạnh|Có) = 0.0053", "unread"),
        (HOMEWORK, "Entropy(S_Trung bình) = 0.5", "unread"),
    ],
)
def test_incorrect_line_is_not_right(marker, text, verdict):
    assert get_verdicts(marker, "Count(S) = 14", text)[-1] == verdict


def test_a_score_follows_from_the_students_own_likelihood_of_the_object():
    lines = ["P(X|Có) = 0.082", "P(X|Có)P(Có) = 0.082 × 0.643 = 0.053", "X thuộc lớp Có"]
    assert get_verdicts(BAYES, *lines) == ["wrong", "follows", "follows"]


def test_a_score_given_as_the_posterior_is_named():
    (line,) = BAYES.mark_text("P(Có|X) = P(X|Có)P(Có) = 0.0053").lines
    assert (line.verdict, str(line.name)) == ("right", "Score(X1, Có)")  # P(X) may be dropped.
    _, line = BAYES.mark_text("Score(X1, Có) = 0.0053\nP(Có | X1) = 0.0053").lines
    assert line.causes[0].key.endswith("not_normalised")


def test_shared_value_resolves_to_current_attribute():
    lines = ["Entropy(S_Trung bình) = 0.918", "Gain(S, Thu nhập) = 0.94 - 4/14*Entropy(S_Cao) - 6/14*Entropy(S_Trung bình) - 4/14*Entropy(S_Thấp) = 0.029"]  # fmt: skip
    assert get_verdicts(HOMEWORK, *lines) == ["right", "right"]
    assert get_verdicts(HOMEWORK, "Entropy(S_Trung bình) = 0.811", lines[1]) == ["wrong", "right"]


def test_s_may_denote_current_branch():
    lines = ["Gain(S, Quang cảnh) = 0.246", "Nhánh Nắng:", "Entropy(S) = 0.971"]
    assert get_verdicts(ID3, *lines) == ["right", "prose", "right"]
    assert get_verdicts(ID3, lines[0], lines[2]) == ["right", "wrong"]


def test_two_factors_may_be_written_alike():
    x = "Thanh niên, Trung bình, Có, Trung bình"
    text = "Score(X, Có) = P(Có)P(Thanh niên|Có)P(Trung bình|Có)P(Có|Có)P(Trung bình|Có) = 0.028"
    assert tracer.check("bayes", "buys-computer", text=text, classify=x).status == 0


def test_locked_rows_may_follow_their_rule():
    first, second = "IF Âm u THEN Có", "IF Mưa AND Nhẹ THEN Có"
    lines = [first, "Khóa các dòng 3, 7, 12, 13", second, "Khóa dòng 4, 5, 10"]
    assert get_verdicts(ILA, *lines) == ["right"] * 4
    assert get_verdicts(ILA, *lines[:3]) == ["right"] * 3


def test_a_miscount_is_not_claimed_on_a_chance_match():
    assert ID3.mark_text("Gain(S, Gió) = 0.2").lines[0].causes == ()
    figures = [f"Gain(S, Gió) = 0.{n:03}" for n in range(101, 300, 7)]
    assert "Likely cause: One row" not in ID3.mark_text("\n".join(figures)).render("text")


def test_right_working_rules_out_a_miscount():
    (line,) = ID3.mark_text("Gain(S, Nhiệt độ) = 0.94 - 4/14*1 - 6/14*0.918 - 4/14*0.811 = 0.039").lines  # fmt: skip
    assert [cause.key for cause in line.causes] == ["marking.cause_arithmetic"]


@pytest.mark.parametrize(
    ("algorithm", "table"), [("id3", "buys-computer"), ("cart", "golf"), ("c45", "golf")]
)
def test_rendered_solution_is_a_correct_submission(algorithm, table):
    solution, marker = tracer.solve(algorithm, table), Marker(algorithm, table)
    in_word = marker.mark(Upload(name="a.docx", content=solution.render("docx", lang="vi")))
    for report in (in_word, marker.mark_text(solution.render("text"))):
        assert (report.marks.count_verdict("wrong"), report.score) == (0, 10)


def test_evaluated_algorithm_accepts_display_name():
    for name in ("evaluate:c45", "evaluate:c45,id3"):
        report = tracer.check(name, "golf", text="Accuracy(C4.5) = 1/1000", folds=2)
        assert report.lines[0].verdict == "wrong"


def test_a_two_class_matrix_needs_no_class_in_its_names():
    marker = Marker("confusion", [["actual", "yes", "no"], ["yes", 30, 10], ["no", 5, 55]])
    lines = ["TP = 30; FP = 5", "Precision = TP/(TP + FP) = 30/35 = 85.7%", "Recall = 55/60"]
    assert get_verdicts(marker, *lines) == ["right", "right", "right", "wrong"]
    assert get_verdicts(marker, "TP = 55", "FN = 5", lines[2]) == ["right"] * 3
    # Alone, 55/60 may be the recall of "no".
    assert get_verdicts(marker, "Accuracy = 0.85", lines[2]) == ["right", "unread"]


def test_repeated_input_is_rounded_consistently():
    """Check Han and Kamber's example 9.1, where the new weight is −0.2608."""
    options = {"weights": "0.2, 0.4, -0.5; -0.3, 0.1, 0.2; -0.3, -0.2", "biases": "-0.4, 0.2, 0.1"}
    marker = Marker(
        "backprop", ROOT / "tests/fixtures/cases/tables/one-step.csv", rate=0.9, **options
    )
    lines = [f"Weight(4, 6) = {figure}" for figure in ("-0.261", "-0.26", "-0.25")]
    assert get_verdicts(marker, *lines) == ["right", "right", "wrong"]


def test_the_blank_sheet_hides_the_number_of_epochs():
    table, options = make_exercise("perceptron", 1)
    solution = tracer.solve("perceptron", table, **options)
    assert float(solution["Epochs"]) > 1
    assert "Net(2" not in solution.render("blank")


def test_marks_csv_counts_common_mistakes():
    texts = {"a": "Entropy(S) = 0.652", "b": "Entropy(S) = 0.94", "c": "H(S) = 0,652"}
    papers = [Upload(name=name, content=text.encode()) for name, text in texts.items()]
    sheet = tracer.check("id3", "golf", *papers).render("csv").decode("utf-8-sig")
    heading, *cells = (row[-1] for row in csv.reader(sheet.splitlines()))
    assert heading.startswith("2 papers: The natural logarithm")
    assert cells == ["1", "", "1"]


@pytest.mark.parametrize("group", ["Nắng, Mưa", "Nắng ∨ Mưa"])
def test_a_test_after_a_group_of_values_is_no_part_of_the_subset(group):
    # Of those ten rows, Nóng has 2 Không; the rest have 5 Có and 3 Không: (8/10)(30/64).
    report = Marker("cart", "golf").mark_text(f"Gini(S_{{{group}}}, Nhiệt độ in {{Nóng}}) = 3/8")
    assert [line.verdict for line in report.lines] == ["right"]

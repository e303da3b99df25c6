"""A step that may stand in a line which was passed over is pending, not "not attempted"."""

import pytest

import tracer

SUNNY_DAY = "Outlook=Sunny, Temperature=Cool, Humidity=High, Wind=Strong"
SCORES = "Score(X1, Yes) = 1/189\nScore(X1, No) = 18/875\n"
ROOT = "Gain(S, Outlook) = 0.247\nSplit(S) = Outlook\n"
CONCLUSION = "All things weighed, I would stay at home"
SKETCH = "My picture: Overcast goes / to Yes, and Sunny wanders \\ on"


def mark_bayes(text, **options):
    marker = tracer.Marker("bayes", "golf-en", classify=SUNNY_DAY)
    return marker.mark_text(SCORES + text, **options)


def test_conclusion_in_unknown_words_keeps_the_class_pending():
    report = mark_bayes(CONCLUSION)
    assert (report.lines[-1].verdict, report.lines[-1].candidates) == ("unread", ("Class(X1)",))
    assert report.score_max == pytest.approx(report.score + 3)


def test_unknown_drawing_keeps_every_rule_pending():
    report = tracer.check("id3", "golf-en", text=ROOT + SKETCH)
    assert report.is_provisional
    assert report.score_max >= report.score + 3


def test_figure_of_a_missing_step_in_a_sentence_is_unread():
    report = tracer.check("id3", "golf-en", text=ROOT + "The next one came to 0.152 on my phone")
    assert report.lines[-1].candidates == ("Gain(S, Humidity)",)


@pytest.mark.parametrize(
    "text",
    [
        "I ran out of time here.",
        "Sunny | Hot | High | Weak | No",
        "Sunny has 2 Yes and 3 No",
        "That 0.247 is not bad.",
    ],
)
def test_remark_leaves_a_partial_paper_final(text):
    assert not tracer.check("id3", "golf-en", text=ROOT + text).is_provisional


@pytest.mark.parametrize(
    ("assignment", "verdict"),
    [("Class(X1) = No", "right"), ("Class(X1) = Yes", "wrong"), (None, "prose")],
)
def test_teacher_settles_a_flagged_line(assignment, verdict):
    report = mark_bayes(CONCLUSION, assignments={CONCLUSION: assignment})
    assert (report.lines[-1].verdict, report.is_provisional) == (verdict, False)


def test_teacher_names_a_figure_in_a_sentence():
    line = "The next one came to 0.152 on my phone"
    report = tracer.check("id3", "golf-en", text=ROOT + line, assignments={line: "Gain(S, Wind)"})
    assert report.lines[-1].verdict == "wrong"


def test_teacher_transcribes_a_drawing_as_rules():
    rules = "IF Outlook=Overcast THEN Play=Yes\nIF Outlook=Sunny AND Humidity=High THEN Play=No"
    report = tracer.check("id3", "golf-en", text=ROOT + SKETCH, assignments={SKETCH: rules})
    assert [line.verdict for line in report.lines[2:]] == ["right", "right"]


@pytest.mark.parametrize(("name", "verdict"), [("No", "right"), ("Yes", "unread")])
def test_sentence_after_the_scores_needs_no_word_of_prediction(name, verdict):
    assert mark_bayes(f"We guess {name}.").lines[-1].verdict == verdict


def test_column_with_an_unknown_title_is_not_faulted():
    text = "| | spread info |\n|-|-|\n| Outlook | 1.577 |\n| Wind | 0.985 |"
    lines = tracer.check("c45", "golf-en", text="Entropy(S) = 0.940\n\n" + text).lines
    assert "wrong" not in [line.verdict for line in lines]


def test_figure_that_contradicts_a_right_one_under_a_vague_label_is_unread():
    rows = [["Point", "x", "y", "Kind"], ["A", 1, 1, "p"], ["B", 2, 1, "p"], ["C", 5, 4, "q"]]
    text = "Distances:\nA = sqrt(4+1) = 2.236\nB = sqrt(1+1) = 1.414\nBy city blocks, A = 2+1 = 3"
    lines = tracer.check("knn", rows, text=text, classify="x=3, y=2", k=1).lines
    assert [x.verdict for x in lines if x.verdict != "prose"] == ["right", "right", "unread"]


def test_class_after_a_comparison_and_an_arrow_is_read():
    assert mark_bayes('No > Yes → "No" (stay at home)').lines[-1].verdict == "right"

"""Classes in sentences and tables. Mitchell's day (Sunny, Cool, High, Strong) has the class No."""

import pytest

import tracer

MARKER = tracer.Marker("bayes", "golf-en", classify="Sunny, Cool, High, Strong")
VIETNAMESE_MARKER = tracer.Marker("bayes", "golf", classify="Nắng, Mát, Cao, Mạnh")
TABLE = (
    "| Outlook | Temperature | Humidity | Wind | Prediction |\n|---|---|---|---|---|\n"
    "| Sunny | Cool | High | Strong | {} |"
)


def list_verdicts(marker, text):
    prior = "P(Yes)" if marker is MARKER else "P(Có)"
    lines = marker.mark_text(f"{prior} = 9/14\n\n{text}").lines[1:]
    return [line.verdict for line in lines if line.verdict != "prose" and not line.quantity]


@pytest.mark.parametrize(
    "template",
    [
        "Class = {}",
        "Answer: Play = {}",
        "=> Play = {}",
        "Since the second is larger, we predict Play = {}.",
        "X is classified as {} because its score is larger.",
        "Therefore the new day belongs to the class “{}”.",
        "Kết luận: {}",
        TABLE,
    ],
)
def test_stated_class(template):
    assert list_verdicts(MARKER, template.format("No")) == ["right"]
    assert list_verdicts(MARKER, template.format("Yes")) == ["wrong"]


@pytest.mark.parametrize(
    ("marker", "text", "expected"),
    [
        (MARKER, "So the game will not be played.", ["right"]),
        (MARKER, "We predict that they will play.", ["wrong"]),
        (MARKER, "The game will NOT be played.", ["right"]),
        (MARKER, "The game will be played.", ["wrong"]),
        (MARKER, "No has the highest score.", ["right"]),
        (MARKER, "Yes has the highest score.", ["unread"]),
        (MARKER, "Predict whether the game will be played.", []),
        (MARKER, "For class = Yes (9 records):", []),
        (MARKER, "Class: Yes or No", []),
        (MARKER, "Predict: Play = ?", []),
        (MARKER, "Dự đoán No không đúng", ["unread"]),
        (MARKER, "That is not enough to predict Yes", ["unread"]),
        (MARKER, "We predict Yes if it wins", []),
        (VIETNAMESE_MARKER, "Vậy X thuộc lớp Không", ["right"]),
        (VIETNAMESE_MARKER, "Kết luận: X thuộc lớp Có", ["wrong"]),
        (VIETNAMESE_MARKER, "Vậy hôm đó sẽ không đi chơi.", ["right"]),
        (VIETNAMESE_MARKER, "X không thuộc lớp Có", ["unread"]),
        (VIETNAMESE_MARKER, "Giả sử X thuộc lớp Có", []),
        (VIETNAMESE_MARKER, "Lớp Chơi = Có (9 mẫu)", []),
        (VIETNAMESE_MARKER, "Trong đó 9 mẫu thuộc lớp Có", []),
        (MARKER, "So X cannot be classified.", ["wrong"]),
        (VIETNAMESE_MARKER, "Lớp: 9 Có, 5 Không", []),
    ],
)
def test_likely_class_or_remark(marker, text, expected):
    assert list_verdicts(marker, text) == expected


@pytest.mark.parametrize(
    "template",
    [
        "{} is the selected class.",
        "So {} is the predicted class.",
        "Score(No) > Score(Yes) ⇒ {}",
        "P(No | X) > P(Yes | X) -> {}",
        "Compare the scores.\nThat of Yes is small.\nThat of No is not.\nX belongs to class {}.",
        "As P(X | Yes)·P(Yes) < P(X | No)·P(No), the day is classified as {}.",
    ],
)
def test_conclusion_after_comparison(template):
    assert list_verdicts(MARKER, template.format("No")) == ["right"]
    assert list_verdicts(MARKER, template.format("Yes")) == ["wrong"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The day is classified as No (they do not play).", ["right"]),
        ("Hence Yes loses to No on this day.", ["unread"]),
        ("Class(X1) = No\nHence Yes loses to No on this day.", ["right"]),
    ],
)
def test_probable_conclusion_is_not_prose(text, expected):
    assert list_verdicts(MARKER, text) == expected

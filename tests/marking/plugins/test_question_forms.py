"""Papers on k-NN regression, label lists, counted tables and the other tree criteria."""

import pytest

import tracer
from tests.helpers.support import TABLES_DIRECTORY
from tracer.api.check import Marker

COUNTED_TABLE = TABLES_DIRECTORY / "counted-rows.csv"
EXERCISES = {
    "mean": ("knn", TABLES_DIRECTORY / "knn-regression.csv", {"k": 2, "classify": "x=4"}),
    "labels": ("confusion", TABLES_DIRECTORY / "confusion-labels.csv", {}),
    "counted id3": ("id3", COUNTED_TABLE, {"count_column": "count"}),
    "counted bayes": ("bayes", COUNTED_TABLE, {"count_column": "count", "classify": "Age=old"}),
    "gain": ("c45", "temperature-en", {"criterion": "gain"}),
    "gini-gain": ("cart", "golf-en", {"criterion": "gini-gain", "multiway": True}),
    "error": ("cart", "golf-en", {"criterion": "error", "multiway": True}),
    "error with ties": ("cart", "temperature-en", {"criterion": "error"}),
}  # fmt: skip


def mark_paper(exercise, text):
    name, table, options = EXERCISES[exercise]
    return Marker(name, table, **options).mark_text(text)


def list_claims(report):
    return [(str(line.name), line.verdict) for line in report.lines if line.verdict != "prose"]


@pytest.mark.parametrize("exercise", EXERCISES)
@pytest.mark.parametrize(("detail", "lang"), [("full", "en"), ("exam", "vi")])
def test_own_solution_earns_full_marks(exercise, detail, lang):
    name, table, options = EXERCISES[exercise]
    text = tracer.solve(name, table, detail=detail, lang=lang, **options).render("text")
    report = mark_paper(exercise, text)
    faults = [line.text for line in report.lines if line.verdict not in ("right", "prose")]
    assert (faults, report.score) == ([], 10)


@pytest.mark.parametrize(
    ("exercise", "text", "expected_name"),
    [
        ("mean", "ŷ = (40 + 30)/2 = 35", "Prediction(X1)"),
        ("mean", "The predicted value is 35.", "Prediction(X1)"),
        ("mean", "Vậy y = (40 + 30)/2 = 35", "Prediction(X1)"),
        ("mean", "Giá trị dự đoán: 35", "Prediction(X1)"),
        ("error", "Misclassification error of Sunny = 1 - 3/5 = 0.4", "Error(S[Outlook=Sunny])"),
        ("error", "Lỗi phân lớp(S) = 1 - max(9/14, 5/14) = 5/14", "Error(S)"),
        ("error", "Error(Wind) = 8/14 × 2/8 + 6/14 × 3/6 = 5/14", "Error(S, Wind)"),
        ("error", "Gain(Outlook) = 5/14 - 4/14 = 1/14", "ErrorGain(S, Outlook)"),
        ("gini-gain", "ΔGini(Outlook) = 0.459 - 0.343 = 0.116", "GiniGain(S, Outlook)"),
    ],
)
def test_written_form_is_identified(exercise, text, expected_name):
    assert list_claims(mark_paper(exercise, text)) == [(expected_name, "right")]


@pytest.mark.parametrize(
    ("exercise", "text", "expected_cause"),
    [
        ("mean", "Prediction(X1) = 70", "knn.mistake_total_not_mean"),
        ("mean", "ŷ = 51.4", "knn.mistake_every_row"),
        ("mean", "Dự đoán = 40", "knn.mistake_nearest_only"),
        ("error", "Error(S) = 9/14", "cart.mistake_majority_share"),
        ("error", "Error(S, Outlook) = 0.267", "cart.mistake_unweighted"),
        ("gini-gain", "GiniGain(S, Outlook) = 0.343", "cart.mistake_not_subtracted"),
        ("labels", "Precision(Có) = 3/4", "confusion.mistake_swapped"),
        ("counted id3", "Entropy(S[Age=young]) = 1", "table.mistake_counts_ignored"),
        ("counted bayes", "P(Age=old | yes) = 1/2", "table.mistake_counts_ignored"),
    ],
)
def test_typical_mistake_is_diagnosed(exercise, text, expected_cause):
    (line,) = mark_paper(exercise, text).lines
    assert line.verdict == "wrong" and expected_cause in [cause.key for cause in line.causes]


def test_mean_follows_from_a_wrong_distance():
    report = mark_paper("mean", "Distance(X1, 2) = 7\nPrediction(X1) = (40 + 10.5)/2 = 25.25")
    assert [verdict for _, verdict in list_claims(report)] == ["wrong", "follows"]


@pytest.mark.parametrize(
    "matrix",
    [
        "| | Có | Không |\n| Có | 3 | 1 |\n| Không | 2 | 2 |",
        "| | Có | Không |\n| Có | 3 | 2 |\n| Không | 1 | 2 |",
        "| | Dự đoán Có | Dự đoán Không |\n| Có | 3 | 1 |\n| Không | 2 | 2 |",
        "| Predicted / Actual | Không | Có |\n| Không | 2 | 1 |\n| Có | 2 | 3 |",
        "| | Actual Có | Actual Không |\n| Có | 3 | 2 |\n| Không | 1 | 2 |",
    ],
)
def test_matrix_built_from_labels_is_read_either_way_round(matrix):
    assert [verdict for _, verdict in list_claims(mark_paper("labels", matrix))] == ["right"] * 4


def test_measures_follow_from_a_miscounted_matrix():
    matrix = "| Actual / Predicted | Có | Không |\n| Có | 3 | 1 |\n| Không | 1 | 3 |"
    claims = dict(list_claims(mark_paper("labels", f"{matrix}\n\nAccuracy = 6/8\nPrecision = 3/4")))
    assert [claims[name] for name in ("FP(Có)", "Accuracy", "Precision(Có)")] == [
        "wrong", "follows", "follows",
    ]  # fmt: skip

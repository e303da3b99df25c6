"""The ROC curve against scikit-learn, and its errors."""

import random

import pytest
from sklearn.metrics import roc_auc_score, roc_curve

import tracer


@pytest.mark.parametrize("seed", range(12))
def test_rates_and_area_match_scikit_learn(seed):
    rng = random.Random(seed)
    is_large = seed % 10 == 0
    labels = [0, 1, *(rng.randint(0, 1) for _ in range(600 if is_large else seed))]
    scores = [rng.randint(-3, 900 if is_large else 8) / 4 + label for label in labels]
    table = [["score", "y"], *([str(s), str(y)] for s, y in zip(scores, labels, strict=True))]
    solution = tracer.solve("roc", table)
    assert float(solution["AUC"]) == pytest.approx(roc_auc_score(labels, scores), abs=1e-12)
    false_rates, true_rates, thresholds = roc_curve(labels, scores, drop_intermediate=False)
    for x, y, t in (
        () if is_large else zip(false_rates[1:], true_rates[1:], thresholds[1:], strict=True)
    ):
        assert [float(solution[f"{rate}({t:g})"]) for rate in ("FPR", "TPR")] == [x, y]
    assert "AUC" in solution.render("text")


def test_equal_scores_with_different_spellings_are_one_threshold():
    table = [["score", "y"], ["0.5", "yes"], ["0.50", "no"], ["0.2", "no"]]
    assert tracer.solve("roc", table)["AUC"] == 0.75


def test_score_column_selects_one_of_several_models():
    table = [["M1", "M2", "y"], ["0.9", "0.1", "+"], ["0.4", "0.6", "-"], ["0.7", "0.8", "+"]]
    with pytest.raises(tracer.TracerError, match=r"M1, M2 .* --score-column"):
        tracer.solve("roc", table)
    assert [tracer.solve("roc", table, score_column=m)["AUC"] for m in ("M1", "M2")] == [1, 0.5]


@pytest.mark.parametrize(
    ("labels", "expected_message"), [("aaa", "every row has “a”"), ("abc", "has 3 values")]
)
def test_other_than_two_classes_is_refused(labels, expected_message):
    with pytest.raises(tracer.TracerError, match=expected_message):
        tracer.solve("roc", [["score", "y"], *zip(["0.2", "0.5", "0.9"], labels, strict=True)])


def test_class_column_may_precede_the_scores():
    table = [["Tuple", "Class", "Prob"], [1, "P", 0.9], [2, "N", 0.7], [3, "P", 0.6], [4, "N", 0.4]]
    assert tracer.solve("roc", table)["AUC"] == 0.75
    named = [["Score", "Class", "Name"], *([p, c, f"M{n}"] for n, c, p in table[1:])]
    assert tracer.solve("roc", named)["AUC"] == 0.75


@pytest.mark.parametrize(
    ("high", "low", "expected_area"),
    [("1", "−1", 1), ("−1", "1", 0), ("N", "P", 0), ("Không", "Mua", 0), ("spam", "ham", 1)],
)
def test_positive_class_is_found_by_its_name_or_else_by_its_scores(high, low, expected_area):
    table = [["score", "y"], ["0.1", low], ["0.3", low], ["0.8", high]]
    assert tracer.solve("roc", table)["AUC"] == expected_area


def test_minus_class_is_not_taken_for_the_gap_of_a_total_row():
    labels, scores = "++--+", ["0.73", "0.69", "0.44", "0.55", "0.5"]
    table = [["Instance", "Class", "Score"], *zip("12345", labels, scores, strict=True)]
    assert float(tracer.solve("roc", table)["AUC"]) == pytest.approx(5 / 6)
    assert tracer.solve("roc", [["Score", "y"], *zip("12345", labels, strict=True)])["TPR(5)"]


@pytest.mark.parametrize("header", ["Actual", "y"])
def test_predicted_labels_are_neither_the_classes_nor_the_scores(header):
    table = [["Score", header, "Predicted"], [0.9, 1, 1], [0.7, 0, 1], [0.4, 1, 0], [0.2, 0, 0]]
    assert tracer.solve("roc", table)["AUC"] == 0.75


def test_counted_rows_match_the_sample_weights_of_scikit_learn():
    scores, labels, counts = [0.9, 0.9, 0.5, 0.5, 0.2], [1, 0, 1, 0, 0], [10, 2, 3, 4, 9]
    table = [["Score", "y", "Count"], *zip(scores, labels, counts, strict=True)]
    expected = roc_auc_score(labels, scores, sample_weight=counts)
    solution = tracer.solve("roc", table, count_column="Count")
    assert float(solution["AUC"]) == pytest.approx(expected)
    assert "28 examples" in solution.render("text")
    with pytest.raises(tracer.TracerError, match="--count-column"):
        tracer.solve("roc", table, score_column="Score")

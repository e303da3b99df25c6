"""`confusion` on a list of actual and predicted labels, against scikit-learn."""

import random

import pytest
from sklearn.metrics import confusion_matrix

import tracer

ACTUAL, PREDICTED = "1 1 1 0 0 0 0".split(), "1 1 0 1 1 0 0".split()  # noqa: SIM905
PAIRS = list(zip(ACTUAL, PREDICTED, strict=True))
LAYOUTS = {
    "columns": ([["y_true", "y_pred"], *PAIRS], {}),
    "predicted first": ([["Dự đoán", "Lớp thực tế"], *(pair[::-1] for pair in PAIRS)], {}),
    "one known header": ([["Class", "Predicted"], *PAIRS], {}),
    "named by option": ([["B", "A"], *(pair[::-1] for pair in PAIRS)], {"target": "A"}),
    "other columns": (
        [["ID", "Age", "Actual", "Prediction"], *([n, 30, *p] for n, p in enumerate(PAIRS, 1))], {},
    ),
    "rows": ([["Actual", *ACTUAL], ["Predicted", *PREDICTED]], {}),
    "numbered rows": ([["Mẫu", *"1234567"], ["Thực tế", *ACTUAL], ["Dự đoán", *PREDICTED]], {}),
    "plus signs": ([["Actual", "Predicted"], *((a, p.replace("1", "+1")) for a, p in PAIRS)], {}),
    "kept count": ([["y_true", "y_pred", "Count"], *((*p, 9) for p in PAIRS)], {"keep": "Count"}),
    "y and its estimate": ([["y", "ŷ"], *PAIRS], {}),
    "y and a prediction": ([["y", "y_pred"], *PAIRS], {}),
    "y as the prediction": ([["y", "Actual"], *(pair[::-1] for pair in PAIRS)], {}),
    "counts": (
        [["Actual", "Predicted", "Count"], [1, 1, 2], [1, 0, 1], [0, 1, 2], [0, 0, 2]],
        {"count_column": "Count"},
    ),
}  # fmt: skip


@pytest.mark.parametrize("seed", range(15))
def test_counts_match_scikit_learn(seed):
    rng = random.Random(seed)
    classes = ["cat", "dog", "hen", "pig"][: 2 + seed % 3]
    pairs = [("cat", "cat"), *((rng.choice(classes), rng.choice(classes)) for _ in range(seed + 1))]
    solution = tracer.solve("confusion", [["Actual", "Predicted"], *pairs])
    matrix = solution.model
    expected = confusion_matrix(*zip(*pairs, strict=True), labels=matrix.classes).tolist()
    assert [list(row[:-1]) for row in matrix.counts] == expected and matrix.size == len(pairs)


@pytest.mark.parametrize("name", LAYOUTS)
def test_every_layout_gives_the_same_measures(name):
    table, options = LAYOUTS[name]
    solution = tracer.solve("confusion", table, **options)
    assert [solution[f"{symbol}(1)"] for symbol in ("TP", "FN", "FP", "TN")] == [2, 1, 2, 2]


def test_labels_match_across_columns_whatever_their_case():
    table = [["Actual", "Predicted"], ["Yes", "yes"], ["No", "no"], ["No", "yes"], ["Yes", "?"]]
    assert tracer.solve("confusion", table)["Accuracy"] == 0.5


@pytest.mark.parametrize(
    ("table", "expected_message"),
    [
        ([["A", "B"], *PAIRS], "which of the columns A, B"),
        ([["Actual", "Predicted"], [1, 0.9], [0, 0.3]], "use roc"),
        ([["Actual", "Predicted"], *PAIRS, ["?", 1]], "needs its actual label"),
        ([["Actual", "Predicted 1", "Predicted 2"], *((*p, 1) for p in PAIRS)], "--ignore"),
        (LAYOUTS["counts"][0], "--count-column"),
        ([["Actual", "Predicted", "Patients"], *LAYOUTS["counts"][0][1:]], "--count-column"),
        ([["Actual", "Predicted"], [1, 0.9], [0, 0], [1, 1], [0, 0.2]], "use roc"),
        ([["Thực tế", "Dự đoán"], ["Có", "Co"], ["Không", "Không"], ["Có", "Không"]], "“Co”"),
    ],
)
def test_ambiguous_list_is_refused(table, expected_message):
    with pytest.raises(tracer.TracerError, match=expected_message):
        tracer.solve("confusion", table)

"""k-NN on a numeric target, against scikit-learn, and the inference of the target's type."""

import random

import pytest
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.neighbors import KNeighborsRegressor

import tracer


def draw_rows(seed, row_count):
    rng = random.Random(seed)
    return [[round(rng.uniform(-9, 9), 4) for _ in range(3)] for _ in range(row_count)]


@pytest.mark.parametrize("seed", range(12))
def test_prediction_matches_scikit_learn(seed):
    instance, *rows = draw_rows(seed, 300 if seed % 4 == 0 else 12)
    k, metric = 1 + seed % 5, ("euclidean", "manhattan")[seed % 2]
    reference = KNeighborsRegressor(k, metric=metric).fit(
        [r[:2] for r in rows], [r[2] for r in rows]
    )
    for detail in ("full", "result"):
        solution = tracer.solve(
            "knn", [["a", "b", "y"], *rows], k=k, distance=metric, detail=detail,
            classify={"a": instance[0], "b": instance[1]},
        )  # fmt: skip
        assert float(solution["Prediction(X1)"]) == pytest.approx(
            *reference.predict([instance[:2]])
        )
        assert "Class" not in solution.render("answers") and "vote" not in solution.render("text")


def test_evaluation_measures_the_errors_of_the_means():
    rows = draw_rows(1, 9)
    inputs, targets = [row[:2] for row in rows], [row[2] for row in rows]
    predictions = cross_val_predict(KNeighborsRegressor(3), inputs, targets, cv=LeaveOneOut())
    expected = pytest.approx(abs(predictions - targets).mean())
    assert float(tracer.evaluate("knn", [["a", "b", "y"], *rows], folds=9)["MAE"]) == expected
    comparison = tracer.evaluate("knn,regression", [["a", "b", "y"], *rows], folds=9)
    assert float(comparison["MAE(knn)"]) == expected


@pytest.mark.parametrize(
    ("header", "cells", "options", "is_numeric"),
    [
        ("y", "10 30 40 80 95", {}, True),
        ("y", "1.5 1.5 2 2", {}, True),
        ("Price", "100 100 200 200 300 300", {}, True),
        ("y", "0 1 1 0", {"numeric": "y"}, True),
        ("y", "2 3 5 4", {}, True),
        ("Price", "2 3 4 3 2", {}, True),
        ("y", "0 1 1 0", {}, False),
        ("y", "1.0 2.0 3.0 1.0", {}, False),
        ("y", "-1 1 1", {}, False),
        ("y", "2 4 4 2 2", {}, False),
        ("Label", "1 2 3 4 5", {}, False),
        ("y", "10 30 40 80 95", {"categorical": "y"}, False),
    ],
)
def test_a_few_whole_numbers_are_classes(header, cells, options, is_numeric):
    rows = [[str(3 * index + 5), cell] for index, cell in enumerate(cells.split())]
    solution = tracer.solve("knn", [["x", header], *rows], k=2, classify="x=4", **options)
    assert list(solution)[-1] == ("Prediction(X1)" if is_numeric else "Class(X1)")


def test_generated_variants_keep_the_numeric_target():
    for variant in tracer.generate("knn", "harvest", count=3).variants:
        assert list(tracer.solve("knn", variant.rows))[-1] == "Prediction(X1)"


@pytest.mark.parametrize(
    ("cells", "expected_message"),
    [([*range(1, 13)] * 2, "quantities or classes"), ([10, 25, "3O", 47, 52], "“3O”")],
)
def test_doubtful_target_is_refused(cells, expected_message):
    with pytest.raises(tracer.TracerError, match=expected_message):
        tracer.solve("knn", [["x", "y"], *([3 * n + 5, y] for n, y in enumerate(cells))])

"""A solution's `predict`, `rules` and `tree`, and the types of its labels."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris
from sklearn.linear_model import LinearRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

import tracer
from tests.helpers.exercises import make_exercise
from tracer.algorithms.registry import ALGORITHM_NAMES
from tracer.evaluation.lookup import find_algorithm

IRIS = load_iris(as_frame=True).frame
TRAINING, TEST = IRIS[IRIS.index % 3 > 0], IRIS[IRIS.index % 3 == 0].drop(columns="target")


@pytest.mark.parametrize(
    ("algorithm", "options", "reference"),
    [
        ("bayes", {"variance": "population"}, GaussianNB()),
        ("knn", {"k": 5}, KNeighborsClassifier(5)),
        ("cart", {"max_depth": 2}, DecisionTreeClassifier(max_depth=2, random_state=0)),
    ],
)
def test_predictions_on_iris_agree_with_scikit_learn(algorithm, options, reference):
    reference.fit(TRAINING.drop(columns="target"), TRAINING["target"])
    solution = tracer.solve(algorithm, TRAINING, detail="result", **options)
    predictions = solution.predict(TEST)
    assert predictions == reference.predict(TEST).tolist()
    assert set(map(type, predictions)) == {int}
    assert solution.predict(TEST.to_numpy()) == predictions


def test_a_regression_predicts_floats():
    features = IRIS.iloc[:30, :3]
    expected = LinearRegression().fit(features, IRIS.iloc[:30, 3]).predict(features)
    solution = tracer.solve("regression", IRIS.iloc[:30, :4], detail="result")
    assert solution.predict(features) == pytest.approx(expected)


@pytest.mark.parametrize(
    "name", [name for name in ALGORITHM_NAMES if find_algorithm(name).predict is not None]
)
def test_predict_agrees_with_classify(name):
    table, options = make_exercise(name, 1)
    solution = tracer.solve(name, table, detail="result", **options)
    symbol = "Class" if "Class(X1)" in solution else "Prediction"
    expected = [solution[f"{symbol}(X{number})"] for number in (1, 2)]
    if symbol == "Prediction":
        expected = list(map(float, expected))
    assert solution.predict(options["classify"]) == expected


@pytest.mark.parametrize("labels", [(1, 0), (True, False), (2.0, 0.0), ("1", "0"), (-1, 10)])
@pytest.mark.parametrize("form", ["rows", "dicts", "columns", "frame", "generator", "headerless"])
def test_labels_keep_their_type(labels, form):
    first, second = labels
    rows = [["sun", first], ["sun", first], ["rain", second]]
    table = {
        "rows": [["Sky", "y"], *rows],
        "dicts": [{"Sky": sky, "y": label} for sky, label in rows],
        "columns": {
            "Sky": [row[0] for row in rows],
            "y": np.array([row[1] for row in rows]).tolist(),
        },
        "frame": pd.DataFrame(rows, columns=["Sky", "y"]),
        "generator": iter([["Sky", "y"], *rows]),
        "headerless": rows,
    }[form]
    options = {"header": False} if form == "headerless" else {}
    solution = tracer.solve("id3", table, classify=[["rain"]], **options)
    results = [
        solution.predict([["sun"], ["rain"]]),
        [rule.label for rule in solution.rules],
        [child.label for child in solution.tree.branches.values()],
        [solution.tree.label, solution["Class(X1)"]],
    ]
    assert list(map(repr, results)) == [repr([first, second])] * len(results)


def test_the_tree_and_rules_of_golf(tmp_path):
    solution = tracer.solve("id3", "golf-en")
    tree = solution.tree
    assert (tree.attribute, tree.counts) == ("Outlook", {"Yes": 9, "No": 5})
    assert tree.branches["Outlook=Rain"].attribute == "Wind"
    assert tree.branches["Outlook=Overcast"].branches == {}
    assert "<svg" in tree._repr_html_()
    assert "Overcast → Yes" in repr(tree)
    assert repr(solution.rules[2]) == "R3: IF Outlook=Overcast THEN Play=Yes"
    solution.save(tmp_path / "log.json")
    loaded = tracer.load(tmp_path / "log.json")
    assert (str(loaded.tree), loaded.rules) == (str(tree), solution.rules)
    with pytest.raises(tracer.TracerError, match="loaded log"):
        loaded.predict({"Outlook": "Rain"})


def test_methods_without_a_tree_rules_or_a_class():
    solution = tracer.solve("bayes", "golf-en")
    assert (solution.tree, solution.rules) == (None, [])
    assert tracer.solve("ila", "golf-en").predict({"Temperature": "Hot"}) == [None]
    with pytest.raises(tracer.TracerError, match="no predictions"):
        tracer.solve("confusion", "spam-en").predict([])


@pytest.mark.parametrize("algorithm", ["cart", "bayes"])
def test_predict_gives_one_result_for_each_row_despite_missing_cells(algorithm):
    training = pd.DataFrame(
        {"size": [1.5, 2.5, 3.5, 8.5, 9.5], "colour": list("rgrgr"), "y": [0, 0, 0, 1, 1]}
    )
    solution = tracer.solve(algorithm, training, detail="result")
    rows = pd.DataFrame({"size": [None, 9, None, 2, 9], "colour": [None, "g", None, "r", None]})
    # A row without values takes the majority class.
    assert solution.predict(rows) == [0, 1, 0, 0, 1]
    assert solution.predict(rows.to_dict("list")) == [0, 1, 0, 0, 1]
    assert solution.predict(rows.iloc[:0]) == []

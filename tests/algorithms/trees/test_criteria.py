"""`--criterion` in C4.5 and CART, against scikit-learn and brute force."""

import random
from collections import Counter
from fractions import Fraction
from itertools import combinations

import pytest
from sklearn.tree import DecisionTreeClassifier

import tracer
from tests.helpers.support import generate_random_table
from tracer.formula.names import Name
from tracer.table.conditions import Subset


def draw_numeric_table(seed, row_count):
    rng = random.Random(seed)
    points = [[rng.randint(5, 60) for _ in range(3)] for _ in range(row_count)]
    return [["a", "b", "c", "y"], *([*p, "xyz"[(p[0] + rng.randint(0, 25)) // 30]] for p in points)]


@pytest.mark.parametrize(
    ("name", "criterion", "symbol", "impurity"),
    [("c45", "gain", "Gain", "entropy"), ("cart", "gini-gain", "GiniGain", "gini")],
)
@pytest.mark.parametrize("seed", range(3))
def test_root_has_the_largest_decrease_of_scikit_learn(name, criterion, symbol, impurity, seed):
    _, *rows = table = draw_numeric_table(seed, 14)
    stump = DecisionTreeClassifier(criterion=impurity, max_depth=1)
    stump.fit([row[:-1] for row in rows], [row[-1] for row in rows])
    solution = tracer.solve(name, table, criterion=criterion)
    actual = solution[f"{symbol}(S, {solution['Split(S)']})"]
    assert float(actual) == pytest.approx(sum(stump.tree_.compute_feature_importances(False)))


@pytest.mark.parametrize("seed", range(6))
def test_error_criterion_offers_every_grouping_with_the_fewest_errors(seed):
    header, *rows = generate_random_table(seed)
    rows = [[*row[:-1], ("yes", "no")[index % 3 == 0]] for index, row in enumerate(rows)]
    error_counts = []
    for index in range(len(header) - 1):
        first, *others = sorted({row[index] for row in rows})
        for group in (g for size in range(len(others)) for g in combinations(others, size)):
            cells = Counter((row[index] in (first, *group), row[-1]) for row in rows)
            error_counts.append(sum(min(cells[side, "yes"], cells[side, "no"]) for side in (0, 1)))
    solution = tracer.solve("cart", [header, *rows], criterion="error")
    choice = solution.log.choices[Name("Split", (Subset(),))]
    assert solution.log[f"Error(S, {choice.chosen})"].value == Fraction(
        min(error_counts), len(rows)
    )
    assert len(choice.best) == error_counts.count(min(error_counts))


@pytest.mark.parametrize(
    ("name", "criterion"), [("c45", "gain"), ("cart", "gini-gain"), ("cart", "error")]
)
def test_large_table_gives_the_same_tree_with_and_without_arrays(name, criterion):
    table = draw_numeric_table(1, 700)
    options = {"criterion": criterion, "max_depth": 3, "detail": "result"}
    counted = [[*table[0], "n"], *([*row, 1] for row in table[1:])]  # Counts disable the arrays.
    expected = tracer.solve(name, counted, count_column="n", **options).render("answers")
    assert tracer.solve(name, table, **options).render("answers") == expected

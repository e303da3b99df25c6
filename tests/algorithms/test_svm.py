"""The SVM against scikit-learn and the optimality conditions, and its errors."""

import random
import re
from fractions import Fraction

import numpy
import pytest
import sympy
from scipy.optimize import linprog
from sklearn.svm import SVC

import tracer


def build_table(points, signs):
    header = [*(f"x{index}" for index in range(1, len(points[0]) + 1)), "y"]
    return [
        header,
        *([*map(str, point), str(sign)] for point, sign in zip(points, signs, strict=True)),
    ]


def draw_separable_rows(seed, row_count, dimension):
    """Return points on a coarse grid, where ties are common, and their sides of a hyperplane."""
    rng = random.Random(seed)
    normal = [rng.choice([-2, -1, 1, 3]) for _ in range(dimension)]
    points = [[rng.randint(-8, 8) / 2 for _ in normal] for _ in range(row_count - 2)]
    points += [normal, [-n for n in normal]]
    return points, [1 if numpy.dot(normal, point) > 0.2 else -1 for point in points]


def get_parameters(solution, dimension):
    weights = [solution.log[f"Weight(x{index})"].value for index in range(1, dimension + 1)]
    return weights, solution.log["Bias"].value


@pytest.mark.parametrize("seed", range(20))
def test_hyperplane_matches_scikit_learn_and_is_exactly_optimal(seed):
    dimension = 1 + seed % 4
    points, signs = draw_separable_rows(seed, 150 if seed % 10 == 9 else 4 + seed % 12, dimension)
    solution = tracer.solve("svm", build_table(points, signs))
    weights, bias = get_parameters(solution, dimension)
    reference = SVC(kernel="linear", C=1e8, tol=1e-9).fit(points, signs)
    assert list(map(float, [*weights, bias])) == pytest.approx(
        [*reference.coef_[0], reference.intercept_[0]], abs=1e-4
    )

    vectors = numpy.array([list(map(Fraction, point)) for point in points])
    values = signs * (vectors @ weights + bias)
    indices = [row - 1 for row in solution["SupportVectors"]]
    multipliers = numpy.array([solution.log[f"Alpha({index + 1})"].value for index in indices])
    coefficients = multipliers * numpy.take(signs, indices)
    assert min(values) == 1 == max(values[indices]) and min(multipliers) > 0
    assert sum(coefficients) == 0 and list(coefficients @ vectors[indices]) == weights


@pytest.mark.parametrize("seed", range(2))
def test_printed_system_has_the_printed_multipliers_as_its_only_solution(seed):
    solution = tracer.solve("svm", build_table(*draw_separable_rows(seed, 9, 2)))
    text = solution.render("text").translate(str.maketrans("₁₂₃₄₅₆₇₈₉α−", "123456789a-"))
    lines = re.findall(r"^  ([-\d.a +]*[ab]\d? [-+] [-\d.ab +]*) = (-?\d)$", text, re.MULTILINE)
    equations = [
        sympy.sympify(re.sub(r"(\d)a", r"\1*a", f"{left} - ({right})"), rational=True)
        for left, right in lines
    ]
    expected = {
        f"a{row}": solution.log[f"Alpha({row})"].value for row in solution["SupportVectors"]
    }
    actual = {str(symbol): value for symbol, value in sympy.solve(equations).items()}
    assert actual == expected | {"b": solution.log["Bias"].value}


@pytest.mark.parametrize("seed", range(15))
def test_inseparable_rows_are_named_exactly_when_no_hyperplane_exists(seed):
    rng = random.Random(seed)
    points = [[rng.randint(0, 4), rng.randint(0, 4)] for _ in range(5)]
    signs = [1, -1, *(rng.choice([1, -1]) for _ in points[2:])]

    def is_separable(indices):
        constraints = [[-signs[i] * x for x in (*points[i], 1)] for i in indices]
        return linprog([0] * 3, constraints, [-1] * len(indices), bounds=(None, None)).success

    if is_separable(range(5)):
        assert tracer.solve("svm", build_table(points, signs))["Margin"] > 0
    else:
        with pytest.raises(tracer.TracerError, match="aren't linearly separable") as caught:
            tracer.solve("svm", build_table(points, signs))
        reason = caught.value.arguments["reason"].arguments
        assert not is_separable([row - 1 for row in reason["rows"] + reason["other_rows"]])


def test_margin_below_float_precision_is_found():
    points = [["1.00000000000000000001", 0], ["1.00000000000000000003", 0], [0, 7], [5, 7]]
    solution = tracer.solve("svm", build_table(points, [-1, 1, -1, 1]))
    assert list(solution["SupportVectors"]) == [1, 2]
    assert get_parameters(solution, 2)[0] == [10**20, 0]


def test_positive_class_sets_the_sign_and_not_the_prediction():
    table = [["x", "y"], ["1", "cat"], ["3", "dog"], ["4", "dog"]]
    for positive, expected_weight in (("dog", 1), ("cat", -1)):
        solution = tracer.solve("svm", table, positive=positive, classify="x=2.5")
        assert (solution["Weight(x)"], solution["Class(X1)"]) == (expected_weight, "dog")


@pytest.mark.parametrize(
    ("labels", "expected_message"), [("abc", "“y” has 3"), ("aaa", "every row has “a”")]
)
def test_other_than_two_classes_is_refused(labels, expected_message):
    with pytest.raises(tracer.TracerError, match=expected_message):
        tracer.solve("svm", build_table([[2], [5], [9]], labels))


@pytest.mark.parametrize("negative", ["-1", "−1", "(1)", "0", "no"])
def test_one_is_the_positive_class_however_the_other_is_spelled(negative):
    table = [["x", "y"], ["2", negative], ["3", negative], ["5", "1"]]
    assert tracer.solve("svm", table)["Weight(x)"] == 1


def test_label_with_and_without_its_plus_sign_is_one_class():
    table = [["x", "y"], ["1", "-1"], ["2", "-1"], ["4", "+1"], ["6", "1"]]
    assert tracer.solve("svm", table)["Bias"] == -3

"""The perceptron, compared with scikit-learn, and its separability test, compared with SciPy."""

import random
from fractions import Fraction

import pytest
from scipy.optimize import linprog
from sklearn.linear_model import Perceptron

import tracer
from tests.helpers.support import TABLES_DIRECTORY
from tracer.algorithms.perceptron.algorithm import TrainingFinished

XOR = [[*"ABy"], [0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0]]


def is_separable(X, y):
    signed = [[-t * n for n in (*x, 1)] for x, t in zip(X, y, strict=True)]
    return linprog([0] * len(signed[0]), signed, [-1] * len(y), bounds=(None, None)).success


@pytest.mark.parametrize("seed", range(40))
def test_weights_match_scikit_learn_and_separability_matches_scipy(seed):
    rng = random.Random(seed)
    names, size, epochs = "ABC"[: 1 + seed % 3], rng.randint(3, 9), rng.randint(1, 12)
    # Quarters, which floats hold exactly: a net input of 0 must be 0 for both.
    X = [[rng.randint(-6, 6) / 4 for _ in names] for _ in range(size + 1)]
    y = [1, -1, *(rng.choice([1, -1]) for _ in range(size - 2))]
    x, initial_weights = X.pop(), [rng.randint(-2, 2) / 2 for _ in names]
    table = [[*names, "y"], *([*row, t] for row, t in zip(X, y, strict=True))]
    options = {
        "weights": ", ".join(map(str, initial_weights)),
        "bias": 0.25,
        "rate": "1/2",
        "epochs": epochs,
    }
    solution = tracer.solve(
        "perceptron", table, classify=dict(zip(names, x, strict=True)), **options
    )
    reference = Perceptron(eta0=0.5, shuffle=False, tol=None, max_iter=epochs)
    reference.fit(X, y, coef_init=[initial_weights], intercept_init=[0.25])
    assert [solution[f"Weight({A})"].value for A in names] == list(reference.coef_[0])
    assert solution["Bias"].value == reference.intercept_[0]
    assert solution["Class(X1)"] == reference.predict([x])[0]

    assert (str(solution["Separable"]) == "yes") == is_separable(X, y)
    if rows := solution.log.filter_events(TrainingFinished)[0].inseparable:
        assert not is_separable([X[n - 1] for n in rows], [y[n - 1] for n in rows])


def test_step_activation_learns_the_and_function_with_exact_fractions():
    # By hand at rate 1, the weights (w1, w2, b) end at (2, 1, -3) after five epochs with mistakes.
    solution = tracer.solve(
        "perceptron", TABLES_DIRECTORY / "and.csv", activation="step", rate="1/3"
    )
    actual = [solution[name].value for name in ("Weight(x1)", "Weight(x2)", "Bias", "Epochs")]
    assert actual == [Fraction(2, 3), Fraction(1, 3), -1, 6]


@pytest.mark.parametrize(("label", "weight"), [("1", 2), ("-1", -2), ("Không", -2)])
def test_one_row_makes_one_update(label, weight):
    solution = tracer.solve("perceptron", [["x", "y"], [2, label]], classify="x=-9")
    assert (solution["Weight(x)"].value, solution["Class(X1)"]) == (weight, None)
    assert "no class" in solution.render("md")


def test_xor_is_reported_as_inseparable():
    solution = tracer.solve("perceptron", XOR)
    assert solution["Epochs"].value == 1
    assert "not linearly separable: no weights classify all of rows 1, 2, 3, 4" in solution.render(
        "md"
    )


def test_slow_convergence_is_not_reported_as_inseparable():
    table = [["x", "y"], [100, "no"], [101, "yes"]]
    text = tracer.solve("perceptron", table).render("md")
    assert "are linearly separable" in text
    assert "Epochs 21 to 49" in text


@pytest.mark.parametrize("weights", ["0.5, -2", "0,5; -2", "0.5,-2", "(1/2, −2)", "0,5 -2"])
def test_weights_option_accepts_common_list_formats(weights):
    solution = tracer.solve("perceptron", XOR, weights=weights)
    assert solution["Net(1, 2)"].value == -2 - 1


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (XOR, {"weights": "1, 2, 3"}, "2 in all, and has 3"),
        (XOR, {"rate": "0"}, "above 0"),
        (XOR, {"bias": "1/0"}, "--bias takes numbers"),
        (XOR, {"positive": "2"}, "isn't a class"),
        ([*XOR, [2, 3, 2]], {}, "has 3"),
        ("golf", {}, "Nắng"),
    ],
)
def test_errors_name_the_cause(table, options, message):
    with pytest.raises(tracer.TracerError, match=message):
        tracer.solve("perceptron", table, **options)


def test_a_negative_factor_has_its_multiplication_sign():
    text = tracer.solve("perceptron", [["a", "y"], [-2, "yes"], [3, "no"]]).render("text")
    assert "w₁ = 0 + 1 × 1 × (−2) = −2" in text

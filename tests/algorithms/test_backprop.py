"""Backpropagation, compared with gradient descent on numerical gradients."""

import random
from itertools import accumulate, pairwise

import numpy
import pytest

import tracer
from tracer.algorithms.vectors.neuron import weighted_sum

XOR = [[*"ABy"], [0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0]]


def compute_outputs(parameters, sizes, x):
    """Return the outputs for `x`. `parameters` holds every weight, by unit, then every bias."""
    weights, biases = iter(parameters), iter(parameters[-sum(sizes[1:]) :])
    for size in sizes[1:]:
        nets = [sum(next(weights) * value for value in x) + next(biases) for _ in range(size)]
        x = 1 / (1 + numpy.exp(-numpy.array(nets)))
    return x


def take_gradient_step(parameters, sizes, x, target, rate):
    def compute_loss(point):
        return ((target - compute_outputs(point, sizes, x)) ** 2).sum() / 2

    perturbations = numpy.eye(len(parameters)) * 1e-6
    gradient = [
        (compute_loss(parameters + h) - compute_loss(parameters - h)) / 2e-6 for h in perturbations
    ]
    return parameters - rate * numpy.array(gradient)


@pytest.mark.parametrize("worked", [1, 6], ids=["in floats", "by the printed formulas"])
@pytest.mark.parametrize("sizes", [(2, 1), (3, 2, 1), (2, 3, 3), (2, 2, 2, 3)], ids=str)
def test_training_matches_the_numerical_gradient(sizes, worked):
    rng = random.Random(str(sizes))
    layers = [range(a, b) for a, b in pairwise(accumulate(sizes, initial=1))]
    names = [f"Weight({i}, {j})" for a, b in pairwise(layers) for j in b for i in a]
    weight_count = len(names)
    names += [f"Bias({j})" for layer in layers[1:] for j in layer]
    initial_values = [rng.randint(-9, 9) / 10 for _ in names]
    *X, x = ([rng.randint(-20, 20) / 10 for _ in range(sizes[0])] for _ in range(4))
    classes, targets = ("pqr", numpy.eye(3)) if sizes[-1] == 3 else ("101", [1, 0, 1])
    header = "ABC"[: sizes[0]]
    solution = tracer.solve(
        "backprop",
        [[*header, "y"], *([*row, c] for row, c in zip(X, classes, strict=True))],
        hidden=", ".join(map(str, sizes[1:-1])) or "0",
        weights=", ".join(map(str, initial_values[:weight_count])),
        biases=", ".join(map(str, initial_values[weight_count:])),
        rate=0.7,
        epochs=2,
        worked=worked,
        classify=dict(zip(header, x, strict=True)),
    )
    parameters = numpy.array(initial_values)
    for row, target in [*zip(X, targets, strict=True)] * 2:
        parameters = take_gradient_step(parameters, sizes, row, target, 0.7)
    assert [float(solution[name]) for name in names] == pytest.approx(parameters, abs=1e-7)
    expected_outputs = compute_outputs(parameters, sizes, x)
    assert [float(solution[f"Output(X1, {j})"]) for j in layers[-1]] == pytest.approx(
        expected_outputs
    )
    assert solution["Class(X1)"] == (
        "pqr"[expected_outputs.argmax()] if sizes[-1] == 3 else str(round(expected_outputs[0]))
    )
    assert "The trained network" in solution.render("html")


def test_xor_is_learned_in_2000_epochs():
    objects = [{"A": a, "B": b} for a, b, _ in XOR[1:]]
    solution = tracer.solve("backprop", XOR, hidden=4, rate=2, epochs=2000, classify=objects)
    assert [solution[f"Class(X{n})"] for n in range(1, 5)] == [0, 1, 1, 0]
    assert float(solution["Loss(2000)"]) < 0.01 < float(solution["Loss(1)"])


def test_scaling_equals_prescaled_inputs():
    unscaled_table = [[*"ABy"], *([10 + 5 * a, 300 * b, y] for a, b, y in XOR[1:])]
    scaled = tracer.solve("backprop", unscaled_table, scale=True, classify="A=12.5, B=300")
    prescaled = tracer.solve("backprop", XOR, classify="A=0.5, B=1")
    assert scaled["Output(X1, 5)"].value == prescaled["Output(X1, 5)"].value
    assert "Min-max scaling" in scaled.render("text")


def test_a_network_may_have_no_biases_and_a_fractional_target():
    table = [[*"ABy"], [0.35, 0.9, 0.5]]
    solution = tracer.solve("backprop", table, weights="0.1 0.8; 0.4 0.6; 0.3 0.9", biases="none")
    hidden = 1 / (1 + numpy.exp(-numpy.array([0.755, 0.68])))
    output = 1 / (1 + numpy.exp(-hidden @ [0.3, 0.9]))
    assert float(solution["Error(1, 5)"]) == pytest.approx(output * (1 - output) * (0.5 - output))
    assert "θ" not in solution.render("text")


def test_saturated_units_are_reported():
    text = tracer.solve("backprop", [[*"Ay"], [90_000, 1], [-70_000, 0]]).render("md")
    assert "sigmoid is flat" in text


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (XOR, {"weights": "1, 2"}, "has 6 weights, and --weights gives 2"),
        (XOR, {"biases": "1"}, "has 3 hidden and output units"),
        (XOR, {"hidden": "two"}, "--hidden takes"),
        (XOR, {"hidden": "30, 30, 30", "epochs": 100_000}, "too many"),
        ([[*"Ay"], [5_000_000, 1]], {}, "--scale"),
        ("golf", {}, "Nắng"),
    ],
)
def test_errors_name_the_cause(table, options, message):
    with pytest.raises(tracer.TracerError, match=message):
        tracer.solve("backprop", table, **options)


def test_inputs_are_added_from_left_to_right():
    """Pin the summation order: long training amplifies rounding, and stored keys depend on it."""
    assert weighted_sum([1e16, 1.0, -1e16], [1.0] * 3) == (1e16 + 1.0) - 1e16 == 0

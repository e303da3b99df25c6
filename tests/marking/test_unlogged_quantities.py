"""A claim on a quantity that the solution lacks gets a verdict, whatever its arguments."""

import random
from itertools import product

import pytest

import tracer
from tests.helpers.exercises import make_exercise
from tracer.algorithms.registry import ALGORITHM_NAMES, load_algorithm
from tracer.api.check import Marker

MAX_NAMES_PER_TYPE = 12


def generate_names(algorithm, table, generator):
    """Yield names of every quantity type of `algorithm`, with valid and invalid arguments."""
    attributes = [column.name for column in table.attributes]
    conditions = [f"{column.name}={column.values[0]}" for column in table.attributes]
    numbers = ["0", "1", "2", "3", "99"]
    arguments_by_parameter = {
        "subset": ["S", "2, 3", "0, 0", *(f"S[{condition}]" for condition in conditions)],
        "test": [*attributes, *conditions, *(f"{name}<=-5" for name in attributes[:1])],
        "attribute": attributes,
        "condition": conditions,
        "class": list(map(str, table.target.values[:2])) if table.target_column else [],
        "object": ["X1", "X9"],
        "label": ["R1", "R99", "x", "y", "x1"],
        "set": ["{a}", "{a, b}", "{z}", "{}", "{1}", "{1, 2}", "{0, 99}"],
        "row": numbers,
        "number": numbers,
    }
    if algorithm == "kmeans":
        arguments_by_parameter["label"] = ["C0", "C1", "C9", "x"]
    for quantity_type in load_algorithm(algorithm).quantity_types:
        parameters = [name for name in quantity_type.parameters if name != "model"]
        choices = (arguments_by_parameter.get(name, ["|"]) for name in parameters)
        combinations = list(product(*choices))
        for arguments in generator.sample(combinations, min(len(combinations), MAX_NAMES_PER_TYPE)):
            text = ", ".join(arguments).replace(", |,", " |")
            yield f"{quantity_type.symbol}({text})" if text else quantity_type.symbol


@pytest.mark.parametrize("algorithm", ALGORITHM_NAMES)
def test_no_name_raises(algorithm):
    table, options = make_exercise(algorithm, 1)
    solution = tracer.solve(algorithm, table, **options)
    names = generate_names(algorithm, solution.log.header.table, random.Random(1))
    lines = [f"{name} = 0.377" for name in names]
    first_line = solution.render("answers").splitlines()[0]
    marker = Marker(algorithm, table, **options)
    for line in lines:
        report = marker.mark_text(f"{first_line}\n{line}")
        assert "out of 10" in report.render(detail="brief"), line


@pytest.mark.parametrize(
    ("algorithm", "table", "options", "text"),
    [
        ("j48", "golf", {}, "Entropy(S) = 0.94\nAverageGain(2, 3) = 0.377"),
        ("regression", "bacteria", {"model": "exponential"}, "Count = 5\nEntry(0, 1, 3) = 0.377"),
    ],
)
def test_undefined_quantity_is_not_credited(algorithm, table, options, text):
    report = tracer.check(algorithm, table, text=text, **options)
    assert [line.is_credited for line in report.lines] == [True, False]
    assert "out of 10" in report.render()

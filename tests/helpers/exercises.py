"""Seeded exercises for any algorithm, built from its declared table requirements."""

import random
from typing import NamedTuple

from tests.helpers.support import generate_random_table
from tracer.evaluation.lookup import find_algorithm


class Exercise(NamedTuple):
    table: list
    options: dict


def generate_transactions(seed, row_count=None, items="abcdef"):
    """Return random non-empty lists of `items` from `seed`, in which earlier items are commoner."""
    rng = random.Random(f"transactions {seed}")
    return [
        [item for index, item in enumerate(items) if rng.random() < 0.85 - 0.6 * index / len(items)]
        or [rng.choice(items)]
        for _ in range(row_count or rng.randint(4, 10))
    ]


def make_exercise(name, seed):
    """Return a table from `seed` for the algorithm `name`, with two objects if it predicts."""
    algorithm = find_algorithm(name)
    rng = random.Random(f"{name} {seed}")
    if name == "confusion":
        classes = ["yes", "no", "maybe"][: rng.randint(2, 3)]
        counts = [[label, *(str(rng.randint(1, 30)) for _ in classes)] for label in classes]
        return Exercise([["actual", *classes], *counts], {})
    if name == "roc":
        scores = [[str(rng.randint(1, 9) / 10), ["yes", "no"][index % 2]] for index in range(8)]
        return Exercise([["score", "y"], *scores], {})
    if algorithm.requirements.transactions and seed > 1:  # The first two are ordinary tables.
        lists = ([f"T{n}", ", ".join(row)] for n, row in enumerate(generate_transactions(seed), 1))
        return Exercise([["TID", "Items"], *lists], {"min_confidence": "70%"})
    header, *rows = generate_random_table(seed)
    requirements = algorithm.requirements
    if requirements.numbers == "always":
        rows = rows[:8]
    numeric_count = {"never": 0, "unless-codes": seed % 2, "always": len(header) - 1}[
        requirements.numbers
    ]
    for index, row in enumerate(rows):
        row[:numeric_count] = [
            str(rng.randint(8, 40) / 2).removesuffix(".0") for _ in range(numeric_count)
        ]
        if requirements.numeric_target or (
            requirements.only_numbers and not requirements.has_target
        ):
            row[-1] = str(rng.randint(5, 60))
        elif name in ("perceptron", "backprop"):
            row[-1] = ["yes", "no"][index % 2]
        elif name == "svm":  # The first attribute separates the classes.
            row[0], row[-1] = str(rng.randint(1, 5) + 6 * (index % 2)), ["no", "yes"][index % 2]
    objects = [
        {column: rng.choice(rows)[index] for index, column in enumerate(header[:-1])}
        for _ in range(2)
    ]
    return Exercise([header, *rows], {"classify": objects} if algorithm.predict else {})

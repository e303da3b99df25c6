"""Result-only trees of the level builder, compared with fully traced runs."""

import os
import random
from fractions import Fraction

import pytest

import tracer
from tracer.algorithms.trees import array_dispatch
from tracer.algorithms.trees.levelwise import grouping_scan, splitter
from tracer.algorithms.trees.tree import extract_rules
from tracer.event_log.recorder import Recorder
from tracer.table.conditions import Subset

SEEDS = range(int(os.environ.get("TRACER_SEEDS", "6")))


def generate_table(seed, row_count, value_counts, class_count, missing_rate=0, has_numbers=True):
    """Return random rows, header first. The last attribute duplicates the first, so tests tie."""
    rng = random.Random(seed)
    columns = []
    for value_count in value_counts:
        prefix = "1" if has_numbers and rng.random() < 0.5 else "v"
        cells = [f"{prefix}{rng.randrange(value_count)}" for _ in range(row_count)]
        columns.append([cells[0], *("?" if rng.random() < missing_rate else x for x in cells[1:])])
    columns.append(columns[0])
    labels = [f"c{rng.randrange(class_count)}" for _ in range(row_count)]
    header = [*(f"A{index}" for index in range(len(columns))), "y"]
    return [header, *map(list, zip(*columns, labels, strict=True))]


def assert_matches_traced_run(monkeypatch, algorithm, rows, **options):
    names = rows[0][:-1]
    instances = [
        {name: cell for name, cell in zip(names, row, strict=False) if cell != "?"}
        for row in rows[1:5]
    ]
    options |= {"keep": names, "classify": list(filter(None, instances))}
    monkeypatch.setattr(array_dispatch, "_MIN_NUMERIC_CELLS", 10**9)
    traced = tracer.solve(algorithm, rows, **options)
    monkeypatch.setattr(array_dispatch, "_MIN_CELLS", 0)
    result = tracer.solve(algorithm, rows, detail="result", **options)
    assert result.model.strategy.arrays.can_build_by_levels
    assert result.model.tree == traced.model.tree
    assert [*extract_rules(result.model.tree, "y")] == [*extract_rules(traced.model.tree, "y")]
    for number in range(1, len(options["classify"]) + 1):
        assert result[f"Class(X{number})"] == traced[f"Class(X{number})"]


@pytest.mark.parametrize(
    ("algorithm", "options"),
    [
        ("id3", {}),
        ("c45", {}),
        ("c45", {"criterion": "gain", "min_rows": 2}),
        ("c45", {"prune": "error"}),
        ("cart", {}),
        ("cart", {"criterion": "error"}),
        ("cart", {"criterion": "gini-gain", "multiway": True}),
    ],
)
def test_fractional_rows_match_traced_run(monkeypatch, algorithm, options):
    for seed in SEEDS:
        monkeypatch.setattr(splitter, "_MAX_BATCH_COUNTS", [200, 10**6][seed % 2])
        rate, class_count = [0.1, 0.25, 0.5][seed % 3], 2 + seed // 3 % 2
        rows = generate_table(seed, 16, (3, 2, 5), class_count, rate, algorithm != "id3")
        assert_matches_traced_run(monkeypatch, algorithm, rows, missing="fractional", **options)


@pytest.mark.parametrize("criterion", ["gini", "error"])
def test_groupings_of_many_values_match_traced_run(monkeypatch, criterion):
    monkeypatch.setattr(grouping_scan, "_MAX_BATCH_GROUPINGS", 100)
    for seed in SEEDS[::3]:
        value_count = 14 if criterion == "gini" else 9
        rows = generate_table(seed, 36, (4, value_count), 3 - seed % 2, has_numbers=False)
        assert_matches_traced_run(monkeypatch, "cart", rows, criterion=criterion)


@pytest.mark.parametrize("algorithm", ["c45", "cart"])
def test_many_classes_match_traced_run(monkeypatch, algorithm):
    for seed in SEEDS[::3]:
        assert_matches_traced_run(monkeypatch, algorithm, generate_table(seed, 40, (4, 9, 6), 26))


@pytest.mark.parametrize("algorithm", ["c45", "cart"])
@pytest.mark.parametrize("exponent", [7, 12, 25, 35, 250])
def test_tiny_weights_select_the_same_test_as_the_strategy(monkeypatch, algorithm, exponent):
    """Rows of weight 10^-`exponent` decide between tests that tie on the whole rows."""
    monkeypatch.setattr(array_dispatch, "_MIN_CELLS", 0)
    for seed in SEEDS:
        rows = generate_table(seed, 10, (2, 3, 3), 2, missing_rate=0.2)
        options = {"keep": rows[0][:-1], "missing": "fractional", "max_depth": 0}
        strategy = tracer.solve(algorithm, rows, detail="result", **options).model.strategy
        weights = {index: Fraction(1 + index % 2, 10**exponent) for index in range(4, 10)}
        root, node = (
            strategy.rows_type(strategy.table, strategy, Subset(), *arguments)
            for arguments in ([range(10)], [range(4), weights])
        )
        tests = splitter.LevelSplitter(strategy, Recorder()).split_nodes([root, node]).tests
        attributes = list(filter(node.is_divided_by, rows[0][:-1]))
        assert tests[1] == strategy.choose_test(node, attributes, Recorder()), seed

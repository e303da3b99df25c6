"""ILA without recorded steps, compared with fully traced runs."""

import random

import pytest

import tracer


@pytest.mark.parametrize("missing_rate", [0, 0.15])
def test_result_only_rules_match_traced_run(missing_rate):
    """The last attribute duplicates the first, so the largest counts tie."""
    header = [*"ABCDE", "y"]
    for seed in range(8):
        rng, rows = random.Random(seed), [header]
        for _ in range(40):
            cells = ["?" if rng.random() < missing_rate else rng.choice("abc") for _ in range(4)]
            rows.append([*cells, cells[0], rng.choice("pqr"[: 2 + seed % 2])])
        traced = tracer.solve("ila", rows, keep=header[:-1]).model
        result = tracer.solve("ila", rows, keep=header[:-1], detail="result").model
        assert len(traced.rules) > 1
        assert (result.rules, result.locked_rows) == (traced.rules, traced.locked_rows), seed

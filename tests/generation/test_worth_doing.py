"""No generated exercise can be answered without its method's working."""

from collections import Counter
from itertools import combinations

import pytest

import tracer
from tracer.generation import variants


def split_rows(variant):
    return [row for row in variant.rows[1:] if row[-1] != "?"]


@pytest.mark.parametrize(("row_count", "k"), [(4, 3), (7, 5)])
def test_knn_class_depends_on_the_neighbours(row_count, k):
    for variant in tracer.generate("knn", "tissue-en", count=6, rows=row_count, k=k).variants:
        labels = [row[-1] for row in split_rows(variant)]
        assert len({Counter(rows).most_common(1)[0][0] for rows in combinations(labels, k)}) == 2


def test_knn_that_takes_every_row_is_refused(monkeypatch):
    monkeypatch.setattr(variants, "_MAX_BUDGET", 5_000)
    with pytest.raises(tracer.TracerError, match="without the working"):
        tracer.generate("knn", "tissue-en", rows=3, k=3)


def test_rough_set_has_a_boundary_and_a_proper_reduct():
    for variant in tracer.generate("rough", "hiring", count=4).variants:
        rows = split_rows(variant)
        assert len({tuple(row[:-1]) for row in rows}) < len(set(map(tuple, rows)))
        (reducts,) = (line for line in variant.key.splitlines() if line.startswith("Reducts"))
        assert {reduct.count(",") + 1 for reduct in reducts.split(";")} <= {2, 3}


def test_variants_of_a_one_row_table_have_different_rows():
    for variant in tracer.generate("backprop", "one-step", count=3, rows=2).variants:
        assert len({tuple(row[:-1]) for row in variant.rows[1:]}) == 3
        assert "1" in variant.rows[1][:-1]

"""Generated exercises on clustering and preprocessing are fit for hand work."""

from fractions import Fraction

import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

import tracer


def generate_tables(algorithm, like, **options):
    return [
        variant.rows
        for variant in tracer.generate(algorithm, like=like, count=3, **options).variants
    ]


def test_kmeans_variant_moves_a_row_and_converges_soon():
    for rows in generate_tables("kmeans", "eight-sites", start_rows="A1, A4, A7"):
        solution = tracer.solve("kmeans", rows, start_rows="A1, A4, A7")
        first, second = ([solution[f"Cluster({t}, C{i})"] for i in (1, 2, 3)] for t in (1, 2))
        assert first != second and all(cluster.members for cluster in second)
        assert "Cluster(5, C1)" not in list(solution)


def test_matrix_variant_is_symmetric_and_has_no_tied_merge():
    for header, *rows in generate_tables("hierarchical", "villages", linkage="complete"):
        assert list(header[1:]) == [row[0] for row in rows] == list("ABCDE")
        distances = squareform([list(map(int, row[1:])) for row in rows])
        assert len(set(hierarchy.linkage(distances, "complete")[:, 2])) == 4
    with pytest.raises(tracer.TracerError, match="--rows 9 doesn't apply"):
        generate_tables("hierarchical", "villages", rows=9)


def test_linkage_variant_has_few_points():
    assert {len(rows) - 1 for rows in generate_tables("hierarchical", "eight-sites")} == {7}


def test_bin_variant_has_an_exact_width_and_no_empty_bin():
    for rows in generate_tables("bin", "prices"):
        values = [int(row[0]) for row in rows[1:]]
        width = Fraction(max(values) - min(values), 3)
        assert width.denominator == 1
        assert any(1 <= (value - min(values)) / width < 2 for value in values)


def test_z_score_variant_has_an_exact_mean():
    for rows in generate_tables("normalize", "incomes", method="z-score", rows=7):
        assert sum(int(row[0]) for row in rows[1:]) % 7 == 0

"""Hierarchical clustering against SciPy, its ties, and its degenerate cases."""

import random

import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform

import tracer
from tracer.algorithms.hierarchical import algorithm

parametrize_linkages = pytest.mark.parametrize("linkage", ["single", "complete", "average"])
SQUARE = [["x", "y"], [0, 0], [0, 1], [1, 0], [1, 1], [5, 5]]


def list_merges(solution, row_count):
    return [
        (set(solution[f"Merge({step})"]), float(solution[f"Height({step})"]))
        for step in range(1, row_count)
    ]


@parametrize_linkages
@pytest.mark.parametrize(("row_count", "digits"), [(8, 4), (40, 5), (40, 15), (210, 6)])
def test_merges_equal_scipy(linkage, row_count, digits):
    for distance, metric in (("euclidean", "euclidean"), ("manhattan", "cityblock")):
        rng = random.Random(row_count)
        points = [[round(rng.uniform(-9, 9), digits) for _ in "xyz"] for _ in range(row_count)]
        clusters, expected = [{row} for row in range(1, row_count + 1)], []
        for a, b, height, _ in hierarchy.linkage(points, linkage, metric):
            clusters.append(clusters[int(a)] | clusters[int(b)])
            expected.append((clusters[-1], pytest.approx(height, rel=1e-11)))
        solution = tracer.solve(
            "hierarchical",
            [list("xyz"), *points],
            linkage=linkage,
            distance=distance,
            detail="result",
        )
        assert list_merges(solution, row_count) == expected


@parametrize_linkages
@pytest.mark.parametrize("row_count", [7, 24])
def test_matrix_gives_the_merges_of_its_points(linkage, row_count):
    rng = random.Random(3)
    points = [[rng.randint(0, 30) for _ in "xy"] for _ in range(row_count)]
    matrix = squareform(pdist(points, "cityblock")).astype(int).tolist()
    options = {"linkage": linkage, "detail": "result"}
    from_points = tracer.solve(
        "hierarchical", [["x", "y"], *points], distance="manhattan", **options
    )
    from_matrix = tracer.solve(
        "hierarchical", [[f"p{i}" for i in range(row_count)], *matrix], **options
    )
    assert from_matrix.render("answers") == from_points.render("answers")


@parametrize_linkages
@pytest.mark.parametrize("suffix", ["", ".00000000000000001"])
def test_float_search_settles_ties_as_the_traced_run_does(linkage, suffix, monkeypatch):
    for seed in range(6):
        rng = random.Random(seed)
        rows = [[f"{rng.randint(0, 3)}{rng.choice(['', suffix])}" for _ in "xy"] for _ in range(13)]
        options = {"linkage": linkage, "distance": ("euclidean", "manhattan")[seed % 2]}
        keys = []
        for max_rows in (20, 0):
            monkeypatch.setattr(algorithm, "MAX_TRACED_ROWS", max_rows)
            solution = tracer.solve("hierarchical", [["x", "y"], *rows], detail="result", **options)
            keys.append(list_merges(solution, len(rows)))
        assert keys[0] == keys[1]


def test_tie_goes_to_the_lowest_rows_unless_chosen():
    assert list(tracer.solve("hierarchical", SQUARE)["Merge(1)"]) == [1, 2]
    assert list(tracer.solve("hierarchical", SQUARE, choose="Merge(1) = {3, 4}")["Merge(1)"]) == [
        3,
        4,
    ]


def test_cut_gives_k_clusters():
    solution = tracer.solve("hierarchical", SQUARE, k=2)
    assert [list(solution[f"Cluster(C{i})"]) for i in (1, 2)] == [[1, 2, 3, 4], [5]]


def test_identical_rows_merge_at_height_zero():
    for row_count in (3, 30):
        solution = tracer.solve(
            "hierarchical", [["x", "y"], *[[4, 7]] * row_count], linkage="average"
        )
        assert {height for _, height in list_merges(solution, row_count)} == {0}
        assert "<svg" in solution.render("html")


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (SQUARE, {"k": 6}, "only 5 rows"),
        ([["", "A", "B"], ["A", 0, 3], ["B", 4, 0]], {}, "isn't symmetric"),
        ([["", "A", "B"], ["A", 0, 3], ["B", 3, 0]], {"distance": "manhattan"}, "doesn't apply"),
        ([["x"], *([row] for row in range(7, 5008))], {}, "at most 5000 rows"),
    ],
    ids=["k", "asymmetric", "distance", "rows"],
)
def test_invalid_exercise_is_refused(table, options, message):
    with pytest.raises(tracer.TracerError, match=message):
        tracer.solve("hierarchical", table, **options)

"""k-means against scikit-learn, its starts, and its degenerate cases."""

import random
from fractions import Fraction

import pytest
from sklearn.cluster import KMeans

import tracer
from tracer.algorithms.kmeans import quantities

MEDICINES = [["Drug", "x", "y"], ["A", 1, 1], ["B", 2, 1], ["C", 4, 3], ["D", 5, 4]]


def list_clusters(solution, k):
    return [list(solution[f"Cluster(C{number})"]) for number in range(1, k + 1)]


@pytest.mark.parametrize("row_count", [9, 25, 300])
def test_result_equals_scikit_learn_from_the_same_start(row_count):
    compared_count = 0
    for seed in range(6):
        rng, k = random.Random(seed), 2 + seed % 3
        points = [[rng.randint(0, 99_999) / 1000 for _ in "xyz"] for _ in range(row_count)]
        solution = tracer.solve(
            "kmeans", [list("xyz"), *points], k=k, detail="result", decimal="point"
        )
        if any(not rows for partition in solution.model.partitions for rows in partition.values()):
            continue  # scikit-learn moves an empty cluster's centroid.
        expected = KMeans(k, init=points[:k], n_init=1, tol=0).fit(points)
        assert list_clusters(solution, k) == [
            [row for row, label in enumerate(expected.labels_, 1) if label == index]
            for index in range(k)
        ]
        centroids = [float(solution[f"Centroid(C{i + 1}, {A})"]) for i in range(k) for A in "xyz"]
        assert centroids == pytest.approx(expected.cluster_centers_.ravel().tolist())
        assert float(solution["SSE"]) == pytest.approx(expected.inertia_)
        compared_count += 1
    assert compared_count > 3


@pytest.mark.parametrize("distance", ["euclidean", "manhattan"])
@pytest.mark.parametrize("offset", [0, 10**18])
def test_float_search_settles_ties_as_the_traced_run_does(distance, offset, monkeypatch):
    for seed in range(5):
        rng = random.Random(seed)
        rows = [
            [f"{offset + rng.randint(0, 2)}.{rng.choice('147')}" for _ in "xy"] for _ in range(20)
        ]
        keys = []
        for max_rows in (60, 0):
            monkeypatch.setattr(quantities, "MAX_TRACED_ROWS", max_rows)
            solution = tracer.solve(
                "kmeans", [["x", "y"], *rows], k=4, distance=distance, detail="result"
            )
            keys.append(solution.render("answers"))
        assert keys[0] == keys[1]


@pytest.mark.parametrize(
    "start",
    [
        {},
        {"start_rows": "A, B"},
        {"start_centroids": "1, 1; 2, 1"},
        {"start_centroids": "(1,1), (2,1)"},
        {"start_clusters": "A; B, C, D"},
        {"start_clusters": "1 0 0 0; 0 1 1 1"},
    ],
)
def test_every_kind_of_start_reaches_the_published_clusters(start):
    solution = tracer.solve("kmeans", MEDICINES, **start)
    assert list_clusters(solution, 2) == [[1, 2], [3, 4]]
    assert solution["SSE"] == Fraction(3, 2)


def test_tie_goes_to_the_lower_cluster_unless_chosen():
    table = [["x"], [0], [4], [2]]
    assert list_clusters(tracer.solve("kmeans", table), 2) == [[1, 3], [2]]
    solution = tracer.solve("kmeans", table, choose="Nearest(1, 3) = C2")
    assert list_clusters(solution, 2) == [[1], [2, 3]]


def test_empty_cluster_keeps_its_centroid():
    solution = tracer.solve("kmeans", MEDICINES, start_centroids="1, 1; 5, 4; 50, 50")
    assert list_clusters(solution, 3) == [[1, 2], [3, 4], []]
    assert solution["Centroid(C3, x)"] == 50
    assert "C₃ has no points" in str(solution)


def test_constant_column_changes_nothing():
    table = [[*row, "z" if index == 0 else 7] for index, row in enumerate(MEDICINES)]
    assert list_clusters(tracer.solve("kmeans", table), 2) == [[1, 2], [3, 4]]


def test_iteration_limit_stops_with_new_centroids():
    solution = tracer.solve("kmeans", MEDICINES, iterations=1)
    assert list_clusters(solution, 2) == [[1], [2, 3, 4]]
    assert solution["Centroid(C2, x)"] == Fraction(11, 3)
    assert "More iterations may change" in " ".join(str(solution).split())


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        ([["x"], [5], [5], [7], [7]], {"k": 3}, "only 2 distinct rows"),
        (MEDICINES, {"k": 3, "start_rows": "1, 2"}, "--start-rows gives 2 clusters"),
        (MEDICINES, {"start_rows": "1, 9"}, "“9”"),
        (MEDICINES, {"start_rows": "1, 1"}, "row 1 more than once"),
        (MEDICINES, {"start_clusters": "1; 2, 3"}, "row 4 is in none"),
        (MEDICINES, {"start_centroids": "1, 1; 2"}, "needs 2 coordinates"),
        (MEDICINES, {"start_rows": "1, 2", "start_clusters": "1; 2"}, "only one of"),
        ([["", "A", "B"], ["A", 0, 3], ["B", 3, 0]], {}, "matrix of distances"),
    ],
)
def test_invalid_exercise_is_refused(table, options, message):
    with pytest.raises(tracer.TracerError, match=message):
        tracer.solve("kmeans", table, **options)

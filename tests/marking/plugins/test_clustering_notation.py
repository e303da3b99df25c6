"""Papers on k-means and hierarchical clustering, in the layouts that people write."""

import pytest

import tracer

MEDICINES = [["Drug", "x", "y"], ["A", 1, 1], ["B", 2, 1], ["C", 4, 3], ["D", 5, 4]]
HAN_POINTS = [
    ["Point", "x", "y"], ["A1", 2, 10], ["A2", 2, 5], ["A3", 8, 4], ["B1", 5, 8], ["B2", 7, 5],
    ["B3", 6, 4], ["C1", 1, 2], ["C2", 4, 9],
]  # fmt: skip
NUMBERS = [["v"], [2], [4], [10], [12], [3], [20], [30], [11], [25]]
MATRIX = [
    ["", *"ABCD"],
    ["A", 0, 2, 6, 10],
    ["B", 2, 0, 5, 9],
    ["C", 6, 5, 0, 4],
    ["D", 10, 9, 4, 0],
]

TABLE_PAPER = """
Initial centres: c1 = (1, 1), c2 = (2, 1)

## Round 1
| Point | to c1 (1, 1) | to c2 (2, 1) | Cluster |
|---|---|---|---|
| A (1, 1) | **0** | 1 | 1 |
| B (2, 1) | 1 | 0 | 2 |
| C (4, 3) | 3.61 | 2.83 | 2 |
| D (5, 4) | 5 | 4.24 | 2 |

The clusters are {A} and {B, C, D}. The new centres are the means:
$$c_1 = (1, 1), \\quad c_2 = \\left(\\frac{2+4+5}{3}, \\frac{1+3+4}{3}\\right) = (3.67, 2.67)$$

## Round 2
| | A | B | C | D |
|---|---|---|---|---|
| c1 | 0 | 1 | 3.61 | 5 |
| c2 | 3.15 | 2.36 | 0.47 | 1.88 |

| Cluster | Members | New centroid |
|---|---|---|
| 1 | A, B | (1.5, 1) |
| 2 | C, D | (4.5, 3.5) |

## Round 3
| x | y | Dist 1 | Dist 2 | Old cluster | New cluster |
|---|---|---|---|---|---|
| 1 | 1 | 0.5 | 4.30 | C1 | C1 |
| 2 | 1 | 0.5 | 3.54 | C1 | C1 |
| 4 | 3 | 3.20 | 0.71 | C2 | C2 |
| 5 | 4 | 4.61 | 0.71 | C2 | C2 |

No point moves, so we stop.
"""
SENTENCE_PAPER = """
Chọn tâm ban đầu: m1 = A(1; 1), m2 = B(2; 1)
Lần lặp thứ nhất:
d(A, m1) = 0; d(A, m2) = 1 => A thuộc cụm 1
d(B, m1) = 1; d(B, m2) = 0 => B thuộc cụm 2
Xét điểm C:
- Khoảng cách đến tâm 1: √((4-1)² + (3-1)²) = 3,61
- Khoảng cách đến tâm 2: √((4-2)² + (3-1)²) = 2,83
→ cụm 2
√((5-1)² + (4-1)²) = 5
√((5-2)² + (4-1)²) = 4,24
Vậy D gần m2 hơn.
Cụm 1: A
Cụm 2: B, C, D
Trọng tâm cụm 1 là (1; 1)
Trọng tâm cụm 2:
x = (2 + 4 + 5)/3 = 3,67
y = (1 + 3 + 4)/3 = 2,67
Lần lặp thứ hai:
Cụm 1 = {A, B}, tâm mới = (1,5; 1)
Cụm 2 = {C, D}, tâm mới = (4,5; 3,5)
Kết quả: C1 = {A, B}, C2 = {C, D}; SSE = 1,5
"""


def mark_paper(algorithm, table, text, **options):
    return tracer.Marker(algorithm, table, **options).mark_text(text)


def list_names(report, *verdicts):
    return [str(line.name or line.text) for line in report.lines if line.verdict in verdicts]


def assert_all_right(report):
    assert list_names(report, "wrong", "follows", "unread") == []


def test_tables_with_two_decimal_centroids_earn_full_marks():
    report = mark_paper("kmeans", MEDICINES, TABLE_PAPER)
    assert_all_right(report)
    assert report.score == 10


def test_vietnamese_sentences_are_read():
    report = mark_paper("kmeans", MEDICINES, SENTENCE_PAPER)
    assert_all_right(report)
    assert set(list_names(report, "right")) >= {
        *(f"Distance(1, {row}, {cluster})" for row in (1, 2, 3, 4) for cluster in ("C1", "C2")),
        *(f"Nearest(1, {row})" for row in (1, 2, 3, 4)),
        "Centroid(1, C2, y)", "Cluster(2, C1)", "Centroid(2, C2, x)", "Cluster(C2)", "SSE",
    }  # fmt: skip


def test_points_named_like_clusters_are_told_apart():
    text = """Round 1. Centres: c1 = (2, 10), c2 = (5, 8), c3 = (1, 2).

| Point | A1 (2, 10) | B1 (5, 8) | C1 (1, 2) | Cluster |
|---|---|---|---|---|
| C1 (1, 2) | 8.06 | 7.21 | 0 | 3 |
| C2 (4, 9) | 2.24 | 1.41 | 7.62 | 2 |

Clusters: C1 = {A1}, C2 = {A3, B1, B2, B3, C2}, C3 = {A2, C1}.
Round 2, with centres (2, 10), (6, 6), (1.5, 3.5): C2 moves to cluster 1.
"""
    report = mark_paper("kmeans", HAN_POINTS, text, start_rows="A1, B1, C1")
    assert_all_right(report)
    expected = {"Distance(1, 8, C3)", "Nearest(1, 7)", "Cluster(1, C3)", "Centroid(1, C3, y)"}
    assert expected <= set(list_names(report, "right"))


def test_clusters_of_numbers_list_values():
    text = """m1 = 2, m2 = 4
K1 = {2, 3}, K2 = {4, 10, 12, 20, 30, 11, 25}
m1 = (2 + 3)/2 = 2.5, m2 = 16
K1 = {2, 3, 4}, K2 = {10, 12, 20, 30, 11, 25}
m1 = 3, m2 = 18
"""
    report = mark_paper("kmeans", NUMBERS, text)
    assert_all_right(report)
    assert len(list_names(report, "right")) == 8


def test_wrong_assignment_is_charged_once():
    text = "Iteration 1\nC1 = {A, B}\nC2 = {C, D}\nm1 = (1.5, 1)\nm2 = (4.5, 3.5)\nd(A, m1) = 0.5"
    report = mark_paper("kmeans", MEDICINES, text)
    assert list_names(report, "wrong", "unread") == ["Nearest(1, 2)"]
    assert {"Centroid(1, C1, x)", "Distance(2, 1, C1)"} <= set(list_names(report, "follows"))


def test_wrong_centroid_is_followed_and_diagnosed():
    text = "C1 = {A}, C2 = {B, C, D}\nm2 = (2.75, 2.67)\nd(A, m2) = 2.42"
    report = mark_paper("kmeans", MEDICINES, text)
    (line,) = (line for line in report.lines if line.verdict == "wrong")
    assert (str(line.name), line.causes[0].key) == ("Centroid(1, C2, x)", "kmeans.mistake_divisor")
    assert list_names(report, "follows") == ["Distance(2, 1, C2)"]


def test_either_side_of_a_tie_is_right():
    text = "C1 = {P1}, C2 = {P2, P3}\nm1 = 0, m2 = 3\nFinal clusters: C1 = {P1}, C2 = {P2, P3}"
    assert_all_right(mark_paper("kmeans", [["x"], [0], [4], [2]], text))


def test_calculation_without_a_name_is_unread():
    report = mark_paper("kmeans", MEDICINES, "d(A, m2) = 1\nq = 7.25 + 1.1 = 8.35")
    assert (len(list_names(report, "unread")), list_names(report, "wrong")) == (1, [])


@pytest.mark.parametrize(
    "text",
    [
        """The smallest distance is 2, between A and B.

|  | AB | C | D |
|---|---|---|---|
| AB | 0 | | |
| C | 6 | 0 | |
| D | 10 | 4 | 0 |

Merge C and D at height 4.

|  | (A,B) | (C,D) |
|---|---|---|
| (A,B) | 0 | 10 |
| (C,D) | 10 | 0 |
""",
        """Bước 1: khoảng cách nhỏ nhất = 2
Gộp A và B thành cụm K1 = {A, B}
d(K1, C) = max(d(A,C), d(B,C)) = max(6, 5) = 6
d(K1, D) = max(10, 9) = 10
Bước 2: gom C với D, khoảng cách là 4.
d({A,B}, {C,D}) = max{6, 10} = 10
""",
        """| Cluster pair | Distance |
|---|---|
| {A,B} – {C} | max(6, 5) = **6** |
| {A,B} – {D} | max(10, 9) = 10 |

| Step | Merged | Distance | Clusters |
|---|---|---|---|
| 1 | A + B | 2 | {A,B}, {C}, {D} |
| 2 | C + D | 4 | {A,B}, {C,D} |
| 3 | {A,B} + {C,D} | 10 | {A,B,C,D} |
""",
    ],
    ids=["matrices", "sentences", "merge table"],
)
def test_linkage_paper_earns_full_marks(text):
    report = mark_paper("hierarchical", MATRIX, text, linkage="complete")
    assert_all_right(report)
    assert report.score == 10


def test_other_linkage_is_diagnosed_and_its_section_is_skipped():
    wrong = "Merge A and B.\nd(AB, C) = 5\n"
    report = mark_paper("hierarchical", MATRIX, wrong, linkage="complete")
    assert [line.causes[0].key for line in report.lines if line.causes] == [
        "hierarchical.mistake_single"
    ]
    text = f"## Single link\n{wrong}\n## Complete link\nMerge A and B.\nd(AB, C) = 6"
    assert_all_right(mark_paper("hierarchical", MATRIX, text, linkage="complete"))


def test_tied_merges_may_come_in_any_order():
    square = [["x", "y"], [0, 0], [0, 1], [1, 0], [1, 1], [5, 5]]
    text = "Merge P2 and P4 at 1.\nMerge P1 and P3 at 1.\nd({P1, P3}, {P2, P4}) = 1.41"
    report = mark_paper("hierarchical", square, text, linkage="complete")
    assert_all_right(report)
    assert len(list_names(report, "right")) == 5


def test_wrong_merge_is_charged_once():
    text = "Merge C and D.\nd(CD, A) = 6\nd(CD, B) = 5\nMerge A and B at 2."
    assert list_names(mark_paper("hierarchical", MATRIX, text), "wrong", "unread") == ["Merge(1)"]


@pytest.mark.parametrize(
    ("algorithm", "table", "options"),
    [
        ("kmeans", HAN_POINTS, {"start_rows": "A1, B1, C1", "distance": "manhattan"}),
        ("kmeans", MEDICINES, {"start_clusters": "A, C; B, D"}),
        ("kmeans", MEDICINES, {"start_centroids": "1, 1; 5, 4; 50, 50"}),
        ("kmeans", MEDICINES, {"iterations": 1}),
        ("kmeans", NUMBERS, {}),
        ("hierarchical", HAN_POINTS, {"linkage": "average", "k": 3}),
        ("hierarchical", MATRIX, {"linkage": "complete"}),
    ],
)
def test_own_solution_earns_full_marks(algorithm, table, options):
    solution, marker = (
        tracer.solve(algorithm, table, **options),
        tracer.Marker(algorithm, table, **options),
    )
    for display in ({"detail": "full"}, {"detail": "exam", "lang": "vi", "decimal_comma": True}):
        report = marker.mark_text(solution.render("text", **display))
        assert_all_right(report)
        assert report.score == 10


def test_matrices_and_indexed_coordinates_are_read():
    text = r"""U0: c1 = [1, 0, 0, 0], c2 = [0, 1, 1, 1]
v21 = (0*1 + 1*2 + 1*4 + 1*5)/(0 + 1 + 1 + 1) = 3.67
v22 = 2.67
$$D = \begin{bmatrix} 0 & 1 & 3.61 & 5 \\ 3.14 & 2.36 & 0.47 & 1.89 \end{bmatrix}$$
$$U = \begin{bmatrix} 1 & 1 & 0 & 0 \\ 0 & 0 & 1 & 1 \end{bmatrix}$$
v1 = ((1,1) + (2,1))/2 = (1.5, 1)
(5, 4) → C1: 4.61, C2: 0.71 → C2
"""
    report = mark_paper("kmeans", MEDICINES, text, start_clusters="1; 2, 3, 4")
    assert list_names(report, "wrong", "follows") == []
    assert set(list_names(report, "right")) >= {
        "Centroid(0, C2, y)", "Distance(1, 4, C2)", "Cluster(1, C1)", "Centroid(1, C1, x)",
        "Distance(2, 4, C1)", "Nearest(2, 4)",
    }  # fmt: skip


def test_sample_calculation_before_its_heading_does_not_shift_the_iterations():
    text = "For example, d(C, m1) = 3.61.\n" + TABLE_PAPER.replace(
        "Round 1", "Round 1: c1 = (1, 1)"
    )
    assert_all_right(mark_paper("kmeans", MEDICINES, text))


@pytest.mark.parametrize("symbol", ["v", "c"])
def test_centroid_is_not_read_as_row_numbers(symbol):
    table = [*MEDICINES, ["E", 1, 3]]
    text = f"Cụm 1: A, E\nCụm 2: B, C, D\n{symbol}1 = (1; 2)\n{symbol}2 = (4,5; 3)"
    report = mark_paper("kmeans", table, text)
    assert {"Centroid(1, C1, x)", "Centroid(1, C1, y)"} <= set(list_names(report, "right"))
    assert list_names(report, "wrong") == ["Centroid(1, C2, x)", "Centroid(1, C2, y)"]


def test_heights_may_have_a_decimal_comma():
    text = "Gộp A và B tại 1\nGộp C và D ở khoảng cách 1,41\nd(AB, CD) = min(3,61; 2,83) = 2,83"
    report = mark_paper("hierarchical", MEDICINES, text)
    assert_all_right(report)
    assert "Height(2)" in list_names(report, "right")


def test_paper_may_stop_at_k_clusters():
    text = "Merge A and B at 2\nd(AB, C) = 5\nd(AB, D) = 9\nMerge C and D at 4"
    assert mark_paper("hierarchical", MATRIX, text, k=2).score == 10
    assert mark_paper("hierarchical", MATRIX, text).score < 10
    assert mark_paper("hierarchical", MATRIX, text + "\nd(AB, CD) = 7", k=2).score < 10


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("(4 - 2)² + (3 - 1)² = 8", "right"),
        ("(4 - 2)² + (3 - 1)² = 9", "wrong"),
        ("√((4 - 2,0)² + (3 - 1,0)²) = 2,83", "right"),
        ("√((7 - 2)² + (1 - 1)²) = 5", "unread"),
        ("D to C1 (1, 1): 5 (unchanged)", "right"),
        ("D→m1: 25 vs m2: 18", "unread"),
    ],
)
def test_distance_without_a_name_is_not_prose(text, verdict):
    report = mark_paper("kmeans", MEDICINES, f"Iteration 1\nd(A, m1) = 0\n{text}")
    assert {line.verdict for line in report.lines[2:]} - {"prose"} == {verdict}

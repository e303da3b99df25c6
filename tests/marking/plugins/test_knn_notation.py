"""How papers may write the distances, neighbours and votes of k-NN.

From (3, 7), the rows (7, 7), (7, 4), (3, 4) and (1, 4) are at 4, 5, 3 and √13. The first two are
Bad and the others Good.
"""

from functools import cache

import pytest

import tracer

QUERY = "Acid durability=3, Strength=7"
NAMED_ROWS = [
    ["Name", "Height", "Weight", "Size"],
    ["A", 1, 1, "Small"],
    ["B", 2, 4, "Small"],
    ["C", 5, 7, "Large"],
    ["D", 8, 3, "Large"],
    ["E", 9, 9, "Large"],
]


@cache
def get_marker(**options):
    return tracer.Marker("knn", "tissue-en", **{"classify": QUERY, **options})


def format_verdicts(marker, text):
    """Return the name and any verdict other than "right" of each line that is not prose."""
    lines = (line for line in marker.mark_text(text).lines if line.verdict != "prose")
    return "; ".join(f"{line.name} {line.verdict}".removesuffix(" right") for line in lines)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("X1 = (3, 7)\nd₁ = √16 = 4, d2 = 7", "Distance(X1, 1); Distance(X1, 2) wrong"),
        ("d(X, X1) = 4\nd(X, X2) = 4", "Distance(X1, 1); Distance(X1, 2) wrong"),
        ("d(P3, Q) = 3\nd(P4, P5) = 3.61", "Distance(X1, 3); Distance(X1, 4)"),
        ("d((3, 7), (7, 4)) = 5", "Distance(X1, 2)"),
        ("Distance to (1,4) = 3.9", "Distance(X1, 4) wrong"),
        ("The distance to row 2 is 6.5", "Distance(X1, 2) wrong"),
        ("Khoảng cách từ X đến mẫu 4 là 3,61", "Distance(X1, 4)"),
        ("Point 2 (7, 4):\nd = sqrt(16 + 9) = 5", "Distance(X1, 2)"),
        ("(7, 7): sqrt(16 + 0) = 4", "Distance(X1, 1)"),
        ("Distances:\nP1: 4.00\nP2: 5.50", "Distance(X1, 1); Distance(X1, 2) wrong"),
        ("sqrt((1-3)^2 + (4-7)^2) = 3.2", "Distance(X1, 4) wrong"),
        ("d1 = sqrt((7-3)^2 + (4-7)^2) = 5", "Distance(X1, 1) wrong"),
        ("d²(X, D2) = 25\n(1-3)² + (4-7)² = 13", "SquaredDistance(X1, 2); SquaredDistance(X1, 4)"),
        ("d4 = (1-3)² + (4-7)² = 13", "Distance(X1, 4) wrong"),
        ("k = 3\nd3 = 3\nd = 5", "Distance(X1, 3); None unread"),
        ("d3 = 3\nd(D1, D2) = 3", "Distance(X1, 3); None unread"),
    ],
)
def test_distance_is_identified(text, expected):
    assert format_verdicts(get_marker(), text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("3 láng giềng gần nhất là D1, D3, D4", "Neighbours(X1)"),
        ("The nearest neighbours are rows 3, 4 and 2.", "Neighbours(X1) wrong"),
        ("The 3 nearest neighbours: 3, 4", "Neighbours(X1) wrong"),
        ("d3 = 3\nThe nearest neighbour is row 3.", "Distance(X1, 3)"),
        ("Closest points = #3,4, 1", "Neighbours(X1)"),
        ("N_3(x) = {x_3, x_4, x_1}", "Neighbours(X1)"),
        ("With k = 3, the nearest are (3, 4), (1, 4) and (7, 7).", "Neighbours(X1)"),
        ("3 điểm gần nhất: P3 (Good), P4 (Good), P1 (Bad)", "Neighbours(X1)"),
        ("Rows 3, 4 and 1 are the three closest.", "Neighbours(X1)"),
        (
            "The three nearest neighbours:\n- P3 (Good)\n- P4 (Good)\n- P2 (Bad)",
            "Neighbours(X1) wrong",
        ),
        ("d3 = 3\nFor k = 2 the nearest are 3 and 4.", "Distance(X1, 3); None unread"),
        ("2 votes for Good and 2 votes for Bad", "Votes(X1, Good); Votes(X1, Bad) wrong"),
        ("Bad: 1 phiếu, vậy X thuộc lớp Good", "Votes(X1, Bad); Class(X1)"),
        ("Votes: Good = 2, Bad = 1", "Votes(X1, Good); Votes(X1, Bad)"),
        ("K = 3 => chọn D3, D4, D2", "Neighbours(X1) wrong"),
        ("d3 = 3\nCase k = 1\n1 vote for Good", "Distance(X1, 3); None unread"),
        (
            "2 good and 1 bad neighbours, so X is classified as Good",
            "Votes(X1, Good); Votes(X1, Bad); Class(X1)",
        ),
        (
            "2 of the 3 neighbours are Good, so X is classified as Good",
            "Votes(X1, Good); Class(X1)",
        ),
        (
            "Vì có 2 mẫu Good và 1 mẫu Bad nên X thuộc lớp Bad",
            "Votes(X1, Good); Votes(X1, Bad); Class(X1) wrong",
        ),
        ("d3 = 3\nThe 3 nearest neighbours are Good, Good, Bad", "Distance(X1, 3)"),
        ("The 3 nearest neighbours vote, and we predict Good", "Class(X1)"),
        ("Votes(Good) = 3", "Votes(X1, Good) wrong"),
        ("They vote 2 to 1 for Good.", "Votes(X1, Good); Votes(X1, Bad); Class(X1)"),
        ("Among the 3 neighbours, two are Good and one is Bad.", "Votes(X1, Good); Votes(X1, Bad)"),
        (
            "Trong 3 láng giềng có 1 mẫu thuộc lớp Good và 2 mẫu thuộc lớp Bad",
            "Votes(X1, Good) wrong; Votes(X1, Bad) wrong",
        ),
        ("The table has 2 Good and 2 Bad examples.\nd3 = 3", "Distance(X1, 3)"),
    ],
)
def test_neighbours_and_votes_are_read_from_words(text, expected):
    assert format_verdicts(get_marker(), text) == expected


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (
            ["Rank | Row | Distance", "1 | 3 | 3", "2 | 4 | 3.9", "3 | 1 | 4", "4 | 2 | 5"],
            "Distance(X1, 3); Distance(X1, 4) wrong; Distance(X1, 1); Distance(X1, 2); "
            "Neighbours(X1)",
        ),
        (
            [
                "Acid | Strength | Square distance to (3, 7) | In the 3 nearest neighbours?",
                "7 | 7 | (7-3)² + (7-7)² = 16 | No",
                "7 | 4 | 25 | Yes",
                "3 | 4 | 9 | Yes",
                "1 | 4 | 13 | Yes",
            ],
            "; ".join(f"SquaredDistance(X1, {row})" for row in "1234") + "; Neighbours(X1) wrong",
        ),
        (
            ["Điểm | d | Lớp", "(3, 4) | 3 | Good", "(7, 4) | 6 | Bad"],
            "Distance(X1, 3); Distance(X1, 2) wrong",
        ),
        (["Symbol | Example", "N_k | N_3 = {3, 4, 1}"], "Neighbours(X1)"),
        (["Point | Euclidean | Manhattan", "P2 | 5 | 7"], "Distance(X1, 2)"),
        (
            ["Row | 1 | 2", "Distance | 4 | 6"],
            "Distance(X1, 1); Distance(X1, 2) wrong",
        ),
        (["Class | Votes", "Good | 2", "Bad | 2"], "Votes(X1, Good); Votes(X1, Bad) wrong"),
    ],
)
def test_table_is_read(rows, expected):
    header, *body = (f"| {row} |" for row in rows)
    text = "\n".join([header, "|---" * (header.count("|") - 1) + "|", *body])
    assert format_verdicts(get_marker(), text) == expected


def test_ranks_are_not_taken_for_row_numbers():
    text = "d3 = 3\n\n| STT | Khoảng cách |\n|--|--|\n| 1 | 3 |\n| 2 | 3.61 |\n| 3 | 4 |"
    assert format_verdicts(get_marker(), text) == "Distance(X1, 3)" + "; None unread" * 3


def test_data_row_labelled_d_is_not_a_row_of_distances():
    marker = tracer.Marker("knn", NAMED_ROWS, classify="Height=5, Weight=3")
    lines = ["|".join(map(str, ["", *row, ""])) for row in NAMED_ROWS]
    text = "\n".join([lines[0], "|--|--|--|--|", *lines[1:], "", "d_C = 4"])
    assert format_verdicts(marker, text) == "Distance(X1, 3)"


def test_row_is_named_by_its_label():
    """From (5, 3), the rows are at √20, √10, 4, 3 and √52."""
    marker = tracer.Marker("knn", NAMED_ROWS, classify="Height=5, Weight=3")
    text = "d(Q, A) = 4.47\nd_B = 3.16\nD(Q, C) = 4\nDistance to D = 3.5\nNeighbours: D, B and C"
    assert format_verdicts(marker, text) == (
        "Distance(X1, 1); Distance(X1, 2); Distance(X1, 3); Distance(X1, 4) wrong; Neighbours(X1)"
    )


def test_distance_is_from_the_instance_last_named():
    marker = get_marker(classify=(QUERY, "Acid durability=7, Strength=5"))
    text = "Xét X2\nd1 = 2\nd2 = 4\nXét X1\nd1 = 2"
    expected = "Distance(X2, 1); Distance(X2, 2) wrong; Distance(X1, 1) wrong"
    assert format_verdicts(marker, text) == expected


def test_scaling_is_read():
    """Acid durability ranges from 1 to 7."""
    text = "Acid durability: min = 1, max = 6\nScaled Strength of X1 = (7 - 4)/(7 - 4) = 1"
    assert format_verdicts(get_marker(scale=True), text) == (
        "Min(Acid durability); Max(Acid durability) wrong; Scaled(X1, Strength)"
    )


@pytest.mark.parametrize(
    ("table", "options", "lang", "suffix"),
    [
        ("tissue-en", {"classify": QUERY}, "en", "txt"),
        ("tissue-en", {"classify": QUERY, "distance": "manhattan"}, "vi", "tex"),
        (
            "customers",
            {"classify": ["Age=30, Income=20", "Age=50, Income=9"], "scale": True},
            "en",
            "md",
        ),
        ("giay", {"classify": "Độ bền axit=3, Độ dai=7", "scale": True}, "vi", "docx"),
    ],
)
def test_model_solution_earns_every_step(table, options, lang, suffix, tmp_path):
    tracer.solve("knn", table, lang=lang, **options).save(path := tmp_path / f"work.{suffix}")
    report = tracer.check("knn", table, path, **options)
    assert [line.text for line in report.lines if line.verdict not in ("right", "prose")] == []
    assert report.score == 10


def test_neighbours_follow_a_wrong_squared_distance():
    text = "SquaredDistance(X1, 2) = 4\nNeighbours(X1) = {2, 3, 4}"
    assert [line.verdict for line in get_marker(k=3).mark_text(text).lines] == ["wrong", "follows"]


@pytest.mark.parametrize(("figure", "is_silent"), [("3.61", True), ("5.55", False)])
def test_unknown_figure_in_a_sentence_is_not_silent(figure, is_silent):
    report = get_marker(k=3).mark_text(f"d1 = 4\nd4 = 3.606\nThe last sample lies {figure} away.")
    assert (report.status == 0) == is_silent


@pytest.mark.parametrize(("printed", "suffix"), [("1.0", ""), ("2.0", " wrong")])
def test_class_printed_as_float(printed, suffix):
    rows = [["Width", "Height", "Kind"], [1, 1, 1], [2, 1, 1], [8, 9, 2], [9, 9, 2]]
    marker = tracer.Marker("knn", rows, classify="Width=1, Height=2", k=1)
    assert format_verdicts(marker, f"Predicted class: {printed}") == f"Class(X1){suffix}"
    assert format_verdicts(marker, f"It belongs to class {printed}") == f"Class(X1){suffix}"

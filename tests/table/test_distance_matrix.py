"""A distance matrix is read the same from each layout in which people save it."""

import pytest

from tracer import TracerError
from tracer.table.inference.table_reader import read_table
from tracer.table.options import ReadOptions, TableRequirements

REQUIREMENTS = TableRequirements(
    numbers="always",
    has_target=False,
    counter_is_label=False,
    only_numbers=True,
    complete=True,
    distance_matrix="accepted",
)
EXPECTED = [[0, 2, 6, 9.5], [2, 0, 5, 8], [6, 5, 0, 4], [9.5, 8, 4, 0]]
LAYOUTS = {
    "square": "Point,A,B,C,D\nA,0,2,6,9.5\nB,2,0,5,8\nC,6,5,0,4\nD,9.5,8,4,0",
    "lower": ",A,B,C,D\nA,0,,,\nB,2,0,,\nC,6,5,0,\nD,9.5,8,4,0",
    "upper": ",A,B,C,D\nA,-,2,6,9.5\nB,,-,5,8\nC,,,-,4\nD,,,,-",
    "ragged": ",A,B,C,D\nA,0\nB,2,0\nC,6,5,0\nD,9.5,8,4,0",
    "no diagonal": ",A,B,C\nB,2\nC,6,5\nD,9.5,8,4",
    "upper without diagonal": ",B,C,D\nA,2,6,9.5\nB,,5,8\nC,,,4",
    "left-aligned upper": ",A,B,C,D\nA,0,2,6,9.5\nB,0,5,8\nC,0,4\nD,0",
    "left-aligned without diagonal": ",B,C,D\nA,2,6,9.5\nB,5,8\nC,4",
    "spaces": "A B C D\nA 0\nB 2 0\nC 6 5 0\nD 9.5 8 4 0",
    "spaces without names": "0\n2 0\n6 5 0\n9.5 8 4 0",
    "no header": "A,0\nB,2,0\nC,6,5,0\nD,9.5,8,4,0",
    "padded with zeros": ",A,B,C,D\nA,0,0,0,0\nB,2,0,0,0\nC,6,5,0,0\nD,9.5,8,4,0",
    "no corner": "A,B,C,D\nA,0,2,6,9.5\nB,2,0,5,8\nC,6,5,0,4\nD,9.5,8,4,0",
    "no row names": "A,B,C,D\n0,2,6,9.5\n2,0,5,8\n6,5,0,4\n9.5,8,4,0",
    "no names": "0,2,6,9.5\n2,0,5,8\n6,5,0,4\n9.5,8,4,0",
    "numbered": ",1,2,3,4\n1,0,2,6,9.5\n2,2,0,5,8\n3,6,5,0,4\n4,9.5,8,4,0",
    "shuffled columns": ",B,A,D,C\nA,2,0,9.5,6\nB,0,2,8,5\nC,5,6,4,0\nD,8,9.5,0,4",
    "title": "Bảng khoảng cách;;;;\n\n;A;B;C;D\nA;0;2;6;9,5\nB;2;0;5;8\nC;6;5;0;4\nD;9,5;8;4;0",
}


def read_text(tmp_path, text, **options):
    (path := tmp_path / "table.csv").write_text(text + "\n", encoding="utf-8")
    return read_table(path, ReadOptions(**options), REQUIREMENTS)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layout_gives_the_square_matrix(tmp_path, layout):
    table = read_text(tmp_path, LAYOUTS[layout])
    assert table.is_distance_matrix
    assert [
        [column.floats[code] for code in column.codes] for column in table.attributes
    ] == EXPECTED


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("B,2,0,5", "B,3,0,5", "from “A” to “B” it gives 2, and from “B” to “A” 3"),
        ("C,6,5,0", "C,6,5,1", "from “C” to itself is 1"),
        ("A,0,2", "A,0,-2", "can't be negative"),
        ("9.5", "", "no distance between “A” and “D”"),
    ],
)
def test_invalid_cell_is_named(tmp_path, old, new, message):
    with pytest.raises(TracerError, match=message):
        read_text(tmp_path, LAYOUTS["square"].replace(old, new))


def test_points_are_not_a_matrix(tmp_path):
    table = read_text(tmp_path, "Drug,x,y,z\nA,0,1,2\nB,3,4,5\nC,6,7,9")
    assert not table.is_distance_matrix
    assert [column.name for column in table.attributes] == ["x", "y", "z"]
    assert not read_text(tmp_path, "x,y,z\n0,1,2\n3,0,5\n6,7,0", keep=("x",)).is_distance_matrix


@pytest.mark.parametrize(
    "text",
    ["A,B,C,Point\n0,2,6,A\n2,0,5,B\n6,5,0,C", "Point,A,B,C,Note\nA,0,2,6,x\nB,2,0,5,y\nC,6,5,0,y"],
    ids=["row names last", "extra column"],
)
def test_matrix_with_unexpected_columns_is_not_read_as_points(tmp_path, text):
    with pytest.raises(TracerError, match="row names in the first column"):
        read_text(tmp_path, text)
    assert not read_text(tmp_path, text, keep=("A",)).is_distance_matrix


def list_columns(table):
    return {c.name: [c.floats[code] for code in c.codes] for c in table.attributes}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("4, 8, 15, 21", {"x": [4, 8, 15, 21]}),
        ("4 8 15 21", {"x": [4, 8, 15, 21]}),
        ("4,5; 8; 15; 21", {"x": [4.5, 8, 15, 21]}),
        ("4,5 8,5 15,5", {"x": [4.5, 8.5, 15.5]}),
        ("4,5, 8,25, 15", {"x": [4.5, 8.25, 15]}),
        ("Giá,4,8,15", {"Giá": [4, 8, 15]}),
        ("Giá\n4, 8, 15", {"Giá": [4, 8, 15]}),
        ("Điểm,A,B,C\nx,1,2,4\ny,1,1,3", {"x": [1, 2, 4], "y": [1, 1, 3]}),
        (",1,2,3\nx,1,2,4\ny,1,1,3", {"x": [1, 2, 4], "y": [1, 1, 3]}),
        ("x,1,2,4\ny,1,1,3", {"x": [1, 2, 4], "y": [1, 1, 3]}),
        ("a,b,c\n4,8,15", {"a": [4], "b": [8], "c": [15]}),
    ],
)
def test_values_across_the_page_are_transposed(tmp_path, text, expected):
    assert list_columns(read_text(tmp_path, text)) == expected


def test_row_counter_is_not_silently_a_coordinate(tmp_path):
    text = "Thuốc,y\n1,5\n2,7\n3,1"
    with pytest.raises(TracerError, match="--ignore"):
        read_text(tmp_path, text)
    assert list_columns(read_text(tmp_path, text, keep=("Thuốc",)))["Thuốc"] == [1, 2, 3]
    assert list_columns(read_text(tmp_path, text.replace("Thuốc", "x")))["x"] == [1, 2, 3]

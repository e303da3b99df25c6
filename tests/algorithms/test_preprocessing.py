"""Normalization and binning against scikit-learn and numpy, and the tables that they write."""

import csv
import random
from fractions import Fraction

import numpy
import pytest
from scipy.stats import zscore
from sklearn.preprocessing import MinMaxScaler

import tracer
from tests.helpers.support import run_cli


def build_table(values):
    return [["v"], *([value] for value in values)]


def read_column(solution, digits=9):
    return [row[0] for row in csv.reader(solution.render("csv", digits=digits).splitlines()[1:])]


def generate_values(row_count):
    rng = random.Random(row_count)
    return [rng.randint(-5000, 9000) / 100 for _ in range(row_count)]


@pytest.mark.parametrize("row_count", [7, 250])
@pytest.mark.parametrize(
    ("options", "transform"),
    [
        ({}, lambda x: MinMaxScaler().fit_transform(x)),
        ({"range": "-1, 3"}, lambda x: MinMaxScaler((-1, 3)).fit_transform(x)),
        ({"method": "z-score"}, zscore),
        ({"method": "z-score", "variance": "sample"}, lambda x: zscore(x, ddof=1)),
        ({"method": "decimal"}, lambda x: x / 100),
    ],
)
def test_normalized_values_equal_the_reference(options, transform, row_count):
    values = generate_values(row_count)
    solution = tracer.solve("normalize", build_table(values), **options)
    expected = transform(numpy.array(values)[:, None]).ravel().tolist()
    assert list(map(float, read_column(solution))) == pytest.approx(expected, abs=1e-8)
    if row_count < 200:
        actual = [float(solution[f"Normalized(v, {row})"]) for row in range(1, row_count + 1)]
        assert actual == pytest.approx(expected)


@pytest.mark.parametrize(
    ("values", "expected"), [([-986, 917], 3), ([200, 1000], 4), (["0.5", "-0.25"], 0), ([1, 0], 1)]
)
def test_decimal_scaling_makes_every_absolute_value_less_than_one(values, expected):
    assert (
        tracer.solve("normalize", build_table(values), method="decimal")["Exponent(v)"] == expected
    )


@pytest.mark.parametrize(
    ("algorithm", "options", "expected"),
    [
        ("normalize", {}, "0"),
        ("normalize", {"range": "2, 5"}, "2"),
        ("normalize", {"method": "z-score"}, "0"),
        ("bin", {}, "[7, 7]"),
    ],
)
def test_constant_column_has_a_stated_result(algorithm, options, expected):
    solution = tracer.solve(algorithm, build_table([7, 7, 7]), **options)
    assert read_column(solution) == [expected] * 3
    assert "All the values are equal" in " ".join(str(solution).split())


@pytest.mark.parametrize("row_count", [11, 250])
@pytest.mark.parametrize("method", ["width", "depth"])
@pytest.mark.parametrize(
    ("smooth", "compute_center"), [("mean", numpy.mean), ("median", numpy.median)]
)
def test_smoothed_values_equal_numpy(row_count, method, smooth, compute_center):
    values = numpy.array(generate_values(row_count))
    if method == "width":
        numbers = numpy.digitize(values, numpy.histogram_bin_edges(values, 4)[1:-1])
        bins = [numpy.flatnonzero(numbers == number) for number in range(4)]
    else:
        bins = numpy.array_split(numpy.argsort(values, kind="stable"), 4)
    solution = tracer.solve(
        "bin", build_table(values.tolist()), bins=4, method=method, smooth=smooth
    )
    actual = numpy.array(list(map(float, read_column(solution))))
    for number, indices in enumerate(bins, 1):
        assert list(solution[f"Bin(v, {number})"]) == sorted(indices + 1)
        if len(indices):
            assert actual[indices] == pytest.approx(compute_center(values[indices]))


def test_value_on_an_edge_goes_up_and_the_last_bin_is_closed():
    solution = tracer.solve("bin", build_table(["0.1", "0.2", "0.3", "0.4"]))
    assert read_column(solution) == ["[0.1, 0.2)", "[0.2, 0.3)", "[0.3, 0.4]", "[0.3, 0.4]"]


def test_value_halfway_between_boundaries_goes_down():
    solution = tracer.solve("bin", build_table(["0.1", "0.2", "0.3"]), bins=1, smooth="boundary")
    assert solution["Smoothed(v, 2)"] == Fraction(1, 10)


def test_written_table_keeps_other_columns_and_missing_cells():
    table = [
        ["Tên", "Tuổi", "Lớp", "Điểm"],
        ["An", 10, "=A", 5],
        ["Bình", "?", "B", 6],
        ["Chi", 30, "B", 9],
    ]
    tracer.solve("normalize", table, columns="Tuổi", detail="result").save("out.csv")
    with open("out.csv", encoding="utf-8") as file:
        assert file.read().splitlines() == [
            "\ufeffTên,Tuổi,Lớp,Điểm",
            "An,0, =A,5",
            "Bình,?,B,6",
            "Chi,1,B,9",
        ]


def test_written_table_keeps_distinct_values_distinct():
    solution = tracer.solve("normalize", build_table([0, 50_000, 50_001, 100_000]))
    assert read_column(solution, digits=3) == ["0", "0.5", "0.50001", "1"]


def test_id3_and_knn_read_the_written_table():
    assert run_cli("solve", "bin", "golf-mixed-en", "-o", "binned.csv").status == 0
    assert tracer.solve("id3", "binned.csv")["Split(S)"] == "Outlook"
    assert (
        run_cli("solve", "normalize", "customers", "--method", "z-score", "-o", "z.csv").status == 0
    )
    table = tracer.solve("knn", "z.csv", classify="Age=0, Income=0").log.header.table
    for column in table.attributes:
        assert numpy.std([column.floats[code] for code in column.codes]) == pytest.approx(
            1, abs=1e-3
        )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("normalize", "golf"), "no numeric column"),
        (("normalize", "golf-mixed-en", "--columns", "Outlook"), "isn't a numeric attribute"),
        (("normalize", "customers", "--range", "1, 0"), "must be less than"),
        (("normalize", "customers", "--method", "decimal", "--range", "0, 2"), "applies only to"),
        (("bin", "customers", "--method", "depth", "--bins", 9), "only 6 values"),
        (("id3", "golf", "-o", "out.csv"), "produces no table"),
    ],
)
def test_invalid_exercise_is_refused(arguments, message):
    result = run_cli("solve", *arguments)
    assert result.status == 2
    assert message in result.err

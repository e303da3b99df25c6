"""Papers on normalization and binning, in the layouts that people write."""

import pytest

import tracer
from tests.marking.plugins.test_clustering_notation import assert_all_right, list_names, mark_paper

INCOMES = [["value"], [200], [300], [400], [600], [1000]]
PRICES = [["price"], [21], [4], [34], [15], [25], [8], [24], [28], [21]]
PEOPLE = [["Name", "Age", "Pay"], ["An", 20, 3.5], ["Chi", 35, 9], ["Lan", 20, 4], ["Nam", 61, 12]]
HAN_BINS = """Partition into equal-frequency bins:
Bin 1: 4, 8, 15
Bin 2: 21, 21, 24
Bin 3: 25, 28, 34
Smoothing by bin means:
Bin 1: 9, 9, 9
Bin 2: 22, 22, 22
Bin 3: 29, 29, 29
Smoothing by bin boundaries:
Bin 1: 4, 4, 15
Bin 2: 21, 21, 24
Bin 3: 25, 25, 34
"""
ALL_METHODS = """(a) min-max normalization, with min = 0 and max = 1
min = 200, max = 1,000
For 200: (200 - 200)/(1000 - 200) = 0
v' = (300 - 200)/800 = 0.125
400 → 0.25, 600 → 0.5
v'(1,000) = 1

(b) Chuẩn hóa z-score
Trung bình = (200 + 300 + 400 + 600 + 1000)/5 = 500
Độ lệch chuẩn σ = 282.84
Kết quả: -1.06, -0.71, -0.35, 0.35, 1.77

(c) Decimal scaling
j = 4

| Original | 200 | 300 | 400 | 600 | 1000 |
|---|---|---|---|---|---|
| Normalized | 0.02 | 0.03 | 0.04 | 0.06 | 0.1 |
"""


@pytest.mark.parametrize("method", ["min-max", "z-score", "decimal"])
def test_own_section_of_a_paper_on_three_methods_earns_full_marks(method):
    report = mark_paper("normalize", INCOMES, ALL_METHODS, method=method)
    assert_all_right(report)
    assert report.score == 10


def test_sample_divisor_is_diagnosed_and_followed():
    report = mark_paper("normalize", INCOMES, "σ = 316.23\nz1 = -0.949", method="z-score")
    (line,) = (line for line in report.lines if line.verdict == "wrong")
    assert (str(line.name), line.causes[0].key) == ("SD(value)", "normalize.mistake_divisor")
    assert list_names(report, "follows") == ["Normalized(value, 1)"]


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (HAN_BINS, {"method": "depth", "smooth": "mean"}),
        (HAN_BINS, {"method": "depth", "smooth": "boundary"}),
        (HAN_BINS, {"method": "depth"}),
        (
            "Chia giỏ: Bin1={4,8,15}, Bin2={21,21,24}, Bin3={25,28,34}. "
            "Làm trơn bằng biên: Bin1={4,4,15}, Bin2={21,21,24}, Bin3={25,25,34}.",
            {"method": "depth", "smooth": "boundary"},
        ),
        (
            "- Bin1: 4, 8, 15 → Mean = 9\n- Bin2: 21, 21, 24 → Mean = 22\n"
            "- Bin3: 25, 28, 34 → Mean = (25 + 28 + 34)/3 = 29",
            {"method": "depth", "smooth": "mean"},
        ),
        (
            "Width = (34 - 4)/3 = 10\nBin 1 (4-13): 4, 8\nBin 2 [14, 24): 15, 21, 21\n"
            "Bin 3 [24, 34]: 24, 25, 28, 34",
            {},
        ),
    ],
)
def test_binning_paper_earns_full_marks(text, options):
    report = mark_paper("bin", PRICES, text, **options)
    assert_all_right(report)
    assert report.score == 10


def test_value_on_an_edge_is_diagnosed_and_followed():
    text = "Bin 2: 15, 21, 21, 24\nBin 3: 25, 28, 34\nMean of bin 2 = 20.25\nMean of bin 3 = 29"
    report = mark_paper("bin", PRICES, text, smooth="mean")
    (line,) = (line for line in report.lines if line.verdict == "wrong")
    assert "bin.mistake_on_edge" in [cause.key for cause in line.causes]
    assert {"BinMean(price, 2)", "BinMean(price, 3)"} <= set(list_names(report, "follows"))


def test_farther_boundary_is_diagnosed():
    text = HAN_BINS.replace("4, 4, 15", "4, 15, 15")
    report = mark_paper("bin", PRICES, text, method="depth", smooth="boundary")
    (line,) = (line for line in report.lines if line.verdict == "wrong")
    assert (str(line.name), line.causes[0].key) == (
        "Smoothed(price, 6)",
        "bin.mistake_far_boundary",
    )


@pytest.mark.parametrize(
    ("algorithm", "table", "options"),
    [
        ("normalize", PEOPLE, {"range": "-1, 1"}),
        ("normalize", PEOPLE, {"method": "z-score", "variance": "sample"}),
        ("normalize", PRICES, {"method": "decimal"}),
        ("bin", PRICES, {"method": "depth", "smooth": "boundary", "bins": 4}),
        ("bin", PRICES, {"smooth": "median", "bins": 7}),
        ("bin", PEOPLE, {"smooth": "mean", "bins": 2}),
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


@pytest.mark.parametrize(
    "text",
    [
        "2,5 -> 0,25; 3 -> 0,5",
        "2.5→0.25,3→0.5",
        "2,5 → 1/4, 3 → 1/2",
        "(2,5 - 2)/2 = 0,25\n(3 - 2)/2 = 0,5",
        "v'(2,5) = 0,25\nv'(3) = 0,5",
    ],
)
def test_values_may_have_a_decimal_comma(text):
    report = mark_paper("normalize", [["v"], [2], [2.5], [3], [4]], text)
    assert_all_right(report)
    assert list_names(report, "right") == ["Normalized(v, 2)", "Normalized(v, 3)"]


def test_smoothing_of_one_value_follows_a_wrong_bin():
    text = "Bin 1: 0, 5\nBin 2: 10\nSmoothing by means:\nBin 1: 2.5, 2.5\nBin 2: 10"
    report = mark_paper("bin", [["v"], [0], [5], [10]], text, bins=2, smooth="mean")
    assert "Smoothed(v, 3)" in list_names(report, "follows")

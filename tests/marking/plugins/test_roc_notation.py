"""ROC papers in the layouts that people write, on Tan, Steinbach and Kumar's ten scores."""

import pytest

import tracer
from tracer.api.check import Marker

RIGHT_PAPERS = {
    "a column for each row": """
| Class | + | - | + | - | - | - | + | - | + | + | |
|---|---|---|---|---|---|---|---|---|---|---|---|
| Threshold >= | 0.25 | 0.43 | 0.53 | 0.76 | 0.85 | 0.85 | 0.85 | 0.87 | 0.93 | 0.95 | 1.00 |
| TP | 5 | 4 | 4 | 3 | 3 | 3 | 3 | 2 | 2 | 1 | 0 |
| FP | 5 | 5 | 4 | 4 | 3 | 2 | 1 | 1 | 0 | 0 | 0 |
| TPR | 1 | 0.8 | 0.8 | 0.6 | 0.6 | 0.6 | 0.6 | 0.4 | 0.4 | 0.2 | 0 |
| FPR | 1 | 1 | 0.8 | 0.8 | 0.6 | 0.4 | 0.2 | 0.2 | 0 | 0 | 0 |

The area under the curve is 0.56.
""",
    "lines": """
P = 5, N = 5
Ngưỡng 0,95: TP = 1, FP = 0, TPR = 1/5 = 0,2; FPR = 0
Ngưỡng 0,9: TPR = 0,4; FPR = 0
Ngưỡng 0,87: TPR = 0,4; FPR = 0,2
t = 0,85
TPR = 3/5
FPR = 3/5
t = 0,76: (0,8; 0,6)
Ngưỡng 0,5: độ nhạy = 0,8; 1 - độ đặc hiệu = 0,8
Ngưỡng 0,43: TPR = 0,8; FPR = 1
Ngưỡng 0,25: TPR = 1; FPR = 1
S1 = 0,2 × 0,4 = 0,08
Diện tích dưới đường cong = 0,08 + 0,2 + 0,12 + 0,16 = 0,56
""",
    "rates alone": """
| FPR | 0 | 0 | 0 | 0.2 | 0.6 | 0.8 | 0.8 | 1 | 1 |
|---|---|---|---|---|---|---|---|---|---|
| TPR | 0 | 0.2 | 0.4 | 0.4 | 0.6 | 0.6 | 0.8 | 0.8 | 1 |

AUC = 56%
""",
    "points": """
The points (FPR, TPR) are (0, 0), (0, 0.2), (0, 0.4), (0.2, 0.4), (0.6, 0.6), (0.8, 0.6), \
(0.8, 0.8), (1, 0.8), (1, 1).
AUC = 14/25
""",
}


@pytest.fixture(scope="module")
def marker():
    return Marker("roc", "ten-scores")


def list_faults(report):
    return [
        (line.text, line.verdict) for line in report.lines if line.verdict not in ("right", "prose")
    ]


@pytest.mark.parametrize("name", RIGHT_PAPERS)
def test_right_paper_earns_full_marks(marker, name):
    report = marker.mark_text(RIGHT_PAPERS[name])
    assert (list_faults(report), report.score) == ([], 10)


@pytest.mark.parametrize(
    ("text", "expected_cause"),
    [
        ("Threshold 0.85: FP = 1", "roc.mistake_strict_threshold"),
        ("Threshold 0.85: FPR = 1/5", "roc.mistake_strict_threshold"),
        ("TPR(0.87) = 0.2", "roc.mistake_rates_swapped"),
        ("TPR(0.76) = 3/7", "roc.mistake_predicted_total"),
        ("TPR(0.76) = 3/10", "roc.mistake_table_total"),
        ("FPR(0.76) = 0.2", "roc.mistake_specificity"),
        ("AUC = 0.6", "roc.mistake_ties_stepped"),
        ("AUC = 0.44", "roc.mistake_area_above"),
    ],
)
def test_typical_mistake_is_diagnosed(marker, text, expected_cause):
    (line,) = marker.mark_text(text).lines
    assert line.verdict == "wrong" and expected_cause in [cause.key for cause in line.causes]


def test_rate_follows_from_a_wrong_count(marker):
    report = marker.mark_text("t = 0.76: TP = 4, TPR = 4/5")
    assert [line.verdict for line in report.lines] == ["wrong", "follows"]


def test_point_off_the_curve_is_unread(marker):
    report = marker.mark_text("The curve passes (0.2, 0.4), (0.4, 0.9).\nAUC = 0.56")
    assert [line.verdict for line in report.lines] == ["unread", "right"]


@pytest.mark.parametrize("detail", ["full", "exam"])
@pytest.mark.parametrize("lang", ["en", "vi"])
def test_own_solution_earns_full_marks(detail, lang):
    solution = tracer.solve("roc", "thu-rac", detail=detail, lang=lang)
    for format in ("text", "md"):
        report = Marker("roc", "thu-rac").mark_text(
            solution.render(format, decimal_comma=lang == "vi")
        )
        assert (list_faults(report), report.score) == ([], 10), format


@pytest.mark.parametrize("scores", ["90% 80% 60% 20%", "0.9 0.8 0.6 0.2"])
@pytest.mark.parametrize("thresholds", ["90% 80% 60% 20%", "0.9 0.8 0.6 0.2"])
@pytest.mark.parametrize(
    ("header", "line"),
    [("", "t = {}: TPR = {}, FPR = {}"), ("|Threshold|TPR|FPR|\n|-|-|-|\n", "|{}|{}|{}|")],
)
def test_threshold_may_be_a_percentage_or_a_proportion(scores, thresholds, header, line):
    marker = Marker("roc", [["Score", "Class"], *zip(scores.split(), "PNPN", strict=True)])
    lines = map(line.format, thresholds.split(), (0.5, 0.5, 1, 1), (0, 0.5, 0.5, 1), strict=True)
    report = marker.mark_text(header + "\n".join([*lines, "", "AUC = 0.75"]))
    assert (list_faults(report), report.score) == ([], 10)


def test_points_without_spaces_are_read(marker):
    report = marker.mark_text(RIGHT_PAPERS["points"].replace(", 0", ",0").replace(", 1", ",1"))
    assert (list_faults(report), report.score) == ([], 10)


def test_own_solution_with_percentages_earns_full_marks():
    table = [["Score", "Class"], *zip(["90%", "80%", "80%", "1%"], "PNPN", strict=True)]
    text = tracer.solve("roc", table).render("text")
    report = Marker("roc", table).mark_text(text)
    assert (list_faults(report), report.score) == ([], 10) and text.count("90%") > 1

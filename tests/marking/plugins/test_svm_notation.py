"""SVM papers in the layouts that people write. Every expected figure was worked out separately."""

import pytest

import tracer
from tracer.api.check import Marker

SQUARE = [["x1", "x2", "y"], ["1", "1", "-1"], ["1", "-1", "-1"], ["3", "1", "1"], ["3", "-1", "1"]]
RIGHT_PAPERS = {
    "augmented vectors": """
By inspection there are three support vectors:
s1 = (1, 0), s2 = (3, 1), s3 = (3, -1)
We append a bias input: s̃1 = (1, 0, 1), s̃2 = (3, 1, 1), s̃3 = (3, -1, 1)
2α1 + 4α2 + 4α3 = -1
4α1 + 11α2 + 9α3 = 1
4α1 + 9α2 + 11α3 = 1
α1 = -3.5, α2 = 0.75, α3 = 0.75
w̃ = -3.5(1, 0, 1) + 0.75(3, 1, 1) + 0.75(3, -1, 1) = (1, 0, -2)
The hyperplane is x1 = 2.
Margin = 2/||w|| = 2
f(4, 2) = 4 - 2 = 2 > 0, so X1 belongs to class 1.
""",
    "vietnamese": """
Các vector hỗ trợ là (1; 0), (3; 1) và (3; -1).
α1 = 0,5; α2 = α3 = 0,25
w = (1; 0), b = 1 - 3 = -2
Siêu phẳng: x1 - 2 = 0
Hai lề: x1 - 2 = 1 và x1 - 2 = -1
Độ rộng lề = 2/1 = 2
f(X1) = 4 - 2 = 2
Vậy X1 thuộc lớp 1.
""",
    "geometry": """
Support vectors: rows 1, 2 and 5
w1 + b = -1
3w1 + w2 + b = 1
3w1 - w2 + b = 1
So w1 = 1, w2 = 0 and b = -2.
||w|| = sqrt(1^2 + 0^2) = 1
The margin is 2.
w·X1 + b = 4 - 2 = 2
Class(X1) = 1
""",
    "one paragraph": """
With positives (3, 1), (6, 1), the support vectors are (3, 1), (3, -1) and (1, 0), so w = [1, 0]^T.
Then α = (1/4, 1/4, 1/2), b = -2 and d = 2/‖w‖ = 2. For x1 = 4, x2 = 2 we get f(X1) = 2.
So X1 is classified as 1.
""",
    "latex": r"""
The support vectors are $x_1, x_2, x_5$.

$$\alpha_1 = \alpha_2 = \frac{1}{4}, \quad \alpha_5 = \frac{1}{2}$$

$$\mathbf{w} = \sum_i \alpha_i y_i x_i = \begin{pmatrix} 1 \\ 0 \end{pmatrix}$$

$$b = -2$$

$$\frac{2}{\|w\|} = 2$$

$f(X1) = 2$, so X1 is classified as 1.
""",
}


@pytest.fixture(scope="module")
def marker():
    return Marker("svm", "eight-points", classify="x1=4, x2=2")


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
        ("w1 = 2", "svm.mistake_no_labels"),
        ("b = -3", "svm.mistake_bias_without_label"),
        ("Margin = 1", "svm.mistake_half_margin"),
        ("||w|| = 2.236", "svm.mistake_norm_with_bias"),
        ("f(X1) = 4", "svm.mistake_without_bias"),
        ("The support vectors are (6, 1) and (1, 0).", "svm.mistake_outside_margin"),
        ("Support vectors: {1, 5}", "svm.mistake_too_few_vectors"),
    ],
)
def test_typical_mistake_is_diagnosed(marker, text, expected_cause):
    (line,) = marker.mark_text(text).lines
    assert line.verdict == "wrong" and expected_cause in [cause.key for cause in line.causes]


def test_later_steps_follow_from_a_wrong_weight(marker):
    report = marker.mark_text("w = (2, 0)\nb = 1 - 2×3 = -5\nMargin = 2/2 = 1\nf(x) = 2x1 - 5")
    assert [line.verdict for line in report.lines] == [
        "wrong",
        "right",
        "follows",
        "follows",
        "prose",
    ]


def test_equation_that_holds_for_no_values_is_unread(marker):
    report = marker.mark_text("w = (1, 0)\nb = -2\n3w1 + w2 + b = 5\nx1 + x2 - 2 = 0")
    assert [verdict for _, verdict in list_faults(report)] == ["unread", "unread"]


@pytest.mark.parametrize(
    ("rows", "multipliers", "is_right"),
    [
        ("1, 2, 3, 4", "α1 = α2 = α3 = α4 = 1/4", True),
        ("2, 4", "α2 = 0.5, α4 = 0.5", True),
        ("1, 3", "α1 = 0.5, α3 = 0.5", True),
        ("1, 4", "α1 = 0.25, α4 = 0.25", False),
    ],
)
def test_any_valid_support_vectors_are_accepted(rows, multipliers, is_right):
    paper = f"SupportVectors = {{{rows}}}\n{multipliers}\nw = (1, 0)\nb = -2\nMargin = 2"
    report = Marker("svm", SQUARE).mark_text(paper)
    assert (report.score == 10 and not list_faults(report)) == is_right


@pytest.mark.parametrize("detail", ["full", "exam"])
@pytest.mark.parametrize("lang", ["en", "vi"])
def test_own_solution_earns_full_marks(detail, lang):
    """The first support vector is negative here, so each equation starts with a minus sign."""
    marker = Marker("svm", "six-points", classify="x1=3, x2=1")
    solution = tracer.solve("svm", "six-points", classify="x1=3, x2=1", detail=detail, lang=lang)
    for format in ("text", "md"):
        report = marker.mark_text(solution.render(format, decimal_comma=lang == "vi"))
        assert (list_faults(report), report.score) == ([], 10), format


@pytest.mark.parametrize(
    ("conclusion", "expected_verdicts"),
    [
        ("f(X1) = -1.5\nX1 is Ham", {"right"}),
        ("X1 is Ham", {"right"}),
        ("f(X1) = -1.5\nSo it is negative.", {"right"}),
        ("f(X1) = -1.5\nVậy điểm này thuộc lớp âm.", {"right"}),
        ("f(X1) = -1.5\nX1 is Spam", {"wrong", "unread"}),
        ("f(X1) = -1.5\nSo it is positive.", {"wrong", "unread"}),
        ("f(X1) = -1.5\nThe value is negative.", {"prose"}),
    ],
)
def test_closing_sentence_is_a_class_decision(conclusion, expected_verdicts):
    table = [["x", "y"], ["1", "Ham"], ["2", "Ham"], ["4", "Spam"], ["7", "Spam"]]
    marker = Marker("svm", table, positive="Spam", classify="x=1.5")
    assert marker.mark_text(f"b = -3\n{conclusion}").lines[-1].verdict in expected_verdicts

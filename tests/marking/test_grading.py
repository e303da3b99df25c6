"""Grading of single lines and short submissions. Values are from the slides or by hand."""
# ruff: noqa: E501 (submission lines are not wrapped)

import pytest

import tracer
from tests.helpers.support import ROOT, SLIDES_INSTANCE
from tests.marking.simulated_students import generate_correct_submissions
from tracer.api.check import Marker

ID3, ILA = Marker("id3", "golf"), Marker("ila", "golf")
BAYES = Marker("bayes", "golf", classify=SLIDES_INSTANCE)
ANCHOR = "Count(S) = 14\n"


def get_verdicts(marker, *lines):
    return [line.verdict for line in marker.mark_text("\n".join(lines)).lines]


def mark_last_line(marker, *lines):
    return marker.mark_text("\n".join(lines)).lines[-1]


def test_printed_slides_are_graded():
    report = tracer.check(
        "id3", "golf", ROOT / "tests" / "fixtures" / "papers" / "slides-as-printed.txt"
    )
    assert [line.verdict for line in report.lines if line.verdict != "prose"] == ["right"] * 11 + [
        "wrong"
    ] * 2
    assert [line.causes[0].name for line in report.lines[-2:]] == [
        "Entropy(S[Quang cảnh=Nắng, Gió=Mạnh])",
        "Entropy(S[Quang cảnh=Nắng, Gió=Nhẹ])",
    ]


def test_the_slides_misprinted_likelihood_is_caught():
    report = BAYES.mark_text("P(Nhẹ | Không) = 1/5")
    assert (report.status, report.data()["lines"][0]["expected"]) == (1, "2/5")


@pytest.mark.parametrize(
    ("marker", "text"),
    [
        *((ID3, f"Gain(S, Quang cảnh) = {x}") for x in ("0.246", "0.247", "0.25", "0,2467", "24.7%")),
        (ID3, "H(S) = 0.94"),
        (ID3, "Gain(S, Gió) 0.048"),
        (ID3, "info(D) ≈ .940 bits."),
        (ID3, "I(9,5) = −9/14·log₂(9/14) – 5/14 × log₂ 5/14 = 0,940"),
        (ID3, "E(Quang cảnh) = 5/14 I(2,3) + 4/14 I(4,0) + 5/14 I(3,2) = 0.694"),
        (ID3, "Info_Gió(D) = 0.892"),
        (ID3, "IG(do am) = 0.152"),
        (ID3, "b) Ta có: GAIN(s; QUANG CẢNH) = 0.246 (unrounded: 0.2467)"),
        (ID3, "Gain(S, Gió) = Entropy(S) − (8/14)Entropy(S_Nhẹ) − (6/14)Entropy(S_Mạnh)\n = 0.940 − (8/14)(0.811)\n − (6/14)(1)\n = 0.048"),
        (ID3, "Gain(S, Gió) =\n0.94 - 8/14*0.81 - 6/14*1 = 0.0486"),
        (ID3, "Entropy(S) = -Σ p_i log2 p_i = 0.94"),
        (ID3, "Entropy(S[Gió=Nhẹ, Quang cảnh=Nắng]) = 0.918"),
        (ID3, "Entropy(S_{Cao, Mạnh}) = 0.918"),
        (ID3, "Gain(S[Gió=Mạnh], Quang cảnh) = 0.667"),
        (ID3, "Split(S[Độ ẩm=Cao]) = Quang cảnh"),
        (ID3, "|S_Nắng| = 5"),
        (ID3, "R1: NẾU Độ ẩm là Cao VÀ Quang cảnh là Nắng THÌ Không."),
        (ID3, "Quang cảnh=Mưa ∧ Gió=Nhẹ → Chơi=Có"),
        (BAYES, "P(Nắng|Có) = 2/9 = 22.2%"),
        (BAYES, "P(C1) = 9/14 = 0.643"),
        (BAYES, "P(Gió=Mạnh | Chơi=Không) = 0.6"),
        (BAYES, "Score(X1, Có) = (9/14)(2/9)(3/9)(3/9)(3/9) = 1/189 ≈ 0.005"),
        (BAYES, "P(X|Có)·P(Có) = 0.64 x 0.22 x 0.33 x 0.33 x 0.33 = 0.00506"),
        (BAYES, "Score(X, Không) = 2.06 × 10^-2"),
        (BAYES, "Score(X1, Không) = P(Không)P(Nắng|Không)P(Mát|Không)P(Cao|Không)\n× P(Mạnh|Không)\n= 18/875"),
        (BAYES, "Class(X) = khong"),
        (ILA, "Locked(R1) = {D13, D3, D7, D12}"),
        (ILA, "max_combination(R2) = 3"),
    ],
)  # fmt: skip
def test_correct_line_is_right(marker, text):
    assert get_verdicts(marker, text) == ["right"]


@pytest.mark.parametrize(
    ("marker", "text", "cause"),
    [
        (ID3, "Gain(S, Quang cảnh) = 0.293", ""),
        (ID3, "Gain(S, Quang cảnh) = 0.262", ""),
        (ID3, "Gain(S, Quang cảnh) = 0.2", "few_digits"),
        (ID3, "Gain(S, Gió) = 0.03", ""),
        (ID3, "Gain(S, Gió) = 0", ""),
        (ID3, "Entropy(S) = 0.652", "ln"),
        (ID3, "Entropy(S) = 0.283", "log10"),
        (ID3, "Entropy(S) = -0.940", "sign"),
        (ID3, "Entropy(S) = 0.094", "decimal"),
        (ID3, "Entropy(S) = 0.985", "miscount"),
        (ID3, "Split(S) = Nhiệt độ", "smallest"),
        (ID3, "IF Quang cảnh=Âm u THEN Chơi=Không", "conclusion"),
        (ID3, "IF Quang cảnh=Nắng THEN Chơi=Không", "other_class"),
        (BAYES, "Score(X1, Có) = 0.008", "no_prior"),
        (BAYES, "Score(X1, Có) = 0.01", "few_digits"),
        (BAYES, "Score(X1, Có) = 0.000", ""),
        (BAYES, "P(Nắng | Có) = 2/14", "all_rows"),
        (BAYES, "P(Nắng | Có) = 2/5", "reversed"),
        (ILA, "IF Độ ẩm=Trung bình THEN Chơi=Có", "shared_value"),
    ],
)
def test_wrong_line_is_diagnosed(marker, text, cause):
    line = mark_last_line(marker, text)
    assert line.verdict == "wrong"
    assert not cause or line.causes[0].key.endswith(cause)


@pytest.mark.parametrize(
    ("chain", "position", "cause"),
    [
        ("0.940 − (5/14)(0.918) − (5/14)(0.971) = 0.246", 1, None),
        ("0.94 − (5/14)(0.918) − (5/14)(0.971) = 0.265", 1, None),
        ("0.940 − (5/14)(0.971) − (3/14)(0) − (5/14)(0.971) = 0.246", 1, "hidden"),
        ("0.940 − 0.694 = 0.346", 2, None),
        ("0.940 − 0.694 = 0.346 = 0.246", 2, None),
    ],
)
def test_a_chain_is_wrong_at_the_link_that_breaks(chain, position, cause):
    line = mark_last_line(ID3, f"Gain(S, Quang cảnh) = {chain}")
    assert (line.verdict, line.link[0]) == ("wrong", position)
    assert not cause or line.causes[0].key.endswith(cause)


def test_wrong_value_is_penalized_once_in_any_order():
    lines = ["Entropy(S) = 0.985", "Gain(S, Quang cảnh) = 0.291", "Gain(S, Gió) = 0.093"]
    assert get_verdicts(ID3, *lines) == ["wrong", "follows", "follows"]
    assert get_verdicts(ID3, *lines[::-1]) == ["follows", "follows", "wrong"]
    assert get_verdicts(ID3, *lines[1:]) == ["wrong", "wrong"]
    assert mark_last_line(ID3, *lines).follows == ("Entropy(S)",)


@pytest.mark.parametrize(
    ("marker", "lines"),
    [
        (ID3, ["Entropy(S) = -0.940", "Gain(S, Quang cảnh) = -1.634"]),
        (BAYES, ["P(Nắng | Có) = 9/2", "Score(X1, Có) = 0.107"]),
    ],
)
def test_out_of_bounds_value_earns_no_follow_through(marker, lines):
    assert get_verdicts(marker, *lines) == ["wrong", "wrong"]


def test_choice_follows_from_student_values():
    assert get_verdicts(ID3, "Gain(S, Gió) = 0.480", "Split(S) = Gió") == ["wrong", "follows"]
    lines = ["P(Cao | Không) = 1/5", "Score(X1, Không) = 0.00514", "Class(X1) = Có"]
    assert get_verdicts(BAYES, *lines) == ["wrong", "follows", "follows"]


@pytest.mark.parametrize("names_its_splits", [True, False])
def test_grading_follows_student_tree_after_wrong_split(names_its_splits):
    key = tracer.solve("id3", "golf", choose="Split(S) = Độ ẩm").render("answers").splitlines()
    paper = [line for line in key if names_its_splits or line.startswith("IF")]
    report = ID3.mark_text("\n".join(paper))
    (fault,) = report.marks.faults
    assert (str(fault.name), fault.expected) == ("Split(S)", ("Quang cảnh",))
    assert report.lines[-1].verdict == "follows"


@pytest.mark.parametrize("attribute", ["Hun", "Price", "Res", "Type", "Est"])
def test_any_tied_split_is_right(attribute):
    pick = f"Split(S[Pat=Full]) = {attribute}"
    key = tracer.solve("id3", "restaurant", choose=pick).render("answers")
    assert tracer.check("id3", "restaurant", text=key).score == 10
    rules = "\n".join(line for line in key.splitlines() if line.startswith("IF"))
    assert tracer.check("id3", "restaurant", text=rules, ask="Rules").score == 10


def test_ila_accepts_ties_omissions_and_any_class_order():
    tied = tracer.solve("ila", "golf", choose="R2 = Độ ẩm=Trung bình AND Gió=Nhẹ")
    assert ILA.mark_text(tied.render("answers")).score == 10
    assert get_verdicts(ILA, "Locked(R2) = {5, 9, 10}") == ["right"]
    key = tracer.solve("ila", "golf").render("answers").splitlines()
    for left_out in range(len(key)):
        assert ILA.mark_text("\n".join(key[:left_out] + key[left_out + 1 :])).status == 0
    other_first = tracer.solve("ila", "golf", classes="Không, Có").render("answers")
    assert ILA.mark_text(other_first).score == 10


def test_ila_slide_layout_is_accepted():
    first = ["max_combination = 4", "Locked = {3, 7, 12, 13}", "IF Âm u THEN Có"]
    second = ["max_combination = 0", "j = 2", "max_combination = 2", "IF Mưa AND Nhẹ THEN Có"]
    assert get_verdicts(ILA, *first, *second) == [
        *["right"] * 3,
        "prose",
        "prose",
        "wrong",
        "right",
    ]


def test_ila_rules_keep_their_order():
    lines = ["IF Quang cảnh=Mưa AND Gió=Mạnh THEN Không", "IF Nắng AND Cao THEN Không"]
    assert get_verdicts(ILA, *lines) == ["wrong", "right"]


def test_a_short_name_is_read_within_its_branch():
    lines = ["Xét nhánh Quang cảnh = Nắng:", "Entropy(S_Nhẹ) = 0.918", "Gain(Độ ẩm) = 0.971"]
    assert get_verdicts(ID3, *lines) == ["prose", "right", "right"]
    assert get_verdicts(ID3, lines[1]) == get_verdicts(ID3, lines[2]) == ["wrong"]


@pytest.mark.parametrize(
    ("text", "nearest"),
    [
        ("Gian(S, Gió) = 0.3", "Gain(S, Gió)"),
        ("Gain(S, Gioo) = 0.3", "Gain(S, Gió)"),
        ("Entropy(S_Nặng) = 0.971", None),
        ("Gain(S, Gió) = 0.0 48", None),
        ("Gain(S, Gió) = 1/0", None),
        ("I(6, 7) = 0.996", None),
        ("Gain(S, Gió) = __import__('os').getcwd()", None),
        ("2*Gain(S, Gió) = 0.048", None),
        ("IF Quang cảnh=Tuyết THEN Chơi=Có", None),
    ],
)
def test_unparsable_line_is_unread(text, nearest):
    report = ID3.mark_text(ANCHOR + text)
    assert (report.status, report.lines[1].verdict, report.lines[1].number) == (1, "unread", 2)
    assert nearest in (None, report.lines[1].nearest)


def test_prose_is_listed_and_two_statements_may_share_a_line():
    lines = ["Bài 1. Họ tên: Lan", "Nếu tập thuần nhất thì dừng.", "P(Có) = 9/14; P(Không) = 4/14"]
    assert get_verdicts(BAYES, *lines) == ["prose", "prose", "right", "wrong"]


def test_a_definition_is_prose():
    lines = ["Entropy(S) = −∑ p_i log2 p_i", "Gain(Gió) = I(S) − E(Gió)", "Entropy(S) = 0.94"]
    assert get_verdicts(ID3, *lines) == ["prose", "prose", "right"]


def test_ask_sets_required_steps_and_weights():
    text = "Gain(S, Gió) = 0.048\nSplit(S) = Gió\nEntropy(S) = 0.94"
    report = tracer.check("id3", "golf", text=text, ask="gain(gio)=3, Split(S), Entropy(S)=0,5")
    assert (report.marks.earned, report.marks.total, report.score) == (3.5, 4.5, 7.78)
    assert tracer.check("id3", "golf", text=text, ask=["Gain"]).score == 1  # One of ten gains.


def test_conflicting_answers_and_extra_rules_lose_points():
    key = tracer.solve("id3", "golf").render("answers")
    for extra in ("Entropy(S) = 0.5", "IF Gió=Nhẹ THEN Chơi=Có"):
        assert ID3.mark_text(key + extra).score < 10


def test_solution_lookup_accepts_any_spelling():
    solution = tracer.solve("id3", "golf")
    assert float(solution["Gain(S_Nắng, Gió)"]) == pytest.approx(0.020, abs=5e-4)
    assert float(solution["H(S[Gió=Mạnh, Độ ẩm=Cao])"]) == pytest.approx(0.918, abs=5e-4)
    assert solution["split(SMua)"] == "Gió"
    with pytest.raises(tracer.TracerError, match="Gain"):
        solution["Gian(S, Gió)"]


@pytest.mark.parametrize("seed", range(8))
def test_correct_simulated_students_have_no_faults(seed):
    for algorithm, table, options, text in generate_correct_submissions(seed):
        assert tracer.check(algorithm, table, text=text, **options).marks.faults == []


@pytest.mark.parametrize(
    ("working", "verdict"),
    [
        ("0.57*0.38 + 0.43*0.5 = 0.4316", "right"),
        ("(0.375 + 0.5)/2 = 0.4375", "wrong"),
        ("0.43*0.375 + 0.57*0.5 = 0.446", "wrong"),
    ],
)
def test_short_literals_do_not_excuse_wrong_weights(working, verdict):
    # 8/14 × 0.375 + 6/14 × 0.5 = 0.4286
    (line,) = tracer.check("cart", "golf-en", text=f"Gini(S, Wind) = {working}").lines
    assert line.verdict == verdict


def test_density_follows_from_a_wrong_standard_deviation():
    rows = [["Mass", "Fruit"], [110, "A"], [130, "A"], [150, "A"], [150, "B"], [170, "B"]]
    # With the divisor n, σ = 16.33, and exp(−400/533.3)/(16.33·√(2π)) = 0.01154.
    text = "SD(Mass | A) = 16.33\nP(Mass=150 | A) = 0.01154"
    lines = tracer.check("bayes", rows, text=text, classify="Mass=150").lines
    assert [line.verdict for line in lines] == ["wrong", "follows"]

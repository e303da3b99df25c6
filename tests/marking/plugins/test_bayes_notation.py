"""Naive Bayes as students and textbooks write it.

In the golf table, 9 rows are Yes and 5 are No. Among them Sunny has 2 and 3, Overcast 4 and 0,
Rain 3 and 2, Cool 3 and 1, High 3 and 4, and Strong 3 and 3. For (Sunny, Cool, High, Strong),
Witten and Frank give the scores 0.0053 and 0.0206, and the posteriors 20.5% and 79.5%.
"""

import random
from functools import cache

import pytest

import tracer

INSTANCE = "Outlook=Sunny, Temperature=Cool, Humidity=High, Wind=Strong"
GOLF = "golf-en", ("classify", INSTANCE)
LAPLACE = *GOLF, ("laplace", True)
M_ESTIMATE = *GOLF, ("m_estimate", 3)
SHORT = "golf-en", ("classify", "Outlook=Sunny, Wind=Strong")
TWO_INSTANCES = "golf-en", ("classify", ("Outlook=Sunny, Wind=Strong", "Outlook=Rain, Wind=Weak"))
GAUSSIAN = "golf-mixed-en", ("classify", "Outlook=Sunny, Temperature=66, Humidity=90")
VIETNAMESE = "golf", ("classify", "Quang cảnh=Nắng, Nhiệt độ=Mát, Độ ẩm=Cao, Gió=Mạnh")
COMPUTER = "buys-computer", ("classify", "Tuổi=Thanh niên, Thu nhập=Trung bình, Sinh viên=Có")
SUNNY_YES, SUNNY_NO = "P(Outlook=Sunny | Yes)", "P(Outlook=Sunny | No)"
SCORE_YES, SCORE_NO = "Score(X1, Yes)", "Score(X1, No)"
PRODUCT_YES = "9/14 × 2/9 × 3/9 × 3/9 × 3/9 = 0.0053"
PRODUCT_NO = "5/14 × 3/5 × 1/5 × 4/5 × 3/5 = 0.0206"
SCORES = f"P(Yes|X) = {PRODUCT_YES}\nP(No|X) = {PRODUCT_NO}"
BOTH = f"{SCORE_YES}; {SCORE_NO}"


def get_options(exercise):
    return {key: list(value) if type(value) is tuple else value for key, value in exercise[1:]}


@cache
def get_marker(exercise):
    return tracer.Marker("bayes", exercise[0], **get_options(exercise))


def list_verdicts(exercise, text):
    """Return the names and verdicts of `text`, without prose. A right line has only its name."""
    anchor = "\n\nClass(X1) = ?"  # A paper with no graded line is refused.
    lines = get_marker(exercise).mark_text(text + anchor).lines[:-1]
    return "; ".join(
        f"{line.name or ''} {line.verdict}".removesuffix(" right").strip()
        for line in lines
        if line.verdict != "prose"
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("P(Yes) = 9/14, while P(No) = 4/14", "P(Yes); P(No) wrong"),
        ("P(C1) = 0.643 and P(C2) = 0.357", "P(Yes); P(No)"),
        ("P(Play) = 9/14\nP(not Play) = 6/14", "P(Yes); P(No) wrong"),
        ("P(Yes) = P(No) = 0.5", "P(Yes) wrong; P(No) wrong"),
        ("Priors\nYes: 9/14\nNo: 4/14", "P(Yes); P(No) wrong"),
        ("The prior probability of No is 0.457", "P(No) wrong"),
        ("P(Sunny/Yes) = 2/9\nPr[Outlook = sunny | no] = 2/5", f"{SUNNY_YES}; {SUNNY_NO} wrong"),
        ("P(Sunny given No) = 60%", SUNNY_NO),
        ("P(Sunny|Yes) = 3/5", f"{SUNNY_YES} wrong"),
        ("P(Outlook|Yes) = 2/9\nP(Outlook|No) = 1/5", f"{SUNNY_YES}; {SUNNY_NO} wrong"),
        ("P(x1|Yes) = 2/9\nP(x2|No) = 2/5", f"{SUNNY_YES}; P(Temperature=Cool | No) wrong"),
        ("For Yes:\nSunny: 4/9\nFor No:\nP(Sunny) = 3/5", f"{SUNNY_YES} wrong; {SUNNY_NO}"),
        ("Outlook = Sunny\nYes: 2/9, No: 4/5", f"{SUNNY_YES}; {SUNNY_NO} wrong"),
        ("For Yes:\nSunny: 3/5", "unread"),
        ("P(Foggy|Yes) = 2/7", "unread"),
        ("P = 2/9", "unread"),
        ("Outlook Yes No\nSunny 2/9 4/5", f"{SUNNY_YES}; {SUNNY_NO} wrong"),
        ("Outlook: Sunny (Yes: 2/9, No: 4/5)", "unread"),
        ("P(Outlook = wet | No) = 2/5", "unread"),
        ("Let C1 = no and C2 = yes\nP(C1) = 5/14\nP(Sunny|C2) = 2/9", f"P(No); {SUNNY_YES}"),
        ("Total = 14, Yes = 9, No = 5", ""),
    ],
)
def test_priors_and_likelihoods(text, expected):
    assert list_verdicts(GOLF, text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("For Yes:\nP(Sunny) = 5/14 = 0.36", "P(Outlook=Sunny)"),
        (
            "P(Sunny) = 0.36\nP(Yes|Sunny) = 0.22 × 0.64/0.36 = 0.39",
            "P(Outlook=Sunny); P(Yes | Outlook=Sunny)",
        ),
        ("P(Sunny) = 4/14", "unread"),
        ("P(Yes|Sunny) = 2/9", "unread"),
        ("P(Sunny, Yes) = 2/14", "unread"),
        ("P(Sunny|Yes) P(Yes) = 2/9 × 9/14 = 0.143", "unread"),
        ("log P(Yes|X) = -5.24", "unread"),
        ("P(Yes|X)/P(No|X) = 0.257", "unread"),
        ("P(Yes|X) + P(No|X) = 1", ""),
        ("P(Yes | Rain, Hot, High, Weak) = 0.366", "unread"),
    ],
)
def test_true_auxiliary_figures_are_not_faulted(text, expected):
    assert list_verdicts(GOLF, text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (SCORES, BOTH),
        (SCORES.replace("|X", " | X1"), BOTH),
        (f"P(C1)*P(X,C1) = {PRODUCT_YES}", SCORE_YES),
        (f"Likelihood of yes = {PRODUCT_YES}\nv(no) = {PRODUCT_NO}", BOTH),
        (f"{PRODUCT_YES}\n\n{PRODUCT_NO}", BOTH),
        (f"{PRODUCT_YES}\n\n{PRODUCT_NO.replace('0.0206', '0.206')}", f"{BOTH} wrong"),
        ("R = P(X|Yes) × P(Yes) = 0.0053", SCORE_YES),
        ("P(yes)P(sunny|yes)P(cool|yes)P(high|yes)P(strong|yes) = .0153", f"{SCORE_YES} wrong"),
        (f"P(X|p)·P(p) = {PRODUCT_YES}", SCORE_YES),
        (
            f"{SCORES}\nP(X) = P(Sunny)P(Cool)P(High)P(Strong) = 0.0219\n"
            "P(Yes|X) = 0.0053/0.0219 = 0.242",
            f"{BOTH}; unread; unread",
        ),
        ("P(Yes|X) ∝ 0.0206", f"{SCORE_YES} wrong"),
        ("P(Yes|X) = 2/9 × 3/9 × 3/9 × 3/9 = 0.0082", f"{SCORE_YES} wrong"),
        ("P(X|Yes) = 2/9 × 3/9 × 3/9 × 3/9 = 0.0082", "P(X1 | Yes)"),
        ("P(X|No) = 0.0776", "P(X1 | No) wrong"),
        ("P(X|No) = 0.0576\nP(X|No)P(No) = 0.0576 × 0.357 = 0.0206", f"P(X1 | No); {SCORE_NO}"),
        ("P(Yes|X) = 0.0053/P(X)\nP(No|X) = α × 0.0306", f"{BOTH} wrong"),
        ("P(Yes|X) = 0.0053 < P(No|X) = 0.0406", f"{BOTH} wrong"),
        ("P(Yes|X) = 0.3\nP(No|X) = 0.7", "P(Yes | X1) wrong; P(No | X1) wrong"),
        ("P(No|today) = 79.5%", "P(No | X1)"),
        (f"{SCORES}\nP(Yes|X) = 0.0053/(0.0053 + 0.0206) = 0.205", f"{BOTH}; P(Yes | X1)"),
        (f"{SCORES}\nProbability of no = 0.0206/0.0259 = 69.5%", f"{BOTH}; P(No | X1) wrong"),
        (f"{SCORES}\nP(No) = 0.795", f"{BOTH}; P(No | X1)"),
        (f"{SCORES}\nSum = 0.0053 + 0.0206 = 0.0259", f"{BOTH}; P(X1)"),
        (f"P(No) = 5/14\n{SCORES}\nP(No) = 0.6", f"P(No); {BOTH}; unread"),
    ],
)
def test_scores_and_posteriors(text, expected):
    assert list_verdicts(GOLF, text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Product for Yes = 2/9 × 3/9 × 3/9 × 3/9 = 0.0082", "P(X1 | Yes)"),
        ("Product for Yes = 2/9 × 3/9 × 3/9 × 3/9 = 0.0182", "P(X1 | Yes) wrong"),
        (f"Product for Yes = {PRODUCT_YES}", SCORE_YES),
        ("Score for Yes = 2/9 × 3/9 × 3/9 × 3/9 = 0.0082", f"{SCORE_YES} wrong"),
        ("P(X) = 5/14 × 4/14 × 7/14 × 6/14 = 0.0219", "unread"),
        ("P(Yes|X) = 0.0053/0.0219 = 0.242", "unread"),
        ("P(X) = 0.0053 + 0.0206 = 0.0359", "P(X1) wrong"),
        ("Count(S) = 14\nCount(S) = 15", "Count(S); Count(S) wrong"),
    ],
)
def test_other_methods_are_not_faulted(text, expected):
    assert list_verdicts(GOLF, text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0.64 for Yes and 0.36 for No", "P(Yes); P(No)"),
        ("The priors are 0.64 for Yes and 0.46 for No.", "P(Yes); P(No) wrong"),
        ("Scores: 0.0053 (Yes) and 0.0206 (No)", BOTH),
        ("Sunny: 2/9 for Yes and 2/5 for No", f"{SUNNY_YES}; {SUNNY_NO} wrong"),
        ("For Yes 9/14 for No 5/14", "P(Yes); P(No)"),
        ("There is a 79.5% chance of No.", "P(No | X1)"),
        ("So there is a 69.5% chance that the game is off.", "unread"),
        ("P(No|X) = 0.795\nSo there is a 79.5% chance that the game is off.", "P(No | X1)"),
        ("P(No|X) = 0.795\nThat makes 0.795 for Yes.", "P(No | X1); unread"),
        ("P(Yes|X) < P(No|X) (0.0053 < 0.0206)", BOTH),
        ("P(Yes|X) < P(No|X) since 0.0053 < 0.0306", f"{BOTH} wrong"),
        ("P(No|X) > P(Yes|X), as 0.0053 < 0.0206", BOTH),
        ("P(Yes|X) = 0.0053 < 0.0306 = P(No|X)", f"{BOTH} wrong"),
        ("P(No|X) = 0.795 > 0.5", "P(No | X1)"),
        (f"{SCORES}\nCompare 0.0206 > 0.0093", f"{BOTH}; unread"),
        (f"We get the score for Yes ({PRODUCT_YES})", SCORE_YES),
    ],
)
def test_figures_in_sentences(text, expected):
    assert list_verdicts(GOLF, text) == expected


@pytest.mark.parametrize(
    ("exercise", "rows", "expected"),
    [
        (GOLF, ["Outlook;Yes;No", "Sunny;4;3", "Total;9;4"], "unread; unread"),
        (GOLF, ["Play;Sunny;Rain", "Yes;2;3", "No;3;1"], "unread"),
        (GOLF, ["Outlook;Yes;No", "Sunny;3;4"], "unread; unread"),
        (LAPLACE, ["Outlook;Yes;No", "Sunny;3;4", "Rain;3;2", "Total;12;8"], ""),
        (GOLF, ["Object;Yes;No;Class", "X1;0.0053;0.0206;Yes"], f"{BOTH}; Class(X1) wrong"),
        (GOLF, ["Day;Outlook;Play", "7;Sunny;No"], ""),
        (GOLF, [";Yes;No", "Product;0.0082;0.0676"], "P(X1 | Yes); P(X1 | No) wrong"),
    ],
)
def test_counts_and_products_in_tables(exercise, rows, expected):
    assert list_verdicts(exercise, build_table(*rows)) == expected


def build_table(*rows):
    separator = "|".join(["---"] * len(rows[0].split(";")))
    lines = [row.replace(";", " | ") for row in rows]
    return "\n".join(f"| {line} |" for line in (lines[0], separator, *lines[1:]))


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (["Outlook;Yes;No", "Sunny;2/9;2/5"], f"{SUNNY_YES}; {SUNNY_NO} wrong"),
        (["Outlook;Yes;No", "Sunny;2;3", "Overcast;4;0", "Total;9;5"], ""),
        (["Play;Sunny", "Yes;0.222", "No;0.222"], f"{SUNNY_YES}; {SUNNY_NO} wrong"),
        (
            ["Outlook;Yes;No;P(Yes);P(No)", "Sunny;2;3;2/9;3/5", "Total;9;5;100%;100%"],
            f"{SUNNY_YES}; {SUNNY_NO}",
        ),
        (
            ["Outlook;Yes;No;", "Sunny;2/9;3/5;5/14", "All;9/14;5/14;"],
            f"{SUNNY_YES}; {SUNNY_NO}; P(Outlook=Sunny); P(Yes); P(No)",
        ),
        (
            ["Outlook;Yes;No", "Overcast;4/9;0", "Sunny;2/9;3/5"],
            f"P(Outlook=Overcast | Yes); P(Outlook=Overcast | No); {SUNNY_YES}; {SUNNY_NO}",
        ),
        (
            [
                "Outlook;;;Wind;;",
                ";yes;no;;yes;no",
                "sunny;2;3;strong;3;3",
                "sunny;2/9;3/5;strong;3/9;2/5",
            ],
            f"{SUNNY_YES}; {SUNNY_NO}; P(Wind=Strong | Yes); P(Wind=Strong | No) wrong",
        ),
        (["Outlook;Yes;No", "Sunny;2 (2/9);3 (0.5)"], f"{SUNNY_YES}; {SUNNY_NO} wrong"),
        (
            ["Value;P(x/Yes)", "Sunny;2/9", "Prior;9/14", "Product;0.0063", "Foggy;1/9"],
            f"{SUNNY_YES}; P(Yes); {SCORE_YES} wrong; unread",
        ),
        (["P(Yes/X);P(No/X)", "0.205;0.695"], "P(Yes | X1); P(No | X1) wrong"),
        (["P(Yes);9/14", "P(No);6/14"], "P(Yes); P(No) wrong"),
        (
            ["Class;Prior;Outlook;Score;Posterior", "No;5/14;3/5;0.0206;0.695"],
            f"P(No); {SUNNY_NO}; {SCORE_NO}; P(No | X1) wrong",
        ),
    ],
)
def test_tables(rows, expected):
    assert list_verdicts(GOLF, build_table(*rows)) == expected


@pytest.mark.parametrize(
    ("exercise", "text", "expected"),
    [
        (SHORT, "Outlook | Yes | No\nSunny | 2/9 | 2/5", f"{SUNNY_YES}; {SUNNY_NO} wrong"),
        (SHORT, "Yes: 9/14 × 2/9 × 3/9 = 0.0476", SCORE_YES),
        (LAPLACE, "α = 1, k = 3\nP(Sunny|Yes) = (2+1)/(9+3) = 0.25", SUNNY_YES),
        (LAPLACE, "P(Sunny|No) = 3/5", f"{SUNNY_NO} wrong"),
        (LAPLACE, "P(Sunny|No) = 3/5\nWith Laplace:\nP(Sunny|No) = 4/8", f"unread; {SUNNY_NO}"),
        (M_ESTIMATE, "m = 3, p = 1/3\nP(Sunny|No) = (3 + 3 × 1/3)/(5 + 3) = 0.5", SUNNY_NO),
        (
            TWO_INSTANCES,
            "A = (Sunny, Strong)\nB = (Rain, Weak)\nP(Yes|A) = 9/14 × 2/9 × 3/9 = 0.048\n"
            "P(No|B) = 5/14 × 2/5 × 2/5 = 0.129",
            f"{SCORE_YES}; Score(X2, No) wrong",
        ),
        (
            TWO_INSTANCES,
            "Classify (Rain, Weak)\nYes: 9/14 × 3/9 × 6/9 = 0.143\nNo: 5/14 × 2/5 × 3/5 = 0.086",
            "Score(X2, Yes); Score(X2, No) wrong",
        ),
        (
            VIETNAMESE,
            "Xác suất có chơi là 9/14\nP(Nắng/Không chơi) = 0,6\n"
            "Lớp không: 5/14.3/5.1/5.4/5.3/5 = 0,0206",
            "P(Có); P(Quang cảnh=Nắng | Không); Score(X1, Không)",
        ),
        (
            COMPUTER,
            "P(Mua) = 9/14\nP(Có|Không) = 1/5\nP(Sinh viên = Không | Mua máy tính = Có) = 6/9",
            "P(Có); P(Sinh viên=Có | Không); P(Sinh viên=Không | Có) wrong",
        ),
    ],
)
def test_other_exercises(exercise, text, expected):
    assert list_verdicts(exercise, text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Temperature\nYes: μ = 73, σ = 6.16\nNo: μ = 74.6, σ² = 49.84",
            "Mean(Temperature | Yes); SD(Temperature | Yes); Mean(Temperature | No);"
            " Variance(Temperature | No) wrong",
        ),
        ("Humidity:\nμ_yes = 79.11\nσ_no = 8.7", "Mean(Humidity | Yes); SD(Humidity | No) wrong"),
        ("f(temperature = 66 | yes) = 0.0340", "P(Temperature=66 | Yes)"),
        ("Temperature, Yes\nΣ(x - μ)² = 304\ns² = 304/8 = 38", "Variance(Temperature | Yes)"),
        ("p(Humidity | no) = 0.0480", "P(Humidity=90 | No) wrong"),
        (
            "P(66|Yes) = 1/(√(2π) × 6.164) × e^(-(66-73)^2/(2 × 38)) = 0.034",
            "P(Temperature=66 | Yes)",
        ),
        (
            build_table("Temperature;Yes;No", "Mean;73;75.6", "Std dev;6.16;7.89"),
            "Mean(Temperature | Yes); Mean(Temperature | No) wrong; SD(Temperature | Yes);"
            " SD(Temperature | No)",
        ),
        (
            build_table("Play;mean (Temperature);variance (Temperature)", "Yes;73;38"),
            "Mean(Temperature | Yes); Variance(Temperature | Yes)",
        ),
    ],
)
def test_numeric_attributes(text, expected):
    """Witten and Frank give the temperature 73 ± 6.2 and 74.6 ± 7.9, and the density 0.0340."""
    assert list_verdicts(GAUSSIAN, text) == expected


def test_only_the_likelihoods_of_the_instance_are_required():
    text = """P(Yes) = 9/14; P(No) = 5/14
P(Sunny|Yes) = 2/9; P(Sunny|No) = 3/5; P(Strong|Yes) = 3/9; P(Strong|No) = 3/5
Score(X1, Yes) = 1/21; Score(X1, No) = 9/70; Class(X1) = No"""
    assert get_marker(SHORT).mark_text(text).score == 10
    assert get_marker(SHORT).mark_text(f"{text}\nP(Sunny) = 5/14").score == 10
    assert get_marker(SHORT).mark_text(f"{text}\nP(Rain|Yes) = 2/9").score < 10
    assert tracer.check("bayes", "golf-en", text=text, ask="P", **get_options(SHORT)).score < 5


@pytest.mark.parametrize("exercise", [LAPLACE, TWO_INSTANCES, GAUSSIAN, COMPUTER])
def test_shuffled_answer_key_earns_every_step(exercise, tmp_path):
    path = tmp_path / "key.txt"
    tracer.solve("bayes", exercise[0], **get_options(exercise)).save(path, format="answers")
    lines = path.read_text("utf-8").splitlines()
    random.Random(0).shuffle(lines)
    report = get_marker(exercise).mark_text("\n".join(lines))
    assert {line.verdict for line in report.lines} == {"right"}
    assert report.score == 10


@pytest.mark.parametrize("suffix", ["txt", "md", "tex", "html", "docx"])
@pytest.mark.parametrize(
    ("exercise", "lang"),
    [
        (LAPLACE, "en"),
        (M_ESTIMATE, "vi"),
        (TWO_INSTANCES, "en"),
        (GAUSSIAN, "vi"),
        (COMPUTER, "vi"),
    ],
)
def test_own_solution_earns_every_step(exercise, lang, suffix, tmp_path):
    path = tmp_path / f"work.{suffix}"
    tracer.solve("bayes", exercise[0], lang=lang, **get_options(exercise)).save(path)
    report = get_marker(exercise).mark(path)
    assert [line.text for line in report.lines if line.verdict not in ("right", "prose")] == []
    assert report.score == 10


def test_unknown_normalizer_in_square_brackets():
    text = "Pr[Yes | E] = 0.0053 / Pr[E]\nP[No | E] = 0.0306/P[E]"
    assert list_verdicts(GOLF, text) == f"{SCORE_YES}; {SCORE_NO} wrong"


LOANS = [
    ["Age", "Home", "Risk"],
    *([age, home, "Low"] for age, home in [(28, "own"), (30, "own"), (32, "rent")]),
    *([age, home, "High"] for age, home in [(20, "own"), (40, "rent")]),
]
"""Both classes have a mean age of 30. The sample standard deviation of Low is 2."""
DENSITY = "(e^(-0.5)/(sqrt(2π)×2))"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"P(X | Low) = 0.6 × 0.667 × {DENSITY} = 0.0484", ("Score(X1, Low)", "right")),
        (f"P(X | Low) = 0.6 × 0.333 × {DENSITY} = 0.0242", ("Score(X1, Low)", "wrong")),
        ("P(x | Low) = 0.1995 × e^(-0.5) = 0.121", ("P(Age=32 | Low)", "right")),
        ("μ = (28 + 30 + 32)/3 = 30\nμ = (20 + 40)/2 = 30", ("Mean(Age | High)", "right")),
    ],
)
def test_gaussian_working_identifies_figure(text, expected):
    line = tracer.Marker("bayes", LOANS, classify="Age=32, Home=own").mark_text(text).lines[-1]
    assert (str(line.name), line.verdict) == expected


def test_heading_with_one_letter_class_and_remark_sets_class():
    rows = [["Age", "Approved"], [30, "Y"], [40, "Y"], [20, "N"], [24, "N"]]
    text = "Approve = Y (2 marks)\nμ = 35\nApprove = N (2 marks)\nμ = 22"
    lines = tracer.Marker("bayes", rows, classify="Age=25").mark_text(text).lines
    assert (str(lines[-1].name), lines[-1].verdict) == ("Mean(Age | N)", "right")


@pytest.mark.parametrize("line", ["(P(Sunny | Yes) = 2/9)", "So [ P(Sunny | Yes) = (2/9) ] here."])
def test_equation_whose_tex_delimiters_became_brackets_is_read(line):
    lines = tracer.check("bayes", "golf-en", text=line).lines
    assert [(str(x.name), x.verdict) for x in lines] == [("P(Outlook=Sunny | Yes)", "right")]


def test_joint_likelihood_as_a_fraction_is_of_the_instance():
    sunny_day = "Outlook=Sunny, Temperature=Cool, Humidity=High, Wind=Strong"
    text = "P(X1 | Yes) = 2/243"  # 2/9 × 3/9 × 3/9 × 3/9
    (line,) = tracer.check("bayes", "golf-en", text=text, classify=sunny_day).lines
    assert (str(line.name), line.verdict) == ("P(X1 | Yes)", "right")

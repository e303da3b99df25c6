"""The figures of a tree, named by their context.

Golf's gains for Outlook, Temperature, Humidity and Wind are 0.246, 0.029, 0.151 and 0.048. Under
Sunny the last three are 0.571, 0.971 and 0.020; under Rain, 0.020, 0.020 and 0.971. Sunny has 2 Yes
and 3 No (0.971), and Weak 6 and 2 (0.811). Among the Sunny rows, Weak has 1 and 2 (0.918).
"""

import pytest

import tracer
from tests.marking.test_plugins import mark_lines

GOLF = "id3", "golf-en", {}
SUNNY, RAIN = "S[Outlook=Sunny]", "S[Outlook=Rain]"
WIND, HUMIDITY = "Gain(Wind) = 0.048", "Branch Sunny\nGain(Humidity) = 0.971"
IN_SUNNY = f"Gain({SUNNY}, Humidity)"
SUNNY_ENTROPY, WEAK = f"Entropy({SUNNY})", "Entropy(S[Wind=Weak])"
SUNNY_WEAK = "Entropy(S[Outlook=Sunny, Wind=Weak])"


def format_verdicts(text, exercise=GOLF):
    """Return each claim's name, followed by its verdict unless that is "right"."""
    lines = (line for line in mark_lines(exercise, text) if line.verdict != "prose")
    return "; ".join(f"{line.name} {line.verdict}".removesuffix(" right") for line in lines)


def get_last_verdict(text):
    return format_verdicts(text).split("; ")[-1]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"{WIND}\nBranch Sunny\n{WIND}", "None unread"),
        (f"{HUMIDITY}\n{WIND}", f"Gain({SUNNY}, Wind) wrong"),
        (f"Branch Sunny\n{WIND}", "Gain(S, Wind)"),
        (f"{WIND}\n{HUMIDITY}\nChoose Humidity\n{WIND}", "Gain(S, Wind)"),
        (f"{WIND}\n{HUMIDITY}\nIF Outlook = Overcast THEN Yes\n{WIND}", "Gain(S, Wind)"),
        (f"{WIND}\n{HUMIDITY}\nSummary:\n{WIND}", "Gain(S, Wind)"),
        (f"{WIND}\n{HUMIDITY}\nGain(Outlook) = 0.246\n{WIND}", "Gain(S, Wind)"),
        (f"{WIND}\n{HUMIDITY}\nAt the root, {WIND}", "Gain(S, Wind)"),
        (f"{WIND}\n{HUMIDITY}\nGain(S, Wind) = 0.048", "Gain(S, Wind)"),
        (f"{WIND}\n{HUMIDITY}\nGain(Wind) = 0.020\n{WIND}", "Gain(S, Wind)"),
        (
            f"{WIND}\nThe Sunny and Rain branches are mixed, unlike Outlook = Overcast.\n{WIND}",
            "Gain(S, Wind)",
        ),
        (f"{WIND}\nFor Sunny, we go on below.\nGain(Outlook) = 0.246\n{WIND}", "Gain(S, Wind)"),
    ],
)
def test_root_value_inside_branch(text, expected):
    assert get_last_verdict(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"{HUMIDITY}\nChoose Humidity", f"Split({SUNNY})"),
        (f"{HUMIDITY}\nChoose Wind", f"Split({SUNNY}) wrong"),
        (f"{HUMIDITY}\nBranch Rain\nChoose Wind", f"Split({RAIN})"),
        (f"{HUMIDITY}\nChọn Wind cho nhánh Rain", f"Split({RAIN})"),
        (f"{HUMIDITY}\nBranch Rain: choose Wind", f"Split({RAIN})"),
        (f"{HUMIDITY}\nFor Outlook = Rain we choose Wind", f"Split({RAIN})"),
        (f"{HUMIDITY}\nChoose Wind\nGain(Wind) = 0.020", f"Gain({SUNNY}, Wind)"),
        (f"{HUMIDITY}\nWe do not choose Wind", IN_SUNNY),
        (f"{HUMIDITY}\nWe cannot choose Wind", IN_SUNNY),
        (f"{HUMIDITY}\nKhông thể chọn Wind", IN_SUNNY),
        (f"{HUMIDITY}\nKhông nên chọn Wind", IN_SUNNY),
        (f"{HUMIDITY}\nSau khi chọn Outlook", IN_SUNNY),
        (f"{HUMIDITY}\nChoose Wind\nChoose Humidity", f"Split({SUNNY})"),
        (f"{WIND}\nChoose Humidity\nBranch High\nChoose Outlook", "Split(S[Humidity=High])"),
    ],
)
def test_split_without_node(text, expected):
    assert get_last_verdict(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The gain of Outlook is 0.246", "Gain(S, Outlook)"),
        ("Độ lợi của Outlook là 0,293.", "Gain(S, Outlook) wrong"),
        ("In branch Sunny, the gain of Humidity is 0.971.", IN_SUNNY),
        ("The gain of Humidity is 0.971 in the Sunny branch.", IN_SUNNY),
        ("The gain of Outlook is 0.095 more than Humidity's.", "None unread"),
        ("The entropy of Sunny is 0.971.", f"Entropy({SUNNY})"),
        ("For a pure set, entropy is 0.", "Entropy(S)"),
        ("All rows agree, entropy is 0.", "Entropy(S)"),
        ("If the gain of Wind is 0, we stop.", "Entropy(S)"),
        ("Root: Outlook\nNext come the sunny days\nH = 0.971", f"Entropy({SUNNY})"),
        ("Take the Rain subset, of 5 rows.\nH = 0.971", f"Entropy({RAIN})"),
        ("The largest gain is 0.246.", "Gain(S, Outlook)"),
        ("Attribute | Sunny | Gain\nWind | 3 | 0.5", "Gain(S, Wind) wrong"),
        ("Attribute | Entropy | Gain\nWind | 0.892 | 0.048", "Gain(S, Wind)"),
        ("Wind:\nWeak: H = 0.811\nStrong: H = 1\nH = 0.892", "Remainder(S, Wind)"),
        ("Wind:\nWeak: H = 0.811\nStrong: H = 1\nH = 0.940", "Entropy(S)"),
        ("# Gain(S, Wind) = 0.5\n# Choose Wind", "Entropy(S)"),
        ("Branch Sunny\nTemperature = Hot → No", "Entropy(S)"),
        ("Temperature\n├ Hot → No\n└ Cool → Yes", "Entropy(S)"),
        ("Outlook\n├ Overcast → No", "None wrong"),
        ("Humidity = High → Yes", "Split(S) wrong"),
    ],
)
def test_sentences_tables_and_drawings(text, expected):
    assert get_last_verdict(f"H(S) = 0.940\n{text}") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Sunny: Entropy = 0.971", SUNNY_ENTROPY),
        ("Sunny: Entropy = 0.940", f"{SUNNY_ENTROPY} wrong"),
        ("2. Outlook: Sunny [2+,3-] -> H = 0.971", SUNNY_ENTROPY),
        ("Outlook = Sunny: 2 Yes, 3 No => Entropy = 0.971", SUNNY_ENTROPY),
        ("- Weak (6 Yes, 2 No):\nEntropy = 0.811", WEAK),
        ("9 Yes, 5 No: Entropy = 0.940", "Entropy(S)"),
        ("For Wind, Entropy(S) = 0.940\nWind: Gain = 0.048", "Entropy(S); Gain(S, Wind)"),
        ("Wind (Weak, Strong): Gain = 0.048", "Gain(S, Wind)"),
        ("Weak has more Yes, so Gain(Wind) = 0.048", "Gain(S, Wind)"),
        ("8 rows, Weak: Gain(Wind) = 0.048", "Gain(S, Wind)"),
        ("Sunny, Weak: Entropy = 0.918", SUNNY_WEAK),
        (
            "Branch Sunny: Gain(Humidity) = 0.971\nGain(Wind) = 0.020\nRain, Wind: Gain = 0.5",
            "Gain(S[Outlook=Sunny], Humidity); Gain(S[Outlook=Sunny], Wind); "
            "Gain(S[Outlook=Rain], Wind) wrong",
        ),
        ("Weak:\nEntropy(S) = 0.940", "Entropy(S)"),
        (
            "Sunny: H = 0.971\nGain(Outlook) = 0.246\nWeak: H = 0.918\nGain(Humidity) = 0.151",
            f"{SUNNY_ENTROPY}; Gain(S, Outlook); {WEAK} wrong; Gain(S, Humidity)",
        ),
        (
            "Branch Sunny: Entropy = 0.971\nWeak: Entropy = 0.918\nWind: Gain = 0.020",
            f"{SUNNY_ENTROPY}; {SUNNY_WEAK}; Gain(S[Outlook=Sunny], Wind)",
        ),
        (
            "Branch Outlook = Sunny:\nWind = Weak: Entropy = 0.9\nGain(Temperature) = 0.571",
            f"{SUNNY_WEAK} wrong; Gain(S[Outlook=Sunny], Temperature)",
        ),
        (
            "Branch Sunny\nGain(Humidity) = 0.971\nBranch Humidity = High\nEntropy = 0",
            "Gain(S[Outlook=Sunny], Humidity); Entropy(S[Outlook=Sunny, Humidity=High])",
        ),
        ("Gain(Wind) = 0.48\nGain(Wind) = 0.48", "Gain(S, Wind) wrong; Gain(S, Wind) wrong"),
        ("We choose Wind as the root, since its gain is largest.", "Split(S) wrong"),
        ("H = 0.94\nRule 4: IF it rains THEN we stay in", "Entropy(S); None unread"),
    ],
)
def test_subset_in_heading_or_lead_in(text, expected):
    assert format_verdicts(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("|S_Sunny| = 5\n|S_Rain| = 4", f"Count({SUNNY}); Count({RAIN}) wrong"),
        ("H(S_s) = 0.971\nH(S_o) = 0", f"{SUNNY_ENTROPY}; Entropy(S[Outlook=Overcast])"),
        ("Rows 1–2, 8–9, 11:\nH = 0.971", SUNNY_ENTROPY),
        ("14 days (9 Yes, 5 No, entropy = 0.840)", "Entropy(S) wrong"),
        (
            "Value | Yes | No | Entropy\nWeak | 6 | 2 | 0.811\nStrong | 3 | 3 | 0.5",
            f"{WEAK}; Entropy(S[Wind=Strong]) wrong",
        ),
        ("Info(T) = 0.940\nH(Outlook) = 1.577\nEntropy = 0 if a set is pure", "Entropy(S)"),
        ("info([2,3],[4,0],[3,2]) = 0.693 bits", "Remainder(S, Outlook)"),
        ("H(S) = 0.940\nP(Yes) = 8/14 = 0.643\nlog2(0.643) = -0.637", "Entropy(S); None unread"),
        ("Gain(Wind) = 0.096 : 2.0 = 0.048", "Gain(S, Wind)"),
        (
            "Part D1 (Outlook = Sunny):\nH(D1) = 0.971\nGain(D1, Wind) = 0.12",
            f"{SUNNY_ENTROPY}; Gain({SUNNY}, Wind) wrong",
        ),
        (
            "Gain(Outlook) = 0.246\nSimilarly, Temperature gives 0.129 and Wind gives 0.048.",
            "Gain(S, Outlook); Gain(S, Temperature) wrong; Gain(S, Wind)",
        ),
        ("Gain(Wind) = 0.048 (4.8%)\nH(S) = 0.940 (0.94)", "Gain(S, Wind); Entropy(S)"),
        (
            "H(S) = 0.940\nGain(Wind) = 0. 048\nZ(abc) = 0.5 + 0.2 = 0.7",
            "Entropy(S); None unread; None unread",
        ),
        ("Gain(Wind) = Gain(Outlook) = 0.048", "Gain(S, Wind); Gain(S, Outlook) wrong"),
        (
            "The gains of Outlook and Wind are 0.246 and 0.148.",
            "Gain(S, Outlook); Gain(S, Wind) wrong",
        ),
        ("1- Gain(Wind) = 0.048\nI(Play; Outlook) = 0.246", "Gain(S, Wind); Gain(S, Outlook)"),
        ("Gains: {'Wind': 0.0481, 'Outlook': 0.2467}", "Gain(S, Wind); Gain(S, Outlook)"),
        ("Wind has the highest score.", "Split(S) wrong"),
        ("I(Yes, No) = 0.940", "Entropy(S)"),
        ("H(S) = 0.940\nE(Wind) = (8/14)0.811 + (6/14) x", "Entropy(S); None unread"),
        (
            "Wind | Wind\nValue | Entropy\nWeak | 0.811\nHumidity | Humidity\nHigh | 0.985",
            f"{WEAK}; Entropy(S[Humidity=High])",
        ),
        ("Root: Outlook\n\nIF Wind = Weak AND Humidity = High THEN No", "Split(S); None unread"),
        (
            "Root: Outlook\nSunny:\nHigh → 0 Yes, 3 No → leaf: No\nNormal → leaf: Yes (2/2)",
            "Split(S); None; None",
        ),
        ("│ Gain(Wind) = 0.940 - 0.892 │\n│ = 0.048 │\nlog₂(0.4) = −1.322", "Gain(S, Wind)"),
        ("Gain(Wind) = 0.048\nEntropy\nCheck: 0.643 + 0.357 = 1.0", "Gain(S, Wind); None unread"),
        ("H(S) = 0.94\nIF Outlook Sunny, Humidity medium THEN Yes", "Entropy(S); None unread"),
        (
            "Gain(Wind) = 0.048\nInfo(Outlook) = -(0.5 log2(0.5) + 0.5 log2(0.5)) = 1",
            "Gain(S, Wind); None unread",
        ),
        ("H(S) = 0.94\n┌────┐ ┌─────┐\n│ No │ │ Yes │", "Entropy(S); None unread"),
        (
            "E(Wind) = 12.488/14 = 0.892\n= 0.940 - 0.892 = 0.048",
            "Remainder(S, Wind); Gain(S, Wind)",
        ),
        ("IG(Wind) = 0.048\nIG(Wind) = 0.151", "Gain(S, Wind); None unread"),
        ("H(S) = 0.940\nGini(S) = 0.459", "Entropy(S); None unread"),
        ("H(S) = 0.940\nGini(D) = 1 - Σi=1 to k p_i^2\nlog2(3) = 1.585", "Entropy(S)"),
    ],
)
def test_counts_initials_and_doubtful_labels(text, expected):
    assert format_verdicts(text) == expected


@pytest.mark.parametrize(
    "text",
    ["Gini(not Sunny) = 0.346", "Split | Gini left | Gini right\nOutlook ∈ {Sunny} | 0.48 | 0.346"],
)
def test_other_side_of_binary_split(text):
    """Outside Sunny there are 7 Yes and 2 No, and 1 − (7/9)² − (2/9)² is 0.346."""
    verdicts = format_verdicts(text, ("cart", "golf-en", {}))
    assert verdicts.endswith("Gini(S[Outlook in {Overcast, Rain}])")


def test_undefined_subset_names_are_not_resolved():
    text = "Gini(Wind) = 8/14 Gini(D1) + 6/14 Gini(D2) = 0.429"
    assert format_verdicts(text, ("cart", "golf-en", {})) == "Gini(S, Wind)"


def test_threshold_is_read_from_words():
    """Up to 88, 7 of 9 rows play, and 2 of the other 5: 0.940 − 0.491 − 0.347."""
    verdicts = format_verdicts("Humidity\nThreshold 88: Gain = 0.102", ("c45", "golf-mixed-en", {}))
    assert verdicts == "Gain(S, Humidity<=88)"


def test_left_and_right_are_sides_of_last_threshold():
    """Up to 54, both rows are No. Above it, 3 of 4 are Yes."""
    text = "t = 54:\nEntropy(Left) = 0\nTemperature > 54\nEntropy(Right) = 0.811"
    expected = "Entropy(S[Temperature<=54]); Entropy(S[Temperature>54])"
    assert format_verdicts(text, ("c45", "temperature-en", {})) == expected


def test_bare_gain_under_gini_is_not_faulted():
    """Authors also call the weighted Gini a gain. That of Wind is 0.429."""
    text = "Gini(S) = 0.459\nAttribute | Gain\nWind | 0.429"
    assert format_verdicts(text, ("cart", "golf-en", {})) == "Gini(S); None unread"


def test_vector_gives_one_share_per_class():
    lines = mark_lines(("quinlan", "golf", {}), "V(Gió=Nhẹ) = (6/8, 3/8)")
    assert [(line.number, line.verdict) for line in lines] == [(1, "right"), (1, "wrong")]


@pytest.mark.parametrize(
    ("algorithm", "table", "options", "lang", "extension"),
    [
        *(("id3", "golf", {}, "vi", name) for name in ("txt", "md", "tex", "html", "docx", "pdf")),
        ("id3", "restaurant", {}, "en", "md"),
        ("c45", "golf-mixed-en", {}, "en", "html"),
        ("c45", "golf-missing", {}, "vi", "docx"),
        ("c45", "lending", {"prune": "error"}, "en", "txt"),
        ("j48", "golf-mixed", {}, "vi", "md"),
        ("cart", "golf-en", {}, "en", "tex"),
        ("quinlan", "golf", {}, "vi", "pdf"),
        ("regression-tree", "hours-played", {}, "en", "docx"),
    ],
)
def test_own_solution_earns_full_marks(algorithm, table, options, lang, extension, tmp_path):
    tracer.solve(algorithm, table, lang=lang, **options).save(path := tmp_path / f"a.{extension}")
    report = tracer.check(algorithm, table, path, **options)
    assert [line.text for line in report.lines if line.verdict not in ("right", "prose")] == []
    assert report.score == 10


def test_indented_calculation_is_no_drawing():
    """With two classes, no gain is above 1."""
    text = """Study hours
        ├── ≤ 8 → ?
        Gain(S, Study hours≤8) = Entropy(S)
            − (6/12)Entropy(S_{Study hours≤8})
          = 1.311"""
    assert format_verdicts(text, ("c45", "passing", {})) == "Gain(S, Study hours<=8) wrong"


@pytest.mark.parametrize(
    "cell", ["High [3+, 4−] 0.985 · Normal [6+, 1−] 0.592", "High 3/4 (0.985), Normal 6/1 (0.592)"]
)
def test_cell_that_lists_branches_gives_their_entropies(cell):
    text = f"| Attribute | Subsets | Gain |\n|-|-|-|\n| Humidity | {cell} | 0.152 |"
    lines = tracer.check("id3", "golf-en", text=text).lines
    assert [str(line.name) for line in lines if line.verdict == "right"] == [
        "Entropy(S[Humidity=High])",
        "Entropy(S[Humidity=Normal])",
        "Gain(S, Humidity)",
    ]

"""Splits, leaves, rules and drawings of a decision tree, as students write them.

The expected tree is Quinlan's: Outlook at the root, Humidity under Sunny and Wind under Rain.
"""

import re
from functools import cache

import pytest

import tracer

SUNNY, RAIN = "S[Outlook=Sunny]", "S[Outlook=Rain]"
ROOT_GAINS = "Gain(S, Outlook) = 0.246\nGain(S, Wind) = 0.048"
SUNNY_GAIN = "Branch Sunny\nGain(Humidity) = 0.971"


@cache
def get_marker(algorithm="id3", table="golf-en", **options):
    return tracer.Marker(algorithm, table, **options)


def list_decisions(text, marker=None):
    """Return the name, or "rule", and the verdict of each line of `text` that is not a figure."""
    lines = (marker or get_marker()).mark_text(f"Count(S) = 14\n\n{text}").lines[1:]
    return [
        f"{line.name or 'rule'} {line.verdict}" if line.verdict != "unread" else "unread"
        for line in lines
        if line.verdict != "prose" and not line.quantity
    ]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Choose Humidity", [f"Split({SUNNY}) right"]),
        ("Choose Wind", [f"Split({SUNNY}) wrong"]),
        ("Humidity has the highest gain.", [f"Split({SUNNY}) right"]),
        ("Wind has the highest gain.", [f"Split({SUNNY}) wrong"]),
        ("So the Sunny rows are split using Humidity.", [f"Split({SUNNY}) right"]),
        ("We choose Humidity, not Wind.", [f"Split({SUNNY}) right"]),
        ("Branch Rain\nChoose Wind", [f"Split({RAIN}) right"]),
        ("Chọn Wind cho nhánh Rain", [f"Split({RAIN}) right"]),
        ("Branch Rain: choose Wind", [f"Split({RAIN}) right"]),
        ("For Outlook = Rain we choose Wind", [f"Split({RAIN}) right"]),
        ("Choose Wind\nChoose Humidity", ["unread", f"Split({SUNNY}) right"]),
        ("Split on Wind\nGain(Wind) = 0.020", []),
        ("We do not choose Wind", []),
        ("We cannot choose Wind", []),
        ("Không thể chọn Wind", []),
        ("Không nên chọn Wind", []),
        ("Không chọn Wind làm nút", []),
        ("Chọn thuộc tính Wind", [f"Split({SUNNY}) wrong"]),
        ("The root has 14 rows and Wind has 2 values.", []),
        ("Choose the best of Temperature, Humidity, Wind.", []),
        ("Sau khi chọn Outlook", []),
        ("If we choose Wind, both branches are mixed.", []),
        ("Should we choose Wind?", []),
        ("Wind has the lowest gain.", []),
        ("We choose the attribute with the highest gain.", []),
    ],
)
def test_split_in_words(sentence, expected):
    assert list_decisions(f"{SUNNY_GAIN}\n{sentence}") == expected


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("Gain(S, Outlook) = 0.246 ← highest\nGain(S, Wind) = 0.048", "right"),
        ("Gain(S, Outlook) = 0.246\nGain(S, Wind) = 0.048 ← winner", "wrong"),
        (
            "| Attribute | Gain |\n|---|---|\n| Outlook | 0.246 ← winner |\n| Wind | 0.048 |",
            "right",
        ),
        (f"{ROOT_GAINS}\nRoot = Outlook", "right"),
        (f"{ROOT_GAINS}\nGain(Outlook) lớn nhất nên Outlook là nút gốc.", "right"),
        (f"{ROOT_GAINS}\nWe choose Wind as the root, since its gain is largest.", "wrong"),
    ],
)
def test_root_split(text, verdict):
    assert list_decisions(text) == [f"Split(S) {verdict}"]


@pytest.mark.parametrize(
    "template",
    [
        "IF Outlook = Sunny AND Humidity = High THEN Play = {}",
        "R1: if humidity is high and outlook is sunny, then the class is {}.",
        "If Outlook = Sunny and Humidity = High, Play = {}",
        "Nếu Outlook = Sunny và Humidity = High thì\nPlay = {}",
        "IF Outlook = Sunny\nAND Humidity = High\nTHEN Play = {}",
        "(Outlook = Sunny) ∧ (Humidity = High) ⇒ {}",
        "Sunny, High → {}",
        "Outlook = Sunny → Humidity = High → {} (3 rows)",
        "if Outlook == 'Sunny':\n    if Humidity == 'High':\n        return '{}'",
        "Branch Sunny:\nIF Humidity = High THEN {}",
        f"{SUNNY_GAIN}\nHumidity = High → {{}}",
        f"{SUNNY_GAIN}\nHigh → {{}}",
        f"{SUNNY_GAIN}\nHumidity = High: all 3 rows are {{}}, so this is a leaf.",
        f"{SUNNY_GAIN}\nFor the subset Humidity = High:\nWe make a leaf with the label {{}}.",
        "| Rule | Condition | Class |\n|---|---|---|\n"
        "| R1 | Outlook = Sunny, Humidity = High | {} |",
        "| Outlook | Humidity | Wind | Play |\n|---|---|---|---|\n| Sunny | High | * | {} |",
    ],
)
def test_rule_is_graded_by_its_conclusion(template):
    assert list_decisions(template.format("No")) == ["rule right"]
    assert list_decisions(template.format("Yes")) == ["rule wrong"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Overcast → all Yes", ["rule right"]),
        ("Overcast has only Yes, so we stop.", ["rule right"]),
        ("Overcast (4 Yes, 0 No) is pure.", ["rule right"]),
        ("IF Overcast THEN play", ["rule right"]),
        ("IF Outlook = Overcast THEN do not play", ["rule wrong"]),
        ("IF Overcast THEN Yes; IF Rain AND Weak THEN Yes", ["rule right"] * 2),
        (f"{SUNNY_GAIN}\nBoth are pure: High → No, Normal → Yes.", ["rule right"] * 2),
        (
            "if Outlook = Rain:\n  if Wind = Weak:\n    Yes\n  else:\n    No",
            ["rule right"] * 2,
        ),
        ("Branch Sunny\nTemperature = Hot → No", []),
        ("If Outlook is Sunny, there are 2 Yes", []),
        ("If Wind is Weak, most days are Yes", []),
        ("If Outlook = Sunny then the probability of Yes is low", []),
        (
            f"{SUNNY_GAIN}\nIF Overcast THEN Yes\nIF Humidity = High THEN No",
            ["rule right", "rule wrong"],
        ),
        (
            "IF Overcast THEN Yes\nELSE IF Humidity = Normal THEN Yes\nELSE Yes",
            ["rule right", "unread"],
        ),
        ("Sunny → 2 Yes, 3 No", []),
        ("If Outlook = Sunny, then we compute the gains again.", []),
        ("If all rows have one class, then the node is a leaf.", []),
        ("Humidity = High → Yes", ["Split(S) wrong"]),
        ("IF Outlook = Rain AND Wnd = Weak THEN Yes", ["unread"]),
        ("IF Outlook = Rain AND calm THEN Yes", ["unread"]),
        ("IF Outlook is not Overcast THEN Yes", ["unread"]),
        ("IF Outlook = Overcast OR Wind = Weak THEN Yes", ["rule right", "rule wrong"]),
        ("IF Outlook = Overcast THEN Play = Maybe", ["unread"]),
        ("Rule 4: IF it rains THEN we stay in", ["unread"]),
    ],
)
def test_leaf_or_remark(text, expected):
    assert list_decisions(text) == expected


def test_tree_settles_ambiguous_values():
    marker = get_marker("id3", "buys-computer")
    assert list_decisions("Nếu Già và Trung bình thì Có", marker) == ["rule right"]
    assert list_decisions("Nếu Trung bình thì Có", marker) == ["unread"]


@pytest.mark.parametrize(
    ("algorithm", "table", "template", "right", "wrong"),
    [
        ("j48", "golf-mixed-en", "IF Sunny AND Humidity <= 75 THEN {}", "Yes", "No"),
        ("j48", "golf-mixed-en", "IF Sunny AND Humidity < 77.5 THEN {}", "Yes", "No"),
        (
            "cart",
            "golf-en",
            "IF Outlook ∈ {{Sunny, Rain}} AND Normal AND Weak THEN {}",
            "Yes",
            "No",
        ),
        ("regression-tree", "hours-played", "Outlook = Overcast → Hours = {}", "46.25", "45"),
    ],
)
def test_rule_with_threshold_group_or_number(algorithm, table, template, right, wrong):
    marker = get_marker(algorithm, table)
    assert list_decisions(template.format(right), marker) == ["rule right"]
    assert list_decisions(template.format(wrong), marker) == ["rule wrong"]


DRAWINGS = {
    "box": """
Outlook?
├── Sunny → Humidity
│   ├── High → @ (3 examples)
│   └── Normal → Yes
├── Overcast → Yes
└── Rain
    └── Wind
        ├── Weak: Yes
        └── Strong: No""",
    "bullets": """
- Outlook
  - Sunny: Humidity
    - High: @
    - Normal: Yes
  - Overcast: Yes
  - Rain: Wind
    - Weak: Yes
    - Strong: No""",
    "weka": """
outlook = sunny
|   humidity = high: @ (3.0)
|   humidity = normal: yes (2.0)
outlook = overcast: yes (4.0)
outlook = rain
|   wind = weak: yes (3.0)
|   wind = strong: no (2.0)""",
    "scikit-learn": """
|--- Outlook = Sunny
|   |--- Humidity = High
|   |   |--- class: @
|   |--- Humidity = Normal
|   |   |--- class: Yes
|--- Outlook = Overcast
|   |--- class: Yes
|--- Outlook = Rain
|   |--- Wind = Weak
|   |   |--- class: Yes
|   |--- Wind = Strong
|   |   |--- class: No""",
    "top-down": r"""
          [Outlook]
        /     |     \
    Sunny  Overcast  Rain
      |       |       |
  Humidity   Yes     Wind
   /   \            /    \
 High Normal     Weak  Strong
  |     |          |      |
  @    Yes        Yes     No""",
    "mermaid": """
```mermaid
graph TD
  A{Outlook} -->|Sunny| B{Humidity}
  A -- Overcast --> Y[Yes]
  A -->|Rain| C{"Wind?"}
  B -->|High| D([@])
  B -->|Normal| Y
  C -->|Weak| Y
  C -->|Strong| N[No]
```""",
    "forest": r"""
```
\begin{forest}
for tree={draw}
[Outlook
  [Humidity, edge label={node[midway,left]{Sunny}}
    [@, edge label={node[midway]{High}}] [\textbf{Yes}, edge label={node{Normal}}]]
  [Overcast [Yes]]
  [Rain [Wind [Weak [Yes]] [Strong [No]]]]]
\end{forest}
```""",
}


@pytest.mark.parametrize("layout", DRAWINGS)
def test_each_leaf_of_drawing_is_rule(layout):
    for leaf, verdict in (("No", "rule right"), ("Yes", "rule wrong")):
        verdicts = sorted(list_decisions(DRAWINGS[layout].replace("@", leaf)))
        assert verdicts[-5:] == ["rule right"] * 4 + [verdict]
        assert all(re.fullmatch(r"Split.* right", other) for other in verdicts[:-5])


@pytest.mark.parametrize("layout", ["box", "weka", "top-down", "mermaid", "forest"])
def test_drawing_with_unknown_label_is_one_unread_line(layout):
    assert list_decisions(DRAWINGS[layout].replace("@", "Perhaps")) == ["unread"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Outlook\n├ Overcast → No", ["rule wrong"]),
        ("Outlook\n├ Sunny → ?\n├ Overcast → Yes\n└ Rain → ?", ["rule right"]),
        ("Wind\n├ Weak → Yes: 6, No: 2\n└ Strong → Yes: 3, No: 3", []),
        ("Temperature\n├ Hot → No\n└ Cool → Yes", []),
        (f"{SUNNY_GAIN}\nHumidity\n├ High → No\n└ Normal → Yes", ["rule right"] * 2),
        ("    Outlook\n   /   |   \\\nSunny Overcast Rain", []),
    ],
)
def test_partial_drawing(text, expected):
    assert list_decisions(text) == expected


def test_drawing_with_yes_and_no_branches():
    """Mitchell's six temperatures are cut at 54 and 85."""
    marker = get_marker("c45", "temperature-en")
    text = """Temperature <= 54?
├─ yes → No
└─ no → Temperature <= 85?
   ├─ yes → Yes
   └─ no → No"""
    assert [line.verdict for line in marker.mark_text(text).lines] == ["right"] * 3


@pytest.mark.parametrize("lang", ["en", "vi"])
@pytest.mark.parametrize(
    ("algorithm", "table"),
    [
        ("id3", "buys-computer"),
        ("id3", "restaurant"),
        ("cart", "golf-en"),
        ("c45", "passing"),
        ("j48", "golf-missing"),
        ("j48", "lending"),
        ("quinlan", "golf"),
        ("regression-tree", "hours-played"),
    ],
)
def test_own_solution_has_no_faulty_rule_or_split(algorithm, table, lang):
    text = tracer.solve(algorithm, table, lang=lang).render("text")
    faults = [
        line.text
        for line in get_marker(algorithm, table).mark_text(text).lines
        if line.verdict in ("wrong", "unread", "follows")
        and not line.quantity
        and "".join(line.candidates[:1]).partition("(")[0] in ("", "Split")
    ]
    assert faults == []


def test_own_mermaid_drawing_alone_gives_every_rule():
    solution = tracer.solve("c45", "golf-mixed", lang="en")
    drawing = re.findall(r"(?s)```mermaid.*?```", solution.render("md"))[-1]
    verdicts = list_decisions(drawing, get_marker("c45", "golf-mixed"))
    assert verdicts.count("rule right") == solution.render("answers").count("IF ") == 5
    assert all(verdict.endswith("right") for verdict in verdicts)


@pytest.mark.parametrize("layout", DRAWINGS)
def test_drawing_with_deleted_line_faults_no_remaining_leaf(layout):
    """Deleting a leaf's line may make the drawing partial or unread, but never wrong."""
    lines = DRAWINGS[layout].replace("@", "No").split("\n")
    for index in (i for i, line in enumerate(lines) if re.search("(?i)yes|no\\b", line)):
        text = "\n".join([*lines[:index], *lines[index + 1 :]])
        assert [verdict for verdict in list_decisions(text) if "wrong" in verdict] == [], text


def test_drawing_with_boxes_and_remarks_is_read():
    drawing = """```
              ┌─────────┐
              │ Outlook │ ← root
              └────┬────┘
     ┌─────────────┼─────────────┐
  (Sunny)      (Overcast)      (Rain)
  5 days         4 days        5 days
┌──────────┐    ┌─────┐       ┌──────┐
│ Humidity │    │ Yes │       │ Wind │
└──────────┘    └─────┘       └──────┘
 High  Normal               Weak   Strong
  │      │                    │      │
 [No]  [Yes]                [Yes]   [No]
```"""
    report = tracer.check("id3", "golf-en", text=drawing)
    rules = [line for line in report.lines if line.text.startswith("IF")]
    assert [line.verdict for line in rules] == ["right"] * 5


@pytest.mark.parametrize(
    "source",
    [
        r"""\begin{tikzpicture}\node[draw] {Outlook}
child { node {Humidity} child { node {No} edge from parent node[left] {High} }
  child { node {Yes} edge from parent node {Normal} } edge from parent node {Sunny} }
child { node {Yes} edge from parent node {Overcast} }
child { node {Wind} child { node {Yes} edge from parent node {Weak} }
  child { node {No} edge from parent node {Strong} } edge from parent node {Rain} };
\end{tikzpicture}""",
        r"""\begin{tikzpicture}
\node (o) at (0,0) {Outlook}; \node (h) at (-2,-1) {Humidity}; \node (w) at (2,-1) {Wind};
\node (y) at (0,-1) {Yes}; \node (n) at (0,-2) {No};
\draw[->] (o) -- node[left] {Sunny} (h); \draw (o) -- (y) node[midway] {Overcast};
\path (o.south) edge node {Rain} (w);
\draw (h) -- node {High} (n); \draw (h) -- node {Normal} (y);
\draw (w) -- node {Weak} (y); \draw (w) -- node {Strong} (n);
\end{tikzpicture}""",
        """```dot
digraph tree { a [label="Yes"]; b [label="No", shape=box];
Outlook -> Humidity [label="Sunny"]; Outlook -> a [label=Overcast]; Outlook -> Wind [label="Rain"]
Humidity -> b [label="High"]; Humidity -> a [label="Normal"];
Wind -> a [label="Weak"]; Wind -> b [label="Strong"]; }
```""",
    ],
    ids=["tikz-children", "tikz-edges", "graphviz"],
)
def test_tree_source_is_read(source, tmp_path):
    path = tmp_path / ("work.md" if source.startswith("`") else "work.tex")
    path.write_text(source, encoding="utf-8")
    rules = [x for x in tracer.check("id3", "golf-en", path).lines if x.text.startswith("IF")]
    assert [line.verdict for line in rules] == ["right"] * 5


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [("Outlook comes out on top.", ["Split(S) right"]), ("Wind is hardly any use.", [])],
)
def test_sentence_after_the_scores_needs_no_word_of_choice(sentence, expected):
    text = f"Gain(S, Outlook) = 0.247\nGain(S, Wind) = 0.048\n{sentence}"
    assert list_decisions(text) == expected

"""Marking of papers on itemsets: layouts, typical mistakes and follow-through.

The papers are on Han and Kamber's nine transactions, with a minimum count of 2.
"""

from functools import cache

import pytest

import tracer
from tracer.api.check import Marker

L1 = "Frequent(1)"
L2 = "L2 = {I1,I2}, {I1,I3}, {I1,I5}, {I2,I3}, {I2,I4}, {I2,I5}"
PAIR, CONFIDENCE = "Support({I1, I2})", "Confidence({I1, I5}, {I2})"
RULE = "rule"


@cache
def get_marker(name, table="nine-baskets", **options):
    return Marker(name, table, **{"min_count": 2, "min_confidence": "70%", **options})


def mark_lines(text, name="apriori", **options):
    report = get_marker(name, **options).mark_text(
        text.replace(" // ", "\n") + "\nLift({I5}, {I1}) = 1.5"
    )
    return [line for line in report.lines if line.verdict != "prose"][:-1]


def list_verdicts(text, name="apriori", **options):
    return [(str(line.name or RULE), line.verdict) for line in mark_lines(text, name, **options)]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("sup(I1, I2) = 4/9 = 44%", [PAIR]),
        ("SP({I2,I1}) = 4/9 = 0,44 > minsupp", [PAIR]),
        ("σ(I1I2) = 4", [PAIR]),
        ("$\\text{support}(\\{I_1, I_2\\}) = \\frac{4}{9}$", [PAIR]),
        ("The support count of {I1, I2} is 4.", [PAIR]),
        ("{I1, I2}: 4", [PAIR]),
        ("- I1 I2 xuất hiện 4 lần", [PAIR]),
        ("sup(I1) = 6, sup(I4) = 2", ["Support({I1})", "Support({I4})"]),
        ("| Itemset | Support (%) | // |---|---| // | I1, I2 | 44.4 |", [PAIR]),
        (
            "| Item | I1 | I4 | // |---|---|---| // | Count | 6 | 2 |",
            ["Support({I1})", "Support({I4})"],
        ),
        ("L1 = {I1, I2, I3, I4, I5}", [L1]),
        ("Tập phổ biến 1 phần tử: {I1}, {I2}, {I3}, {I4}, {I5}", [L1]),
        ("F_3 = {{I1, I2, I3}, {I1, I2, I5}}", ["Frequent(3)"]),
        ("L3 = {{I1, I2, I3}, {I1, I2, I5}} (all ≥ 2)", ["Frequent(3)"]),
        (
            "| Level | Frequent itemsets | Counts | // |-|-|-| // "
            "| L3 | {I1, I2, I3}, {I1, I2, I5} | 2, 2 |",
            ["Frequent(3)"],
        ),
        ("sup(I1, I2) = 4 // We keep rules with confidence >= 70%.", [PAIR]),
        ("sup(I1, I2) = 4 // {I1, I2, I3}: subsets {I1, I2}, {I1, I3}, {I2, I3} ∈ L2", [PAIR]),
        ("Frequent 3-itemsets: // - I1 I2 I3 // - I1 I2 I5", ["Frequent(3)"]),
        ("C3 = L2 ⋈ L2 = {I1I2I3, I1I2I5, I1I3I5, I2I3I4, I2I3I5, I2I4I5}", ["Candidates(3)"]),
        ("C4 = {I1, I2, I3, I5}; L4 = ∅", ["Candidates(4)", "Frequent(4)"]),
        ("Tập phổ biến tối đại là {I2, I4}, {I1, I2, I3} và {I1, I2, I5}.", ["Maximal"]),
        (
            "| C3 | Count | | // |---|---|---| // | {I1,I2,I3} | 2 | ✓ | // | {I1,I2,I5} | 2 | ✓ |",
            ["Support({I1, I2, I3})", "Support({I1, I2, I5})", "Candidates(3)", "Frequent(3)"],
        ),
        ("conf(I1 ∧ I5 ⇒ I2) = sup(I1,I2,I5)/sup(I1,I5) = 2/2 = 100%", [CONFIDENCE]),
        ("R1: I1 ^ I5 -> I2, confidence = 2/2 = 100% (selected)", [CONFIDENCE, RULE]),
        ("{I1} → {I2}: 4/6 = 67% < 70% → loại", ["Confidence({I1}, {I2})", RULE]),
        (
            "Strong rules: // I4 => I2 [support = 22%, confidence = 100%]",
            ["Support({I2, I4})", "Confidence({I4}, {I2})", RULE],
        ),
        ("Nếu I5 thì I1 và I2", [RULE]),
        ("R1: I1, I5 → I2 // Confidence = 2/2 = 1 // R1 is selected", [CONFIDENCE, RULE]),
        ("Tập {I1, I2} có độ phổ biến là 4/9", [PAIR]),
        ("{I1, I2} in T100, T400, T800, T900 → 4", [PAIR]),
        (
            "| Antecedent | Consequent | sup(X) | Confidence | Lift | // |-|-|-|-|-| // "
            "| I1, I5 | I2 | 2 | 1.00 | 1.29 |",
            [CONFIDENCE, "Lift({I1, I5}, {I2})", RULE],
        ),
    ],
)
def test_apriori_layout_is_read(text, names):
    assert list_verdicts(text) == [(name, "right") for name in names]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Conditional pattern base of I5: {I2, I1: 1}, {I2, I1, I3: 1}", ["PatternBase(I5)"]),
        ("Cơ sở mẫu điều kiện: // I4: I2I1:1, I2:1", ["PatternBase(I4)"]),
        ("I4: pattern base {I2, I1: 1}, {I2: 1}", ["PatternBase(I4)"]),
        ("Prefix paths for I4: I2 → I1 → I4: 1; I2 → I4: 1", ["PatternBase(I4)"]),
        ("Conditional FP-tree for I3: ⟨I2:4, I1:2⟩, ⟨I1:2⟩", ["ConditionalTree(I3)"]),
        (
            "| Item | Conditional pattern base | Conditional FP-tree | Frequent patterns | // "
            "|-|-|-|-| // | I1 | {I2: 4} | <I2: 4> | {I2, I1: 4} | // | I2 | ∅ | – | |",
            [
                "PatternBase(I1)",
                "ConditionalTree(I1)",
                PAIR,
                "PatternBase(I2)",
                "ConditionalTree(I2)",
            ],
        ),
        ("F-list: I2 > I3 > I1 > I4 > I5", [L1, *(f"Item({n})" for n in range(1, 6))]),
    ],
)
def test_fpgrowth_layout_is_read(text, names):
    assert sorted(list_verdicts(text, "fpgrowth")) == sorted((name, "right") for name in names)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("apriori", "From L2, the itemsets containing I5 are: // - {I1, I5} // - {I2, I5}"),
        ("apriori", "Possible rules: // - I1 → I2, I5 // - I2 → I1, I5"),
        ("apriori", "Infrequent pairs: {I1, I4}, {I3, I4}"),
        ("apriori", "min support = 20%"),
        ("apriori", "| TID | Items | // |---|---| // | 1 | I1, I2, I5 | // | 2 | I2, I4 |"),
        (
            "fpgrowth",
            "``` // null //   I2:7 //     I1:4 //       I3:2 //   I1:2 //     I3:2 // ```",
        ),
        ("fpgrowth", "## Conditional counts for I5 // I2:2, I1:2, I3:1"),
    ],
)
def test_text_that_claims_nothing_gets_no_verdict(name, text):
    assert list_verdicts(text, name) == []


@pytest.mark.parametrize(
    "text",
    [
        "L2 = {I1, I2}, {I1, I9}",
        "sup(I1, I7) = 2/9",
        "conf(I1, I2, I5) = 50%",
        "I3 with {I1, I2} has support = 4",
    ],
)
def test_doubtful_line_is_unread(text):
    assert [line.verdict for line in mark_lines(text)] == ["unread"]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("apriori", "sup(I1, I2) = 5", "itemsets.mistake_miscount"),
        ("apriori", "conf(I5 → I1) = 2/6", "itemsets.mistake_reverse_rule"),
        ("apriori", "conf(I1 → I2) = 4/9", "itemsets.mistake_support_as_confidence"),
        ("apriori", "Maximal = {I1, I2, I3}; {I1, I2, I5}", "itemsets.mistake_longest"),
        ("apriori", "Closed: I2I4, I1I2I3, I1I2I5", "itemsets.mistake_maximal_or_closed"),
        ("apriori", "L3 = {I1I2I3, I1I2I5, I2I3I4}", "itemsets.mistake_unpruned"),
        ("apriori", "L4 = {I1, I2, I3, I5}", "itemsets.mistake_unpruned"),
        ("apriori", "L1 = {I1, I2, I3}", "itemsets.mistake_strict"),
        ("apriori", "C3 = {I1, I2, I3}", "apriori.mistake_missing"),
        ("apriori", "IF {I1} THEN {I2}", "itemsets.mistake_rule_weak"),
        ("apriori", "I4 → I2 is rejected", "itemsets.mistake_rule_strong"),
        ("fpgrowth", "Patterns of I3: {I1, I2, I3}:4", "fpgrowth.mistake_one_path"),
        ("fpgrowth", "PatternBase(I4) = {I2, I1}:4; {I2}:7", "fpgrowth.mistake_path_counts"),
        ("fpgrowth", "ConditionalTree(I4) = {I2}:2; {I1}:1", "fpgrowth.mistake_not_dropped"),
    ],
)
def test_typical_mistake_is_named(name, text, cause):
    (line,) = mark_lines(text, name)
    assert (line.verdict, line.causes[0].key) == ("wrong", cause)


def test_later_lines_follow_a_miscount():
    text = (
        f"sup(I3, I5) = 2 // {L2}, {{I3,I5}} // "
        "C3 = {I1I2I3, I1I2I5, I1I3I5, I2I3I4, I2I3I5, I2I4I5} // "
        "I5 → I3: 2/2 = 100%, strong"
    )
    assert [verdict for _, verdict in list_verdicts(text)] == [
        "wrong", "follows", "right", "follows", "follows",
    ]  # fmt: skip


def test_maximal_itemsets_follow_a_wrong_level():
    text = "L3 = {I1, I2, I3} // Maximal = {I1, I5}; {I2, I4}; {I2, I5}; {I1, I2, I3}"
    assert [verdict for _, verdict in list_verdicts(text)] == ["wrong", "follows"]


def test_any_order_of_tied_items_earns_full_marks():
    options = {"min_count": 3, "min_confidence": None}
    key = tracer.solve("fpgrowth", "five-baskets", item_order="c f p m b a", **options).render(
        "answers"
    )
    assert get_marker("fpgrowth", "five-baskets", **options).mark_text(key).score == 10


def test_maximal_and_closed_sets_count_only_if_written_or_required():
    key = tracer.solve("apriori", "nine-baskets", min_count=2, min_confidence="70%").render(
        "answers"
    )
    text = "\n".join(
        line for line in key.splitlines() if not line.startswith(("Maximal", "Closed"))
    )
    assert get_marker("apriori").mark_text(text).score == 10
    assert get_marker("apriori").mark_text(text + "\nMaximal = {I1, I2, I3}").score < 10
    assert get_marker("apriori", ask="Maximal").mark_text(text).score == 0


def test_wrong_order_is_charged_once():
    text = "F-list: I1, I2, I3, I4, I5 // PatternBase(I2) = {I1}:4"
    verdicts = dict(list_verdicts(text, "fpgrowth"))
    assert (verdicts["Item(1)"], verdicts["PatternBase(I2)"]) == ("wrong", "follows")


@pytest.mark.parametrize("name", ["apriori", "fpgrowth"])
@pytest.mark.parametrize(
    ("table", "detail", "lang"),
    [("gio-hang", "full", "vi"), ("nine-baskets", "exam", "en"), ("golf-en", "full", "en")],
)
def test_own_solution_earns_full_marks(name, table, detail, lang):
    options = {"min_count": 2 if table == "nine-baskets" else 4, "min_confidence": "70%"}
    text = tracer.solve(name, table, **options).render("text", detail=detail, lang=lang)
    report = get_marker(name, table, **options).mark_text(text)
    assert (report.score, report.marks.faults) == (10, [])

"""Apriori and FP-growth against brute force, mlxtend and published working."""

import random
import time
from collections import Counter
from fractions import Fraction
from itertools import combinations

import pandas as pd
import pytest
from mlxtend import frequent_patterns

import tracer
from tests.helpers.exercises import generate_transactions
from tracer.formula.names import SetRule
from tracer.limits import Limits, within

parametrize_algorithms = pytest.mark.parametrize("name", ["apriori", "fpgrowth"])


def solve_lists(name, rows, **options):
    return tracer.solve(name, rows, layout="items", header=False, **options)


def get_family(solution, name):
    return set(map(frozenset, solution[name]))


def list_frequent(solution):
    names = (name for name in solution if name.startswith("Frequent"))
    return {itemset for name in names for itemset in get_family(solution, name)}


def list_rules(solution):
    rules = (value for value in solution.values() if isinstance(value, SetRule))
    return {(frozenset(rule.premise), frozenset(rule.conclusion)) for rule in rules}


def list_subsets(items):
    sizes = range(1, len(items) + 1)
    return [frozenset(subset) for size in sizes for subset in combinations(items, size)]


@parametrize_algorithms
@pytest.mark.parametrize("rules_from", ["all", "maximal"])
def test_results_equal_brute_force(name, rules_from):
    for seed in range(40):
        rng, rows = random.Random(seed), generate_transactions(seed)
        min_support, min_confidence = (
            Fraction(rng.randint(2, 7), 10),
            Fraction(rng.randint(1, 6), 6),
        )
        counts = {X: sum(set(row) >= X for row in rows) for X in list_subsets("abcdef")}
        frequent = {X for X, count in counts.items() if count >= min_support * len(rows)}
        maximal = {X for X in frequent if not any(X < Y for Y in frequent)}
        closed = {X for X in frequent if not any(X < Y and counts[X] == counts[Y] for Y in counts)}
        rules = {
            (X, Z - X)
            for Z in (maximal if rules_from == "maximal" else frequent)
            for X in list_subsets(Z)
            if X < Z and counts[Z] >= min_confidence * counts[X]
        }
        solution = solve_lists(
            name,
            rows,
            min_support=str(min_support),
            min_confidence=str(min_confidence),
            rules_from=rules_from,
            detail=("full", "result")[seed % 2],
        )
        assert list_frequent(solution) == frequent
        assert get_family(solution, "Maximal") == maximal
        assert get_family(solution, "Closed") == closed
        assert list_rules(solution) == rules


@parametrize_algorithms
def test_supports_confidences_and_lifts_equal_mlxtend(name):
    for seed in range(5):
        rows = generate_transactions(seed, row_count=32)  # Every support is exact as a float.
        frame = pd.DataFrame([{item: item in row for item in "abcdef"} for row in rows])
        itemsets = frequent_patterns.apriori(frame, 0.25, use_colnames=True)
        rules = frequent_patterns.association_rules(itemsets, min_threshold=0.61)
        solution = tracer.solve(name, frame, min_support=0.25, min_confidence=0.61)

        def get_value(symbol, *sets, solution=solution):
            arguments = ", ".join(f"{{{', '.join(items)}}}" for items in sets)
            return float(solution[f"{symbol}({arguments})"])

        assert list_frequent(solution) == set(itemsets.itemsets)
        assert [get_value("Support", X) for X in itemsets.itemsets] == list(itemsets.support)
        sides = list(zip(rules.antecedents, rules.consequents, strict=True))
        assert list_rules(solution) == set(sides) != set()
        for symbol, expected in (("Confidence", rules.confidence), ("Lift", rules.lift)):
            assert [get_value(symbol, *pair) for pair in sides] == pytest.approx(list(expected))


def test_both_algorithms_give_one_result():
    for seed in range(10):
        rows = generate_transactions(seed, row_count=60, items="abcdefghij")
        options = {"min_count": 9, "min_confidence": "70%", "detail": "result"}
        keys = {solve_lists(n, rows, **options).render("answers") for n in ("apriori", "fpgrowth")}
        assert len(keys) == 1


def test_candidates_are_those_of_han_and_kamber():
    solution = tracer.solve("apriori", "nine-baskets", min_count=2)
    assert str(solution["Candidates(3)"]) == "{I1, I2, I3}; {I1, I2, I5}"
    text = " ".join(solution.render("text").split())
    assert "gives 6 itemsets, of which 4 are pruned" in text
    assert "│ {I1, I3, I5} │ {I3, I5} │" in text


def test_pattern_bases_are_those_of_han_pei_and_yin():
    solution = tracer.solve("fpgrowth", "five-baskets", min_count=3, item_order="f c a b m p")
    assert {item: str(solution[f"PatternBase({item})"]) for item in "pmbac"} == {
        "p": "{f, c, a, m}:2; {c, b}:1",
        "m": "{f, c, a}:2; {f, c, a, b}:1",
        "b": "{f, c, a}:1; {f}:1; {c}:1",
        "a": "{f, c}:3",
        "c": "{f}:3",
    }
    assert str(solution["ConditionalTree(m)"]) == "{f}:3; {c}:3; {a}:3"


def test_tied_items_are_in_order_of_first_appearance():
    solution = tracer.solve("fpgrowth", "five-baskets", min_count=3)
    assert [solution[f"Item({position})"] for position in range(1, 7)] == list("fcampb")


def test_branching_conditional_tree_is_mined_recursively():
    text = tracer.solve("fpgrowth", "nine-baskets", min_count=2).render("text")
    assert "⟨I2:4, I1:2⟩, ⟨I1:2⟩" in text and "{I1, I2, I3}:2" in text


@parametrize_algorithms
@pytest.mark.parametrize(
    ("threshold", "is_strong"), [("0.67", False), ("2/3", True), ("66,6%", True)]
)
def test_confidence_is_compared_exactly(name, threshold, is_strong):
    solution = solve_lists(
        name, list(map(list, ["ab", "ab", "a", "b", "b"])), min_count=2, min_confidence=threshold
    )
    assert ((frozenset("a"), frozenset("b")) in list_rules(solution)) == is_strong
    assert ("2/3 is just below" in " ".join(solution.render("text").split())) != is_strong


@parametrize_algorithms
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"min_support": "3"}, "--min-count 3"),
        ({"min_support": "0"}, "above 0"),
        ({"min_support": "half"}, "“half”"),
        ({"min_confidence": "120%"}, "--min-confidence needs"),
        ({"min_support": "0.5", "min_count": 2}, "not both"),
    ],
)
def test_bad_threshold_is_named(name, options, message):
    with pytest.raises(tracer.TracerError, match=message):
        tracer.solve(name, "groceries", **options)


@pytest.mark.parametrize(("order", "message"), [("f, c, z", "“z”"), ("f, c", "each frequent item")])
def test_bad_item_order_is_named(order, message):
    with pytest.raises(tracer.TracerError, match=message):
        tracer.solve("fpgrowth", "five-baskets", min_count=3, item_order=order)


@parametrize_algorithms
def test_threshold_above_every_count_gives_no_itemsets(name):
    solution = tracer.solve(name, "groceries", min_count=9, min_confidence=0.5)
    assert list_frequent(solution) == set()
    for detail in ("full", "exam", "brief", "result"):
        assert "No rule reaches" in solution.render("text", detail=detail)


@parametrize_algorithms
@pytest.mark.parametrize(("item_count", "length"), [(40, 40), (400, 12)], ids=["long", "many"])
def test_exploding_support_is_refused_quickly(name, item_count, length):
    rng = random.Random(0)
    rows = [[f"i{n}" for n in rng.sample(range(item_count), length)] for _ in range(300)]
    start = time.process_time()
    with (
        within(Limits(itemsets=10_000)),
        pytest.raises(tracer.TracerError, match="Raise --min-sup"),
    ):
        solve_lists(name, rows, min_count=1, detail="result")
    assert time.process_time() - start < 2


def test_sparse_transactions_are_counted_by_their_subsets():
    rng = random.Random(3)
    rows = [[f"p{item}" for item in rng.sample(range(60), 4)] for _ in range(200)]
    counts = Counter(subset for row in rows for subset in list_subsets(row))
    solution = solve_lists("apriori", rows, min_count=2, detail="result")
    assert list_frequent(solution) == {itemset for itemset, count in counts.items() if count >= 2}


def test_variants_are_shared_with_a_classifier(tmp_path):
    tracer.generate("id3,apriori", like="golf-en").save(tmp_path / "set")
    (path,) = (tmp_path / "set").glob("[0-9]*.csv")
    assert max(map(len, list_frequent(tracer.solve("apriori", path)))) >= 2

"""Follow-through: the itemsets and rules that a student's own earlier lines lead to."""

from collections.abc import Collection, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import count

from msgspec import structs

from tracer.algorithms.apriori import join_by_union, prune_candidates
from tracer.algorithms.itemsets.model import (
    CLOSED,
    MAXIMAL,
    Itemset,
    ItemsetModel,
    build_frequent_name,
    confidence,
    support,
)
from tracer.algorithms.itemsets.rules import find_maximal_and_closed
from tracer.formula.names import Answer, Name, SetFamily, SetRule
from tracer.marking.claims import AnswerClaim, Statement
from tracer.marking.rules import StudentValue
from tracer.marking.runs import Run

_LISTING_SYMBOLS = ("Candidates", "Frequent", "PatternBase", "ConditionalTree")


def find_empty_family(name: Name) -> Answer:
    """Return the answer to `name` where the solution omits it: the family with no sets."""
    return SetFamily(()) if name.symbol in _LISTING_SYMBOLS else None


def encode_family(model: ItemsetModel, family: SetFamily) -> set[Itemset]:
    return set(map(model.encode_set, family))


def list_candidates(model: ItemsetModel, size: int, previous: Collection[Itemset]) -> list[Itemset]:
    """Return the pruned candidates of `size` items that the frequent itemsets `previous` give."""
    if size == 1:
        return [(item,) for item in range(len(model.items))]
    return prune_candidates(join_by_union(previous), previous)


def is_valid_candidate_list(
    model: ItemsetModel, itemsets: Collection[Itemset], size: int, previous: Collection[Itemset]
) -> bool:
    """Return whether `itemsets` are the candidates from `previous`, before or after pruning.

    Courses differ in that, and in the join. Some pair the items of `previous` in every way.
    """
    pruned = set(list_candidates(model, size, previous))
    items = {item for itemset in previous for item in itemset}
    extra = set(itemsets) - pruned
    return pruned <= set(itemsets) and all(len(X) == size > 2 and items >= set(X) for X in extra)


def prune_candidate_claims(
    statements: Sequence[Statement], run: Run, other_runs: Sequence[Run]
) -> list[Statement]:
    """Return `statements`, with each valid list of candidates pruned as the solution's is."""
    answers = {s.name: s.answer for s in statements if isinstance(s, AnswerClaim)}

    def prune_claim(claim: AnswerClaim) -> AnswerClaim:
        model, size = run.model, claim.name.arguments[0]
        assert isinstance(size, int) and isinstance(claim.answer, SetFamily)
        for get_value in (lambda name: None, answers.get):
            previous = _get_level(model, size - 1, get_value)
            if is_valid_candidate_list(model, encode_family(model, claim.answer), size, previous):
                pruned = model.build_family(list_candidates(model, size, previous))
                return structs.replace(claim, answer=pruned)
        return claim

    return [
        prune_claim(s) if isinstance(s, AnswerClaim) and s.name.symbol == "Candidates" else s
        for s in statements
    ]


def _get_level(model: ItemsetModel, size: int, get_student_value: StudentValue) -> set[Itemset]:
    """Return the student's frequent itemsets of `size` items, or else the true ones."""
    family = get_student_value(build_frequent_name(size))
    if isinstance(family, SetFamily):
        return {X for X in encode_family(model, family) if len(X) == size}
    return {X for X in model.frequent if len(X) == size}


def _get_count(model: ItemsetModel, itemset: Itemset, get_student_value: StudentValue) -> int:
    """Return the student's count of `itemset`, or else the true one."""
    value = get_student_value(support.build_name(model.build_set(itemset)))
    if isinstance(value, Decimal):
        return round(value * len(model.transactions))
    return model.count_transactions(itemset)


def derive_answer(model: ItemsetModel, name: Name, get_student_value: StudentValue) -> Answer:
    """Return the family `name` as it follows from the student's earlier lines."""
    if name in (MAXIMAL, CLOSED):
        counts: dict[Itemset, int] = {}
        for size in count(1):
            if not (level := _get_level(model, size, get_student_value)):
                break
            counts |= {
                X: _get_count(model, X, get_student_value) if name == CLOSED else 0 for X in level
            }
        return model.build_family(find_maximal_and_closed(counts)[name == CLOSED])
    argument = name.arguments[0]
    if name.symbol == "ConditionalTree":
        base = get_student_value(Name("PatternBase", (argument,)))
        return _derive_tree(model, base) if isinstance(base, SetFamily) else None
    if name.symbol not in ("Candidates", "Frequent") or not isinstance(argument, int):
        return None
    previous = _get_level(model, argument - 1, get_student_value)
    candidates = list_candidates(model, argument, previous)
    if name.symbol == "Candidates":
        return model.build_family(candidates)
    if isinstance(listed := get_student_value(Name("Candidates", (argument,))), SetFamily):
        candidates = sorted(encode_family(model, listed))
    counts = {X: _get_count(model, X, get_student_value) for X in candidates}
    return model.build_family(X for X in candidates if counts[X] >= model.min_count)


def _derive_tree(model: ItemsetModel, base: SetFamily) -> SetFamily:
    """Return the total of each item that is frequent in the pattern base `base`."""
    totals: dict[Itemset, int] = {}
    for path, path_count in zip(base.sets, base.counts, strict=True):
        for item in model.encode_set(path):
            totals[item,] = totals.get((item,), 0) + path_count
    return model.build_counted_family({X: n for X, n in totals.items() if n >= model.min_count})


def derive_acceptance(
    model: ItemsetModel, rule: SetRule, get_student_value: StudentValue
) -> bool | None:
    """Return whether the student's own itemsets and figures make `rule` a strong rule."""
    itemset = model.encode_set([*rule.premise, *rule.conclusion])
    if model.thresholds.confidence is None:
        return None
    if itemset not in _get_level(model, len(itemset), get_student_value):
        return False
    if model.options.rules_from == "maximal":
        maximal = get_student_value(MAXIMAL)
        true_maximal = find_maximal_and_closed(model.frequent)[0]
        if itemset not in (
            encode_family(model, maximal) if isinstance(maximal, SetFamily) else true_maximal
        ):
            return False
    value = get_student_value(confidence.build_name(rule.premise, rule.conclusion))
    if isinstance(value, Decimal):
        return Fraction(value) >= model.thresholds.confidence.value
    premise_count = _get_count(model, model.encode_set(rule.premise), get_student_value)
    itemset_count = _get_count(model, itemset, get_student_value)
    return itemset_count >= model.thresholds.confidence.value * premise_count

"""Typical mistakes in supports, confidences and lifts, and in lists of itemsets and rules."""

from itertools import combinations

from tracer.algorithms.fpgrowth.algorithm import FpGrowthModel
from tracer.algorithms.itemsets.model import (
    CLOSED,
    MAXIMAL,
    Itemset,
    ItemsetModel,
    confidence,
    lift,
    support,
)
from tracer.algorithms.itemsets.rules import find_maximal_and_closed
from tracer.formula.expressions import Term, convert_to_formula
from tracer.formula.names import Answer, Name, SetFamily, SetRule, SetValue
from tracer.marking.plugins.itemsets.derivation import encode_family, list_candidates
from tracer.marking.rules import FaultyMethods

FAULTY_METHODS = FaultyMethods()


def _count_items(model: ItemsetModel, *sets: SetValue) -> Term:
    return convert_to_formula(
        model.count_transactions(model.encode_set(i for X in sets for i in X))
    )


@FAULTY_METHODS.register(support, "fpgrowth.mistake_one_path")
def treat_branches_as_path(model: ItemsetModel, X: SetValue) -> Term:
    count = _count_as_one_path(model, model.encode_set(X))
    return None if count is None else convert_to_formula(count) / len(model.transactions)


@FAULTY_METHODS.register(support, "itemsets.mistake_miscount")
def miscount_transactions(model: ItemsetModel, X: SetValue) -> Term:
    return [(_count_items(model, X) + error) / len(model.transactions) for error in (-1, 1)]


@FAULTY_METHODS.register(support, "itemsets.mistake_over_items")
def divide_by_item_count(model: ItemsetModel, X: SetValue) -> Term:
    return _count_items(model, X) / len(model.items)


@FAULTY_METHODS.register(confidence, "itemsets.mistake_reverse_rule")
def divide_by_conclusion(model: ItemsetModel, X: SetValue, Y: SetValue) -> Term:
    return _count_items(model, X, Y) / _count_items(model, Y)


@FAULTY_METHODS.register(confidence, "itemsets.mistake_support_as_confidence")
def divide_by_all_transactions(model: ItemsetModel, X: SetValue, Y: SetValue) -> Term:
    return _count_items(model, X, Y) / len(model.transactions)


@FAULTY_METHODS.register(confidence, "itemsets.mistake_upside_down")
def invert_confidence(model: ItemsetModel, X: SetValue, Y: SetValue) -> Term:
    return _count_items(model, X) / _count_items(model, X, Y)


@FAULTY_METHODS.register(lift, "itemsets.mistake_lift_premise")
def divide_by_premise_support(model: ItemsetModel, X: SetValue, Y: SetValue) -> Term:
    return confidence(model, X, Y) / support(model, X)


@FAULTY_METHODS.register(lift, "itemsets.mistake_lift_counts")
def divide_by_conclusion_count(model: ItemsetModel, X: SetValue, Y: SetValue) -> Term:
    return confidence(model, X, Y) / _count_items(model, Y)


def _count_as_one_path(model: ItemsetModel, itemset: Itemset) -> int | None:
    """Return the count of `itemset` if its last item's conditional tree is read as a path."""
    if (
        not isinstance(model, FpGrowthModel)
        or len(itemset) < 3
        or not set(itemset) <= set(model.order)
    ):
        return None
    suffix = max(itemset, key=model.order.index)
    pairs = (tuple(sorted((item, suffix))) for item in itemset if item != suffix)
    count = min(map(model.count_transactions, pairs))
    return count if count >= model.min_count else None


def diagnose_answer(model: ItemsetModel, name: Name, answer: Answer) -> str | None:
    """Return the catalogue key of the cause of the wrong `answer` to `name`, or None."""
    if isinstance(answer, SetRule):
        return _diagnose_rule(model, answer)
    if not isinstance(answer, SetFamily):
        return None
    itemsets, argument = encode_family(model, answer), next(iter(name.arguments), None)
    if name in (MAXIMAL, CLOSED):
        return _diagnose_summary(model, name, itemsets)
    if isinstance(argument, int):
        previous = [X for X in model.frequent if len(X) == argument - 1]
        candidates = set(list_candidates(model, argument, previous))
        if name.symbol == "Frequent":
            return _diagnose_level(model, itemsets, candidates)
        return "apriori.mistake_not_joined" if itemsets >= candidates else "apriori.mistake_missing"
    if name.symbol == "ConditionalTree":
        is_kept = min(answer.counts, default=model.min_count) < model.min_count
        return "fpgrowth.mistake_not_dropped" if is_kept else None
    assert isinstance(model, FpGrowthModel)
    (suffix,) = model.encode_set([str(argument)])
    if suffix not in model.order:
        return "fpgrowth.mistake_infrequent_item"
    paths = {tuple(sorted(path)) for path in model.tree.get_pattern_base(suffix)}
    if itemsets == paths:
        return "fpgrowth.mistake_path_counts"
    return "fpgrowth.mistake_missing_path" if itemsets < paths else None


def _diagnose_level(model: ItemsetModel, itemsets: set[Itemset], candidates: set[Itemset]) -> str:
    extra, missing = (
        itemsets - model.frequent.keys(),
        (candidates & model.frequent.keys()) - itemsets,
    )
    if extra and all(_count_as_one_path(model, X) for X in extra):
        return "fpgrowth.mistake_one_path"
    if any(S and S not in model.frequent for X in extra for S in combinations(X, len(X) - 1)):
        return "itemsets.mistake_unpruned"
    share = model.thresholds.support
    is_rounded = share and (share.value * len(model.transactions)).denominator > 1
    just_below = {X for X in candidates if model.count_transactions(X) == model.min_count - 1}
    if extra:
        return (
            "itemsets.mistake_rounded_down"
            if is_rounded and extra == just_below
            else "itemsets.mistake_infrequent"
        )
    at_threshold = {X for X in candidates if model.frequent.get(X) == model.min_count}
    return "itemsets.mistake_strict" if missing == at_threshold else "itemsets.mistake_missing"


def _diagnose_summary(model: ItemsetModel, name: Name, itemsets: set[Itemset]) -> str:
    maximal, closed = map(set, find_maximal_and_closed(model.frequent))
    longest_size = max(map(len, model.frequent), default=0)
    if name == MAXIMAL and itemsets == {X for X in model.frequent if len(X) == longest_size}:
        return "itemsets.mistake_longest"
    if itemsets in (maximal, closed):
        return "itemsets.mistake_maximal_or_closed"
    if itemsets - model.frequent.keys():
        return "itemsets.mistake_infrequent"
    if itemsets - (maximal if name == MAXIMAL else closed):
        return f"itemsets.mistake_not_{name.symbol.lower()}"
    return "itemsets.mistake_missing"


def _diagnose_rule(model: ItemsetModel, rule: SetRule) -> str:
    itemset, threshold = (
        model.encode_set([*rule.premise, *rule.conclusion]),
        model.thresholds.confidence,
    )
    assert threshold
    if itemset not in model.frequent:
        return "itemsets.mistake_rule_infrequent"
    margin = (
        model.frequent[itemset] - threshold.value * model.frequent[model.encode_set(rule.premise)]
    )
    if margin < 0:
        return "itemsets.mistake_rule_weak"
    if (model.encode_set(rule.premise), model.encode_set(rule.conclusion)) not in model.rules:
        return "itemsets.mistake_rule_not_maximal"
    return "itemsets.mistake_rule_strong" if margin else "itemsets.mistake_strict"

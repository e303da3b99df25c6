"""What follows from the frequent itemsets: the maximal and closed ones, and association rules."""

from collections.abc import Collection, Hashable, Iterator, Mapping
from fractions import Fraction
from itertools import combinations, groupby

from tracer import limits
from tracer.algorithms.itemsets.model import (
    CLOSED,
    MAXIMAL,
    Itemset,
    ItemsetModel,
    build_frequent_name,
    confidence,
    lift,
)
from tracer.errors import TracerError
from tracer.event_log.events import Conclusion, Event, LogEntry
from tracer.event_log.recorder import Recorder
from tracer.formula.names import SetRule

_COMBINATIONS_PER_RULE = 8
"""The cost of trying one rule, in the units of `Limits.combinations`."""


class FrequentCounted(Event, frozen=True, tag="frequent-counted"):
    """The count of each set in Frequent(`size`), in the same order."""

    is_result = True

    size: int
    counts: tuple[int, ...]


def record_frequent(
    model: ItemsetModel, level: Mapping[Itemset, int], size: int, recorder: Recorder
) -> None:
    """Record `level`, the frequent itemsets of `size` items. Only the first may be empty."""
    if level or size == 1:
        recorder.record_event(Conclusion(build_frequent_name(size), model.build_family(level)))
        recorder.record_event(FrequentCounted(size, tuple(level.values())))


def group_by_size(counts: Mapping[Itemset, int]) -> dict[int, dict[Itemset, int]]:
    """Return `counts` for each size of itemset, in dictionary order."""
    itemsets = sorted(sorted(counts), key=len)
    return {size: {X: counts[X] for X in level} for size, level in groupby(itemsets, len)}


def find_supersets[Item: Hashable](
    counts: Mapping[tuple[Item, ...], int],
) -> dict[tuple[Item, ...], tuple[Item, ...]]:
    """Return the most frequent proper superset in `counts` of each itemset that has one."""
    supersets: dict[tuple[Item, ...], tuple[Item, ...]] = {}
    for itemset, count in counts.items():
        for subset in combinations(itemset, len(itemset) - 1):
            if subset not in supersets or count > counts[supersets[subset]]:
                supersets[subset] = itemset
    return supersets


def find_maximal_and_closed(frequent: Mapping[Itemset, int]) -> tuple[list[Itemset], list[Itemset]]:
    """Return the itemsets with no frequent superset, and those with none of the same count."""
    supersets = find_supersets(frequent)
    maximal = [X for X in frequent if X not in supersets]
    closed = [X for X in frequent if X not in supersets or frequent[supersets[X]] < frequent[X]]
    return maximal, closed


def summarize_itemsets(model: ItemsetModel, recorder: Recorder) -> None:
    """Record the maximal and closed itemsets of `model`, and its rules if they are requested."""
    maximal, closed = find_maximal_and_closed(model.frequent)
    recorder.record_event(Conclusion(MAXIMAL, model.build_family(maximal)))
    recorder.record_event(Conclusion(CLOSED, model.build_family(closed)))
    if threshold := model.thresholds.confidence:
        sources = maximal if model.options.rules_from == "maximal" else model.frequent
        generate_rules(model, sources, threshold.value, recorder)


def generate_rules(
    model: ItemsetModel, itemsets: Collection[Itemset], min_confidence: Fraction, recorder: Recorder
) -> None:
    """Split each of `itemsets` into X → Y in every way, and keep those with `min_confidence`."""
    current_limits, counts = limits.get_limits(), model.frequent
    rule_count = sum(2 ** len(itemset) - 2 for itemset in itemsets)
    if rule_count * _COMBINATIONS_PER_RULE > current_limits.combinations:
        raise TracerError("itemsets.too_many_splits", count=rule_count)
    numerator, denominator = min_confidence.as_integer_ratio()
    for itemset in itemsets:
        limits.report_progress()
        for X, Y in split_itemset(itemset):
            recorder.record_lazily(_build_confidence, model, X, Y)
            if counts[itemset] * denominator >= numerator * counts[X]:
                model.rules.append((X, Y))
        if len(model.rules) > current_limits.itemsets:
            raise TracerError("itemsets.too_many_rules", most=current_limits.itemsets)
    rules = [SetRule(model.build_set(X), model.build_set(Y)) for X, Y in model.rules]
    recorder.record_events(Conclusion(None, rule) for rule in rules)
    recorder.record_lazily(lambda: (lift(model, rule.premise, rule.conclusion) for rule in rules))


def split_itemset(itemset: Itemset) -> Iterator[tuple[Itemset, Itemset]]:
    """Yield each non-empty proper subset of `itemset` with the remaining items."""
    for size in range(1, len(itemset)):
        remainders = reversed(list(combinations(itemset, len(itemset) - size)))
        yield from zip(combinations(itemset, size), remainders, strict=True)


def _build_confidence(model: ItemsetModel, X: Itemset, Y: Itemset) -> list[LogEntry]:
    return [confidence(model, model.build_set(X), model.build_set(Y))]

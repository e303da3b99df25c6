"""Apriori: find the frequent itemsets level by level, since their subsets must be frequent too."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import batched, combinations, groupby
from math import comb
from typing import Literal

from tracer import limits
from tracer.algorithms.base import Algorithm
from tracer.algorithms.itemsets.difficulty import measure_difficulty
from tracer.algorithms.itemsets.model import QUANTITY_TYPES, Counts, Itemset, ItemsetModel, support
from tracer.algorithms.itemsets.rules import FrequentCounted, record_frequent, summarize_itemsets
from tracer.algorithms.itemsets.thresholds import ItemsetOptions
from tracer.errors import TracerError
from tracer.event_log.events import Event, Finding, LogEntry
from tracer.event_log.recorder import Recorder
from tracer.formula.names import Name, SetValue
from tracer.table.model import Table
from tracer.table.options import TableRequirements

_COMBINATIONS_PER_CANDIDATE, _ROWS_PER_COMBINATION = 4, 4_000
"""The cost of counting one candidate, in the units of `Limits.combinations`."""


class AprioriOptions(ItemsetOptions, frozen=True, kw_only=True):
    catalogue = "apriori"

    join: Literal["prefix", "union"] = "prefix"


class ItemsetsJoined(Event, frozen=True, tag="itemsets-joined"):
    """The join that gives the candidates of `size` items."""

    size: int
    pruned: tuple[tuple[SetValue, SetValue], ...]
    """Each itemset that is not a candidate, with its subset that is not frequent."""


def run_apriori(table: Table, options: AprioriOptions, recorder: Recorder) -> ItemsetModel:
    model = ItemsetModel(table, options)
    model.require_no_long_itemset()
    k = 1
    C: list[Itemset] = [(item,) for item in range(len(model.items))]
    while C:
        recorder.record_lazily(_build_candidate_entries, model, C)
        L = select_frequent(model, C)
        record_frequent(model, L, k, recorder)
        model.frequent |= L
        _require_small_join(model, L)
        # Both joins leave the same candidates after pruning, so only the working differs.
        k, C = k + 1, prune_candidates(join_by_prefix(L), L)
        recorder.record_lazily(_build_join_entries, model, L, k, options.join)
    summarize_itemsets(model, recorder)
    return model


def join_by_prefix(L: Collection[Itemset]) -> Iterator[Itemset]:
    """Yield the union of each two itemsets in `L` that differ only in their last item."""
    for prefix, siblings in groupby(sorted(L), lambda itemset: itemset[:-1]):
        limits.report_progress()
        for last_items in combinations([itemset[-1] for itemset in siblings], 2):
            yield prefix + last_items


def join_by_union(L: Collection[Itemset]) -> list[Itemset]:
    """Return the union of each two itemsets in `L` that differ in any one item."""
    extensions: dict[Itemset, list[int]] = defaultdict(list)
    for itemset in L:
        for index, item in enumerate(itemset):
            extensions[itemset[:index] + itemset[index + 1 :]].append(item)
    unions = {
        tuple(sorted(shared_items + pair))
        for shared_items, items in extensions.items()
        for pair in combinations(items, 2)
    }
    return sorted(unions)


def prune_candidates(joined: Iterable[Itemset], L: Collection[Itemset]) -> list[Itemset]:
    """Return the `joined` itemsets whose subsets of one item fewer are all in `L`."""
    contains_all = set(L).issuperset
    return [X for X in joined if contains_all(combinations(X, len(X) - 1))]


def select_frequent(model: ItemsetModel, C: list[Itemset]) -> Counts:
    """Return the candidates in `C` that reach the minimum support, with their counts."""
    L: Counts = {}
    count_transactions = model.create_counter(C)
    for batch in batched(C, 2_000, strict=False):
        counts = zip(batch, map(count_transactions, batch), strict=True)
        L |= {X: count for X, count in counts if count >= model.min_count}
        model.require_few_itemsets(len(model.frequent) + len(L))
    return L


def build_candidates_name(size: int) -> Name:
    return Name("Candidates", (size,))


def _require_small_join(model: ItemsetModel, L: Counts) -> None:
    """Raise `TracerError` if joining `L` gives too many candidates to count."""
    count = sum(comb(size, 2) for size in Counter(X[:-1] for X in L).values())
    cost = _COMBINATIONS_PER_CANDIDATE + len(model.transactions) // _ROWS_PER_COMBINATION
    if count * cost > limits.get_limits().combinations:
        raise TracerError("apriori.too_many_candidates", count=count)


def _build_candidate_entries(model: ItemsetModel, C: list[Itemset]) -> Iterator[LogEntry]:
    if len(C) > limits.get_limits().events:
        raise TracerError("errors.too_long")
    candidates = model.build_family(C)
    yield Finding(build_candidates_name(len(C[0])), candidates)
    yield from (support(model, X) for X in candidates)


def _build_join_entries(model: ItemsetModel, L: Counts, k: int, join: str) -> Iterator[LogEntry]:
    pruned = []
    for X in join_by_prefix(L) if join == "prefix" else join_by_union(L):
        if subset := next((S for S in combinations(X, k - 1) if S not in L), None):
            pruned.append((model.build_set(X), model.build_set(subset)))
    yield ItemsetsJoined(k, tuple(pruned))


ALGORITHM = Algorithm(
    name="apriori",
    title="apriori.title",
    learn=run_apriori,
    predict=None,
    options=AprioriOptions,
    requirements=TableRequirements(has_target=False, transactions=True),
    events=(ItemsetsJoined, FrequentCounted),
    quantity_types=QUANTITY_TYPES,
    view="apriori",
    measure_difficulty=measure_difficulty,
)

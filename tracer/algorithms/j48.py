"""J48, Weka's C4.5: the gain ratio, with the further rules that reproduce Weka's trees."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import compress
from typing import Annotated, Any, ClassVar, Literal

from msgspec import Meta, structs

from tracer.algorithms.counts import count
from tracer.algorithms.gain_ratio import (
    RATIO_QUANTITY_TYPES,
    GainRatioStrategy,
    GainsScreened,
    compute_masked_average,
    split_info,
    trace_screening,
)
from tracer.algorithms.id3 import GAIN_QUANTITY_TYPES, MEASURED_IN_BITS, gain
from tracer.algorithms.trees.algorithm import define_tree_algorithm
from tracer.algorithms.trees.binary_splits import (
    BinarySplitSearched,
    trace_search,
)
from tracer.algorithms.trees.events import (
    AttributeRejected,
    BranchSizeBounded,
    RejectionReason,
    SubtreeCollapsed,
    UncollapsedTree,
)
from tracer.algorithms.trees.options import Pruning, TreeOptions
from tracer.algorithms.trees.prediction import probability
from tracer.algorithms.trees.selection import record_split, score_tests
from tracer.algorithms.trees.strategy import Node
from tracer.algorithms.trees.thresholds import Cut
from tracer.algorithms.trees.tracing import TreeTracer, build_split_event
from tracer.algorithms.trees.tree import Leaf, Reason, Tree, count_errors
from tracer.event_log.events import LogEntry
from tracer.event_log.recorder import Recorder
from tracer.formula.expressions import Number, Term, log2, proportion
from tracer.formula.quantities import Quantity, define_quantity, estimate_value
from tracer.table.class_counts import ClassCounts
from tracer.table.conditions import Condition, Subset, Test, get_test_attribute
from tracer.table.model import Table
from tracer.table.options import TableRequirements
from tracer.table.row_subset import Amount, Counts, RowSubset
from tracer.table.split_policy import SortedValues
lazy from tracer.algorithms.trees.levelwise.splits import LevelSplits

EPSILON = 1e-6
"""Weka treats numbers that differ by less than this as equal."""
SLACK = 0.001
_MAX_ROWS_WITH_EXACT_WEIGHTS = 100  # Fractions are easier to read, and floats are faster.


class J48Options(TreeOptions, frozen=True, kw_only=True):
    missing: Literal["fractional"] = "fractional"
    prune: Pruning = "error"
    min_branch: Annotated[int, Meta(ge=1)] = 2


def compute_penalty(cut_count: Term, size: Term) -> Term:
    return log2(cut_count) / size


@define_quantity(
    "Penalty", "subset", "test", id="penalty", is_count_based=False, **MEASURED_IN_BITS
)
def penalty(S: RowSubset[J48], A: Test) -> Term:
    """Return log₂(number of cuts of `A`) / |`S`|, which J48 subtracts from a numeric gain."""
    return compute_penalty(
        Number(S.policy.search_splits(S, get_test_attribute(A)).cut_count), count(S)
    )


@define_quantity("NetGain", "subset", "test", id="net_gain", is_count_based=False, is_carried=True)
def net_gain(S: RowSubset[J48], A: Test) -> Term:
    return gain(S, A) - penalty(S, A)


def get_adjusted_gain(rows: Node, test: Test) -> Term:
    """Return the net gain of `test` if its attribute is numeric, and otherwise its gain."""
    is_numeric = rows.table.attributes_by_name[get_test_attribute(test)].is_numeric
    return net_gain(rows, test) if is_numeric else gain(rows, test)


@define_quantity(
    "GainRatio",
    "subset",
    "test",
    id="net_gain_ratio",
    aliases=("GR", "Ratio"),
    is_count_based=False,
    is_carried=True,
)
def net_gain_ratio(S: RowSubset[J48], A: Test) -> Term:
    return proportion(get_adjusted_gain(S, A), split_info(S, A))


class TolerantSortedValues(SortedValues):
    """Sorted values in which a value less than `EPSILON` above a threshold is not above it."""

    def count_up_to(self, threshold: str | float) -> int:
        limit = float(threshold)
        return bisect_left(self.floats, EPSILON, key=lambda value: value - limit)

    def find_threshold(self, cut: Cut) -> str:
        """Return the largest value that is not above the midpoint of `cut`.

        Of values that differ by less than `EPSILON`, return the one that occurs first in the table.
        """
        floats = self.floats
        highest = lowest = self.count_up_to((floats[cut.low] + floats[cut.high]) / 2) - 1
        while lowest and floats[lowest] - floats[lowest - 1] < EPSILON:
            lowest -= 1
        if lowest == highest:
            return str(self.values[highest])
        best, *later_ranks = sorted(range(lowest, highest + 1), key=self._row_order.__getitem__)
        for rank in later_ranks:
            if floats[rank] - floats[best] >= EPSILON:
                best = rank
        return str(self.values[best])

    @cached_property
    def _row_order(self) -> dict[int, int]:
        """By rank, the position of each value in order of first appearance."""
        order = dict.fromkeys([*self.column.codes, *range(len(self.values))])
        return {self.rank_by_code[code]: position for position, code in enumerate(order)}


class J48Tracer(TreeTracer["J48"]):
    def trace_attribute(self, rows: RowSubset[J48], attribute: str) -> Iterator[LogEntry]:
        reason = rows.policy.get_rejection_reason(rows, attribute)
        if rows.has_binary_split(attribute):
            known_size = rows.select_known(attribute).size
            min_size = round(rows.policy.get_min_branch_size(known_size) + EPSILON, 9)
            yield BranchSizeBounded(rows.subset, attribute, known_size, min_size)
            yield from trace_search(rows, attribute)
        if reason != "no_cut":
            yield build_split_event(rows, rows.resolve_test(attribute))
        if reason in (None, "no_net_gain"):
            yield net_gain(rows, attribute) if reason else net_gain_ratio(rows, attribute)
        if reason:
            yield AttributeRejected(rows.subset, attribute, reason)


class J48(GainRatioStrategy):
    score = net_gain_ratio
    criterion = gain
    scores_known_rows = handles_missing_in_instances = raises_subtrees = True
    min_gap = 1e-5
    threshold_tolerance = EPSILON
    min_improvement, margin = EPSILON, 10 * EPSILON
    sorted_values_type = TolerantSortedValues
    tracer: ClassVar[TreeTracer[Any]] = J48Tracer()

    def __init__(self, table: Table, options: J48Options) -> None:
        super().__init__(table, options)
        self.min_branch = options.min_branch
        self.min_rows = max(self.min_rows, 2 * self.min_branch) - EPSILON
        self.has_exact_weights = table.example_count <= _MAX_ROWS_WITH_EXACT_WEIGHTS
        target = table.target
        class_codes = dict.fromkeys([*range(target.declared), *target.codes])
        self.classes = tuple(target.values[code] for code in class_codes)
        self.many_valued = {
            column.name
            for column in table.attributes
            if not column.is_numeric and len(column.values) > 0.3 * table.example_count - EPSILON
        }
        if len(self.many_valued) == len(table.attributes):
            self.many_valued = set()
        self._labels: dict[Counts, str] = {}

    # The selection rule. A term is a number for one node, or an array for a level of nodes.

    def is_acceptable(self, attribute: str, net_gain: Term, branch_sizes: Sequence[Term]) -> Term:
        """Return whether a test on `attribute` with `net_gain` and `branch_sizes` qualifies."""
        if self.table.attributes_by_name[attribute].is_numeric:
            return net_gain >= EPSILON
        return sum(size > self.min_branch - EPSILON for size in branch_sizes) >= 2

    def screen_gains(self, gains: Mapping[str, Term], accepted: Sequence[Term]) -> list[Term]:
        """Return which of `gains` are `accepted`, and within `SLACK` of the average or above it."""
        is_averaged = [
            is_accepted & (attribute not in self.many_valued)
            for attribute, is_accepted in zip(gains, accepted, strict=True)
        ]
        min_gain = compute_masked_average(gains.values(), is_averaged) - SLACK
        has_average = sum(is_averaged) > 0
        return [
            is_accepted & has_average & (value >= min_gain)
            for value, is_accepted in zip(gains.values(), accepted, strict=True)
        ]

    def choose_test(self, rows: Node, attributes: Sequence[str], recorder: Recorder) -> Test | None:
        recorder.record_lazily(self.tracer.trace_candidates, rows, attributes)
        accepted = [name for name in attributes if not self.get_rejection_reason(rows, name)]
        gains = {name: self._estimate_net_gain(rows, name) for name in accepted}
        if not (passed := list(compress(gains, self.screen_gains(gains, [True] * len(gains))))):
            return None
        recorder.record_lazily(
            lambda: trace_screening(
                rows,
                {name: get_adjusted_gain(rows, name) for name in gains},
                passed,
                self.many_valued,
            )
        )
        ratios = [gains[name] / split_info(rows.get_class_counts(name), name) for name in passed]
        best_tests = [rows.resolve_test(passed[index]) for index in find_running_best(ratios)]
        if not best_tests:
            return None
        return record_split(rows, score_tests(rows, passed), best_tests, recorder)

    def score_level(self, splits: LevelSplits) -> tuple[Term, Term]:
        counts, names = splits.class_counts, self.table.attributes_by_name
        gains = compute_net_gain(counts, splits.cut_counts)
        accepted = [
            splits.has_test[index]
            & self.is_acceptable(name, gains[index], [part.size[index] for part in counts.parts])
            for index, name in enumerate(names)
        ]
        passes = self.screen_gains(dict(zip(names, gains, strict=True)), accepted)
        ratios = proportion(gains, split_info(counts, None))
        return ratios, (ratios > EPSILON) & passes

    def get_rejection_reason(self, rows: Node, attribute: str) -> RejectionReason | None:
        """Return why `attribute` has no acceptable test for `rows`, or None if it has one."""
        is_numeric = rows.has_binary_split(attribute)
        if is_numeric and not self.search_splits(rows, attribute).best_tests:
            return "no_cut"
        sizes = [part.size for part in rows.get_class_counts(attribute).parts]
        if self.is_acceptable(attribute, self._estimate_net_gain(rows, attribute), sizes):
            return None
        return "no_net_gain" if is_numeric else "small_branches"

    def _estimate_net_gain(self, rows: Node, attribute: str) -> float:
        is_numeric = rows.has_binary_split(attribute)
        cut_count = self.search_splits(rows, attribute).cut_count if is_numeric else 1
        return float(compute_net_gain(rows.get_class_counts(attribute), cut_count))

    def list_averaged_gains(self, rows: Node) -> list[Quantity]:
        return [
            get_adjusted_gain(rows, name)
            for name in filter(rows.is_divided_by, self.table.attributes_by_name)
            if not self.get_rejection_reason(rows, name) and name not in self.many_valued
        ]

    def get_stop_reason(self, rows: Node) -> Reason | None:
        is_almost_pure = rows.size - max(rows.counts) < EPSILON
        return super().get_stop_reason(rows) or ("no_test" if is_almost_pure else None)

    def get_min_branch_size(self, known_size: Amount) -> float:
        size = 0.1 * known_size / len(self.classes)
        return (self.min_branch if size < self.min_branch + EPSILON else min(size, 25)) - EPSILON

    def create_threshold_test(self, attribute: str, cut: Cut) -> Condition:
        """Return the test at the table's largest value that is not above the midpoint of `cut`."""
        values = self.get_sorted_values(self.table.attributes_by_name[attribute])
        assert isinstance(values, TolerantSortedValues)
        return Condition(attribute, "<=", (values.find_threshold(cut),))

    def resolve_near_ties(self, rows: Node, tests: list[Condition]) -> list[Condition]:
        return [
            tests[self.find_best_float_index([estimate_value(gain(rows, test)) for test in tests])]
        ]

    def find_best_float_index(self, scores: list[float]) -> int:
        return next(iter(find_running_best(scores)), 0)

    def get_label(self, rows: Node) -> str:
        if rows.counts not in self._labels:
            votes = self.count_votes(rows)
            self._labels[rows.counts] = max(votes, key=votes.__getitem__)
        return self._labels[rows.counts]

    def count_votes(self, rows: Node) -> dict[str, Amount]:
        largest = max(rows.counts)
        counts = ((name, rows.get_class_count(name)) for name in self.classes)
        return {name: largest if largest - n < EPSILON else n for name, n in counts if n}

    def postprocess_tree(self, tree: Tree, recorder: Recorder) -> Tree:
        events: list[SubtreeCollapsed] = []
        collapsed_tree, _ = _collapse_tree(tree, Subset(), events)
        if events:
            recorder.record_lazily(lambda: [UncollapsedTree(tree), *events])
        return collapsed_tree


def compute_net_gain(counts: ClassCounts, cut_count: Term) -> Term:
    """Return the gain of the split in `counts`, less the penalty for `cut_count` cuts."""
    return gain(counts, None) - compute_penalty(cut_count, counts.size)


def find_running_best(scores: Sequence[float]) -> list[int]:
    """Return the index of the best of `scores` as Weka finds it, then those of later ties.

    The best so far starts at zero, and is replaced only by a score more than `EPSILON` above it.
    """
    best_indices, best_score = [], 0.0
    for index, score in enumerate(scores):
        if score - best_score > EPSILON:
            best_indices, best_score = [index], score
        elif best_indices and abs(score - best_score) <= EPSILON:
            best_indices.append(index)
    return best_indices


def _collapse_tree(
    tree: Tree, subset: Subset, events: list[SubtreeCollapsed]
) -> tuple[Tree, Amount]:
    """Replace each subtree of `tree` that saves no training errors with a leaf, adding `events`.

    Return the new tree, and the training errors of the original leaves.
    """
    leaf_errors = count_errors(tree.counts)
    if isinstance(tree, Leaf):
        return tree, leaf_errors
    first_event_index, branches = len(events), []
    subtree_errors: Amount = 0
    for condition, child in tree.branches:
        child, child_errors = _collapse_tree(child, subset.append_condition(condition), events)
        branches.append((condition, child))
        subtree_errors += child_errors
    if subtree_errors < leaf_errors - SLACK:
        return structs.replace(tree, branches=tuple(branches)), subtree_errors
    events[first_event_index:] = [SubtreeCollapsed(subset, leaf_errors, tree.label)]
    return Leaf(tree.counts, tree.label, "pruned"), subtree_errors


ALGORITHM = define_tree_algorithm(
    "j48",
    J48,
    J48Options,
    (*GAIN_QUANTITY_TYPES, *RATIO_QUANTITY_TYPES, penalty, net_gain, net_gain_ratio),
    (
        BinarySplitSearched,
        GainsScreened,
        BranchSizeBounded,
        AttributeRejected,
        SubtreeCollapsed,
        UncollapsedTree,
    ),
    title="j48.title",
    requirements=TableRequirements(numbers="unless-codes"),
    prediction_types=(probability,),
)

"""The best test on each attribute at each node of a level, and the test that each node takes."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from tracer.algorithms.trees.binary_splits import BinarySplitStrategy
from tracer.algorithms.trees.levelwise.grouping_scan import (
    GroupingCandidates,
    find_near_best_groupings,
)
from tracer.algorithms.trees.levelwise.ties import find_exact_ties, find_fractional_ties
from tracer.algorithms.trees.strategy import TreeStrategy
from tracer.algorithms.trees.vectorized.level import (
    FIXED_POINT_SCALE,
    Array,
    FixedPointLevel,
    Level,
)
from tracer.algorithms.trees.vectorized.threshold_scan import CutCandidates, find_near_best_cuts
from tracer.formula.quantities import TIE_TOLERANCE, QuantityType
from tracer.table.class_counts import ClassCounts

NO_TEST = -1
_MAX_BRANCH_SHARE = 1 - 1e-6  # Above it, a gain ratio divides by too small a split information.


class _Tests(NamedTuple):
    """Candidate tests, with one entry per test in each array."""

    attribute_index: Array
    node: Array
    first: Array
    """For a binary test, the highest rank or the mask of values in its first branch."""
    score: Array
    parts: Array


class LevelSplits:
    """The candidate tests of a level. Its arrays are indexed by attribute and node."""

    def __init__(self, level: Level, strategy: TreeStrategy) -> None:
        self.level, self.strategy = level, strategy
        columns = level.columns
        shape = len(columns.attributes), len(level.nodes)
        self.is_ambiguous = np.zeros(shape[1], bool)
        """The nodes where floats are ambiguous, which the strategy must decide one at a time."""
        self.has_test: Array = np.zeros(shape, bool)
        """Whether the attribute has a test that divides the node."""
        self.cut_counts = np.ones(shape)
        """The number of cuts that were compared; 1 for a categorical attribute."""
        self.sides = np.zeros((2, *shape), np.intp)
        """For a binary test, the ranks on either side of its cut, or its two masks of values."""
        width = 2 if strategy.groups_values else max(columns.max_value_count, 2)
        self.parts = np.zeros((*shape, width, columns.class_count), level.count_dtype)
        """The counts, by attribute, node, branch and class."""
        self.is_divided = np.zeros(shape[1], bool)
        """Whether any attribute has two values at the node, even if it has no admissible test."""
        if isinstance(strategy, BinarySplitStrategy):
            if columns.numeric:
                self._scan_cuts(strategy)
            if columns.categorical and strategy.groups_values:
                self._scan_groupings(strategy)
        if columns.categorical and not strategy.groups_values:
            self._count_multiway_branches()
        self.is_divided |= self.has_test.any(axis=0)
        if type(level) is FixedPointLevel:
            largest_shares = self.parts.sum(axis=3).max(axis=2) / FIXED_POINT_SCALE
            is_unbalanced = (self.has_test & (largest_shares > _MAX_BRANCH_SHARE)).any(axis=0)
            self.is_ambiguous |= is_unbalanced | level.has_negligible_row

    def select_best_attributes(self) -> Array:
        """Return the index of the attribute that each node takes, or `NO_TEST`."""
        with np.errstate(invalid="ignore"):  # Where an attribute has no known value.
            scores, is_eligible = self.strategy.score_level(self)
        scores = np.where(is_eligible, self.strategy.direction * scores, -np.inf)
        min_score = scores.max(axis=0) - self.strategy.margin
        near_best = np.logical_and(is_eligible, scores >= min_score)
        may_be_blocked = near_best & (scores < min_score + self.strategy.min_improvement)
        near_best |= np.logical_and(is_eligible, may_be_blocked.any(axis=0))
        return self.select_attributes(self.strategy.score, scores, near_best)

    def select_attributes(self, measure: QuantityType, scores: Array, near_best: Array) -> Array:
        """Return each node's best attribute by `measure`, among those marked in `near_best`."""
        node, attribute_index = near_best.T.nonzero()
        index = attribute_index, node
        tests = _Tests(*index, self.sides[0][index], scores[index], self.parts[index])
        winners = self._find_winners(measure, tests, node)
        attribute_indices = np.full(len(self.is_ambiguous), NO_TEST)
        attribute_indices[node[winners]] = attribute_index[winners]
        return attribute_indices

    def _find_winners(self, measure: QuantityType, tests: _Tests, run: Array) -> Array:
        """Return the index of each run's winner: the strategy's float choice, or else the first.

        A run is the `tests` for one choice, which have the same value in `run`. If they do not
        all tie exactly with the first, their node is marked as ambiguous.
        """
        is_first = np.diff(run, prepend=-1) != 0
        winners, later = is_first.nonzero()[0], (~is_first).nonzero()[0]
        attribute_index, node, first, scores, parts = tests
        is_fractional = type(self.level) is FixedPointLevel
        if not len(later) or (self.strategy.are_near_ties_exact and not is_fractional):
            return winners
        run_indices = is_first.cumsum()[later] - 1
        if self.strategy.find_best_float_index is None:
            pairs = np.stack([later, winners[run_indices]])
            if is_fractional:
                tied = find_fractional_ties(
                    measure, self.level, attribute_index, node, first, pairs
                )
            else:
                tied = find_exact_ties(measure, *parts[pairs])
            self.is_ambiguous[node[later[~tied]]] = True
            return winners
        ends = [*winners[1:].tolist(), len(run)]
        for run_index in set(
            run_indices[scores[later] > scores[winners[run_indices]] + TIE_TOLERANCE].tolist()
        ):
            winners[run_index] += self.strategy.find_best_float_index(
                scores[winners[run_index] : ends[run_index]].tolist()
            )
        return winners

    def _count_multiway_branches(self) -> None:
        attribute_indices, by_value = self.level.columns.categorical, self.level.count_by_value()
        self.parts[attribute_indices, :, : by_value.shape[2]] = by_value
        self.has_test[attribute_indices] = (
            sum(sum(counts) > 0 for counts in by_value.transpose(2, 3, 0, 1)) > 1
        )

    def _scan_cuts(self, strategy: BinarySplitStrategy) -> None:
        attribute_indices = self.level.columns.numeric
        cuts = find_near_best_cuts(self.level, strategy)
        self.cut_counts[attribute_indices] = cuts.cut_counts
        self.is_divided |= cuts.is_divided.any(axis=0)
        # If the known rows are one class, all cuts tie, and none is a test.
        is_test = cuts.is_divided[cuts.attribute_index, cuts.node]
        cuts = CutCandidates._make([*(array[is_test] for array in cuts[:-2]), *cuts[-2:]])
        self._store_best_tests(strategy.criterion, attribute_indices, cuts, cuts.low, cuts.high)

    def _scan_groupings(self, strategy: BinarySplitStrategy) -> None:
        groups = find_near_best_groupings(self.level, strategy)
        self._store_best_tests(
            strategy.criterion, self.level.columns.categorical, groups, groups.group, groups.others
        )

    def _store_best_tests(
        self,
        criterion: QuantityType,
        attribute_indices: list[int],
        near_best: CutCandidates | GroupingCandidates,
        *sides: Array,
    ) -> None:
        """Store each attribute's best binary test at each node, out of `near_best`."""
        run = near_best.attribute_index * len(self.is_ambiguous) + near_best.node
        attribute_index = np.array(attribute_indices)[near_best.attribute_index]
        tests = _Tests(attribute_index, near_best.node, sides[0], near_best.score, near_best.parts)
        winners = self._find_winners(criterion, tests, run)
        attribute_index, node = attribute_index[winners], near_best.node[winners]
        self.has_test[attribute_index, node] = True
        self.parts[attribute_index, node, :2] = near_best.parts[winners]
        self.sides[:, attribute_index, node] = [side[winners] for side in sides]

    @cached_property
    def class_counts(self) -> ClassCounts:
        by_branch: Array = np.ascontiguousarray(self.parts.transpose(2, 3, 0, 1), float)
        node_counts, unknown = self.level.counts.T, None
        if self.level.columns.has_missing:
            unknown = ClassCounts((node_counts[:, None] - by_branch.sum(axis=0)).clip(0))
        return ClassCounts(node_counts, list(map(ClassCounts, by_branch)), unknown)

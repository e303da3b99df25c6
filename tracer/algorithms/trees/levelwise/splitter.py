"""Splitting of many nodes at once, each by its best test."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tracer.algorithms.trees.binary_splits import BinarySplitStrategy
from tracer.algorithms.trees.levelwise.grouping_scan import list_codes
from tracer.algorithms.trees.levelwise.partition import partition_level
from tracer.algorithms.trees.levelwise.splits import NO_TEST, LevelSplits
from tracer.algorithms.trees.strategy import Node, TreeStrategy
from tracer.algorithms.trees.thresholds import Cut
from tracer.algorithms.trees.vectorized.level import ColumnArrays, FixedPointLevel, Level
from tracer.event_log.recorder import Recorder
from tracer.table.conditions import Condition, Test
from tracer.table.split_policy import create_group_condition, list_branch_conditions

_MAX_BATCH_COUNTS = 400_000
_MAX_BATCH_FRACTIONAL_ROWS = 100_000
Branching = tuple[Test | None, Sequence[Condition]]


class SplitBatch(NamedTuple):
    """The result of splitting a batch of nodes. Each list has one entry per node."""

    tests: list[Test | None]
    parts: list[list[Node]]
    is_divided: list[bool]
    """Whether any attribute divides the node, even if the strategy accepts no test."""


class LevelSplitter:
    def __init__(self, strategy: TreeStrategy, recorder: Recorder) -> None:
        self.strategy, self.recorder = strategy, recorder
        self.columns: ColumnArrays = strategy.arrays.columns
        width = max(self.columns.max_value_count, 2)
        counts_per_node = len(self.columns.attributes) * width * self.columns.class_count
        self._max_batch_nodes = max(_MAX_BATCH_COUNTS // counts_per_node, 1)
        self._branchings: dict[tuple[int, ...], Branching] = {}

    def generate_batches(self, nodes: Sequence[Node]) -> Iterator[Sequence[Node]]:
        """Yield `nodes` in batches that keep the arrays small.

        Fractional rows are limited too, since a row with missing values can be in many nodes.
        """
        start = fractional_count = 0
        for end, rows in enumerate(nodes, 1):
            fractional_count += len(rows.weights)
            if (
                end - start == self._max_batch_nodes
                or fractional_count > _MAX_BATCH_FRACTIONAL_ROWS
                or end == len(nodes)
            ):
                yield nodes[start:end]
                start, fractional_count = end, 0

    def split_nodes(self, nodes: Sequence[Node]) -> SplitBatch:
        """Return the best test and the child subsets of each of `nodes`."""
        has_exact_fractions = self.strategy.arrays.has_exact_fractions
        level = (FixedPointLevel if has_exact_fractions else Level)(self.columns, nodes)
        splits = LevelSplits(level, self.strategy)
        attribute_indices = splits.select_best_attributes()
        attribute_indices[splits.is_ambiguous] = NO_TEST
        first, second = splits.sides[:, attribute_indices, np.arange(len(nodes))]
        keys = zip(attribute_indices.tolist(), first.tolist(), second.tolist(), strict=True)
        branchings = [self._branchings.get(key) or self._decode_test(*key) for key in keys]
        tests, conditions = map(list, zip(*branchings, strict=True))
        if has_exact_fractions:
            parts = list(map(_partition_exactly, nodes, tests, strict=True))
        else:
            branches = level.assign_branches(attribute_indices.clip(0), first)
            parts = partition_level(level, conditions, *branches)
        is_divided = splits.is_divided.tolist()
        for index in np.flatnonzero(splits.is_ambiguous).tolist():
            rows = nodes[index]
            candidates = list(filter(rows.is_divided_by, rows.table.attributes_by_name))
            is_divided[index] = bool(candidates)
            if candidates:
                tests[index] = self.strategy.choose_test(rows, candidates, self.recorder)
                parts[index] = _partition_exactly(rows, tests[index])
        return SplitBatch(tests, parts, is_divided)

    def _decode_test(self, attribute_index: int, first: int, second: int) -> Branching:
        """Return the test that an entry of `LevelSplits.sides` encodes, and its conditions."""
        if attribute_index == NO_TEST:
            return None, ()
        column = self.columns.attributes[attribute_index]
        if column.is_numeric:
            assert isinstance(self.strategy, BinarySplitStrategy)
            test: Test = self.strategy.create_threshold_test(column.name, Cut(first, second, None))
            return test, list_branch_conditions(column, test)
        test = (
            create_group_condition(column, list_codes(first))
            if self.strategy.groups_values
            else column.name
        )
        branching = self._branchings[attribute_index, first, second] = (
            test,
            list_branch_conditions(column, test, list_codes(second)),
        )
        return branching


def _partition_exactly(rows: Node, test: Test | None) -> list[Node]:
    """Return the branches of `test` at `rows` with exact weights, or [] if `test` is None."""
    if test is None:
        return []
    parts = rows.partition_by(test)
    rows.release_caches(keep_partitions=False)
    return parts

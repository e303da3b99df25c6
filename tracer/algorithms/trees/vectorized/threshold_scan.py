"""Scoring of every threshold at every node at once."""

from operator import sub
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from tracer.algorithms.trees.thresholds import Cut, Shortlist, is_admissible
from tracer.algorithms.trees.vectorized.level import Array, FixedPointLevel, Level
from tracer.table.class_counts import ClassCounts
from tracer.table.model import take_items
from tracer.table.row_subset import RowSubset

if TYPE_CHECKING:
    from tracer.algorithms.trees.binary_splits import BinarySplitStrategy
    from tracer.algorithms.trees.strategy import Node

_MAX_BATCH_CELLS = 40_000  # Arrays of this size stay in the processor's cache.
_MAX_UNGROUPED_CLASSES = 4
_DEVIATION_MARGIN = 1e-5  # The root of a variance near zero keeps only half a float's digits.


class CutCandidates(NamedTuple):
    """The cuts within the margin of the best for their attribute and node, in order."""

    attribute_index: Array
    """The index among the numeric attributes."""
    node: Array
    low: Array
    high: Array
    score: Array
    parts: Array
    """The counts by cut, side and class. They are exact only if no row is fractional."""
    cut_counts: Array
    """The number of cuts, by attribute and node."""
    is_divided: Array
    """Whether the attribute has two values at the node, even if no cut is admissible."""


def find_shortlists(rows: Node, strategy: BinarySplitStrategy) -> dict[str, Shortlist]:
    """Return the shortlist of each numeric attribute for `rows`, by attribute name."""
    columns = strategy.arrays.columns
    cuts = find_near_best_cuts(Level(columns, [rows]), strategy)
    is_exact = rows.counts_type is ClassCounts and not rows.weights
    min_score = cuts.score.max(initial=-np.inf) - _get_margin(rows, strategy)
    leading_attributes = set(cuts.attribute_index[cuts.score >= min_score].tolist())
    results = [
        Shortlist([], count, attribute_index not in leading_attributes)
        for attribute_index, count in enumerate(cuts.cut_counts[:, 0].tolist())
    ]
    cut_fields = (
        array.tolist() for array in (cuts.attribute_index, cuts.low, cuts.high, cuts.parts)
    )
    for attribute_index, low, high, (left, right) in zip(*cut_fields, strict=True):
        results[attribute_index].cuts.append(
            Cut(low, high, (tuple(left), tuple(right)) if is_exact else None)
        )
    return {
        columns.attributes[attribute_index].name: shortlist
        for attribute_index, shortlist in zip(columns.numeric, results, strict=True)
    }


def find_near_best_cuts(level: Level, strategy: BinarySplitStrategy) -> CutCandidates:
    """Return the near-best cuts at each node of `level`. A numeric target allows only one node."""
    if len(level.nodes) == 1 or level.columns.class_count <= _MAX_UNGROUPED_CLASSES:
        return _scan_nodes(level, strategy)
    # A scan's cost follows its node with the most classes, so similar nodes are scanned together.
    class_counts = np.count_nonzero(level.counts, axis=1).clip(_MAX_UNGROUPED_CLASSES)
    magnitudes = np.ceil(np.log2(class_counts)).astype(np.intp)
    groups = [np.flatnonzero(magnitudes == magnitude) for magnitude in set(magnitudes.tolist())]
    results = []
    for group in groups:
        nodes = take_items(level.nodes, group.tolist())
        cuts = _scan_nodes(type(level)(level.columns, nodes), strategy)
        results.append(cuts._replace(node=group[cuts.node]))
    *by_cut, cut_counts, is_divided = zip(*results, strict=True)
    arrays = list(map(np.concatenate, by_cut))
    cut_order, node_order = np.lexsort((arrays[1], arrays[0])), np.concatenate(groups).argsort()
    by_node = (np.hstack(parts)[:, node_order] for parts in (cut_counts, is_divided))
    return CutCandidates._make([*(array[cut_order] for array in arrays), *by_node])


def _scan_nodes(level: Level, strategy: BinarySplitStrategy) -> CutCandidates:
    scanner = _CutScanner(level, strategy)
    step = max(1, _MAX_BATCH_CELLS // (len(level.rows) * max(len(scanner.contributions) // 4, 1)))
    starts = range(0, len(level.columns.numeric), step)
    with np.errstate(divide="ignore", invalid="ignore"):  # Where there is no cut.
        results = [scanner.scan_attributes(slice(start, start + step)) for start in starts]
    return CutCandidates(*map(np.concatenate, zip(*results, strict=True)))


def _get_margin(rows: Node, strategy: BinarySplitStrategy) -> float:
    return strategy.margin if rows.counts_type is ClassCounts else _DEVIATION_MARGIN


def _compute_contributions(level: Level) -> tuple[list[Array], Array]:
    """Return each row's contribution to each count, and each count's index by node and count.

    The counts of a node are those of the classes that it has, followed by zeros.
    """
    rows: RowSubset[Any] = level.nodes[0]
    if rows.counts_type is ClassCounts:
        is_present = level.count_classes(level.node, len(level.nodes), level.labels) > 0
        count_indices = (~is_present).argsort(axis=1, kind="stable")
        count_indices = count_indices[:, : is_present.sum(axis=1).max()]
        contributions = [
            (level.labels == level.repeat_by_row(labels)).astype(np.intp)
            for labels in count_indices.T
        ]
    else:
        # Shifting and scaling a numeric target moves no best cut, and lets floats keep its digits.
        ys = take_items(rows.policy.scaled_targets, level.rows.tolist())
        y = np.array([value - ys[0] for value in ys], float)
        y /= abs(y).max() or 1
        y = (y - y.mean()) / (y.std() or 1)
        contributions, count_indices = [y**power for power in range(3)], np.array([range(3)])
    if level.weights is None:
        return contributions, count_indices
    # An int64 running sum may wrap around, but its differences within a node stay exact.
    weights = level.weights.astype(np.int64) if type(level) is FixedPointLevel else level.weights
    return [array * weights for array in contributions], count_indices


class _CutScanner:
    """Sorts each node's rows by an attribute, and scores a cut after every row."""

    def __init__(self, level: Level, strategy: BinarySplitStrategy) -> None:
        self.level, self.strategy, self.counts_type = level, strategy, level.nodes[0].counts_type
        self.missing_rank = level.columns.missing_rank
        self.contributions, self.count_indices = _compute_contributions(level)
        by_node = [
            np.add.reduceat(array, level.starts, dtype=float) for array in self.contributions
        ]
        self.node_totals = [level.repeat_by_row(array) for array in by_node]
        self.offsets = [level.repeat_by_row(array.cumsum() - array) for array in by_node]
        """The contribution of the preceding nodes to a running sum."""

    def scan_attributes(self, attribute_indices: slice) -> CutCandidates:
        """Return the near-best cuts of the numeric attributes in `attribute_indices`."""
        level, strategy = self.level, self.strategy
        order, ranks = self._sort_rows(attribute_indices)
        next_ranks = np.roll(ranks, -1, axis=1)
        next_ranks[:, level.starts - 1] = self.missing_rank
        is_cut = (ranks < next_ranks) & (next_ranks < self.missing_rank)
        is_divided = np.logical_or.reduceat(is_cut, level.starts, axis=1)
        class_counts = self._count_sides(order, ranks)
        if class_counts.unknown:  # As in `RowSubset.is_divided_by`.
            known = zip(*(part.counts for part in class_counts.parts), strict=True)
            is_divided &= (
                sum(
                    left_counts[:, level.starts] + right_counts[:, level.starts] > 0
                    for left_counts, right_counts in known
                )
                > 1
            )
        if strategy.min_gap:
            is_cut &= self._find_admissible_cuts(attribute_indices, ranks, *class_counts.parts)

        scores = self._score_cuts(class_counts, is_cut)
        near_best = self._find_near_best(scores, is_cut)
        parts = np.zeros((len(near_best[0]), 2, len(level.nodes[0].counts)), level.count_dtype)
        attribute_index, node = near_best[0] + attribute_indices.start, level.node[near_best[1]]
        for side, part in enumerate(class_counts.parts):
            by_cut = np.array([counts[near_best] for counts in part.counts]).T
            np.put_along_axis(parts[:, side], self.count_indices[node], by_cut, axis=1)
        cut_counts = np.add.reduceat(is_cut, level.starts, axis=1, dtype=np.intp)
        return CutCandidates(
            attribute_index,
            node,
            ranks[near_best],
            next_ranks[near_best],
            scores[near_best],
            parts,
            cut_counts,
            is_divided,
        )

    def _score_cuts(self, class_counts: ClassCounts, is_cut: Array) -> Array:
        """Return the score at each position marked in `is_cut`, and -inf at the others."""
        strategy = self.strategy
        if 2 * np.count_nonzero(is_cut) > is_cut.size:
            return np.where(
                is_cut, strategy.direction * strategy.criterion(class_counts, None), -np.inf
            )
        # Where values repeat, few positions are cuts. A node's totals have no attribute axis.
        positions = np.flatnonzero(is_cut)
        positions_by_ndim = {1: positions % is_cut.shape[1], 2: positions}
        at_cuts = class_counts.convert_numbers(
            lambda array: array.take(positions_by_ndim[array.ndim])
        )
        scores = np.full(is_cut.shape, -np.inf)
        scores[is_cut] = strategy.direction * strategy.criterion(at_cuts, None)
        return scores

    def _find_near_best(self, scores: Array, is_cut: Array) -> tuple[Array, Array]:
        """Return the attribute indices and positions of the cuts with near-best `scores`."""
        level, strategy = self.level, self.strategy
        min_score = np.maximum.reduceat(scores, level.starts, axis=1) - _get_margin(
            level.nodes[0], strategy
        )
        is_near_best = is_cut & (scores >= level.repeat_by_row(min_score))
        attribute_indices, positions = np.divmod(np.flatnonzero(is_near_best), len(level.rows))
        nodes = level.node[positions]
        may_be_blocked = (
            scores[attribute_indices, positions]
            < min_score[attribute_indices, nodes] + strategy.min_improvement
        )
        if strategy.find_best_float_index is None or not may_be_blocked.any():
            return attribute_indices, positions
        for attribute_index, node in set(
            zip(attribute_indices[may_be_blocked], nodes[may_be_blocked], strict=True)
        ):
            segment = (
                attribute_index,
                slice(level.starts[node], level.starts[node] + level.sizes[node]),
            )
            # Only a score that is the highest so far can become the best.
            rising = np.flatnonzero(scores[segment] == np.maximum.accumulate(scores[segment]))
            is_near_best[segment] = False
            is_near_best[segment][
                rising[strategy.find_best_float_index(scores[segment][rising].tolist())]
            ] = True
        return np.divmod(np.flatnonzero(is_near_best), len(level.rows))

    def _sort_rows(self, attribute_indices: slice) -> tuple[Array, Array]:
        """Return the rows' positions and ranks, sorted. One packed key is faster than argsort."""
        level, bits = self.level, max(self.missing_rank, len(self.level.rows)).bit_length()
        cells = level.columns.cells[level.columns.numeric[attribute_indices]]
        keys = cells.take(level.rows, axis=1).astype(np.int64) << bits
        keys |= level.node << 2 * bits | np.arange(len(level.rows))
        keys.sort()
        mask = (1 << bits) - 1
        return keys & mask, keys >> bits & mask

    def _count_sides(self, order: Array, ranks: Array) -> ClassCounts:
        """Return the class counts of each node, divided at each cut of the rows in `order`."""
        level, counts_type, known, offsets = (
            self.level,
            self.counts_type,
            self.node_totals,
            self.offsets,
        )
        last_positions = level.starts + level.sizes - 1
        contributions = [array.take(order) for array in self.contributions]
        if has_missing := (ranks[:, last_positions] == self.missing_rank).any():
            contributions = [array * (ranks < self.missing_rank) for array in contributions]
        running = [array.cumsum(axis=1) for array in contributions]
        if has_missing or level.weights is not None or running[0].dtype == float:
            # From the running sums, so that in floats no side has a negative count.
            ends = [array[:, last_positions] for array in running]
            starts = [array[:, level.starts - 1] * (level.starts > 0) for array in running]
            offsets = list(map(level.repeat_by_row, starts))
            known = [level.repeat_by_row(array) for array in _subtract_counts(ends, starts)]
        left = _subtract_counts(running, offsets)
        right = _subtract_counts(known, left)
        if type(level) is FixedPointLevel:
            known, left, right = (
                [array.astype(float) for array in counts] for counts in (known, left, right)
            )
        sides = [counts_type(left), counts_type(right)]
        if not has_missing:
            return counts_type(known, sides)
        return counts_type(
            self.node_totals, sides, counts_type(_subtract_counts(self.node_totals, known))
        )

    def _find_admissible_cuts(
        self, attribute_indices: slice, ranks: Array, left: ClassCounts, right: ClassCounts
    ) -> Array:
        level, strategy, floats = (
            self.level,
            self.strategy,
            self.level.columns.floats[attribute_indices],
        )
        values = np.array(
            [
                attribute_floats.take(positions)
                for attribute_floats, positions in zip(floats, ranks, strict=True)
            ]
        )
        known = left.size[:, level.starts + level.sizes - 1]
        sizes, positions = np.unique(known, return_inverse=True)
        min_sizes = np.array(list(map(strategy.get_min_branch_size, sizes.tolist())))[positions]
        next_values = np.roll(values, -1, axis=1)
        sides = left.size, right.size
        return is_admissible(
            values, next_values, *sides, strategy.min_gap, level.repeat_by_row(min_sizes)
        )


def _subtract_counts(counts: list[Array], others: list[Array]) -> list[Array]:
    return list(map(sub, counts, others, strict=True))

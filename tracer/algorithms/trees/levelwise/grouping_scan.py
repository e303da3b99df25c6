"""Scoring of every grouping at every node at once. A set of values is a bit mask."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from tracer.algorithms.trees.binary_splits import BinarySplitStrategy
from tracer.algorithms.trees.groupings import generate_groupings
from tracer.algorithms.trees.vectorized.level import Array, Level
from tracer.table.class_counts import ClassCounts

_MAX_BATCH_GROUPINGS = 20_000  # Arrays of this size stay in the processor's cache.


class GroupingCandidates(NamedTuple):
    """The groupings within the margin of the best for their attribute and node, in order."""

    attribute_index: Array
    """The index among the categorical attributes."""
    node: Array
    group: Array
    others: Array
    score: Array
    parts: Array
    """The counts, by grouping, side and class."""


def find_near_best_groupings(level: Level, strategy: BinarySplitStrategy) -> GroupingCandidates:
    """Return the groupings with near-best scores by `strategy` at each node of `level`."""
    batches = _scan_batches(level, strategy)
    empty = np.zeros(0, np.intp)
    no_parts = np.zeros((0, 2, level.columns.class_count), level.count_dtype)
    fields = zip((empty, empty, empty, empty, no_parts), *batches, strict=True)
    pair, group, others, score, parts = map(np.concatenate, fields)
    order = pair.argsort(kind="stable")
    attribute_index, node = np.divmod(pair[order], len(level.nodes))
    return GroupingCandidates(
        attribute_index, node, group[order], others[order], score[order], parts[order]
    )


def _scan_batches(level: Level, strategy: BinarySplitStrategy) -> Iterator[tuple[Array, ...]]:
    """Yield the pair, the two masks, the score and the counts of the near-best groupings.

    A pair is an attribute and a node of `level`. The pairs of a batch have equally many values.
    """
    by_value = level.count_by_value()
    by_value = by_value.reshape(-1, *by_value.shape[2:])
    is_present = by_value.any(axis=2)
    value_counts = is_present.sum(axis=1)
    for value_count in set(value_counts.tolist()) - {0, 1}:
        memberships = _build_memberships(value_count)
        pairs = np.flatnonzero(value_counts == value_count)
        step = max(_MAX_BATCH_GROUPINGS // memberships.shape[2], 1)
        for start in range(0, len(pairs), step):
            pair = pairs[start : start + step]
            codes = is_present[pair].nonzero()[1].reshape(-1, value_count)
            known = by_value[pair[:, None], codes].transpose(2, 0, 1).astype(float, order="C")
            # By side, class, pair and grouping. `einsum` starts no BLAS threads, unlike `@`.
            sides = np.einsum("cpv,svg->scpg", known, memberships)
            node_counts, unknown = level.counts[pair % len(level.nodes)].T[:, :, None], None
            if level.columns.has_missing:
                unknown = ClassCounts((node_counts - known.sum(axis=2, keepdims=True)).clip(0))
            class_counts = ClassCounts(node_counts, list(map(ClassCounts, sides)), unknown)
            scores = strategy.direction * strategy.criterion(class_counts, None)
            min_scores = scores.max(axis=1, keepdims=True) - strategy.margin
            index, grouping = (scores >= min_scores).nonzero()
            masks = (memberships[:, :, grouping].astype(np.intp) << codes[index].T).sum(axis=1)
            parts = sides[:, :, index, grouping].transpose(2, 0, 1).astype(level.count_dtype)
            yield pair[index], *masks, scores[index, grouping], parts


@cache
def _build_memberships(value_count: int) -> Array:
    """Return 1 where a side holds a value and 0 elsewhere, by side, value and grouping."""
    masks = [sum(1 << index for index in group) for group in generate_groupings(value_count)]
    in_group = np.array(masks) >> np.arange(value_count)[:, None] & 1
    return np.array([in_group, 1 - in_group], float)


def list_codes(mask: int) -> list[int]:
    return [code for code in range(mask.bit_length()) if mask >> code & 1]

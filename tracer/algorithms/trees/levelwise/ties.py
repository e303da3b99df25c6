"""Exact comparison of tests whose float scores are too close to order."""

from functools import cache, lru_cache
from math import lcm

import numpy as np

from tracer.algorithms.trees.vectorized.level import Array, Level
from tracer.formula import exact
from tracer.formula.exact import Exact
from tracer.formula.quantities import QuantityType, compute_exact_measure
from tracer.table.class_counts import ClassCounts, add_counts

type SplitCounts = tuple[tuple[tuple[int, ...], ...], tuple[int, ...]]
"""The class counts of each branch of a test, and those of the rows with a missing value."""


def find_exact_ties(measure: QuantityType, parts: Array, others: Array) -> Array:
    """Return whether each test in `parts` ties exactly by `measure` with its pair in `others`.

    Both arrays hold class counts, by test, branch and class. Paired tests split the same rows.
    """
    tied = (_sort_counts(parts) == _sort_counts(others)).all(axis=(1, 2))
    pairs = np.stack([parts[~tied], others[~tied]], axis=1)
    keys = pairs.ravel().view(f"V{2 * parts[:1].nbytes}").tolist() if len(pairs) else []
    tied[~tied] = [_is_tie(measure, pairs.shape[1:], key) for key in keys]
    return tied


def find_fractional_ties(
    measure: QuantityType,
    level: Level,
    attribute_index: Array,
    node: Array,
    first: Array,
    pairs: Array,
) -> Array:
    """Return whether the two tests in each column of `pairs` tie exactly by `measure`.

    `pairs` holds indices into `attribute_index`, `node` and `first`, which describe tests at the
    nodes of `level`. Their rows are recounted with exact weights.
    """
    used, indices = np.unique(pairs, return_inverse=True)
    counts = _count_exactly(level, attribute_index[used], node[used], first[used])
    return np.array(
        [
            counts[index] == counts[other] or _are_equal(measure, counts[index], counts[other])
            for index, other in indices.T.tolist()
        ]
    )


def _count_exactly(
    level: Level, attribute_index: Array, node: Array, first: Array
) -> list[SplitCounts]:
    """Return the counts of each test, multiplied by a common denominator of its node's weights."""

    @cache
    def list_numerators(node_index: int) -> list[int]:
        rows = level.nodes[node_index]
        ratios = [weight.as_integer_ratio() for weight in rows.weights.values()]
        common_denominator = lcm(*{denominator for _, denominator in ratios})
        return [common_denominator] * len(rows.indices) + [
            numerator * (common_denominator // denominator) for numerator, denominator in ratios
        ]

    columns, node_indices = level.columns, node.tolist()
    copies = Level(columns, [level.nodes[index] for index in node_indices])
    branch, is_unknown = copies.assign_branches(attribute_index, first)
    counts = np.zeros((len(node), max(columns.max_value_count, 2) + 1, columns.class_count), object)
    np.add.at(
        counts,
        (copies.node, np.where(is_unknown, -1, branch.astype(np.intp)), copies.labels),
        np.array([*list_numerators(index) for index in node_indices], object),
    )
    return [
        (tuple(sorted(map(tuple, filter(any, parts)))), tuple(unknown))
        for *parts, unknown in counts.tolist()
    ]


def _sort_counts(parts: Array) -> Array:
    """Return `parts` with the branches, and the counts within each, in canonical order.

    Neither order changes the size or the impurity of a branch.
    """
    parts = np.sort(parts, axis=2)
    order = (parts @ np.sqrt(np.arange(2, 2 + parts.shape[2]))).argsort(axis=1)
    return parts[np.arange(len(parts))[:, None], order]


@lru_cache(maxsize=20_000)
def _is_tie(measure: QuantityType, shape: tuple[int, ...], pair: bytes) -> bool:
    first, second = (
        (tuple(map(tuple, filter(any, parts))), ())
        for parts in np.frombuffer(pair, np.int32).reshape(shape).tolist()
    )
    return _are_equal(measure, first, second)


def _are_equal(measure: QuantityType, first: SplitCounts, second: SplitCounts) -> bool:
    values = _evaluate_exactly(measure, first), _evaluate_exactly(measure, second)
    return exact.compare_values(*values) == 0


def _evaluate_exactly(measure: QuantityType, counts: SplitCounts) -> Exact:
    parts, unknown = counts
    if any(unknown):
        class_counts = ClassCounts.from_cache(add_counts(*parts, unknown), parts, unknown)
    else:  # Without zeros and in canonical order, the formula is shorter and more often cached.
        total, *branches = (
            tuple(sorted(filter(None, part))) for part in (add_counts(*parts), *parts)
        )
        class_counts = ClassCounts.from_cache(total, tuple(sorted(branches)))
    return compute_exact_measure(measure, class_counts, None)

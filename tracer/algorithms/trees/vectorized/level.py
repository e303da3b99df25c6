"""A table's columns as arrays, and the concatenated rows of several nodes of its tree."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from tracer.table.model import MISSING, Column

if TYPE_CHECKING:
    from tracer.algorithms.trees.strategy import Node, TreeStrategy

Array = Any
FIXED_POINT_SCALE = 2.0**60
"""The total weight of each node of a `FixedPointLevel`."""
_MIN_RELATIVE_WEIGHT = 1e-30
_MIN_WEIGHT = 1e-200


class ColumnArrays:
    """The cells of `attributes`: a categorical value's code, or a number's rank."""

    def __init__(self, strategy: TreeStrategy, attributes: Sequence[Column]) -> None:
        table = strategy.table
        self.attributes = attributes
        self.class_count = len(table.classes)
        self.missing_rank = table.size
        """The rank of a missing number, which sorts last."""
        self.labels = _get_code_array(table.target)
        self.numeric = [
            attribute_index
            for attribute_index, column in enumerate(attributes)
            if column.is_numeric
        ]
        self.categorical = [
            attribute_index
            for attribute_index, column in enumerate(attributes)
            if not column.is_numeric
        ]
        self.max_value_count = max(
            (len(attributes[attribute_index].values) for attribute_index in self.categorical),
            default=0,
        )
        dtype = np.int32 if self.numeric else np.min_scalar_type(self.max_value_count)
        self.cells = np.empty((len(attributes), table.size), dtype)
        self.has_missing = any(column.has_missing for column in attributes)
        self.missing_codes = np.array(
            [
                self.missing_rank if column.is_numeric else self.max_value_count
                for column in attributes
            ]
        )
        """The value that represents a missing cell, by attribute."""
        self.floats = np.zeros((len(self.numeric), table.size + 1))
        """Each numeric attribute's values, by rank."""
        for attribute_index in self.categorical:
            self.cells[attribute_index] = codes = _get_code_array(attributes[attribute_index])
            if attributes[attribute_index].has_missing:
                self.cells[attribute_index, codes == MISSING] = self.max_value_count
        for attribute_index, floats in zip(self.numeric, self.floats, strict=True):
            sorted_values = strategy.get_sorted_values(attributes[attribute_index])
            rank_by_code = _create_int_array(sorted_values.rank_by_code)
            rank_by_code[MISSING] = self.missing_rank
            self.cells[attribute_index] = rank_by_code[_get_code_array(attributes[attribute_index])]
            floats[: len(sorted_values.floats)] = np.fromiter(
                sorted_values.floats, float, len(sorted_values.floats)
            )


def _get_code_array(column: Column) -> Array:
    if len(column.values) <= 256 and not column.has_missing:
        return np.frombuffer(bytearray(column.codes), np.uint8)  # Several times as fast.
    return _create_int_array(column.codes)


def _create_int_array(numbers: Sequence[int]) -> Array:
    return np.fromiter(numbers, np.int32, len(numbers))


def _get_row_buffer(rows: Node) -> Any:
    """Return the row indices of `rows` as a buffer, reusing a slice from the previous level."""
    if type(rows.indices) is memoryview and not rows.weights:
        return rows.indices
    return _create_int_array([*rows.indices, *rows.weights])


class Level:
    """The rows of several nodes, concatenated node by node."""

    def __init__(self, columns: ColumnArrays, nodes: Sequence[Node]) -> None:
        self.columns, self.nodes = columns, nodes
        buffers = list(map(_get_row_buffer, nodes))
        self.rows = np.frombuffer(b"".join(buffers), np.int32).astype(np.intp)
        self.sizes = np.fromiter(map(len, buffers), np.intp, len(buffers))
        self.starts = self.sizes.cumsum() - self.sizes
        self.node = self.repeat_by_row(np.arange(len(nodes)))
        self.labels = columns.labels.take(self.rows)

    @cached_property
    def weights(self) -> Array:
        """The weight of each row, or None if no row is fractional."""
        if not (fractions := [*rows.weights.values() for rows in self.nodes]):
            return None
        weights = np.ones(len(self.rows))
        weights[self.is_fractional] = fractions
        return weights

    @cached_property
    def is_fractional(self) -> Array:
        """The mask of fractional rows."""
        whole_row_counts = np.array([len(rows.indices) for rows in self.nodes])
        return np.arange(len(self.rows)) >= self.repeat_by_row(self.starts + whole_row_counts)

    @cached_property
    def counts(self) -> Array:
        """The counts by node and class, as floats."""
        return self.count_classes(self.node, len(self.nodes), self.labels, self.weights).astype(
            float
        )

    def count_classes(
        self, groups: Array, group_count: int, labels: Array, weights: Array = None
    ) -> Array:
        """Return the total of `weights` by group and class, given each row's group and label."""
        class_count = self.columns.class_count
        cells = np.bincount(
            groups * class_count + labels, weights, minlength=group_count * class_count
        )
        return cells.reshape(group_count, class_count)

    @property
    def count_dtype(self) -> Any:
        """The data type of the counts."""
        return np.int32 if self.weights is None else float

    def repeat_by_row(self, by_node: Array) -> Array:
        """Return `by_node` with each node's value repeated for each of its rows."""
        return by_node.repeat(self.sizes, axis=-1)

    def count_by_value(self) -> Array:
        """Return the counts of known cells, by categorical attribute, node, value and class."""
        columns = self.columns
        shape = len(self.nodes), columns.max_value_count + columns.has_missing, columns.class_count
        first_cell = self.node * (shape[1] * shape[2]) + self.labels
        counts = np.empty((len(columns.categorical), *shape), self.count_dtype)
        for attribute_index, attribute_counts in zip(columns.categorical, counts, strict=True):
            cell = first_cell + columns.cells[attribute_index].take(self.rows) * np.int32(
                columns.class_count
            )
            attribute_counts[:] = np.bincount(cell, self.weights, attribute_counts.size).reshape(
                shape
            )
        return counts[:, :, : columns.max_value_count]

    def assign_branches(self, attribute_indices: Array, first: Array) -> tuple[Array, Array]:
        """Return the branch index of each row, and the mask of missing values or None.

        Each node is split on its entry of `attribute_indices`. For a binary test, its entry of
        `first` is the highest rank, or the mask of values, in the first branch.
        """
        columns = self.columns
        offsets = self.repeat_by_row(attribute_indices * columns.cells.shape[1])
        branch = cells = columns.cells.ravel().take(offsets + self.rows)
        if self.nodes[0].policy.groups_values and columns.categorical:
            branch = self.repeat_by_row(~first) >> cells & 1
        if columns.numeric:
            is_numeric = self.repeat_by_row(np.isin(attribute_indices, columns.numeric))
            branch = np.where(is_numeric, cells > self.repeat_by_row(first), branch)
        if not columns.has_missing:
            return branch, None
        return branch, cells == self.repeat_by_row(columns.missing_codes[attribute_indices])


class FixedPointLevel(Level):
    """A level whose weights are scaled to integers that total `FIXED_POINT_SCALE` in each node.

    Scaling changes no score, and a light node keeps its precision in a running sum over the level.
    """

    def __init__(self, columns: ColumnArrays, nodes: Sequence[Node]) -> None:
        super().__init__(columns, nodes)
        weights = np.ones(len(self.rows)) if self.weights is None else self.weights
        weights = weights.clip(_MIN_WEIGHT)
        shares = weights / self.repeat_by_row(np.add.reduceat(weights, self.starts))
        is_negligible = (weights == _MIN_WEIGHT) | (shares < _MIN_RELATIVE_WEIGHT)
        self.has_negligible_row = np.logical_or.reduceat(is_negligible, self.starts)
        """Whether each node has a row whose weight may be indistinguishable from 0."""
        self.weights = np.ceil(shares * FIXED_POINT_SCALE)

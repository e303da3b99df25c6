"""The choice between plain Python and the numpy code in vectorized/, by table size."""

from functools import cached_property
from typing import TYPE_CHECKING

from tracer.algorithms.trees.groupings import MAX_VALUES
from tracer.table.class_counts import ClassCounts
from tracer.table.model import Column
lazy from tracer.algorithms.trees.vectorized.level import ColumnArrays

if TYPE_CHECKING:
    from tracer.algorithms.trees.strategy import TreeStrategy

# Below these sizes, the whole run takes less time than importing numpy.
_MIN_NUMERIC_CELLS = 2_000
_MIN_CELLS = 80_000
_FRACTIONAL_CELL_COST = 20  # Relative to a cell of a table without missing values.
_MAX_COUNTS_PER_TEST = 1_024


class ArrayDispatch:
    """Decides which parts of a strategy's work use arrays, and holds those arrays."""

    def __init__(self, strategy: TreeStrategy) -> None:
        self._strategy, self._table = strategy, strategy.table

    @cached_property
    def scanned_columns(self) -> list[Column]:
        """The numeric attributes, if they have enough cells to score thresholds with arrays."""
        if self._table.count_column:  # The arrays count each row once.
            return []
        columns = [
            column
            for column in self._table.attributes
            if column.is_numeric
            and (self._strategy.missing == "fractional" or not column.has_missing)
        ]
        return columns if self._table.size * len(columns) >= _MIN_NUMERIC_CELLS else []

    @cached_property
    def can_build_by_levels(self) -> bool:
        """Whether `build_level` applies: a large table whose tests are scored from counts.

        A test may have at most `_MAX_COUNTS_PER_TEST` class counts.
        """
        strategy, table = self._strategy, self._table
        max_value_count = max(
            (len(column.values) for column in table.attributes if not column.is_numeric), default=2
        )
        cost = table.size * len(table.attributes)
        if self.has_exact_fractions:
            cost *= _FRACTIONAL_CELL_COST
        if strategy.groups_values and len(table.classes) > 2:  # Every grouping is scored.
            cost <<= max(max_value_count - 5, 0)
        if table.count_column or (cost < _MIN_CELLS and not self.scanned_columns):
            return False
        return (
            strategy.rows_type.counts_type is ClassCounts
            # A strategy that compares floats computes its level scores without named quantities.
            and (strategy.score.is_count_based or strategy.find_best_float_index is not None)
            and max_value_count * len(table.classes) <= _MAX_COUNTS_PER_TEST
            and not (strategy.groups_values and max_value_count > MAX_VALUES)
            and (self.has_exact_fractions or not (strategy.has_exact_weights and table.has_missing))
        )

    @cached_property
    def has_exact_fractions(self) -> bool:
        """Whether missing values create fractional rows, whose scores are compared exactly."""
        strategy = self._strategy
        return (
            self._table.has_missing
            and strategy.missing == "fractional"
            and strategy.find_best_float_index is None
        )

    @cached_property
    def columns(self) -> ColumnArrays:
        attributes = self._table.attributes if self.can_build_by_levels else self.scanned_columns
        return ColumnArrays(self._strategy, attributes)

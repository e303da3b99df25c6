"""Builders of the highlights that show, in the table beside a step, what the step counts."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec.structs import replace

from tracer.document.blocks import Highlight, Line, Table
from tracer.document.figures.drawing import Tone, get_class_tone, get_value_tone
from tracer.table.conditions import Condition
from tracer.table.model import Column

if TYPE_CHECKING:
    from tracer.rendering.context import RenderContext


class Highlighter:
    """Methods return lists, which templates concatenate. A later highlight covers an earlier one.

    A `rows` argument holds row numbers, and None selects every row.
    """

    def __init__(self, context: RenderContext) -> None:
        self._context, self._table = context, context.table
        self._data_table = context.data_table or Table((), ())
        self._displayed_rows = [row.number for row in self._data_table.rows if row.number]

    def mark_rows(
        self, rows: Iterable[int] | None, tone: Tone, legend: Line = ()
    ) -> list[Highlight]:
        """Colour the whole of `rows` in `tone`, which `legend` explains below the table."""
        return [Highlight(self._select_displayed(rows), tone, legend=legend)]

    def mark_cells(self, name: str, rows: Iterable[int] | None, tone: Tone) -> list[Highlight]:
        """Colour the cells of `rows` in the column `name`, and mark that column's heading."""
        names = [
            column.name for column in (*self._table.columns, self._table.count_column) if column
        ]
        index = len(self._data_table.header) - len(names) + names.index(name)
        return [Highlight(self._select_displayed(rows), tone, index)]

    def mark_groups(self, groups: Iterable[tuple[Line, Iterable[int]]]) -> list[Highlight]:
        """Give each of `groups`, a legend and its rows, a colour of its own: clusters or bins."""
        return [
            Highlight(self._select_displayed(rows), get_class_tone(index), legend=legend)
            for index, (legend, rows) in enumerate(groups)
        ]

    def mark_classes(self, rows: Iterable[int] | None = None) -> list[Highlight]:
        """Colour the class cells of `rows` as the leaves of a tree are coloured."""
        if not self._table.has_classes:
            return []
        target = self._table.target
        return [
            highlight
            for code, class_rows in self._group_by_code(target, rows).items()
            for highlight in self.mark_cells(target.name, class_rows, get_class_tone(code))
        ]

    def mark_values(self, name: str, rows: Iterable[int] | None = None) -> list[Highlight]:
        """Colour the cells of `rows` in the attribute `name` by value; numbers are all alike."""
        column = self._table.attributes_by_name[name]
        if column.is_numeric:
            return self.mark_cells(name, rows, get_value_tone(0))
        return [
            highlight
            for code, value_rows in self._group_by_code(column, rows).items()
            for highlight in self.mark_cells(name, value_rows, get_value_tone(code))
        ]

    def mark_condition(
        self, condition: Condition, rows: Iterable[int] | None, tone: Tone
    ) -> list[Highlight]:
        """Colour in `tone` the cells of `rows` that satisfy `condition`."""
        column = self._table.attributes_by_name[condition.attribute]
        matching_rows = (
            row
            for row in self._select_displayed(rows)
            if (value := column.get_cell(row - 1)) is not None and condition.is_satisfied_by(value)
        )
        return self.mark_cells(column.name, matching_rows, tone)

    def mark_branches(
        self, conditions: Sequence[Condition], rows: Sequence[int]
    ) -> list[Highlight]:
        """Colour the cells of `rows` by which of `conditions` they satisfy, and by class."""
        return [
            *(
                highlight
                for index, condition in enumerate(conditions)
                for highlight in self.mark_condition(condition, rows, get_value_tone(index))
            ),
            *self.mark_classes(rows),
        ]

    @cached_property
    def table_by_class(self) -> Table | None:
        """The training set with the rows of each class together. An abridged one is unchanged."""
        if len(self._displayed_rows) < self._table.size:
            return self._context.data_table
        codes = self._table.target.codes
        rows = sorted(self._data_table.rows, key=lambda row: codes[(row.number or 0) - 1])
        return replace(self._data_table, rows=tuple(rows))

    def _select_displayed(self, rows: Iterable[int] | None) -> tuple[int, ...]:
        selected_rows = set(self._displayed_rows if rows is None else rows)
        return tuple(row for row in self._displayed_rows if row in selected_rows)

    def _group_by_code(self, column: Column, rows: Iterable[int] | None) -> dict[int, list[int]]:
        groups: dict[int, list[int]] = {}
        for row in self._select_displayed(rows):
            if column.get_cell(row - 1) is not None:
                groups.setdefault(column.codes[row - 1], []).append(row)
        return groups

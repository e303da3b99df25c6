"""The layout of tables on slides."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from math import inf

from msgspec.structs import replace

from tracer.document.blocks import Table, TableRow, group_column_indices
from tracer.document.figures.drawing import PALETTE
from tracer.document.page_layout import distribute_width
from tracer.document.slides.frames import CELL_PADDING, HEADER_FILL, LINE_HEIGHT, Cell, TableFrame
from tracer.document.slides.spans import (
    BOLD,
    Spans,
    Style,
    build_spans,
    measure_spans,
    split_words,
    wrap_spans,
)

ROW_PADDING = 0.3
"""The height of a row beyond its text, in ems."""
_WIDTH_TOLERANCE = 0.06
StyledCell = tuple[Spans, str]
"""A cell's text and its fill colour."""
Grid = tuple[tuple[StyledCell, ...], ...]
"""The rows of a table, with the header first."""


@lru_cache(maxsize=64)
def build_grid(table: Table) -> Grid:
    header = tuple((build_spans(cell, BOLD), HEADER_FILL) for cell in table.header)
    return (header, *(tuple(_style_row(row)) for row in table.rows))


def _style_row(row: TableRow) -> Iterator[StyledCell]:
    for number, cell in enumerate(row.cells, 1):
        if row.style == "struck":  # The last cell gives the reason, so it is not struck out.
            style = Style(is_struck=number < len(row.cells), tone="locked")
            yield build_spans(cell, style), PALETTE["locked"][1]
        else:
            is_marked = row.style == "marked"
            fill = PALETTE["highlight" if is_marked else "ink"][1]
            yield build_spans(cell, Style(is_bold=is_marked)), fill


@lru_cache(maxsize=64)
def measure_columns(grid: Grid, text_scale: float) -> tuple[list[float], list[float]]:
    """Return the width of each column in ems: that of its widest word, and of its widest line."""
    columns = [{spans for spans, _ in column} for column in zip(*grid, strict=True)]
    words = ([word for cell in column for word in split_words(cell)] for column in columns)
    lines = ([line for cell in column for line in wrap_spans(cell, inf)] for column in columns)
    min_widths, max_widths = (
        [
            text_scale * max([0.5, *map(measure_spans, column)])
            + 2 * CELL_PADDING
            + _WIDTH_TOLERANCE
            for column in parts
        ]
        for parts in (words, lines)
    )
    return min_widths, max_widths


def select_columns(grid: Grid, indices: Sequence[int]) -> Grid:
    return tuple(tuple(row[index] for index in indices) for row in grid)


def group_columns(grid: Grid, max_ems: float, text_scale: float) -> list[list[int]]:
    """Return the column indices of `grid` in groups that fit `max_ems`, each with the first."""
    min_widths, _ = measure_columns(grid, text_scale)
    return group_column_indices([min(width, max_ems / 2) for width in min_widths], max_ems)


def lay_out_grid(
    grid: Grid, align: str, max_width: float, font_size: float, text_scale: float
) -> TableFrame:
    """Return `grid` as a table of at most `max_width`, in which cells wrap where they must."""
    min_widths, max_widths = measure_columns(grid, text_scale)
    max_ems = max_width / font_size
    if sum(min_widths) > max_ems:  # Long words must be broken.
        min_widths = distribute_width([0] * len(min_widths), min_widths, max_ems)
    widths = distribute_width(min_widths, max_widths, max_ems)
    text_widths = [(width - 2 * CELL_PADDING) / text_scale for width in widths]
    rows = tuple(
        tuple(
            Cell(wrap_spans(spans, width), fill)
            for (spans, fill), width in zip(row, text_widths, strict=True)
        )
        for row in grid
    )
    heights = tuple(_measure_row(row, font_size) for row in rows)
    column_widths = tuple(width * font_size for width in widths)
    return TableFrame(
        0, 0, sum(column_widths), sum(heights), rows, column_widths, heights, align, font_size
    )


def _measure_row(row: Sequence[Cell], font_size: float) -> float:
    return (max(len(cell.lines) for cell in row) * LINE_HEIGHT + ROW_PADDING) * font_size


def resize_rows(table: TableFrame, height: float) -> TableFrame:
    """Return `table` with the same padding added to every row, so that it is `height` high."""
    padding = (height - table.height) / len(table.rows)
    heights = tuple(row_height + padding for row_height in table.row_heights)
    return replace(table, height=height, row_heights=heights)


def split_table(
    table: TableFrame, max_height: float, slide_height: float
) -> tuple[TableFrame, TableFrame] | None:
    """Return the rows of `table` that fit `max_height` and the other rows, each with the header.

    A row is divided only if it is taller than `slide_height`. Return None if nothing fits.
    """
    header, *rows = table.rows
    count = sum(bottom <= max_height for bottom in accumulate(table.row_heights)) - 1
    first_rows, remaining_rows = rows[:count], rows[count:]
    if count < 1:
        available_ems = (max_height - table.row_heights[0]) / table.font_size - ROW_PADDING
        line_count = int(available_ems / LINE_HEIGHT)
        if line_count < 1 or sum(table.row_heights[:2]) <= slide_height:
            return None
        first_rows = [tuple(replace(cell, lines=cell.lines[:line_count]) for cell in rows[0])]
        continuation = (replace(cell, lines=cell.lines[line_count:] or ((),)) for cell in rows[0])
        remaining_rows = [tuple(continuation), *rows[1:]]

    def build_part(part_rows: Sequence[tuple[Cell, ...]]) -> TableFrame:
        heights = tuple(_measure_row(row, table.font_size) for row in (header, *part_rows))
        return replace(table, rows=(header, *part_rows), row_heights=heights, height=sum(heights))

    return build_part(first_rows), build_part(remaining_rows)

"""The table beside a step, with its highlights and their legend."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from tracer.document.blocks import Figure, Highlight, Step, Table, TableRow, format_plain_text
from tracer.document.figures.drawing import PALETTE, Box, Drawing, Label, Shape, Tone
from tracer.document.highlights import has_sidebar, list_highlights
from tracer.document.slides import tables
from tracer.document.slides.frames import (
    ACCENT_COLOR,
    HEADER_FILL,
    MIN_FONT_SIZE,
    FigureFrame,
    Frame,
)
from tracer.document.slides.metrics import measure_text
from tracer.document.slides.spans import BOLD, Style, build_spans

_FONT_SIZES = (20, 18, 16, 15, MIN_FONT_SIZE)
_PREFERRED_WIDTH_SHARE, _MAX_WIDTH_SHARE = 0.42, 0.53
_MAX_ROW_HEIGHT = 2.0
"""In ems."""
_MIN_ROW_PADDING = 0.05
_SWATCH_SIZE, _LEGEND_LINE_HEIGHT, _LEGEND_GAP = 14, 21, 14


class Sidebar(NamedTuple):
    frames: tuple[Frame, ...]
    width: float
    has_all_columns: bool


def generate_sidebars(step: Step, body: Frame, text_scale: float) -> Iterator[Sidebar]:
    """Yield the sidebars of `step` that fit the left of `body`: with all columns, then the marked.

    If the table is too tall, a sidebar has only the current rows.
    """
    table = step.data
    if table is None or not has_sidebar(step):
        return
    highlights = list_highlights(step)
    all_columns = list(range(len(table.header)))
    marked_columns = sorted({0, *(highlight.column or 0 for highlight in highlights)})
    current_rows = [row for row in table.rows if row.number in step.rows]
    # The class column alone says nothing about a figure, such as the finished tree.
    min_column_count = 3 if any(isinstance(block, Figure) for block in step.blocks) else 2
    for columns in (all_columns, marked_columns):
        for rows in (table.rows, current_rows):
            if not rows or (columns is marked_columns and len(columns) < min_column_count):
                continue
            if len(rows) * MIN_FONT_SIZE > body.height:
                continue
            grid = tables.select_columns(_build_grid(table, rows, highlights), columns)
            align = "".join(map(table.get_alignment, columns))
            if frames := _fit_grid(grid, align, highlights, body, text_scale):
                width = max(frame.width for frame in frames)
                yield Sidebar(frames, width, has_all_columns=columns is all_columns)
                break


def _build_grid(
    table: Table, rows: Sequence[TableRow], highlights: Sequence[Highlight]
) -> tables.Grid:
    columns = range(len(table.header))
    tones: dict[tuple[int | None, int], Tone] = {
        (row, column): highlight.tone
        for highlight in highlights
        for row in highlight.rows
        for column in (columns if highlight.column is None else (highlight.column,))
    }
    marked_columns = {highlight.column for highlight in highlights} - {0}
    header = tuple(
        (build_spans(cell, Style(is_bold=True, tone="inverse")), ACCENT_COLOR)
        if column in marked_columns
        else (build_spans(cell, BOLD), HEADER_FILL)
        for column, cell in enumerate(table.header)
    )

    def style_cells(row: TableRow) -> Iterator[tables.StyledCell]:
        for column, cell in enumerate(row.cells):
            tone = tones.get((row.number, column), "ink")
            style = Style(is_struck=tone == "locked" and column > 0, tone=tone)
            yield build_spans(cell, style), PALETTE[tone][1]

    return (header, *(tuple(style_cells(row)) for row in rows))


def _fit_grid(
    grid: tables.Grid, align: str, highlights: Sequence[Highlight], body: Frame, text_scale: float
) -> tuple[Frame, ...]:
    """Return `grid` at the largest font size that fits, with its legend; or () if none fits."""
    min_widths, max_widths = tables.measure_columns(grid, text_scale)
    for font_size in _FONT_SIZES:
        is_smallest = font_size == MIN_FONT_SIZE
        max_width = body.width * (_MAX_WIDTH_SHARE if is_smallest else _PREFERRED_WIDTH_SHARE)
        if sum(min_widths if is_smallest else max_widths) * font_size > max_width:
            continue
        table = tables.lay_out_grid(grid, align, max_width, font_size, text_scale)
        legend = _draw_legend(highlights, table.width, text_scale)
        max_height = body.height - legend.height
        spare_padding = (tables.ROW_PADDING - _MIN_ROW_PADDING) * font_size * len(grid)
        if table.height - spare_padding * is_smallest > max_height or legend.width > max_width:
            continue
        height = min(max_height, max(table.height, _MAX_ROW_HEIGHT * font_size * len(grid)))
        table = replace(tables.resize_rows(table, height), x=body.x, y=body.y)
        alt = "; ".join(shape.text for shape in legend.shapes if isinstance(shape, Label))
        legend_frame = FigureFrame(
            body.x, body.y + height, legend.width, legend.height, legend, alt
        )
        return (table, legend_frame) if legend.shapes else (table,)
    return ()


def _draw_legend(highlights: Sequence[Highlight], max_width: float, text_scale: float) -> Drawing:
    entries = {
        format_plain_text(highlight.legend): highlight.tone
        for highlight in highlights
        if highlight.legend
    }
    shapes: list[Shape] = []
    x, y, width = 1.0, 8.0, max_width
    for text, tone in entries.items():
        entry_width = _SWATCH_SIZE + 6 + measure_text(text) * MIN_FONT_SIZE * text_scale
        if shapes and x + entry_width > max_width:
            x, y = 1, y + _LEGEND_LINE_HEIGHT
        shapes += [
            Box(x, y, _SWATCH_SIZE, _SWATCH_SIZE, tone),
            Label(x + _SWATCH_SIZE + 5, y + 12, text, size=MIN_FONT_SIZE, anchor="start"),
        ]
        width = max(width, x + entry_width)
        x += entry_width + _LEGEND_GAP
    return Drawing(round(width), y + _SWATCH_SIZE + 4 if shapes else 0, tuple(shapes))

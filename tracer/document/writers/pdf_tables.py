"""Typst code for tables. Lengths are in ems of the surrounding text."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import count

from tracer.document import page_layout
from tracer.document.blocks import Line, Table
from tracer.document.math.nodes import Math
from tracer.document.writers.pdf_text import format_line, join_code

POINTS_PER_EM = page_layout.FONT_SIZE / 0.9
"""The number of `page_layout` points in one em of the PDF's text.

It exceeds the font size because Libertinus is narrower than the fonts that `page_layout` assumes.
"""
MIN_SCALE = 0.84
ALIGNMENTS = {"l": "left", "c": "center", "r": "right"}
_MAX_UNBROKEN_ROW_HEIGHT = 120
"""The height in points above which a row may break across pages."""
_UNLIMITED_WIDTH = 1e9
_FORMULA_SCALE = 1.0
"""Typst sets a formula in the font size of its cell, so it needs no extra width."""


def format_table(table: Table, max_width: float, page_height: float) -> str:
    """Return Typst code for `table`, at most `max_width` wide.

    A table no taller than half of `page_height` is kept on one page.
    """
    parts = [f"caption({format_line(table.caption, max_width)})"] if table.caption else []
    if not table.header:
        return join_code(parts)
    # Slightly smaller text is more readable than wrapped cells.
    scale = min(1, max_width / measure_unwrapped_width(table))
    scale = scale if scale >= MIN_SCALE else 1
    for layout in page_layout.fit_table(
        table, max_width / scale * POINTS_PER_EM + 0.01, _FORMULA_SCALE
    ):
        is_short = sum(layout.heights) <= page_height * page_layout.FONT_SIZE / 2
        parts.append(f"text(size:{scale:.3f}em,{_format_table_part(layout, is_short)})")
    return join_code(parts)


@lru_cache(maxsize=64)
def measure_unwrapped_width(table: Table) -> float:
    return (
        sum(page_layout.fit_table(table, _UNLIMITED_WIDTH, _FORMULA_SCALE)[0].widths)
        / POINTS_PER_EM
        if table.header
        else 0
    )


def _is_mostly_formulas(layout: page_layout.TableLayout) -> bool:
    """Return whether a column of formulas, whose width is overestimated, fills most of `layout`."""
    width, column = max(zip(layout.widths, count()))
    return 2 * width > sum(layout.widths) and all(
        isinstance(inline, Math) for row in layout.table.rows for inline in row.cells[column]
    )


def _format_table_part(layout: page_layout.TableLayout, is_short: bool) -> str:
    """Return Typst code for the table `layout`, kept on one page if `is_short`."""
    table = layout.table

    def format_cells(contents: Sequence[Line], style: str) -> Iterator[str]:
        for index, (content, width) in enumerate(zip(contents, layout.widths, strict=True), 1):
            cell = format_line(content, (width - 2 * page_layout.CELL_PADDING) / layout.font_size)
            if style == "struck":  # The last cell gives the reason, so it is not struck out.
                yield f"dimmed({cell if index == len(contents) else f'strike({cell})'})"
            else:
                yield f"marked({cell})" if style == "marked" else cell

    # Typst measures exactly, but ignores long words when it distributes insufficient width.
    is_wrapped = sum(layout.widths) / POINTS_PER_EM < measure_unwrapped_width(
        table
    ) - 0.01 and not _is_mostly_formulas(layout)
    sizes = "".join(
        f"{width / POINTS_PER_EM:.2f}em," if is_wrapped else "auto," for width in layout.widths
    )
    alignments = "".join(
        f"{ALIGNMENTS[table.get_alignment(column)]}+horizon," for column in range(len(table.header))
    )
    header = ",".join(format_cells(table.header, "plain"))
    has_short_rows = max(layout.heights, default=0) <= _MAX_UNBROKEN_ROW_HEIGHT
    rows = "".join(f"{','.join(format_cells(row.cells, row.style))},\n" for row in table.rows)
    return (
        f"data-table({layout.font_size / page_layout.FONT_SIZE:.3f},"
        f"{str(is_short).lower()},{str(has_short_rows).lower()},"
        f"({sizes}),align:({alignments}),table.header({header}),\n{rows})"
    )

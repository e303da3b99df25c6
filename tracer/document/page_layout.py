"""Layout estimates, in points, for the A4 formats: Word, LaTeX and PDF."""

from collections.abc import Callable, Iterator, Sequence
from math import ceil
from typing import NamedTuple

from msgspec.structs import replace

from tracer.document.blocks import (
    AnswerSpace,
    Block,
    Blocks,
    Columns,
    Equation,
    Figure,
    Heading,
    Line,
    LineBreak,
    List,
    PageBreak,
    Paragraph,
    Step,
    Styled,
    Table,
    TableRow,
    Verbatim,
    build_line,
    format_plain_text,
    group_column_indices,
    make_strong,
    walk_blocks,
)
from tracer.document.figures import images
from tracer.document.figures.drawing import Drawing, estimate_text_width
from tracer.document.figures.slicing import slice_drawing
from tracer.document.figures.tree import Node
from tracer.document.figures.tree_layout import draw_tree
from tracer.document.math import line_breaking, nodes
from tracer.document.math.spacing import is_plain_text

WIDTH, HEIGHT = 481.0, 660.0
"""The text area inside 2 cm margins. The height excludes a heading and a caption."""
FONT_SIZE, TABLE_FONT_SIZE = 11.0, 10.0
CELL_PADDING = 5.0
"""The padding on each side of a table cell."""
COLUMN_GAP = 14.0
"""The horizontal gap between columns."""
INDENT = 18.0
MAX_UNBROKEN_HEIGHT = 340.0
"""The maximum height of a table that is kept on one page."""
_MIN_FONT_SIZE = 8.0
_BOLD_SCALE = 1.17
_POINTS_PER_PIXEL, _MIN_POINTS_PER_PIXEL = 0.68, 0.58
_MIN_EQUATION_WIDTH, _MIN_TEXT_WIDTH = 300.0, 150.0
_MAX_LINES_PER_ROW = 12
_SPACE_EMS, _LINE_HEIGHT = 0.4, 18
_FORMULA_SCALE = 1.25
"""The factor that widens a formula in a table cell.

LibreOffice renders formulas at 12 points regardless of the cell's font, and clips overflow.
"""

ColumnGroup = list[tuple[Blocks, float]]
"""Columns that are laid out side by side, each paired with its width."""


class TableLayout(NamedTuple):
    table: Table
    widths: list[float]
    font_size: float
    heights: list[float]
    """The height of each body row."""

    @property
    def is_short(self) -> bool:
        """Whether the body rows total at most `MAX_UNBROKEN_HEIGHT`, and so stay on one page."""
        return sum(self.heights) <= MAX_UNBROKEN_HEIGHT


def fit_table(
    table: Table, max_width: float, formula_scale: float = _FORMULA_SCALE
) -> list[TableLayout]:
    """Return one or more layouts of `table`, each at most `max_width` wide.

    Cells wrap first, then the font shrinks, and finally the table is split by columns. Every layout
    repeats the first column. `formula_scale` multiplies the estimated width of each formula.
    """
    table = replace(table, rows=tuple(part for row in table.rows for part in _split_tall_row(row)))
    min_ems, max_ems = _measure_column_ems(table, formula_scale)
    for font_size in (TABLE_FONT_SIZE, TABLE_FONT_SIZE - 1, _MIN_FONT_SIZE):
        if sum(_pad_widths(min_ems, font_size)) <= max_width:
            return [
                _measure_table(
                    table,
                    _compute_column_widths(min_ems, max_ems, font_size, max_width),
                    font_size,
                    formula_scale,
                )
            ]
    font_size = TABLE_FONT_SIZE - 1
    required_widths = [min(width, max_width / 2) for width in _pad_widths(min_ems, font_size)]
    parts = group_column_indices(required_widths, max_width)
    return [
        _measure_table(
            _select_columns(table, part, is_first=part is parts[0]),
            _compute_column_widths(
                [min_ems[index] for index in part],
                [max_ems[index] for index in part],
                font_size,
                max_width,
            ),
            font_size,
            formula_scale,
        )
        for part in parts
    ]


def lay_out_columns(columns: Columns, max_width: float) -> list[ColumnGroup]:
    """Return `columns` in side-by-side groups, each at most `max_width` wide.

    Writers emit a group of one column without a container.
    """
    adjacent_columns, trailing_blocks = split_around_diagram(columns.columns)
    groups = group_columns(
        adjacent_columns, lambda column: _measure_column(column, max_width), max_width, COLUMN_GAP
    )
    return [*groups, [(trailing_blocks, max_width)]] if trailing_blocks else groups


def split_around_diagram(columns: Sequence[Blocks]) -> tuple[Sequence[Blocks], Blocks]:
    """Return the `columns` to lay out side by side, and the blocks to put below them.

    If the columns are a small figure and a derivation, the derivation uses the full width from its
    first multi-line equation onwards.
    """
    match columns:
        case [(Figure(is_small=True),) as diagram, derivation]:
            for index, block in enumerate(derivation):
                if index and isinstance(block, Equation) and len(block.lines) > 1:
                    return (diagram, derivation[:index]), derivation[index:]
    return columns, ()


def group_columns(
    columns: Sequence[Blocks],
    measure_column: Callable[[Blocks], tuple[float, float]],
    total_width: float,
    gap: float,
) -> list[ColumnGroup]:
    """Return `columns` packed into groups of at most `total_width`, with `gap` between columns.

    `measure_column` returns a column's minimum and maximum width.
    """
    rows: list[list[tuple[Blocks, float, float]]] = []
    remaining_width = 0.0
    for column in filter(None, columns):
        min_width, max_width = measure_column(column)
        if min_width > remaining_width or not rows:
            rows.append([])
            remaining_width = total_width
        rows[-1].append((column, min_width, max_width))
        remaining_width -= min_width + gap
    groups = []
    for row in rows:
        spare_width = total_width + gap - sum(min_width + gap for _, min_width, _ in row)
        requested_width = sum(max_width - min_width for _, min_width, max_width in row)
        ratio = min(1, spare_width / requested_width) if requested_width else 0
        group = [
            (column, min_width + ratio * (max_width - min_width))
            for column, min_width, max_width in row
        ]
        groups.append(group if len(row) > 1 else [(row[0][0], total_width)])
    return groups


def fit_figure(figure: Figure, max_width: float) -> list[tuple[Drawing | bytes, float, float]]:
    """Return the image of `figure` scaled to `max_width`, with its width and height.

    A drawing that is taller than a page is returned as several slices.
    """
    image = figure.image
    if isinstance(image, Node):
        image = draw_tree(image, max_width / _MIN_POINTS_PER_PIXEL)
    if isinstance(image, bytes):
        width, height = images.read_image_size(image)
        scale = min(_POINTS_PER_PIXEL, max_width / width, HEIGHT / height)
        return [(image, width * scale, height * scale)]
    scale = min(_POINTS_PER_PIXEL, max_width / image.width)
    # Slices of a third of a page can start on the current page; full-page slices leave it empty.
    parts = slice_drawing(image, HEIGHT / 3 / scale) if image.height * scale > HEIGHT else [image]
    return [(part, part.width * scale, part.height * scale) for part in parts]


def _measure_column(blocks: Blocks, total_width: float) -> tuple[float, float]:
    """Return the minimum and maximum width of a column of `blocks`, within `total_width`."""
    width_ranges = [(0.0, 0.0)]
    line_count = 0.0
    for block in walk_blocks(blocks):
        match block:
            case Figure():
                parts = fit_figure(block, total_width)
                width, height = parts[0][1], sum(part[2] for part in parts)
                width_ranges.append((max(width, _MIN_TEXT_WIDTH * bool(block.caption)),) * 2)
                line_count += height / _LINE_HEIGHT
            case Table():
                width = sum(
                    _pad_widths(_measure_column_ems(block, _FORMULA_SCALE)[1], TABLE_FONT_SIZE)
                )
                width_ranges.append((min(width, total_width),) * 2)
                line_count += 1 + sum(fit_table(block, total_width)[0].heights) / _LINE_HEIGHT
            case Equation():
                annotation_width = estimate_text_width(
                    format_plain_text(block.annotation), FONT_SIZE
                )
                indent = INDENT * (2 if len(block.lines) > 1 else 0.5)
                width = (
                    FONT_SIZE * max(map(line_breaking.estimate_width, block.build_rows()))
                    + indent
                    + annotation_width
                )
                width_ranges.append((min(width, _MIN_EQUATION_WIDTH), min(width, total_width)))
                line_count += 1.5 * sum(
                    1 + line_breaking.estimate_width(row) * FONT_SIZE // total_width
                    for row in block.build_rows()
                )
            case Paragraph(content) | Heading(_, content):
                width = estimate_text_width(format_plain_text(content), FONT_SIZE) + INDENT
                width_ranges.append((min(width, _MIN_TEXT_WIDTH), min(width, total_width)))
                line_count += 1 + width // _MIN_EQUATION_WIDTH
            case AnswerSpace() | Verbatim() | Columns() | PageBreak():
                return total_width, total_width
    if _LINE_HEIGHT * line_count > 0.7 * HEIGHT:  # A column group cannot break across pages.
        return total_width, total_width
    return max(low for low, _ in width_ranges), max(high for _, high in width_ranges)


def is_short_grid_row(cells: Sequence[Blocks], widths: Sequence[float]) -> bool:
    """Return whether the grid row `cells`, in columns of `widths`, can be kept on one page."""

    def estimate_height(block: Block, width: float) -> float:
        match block:
            case Figure():
                return sum(height for _, _, height in fit_figure(block, width))
            case Table():
                return _LINE_HEIGHT * (len(block.rows) + 1)
            case Equation():
                return 2 * _LINE_HEIGHT * len(block.lines)
            case Paragraph(content):
                text_width = estimate_text_width(format_plain_text(content), FONT_SIZE)
                return _LINE_HEIGHT * (1 + text_width // width)
            case Verbatim(text):
                return _LINE_HEIGHT * (1 + text.count("\n"))
        return 0

    return all(
        sum(estimate_height(block, width) for block in walk_blocks(cell)) <= MAX_UNBROKEN_HEIGHT
        for cell, width in zip(cells, widths, strict=True)
    )


def _split_tall_row(row: TableRow) -> Iterator[TableRow]:
    """Yield `row` as rows of at most `_MAX_LINES_PER_ROW` lines, as a row cannot span pages."""
    cells = list(map(_split_lines, row.cells))
    for start in range(0, max(map(len, cells)), _MAX_LINES_PER_ROW):
        parts = (lines[start : start + _MAX_LINES_PER_ROW] for lines in cells)
        partial_cells = (
            build_line([(LineBreak(), content) for content in part])[1:] for part in parts
        )
        yield replace(row, cells=tuple(partial_cells))


def _split_lines(content: Line) -> list[Line]:
    lines: list[Line] = [()]
    for inline in content:
        if isinstance(inline, LineBreak):
            lines.append(())
        elif isinstance(inline, Styled):
            first, *remaining = (
                (replace(inline, content=part),) for part in _split_lines(inline.content)
            )
            lines[-1:] = [lines[-1] + first, *remaining]
        else:
            lines[-1] += (inline,)
    return lines


def _measure_table(
    table: Table, widths: list[float], font_size: float, formula_scale: float
) -> TableLayout:
    def estimate_height(cell: Line, width: float) -> float:
        text_ems = (width - 2 * CELL_PADDING) / font_size
        line_count = sum(
            max(1, ceil(_measure_line(line, formula_scale) / text_ems))
            for line in _split_lines(cell)
        )
        return 1.25 * font_size * line_count + 4

    heights = [max(map(estimate_height, row.cells, widths, strict=True)) for row in table.rows]
    return TableLayout(table, widths, font_size, heights)


def _measure_column_ems(table: Table, formula_scale: float) -> tuple[list[float], list[float]]:
    """Return the widest word and the widest line of each column of `table`, in ems."""
    min_ems, max_ems = [], []
    for column, heading in enumerate(table.header):
        cells = {
            (heading, True),
            *((row.cells[column], row.style == "marked") for row in table.rows),
        }
        lines = [
            line
            for cell, is_bold in cells
            for line in _split_lines((make_strong(cell),) if is_bold else cell)
        ]
        min_ems.append(
            max(
                (
                    word_width
                    for line in lines
                    for word_width in _measure_words(line, formula_scale)
                ),
                default=0.5,
            )
        )
        max_ems.append(max(min_ems[-1], *(_measure_line(line, formula_scale) for line in lines)))
    return min_ems, max_ems


def _measure_line(line: Line, formula_scale: float) -> float:
    return (
        sum(word_width + _SPACE_EMS for word_width in _measure_words(line, formula_scale))
        - _SPACE_EMS
    )


def _measure_words(content: Line, formula_scale: float) -> Iterator[float]:
    for inline in content:
        if isinstance(inline, str):
            yield from (
                estimate_text_width(word, 1) for word in format_plain_text((inline,)).split()
            )
        elif isinstance(inline, nodes.Math):
            yield line_breaking.estimate_width(inline) * (
                1 if is_plain_text(inline) else formula_scale
            )
        elif not isinstance(inline, LineBreak):
            is_regular_weight = isinstance(inline, Styled) and inline.style in ("quiet", "struck")
            yield from (
                width * (1 if is_regular_weight else _BOLD_SCALE)
                for width in _measure_words(inline.content, formula_scale)
            )


def _pad_widths(ems: Sequence[float], font_size: float) -> list[float]:
    """Convert the text widths `ems` to cell widths in points, at `font_size`."""
    return [em * font_size + 2 * CELL_PADDING + 1 for em in ems]


def _compute_column_widths(
    min_ems: Sequence[float], max_ems: Sequence[float], font_size: float, max_width: float
) -> list[float]:
    required_widths = _pad_widths(min_ems, font_size)
    if sum(required_widths) > max_width:  # A word wider than the page must be broken.
        required_widths = [
            min(width, max_width / len(required_widths)) for width in required_widths
        ]
    return distribute_width(required_widths, _pad_widths(max_ems, font_size), max_width)


def distribute_width(
    min_widths: Sequence[float], max_widths: Sequence[float], total_width: float
) -> list[float]:
    """Divide `total_width` among columns bounded by `min_widths` and `max_widths`.

    Each column gets its minimum and an equal share of the remainder. The share that a column cannot
    use goes to the others.
    """
    widths, spare_width = list(min_widths), total_width - sum(min_widths)
    indices_by_growth = sorted(
        range(len(widths)), key=lambda index: max_widths[index] - min_widths[index]
    )
    for done_count, index in enumerate(indices_by_growth):
        extra_width = min(
            max_widths[index] - min_widths[index], spare_width / (len(widths) - done_count)
        )
        widths[index] += extra_width
        spare_width -= extra_width
    return widths


def _select_columns(table: Table, columns: Sequence[int], is_first: bool) -> Table:
    return Table(
        tuple(table.header[index] for index in columns),
        tuple(
            replace(row, cells=tuple(row.cells[index] for index in columns)) for row in table.rows
        ),
        "".join(map(table.get_alignment, columns)),
        table.caption if is_first else (),
    )


def should_keep_with_next(blocks: Sequence[Block], index: int) -> bool:
    """Return whether `blocks[index]` introduces the next block and so must not end a page.

    The first paragraph after a heading, such as an exercise's task, also qualifies if the next
    paragraph does. So does one that starts in bold, as a question may, above a table's statement.
    """
    block, *following = blocks[index : index + 3]
    if not isinstance(block, Paragraph) or not following:
        return False
    display_types = (Table, Figure, Equation, Columns, List, AnswerSpace, Verbatim)
    match block.content, following:
        case [Styled("strong"), *_], [Paragraph(), Table()]:
            return True
    is_first = index > 0 and isinstance(blocks[index - 1], Heading)
    return isinstance(following[0], display_types) or (
        is_first and should_keep_with_next(blocks, index + 1)
    )


def flatten_steps(blocks: Sequence[Block]) -> list[Block]:
    """Return `blocks` with each step replaced by its child blocks."""
    return [
        child
        for block in blocks
        for child in (flatten_steps(block.blocks) if isinstance(block, Step) else (block,))
    ]

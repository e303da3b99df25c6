"""The plain-text writer, which fits a document to a terminal's width."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice, repeat, zip_longest

from msgspec import structs

from tracer.document.blocks import (
    AnswerSpace,
    Block,
    Blocks,
    Columns,
    Document,
    Equation,
    EquationStep,
    Figure,
    Grid,
    Heading,
    Hyperlink,
    Inline,
    Line,
    List,
    Note,
    PageBreak,
    Paragraph,
    Step,
    Styled,
    Table,
    Verbatim,
    group_column_indices,
    make_strong,
)
from tracer.document.figures.drawing import Drawing
from tracer.document.figures.tree import Node, format_outline
from tracer.document.math.nodes import Math, split_segments
from tracer.document.math.plain import format_plain_math
from tracer.document.writers.wrapping import BREAK_POINT, NO_BREAK_SPACE, measure_width, wrap_text
from tracer.messages import escape_controls

_ANSI_CODES = {
    "strong": 1,
    "quiet": 2,
    "emphasis": 3,
    "struck": 9,
    "bad": 31,
    "good": 32,
    "code": 36,
}
_TREE_PREFIX_CHARACTERS = "│├└─ "
_LINES_PER_CHUNK = 500


def write_text(document: Document, max_width: int = 80, use_colour: bool = False) -> str:
    return "".join(generate_text_chunks(document, max_width, use_colour))


def generate_text_chunks(
    document: Document, max_width: int = 80, use_colour: bool = False
) -> Iterator[str]:
    """Yield the text of `document` in chunks, so that a large tree is never fully in memory.

    Lines wrap at `max_width` columns, and `use_colour` enables ANSI styles.
    """
    writer = _TextWriter(use_colour)
    title = wrap_text(writer.format_line((make_strong(document.title),)), max_width)
    header = [
        *title,
        "═" * max(map(measure_width, title)),
        *wrap_text(escape_controls(document.subtitle), max_width),
    ]
    if document.letterhead:
        header = list(writer.format_blocks(document.letterhead, max_width))
    lines = chain(filter(None, header), [""], writer.format_blocks(document.blocks, max_width))
    while chunk := list(islice(lines, _LINES_PER_CHUNK)):
        yield "\n".join([*map(str.rstrip, chunk), ""])


class _TextWriter:
    def __init__(self, use_colour: bool) -> None:
        self.use_colour = use_colour
        # Rule lists repeat a small set of conditions.
        self._format_inline_cached = lru_cache(maxsize=1024)(self.format_inline)

    def format_blocks(self, blocks: Sequence[Block], max_width: int) -> Iterable[str]:
        if len(blocks) == 1:
            return self.format_block(blocks[0], max_width)
        return chain.from_iterable(self.separate_blocks(blocks, max_width))

    def separate_blocks(self, blocks: Sequence[Block], max_width: int) -> Iterator[Iterable[str]]:
        """Yield the lines of `blocks`, wrapped at `max_width`, with a blank line between blocks.

        Consecutive single-line equations are not separated.
        """
        is_first, follows_short_equation = True, False
        for block in blocks:
            lines = iter(self.format_block(block, max_width))
            first_lines = list(islice(lines, 2))
            is_short_equation = isinstance(block, Equation) and len(first_lines) == 1
            if first_lines:
                yield (
                    first_lines
                    if is_first or (is_short_equation and follows_short_equation)
                    else ["", *first_lines]
                )
                yield lines
                is_first = False
            follows_short_equation = is_short_equation

    def format_block(self, block: Block, max_width: int) -> Iterable[str]:
        match block:
            case Paragraph():
                return wrap_text(self.format_line(block.content), max_width)
            case Heading(level, content):
                lines = wrap_text(self.format_line((make_strong(content),)), max_width)
                return [*lines, ("─" if level <= 2 else "╌") * max(map(measure_width, lines))]
            case Equation():
                return self.format_equation(block, max_width)
            case List():
                return self.format_list(block, max_width)
            case Table():
                return self.format_table(block, max_width)
            case Figure():
                return self.format_figure(block, max_width)
            case Columns(columns):
                return self.format_columns(columns, max_width)
            case Grid():
                return self.format_grid(block, max_width)
            case Note(children):
                return _prefix_lines(self.format_blocks(children, max_width - 2), "▌ ", "▌ ")
            case Step(blocks=children):
                return self.format_blocks(children, max_width)
            case Verbatim(text):
                return [f"    {escape_controls(line)}" for line in text.expandtabs(4).splitlines()]
            case AnswerSpace(line_count):
                return ["", "." * max_width] * line_count
            case PageBreak():
                return ["═" * max_width]
        raise TypeError(block)

    def format_list(self, list_block: List, max_width: int) -> Iterator[str]:
        for number, item in enumerate(list_block.items, list_block.start or 0):
            marker = "• " if list_block.start is None else f"{number}. "
            yield from _prefix_lines(
                self.format_blocks(item, max_width - len(marker)), marker, " " * len(marker)
            )

    def format_figure(self, figure: Figure, max_width: int) -> Iterator[str]:
        """Yield the lines of `figure`, wrapped at `max_width`.

        A wrapped line repeats the tree's connectors.
        """
        yield from wrap_text(self.format_line(figure.caption), max_width) if figure.caption else ()
        # A large tree repeats a small set of labels.
        wrap_cached = lru_cache(maxsize=4096)(wrap_text)
        for line in format_image_lines(figure.image) or [f"[{escape_controls(figure.alt)}]"]:
            label = line.lstrip(_TREE_PREFIX_CHARACTERS)
            prefix = line.removesuffix(label)
            label_width = max_width - 4 - len(prefix)
            lines = wrap_cached(label, label_width if label_width > 20 else 20)
            yield f"  {prefix}{lines[0]}"
            if len(lines) > 1:
                continuation_prefix = prefix.replace("├", "│").replace("└", " ").replace("─", " ")
                for continuation in lines[1:]:
                    yield f"  {continuation_prefix}  {continuation}"

    def format_line(self, content: Line) -> str:
        return "".join(map(self._format_inline_cached, content))

    def format_inline(self, inline: Inline) -> str:
        match inline:
            case str():
                return escape_controls(inline)
            case Styled():
                return self.apply_style(inline.style, self.format_line(inline.content))
            case Math():
                return _format_breakable_math(inline)
            case Hyperlink(url, content):
                return f"{self.format_line(content)} <{escape_controls(url)}>"
        return "\n"

    def apply_style(self, style: str, text: str) -> str:
        """Apply the ANSI `style` to each word of `text`, so that it never spans a line break."""
        if not self.use_colour:
            return text
        return re.sub("[^ \n]+", lambda word: f"\x1b[{_ANSI_CODES[style]}m{word[0]}\x1b[0m", text)

    def format_equation(self, equation: Equation, max_width: int) -> Iterator[str]:
        equation = _break_before_relations(equation, max_width - 4)
        rows = [_format_breakable_math(row) for row in equation.build_rows()]
        if equation.annotation:
            rows[-1] += " " + self.apply_style(
                "quiet", self.format_line(equation.annotation).replace(" ", NO_BREAK_SPACE)
            )
        for index, row in enumerate(rows):
            indent = 4 if index else 2
            yield from _prefix_lines(
                wrap_text(row, max_width - 6, first_line_extra_width=6 - indent),
                " " * indent,
                " " * 6,
            )

    def format_columns(self, columns: Sequence[Blocks], max_width: int) -> Iterator[str]:
        column_lines = [list(self.format_blocks(column, max_width)) for column in columns]
        widths = [max(map(measure_width, lines), default=0) + 3 for lines in column_lines]
        columns_per_row = (
            len(columns) if sum(widths) - 3 <= max_width else max((max_width + 3) // max(widths), 1)
        )
        if columns_per_row < len(columns):  # Several rows of equal-width columns.
            widths = [max(widths)] * columns_per_row
        for start in range(0, len(columns), columns_per_row or 1):
            yield from [""] * bool(start)
            for lines in zip_longest(*column_lines[start : start + columns_per_row], fillvalue=""):
                yield "".join(map(_pad_text, lines, widths, strict=False))

    def format_grid(self, grid: Grid, max_width: int) -> Iterator[str]:
        widths = [max(int(width * max_width) - 2, 1) for width in grid.widths]
        header = tuple((Paragraph((make_strong(cell),)),) for cell in grid.header)
        border = ["─" * max_width] * grid.has_borders
        yield from border
        for row in filter(None, (header, *grid.rows)):
            cells = map(self.format_blocks, row, widths, strict=True)
            for texts in zip_longest(*cells, fillvalue=""):
                yield "  ".join(map(_pad_text, texts, widths, grid.align, strict=True))
            yield from border

    def format_table(self, table: Table, max_width: int) -> Iterator[str]:
        yield from wrap_text(self.format_line(table.caption), max_width) if table.caption else ()
        grid = [
            [self.format_line((make_strong(cell),)) for cell in table.header],
            *([self.format_line(cell) for cell in row.cells] for row in table.rows),
        ]
        styles = ["plain", *(row.style for row in table.rows)]
        min_widths = [_measure_longest_word(cells) + 3 for cells in zip(*grid, strict=True)]
        for group in group_column_indices(min_widths, max_width - 3):
            widths = _fit_column_widths(
                [[row[column] for row in grid] for column in group], max_width
            )
            borders = ["─" * (column_width + 2) for column_width in widths]
            wrapped_rows = [
                list(map(wrap_text, (row[column] for column in group), widths, strict=True))
                for row in grid
            ]
            has_row_borders = any(len(cell) > 1 for row in wrapped_rows[1:] for cell in row)
            yield f"┌{'┬'.join(borders)}┐"
            for index, (row, style) in enumerate(zip(wrapped_rows, styles, strict=True)):
                if index == 1 or (index and has_row_borders):
                    yield f"├{'┼'.join(borders)}┤"
                for texts in zip_longest(*row, fillvalue=""):
                    alignments = map(table.get_alignment, group)
                    yield self.format_table_line(
                        list(map(_pad_text, texts, widths, alignments, strict=True)), style
                    )
            yield f"└{'┴'.join(borders)}┘"

    def format_table_line(self, cells: list[str], style: str) -> str:
        if style == "struck" and self.use_colour:
            cells = [self.apply_style("quiet", self.apply_style("struck", cell)) for cell in cells]
        elif style == "struck":  # Strike only the padding, so the text stays legible.
            struck = (
                re.sub("^ +| +$", lambda spaces: "─" * len(spaces[0]), f" {cell} ")
                for cell in cells
            )
            return f"│{'│'.join(struck)}│"
        return f"│ {' │ '.join(cells)} │{' ◄' if style == 'marked' else ''}"


def format_image_lines(image: Node | Drawing | bytes) -> list[str]:
    if isinstance(image, Node):
        return list(format_outline(image))
    return [] if isinstance(image, bytes) else list(map(escape_controls, image.text_lines))


def _break_before_relations(equation: Equation, max_width: int) -> Equation:
    """Return `equation` with a new line for each step that would pass `max_width` columns."""
    if len(equation.lines) != 1 or len(equation.lines[0]) < 3:
        return equation
    lines: list[list[EquationStep]] = [[]]
    width = len(format_plain_math(equation.left)) - 2
    for step in equation.lines[0]:
        step_width = len(format_plain_math(step.math)) + 3
        if step_width + (0 if any(lines) else width) > max_width:
            return equation  # The step itself has to be wrapped.
        if lines[-1] and width + step_width > max_width:
            lines.append([])
            width = 0
        lines[-1].append(step)
        width += step_width
    return structs.replace(equation, lines=tuple(map(tuple, lines)))


def _format_breakable_math(math: Math) -> str:
    """Return `math` as plain text that can wrap only between its segments."""
    marked = (
        (" " if text[0] == " " else BREAK_POINT) + text.lstrip().replace(" ", NO_BREAK_SPACE)
        for text in map(format_plain_math, split_segments(math))
    )
    return "".join(marked)[1:]


def _prefix_lines(lines: Iterable[str], first_prefix: str, other_prefix: str) -> list[str]:
    return list(map(str.__add__, chain((first_prefix,), repeat(other_prefix)), lines, strict=False))


def _pad_text(text: str, width: int, align: str = "l") -> str:
    padding = max(width - measure_width(text), 0)
    left_padding = {"l": 0, "c": padding // 2, "r": padding}[align]
    return " " * left_padding + text + " " * (padding - left_padding)


def _measure_longest_word(cells: Sequence[str]) -> int:
    return max(
        (
            measure_width(word)
            for cell in cells
            for word in re.split(f"[ \n{NO_BREAK_SPACE}{BREAK_POINT}]", cell)
        ),
        default=0,
    )


def _fit_column_widths(columns: list[list[str]], max_width: int) -> list[int]:
    """Return the widths of `columns` in a table of at most `max_width`, where possible.

    The widest column is narrowed first, but never below its longest word.
    """
    widths = [
        max(measure_width(line) for cell in cells for line in cell.split("\n")) for cells in columns
    ]
    min_widths = list(map(_measure_longest_word, columns))
    for _ in range(sum(widths) + 3 * len(widths) + 3 - max_width):
        if shrinkable := [
            column for column in range(len(widths)) if widths[column] > min_widths[column]
        ]:
            widths[max(shrinkable, key=widths.__getitem__)] -= 1
    return widths

"""The block and inline types of a `Document`. Writers depend on these types only."""

from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct

from tracer.document.figures.drawing import Drawing, Tone
from tracer.document.figures.tree import Node
from tracer.document.math.nodes import Math, Operator, build_row
from tracer.document.math.plain import format_plain_math
from tracer.messages import escape_controls


class Styled(Struct, frozen=True, cache_hash=True):
    style: Literal["strong", "emphasis", "code", "struck", "good", "bad", "quiet"]
    content: Line


class Hyperlink(Struct, frozen=True):
    url: str
    content: Line


class LineBreak(Struct, frozen=True):
    pass


Inline = str | Math | Styled | Hyperlink | LineBreak
Line = tuple[Inline, ...]
"""A sequence of inline elements. Its strings are literal text and are never parsed as markup."""


class Block(Struct, frozen=True, gc=False, kw_only=True):
    answer_names: tuple[str, ...] = ()
    """The names in the answer key that the block works out. Complete only at exam detail."""


Blocks = tuple[Block, ...]


class Heading(Block, frozen=True):
    level: int
    """2 or higher for a section. Level 1 is styled as the title and starts a subdocument."""
    content: Line


class Paragraph(Block, frozen=True):
    content: Line


class List(Block, frozen=True):
    items: tuple[Blocks, ...]
    start: int | None = None
    """The number of the first item, or None for a bulleted list."""


class EquationStep(Struct, frozen=True, gc=False):
    """One relation and its right-hand side in a chained equation: `= 0.940 − 0.694`."""

    relation: Operator
    math: Math


class Equation(Block, frozen=True):
    """A chained equation: `left`, then its steps grouped into `lines`.

    The first line continues after `left`.
    """

    left: Math
    lines: tuple[tuple[EquationStep, ...], ...] = ()
    annotation: Line = ()
    """Text after the result, such as "(unrounded: 0.2467)"."""

    def build_rows(self) -> list[Math]:
        """Return one formula per line, with `left` at the start of the first."""
        rows, parts = [], [self.left]
        for steps in self.lines or ((),):
            for step in steps:
                parts += step.relation, step.math
            rows.append(build_row(*parts))
            parts = []
        return rows


class TableRow(Struct, frozen=True):
    cells: tuple[Line, ...]
    style: Literal["plain", "marked", "struck"] = "plain"
    number: int | None = None
    """The row's number in the training set, which a step uses to highlight it."""
    answer_names: tuple[str, ...] = ()
    """The names in the answer key that the row works out. Complete only at exam detail."""


class Table(Block, frozen=True):
    header: tuple[Line, ...]
    rows: tuple[TableRow, ...]
    align: str = ""
    """One of l, c and r per column. A column without an entry is left-aligned."""
    caption: Line = ()

    def get_alignment(self, column: int) -> str:
        return self.align[column : column + 1] or "l"


class Figure(Block, frozen=True):
    """A figure whose `image` is a tree, a drawing, or the bytes of a PNG, JPEG or SVG file."""

    image: Node | Drawing | bytes
    alt: str
    caption: Line = ()
    is_small: bool = False
    """True for a small diagram that accompanies a formula, False for a result."""


class Columns(Block, frozen=True):
    """Columns laid out side by side if the width allows, and stacked otherwise."""

    columns: tuple[Blocks, ...]


class Grid(Block, frozen=True):
    """A table as wide as the page, whose cells hold blocks. It is never nested in another block."""

    rows: tuple[tuple[Blocks, ...], ...]
    widths: tuple[float, ...]
    """Each column's fraction of the available width."""
    align: str
    """One of l, c and r per column."""
    header: tuple[Line, ...] = ()
    has_borders: bool = True
    subheading_indices: frozenset[int] = frozenset()
    """The rows that introduce the next row, and so never end a page."""

    def flatten_cells(self) -> Blocks:
        """Return the cells' blocks in reading order, for a format that cannot nest blocks.

        A centered cell that starts with a paragraph gets its column's heading as a prefix.
        """
        content: list[Block] = []
        for row in self.rows:
            for column, cell in enumerate(row):
                match cell:
                    case (Paragraph(line), *others) if self.header and self.align[column] == "c":
                        content += Paragraph((*self.header[column], ": ", *line)), *others
                    case _:
                        content += cell
        return tuple(content)


class Note(Block, frozen=True):
    blocks: Blocks
    tone: Literal["plain", "good", "bad"] = "plain"


class Verbatim(Block, frozen=True):
    text: str


class AnswerSpace(Block, frozen=True):
    lines: int


class PageBreak(Block, frozen=True):
    pass


class Highlight(Struct, frozen=True, gc=False):
    """A colour for cells of the table beside a step."""

    rows: tuple[int, ...]
    """The row numbers."""
    tone: Tone
    column: int | None = None
    """The index of the column, whose heading is marked too, or None for whole rows."""
    legend: Line = ()
    """The meaning of `tone`, which is displayed below the table."""


class Step(Block, frozen=True):
    """One step of a solution, sized to fit one slide. Steps cannot be nested."""

    id: str
    kind: str
    """The step's category, such as `gain`, `choice`, `tree` or `rules`. Lessons filter by it."""
    blocks: Blocks
    rows: tuple[int, ...] = ()
    """The numbers of the training rows that the step refers to."""
    data: Table | None = None
    """The training set to display beside the step."""
    highlights: tuple[Highlight, ...] = ()
    """The cells of `data` that the step counts. A later highlight covers an earlier one."""


class Document(Struct, frozen=True):
    title: str
    lang: str
    blocks: Blocks
    subtitle: str = ""
    letterhead: Blocks = ()
    """Blocks that replace the title and the subtitle on a page. Slides ignore them."""
    footer: str = ""
    """Text before the page number, in PDF and Word."""
    templates: tuple[str, ...] = ()
    """The paths of users' PowerPoint and Word templates. A writer takes the last of its format."""


def build_line(*parts: object) -> Line:
    """Flatten `parts` (strings, integers, inline elements or sequences of them) into a `Line`."""
    inlines: list[Inline] = []
    for part in parts:
        if type(part) is str or type(part) is Styled:
            inlines.append(part)
        elif isinstance(part, (tuple, list)):
            inlines += build_line(*part)
        elif isinstance(part, int):
            inlines.append(str(part))
        elif isinstance(part, Inline):
            inlines.append(part)
        else:
            raise TypeError(part)
    return tuple(inlines)


def make_strong(*parts: object) -> Styled:
    return Styled("strong", build_line(*parts))


def make_quiet(*parts: object) -> Styled:
    return Styled("quiet", build_line(*parts))


def build_cells(*contents: object) -> tuple[Line, ...]:
    return tuple(map(build_line, contents))


def format_plain_text(content: Line) -> str:
    return "".join(map(_format_plain_inline, content))


def _format_plain_inline(inline: Inline) -> str:
    if isinstance(inline, str):
        return escape_controls(inline)
    if isinstance(inline, Math):
        return format_plain_math(inline)
    return " " if isinstance(inline, LineBreak) else format_plain_text(inline.content)


def group_column_indices(widths: Sequence[float], max_width: float) -> list[list[int]]:
    """Return a table's column indices in groups whose `widths` total at most `max_width`.

    Every group repeats the first column.
    """
    groups = [[0]]
    for column in range(1, len(widths)):
        if (
            len(groups[-1]) > 1
            and sum(widths[index] for index in (*groups[-1], column)) > max_width
        ):
            groups.append([0])
        groups[-1].append(column)
    return groups


def walk_blocks(blocks: Sequence[Block]) -> Iterator[Block]:
    """Yield each of `blocks` and all of its descendants, in document order."""
    for block in blocks:
        yield block
        if isinstance(block, Step | Note):
            yield from walk_blocks(block.blocks)
        elif isinstance(block, List | Columns):
            for children in block.items if isinstance(block, List) else block.columns:
                yield from walk_blocks(children)
        elif isinstance(block, Grid):
            yield from walk_blocks([*cell for row in block.rows for cell in row])

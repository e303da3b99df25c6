"""The LaTeX writer: a self-contained file for XeLaTeX."""

from collections.abc import Sequence
from typing import NamedTuple

from tracer import resources
from tracer.document import page_layout
from tracer.document.blocks import (
    AnswerSpace,
    Block,
    Columns,
    Document,
    Equation,
    Figure,
    Grid,
    Heading,
    Line,
    List,
    Note,
    PageBreak,
    Paragraph,
    Styled,
    Table,
    Verbatim,
    format_plain_text,
    make_quiet,
    make_strong,
)
from tracer.document.figures.drawing import PALETTE
from tracer.document.math import line_breaking, nodes
from tracer.document.math.tex import escape_tex
from tracer.document.writers.tex.pictures import format_inline_image, format_tikz
from tracer.document.writers.tex.text import format_line, format_math, format_text

_HEADINGS = {2: "section", 3: "subsection"}
_NOTE_TONES = {"plain": "accent", "good": "good", "bad": "bad"}
_KEEP_WITH_NEXT = "\\par\\nopagebreak\n"
_GRID_CELL_SETUP = r"\let\nopagebreak\relax "
"""The start of a grid's cell. longtable redefines that command for use between rows only."""


class _BlockContext(NamedTuple):
    max_width: float = page_layout.WIDTH
    is_boxed: bool = False
    """True inside a column, a note or a list, where a table cannot break across pages."""

    def make_child(self, max_width: float) -> _BlockContext:
        return _BlockContext(max_width, is_boxed=True)


def write_latex(document: Document) -> str:
    colors = (
        rf"\definecolor{{{tone}}}{{HTML}}{{{stroke_color[1:].upper()}}}"
        rf"\definecolor{{{tone}fill}}{{HTML}}{{{fill[1:].upper()}}}"
        for tone, (stroke_color, fill) in PALETTE.items()
    )
    subtitle = (
        [rf"{{\color{{quiet}}{format_text(document.subtitle)}\par}}"] if document.subtitle else []
    )
    heading = (
        [_format_blocks(document.letterhead, _BlockContext())]
        if document.letterhead
        else [rf"\Title{{{format_text(document.title)}}}", *subtitle]
    )
    return "\n".join(
        [
            resources.read_template_text("latex/preamble.tex"),
            *colors,
            rf"\hypersetup{{pdftitle={{{escape_tex(document.title)}}}, pdflang={document.lang}}}",
            "\n\\begin{document}\n",
            *heading,
            "",
            _format_blocks(document.blocks, _BlockContext()),
            "\\end{document}\n",
        ]
    )


def _format_blocks(blocks: Sequence[Block], context: _BlockContext) -> str:
    flattened = page_layout.flatten_steps(blocks)
    parts = []
    for index, block in enumerate(flattened):
        if _introduces_long_table(flattened[index : index + 4], context):
            parts.append("\\Needspace*{9\\baselineskip}\n")  # longtable ignores \nopagebreak.
        parts += [
            _format_block(block, context),
            _KEEP_WITH_NEXT if page_layout.should_keep_with_next(flattened, index) else "\n\n",
        ]
    return "".join(parts)


def _introduces_long_table(blocks: Sequence[Block], context: _BlockContext) -> bool:
    first_display = next(
        (block for block in blocks if not isinstance(block, Heading | Paragraph)), None
    )
    return (
        isinstance(first_display, Table)
        and not context.is_boxed
        and not page_layout.fit_table(first_display, context.max_width)[0].is_short
    )


def _format_block(block: Block, context: _BlockContext) -> str:
    match block:
        case Paragraph(content):
            return format_line(content, context.max_width)
        case Heading(1, content):
            return rf"\Title{{{format_line(content, context.max_width)}}}"
        case Heading(level, content):
            formatted, bookmark = (
                format_line(content, context.max_width),
                escape_tex(format_plain_text(content)),
            )
            title = (
                formatted
                if formatted == bookmark
                else rf"\texorpdfstring{{{formatted}}}{{{bookmark}}}"
            )
            return rf"\{_HEADINGS.get(level, 'subsubsection')}{{{title}}}"
        case Equation():
            return _format_equation(block, context.max_width)
        case List(items, start):
            environment, options = (
                ("itemize", "") if start is None else ("enumerate", f"[start={start}]")
            )
            child_context = context.make_child(context.max_width - page_layout.INDENT)
            entries = (
                r"\item\relax " + _format_blocks(item, child_context).strip() for item in items
            )
            return _format_environment(environment, options, "\n".join(entries)) if items else ""
        case Table():
            return "\n\n".join(
                _format_table(part, context)
                for part in page_layout.fit_table(block, context.max_width)
            )
        case Figure():
            return _format_figure(block, context)
        case Columns():
            return "\n\n".join(
                _format_column_group(group, context)
                for group in page_layout.lay_out_columns(block, context.max_width)
            )
        case Grid():
            return _format_grid(block, context)
        case Note(children, tone):
            child_context = context.make_child(context.max_width - 3 * page_layout.CELL_PADDING)
            return _format_environment(
                "note", f"{{{_NOTE_TONES[tone]}}}", _format_blocks(children, child_context)
            )
        case Verbatim(code):
            lines = (
                format_text(code_line).replace(" ", r"\ ")
                for code_line in code.expandtabs(4).splitlines()
            )
            return "\\smallskip\n" + "\n".join(rf"\CodeLine{{{code_line}}}" for code_line in lines)
        case AnswerSpace(line_count):
            return "\n".join([r"\AnswerLine"] * line_count)
        case PageBreak():
            return r"\newpage"
    raise TypeError(block)


def _format_environment(name: str, arguments: str, content: str) -> str:
    return f"\\begin{{{name}}}{arguments}\n{content.strip()}\n\\end{{{name}}}"


def _format_equation(equation: Equation, max_width: float) -> str:
    max_ems = (max_width - 2 * page_layout.INDENT) / page_layout.FONT_SIZE
    rows = [
        [rf"\(\displaystyle {_format_segment(row)}\)"]
        if line_breaking.estimate_width(row) * page_layout.FONT_SIZE
        + page_layout.INDENT * bool(row_index)
        <= max_width
        else [
            rf"\Term{{{_format_segment(segment)}}}"
            for segment in line_breaking.split_to_fit(row, max_ems)
        ]
        for row_index, row in enumerate(equation.build_rows())
    ]
    if equation.annotation:
        rows[-1].append(
            r"\allowbreak\quad\mbox{\small\color{quiet}"
            rf"{format_line(equation.annotation, max_width)}}}"
        )
    return "\\nopagebreak\n".join(
        rf"\Line{{{page_layout.INDENT * bool(row_index):g}pt}}{{{''.join(terms)}}}"
        for row_index, terms in enumerate(rows)
    )


def _format_segment(segment: nodes.Math) -> str:
    """Format `segment`, prefixing {} to a leading operator so that it keeps its infix spacing."""
    first = segment.items[0] if isinstance(segment, nodes.Row) and segment.items else segment
    return "{}" * nodes.is_infix(first) + format_math(segment)


def _format_table(layout: page_layout.TableLayout, context: _BlockContext) -> str:
    table, widths, font_size, heights = layout
    columns = "|".join(
        f"{table.get_alignment(column).upper()}{{{width - 2 * page_layout.CELL_PADDING:.1f}pt}}"
        for column, width in enumerate(widths)
    )

    def format_row(cells: Sequence[Line], style: str) -> str:
        if style in ("wash", "marked"):
            cells = [(make_strong(cell),) for cell in cells]
        elif style == "struck":  # The last cell gives the reason, so it is not struck out.
            struck = ((Styled("struck", cell),) for cell in cells[:-1])
            cells = [(make_quiet(cell),) for cell in (*struck, cells[-1])]
        color = "" if style == "plain" else rf"\rowcolor{{{style}}}"
        contents = (
            f"{{{format_line(cell, width)}}}" for cell, width in zip(cells, widths, strict=True)
        )
        return rf"{color}{' & '.join(contents)} \\ \hline"

    header = "\\hline\n" + format_row(table.header, "wash")
    rows = [format_row(row.cells, row.style) for row in table.rows]
    if layout.is_short or context.is_boxed:
        rows_per_part = (
            len(rows)
            if layout.is_short
            else max(1, int(page_layout.MAX_UNBROKEN_HEIGHT / max(heights)))
        )
        parts = (
            [header, *rows[start : start + rows_per_part]]
            for start in range(0, len(rows) or 1, rows_per_part or 1)
        )
        body = "\n\n".join(
            _format_environment("tabular", f"{{|{columns}|}}", "\n".join(part)) for part in parts
        )
    else:
        body = _format_environment(
            "longtable", f"[l]{{|{columns}|}}", "\n".join([header, r"\endhead", *rows])
        )
    font = rf"\fontsize{{{font_size:g}}}{{{1.2 * font_size:g}}}\selectfont"
    return f"{_format_caption(table.caption, context)}{{{font}\n{body}\\par}}\\smallskip"


def _format_grid(grid: Grid, context: _BlockContext) -> str:
    widths = [width * context.max_width - 2 * page_layout.CELL_PADDING for width in grid.widths]
    border, row_end = ("|", r" \\ \hline") if grid.has_borders else ("", r" \\")
    columns = border.join(
        f"{alignment.upper()}{{{width:.1f}pt}}"
        for alignment, width in zip(grid.align, widths, strict=True)
    )
    header = tuple((Paragraph((make_strong(cell),)),) for cell in grid.header)
    rows = [
        " & ".join(
            _GRID_CELL_SETUP + _format_blocks(cell, context.make_child(width)).strip()
            for cell, width in zip(row, widths, strict=True)
        )
        + row_end
        for row in filter(None, (header, *grid.rows))
    ]
    if header:
        rows.insert(1, r"\endhead")
    return _format_environment(
        "longtable",
        f"[l]{{{border}{columns}{border}}}",
        "\n".join([r"\hline" * grid.has_borders, *rows]),
    )


def _format_column_group(group: page_layout.ColumnGroup, context: _BlockContext) -> str:
    if len(group) == 1:
        return _format_blocks(group[0][0], context).strip()
    columns = (
        _format_environment(
            "column", f"{{{width:.1f}pt}}", _format_blocks(blocks, context.make_child(width))
        )
        for blocks, width in group
    )
    return f"\\hspace{{{page_layout.COLUMN_GAP:g}pt}}%\n".join(columns) + r"\par\smallskip"


def _format_figure(figure: Figure, context: _BlockContext) -> str:
    images = (
        format_inline_image(image, width, height)
        if isinstance(image, bytes)
        else format_tikz(image, width)
        for image, width, height in page_layout.fit_figure(figure, context.max_width - 2)
    )
    return (
        _format_caption(figure.caption, context)
        + f"% {escape_tex(figure.alt)}\n"
        + "\n\n".join(images)
    )


def _format_caption(caption: Line, context: _BlockContext) -> str:
    return f"\\Caption{{{format_line(caption, context.max_width)}}}\n" if caption else ""

"""WordprocessingML for blocks. Word requires elements in the order that the schema defines."""

from collections.abc import Sequence
from html import escape
from typing import NamedTuple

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
    Hyperlink,
    Inline,
    Line,
    LineBreak,
    List,
    Note,
    PageBreak,
    Paragraph,
    Styled,
    Table,
    Verbatim,
    format_plain_text,
    walk_blocks,
)
from tracer.document.figures.drawing import estimate_text_width
from tracer.document.math import line_breaking, nodes
from tracer.document.math.omml import format_omml
from tracer.document.math.plain import format_plain_math
from tracer.document.math.spacing import is_plain_text
from tracer.document.writers.docx.package import LIST_LEVEL_COUNT, Package
from tracer.messages import escape_controls

_STYLES = {
    "strong": "Strong", "emphasis": "Emphasis", "code": "VerbatimChar", "struck": "Struck",
    "good": "Good", "bad": "Bad", "quiet": "Quiet", "link": "Hyperlink",
}  # fmt: skip
# A run has only one named style, so enclosing styles are applied as direct formatting.
_DIRECT_FORMATS = {"strong": "<w:b/>", "emphasis": "<w:i/>", "struck": "<w:strike/>"}
_ALIGNMENTS = {"l": "left", "c": "center", "r": "right"}
_ROW_FILLS = {"marked": "FFF6D9", "struck": "F6F7F8"}
_NOTE_STYLES = {"plain": "Note", "good": "NoteGood", "bad": "NoteBad"}
_DRAWING_NAMESPACE = "http://schemas.openxmlformats.org/drawingml/2006"
_EMU_PER_POINT = 12700
_TABLE_SPACER = '<w:p><w:pPr><w:pStyle w:val="TableGap"/></w:pPr></w:p>'
"""The empty paragraph that follows each table.

Word merges adjacent tables, and requires a cell to end with a paragraph.
"""


class _BlockContext(NamedTuple):
    """The package, width, indent and paragraph style with which a block is formatted."""

    package: Package
    width: float = page_layout.WIDTH
    indent: float = 0
    level: int = 0
    """The list nesting depth."""
    style: str = "BodyText"
    alignment: str = ""

    @property
    def available_width(self) -> float:
        return self.width - self.indent


def format_body(document: Document, package: Package, text_width: float) -> str:
    context = _BlockContext(package, text_width)
    if document.letterhead:
        return _format_blocks((*document.letterhead, *document.blocks), context)
    title_paragraphs = (("Title", document.title), ("Subtitle", document.subtitle))
    titles = "".join(
        _format_paragraph(_format_run(text), style) for style, text in title_paragraphs if text
    )
    return titles + _format_blocks(document.blocks, context)


def _format_blocks(
    blocks: Sequence[Block], context: _BlockContext, keep_with_next: bool = False
) -> str:
    flattened = page_layout.flatten_steps(blocks)
    return "".join(
        _format_block(
            block, context, keep_with_next or page_layout.should_keep_with_next(flattened, index)
        )
        for index, block in enumerate(flattened)
    )


def _format_block(block: Block, context: _BlockContext, keep_with_next: bool = False) -> str:
    match block:
        case Paragraph(content):
            return _format_paragraph(
                _format_line(content, context),
                context.style,
                keep_with_next,
                context.indent,
                alignment=context.alignment,
            )
        case Heading(level, content):
            style = "Title" if level == 1 else f"Heading{min(level, 6) - 1}"
            return _format_paragraph(_format_line(content, context), style)
        case Equation():
            return _format_equation(block, context)
        case List():
            return _format_list(block, context)
        case Table():
            return "".join(
                _format_table(part, context)
                for part in page_layout.fit_table(block, context.available_width)
            )
        case Figure():
            return _format_figure(block, context)
        case Columns():
            return "".join(
                _format_column_group(group, context)
                for group in page_layout.lay_out_columns(block, context.available_width)
            )
        case Grid():
            return _format_grid(block, context)
        case Note(children, tone):
            child_context = _BlockContext(
                context.package, context.available_width - 4 * page_layout.CELL_PADDING
            )
            cell = _format_cell(_format_blocks(children, child_context), context.available_width)
            is_short = len(list(walk_blocks(children))) <= 8
            return _format_word_table(
                _NOTE_STYLES[tone], [context.available_width], _format_row(cell, is_short), context
            )
        case Verbatim(text):
            lines = "<w:r><w:br/></w:r>".join(map(_format_run, text.expandtabs(4).splitlines()))
            return _format_paragraph(lines, "SourceCode", indent=context.indent)
        case AnswerSpace(lines):
            tab = (
                f'<w:tab w:val="right" w:leader="dot" w:pos="{_convert_to_twips(context.width)}"/>'
            )
            answer_line = "<w:r><w:tab/></w:r>"
            return lines * _format_paragraph(
                answer_line, "Answer", False, context.indent, f"<w:tabs>{tab}</w:tabs>"
            )
        case PageBreak():
            return _format_paragraph('<w:r><w:br w:type="page"/></w:r>', "TableGap")
    raise TypeError(block)


def _format_paragraph(
    runs: str,
    style: str,
    keep_with_next: bool = False,
    indent: float = 0,
    extra_properties: str = "",
    alignment: str = "",
) -> str:
    """Return a paragraph of `runs` in `style`. `extra_properties` is XML for numbering or tabs."""
    properties = (
        f'<w:pStyle w:val="{style}"/>{"<w:keepNext/>" * keep_with_next}{extra_properties}'
        + (f'<w:ind w:left="{_convert_to_twips(indent)}"/>' if indent else "")
        + (f'<w:jc w:val="{alignment}"/>' if alignment else "")
    )
    return f"<w:p><w:pPr>{properties}</w:pPr>{runs}</w:p>"


def _format_line(
    content: Line, context: _BlockContext, styles: tuple[str, ...] = (), font_size: float = 0
) -> str:
    return "".join(_format_inline(inline, context, styles, font_size) for inline in content)


def _format_inline(
    inline: Inline, context: _BlockContext, styles: tuple[str, ...], font_size: float
) -> str:
    match inline:
        case str():
            return _format_run(inline, styles, font_size)
        case nodes.Scripts(
            nodes.Text(""), None, nodes.Numeral(footnote_number)
        ):  # A footnote reference.
            return _format_run(
                footnote_number, styles, font_size, '<w:vertAlign w:val="superscript"/>'
            )
        case nodes.Math() if is_plain_text(inline):
            return _format_run(format_plain_math(inline), styles, font_size)
        case nodes.Math():
            return "".join(
                map(
                    format_omml,
                    line_breaking.break_lines(
                        inline, context.available_width / page_layout.FONT_SIZE
                    ),
                )
            )
        case Styled(style, content):
            return _format_line(content, context, (*styles, style), font_size)
        case Hyperlink(url, content):
            runs = _format_line(content, context, (*styles, "link"), font_size)
            return f'<w:hyperlink r:id="{context.package.add_link(url)}">{runs}</w:hyperlink>'
        case LineBreak():
            return "<w:r><w:br/></w:r>"
    raise TypeError(inline)


def _format_run(
    text: str, styles: tuple[str, ...] = (), font_size: float = 0, vertical_alignment: str = ""
) -> str:
    formatting = (
        (f'<w:rStyle w:val="{_STYLES[styles[-1]]}"/>' if styles else "")
        + "".join(tag for style, tag in _DIRECT_FORMATS.items() if style in styles[:-1])
        + (f'<w:sz w:val="{round(2 * font_size)}"/>' if font_size else "")
        + vertical_alignment
    )
    properties = f"<w:rPr>{formatting}</w:rPr>" if formatting else ""
    return f'<w:r>{properties}<w:t xml:space="preserve">{escape(escape_controls(text))}</w:t></w:r>'


def _format_equation(equation: Equation, context: _BlockContext) -> str:
    """Return `equation` as one paragraph per line, because LibreOffice does not wrap equations."""
    indent_ems = page_layout.INDENT / page_layout.FONT_SIZE
    max_width = context.available_width / page_layout.FONT_SIZE - 2 * indent_ems
    lines = [
        (line, page_layout.INDENT * (2 if line_index else bool(position)), "")
        for position, row in enumerate(equation.build_rows())
        for line_index, line in enumerate(
            line_breaking.break_lines(row, max_width, indent_ems if position else 2 * indent_ems)
        )
    ]
    annotation, annotation_paragraph = format_plain_text(equation.annotation), ""
    last, indent, _ = lines[-1]
    if (
        indent
        + page_layout.FONT_SIZE
        * (line_breaking.estimate_width(last) + estimate_text_width(annotation, 1))
        <= context.available_width
    ):
        lines[-1] = last, indent, annotation
    elif annotation:
        annotation_text = _format_line(equation.annotation, context, ("quiet",))
        annotation_paragraph = _format_paragraph(
            annotation_text, "Equation", indent=context.indent + 2 * page_layout.INDENT
        )
    left_alignment = '<m:oMathParaPr><m:jc m:val="left"/></m:oMathParaPr>'
    paragraphs = (
        _format_paragraph(
            f"<m:oMathPara>{left_alignment}{format_omml(line, annotation_text)}</m:oMathPara>",
            "Equation",
            keep_with_next=len(lines) <= 8
            and (position < len(lines) or bool(annotation_paragraph)),
            indent=context.indent + indent,
        )
        for position, (line, indent, annotation_text) in enumerate(lines, 1)
    )
    return "".join(paragraphs) + annotation_paragraph


def _format_list(block: List, context: _BlockContext) -> str:
    level = min(context.level, LIST_LEVEL_COUNT - 1)
    numbering_id = context.package.add_numbering(level, block.start)
    extra_properties = (
        f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{numbering_id}"/></w:numPr>'
    )
    style = "ListBullet" if block.start is None else "ListNumber"
    child_context = context._replace(
        indent=page_layout.INDENT * (level + 1), level=level + 1, style="ListContinue"
    )
    parts = []
    for item in block.items:
        first, *remaining = page_layout.flatten_steps(item) or [Paragraph(())]
        if not isinstance(first, Paragraph):  # Only a paragraph can have a list marker.
            first, remaining = Paragraph(()), [first, *remaining]
        keep_with_next = page_layout.should_keep_with_next([first, *remaining], 0)
        parts += [
            _format_paragraph(
                _format_line(first.content, child_context),
                style,
                keep_with_next,
                extra_properties=extra_properties,
            ),
            _format_blocks(remaining, child_context),
        ]
    return "".join(parts)


def _format_table(layout: page_layout.TableLayout, context: _BlockContext) -> str:
    table, widths, font_size, _ = layout
    font_size = 0 if font_size == page_layout.TABLE_FONT_SIZE else font_size
    is_short = layout.is_short

    def format_cells(contents: Sequence[Line], row_style: str, keep_with_next: bool) -> str:
        parts = []
        for column, (content, width) in enumerate(zip(contents, widths, strict=True)):
            styles: tuple[str, ...] = ("strong",) if row_style == "marked" else ()
            if row_style == "struck":  # The last cell gives the reason, so it is not struck out.
                styles = ("quiet",) if column == len(widths) - 1 else ("struck", "quiet")
            runs = _format_line(content, _BlockContext(context.package, width), styles, font_size)
            if runs.startswith("<m:oMath>"):  # Word centers a lone formula as a display equation.
                runs += _format_run("\u200b")
            paragraph_style = "TableHeading" if row_style == "header" else "TableText"
            text = _format_paragraph(
                runs,
                paragraph_style,
                keep_with_next,
                alignment=_ALIGNMENTS[table.get_alignment(column)],
            )
            parts.append(_format_cell(text, width, _ROW_FILLS.get(row_style, "")))
        return "".join(parts)

    row_count = len(table.rows)
    header = _format_row(
        format_cells(table.header, "header", keep_with_next=bool(row_count)), is_header=True
    )
    rows = "".join(
        _format_row(
            format_cells(
                row.cells,
                row.style,
                keep_with_next=row_number < row_count
                and (is_short or row_number in (1, row_count - 1)),
            )
        )
        for row_number, row in enumerate(table.rows, 1)
    )
    return _format_caption(table.caption, context) + _format_word_table(
        "Table", widths, header + rows, context
    )


def _format_column_group(group: page_layout.ColumnGroup, context: _BlockContext) -> str:
    """Return the columns of `group` as the cells of a borderless table."""
    if len(group) == 1:
        return _format_blocks(group[0][0], context)
    widths = [width + page_layout.COLUMN_GAP for _, width in group[:-1]] + [group[-1][1]]
    cells = (
        _format_cell(_format_blocks(blocks, _BlockContext(context.package, width)), cell_width)
        for (blocks, width), cell_width in zip(group, widths, strict=True)
    )
    return _format_word_table("Columns", widths, _format_row("".join(cells)), context)


def _format_grid(grid: Grid, context: _BlockContext) -> str:
    widths = [width * context.available_width for width in grid.widths]
    cell_contexts = [
        _BlockContext(
            context.package,
            width - 2 * page_layout.CELL_PADDING,
            style="BodyText" if grid.has_borders else "Normal",
            alignment=_ALIGNMENTS[alignment],
        )
        for width, alignment in zip(widths, grid.align, strict=True)
    ]
    header_cells = (
        _format_paragraph(_format_line(cell, context), "TableHeading", True, alignment="center")
        for cell in grid.header
    )
    header = "".join(map(_format_cell, header_cells, widths, strict=False))
    rows = "".join(
        _format_row(
            "".join(
                map(
                    _format_cell,
                    (
                        _format_blocks(cell, cell_context, index in grid.subheading_indices)
                        for cell, cell_context in zip(row, cell_contexts, strict=True)
                    ),
                    widths,
                    strict=True,
                )
            ),
            page_layout.is_short_grid_row(row, widths),
        )
        for index, row in enumerate(grid.rows)
    )
    return _format_word_table(
        "Table" if grid.has_borders else "Columns",
        widths,
        (header and _format_row(header, is_header=True)) + rows,
        context,
    )


def _format_word_table(
    style: str, widths: Sequence[float], rows: str, context: _BlockContext
) -> str:
    columns = "".join(f'<w:gridCol w:w="{_convert_to_twips(width)}"/>' for width in widths)
    has_header = int("<w:tblHeader/>" in rows.partition("<w:tc>")[0])
    return (
        f'<w:tbl><w:tblPr><w:tblStyle w:val="{style}"/>'
        f'<w:tblW w:w="{sum(map(_convert_to_twips, widths))}" w:type="dxa"/>'
        f'<w:tblInd w:w="{_convert_to_twips(context.indent)}" w:type="dxa"/>'
        f'<w:tblLayout w:type="fixed"/>'
        f'<w:tblLook w:val="{0x600 + 0x20 * has_header:04X}" '
        f'w:firstRow="{has_header}"/></w:tblPr>'
        f"<w:tblGrid>{columns}</w:tblGrid>{rows}</w:tbl>{_TABLE_SPACER}"
    )


def _format_row(cells: str, is_unbreakable: bool = True, is_header: bool = False) -> str:
    properties = "<w:cantSplit/>" * is_unbreakable + "<w:tblHeader/>" * is_header
    return f"<w:tr><w:trPr>{properties}</w:trPr>{cells}</w:tr>"


def _format_cell(content: str, width: float, fill: str = "") -> str:
    shading = f'<w:shd w:val="clear" w:color="auto" w:fill="{fill}"/>' if fill else ""
    properties = f'<w:tcW w:w="{_convert_to_twips(width)}" w:type="dxa"/>{shading}'
    return f"<w:tc><w:tcPr>{properties}</w:tcPr>{content or '<w:p/>'}</w:tc>"


def _format_figure(figure: Figure, context: _BlockContext) -> str:
    parts = [_format_caption(figure.caption, context)]
    for image, width, height in page_layout.fit_figure(figure, context.available_width):
        relation_id, drawing_id = context.package.add_image(image)
        extent = f'cx="{round(width * _EMU_PER_POINT)}" cy="{round(height * _EMU_PER_POINT)}"'
        attributes = (
            f'id="{drawing_id}" name="Picture {drawing_id}" '
            f'descr="{escape(escape_controls(figure.alt))}"'
        )
        drawing = (
            '<w:r><w:drawing><wp:inline distT="0" distB="0" distL="0" distR="0">'
            f"<wp:extent {extent}/><wp:docPr {attributes}/>"
            '<wp:cNvGraphicFramePr><a:graphicFrameLocks noChangeAspect="1"/></wp:cNvGraphicFramePr>'
            f'<a:graphic><a:graphicData uri="{_DRAWING_NAMESPACE}/picture"><pic:pic>'
            f"<pic:nvPicPr><pic:cNvPr {attributes}/><pic:cNvPicPr/></pic:nvPicPr>"
            f'<pic:blipFill><a:blip r:embed="{relation_id}"/><a:stretch><a:fillRect/></a:stretch>'
            f'</pic:blipFill><pic:spPr><a:xfrm><a:off x="0" y="0"/><a:ext {extent}/></a:xfrm>'
            '<a:prstGeom prst="rect"><a:avLst/></a:prstGeom></pic:spPr>'
            "</pic:pic></a:graphicData></a:graphic></wp:inline></w:drawing></w:r>"
        )
        parts.append(_format_paragraph(drawing, "Figure", indent=context.indent))
    return "".join(parts)


def _format_caption(caption: Line, context: _BlockContext) -> str:
    return (
        _format_paragraph(_format_line(caption, context), "Caption", indent=context.indent)
        if caption
        else ""
    )


def _convert_to_twips(points: float) -> int:
    return round(20 * points)

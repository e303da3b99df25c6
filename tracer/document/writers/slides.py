"""The writer of PDF slides. Typst only draws the frames that the slide layout has positioned."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from tracer.document.blocks import Document
from tracer.document.figures import images
from tracer.document.figures.drawing import PALETTE
from tracer.document.figures.svg import format_svg
from tracer.document.figures.typst_compiler import get_image_name, quote_string
from tracer.document.math.typst import format_display_line
from tracer.document.slides.frames import (
    MARKER_WIDTH,
    Cell,
    EquationFrame,
    FigureFrame,
    Frame,
    PanelFrame,
    Slide,
    TableFrame,
    TextFrame,
    TextParagraph,
)
from tracer.document.slides.layout import lay_out_slides
from tracer.document.slides.spans import HARD_BREAK, Span, Spans, strip_line
from tracer.document.writers.pdf_blocks import TypstBuilder, format_heading
from tracer.document.writers.pdf_text import MAX_URL_LENGTH, join_code, select_code_style
from tracer.messages import escape_controls

_ALIGNMENTS = {"l": "left", "c": "center", "r": "right"}
_BOOKMARK_EMS = 1000


def write_slides(document: Document) -> bytes:
    builder = TypstBuilder(document)
    slides = (_format_slide(slide, builder) for slide in lay_out_slides(document))
    return builder.compile_pdf("slides", "deck", join_code(slides))


def _format_slide(slide: Slide, builder: TypstBuilder) -> str:
    bookmarks = join_code(format_heading(heading, _BOOKMARK_EMS) for heading in slide.new_headings)
    title = "".join(f"{_format_paragraph(paragraph)}," for paragraph in slide.title)
    body = join_code(code for frame in slide.frames for code in _format_frame(frame, builder))
    return f"{'cover' if slide.is_cover else 'slide'}(({title}),{bookmarks},\n{body})"


def _format_frame(frame: Frame, builder: TypstBuilder) -> Iterator[str]:
    position = f"{frame.x:.1f}pt,{frame.y:.1f}pt"
    size = f"width:{frame.width:.1f}pt,height:{frame.height:.1f}pt"
    match frame:
        case TextFrame():
            yield from _format_text_frame(frame)
        case EquationFrame(math=math, font_size=font_size, annotation=annotation):
            line = format_display_line(math)
            if annotation:
                line += f"+h(.7em)+{_format_lines(annotation.paragraphs[0].lines)}"
            yield f"formula({position},{frame.height:.1f}pt,{font_size:.1f}pt,{line})"
        case TableFrame():
            yield f"put({position},{_format_table(frame)})"
        case PanelFrame(tone=tone):
            stroke_color, fill = PALETTE[tone]
            stroke = f'stroke:(left:3pt+rgb("{stroke_color}"))'
            yield f'put({position},rect({size},fill:rgb("{fill}"),{stroke}))'
        case FigureFrame(image=image, alt=alt):
            if isinstance(image, bytes):
                index = builder.images.setdefault(image, len(builder.images))
                # Typst pads an SVG that has only one dimension, and applies a photo's rotation.
                fit = "cover" if images.detect_media_type(image) == "image/svg+xml" else "contain"
                source = f'"{get_image_name(index)}",fit:"{fit}"'
            else:
                source = f'bytes({quote_string(format_svg(image, ""))}),format:"svg",fit:"stretch"'
            yield f"put({position},image({source},{size},alt:{quote_string(escape_controls(alt))}))"
        case _:
            raise TypeError(frame)


def _format_text_frame(frame: TextFrame) -> Iterator[str]:
    y = frame.y
    for paragraph in frame.paragraphs:
        x, y = frame.x + paragraph.indent, y + paragraph.space_before
        code = _format_paragraph(paragraph)
        if paragraph.marker != "":
            marker = (
                f"{paragraph.marker}." if isinstance(paragraph.marker, int) else paragraph.marker
            )
            width = MARKER_WIDTH * paragraph.font_size
            yield (
                f"put({x - width:.1f}pt,{y:.1f}pt,"
                f"text(size:{paragraph.font_size:g}pt,{quote_string(marker)}))"
            )
        yield f"put({x:.1f}pt,{y:.1f}pt,{code})"
        y += paragraph.height


def _format_table(table: TableFrame) -> str:
    def format_cell(cell: Cell) -> str:
        content = _format_lines(cell.lines)
        is_white = cell.fill == PALETTE["ink"][1]
        return content if is_white else f'filled("{cell.fill}",{content})'

    widths, heights = (
        "".join(f"{length:.1f}pt," for length in lengths)
        for lengths in (table.column_widths, table.row_heights)
    )
    alignments = "".join(f"{_ALIGNMENTS[letter]}+horizon," for letter in table.align)
    cells = "".join(f"{','.join(map(format_cell, row))},\n" for row in table.rows)
    return f"slide-table({table.font_size:g}pt,({widths}),({heights}),({alignments}),{cells})"


def _format_paragraph(paragraph: TextParagraph) -> str:
    return f"text(size:{paragraph.font_size:g}pt,{_format_lines(paragraph.lines)})"


@lru_cache(maxsize=4096)
def _format_lines(lines: Sequence[Spans]) -> str:
    spans = [span for line in lines for span in (HARD_BREAK, *strip_line(line))][1:]
    return _format_span(spans[0]) if len(spans) == 1 else join_code(map(_format_span, spans))


def _format_span(span: Span) -> str:
    if span == HARD_BREAK:
        return "linebreak()"
    code, style = quote_string(span.text), span.style
    for function, is_applied in (
        (select_code_style(span.text), style.is_code),
        ("strong", style.is_bold),
        ("emph", style.is_italic),
        ("strike", style.is_struck),
        (style.script, style.script),
    ):
        code = f"{function}({code})" if is_applied else code
    if style.tone and style.tone != "ink":
        code = f'text(rgb("{PALETTE[style.tone][0]}"),{code})'
    if 0 < len(style.url) <= MAX_URL_LENGTH:
        code = f"link({quote_string(escape_controls(style.url))},{code})"
    return code

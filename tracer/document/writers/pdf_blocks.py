"""Typst code for the blocks of PDFs and slides. Styles are in templates/pages/blocks.typ."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from tracer import limits, resources
from tracer.document import page_layout
from tracer.document.blocks import (
    AnswerSpace,
    Block,
    Blocks,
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
    Table,
    Verbatim,
    format_plain_text,
    walk_blocks,
)
from tracer.document.figures import images
from tracer.document.figures.drawing import Drawing, estimate_text_width
from tracer.document.figures.slicing import slice_drawing
from tracer.document.figures.svg import format_svg
from tracer.document.figures.tree import Node
from tracer.document.figures.tree_layout import draw_tree
from tracer.document.figures.typst_compiler import compile_pdf, get_image_name, quote_string
from tracer.document.math import line_breaking
from tracer.document.math.typst import format_typst
from tracer.document.writers import pdf_tables
from tracer.document.writers.pdf_text import format_line, format_text, join_code, select_code_style
from tracer.messages import escape_controls

PIXELS_PER_EM = 16
"""The number of image pixels that correspond to one em of text."""
_GUTTER, _INDENT, _HANGING_INDENT = 1.5, 2.2, 2.4
_MIN_TEXT_WIDTH = 17
_STRIP_HEIGHT = 160


class LayoutArea(NamedTuple):
    """The area available to blocks, in ems."""

    width: float
    height: float
    min_scale: float = 0.88
    """The minimum scale at which a drawing is still legible."""
    is_page: bool = True
    """Whether page breaks are allowed. Typst forbids them inside a box, a list or a column."""

    def make_child(self, width: float) -> LayoutArea:
        return self._replace(width=max(width, 4), is_page=False)


class TypstBuilder:
    """A builder of one document's Typst source, which also collects the document's images."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.images: dict[bytes, int] = {}

    def compile_pdf(self, template: str, function: str, body: str) -> bytes:
        """Return the PDF of the Typst code `body`, passed to the Typst `function`.

        `function` is defined in templates/pages/`template`.typ.
        """
        title, lang, subtitle = self.document.title, self.document.lang, self.document.subtitle
        source = (
            resources.read_template_text("pages/blocks.typ")
            + resources.read_template_text(f"pages/{template}.typ")
            + f"#show: common.with({quote_string(escape_controls(title))},{quote_string(lang)})\n"
            + f"#{function}({format_text(title)},"
            + f"{format_text(subtitle) if subtitle else 'none'},{body})"
        )
        return compile_pdf(source, list(self.images))

    def format_blocks(self, blocks: Sequence[Block], area: LayoutArea) -> str:
        flattened = page_layout.flatten_steps(blocks)
        parts = []
        for index, block in enumerate(flattened):
            limits.report_progress()
            code = self._format_block(block, area)
            keep_with_next = page_layout.should_keep_with_next(flattened, index)
            parts.append(f"block(sticky:true,{code})\n" if keep_with_next else f"{code}\n")
        return f"{{{''.join(parts)}}}" if parts else "[]"

    def _format_block(self, block: Block, area: LayoutArea) -> str:
        match block:
            case Paragraph(content):
                return f"par({format_line(content, area.width)})"
            case Heading():
                return format_heading(block, area.width / (1.75 if block.level == 1 else 1.25))
            case Equation():
                return _format_equation(block, area.width - _HANGING_INDENT)
            case List(items, start):
                item_area = area.make_child(area.width - _INDENT)
                arguments = "".join(f"{self.format_blocks(item, item_area)}," for item in items)
                return f"list({arguments})" if start is None else f"enum(start:{start},{arguments})"
            case Table():
                return pdf_tables.format_table(block, area.width, area.height)
            case Figure():
                return self._format_figure(block, area)
            case Columns(columns):
                return self._format_columns(columns, area)
            case Grid():
                return self._format_grid(block, area)
            case Note(blocks, tone):
                body = self.format_blocks(blocks, area.make_child(area.width - 1.6))
                return f'note("{tone}",{body})'
            case Verbatim(content):
                rows = map(format_text, content.expandtabs(4).splitlines() or [""])
                return f"verbatim({select_code_style(content)},{','.join(rows)})"
            case AnswerSpace(lines):
                return f"answer-space({lines})"
            case PageBreak():
                return "pagebreak(weak:true)" if area.is_page else "[]"
        raise TypeError(block)

    def _format_grid(self, grid: Grid, area: LayoutArea) -> str:
        areas = [area.make_child(width * area.width - 0.9) for width in grid.widths]
        point_widths = [width * page_layout.WIDTH for width in grid.widths]
        vertical_alignment = "horizon" if grid.has_borders else "top"
        sizes = "".join(f"{width:.3f}fr," for width in grid.widths)
        alignments = "".join(
            f"{pdf_tables.ALIGNMENTS[alignment]}+{vertical_alignment}," for alignment in grid.align
        )
        header = ",".join(format_line(cell, area.width) for cell in grid.header)
        row_codes = (
            f"..grid-row({str(page_layout.is_short_grid_row(row, point_widths)).lower()},"
            f"{','.join(map(self.format_blocks, row, areas, strict=True))}),\n"
            for row in grid.rows
        )
        rows = ""
        for is_subheading, group in groupby(
            enumerate(row_codes), lambda pair: pair[0] in grid.subheading_indices
        ):
            code = "".join(row_code for _, row_code in group)
            rows += f"grid-subheading({code})," if is_subheading else code
        return (
            f"block-grid({str(grid.has_borders).lower()},columns:({sizes}),align:({alignments}),"
            f"{header and f'grid-header({header}),'}{rows})"
        )

    def _format_columns(self, columns: Sequence[Blocks], area: LayoutArea) -> str:
        adjacent_columns, trailing_blocks = page_layout.split_around_diagram(columns)
        groups = page_layout.group_columns(
            adjacent_columns, lambda column: _measure_column(column, area), area.width, _GUTTER
        )
        parts = [self._format_column_group(group, area) for group in groups]
        if not trailing_blocks:
            return join_code(parts)
        parts.append(self.format_blocks(trailing_blocks, area.make_child(area.width)))
        return f"keep-together({join_code(parts)})"

    def _format_column_group(self, group: page_layout.ColumnGroup, area: LayoutArea) -> str:
        if len(group) == 1:
            return self.format_blocks(group[0][0], area.make_child(area.width))
        sizes = "".join(f"{width:.2f}em," for _, width in group)
        cells = ",".join(
            self.format_blocks(column, area.make_child(width)) for column, width in group
        )
        # Single equations differ in height, but their signs should be level.
        is_one_line = all(list(map(type, column)) == [Equation] for column, _ in group)
        alignment = "align:horizon," * is_one_line
        return (
            f"keep-together(grid(columns:({sizes}),column-gutter:{_GUTTER}em,{alignment}{cells}))"
        )

    def _format_figure(self, figure: Figure, area: LayoutArea) -> str:
        parts = [f"caption({format_line(figure.caption, area.width)})"] if figure.caption else []
        max_width = area.width * PIXELS_PER_EM
        max_height = (area.height - (2 if figure.caption else 0)) * PIXELS_PER_EM
        alt = quote_string(escape_controls(figure.alt))
        if isinstance(figure.image, bytes):
            width, height = images.read_image_size(figure.image)
            file_name = get_image_name(self.images.setdefault(figure.image, len(self.images)))
            ems_per_pixel = min(1, max_width / width, max_height / height) / PIXELS_PER_EM
            # Typst pads an SVG that specifies only one dimension, and applies a photo's rotation.
            fit = (
                "cover" if images.detect_media_type(figure.image) == "image/svg+xml" else "contain"
            )
            size_arguments = (
                f"width:{width * ems_per_pixel:.2f}em,"
                f'height:{height * ems_per_pixel:.2f}em,fit:"{fit}"'
            )
            return join_code([*parts, f'block(image("{file_name}",{size_arguments},alt:{alt}))'])
        drawing = _convert_to_drawing(figure.image, area)
        # A tree stays readable across pages but a chart does not, so a chart may shrink further.
        min_scale = area.min_scale * (1 if isinstance(figure.image, Node) else 0.65)
        scale = min(1, max_width / drawing.width, max(min_scale, max_height / drawing.height))
        # A drawing taller than a page becomes adjacent strips, so a page can break after any.
        strips = (
            slice_drawing(drawing, _STRIP_HEIGHT)
            if drawing.height * scale > max_height + 1
            else [drawing]
        )
        strip_images = (
            f'image(bytes({quote_string(format_svg(strip, ""))}),format:"svg",'
            f"width:{strip.width * scale / PIXELS_PER_EM:.2f}em,"
            f"alt:{'none' if index else alt})"
            for index, strip in enumerate(strips)
        )
        stack = f"stack({','.join(strip_images)})"
        column_count = (
            int(max_width / (drawing.width * scale + 2 * PIXELS_PER_EM)) if len(strips) > 1 else 1
        )
        return join_code(
            [
                *parts,
                f"columns({column_count},gutter:2em,{stack})"
                if column_count > 1
                else f"block({stack})",
            ]
        )


def format_heading(block: Heading, max_width: float) -> str:
    return f"heading(level:{block.level},{format_line(block.content, max_width)})"


def _convert_to_drawing(image: Node | Drawing, area: LayoutArea) -> Drawing:
    return (
        draw_tree(image, area.width * PIXELS_PER_EM / area.min_scale)
        if isinstance(image, Node)
        else image
    )


def _format_equation(equation: Equation, max_width: float) -> str:
    lines = [format_typst(row, max_width, is_display=True) for row in equation.build_rows()]
    if equation.annotation:
        annotation = f"quiet(size:.92em,{format_line(equation.annotation, max_width)})"
        boxed = (
            f"box({annotation})" if _measure_line(equation.annotation) < max_width else annotation
        )
        lines[-1] = join_code([lines[-1], "h(.8em,weak:true)", boxed])
    return f"equation({_HANGING_INDENT}em,{','.join(lines)})"


def _measure_column(blocks: Blocks, area: LayoutArea) -> tuple[float, float]:
    """Return the minimum readable width and the maximum useful width of `blocks` in `area`."""
    min_width = max_width = 4.0
    for block in walk_blocks(blocks):
        match block:
            case Table():
                natural_width = pdf_tables.measure_unwrapped_width(block) + 0.1
                compact_width = natural_width * pdf_tables.MIN_SCALE
            case Figure(image):
                pixels = (
                    images.read_image_size(image)[0]
                    if isinstance(image, bytes)
                    else _convert_to_drawing(image, area).width
                )
                natural_width = pixels / PIXELS_PER_EM + 0.1
                compact_width = natural_width * max(area.min_scale, 0.8)
            case Equation():
                natural_width = (
                    max(map(line_breaking.estimate_width, block.build_rows()))
                    + _measure_line(block.annotation)
                    + _HANGING_INDENT
                )
                compact_width = max(min(natural_width, _MIN_TEXT_WIDTH), natural_width * 0.75)
            case Paragraph(content) | Heading(_, content):
                natural_width = _measure_line(content)
                compact_width = min(natural_width, _MIN_TEXT_WIDTH / 2)
            case _:
                compact_width, natural_width = _MIN_TEXT_WIDTH / 2, area.width
        min_width, max_width = max(min_width, compact_width), max(max_width, natural_width)
    return min_width, max_width


def _measure_line(content: Line) -> float:
    return estimate_text_width(format_plain_text(content), 1)

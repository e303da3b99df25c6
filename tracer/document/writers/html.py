"""The HTML writer: a self-contained page with MathML, SVG and embedded fonts."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from html import escape
from typing import Any

from msgspec import json

from tracer import resources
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
    Step,
    Styled,
    Table,
    Verbatim,
    format_plain_text,
    walk_blocks,
)
from tracer.document.figures.drawing import PALETTE
from tracer.document.figures.images import build_data_url
from tracer.document.figures.svg import format_svg
from tracer.document.figures.tree import Node
from tracer.document.figures.tree_layout import draw_tree
from tracer.document.highlights import has_sidebar, is_excerpt, list_highlights
from tracer.document.math.mathml import format_mathml, may_overflow
from tracer.document.math.nodes import Math
from tracer.messages import escape_controls, get_entry

_TAGS = {"strong": "strong", "emphasis": "em", "code": "code", "struck": "s"}
_FONTS = (
    ("STIX Two Math", 400, "math"),
    ("STIX Two Text", 400, "text"),
    ("STIX Two Text", 700, "text-bold"),
)
# Editing one cell leaves most figures unchanged.
_format_svg_cached = lru_cache(maxsize=64)(format_svg)
_MAX_PHONE_WIDTH = 460  # The widest figure that stays legible when scaled to a phone screen.


def write_html(document: Document) -> str:
    prefix, suffix = _build_page_frame(document.lang, document.title)
    script_element = (
        f'\n<script>\n{script()}startSteps(document.querySelector("article"));\n</script>'
    )
    return "".join(
        (prefix, *_generate_article_parts(document), script_element * _has_steps(document), suffix)
    )


@lru_cache(maxsize=8)
def _build_page_frame(lang: str, title: str) -> tuple[str, str]:
    """Return the HTML before and after the article, for `lang` and `title`.

    The result is cached because its embedded fonts are most of the page.
    """
    prefix, _, suffix = resources.read_template_text("pages/document.html").partition("{body}")
    return prefix.format(lang=lang, title=_escape_text(title), style=style()), suffix


def write_fragment(document: Document) -> str:
    """Return `document` as HTML for a notebook, with styles that apply only to its article."""
    return f"<style>{style()}</style>{article(document)}"


def article(document: Document) -> str:
    return "".join(_generate_article_parts(document))


def _generate_article_parts(document: Document) -> Iterator[str]:
    """Yield the article markup of `document` in parts, to avoid copying the whole page."""
    subtitle = (
        f'<p class="subtitle">{_escape_text(document.subtitle)}</p>' if document.subtitle else ""
    )
    label_attributes = _format_stepper_labels(document.lang) if _has_steps(document) else ""
    yield (
        f'<article class="tracer tex2jax_ignore mathjax_ignore" '
        f'lang="{document.lang}"{label_attributes}>\n'
    )
    if document.letterhead:
        yield f"<header>{_format_blocks(document.letterhead)}</header>\n"
    else:
        yield f"<h1>{_escape_text(document.title)}</h1>{subtitle}\n"
    yield from (*(markup, "\n") for markup in _format_top_level_blocks(document.blocks))
    yield "</article>"


def script() -> str:
    """Return the script that defines `startSteps(article)`, which adds the step-through mode."""
    return resources.read_template_text("pages/steps.js")


@cache
def style() -> str:
    font_faces = (
        f'@font-face{{font-family:"{family}";font-weight:{weight};'
        "src:url("
        + build_data_url(resources.read_template_bytes(f"fonts/{file_name}.woff2"), "font/woff2")
        + ")}"
        for family, weight, file_name in _FONTS
    )
    sheets = (resources.read_template_text(f"pages/{name}.css") for name in ("document", "steps"))
    tones = (
        f'.tracer .in-view [data-tone="{tone}"]{{color:{text_color};background:{fill}}}'
        for tone, (text_color, fill) in PALETTE.items()
    )
    return "".join((*sheets, *tones, *font_faces))


def _has_steps(document: Document) -> bool:
    return list(map(type, document.blocks)).count(Step) > 1


@cache
def _format_stepper_labels(lang: str) -> str:
    return "".join(
        f' data-{key.replace("_", "-")}="{_escape_text(get_entry(f"pages.{key}")[lang])}"'
        for key in ("step_through", "show_all", "previous", "next", "position")
    )


def _format_top_level_blocks(blocks: Sequence[Block]) -> Iterator[str]:
    """Yield the HTML of `blocks`, marking each new training set with `data-table`.

    The script shows the marked table beside the steps that follow it.
    """
    current_table = None
    for block in blocks:
        if isinstance(block, Step) and block.data is not None and block.data is not current_table:
            current_table = block.data
            tables = (child for child in walk_blocks(block.blocks) if isinstance(child, Table))
            if next(tables, None) is current_table:
                yield _format_step(block, " data-table")
                continue
            yield f"<template data-table>{_format_table(current_table)}</template>"
        yield _format_blocks((block,))


def _format_step(step: Step, table_attribute: str = "") -> str:
    class_names = "step has-data" if has_sidebar(step) else "step"
    attributes = (
        f'data-kind="{_escape_text(step.kind)}" data-rows="{" ".join(map(str, step.rows))}"'
    )
    if has_sidebar(step):
        attributes += _format_sidebar_attributes(step)
    start_tag = (
        f'<section class="{class_names}" id="{_escape_text(step.id)}" '
        f"{attributes}{table_attribute}>"
    )
    return f"{start_tag}\n{_format_blocks(step.blocks)}\n</section>"


def _format_sidebar_attributes(step: Step) -> str:
    """Return the highlights of `step`, and the indices of its tables that the sidebar repeats."""
    highlights = [
        (highlight.tone, highlight.column, highlight.rows, format_plain_text(highlight.legend))
        for highlight in list_highlights(step)
    ]
    tables = (block for block in walk_blocks(step.blocks) if isinstance(block, Table))
    excerpts = [index for index, table in enumerate(tables) if is_excerpt(table, step)]
    return "".join(
        f' data-{name}="{escape(json.encode(values).decode())}"'
        for name, values in (("highlights", highlights), ("excerpts", excerpts))
        if values
    )


def _format_blocks(blocks: Sequence[Block]) -> str:
    return "\n".join([_BLOCK_FORMATTERS[type(block)](block) for block in blocks])


def _format_heading(heading: Heading) -> str:
    level = min(heading.level, 6)
    return f"<h{level}>{_format_line(heading.content)}</h{level}>"


def _format_list(list_block: List) -> str:
    items = "".join([f"<li>{_format_blocks(item)}</li>" for item in list_block.items])
    return (
        f"<ul>{items}</ul>"
        if list_block.start is None
        else f'<ol start="{list_block.start}">{items}</ol>'
    )


def _format_columns(columns: Columns) -> str:
    divisions = "".join([f"<div>{_format_blocks(column)}</div>" for column in columns.columns])
    return f'<div class="columns">{divisions}</div>'


def _format_grid(grid: Grid) -> str:
    columns = "".join(f'<col style="width:{width:.1%}">' for width in grid.widths)
    header = "".join(f'<th class="c">{_format_line(cell)}</th>' for cell in grid.header)
    rows = (
        "".join(
            f'<td class="{alignment}">{_format_blocks(cell)}</td>'
            for cell, alignment in zip(row, grid.align, strict=True)
        )
        for row in grid.rows
    )
    return (
        f'<table class="grid{"" if grid.has_borders else " borderless"}">'
        f"<colgroup>{columns}</colgroup>{header and f'<thead><tr>{header}</tr></thead>'}"
        f"<tbody><tr>{'</tr>\n<tr>'.join(rows)}</tr></tbody></table>"
    )


def _format_verbatim(verbatim: Verbatim) -> str:
    return (
        "<pre>" + "\n".join(map(_escape_text, verbatim.text.expandtabs(4).splitlines())) + "</pre>"
    )


def _format_line(content: Line) -> str:
    return "".join(map(_format_inline, content))


@lru_cache(maxsize=4096)
def _format_inline(inline: Inline) -> str:
    match inline:
        case str():
            return _escape_text(inline)
        case Math():
            return format_mathml(inline, is_display=False)
        case Styled(style, content) if style in _TAGS:
            return f"<{_TAGS[style]}>{_format_line(content)}</{_TAGS[style]}>"
        case Styled(style, content):
            return f'<span class="{style}">{_format_line(content)}</span>'
        case Hyperlink(url, content):
            return f'<a href="{_escape_text(url)}">{_format_line(content)}</a>'
        case LineBreak():
            return "<br>"
    raise TypeError(inline)


@lru_cache(maxsize=4096)
def _escape_text(text: str) -> str:
    return escape(escape_controls(text))


def _format_equation(equation: Equation) -> str:
    rows = equation.build_rows()
    lines = [format_mathml(row, True) for row in rows]
    if equation.annotation:
        lines[-1] += f' <span class="aside">{_format_line(equation.annotation)}</span>'
    focus_attribute = ' tabindex="0"' if any(map(may_overflow, rows)) else ""
    return f'<div class="equation"{focus_attribute}><div>{"</div><div>".join(lines)}</div></div>'


def _format_table(table: Table) -> str:
    alignments = [table.get_alignment(column) for column in range(len(table.header))]
    header_template, row_template = (
        "".join([f'<{tag} class="{alignment}">{{}}</{tag}>' for alignment in alignments])
        for tag in ("th", "td")
    )
    rows = "\n".join(
        "<tr"
        + (f' class="{row.style}"' if row.style != "plain" else "")
        + (f' data-row="{row.number}"' if row.number else "")
        + f">{row_template.format(*map(_format_line, row.cells))}</tr>"
        for row in table.rows
    )
    caption = f"<caption>{_format_line(table.caption)}</caption>" if table.caption else ""
    return (
        f'<div class="table" tabindex="0"><table>{caption}'
        f"<thead><tr>{header_template.format(*map(_format_line, table.header))}</tr></thead>"
        f"<tbody>\n{rows}\n</tbody></table></div>"
    )


def _format_figure(figure: Figure) -> str:
    image, attributes = figure.image, ""
    if isinstance(image, bytes):
        body = f'<img src="{build_data_url(image)}" alt="{_escape_text(figure.alt)}">'
    else:
        drawing = draw_tree(image) if isinstance(image, Node) else image
        body = _format_svg_cached(drawing, figure.alt)
        attributes = ' class="wide" tabindex="0"' if drawing.width > _MAX_PHONE_WIDTH else ""
    caption = f"<figcaption>{_format_line(figure.caption)}</figcaption>" if figure.caption else ""
    return f"<figure{attributes}>{caption}{body}</figure>"


_BLOCK_FORMATTERS: dict[type[Block], Callable[[Any], str]] = {
    Paragraph: lambda paragraph: f"<p>{_format_line(paragraph.content)}</p>",
    Equation: _format_equation,
    Heading: _format_heading,
    Step: _format_step,
    List: _format_list,
    Table: _format_table,
    Figure: _format_figure,
    Columns: _format_columns,
    Grid: _format_grid,
    Note: lambda note: f'<div class="note {note.tone}">{_format_blocks(note.blocks)}</div>',
    Verbatim: _format_verbatim,
    AnswerSpace: lambda space: f'<div class="answer-space">{"<div></div>" * space.lines}</div>',
    PageBreak: lambda _: '<hr class="page-break">',
}

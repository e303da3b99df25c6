"""Inline content as styled runs of text, and their line breaking. Widths are in ems.

Inline formulas become text in linear notation, because LibreOffice drops an equation that is inside
a sentence or a table.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from tracer.document.blocks import Hyperlink, Line, LineBreak, Styled
from tracer.document.figures.drawing import Tone
from tracer.document.math import nodes
from tracer.document.math.plain import COMBINING_ACCENTS, format_plain_math, get_separator
from tracer.document.slides.metrics import SCRIPT_SCALE, measure_math_width, measure_text
from tracer.messages import escape_controls

_CODE_CHARACTER_WIDTH = 0.6
_MAX_UNBROKEN_FORMULA_WIDTH = 8
_NO_BREAK_SPACE = "\u00a0"
_WORD = re.compile(r"[^ ]+ *| +")


class Style(Struct, frozen=True, cache_hash=True):
    is_bold: bool = False
    is_italic: bool = False
    is_struck: bool = False
    is_code: bool = False
    script: Literal["", "sub", "super"] = ""
    tone: Tone | None = None
    """The text colour, or None for the slide's own."""
    url: str = ""


class Span(Struct, frozen=True, cache_hash=True):
    text: str
    style: Style = Style()


Spans = tuple[Span, ...]
PLAIN, BOLD, QUIET = Style(), Style(is_bold=True), Style(tone="quiet")
HARD_BREAK = Span("\n")
"""An explicit line break. It ends a line, and is the only span that has a control character."""
_STYLE_CHANGES: dict[str, dict[str, object]] = {
    "strong": {"is_bold": True},
    "emphasis": {"is_italic": True},
    "code": {"is_code": True},
    "struck": {"is_struck": True},
    "good": {"is_bold": True, "tone": "good"},
    "bad": {"is_bold": True, "tone": "bad"},
    "quiet": {"tone": "quiet"},
}


@lru_cache(maxsize=8192)
def build_spans(content: Line, style: Style = PLAIN) -> Spans:
    return merge_spans(_convert_line(content, style))


def merge_spans(spans: Iterable[Span]) -> Spans:
    """Join adjacent `spans` that have the same style, and drop empty ones."""
    merged: list[Span] = []
    for style, group in groupby(spans, lambda span: None if span == HARD_BREAK else span.style):
        if style is None:
            merged += group
        elif text := "".join(span.text for span in group):
            merged.append(Span(text, style))
    return tuple(merged)


def _convert_line(content: Line, style: Style) -> Iterator[Span]:
    for inline in content:
        match inline:
            case str():
                yield Span(escape_controls(inline), style)
            case nodes.Math():
                is_short = measure_math_width(inline) <= _MAX_UNBROKEN_FORMULA_WIDTH
                for span in _convert_math(inline, style):
                    yield (
                        replace(span, text=span.text.replace(" ", _NO_BREAK_SPACE))
                        if is_short
                        else span
                    )
            case Styled(name, children):
                yield from _convert_line(children, replace(style, **_STYLE_CHANGES[name]))
            case Hyperlink(url, children):
                yield from _convert_line(children, replace(style, url=url))
            case LineBreak():
                yield HARD_BREAK
            case _:
                raise TypeError(inline)


def _convert_math(math: nodes.Math, style: Style) -> Iterator[Span]:
    match math:
        case nodes.Identifier(name) if len(name) == 1:
            yield Span(escape_controls(name), replace(style, is_italic=name.isalpha()))
        case nodes.Row(items):
            for previous, item in zip((None, *items), items, strict=False):
                yield Span(get_separator(previous, item), style)
                yield from _convert_math(item, style)
        case nodes.Fenced(nodes.Matrix(((top,), (bottom,))), "(", ")") if not style.script:
            # A binomial coefficient.
            yield Span("(", style)
            yield from _convert_math(top, replace(style, script="super"))
            yield from _convert_math(bottom, replace(style, script="sub"))
            yield Span(")", style)
        case nodes.Fenced(inner, open_bracket, close_bracket):
            yield Span(open_bracket, style)
            yield from _convert_math(inner, style)
            yield Span(close_bracket, style)
        case nodes.Fraction(numerator, denominator):
            yield from _convert_math(_bracket_operand(numerator), style)
            yield Span("/", style)
            yield from _convert_math(_bracket_operand(denominator), style)
        case nodes.Scripts(base, subscript, superscript) | nodes.Limits(
            base, subscript, superscript
        ) if not style.script:
            is_operator = isinstance(base, nodes.Operator)
            yield from _convert_math(replace(base, form="tight") if is_operator else base, style)
            if subscript:
                yield from _convert_math(subscript, replace(style, script="sub"))
            if superscript:
                yield from _convert_math(superscript, replace(style, script="super"))
        case nodes.Root(inner, None):
            yield Span("√", style)
            yield from _convert_math(nodes.Fenced(inner), style)
        case nodes.Accent(nodes.Identifier(name), mark) if len(name) == 1:
            yield Span(name + COMBINING_ACCENTS[mark], replace(style, is_italic=True))
        case _:
            yield Span(format_plain_math(math), style)


def _bracket_operand(math: nodes.Math) -> nodes.Math:
    is_compound = isinstance(math, nodes.Row | nodes.Fraction) and not nodes.is_call(math)
    return nodes.Fenced(math) if is_compound else math


@lru_cache(maxsize=8192)
def measure_spans(spans: Spans) -> float:
    """Return the width of the line `spans`, without trailing spaces."""
    return sum(map(_measure_span, strip_line(spans)))


def strip_line(spans: Spans) -> Spans:
    """Return the line `spans` without its trailing spaces and line break."""
    while spans and not spans[-1].text.strip(" \n"):
        spans = spans[:-1]
    return (*spans[:-1], Span(spans[-1].text.rstrip(" "), spans[-1].style)) if spans else ()


def _measure_span(span: Span) -> float:
    text, style = span.text, span.style
    width = measure_text(text, style.is_bold)
    if style.is_code:
        width = max(width, _CODE_CHARACTER_WIDTH * len(text))
    return width * SCRIPT_SCALE if style.script else width


@lru_cache(maxsize=8192)
def split_words(spans: Spans) -> tuple[Spans, ...]:
    """Split `spans` after each run of spaces and after each `HARD_BREAK`."""
    words: list[list[Span]] = [[]]
    for span in spans:
        if span == HARD_BREAK:
            words[-1].append(span)
            words.append([])
            continue
        for text in _WORD.findall(span.text):
            words[-1].append(Span(text, span.style))
            if text.endswith(" "):
                words.append([])
    return tuple(tuple(word) for word in words if word)


@lru_cache(maxsize=8192)
def wrap_spans(spans: Spans, max_width: float) -> tuple[Spans, ...]:
    """Return `spans` as one or more lines of at most `max_width`, with their trailing spaces."""
    if HARD_BREAK not in spans and measure_spans(spans) <= max_width:
        return (spans,)
    lines: list[list[Span]] = [[]]
    line_width = 0.0
    for word in split_words(spans):
        is_long = measure_spans(word) > max_width
        if is_long and lines[-1]:
            lines.append([])
            line_width = 0
        characters = ((Span(character, span.style),) for span in word for character in span.text)
        for part in characters if is_long else (word,):
            part_width = measure_spans(part)
            if lines[-1] and part_width and line_width + part_width > max_width:
                lines.append([])
                line_width = 0
            lines[-1] += part
            line_width += sum(map(_measure_span, part))
        if word[-1] == HARD_BREAK:
            lines.append([])
            line_width = 0
    return tuple(map(merge_spans, lines))

"""The line breaking and layout of displayed equations on slides."""

from collections.abc import Iterator

from tracer.document.blocks import Equation
from tracer.document.math import nodes
from tracer.document.math.line_breaking import break_lines
from tracer.document.slides.frames import (
    LINE_HEIGHT,
    EquationFrame,
    TextFrame,
    TextParagraph,
)
from tracer.document.slides.metrics import measure_math, measure_math_width
from tracer.document.slides.pagination import Band
from tracer.document.slides.spans import QUIET, build_spans, measure_spans, wrap_spans

# In ems.
_STEP_INDENT, _CONTINUATION_INDENT, _ANNOTATION_GAP = 1.2, 2.4, 0.7
_EQUATION_GAP, _LINE_GAP = 0.45, 0.2
_WIDTH_MARGIN = 1.04
"""The factor by which PowerPoint's Cambria Math may exceed a formula's measured width."""


def lay_out_equation(
    equation: Equation, max_width: float, max_height: float, font_size: float, text_scale: float
) -> list[Band]:
    """Return one band for each line of `equation`, and one for an annotation that needs a line."""
    margin = _WIDTH_MARGIN * (1 + text_scale) / 2  # Names are in the text font, symbols are not.
    bands: list[Band] = []
    for math, indent in _break_equation(equation, max_width / font_size / margin):
        extent, x = measure_math(math), indent * font_size
        # What cannot be broken, such as a matrix, shrinks.
        size = min(
            font_size, (max_width - x) / margin / max(extent.width, 1), max_height / extent.height
        )
        frame = EquationFrame(x, 0, extent.width * size, extent.height * size, math, size)
        gap = (_LINE_GAP if bands else _EQUATION_GAP) * font_size
        is_shrunk = size < font_size - 0.01
        bands.append(Band((frame,), x + frame.width * margin, frame.height, gap, True, is_shrunk))
    if spans := build_spans(equation.annotation, QUIET):
        x = bands[-1].width + _ANNOTATION_GAP * font_size
        width = (measure_spans(spans) * text_scale + 0.1) * font_size
        is_beside = x + width <= max_width
        if not is_beside:
            x = _CONTINUATION_INDENT * font_size
            width = min(width, max_width - x)
        paragraph = TextParagraph(wrap_spans(spans, width / font_size / text_scale), font_size)
        if is_beside:
            y = (frame.height - LINE_HEIGHT * font_size) / 2
            annotation = TextFrame(x - frame.x, y, width, paragraph.height, (paragraph,))
            frame = EquationFrame(frame.x, 0, frame.width, frame.height, math, size, annotation)
            bands[-1] = bands[-1]._replace(frames=(frame,), width=x + width)
        else:
            paragraph = TextParagraph(paragraph.lines, font_size, indent=x)
            text = TextFrame(0, 0, max_width, paragraph.height, (paragraph,))
            bands.append(Band((text,), x + width, text.height, _LINE_GAP * font_size))
    return [*bands[:-1], bands[-1]._replace(keeps_with_next=False)]


def _break_equation(equation: Equation, max_width: float) -> Iterator[tuple[nodes.Math, float]]:
    """Yield each line of `equation` with its indent, preferring to break before a relation."""
    line: list[nodes.Math] = [equation.left]
    indent = 0.0
    for steps in equation.lines or ((),):
        for step in steps:
            extended_line = nodes.build_row(*line, step.relation, step.math)
            if line and measure_math_width(extended_line) > max_width - indent:
                step_width = measure_math_width(nodes.build_row(step.relation, step.math))
                is_left_side = line == [equation.left]
                if not is_left_side or step_width <= max_width - _STEP_INDENT:
                    yield from _break_line(line, indent, max_width)
                    line, indent = [], _STEP_INDENT
            line += step.relation, step.math
        if line:
            yield from _break_line(line, indent, max_width)
            line, indent = [], _STEP_INDENT


def _break_line(
    items: list[nodes.Math], indent: float, max_width: float
) -> Iterator[tuple[nodes.Math, float]]:
    parts = break_lines(
        nodes.build_row(*items),
        max_width - _CONTINUATION_INDENT,
        _CONTINUATION_INDENT - indent,
        measure_math_width,
    )
    return ((part, _CONTINUATION_INDENT if index else indent) for index, part in enumerate(parts))

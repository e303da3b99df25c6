"""The dimensions of text and formulas on slides, in ems."""

import unicodedata
from functools import lru_cache
from typing import NamedTuple

from tracer.document.figures.drawing import count_terminal_columns
from tracer.document.math import nodes
from tracer.document.math.spacing import get_fraction_parts, is_tall, mark_thin_spaces
from tracer.messages import escape_controls

SCRIPT_SCALE = 0.7
# The widths of the characters from space to ~ in hundredths of an em, each the larger of Times New
# Roman's and Libertinus Serif's.
_REGULAR_WIDTHS = (
    25, 33, 41, 50, 50, 83, 78, 19, 33, 33, 50, 56, 25, 34, 25, 32, 50, 50, 50, 50, 50, 50, 50, 50,
    50, 50, 28, 28, 56, 56, 56, 44, 92, 72, 67, 67, 72, 61, 56, 72, 73, 33, 39, 72, 61, 89, 72, 72,
    56, 72, 67, 56, 61, 72, 72, 98, 72, 72, 61, 36, 29, 36, 52, 50, 39, 46, 50, 44, 51, 45, 33, 50,
    54, 28, 28, 51, 28, 79, 54, 50, 52, 50, 37, 39, 32, 53, 50, 75, 50, 52, 44, 48, 20, 48, 54,
)  # fmt: skip
_BOLD_WIDTHS = (
    25, 33, 56, 50, 50, 100, 83, 28, 33, 33, 50, 57, 25, 36, 25, 32, 50, 50, 50, 50, 50, 50, 50, 50,
    50, 50, 33, 33, 57, 57, 57, 50, 99, 72, 67, 72, 72, 67, 61, 78, 78, 39, 50, 78, 67, 94, 72, 78,
    61, 78, 72, 56, 67, 72, 72, 100, 72, 72, 67, 38, 31, 38, 58, 50, 39, 50, 56, 44, 56, 46, 34, 51,
    56, 29, 33, 56, 29, 83, 56, 52, 56, 56, 44, 40, 33, 56, 53, 78, 52, 53, 44, 39, 22, 39, 52,
)  # fmt: skip
_ASCII_EQUIVALENTS = str.maketrans("đĐ\u00a0−–×≤≥≠±‘’“”′·", 'dD +++++++,,""..')
_HORN, _HORN_WIDTH = "\u031b", 0.06
_SYMBOL_WIDTH, _WIDE_SYMBOL_WIDTH, _WIDE_SYMBOLS = 0.78, 1.05, "—…→←⇒∑∏✓✗"
_NARROW_OPERATORS = {"|": 0.28, ",": 0.28, ";": 0.28, "·": 0.28, "′": 0.35, "/": 0.5, ":": 0.28}
_OPERATOR_SPACING = {"infix": 0.5, "tight": 0.0, "separator": 0.25}
_ASCENT, _DESCENT, _AXIS_HEIGHT = 0.85, 0.3, 0.26


class Extent(NamedTuple):
    width: float
    ascent: float = _ASCENT
    descent: float = _DESCENT

    @property
    def height(self) -> float:
        return self.ascent + self.descent


@lru_cache(maxsize=8192)
def measure_text(text: str, is_bold: bool = False) -> float:
    widths = _BOLD_WIDTHS if is_bold else _REGULAR_WIDTHS
    return sum(
        widths[ord(character) - 32] / 100 if " " <= character <= "~" else _measure_symbol(character)
        for character in unicodedata.normalize("NFD", text.translate(_ASCII_EQUIVALENTS))
    )


def _measure_symbol(character: str) -> float:
    if character == _HORN:
        return _HORN_WIDTH
    if character in _WIDE_SYMBOLS:
        return _WIDE_SYMBOL_WIDTH
    return (0, _SYMBOL_WIDTH, 1.25)[count_terminal_columns(character)]


def measure_math_width(math: nodes.Math) -> float:
    return measure_math(math).width


@lru_cache(maxsize=8192)
def measure_math(math: nodes.Math | None) -> Extent:
    """Return the extent of `math` in display style."""
    match math:
        case None:
            return Extent(0, 0, 0)
        case nodes.Identifier(name) if len(name) == 1:
            return Extent(measure_text(name) + 0.08)
        case nodes.Numeral(text) | nodes.Identifier(text) | nodes.Text(text):
            return Extent(measure_text(escape_controls(text)))
        case nodes.Operator(symbol, form):
            width = _NARROW_OPERATORS.get(symbol) or max(_SYMBOL_WIDTH, measure_text(symbol))
            return Extent(width + _OPERATOR_SPACING[form])
        case nodes.Row(items):
            extents = [Extent(0), *map(measure_math, items)]
            space_count = sum(needs_space for needs_space, _ in mark_thin_spaces(items))
            return Extent(
                sum(extent.width for extent in extents) + 0.15 * space_count,
                max(extent.ascent for extent in extents),
                max(extent.descent for extent in extents),
            )
        case nodes.Fenced(inner, only_inline=only_inline):
            extent = measure_math(inner)
            bracket_width = 0 if only_inline else 1.4 if is_tall(inner) else 0.8
            return extent._replace(width=extent.width + bracket_width)
        case nodes.Fraction():
            top, bottom = map(measure_math, get_fraction_parts(math))
            return Extent(
                max(top.width, bottom.width) + 0.22,
                top.height + _AXIS_HEIGHT,
                bottom.height - _AXIS_HEIGHT,
            )
        case nodes.Scripts(base, subscript, superscript):
            extent, lower, upper = map(measure_math, (base, subscript, superscript))
            return Extent(
                extent.width + SCRIPT_SCALE * max(lower.width, upper.width) + 0.06,
                extent.ascent + max(0, SCRIPT_SCALE * upper.height - 0.65),
                max(extent.descent, SCRIPT_SCALE * lower.height - 0.35),
            )
        case nodes.Limits(base, subscript, superscript):
            extent = Extent(1.5, 1.05, 0.55) if type(base) is nodes.Operator else measure_math(base)
            lower, upper = measure_math(subscript), measure_math(superscript)
            return Extent(
                max(extent.width, SCRIPT_SCALE * max(lower.width, upper.width)) + 0.2,
                extent.ascent + SCRIPT_SCALE * upper.height,
                extent.descent + SCRIPT_SCALE * lower.height,
            )
        case nodes.Root(inner, degree):
            extent = measure_math(inner)
            width = extent.width + 1 + measure_math(degree).width / 2
            return Extent(width, extent.ascent + 0.2, extent.descent)
        case nodes.Accent(base):
            return measure_math(base)
        case nodes.Matrix(rows):
            cells = [[measure_math(cell) for cell in row] for row in rows if row]
            width = sum(
                1 + max(cell.width for row in cells for cell in row[column : column + 1])
                for column in range(max(map(len, cells), default=0))
            )
            height = sum(0.2 + max(cell.height for cell in row) for row in cells)
            return Extent(max(0, width - 0.8), height / 2 + _AXIS_HEIGHT, height / 2 - _AXIS_HEIGHT)
    raise TypeError(math)

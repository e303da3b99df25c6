"""The Typst math printer. Every character is emitted in a string literal, never as markup."""

from functools import lru_cache

from tracer.document.figures.typst_compiler import quote_string
from tracer.document.math import nodes
from tracer.document.math.line_breaking import estimate_width, split_to_fit
from tracer.document.math.plain import COMBINING_ACCENTS
from tracer.document.math.spacing import get_fraction_parts, is_tall, mark_thin_spaces
from tracer.messages import escape_controls

_MAX_UNBROKEN_EMS = 8
"""The maximum width of an inline formula that is kept on one line."""


def format_typst(math: nodes.Math, max_width: float, is_display: bool) -> str:
    """Return Typst code for `math` that wraps at `max_width` ems.

    Lines break before an operator, whereas Typst's default is after it. `is_display` selects
    display style instead of inline style.
    """
    parts: list[str] = []
    is_short = not is_display and estimate_width(math) <= min(max_width, _MAX_UNBROKEN_EMS)
    for segment in (math,) if is_short else split_to_fit(math, max_width):
        first, *remaining = (
            segment.items if isinstance(segment, nodes.Row) and segment.items else (segment,)
        )
        if isinstance(first, nodes.Operator) and first.form == "infix":
            operand = _format_row(tuple(remaining), is_display)
            break_point, code = (
                "gap",
                f"leading({quote_string(escape_controls(first.symbol))})+{operand}",
            )
        else:
            break_point, code = "break-point", _format_node(segment, is_display)
        code = f"display-math({code})" if is_display else f"inline-math({code})"
        parts += [
            break_point,
            f"shrink-to-width({code})" if estimate_width(segment) > max_width else code,
        ]
    return f"{{{';'.join(parts[1:])}}}" if parts else "[]"


def format_display_line(math: nodes.Math) -> str:
    """Return Typst code for `math` in display style, as one line that does not wrap."""
    return f"display-math({_format_node(math, True)})"


@lru_cache(maxsize=4096)
def _format_node(math: nodes.Math, is_display: bool) -> str:
    def format_child(child: nodes.Math | None) -> str:
        return "none" if child is None else _format_node(child, is_display)

    match math:
        case nodes.Identifier(name) if len(name) == 1:
            return f"variable({quote_string(escape_controls(name))})"
        case nodes.Numeral(text) | nodes.Identifier(text) | nodes.Text(text):
            return f"math-text({quote_string(escape_controls(text))})"
        case nodes.Operator(symbol, form):
            return f"{form}({quote_string(escape_controls(symbol))})"
        case nodes.Row(row):
            return _format_row(row, is_display)
        case nodes.Fenced(child, only_inline=True):
            return format_child(child)
        case nodes.Fenced(child, open_bracket, close_bracket):
            function = "stretched" if is_tall(child) else "fenced"
            return (
                f"{function}({quote_string(open_bracket)},{format_child(child)},"
                f"{quote_string(close_bracket)})"
            )
        case nodes.Fraction():
            # By default Typst shrinks a nested fraction until it is illegible.
            sides = (
                f"math.display({format_child(side)})"
                if is_display and is_tall(side)
                else format_child(side)
                for side in get_fraction_parts(math)
            )
            return f"math.frac({','.join(sides)})"
        case nodes.Scripts(base, subscript, superscript):
            return (
                f"math.attach(math.scripts({format_child(base)}),"
                f"b:{format_child(subscript)},t:{format_child(superscript)})"
            )
        case nodes.Limits(base, subscript, superscript):
            operator = (
                f"large({quote_string(base.symbol)})"
                if isinstance(base, nodes.Operator)
                else format_child(base)
            )
            return (
                f"math.attach(math.limits({operator},inline:false),"
                f"b:{format_child(subscript)},t:{format_child(superscript)})"
            )
        case nodes.Root(child, degree):
            return f"math.root({format_child(degree)},{format_child(child)})"
        # Adjacent overlines would merge, so that x̄ ȳ would read as the mean of xy.
        case nodes.Accent(base, "bar") if estimate_width(base) > 1:
            return f"math.overline({format_child(base)})"
        case nodes.Accent(base, "underbar"):
            return f"math.underline({format_child(base)})"
        case nodes.Accent(base, mark):
            return f'math.accent({format_child(base)},"\\u{{{ord(COMBINING_ACCENTS[mark]):04x}}}")'
        case nodes.Matrix(rows, align):
            lines = "".join(
                f"({''.join(f'{format_child(cell)},' for cell in cells)}),"
                for cells in rows
                if cells
            )
            return f"math.mat({lines}delim:none,align:{align},column-gap:1em,row-gap:.35em)"
    raise TypeError(math)


def _format_row(row: tuple[nodes.Math, ...], is_display: bool) -> str:
    parts = (
        "thin;" * needs_space + _format_node(item, is_display)
        for needs_space, item in mark_thin_spaces(row)
    )
    return f"{{{';'.join(parts)}}}" if row else "[]"

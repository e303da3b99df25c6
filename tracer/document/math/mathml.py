"""The MathML printer. Browsers render its output without JavaScript."""

from collections.abc import Iterator
from functools import lru_cache
from html import escape

from tracer.document.math import nodes
from tracer.document.math.line_breaking import estimate_width, split_to_fit
from tracer.document.math.spacing import get_fraction_parts, is_tall, mark_thin_spaces
from tracer.messages import escape_controls

_ACCENTS = {"bar": "¯", "hat": "^", "tilde": "~", "arrow": "→", "dot": "˙"}
_SPACING = {
    "infix": ' form="infix" lspace="0.25em" rspace="0.25em" stretchy="false"',
    "tight": ' lspace="0" rspace="0" stretchy="false"',
    "separator": ' lspace="0" rspace="0.25em"',
}
_THIN_SPACE = '<mspace width="0.15em"></mspace>'
_PHONE_EMS, _PAGE_EMS = 21, 48
"""The line widths of a phone screen and of a printed page."""


@lru_cache(maxsize=1024)
def format_mathml(math: nodes.Math, is_display: bool) -> str:
    """Return `math` as one <math> element per segment, so that lines can wrap between them.

    `is_display` selects display style instead of inline style.
    """
    start_tag = '<math displaystyle="true">' if is_display else "<math>"
    return "<wbr>".join(
        f"{start_tag}{_format_content(segment)}</math>" for segment in _split_for_wrapping(math)
    )


@lru_cache(maxsize=1024)
def may_overflow(math: nodes.Math) -> bool:
    """Return whether an unbreakable segment of `math` may be wider than a phone screen."""
    return any(estimate_width(segment) > _PHONE_EMS for segment in _split_for_wrapping(math))


def _split_for_wrapping(math: nodes.Math) -> Iterator[nodes.Math]:
    """Yield the segments of `math` between which a browser may wrap.

    Lists and text are split at phone width. A segment whose notation would change when split, such
    as a fraction, is split only at page width.
    """
    for segment in nodes.split_segments(math):
        if estimate_width(segment) <= _PHONE_EMS:
            yield segment
        else:
            is_flat = not any(map(_is_changed_by_splitting, nodes.walk_nodes(segment)))
            yield from split_to_fit(segment, _PHONE_EMS if is_flat else _PAGE_EMS)


def _is_changed_by_splitting(math: nodes.Math) -> bool:
    is_long_name = isinstance(math, nodes.Scripts) and estimate_width(math) > _PHONE_EMS / 2
    return is_long_name or isinstance(math, nodes.Fraction | nodes.Root)


@lru_cache(maxsize=4096)  # A solution repeats a small set of terms.
def _format_node(math: nodes.Math) -> str:
    match math:
        case nodes.Numeral(digits):
            return f"<mn>{digits}</mn>"
        case nodes.Identifier(name):
            return f"<mi>{escape(name)}</mi>"
        case nodes.Operator(symbol, form):
            return f"<mo{_SPACING[form]}>{escape(symbol)}</mo>"
        case nodes.Row(items):
            return f"<mrow>{_format_row(items)}</mrow>"
        case nodes.Fenced(inner, only_inline=True):
            return _format_node(inner)
        case nodes.Fenced(inner, open_bracket, close_bracket):
            stretch = "" if is_tall(inner) else ' stretchy="false"'
            left, right = (
                f"<mo{stretch}>{escape(bracket)}</mo>" if bracket else ""
                for bracket in (open_bracket, close_bracket)
            )
            return f"<mrow>{left}{_format_content(inner)}{right}</mrow>"
        case nodes.Fraction():
            return f"<mfrac>{''.join(map(_format_scaled, get_fraction_parts(math)))}</mfrac>"
        case nodes.Text(text):  # Browsers strip spaces at the ends of an <mtext>.
            return f"<mtext>{escape(escape_controls(text).replace(' ', chr(0xA0)))}</mtext>"
        case nodes.Scripts(base, subscript, superscript):
            return _format_scripts(_format_node(base), subscript, superscript, "sub", "sup")
        case nodes.Limits(base, subscript, superscript):
            operator = (
                f"<mo>{escape(base.symbol)}</mo>"
                if isinstance(base, nodes.Operator)
                else _format_node(base)
            )
            return _format_scripts(operator, subscript, superscript, "under", "over")
        case nodes.Root(inner, None):
            return f"<msqrt>{_format_node(inner)}</msqrt>"
        case nodes.Root(inner, nodes.Math() as degree):
            return f"<mroot>{_format_node(inner)}{_format_node(degree)}</mroot>"
        case nodes.Accent(base, "underbar"):
            return f'<munder accentunder="false">{_format_node(base)}<mo>_</mo></munder>'
        case nodes.Accent(base, mark):  # With accent="true", Chromium overlaps mark and base.
            return f'<mover accent="false">{_format_node(base)}<mo>{_ACCENTS[mark]}</mo></mover>'
        case nodes.Matrix(rows, align):
            lines = (
                "".join(f"<mtd>{_format_node(cell)}</mtd>" for cell in cells) for cells in rows
            )
            return f'<mtable class="{align}"><mtr>{"</mtr><mtr>".join(lines)}</mtr></mtable>'
    raise TypeError(math)


def _format_content(math: nodes.Math) -> str:
    """Return `math` without an enclosing <mrow>, for a parent that is itself a row.

    In a nested <mrow> whose other children are <mtext>s, an operator's spacing goes outside them.
    """
    return _format_row(math.items) if isinstance(math, nodes.Row) else _format_node(math)


def _format_scaled(math: nodes.Math) -> str:
    """Return `math` as a script or a part of a fraction, which may be drawn smaller.

    Firefox doesn't scale an element that sets its own font-family, so an <mtext> gets a parent.
    """
    markup = _format_node(math)
    return f"<mrow>{markup}</mrow>" if isinstance(math, nodes.Text) else markup


def _format_row(items: tuple[nodes.Math, ...]) -> str:
    return "".join(
        [
            _THIN_SPACE * needs_space + _format_node(item)
            for needs_space, item in mark_thin_spaces(items)
        ]
    )


def _format_scripts(
    base: str,
    subscript: nodes.Math | None,
    superscript: nodes.Math | None,
    lower_tag: str,
    upper_tag: str,
) -> str:
    scripts = "".join(_format_scaled(script) for script in (subscript, superscript) if script)
    tag = f"m{lower_tag if subscript else ''}{upper_tag if superscript else ''}"
    return f"<{tag}>{base}{scripts}</{tag}>" if scripts else base

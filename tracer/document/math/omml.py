"""The OMML math printer, which produces equations that are editable in Word."""

import re
from collections.abc import Sequence
from functools import lru_cache
from html import escape

from tracer.document.math import nodes
from tracer.document.math.plain import COMBINING_ACCENTS
from tracer.document.math.spacing import get_fraction_parts
from tracer.messages import escape_controls

_FONT = '<w:rPr><w:rFonts w:ascii="Cambria Math" w:hAnsi="Cambria Math"/></w:rPr>'
_NORMAL_TEXT = "<m:rPr><m:nor/></m:rPr>"
_FUNCTIONS = {"log", "ln", "exp", "sin", "cos", "tan", "tanh"}
_NARY_OPERATORS = set("∑∏∫⋃⋂⋁⋀")
# LibreOffice parses operators in its own formula language, where | means "or", # separates
# columns, and a missing operand is an error. All other operators are therefore written as text.
_BINARY_OPERATORS = set("+−-=≈≠<>≤≥×·⋅÷/∈∉∧∨∩∪⊂⊆±")


def format_omml(math: nodes.Math, annotation: str = "") -> str:
    """Return `math` as an `m:oMath` element, followed inside it by the text `annotation`."""
    annotation_run = (
        _format_text_run(f"\u2003{annotation}", '<w:rStyle w:val="Quiet"/>') if annotation else ""
    )
    return f"<m:oMath>{_format_node(math)}{annotation_run}</m:oMath>"


def format_drawing_omml(math: nodes.Math, run_attributes: str) -> str:
    """Return `math` as `format_omml` does, with PowerPoint's run properties in place of Word's."""
    math_font, text_font = (
        f'<a:rPr {run_attributes}{slant}><a:latin typeface="{typeface}"/></a:rPr>'
        for slant, typeface in (("", "Cambria Math"), (' i="0"', "+mn-lt"))
    )
    return (
        format_omml(math).replace(_FONT, math_font).replace(_NORMAL_TEXT, _NORMAL_TEXT + text_font)
    )


@lru_cache(maxsize=4096)
def _format_node(math: nodes.Math) -> str:
    match math:
        case nodes.Numeral(digits):
            return _format_math_run(digits)
        case nodes.Identifier(name):
            return (
                _format_math_run(name)
                if len(name) == 1 and name.isalpha()
                else _format_text_run(name)
            )
        case nodes.Text(text):  # In a text run, LibreOffice shows a backslash before a brace.
            return "".join(
                _format_math_run(part) if part in ("{", "}") else _format_text_run(part)
                for part in re.split("([{}])", text)
                if part
            )
        case nodes.Operator("{" | "}" as symbol):
            return _format_math_run(symbol)
        case nodes.Operator(symbol, form):
            return _format_text_run(
                {"infix": f" {symbol} ", "tight": symbol, "separator": f"{symbol} "}[form]
            )
        case nodes.Row(items):
            return _format_row(items)
        case nodes.Fenced(inner, only_inline=True):
            return _format_node(inner)
        case nodes.Fenced(inner, open_bracket, close_bracket):
            delimiters = _format_property("begChr", open_bracket) + _format_property(
                "endChr", close_bracket
            )
            return f"<m:d><m:dPr>{delimiters}</m:dPr>{_format_arg('e', inner)}</m:d>"
        case nodes.Fraction():
            numerator, denominator = get_fraction_parts(math)
            return f"<m:f>{_format_arg('num', numerator)}{_format_arg('den', denominator)}</m:f>"
        case nodes.Scripts(base, None, None) | nodes.Limits(base, None, None):
            return _format_node(base)
        case nodes.Scripts(base, subscript, superscript):
            tag = "m:s" + "Sub" * (subscript is not None) + "Sup" * (superscript is not None)
            scripts = (
                _format_arg(name, script)
                for name, script in (("sub", subscript), ("sup", superscript))
                if script
            )
            return f"<{tag}>{_format_arg('e', base)}{''.join(scripts)}</{tag}>"
        case nodes.Limits(base, nodes.Math() as subscript, None):
            return f"<m:limLow>{_format_arg('e', base)}{_format_arg('lim', subscript)}</m:limLow>"
        case nodes.Limits(base, subscript, superscript):
            return (
                f"<m:limUpp>{_format_arg('e', nodes.Limits(base, subscript))}"
                f"{_format_arg('lim', superscript)}</m:limUpp>"
            )
        case nodes.Root(inner, degree):
            properties = "" if degree else f"<m:radPr>{_format_property('degHide', '1')}</m:radPr>"
            return (
                f"<m:rad>{properties}{_format_arg('deg', degree)}{_format_arg('e', inner)}</m:rad>"
            )
        case nodes.Accent(base, "bar" | "underbar" as mark) if mark == "underbar" or not (
            isinstance(base, nodes.Identifier) and len(base.name) == 1
        ):
            position = "top" if mark == "bar" else "bot"
            return (
                f"<m:bar><m:barPr>{_format_property('pos', position)}</m:barPr>"
                f"{_format_arg('e', base)}</m:bar>"
            )
        case nodes.Accent(base, mark):
            return (
                f"<m:acc><m:accPr>{_format_property('chr', COMBINING_ACCENTS[mark])}</m:accPr>"
                f"{_format_arg('e', base)}</m:acc>"
            )
        case nodes.Matrix():
            return _format_matrix(math)
    raise TypeError(math)


def _format_row(items: Sequence[nodes.Math]) -> str:
    """Format `items`, nesting each operand inside its n-ary operator or function.

    The layout tree has them as siblings, but OMML requires them as children.
    """
    parts: list[str] = []
    index = 0
    while index < len(items):
        item, end = items[index], index + 1
        has_next = end < len(items)
        if symbol := _get_nary_symbol(item):
            end = next(
                (
                    position
                    for position in range(end, len(items))
                    if nodes.is_infix(items[position])
                ),
                len(items),
            )
            parts.append(_format_nary(symbol, item, nodes.Row(tuple(items[index + 1 : end]))))
        elif _is_function(item) and has_next and not isinstance(items[end], nodes.Operator):
            argument = items[end : end + 1]
            if isinstance(items[end], nodes.Identifier) and any(
                isinstance(following, nodes.Fenced) for following in items[end + 1 : end + 2]
            ):
                argument = items[end : end + 2]  # log P(c)
            parts.append(
                f"<m:func>{_format_arg('fName', item)}<m:e>{_format_row(argument)}</m:e></m:func>"
            )
            end += len(argument)
        elif isinstance(item, nodes.Operator) and has_next:
            is_first = not index or isinstance(items[index - 1], nodes.Operator)
            parts.append(_format_operator(item, is_first))
        else:
            parts.append(_format_node(item))
        index = end
    return "".join(parts)


def _format_operator(operator: nodes.Operator, is_first: bool) -> str:
    if operator.form == "infix" and operator.symbol in _BINARY_OPERATORS:
        # A leading operator gets an empty operand, as in TeX's {}= 1.
        return _format_text_run("") * is_first + _format_math_run(operator.symbol)
    return (
        _format_math_run(nodes.MINUS)
        if operator.symbol == nodes.MINUS and is_first
        else _format_node(operator)
    )


def _is_function(math: nodes.Math) -> bool:
    name = math.base if isinstance(math, nodes.Scripts) else math
    return isinstance(name, nodes.Identifier) and name.name in _FUNCTIONS


def _get_nary_symbol(math: nodes.Math) -> str:
    base = math.base if isinstance(math, nodes.Limits | nodes.Scripts) else math
    return (
        base.symbol if isinstance(base, nodes.Operator) and base.symbol in _NARY_OPERATORS else ""
    )


def _format_nary(symbol: str, math: nodes.Math, term: nodes.Row) -> str:
    lower, upper = (
        (math.subscript, math.superscript)
        if isinstance(math, nodes.Limits | nodes.Scripts)
        else [None] * 2
    )
    properties = (
        _format_property("chr", symbol)
        + _format_property("limLoc", "subSup" if isinstance(math, nodes.Scripts) else "undOvr")
        + ("" if lower else _format_property("subHide", "1"))
        + ("" if upper else _format_property("supHide", "1"))
    )
    arguments = _format_arg("sub", lower) + _format_arg("sup", upper) + _format_arg("e", term)
    return f"<m:nary><m:naryPr>{properties}</m:naryPr>{arguments}</m:nary>"


def _format_matrix(matrix: nodes.Matrix) -> str:
    column_count = max(map(len, matrix.rows))
    columns = (
        f"<m:mcPr>{_format_property('count', str(column_count))}"
        f"{_format_property('mcJc', matrix.align)}</m:mcPr>"
    )
    padded_rows = ((*row, *[nodes.Row(())] * (column_count - len(row))) for row in matrix.rows)
    rows = "".join(
        f"<m:mr>{''.join(_format_arg('e', cell) for cell in row)}</m:mr>" for row in padded_rows
    )
    return f"<m:m><m:mPr><m:mcs><m:mc>{columns}</m:mc></m:mcs></m:mPr>{rows}</m:m>"


def _format_arg(tag: str, math: nodes.Math | None) -> str:
    """Wrap `math` in the argument element `tag`.

    Word shows an empty argument as a dotted box, so blank content becomes a zero-width space.
    """
    if math is None:
        return f"<m:{tag}/>"
    return f"<m:{tag}>{_format_node(math) or _format_text_run(chr(0x200B))}</m:{tag}>"


def _format_property(tag: str, value: str) -> str:
    return f'<m:{tag} m:val="{escape(value)}"/>'


def _format_math_run(text: str) -> str:
    return f"<m:r>{_FONT}<m:t>{escape(text)}</m:t></m:r>"


def _format_text_run(text: str, style: str = "") -> str:
    """Return `text` as an upright run in the body font, which Word does not parse as math.

    `style` is the XML of additional run properties.
    """
    properties = _NORMAL_TEXT + (f"<w:rPr>{style}</w:rPr>" if style else "")
    return f'<m:r>{properties}<m:t xml:space="preserve">{escape(escape_controls(text))}</m:t></m:r>'

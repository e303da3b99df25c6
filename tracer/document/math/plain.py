"""The plain-text math printer, in the course slides' linear notation: −(9/14)log₂(9/14)."""

from functools import lru_cache

from tracer.document.math import nodes
from tracer.messages import escape_controls

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_SUPERSCRIPTS = str.maketrans("0123456789−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
COMBINING_ACCENTS = {
    "bar": "\u0304",
    "underbar": "\u0332",
    "hat": "\u0302",
    "tilde": "\u0303",
    "arrow": "\u20d7",
    "dot": "\u0307",
}
_OPERATOR_FORMATS = {"infix": " {} ", "tight": "{}", "separator": "{} "}


@lru_cache(maxsize=4096)  # A solution repeats a small set of terms.
def format_plain_math(math: nodes.Math) -> str:
    match math:
        case nodes.Numeral(text) | nodes.Identifier(text):
            return text
        case nodes.Text(text):
            return escape_controls(text)
        case nodes.Operator(symbol, form):
            return _OPERATOR_FORMATS[form].format(symbol)
        case nodes.Row(items):
            return "".join(
                [
                    get_separator(previous, item) + format_plain_math(item)
                    for previous, item in zip((None, *items), items, strict=False)
                ]
            )
        case nodes.Fenced(inner, open_bracket, close_bracket):
            return f"{open_bracket}{format_plain_math(inner)}{close_bracket}"
        case nodes.Fraction(numerator, denominator):
            return f"{_format_operand(numerator)}/{_format_operand(denominator)}"
        case nodes.Scripts(base, subscript, superscript) | nodes.Limits(
            base, subscript, superscript
        ):
            return (
                format_plain_math(base).strip()
                + _format_script(subscript, "_", _SUBSCRIPTS)
                + _format_script(superscript, "^", _SUPERSCRIPTS)
            )
        case nodes.Root(inner, degree):
            return f"{_format_script(degree, '', _SUPERSCRIPTS)}√({format_plain_math(inner)})"
        case nodes.Accent(base, mark):
            return _format_operand(base) + COMBINING_ACCENTS[mark]
        case nodes.Matrix(rows):
            return "; ".join(", ".join(map(format_plain_math, cells)) for cells in rows)
    raise TypeError(math)


def get_separator(previous: nodes.Math | None, current: nodes.Math) -> str:
    """Return a space if `previous` and `current` would otherwise merge, as in `p_i log₂ p_i`."""
    is_word = isinstance(previous, nodes.Identifier | nodes.Scripts | nodes.Text)
    needs_space = is_word and not isinstance(current, nodes.Operator | nodes.Fenced | nodes.Numeral)
    return " " if needs_space or isinstance(previous, nodes.Limits) else ""


def _format_operand(math: nodes.Math) -> str:
    """Format `math`, in parentheses unless it is atomic, such as 14 or Gain(S, A)."""
    needs_brackets = isinstance(math, nodes.Row | nodes.Fraction) and not nodes.is_call(math)
    return f"({format_plain_math(math)})" if needs_brackets else format_plain_math(math)


def _format_script(math: nodes.Math | None, prefix: str, translation: dict[int, int]) -> str:
    if math is None:
        return ""
    text = format_plain_math(math)
    if not isinstance(math, nodes.Text) and all(
        ord(character) in translation for character in text
    ):
        return text.translate(translation)
    if isinstance(math, nodes.Row | nodes.Fraction) or not text.replace(" ", "").isalnum():
        return f"^({text})" if prefix == "^" else f"{prefix}{{{text}}}"
    return prefix + text

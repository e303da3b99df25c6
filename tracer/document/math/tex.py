"""The TeX math printer. Its output is valid in both LaTeX and GitHub's MathJax."""

import re

from tracer.document.math import nodes
from tracer.document.math.spacing import get_fraction_parts
from tracer.messages import escape_controls

_SYMBOL_COMMANDS = {
    "−": "-", "×": r"\times ", "·": r"\cdot ", "≈": r"\approx ", "≤": r"\le ", "≥": r"\ge ",
    "≠": r"\ne ", "∈": r"\in ", "∑": r"\sum ", "∏": r"\prod ", "∨": r"\vee ", "∧": r"\wedge ",
    "→": r"\to ", "…": r"\dots ", "π": r"\pi ", "{": r"\lbrace ", "}": r"\rbrace ",
    "%": r"\%", "#": r"\#", "&": r"\&", "$": r"\$", "_": r"\_", "\\": r"\backslash ",
    "⌊": r"\lfloor ", "⌋": r"\rfloor ", "⌈": r"\lceil ", "⌉": r"\rceil ", "⟨": r"\langle ",
    "⟩": r"\rangle ", "‖": r"\Vert ", "∥": r"\Vert ", "∣": r"\vert ", "∫": r"\int ",
    "^": r"\hat{}", "~": r"\sim ",
}  # fmt: skip
_TEXT_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "{}%#&$_"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
)
# Math fonts have no Vietnamese letters and ignore spaces.
_MATH_LETTERS = re.compile(r"[A-Za-z0-9]+|[^À-ɏḀ-ỿ]")
_ACCENT_COMMANDS = {
    "bar": "overline",
    "underbar": "underline",
    "hat": "hat",
    "tilde": "tilde",
    "arrow": "vec",
    "dot": "dot",
}


def escape_tex(text: str) -> str:
    """Escape `text` for LaTeX's text mode."""
    return escape_controls(text).translate(_TEXT_ESCAPES)


def format_tex(math: nodes.Math) -> str:
    match math:
        case nodes.Numeral(digits):
            return _format_symbol(digits).replace(",", "{,}")
        case nodes.Identifier("log" | "ln" | "exp" as name):
            return rf"\{name} "
        case nodes.Identifier(name) if not _MATH_LETTERS.fullmatch(name):
            return rf"\text{{{escape_tex(name)}}}"
        case nodes.Identifier(name):
            return _format_symbol(name) if len(name) == 1 else rf"\mathrm{{{name}}}"
        case nodes.Text(text) if text.isspace() and text.isprintable():
            # TeX would collapse consecutive spaces into one.
            return r"\;" * len(text)
        case nodes.Text(text):
            return rf"\text{{{escape_tex(text)}}}"
        case nodes.Operator("|", "infix"):
            return r" \mid "
        case nodes.Operator(symbol, "tight"):
            return f"{{{_format_symbol(symbol)}}}"
        case nodes.Operator(symbol, form):
            return (
                f" {_format_symbol(symbol)} " if form == "infix" else f"{_format_symbol(symbol)} "
            )
        case nodes.Row(items):
            return "".join(map(format_tex, items))
        case nodes.Fenced(inner, only_inline=True):
            return format_tex(inner)
        case nodes.Fenced(inner, open_bracket, close_bracket):
            if any(
                isinstance(node, nodes.Fraction | nodes.Matrix | nodes.Limits)
                for node in nodes.walk_nodes(inner)
            ):
                left, right = (
                    _format_symbol(open_bracket) or ".",
                    _format_symbol(close_bracket) or ".",
                )
                return rf"\left{left}{format_tex(inner)}\right{right}"
            return (
                f"{_format_symbol(open_bracket)}{format_tex(inner)}{_format_symbol(close_bracket)}"
            )
        case nodes.Fraction():
            numerator, denominator = get_fraction_parts(math)
            return rf"\frac{{{format_tex(numerator)}}}{{{format_tex(denominator)}}}"
        case nodes.Scripts(base, subscript, superscript) | nodes.Limits(
            base, subscript, superscript
        ):
            nucleus = (
                _format_symbol(base.symbol)
                if isinstance(base, nodes.Operator)
                else format_tex(base)
            )
            if isinstance(base, nodes.Row | nodes.Scripts | nodes.Limits | nodes.Fraction):
                nucleus = f"{{{nucleus}}}"
            if isinstance(math, nodes.Limits) and not isinstance(base, nodes.Operator):
                nucleus = rf"\mathop{{{nucleus}}}\limits"
            scripts = (
                f"{mark}{{{format_tex(script)}}}"
                for mark, script in (("_", subscript), ("^", superscript))
                if script
            )
            return nucleus.rstrip() + "".join(scripts)
        case nodes.Root(inner, degree):
            return rf"\sqrt{f'[{{{format_tex(degree)}}}]' if degree else ''}{{{format_tex(inner)}}}"
        case nodes.Accent(nodes.Identifier(name) as base, "bar") if len(name) == 1:
            # Adjacent overlines would merge, so that x̄ȳ would read as the mean of xy.
            return rf"\bar{{{format_tex(base)}}}"
        case nodes.Accent(base, mark):
            return rf"\{_ACCENT_COMMANDS[mark]}{{{format_tex(base)}}}"
        case nodes.Matrix(rows, align):
            lines = (" & ".join(map(format_tex, cells)) for cells in rows)
            # TeX parses a bracket or an asterisk directly after \\ as an option.
            body = r" \\ ".join(re.sub(r"^(?=\s*[\[*])", "{}", line) for line in lines)
            return rf"\begin{{array}}{{{align[0] * max(map(len, rows))}}}{body}\end{{array}}"
    raise TypeError(math)


def _format_symbol(symbol: str) -> str:
    return "".join(
        _SYMBOL_COMMANDS.get(character, character) for character in escape_controls(symbol)
    )

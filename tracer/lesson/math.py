"""Conversion of a lesson's TeX to a math tree, through latex2mathml.

TeX that the math tree cannot represent is rejected.
"""

import html
import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any
from xml.etree.ElementTree import Element

from msgspec.structs import replace
lazy from latex2mathml.converter import convert_to_element

from tracer.document import blocks
from tracer.document.math import nodes as math_nodes
from tracer.errors import TracerError

_MAX_TEX_LENGTH, _MAX_BRACE_DEPTH = 5_000, 30
_ESCAPE_PATTERN = re.compile(r"\\.", re.DOTALL)
# latex2mathml accepts these silently, and either drops them or can loop forever.
_UNSUPPORTED_COMMANDS = re.compile(
    r"\\(?:(?:re)?newcommand|newenvironment|def|let|DeclareMathOperator|unicode|href|[a-z]*color"
    r"|[a-z]*colorbox|boxed|fbox|[bx]?cancel|[hv]?phantom|rule|style|class|hline|hdashline)(?![a-zA-Z])"
)
# Two integers around a comma are one number, unless they are in a longer list, a subscript, an
# interval or a set. The first alternative skips those, and text.
_DECIMAL_COMMA_PATTERN = re.compile(
    r"\\(?:text[a-z]*|mbox|tag)\s*\{[^{}]*\}|_\{?\d+,\d+|(?:\[|\\\{)\d+,\d+(?=\s*(?:\\right)?(?:\]|\\\}))"
    r"|(?<![\d.])(?<!\d,)(\d+)(?:,|\{,\})(\d+)(?![.,]?\d)"
)
_ENVIRONMENTS = {
    **dict.fromkeys(("aligned", "align", "split", "gather", "gathered", "eqnarray"), "align*"),
    **{name: name for name in ("cases", "array", "matrix", "smallmatrix")},
    **{f"{kind}matrix": f"{kind}matrix" for kind in "pbBvV"},
    "dcases": "cases",
    "equation": "",
}
_BRACKET_PAIRS = {"(": ")", "[": "]", "{": "}", "⟨": "⟩", "⌊": "⌋", "⌈": "⌉", "|": "|", "‖": "‖"}
_LARGE_OPERATORS = {
    *"∑∏⋃⋂⋁⋀",
    "max",
    "min",
    "lim",
    "sup",
    "inf",
    "argmax",
    "argmin",
    "arg max",
    "arg min",
}
_TIGHT_OPERATORS = {*"/!.′%…⋯∂∇¬∀∃|‖°", *_BRACKET_PAIRS, *_BRACKET_PAIRS.values()}
_IDENTIFIER_SYMBOLS = {*"∞∅"}
_OPERATOR_REPLACEMENTS = {"∣": "|", "⋅": "·", "∗": "*", "⧵": "∖", "-": math_nodes.MINUS}
_ACCENTS: dict[str, Any] = {
    "¯": "bar", "―": "bar", "‾": "bar", "^": "hat", "~": "tilde", "˜": "tilde", "→": "arrow",
    "˙": "dot",
}  # fmt: skip
_STYLES = {"bold": "BOLD", "bold-italic": "BOLD ITALIC", "double-struck": "DOUBLE-STRUCK",
           "script": "SCRIPT"}  # fmt: skip


def parse_inline_math(tex: str) -> math_nodes.Math:
    rows = _parse_rows(tex)
    return rows[0] if len(rows) == 1 else math_nodes.Matrix(tuple((row,) for row in rows), "left")


def parse_display_math(tex: str) -> list[blocks.Equation]:
    """Parse `tex` into one equation per line.

    A line that starts with an infix operator continues the previous equation.
    """
    equations: list[blocks.Equation] = []
    for row in _parse_rows(tex):
        first, *remaining_items = (
            row.items if isinstance(row, math_nodes.Row) and row.items else (row,)
        )
        if equations and isinstance(first, math_nodes.Operator) and first.form == "infix":
            last = equations.pop()
            line = (blocks.EquationStep(first, math_nodes.build_row(*remaining_items)),)
            equations.append(blocks.Equation(last.left, (*(last.lines or ((),)), line)))
        else:
            equations.append(blocks.Equation(row))
    return equations


def _parse_rows(tex: str) -> list[math_nodes.Math]:
    preprocessed_tex = _preprocess_tex(tex)
    try:
        items = list(convert_to_element(preprocessed_tex)[0])
    except Exception:  # latex2mathml raises a dozen exception types, and also IndexError.
        raise TracerError("lessons.bad_tex", tex=tex.strip()[:60]) from None
    if len(items) == 1 and items[0].tag == "mtable" and items[0].get("displaystyle"):
        lines = [_flatten_aligned_row(row) for row in items[0]]
    else:
        lines = [
            list(group)
            for is_line_break, group in groupby(items, lambda element: element.get("linebreak"))
            if not is_line_break
        ]
    try:
        return [_convert_row(line) for line in lines] or [math_nodes.Text("")]
    except ValueError, RecursionError:  # A fraction or a script that lacks a part.
        raise TracerError("lessons.bad_tex", tex=tex.strip()[:60]) from None


def _flatten_aligned_row(row: Element) -> list[Element]:
    """Concatenate the cells of an `aligned` `row`, with a gap between pairs of columns."""
    gap = Element("mspace", width="2em")
    return [
        element
        for index, cell in enumerate(row)
        for element in [gap] * (index > 0 and index % 2 == 0) + list(cell)
    ]


def _preprocess_tex(tex: str) -> str:
    unescaped_tex = _ESCAPE_PATTERN.sub("", tex)
    if "%" in unescaped_tex:
        raise TracerError("lessons.percent")
    depth = 0
    for brace in re.findall("[{}]", unescaped_tex):
        depth += 1 if brace == "{" else -1
        if not 0 <= depth <= _MAX_BRACE_DEPTH:
            break
    if depth or len(tex) > _MAX_TEX_LENGTH:
        raise TracerError("lessons.bad_tex", tex=tex.strip()[:60])
    if unsupported_match := _UNSUPPORTED_COMMANDS.search(tex):
        raise TracerError("lessons.no_tex", word=unsupported_match[0])

    def replace_environment(match: re.Match[str]) -> str:
        if match[2] not in _ENVIRONMENTS:
            raise TracerError("lessons.no_tex", word=match[0])
        return _ENVIRONMENTS[match[2]] and f"\\{match[1]}{{{_ENVIRONMENTS[match[2]]}}}"

    tex = _DECIMAL_COMMA_PATTERN.sub(
        lambda match: f"{{{match[1]}{{,}}{match[2]}}}" if match[1] else match[0], tex
    )
    tex = re.sub(r"\\(begin|end)\s*\{(\w+)\*?\}", replace_environment, tex)
    tex = re.sub(r"\\arg\s*\\(max|min)(?![a-zA-Z])", r"\\operatorname{arg\1}", tex)
    return re.sub(r"\\tag\{([^{}]*)\}", r"\\qquad\\text{(\1)}", tex)


def _convert_row(elements: Sequence[Element]) -> math_nodes.Math:
    """Convert `elements` to a row. Paired brackets become fences that scale with their content."""
    items: list[math_nodes.Math] = []
    open_brackets: list[tuple[int, str]] = []
    for item in _merge_tokens(elements):
        base = item.base if isinstance(item, math_nodes.Scripts) else item
        sign = base.symbol if isinstance(base, math_nodes.Operator) and base.form == "tight" else ""
        if sign in (")", "]", "}") and len(open_brackets) > 1 and open_brackets[-1][1] == "|":
            # The bar in P(c|X) is not a bracket.
            items[open_brackets.pop()[0]] = math_nodes.Operator("|")
        if open_brackets and sign == _BRACKET_PAIRS[open_brackets[-1][1]]:
            start, open_bracket = open_brackets.pop()
            fenced = math_nodes.Fenced(_mark_unary_signs(items[start + 1 :]), open_bracket, sign)
            item = replace(item, base=fenced) if isinstance(item, math_nodes.Scripts) else fenced
            del items[start:]
        elif sign in _BRACKET_PAIRS and base is item:
            open_brackets.append((len(items), sign))
        items.append(item)
    return _mark_unary_signs(items)


def _mark_unary_signs(items: list[math_nodes.Math]) -> math_nodes.Math:
    """Return `items` as a row, with tight spacing for each sign that has no left operand."""
    for index, item in enumerate(items):
        is_first = not index or isinstance(items[index - 1], math_nodes.Operator)
        if (
            is_first
            and isinstance(item, math_nodes.Operator)
            and item.symbol in ("+", math_nodes.MINUS, "±", "*")
        ):
            items[index] = math_nodes.Operator(item.symbol, "tight")
    return math_nodes.build_row(*items)


def _merge_tokens(elements: Sequence[Element]) -> Iterator[math_nodes.Math]:
    """Yield the math nodes of `elements`, merging adjacent tokens of one word or number.

    For example, latex2mathml splits `Gain` into four tokens and `0{,}5` into three.
    """
    for kind, group in groupby(elements, _get_token_kind):
        group_elements = list(group)
        text = (
            "".join(_get_text(leaf) for element in group_elements for leaf in element.iter())
            if kind
            else ""
        )
        is_word = len(text) > 2 and text[1:].islower() and (text.istitle() or not text.isascii())
        if kind == "digits" and re.fullmatch(r"\d+,\d+", text):
            yield math_nodes.Numeral(text)
        elif kind == "upright" or (kind == "letters" and is_word):
            yield (
                math_nodes.Identifier(text)
                if text.isascii() and len(text) > 1
                else math_nodes.Text(text)
            )
        else:
            yield from (
                _convert_element(element)
                for element in group_elements
                if len(element) or element.text or element.attrib
            )


def _get_token_kind(element: Element) -> str:
    if element.tag == "mn" or (element.tag == "mrow" and list(map(_get_text, element)) == [","]):
        return "digits"
    if element.tag == "mi" and len(text := _get_text(element)) == 1 and text.isalpha():
        return {None: "letters", "normal": "upright"}.get(element.get("mathvariant"), "")
    return ""


def _convert_element(element: Element) -> math_nodes.Math:
    children = list(element)
    match element.tag:
        case "mi" | "mo" | "mn":
            return _convert_symbol(element)
        case "mtext" if element.get("mathvariant") == "bold" and len(_get_text(element)) == 1:
            return _convert_symbol(element)  # \textbf{w} is a vector.
        case "mtext":
            text = re.sub(r"\\([%&_#$ ])", r"\1", _get_text(element))
            if command := re.search(r"\\[a-zA-Z]+|⧸", text):
                raise TracerError("lessons.no_tex", word=command[0].replace("⧸", r"\not"))
            return math_nodes.Text(text)
        case "mspace":
            width = re.match(r"[\d.]+(?=em)", element.get("width", "0.3em"))
            return math_nodes.Text(" " * min(round(3 * float(width[0]) + 0.1), 12) if width else "")
        case "mrow" if children and children[0].get("form") == "prefix":
            close_bracket = (
                children.pop() if children[-1].get("form") == "postfix" else Element("mo")
            )
            return math_nodes.Fenced(
                _convert_row(children[1:]), _get_text(children[0]), _get_text(close_bracket)
            )
        case "mrow" | "mstyle" | "mpadded" | "mtd":
            return _convert_row(children)
        case "mfrac":
            numerator, denominator = map(_convert_element, children)
            is_binomial = element.get("linethickness") == "0"
            return (
                math_nodes.Matrix(((numerator,), (denominator,)))
                if is_binomial
                else math_nodes.Fraction(numerator, denominator)
            )
        case "msqrt":
            return math_nodes.Root(_convert_row(children))
        case "mroot":
            radicand, degree = map(_convert_element, children)
            return math_nodes.Root(radicand, degree)
        case "mtable" if "solid" in element.get("columnlines", ""):
            raise TracerError("lessons.no_tex", word="{c|c}")
        case "mtable":
            rows = [[_convert_element(cell) for cell in row] for row in children]
            column_count = max(map(len, rows))
            is_left = any(cell.get("columnalign") == "left" for cell in children[0])
            padded_rows = (
                (*row, *[math_nodes.Text("")] * (column_count - len(row))) for row in rows
            )
            return math_nodes.Matrix(tuple(padded_rows), "left" if is_left else "center")
        case "msub" | "msup" | "msubsup" | "munder" | "mover" | "munderover":
            return _convert_scripts(element.tag, children)
    raise TracerError("lessons.no_tex", word=element.tag)


def _convert_scripts(tag: str, children: list[Element]) -> math_nodes.Math:
    # A matrix's brackets are its siblings, so the base may be several elements.
    script_count = 2 if tag in ("msubsup", "munderover") else 1
    if len(children) <= script_count:
        raise ValueError(tag)
    base, scripts = (
        _convert_row(children[:-script_count]),
        [_convert_element(element) for element in children[-script_count:]],
    )
    mark = _get_text(children[-1]) if children[-1].tag == "mo" else ""
    if tag == "mover" and mark in _ACCENTS:
        return math_nodes.Accent(base, _ACCENTS[mark])
    if tag == "munder" and _ACCENTS.get(mark) == "bar":
        raise TracerError("lessons.no_tex", word=r"\underline")
    if mark in ("⏞", "⏟"):
        raise TracerError("lessons.no_tex", word=r"\overbrace" if mark == "⏞" else r"\underbrace")
    subscript = None if tag in ("msup", "mover") else scripts[0]
    superscript = None if tag in ("msub", "munder") else scripts[-1]
    if isinstance(base, math_nodes.Operator) and base.symbol == "∫":
        base = math_nodes.Operator("∫", "tight")
    is_large = _get_text(children[0]) in _LARGE_OPERATORS or not tag.startswith("ms")
    return (
        math_nodes.Limits(base, subscript, superscript)
        if is_large
        else math_nodes.Scripts(base, subscript, superscript)
    )


def _convert_symbol(element: Element) -> math_nodes.Math:
    text = re.sub(r"\\[,; ]|\u2009", " ", _get_text(element))
    if text == r"\arg":
        return math_nodes.Identifier("arg")
    if text in ("&", "}") and element.tag == "mi" and element.text == text:
        raise TracerError("lessons.no_tex", word=text)
    if text.startswith("\\") and len(text) > 1:
        raise TracerError("lessons.no_tex", word=text)
    if style := _STYLES.get(element.get("mathvariant", "")):
        text = "".join(_apply_math_style(character, style) for character in text)
    if element.tag == "mn":  # latex2mathml reads `2em` or `3in` as one number.
        return math_nodes.Numeral(text) if re.fullmatch(r"[\d.]+", text) else math_nodes.Text(text)
    if text[:1].isalnum() or text in _IDENTIFIER_SYMBOLS:
        return math_nodes.Identifier(text) if " " not in text else math_nodes.Text(text)
    if text in (",", ";"):
        return math_nodes.Operator(text, "separator")
    is_tight = text[:1] in _TIGHT_OPERATORS or not text
    return math_nodes.Operator(
        _OPERATOR_REPLACEMENTS.get(text, text), "tight" if is_tight else "infix"
    )


def _apply_math_style(character: str, style: str) -> str:
    """Return the Unicode variant of `character` in `style`, such as 𝐰, or else `character`."""
    name = re.sub("^(LATIN|GREEK) | LETTER", "", unicodedata.name(character, ""))
    try:
        return unicodedata.lookup(f"MATHEMATICAL {style} {name}")
    except KeyError:
        return character


def _get_text(element: Element) -> str:
    text = re.sub("&#x[0-9A-Fa-f]+;", lambda match: html.unescape(match[0]), element.text or "")
    return text.replace("\xa0", " ")

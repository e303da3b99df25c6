"""Conventions of a typed line: indentation, bullets, drawn trees, comments and equation numbers."""

import re

from tracer.readers.blocks import Block

_LIST_MARKER = re.compile(
    r"(?:(?P<sign>[-+*–])\s|[•◦▪▫■□●○‣⁃➢➤❖]|(?:\d{1,3}[.)]|\(?[a-h]\))\s(?!\s*[=×*/]\s))\s*(?=\S)"
)
_TREE_LINE = re.compile(r"[│┃├└┣┗╰]|[|+`\\][-_─]{2}|\|(?:\s{2,}[^|]*$|\s*\||$)")
_ARITHMETIC_START = re.compile(r"[\d(\[\x01½√]|\|[-−]?\d|\.\d|\\[dt]?frac|\\left|log|ln\b")
_FUNCTION_CALL = re.compile(r"(?<!\w)[^\W\d]\w*+(?:\{[^{}]*\})?\([^()]*\)")
_PROSE = re.compile(r"(?<![\\\w])(?!log|ln\b|sqrt|x\b)[^\W\d_²³]+|:|,\s")
_LOGARITHM_TERM = re.compile(r"[^-+−–=]*(?:log|ln)")
_COMMENT_TOKEN = re.compile(
    r'"(?:[^"\\]|\\.){0,500}+"|[(\[{]|[)\]}]|(?<=\s)#(?=\s(?!of\b)|$)|(?<=\d\s)#(?=[^\W\d])'
)
_EQUATION_NUMBER = re.compile(
    r"(?<=[^-+−–*×·/=≈\s])(?: *+\t\s*+|\s{3,}+|#)\([1-9]\d?(?:\.\d\d?)?[a-z]?\)\s*$"
)


def is_rule_line(text: str) -> bool:
    """Return whether `text` is a horizontal rule or a table's border."""
    characters = set(text) - set(" \t|:+│┃")
    return (
        len(text.strip()) > 2
        and bool(characters)
        and all(character in "-_*=" or "─" <= character <= "╿" for character in characters)
    )


def classify_line(line: Block, previous: Block | None, following: Block | None) -> Block:
    """Return `line` with its indentation in `depth`, its final kind, and no list marker."""
    if line.kind == "heading":
        return line
    text = line.text.lstrip()
    indentation = line.text[: len(line.text) - len(text)]
    depth = line.depth + len(indentation.expandtabs(4))
    is_tree_root = following and following.text.lstrip()[:1] in ("├", "└") and "=" not in text
    if line.kind == "code" or (
        line.kind == "paragraph" and (_TREE_LINE.match(text) or (is_tree_root and len(text) < 40))
    ):
        return Block("code", line.line_number, line.text, depth)
    marker = _LIST_MARKER.match(text) if line.kind == "paragraph" else None
    if marker and not (marker["sign"] and _is_operator(text, marker.end(), depth, previous)):
        return Block("item", line.line_number, text[marker.end() :], depth, list_marker=marker[0])
    return Block(line.kind, line.line_number, text, depth)


def _is_operator(text: str, operand_index: int, depth: int, previous: Block | None) -> bool:
    """Return whether the sign that starts `text` belongs to a calculation, and is no bullet."""
    operand, relation, _ = text[operand_index:].replace("≈", "=").partition("=")
    previous_text = previous.text.rstrip() if previous and previous.kind != "heading" else ""
    is_sibling = previous is not None and previous.kind == "item" and depth <= previous.depth
    if previous_text.endswith("=") and not is_sibling and not relation:
        return True
    if _PROSE.search(_FUNCTION_CALL.sub("", operand)):
        return False
    starts_with_number = bool(_ARITHMETIC_START.match(operand))
    if starts_with_number and text[0] in "-–" and _LOGARITHM_TERM.match(operand):
        return True
    follows_calculation = bool(re.search("^[-+−–*×]|[=≈∝]", previous_text))
    return (
        follows_calculation
        and not is_sibling
        and not previous_text.endswith(":")
        and (starts_with_number or (not relation and operand[:1].isalpha()))
    )


def remove_annotations(text: str) -> str:
    """Return `text` without a trailing ` # comment` or equation number."""
    if "#" in text:
        bracket_depth = 0
        for token in _COMMENT_TOKEN.finditer(text):
            if token[0] == "#" and not bracket_depth:
                text = text[: token.start()]
                break
            bracket_depth = max(0, bracket_depth + (token[0] in "([{") - (token[0] in ")]}"))
    return _EQUATION_NUMBER.sub("", text) if text.rstrip().endswith(")") else text

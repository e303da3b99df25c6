"""Converts presentation MathML to linear text."""

import re
from xml.etree.ElementTree import Element

from tracer.readers import linear_math
from tracer.readers.linear_math import ACCENTS, WORD_END

_INVISIBLE_TAGS = ("annotation", "annotation-xml", "mphantom", "none", "mprescripts")
_RELATIONS = ("=", "≈")


def convert_mathml(element: Element) -> str:
    """Return the text of `element`, whose tags have no namespace. Aligned rows become lines."""
    tag, text = element.tag, re.sub(r"[ \n\t]+", " ", element.text or "")
    if tag in _INVISIBLE_TAGS:
        return ""
    if tag == "mtable":
        return _convert_table(element)
    if tag == "mspace":
        width = element.get("width", "")
        space = "\t" if re.match(r"[1-9][\d.]*em", width) else "" if "0.1" in width else WORD_END
        return "\n" if element.get("linebreak") == "newline" else space
    if tag in ("mi", "mo", "mn", "mtext", "ms"):
        text = text if tag == "mtext" else text.strip()
        if text in _RELATIONS:
            return f" {text} "
        is_word = tag in ("mi", "mo") and len(text) > 1 and text.isalpha()
        return WORD_END + text + WORD_END if is_word else text
    children = list(map(convert_mathml, element))
    first, second, third, *_ = (*(child.strip(" \x03") for child in children), "", "", "")
    match tag:
        case "mfrac":
            return linear_math.format_fraction(first, second)
        case "msqrt":
            return linear_math.format_root("".join(children))
        case "mroot":
            return linear_math.format_root(first, second)
        case "mover" if second in ACCENTS:
            return linear_math.format_accent(first, second)
        case "munder" if second in ("_", "―", "‾", "¯", "\u0332"):
            return linear_math.format_accent(first, "\u0332")
        case "msub" | "munder" | "msubsup" | "munderover":
            scripts = linear_math.format_subscript(second) + linear_math.format_superscript(third)
            return WORD_END * (len(first) > 1) + first + scripts
        case "msup" | "mover":
            return first + linear_math.format_superscript(second)
        case "mfenced":
            inner = element.get("separators", ",")[:1].join(children)
            return element.get("open", "(") + inner + element.get("close", ")")
    return "".join(children)


def _convert_table(table: Element) -> str:
    rows = [list(map(convert_mathml, row[row.tag == "mlabeledtr" :])) for row in table]
    if any(relation in cell for row in rows for cell in row for relation in _RELATIONS):
        return "\n".join(" ".join(cell.strip() for cell in row).strip() for row in rows)
    return linear_math.format_matrix(rows)

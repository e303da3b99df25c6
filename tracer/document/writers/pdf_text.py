"""Typst code for inline content. `max_width` is the line width in ems."""

import re
from collections.abc import Iterable

from tracer.document.blocks import Hyperlink, Inline, Line, LineBreak, Styled, format_plain_text
from tracer.document.figures.typst_compiler import quote_string
from tracer.document.math.nodes import Math
from tracer.document.math.typst import format_typst
from tracer.messages import escape_controls

_LONG_WORD = re.compile(r"(\S{25,})")
_FRAGMENT = re.compile(r".{1,8}[\u0300-\u036f\u200d\ufe0f]*")
MAX_URL_LENGTH = 2000


def join_code(fragments: Iterable[str]) -> str:
    code = ";".join(fragments)
    return f"{{{code}}}" if code else "[]"


def format_text(content: str) -> str:
    """Return Typst code for `content`, with break points inside very long words such as URLs."""
    fragments = _LONG_WORD.split(escape_controls(content))
    if len(fragments) == 1:
        return quote_string(fragments[0])
    return join_code(
        ";break-point;".join(map(quote_string, _FRAGMENT.findall(part)))
        if index % 2
        else quote_string(part)
        for index, part in enumerate(fragments)
    )


def select_code_style(content: str) -> str:
    """Return the name of the Typst function that styles the code `content`.

    Typst's monospace font overlaps the two accents of ế, so Vietnamese uses the body font.
    """
    return "accented-code" if re.search("[Ạ-ỹ\u0300-\u036f]", content) else "code"


def format_line(content: Line, max_width: float) -> str:
    return join_code(_format_inline(inline, max_width) for inline in content)


def _format_inline(inline: Inline, max_width: float) -> str:
    match inline:
        case str():
            return format_text(inline)
        case Math():
            return format_typst(inline, max_width, is_display=False)
        case Styled("code", content):
            code_style = select_code_style(format_plain_text(content))
            return f"{code_style}({format_line(content, max_width)})"
        case Styled(style, content):
            return f"{style}({format_line(content, max_width)})"
        case Hyperlink(url, content) if 0 < len(url) <= MAX_URL_LENGTH:
            return f"link({quote_string(escape_controls(url))},{format_line(content, max_width)})"
        case Hyperlink(_, content):
            return format_line(content, max_width)
        case LineBreak():
            return "linebreak()"
    raise TypeError(inline)

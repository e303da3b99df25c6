"""LaTeX for inline content. Every string is escaped, so it is never parsed as TeX."""

import re
from urllib.parse import quote

from tracer.document import page_layout
from tracer.document.blocks import Hyperlink, Inline, Line, LineBreak, Styled
from tracer.document.math import line_breaking
from tracer.document.math.nodes import Math
from tracer.document.math.tex import escape_tex, format_tex

_STYLES = {
    "strong": r"\textbf{%s}",
    "emphasis": r"\emph{%s}",
    "code": r"\texttt{%s}",
    "struck": r"\sout{%s}",
    "good": r"\textcolor{good}{\textbf{%s}}",
    "bad": r"\textcolor{bad}{\textbf{%s}}",
    "quiet": r"\textcolor{quiet}{%s}",
}
# XeTeX omits a character that the font lacks, and reports it only in its log.
_UNCOMMON_CHARACTER = re.compile(r"(?<!\\left)(?<!\\right)[^\n -~À-ÖØ-öø-ÿĂăĐđĨĩŨũƠơƯưẠ-ỹ–—‘’“”…]")
_LONG_WORD = re.compile(r"(\S{24})(?=\S{8})")


def format_text(text: str) -> str:
    """Escape `text`, and add break points inside very long words such as URLs."""
    parts = filter(None, _LONG_WORD.split(text))
    return _add_font_fallbacks(r"\allowbreak{}".join(map(escape_tex, parts)))


def format_math(math: Math) -> str:
    return _add_font_fallbacks(format_tex(math).strip())


def format_line(content: Line, max_width: float) -> str:
    return "".join(_format_inline(inline, max_width) for inline in content)


def _format_inline(inline: Inline, max_width: float) -> str:
    match inline:
        case str():
            return format_text(inline)
        case Math():
            parts = line_breaking.break_lines(inline, max_width / page_layout.FONT_SIZE)
            return r"\allowbreak".join(rf"\({format_math(part)}\)" for part in parts)
        case Styled(style, content):
            return _STYLES[style] % format_line(content, max_width)
        case Hyperlink(url, content):
            escaped_url = re.sub("[%#&]", r"\\\g<0>", quote(url, safe="%/:?#@!&()*+,;="))
            escaped_url = escaped_url.replace("~", r"\%7E").replace("_", r"\_")
            return rf"\href{{{escaped_url}}}{{{format_line(content, max_width)}}}"
        case LineBreak():
            return r"\leavevmode\newline{}"
    raise TypeError(inline)


def _add_font_fallbacks(source: str) -> str:
    return _UNCOMMON_CHARACTER.sub(r"\\Letter{\g<0>}", source)

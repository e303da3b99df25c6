"""The GitHub Markdown writer: TeX math, pipe tables, and Mermaid diagrams for trees."""

import re
from collections.abc import Iterator, Sequence
from itertools import count

from tracer.document.blocks import (
    AnswerSpace,
    Block,
    Columns,
    Document,
    Equation,
    Figure,
    Grid,
    Heading,
    Hyperlink,
    Inline,
    Line,
    List,
    Note,
    PageBreak,
    Paragraph,
    Step,
    Styled,
    Table,
    Verbatim,
    format_plain_text,
)
from tracer.document.figures.drawing import PALETTE
from tracer.document.figures.images import build_data_url
from tracer.document.figures.tree import Node
from tracer.document.math import nodes
from tracer.document.math.plain import format_plain_math
from tracer.document.math.tex import format_tex
from tracer.document.writers.text import format_image_lines
from tracer.messages import escape_controls

_MARKUP = re.compile(r"[\\`*_\[\]<>|~&#$@]|(?<=\w):(?=\S)|(?<=www)\.|:(?=[\w+-]+:)")
_BLOCK_MARKER = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[-+=]))")
# GitHub unescapes math before MathJax parses it, so these characters cannot be escaped there.
_UNSAFE_IN_MATH = re.compile(r"[\\`$%#&_^~{}|<>*\"]")
_STYLE_TAGS = {
    "strong": "strong",
    "emphasis": "em",
    "struck": "del",
    "good": "strong",
    "bad": "strong",
}
_TAG_DELIMITERS = {"strong": "**", "em": "*", "del": "~~"}
_MAX_LINE_LENGTH = 84
_MAX_MERMAID_NODES = 80


def write_markdown(document: Document) -> str:
    header = [f"# {_escape_text(document.title)}", _escape_text(document.subtitle)]
    if document.letterhead:
        header[1] = _format_blocks(document.letterhead)
    return "\n\n".join([*filter(None, header), _format_blocks(document.blocks)]) + "\n"


def _format_blocks(blocks: Sequence[Block]) -> str:
    return "\n\n".join(filter(None, map(_format_block, blocks)))


def _format_block(block: Block) -> str:
    match block:
        case Paragraph(content):
            return _BLOCK_MARKER.sub(r"\1\\", _format_line(content))
        case Heading(level, content):
            return f"{'#' * level} {_format_line(content)}"
        case Equation():
            return _format_equation(block)
        case List(items, start):
            markers = (
                "- " if start is None else f"{start + index}. " for index in range(len(items))
            )
            return "\n".join(
                marker + _format_blocks(item).replace("\n", "\n" + " " * len(marker))
                for marker, item in zip(markers, items, strict=True)
            )
        case Table(caption=caption):
            return _add_caption(caption, _format_table(block))
        case Figure(caption=caption):
            return _add_caption(caption, _format_figure(block))
        case Columns(columns):
            return _format_blocks([child for column in columns for child in column])
        case Grid():
            return _format_blocks(block.flatten_cells())
        case Note(children):
            return "\n".join(f"> {line}".rstrip() for line in _format_blocks(children).split("\n"))
        case Step(blocks=children):
            return _format_blocks(children)
        case Verbatim(text):
            return _format_code_block(
                "text", "\n".join(map(escape_controls, text.expandtabs(4).splitlines()))
            )
        case AnswerSpace(line_count):
            return "\n\n".join(["…" * 40] * line_count)
        case PageBreak():
            return "---"
    raise TypeError(block)


def _format_line(content: Line) -> str:
    return "".join(map(_format_inline, content))


def _format_inline(inline: Inline) -> str:
    match inline:
        case str():
            return _escape_text(inline)
        case nodes.Math():
            is_simple = isinstance(inline, nodes.Numeral | nodes.Text)
            return (
                f"$`{_format_math(inline)}`$"
                if _is_safe_in_math(inline) and not is_simple
                else _escape_text(format_plain_math(inline))
            )
        case Styled("code", content):
            return f"<code>{_format_line(content)}</code>"
        case Styled(style, content):
            return (
                _apply_emphasis(_STYLE_TAGS[style], _format_line(content))
                if style in _STYLE_TAGS
                else _format_line(content)
            )
        case Hyperlink(url, content):
            return f"[{_format_line(content)}](<{re.sub('[<>]', '', escape_controls(url))}>)"
    return "<br>"


def _escape_text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", escape_controls(text))


def _apply_emphasis(tag: str, text: str) -> str:
    """Wrap `text` in the Markdown delimiters for `tag`, or in the HTML tag itself.

    Delimiters work only next to letters and digits, whereas an HTML tag works anywhere.
    """
    if text[:1].isalnum() and text[-1].isalnum():
        return f"{_TAG_DELIMITERS[tag]}{text}{_TAG_DELIMITERS[tag]}"
    return f"<{tag}>{text}</{tag}>" if text else ""


def _is_safe_in_math(math: nodes.Math) -> bool:
    return not any(
        _UNSAFE_IN_MATH.search(escape_controls(node.text))
        for node in nodes.walk_nodes(math)
        if isinstance(node, nodes.Text)
    )


def _format_math(math: nodes.Math) -> str:
    return (
        format_tex(math).replace("<", r"\lt ").replace(">", r"\gt ").replace("|", r"\vert ").strip()
    )


def _format_equation(equation: Equation) -> str:
    rows = equation.build_rows()
    if annotation := format_plain_text(equation.annotation):
        rows[-1] = nodes.build_row(rows[-1], nodes.Text(f"  {annotation}"))
    if not all(map(_is_safe_in_math, rows)):
        return _format_code_block(
            "text",
            "\n ".join(format_plain_math(segment) for row in rows for segment in _break_row(row)),
        )
    lines = [
        "&"
        + r"\quad " * (bool(row_index) + 2 * bool(segment_index))
        + ("{}" if row_index or segment_index else "")
        + _format_math(segment)
        for row_index, row in enumerate(rows)
        for segment_index, segment in enumerate(_break_row(row))
    ]
    if len(lines) == 1:
        return _format_code_block("math", _format_math(rows[0]))
    return _format_code_block(
        "math", "\\begin{aligned}\n" + " \\\\\n".join(lines) + "\n\\end{aligned}"
    )


def _break_row(row: nodes.Math) -> Iterator[nodes.Math]:
    """Yield `row` in lines of about `_MAX_LINE_LENGTH` characters. GitHub does not wrap math."""
    segments: list[nodes.Math] = []
    for segment in nodes.split_segments(row):
        if (
            segments
            and len(format_plain_math(nodes.build_row(*segments, segment))) > _MAX_LINE_LENGTH
        ):
            yield nodes.build_row(*segments)
            segments = []
        segments.append(segment)
    yield nodes.build_row(*segments)


def _format_table(table: Table) -> str:
    delimiters = {"l": ":--", "c": ":-:", "r": "--:"}
    rows = [
        list(map(_format_line, table.header)),
        [delimiters[table.get_alignment(column)] for column in range(len(table.header))],
    ]
    for row in table.rows:
        tag = {"marked": "strong", "struck": "del"}.get(row.style)
        rows.append(
            [
                _apply_emphasis(tag, _format_line(cell)) if tag else _format_line(cell)
                for cell in row.cells
            ]
        )
    return "\n".join(f"| {' | '.join(cells)} |" for cells in rows)


def _format_figure(figure: Figure) -> str:
    image = figure.image
    if isinstance(image, bytes):
        return f"![{_escape_text(figure.alt)}]({build_data_url(image)})"
    lines = format_image_lines(image)
    if isinstance(image, Node) and not figure.is_small and len(lines) <= _MAX_MERMAID_NODES:
        return _format_code_block(
            "mermaid", "\n  ".join(["flowchart TD", *_format_mermaid_nodes(image, 0, count(1))])
        )
    return _format_code_block("text", "\n".join(lines or [escape_controls(figure.alt)]))


def _format_mermaid_nodes(node: Node, node_id: int, node_ids: Iterator[int]) -> Iterator[str]:
    label = "<br>".join(map(_escape_mermaid, filter(None, (node.label, *node.details))))
    stroke_color, fill = PALETTE[node.tone]
    yield f'n{node_id}["{label}"]' if node.shape == "test" else f'n{node_id}(["{label}"])'
    yield f"style n{node_id} fill:{fill},stroke:{stroke_color},color:{stroke_color}"
    for value, child in node.branches:
        child_id = next(node_ids)
        yield from _format_mermaid_nodes(child, child_id, node_ids)
        yield f'n{node_id} -- "{_escape_mermaid(value)}" --- n{child_id}'


def _escape_mermaid(text: str) -> str:
    """Replace punctuation in `text` with Mermaid entity codes such as #35;.

    Mermaid would otherwise parse Markdown, HTML and math in a label.
    """
    return re.sub(r"[!-/:-@\[-`{-~]", lambda match: f"#{ord(match[0])};", escape_controls(text))


def _format_code_block(language: str, text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"


def _add_caption(caption: Line, body: str) -> str:
    return f"{_apply_emphasis('em', _format_line(caption))}\n\n{body}" if caption else body

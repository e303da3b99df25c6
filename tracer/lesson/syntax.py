"""The Markdown parser for lessons, with an error wherever parsing would drop text."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, html_block, paragraph
from markdown_it.rules_block.table import escapedSplit
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.footnote import footnote_plugin

from tracer.errors import TracerError, find_closest_match
from tracer.lesson.source import LessonSource

CITATION_PATTERN = r"\{\{((?:[^{}]|\{[^{}]*\})+)\}\}"
QUESTION_PATTERN = re.compile(
    r"(?i)[*_]*(?:câu|cau|bài|bai|question|problem|exercise)(?:\s+(?:hỏi|tập|số))*\s+(\d{1,2})"
    r"(?!\w|[.,]\d)"
)
"""The start of a question, such as `Câu 1`, in a heading or in bold text."""
PART_PATTERN = re.compile(r"[*_]*\(?([a-zđ])([)./])[*_]*(?:\s|(?=[(\[]\d))")
"""The start of a question's part, such as `a)`, `(a)`, `a.` or `**a)**`."""
_MAX_DEPTH = 40
_INDENTED_BLOCK_PATTERN = re.compile("^[ \t]*(:::|```tracer)", re.MULTILINE)
_MISTYPED_MARKER_PATTERN = re.compile(r"(?i)(?:^ *[:;]{2,}|:::) *(?:answer|solution|teacher)\b")
_UNPARSED_IMAGE_PATTERN = re.compile(r"!\[[^\[\]]*\]\(([^()]* [^()]*\.(?i:png|jpe?g|svg))")
# TeX allows `$ x^2 $`. It is math if it has a command, or starts in a way that no price does.
_PADDED_MATH_PATTERN = (
    r"(?<!\d)\$(?=[^$]*\\[a-zA-Z]| *[a-zA-Z] *\$| *[a-zA-Z(][^$]*[=+^_])"
    r"((?:\\.|[^$\\])+)\$(?! ?\d)"
)
# Pandoc's rule for dollars, so that "$5 or $6" stays a price.
_INLINE_RULES = (
    ("display_math", "$", r"\$\$((?s:.)+?)\$\$"),
    ("math", "$", r"\$`([^`]+)`\$"),
    ("math", "$", r"\$(?![\s$])((?:\\.|[^$\\])+)(?<!\s)\$(?!\d)"),
    ("math", "$", _PADDED_MATH_PATTERN),
    ("math", "\\", r"\\\(((?s:.){1,2000}?)\\\)"),
    ("citation", "{", CITATION_PATTERN),
    ("hardbreak", "<", r"(?i)<br ?/?>()"),
    ("comment", "<", r"<!--((?s:.)*?)-->"),
    ("stray", "{", r"(\{\{)"),
    ("stray", "<", r"(<!--)"),
    ("stray", "[", r"(\[\^[^\]\s]+\])"),
)
_BLOCK_RULE_OPTIONS: Any = {"alt": ["paragraph", "reference", "blockquote", "list"]}


def parse_body(source: LessonSource, body: str) -> list[SyntaxTreeNode]:
    environment: dict[str, Any] = {}
    tokens = _get_parser().parse(body, environment)
    for line, error in _find_syntax_errors(tokens, body.split("\n"), environment):
        raise source.locate_error(line + 1, error)
    return SyntaxTreeNode(tokens).children


def parse_inline(text: str) -> list[SyntaxTreeNode]:
    return SyntaxTreeNode(_get_parser().parseInline(text)).children[0].children


@cache
def _get_parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": 2 * _MAX_DEPTH, "store_labels": True})
    parser.enable(["table", "strikethrough"]).disable("html_inline")
    parser.use(footnote_plugin, inline=False, move_to_end=False)
    parser.block.ruler.at("html_block", _match_comment, _BLOCK_RULE_OPTIONS)
    parser.block.ruler.before("table", "marker", _match_marker, _BLOCK_RULE_OPTIONS)
    parser.block.ruler.before("table", "math_block", _match_math_block, _BLOCK_RULE_OPTIONS)
    parser.block.ruler.before("paragraph", "labeled", _match_labeled_line, {"alt": ["paragraph"]})
    for index, (kind, first_character, pattern) in enumerate(_INLINE_RULES):
        next_rule = "entity" if first_character == "[" else "escape"
        parser.inline.ruler.before(
            next_rule, f"{kind}{index}", _create_inline_rule(kind, first_character, pattern)
        )
    return parser


def _create_inline_rule(
    kind: str, first_character: str, pattern: str
) -> Callable[[StateInline, bool], bool]:
    compiled = re.compile(pattern)

    def match_inline(state: StateInline, silent: bool) -> bool:
        match = state.src[state.pos] == first_character and compiled.match(
            state.src, state.pos, state.posMax
        )
        if not match:
            return False
        if not silent:
            state.push(kind, "", 0).content = match[1]
        state.pos = match.end()
        return True

    return match_inline


def _get_line(state: StateBlock, index: int) -> str:
    return state.src[state.bMarks[index] + state.tShift[index] : state.eMarks[index]].strip()


def _push_block_token(state: StateBlock, kind: str, content: str, start: int, end: int) -> None:
    token = state.push(kind, "", 0)
    token.content, token.map, state.line = content, [start, end], end


def _match_comment(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Return whether an HTML comment begins at line `start`, and parse it unless `silent`.

    Any other HTML in a lesson is text.
    """
    return _get_line(state, start).startswith("<!--") and html_block(state, start, end, silent)


def _match_marker(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Return whether line `start` is a `:::` marker, and push its token unless `silent`."""
    line = _get_line(state, start)
    if line.startswith(":::") and not silent:
        _push_block_token(state, "marker", line.strip(": "), start, start + 1)
    return line.startswith(":::")


def _match_labeled_line(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Return whether a part or a bold question label begins at line `start`.

    Unless `silent`, parse it as a paragraph. A part's paragraph has its label in `meta["part"]`.
    """
    line = _get_line(state, start)
    match = PART_PATTERN.match(line)
    # A wrapped sentence may start with "x. ", so such labels must be in alphabetical order.
    if match and match[2] != ")" and match[1] not in ("a", state.env.get("next_part")):
        match = None
    if not match and not (line.startswith(("**", "__")) and QUESTION_PATTERN.match(line)):
        return False
    if not silent:
        token_index = len(state.tokens)
        if match:
            state.env["next_part"] = chr(ord(match[1]) + 1)
        paragraph(state, start, end, False)
        state.tokens[token_index].meta["part"] = match and match[1]
    return True


def get_command_text(node: SyntaxTreeNode) -> str | None:
    """Return the command line in `node`, or None if it is not a `tracer` block."""
    if node.type != "fence" or node.info.lower().split()[:1] != ["tracer"]:
        return None
    return f"{node.info.strip()[len('tracer') :]}\n{node.content}"


def get_part_label(node: SyntaxTreeNode) -> str | None:
    """Return the label, such as `a`, of the part that the paragraph or heading `node` starts."""
    if node.type == "heading":
        match = PART_PATTERN.match(f"{node.children[0].content} ")
        return match[1] if match else None
    return node.meta.get("part")


def _match_math_block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Return whether a display formula begins at line `start`; push its token unless `silent`.

    The formula's lines are consumed here, so that a leading `-` or `+` is not parsed as a list.
    """
    first_line = _get_line(state, start)
    opening = re.match(r"\$\$|\\\[|\\begin\{(?:equation|align|gather)\*?\}", first_line)
    if not opening or state.is_code_block(start):
        return False
    closing = opening[0].replace("[", "]").replace("begin", "end")
    lines = [first_line[opening.end() :]]
    while closing not in lines[-1] and start + len(lines) < end:
        lines.append(_get_line(state, start + len(lines)))
        if lines[-1].startswith((":::", "```", "# ", "##")):
            break
    formula, is_closed, trailing_text = "\n".join(lines).partition(closing)
    if trailing_text:
        return False
    if not silent:
        if opening[0].startswith("\\begin"):
            formula = opening[0] + formula + closing
        kind, content = ("math_block", formula) if is_closed else ("unclosed", opening[0])
        _push_block_token(state, kind, content, start, start + len(lines))
    return True


def _find_syntax_errors(
    tokens: Sequence[Token], lines: Sequence[str], environment: dict[str, Any]
) -> Iterator[tuple[int, TracerError]]:
    labels, line, column_count = set(), 0, 0
    for token in tokens:
        line, end = token.map or (line, line)
        children = token.children or []
        if max(child.level for child in (token, *children)) > _MAX_DEPTH:
            yield line, TracerError("lessons.too_deep")
        labels |= {child.meta.get("label") for child in children}
        if token.type == "unclosed":
            closing = token.content.replace("[", "]").replace("begin", "end")
            yield line, TracerError("lessons.unclosed", opening=token.content, closing=closing)
        elif token.type == "html_block" and "-->" not in token.content:
            yield line, TracerError("lessons.unclosed", opening="<!--", closing="-->")
        elif token.type == "fence" and not _is_closed(token, end - line):
            yield line, TracerError("lessons.unclosed", opening=token.markup, closing=token.markup)
        elif token.type == "fence" and _is_misspelled_tracer(token.info):
            yield line, TracerError("lessons.no_fence", word=token.info.strip())
        elif token.type in ("code_block", "inline") and (
            match := _INDENTED_BLOCK_PATTERN.search(token.content)
        ):
            yield (
                line + token.content.count("\n", 0, match.start()),
                TracerError("lessons.indented"),
            )
        elif token.type == "thead_open":
            column_count = 0
        elif token.type == "th_open":
            column_count += 1
        elif token.type == "tr_open" and column_count:
            cells = escapedSplit(lines[line].lstrip("> \t").removeprefix("|"))
            if "".join(cells[column_count:]).strip():
                yield line, TracerError("lessons.extra_cells", count=column_count)
        yield from _find_mistyped_markup(children, line)
    for label, definition in environment.get("references", {}).items():
        if label not in labels:
            yield definition["map"][0], TracerError("lessons.unused", word=f"[{label.lower()}]:")
    for definition in environment.get("duplicate_refs", []):
        yield definition["map"][0], TracerError("lessons.twice", word=definition["label"].lower())


def _find_mistyped_markup(
    children: Sequence[Token], line: int
) -> Iterator[tuple[int, TracerError]]:
    """Yield an error for markup in `children` that was parsed as text, counting from `line`.

    A mistyped section marker would leak its answer into the student's edition.
    """
    for token in children:
        line += token.type in ("softbreak", "hardbreak")
        if token.type == "text" and _MISTYPED_MARKER_PATTERN.search(token.content):
            yield line, TracerError("lessons.mistyped_section")
        elif token.type == "text" and (image := _UNPARSED_IMAGE_PATTERN.search(token.content)):
            yield line, TracerError("lessons.spaced_image", path=image[1])


def _is_misspelled_tracer(language: str) -> bool:
    word = "".join(language.lower().split()[:1])
    return word != "tracer" and bool(
        find_closest_match(word.strip("{.}"), ["tracer"], min_similarity=0.8)
    )


def _is_closed(fence: Token, line_count: int) -> bool:
    """Return whether `fence`, which spans `line_count` lines, has its own closing line.

    An unclosed fence extends to the end of the next block, and would print the answers in between.
    """
    nested_fence = re.search(f"(?m)^ {{0,3}}{fence.markup}tracer", fence.content)
    return (
        len(fence.content.removesuffix("\n").split("\n")) * bool(fence.content) + 2 == line_count
        and not nested_fence
    )

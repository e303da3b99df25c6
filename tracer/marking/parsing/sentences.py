"""Joining the lines of a chain, and splitting a line into sentences."""

import re
from collections.abc import Iterable, Iterator

from msgspec import structs

from tracer.errors import TracerError
from tracer.marking.parsing.tokens import tokenize
from tracer.readers.blocks import Block

MAX_LINE_LENGTH = 10_000
MAX_BRACKET_DEPTH = 30

_MIN_WRAP_WIDTH = 68

_OPEN_CLAUSE = re.compile(r"(?:[=,∈≤>]| (?i:and|then|và|thì))$")
_OPEN_COUNT = re.compile(r"[^\W\d]:? \d+$")
_COUNT_START = re.compile(r"\d+,? [^\W\d]{2,}")
"""A line may wrap after a count in a sentence, or before it."""
_FACTORS = re.compile(r"\s*(?:\([\d./]+\))+(?: [=≈] [\d./ =≈]+)?")
"""The rest of a product, such as (1/2)(3/5)."""
_OPERATOR_START = re.compile(r"[ |]*\+ ")
_BOXED_LINE = re.compile(r"\s*[│║]([^│║├└]*)[│║]\s*")
_ITEM_NUMBER = re.compile(r"^(\d{1,2})[-/] (?=[^\W\d])")
_COLUMN_GAP = re.compile(r"(?:(?<=\w) {4,}|; (?=\w+\([^()]*\) ?= ?[^\W\d]))(?=[^\W\d]\w*\()")
_CLAUSE_CONTINUATION = re.compile(r" *(?:[=|+×]|AND |THEN |$)|(?<= 0\.) \d{2,}(?![.)])")
_ABBREVIATIONS = ("i.e", "e.g", " vs", " viz", "approx", "w.r.t")
_CONTINUATION_START = re.compile(
    r"~?=(?!>)|[≈≃≅∝]|[-+−–×*·/]\s*[\d(|]|[+−×·]\s*[^\W\d]\w*\([^=≈]*$"
)
_RESULT_END = re.compile(r"\d ?= ?\d+[.,]\d+$")
_WORKING_START = re.compile(r"= ?[\d.,]+ [-+−–] ")
"""A chain that has reached its result does not go back to a sum."""
_OPEN_END = re.compile(r"(?:[=≈∝]|[\d)\]] ?[-+−–×*·/])$")
_OPEN_PRODUCT = re.compile(r"=[^=]*[-+−] ?\(\d+/\d+\)$")
"""A weighted sum that stops after a weight."""
_ARITHMETIC_START = re.compile(r"[-+−×*·/()\d.,\s]+[=≈]")
_LABELLED_START = re.compile(r"(?!\d+[.,]\d)[^=≈]*[^\W\d][^=≈]*[=≈]")


def join_continuations(blocks: Iterable[Block]) -> Iterator[Block]:
    """Yield `blocks`, with each line that continues a chain joined to the line before it."""
    pending: Block | None = None
    for block in map(_remove_frame, blocks):
        if pending and len(pending.text) <= MAX_LINE_LENGTH and _is_continuation(pending, block):
            pending = structs.replace(pending, text=f"{pending.text} {block.text.strip()}")
            continue
        if pending:
            yield pending
        pending = block
    if pending:
        yield pending


def _remove_frame(block: Block) -> Block:
    """Return `block` as a plain line if it is a calculation in a box, or alone in its row."""
    if type(block) is not Block or (
        "=" not in block.text and not _OPERATOR_START.match(block.text)
    ):
        return block
    if block.is_first_row and block.cells[1:] and not block.cells[0]:
        return block  # A header with an empty corner, such as `| j = 5`.
    if block.kind == "row" and len(cells := list(filter(None, block.cells))) == 1:
        return Block("equation", block.line_number, cells[0])
    if boxed := _BOXED_LINE.fullmatch(block.text):
        return Block("equation", block.line_number, boxed[1].strip())
    return block


def _is_continuation(previous: Block, block: Block) -> bool:
    is_resolved = type(previous) is not Block or type(block) is not Block
    if is_resolved or {previous.kind, block.kind} & {"heading", "row"}:
        return False
    text = block.text.strip()
    if _is_wrapped_sentence(previous, block):
        return True
    if _OPEN_END.search(previous.text[-4:]):
        is_blank = previous.text.endswith("=") and _LABELLED_START.match(text)
        return not is_blank and bool(re.match(r"[-−–\d(\[{.√]|\S+\(", text))
    if text.startswith("(") and _OPEN_PRODUCT.search(previous.text[-2_000:]):
        return bool(_ARITHMETIC_START.match(text))
    is_new_working = _RESULT_END.search(previous.text[-30:]) and _WORKING_START.match(text)
    if is_new_working or not _CONTINUATION_START.match(text):
        return False
    return text[0] in "=~≈≃≅∝" or bool(re.search(r"[=≈].*[\d)\]|²]$", previous.text[-2_000:]))


def _is_wrapped_sentence(previous: Block, block: Block) -> bool:
    """Return whether `previous` is a full line of plain text whose sentence goes on in `block`."""
    first_word = block.text.split()[0] if block.text.strip() else ""
    if len(previous.text) + len(first_word) < _MIN_WRAP_WIDTH or block.kind == "item":
        return False
    if previous.kind == "item" and block.depth > previous.depth:  # A hanging indent.
        return bool(_OPEN_CLAUSE.search(previous.text[-8:])) or first_word.islower()
    if previous.text.endswith("∨") or first_word == "∨":
        return True
    if previous.text.endswith(")") and "=" in previous.text and _FACTORS.fullmatch(block.text):
        return True
    is_open = previous.text[-1].islower() or previous.text[-1] == ","
    is_word = first_word.isalpha() and first_word.islower()
    if is_word:
        is_open |= previous.text[-1].isalpha() or bool(_OPEN_COUNT.search(previous.text[-12:]))
    return is_open and (is_word or bool(_COUNT_START.match(block.text))) and "=" not in block.text


def split_sentences(text: str) -> list[str]:
    """Split `text` after each full stop outside brackets, and between adjacent statements."""
    text = _ITEM_NUMBER.sub(r"\1) ", text)
    return [part for column in _COLUMN_GAP.split(text) for part in _split_at_full_stops(column)]


def _split_at_full_stops(text: str) -> list[str]:
    if ". " not in text and "? " not in text:
        return [text]
    sentences, start = [], 0
    for token in tokenize(text):
        is_numbering = token.start - start < 4
        if (
            token.kind == "separator"
            and token.text in ".!?"
            and not (is_numbering or text.endswith(_ABBREVIATIONS, start, token.start))
            and not _CLAUSE_CONTINUATION.match(text, token.end)
        ):
            sentences.append(text[start : token.end].strip())
            start = token.end
    return [sentence for sentence in (*sentences, text[start:].strip()) if sentence]


def require_within_limits(text: str) -> None:
    """Refuse `text` if it is too long or its brackets are nested too deeply."""
    if len(text) > MAX_LINE_LENGTH:
        raise TracerError("marking.line_too_long", most=MAX_LINE_LENGTH)
    depth = 0
    for bracket in re.findall(r"[(\[{]|[)\]}]", text):
        depth = depth + 1 if bracket in "([{" else max(depth - 1, 0)
        if depth > MAX_BRACKET_DEPTH:
            raise TracerError("marking.too_deep", most=MAX_BRACKET_DEPTH)

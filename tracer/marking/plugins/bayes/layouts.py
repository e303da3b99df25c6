"""Rewriting the layouts of Naive Bayes into blocks that are read like any others."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, permutations, zip_longest

from msgspec import structs

from tracer.marking.matching.mentions import MentionFinder
from tracer.marking.parsing.sentences import MAX_LINE_LENGTH
from tracer.marking.parsing.tokens import split_top_level
from tracer.marking.plugins.bayes.labels import LabelParser
from tracer.marking.plugins.bayes.working import is_figure, is_fraction
from tracer.readers.blocks import Block

_FACTORS = re.compile(r"(?:\s*[×*·]? ?P\([^()]*\))+\s*")
_CLASS_SYMBOL = re.compile(r"\b[Cc]_?\{?(\d)(?:\}|\b)")
_CLASS_DEFINITION = re.compile(
    _CLASS_SYMBOL.pattern + r"(?= ?(?:[=:]|is |là )((?:(?![Cc]_?\{?\d)[^,;()]){1,60}))"
)
_DOT_PRODUCT = re.compile(r"(/\d{1,6})\.(?=\d{1,6}/\d)")
_COUNT_AND_FRACTION = re.compile(r"^\d+ \((\d+/\d+|\d?[.,]\d+|[\d.,]+ ?%)\)$")


def replace_class_symbols(blocks: Sequence[Block], finder: MentionFinder) -> Sequence[Block]:
    """Return `blocks`, with C1, C2, … spelled out if the paper defines them in its own order."""
    names: dict[str, str] = {}
    for block in blocks:
        for match in _CLASS_DEFINITION.finditer(block.text):
            mentions = finder.find_mentions(match[2])
            classes = [name for mention in mentions for name in mention.select_values("class", str)]
            if len(classes) == 1:
                names.setdefault(match[1], classes[0])
    usual_names = {str(number): name for number, name in enumerate(finder.table.classes, 1)}
    is_table_word = any(
        map(_CLASS_SYMBOL.fullmatch, (*usual_names.values(), *finder.table.attributes_by_name))
    )
    if is_table_word or names.items() <= usual_names.items():
        return blocks

    def spell_out(text: str) -> str:
        return _CLASS_SYMBOL.sub(lambda match: names.get(match[1], match[0]), text)

    return [
        structs.replace(block, text=spell_out(block.text), cells=tuple(map(spell_out, block.cells)))
        for block in blocks
    ]


def rewrite_figures(block: Block) -> Block:
    """Return `block` with `2/9.3/9` as a product, and a cell such as `2 (0.22)` as its fraction."""
    cells = tuple(_COUNT_AND_FRACTION.sub(r"\1", cell) for cell in block.cells)
    return structs.replace(block, text=_DOT_PRODUCT.sub(r"\1·", block.text), cells=cells)


def convert_spaced_tables(
    blocks: Sequence[Block], parser: LabelParser, class_count: int
) -> Iterator[Block]:
    """Yield `blocks`, with lines such as `Wind Yes No` and `Weak 6/9 2/5` as a table's rows."""
    is_in_table = False
    for block, following in zip_longest(blocks, blocks[1:]):
        cells = _split_last_words(block, class_count)
        if is_in_table and cells and all(map(is_figure, cells[1:])):
            yield structs.replace(block, kind="row", cells=cells)
            continue
        next_cells = _split_last_words(following, class_count) if following else ()
        is_in_table = bool(cells and next_cells) and all(map(is_figure, next_cells[1:]))
        if is_in_table:
            named = {parser.find_subjects(cell, True).classes for cell in cells[1:]}
            is_in_table = len(named) == class_count and all(named)
        yield (
            structs.replace(block, kind="row", cells=cells, is_first_row=True)
            if is_in_table
            else block
        )


def _split_last_words(block: Block, word_count: int) -> tuple[str, ...]:
    """Return the start of the line `block`, then its last `word_count` words; () if it cannot."""
    words = tuple(f". {block.text}".rsplit(maxsplit=word_count))
    if block.kind == "row" or len(words) <= word_count:
        return ()
    return words[0][2:], *words[1:]


def join_wrapped_products(blocks: Sequence[Block], parser: LabelParser) -> list[Block]:
    """Return `blocks`, with each line of factors P(… | …) joined to the product above it."""
    joined: list[Block] = []
    for block in blocks:
        previous = joined[-1] if joined else None
        if previous and _FACTORS.fullmatch(block.text) and len(previous.text) < MAX_LINE_LENGTH:
            *names, product = split_top_level(previous.text, "=≈∝")
            if names and product.endswith(")") and parser.parse_label(product).form == "product":
                joined[-1] = structs.replace(previous, text=f"{previous.text} {block.text.strip()}")
                continue
        joined.append(block)
    return joined


def rewrite_tables(blocks: Sequence[Block], parser: LabelParser) -> Iterator[Block]:
    """Yield `blocks`, with a header of one row above each run of rows that have figures."""
    header: Block | None = None
    previous: Block | None = None
    for block in blocks:
        if block.kind != "row" or block.is_first_row:
            header = None
        if block.kind == "row" and header and _is_class_header(block, parser):
            cells = _merge_headers(header.cells, block.cells) if previous is header else block.cells
            block = structs.replace(block, cells=cells, is_first_row=True)
        elif block.kind == "row" and not header and any(map(is_fraction, block.cells[1:])):
            header = structs.replace(block, text="", cells=("",) * len(block.cells))
            yield header
            block = structs.replace(block, is_first_row=False)
        if block.is_first_row:
            block = structs.replace(block, cells=_name_other_class(block.cells, parser))
        header = block if block.is_first_row else header
        previous = block
        yield block


def _name_other_class(header: Sequence[str], parser: LabelParser) -> tuple[str, ...]:
    """Return `header`, with the other class added to `Buys` where its neighbour is `Not buys`."""
    cells = list(header)
    named = [parser.find_subjects(cell, True).classes for cell in cells]
    words = [set(re.findall(r"[^\W\d]+", cell.casefold())) for cell in cells]
    for first, second in permutations(range(len(cells))[-2:], 2):
        others = parser.classes - named[first]
        if len(others) == len(named[first]) == 1 and not named[second]:
            is_negated = words[second] and words[second] < words[first]
            cells[second] += f" {min(others)}" if is_negated else ""
    return tuple(cells)


def _is_class_header(row: Block, parser: LabelParser) -> bool:
    """Return whether `row` names several classes, and has no figure and no value."""
    named = [parser.find_subjects(cell, True) for cell in row.cells]
    pairs = zip(row.cells, named, strict=True)
    if any(found.values or (is_figure(cell) and not found.classes) for cell, found in pairs):
        return False
    is_unambiguous = any(not found.classes for found in named)  # A row of data may be Yes | No.
    return is_unambiguous and len({found.classes for found in named if found.classes}) > 1


def _merge_headers(upper: Sequence[str], lower: Sequence[str]) -> tuple[str, ...]:
    """Return one header for two rows. An empty upper cell is merged with its left neighbour."""
    filled: Iterator[str] = accumulate(upper, lambda left, cell: cell or left)
    merged = zip_longest(filled, upper, lower, fillvalue="")
    return tuple(f"{span} {cell}".strip() if cell else own or span for span, own, cell in merged)

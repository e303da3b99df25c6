"""How papers write itemsets and rules. Each claim names its sets, so none needs matching."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import groupby
from operator import attrgetter

from msgspec import structs

from tracer import limits
from tracer.errors import TracerError
from tracer.marking.claims import ParsedLine, Prose, Unread
from tracer.marking.matching.evidence import Observation
from tracer.marking.matching.notation import Notation
from tracer.marking.parsing.sentences import require_within_limits, split_sentences
from tracer.marking.plugins.itemsets.entries import EntryParser
from tracer.marking.plugins.itemsets.groups import Source
from tracer.marking.plugins.itemsets.lines import LineReader
from tracer.marking.plugins.itemsets.statements import ClaimBuilder
from tracer.marking.plugins.itemsets.tables import read_table
from tracer.readers.blocks import Block

_SUBSCRIPTS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")
_MAX_JOINED_LENGTH = 8_000


class ItemsetNotation(Notation):
    @cached_property
    def _parser(self) -> EntryParser:
        assert self.table.transactions
        return EntryParser(self.table.transactions.items)

    def collect_items(
        self,
        blocks: Iterable[Block],
        collect: Callable[[Iterable[Block]], Iterable[Observation | ParsedLine]],
    ) -> Iterable[Observation | ParsedLine]:
        assert self.table.transactions
        reader, other_lines = LineReader(self._parser, self.table.transactions.items), []
        for part in _group_tables(_join_wrapped_lists(blocks)):
            limits.report_progress()
            if part[0].kind != "heading" or part[0].depth > 1:  # Otherwise it may be a comment.
                other_lines += [
                    ParsedLine(block.line_number, block.text, Prose()) for block in part
                ]
            try:
                for block in part:
                    require_within_limits(block.text)
            except TracerError as error:
                unread = Unread(error.with_traceback(None))
                other_lines.append(ParsedLine(block.line_number, block.text, unread))
            else:
                self._read_part(reader, list(map(self._normalize_block, part)))
        has_unread = any(isinstance(line.statement, Unread) for line in reader.lines)
        claims = ClaimBuilder(self.run, reader.groups, has_unread).build_lines()
        lines = (
            structs.replace(line, text=self._parser.unmask_items(line.text))
            for line in (*reader.lines, *claims)
        )
        return sorted([*other_lines, *lines], key=attrgetter("number"))

    def _normalize_block(self, block: Block) -> Block:
        def normalize_text(text: str) -> str:
            text = self._parser.mask_items(text).translate(_SUBSCRIPTS)
            return re.sub(r"(?<=[^\W\d])_\{(\d+)\}", r"\1", " ".join(text.split()))

        cells = tuple(map(normalize_text, block.cells))
        return structs.replace(block, text=normalize_text(block.text), cells=cells)

    def _read_part(self, reader: LineReader, part: Sequence[Block]) -> None:
        """Read `part`, which is one line or the rows of one table."""
        block = part[0]
        if block.kind == "row":
            read_table(reader, self._parser, part)
        elif block.kind == "heading" and (
            block.depth <= 1 or not re.search("[{→⇒]|[-=]>", block.text)
        ):
            reader.read_label(block.text, is_heading=True)
        else:
            for sentence in split_sentences(block.text):
                reader.read_sentence(Source(block.line_number, sentence))


def _group_tables(blocks: Iterable[Block]) -> Iterator[list[Block]]:
    """Yield the rows of each table together, and each other block alone."""
    index = 0

    def get_part_index(block: Block) -> tuple[int, bool]:
        nonlocal index
        index += block.kind != "row" or block.is_first_row
        return index, block.kind == "row"

    return (list(part) for _, part in groupby(blocks, get_part_index))


def _join_wrapped_lists(blocks: Iterable[Block]) -> list[Block]:
    """Return `blocks`, with each line that ends inside a list joined to the next."""
    joined: list[Block] = []
    for block in blocks:
        text = joined[-1].text if joined and joined[-1].kind not in ("row", "heading") else ""
        is_open = text.count("{") > text.count("}") or re.search(r"[=:].*[}\d)][,;]$", text)
        is_new = block.kind in ("row", "heading", "item") or re.match(
            r"[^{}]*(?:\)|\d| )=", block.text
        )
        if is_open and not is_new and len(text) < _MAX_JOINED_LENGTH:
            joined[-1] = structs.replace(joined[-1], text=f"{text} {block.text.strip()}")
        else:
            joined.append(block)
    return joined

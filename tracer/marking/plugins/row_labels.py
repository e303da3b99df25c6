"""Rows that a paper calls by the table's own labels, for readers that go by row numbers."""

import re
from collections.abc import Iterable

from msgspec import structs

from tracer.readers.blocks import Block
from tracer.rendering.row_labels import find_row_labels
from tracer.table.model import Table

_ROW_WORD = re.compile(r"(?i)\b(?:row|dòng) ")


def number_labelled_rows(table: Table, blocks: Iterable[Block]) -> list[Block]:
    """Return `blocks`, with each label of `table` that starts a row or follows "row" as a number.

    A label that ends with its row's number, such as D3 in row 3, is already read as that row.
    """
    numbers = {
        label: str(number)
        for number, label in enumerate(find_row_labels(table), 1)
        if not re.fullmatch(rf"\D+0*{number}", label)
    }

    def replace_label(block: Block) -> Block:
        if block.kind == "row" and block.cells[0] in numbers and not block.is_first_row:
            cells = (numbers[block.cells[0]], *block.cells[1:])
            return structs.replace(block, cells=cells, text=" | ".join(cells))
        if word := _ROW_WORD.search(block.text):
            start, rest = block.text[: word.end()], block.text[word.end() :]
            label = re.split(r"[,:;]", rest)[0].rstrip(" .")
            if label in numbers:
                return structs.replace(block, text=start + numbers[label] + rest[len(label) :])
        return block

    return list(map(replace_label, blocks)) if numbers else list(blocks)

"""Cells that list the branches of a split: `Sunny [2+, 3−] 0.971, Overcast [4+, 0−] 0`."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from msgspec import structs

from tracer.marking.matching.mentions import MentionFinder
from tracer.readers.blocks import Block
from tracer.table.conditions import Condition

_COUNTS = r"(?:[\[(]\d{1,6}[-+−]? ?[,/] ?\d{1,6}[-+−]?[\])]|\d{1,6}[-+−]? ?/ ?\d{1,6}[-+−]?)"
_COUNTED_FIGURE = re.compile(
    rf"[:\s]*{_COUNTS}[\s:,→]*\(?(?:(?P<symbol>[^\W\d]+) ?= ?)?(?P<figure>[01](?:[.,]\d+)?)\)?"
    r"[\s,;·•|]*"
)
_COUNTS_ALONE = re.compile(rf"[:\s]*{_COUNTS}[\s,;·•|]*")


def simplify_branch_cells(finder: MentionFinder, blocks: Sequence[Block]) -> Iterator[Block]:
    """Yield `blocks`, with each branch in a cell as `Sunny = 0.971`, without its counts."""
    for block in blocks:
        if block.kind == "row" and not block.is_first_row:
            cells = (block.cells[0], *(_simplify_cell(finder, cell) for cell in block.cells[1:]))
            block = structs.replace(block, cells=cells)
        yield block


def _simplify_cell(finder: MentionFinder, cell: str) -> str:
    if "/" not in cell and "," not in cell:
        return cell
    match = _COUNTED_FIGURE.fullmatch(cell)
    if match and cell.endswith(")") and not _is_decimal_form(cell, match["figure"]):
        return match["figure"]  # The column names the branch.
    values = [
        mention
        for mention in finder.find_mentions(cell)
        if mention.weight > 0.5 and mention.select_values("condition", Condition)
    ]
    if not values or values[0].start:
        return cell
    branches = []
    for value, following in zip_longest(values, values[1:]):
        rest = cell[value.end : following.start if following else None]
        if match := _COUNTED_FIGURE.fullmatch(rest):
            name = cell[value.start : value.end]
            branches.append(f"{match['symbol'] or 'impurity'}({name}) = {match['figure']}")
        elif not (values[1:] and _COUNTS_ALONE.fullmatch(rest)):
            return cell
    return "; ".join(branches)


def _is_decimal_form(cell: str, figure: str) -> bool:
    """Return whether `cell` is a fraction followed by its own value, as in `9/14 (0.643)`."""
    numerator, denominator = map(int, re.findall(r"\d+", cell)[:2])
    value = float(figure.replace(",", "."))
    return bool(numerator and denominator) and abs(numerator / denominator - value) < 0.01

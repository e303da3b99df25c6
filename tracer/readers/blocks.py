"""What every submission format is read into: lines of text without markup."""

from typing import Literal

from msgspec import Struct

BlockKind = Literal["heading", "paragraph", "item", "equation", "code", "row"]


class Block(Struct, frozen=True):
    """One line of a document, or one row of a table. Consecutive rows form a table.

    Mathematics is linear text: `(9)/(14)`, `x^(2)`, `S_{Sunny}`, `log_{2}`, `sqrt(5)`, `x̄`, `Σ`.
    """

    kind: BlockKind
    line_number: int
    """From 1: the line of a text file, or else the position among the blocks."""
    text: str
    """For a row, its cells joined by ` | `. Code keeps its indentation."""
    depth: int = 0
    """A heading's level, or the indentation of any other line in columns."""
    cells: tuple[str, ...] = ()
    is_first_row: bool = False
    """Whether this row starts a table."""
    list_marker: str = ""
    """The typed bullet or label of an item, such as `b)`, which `text` omits."""


class TextDocument(Struct, frozen=True):
    blocks: tuple[Block, ...]
    is_layout_inferred: bool = False
    """Whether fractions and exponents were rebuilt from positions on a page, as in a PDF."""
    image_count: int = 0
    """The number of pictures, whose content is not read."""

"""The structure of a tree drawn in text, and the parser of indented drawings."""

import re
from collections.abc import Sequence

from msgspec import Struct

from tracer.marking.matching.rule_reader import ARROW
from tracer.readers.blocks import Block

_CONNECTORS = re.compile(
    r"(?:[\s│┃├└┌┬┣┗╰╠╚─━|`\\•]|\+(?=-)|-(?![\d.>])|-(?<=--)|_(?=[_ ])|[-─]>|►)*"
)
_SEGMENT_END = re.compile(rf"(?:{ARROW.pattern}|:|-{{2,}}|─+)(?![^()]*\))")


class DrawnNode(Struct, eq=False):
    """A label in a drawing: an attribute, a branch or a leaf."""

    text: str
    line_number: int
    children: list[DrawnNode] = []

    def add_child(self, text: str, line_number: int) -> DrawnNode:
        self.children.append(child := DrawnNode(text, line_number))
        return child


def split_segments(text: str) -> list[str]:
    """Return the labels on one line of an indented drawing: `Sunny → Humidity` has two."""
    return [part.strip() for part in _SEGMENT_END.split(text) if part.strip()]


def measure_indentation(block: Block) -> tuple[int, str]:
    """Return the column at which the labels of `block` start, and its text from there."""
    connectors = _CONNECTORS.match(block.text)
    width = connectors.end() if connectors else 0
    margin = 0 if block.kind in ("code", "heading") else block.depth + (block.kind == "item")
    return margin + width, block.text[width:]


def parse_indented(blocks: Sequence[Block]) -> list[DrawnNode]:
    """Return the top-level nodes of the drawing `blocks`, which has one branch on each line."""
    root = DrawnNode("", 0)
    stack = [(-1, root)]
    for block in blocks:
        column, text = measure_indentation(block)
        if not text:
            continue
        while stack[-1][0] >= column:
            stack.pop()
        node = stack[-1][1]
        for segment in split_segments(text):
            node = node.add_child(segment, block.line_number)
        stack.append((column, node))
    return root.children

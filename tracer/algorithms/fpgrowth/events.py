"""The events of FP-growth."""

from msgspec import Struct

from tracer.event_log.events import Event
from tracer.formula.names import SetFamily, SetValue


class TreeNode(Struct, frozen=True):
    item: str
    count: int
    children: tuple[TreeNode, ...]


class TreeBuilt(Event, frozen=True, tag="fp-tree"):
    """The FP-tree of all the transactions."""

    order: tuple[str, ...]
    branches: tuple[TreeNode, ...]
    """The children of the root."""


class SuffixMined(Event, frozen=True, tag="suffix-mined"):
    """The conditional tree of `suffix`, whose members are in the order in which they were added."""

    suffix: SetValue
    pattern_base: SetFamily
    item_counts: tuple[tuple[str, int], ...]
    """The total of each item in the pattern base, in the order of the tree."""
    branches: tuple[TreeNode, ...]
    is_single_path: bool

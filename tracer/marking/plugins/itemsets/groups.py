"""The lists of a paper: entries that belong together, with what their label says about them."""

from typing import NamedTuple

from msgspec import Struct

from tracer.marking.plugins.itemsets.entries import Entry
from tracer.marking.plugins.itemsets.topics import Topic


class Source(NamedTuple):
    line_number: int
    text: str


class Group(Struct):
    """The entries of one line, of consecutive lines, or of one column of a table."""

    topic: Topic
    source: Source
    """The line or the label that stands for the whole list."""
    entries: list[tuple[int, Entry]] = []
    """Each entry with its line number."""
    item: int | None = None
    """The item whose pattern base, conditional tree or patterns are listed."""
    is_labelled: bool = False
    """Whether the label is on the list's own line or in its table, and not on an earlier line."""
    is_table: bool = False
    is_conditional: bool = False
    """Whether it lies in the mining of an item, where a count may be a conditional one."""
    is_complete: bool = True
    """False if a part of the list is unread."""
    verdict_kind: str = "frequent"
    """What the verdicts of the itemsets say that they are."""

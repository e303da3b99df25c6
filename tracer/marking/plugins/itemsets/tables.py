"""Reading the tables of a paper on itemsets: counts, rules, and pattern bases."""

import re
from collections.abc import Sequence

from tracer.marking.plugins.itemsets.entries import ARROW, Entry, EntryParser, is_empty
from tracer.marking.plugins.itemsets.figures import MEASURES, Figure, read_tail, take_chain
from tracer.marking.plugins.itemsets.groups import Group, Source
from tracer.marking.plugins.itemsets.lines import LineReader
from tracer.marking.plugins.itemsets.topics import (
    LEVEL_SYMBOL,
    Topic,
    describe_topic,
    find_keys,
    find_words,
    read_verdict,
)
from tracer.readers.blocks import Block

Row = tuple[int, Sequence[str]]
"""A line number and the cells on that line."""
_LIST_KINDS = ("base", "conditional_tree", "patterns")


def read_table(reader: LineReader, parser: EntryParser, blocks: Sequence[Block]) -> None:
    """Add the lists in the table `blocks` to `reader`."""
    rows: list[Row] = [(block.line_number, block.cells) for block in blocks]
    while (
        rows[1:]
        and len(set(filter(None, rows[0][1]))) == 1 < len(rows[0][1])
        and not parser.parse_itemset(rows[0][1][0])
    ):
        reader.read_label("".join(set(rows.pop(0)[1])))  # A title that spans the table.
    if rows[1:] and _get_measure(rows[1][1][0]) and not any(map(_get_measure, rows[0][1])):
        number = rows[1][0]  # The itemsets run along the top.
        rows = [(number, column) for column in zip(*(cells for _, cells in rows), strict=False)]
    first = rows[0][1]
    has_header = not (
        (parser.parse_itemset(first[0]) or parser.parse_rule(first[0]))
        and any(map(take_chain, first[1:]))
    )
    table = _Table(reader, parser, first if has_header else [""] * len(first), rows[has_header:])
    if not (table.read_mining_rows() or table.read_entry_rows()):
        for number, cells in rows:
            for cell in cells:
                if "=" in cell:
                    reader.read_sentence(Source(number, cell))
    reader.end_list()


def _get_measure(header: str) -> str | None:
    """Return the measure that a column with `header` holds, unless it compares it with a bound."""
    keys = [word.key for word in find_words(header)]
    if "threshold" in keys and (not set(keys) & set(MEASURES) or re.search("[≥>?]", header)):
        return None
    if re.search(r"[≥>?]", header) and not ARROW.search(header):
        return None
    return next((key for key in keys if key in MEASURES), None)


class _Table:
    def __init__(
        self, reader: LineReader, parser: EntryParser, header: Sequence[str], rows: Sequence[Row]
    ) -> None:
        self._reader, self._parser, self._header = reader, parser, header
        self._rows = [
            (number, [*cells, *[""] * (len(header) - len(cells))]) for number, cells in rows
        ]
        self._keys = list(map(find_keys, header))

    def _get_column(self, index: int) -> list[str]:
        return [cells[index] for _, cells in self._rows if cells[index]]

    def read_mining_rows(self) -> bool:
        """Read a table with a row for each item and its pattern base, tree or patterns."""
        kinds = [describe_topic(name).kind for name in self._header]
        kinds = ["patterns" if kind == "frequent" else kind for kind in kinds]
        has_base = "base" in kinds[1:] or "conditional_tree" in kinds[1:]
        if not has_base and not ("patterns" in self._keys[-1] and self._reader.is_conditional):
            return False
        for number, cells in self._rows:
            entry = self._parser.parse_entry(cells[0], True)
            if not entry or entry.items[1:]:
                continue  # A longer suffix has no name in the answer key.
            for index, kind in enumerate(kinds):
                if index and kind in _LIST_KINDS and kind not in kinds[1:index] and cells[index]:
                    source = Source(number, f"{cells[0]} | {self._header[index]} | {cells[index]}")
                    if not self._reader.add_list(
                        source, cells[index], Topic(kind, None, True), entry.items[0]
                    ):
                        self._reader.add_unread(source)
        return True

    def read_entry_rows(self) -> bool:
        """Read a table with an itemset or a rule in each row. Several may stand side by side."""
        subjects = [index for index in range(len(self._header)) if self._is_subject(index)]
        rule_index = next((i for i in subjects if self._holds_rules(i)), None)
        sides = [
            next((i for i, keys in enumerate(self._keys) if key in keys), None)
            for key in ("premise", "conclusion")
        ]
        if rule_index is not None or (None not in sides and len(set(sides)) == 2):
            self._read_rules(rule_index, sides)
            return True
        has_figures = any(map(_get_measure, self._header))
        starts = [
            i
            for i in subjects
            if i == subjects[0]
            or self._header[i] == self._header[subjects[0]] != ""
            or (describe_topic(self._header[i]).size and has_figures)
        ]
        for start, end in zip(starts, [*starts[1:], len(self._header)], strict=False):
            self._read_itemsets(start, range(start + 1, end))
        return bool(starts)

    def _is_subject(self, index: int) -> bool:
        """Return whether the column at `index` holds itemsets or rules."""
        cells, keys = self._get_column(index), self._keys[index]
        is_other = keys & {"transactions", "verdict"} or self._header[index] in ("#", "No", "No.")
        if not cells or (is_other and "itemset" not in keys) or _get_measure(self._header[index]):
            return False
        parsed = (
            self._parser.parse_itemset(c)
            or self._parser.parse_rule(c)
            or self._parser.parse_list(c)
            for c in cells
        )
        return 2 * sum(map(bool, parsed)) > len(cells) or (
            bool(keys & {"itemset", "rule", "candidates"}) and not index
        )

    def _holds_rules(self, index: int) -> bool:
        cells = self._get_column(index)
        return 2 * sum(bool(self._parser.parse_rule(cell)) for cell in cells) > len(cells) or (
            "rule" in self._keys[index] and all(map(ARROW.search, cells))
        )

    def _read_rules(self, rule_index: int | None, sides: Sequence[int | None]) -> None:
        header_topic = describe_topic("" if rule_index is None else self._header[rule_index])
        topic = header_topic if header_topic.kind == "strong" else self._reader.topic
        others = [i for i in range(len(self._header)) if i != rule_index and i not in sides]
        group = self._create_group(topic)
        for number, cells in self._rows:
            text = (
                " → ".join(cells[i] for i in sides if i is not None)
                if rule_index is None
                else cells[rule_index]
            )
            if rule := self._parser.parse_rule(re.sub(r"^\w+[:.] ", "", text)):
                group.entries.append((number, self._add_cells(rule, number, cells, others)))
            elif text.strip(" .…→"):
                self._reader.add_unread(Source(number, " | ".join(cells)))

    def _read_itemsets(self, index: int, others: Sequence[int]) -> None:
        topic = describe_topic(self._header[index])
        is_labelled = topic.kind in ("frequent", "candidates", "maximal", "closed")
        if any("transactions" in keys and "itemset" not in keys for keys in self._keys[:index]):
            return  # The transactions themselves.
        if not is_labelled:
            is_excluded = self._keys[index] & {"pruned", "reject"}
            topic = Topic() if is_excluded else self._reader.topic
        group = self._create_group(topic)
        group.is_labelled = is_labelled
        flags = {i: kind for i in others for kind in ("maximal", "closed") if kind in self._keys[i]}
        flag_groups = {i: self._create_group(Topic(), kind) for i, kind in flags.items()}
        others = [i for i in others if i not in flags]
        for number, cells in self._rows:
            if index and LEVEL_SYMBOL.fullmatch(cells[0]) and cells[index].count("{") > 1:
                self._reader.read_sentence(Source(number, f"{cells[0]} = {cells[index]}"))
                continue  # A summary, with a whole level in one row.
            entry = self._parser.parse_entry(cells[index], True)
            if not entry:
                if any(take_chain(cells[i]) for i in others) and not find_keys(cells[index]):
                    self._reader.add_unread(Source(number, " | ".join(cells)))
                    group.is_complete = False
                continue
            group.entries.append((number, self._add_cells(entry, number, cells, others)))
            for i, flag_group in flag_groups.items():
                verdict = True if cells[i].casefold() in ("x", flags[i]) else read_verdict(cells[i])
                flag_group.entries.append((number, entry._replace(figures=(), verdict=verdict)))

    def _create_group(self, topic: Topic, verdict_kind: str = "frequent") -> Group:
        reader, header = self._reader, " | ".join(self._header)
        source = Source(
            self._rows[-1][0],
            f"{reader.label} {header}".strip() if topic is reader.topic else header,
        )
        group = Group(
            topic,
            source,
            [],
            reader.item,
            is_table=True,
            is_conditional=reader.is_conditional,
            verdict_kind=verdict_kind,
        )
        reader.groups.append(group)
        return group

    def _add_cells(
        self, entry: Entry, number: int, cells: Sequence[str], indices: Sequence[int]
    ) -> Entry:
        """Return `entry` with the figures and the verdict in its `cells` at `indices`."""
        figures, verdict = list(entry.figures), entry.verdict
        has_measure = any(_get_measure(self._header[index]) for index in indices)
        for index in indices:
            name, cell, keys = self._header[index], cells[index], self._keys[index]
            measure, tail = _get_measure(name), read_tail(cell)
            if measure and self._is_operand(name, measure, entry):
                continue
            if measure or not (has_measure or keys & {"transactions", "threshold"}):
                figures += (
                    Figure(f.measure or measure or "", f.links, "%" in name) for f in tail.figures
                )
                is_hidden = is_empty(cell) or not re.search(r"\d", cell)
                if measure and not (tail.figures or is_hidden):
                    self._reader.add_unread(Source(number, f"{entry.text} | {name} | {cell}"))
            is_verdict = (
                not name
                or keys & {"verdict", "accept", "frequent", "threshold"}
                or re.search("[≥>]", name)
            )
            is_about_rule = not entry.conclusion or keys.isdisjoint(("support", "count", "lift"))
            if (
                (is_verdict or (measure and tail.figures))
                and is_about_rule
                and "partial" not in keys
                and "pruned" not in keys
            ):
                verdict = tail.verdict if tail.verdict is not None else verdict
        return entry._replace(
            figures=tuple(figures), verdict=verdict, text=" | ".join(filter(None, cells))
        )

    def _is_operand(self, name: str, measure: str, entry: Entry) -> bool:
        """Return whether a column of a rule's table has the support of only one side: sup(X)."""
        if not (entry.conclusion and measure in ("support", "count")):
            return False
        support_count = sum(_get_measure(other) == measure for other in self._header)
        is_side = find_keys(name) & {"premise", "conclusion"} or re.search(r"[( ]\w\)?$", name)
        return bool(is_side) or (support_count > 1 and not re.search(r"[∪∩,]|\b\w\w\)", name))

"""Transactions as lists of items, one in each row, or as (invoice, item) pairs."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain, pairwise

from tracer.diagnostics import Diagnostic
from tracer.errors import Alternative, TracerError
from tracer.normalization import get_comparison_key
from tracer.table.inference.header_words import contains_any_phrase
from tracer.table.inference.transactions import cells
from tracer.table.inference.transactions.baskets import (
    Baskets,
    build_layout_error,
    report_unused_columns,
)
from tracer.table.inference.transactions.cells import Line, classify_header
from tracer.table.options import Layout

_MIN_NAMED_ROWS = 5
_QUANTITY_WORDS = "quantity, qty, số lượng, sl"
_NON_POSITIVE = re.compile(r"[-−][\d.,]+|0(?:[.,]0+)?")


class ListReader:
    """Reads `body` under `header`, which is empty if the file has none."""

    def __init__(
        self, path: str, header: Sequence[str], body: Sequence[Line], layout: Layout | None
    ) -> None:
        self._path, self._header, self._body, self._layout = path, header, body, layout
        self._kinds = list(map(classify_header, header))

    def read_baskets(self, kept_names: Sequence[str]) -> Baskets:
        """Return the transactions. In pairs, the columns `kept_names` also identify an invoice."""
        id_index = self._find_identifier_column()
        item_indices = self._find_item_columns(id_index)
        unused_names = [
            name
            for index, name in enumerate(self._header)
            if name and index != id_index and index not in item_indices and name not in kept_names
        ]
        rows = [
            [line.cells[index] for index in item_indices if index < len(line.cells)]
            for line in self._body
        ]
        if id_index is None:
            baskets = self._read_unnamed_lists(rows)
        else:
            identifiers = self._get_column(id_index)
            is_repeated = len(set(identifiers)) < len(identifiers) or "" in identifiers[1:]
            if self._layout == "pairs" or (is_repeated and not self._layout):
                baskets = self._read_pairs(id_index, item_indices, kept_names)
            else:
                baskets = _split_lists(rows)
                baskets.identifiers = identifiers
            baskets.identifier_name = "".join(self._header[id_index : id_index + 1]) or "TID"
        baskets.diagnostics += report_unused_columns(unused_names)
        return baskets

    def _get_column(self, index: int) -> list[str]:
        return [line.cells[index] if index < len(line.cells) else "" for line in self._body]

    def _find_identifier_column(self) -> int | None:
        """Return the index of the column of identifiers, if the cells or the header show one."""
        width = max(len(line.cells) for line in self._body)
        if self._layout == "items" or width < 2:
            return None
        for kind in ("invoice", "label") if self._header[1:] else ():
            if kind in self._kinds:
                return self._kinds.index(kind)
        if self._layout:
            return 0
        if self._header[1:]:
            return None if self._kinds[0] == "item" else 0
        first, second = self._get_column(0), self._get_column(1)
        is_distinct = len(set(first)) == len(first)
        if width > 2 or (prefix := cells.get_serial_prefix(first)) is None:
            return None
        if is_distinct:
            has_lists = any(" " in cell or "," in cell or ";" in cell for cell in second)
            return 0 if has_lists or cells.get_serial_prefix(second) != prefix else None
        if not all(second):
            return None
        if cells.get_serial_prefix(second) == prefix and not set(first).isdisjoint(second):
            raise build_layout_error("transactions.pairs_or_lists", self._path, "pairs", "items")
        return 0

    def _find_item_columns(self, id_index: int | None) -> list[int]:
        """Return the indices of the columns of items: those so headed, and those with no name."""
        width = max(len(line.cells) for line in self._body)
        indices = [index for index in range(width) if index != id_index]
        if "item" not in self._kinds:
            return [index for index in indices if self._kinds[index : index + 1] != ["date"]]
        start = self._kinds.index("item")
        return [
            index
            for index in indices
            if index >= start
            and (not "".join(self._header[index : index + 1]) or self._kinds[index] == "item")
        ]

    def _read_unnamed_lists(self, rows: Sequence[Sequence[str]]) -> Baskets:
        """Return the lists in `rows`, whose first entries may turn out to be identifiers."""
        baskets = _split_lists(rows)
        if self._layout == "items" or not all(baskets.rows):
            return baskets
        first = [row[0] for row in baskets.rows]
        rest = [row[1:] for row in baskets.rows]
        if self._layout == "pairs":
            return _group_pairs(first, rest)
        names_identifier = any(classify_header(w) == "invoice" for w in self._list_header_words())
        if self._layout or self._are_identifiers(first, rest, names_identifier):
            baskets.rows, baskets.identifiers = rest, first
        return baskets

    def _list_header_words(self) -> list[str]:
        """Return the words of a header such as `TID Items`, which the file left in one cell."""
        is_joined = len(self._header) == 1 and self._kinds == ["item"]
        return self._header[0].split()[:1] if is_joined else []

    def _are_identifiers(
        self, first: Sequence[str], rest: Sequence[Sequence[str]], is_announced: bool
    ) -> bool:
        """Return whether `first` identifies the lists `rest`; raise `TracerError` if in doubt."""
        if len(set(first)) < len(first) or not any(rest):
            return False
        if is_announced or len(first) < 2:
            return is_announced
        items = set(chain.from_iterable(rest))
        prefix, is_separate = cells.get_serial_prefix(first), items.isdisjoint(first)
        if prefix is None:
            is_plausible = is_separate and len(first) >= _MIN_NAMED_ROWS and not self._header
        elif is_separate and cells.get_serial_prefix(items) != prefix:
            return True
        else:
            is_plausible = len(first) > 2 and cells.has_constant_step(first)
        if is_plausible:
            raise build_layout_error(
                "transactions.identifiers_or_items",
                self._path,
                "id-items",
                "items",
                cells=first[:4],
            )
        return False

    def _read_pairs(
        self, id_index: int, item_indices: Sequence[int], kept_names: Sequence[str]
    ) -> Baskets:
        """Return the transactions that rows with the same identifier form."""
        identifiers = self._get_column(id_index)
        named = list(filter(None, identifiers))
        if len(named) < len(identifiers) and not (identifiers[0] and len(set(named)) == len(named)):
            row = self._body[identifiers.index("")].number
            raise TracerError("transactions.no_identifier", path=self._path, row=row)
        for index in range(1, len(identifiers)):  # An invoice may be named only in its first row.
            identifiers[index] = identifiers[index] or identifiers[index - 1]
        names = [self._header[index] for index in item_indices if index < len(self._header)]
        items = self._get_column(item_indices[0]) if item_indices else []
        if not self._layout and (cells.are_lists(items) or len(item_indices) > max(len(names), 1)):
            repeated = Counter(identifiers).most_common(1)[0][0]
            raise build_layout_error(
                "transactions.repeated_identifier", self._path, "id-items", "pairs", value=repeated
            )
        if names[1:] and not self._layout:
            alternatives = tuple(Alternative("transactions.as_ignored", "ignore", n) for n in names)
            raise TracerError(
                "transactions.several_item_columns",
                path=self._path,
                columns=names,
                alternatives=alternatives,
            )
        for index, name in enumerate(self._header):
            if name in kept_names and index != id_index:
                identifiers = list(
                    map(" ".join, zip(identifiers, self._get_column(index), strict=True))
                )
            elif self._kinds[index] == "date" and self._kinds[id_index] != "invoice":
                self._require_one_date(identifiers, index)
        rows = list(zip(*map(self._get_column, item_indices), strict=True))
        item_rows = _split_lists(rows).rows if self._layout and cells.are_lists(items) else rows
        unsold = self._find_unsold_rows()
        kept = [index for index in range(len(item_rows)) if index not in unsold]
        baskets = _group_pairs([identifiers[i] for i in kept], [item_rows[i] for i in kept])
        if unsold:
            baskets.diagnostics.append(Diagnostic("transactions.unsold", {"count": len(unsold)}))
        return baskets

    def _find_unsold_rows(self) -> set[int]:
        """Return the indices of the rows whose quantity is zero or negative, as a return's is."""
        return {
            row_index
            for index, name in enumerate(self._header)
            if contains_any_phrase(name, _QUANTITY_WORDS)
            for row_index, cell in enumerate(self._get_column(index))
            if _NON_POSITIVE.fullmatch(cell)
        }

    def _require_one_date(self, identifiers: Sequence[str], date_index: int) -> None:
        """Raise `TracerError` if one of `identifiers`, such as a customer, has several dates."""
        visits = set(zip(identifiers, self._get_column(date_index), strict=True))
        if len(visits) > len(set(identifiers)):
            name = self._header[date_index]
            alternatives = (
                Alternative("transactions.as_visits", "keep", name),
                Alternative("transactions.as_ignored", "ignore", name),
            )
            raise TracerError(
                "transactions.several_dates",
                path=self._path,
                column=name,
                alternatives=alternatives,
            )


def _group_pairs(identifiers: Sequence[str], rows: Sequence[Sequence[str]]) -> Baskets:
    groups: dict[str, list[str]] = {}
    spellings: dict[str, str] = {}
    for spelling, row in zip(identifiers, rows, strict=False):
        identifier = spellings.setdefault(get_comparison_key(spelling), spelling)
        groups.setdefault(identifier, []).extend(item for item in row if item not in ("", "?"))
    diagnostics = [Diagnostic("transactions.read_as_pairs")]
    return Baskets(list(groups.values()), list(groups), diagnostics=diagnostics)


def _split_lists(rows: Sequence[Sequence[str]]) -> Baskets:
    items, separator = cells.split_items(rows)
    if items[1:] and all(row[-1:] == ["-1"] and row.count("-1") == 1 for row in items):
        items = [row[:-1] for row in items]  # SPMF ends an itemset with -1.
    baskets = Baskets(items)
    if separator == "none":
        baskets.diagnostics.append(Diagnostic("transactions.read_as_letters"))
    elif separator == "space" and (words := _find_inseparable_words(items)):
        baskets.diagnostics.append(Diagnostic("transactions.split_name", {"text": words}, True))
    if items[1:] and max(map(len, items)) == 1:
        baskets.diagnostics.append(Diagnostic("transactions.single_items", {}, True))
    return baskets


def _find_inseparable_words(rows: Sequence[Sequence[str]]) -> str | None:
    """Return two words that only occur next to each other in `rows`, as `bánh mì` would."""
    counts = Counter(chain.from_iterable(rows))
    words = {word for word in counts if word[1:] and word.isalpha()}
    pairs = Counter(chain.from_iterable(map(pairwise, rows)) if words else ())
    inseparable = (
        f"{first} {second}"
        for (first, second), count in pairs.items()
        if count == counts[first] == counts[second] > 1 and {first, second} <= words
    )
    return next(inseparable, None)

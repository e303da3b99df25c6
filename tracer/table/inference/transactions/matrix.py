"""Transactions as a matrix: one column for each item, marked 1 or 0, or 1 or blank."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, compress, zip_longest

from tracer.errors import TracerError
from tracer.table.inference.header_words import is_notes_header
from tracer.table.inference.numbers import parse_number
from tracer.table.inference.summary_rows import is_total
from tracer.table.inference.transactions.baskets import (
    Baskets,
    build_layout_error,
    report_unused_columns,
)
from tracer.table.inference.transactions.cells import Line, classify_header, get_serial_prefix
from tracer.table.options import Layout

_PRESENT = frozenset((
    "1", "1.0", "1,0", "1.00", "1,00", "x", "×", "t", "true", "y", "yes", "có", "co", "đúng",
    "✓", "✔", "☑", "+", "*",
))  # fmt: skip
_ABSENT = frozenset((
    "", "0", "0.0", "0,0", "0.00", "0,00", "f", "false", "n", "no", "không", "khong", "sai",
    "-", "–", "—", "?", "nan",
))  # fmt: skip
_MARKS = _PRESENT | _ABSENT


def is_mark(cell: str) -> bool:
    return cell.casefold() in _MARKS


class Matrix:
    """The columns of `body` under `header`, divided into items and other columns."""

    def __init__(self, path: str, header: Sequence[str], body: Sequence[Line]) -> None:
        self._path, self._numbers = path, [line.number for line in body]
        rows = [header, *(line.cells for line in body)]
        columns = list(zip_longest(*rows, fillvalue=""))
        # The items run down the side if the corner says so, or the top is T1, T2, ….
        self._is_transposed = classify_header(header[0]) == "item" and not (
            header[0][-1].isdigit() or any(map(is_mark, columns[0][1:]))
        )
        self._is_transposed &= get_serial_prefix(header[1:]) is not None
        if self._is_transposed:
            columns = list(zip(*columns, strict=True))
        self._items: list[tuple[str, ...]] = []
        self._others: list[tuple[str, ...]] = []
        for index, column in enumerate(columns):
            if any(column):
                (self._items if _is_item_column(index, column) else self._others).append(column)
        self._cell_counts = Counter(chain.from_iterable(column[1:] for column in self._items))

    def is_binary(self) -> bool:
        """Return whether every item column has a name and holds only marks, such as 0 and 1."""
        names = [column[0] for column in self._items]
        has_marks = any(cell.casefold() in _PRESENT for cell in self._cell_counts)
        is_named = all(names) and not all(map(is_mark, names))
        has_only_labels = all(_is_label(column) for column in self._others[1:])
        return has_marks and is_named and has_only_labels and all(map(is_mark, self._cell_counts))

    def is_nearly_binary(self) -> bool:
        """Return whether most cells are marks, so that the others may be quantities or typos."""
        counts = self._cell_counts
        filled_count = counts.total() - counts[""]
        mark_count = sum(count for cell, count in counts.items() if cell and is_mark(cell))
        has_marks_throughout = all(any(map(is_mark, column[1:])) for column in self._items)
        return 5 * (counts["0"] + counts["1"]) > 3 * filled_count or (
            has_marks_throughout and 10 * mark_count > 9 * filled_count
        )

    def build_error(self) -> TracerError:
        """Return the error that asks whether the first cell that is not a mark is a quantity."""
        for name, *cells in self._items:
            for index, cell in enumerate(cells):
                if not is_mark(cell):
                    is_number = parse_number(cell) is not None
                    layouts: list[Layout] = ["matrix"] if is_number else []
                    return build_layout_error(
                        "transactions.quantity" if is_number else "transactions.stray_mark",
                        self._path,
                        *layouts,
                        "attributes",
                        row=name if self._is_transposed else self._numbers[index],
                        column=name,
                        value=cell[:60],
                    )
        return TracerError("transactions.unnamed_items", path=self._path)

    def read_baskets(self) -> Baskets:
        """Return the transactions. A positive number, such as a quantity, is also a mark."""
        names = [column[0] for column in self._items]
        is_present = {cell: cell.casefold() in _PRESENT for cell in self._cell_counts}
        for cell in (cell for cell in self._cell_counts if not is_mark(cell)):
            if (number := parse_number(cell)) is None:
                raise self.build_error()
            is_present[cell] = float(number) > 0
        if not (names and all(names)):
            raise TracerError("transactions.unnamed_items", path=self._path)
        for name, count in Counter(names).most_common(1):
            if count > 1:
                raise TracerError("transactions.repeated_item", path=self._path, item=name)
        _, *rows = zip(*self._items, strict=True)
        baskets = Baskets([list(compress(names, map(is_present.get, row))) for row in rows])
        if self._others:
            baskets.identifier_name = "TID" if self._is_transposed else self._others[0][0] or "TID"
            baskets.identifiers = self._others[0][1:]
        baskets.diagnostics = report_unused_columns([column[0] for column in self._others[1:]])
        return baskets


def _is_label(column: Sequence[str]) -> bool:
    name = column[0]
    is_extra = is_total(name) or is_notes_header(name)
    return is_extra or classify_header(name) in ("invoice", "label", "date")


def _is_item_column(index: int, column: Sequence[str]) -> bool:
    """Return whether `column`, with its name first, is an item and not an identifier or a total."""
    name, *cells = column
    values = set(cells)
    if index == 0 and len(values) == len(cells) and (not name or _is_label(column)):
        return False
    if all(map(is_mark, values)):
        return not is_total(name)
    return not (_is_label(column) or (index == 0 and len(values) == len(cells) > 1))

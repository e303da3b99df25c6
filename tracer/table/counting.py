"""Counting of rows by value and class, which is most of the work on a large table."""

from collections.abc import Sequence

from tracer.table.model import Column, Table, take_items

_MIN_PACKED_ROWS = 24
_MAX_PACKED_CELLS = 60  # Each cell takes one pass, and this many passes cost as much as a loop.


class CellCounter:
    """Maps each row to its cell in each attribute's value-by-class table, and counts the cells.

    A cell's index is `code × class_count + class_index`. The missing code, -1, selects a spare last
    row. With few cells, each index is packed into a byte and counted by `bytes.count`.
    """

    def __init__(self, table: Table) -> None:
        self._columns = table.attributes_by_name
        # Without a target, all rows are in one class.
        self._labels = table.target.codes if table.target_column else [0] * table.size
        self._class_count = len(table.classes) or 1
        self._cells: dict[str, Sequence[int]] = {}
        packed = [
            column.name
            for column in table.attributes
            if not column.is_numeric and self._get_cell_count(column) <= _MAX_PACKED_CELLS
        ]
        self._packed_index = {name: index for index, name in enumerate(packed)}
        self._rows: list[bytes] = []
        self._gathered: tuple[Sequence[int], bytes] = (), b""

    def get_cells(self, attribute: str) -> Sequence[int]:
        """Return the cell index of every row for `attribute`."""
        if attribute not in self._cells:
            column = self._columns[attribute]
            if attribute in self._packed_index:
                self._cells[attribute] = self._pack_cells(column, self._labels)
            else:
                self._cells[attribute] = [
                    code * self._class_count + label
                    for code, label in zip(column.codes, self._labels, strict=True)
                ]
        return self._cells[attribute]

    def count_rows(self, attribute: str, indices: Sequence[int]) -> list[int]:
        """Return how many of the rows at `indices` are in each cell of `attribute`."""
        size = self._get_cell_count(self._columns[attribute])
        if len(indices) >= _MIN_PACKED_ROWS and attribute in self._packed_index:
            return list(map(self._gather_cells(attribute, indices).count, range(size)))
        counts, cell_by_row = [0] * size, self.get_cells(attribute)
        for index in indices:
            counts[cell_by_row[index]] += 1
        return counts

    def _get_cell_count(self, column: Column) -> int:
        return (len(column.values) + 1) * self._class_count

    def _pack_cells(self, column: Column, labels: list[int]) -> bytes:
        codes = column.codes
        if column.has_missing:
            codes = list(take_items(range(len(column.values) + 1), codes))
        # No byte carries into the next, so one big-integer sum computes every row's cell.
        cells = int.from_bytes(bytes(codes)) * self._class_count + int.from_bytes(bytes(labels))
        return cells.to_bytes(len(codes))

    def _gather_cells(self, attribute: str, indices: Sequence[int]) -> Sequence[int]:
        """Return the packed cells of `attribute` at `indices`.

        The rows are gathered once for all attributes, and reused while `indices` is the same
        object.
        """
        if indices == range(len(self._labels)):
            return self.get_cells(attribute)
        cached_indices, gathered = self._gathered
        if cached_indices is not indices:
            columns = map(self.get_cells, self._packed_index)
            self._rows = self._rows or list(map(bytes, zip(*columns, strict=True)))
            gathered = b"".join(take_items(self._rows, indices))
            self._gathered = indices, gathered
        return gathered[self._packed_index[attribute] :: len(self._packed_index)]

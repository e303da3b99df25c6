"""Conversion of a reader's `Grid` to the JSON that the page stores, and back."""

from collections.abc import Mapping
from typing import Any

import msgspec

from tracer import messages
from tracer.diagnostics import Diagnostic
from tracer.errors import TracerError
from tracer.normalization import normalize_text
from tracer.readers.grid import Grid, require_within_limits
from tracer.readers.sources import Source, read_grid
from tracer.table.inference.summary_rows import read_data_sheet
from tracer.table.options import ReadOptions
lazy from tracer.table.inference.transactions.layouts import LayoutDetector

TABLE_NAME = "table"
# `unquoted_text` is a copy of `rows` for fast parsing, which a cell edit would leave stale.
_METADATA_TYPES = {
    field.name: field.type
    for field in msgspec.structs.fields(Grid)
    if field.name not in ("name", "rows", "unquoted_text")
}


class Layout(msgspec.Struct, frozen=True, rename="camel"):
    """The position of the table within a Grid's rows."""

    header_index: int
    """The index of the header row, or -1 if the column names are not among the rows."""
    names: list[str]
    """The name of the column at each cell index; empty for a column outside the table."""
    data_indices: list[int]
    """The index of each row of the table, without titles, blank rows and totals."""


def read_source(source: Source, read_options: ReadOptions) -> dict[str, Any]:
    """Read `source` with `read_options`, and return its Grid as `rows` and `metadata`.

    Raise `TracerError` if it has no data row.
    """
    grid = read_grid(
        source,
        read_options.sheet,
        read_options.encoding,
        has_columns=True,
        hidden=read_options.hidden_cells,
    )
    rows = [list(row) for row in grid.rows]
    if sum(map(any, rows)) + bool(grid.header) < 2:
        raise TracerError("table.no_rows", path=grid.name)
    defaults = Grid(grid.name, ())
    metadata = {
        name: getattr(grid, name)
        for name in _METADATA_TYPES
        if getattr(grid, name) != getattr(defaults, name)
    }
    return {"rows": rows, "metadata": metadata}


def build_grid(rows: list[list[str]], metadata: Mapping[str, Any]) -> Grid:
    """Return the Grid that `read_source` split into `rows` and `metadata`.

    Raise `TracerError` if `metadata` is invalid or `rows` exceeds the limits.
    """
    try:
        fields = {
            name: msgspec.convert(value, _METADATA_TYPES[name]) for name, value in metadata.items()
        }
    except KeyError, msgspec.ValidationError:
        raise TracerError("web.bad_request") from None
    grid = Grid(TABLE_NAME, rows, **fields)
    if not all(map(_is_valid_diagnostic, grid.remarks)):
        raise TracerError("web.bad_request")
    require_within_limits(TABLE_NAME, sum(map(any, rows)) - 1, 1)
    return grid


def _is_valid_diagnostic(diagnostic: Diagnostic) -> bool:
    """Return whether `diagnostic` has a bundled catalogue key and a value for each placeholder."""
    catalogue_name, _, key = diagnostic.key.partition(".")
    if catalogue_name not in messages.list_catalogue_names():
        return False
    entry = messages.load_catalogue(catalogue_name).get(key)
    return entry is not None and diagnostic.arguments.keys() >= {
        *messages.PLACEHOLDER.findall(entry["en"])
    }


def find_layout(grid: Grid, read_options: ReadOptions) -> Layout:
    """Return the indices of the header and data rows of `grid`, read with `read_options`."""
    rows = [[normalize_text(cell) for cell in row] for row in grid.rows]
    try:
        sheet = read_data_sheet(grid, read_options)
    except TracerError:
        return _estimate_layout(grid, rows)
    data_indices = [number - 1 for number in sheet.row_numbers]
    names = [column.name for column in sheet.columns]
    if grid.header or not data_indices:
        return msgspec.structs.replace(_estimate_layout(grid, rows), data_indices=data_indices)
    if read_options.header is False:
        columns = {i for index in data_indices for i, cell in enumerate(rows[index]) if cell}
        name_by_column = dict(zip(sorted(columns), names, strict=False))
        names = [name_by_column.get(index, "") for index in range(max(columns, default=0) + 1)]
        return Layout(-1, names, data_indices)
    header_index = max(
        range(data_indices[0]), key=lambda index: len({*names} & {*rows[index]}), default=0
    )
    return Layout(header_index, rows[header_index], data_indices)


def find_transaction_layout(grid: Grid, read_options: ReadOptions) -> Layout:
    """Return the layout of `grid` as transactions, which may be ragged and have no header."""
    try:
        baskets = LayoutDetector(grid, read_options).read_baskets()
    except TracerError:
        baskets = None
    if baskets is None or grid.header:
        return find_layout(grid, read_options)
    header_index = baskets.header_number - 1
    rows = list(grid.rows)
    names = list(map(normalize_text, rows[header_index])) if header_index >= 0 else []
    names += [""] * (max(map(len, rows)) - len(names))
    return Layout(header_index, names, [number - 1 for number in baskets.row_numbers])


def _estimate_layout(grid: Grid, rows: list[list[str]]) -> Layout:
    """Return a fallback layout for the `rows` of `grid`, for when they can't be read as a table.

    Unless `grid` declares a header, it is the first row with more than one non-empty cell.
    """
    if grid.header or not rows:
        header_index, names = -1, list(grid.header)
    else:
        header_index = next((i for i, row in enumerate(rows) if sum(map(bool, row)) > 1), 0)
        names = rows[header_index]
    data_indices = [index for index in range(header_index + 1, len(rows)) if any(rows[index])]
    return Layout(header_index, names, data_indices)

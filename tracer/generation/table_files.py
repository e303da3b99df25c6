"""A variant's CSV file: writing it, and comparing it with the manifest's copy."""

import csv
import io
import os
import re
from collections.abc import Iterable
from decimal import Decimal

from tracer import files
from tracer.errors import TracerError
from tracer.generation.manifest import FILE, MAIN_TABLE, Entry
from tracer.normalization import normalize_text
from tracer.readers.sources import read_grid
from tracer.table.inference.numbers import parse_number

_NUMBER = re.compile(r"[-+]?\d*[.,]?\d+(?:[eE][-+]?\d{1,3})?")


def format_table(rows: Iterable[Iterable[str]]) -> str:
    """Return `rows` as CSV, with a space before text that Excel would evaluate as a formula."""
    text = io.StringIO()
    csv.writer(text).writerows(
        [
            f" {cell}" if cell.startswith(tuple("=+-@")) and not parse_number(cell) else cell
            for cell in row
        ]
        for row in rows
    )
    return text.getvalue()


def format_table_name(variant: str, table_id: str = MAIN_TABLE) -> str:
    """Return the file name of the table `table_id` of `variant`: 01.csv or 01.ID.csv."""
    return ".".join(filter(None, (variant, table_id, "csv")))


def get_table_path(directory: files.Path, entry: Entry, table_id: str = MAIN_TABLE) -> str:
    return os.path.join(directory, format_table_name(entry.name, table_id))


def contains_table(path: str, table: str) -> bool:
    """Return whether the file at `path` has the same cells as the CSV text `table`.

    Differences in encoding, delimiter and number format are ignored.
    """
    if not os.path.isfile(path):
        return False
    if files.read_bytes(path) == table.encode("utf-8-sig"):
        return True
    try:
        actual_rows = _normalize_rows(read_grid(path).rows)
    except TracerError:
        return False
    return actual_rows == _normalize_rows(csv.reader(io.StringIO(table, newline="")))


def require_unchanged_tables(directory: files.Path, entries: Iterable[Entry]) -> None:
    """Raise `TracerError` if a table file in `directory` differs from its copy in `entries`."""
    for entry in entries:
        for table_id, table in entry.tables.items():
            path = get_table_path(directory, entry, table_id)
            if os.path.exists(path) and not contains_table(path, table):
                raise TracerError("exercises.table_mismatch", path=path, file=FILE)


def _normalize_rows(rows: Iterable[Iterable[str]]) -> list[dict[int, str | Decimal]]:
    """Return the non-empty cells of each non-empty row of `rows`, by column index."""
    normalized_rows = (
        {
            index: _normalize_cell(text)
            for index, text in enumerate(map(normalize_text, row))
            if text
        }
        for row in rows
    )
    return list(filter(None, normalized_rows))


def _normalize_cell(text: str) -> str | Decimal:
    """Return `text` in a canonical form, so that 1.50 equals 1,5 and true equals TRUE."""
    if _NUMBER.fullmatch(text):
        return Decimal(text.replace(",", "."))
    return text.lower() if text.lower() in ("true", "false") else text

"""Transposing numbers that are written across the page: one list, or a row for each coordinate."""

import re
from itertools import chain, islice

from msgspec import structs

from tracer.diagnostics import Diagnostic
from tracer.normalization import normalize_text
from tracer.readers.grid import Grid
from tracer.table.inference.numbers import parse_number

_MAX_LINES, _MIN_VALUES = 8, 3
_COORDINATE_NAMES = (["x", "y"], ["x", "y", "z"], ["x1", "x2"], ["x1", "x2", "x3"])
_DEFAULT_NAME = "x"


def transpose_if_horizontal(grid: Grid) -> Grid:
    """Return `grid` with one example in each row, if it has one in each column."""
    rows = iter(grid.rows)
    head = list(islice(rows, _MAX_LINES))
    lines = [cells for row in head if (cells := [cell for cell in row if normalize_text(cell)])]
    is_short = 0 < len(lines) <= len(head) < _MAX_LINES and not grid.header
    # In `1,200, 3,400` only the commas before a space separate values.
    if is_short and grid.delimiter == "," and _has_mixed_commas(grid.unquoted_text):
        lines = [[line] for line in map(str.strip, grid.unquoted_text.splitlines()) if line]
    columns = (_find_value_list(lines) or _find_coordinate_rows(lines)) if is_short else None
    if not columns:
        return structs.replace(grid, rows=chain(head, rows))
    remarks = [*grid.remarks, Diagnostic("table.transposed")]
    return Grid(grid.name, list(zip(*columns, strict=True)), grid.delimiter, remarks=remarks)


def _has_mixed_commas(text: str) -> bool:
    return bool(re.search(r"\d,\d", text) and re.search(r"\d,? +-?\d", text))


def _find_value_list(lines: list[list[str]]) -> list[list[str]] | None:
    """Return the one column in `lines`: a row of numbers, perhaps after its name."""
    *titles, cells = lines
    if titles and (titles[1:] or titles[0][1:] or parse_number(titles[0][0]) is not None):
        return None
    name = titles[0][0] if titles else _DEFAULT_NAME
    if not cells[1:]:
        cells = re.split(r"[,;]?\s+|;", cells[0].strip())
    if not titles and not re.search(r"\d", cells[0]):
        name, *cells = cells
    return [[name.rstrip(": "), *cells]] if _are_numbers(cells) else None


def _find_coordinate_rows(lines: list[list[str]]) -> list[list[str]] | None:
    """Return the columns in `lines`: rows named x and y, perhaps below the points' names."""
    for start in (0, 1):
        body = lines[start:]
        names = [normalize_text(cells[0]).casefold() for cells in body]
        if names in _COORDINATE_NAMES and all(
            len(cells) == len(body[0]) > len(body) + 1 and _are_numbers(cells[1:]) for cells in body
        ):
            labels = lines[0][1 - len(body[0]) :]
            has_labels = start and len(labels) == len(body[0]) - 1
            return [["ID", *labels], *body] if has_labels else body
    return None


def _are_numbers(cells: list[str]) -> bool:
    return len(cells) >= _MIN_VALUES and None not in map(parse_number, cells)

"""Recognizing a matrix of distances between rows, whole or as one triangle, and validating it."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from itertools import chain, combinations, islice, takewhile

from msgspec import Struct, structs

from tracer.diagnostics import Diagnostic
from tracer.errors import TracerError
from tracer.normalization import get_comparison_key, normalize_text
from tracer.readers.grid import INDEX_COLUMN, Grid, Row
from tracer.table.inference.numbers import parse_measurement
from tracer.table.model import Table
from tracer.table.options import ReadOptions

_MAX_TITLE_ROWS = 10
_MIN_UNNAMED_SIZE = 3
_BLANK_CELLS = frozenset(("", "-", "–", "—", "−", "x", "X", "×", "*", "∞", "inf"))


class _Matrix(Struct):
    corner: str
    row_names: list[str]
    column_names: list[str]
    cells: list[list[str]]
    """The unparsed cells of each row. A row of a triangle may be short."""


def read_distance_matrix(
    grid: Grid, read_options: ReadOptions, read_columns: Callable[[Grid, ReadOptions], Table]
) -> Table:
    """Return the distance matrix in `grid`, or else its ordinary table. `read_columns` reads both.

    A matrix names its rows as its columns, or is square with a zero diagonal. In the second case
    the options `keep` and `numeric` make it an ordinary table.
    """
    rows = iter(grid.rows)
    head = list(islice(rows, 2 * _MAX_TITLE_ROWS))
    head += islice(rows, 2 * max(map(len, head), default=0))
    lines = [grid.header, *head] if grid.header else head
    filled_indices = [index for index, line in enumerate(lines) if any(map(normalize_text, line))]
    body = _remove_margins([lines[index] for index in filled_indices])
    if all(len(line) == 1 for line in body):  # A triangle that is aligned by spaces.
        body = [line[0].split() for line in body]
    allows_unnamed = not (read_options.keep or read_options.numeric)
    for start in range(min(len(body), 1 if grid.header else _MAX_TITLE_ROWS)):
        data_rows = list(takewhile(_is_data_row, body[start + 1 :]))
        is_headerless = _is_zero(body[start][0])  # Its first row equals its first column too.
        matrix = None if is_headerless else _find_named_matrix(body[start], data_rows)
        remarks = list(grid.remarks)
        matrix = matrix or _find_named_triangle([body[start], *data_rows])
        if not matrix and allows_unnamed:
            matrix = _find_unnamed_matrix(body[start], data_rows)
            remarks.append(Diagnostic("table.read_as_distances"))
        if matrix:
            notes = body[start + 1 + len(data_rows) :]
            square_rows = _build_square_rows(matrix, grid.name)
            names = square_rows[0]
            square_grid = Grid(
                grid.name,
                chain(lines[: filled_indices[start]], square_rows, notes, rows),
                grid.delimiter,
                roles={**dict.fromkeys(names, "attribute"), names[0]: "label"},
                remarks=remarks,
            )
            options = structs.replace(read_options, header=True, summary_row="read")
            return _validate_matrix(read_columns(square_grid, options), grid.name)
        if allows_unnamed and _has_matrix_names(body[start], data_rows):
            raise TracerError("hierarchical.matrix_columns", path=grid.name)
        if any(map(parse_measurement, body[start][1:])):
            break
    return read_columns(structs.replace(grid, rows=chain(head, rows)), read_options)


def _remove_margins(rows: Sequence[Row]) -> list[list[str]]:
    """Return `rows`, none of which is blank, without the empty cells around the table."""
    filled = [[index for index, cell in enumerate(row) if normalize_text(cell)] for row in rows]
    start = min((indices[0] for indices in filled), default=0)
    return [list(row[start : indices[-1] + 1]) for row, indices in zip(rows, filled, strict=True)]


def _is_data_row(row: Row) -> bool:
    """Return whether `row` has a number, or is a name alone, as the first row of a triangle is."""
    cells = list(map(normalize_text, row))
    is_name = len(cells[0].split()) == 1 and _BLANK_CELLS.issuperset(cells[1:])
    return is_name or any(map(parse_measurement, cells))


def _is_zero(cell: str) -> bool:
    return "0" in cell and not normalize_text(cell).strip("0.,")


def _find_named_matrix(header: list[str], rows: list[list[str]]) -> _Matrix | None:
    """Return the matrix whose `rows` start with the names in `header`, or None.

    A triangle without its diagonal may lack one name on each side.
    """
    row_keys = [get_comparison_key(row[0], True) for row in rows]
    for corner, names in ((header[0], header[1:]), ("", header)):
        keys = [get_comparison_key(name, True) for name in names]
        is_square = len(set(keys)) == len(keys) == len(row_keys) > 1 and all(keys)
        is_shifted = len(keys) > 2 and (keys[1:] == row_keys[:-1] or keys[:-1] == row_keys[1:])
        is_shifted = is_shifted and any(len(row) <= len(keys) or not row[1].strip() for row in rows)
        if is_square and (set(keys) == set(row_keys) or is_shifted):
            spellings = dict(zip(keys, names, strict=True))
            row_names = list(map(spellings.get, row_keys, (row[0] for row in rows), strict=True))
            return _Matrix(corner, row_names, names, [row[1:] for row in rows])
    return None


def _find_named_triangle(rows: list[list[str]]) -> _Matrix | None:
    """Return the lower triangle in `rows`, which start with their names and have no header."""
    names = [row[0] for row in rows]
    is_triangle = all(len(row) == size and _is_zero(row[-1]) for size, row in enumerate(rows, 2))
    if is_triangle and len(set(names)) == len(rows) >= _MIN_UNNAMED_SIZE:
        return _Matrix("", names, names, [row[1:] for row in rows])
    return None


def _align_upper_triangle(matrix: _Matrix) -> list[list[str]]:
    """Return the cells of `matrix`, right-aligned if each row is one shorter than the last."""
    size = len(matrix.column_names)
    starts = [matrix.row_names[0], *matrix.column_names[:-1]]
    has_diagonal = matrix.row_names == matrix.column_names and all(
        row and (_is_zero(row[0]) or normalize_text(row[0]) in _BLANK_CELLS) for row in matrix.cells
    )
    is_triangle = list(map(len, matrix.cells)) == list(range(size, 0, -1))
    if is_triangle and (has_diagonal or matrix.row_names == starts):
        return [[""] * index + row for index, row in enumerate(matrix.cells)]
    return matrix.cells


def _find_unnamed_matrix(header: list[str], rows: list[list[str]]) -> _Matrix | None:
    """Return the square of numbers with a zero diagonal in `header` and `rows`, or None."""
    numbered_names = [f"P{number}" for number in range(1, len(rows) + 2)]
    for corner, names, cells in (
        ("", numbered_names, [header, *rows]),
        ("", header, rows),
        (header[0], [row[0] for row in rows], [row[1:] for row in rows]),
    ):
        size = len(cells)
        is_square = len(set(names)) == size == max(map(len, cells), default=0) >= _MIN_UNNAMED_SIZE
        if is_square and all(row[i:] and _is_zero(row[i]) for i, row in enumerate(cells)):
            return _Matrix(corner, names, names, cells)
    return None


def _has_matrix_names(header: list[str], rows: list[list[str]]) -> bool:
    """Return whether some column of `rows` has distinct non-numeric cells, all in `header`."""
    header_keys = {get_comparison_key(name, True) for name in header} - {""}
    return _MIN_UNNAMED_SIZE <= len(rows) < len(header) and any(
        len(header_keys.intersection(get_comparison_key(cell, True) for cell in cells)) == len(rows)
        and not any(map(parse_measurement, cells))
        for cells in zip(*rows, strict=False)
    )


def _build_square_rows(matrix: _Matrix, path: str) -> list[list[str]]:
    """Return the header and rows of `matrix`, with each blank filled from across the diagonal."""
    sides = [matrix.row_names, matrix.column_names]
    is_lower_triangle = matrix.column_names[0] not in matrix.row_names
    names = list(dict.fromkeys(chain(*sides[:: -1 if is_lower_triangle else 1])))
    cells = {}
    for row_name, row in zip(matrix.row_names, _align_upper_triangle(matrix), strict=True):
        if len(row) > len(matrix.column_names):
            raise TracerError("table.distance_row_too_long", path=path, name=row_name)
        for column_name, cell in zip(matrix.column_names, row, strict=False):
            if normalize_text(cell) not in _BLANK_CELLS:
                cells[row_name, column_name] = cell
    for pairs in (list(combinations(order, 2)) for order in (names, names[::-1])):
        if all(_is_zero(cells.get(pair, "")) and pair[::-1] in cells for pair in pairs):
            cells.update({pair: cells[pair[::-1]] for pair in pairs})  # Zeros pad a triangle.

    def get_distance(first: str, second: str) -> str:
        cell = cells.get((first, second)) or cells.get((second, first))
        if cell is None and first != second:
            raise TracerError("table.distance_missing", path=path, first=first, second=second)
        return cell or "0"

    keys = set(map(get_comparison_key, names))
    corner = matrix.corner if get_comparison_key(matrix.corner) not in {"", *keys} else INDEX_COLUMN
    return [[corner, *names], *([a, *(get_distance(a, b) for b in names)] for a in names)]


def _validate_matrix(table: Table, path: str) -> Table:
    """Return `table` as a distance matrix, or raise `TracerError` for an invalid cell."""
    names = [column.name for column in table.attributes]
    if len(names) != table.size:
        raise TracerError("table.distances_not_square", path=path)
    columns = [
        list(map(list(map(Decimal, column.values)).__getitem__, column.codes))
        for column in table.attributes
    ]
    for index, (column, row) in enumerate(zip(columns, zip(*columns, strict=True), strict=True)):
        if row[index]:
            value = str(row[index])
            raise TracerError("table.distance_diagonal", path=path, name=names[index], value=value)
        if tuple(column) == row and min(row) >= 0:
            continue
        other = next(i for i, value in enumerate(row) if value < 0 or value != column[i])
        raise TracerError(
            "table.distance_negative" if row[other] < 0 else "table.distance_asymmetric",
            path=path,
            first=names[index],
            second=names[other],
            value=str(row[other]),
            other=str(column[other]),
        )
    diagnostics = tuple(item for item in table.diagnostics if item.key != "table.label")
    return structs.replace(table, is_distance_matrix=True, diagnostics=diagnostics)

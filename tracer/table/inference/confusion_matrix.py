"""Reading a confusion matrix: counts, with the actual classes in the first column."""

from msgspec import structs

from tracer.diagnostics import Diagnostic
from tracer.errors import TracerError, strip_accents
from tracer.normalization import match_name, resolve_name
from tracer.table.inference import categories
from tracer.table.inference.numbers import parse_measurement
from tracer.table.inference.row_counts import parse_count_column
from tracer.table.inference.summary_rows import is_total
from tracer.table.inference.table_detection import Sheet
from tracer.table.model import Column, Table
from tracer.table.options import ReadOptions

_ACTUAL = ("actual", "thuc te", "thuc su")
_PREDICTED = ("predicted", "classified as", "du doan")


def read_matrix(sheet: Sheet, read_options: ReadOptions) -> Table:
    """Return the matrix in `sheet`.

    Row i is the actual class i, and attribute j is the predicted class j.
    """
    class_column, *counts = (column for column in sheet.columns if not _is_margin(sheet, column))
    classes = [sheet.get_row(index)[0] for index in range(len(sheet.row_numbers))]
    headers = [column.name for column in counts]
    is_square = len(set(classes)) == len(classes) == len(headers) and all(classes)
    if not is_square or class_column.name.isdigit():  # Bare counts would lose a row and a column.
        raise TracerError("table.not_a_matrix", path=sheet.name)
    is_transposed = _have_prefix([class_column.name], _PREDICTED) and not _have_prefix(
        classes, _ACTUAL
    )
    if is_transposed or _have_prefix(classes, _PREDICTED) or _have_prefix(headers, _ACTUAL):
        raise TracerError("table.matrix_turned", path=sheet.name)
    diagnostics = list(sheet.diagnostics)
    classes, headers = (
        _strip_common_prefix(classes, _ACTUAL),
        _strip_common_prefix(headers, _PREDICTED),
    )
    predicted = (
        headers
        if read_options.header is False
        else [match_name(header, classes) for header in headers]
    )
    if set(predicted) != set(classes):
        if any(predicted) and read_options.header is not False:
            raise TracerError("table.not_a_matrix", path=sheet.name)
        predicted = list(classes)
        diagnostics.append(Diagnostic("table.matrix_by_position"))
    listed_classes = [
        resolve_name(name, classes, "table.no_class_named")
        for name in categories.split_list(read_options.classes or "")
    ]
    order = list(dict.fromkeys(listed_classes + classes))
    rows = [classes.index(name) for name in order]
    attributes = tuple(
        structs.replace(
            parse_count_column(sheet, counts[predicted.index(name)]), name=name
        ).take_rows(rows)
        for name in order
    )
    _require_correct_totals(sheet)
    target = Column(class_column.name, tuple(order), list(range(len(order))), declared=len(order))
    return Table(len(order), attributes, target, diagnostics=tuple(diagnostics))


def find_margin_rows(sheet: Sheet) -> list[int]:
    """Return the indices of the rows of totals in `sheet`, including pandas' row named All."""
    row_count, last_name = len(sheet.row_numbers), sheet.columns[-1].name
    headings = [sheet.get_row(index)[0] for index in range(row_count)]
    has_all = row_count > 2 and headings[-1] == last_name and last_name.casefold() == "all"
    return [index for index, heading in enumerate(headings) if is_total(heading)] or (
        [row_count - 1] if has_all else []
    )


def _is_margin(sheet: Sheet, column: Column) -> bool:
    """Return whether `column` holds the totals of the rows of `sheet`."""
    return is_total(column.name) or any(row[0] == column.name for _, row in sheet.totals)


def _require_correct_totals(sheet: Sheet) -> None:
    """Raise `TracerError` if a total in `sheet` differs from the sum of its row or column."""
    column_indices = range(1, len(sheet.columns))
    margins = [
        column_index
        for column_index in column_indices
        if _is_margin(sheet, sheet.columns[column_index])
    ]
    column_sums = dict.fromkeys(column_indices, 0)
    for index, row_number in enumerate(sheet.row_numbers):
        row = [column.get_cell(index) or "" for column in sheet.columns]
        cells = {
            column_index: _parse_count(row[column_index]) or 0
            for column_index in column_indices
            if column_index not in margins
        }
        row_sums = dict.fromkeys(margins, sum(cells.values()))
        _require_sums(sheet, row_number, row, row_sums)
        column_sums = {
            column_index: column_sums[column_index] + count
            for column_index, count in (cells | row_sums).items()
        }
    for row_number, row in sheet.totals:
        _require_sums(sheet, row_number, row, column_sums)


def _require_sums(sheet: Sheet, row_number: int, row: list[str], sums: dict[int, int]) -> None:
    for column_index, total in sums.items():
        if parse_measurement(row[column_index]) and _parse_count(row[column_index]) != total:
            error = TracerError("table.wrong_total", value=row[column_index], total=total)
            raise TracerError(
                "table.in_cell",
                error=error,
                path=sheet.name,
                row=row_number,
                column=sheet.columns[column_index].name,
            )


def _parse_count(cell: str) -> int | None:
    measurement = parse_measurement(cell, thousands=".,")
    return int(measurement.number) if measurement and measurement.number.isdigit() else None


def _have_prefix(names: list[str], prefixes: tuple[str, ...]) -> bool:
    return all(strip_accents(name).startswith(prefixes) for name in names)


def _strip_common_prefix(names: list[str], prefixes: tuple[str, ...]) -> list[str]:
    """Return `names` without the one of `prefixes` that they share: "Actual: yes" is "yes"."""
    for prefix in prefixes:
        stripped_names = [name[len(prefix) :].strip(" :=_") for name in names]
        if (
            _have_prefix(names, (prefix,))
            and all(stripped_names)
            and len(set(stripped_names)) == len(stripped_names)
        ):
            return stripped_names
    return names

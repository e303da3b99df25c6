"""Inferring whether an attribute is numeric or categorical."""

import re

from msgspec import structs

from tracer.diagnostics import Diagnostic
from tracer.errors import Alternative, strip_accents
from tracer.table.inference.header_words import is_code_header, is_count_header, is_quantity_header
from tracer.table.inference.labels import InstanceCellGetter
from tracer.table.inference.number_marks import infer_thousands_marks
from tracer.table.inference.numbers import Measurement, ParsedCells, parse_measurement
from tracer.table.inference.table_detection import Sheet
from tracer.table.model import Column
from tracer.table.options import ReadOptions, TableRequirements
lazy from tracer.table.inference.intervals import find_containing_intervals

_MAX_CATEGORICAL_NUMBERS = 6
_MAX_NUMBERS_AMONG_WORDS = 4
_CODES = frozenset("0123")
_OPEN_ENDED_CATEGORY = r"more|many|few|less|other|nhieu|hon|khac|\d(?:st|nd|rd|th)$"
_UNIT_INSIDE_NUMBER = r"\d+(?:m|kg|tr|k)\d+"
"""Matches a number whose unit replaces the decimal mark, as in 1m65 for 1.65 m."""
_PLACEHOLDERS = ("-", "–", "—", "--", "none", "unknown", "missing", "khong ro", "chua co")


def is_numeric(
    sheet: Sheet,
    column: Column,
    parsed_cells: ParsedCells,
    requirements: TableRequirements,
    get_instance_cells: InstanceCellGetter,
) -> bool:
    """Return whether the attribute `column` is numeric; raise `TracerError` if it is ambiguous."""
    if requirements.only_numbers:
        return True
    is_declared_numeric = column.name in sheet.grid.declared
    alternative = Alternative("table.as_categorical", "categorical", column.name)
    if parsed_cells.invalid_cells:
        if requirements.numbers != "never" and (
            is_declared_numeric or _is_mistyped(column, parsed_cells)
        ):
            raise sheet.build_cell_error(
                "table.stray_word",
                column,
                parsed_cells.invalid_cells[0],
                alternatives=(alternative,),
            )
        return False
    if requirements.numbers == "never":
        if (count := len(set(parsed_cells.numbers))) > _MAX_CATEGORICAL_NUMBERS:
            key = (
                "transactions.many_number_items"
                if requirements.transactions
                else "table.many_numbers"
            )
            raise sheet.build_column_error(key, column, count=count, alternatives=(alternative,))
        return False
    if requirements.numbers == "always" or is_declared_numeric:
        return True
    is_integer = all(cell.strip().isdigit() for cell in column.values)
    if is_integer and any(cell[0] == "0" != cell for cell in map(str.strip, column.values)):
        return is_quantity_header(column.name)  # 01 and 007 are codes, but an age of 05 is not.
    if is_integer and is_code_header(column.name) and _is_code_range(column):
        return False
    return bool(
        parsed_cells.unit
        or parsed_cells.count > 20
        or not _CODES.issuperset(parsed_cells.numbers)
        or any(map(parsed_cells.find_ambiguous_cell, ".,"))  # 1.000 is a measurement either way.
        or _has_counts(sheet, column, set(parsed_cells.numbers), requirements, get_instance_cells)
    )


def _is_code_range(column: Column) -> bool:
    """Return whether `column` holds every integer from 0 or 1 to 4, 5 or 6, and no other."""
    cells = set(map(str.strip, column.values)) - {"0"}
    is_in_range = len(_CODES) <= len(cells) <= _MAX_CATEGORICAL_NUMBERS
    return is_in_range and cells == set(map(str, range(1, len(cells) + 1)))


def _is_mistyped(column: Column, parsed_cells: ParsedCells) -> bool:
    """Return whether the text among the numbers of `column` is an error and not a category."""
    if parsed_cells.count > _MAX_NUMBERS_AMONG_WORDS or all(
        re.fullmatch(_UNIT_INSIDE_NUMBER, cell.strip()) for cell in parsed_cells.invalid_cells
    ):
        return True
    letters = [strip_accents(cell).strip() for cell in parsed_cells.invalid_cells]
    if (
        parsed_cells.count < 2
        or any(re.search(_OPEN_ENDED_CATEGORY, text) for text in letters)
        or find_containing_intervals(Measurement("0"), parsed_cells.invalid_cells) is not None
    ):
        return False
    if all(map(parse_measurement, parsed_cells.invalid_cells)) or set(letters) <= set(
        _PLACEHOLDERS
    ):
        return True
    invalid_count = sum(
        column.codes.count(column.codes_by_value[cell]) for cell in parsed_cells.invalid_cells[:2]
    )
    return invalid_count == 1 and parsed_cells.count > 2


def _has_counts(
    sheet: Sheet,
    column: Column,
    numbers: set[str],
    requirements: TableRequirements,
    get_instance_cells: InstanceCellGetter,
) -> bool:
    """Return whether `numbers`, the values of `column` within 0 to 3, are counts and not codes.

    Raise `TracerError` if both readings are plausible.
    """
    instance_numbers = filter(None, map(parse_measurement, get_instance_cells(column.name) or ()))
    if any(item.number not in _CODES for item in instance_numbers):
        return True
    if len(numbers) < 3 or is_code_header(column.name):
        return False
    if is_count_header(column.name):
        if requirements.counts_are_numeric:
            return True
    elif (
        "0" not in numbers and not is_quantity_header(column.name)
    ) or _has_mostly_coded_attributes(sheet):
        return False
    alternatives = (
        Alternative("table.as_numeric", "numeric", column.name),
        Alternative("table.as_categorical", "categorical", column.name),
    )
    raise sheet.build_column_error(
        "table.ambiguous_codes", column, values=sorted(numbers), alternatives=alternatives
    )


def _has_mostly_coded_attributes(sheet: Sheet) -> bool:
    """Return whether at least two attributes of `sheet`, and over half, hold only 0 to 3.

    Columns that identify the rows are not counted.
    """
    attributes = [
        set(map(str.strip, column.values[:20])) - {"", "?"}
        for column in sheet.columns[:-1]
        if len(column.values) < len(column.codes) or len(column.values) <= len(_CODES)
    ]
    coded_count = sum(map(_CODES.issuperset, attributes))
    return coded_count > 1 and 2 * coded_count > len(attributes)


def convert_to_numeric(
    sheet: Sheet,
    column: Column,
    parsed_cells: ParsedCells,
    read_options: ReadOptions,
    error_key: str,
) -> tuple[Column, list[Diagnostic]]:
    """Return `column` as a numeric column, and diagnostics about its decimal marks.

    Raise `TracerError` with the key `error_key` for a cell that holds text.
    """
    if parsed_cells.invalid_cells:
        invalid_cell = parsed_cells.invalid_cells[0]
        raise sheet.build_cell_error(
            "table.other_unit" if parse_measurement(invalid_cell) else error_key,
            column,
            invalid_cell,
        )
    thousands, diagnostics = infer_thousands_marks(sheet, column, parsed_cells, read_options)
    numbers = (ParsedCells(column.values, thousands) if thousands else parsed_cells).numbers
    return structs.replace(
        column.rename_values(numbers), is_numeric=True, unit=parsed_cells.unit, thousands=thousands
    ), diagnostics

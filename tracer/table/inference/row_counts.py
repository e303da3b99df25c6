"""Reading `--count-column`: the number of examples that each row stands for."""

from itertools import chain, compress, count, repeat

from msgspec import structs

from tracer.diagnostics import Diagnostic
from tracer.errors import Alternative, TracerError
from tracer.table.inference.header_words import list_spellings, split_header
from tracer.table.inference.numbers import ParsedCells, parse_number
from tracer.table.inference.table_detection import Sheet
from tracer.table.model import Column, Table, take_items
from tracer.table.options import ReadOptions

MAX_COUNT_DIGITS = 12
MAX_EXPANDED_ROWS = 1_000_000
_COUNT_HEADERS = (
    "count, counts, number of examples, number of instances, number of records, "
    "số mẫu, số bản ghi, số lượng mẫu"
)
_LAST_COUNT_HEADERS = f"{_COUNT_HEADERS}, frequency, freq, n, số lượng, tần số"
"""These may also be attributes, as a customer's frequency is, but are unlikely to be classes."""


def parse_count_column(sheet: Sheet, column: Column) -> Column:
    """Return `column` of `sheet` as plain integers; raise `TracerError` for any other cell."""
    parsed_cells = ParsedCells(column.values, thousands=".,")  # A count has no decimals.
    for cell, number in zip(column.values, parsed_cells.numbers, strict=True):
        if parsed_cells.unit or cell in parsed_cells.invalid_cells or not number.isdigit():
            raise sheet.build_cell_error("table.not_a_count", column, cell)
    counts = column.rename_values(parsed_cells.numbers)
    return Column(column.name, counts.values, counts.codes, is_numeric=True)


def read_row_counts(sheet: Sheet, name: str) -> tuple[Sheet, Column, list[Diagnostic]]:
    """Return `sheet` without the rows whose count in the column `name` is 0, and the counts."""
    column = next(column for column in sheet.columns if column.name == name)
    counts = parse_count_column(sheet, column)
    for value in (value for value in counts.values if len(value) > MAX_COUNT_DIGITS):
        index = counts.codes.index(counts.codes_by_value[value])
        raise sheet.build_cell_error(
            "table.count_too_large", column, value, index, most=MAX_COUNT_DIGITS
        )
    if "0" not in counts.values:
        return sheet, counts, []
    if len(counts.values) == 1:
        raise sheet.build_column_error("table.all_counts_zero", column)
    zero_indices = set(compress(count(), map(counts.codes_by_value["0"].__eq__, counts.codes)))
    diagnostics = [Diagnostic("table.zero_counts", {"count": len(zero_indices)})]
    retained_indices = [index for index in range(len(counts.codes)) if index not in zero_indices]
    return sheet.drop_rows(zero_indices), counts.take_rows(retained_indices), diagnostics


def has_count_header(name: str, is_target: bool) -> bool:
    """Return whether the header `name` suggests row counts; more headers do if `is_target`."""
    headers = list_spellings(_LAST_COUNT_HEADERS if is_target else _COUNT_HEADERS)
    return split_header(name) in headers


def can_be_counts(column: Column) -> bool:
    """Return whether every cell of `column` is a whole number, 0 or more, without a unit."""
    parsed_cells = ParsedCells(column.values, thousands=".,")
    is_invalid = parsed_cells.unit or parsed_cells.invalid_cells
    return not is_invalid and all(map(str.isdigit, parsed_cells.numbers))


def is_undeclared_count_column(sheet: Sheet, column: Column, is_target: bool) -> bool:
    """Return whether `column` of `sheet`, whose role no option gives, may hold row counts."""
    if not (has_count_header(column.name, is_target) and can_be_counts(column)):
        return False
    others = [other for other in sheet.columns if other is not column]
    if is_target or column is sheet.columns[0] or column is sheet.columns[-1]:
        return max(map(int, ParsedCells(column.values, thousands=".,").numbers)) > 1
    # Between other columns, it is an attribute unless the rows look aggregated: a counted table
    # has each combination once, and no measurements.
    combinations = set(zip(*(other.codes for other in others), strict=True))
    cells = (cell for other in others for cell in other.values)
    return len(combinations) == len(column.codes) and not any(
        "." in (parse_number(cell) or "") for cell in cells
    )


def build_undeclared_counts_error(
    sheet: Sheet, column: Column, other_role: Alternative
) -> TracerError:
    """Return the error that asks whether `column` holds row counts or has `other_role`."""
    alternatives = (Alternative("table.as_row_counts", "count_column", column.name), other_role)
    return sheet.build_column_error(
        "table.may_be_counts", column, option=f"--{other_role.option}", alternatives=alternatives
    )


def expand_counted_rows(table: Table) -> Table:
    """Return `table` with each row repeated as its count says, and without a count column."""
    if not (table.count_column and table.row_counts):
        return table
    name, total = table.count_column.name, table.example_count
    if total > MAX_EXPANDED_ROWS:
        raise TracerError(
            "evaluation.too_many_to_expand", column=name, count=total, most=MAX_EXPANDED_ROWS
        )
    diagnostic = Diagnostic("evaluation.rows_expanded", {"column": name, "count": total})
    indices = list(chain.from_iterable(map(repeat, count(), table.row_counts)))

    def expand_column(column: Column) -> Column:
        return structs.replace(column, codes=list(take_items(column.codes, indices)))

    return structs.replace(
        table,
        size=len(indices),
        attributes=tuple(map(expand_column, table.attributes)),
        target_column=expand_column(table.target),
        labels=tuple(map(expand_column, table.labels)),
        diagnostics=(*table.diagnostics, diagnostic),
        read_options=structs.replace(table.read_options or ReadOptions(), count_column=name),
        count_column=None,
    )

"""Checking that a sheet's first row names its columns."""

from msgspec import structs

from tracer.errors import Alternative, TracerError
from tracer.normalization import get_comparison_key, normalize_text
from tracer.table.inference.labels import is_row_counter
from tracer.table.inference.numbers import parse_measurement
from tracer.table.inference.table_detection import Sheet
from tracer.table.model import Column

_BOOLEAN_VALUES = ("yes", "no", "true", "false", "có", "không", "+", "-")
HEADER_ALTERNATIVES = (
    Alternative("table.as_data_row", "header", False),
    Alternative("table.as_header", "header", True),
)


def require_header_row(sheet: Sheet) -> None:
    """Raise `TracerError` if the column names of `sheet` look like a row of data.

    A class column may be named after one of its classes (Play, Don't play), but not Yes.
    """
    named_columns = [column for column in sheet.columns if column.name]
    data_like_columns = [column for column in named_columns if _is_header_a_value(column)]
    last_column = named_columns[-1]
    is_class_value = last_column.name.casefold() in _BOOLEAN_VALUES or parse_measurement(
        last_column.name
    )
    if 2 * len(data_like_columns) > len(named_columns) or (
        is_class_value and data_like_columns[-1:] == [last_column]
    ):
        raise TracerError(
            "table.header_like_data",
            path=sheet.name,
            cells=[column.name for column in named_columns[:4]],
            alternatives=HEADER_ALTERNATIVES,
        )


def _is_header_a_value(column: Column) -> bool:
    cells = [normalize_text(cell) for cell in column.values[:200]]
    return column.name in cells or bool(
        parse_measurement(column.name) and any(map(parse_measurement, cells))
    )


def has_second_header(columns: list[Column]) -> bool:
    """Return whether the first row of `columns` has only unique values, while other rows repeat."""
    return all(
        2 * len(column.values) < len(column.codes) and column.codes.count(column.codes[0]) == 1
        for column in reversed(columns)
    )


def validate_column_names(sheet: Sheet) -> Sheet:
    """Return `sheet`, or raise `TracerError` if a column name is empty or repeated.

    An unnamed first column that numbers the rows is named `#`.
    """
    columns = list(sheet.columns)
    first_column = columns[0]
    is_index = len(first_column.values) == len(first_column.codes) and len(columns) > 2
    if not first_column.name and (
        is_index or is_row_counter(first_column) or is_row_counter(first_column, start=0)
    ):
        columns[0] = structs.replace(first_column, name="#")
    numbers_by_name: dict[str, int] = {}
    for column_number, column in enumerate(columns, 1):
        if not column.name:
            raise TracerError("table.nameless_column", path=sheet.name, column=column_number)
        # X and x may be two variables, but Gió and gió are one name written twice.
        first_number = numbers_by_name.setdefault(
            get_comparison_key(column.name, len(column.name) < 3), column_number
        )
        if first_number != column_number:
            raise TracerError(
                "table.repeated_column",
                path=sheet.name,
                column=column.name,
                one=first_number,
                two=column_number,
            )
    return structs.replace(sheet, columns=columns)

"""The table that a preprocessing step produces, with its numbers rounded."""

from collections.abc import Iterable, Sequence
from decimal import Decimal

from tracer.algorithms.preprocessing.columns import TableTransformed
from tracer.errors import TracerError
from tracer.event_log.events import Log
from tracer.formula.rounding import round_for_display
from tracer.table.model import Column, take_items

_MAX_DIGITS = 24


def list_transformed_columns(log: Log, digits: int) -> list[Column]:
    """Return the columns of the resulting table in `log`, with new numbers rounded to `digits`."""
    for event in log.filter_events(TableTransformed):
        return [
            _round_column(column, digits)
            if column.is_numeric and column.name in event.changed
            else column
            for column in event.columns
        ]
    raise TracerError("preprocessing.no_table", algorithm=log.header.algorithm)


def list_transformed_rows(log: Log, digits: int) -> Iterable[Sequence[str]]:
    """Return the header and rows of the resulting table in `log`, with `?` in a missing cell."""
    columns = [
        [
            column.name,
            *take_items([*(value + column.unit for value in column.values), "?"], column.codes),
        ]
        for column in list_transformed_columns(log, digits)
    ]
    return zip(*columns, strict=True)


def _round_column(column: Column, digits: int) -> Column:
    """Return `column` rounded to `digits` decimals, or to more if distinct values would merge."""
    values = list(map(Decimal, column.values))
    for decimal_places in range(digits, _MAX_DIGITS + 1):
        rounded_values = [round_for_display(value, decimal_places) for value in values]
        if len(set(rounded_values)) == len(values):
            break
    texts = (f"{value:f}" for value in rounded_values)
    return column.rename_values([text.rstrip("0").removesuffix(".") for text in texts])

"""The columns that a transformation applies to, and the table that it produces."""

from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal

from msgspec import structs

from tracer.algorithms.vectors.columns import MAX_TRACED_ROWS, CachingModel
from tracer.errors import TracerError
from tracer.event_log.events import Event
from tracer.formula.exact import Exact
from tracer.formula.quantities import Quantity
from tracer.formula.rounding import convert_to_terminating_decimal, round_half_up
from tracer.normalization import resolve_name
from tracer.options import Options
from tracer.table.inference.categories import split_list
from tracer.table.model import MISSING, Column, Table
from tracer.table.options import TableRequirements

REQUIREMENTS = TableRequirements(numbers="always", has_target=False, counter_is_label=False)
_STORED_DECIMAL_PLACES = 24


class ColumnOptions(Options, frozen=True, kw_only=True):
    catalogue = "preprocessing"

    columns: tuple[str, ...] = ()


class TableTransformed(Event, frozen=True, tag="table-transformed"):
    """The resulting table, in the file's column order. Its new numbers have up to 24 decimals."""

    is_result = True
    columns: tuple[Column, ...]
    changed: tuple[str, ...]
    """The names of the transformed columns."""


class TransformModel(CachingModel):
    def __init__(self, table: Table, options: ColumnOptions) -> None:
        super().__init__(table)
        self.columns = _select_columns(table, options)
        """The columns to transform, by name."""
        self.is_traced = table.size <= MAX_TRACED_ROWS
        """Whether each row's new value is a quantity of the solution."""

    def build_event(self, new_columns: Mapping[str, Column]) -> TableTransformed:
        columns = {column.name: column for column in (*self.table.labels, *self.table.attributes)}
        columns |= new_columns
        names = filter(columns.__contains__, self.table.column_names)
        return TableTransformed(tuple(columns[name] for name in names), tuple(new_columns))


def list_filled_rows(column: Column) -> list[int]:
    """Return the numbers of the rows that have a value in `column`."""
    return [row for row, code in enumerate(column.codes, 1) if code != MISSING]


def has_repeating_decimal(statistics: Sequence[Quantity]) -> bool:
    """Return whether one of the first two `statistics` repeats. More could rarely all be short."""
    return any(convert_to_terminating_decimal(item.value) is None for item in statistics[:2])


def format_stored_number(value: Exact) -> str:
    return f"{round_half_up(value, _STORED_DECIMAL_PLACES):f}".rstrip("0").removesuffix(".")


def replace_values(column: Column, values: Iterable[Decimal]) -> Column:
    """Return `column`, without a unit, with `values` in place of its distinct values."""
    renamed = column.rename_values(list(map(format_stored_number, values)))
    return structs.replace(renamed, unit="", thousands="")


def _select_columns(table: Table, options: ColumnOptions) -> dict[str, Column]:
    """Return the columns that `options` name, by default every numeric one."""
    columns = table.attributes_by_name
    names = [
        resolve_name(item, table.column_names, "table.no_column")
        for text in options.columns
        for item in ([text] if text in columns else split_list(text))
    ]
    for name in names:
        if name not in columns or not columns[name].is_numeric:
            raise TracerError("preprocessing.not_numeric", column=name)
    selected = {
        name: column
        for name, column in columns.items()
        if column.is_numeric and (name in names or not names)
    }
    if not selected:
        raise TracerError("preprocessing.no_numbers")
    return selected

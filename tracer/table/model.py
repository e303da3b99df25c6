"""The parsed table: integer-coded columns, and the instances to classify."""

from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import count, repeat
from operator import itemgetter
from typing import Any

from msgspec import Struct, field, structs

from tracer.diagnostics import Diagnostic
from tracer.table.options import ReadOptions

MISSING = -1
_SAMPLE_ROW_COUNT = 500  # Nearly always enough to hold every value of a categorical column.


def take_items(items: Any, keys: Sequence[Any]) -> Sequence[Any]:
    """Return `items[key]` for each of `keys`. This is about twice as fast as a loop."""
    return itemgetter(*keys)(items) if len(keys) > 1 else [items[key] for key in keys]


def count_examples(keys: Iterable[int], row_counts: Iterable[int] | None) -> Counter[int]:
    """Return the number of examples with each of `keys`, where a row counts as in `row_counts`."""
    if row_counts is None:
        return Counter(keys)
    totals = Counter[int]()
    for key, row_count in zip(keys, row_counts, strict=True):
        totals[key] += row_count
    return totals


class Column(Struct, dict=True, omit_defaults=True):
    """A column. `codes` has, for each row, the index of its value in `values`, or MISSING."""

    name: str
    values: tuple[str, ...]
    codes: list[int]
    is_numeric: bool = False
    """If true, each value is a plain decimal with a point, and `unit` is its suffix in the file."""
    unit: str = ""
    thousands: str = ""
    """The file's thousands separator, with which instances are parsed too."""
    declared: int = 0
    """The number of leading `values` whose order the file or the user declared."""

    def get_cell(self, index: int) -> str | None:
        code = self.codes[index]
        return None if code == MISSING else self.values[code]

    @cached_property
    def codes_by_value(self) -> dict[str, int]:
        return {value: code for code, value in enumerate(self.values)}

    @cached_property
    def numbers(self) -> tuple[Fraction, ...]:
        """A numeric column's `values`, exactly: 0.1 is 1/10."""
        return tuple(map(Fraction, self.values))

    @cached_property
    def floats(self) -> tuple[float, ...]:
        return tuple(map(float, self.values))

    @cached_property
    def has_missing(self) -> bool:
        return MISSING in self.codes

    def list_integers(self) -> Sequence[int]:
        """Return each row's cell, for a column of integers without missing cells."""
        return take_items(list(map(int, self.values)), self.codes)

    def recode_values(self, order: Sequence[str], new_names: Iterable[str] | None = None) -> Column:
        """Return the column with its values replaced by `new_names` and arranged in `order`.

        A value that is not in `order` becomes missing.
        """
        if new_names is None and tuple(order) == self.values:
            return self
        codes_by_value = dict(zip(order, count()))
        code_map = [*map(codes_by_value.get, new_names or self.values, repeat(MISSING)), MISSING]
        codes = self.codes
        if code_map[:-1] != list(range(len(self.values))):
            codes = list(take_items(code_map, codes))
        return structs.replace(self, values=tuple(order), codes=codes)

    def rename_values(self, names: Sequence[str]) -> Column:
        """Return the column with `names` as its values. Values with the same name are merged."""
        if len(set(names)) == len(names):
            return structs.replace(self, values=tuple(names))
        return self.recode_values(list(dict.fromkeys(names)), names)

    def take_rows(self, indices: Sequence[int], sort_by_frequency: bool = False) -> Column:
        """Return the rows at `indices`, with only the values that they hold.

        Declared values come first, then the others by first appearance or, if `sort_by_frequency`,
        by descending count.
        """
        codes = take_items(self.codes, indices)
        counts = (
            Counter(codes) if sort_by_frequency else dict.fromkeys(codes[:_SAMPLE_ROW_COUNT], 1)
        )
        if not sort_by_frequency and len(counts) - (MISSING in counts) < len(self.values):
            counts = dict.fromkeys(codes, 1)
        counts.pop(MISSING, None)
        declared_codes = [code for code in range(self.declared) if code in counts]
        other_codes = [code for code in counts if code >= self.declared]
        if sort_by_frequency:
            other_codes.sort(key=counts.__getitem__, reverse=True)
        order = declared_codes + other_codes
        if order != list(range(len(order))):
            code_map = [MISSING] * (len(self.values) + 1)
            for new_index, code in enumerate(order):
                code_map[code] = new_index
            codes = take_items(code_map, codes)
        column = structs.replace(
            self,
            values=tuple(take_items(self.values, order)),
            codes=list(codes),
            declared=len(declared_codes),
        )
        if self.is_numeric:  # So that cross-validation parses each number once.
            vars(column)["floats"] = tuple(take_items(self.floats, order))
        return column


class Instance(Struct, frozen=True):
    """An instance to classify, such as X1, with its non-missing attribute values."""

    label: str
    values: dict[str, str]

    def __hash__(self) -> int:
        return hash(self.label)


class Transactions(Struct, frozen=True):
    """Sets of items, which a table holds instead of attributes."""

    items: tuple[str, ...]
    """All the items, in dictionary order."""
    rows: list[tuple[int, ...]]
    """Each transaction's items as indices into `items`, in the order of the file."""


class Table(Struct, dict=True, omit_defaults=True):
    """The training set. Row indices start at 0; the row numbers that users see start at 1."""

    size: int
    attributes: tuple[Column, ...]
    target_column: Column | None = field(default=None, name="target")
    """The classes or the numbers to predict; None for an algorithm that predicts neither."""
    labels: tuple[Column, ...] = ()
    """The columns that only identify the rows."""
    objects: tuple[Instance, ...] = ()
    diagnostics: tuple[Diagnostic, ...] = field(default=(), name="remarks")
    header: tuple[str, ...] = ()
    """The names of all the file's columns in order, including the ignored ones."""
    read_options: ReadOptions | None = field(default=None, name="reading")
    """The options that also apply to a second file, such as a validation table."""
    transactions: Transactions | None = None
    is_distance_matrix: bool = False
    """If true, attribute j holds each row's distance to row j."""
    count_column: Column | None = None
    """The number of examples that each row stands for, at least 1; None if each is one example."""

    @cached_property
    def row_counts(self) -> Sequence[int] | None:
        """The cells of `count_column`, by row index."""
        return self.count_column.list_integers() if self.count_column else None

    @cached_property
    def example_count(self) -> int:
        return self.size if self.row_counts is None else sum(self.row_counts)

    @property
    def target(self) -> Column:
        """The target column, for code that requires one."""
        assert self.target_column
        return self.target_column

    @property
    def classes(self) -> tuple[str, ...]:
        return self.target_column.values if self.target_column else ()

    @property
    def has_classes(self) -> bool:
        """Whether the target is a class, and not a number or absent."""
        return self.target_column is not None and not self.target_column.is_numeric

    @property
    def columns(self) -> tuple[Column, ...]:
        """The attributes, then the target if there is one."""
        return (*self.attributes, self.target_column) if self.target_column else self.attributes

    @cached_property
    def attributes_by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.attributes}

    @property
    def column_names(self) -> list[str]:
        return list(self.header or (column.name for column in (*self.labels, *self.columns)))

    def get_instance(self, index: int, label: str) -> Instance:
        """Return the row at `index` as an instance named `label`."""
        values = {
            column.name: column.values[code]
            for column in self.attributes
            if (code := column.codes[index]) != MISSING
        }
        return Instance(label, values)

    @cached_property
    def has_missing(self) -> bool:
        """Whether some attribute has a missing cell."""
        return any(column.has_missing for column in self.attributes)

    def take_rows(self, indices: Sequence[int]) -> Table:
        """Return the rows at `indices` as a table with no information from the other rows."""
        target = self.target_column
        return Table(
            size=len(indices),
            attributes=tuple(column.take_rows(indices) for column in self.attributes),
            target_column=target and target.take_rows(indices, sort_by_frequency=self.has_classes),
            labels=tuple(column.take_rows(indices) for column in self.labels),
            header=self.header,
            read_options=self.read_options,
            count_column=self.count_column and self.count_column.take_rows(indices),
        )

    def strip_rows(self) -> Table:
        """Return the table with only its columns and values, for a result-only log."""
        return structs.replace(
            self,
            attributes=tuple(structs.replace(column, codes=[]) for column in self.attributes),
            target_column=self.target_column and structs.replace(self.target_column, codes=[]),
            labels=(),
            transactions=self.transactions and Transactions(self.transactions.items, []),
        )

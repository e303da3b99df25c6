"""The problem that the page sends in a request. None of its fields accepts a file path."""

from collections.abc import Mapping
from typing import Any, Literal

from msgspec import Struct

from tracer import options
from tracer.api.solve import Solution, solve
from tracer.errors import TracerError, build_unknown_name_error
from tracer.evaluation import EVALUATION_PREFIX
from tracer.evaluation.lookup import find_algorithm
from tracer.readers.grid import Grid
from tracer.table.model import Table
from tracer.table.options import ReadOptions
from tracer.web import forms, grids
from tracer.web.labels import ROLES
from tracer.web.limits import MAX_OBJECTS
lazy from tracer.api.evaluate import evaluate

Role = Literal["numeric", "categorical", "keep", "ignore", "target"]
OptionValues = dict[str, str | bool | list[str]]


class Problem(Struct, frozen=True):
    algorithm: str
    """An algorithm's name, or an evaluation's, such as `evaluate:id3,bayes`."""
    rows: list[list[str]]
    """The Grid's rows, with any titles, blank rows and totals."""
    metadata: dict[str, Any] = {}
    """The Grid's other fields, such as `delimiter` and `declared`."""
    reading: OptionValues = {}
    """The fields of `ReadOptions` that the user chose for this table."""
    roles: dict[str, Role] = {}
    """The role of each column whose inferred role the user overrode."""
    options: OptionValues = {}
    objects: list[dict[str, str]] = []

    def build_grid(self) -> Grid:
        return grids.build_grid(self.rows, self.metadata)

    def find_layout(self) -> grids.Layout:
        grid, read_options = self.build_grid(), parse_read_options(self.reading)
        if find_algorithm(self.algorithm).requirements.transactions:
            return grids.find_transaction_layout(grid, read_options)
        return grids.find_layout(grid, read_options)

    def build_options(self, lang: str) -> dict[str, Any]:
        """Return the keyword arguments of `solve` for this problem, in `lang`."""
        valid_names = [option.name for option in forms.list_form_options(self.algorithm)]
        for name in self.options.keys() - valid_names:
            raise build_unknown_name_error(
                "errors.no_option", options.format_flag(name), map(options.format_flag, valid_names)
            )
        if len(self.objects) > MAX_OBJECTS:
            raise TracerError("web.too_many_objects", most=MAX_OBJECTS)
        read_options = parse_read_options(self.reading)
        raw_options: dict[str, Any] = {**self.options, **self.reading, "lang": lang}
        for role in ROLES:
            if names := [name for name, column_role in self.roles.items() if column_role == role]:
                raw_options[role] = (
                    names[0] if role == "target" else [*getattr(read_options, role), *names]
                )
        if self.objects and find_algorithm(self.algorithm).predict:
            raw_options["classify"] = self.objects
        return raw_options

    def solve(self, lang: str, **overrides: Any) -> Solution:
        """Return the solution or the evaluation in `lang`. `overrides` replace its options."""
        raw_options = self.build_options(lang) | overrides
        if self.algorithm.startswith(EVALUATION_PREFIX):
            names = self.algorithm.removeprefix(EVALUATION_PREFIX)
            return evaluate(names, self.build_grid(), **raw_options)
        return solve(self.algorithm, self.build_grid(), **raw_options)

    def join_cells(self) -> str:
        return "\n".join(map("\n".join, self.rows))


def parse_read_options(values: Mapping[str, object]) -> ReadOptions:
    """Return `values` as `ReadOptions`, or raise `TracerError` for an invalid name or value."""
    options.require_known_options(values, [ReadOptions])
    return options.parse_options(ReadOptions, values)


def describe_columns(table: Table) -> dict[str, Any]:
    """Return the role of each column of `table` by name, with each attribute's categories."""
    columns: dict[str, Any] = {column.name: {"role": "label"} for column in table.labels}
    for column in table.attributes:
        role, values = ("numeric", ()) if column.is_numeric else ("categorical", column.values)
        columns[column.name] = {"role": role, "values": values}
    return {**columns, table.target.name: {"role": "target"}} if table.target_column else columns

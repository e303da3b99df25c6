"""The rows of a table as exact points, and the names of rows and clusters."""

from collections.abc import Iterable
from functools import cached_property
from typing import Literal

from tracer.algorithms.knn.neighbor_search import sum_differences
from tracer.algorithms.vectors.columns import build_literal, get_cell, scale_column_to_integers
from tracer.formula.expressions import Number, Term, sqrt
from tracer.formula.names import Label, Name
from tracer.table.model import Table
from tracer.table.options import TableRequirements

Metric = Literal["euclidean", "manhattan"]
Rows = tuple[int, ...]
"""The rows of one cluster, numbered from 1, in ascending order."""
CLUSTER_SYMBOL = "Cluster"


class Points:
    """The coordinates of the rows of a table, each multiplied by `scale` to make it an integer."""

    def __init__(self, table: Table) -> None:
        self._table = table
        scaled_columns = list(map(scale_column_to_integers, table.attributes))
        self.scale = max(scale for _, scale in scaled_columns)
        self.columns = [
            integers
            if scale == self.scale
            else [value * (self.scale // scale) for value in integers]
            for integers, scale in scaled_columns
        ]

    @cached_property
    def rows(self) -> list[tuple[int, ...]]:
        """The coordinates of each row, by row number. Index 0 is unused."""
        return [(), *zip(*self.columns, strict=True)]

    def list_literals(self, row: int) -> list[Number]:
        """Return the coordinates of `row` as the table gives them."""
        return [build_literal(get_cell(column, row)) for column in self._table.attributes]


def build_requirements(distance_matrix: Literal["accepted", "refused"]) -> TableRequirements:
    return TableRequirements(
        numbers="always",
        has_target=False,
        counter_is_label=False,
        only_numbers=True,
        complete=True,
        distance_matrix=distance_matrix,
    )


def sum_coordinate_differences(metric: Metric, a: Iterable[Term], b: Iterable[Term]) -> Term:
    """Return the distance between the points `a` and `b`, squared if `metric` is Euclidean."""
    return sum_differences(metric, (x - y for x, y in zip(a, b, strict=True)))


def compute_distance(metric: Metric, a: Iterable[Term], b: Iterable[Term]) -> Term:
    total = sum_coordinate_differences(metric, a, b)
    return sqrt(total) if metric == "euclidean" else total


def build_cluster_label(index: int) -> Label:
    """Return the label of the cluster at `index`: C1 for 0."""
    return Label(f"C{index + 1}")


def get_cluster_index(label: object) -> int:
    return int(str(label)[1:]) - 1


def build_cluster_name(*arguments: int | Label) -> Name:
    """Return Cluster(C1), or with an iteration as the first of `arguments`, Cluster(2, C1)."""
    return Name(CLUSTER_SYMBOL, arguments)


def list_row_names(table: Table) -> list[str]:
    """Return the name of each row: its label in a column of distinct words, else P1, P2, …"""
    for column in table.labels:
        is_distinct = len(column.values) == table.size and not column.has_missing
        if is_distinct and not any(value.isdigit() for value in column.values):
            return [get_cell(column, row) for row in range(1, table.size + 1)]
    return [f"P{row}" for row in range(1, table.size + 1)]

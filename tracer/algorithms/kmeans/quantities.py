"""The model of k-means, and its formulas: distances, centroids and the sum of squared errors."""

from fractions import Fraction
from operator import mul

from tracer.algorithms.clustering.points import (
    Points,
    Rows,
    build_cluster_label,
    get_cluster_index,
    sum_coordinate_differences,
)
from tracer.algorithms.kmeans.start import KMeansOptions, select_start
from tracer.algorithms.vectors.columns import CachingModel, build_literal, get_cell
from tracer.formula.expressions import Number, Term, sqrt, sum_terms
from tracer.formula.names import Label
from tracer.formula.quantities import define_quantity
from tracer.table.model import Table, take_items

MAX_TRACED_ROWS = 60
"""The maximum number of rows for which the solution records every distance."""
Partition = dict[Label, Rows]


class KMeansModel(CachingModel):
    """The partition after each iteration, from which every centroid follows."""

    def __init__(self, table: Table, options: KMeansOptions) -> None:
        super().__init__(table)
        self.metric, self.points = options.distance, Points(table)
        self.start = select_start(table, self.points, options)
        self.labels = list(map(build_cluster_label, range(self.start.cluster_count)))
        self.is_traced = table.size <= MAX_TRACED_ROWS
        self.partitions: list[Partition] = [
            dict(zip(self.labels, self.start.clusters, strict=False))
        ]
        """By iteration. That of iteration 0 is empty unless the start is a partition."""
        self._totals: dict[tuple[int, Label], list[int]] = {}

    @property
    def iteration_count(self) -> int:
        return len(self.partitions) - 1

    def get_centroid(self, t: int, C: Label) -> list[Term]:
        """Return the coordinates of the centroid of `C` after iteration `t`."""
        if t == 0 and self.start.centroids:
            return list(map(build_literal, self.start.centroids[get_cluster_index(C)]))
        return [self.get_quantity(centroid, t, C, A) for A in self.table.attributes_by_name]

    def sum_coordinates(self, t: int, C: Label) -> list[int]:
        """Return the sum of each scaled coordinate over the rows of `C` after iteration `t`."""
        if (t, C) not in self._totals:
            members = take_items(self.points.rows, self.partitions[t][C])
            self._totals[t, C] = list(map(sum, zip(*members, strict=True)))
        return self._totals[t, C]


@define_quantity(
    "Centroid", "model", "number", "label", "attribute", id="iteration_centroid", is_decimal=True
)
def centroid(model: KMeansModel, t: int, C: Label, A: str) -> Term:
    """The mean of `A` over the rows of cluster `C`. An empty cluster keeps its centroid."""
    rows, column = model.partitions[t][C], model.table.attributes_by_name[A]
    index = list(model.table.attributes_by_name).index(A)
    if not rows:
        return model.get_centroid(t - 1, C)[index]
    total = (
        sum_terms(build_literal(get_cell(column, row)) for row in rows)
        if model.is_traced
        else build_literal(Fraction(model.sum_coordinates(t, C)[index], model.points.scale))
    )
    return total / len(rows) if len(rows) > 1 else total


@define_quantity(
    "SquaredDistance",
    *("model", "number", "row", "label"),
    id="centroid_squared_distance",
    shown_as="figure",
    bounds=(0, None),
    is_decimal=True,
)
def squared_distance(model: KMeansModel, t: int, row: int, C: Label) -> Term:
    point = model.points.list_literals(row)
    return sum_coordinate_differences("euclidean", point, model.get_centroid(t - 1, C))


@define_quantity(
    "Distance",
    *("model", "number", "row", "label"),
    id="centroid_distance",
    bounds=(0, None),
    is_decimal=True,
)
def distance(model: KMeansModel, t: int, row: int, C: Label) -> Term:
    """The distance in iteration `t` from `row` to the centroid that `C` had before it."""
    if model.metric == "euclidean":
        return sqrt(squared_distance(model, t, row, C))
    point = model.points.list_literals(row)
    return sum_coordinate_differences("manhattan", point, model.get_centroid(t - 1, C))


@define_quantity(
    "Centroid", "model", "label", "attribute", id="centroid", is_result=True, is_decimal=True
)
def final_centroid(model: KMeansModel, C: Label, A: str) -> Term:
    t = model.iteration_count
    is_unchanged = model.partitions[t] == model.partitions[t - 1]
    return model.get_quantity(centroid, t - is_unchanged, C, A)


@define_quantity(
    "SquaredError", "model", "row", id="squared_error", shown_as="figure", is_decimal=True
)
def squared_error(model: KMeansModel, row: int) -> Term:
    C = next(label for label, rows in model.partitions[-1].items() if row in rows)
    center = [model.get_quantity(final_centroid, C, A) for A in model.table.attributes_by_name]
    return sum_coordinate_differences("euclidean", model.points.list_literals(row), center)


@define_quantity("SSE", "model", id="sse", bounds=(0, None), is_result=True, is_decimal=True)
def final_sse(model: KMeansModel) -> Term:
    if model.is_traced:
        return sum_terms(squared_error(model, row) for row in range(1, model.table.size + 1))
    # Σ(x − mean)² = Σx² − (Σx)²/n, which needs no fraction for each row.
    t = model.iteration_count
    total = sum(
        sum(map(mul, column, column, strict=True)) for column in model.points.columns
    ) - sum(
        Fraction(coordinate_sum**2, len(rows))
        for C, rows in model.partitions[t].items()
        for coordinate_sum in model.sum_coordinates(t, C)
    )
    return Number(Fraction(total, model.points.scale**2))


@define_quantity("SSE", "model", "number", id="iteration_sse", bounds=(0, None), is_decimal=True)
def sse(model: KMeansModel, t: int) -> Term:
    """The sum of squared errors of the clusters of iteration `t`, about their new centroids."""
    return sum_terms(
        squared_distance(model, t + 1, row, C)
        for C, rows in model.partitions[t].items()
        for row in rows
    )


QUANTITY_TYPES = (
    centroid,
    squared_distance,
    distance,
    final_centroid,
    squared_error,
    final_sse,
    sse,
)

"""The distances from an instance to the rows, the k nearest rows, and their vote or mean."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, islice
from typing import Annotated

from msgspec import Meta

from tracer.algorithms.base import build_class_name
from tracer.algorithms.knn.neighbor_search import Axis, Metric, NeighborIndex, sum_differences
from tracer.algorithms.vectors.columns import MAX_TRACED_ROWS, CachingModel, build_literal, get_cell
from tracer.algorithms.vectors.scaling import (
    SCALING_QUANTITY_TYPES,
    record_scaling,
    scaled_cell,
    scaled_value,
)
from tracer.errors import TracerError
from tracer.event_log.events import Event
from tracer.event_log.recorder import Recorder
from tracer.formula.expressions import Number, Term, sqrt, sum_terms
from tracer.formula.names import Label, Name, SetValue
from tracer.formula.quantities import Quantity, define_quantity
from tracer.options import Options
from tracer.table.inference.numbers import parse_number
from tracer.table.model import Column, Instance, Table

EXTRA_RANKED_ROW_COUNT, _MAX_TIED_SETS = 10, 100


class KnnOptions(Options, frozen=True, kw_only=True):
    catalogue = "knn"

    k: Annotated[int, Meta(ge=1)] = 3
    distance: Metric | None = None
    scale: bool = False


def select_metric(table: Table, options: KnnOptions) -> Metric:
    has_numbers = any(column.is_numeric for column in table.attributes)
    return options.distance or ("euclidean" if has_numbers else "mismatches")


class KnnModel(CachingModel):
    """The training table and its search index; k-NN fits no parameters."""

    def __init__(self, table: Table, options: KnnOptions) -> None:
        super().__init__(table)
        self.k, self.metric = options.k, select_metric(table, options)
        self.is_scaled = options.scale and self.metric != "mismatches"
        axes = [
            Axis(self, column, self.is_numeric_axis(column), self.is_scaled)
            for column in table.attributes
        ]
        self.search_index = NeighborIndex(axes, self.metric, table.size)
        self.ranked_row_count = (
            table.size
            if table.size <= MAX_TRACED_ROWS
            else min(table.size, self.k + EXTRA_RANKED_ROW_COUNT)
        )
        """The number of rows that the solution ranks by distance."""
        self.neighbours: dict[Instance, list[int]] = {}

    def count_votes(self, rows: Iterable[int]) -> Counter[str]:
        """Return the number of `rows` in each class, with the classes in order of first occurrence.

        `rows` are sorted by distance, so the class of the nearer neighbour wins a tie.
        """
        return Counter(get_cell(self.table.target, row) for row in rows)

    def build_mean(self, rows: Sequence[int]) -> Term:
        """Return the formula of the numeric target's mean over `rows`."""
        total = sum_terms(build_literal(get_cell(self.table.target, row)) for row in rows)
        return total / len(rows) if rows[1:] else total

    def is_numeric_axis(self, column: Column) -> bool:
        return column.is_numeric and self.metric != "mismatches"

    def compute_differences(self, x: Instance, row: int, is_scaled: bool) -> Iterator[Term]:
        for A, value in x.values.items():
            column = self.table.attributes_by_name[A]
            if not self.is_numeric_axis(column):
                yield Number(int(value != get_cell(column, row)))
            elif is_scaled:
                yield scaled_value(self, x, A) - self.get_quantity(scaled_cell, row, A)
            else:
                yield build_literal(value) - build_literal(get_cell(column, row))


class RowsRanked(Event, frozen=True, tag="ranked"):
    """The rows in order of distance from an instance.

    Above `MAX_TRACED_ROWS` rows, it holds only the nearest k + `EXTRA_RANKED_ROW_COUNT`.
    """

    object: str
    rows: tuple[int, ...]

    def list_comparisons(self) -> Iterator[Sequence[str]]:
        yield [str(distance.build_name(Label(self.object), row)) for row in self.rows]


@define_quantity(
    "SquaredDistance",
    "model",
    "object",
    "row",
    id="squared_distance",
    shown_as="figure",
    is_decimal=True,
)
def squared_distance(model: KnnModel, x: Instance, row: int) -> Term:
    return sum_differences("euclidean", model.compute_differences(x, row, model.is_scaled))


@define_quantity(
    "Distance",
    "model",
    "object",
    "row",
    id="distance",
    aliases=("D", "Dist"),
    bounds=(0, None),
    is_decimal=True,
)
def distance(model: KnnModel, x: Instance, row: int) -> Term:
    if model.metric == "euclidean":
        return sqrt(squared_distance(model, x, row))
    return sum_differences(model.metric, model.compute_differences(x, row, model.is_scaled))


@define_quantity("Votes", "model", "object", "class", id="votes", bounds=(0, None))
def votes(model: KnnModel, x: Instance, c: str) -> Term:
    return model.count_votes(model.neighbours[x])[c]


@define_quantity(
    "Prediction", "model", "object", id="neighbour_mean", is_result=True, is_decimal=True
)
def neighbour_mean(model: KnnModel, x: Instance) -> Term:
    """Return the mean of a numeric target over the neighbours of `x`."""
    return model.build_mean(model.neighbours[x])


QUANTITY_TYPES = (*SCALING_QUANTITY_TYPES, squared_distance, distance, votes, neighbour_mean)


def build_neighbours_name(label: str) -> Name:
    return Name("Neighbours", (Label(label),))


def build_model(table: Table, options: KnnOptions, recorder: Recorder) -> KnnModel:
    if options.k > table.size:
        raise TracerError("knn.k_too_large", k=options.k, count=table.size)
    _require_numeric_columns(table, select_metric(table, options))
    model = KnnModel(table, options)
    if model.is_scaled:
        record_scaling(model, recorder)
    return model


def predict_instance(model: KnnModel, x: Instance, recorder: Recorder) -> str | Quantity | None:
    """Return the majority class of the k rows nearest to `x`, or their mean for a numeric target.

    An `x` with no values has no class.
    """
    is_numeric = model.table.target.is_numeric
    if not x.values:
        if is_numeric:
            raise TracerError("knn.nothing_given", object=x.label)
        return None
    rows = (
        model.search_index.find_nearest_rows(x, model.k)
        if recorder.is_quiet
        else _choose_neighbours(model, x, recorder)
    )
    if is_numeric:
        model.neighbours[x] = rows
        return recorder.record_quantity(neighbour_mean(model, x))
    recorder.record_lazily(lambda: (votes(model, x, c) for c in model.table.classes))
    return recorder.choose_largest(build_class_name(x), model.count_votes(rows), is_in_key=False)


def _choose_neighbours(model: KnnModel, x: Instance, recorder: Recorder) -> list[int]:
    """Return the k rows nearest to `x`, and record their distances and the choice of that set."""
    ranked_rows = model.search_index.find_nearest_rows(x, model.ranked_row_count)
    recorder.record_lazily(lambda: (distance(model, x, row) for row in sorted(ranked_rows)))
    recorder.record_event(RowsRanked(x.label, tuple(ranked_rows)))
    chosen = recorder.choose_smallest(
        build_neighbours_name(x.label),
        dict.fromkeys(_iterate_neighbour_sets(model, x, ranked_rows), 0),
    )
    model.neighbours[x] = list(map(int, chosen.members))
    return model.neighbours[x]


def _iterate_neighbour_sets(
    model: KnnModel, x: Instance, ranked_rows: Sequence[int]
) -> Iterator[SetValue]:
    """Yield the first k of `ranked_rows`, then the other sets that a tie at rank k allows."""
    kth_distance = distance(model, x, ranked_rows[model.k - 1]).value
    tied_rows = [row for row in ranked_rows if distance(model, x, row).value == kth_distance]
    nearer_rows = ranked_rows[: ranked_rows.index(tied_rows[0])]
    for selected_rows in islice(
        combinations(tied_rows, model.k - len(nearer_rows)), _MAX_TIED_SETS
    ):
        yield SetValue((*nearer_rows, *selected_rows))


def _require_numeric_columns(table: Table, metric: Metric) -> None:
    """Raise `TracerError` if `metric` needs numbers and `table` has no numeric column.

    Also raise if a column mixes numbers and text, since one mistyped number would silently make its
    column categorical.
    """
    if metric == "mismatches":
        return
    if not any(column.is_numeric for column in table.attributes):
        raise TracerError("knn.no_numbers", measure=metric)
    for column in table.attributes:
        values = (
            []
            if column.is_numeric
            else [column.values[code] for code in dict.fromkeys(column.codes)]
        )
        text_values = [value for value in values if parse_number(value) is None]
        if 0 < len(text_values) < len(values):
            row = column.codes.index(column.codes_by_value[text_values[0]]) + 1
            raise TracerError("knn.text_cell", column=column.name, row=row, value=text_values[0])

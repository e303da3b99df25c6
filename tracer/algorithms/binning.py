"""Binning, which sorts a column's values into bins of equal width or depth, and may smooth them."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import pairwise
from math import ceil
from typing import Annotated, Literal

from msgspec import Meta, structs

from tracer import limits
from tracer.algorithms.base import Algorithm, Difficulty
from tracer.algorithms.preprocessing.columns import (
    REQUIREMENTS,
    ColumnOptions,
    TableTransformed,
    TransformModel,
    format_stored_number,
    has_repeating_decimal,
    list_filled_rows,
)
from tracer.algorithms.vectors.columns import build_literal, get_cell, scale_to_integers
from tracer.algorithms.vectors.scaling import get_minimum_and_range, maximum, minimum
from tracer.errors import TracerError
from tracer.event_log.events import Conclusion, Finding
from tracer.event_log.recorder import Recorder
from tracer.formula.expressions import Term, evaluate_formula, sum_terms
from tracer.formula.names import Name, SetValue
from tracer.formula.quantities import define_quantity
from tracer.formula.rounding import round_for_display
from tracer.table.model import MISSING, Column, Table, take_items

Method = Literal["width", "depth"]
Smoothing = Literal["mean", "median", "boundary"]
Bins = list[list[int]]
"""The rows of each bin, by ascending value."""
BIN_SYMBOL, BIN_NUMBER_SYMBOL = "Bin", "BinNumber"
_MAX_BINS = 100


class BinOptions(ColumnOptions, frozen=True, kw_only=True):
    catalogue = "bin"

    bins: Annotated[int, Meta(ge=1, le=_MAX_BINS)] = 3
    method: Method = "width"
    smooth: Smoothing | None = None


class BinModel(TransformModel):
    def __init__(self, table: Table, options: BinOptions) -> None:
        super().__init__(table, options)
        self.bin_count, self.method, self.smoothing = options.bins, options.method, options.smooth
        self.bins: dict[str, Bins] = {}
        self.integers: dict[str, list[int]] = {}
        """For each column, its cells times its scale, by row number. Index 0 is unused."""
        self.scales: dict[str, int] = {}
        for A, column in self.columns.items():
            integers, self.scales[A] = scale_to_integers(column.values)
            self.integers[A] = [0, *take_items([*integers, 0], column.codes)]

    def sort_rows(self, A: str) -> list[int]:
        """Return the rows that have a value of `A`, by ascending value and then by row."""
        return sorted(list_filled_rows(self.columns[A]), key=self.integers[A].__getitem__)

    def get_literal(self, A: str, row: int) -> Term:
        return build_literal(get_cell(self.columns[A], row))

    def find_bin(self, A: str, row: int) -> int:
        """Return the number of the bin of `row`, or raise `LookupError` if its cell is missing."""
        return [number for number, rows in enumerate(self.bins[A], 1) if row in rows].pop()


def bin_table(table: Table, options: BinOptions, recorder: Recorder) -> BinModel:
    model = BinModel(table, options)
    for A in model.columns:
        limits.report_progress()
        # 1. Sort the values.
        rows = model.sort_rows(A)
        # 2. Divide them into bins of equal width, or of equal depth.
        if options.method == "width":
            for quantity_type in (minimum, maximum, width):
                recorder.record_quantity(model.get_quantity(quantity_type, A))
            for number in range(1, options.bins):
                recorder.record_quantity(model.get_quantity(edge, A, number))
            bins = split_by_width(model, A, rows)
        elif options.bins <= len(rows):
            bins = split_by_depth(rows, options.bins)
        else:
            raise TracerError("bin.too_many_bins", bins=options.bins, column=A, count=len(rows))
        model.bins[A] = record_bins(model, A, bins, recorder)
        # 3. Replace each value by its bin's mean, median or nearer boundary.
        if options.smooth and model.is_traced:
            for row in sorted(rows):
                recorder.record_quantity(smoothed(model, A, row))
    recorder.record_event(model.build_event({A: _build_column(model, A) for A in model.columns}))
    return model


def split_by_width(model: BinModel, A: str, rows: list[int]) -> Bins:
    """Return the sorted `rows` in the intervals [a, b) between the edges; the last is closed."""
    if len(model.columns[A].values) == 1:  # Every interval is the same point.
        return [rows, *([] for _ in range(model.bin_count - 1))]
    cuts = [
        bisect_left(rows, ceil(value * model.scales[A]), key=model.integers[A].__getitem__)
        for value in list_edges(model, A)[:-1]
    ]
    return [rows[start:end] for start, end in pairwise([*cuts, len(rows)])]


def split_by_depth(rows: list[int], bin_count: int) -> Bins:
    """Return the sorted `rows` in bins of equal size. The first bins take one more if necessary."""
    depth, remainder = divmod(len(rows), bin_count)
    cuts = [index * depth + min(index, remainder) for index in range(bin_count + 1)]
    return [rows[start:end] for start, end in pairwise(cuts)]


@define_quantity("Width", "model", "attribute", id="bin_width", bounds=(0, None), is_decimal=True)
def width(model: BinModel, A: str) -> Term:
    return (model.get_quantity(maximum, A) - model.get_quantity(minimum, A)) / model.bin_count


@define_quantity("Edge", "model", "attribute", "number", id="bin_edge", is_decimal=True)
def edge(model: BinModel, A: str, number: int) -> Term:
    """The value at which the bin `number` ends and the next begins."""
    step = model.get_quantity(width, A)
    return model.get_quantity(minimum, A) + (step if number == 1 else number * step)


@define_quantity("BinMean", "model", "attribute", "number", id="bin_mean", is_decimal=True)
def bin_mean(model: BinModel, A: str, number: int) -> Term:
    return _compute_mean(model, A, model.bins[A][number - 1])


@define_quantity("BinMedian", "model", "attribute", "number", id="bin_median", is_decimal=True)
def bin_median(model: BinModel, A: str, number: int) -> Term:
    """The middle value of the bin, or the mean of the middle two."""
    rows = model.bins[A][number - 1]
    return _compute_mean(model, A, rows[(len(rows) - 1) // 2 : len(rows) // 2 + 1])


@define_quantity(
    "Smoothed", "model", "attribute", "row", id="smoothed", is_result=True, is_decimal=True
)
def smoothed(model: BinModel, A: str, row: int) -> Term:
    return smooth_value(model, A, row, model.smoothing or "mean")


CENTER_TYPES = {"mean": bin_mean, "median": bin_median}


def smooth_value(model: BinModel, A: str, row: int, smoothing: Smoothing) -> Term:
    number = model.find_bin(A, row)
    if smoothing != "boundary":
        return model.get_quantity(CENTER_TYPES[smoothing], A, number)
    return model.get_literal(
        A, find_boundary_row(model.integers[A], model.bins[A][number - 1], row)
    )


def find_boundary_row(values: Sequence[int], rows: Sequence[int], row: int) -> int:
    """Return the first or the last of `rows`, whichever has the value nearer to that of `row`.

    A tie goes to the first, the lower boundary.
    """
    low, high = rows[0], rows[-1]
    return low if values[row] - values[low] <= values[high] - values[row] else high


def _compute_mean(model: BinModel, A: str, rows: list[int]) -> Term:
    total = (
        sum_terms(model.get_literal(A, row) for row in rows)
        if model.is_traced
        else build_literal(Fraction(sum(take_items(model.integers[A], rows)), model.scales[A]))
    )
    return total if len(rows) == 1 else total / len(rows)


def list_edges(model: BinModel, A: str) -> list[Fraction]:
    """Return the minimum of `A`, the edges between its bins of equal width, and its maximum."""
    low, spread = get_minimum_and_range(model, A)
    inner_edges = (model.get_quantity(edge, A, number) for number in range(1, model.bin_count))
    return [low, *(Fraction(str(quantity.value)) for quantity in inner_edges), low + spread]


def build_bin_name(A: str, number: int) -> Name:
    return Name(BIN_SYMBOL, (A, number))


def record_bins(model: BinModel, A: str, bins: Bins, recorder: Recorder) -> Bins:
    """Record and return `bins`. Each row's bin is a choice, which marking can override."""
    if model.is_traced and not recorder.is_quiet:
        numbers, rows = range(1, len(bins) + 1), model.sort_rows(A)
        choices = {
            row: recorder.choose_largest(
                Name(BIN_NUMBER_SYMBOL, (A, row)),
                {number: int(row in bins[number - 1]) for number in numbers},
                is_in_key=False,
            )
            for row in rows
        }
        bins = [[row for row in rows if choices[row] == number] for number in numbers]
    event_type = Finding if model.smoothing and model.is_traced else Conclusion
    for number, rows in enumerate(bins, 1):
        recorder.record_event(event_type(build_bin_name(A, number), SetValue(tuple(sorted(rows)))))
    return bins


def _build_column(model: BinModel, A: str) -> Column:
    """Return the column `A` with each value smoothed, or else replaced by its bin's interval."""
    column, bins = model.columns[A], model.bins[A]
    codes_by_text: dict[str, int] = {}
    codes = [MISSING] * model.table.size
    for number, rows in enumerate(bins, 1):
        get_text = _create_cell_formatter(model, A, number) if rows else str
        for row in rows:
            codes[row - 1] = codes_by_text.setdefault(get_text(row), len(codes_by_text))
    new_column = Column(A, tuple(codes_by_text), codes)
    if model.smoothing:
        return structs.replace(new_column, is_numeric=True, unit=column.unit)
    return new_column


def _create_cell_formatter(model: BinModel, A: str, number: int) -> Callable[[int], str]:
    """Return a function from a row of the bin `number` to its cell in the resulting table."""
    column, rows = model.columns[A], model.bins[A][number - 1]
    if model.smoothing == "boundary":
        return lambda row: get_cell(column, find_boundary_row(model.integers[A], rows, row))
    if model.smoothing:
        center = CENTER_TYPES[model.smoothing].define(model, A, number)
        text = format_stored_number(evaluate_formula(center))
    elif model.method == "depth" or len(column.values) == 1:
        text = f"[{get_cell(column, rows[0])}, {get_cell(column, rows[-1])}]"
    else:
        # A few more decimals than the data has keep every value on its side of a rounded edge.
        digits = len(str(model.scales[A])) + len(str(model.bin_count))
        edges = list_edges(model, A)[number - 1 : number + 1]
        low, high = (format_stored_number(round_for_display(value, digits)) for value in edges)
        text = f"[{low}, {high}{']' if number == model.bin_count else ')'}"
    return lambda row: text


ALGORITHM = Algorithm(
    name="bin",
    title="bin.title",
    learn=bin_table,
    predict=None,
    options=BinOptions,
    requirements=REQUIREMENTS,
    events=(TableTransformed,),
    quantity_types=(minimum, maximum, width, edge, bin_mean, bin_median, smoothed),
    view="binning",
    measure_difficulty=lambda model, options: Difficulty(
        has_awkward_numbers=options.method == "width"
        and has_repeating_decimal([model.get_quantity(width, A) for A in model.columns]),
        is_trivial=not all(all(bins) for bins in model.bins.values()),
    ),
)

"""Normalization, which rescales each numeric column: min-max, z-score or decimal scaling."""

from collections import Counter
from collections.abc import Sequence
from decimal import Decimal, localcontext
from fractions import Fraction
from typing import Literal

from tracer import limits
from tracer.algorithms.base import Algorithm, Difficulty
from tracer.algorithms.preprocessing.columns import (
    REQUIREMENTS,
    ColumnOptions,
    TableTransformed,
    TransformModel,
    has_repeating_decimal,
    list_filled_rows,
    replace_values,
)
from tracer.algorithms.vectors.columns import build_literal, get_cell, scale_to_integers
from tracer.algorithms.vectors.parameters import parse_numbers
from tracer.algorithms.vectors.scaling import maximum, minimum
from tracer.errors import TracerError
from tracer.event_log.recorder import Recorder
from tracer.formula.exact import convert_to_decimal
from tracer.formula.expressions import Number, Term, sqrt, sum_terms
from tracer.formula.quantities import Quantity, QuantityType, define_quantity
from tracer.table.model import MISSING, Column, Table

Method = Literal["min-max", "z-score", "decimal"]
_PRECISION = 60


class NormalizeOptions(ColumnOptions, frozen=True, kw_only=True):
    catalogue = "normalize"

    method: Method = "min-max"
    range: str | None = None
    variance: Literal["population", "sample"] | None = None


class NormalizeModel(TransformModel):
    def __init__(self, table: Table, options: NormalizeOptions) -> None:
        super().__init__(table, options)
        self.method, self.new_range = options.method, parse_range(options)
        self.is_sample = options.variance == "sample"
        if options.variance and options.method != "z-score":
            raise TracerError("normalize.other_method", option="--variance", method="z-score")

    def get_statistics(self, A: str, method: Method | None = None) -> list[Quantity]:
        """Return the statistics of `A` that `method` uses, by default the model's method."""
        types = STATISTIC_TYPES[method or self.method]
        return [self.get_quantity(quantity_type, A) for quantity_type in types]


def normalize_table(table: Table, options: NormalizeOptions, recorder: Recorder) -> NormalizeModel:
    model = NormalizeModel(table, options)
    new_columns = {}
    for A, column in model.columns.items():
        limits.report_progress()
        # 1. Compute the column's statistics.
        statistics = list(map(recorder.record_quantity, model.get_statistics(A)))
        # 2. Rescale each value by them.
        for row in list_filled_rows(column) if model.is_traced else ():
            recorder.record_quantity(normalized(model, A, row))
        new_columns[A] = _rescale_column(model, column, statistics)
    recorder.record_event(model.build_event(new_columns))
    return model


def rescale_value(
    method: Method, v: Term, statistics: Sequence[Term], new_range: Sequence[Term] = ()
) -> Term:
    """Return `v` normalized by `method`. Min-max maps to `new_range`, or else to [0, 1]."""
    match method, statistics:
        case "min-max", (low, high) if new_range:
            new_low, new_high = new_range
            return (v - low) / (high - low) * (new_high - new_low) + new_low
        case "min-max", (low, high):
            return (v - low) / (high - low)
        case "z-score", (average, deviation):
            return (v - average) / deviation
    return v / 10 ** statistics[0]


@define_quantity("Mean", "model", "attribute", id="column_mean", is_result=True, is_decimal=True)
def mean(model: NormalizeModel, A: str) -> Term:
    column = model.columns[A]
    if not model.is_traced:
        count, total, _ = _sum_powers(column)
        return build_literal(total) / count
    values = list_literals(column)
    return sum_terms(values) / len(values)


@define_quantity(
    "Variance", "model", "attribute", id="column_variance", bounds=(0, None), is_decimal=True
)
def variance(model: NormalizeModel, A: str) -> Term:
    return compute_variance(model, A, model.is_sample)


def compute_variance(model: NormalizeModel, A: str, is_sample: bool) -> Term:
    """Return the mean squared deviation of `A`, with the divisor n − 1 if `is_sample`."""
    count, total, square_total = _sum_powers(model.columns[A])
    average = model.get_quantity(mean, A)
    squared_deviations = (
        sum_terms((v - average) ** 2 for v in list_literals(model.columns[A]))
        if model.is_traced
        else build_literal(square_total - total**2 / count)
    )
    return squared_deviations / max(count - is_sample, 1)


@define_quantity(
    "SD", "model", "attribute", id="column_sd", bounds=(0, None), is_result=True, is_decimal=True
)
def standard_deviation(model: NormalizeModel, A: str) -> Term:
    return sqrt(model.get_quantity(variance, A))


@define_quantity("Exponent", "model", "attribute", id="decimal_exponent", is_result=True)
def exponent(model: NormalizeModel, A: str) -> Term:
    """The least j ≥ 0 for which every |v| / 10^j is less than 1."""
    largest = max(Decimal(value).copy_abs() for value in model.columns[A].values)
    return Number(largest.adjusted() + 1 if largest >= 1 else 0)


@define_quantity(
    "Normalized", "model", "attribute", "row", id="normalized", is_result=True, is_decimal=True
)
def normalized(model: NormalizeModel, A: str, row: int) -> Term:
    column, new_range = model.columns[A], list(map(build_literal, model.new_range))
    if is_degenerate(model.method, column):
        return new_range[0] if new_range else 0
    v = build_literal(get_cell(column, row))
    return rescale_value(model.method, v, model.get_statistics(A), new_range)


STATISTIC_TYPES: dict[Method, tuple[QuantityType, ...]] = {
    "min-max": (minimum, maximum),
    "z-score": (mean, standard_deviation),
    "decimal": (exponent,),
}


def is_degenerate(method: Method, column: Column) -> bool:
    """Return whether `method` would divide by zero, because `column` is constant."""
    return method != "decimal" and len(column.values) == 1


def list_literals(column: Column) -> list[Number]:
    return [build_literal(get_cell(column, row)) for row in list_filled_rows(column)]


def parse_range(options: NormalizeOptions) -> list[Fraction]:
    """Return the two ends of the option `range`, or [] for the default of 0 and 1."""
    if options.range is None:
        return []
    if options.method != "min-max":
        raise TracerError("normalize.other_method", option="--range", method="min-max")
    ends = parse_numbers(options.range.replace("..", " "), 2, "--range", "normalize.range_size")
    if ends[0] >= ends[1]:
        raise TracerError("normalize.range_order", value=options.range)
    return [] if ends == [0, 1] else ends


def _sum_powers(column: Column) -> tuple[int, Fraction, Fraction]:
    """Return the number of values in `column`, their sum, and the sum of their squares."""
    integers, scale = scale_to_integers(column.values)
    counts = Counter(column.codes)
    del counts[MISSING]
    total = sum(count * integers[code] for code, count in counts.items())
    square_total = sum(count * integers[code] ** 2 for code, count in counts.items())
    return counts.total(), Fraction(total, scale), Fraction(square_total, scale**2)


def _rescale_column(model: NormalizeModel, column: Column, statistics: list[Quantity]) -> Column:
    """Return `column` normalized. Each distinct value is computed once, in 60-digit decimals."""
    numbers = [convert_to_decimal(statistic.value) for statistic in statistics]
    new_range = list(map(convert_to_decimal, model.new_range))
    if is_degenerate(model.method, column):
        return replace_values(column, new_range[:1] or [Decimal(0)])
    with localcontext(prec=_PRECISION):
        values = [
            rescale_value(model.method, Decimal(v), numbers, new_range) for v in column.values
        ]
    return replace_values(column, values)


ALGORITHM = Algorithm(
    name="normalize",
    title="normalize.title",
    learn=normalize_table,
    predict=None,
    options=NormalizeOptions,
    requirements=REQUIREMENTS,
    events=(TableTransformed,),
    quantity_types=(minimum, maximum, mean, variance, standard_deviation, exponent, normalized),
    view="normalize",
    measure_difficulty=lambda model, options: Difficulty(
        has_awkward_numbers=has_repeating_decimal(
            [model.get_statistics(A)[0] for A in model.columns]
        )
    ),
    hand_row_counts=range(5, 9),
)

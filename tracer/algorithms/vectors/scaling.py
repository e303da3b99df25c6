"""Min-max scaling, which maps each attribute's training values to [0, 1]."""

from decimal import Decimal
from fractions import Fraction

from tracer.algorithms.vectors.columns import MAX_TRACED_ROWS, CachingModel, build_literal, get_cell
from tracer.event_log.recorder import Recorder
from tracer.formula.expressions import Term
from tracer.formula.quantities import define_quantity
from tracer.table.model import Instance


@define_quantity("Min", "model", "attribute", id="lowest", is_result=True, is_decimal=True)
def minimum(model: CachingModel, A: str) -> Term:
    return build_literal(min(model.table.attributes_by_name[A].values, key=Decimal))


@define_quantity("Max", "model", "attribute", id="highest", is_result=True, is_decimal=True)
def maximum(model: CachingModel, A: str) -> Term:
    return build_literal(max(model.table.attributes_by_name[A].values, key=Decimal))


@define_quantity("Scaled", "model", "row", "attribute", id="scaled_cell", is_decimal=True)
def scaled_cell(model: CachingModel, row: int, A: str) -> Term:
    return _scale_value(model, A, get_cell(model.table.attributes_by_name[A], row))


@define_quantity(
    "Scaled", "model", "object", "attribute", id="scaled_value", aliases=("x′",), is_decimal=True
)
def scaled_value(model: CachingModel, x: Instance, A: str) -> Term:
    return _scale_value(model, A, x.values[A])


SCALING_QUANTITY_TYPES = (minimum, maximum, scaled_cell, scaled_value)


def _scale_value(model: CachingModel, A: str, value: str) -> Term:
    """Return (`value` − minimum) / range for attribute `A`, or 0 if `A` is constant."""
    low, high = model.get_quantity(minimum, A), model.get_quantity(maximum, A)
    return (build_literal(value) - low) / (high - low) if low.value != high.value else 0


def get_minimum_and_range(model: CachingModel, A: str) -> tuple[Fraction, Fraction]:
    """Return the minimum of attribute `A`, and its range."""
    low, high = (model.get_quantity(bound, A).value for bound in (minimum, maximum))
    assert isinstance(low, (int, Fraction)) and isinstance(high, (int, Fraction))
    return Fraction(low), Fraction(high - low)


def record_scaling(model: CachingModel, recorder: Recorder) -> None:
    numeric_attributes = [column.name for column in model.table.attributes if column.is_numeric]
    for A in numeric_attributes:
        recorder.record_quantity(model.get_quantity(minimum, A))
        recorder.record_quantity(model.get_quantity(maximum, A))
    rows = range(1, model.table.size + 1) if model.table.size <= MAX_TRACED_ROWS else ()
    recorder.record_lazily(
        lambda: (
            model.get_quantity(scaled_cell, row, A) for row in rows for A in numeric_attributes
        )
    )

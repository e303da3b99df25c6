"""The support vectors, their multipliers, and the decision function f(x) = w · x + b."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property

from tracer.algorithms.base import Difficulty
from tracer.algorithms.svm.active_set import InseparableError, find_active_set
from tracer.algorithms.vectors.columns import (
    MAX_TRACED_ROWS,
    CachingModel,
    build_literal,
    get_cell,
    require_every_value,
    scale_to_integers,
)
from tracer.algorithms.vectors.neuron import weighted_sum
from tracer.algorithms.vectors.parameters import find_binary_positive
from tracer.errors import TracerError
from tracer.event_log.events import Conclusion, Event, LogEntry
from tracer.event_log.recorder import Recorder
from tracer.formula import exact
from tracer.formula.expressions import Number, Term, sqrt, sum_terms
from tracer.formula.names import Name, SetValue
from tracer.formula.quantities import TIE_TOLERANCE, define_quantity
from tracer.options import Options
from tracer.table.model import Instance, Table, take_items

SUPPORT_VECTORS = Name("SupportVectors")
MAX_DIMENSIONS = 30
"""The limit on the smaller of the row and attribute counts, which bounds the system's size."""
_MAX_HAND_DENOMINATOR = 10


class SvmOptions(Options, frozen=True, kw_only=True):
    catalogue = "svm"

    positive: str | None = None


class MarginFound(Event, frozen=True, tag="margin_found"):
    """The classes with y = +1 and y = −1, and the rows on the margin whose multiplier is 0."""

    is_result = True

    positive: str
    negative: str
    other_margin_rows: tuple[int, ...]


class SvmModel(CachingModel):
    """The optimal multipliers of a table. Raises `InseparableError` if there are none."""

    def __init__(self, table: Table, positive: str) -> None:
        super().__init__(table)
        self.positive, self.negative = sorted(table.classes, key=positive.__ne__)
        self.signs = take_items(
            [1 if c == positive else -1 for c in table.classes], table.target.codes
        )
        points, scale = _scale_rows_to_integers(table)
        self.active_set, margin_indices = find_active_set(points, self.signs)
        self.margin_rows = [index + 1 for index in margin_indices]
        coefficients = zip(self.active_set.indices, self.active_set.solve_system()[1:], strict=True)
        self.multipliers = {
            index + 1: Fraction(abs(coefficient) * scale**2, self.active_set.determinant)
            for index, coefficient in sorted(coefficients)
            if coefficient
        }
        """The positive multipliers, by row number."""

    def get_sign(self, row: int) -> Number:
        return Number(self.signs[row - 1])

    def get_inputs(self, row: int) -> list[Term]:
        return [build_literal(get_cell(column, row)) for column in self.table.attributes]

    def get_weights(self) -> list[Term]:
        return [self.get_quantity(weight, A) for A in self.table.attributes_by_name]

    def build_decision_value(self, inputs: Sequence[Term]) -> Term:
        """Return the formula w · `inputs` + b."""
        return weighted_sum(self.get_weights(), inputs) + self.get_quantity(bias)

    @cached_property
    def float_parameters(self) -> tuple[list[float], float]:
        return list(map(float, self.get_weights())), float(self.get_quantity(bias))


def _scale_rows_to_integers(table: Table) -> tuple[list[tuple[int, ...]], int]:
    """Return the rows of `table` as integers, and the one power of ten that scales every cell."""
    scaled_values = [scale_to_integers(column.values) for column in table.attributes]
    scale = max(column_scale for _, column_scale in scaled_values)
    columns = (
        take_items([integer * (scale // column_scale) for integer in integers], column.codes)
        for column, (integers, column_scale) in zip(table.attributes, scaled_values, strict=True)
    )
    return list(zip(*columns, strict=True)), scale


@define_quantity("Dot", "model", "row", "row", id="svm_dot", shown_as="figure", is_decimal=True)
def dot_product(model: SvmModel, row: int, other_row: int) -> Term:
    return weighted_sum(model.get_inputs(row), model.get_inputs(other_row))


@define_quantity("Alpha", "model", "row", id="svm_alpha")
def multiplier(model: SvmModel, row: int) -> Term:
    """Return the Lagrange multiplier of `row`, which is 0 unless it is a support vector."""
    if not 0 < row <= model.table.size:
        raise IndexError(row)
    value = model.multipliers.get(row, Fraction(0))
    return Number(value.numerator if value.is_integer() else value)


@define_quantity("Weight", "model", "attribute", id="svm_weight", aliases=("W",), is_result=True)
def weight(model: SvmModel, A: str) -> Term:
    """Return the component `A` of w = Σ αᵢyᵢxᵢ."""
    column = model.table.attributes_by_name[A]
    return sum_terms(
        model.get_quantity(multiplier, i) * model.get_sign(i) * build_literal(get_cell(column, i))
        for i in model.multipliers
    )


@define_quantity("Bias", "model", id="svm_bias", aliases=("B",), is_result=True)
def bias(model: SvmModel) -> Term:
    """Return b = y − w · x for the first support vector."""
    row = min(model.multipliers)
    return model.get_sign(row) - weighted_sum(model.get_weights(), model.get_inputs(row))


@define_quantity("Constraint", "model", "row", id="svm_constraint")
def constraint(model: SvmModel, row: int) -> Term:
    """Return y(w · x + b) for `row`, which is 1 on the margin and larger outside it."""
    return model.get_sign(row) * model.build_decision_value(model.get_inputs(row))


@define_quantity("Norm", "model", id="svm_norm", bounds=(0, None), is_decimal=True)
def norm(model: SvmModel) -> Term:
    return sqrt(sum_terms(w**2 for w in model.get_weights()))


@define_quantity(
    "Margin", "model", id="svm_margin", bounds=(0, None), is_decimal=True, is_result=True
)
def margin(model: SvmModel) -> Term:
    """Return 2/‖w‖, the distance between the hyperplanes f(x) = 1 and f(x) = −1."""
    return 2 / model.get_quantity(norm)


@define_quantity("Score", "model", "object", id="svm_score", aliases=("F",))
def decision_value(model: SvmModel, x: Instance) -> Term:
    inputs = [build_literal(x.values[A]) for A in model.table.attributes_by_name]
    return model.build_decision_value(inputs)


QUANTITY_TYPES = (dot_product, multiplier, weight, bias, constraint, norm, margin, decision_value)


def train_svm(table: Table, options: SvmOptions, recorder: Recorder) -> SvmModel:
    """Return the model with the widest margin for `table`; raise `TracerError` if none exists."""
    _validate_table(table)
    try:
        model = SvmModel(table, find_binary_positive(table, options.positive) or table.classes[0])
    except InseparableError as error:
        raise _build_inseparable_error(table, error.indices) from None
    other_rows = tuple(row for row in model.margin_rows if row not in model.multipliers)
    recorder.record_event(MarginFound(model.positive, model.negative, other_rows))
    recorder.record_event(Conclusion(SUPPORT_VECTORS, SetValue(tuple(model.multipliers))))
    recorder.record_lazily(_trace_system, model)
    for quantity in (*model.get_weights(), model.get_quantity(bias)):
        recorder.record_quantity(quantity)
    rows = range(1, table.size + 1) if table.size <= MAX_TRACED_ROWS else model.multipliers
    recorder.record_lazily(lambda: (constraint(model, row) for row in rows))
    recorder.record_quantity(model.get_quantity(margin))
    return model


def _trace_system(model: SvmModel) -> Iterator[LogEntry]:
    rows = model.multipliers
    yield from (dot_product(model, i, j) for i in rows for j in rows if i <= j)
    yield from (model.get_quantity(multiplier, row) for row in rows)


def _validate_table(table: Table) -> None:
    if len(table.classes) == 1:
        raise TracerError("svm.single_class", column=table.target.name, label=table.classes[0])
    if len(table.classes) > 2:
        raise TracerError("svm.many_classes", column=table.target.name, count=len(table.classes))
    if min(table.size, len(table.attributes)) > MAX_DIMENSIONS:
        raise TracerError("svm.many_attributes", count=len(table.attributes), most=MAX_DIMENSIONS)


def _build_inseparable_error(table: Table, indices: Sequence[int]) -> TracerError:
    """Return the error for the rows at `indices`, whose two classes' convex hulls intersect."""
    inner, outer = sorted(
        ([i for i in indices if table.target.codes[i] == code] for code in (0, 1)), key=len
    )
    key = "overlap" if inner[1:] else "enclosed_row" if outer[1:] else "equal_rows"
    return TracerError(
        "svm.no_separation",
        reason=TracerError(
            f"svm.{key}",
            rows=[index + 1 for index in inner],
            label=table.target.get_cell(inner[0]),
            other_rows=[index + 1 for index in outer],
            other_label=table.target.get_cell(outer[0]),
        ),
    )


def classify_instance(model: SvmModel, x: Instance, recorder: Recorder) -> str:
    """Return the positive class if f(`x`) ≥ 0, and otherwise the negative one."""
    require_every_value(x, model.table)
    value = recorder.record_quantity(decision_value(model, x)).value
    return model.positive if exact.compare_values(value, 0) >= 0 else model.negative


def predict_fast(model: SvmModel, x: Instance) -> str | None:
    """Return the class of `x` in floating point, or None if `x` is too near the boundary."""
    require_every_value(x, model.table)
    weights, intercept = model.float_parameters
    inputs = (float(x.values[A]) for A in model.table.attributes_by_name)
    terms = [intercept, *(w * value for w, value in zip(weights, inputs, strict=True))]
    if abs(sum(terms)) <= TIE_TOLERANCE * sum(map(abs, terms)):
        return None
    return model.positive if sum(terms) > 0 else model.negative


def measure_difficulty(model: SvmModel, options: SvmOptions) -> Difficulty:
    """Require unique multipliers, small denominators in w and b, and no object on the boundary.

    The denominators are relative to the cells' resolution, so that the unit doesn't matter.
    """
    resolution = _scale_rows_to_integers(model.table)[1]
    parameters: list[Term] = [
        *(w.value for w in model.get_weights()),
        model.get_quantity(bias).value,
    ]
    return Difficulty(
        suits_hand_calculation=len(model.margin_rows) == len(model.multipliers)
        and all(value.denominator <= _MAX_HAND_DENOMINATOR * resolution for value in parameters)
        and all(decision_value(model, x).value for x in model.table.objects)
    )

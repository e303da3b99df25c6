"""Faulty methods of the SVM, causes of wrong support vectors, and follow-through for classes."""

from decimal import Decimal

from tracer.algorithms.base import build_class_name
from tracer.algorithms.svm.algorithm import (
    SUPPORT_VECTORS,
    SvmModel,
    bias,
    decision_value,
    margin,
    multiplier,
    norm,
    weight,
)
from tracer.algorithms.vectors.columns import build_literal, get_cell
from tracer.algorithms.vectors.neuron import weighted_sum
from tracer.formula.exact import convert_to_decimal
from tracer.formula.expressions import Term, sqrt, sum_terms
from tracer.formula.names import Answer, Name, SetValue
from tracer.formula.quantities import Quantity
from tracer.marking.rules import FaultyMethods, StudentValue
from tracer.table.model import Instance

FAULTY_METHODS = FaultyMethods()


@FAULTY_METHODS.register(weight, "svm.mistake_no_labels")
def omit_labels(model: SvmModel, A: str) -> Term:
    column = model.table.attributes_by_name[A]
    return sum_terms(
        multiplier(model, row) * build_literal(get_cell(column, row)) for row in model.multipliers
    )


@FAULTY_METHODS.register(weight, "svm.mistake_labels_reversed")
def negate_weight(model: SvmModel, A: str) -> Term:
    return -weight.define(model, A)


def _compute_projection(model: SvmModel, row: int) -> Term:
    return weighted_sum(model.get_weights(), model.get_inputs(row))


@FAULTY_METHODS.register(bias, "svm.mistake_bias_without_label")
def omit_label_from_bias(model: SvmModel) -> Term:
    return [-_compute_projection(model, row) for row in model.multipliers]


@FAULTY_METHODS.register(bias, "svm.mistake_bias_wrong_label")
def use_other_label(model: SvmModel) -> Term:
    return [-model.get_sign(row) - _compute_projection(model, row) for row in model.multipliers]


@FAULTY_METHODS.register(margin, "svm.mistake_half_margin")
def halve_margin(model: SvmModel) -> Term:
    return 1 / model.get_quantity(norm)


@FAULTY_METHODS.register(norm, "svm.mistake_squared_norm")
def omit_square_root(model: SvmModel) -> Term:
    return sum_terms(w**2 for w in model.get_weights())


@FAULTY_METHODS.register(norm, "svm.mistake_norm_with_bias")
def include_bias_in_norm(model: SvmModel) -> Term:
    return sqrt(sum_terms(w**2 for w in (*model.get_weights(), model.get_quantity(bias))))


@FAULTY_METHODS.register(decision_value, "svm.mistake_without_bias")
def omit_bias(model: SvmModel, x: Instance) -> Term:
    inputs = (build_literal(x.values[A]) for A in model.table.attributes_by_name)
    return weighted_sum(model.get_weights(), inputs)


def diagnose_answer(model: SvmModel, name: Name, answer: Answer) -> str | None:
    if name != SUPPORT_VECTORS or not isinstance(answer, SetValue):
        return None
    is_on_margin = set(answer.members) <= set(model.margin_rows)
    return "svm.mistake_too_few_vectors" if is_on_margin else "svm.mistake_outside_margin"


def derive_answer(model: SvmModel, name: Name, get_student_value: StudentValue) -> Answer:
    """Derive the class of an instance from the student's f(x), or else from their w and b."""
    x = next((x for x in model.table.objects if name == build_class_name(x)), None)
    if x is None:
        return None

    def get_value(quantity: Quantity) -> Decimal:
        submitted = get_student_value(quantity.name)
        return submitted if isinstance(submitted, Decimal) else convert_to_decimal(quantity.value)

    value = get_student_value(decision_value(model, x).name)
    if not isinstance(value, Decimal):
        inputs = (Decimal(x.values[A]) for A in model.table.attributes_by_name)
        value = weighted_sum(map(get_value, model.get_weights()), inputs) + get_value(bias(model))
    return model.positive if value >= 0 else model.negative

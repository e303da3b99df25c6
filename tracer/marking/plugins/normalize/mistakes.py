"""Faulty methods for a column's statistics and its normalized values."""

from tracer.algorithms.normalize import (
    STATISTIC_TYPES,
    NormalizeModel,
    compute_variance,
    exponent,
    normalized,
    rescale_value,
    standard_deviation,
    variance,
)
from tracer.algorithms.vectors.columns import build_literal, get_cell
from tracer.formula.expressions import Term
from tracer.marking.rules import FaultyMethods

FAULTY_METHODS = FaultyMethods()


def _get_value(model: NormalizeModel, A: str, row: int) -> Term:
    return build_literal(get_cell(model.columns[A], row))


@FAULTY_METHODS.register(variance, "normalize.mistake_divisor")
def use_other_divisor(model: NormalizeModel, A: str) -> Term:
    return compute_variance(model, A, not model.is_sample)


@FAULTY_METHODS.register(standard_deviation, "normalize.mistake_no_root")
def omit_square_root(model: NormalizeModel, A: str) -> Term:
    return model.get_quantity(variance, A)


@FAULTY_METHODS.register(exponent, "normalize.mistake_exponent")
def use_smaller_exponent(model: NormalizeModel, A: str) -> Term:
    return exponent.define(model, A) - 1


@FAULTY_METHODS.register(normalized, "normalize.mistake_range_ignored")
def ignore_range(model: NormalizeModel, A: str, row: int) -> Term:
    v = _get_value(model, A, row)
    return rescale_value("min-max", v, model.get_statistics(A)) if model.new_range else None


@FAULTY_METHODS.register(normalized, "normalize.mistake_offset_omitted")
def omit_offset(model: NormalizeModel, A: str, row: int) -> Term:
    if not model.new_range:
        return None
    return ignore_range(model, A, row) * build_literal(model.new_range[1] - model.new_range[0])


@FAULTY_METHODS.register(normalized, "normalize.mistake_divided_by_max")
def divide_by_maximum(model: NormalizeModel, A: str, row: int) -> Term:
    if model.method != "min-max":
        return None
    low, high = model.get_statistics(A)
    return (_get_value(model, A, row) - low) / high


@FAULTY_METHODS.register(normalized, "normalize.mistake_not_shifted")
def omit_subtraction(model: NormalizeModel, A: str, row: int) -> Term:
    if model.method == "decimal":
        return None
    first, second = model.get_statistics(A)
    return _get_value(model, A, row) / (second - first if model.method == "min-max" else second)


@FAULTY_METHODS.register(normalized, "normalize.mistake_sign")
def reverse_subtraction(model: NormalizeModel, A: str, row: int) -> Term:
    return -normalized.define(model, A, row) if model.method == "z-score" else None


@FAULTY_METHODS.register(normalized, "normalize.mistake_other_method")
def use_other_method(model: NormalizeModel, A: str, row: int) -> Term:
    return [
        rescale_value(method, _get_value(model, A, row), model.get_statistics(A, method))
        for method in STATISTIC_TYPES
        if method != model.method
    ]

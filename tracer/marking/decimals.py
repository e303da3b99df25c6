"""Evaluating a student's formula in decimal arithmetic of bounded precision."""

import math
from collections.abc import Callable
from decimal import MIN_EMIN, Context, Decimal, Overflow
from functools import reduce
from typing import Any

from tracer.errors import TracerError
from tracer.formula import exact
from tracer.formula.expressions import Formula, Number, Operation, fold_formula

_CONTEXT = Context(prec=34, Emin=MIN_EMIN, Emax=9_999)
_LN2 = _CONTEXT.ln(2)
ZERO = Decimal(0)


def _log2(x: Decimal) -> Decimal:
    if not x:
        return ZERO  # By the convention 0 · log₂0 = 0.
    approximation = float(x)
    return (
        Decimal(repr(math.log2(approximation)))
        if 0 < approximation < math.inf
        else _CONTEXT.ln(x) / _LN2
    )


OPERATORS: dict[str, Callable[..., Decimal]] = {
    "sum": lambda *terms: reduce(_CONTEXT.add, terms),
    "negate": _CONTEXT.minus,
    "product": lambda *factors: reduce(_CONTEXT.multiply, factors),
    "ratio": _CONTEXT.divide,
    "power": lambda base, exponent: _CONTEXT.power(_CONTEXT.plus(base), _CONTEXT.plus(exponent)),
    "log2": lambda x: _log2(_CONTEXT.plus(x)),
    "ln": lambda x: _CONTEXT.ln(_CONTEXT.plus(x)) if x else ZERO,
    "log10": lambda x: _CONTEXT.log10(_CONTEXT.plus(x)) if x else ZERO,
    "exp": lambda x: _CONTEXT.exp(_CONTEXT.plus(x)),
    "sqrt": _CONTEXT.sqrt,
    "abs": _CONTEXT.abs,
    "min": lambda *values: min(values),
    "max": lambda *values: max(values),
    "pi": lambda: Decimal(repr(math.pi)),
}


def get_true_value(leaf: Any) -> Decimal:
    if isinstance(leaf, Number) and isinstance(leaf.literal, Decimal):
        return leaf.literal
    return exact.convert_to_decimal(leaf.value)


def evaluate_decimal(
    formula: Formula, evaluate_leaf: Callable[[Any], Decimal] = get_true_value
) -> Decimal:
    """Return the value of `formula` to 34 digits, which bounds the time of any arithmetic."""
    try:
        value = _CONTEXT.plus(fold_formula(formula, evaluate_leaf, OPERATORS))
    except Overflow:
        raise TracerError("marking.too_large") from None
    except ArithmeticError, ValueError:
        raise TracerError("marking.no_value_of_working") from None
    if not value.is_finite():
        raise TracerError("marking.no_value_of_working")
    return value


def replace_leaves(node: Formula, replace_leaf: Callable[[Any], Formula]) -> Formula:
    if isinstance(node, Operation):
        return Operation(
            node.operator, tuple(replace_leaves(operand, replace_leaf) for operand in node.operands)
        )
    return replace_leaf(node)

"""Conversion of a formula to a sympy expression."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

import sympy

from tracer.formula.expressions import Formula, Number, fold_formula
from tracer.formula.quantities import Quantity

_OPERATIONS: dict[str, Callable[..., Any]] = {
    "sum": sympy.Add,
    "negate": lambda x: -x,
    "product": sympy.Mul,
    "ratio": lambda a, b: a / b,
    "power": sympy.Pow,
    "log2": lambda x: sympy.log(x, 2) if x else sympy.Integer(0),
    "ln": sympy.log,
    "log10": lambda x: sympy.log(x, 10),
    "exp": sympy.exp,
    "sqrt": sympy.sqrt,
    "abs": sympy.Abs,
    "min": sympy.Min,
    "max": sympy.Max,
    "pi": lambda: sympy.pi,
}


def symbolic(formula: Formula) -> Any:
    return fold_formula(formula, _convert_leaf, _OPERATIONS)


def _convert_leaf(leaf: Quantity | Number) -> Any:
    if isinstance(leaf, Quantity):
        return symbolic(leaf.formula)
    if isinstance(leaf.literal, float):
        return sympy.Float(leaf.literal)
    return sympy.Rational(*Fraction(leaf.literal).as_integer_ratio())

"""Expression trees. The same Python expression builds a tree, or evaluates numbers or arrays."""

import math
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from functools import reduce
from operator import add
from typing import Any, Literal

from tracer.formula import exact
from tracer.formula.exact import Exact

Term = Any
"""A Formula, a plain number or a numpy array."""


class Formula:
    __slots__ = ()

    def __add__(self, other: Term) -> Formula:
        return Operation("sum", (*_flatten_operands("sum", self), convert_to_formula(other)))

    def __radd__(self, other: Term) -> Formula:
        return convert_to_formula(other) + self

    def __neg__(self) -> Formula:
        return Operation("negate", (self,))

    def __sub__(self, other: Term) -> Formula:
        return self + -convert_to_formula(other)

    def __rsub__(self, other: Term) -> Formula:
        return convert_to_formula(other) - self

    def __mul__(self, other: Term) -> Formula:
        return Operation(
            "product", (*_flatten_operands("product", self), convert_to_formula(other))
        )

    def __rmul__(self, other: Term) -> Formula:
        return convert_to_formula(other) * self

    def __truediv__(self, other: Term) -> Formula:
        return Operation("ratio", (self, convert_to_formula(other)))

    def __rtruediv__(self, other: Term) -> Formula:
        return convert_to_formula(other) / self

    def __pow__(self, other: Term) -> Formula:
        return Operation("power", (self, convert_to_formula(other)))

    def __rpow__(self, other: Term) -> Formula:
        return convert_to_formula(other) ** self

    def __abs__(self) -> Formula:
        return Operation("abs", (self,))


class Number(Formula):
    """A literal. A Decimal is exact and prints as written (0.1); a float is an approximation."""

    __slots__ = ("literal",)

    def __init__(self, literal: int | Fraction | Decimal | float) -> None:
        self.literal = literal

    @property
    def value(self) -> Exact:
        if isinstance(self.literal, float):
            return Decimal(repr(self.literal)) or 0
        return Fraction(self.literal) if isinstance(self.literal, Decimal) else self.literal


class Operation(Formula):
    """An operator applied to operands. `operator` is a key of exact.OPERATIONS."""

    __slots__ = ("operands", "operator")

    def __init__(self, operator: str, operands: tuple[Formula, ...]) -> None:
        self.operator = operator
        self.operands = operands


PI = Operation("pi", ())


def convert_to_formula(term: Term) -> Formula:
    return term if isinstance(term, Formula) else Number(term)


def sum_terms(terms: Iterable[Term]) -> Term:
    return _combine_terms("sum", list(terms), _sum_left_to_right)


def _sum_left_to_right(terms: list[Term]) -> Term:
    """Add `terms` in order, without the compensated summation of the built-in `sum`.

    Compensation would make long training runs diverge from stored answer keys.
    """
    return reduce(add, terms, 0)


def multiply_terms(terms: Iterable[Term]) -> Term:
    return _combine_terms("product", list(terms), math.prod)


def select_extreme(operator: Literal["min", "max"], terms: Iterable[Term]) -> Term:
    """Return the least or the greatest of `terms`. Arrays are compared element by element."""

    def select_number(numbers: list[Term]) -> Term:
        if hasattr(numbers[0], "shape"):
            return reduce(getattr(numbers[0].__array_namespace__(), f"{operator}imum"), numbers)
        return min(numbers) if operator == "min" else max(numbers)

    return _combine_terms(operator, list(terms), select_number)


def proportion(count: Term, total_count: Term) -> Term:
    """Return `count`/`total_count`, unreduced. For plain numbers, 0/0 is 0."""
    if isinstance(count, Formula) or isinstance(total_count, Formula):
        return Operation("ratio", (convert_to_formula(count), convert_to_formula(total_count)))
    return count / (total_count + (total_count == 0))


LOG_OPERATORS = {"2": "log2", "e": "ln", "10": "log10"}
"""The operator of the logarithm to each base."""


def log2(term: Term) -> Term:
    """Return log₂ of `term`. log₂0 is defined as 0, so that 0 · log₂0 is 0."""
    if type(term) is float:
        return math.log2(term or 1)
    return _apply_function("log2", term if isinstance(term, Formula) else term + (term == 0))


def ln(term: Term) -> Term:
    return _apply_function("ln", term, "log")


def exp(term: Term) -> Term:
    return _apply_function("exp", term)


def sqrt(term: Term) -> Term:
    return _apply_function("sqrt", term)


def fold_formula[Value](
    node: Formula,
    evaluate_leaf: Callable[[Any], Value],
    operations: Mapping[str, Callable[..., Value]],
) -> Value:
    """Return the value of `node` under `operations`, with `evaluate_leaf` giving leaf values."""
    if isinstance(node, Operation):
        return operations[node.operator](
            *[fold_formula(operand, evaluate_leaf, operations) for operand in node.operands]
        )
    return evaluate_leaf(node)


def evaluate_formula(
    node: Formula, evaluate_leaf: Callable[[Any], Exact] = lambda leaf: leaf.value
) -> Exact:
    return fold_formula(node, evaluate_leaf, exact.OPERATIONS)


def list_leaves(node: Formula) -> list[Formula]:
    leaf_nodes, stack = [], [node]
    while stack:
        node = stack.pop()
        if type(node) is Operation:
            stack += node.operands[::-1]
        else:
            leaf_nodes.append(node)
    return leaf_nodes


def _flatten_operands(operator: str, node: Formula) -> tuple[Formula, ...]:
    return node.operands if isinstance(node, Operation) and node.operator == operator else (node,)


def _combine_terms(
    operator: str, terms: list[Term], combine_numbers: Callable[[list[Term]], Term]
) -> Term:
    for term in terms:
        if isinstance(term, Formula):
            return (
                Operation(operator, tuple(map(convert_to_formula, terms)))
                if len(terms) > 1
                else term
            )
    return combine_numbers(terms)


def _apply_function(operator: str, term: Term, function: str | None = None) -> Term:
    if isinstance(term, Formula):
        return Operation(operator, (term,))
    library = term.__array_namespace__() if hasattr(term, "shape") else math
    return getattr(library, function or operator)(term)

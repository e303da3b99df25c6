"""Conversion of a formula to a math tree, with only the brackets that it needs."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Any

from tracer.document.math import nodes as math_nodes
from tracer.formula.expressions import Formula, Number, Operation
from tracer.rendering.notation import NEGATIVE

LeafFormatter = Callable[[Formula], math_nodes.Math | Formula]
"""A function that returns the math node of a leaf, or a formula to lay out in its place."""

_PLUS, _MINUS, _TIMES = (
    math_nodes.Operator("+"),
    math_nodes.Operator(math_nodes.MINUS),
    math_nodes.Operator("×"),
)
LOGARITHMS = {
    "log2": math_nodes.Scripts(math_nodes.Identifier("log"), math_nodes.Numeral("2")),
    "log10": math_nodes.Scripts(math_nodes.Identifier("log"), math_nodes.Numeral("10")),
    "ln": math_nodes.Identifier("ln"),
}
_FUNCTIONS = (math_nodes.Identifier("exp"), LOGARITHMS["ln"])


class Symbol(Formula):
    """A formula leaf that wraps a math node, for building symbolic formulas with operators."""

    __slots__ = ("math",)

    def __init__(self, math: math_nodes.Math) -> None:
        self.math = math


def lay_out_symbols(formula: Formula) -> math_nodes.Math:
    """Lay out `formula`, whose leaves are `Symbol` objects and integers."""
    return lay_out_formula(formula, _format_symbol)


def lay_out_linear(
    terms: Iterable[tuple[math_nodes.Math, math_nodes.Math | None]],
) -> math_nodes.Math:
    """Lay out `terms`, pairs of a coefficient and its variable, as in 2 + 3x − 0.5z."""
    signed_terms = []
    for coefficient, variable in terms:
        magnitude = _strip_minus_sign(coefficient)
        is_negative, coefficient = magnitude is not None, magnitude or coefficient
        if variable is not None and coefficient == math_nodes.Numeral("1"):
            coefficient = variable
        elif isinstance(variable, math_nodes.Text):
            coefficient = math_nodes.build_row(coefficient, _TIMES, variable)
        elif variable is not None:
            coefficient = _lay_out_product((coefficient, variable))
        signed_terms.append((is_negative, coefficient))
    return _lay_out_sum(tuple(signed_terms))


def _format_symbol(leaf: Formula) -> math_nodes.Math:
    if isinstance(leaf, Number):
        return math_nodes.Numeral(str(leaf.literal))
    assert isinstance(leaf, Symbol)
    return leaf.math


def lay_out_formula(formula: Formula, format_leaf: LeafFormatter) -> math_nodes.Math:
    if type(formula) is not Operation:
        result = format_leaf(formula)
        return lay_out_formula(result, format_leaf) if isinstance(result, Formula) else result
    if formula.operator in ("sum", "negate"):
        return _lay_out_sum(tuple(_collect_signed_terms(formula, format_leaf, False)))
    return _lay_out_operation(
        formula.operator, *[lay_out_formula(operand, format_leaf) for operand in formula.operands]
    )


@lru_cache(maxsize=4096)
def _lay_out_operation(operator: str, *operands: math_nodes.Math) -> math_nodes.Math:
    match operator:
        case "product":
            return _lay_out_product(operands)
        case "ratio":
            return math_nodes.Fraction(*operands)
        case "power":
            return _lay_out_power(*operands)
        case "sqrt":
            return math_nodes.Root(operands[0])
        case "abs":
            return math_nodes.Fenced(operands[0], "|", "|")
        case "exp" | "min" | "max":
            return math_nodes.build_call(operator, *operands)
        case "pi":
            return math_nodes.Identifier("π")
    (argument,) = operands
    if not isinstance(argument, math_nodes.Numeral) or operator != "log2":
        argument = math_nodes.Fenced(
            argument, only_inline=isinstance(argument, math_nodes.Fraction)
        )
    return math_nodes.Row((LOGARITHMS[operator], argument))


@lru_cache(maxsize=4096)
def _lay_out_sum(terms: tuple[tuple[bool, math_nodes.Math], ...]) -> math_nodes.Math:
    if len(terms) == 1 and terms[0][0] and (magnitude := _strip_minus_sign(terms[0][1])):
        return magnitude  # exp(0.7), not exp(−(−0.7))
    items: list[math_nodes.Math] = []
    for is_negative, term in terms:
        if items or is_negative:
            sign = (_MINUS if is_negative else _PLUS) if items else NEGATIVE
            items += [sign, math_nodes.Fenced(term) if _is_sum(term) else term]
        else:
            items.append(term)
    return math_nodes.build_row(*items)


def _collect_signed_terms(
    formula: Formula, format_leaf: LeafFormatter, is_negative: bool
) -> list[tuple[bool, math_nodes.Math]]:
    """Return the terms of `formula` as (is negative, math node) pairs.

    `format_leaf` formats the leaves, and `is_negative` inverts every sign. The sign is distributed
    over an expanded quantity, as on the slides: Entropy(S) − a − b.
    """
    node: Any = formula
    while type(node) is not Operation:
        node = format_leaf(node)
        if not isinstance(node, Formula):
            return [(is_negative, node)]
    if node.operator == "negate":
        return _collect_signed_terms(node.operands[0], format_leaf, not is_negative)
    if node.operator == "sum" and (node is not formula or not is_negative):
        return [
            term
            for operand in node.operands
            for term in _collect_signed_terms(operand, format_leaf, is_negative)
        ]
    return [(is_negative, lay_out_formula(node, format_leaf))]


def _lay_out_product(factors: Sequence[math_nodes.Math]) -> math_nodes.Math:
    """Lay out the product of `factors`: (5/14)(0.971) with a fraction, and 0.5 × 3 without."""
    fraction_flags = [
        isinstance(_strip_minus_sign(factor) or factor, math_nodes.Fraction) for factor in factors
    ]
    items: list[math_nodes.Math] = []
    for index, factor in enumerate(factors):
        if (
            index
            and not any(fraction_flags)
            and _is_number_or_function(factor)
            and _is_number_or_function(factors[index - 1])
        ):
            items += [_TIMES, math_nodes.Fenced(factor) if _is_sum(factor) else factor]
        elif isinstance(factor, math_nodes.Fraction):
            items.append(
                math_nodes.Fenced(factor, only_inline=not index and not any(fraction_flags[1:]))
            )
        elif not index and isinstance(factor, math_nodes.Numeral) and factor.digits.isdigit():
            items.append(factor)
        elif _is_sum(factor) or (_starts_with_digit(factor) and any(fraction_flags)):
            items.append(math_nodes.Fenced(factor))
        else:
            is_after_bracket = bool(items) and isinstance(items[-1], math_nodes.Fenced)
            is_word = _is_multiletter_name(factor) and not (
                is_after_bracket and isinstance(factor, math_nodes.Row)
            )
            needs_sign = index and (is_word or _starts_with_digit(factor))
            items += [_TIMES, factor] if needs_sign else [factor]
    return math_nodes.build_row(*items)


def _lay_out_power(base: math_nodes.Math, exponent: math_nodes.Math) -> math_nodes.Math:
    if isinstance(base, math_nodes.Scripts) and base.superscript is None:
        return math_nodes.Scripts(base.base, base.subscript, exponent)
    is_atom = isinstance(
        base, (math_nodes.Numeral, math_nodes.Identifier, math_nodes.Accent)
    ) or math_nodes.is_call(base)
    return math_nodes.Scripts(base if is_atom else math_nodes.Fenced(base), superscript=exponent)


def _is_sum(math: math_nodes.Math) -> bool:
    return isinstance(math, math_nodes.Row) and (
        math.items[0] == NEGATIVE or _PLUS in math.items or _MINUS in math.items
    )


def _strip_minus_sign(math: math_nodes.Math) -> math_nodes.Math | None:
    """Return `math` without its minus sign, or None if it is not a single negative term."""
    if not isinstance(math, math_nodes.Row) or math.items[0] != NEGATIVE:
        return None
    magnitude = math_nodes.build_row(*math.items[1:])
    return None if _is_sum(magnitude) else magnitude


def _is_number_or_function(math: math_nodes.Math) -> bool:
    """Return whether `math` is a number, exp(…) or ln(…).

    Two such factors need a multiplication sign, since 1(−1) and 1exp(2) are hard to read.
    """
    is_function = isinstance(math, math_nodes.Row) and math.items[0] in _FUNCTIONS
    return is_function or isinstance(_strip_minus_sign(math) or math, math_nodes.Numeral)


def _is_multiletter_name(math: math_nodes.Math) -> bool:
    """Return whether `math` is a multi-letter name, which needs a multiplication sign before it.

    True for Recall, Mean(x) and Mean(x)²; false for P(x) and exp(x).
    """
    if isinstance(math, math_nodes.Scripts) and math.subscript is None:
        return _is_multiletter_name(math.base)
    if isinstance(math, math_nodes.Row) and math_nodes.is_call(math):
        return (
            isinstance(name := math.items[0], math_nodes.Identifier)
            and name.name[0].isupper()
            and _is_multiletter_name(name)
        )
    return isinstance(math, math_nodes.Identifier) and len(math.name) > 1


def _starts_with_digit(math: math_nodes.Math) -> bool:
    if isinstance(math, (math_nodes.Row, math_nodes.Scripts)):
        return _starts_with_digit(math.items[0] if isinstance(math, math_nodes.Row) else math.base)
    return isinstance(math, (math_nodes.Numeral, math_nodes.Fraction))

"""Evidence from a claim's arithmetic: its value, its operands and its shape."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import islice
from typing import NamedTuple

from msgspec import structs

from tracer.errors import TracerError
from tracer.formula.expressions import Formula, Number, Operation
from tracer.formula.quantities import Quantity
from tracer.formula.rounding import count_decimal_places
from tracer.marking.claims import Link
from tracer.marking.decimals import evaluate_decimal
from tracer.marking.parsing.chains import Chain

VALUE_BONUS = 2.0
_SHAPE_BONUS = 1.5
_OPERAND_BONUS = 3.0
_MAX_OPERANDS = 150
_TRIVIAL_NUMBERS = (0, 1, 2)
_LOGARITHMS = ("log2", "log10", "ln")


class Arithmetic(NamedTuple):
    """The features of a chain or of a quantity's formula."""

    value: float
    tolerance: float
    """One unit in the last written decimal place; 0 for an exact value."""
    shapes: frozenset[str]
    operands: tuple[tuple[float, float], ...]
    """Each with its tolerance."""


def describe_chain(chain: Chain) -> Arithmetic:
    """Return the features of `chain`. Its first link that is more than a figure gives the shape."""
    formulas = [link.formula for link in chain.links]
    shapes = next(filter(None, map(_classify_shape, formulas)), frozenset())
    operand_lists = (tuple(dict.fromkeys(_list_operands(formula, 0))) for formula in formulas)
    operands = next((operands for operands in operand_lists if len(operands) > 1), ())
    result = formulas[-1]
    tolerance = _get_tolerance(result) or 1e-3 * any(margin for _, margin in operands)
    return Arithmetic(float(evaluate_decimal(result)), tolerance, shapes, operands)


def describe_quantity(quantity: Quantity) -> Arithmetic:
    operands = islice(_list_operands(quantity.formula, 3), _MAX_OPERANDS)
    return Arithmetic(float(quantity), 0, _classify_shape(quantity.formula), tuple(set(operands)))


def score_value(written: Arithmetic, true: Arithmetic) -> float:
    """Return the evidence that `written` has the value of `true`, up to hand rounding."""
    difference, size = abs(written.value - true.value), abs(true.value)
    is_rounded = written.value and size and difference <= min(written.tolerance, 0.011)
    if difference <= 1e-9 * size or is_rounded:
        return VALUE_BONUS * (0.7 if written.value in _TRIVIAL_NUMBERS else 1)
    scale = max(size, 1)
    margin = min(max(2 * written.tolerance, 0.004 * scale), 0.03 * scale, 0.12 * size)
    is_close = difference <= margin
    return 0.6 * VALUE_BONUS * (is_close and written.tolerance > 0)


def score_working(written: Arithmetic, true: Arithmetic) -> float:
    """Return the evidence, for or against, that the working in `written` is that of `true`."""
    score = 0.0
    if written.shapes and true.shapes:
        score += _SHAPE_BONUS if written.shapes & true.shapes else -_SHAPE_BONUS
    if written.operands:
        shared_count = count_shared_operands(written, true)
        score += _OPERAND_BONUS * (shared_count / len(written.operands) - 0.4)
    return score


def count_shared_operands(written: Arithmetic, true: Arithmetic) -> int:
    return sum(
        any(abs(value - other) <= 1.5 * tolerance + 1e-9 for other, _ in true.operands)
        for value, tolerance in written.operands
    )


def is_consistent(working: Formula, result: Formula) -> bool:
    """Return whether `working` has roughly the value of `result`."""
    try:
        value, expected = float(evaluate_decimal(working)), float(evaluate_decimal(result))
    except TracerError, AttributeError:  # A reference has no value.
        return False
    return abs(value - expected) <= max(_get_tolerance(result), 0.01 * abs(expected))


def convert_percentage(link: Link, result: Link) -> Link:
    """Return `link`, divided by 100 if it is the number of percent in `result`."""
    fraction = link.formula / Number(100)
    is_percentage = "100" in link.text and not is_consistent(link.formula, result.formula)
    return (
        structs.replace(link, formula=fraction) if is_percentage and "%" not in link.text else link
    )


def _get_tolerance(formula: Formula) -> float:
    literal = formula.literal if isinstance(formula, Number) else None
    decimal_places = count_decimal_places(literal) if isinstance(literal, Decimal) else 0
    return 10.0**-decimal_places if decimal_places > 0 else 0


def _list_operands(formula: Formula, depth: int) -> Iterator[tuple[float, float]]:
    """Yield the figures and fractions in `formula`, and `depth` levels into its quantities."""
    is_fraction = isinstance(formula, Operation) and formula.operator == "ratio"
    if isinstance(formula, Operation):
        is_fraction &= not any(isinstance(operand, Operation) for operand in formula.operands)
    if is_fraction or isinstance(formula, Number | Quantity):
        try:
            value = abs(float(evaluate_decimal(formula)))
        except TracerError, AttributeError:  # A reference has no value.
            return
        if value not in _TRIVIAL_NUMBERS:
            yield value, _get_tolerance(formula)
    if isinstance(formula, Operation) and (depth or not is_fraction):
        for operand in formula.operands:
            yield from _list_operands(operand, depth)
    elif isinstance(formula, Quantity) and depth > 1:
        yield from _list_operands(formula.formula, depth - 1)


def _list_operators(formula: Formula) -> Iterator[str]:
    """Yield the operators of `formula`, and of the quantities that are written out in it."""
    if isinstance(formula, Quantity) and formula.quantity_type.shown_as == "formula":
        yield from _list_operators(formula.formula)
    elif isinstance(formula, Operation):
        yield formula.operator
        for operand in formula.operands:
            yield from _list_operators(operand)


def _classify_shape(formula: Formula) -> frozenset[str]:
    """Return the shapes that `formula` may have; none for a figure or a plain fraction."""
    if not isinstance(formula, Operation):
        return frozenset()
    operators = set(_list_operators(formula))
    top, operands = formula.operator, formula.operands
    signs = [isinstance(term, Operation) and term.operator == "negate" for term in operands]
    is_difference = top == "sum" and not signs[0] and all(signs[1:])
    starts_with_one = (
        isinstance(operands[0] if operands else None, Number) and evaluate_decimal(operands[0]) == 1
    )
    is_weighted = not any(map(_has_logarithm_factor, operands if top == "sum" else [formula]))
    shapes = {
        "exponential": "exp" in operators,
        "root": "sqrt" in operators and "exp" not in operators,
        "logarithms": not operators.isdisjoint(_LOGARITHMS),
        "complement": is_difference and starts_with_one and "log2" not in operators,
        "squares": "power" in operators and not is_difference,
        "difference": is_difference and not (starts_with_one and "power" in operators),
        "weighted sum": is_weighted
        and (
            (top == "sum" and not any(signs) and "product" in operators)
            or (top == "product" and len(operands) == 2)
        ),
        "product": top == "product",
        "ratio": top == "ratio" and bool(operators - {"ratio"} or _has_decimals(formula)),
    }
    return frozenset(shape for shape, applies in shapes.items() if applies)


def _has_logarithm_factor(term: Formula) -> bool:
    return isinstance(term, Operation) and (
        term.operator in _LOGARITHMS
        or (
            term.operator in ("product", "negate")
            and any(map(_has_logarithm_factor, term.operands))
        )
    )


def _has_decimals(formula: Operation) -> bool:
    """Return whether `formula` divides measures, and not counts."""
    return any(
        operand.quantity_type.shown_as == "name"
        if isinstance(operand, Quantity)
        else _get_tolerance(operand)
        for operand in formula.operands
    )

"""The linear equations of an SVM paper: those of its system, and those of a hyperplane."""

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from itertools import pairwise
from typing import Any

from tracer.errors import TracerError
from tracer.formula.expressions import Formula, list_leaves
from tracer.marking.decimals import evaluate_decimal, get_true_value
from tracer.marking.parsing.arithmetic import Reference, parse_expression
from tracer.marking.plugins.svm.symbols import normalize_symbols

_UNKNOWN = r"α\d{1,9}|w\d{1,3}|b"
_FUNCTION_NAME = re.compile(r"(?:\b[fgh] ?\([xX\d, ]+\)|w ?[·.*]? ?x ?\+ ?b)$")
_LEAD_IN = re.compile(r"^(?:\(?\d{1,2}[.)] |[^\W\d]{2,} (?![-+*·×]))+")
_RELATIVE_TOLERANCE = 0.02


class LinearEquation:
    """A chain of equal sides, over the unknowns α1, w1 and b, or the coordinates u1, u2, …"""

    def __init__(self, sides: Sequence[Formula], is_function: bool) -> None:
        self.sides = sides
        self.is_function = is_function
        """Whether its first side was the name of the decision function, and has been removed."""
        leaves = (leaf for side in sides for leaf in list_leaves(side))
        self.variables = {leaf.text for leaf in leaves if type(leaf) is Reference}
        self.is_hyperplane = any(variable[0] == "u" for variable in self.variables)

    def _evaluate_sides(self, values: Mapping[str, float]) -> list[float]:
        def evaluate_leaf(leaf: Any) -> Decimal:
            return Decimal(values[leaf.text]) if type(leaf) is Reference else get_true_value(leaf)

        return [float(evaluate_decimal(side, evaluate_leaf)) for side in self.sides]

    def is_satisfied_by(self, values: Mapping[str, float]) -> bool:
        if not self.variables <= values.keys():
            return False
        try:
            results = self._evaluate_sides(values)
        except TracerError:
            return False
        return all(abs(a - b) <= _RELATIVE_TOLERANCE * max(1, abs(a)) for a, b in pairwise(results))

    def compute_coefficients(self, dimension: int) -> list[float] | None:
        """Return the weights and the constant of the hyperplane, or None if they are undefined."""

        def evaluate_at(axis: int) -> float:
            point = {f"u{index}": float(index == axis) for index in range(1, dimension + 1)}
            first, *others = self._evaluate_sides(point)
            has_constant_side = others and not _has_variable(self.sides[-1])
            return (
                first - others[-1]
                if has_constant_side or (others and not self.is_function)
                else first
            )

        try:
            constant = evaluate_at(0)
            return [*(evaluate_at(axis) - constant for axis in range(1, dimension + 1)), constant]
        except TracerError, KeyError:
            return None


def _has_variable(formula: Formula) -> bool:
    return any(type(leaf) is Reference for leaf in list_leaves(formula))


def parse_equation(clause: str, attributes: Sequence[str]) -> LinearEquation | None:
    """Return the equation in `clause`; None if it has other names, or only gives one a value."""
    text = normalize_symbols(clause).rpartition(": ")[2].strip(" .")
    text = re.sub(r"= ?(?:sign|sgn) ?(?=\()", "= ", text)
    coordinates = {f"x{index}": index for index in range(1, len(attributes) + 1)}
    coordinates |= (
        {"x": 1} if len(attributes) == 1 else {"x": 1, "y": 2} if not attributes[2:] else {}
    )
    coordinates |= {name: index for index, name in enumerate(attributes, 1) if name != "b"}
    first, *others = re.split(r" ?[=≈] ?", re.sub(r" {2,}\(\d\)$|(?<=\d) \(\d\)$", "", text))
    is_function = bool(_FUNCTION_NAME.search(first))
    names = "|".join(map(re.escape, sorted(coordinates, key=len, reverse=True)))
    pattern = re.compile(rf"(?<![^\W\d])(?:({names})|({_UNKNOWN}))(?!\w)( ?(?=\())?")

    def replace_variable(match: re.Match[str]) -> str:
        variable = f"u{coordinates[match[1]]}" if match[1] else match[2]
        return f" {variable} " + "* " * (match[3] is not None)

    texts = [pattern.sub(replace_variable, side) for side in [first, *others][is_function:]]
    if not others:
        return None
    texts[0] = _LEAD_IN.sub("", texts[0].lstrip() if is_function else re.sub(" +", " ", texts[0]))
    try:
        equation = LinearEquation([parse_expression(side.strip()) for side in texts], is_function)
    except TracerError:
        return None
    if not all(re.fullmatch(rf"{_UNKNOWN}|u\d+", variable) for variable in equation.variables):
        return None
    is_assignment = type(equation.sides[0]) is Reference and not _has_variable(equation.sides[-1])
    return (
        equation if equation.is_hyperplane or (equation.variables and not is_assignment) else None
    )


def find_scale(coefficients: Sequence[float], reference: Sequence[float]) -> float | None:
    """Return the factor that turns `reference` into `coefficients`, or None if there is none."""
    pairs = list(zip(coefficients, reference, strict=True))
    value, pivot = max(pairs[:-1], key=lambda pair: abs(pair[1]))
    if not (value and pivot):
        return None
    scale = value / pivot
    is_proportional = all(
        abs(written - scale * true) <= _RELATIVE_TOLERANCE * max(abs(written), abs(value) / 4)
        for written, true in pairs
    )
    return scale if is_proportional else None

"""Whether a number, or a chain that ends in one, can result from a correct hand calculation."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import islice, product
from math import prod
from typing import Any

from msgspec import Struct

from tracer.errors import TracerError
from tracer.formula import exact
from tracer.formula.expressions import Formula, Number, Operation, list_leaves
from tracer.formula.quantities import Quantity
from tracer.formula.rounding import count_decimal_places
from tracer.marking.decimals import evaluate_decimal, get_true_value
from tracer.marking.rules import MarkingRules
from tracer.marking.tolerance.intervals import (
    StudentValues,
    are_equal,
    compute_interval,
    round_and_truncate,
    round_to_decimals,
)

DEFAULT_DECIMALS = 3
_MAX_NODES = 400
_MAX_SUBSTITUTIONS = 500


class Tolerance(Struct, frozen=True):
    """The settings that decide whether a rounded value is accepted."""

    rules: MarkingRules
    min_decimals: int


class EvaluatedLink(Struct, frozen=True):
    """A link whose references have been replaced by numbers."""

    formula: Formula
    value: Decimal
    literal: Decimal | None
    """The number, if the link is a single decimal literal."""
    decimals: tuple[int, ...]
    """The number of decimals of each literal in it that has any."""


def evaluate_link(formula: Formula) -> EvaluatedLink:
    numbers = [leaf.literal for leaf in list_leaves(formula) if isinstance(leaf, Number)]
    literals = [number for number in numbers if isinstance(number, Decimal)]
    literal = literals[0] if isinstance(formula, Number) and literals else None
    decimals = tuple(count for count in map(count_decimal_places, literals) if count > 0)
    return EvaluatedLink(formula, evaluate_decimal(formula), literal, decimals)


def evaluate_with(formula: Formula, student_values: StudentValues) -> Decimal:
    """Return the unrounded value of `formula`, using `student_values` for its inputs."""
    cache: dict[str, Decimal] = dict(student_values)

    def evaluate_node(node: Any, depth: int) -> Decimal:
        if not student_values or not isinstance(node, Quantity):
            return get_true_value(node)
        if node.key not in cache:
            is_terminal = depth > 8 or not node.inputs
            cache[node.key] = (
                get_true_value(node)
                if is_terminal
                else evaluate_decimal(node.formula, lambda child: evaluate_node(child, depth + 1))
            )
        return cache[node.key]

    return evaluate_decimal(formula, lambda node: evaluate_node(node, 0))


def is_within_bounds(quantity: Quantity, value: Decimal, rules: MarkingRules) -> bool:
    low, high = quantity.quantity_type.bounds
    compute_maximum = rules.upper_bounds.get(quantity.quantity_type)
    if compute_maximum and value > compute_maximum(*quantity.arguments) + 0.005:
        return False
    return (low is None or value >= low) and (high is None or value <= high)


def is_correctly_rounded(quantity: Quantity, link: EvaluatedLink) -> bool:
    expected = exact.convert_to_decimal(quantity.value)
    if link.literal is None:
        return are_equal(link.value, expected)
    return link.literal == round_to_decimals(expected, count_decimal_places(link.literal))


class ToleranceChecker:
    """Checks links against one quantity, computed from the true inputs or the student's."""

    def __init__(
        self, quantity: Quantity, student_values: StudentValues, tolerance: Tolerance
    ) -> None:
        self.quantity = quantity
        self.student_values = student_values
        self.min_decimals = tolerance.min_decimals
        self._rules = tolerance.rules
        self._is_product = quantity.quantity_type in tolerance.rules.product_families
        self.value = evaluate_with(quantity, student_values)

    def find_first_break(self, chain: Sequence[EvaluatedLink]) -> int | None:
        """Return the index of the first invalid link in `chain`, or None."""
        for index, link in enumerate(chain):
            previous = chain[index - 1] if index else None
            is_valid = (
                self._is_valid_expression(link)
                if link.literal is None
                else self._is_valid_literal(link.literal, previous)
            )
            if not is_valid:
                return index
        return None

    def has_enough_digits(self, literal: Decimal) -> bool:
        if self._is_product:
            return (
                count_decimal_places(literal) >= DEFAULT_DECIMALS
                or len(literal.as_tuple().digits) >= 2
            )
        return count_decimal_places(literal) >= self.min_decimals

    def is_in_interval(self, value: Decimal, decimals: int) -> bool:
        low, high = compute_interval(self.quantity, decimals, self._rules, self.student_values)
        return low <= value <= high

    def _is_valid_literal(self, literal: Decimal, previous: EvaluatedLink | None) -> bool:
        if are_equal(literal, self.value) and bool(literal) == bool(self.value):
            return True
        if not literal:
            return False
        decimals = count_decimal_places(literal)
        if not self.has_enough_digits(literal):  # It may only lack trailing zeros.
            if self._is_product:
                return literal == round_to_decimals(self.value, DEFAULT_DECIMALS)
            if (
                self.student_values and decimals == 1 and abs(literal) >= 10
            ):  # Penalize this only once.
                expected = round_to_decimals(exact.convert_to_decimal(self.quantity.value), 1)
                if literal == round_to_decimals(self.value, 1) != expected:
                    return True
            return literal in round_and_truncate(
                self.value, self.min_decimals
            ) or self.is_in_interval(literal, 3)
        if literal in round_and_truncate(self.value, decimals) or self.is_in_interval(
            literal, decimals
        ):
            return True
        # An expression that is valid at two decimals may be evaluated to four.
        low, high = (
            compute_interval(previous.formula, decimals, self._rules) if previous else (1, 0)
        )
        return low <= literal <= high

    def _is_valid_expression(self, link: EvaluatedLink) -> bool:
        return not (
            self.has_masked_error(link) or self.is_misweighted(link)
        ) and self.has_correct_value(link)

    def has_correct_value(self, link: EvaluatedLink) -> bool:
        """Return whether the value of `link` is correct, within the rounding of its literals."""
        if are_equal(link.value, self.value):
            return True
        if not link.value or not (link.decimals or self.student_values):
            return False
        if self.is_in_interval(link.value, max((*link.decimals, DEFAULT_DECIMALS))):
            return True
        decimals = max(min(link.decimals, default=DEFAULT_DECIMALS), 2)
        is_close = abs(link.value - self.value) <= min(
            Decimal(1).scaleb(-decimals), abs(self.value) / 50
        )
        return self.is_in_interval(link.value, decimals) and (
            is_close or self._has_valid_literals(link)
        )

    def _has_valid_literals(self, link: EvaluatedLink) -> bool:
        """Return whether `link` is right once each literal is the node that it was rounded from."""
        nodes = list(islice(_iterate_nodes(self.quantity), _MAX_NODES))
        origins: dict[Decimal, set[Decimal]] = {}
        for leaf in list_leaves(link.formula):
            literal = get_true_value(leaf)
            if isinstance(leaf, Number) and count_decimal_places(literal) > 0:
                origins[literal] = set(self._list_origins(literal, nodes))
        if prod(map(len, origins.values())) > _MAX_SUBSTITUTIONS:
            return True
        substitutions = (dict(zip(origins, v, strict=True)) for v in product(*origins.values()))
        return any(self._is_right_with(link.formula, values) for values in substitutions)

    def _list_origins(self, literal: Decimal, nodes: Sequence[Formula]) -> Iterator[Decimal]:
        """Yield the value of each of `nodes` that hand rounding may have turned into `literal`."""
        decimals = max(count_decimal_places(literal), 2)
        for node in nodes:
            low, high = compute_interval(node, decimals, self._rules, self.student_values)
            for sign in (1, -1):
                if low <= sign * literal <= high:
                    yield round_to_decimals(sign * evaluate_with(node, self.student_values), 12)

    def _is_right_with(self, formula: Formula, values: Mapping[Decimal, Decimal]) -> bool:
        """Return whether `formula` has the right value with each literal in `values` replaced."""

        def evaluate_leaf(leaf: Any) -> Decimal:
            return values.get(get_true_value(leaf), get_true_value(leaf))

        try:
            return self.is_in_interval(evaluate_decimal(formula, evaluate_leaf), DEFAULT_DECIMALS)
        except TracerError:  # A substituted denominator may be zero.
            return False

    def has_masked_error(self, link: EvaluatedLink) -> bool:
        """Return whether `link` multiplies a wrong fraction by zero: (3/14)(0) for (4/14)(0)."""
        if not (fractions := _find_masked_fractions(link.formula, {})):
            return False
        expected = Counter(
            round_to_decimals(fraction, 12)
            for fraction in _find_masked_fractions(self.quantity, self.student_values)
        )
        return (
            bool(expected)
            and not Counter(round_to_decimals(fraction, 12) for fraction in fractions) <= expected
        )

    def is_misweighted(self, link: EvaluatedLink) -> bool:
        """Return whether a weighted sum in `link` has a term for each subset but wrong weights."""
        if not (sums := list(_find_weights(link.formula, Number, {}))):
            return False
        expected = list(_find_weights(self.quantity, Quantity, self.student_values))
        return any(
            weights not in expected and len(weights) in map(len, expected) for weights in sums
        )


def _find_weights(
    formula: Formula, factor_type: type, student_values: StudentValues
) -> Iterator[list[Decimal]]:
    """Yield the sorted weights of each sum of fraction × `factor_type` terms of one sign."""
    for node in islice(_iterate_nodes(formula), _MAX_NODES):
        weights: dict[bool, list[Decimal]] = {}
        for term in node.operands if isinstance(node, Operation) and node.operator == "sum" else ():
            is_negated = isinstance(term, Operation) and term.operator == "negate"
            match term.operands[0] if isinstance(term, Operation) and is_negated else term:
                case Operation(
                    operator="product", operands=(Operation(operator="ratio") as weight, factor)
                ) if isinstance(factor, factor_type):
                    weights.setdefault(is_negated, []).append(
                        round_to_decimals(evaluate_with(weight, student_values), 12)
                    )
        if len(weights) == 1 and len(sorted_weights := sorted(*weights.values())) > 1:
            yield sorted_weights


def has_fractions_of(link: EvaluatedLink, formula: Formula) -> bool:
    """Return whether each fraction in `link` equals some node of `formula`."""
    values = [abs(evaluate_decimal(node)) for node in islice(_iterate_nodes(formula), _MAX_NODES)]
    return all(
        any(are_equal(abs(evaluate_decimal(node)), value) for value in values)
        for node in _iterate_nodes(link.formula)
        if isinstance(node, Operation)
        and node.operator == "ratio"
        and all(isinstance(operand, Number) for operand in node.operands)
        and not evaluate_link(node).decimals
    )


def _iterate_nodes(node: Formula, depth: int = 0) -> Iterator[Formula]:
    yield node
    if isinstance(node, Operation):
        for operand in node.operands:
            yield from _iterate_nodes(operand, depth)
    elif isinstance(node, Quantity) and depth < 4:
        yield from _iterate_nodes(node.formula, depth + 1)


def _find_masked_fractions(formula: Formula, student_values: StudentValues) -> list[Decimal]:
    """Return the fractions in `formula` that are multiplied by zero. 1 · log₂1 does not count."""
    fractions = []
    for node in islice(_iterate_nodes(formula), _MAX_NODES):
        if isinstance(node, Operation) and node.operator == "product":
            factors = [(factor, evaluate_with(factor, student_values)) for factor in node.operands]
            if any(
                not value and getattr(factor, "operator", "ratio") == "ratio"
                for factor, value in factors
            ):
                is_reference_formula = isinstance(formula, Quantity)
                fractions += [
                    value
                    for factor, value in factors
                    if value
                    and (is_reference_formula or getattr(factor, "operator", "") == "ratio")
                ]
    return fractions

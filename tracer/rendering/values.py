"""The printed value of a quantity: a fraction, an exact decimal or a rounded one."""

from decimal import Decimal
from fractions import Fraction

from tracer.document.blocks import EquationStep, Line
from tracer.document.math import nodes as math_nodes
from tracer.formula import exact
from tracer.formula.exact import Exact
from tracer.formula.expressions import Number, Operation, evaluate_formula
from tracer.formula.quantities import Quantity
from tracer.formula.rounding import (
    MAX_DENOMINATOR,
    RoundingPlan,
    convert_to_terminating_decimal,
    count_decimal_places,
    get_unreduced_fraction,
    round_for_display,
    round_half_up,
)
from tracer.rendering.notation import Notation
from tracer.rendering.translator import Translator

_MAX_DECIMAL_DENOMINATOR = 10**6
_MAX_EXACT_DECIMALS = 6
_MAX_EXAM_FRACTION_DIGITS = 5
_MAX_EXAM_NUMERATOR = 99
"""Above this, an exam-length solution writes a mean or a weight as 79.111, not as 712/9."""


class ValueFormatter:
    def __init__(
        self, rounding_plan: RoundingPlan, notation: Notation, translate: Translator
    ) -> None:
        self.rounding_plan = rounding_plan
        self.notation = notation
        self.translate = translate
        self._operands: dict[Quantity, math_nodes.Math] = {}

    def build_result_steps(self, quantity: Quantity, decimal: bool = True) -> list[EquationStep]:
        """Build the last steps for `quantity`: `= 0.246`, `≈ 0.247`, or `= 1/189 ≈ 0.005`."""
        if self.rounding_plan.is_carried(quantity):
            return [EquationStep(math_nodes.EQUALS, self.format_operand(quantity))]
        value, fraction = quantity.value, self._format_exact_value(quantity)
        steps = [EquationStep(math_nodes.EQUALS, fraction)] if fraction else []
        if exact.is_integer(value):
            integer_step = EquationStep(math_nodes.EQUALS, self.notation.format_number(value))
            return [*steps, integer_step] if decimal and steps != [integer_step] else steps
        if (decimal and self._get_exact_decimal(quantity) is None) or not steps:
            rounded_value = self.rounding_plan.get_display_value(quantity)
            is_exact = exact.is_rational(value) and Fraction(rounded_value) == value
            steps.append(
                EquationStep(
                    math_nodes.EQUALS if is_exact else math_nodes.APPROX_EQUALS,
                    self.notation.format_number(rounded_value),
                )
            )
        return steps

    def format_operand(self, quantity: Quantity) -> math_nodes.Math:
        """Return the value of `quantity` as it appears in a later equation or in a table."""
        if quantity not in self._operands:
            self._operands[quantity] = self._build_operand(quantity)
        return self._operands[quantity]

    def _build_operand(self, quantity: Quantity) -> math_nodes.Math:
        value = quantity.value
        if not self.rounding_plan.is_carried(quantity):
            if fraction := self._format_exact_value(quantity):
                return fraction
        elif exact.is_integer(value):
            return self.notation.format_number(value)
        return self.notation.format_number(self.rounding_plan.get_display_value(quantity))

    def format_decimal(self, quantity: Quantity) -> math_nodes.Math:
        """Format `quantity` as a decimal for a table column.

        The decimal is exact if it terminates within the configured digits and `quantity` is not
        carried in rounded form. Otherwise it is the rounded display value.
        """
        exact_decimal = convert_to_terminating_decimal(quantity.value, self.rounding_plan.digits)
        return self.notation.format_number(
            self.rounding_plan.get_display_value(quantity)
            if exact_decimal is None or self.rounding_plan.is_carried(quantity)
            else exact_decimal
        )

    def format_value(self, value: Exact) -> math_nodes.Math:
        """Format `value`, which has no named quantity, in the same way as `format_decimal`."""
        exact_decimal = convert_to_terminating_decimal(value, self.rounding_plan.digits)
        return self.notation.format_number(
            round_for_display(value, self.rounding_plan.digits)
            if exact_decimal is None
            else exact_decimal
        )

    def format_unrounded_note(self, quantity: Quantity) -> Line:
        unrounded_value = self.rounding_plan.get_precise_value(quantity)
        if unrounded_value is None:
            return ()
        text = self.notation.render_options.format_decimal(unrounded_value.copy_abs())
        return self.translate(
            "common.unrounded", value=math_nodes.MINUS * (unrounded_value < 0) + text
        )

    def _round_leaf(self, leaf: Quantity | Number, extra_decimals: int) -> Decimal:
        rounded_value = (
            self.rounding_plan.get_display_value(leaf)
            if isinstance(leaf, Quantity)
            else round_for_display(leaf.value, self.rounding_plan.digits)
        )
        return (
            round_half_up(leaf.value, count_decimal_places(rounded_value) + extra_decimals)
            if extra_decimals
            else rounded_value
        )

    def _get_exact_decimal(self, quantity: Quantity) -> Decimal | None:
        if not quantity.quantity_type.is_decimal:
            return None
        return convert_to_terminating_decimal(
            quantity.value, max(self.rounding_plan.digits, _MAX_EXACT_DECIMALS)
        )

    def _format_exact_value(self, quantity: Quantity) -> math_nodes.Math | None:
        """Format the exact value of `quantity`, or return None if it has no short exact form."""
        formula, value = quantity.formula, quantity.value
        if (decimal := self._get_exact_decimal(quantity)) is not None:
            return self.notation.format_number(decimal)
        if isinstance(formula, Number) and isinstance(formula.literal, int | Decimal):
            return self.notation.format_number(formula.literal)
        if quantity.quantity_type.is_decimal and isinstance(value, Fraction):
            is_short = value.denominator <= _MAX_DECIMAL_DENOMINATOR and self._is_writable(value)
            if self.notation.render_options.is_exam and value.denominator > 1:
                is_short &= abs(value.numerator) <= _MAX_EXAM_NUMERATOR
            return self.notation.format_number(value) if is_short else None
        unreduced_fraction = get_unreduced_fraction(quantity)
        if unreduced_fraction is None or unreduced_fraction[1] > MAX_DENOMINATOR:
            return None
        if not self._is_writable(Fraction(*unreduced_fraction)) and not _is_counted_ratio(quantity):
            return None
        return self.notation.format_fraction(*unreduced_fraction)

    def _is_writable(self, value: Fraction) -> bool:
        """Return whether the level of detail shows `value` as a fraction, and not as a decimal."""
        if not self.notation.render_options.is_exam or value.denominator == 1:
            return True
        return len(f"{abs(value.numerator)}{value.denominator}") <= _MAX_EXAM_FRACTION_DIGITS

    def _is_rounded(self, leaf: Quantity | Number) -> bool:
        if isinstance(leaf, Number):
            return isinstance(leaf.literal, float)
        if self.rounding_plan.is_carried(leaf):
            return (
                not exact.is_rational(leaf.value)
                or self.rounding_plan.get_display_value(leaf) != leaf.value
            )
        return self._format_exact_value(leaf) is None


def _is_counted_ratio(quantity: Quantity) -> bool:
    """Return whether `quantity` is one count divided by another, such as 100/120."""
    formula = quantity.formula
    return (
        isinstance(formula, Operation)
        and formula.operator == "ratio"
        and all(type(evaluate_formula(operand)) is int for operand in formula.operands)
    )

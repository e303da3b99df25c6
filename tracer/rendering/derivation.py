"""The derivation of a quantity: definition, substitution and result, all from one formula."""

from collections.abc import Callable, Sequence
from decimal import InvalidOperation
from fractions import Fraction
from functools import partial
from itertools import groupby
from operator import attrgetter

from msgspec import Struct

from tracer.document.blocks import Equation, EquationStep, format_plain_text
from tracer.document.math import nodes as math_nodes
from tracer.document.math.plain import format_plain_math
from tracer.formula.exact import Exact, LogSum
from tracer.formula.expressions import Formula, Number, evaluate_formula, list_leaves
from tracer.formula.quantities import Quantity
from tracer.formula.rounding import (
    RoundingPlan,
    count_decimal_places,
    round_half_up,
)
from tracer.rendering.math_layout import lay_out_formula
from tracer.rendering.notation import Notation, build_closed_form
from tracer.rendering.translator import Translator
from tracer.rendering.values import ValueFormatter

_MAX_LINE_LENGTH, _MAX_SHORT_STEP_LENGTH = 72, 10
_MAX_EXTRA_DECIMALS = 9


class Stage(Struct, frozen=True):
    """The settings of one step of a derivation.

    The step shows other quantities by name if `by_name` is true, and otherwise by value. A quantity
    for which `should_expand` returns true is replaced by its formula.
    """

    by_name: bool
    should_expand: Callable[[Quantity], bool] = lambda quantity: False


NAME_STAGE, VALUE_STAGE = Stage(by_name=True), Stage(by_name=False)


class Derivation(ValueFormatter):
    def __init__(
        self, rounding_plan: RoundingPlan, notation: Notation, translate: Translator
    ) -> None:
        super().__init__(rounding_plan, notation, translate)
        # Cached, because a quantity appears in several equations with the same layout.
        self._names: dict[Quantity, math_nodes.Math] = {}

    def build_equation(
        self,
        quantity: Quantity,
        stages: Sequence[Stage] = (NAME_STAGE, VALUE_STAGE),
        decimal: bool = True,
    ) -> Equation:
        """Build the equation that derives `quantity`, with one step for each of `stages`.

        If `decimal` is false, a fractional result is not followed by its decimal value.
        """
        exact_steps: list[EquationStep] = []
        rounded_steps: list[EquationStep] = []
        is_substituted, is_carried = False, self.rounding_plan.is_carried(quantity)
        for stage in stages:
            inner_decimals = self._count_inner_decimals(quantity, stage) if is_carried else 0
            math, has_rounded = self._format_stage(quantity, stage, inner_decimals)
            is_substituted |= not stage.by_name and not has_rounded
            if inner_decimals or (is_carried and rounded_steps):
                rounded_steps.append(EquationStep(math_nodes.APPROX_EQUALS, math))
            elif is_carried or not has_rounded or self._is_unaffected_by_rounding(quantity, stage):
                exact_steps.append(EquationStep(math_nodes.EQUALS, math))
            elif (extra_decimals := self._count_extra_decimals(quantity, stage)) is not None:
                math = (
                    self._format_stage(quantity, stage, extra_decimals)[0]
                    if extra_decimals
                    else math
                )
                rounded_steps.append(EquationStep(math_nodes.APPROX_EQUALS, math))
        *exact_results, last_step = self.build_result_steps(quantity, decimal)
        if is_substituted and isinstance(quantity.value, LogSum) and not self.rounding_plan.by_hand:
            exact_results.append(
                EquationStep(
                    math_nodes.EQUALS, self.format_formula(build_closed_form(quantity.value))
                )
            )
        if last_step.relation is math_nodes.EQUALS and not is_carried:
            rounded_steps = []  # An exact result doesn't follow from rounded operands.
        steps = [*exact_steps, *exact_results, *rounded_steps, last_step]
        left = self._format_name(quantity)
        if self.notation.render_options.is_exam:
            names = _list_worked_keys(quantity, stages)
            return Equation(left, (_remove_repeated_steps(steps),), answer_names=tuple(names))
        aside = self.format_unrounded_note(quantity)
        return Equation(
            left, _wrap_steps(left, steps, len(format_plain_text(aside)) if aside else 0), aside
        )

    def format_formula(self, formula: Formula, stage: Stage = VALUE_STAGE) -> math_nodes.Math:
        return lay_out_formula(formula, partial(self._format_leaf, stage, [], 0))

    def _format_name(self, quantity: Quantity) -> math_nodes.Math:
        if quantity not in self._names:
            self._names[quantity] = self.notation.format_name(quantity.name)
        return self._names[quantity]

    def _format_stage(
        self, quantity: Quantity, stage: Stage, extra_decimals: int = 0
    ) -> tuple[math_nodes.Math, bool]:
        if _has_only_counts(quantity):
            return self._format_count_formula(quantity), False
        substituted_leaves: list[Quantity | Number] = []
        math = lay_out_formula(
            quantity.formula, partial(self._format_leaf, stage, substituted_leaves, extra_decimals)
        )
        return math, any(map(self._is_rounded, substituted_leaves))

    def _format_count_formula(self, quantity: Quantity) -> math_nodes.Math:
        """Lay out the formula of `quantity`, which has only integer counts, and cache the result.

        The layout of such a formula is the same in every stage and notation.
        """
        cache_entry = quantity.cache_entry
        if cache_entry.layout is None:
            cache_entry.layout = self.format_formula(quantity.formula)
        math: math_nodes.Math = cache_entry.layout
        return math

    def _format_leaf(
        self,
        stage: Stage,
        substituted_leaves: list[Quantity | Number],
        extra_decimals: int,
        leaf: Formula,
    ) -> math_nodes.Math | Formula:
        if type(leaf) is Number:
            if not isinstance(leaf.literal, float):
                return self.notation.format_number(leaf.literal)
            substituted_leaves.append(leaf)
            return self.notation.format_number(self._round_leaf(leaf, extra_decimals))
        assert isinstance(leaf, Quantity)
        is_figure = leaf.quantity_type.shown_as == "figure" and not stage.should_expand(leaf)
        if is_figure and type(value := leaf.value) is int:
            return self.notation.format_number(value)
        if _is_expanded(leaf, stage):
            is_count_formula = leaf.quantity_type.shown_as == "name" and _has_only_counts(leaf)
            return self._format_count_formula(leaf) if is_count_formula else leaf.formula
        if stage.by_name and leaf.quantity_type.shown_as == "name":
            return self._format_name(leaf)
        substituted_leaves.append(leaf)
        if extra_decimals and self._is_rounded(leaf):
            return self.notation.format_number(self._round_leaf(leaf, extra_decimals))
        return self.format_operand(leaf)

    def _requires_exact_inputs(self, quantity: Quantity) -> bool:
        return not self.rounding_plan.by_hand or self.rounding_plan.is_carrying_disabled(quantity)

    def _count_extra_decimals(self, quantity: Quantity, stage: Stage) -> int | None:
        """Return how many extra decimals the operands in `stage` need to reproduce `quantity`.

        Return None if `_MAX_EXTRA_DECIMALS` is not enough, and 0 if hand rounding computes
        `quantity` from rounded operands.
        """
        if quantity.quantity_type.is_carried and not self._requires_exact_inputs(quantity):
            return 0
        return next(
            (
                extra_decimals
                for extra_decimals in range(_MAX_EXTRA_DECIMALS + 1)
                if self._matches_printed_result(quantity, stage, extra_decimals)
            ),
            None,
        )

    def _count_inner_decimals(self, quantity: Quantity, stage: Stage) -> int:
        """Return the most extra decimals needed by an input of `quantity` that `stage` expands.

        Only inputs with carried rounding disabled count, because their rounded operands could
        cancel, as in 0.619 − 0.619.
        """
        expanded_inputs = (
            operand
            for operand in quantity.inputs
            if stage.should_expand(operand) and self.rounding_plan.is_carrying_disabled(operand)
        )
        return max(
            (self._count_extra_decimals(operand, stage) or 0 for operand in expanded_inputs),
            default=0,
        )

    def _is_unaffected_by_rounding(self, quantity: Quantity, stage: Stage) -> bool:
        """Return whether rounding the operands in `stage` leaves `quantity` unchanged.

        An example is 0.4 + 0.131 × 0.
        """
        is_exact_decimal = (
            quantity.quantity_type.is_decimal and self._format_exact_value(quantity) is not None
        )
        return is_exact_decimal and all(
            self._evaluate_as_printed(quantity, stage, extra_decimals) == quantity.value
            for extra_decimals in (0, 1)
        )

    def _matches_printed_result(
        self, quantity: Quantity, stage: Stage, extra_decimals: int
    ) -> bool:
        rounded_value, result = (
            self.rounding_plan.get_display_value(quantity),
            self._evaluate_as_printed(quantity, stage, extra_decimals),
        )
        try:
            return (
                result is not None
                and round_half_up(result, count_decimal_places(rounded_value)) == rounded_value
            )
        except InvalidOperation:  # The result is too many orders of magnitude larger.
            return False

    def _evaluate_as_printed(
        self, quantity: Quantity, stage: Stage, extra_decimals: int
    ) -> Exact | None:
        def evaluate_leaf(leaf: Quantity | Number) -> Exact:
            if isinstance(leaf, Quantity) and _is_expanded(leaf, stage):
                return evaluate_formula(leaf.formula, evaluate_leaf)
            if not self._is_rounded(leaf):
                return leaf.value
            rounded_value = self._round_leaf(leaf, extra_decimals)
            # As a fraction, 1e-400000 would have that many digits.
            return rounded_value if abs(rounded_value.adjusted()) > 100 else Fraction(rounded_value)

        try:
            return evaluate_formula(quantity.formula, evaluate_leaf)
        except ArithmeticError:  # Rounding made a divisor zero or a radicand negative.
            return None


def build_definition(
    left: math_nodes.Math,
    *right_sides: math_nodes.Math,
    relation: math_nodes.Operator = math_nodes.EQUALS,
) -> Equation:
    """Build the equation `left` = `right_sides`[0] = …, with `relation` as the sign."""
    return Equation(
        left, _wrap_steps(left, [EquationStep(relation, right) for right in right_sides])
    )


def _wrap_steps(
    left: math_nodes.Math, steps: Sequence[EquationStep], aside_length: int = 0
) -> tuple[tuple[EquationStep, ...], ...]:
    """Return `steps` wrapped into lines after `left`, without consecutive duplicates.

    `aside_length` characters are reserved after the last step.
    """
    lines: list[list[EquationStep]] = [[]]
    length = len(format_plain_math(left))
    for step in _remove_repeated_steps(steps):
        is_last = step is steps[-1]
        step_length = len(format_plain_math(step.math)) + 3 + (aside_length if is_last else 0)
        is_result = is_last and step_length <= _MAX_SHORT_STEP_LENGTH
        available_width = (
            _MAX_LINE_LENGTH
            if len(lines) == 1
            else _MAX_LINE_LENGTH // 2 + 2 * _MAX_SHORT_STEP_LENGTH
        )
        if (
            lines[-1]
            and length + step_length > available_width
            and not (is_result and len(lines) == 1)
        ):
            lines.append([])
            length = 0
        lines[-1].append(step)
        length += step_length
    return tuple(map(tuple, lines))


def _remove_repeated_steps(steps: Sequence[EquationStep]) -> tuple[EquationStep, ...]:
    return tuple([next(group) for _, group in groupby(steps, attrgetter("math"))])


def _list_worked_keys(quantity: Quantity, stages: Sequence[Stage]) -> list[str]:
    """Return the keys of `quantity` and of the named inputs that one of `stages` expands."""
    expanded_keys = (
        key
        for operand in quantity.inputs
        if any(stage.should_expand(operand) for stage in stages)
        for key in _list_worked_keys(operand, stages)
    )
    own_keys = [quantity.key] if quantity.quantity_type.shown_as == "name" else []
    return list(dict.fromkeys([*own_keys, *expanded_keys]))


def _is_expanded(quantity: Quantity, stage: Stage) -> bool:
    return quantity.quantity_type.shown_as == "formula" or stage.should_expand(quantity)


def _has_only_counts(quantity: Quantity) -> bool:
    """Return whether the displayed formula of `quantity` contains only integers."""
    cache_entry = quantity.cache_entry
    if cache_entry.is_counted is None:
        cache_entry.is_counted = all(map(_is_count, list_leaves(quantity.formula)))
    return cache_entry.is_counted


def _is_count(leaf: Formula) -> bool:
    if isinstance(leaf, Number):
        return type(leaf.literal) is int
    assert isinstance(leaf, Quantity)
    if leaf.quantity_type.shown_as == "figure":
        return isinstance(leaf.formula, Number) and _is_count(leaf.formula)
    return leaf.quantity_type.shown_as == "formula" and _has_only_counts(leaf)

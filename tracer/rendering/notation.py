"""Formatting of names, conditions and numbers as math nodes."""

from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

from tracer.document.math import nodes as math_nodes
from tracer.formula.exact import LogSum
from tracer.formula.expressions import Formula, Number, log2, sum_terms
from tracer.formula.names import Argument, Label, Name, SetValue
from tracer.formula.rounding import convert_to_terminating_decimal
from tracer.rendering.options import RenderOptions
from tracer.table.conditions import Condition, Subset

NEGATIVE = math_nodes.Operator(math_nodes.MINUS, "tight")
SCALED_VALUE = math_nodes.build_row(math_nodes.Identifier("x"), math_nodes.Operator("′", "tight"))
_TEXTBOOK_SYMBOLS = {
    "Prediction": math_nodes.Accent(math_nodes.Identifier("y"), "hat"),
    "Scaled": SCALED_VALUE,
}
_RELATIONS = {"=": "=", "<=": "≤", ">": ">", "in": "∈", "!=": "≠"}


class Notation:
    """A formatter of names, conditions and numbers. Subclasses abbreviate the names."""

    def __init__(self, render_options: RenderOptions) -> None:
        self.render_options = render_options

    def format_name(self, name: Name) -> math_nodes.Math:
        if not name.arguments:
            return math_nodes.Identifier(name.symbol)
        if symbol := _TEXTBOOK_SYMBOLS.get(name.symbol):
            arguments = math_nodes.join_nodes(map(self.format_argument, name.arguments))
            return math_nodes.build_row(symbol, math_nodes.Fenced(arguments))
        if not name.given:
            return math_nodes.build_call(name.symbol, *map(self.format_argument, name.arguments))
        arguments, conditions = (
            math_nodes.join_nodes(map(self.format_argument, side))
            for side in (name.arguments, name.given)
        )
        return math_nodes.build_call(
            name.symbol, math_nodes.build_row(arguments, math_nodes.Operator("|"), conditions)
        )

    def format_argument(self, argument: Argument) -> math_nodes.Math:
        match argument:
            case str():
                return math_nodes.Text(argument)
            case Subset():
                return self.format_subset(argument)
            case Condition():
                return self.format_condition(argument)
            case Label(text):
                return math_nodes.Identifier(text)
            case SetValue(members):
                return math_nodes.Text(f"{{{', '.join(map(str, members))}}}")
        return math_nodes.Numeral(str(argument))

    def format_subset(self, subset: Subset) -> math_nodes.Math:
        if not subset.conditions:
            return math_nodes.Identifier("S")
        return math_nodes.Scripts(
            math_nodes.Identifier("S"),
            math_nodes.join_nodes(map(self.format_condition, subset.conditions)),
        )

    def format_condition(self, condition: Condition) -> math_nodes.Math:
        if _has_relation_prefix(condition):
            return math_nodes.Text(self.format_condition_text(condition))
        return math_nodes.Row(
            (
                math_nodes.Text(condition.attribute),
                math_nodes.Operator(_RELATIONS[condition.relation], "tight"),
                math_nodes.Text(self.format_condition_values(condition)),
            )
        )

    def format_condition_values(self, condition: Condition) -> str:
        if condition.relation == "in":
            return f"{{{', '.join(condition.values)}}}"
        is_threshold = condition.relation != "="
        return (
            self.render_options.apply_decimal_separator(condition.value)
            if is_threshold
            else condition.value
        )

    def format_condition_text(self, condition: Condition) -> str:
        """Format `condition` as plain text, such as `Gió = Nhẹ`."""
        if _has_relation_prefix(condition):
            return f"{condition.attribute} {condition.value}"
        values = self.format_condition_values(condition)
        return f"{condition.attribute} {_RELATIONS[condition.relation]} {values}"

    def format_branch_label(self, condition: Condition) -> str:
        """Format `condition` without its attribute, such as `Nhẹ` or `≤ 54`."""
        sign = "" if condition.relation in ("=", "in") else f"{_RELATIONS[condition.relation]} "
        return sign + self.format_condition_values(condition)

    def format_number(self, number: int | Fraction | Decimal) -> math_nodes.Math:
        if type(number) is int and number >= 0:
            return _format_integer(number)
        if number < 0:
            magnitude = number.copy_abs() if isinstance(number, Decimal) else -number
            return math_nodes.build_row(NEGATIVE, self.format_number(magnitude))
        if not isinstance(number, Decimal):
            return self.format_fraction(number.numerator, number.denominator)
        digits, _, exponent = self.render_options.format_decimal(number).partition("e")
        if not exponent:
            return math_nodes.Numeral(digits)
        power = math_nodes.Scripts(
            math_nodes.Numeral("10"), superscript=self.format_number(int(exponent))
        )
        return math_nodes.Row(
            (math_nodes.Numeral(digits), math_nodes.Operator("×", "tight"), power)
        )

    def format_exact_number(self, number: int | Fraction) -> math_nodes.Math:
        """Format `number` as a decimal if it terminates (0.25), else as a fraction (1/3)."""
        decimal = convert_to_terminating_decimal(number)
        return self.format_number(number if decimal is None else decimal)

    def format_fraction(self, numerator: int, denominator: int) -> math_nodes.Math:
        if numerator < 0:
            return math_nodes.build_row(NEGATIVE, self.format_fraction(-numerator, denominator))
        numeral = math_nodes.Numeral(str(numerator))
        return (
            numeral
            if denominator == 1
            else math_nodes.Fraction(numeral, math_nodes.Numeral(str(denominator)))
        )


def _has_relation_prefix(condition: Condition) -> bool:
    """Return whether `condition` is an equality whose value starts with a comparison sign.

    "Tuổi = >40" would read as ≥. The angle brackets of <NA> are not comparison signs.
    """
    value = condition.value
    is_bracketed = value.startswith("<") and ">" in value
    return condition.relation == "=" and value.startswith(tuple("<>≤≥")) and not is_bracketed


@lru_cache(maxsize=1024)
def _format_integer(number: int) -> math_nodes.Math:
    return math_nodes.Numeral(str(number))


def format_variable(name: str, *indices: int | str) -> math_nodes.Math:
    """Format `name` with `indices` as its subscript: x, x₁ or wᵢⱼ.

    Commas separate the indices only if one of them has several characters.
    """
    subscripts = [
        math_nodes.Numeral(str(index)) if isinstance(index, int) else math_nodes.Identifier(index)
        for index in indices
    ]
    if not subscripts:
        return math_nodes.Identifier(name)
    if any(len(str(index)) > 1 for index in indices):
        return math_nodes.Scripts(
            math_nodes.Identifier(name),
            math_nodes.join_nodes(subscripts, math_nodes.Operator(",", "tight")),
        )
    if all(isinstance(index, int) for index in indices):
        return math_nodes.Scripts(
            math_nodes.Identifier(name), math_nodes.Numeral("".join(map(str, indices)))
        )
    return math_nodes.Scripts(math_nodes.Identifier(name), math_nodes.build_row(*subscripts))


def format_summation(term: math_nodes.Math, index_name: str | None = None) -> math_nodes.Math:
    sign: math_nodes.Math = math_nodes.Operator("∑", "tight")
    return math_nodes.build_row(
        math_nodes.Limits(sign, math_nodes.Identifier(index_name)) if index_name else sign, term
    )


def build_closed_form(value: LogSum) -> Formula:
    """Return `value` as a formula with positive terms first: 1 + log₂7 − (9/7)log₂3."""
    terms: list[Formula] = []
    for prime, coefficient in sorted(value.terms.items(), key=lambda item: (item[1] < 0, item[0])):
        magnitude = coefficient if coefficient > 0 else -coefficient
        term: Formula = Number(magnitude)
        if prime != 2:
            term = log2(Number(prime)) if magnitude == 1 else term * log2(Number(prime))
        terms.append(term if coefficient > 0 else -term)
    formula: Formula = sum_terms(terms)
    return formula

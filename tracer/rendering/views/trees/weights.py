"""Ratios of fractional weights, written as one fraction: 31/70 for (31/13)/(70/13)."""

from collections.abc import Sequence
from math import lcm
from typing import Any, cast

from msgspec import structs

from tracer.document import blocks
from tracer.document.math import nodes as math_nodes
from tracer.formula.quantities import Quantity
from tracer.rendering.derivation import NAME_STAGE, VALUE_STAGE, Derivation, Stage

_RATIO_SYMBOLS = ("Entropy", "Remainder", "Gain", "SplitInfo", "Gini", "SD", "P")


class WeightedDerivation(Derivation):
    def build_equation(
        self,
        quantity: Quantity,
        stages: Sequence[Stage] = (NAME_STAGE, VALUE_STAGE),
        decimal: bool = True,
    ) -> blocks.Equation:
        equation = super().build_equation(quantity, stages, decimal)
        has_ratios = quantity.quantity_type.symbol in _RATIO_SYMBOLS
        return cast(blocks.Equation, _flatten_fractions(equation)) if has_ratios else equation


def _flatten_fractions(node: Any) -> Any:
    """Return `node` with every fraction of numeric fractions reduced to a single level."""
    if isinstance(node, tuple):
        return tuple(map(_flatten_fractions, node))
    if isinstance(node, math_nodes.Fraction):
        numerator, denominator = _parse_ratio(node.numerator), _parse_ratio(node.denominator)
        if numerator and denominator and (common := lcm(numerator[1], denominator[1])) > 1:
            return math_nodes.Fraction(
                *(math_nodes.Numeral(str(n * common // d)) for n, d in (numerator, denominator))
            )
    if isinstance(node, blocks.Equation):
        return structs.replace(node, lines=_flatten_fractions(node.lines))
    if isinstance(
        node,
        (
            blocks.EquationStep,
            math_nodes.Row,
            math_nodes.Fenced,
            math_nodes.Fraction,
            math_nodes.Scripts,
            math_nodes.Root,
        ),
    ):
        return type(node)(*map(_flatten_fractions, structs.astuple(node)))
    return node


def _parse_ratio(math: math_nodes.Math) -> tuple[int, int] | None:
    parts = (
        (math.numerator, math.denominator)
        if isinstance(math, math_nodes.Fraction)
        else (math, math_nodes.Numeral("1"))
    )
    integers = [
        int(n.digits) for n in parts if isinstance(n, math_nodes.Numeral) and n.digits.isdigit()
    ]
    return (integers[0], integers[1]) if len(integers) == 2 else None

"""The symbolic definitions of the split criteria, displayed at the start of a tree solution."""

from functools import cache

from tracer.document import blocks
from tracer.document.math import nodes as math_nodes
from tracer.formula.expressions import LOG_OPERATORS
from tracer.rendering.math_layout import LOGARITHMS
from tracer.rendering.notation import NEGATIVE

S, A, v, i, y = map(math_nodes.Identifier, "SAviy")
_SV, _MINUS, _TWO = (
    math_nodes.Scripts(S, v),
    math_nodes.Operator(math_nodes.MINUS),
    math_nodes.Numeral("2"),
)
_SIZE = math_nodes.Fenced(S, "|", "|")
_SHARE = math_nodes.Fenced(
    math_nodes.Fraction(math_nodes.Fenced(_SV, "|", "|"), _SIZE), only_inline=True
)
_P = math_nodes.Scripts(math_nodes.Identifier("p"), i)
SYMBOLS = {"p_i": _P, "S_v": _SV, "S": S, "A": A, "v": v, "i": i}


def _build_sum(index: math_nodes.Math, *terms: math_nodes.Math) -> math_nodes.Math:
    return math_nodes.build_row(math_nodes.Limits(math_nodes.Operator("∑"), index), *terms)


def _list_impurity_sides(
    symbol: str, purity: math_nodes.Math
) -> list[tuple[math_nodes.Math, math_nodes.Math]]:
    """Return the sides of `symbol`(S) = 1 − `purity`, and of its weighted sum over branches."""
    return [
        (
            math_nodes.build_call(symbol, S),
            math_nodes.build_row(math_nodes.Numeral("1"), _MINUS, purity),
        ),
        (
            math_nodes.build_call(symbol, S, A),
            _build_sum(v, _SHARE, math_nodes.build_call(symbol, _SV)),
        ),
    ]


def _list_formula_sides(
    algorithm: str, notation: str, log_base: str
) -> list[tuple[math_nodes.Math, math_nodes.Math]]:
    """Return the left and right sides of each formula of `algorithm`, or of a criterion."""
    log = LOGARITHMS[LOG_OPERATORS[log_base]]
    if algorithm == "id3":
        terms = math_nodes.build_row(NEGATIVE, _build_sum(i, _P, log, _P))
        if notation == "info":
            set_entropy, weighted = math_nodes.build_call("I", S), math_nodes.build_call("E", A)
            return [
                (set_entropy, terms),
                (weighted, _build_sum(v, _SHARE, math_nodes.build_call("I", _SV))),
                (
                    math_nodes.build_call("Gain", A),
                    math_nodes.build_row(set_entropy, _MINUS, weighted),
                ),
            ]
        set_entropy, weighted = (
            math_nodes.build_call("Entropy", S),
            _build_sum(v, _SHARE, math_nodes.build_call("Entropy", _SV)),
        )
        return [
            (set_entropy, terms),
            (
                math_nodes.build_call("Gain", S, A),
                math_nodes.build_row(set_entropy, _MINUS, weighted),
            ),
        ]
    if algorithm == "gain":  # It needs only the formulas of ID3.
        return []
    if algorithm == "error":
        largest = math_nodes.build_row(math_nodes.Identifier("max"), math_nodes.Fenced(_P))
        return _list_impurity_sides("Error", largest)
    if algorithm in ("cart", "gini-gain"):
        squares = _build_sum(i, math_nodes.Scripts(math_nodes.Identifier("p"), i, _TWO))
        sides = _list_impurity_sides("Gini", squares)
        fall = math_nodes.build_row(sides[0][0], _MINUS, sides[1][0])
        return (
            sides
            if algorithm == "cart"
            else [*sides, (math_nodes.build_call("GiniGain", S, A), fall)]
        )
    if algorithm == "regression-tree":
        deviation = math_nodes.Fenced(
            math_nodes.build_row(math_nodes.Scripts(y, i), _MINUS, math_nodes.build_call("Mean", S))
        )
        set_deviation, weighted = math_nodes.build_call("SD", S), math_nodes.build_call("SD", S, A)
        return [
            (
                set_deviation,
                math_nodes.Root(
                    math_nodes.Fraction(
                        _build_sum(i, math_nodes.Scripts(deviation, superscript=_TWO)), _SIZE
                    )
                ),
            ),
            (weighted, _build_sum(v, _SHARE, math_nodes.build_call("SD", _SV))),
            (
                math_nodes.build_call("SDR", S, A),
                math_nodes.build_row(set_deviation, _MINUS, weighted),
            ),
        ]
    split_info = math_nodes.build_call("SplitInfo", S, A)
    return [
        (split_info, math_nodes.build_row(NEGATIVE, _build_sum(v, _SHARE, log, _SHARE))),
        (
            math_nodes.build_call("GainRatio", S, A),
            math_nodes.Fraction(math_nodes.build_call("Gain", S, A), split_info),
        ),
    ]


@cache
def build_definitions(
    algorithm: str, log_base: str, notation: str = "entropy"
) -> tuple[blocks.Equation, ...]:
    """Return the formulas of `algorithm` in `notation`, with logarithms to `log_base`."""
    return tuple(
        blocks.Equation(left, ((blocks.EquationStep(math_nodes.EQUALS, right),),))
        for left, right in _list_formula_sides(algorithm, notation, log_base)
    )

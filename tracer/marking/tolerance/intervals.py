"""Interval arithmetic: the range of a formula when each intermediate is rounded or truncated."""

from collections import Counter
from collections.abc import Mapping, Sequence
from decimal import MIN_EMIN, ROUND_DOWN, ROUND_HALF_UP, Context, Decimal
from functools import lru_cache, reduce

from tracer.formula.expressions import LOG_OPERATORS, Formula, Number, Operation
from tracer.formula.quantities import Quantity
from tracer.marking.decimals import OPERATORS, ZERO, get_true_value
from tracer.marking.rules import MarkingRules

Interval = tuple[Decimal, Decimal]
StudentValues = Mapping[str, Decimal]
"""The student's values, by the keys of their quantities."""

FACTOR_DECIMALS = 2
_MAX_DEPTH = 5
"""An input deeper than this is taken to be its true value, rounded once."""
_ROUNDING_CONTEXT = Context(prec=400, Emin=MIN_EMIN)


def are_equal(first: Decimal, second: Decimal) -> bool:
    """Return whether `first` and `second` are equal, ignoring the last digits of a logarithm."""
    return abs(first - second) <= max(abs(first), abs(second)).scaleb(-11) or (
        not (first and second) and abs(first - second) < 1e-14
    )


def round_to_decimals(value: Decimal, decimals: int, rounding: str = ROUND_HALF_UP) -> Decimal:
    if value.adjusted() + decimals > 300:
        return value
    return value.quantize(Decimal((0, (1,), -decimals)), rounding, _ROUNDING_CONTEXT)


def round_and_truncate(value: Decimal, decimals: int) -> tuple[Decimal, Decimal]:
    """Return `value` rounded to `decimals`, and `value` truncated to `decimals`."""
    return round_to_decimals(value, decimals), round_to_decimals(value, decimals, ROUND_DOWN)


def compute_interval(
    formula: Formula,
    decimals: int,
    rules: MarkingRules,
    student_values: StudentValues | None = None,
) -> Interval:
    """Return the minimum and maximum of `formula` when it is computed to `decimals` or more."""
    if not student_values and isinstance(formula, Quantity):
        cache = _get_interval_cache(formula.cache_entry)
        if decimals not in cache:
            cache[decimals] = _evaluate_interval(formula, decimals, rules, {})
        return cache[decimals]
    return _evaluate_interval(formula, decimals, rules, student_values or {})


@lru_cache(maxsize=20_000)
def _get_interval_cache(shape: object) -> dict[int, Interval]:
    return {}


def _evaluate_interval(
    formula: Formula, decimals: int, rules: MarkingRules, student_values: StudentValues
) -> Interval:
    # A divisor that truncates to zero would allow any value, so retry with more decimals.
    for extra_decimals in (0, 1, 2, 4, 8, 16):
        try:
            return _widen_interval(
                _IntervalEvaluator(rules, student_values).evaluate_unrounded(
                    formula, decimals + extra_decimals, 0
                ),
                decimals,
            )
        except ArithmeticError, ValueError:
            continue
    return Decimal(1), ZERO  # Empty.


def _widen_interval(interval: Interval, decimals: int, keep_nonzero: bool = False) -> Interval:
    """Return `interval` extended to include its ends rounded or truncated to `decimals` or more."""
    low, high = interval
    if low == high == low.to_integral_value():
        return interval
    bounds = [low, high]
    for end in {low, high}:
        end_decimals = decimals
        if keep_nonzero and end and not round_to_decimals(end, end_decimals, ROUND_DOWN):
            bounds.append(round_to_decimals(end, end_decimals) or end)
            end_decimals = 1 - end.adjusted()
        bounds += [
            *round_and_truncate(end, end_decimals),
            round_to_decimals(end, end_decimals + 1),
            round_to_decimals(end, end_decimals + 2),
        ]
    return min(bounds), max(bounds)


class _IntervalEvaluator:
    """Interval arithmetic over one formula."""

    def __init__(self, rules: MarkingRules, student_values: StudentValues) -> None:
        self._product_families = rules.product_families
        self._student_values = student_values
        self._cache: dict[tuple[str, int, int], Interval] = {}

    def evaluate_unrounded(self, node: Formula, decimals: int, depth: int) -> Interval:
        """Return the interval of `node` before its final rounding."""
        if isinstance(node, Quantity):
            if node.quantity_type in self._product_families and depth < _MAX_DEPTH:
                formula = node.formula
                if isinstance(formula, Operation) and formula.operator == "product":
                    decimals = min(decimals, FACTOR_DECIMALS)
                    factors = [
                        self._evaluate_rounded(factor, decimals, depth + 1, True)
                        for factor in formula.operands
                    ]
                    return _apply_operator("product", factors)
            if depth < _MAX_DEPTH:
                return self._evaluate_correlated(node, decimals, depth + 1)
        elif isinstance(node, Operation):
            if node.operator == "negate" and isinstance(inner := node.operands[0], Operation):
                # Negation adds no rounding step.
                return _apply_operator("negate", [self.evaluate_unrounded(inner, decimals, depth)])
            if match := _match_entropy_term(node):
                p, logarithm = match
                # Both occurrences of p in p·log p have the same rounded value.
                shares = set(self.evaluate_unrounded(p, decimals, depth))
                shares |= {
                    rounded
                    for share in shares
                    for extra in range(3)
                    for rounded in round_and_truncate(share, decimals + extra)
                }
                ends = [(share, share) for share in shares]
                logs = [
                    _widen_interval(_apply_operator(logarithm, [end]), decimals) for end in ends
                ]
                terms = [_apply_operator("product", pair) for pair in zip(ends, logs, strict=True)]
                return min(low for low, _ in terms), max(high for _, high in terms)
            operands = [
                self._evaluate_rounded(operand, decimals, depth) for operand in node.operands
            ]
            return _apply_operator(node.operator, operands)
        value = get_true_value(node)
        return value, value

    def _evaluate_correlated(self, quantity: Quantity, decimals: int, depth: int) -> Interval:
        """Return the interval of `quantity`, giving a repeated input one rounded value throughout.

        For example, the three occurrences of O in O(1 − O)(T − O) cannot vary independently.
        """
        use_counts = Counter(operand.key for operand in quantity.inputs if operand.inputs)
        repeated = next(
            (operand for operand in quantity.inputs if use_counts[operand.key] > 1), None
        )
        if repeated is None or repeated.key in self._student_values:
            return self.evaluate_unrounded(quantity.formula, decimals, depth)
        cache_key, interval = (
            (repeated.key, decimals, depth),
            self._evaluate_rounded(repeated, decimals, depth),
        )
        bounds: list[Decimal] = []
        for value in {*interval, min(max(get_true_value(repeated), interval[0]), interval[1])}:
            self._cache[cache_key] = value, value
            bounds += self.evaluate_unrounded(quantity.formula, decimals, depth)
        self._cache[cache_key] = interval
        return min(bounds), max(bounds)

    def _evaluate_rounded(
        self, node: Formula, decimals: int, depth: int, is_factor: bool = False
    ) -> Interval:
        """Return the interval of `node` after its final rounding."""
        if isinstance(node, Number) and not isinstance(node.literal, float):
            return self.evaluate_unrounded(node, decimals, depth)
        if not isinstance(node, Quantity):
            return _widen_interval(self.evaluate_unrounded(node, decimals, depth), decimals)
        if (cache_key := (node.key, decimals, depth)) not in self._cache:
            if node.key in self._student_values:
                interval = self._student_values[node.key], self._student_values[node.key]
            else:
                # A factor is rounded to two decimals, but its operands keep one more.
                interval = self.evaluate_unrounded(node, decimals + is_factor, depth)
            node_decimals = decimals
            if node.quantity_type.significant and interval[0]:
                node_decimals = max(decimals, 1 - interval[0].adjusted())
            self._cache[cache_key] = _widen_interval(
                interval, node_decimals, is_factor or node.quantity_type in self._product_families
            )
        return self._cache[cache_key]


def _match_entropy_term(node: Operation) -> tuple[Formula, str] | None:
    """Return p and the logarithm's operator if `node` is p·log p, else None."""
    if node.operator == "product" and len(node.operands) == 2:
        p, log = node.operands
        if (
            isinstance(log, Operation)
            and log.operator in LOG_OPERATORS.values()
            and log.operands[0] is p
        ):
            return p, log.operator
    return None


def _apply_operator(operator: str, operands: Sequence[Interval]) -> Interval:
    if operator in ("sum", "product", "min", "max") and len(operands) > 2:
        return reduce(lambda a, b: _apply_operator(operator, (a, b)), operands)
    operation = OPERATORS[operator]
    if len(operands) == 2:
        (a, b), (c, d) = operands
        if operator == "ratio" and c <= 0 <= d:
            raise ZeroDivisionError
        ends = [operation(x, y) for x in {a, b} for y in {c, d}]
        ends += [ZERO] if operator == "power" and a < 0 < b else []
    elif operands:
        ((a, b),) = operands
        a = max(a, ZERO) if operator == "sqrt" else a
        ends = [operation(a), operation(b), *([ZERO] if operator == "abs" and a < 0 < b else [])]
    else:
        ends = [operation()]
    return min(ends), max(ends)

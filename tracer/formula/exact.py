"""Exact arithmetic.

Rationals are fractions, and sums of entropies are sums of rational multiples of log₂(prime), so
ties are detected without rounding. Any other value is a 60-digit decimal that can't underflow.
"""

from collections.abc import Callable
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from fractions import Fraction
from functools import cmp_to_key, lru_cache, reduce
from math import isqrt
from typing import TypeGuard

_CONTEXT = Context(prec=60, Emin=MIN_EMIN, Emax=MAX_EMAX)
_ZERO_EXPONENT = -45  # A sum this many powers of ten below its largest term is 0.
_MAX_FACTORED_INTEGER = 10**10
_PI = Decimal("3.14159265358979323846264338327950288419716939937510582097494")

Rational = int | Fraction


class LogSum:
    """Σ coefficient · log₂(prime), irrational. The coefficient of log₂2 is the rational part."""

    __slots__ = ("approximation", "terms")

    def __init__(self, terms: dict[int, Rational]) -> None:
        self.terms = terms
        self.approximation: Decimal | None = None


Exact = Rational | LogSum | Decimal


def is_rational(value: Exact) -> TypeGuard[Rational]:
    return not isinstance(value, (LogSum, Decimal))


def is_integer(value: Exact) -> TypeGuard[Rational]:
    return is_rational(value) and value.denominator == 1


def convert_to_decimal(value: Exact) -> Decimal:
    if isinstance(value, Decimal):
        return value
    if isinstance(value, LogSum):
        if value.approximation is None:
            # Sorted by prime, so that equal values have identical digits.
            products = (
                _CONTEXT.multiply(convert_to_decimal(coefficient), _compute_log2(prime))
                for prime, coefficient in sorted(value.terms.items())
            )
            value.approximation = reduce(_CONTEXT.add, products)
        return value.approximation
    return _CONTEXT.divide(value.numerator, value.denominator)


def compare_values(a: Exact, b: Exact) -> int:
    """Return -1, 0 or 1 if `a` is less than, equal to or greater than `b`."""
    if isinstance(a, Decimal) or isinstance(b, Decimal):
        difference: Rational | Decimal = convert_to_decimal(add_values(a, negate_value(b)))
    elif isinstance(a, LogSum) or isinstance(b, LogSum):
        difference = convert_to_decimal(a).compare(convert_to_decimal(b))
    else:
        difference = a - b
    return (difference > 0) - (difference < 0)


def add_values(*values: Exact) -> Exact:
    terms: dict[int, Rational] = {}
    for value in values:
        if isinstance(value, Decimal):
            return _add_decimals([convert_to_decimal(term) for term in values])
        for prime, coefficient in _get_terms(value).items():
            terms[prime] = terms[prime] + coefficient if prime in terms else coefficient
    return _build_log_sum(terms)


def negate_value(value: Exact) -> Exact:
    if isinstance(value, LogSum):
        return LogSum({prime: -coefficient for prime, coefficient in value.terms.items()})
    return value.copy_negate() if isinstance(value, Decimal) else -value


def multiply_values(*values: Exact) -> Exact:
    return reduce(_multiply_pair, values) if values else 1


def divide_values(a: Exact, b: Exact) -> Exact:
    if not isinstance(b, (LogSum, Decimal)):
        return (
            _multiply_pair(a, Fraction(1, b))
            if isinstance(a, (LogSum, Decimal))
            else Fraction(a, b)
        )
    if isinstance(a, LogSum) and isinstance(b, LogSum) and a.terms.keys() == b.terms.keys():
        ratios = {Fraction(a.terms[prime], b.terms[prime]) for prime in a.terms}
        if len(ratios) == 1:
            return ratios.pop()
    return 0 if a == 0 else _CONTEXT.divide(convert_to_decimal(a), convert_to_decimal(b))


def raise_to_power(base: Exact, exponent: Exact) -> Exact:
    if is_integer(exponent) and isinstance(base, (int, Fraction)):
        return Fraction(base) ** int(convert_to_decimal(exponent))
    return _CONTEXT.power(convert_to_decimal(base), convert_to_decimal(exponent))


def log2(value: Exact) -> Exact:
    """Return log₂ of `value`. log₂0 is defined as 0, so that 0 · log₂0 is 0."""
    if value == 0:
        return 0
    if isinstance(value, (LogSum, Decimal)) or not (
        0 < value.numerator <= _MAX_FACTORED_INTEGER >= value.denominator
    ):
        return _CONTEXT.divide(_CONTEXT.ln(convert_to_decimal(value)), _compute_ln(2))
    denominator_terms = {
        prime: -exponent for prime, exponent in _factorize_integer(value.denominator).items()
    }
    return _build_log_sum({**_factorize_integer(value.numerator), **denominator_terms})


def ln(value: Exact) -> Exact:
    return 0 if value == 1 else _compute_ln(convert_to_decimal(value))


def sqrt(value: Exact) -> Exact:
    if isinstance(value, (int, Fraction)):
        root = Fraction(isqrt(value.numerator), isqrt(value.denominator))
        if root * root == value:
            return root
    return _CONTEXT.sqrt(convert_to_decimal(value))


OPERATIONS: dict[str, Callable[..., Exact]] = {
    "sum": add_values,
    "negate": negate_value,
    "product": multiply_values,
    "ratio": divide_values,
    "power": raise_to_power,
    "log2": log2,
    "ln": ln,
    "log10": lambda x: 0 if x == 1 else _CONTEXT.log10(convert_to_decimal(x)),
    "exp": lambda x: 1 if x == 0 else _CONTEXT.exp(convert_to_decimal(x)),
    "sqrt": sqrt,
    "abs": lambda x: negate_value(x) if compare_values(x, 0) < 0 else x,
    "min": lambda *values: min(values, key=cmp_to_key(compare_values)),
    "max": lambda *values: max(values, key=cmp_to_key(compare_values)),
    "pi": lambda: _PI,
}


def _get_terms(value: Rational | LogSum) -> dict[int, Rational]:
    return value.terms if isinstance(value, LogSum) else {2: value}


def _build_log_sum(terms: dict[int, Rational]) -> Exact:
    terms = {prime: coefficient for prime, coefficient in terms.items() if coefficient}
    return LogSum(terms) if len(terms) > (2 in terms) else terms.get(2, 0)


def _multiply_pair(a: Exact, b: Exact) -> Exact:
    if isinstance(a, (LogSum, Decimal)):
        a, b = b, a
    if not isinstance(a, (LogSum, Decimal)):
        if not isinstance(b, (LogSum, Decimal)):
            return a * b
        if not a:
            return 0
        if isinstance(b, LogSum):
            return LogSum({prime: a * coefficient for prime, coefficient in b.terms.items()})
    return _CONTEXT.multiply(convert_to_decimal(a), convert_to_decimal(b))


def _add_decimals(values: list[Decimal]) -> Exact:
    result = reduce(_CONTEXT.add, values)
    if (
        not result
        or result.adjusted() - max(map(Decimal.adjusted, filter(None, values))) < _ZERO_EXPONENT
    ):
        return 0
    return result


@lru_cache(maxsize=4096)
def _factorize_integer(number: int) -> dict[int, Rational]:
    for prime in range(2, isqrt(number) + 1):
        if number % prime == 0:
            factors = _factorize_integer(number // prime)
            return {**factors, prime: factors.get(prime, 0) + 1}
    return {number: 1} if number > 1 else {}


@lru_cache(maxsize=4096)
def _compute_ln(number: int | Decimal) -> Decimal:
    return _CONTEXT.ln(number)


@lru_cache(maxsize=4096)
def _compute_log2(prime: int) -> Decimal:
    return _CONTEXT.divide(_compute_ln(prime), _compute_ln(2))

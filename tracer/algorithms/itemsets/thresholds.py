"""The minimum support and confidence, which are compared exactly."""

import math
import re
from fractions import Fraction
from typing import Annotated, Literal

from msgspec import Meta, Struct

from tracer.errors import TracerError
from tracer.options import Options

_DEFAULT_SUPPORT = "50%"
_SHARE = re.compile(r"(\d{1,9})/([1-9]\d{0,8})|(\d{0,9}(?:\.(\d{1,20}))?(?:e-\d\d?)?)(%?)")


class ItemsetOptions(Options, frozen=True, kw_only=True):
    catalogue = "itemsets"

    min_support: str | None = None
    min_count: Annotated[int, Meta(ge=1)] | None = None
    min_confidence: str | None = None
    rules_from: Literal["all", "maximal"] = "all"


class Share(Struct, frozen=True):
    """A threshold between 0 and 1, with its text: 0.4, 40% or 2/5."""

    text: str
    value: Fraction
    decimal_places: int
    """Those of the value as written: 2 for 0.67 and for 67%."""

    def is_just_missed_by(self, value: Fraction) -> bool:
        """Return whether `value` is below the threshold but rounds to it, as 2/3 does to 0.67."""
        half_unit = Fraction(1, 2 * 10**self.decimal_places)
        is_round = (self.value * 20).denominator == 1  # Nobody means 0.7 as a rounded 2/3.
        return not is_round and self.decimal_places > 1 and 0 < self.value - value <= half_unit


class Thresholds(Struct, frozen=True):
    min_count: int
    support: Share | None
    """None if `min_count` was given instead."""
    confidence: Share | None
    """None if no rules are requested."""


def parse_thresholds(options: ItemsetOptions, transaction_count: int) -> Thresholds:
    """Return the thresholds in `options` for a table of `transaction_count` transactions."""
    confidence = None
    if options.min_confidence is not None:
        confidence = _parse_share(options.min_confidence, "--min-confidence")
    if options.min_count is not None:
        if options.min_support is not None:
            raise TracerError("itemsets.two_thresholds")
        return Thresholds(options.min_count, None, confidence)
    text = _DEFAULT_SUPPORT if options.min_support is None else options.min_support
    support = _parse_share(text, "--min-support")
    if not support.value:
        raise TracerError("itemsets.zero_support")
    return Thresholds(math.ceil(support.value * transaction_count), support, confidence)


def _parse_share(text: str, option: str) -> Share:
    """Return `text`, the value of `option`, or raise `TracerError` unless it is from 0 to 1."""
    plain_text = text.replace(",", ".").replace(" ", "")
    match = _SHARE.fullmatch(plain_text)
    if match and match[1]:
        share = Share(plain_text, Fraction(plain_text), 0)
    elif match and match[3][:1] not in ("", "e"):
        value = Fraction(match[3]) / (100 if match[5] else 1)
        share = Share(plain_text, value, len(match[4] or "") + 2 * bool(match[5]))
    else:
        raise TracerError("itemsets.bad_threshold", option=option, value=text)
    if share.value > 1:
        is_count = option == "--min-support" and plain_text.isdigit()
        key = "itemsets.count_or_percentage" if is_count else "itemsets.bad_threshold"
        raise TracerError(key, option=option, value=text)
    return share

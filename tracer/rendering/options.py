"""The options that control how a solution is displayed. The event log stores none of them."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Annotated, Any, Literal

from msgspec import Meta, structs

from tracer.event_log.events import Log
from tracer.formula.rounding import MIN_PLAIN_EXPONENT, RoundingPlan
from tracer.messages import Language
from tracer.options import FileName, Options, parse_options, require_known_options


class RenderOptions(Options, frozen=True, kw_only=True):
    lang: Language = "en"
    detail: Literal["full", "exam", "brief", "result"] = "full"
    rounding: Literal["hand", "exact"] = "hand"
    digits: Annotated[int, Meta(ge=1, le=12)] = 3
    decimal_comma: bool = False
    notation: Literal["entropy", "info"] = "entropy"
    wording: FileName | None = None
    template: tuple[FileName, ...] = ()

    @property
    def is_exam(self) -> bool:
        return self.detail == "exam"

    def apply_overrides(self, overrides: Mapping[str, Any]) -> RenderOptions:
        if not overrides:
            return self
        require_known_options(overrides, [RenderOptions])
        return parse_options(RenderOptions, {**structs.asdict(self), **overrides})

    def create_rounding_plan(self, log: Log) -> RoundingPlan:
        return RoundingPlan(self.rounding == "hand", self.digits, log.list_compared_quantities())

    def format_decimal(self, value: Decimal) -> str:
        """Format `value` as 0.940, 0,940 or 1.215e-9."""
        is_tiny = value and value.adjusted() < MIN_PLAIN_EXPONENT
        is_huge = value.adjusted() > 20 and int(value.as_tuple().exponent) > 0
        return self.apply_decimal_separator(
            f"{value:e}".replace("+", "") if is_tiny or is_huge else f"{value:f}"
        )

    def apply_decimal_separator(self, number: str) -> str:
        return number.replace(".", ",") if self.decimal_comma else number

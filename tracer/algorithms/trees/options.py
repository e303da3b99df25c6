"""The options that tree algorithms share, and their validation."""

from decimal import Decimal
from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from tracer.errors import TracerError
from tracer.options import Options, TableName
from tracer.table.model import MISSING, Table

Missing = Literal["fractional", "common", "common-in-class"]
Pruning = Literal["none", "error", "reduced", "complexity"]
_PRUNING_BY_OPTION = {"validation": "reduced", "alpha": "complexity", "confidence": "error"}


class TreeOptions(Options, frozen=True, kw_only=True):
    catalogue = "tree_options"

    max_depth: Annotated[int, Meta(ge=0, le=200)] | None = None
    min_rows: Annotated[int, Meta(ge=1)] | None = None
    missing: Missing | None = None
    prune: Pruning = "none"
    confidence: Annotated[float, Meta(ge=0.001, le=0.5)] | None = None
    validation: TableName | None = None
    alpha: Annotated[float, Meta(ge=0)] | None = None


class GainOptions(TreeOptions, frozen=True, kw_only=True):
    omitted_defaults: ClassVar[tuple[str, ...]] = ("log_base",)

    cost: str | None = None
    cost_weight: Annotated[float, Meta(ge=0, le=1)] | None = None
    log_base: Literal["2", "e", "10"] = "2"


def convert_to_exact(number: float) -> Decimal | int:
    """Return the option value `number` as it was typed: 0.1 becomes exactly 1/10."""
    return int(number) if number == int(number) else Decimal(repr(number))


def validate_options(table: Table, options: TreeOptions) -> None:
    """Raise `TracerError` if `options` conflict, or leave missing values in `table` untreated."""
    for option, pruning in _PRUNING_BY_OPTION.items():
        is_set = getattr(options, option) is not None
        if is_set and options.prune != pruning:
            raise TracerError("tree_options.only_with", option=option, pruning=pruning)
        if not is_set and options.prune == pruning != "error":
            raise TracerError(f"tree_options.needs_{option}")
    for column in table.attributes if options.missing is None else ():
        if column.has_missing:
            row = column.codes.index(MISSING) + 1
            raise TracerError("tree_options.has_missing", column=column.name, row=row)

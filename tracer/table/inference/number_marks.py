"""Ambiguous numbers: 1.200 as a decimal or as thousands, and 65000 among 60K and 70K."""

import re
from collections.abc import Iterable, Sequence
from itertools import filterfalse

from tracer.diagnostics import Diagnostic
from tracer.errors import Alternative, strip_accents
from tracer.normalization import normalize_text
from tracer.table.inference.numbers import ParsedCells, infer_mark_role, parse_measurement
from tracer.table.inference.table_detection import Sheet
from tracer.table.model import Column
from tracer.table.options import ReadOptions

_ALTERNATIVES = (
    Alternative("table.as_decimal_point", "decimal", "point"),
    Alternative("table.as_decimal_comma", "decimal", "comma"),
)
_CURRENCY_ROLES = dict.fromkeys(
    [(",", "$"), (",", "£"), *((".", unit) for unit in ("đ", "₫", "đồng", "vnd", "vnđ"))],
    "thousands",
)
_MULTIPLIERS = {
    **dict.fromkeys(("k", "nghin", "ngan", "thousand", "thousands", "1000"), 1e3),
    **dict.fromkeys(("tr", "trieu", "million", "millions"), 1e6),
    **dict.fromkeys(("ty", "ti", "billion", "billions"), 1e9),
    "%": 1e-2,
}
_MAX_PLAUSIBLE_RATIO = 20
"""A bare number this many times outside a column's range is probably in another unit."""


def infer_thousands_marks(
    sheet: Sheet,
    column: Column,
    parsed_cells: ParsedCells,
    read_options: ReadOptions,
    training_column: Column | None = None,
) -> tuple[str, list[Diagnostic]]:
    """Return the thousands separators of `column`, and a diagnostic for any assumption.

    The evidence is the rest of the column, then the rest of `sheet` and the range of
    `training_column`. Raise `TracerError` for a cell that stays ambiguous.
    """
    if sheet.grid.declared.get(column.name, ()) is None:
        return "", []
    if read_options.decimal:
        return "," if read_options.decimal == "point" else ".", []
    thousands, diagnostics = "", []
    text = "\n".join(column.values)
    for mark in filter(text.__contains__, ".,"):
        role = infer_mark_role(mark, [text])
        cell = None if role == "decimal" else parsed_cells.find_ambiguous_cell(mark)
        if cell is not None and role is None:
            role = sheet.mark_roles[mark] or _CURRENCY_ROLES.get(
                (mark, parsed_cells.unit.strip().lower())
            )
            if role != "thousands" and _resembles_thousands(column, mark, role, training_column):
                role = None
            elif (
                role is None
                and mark == "."
                and _is_decimal_point_likely(sheet, column, parsed_cells.unit)
            ):
                role = "decimal"
                diagnostics = [
                    Diagnostic(
                        "table.point_is_decimal",
                        {"column": column.name, "value": normalize_text(cell)},
                    )
                ]
        if cell is not None and role in (None, "both"):
            raise sheet.build_cell_error(
                "table.either_number", column, cell, alternatives=_ALTERNATIVES
            )
        thousands += mark if role == "thousands" else ""
    return thousands, diagnostics


def _is_decimal_point_likely(sheet: Sheet, column: Column, unit: str) -> bool:
    """Return whether a point in `column` is probably a decimal mark.

    It is not if `sheet` has semicolon delimiters or decimal commas, or if `unit` or the header is
    đồng. In those cases 15.000 usually means 15000.
    """
    is_dong = strip_accents(unit.strip()) in ("d", "₫", "dong", "vnd") or bool(
        re.search(r"[(\[](?:đ|₫|đồng|vn[dđ])[)\]]$", column.name.casefold())
    )
    return not (is_dong or sheet.grid.delimiter == ";" or sheet.mark_roles[","] == "decimal")


def _resembles_thousands(
    column: Column, mark: str, table_role: str | None, training_column: Column | None
) -> bool:
    """Return whether the magnitudes in `column` suggest that `mark` separates thousands.

    `table_role` is what the other columns show `mark` to be.
    """
    # In a large column nearly every cell has this form, which needs no parsing.
    is_plain = re.compile(rf"-?[1-9][0-9]{{0,2}}[{mark}][0-9]{{3}}").fullmatch
    measurements = list(filter(None, map(parse_measurement, filterfalse(is_plain, column.values))))
    ambiguous = [cell.replace(mark, ".").rstrip("0") for cell in filter(is_plain, column.values)]
    ambiguous += [item.number for item in measurements if item.ambiguous_mark == mark]
    others = _find_magnitude_range(
        float(item.number) for item in measurements if item.ambiguous_mark != mark
    )
    if training_column is not None:
        others = _find_magnitude_range(training_column.floats)
    elif all(len(number.partition(".")[2]) < 3 for number in ambiguous):
        # Each ends in a zero, which a decimal has only if the whole table is padded.
        return bool(others) or table_role is None
    elif table_role is not None:
        return False
    extremes = _find_magnitude_range(map(float, ambiguous))
    decimal_ratio, thousands_ratio = (
        max(_compute_range_ratio(scale * number, others) for number in extremes)
        for scale in (1, 1000)
    )
    return thousands_ratio < decimal_ratio


def _find_magnitude_range(numbers: Iterable[float]) -> list[float]:
    """Return the least and the greatest nonzero magnitude of `numbers`; [] if there is none."""
    magnitudes = [abs(number) for number in numbers if number]
    return [min(magnitudes), max(magnitudes)] if magnitudes else []


def _compute_range_ratio(number: float, bounds: Sequence[float]) -> float:
    """Return the factor by which the magnitude of `number` is outside `bounds`; 1 within them."""
    if not number or not bounds:
        return 1
    return max(bounds[0] / abs(number), abs(number) / bounds[1], 1)


def require_same_scale(
    sheet: Sheet, column: Column, bare_numbers: dict[str, str], training_column: Column
) -> None:
    """Raise `TracerError` for a cell without a unit that is out of scale with `training_column`.

    `bare_numbers` maps each such cell of `column` to its number. The unit follows the training
    values, as in 60K, or stands in the header, as in `Income (K)`.
    """
    header_unit = re.search(r"[(\[](.+)[)\]]$", training_column.name)
    unit = training_column.unit.strip() or (header_unit[1] if header_unit else "")
    if not bare_numbers or not unit.strip("$€£¥₫"):
        return
    words = re.findall(r"[a-z]+|%|1000", strip_accents(unit))
    multiplier = next(filter(None, map(_MULTIPLIERS.get, words)), None)
    bounds = _find_magnitude_range(training_column.floats)
    for cell, number in bare_numbers.items():
        ratio = _compute_range_ratio(float(number), bounds)
        is_rescaled = multiplier is not None and (
            3 * _compute_range_ratio(float(number) / multiplier, bounds) < ratio
        )
        if is_rescaled or (training_column.unit and ratio > _MAX_PLAUSIBLE_RATIO):
            example = training_column.values[0] + training_column.unit
            raise sheet.build_cell_error(
                "table.ambiguous_unit", column, cell, unit=unit, example=example
            )

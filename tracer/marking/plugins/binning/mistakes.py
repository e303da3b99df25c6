"""Faulty methods, follow-through and implied steps of binning."""

from collections.abc import Hashable, Iterator
from decimal import Decimal

from tracer.algorithms.binning import (
    BIN_NUMBER_SYMBOL,
    CENTER_TYPES,
    BinModel,
    Smoothing,
    build_bin_name,
    edge,
    find_boundary_row,
    list_edges,
    smooth_value,
    smoothed,
    split_by_depth,
    split_by_width,
    width,
)
from tracer.algorithms.preprocessing.columns import list_filled_rows
from tracer.algorithms.vectors.columns import get_cell
from tracer.algorithms.vectors.scaling import maximum
from tracer.formula.exact import convert_to_decimal
from tracer.formula.expressions import Term
from tracer.formula.names import Answer, Name
from tracer.formula.quantities import Quantity
from tracer.marking.rules import FaultyMethods, StudentValue
from tracer.marking.runs import Run

FAULTY_METHODS = FaultyMethods()
_SMOOTHINGS: tuple[Smoothing, ...] = ("mean", "median", "boundary")


@FAULTY_METHODS.register(width, "bin.mistake_width_from_zero")
def divide_maximum(model: BinModel, A: str) -> Term:
    return model.get_quantity(maximum, A) / model.bin_count


@FAULTY_METHODS.register(edge, "bin.mistake_edge_from_zero")
def start_from_zero(model: BinModel, A: str, number: int) -> Term:
    return number * model.get_quantity(width, A)


@FAULTY_METHODS.register(smoothed, "bin.mistake_far_boundary")
def use_other_boundary(model: BinModel, A: str, row: int) -> Term:
    if model.smoothing != "boundary":
        return None
    rows = model.bins[A][model.find_bin(A, row) - 1]
    is_low = find_boundary_row(model.integers[A], rows, row) == rows[0]
    return model.get_literal(A, rows[-1] if is_low else rows[0])


@FAULTY_METHODS.register(smoothed, "bin.mistake_other_smoothing")
def use_other_smoothing(model: BinModel, A: str, row: int) -> Term:
    return [smooth_value(model, A, row, kind) for kind in _SMOOTHINGS if kind != model.smoothing]


def _get_row_arguments(name: Name) -> tuple[str, int] | None:
    """Return the column and the row of BinNumber(A, row), or None for any other name."""
    match name:
        case Name(symbol, (str(A), int(row))) if symbol == BIN_NUMBER_SYMBOL:
            return A, row
    return None


def diagnose_answer(model: BinModel, name: Name, answer: Answer) -> str | None:
    """Return the likely cause of putting a row in the bin `answer`."""
    if not (arguments := _get_row_arguments(name)) or not isinstance(answer, int):
        return None
    A, row = arguments
    rows = model.sort_rows(A)
    if model.method == "width":
        if Decimal(get_cell(model.columns[A], row)) == list_edges(model, A)[answer]:
            return "bin.mistake_on_edge"
        other_bins = split_by_depth(rows, model.bin_count)
    elif row in split_by_depth(list_filled_rows(model.columns[A]), model.bin_count)[answer - 1]:
        return "bin.mistake_unsorted"
    else:
        other_bins = split_by_width(model, A, rows)
    return "bin.mistake_other_method" if row in other_bins[answer - 1] else None


def derive_answer(model: BinModel, name: Name, get_student_value: StudentValue) -> Answer:
    """Derive a row's bin from the student's edges."""
    if not (arguments := _get_row_arguments(name)) or model.method != "width":
        return None
    A, row = arguments
    value, number = Decimal(get_cell(model.columns[A], row)), 1
    for index, true_edge in enumerate(list_edges(model, A)[1:-1], 1):
        submitted = get_student_value(edge.build_name(A, index))
        number += value >= (
            submitted if isinstance(submitted, Decimal) else convert_to_decimal(true_edge)
        )
    return number


def find_implied_steps(run: Run, credited: set[Hashable]) -> Iterator[Name | Quantity]:
    """Yield what `credited` shows: smoothed values by means, bins by those, and edges by bins."""
    model: BinModel = run.model
    for A, bins in model.bins.items():
        for number, rows in enumerate(bins, 1):
            center_type = CENTER_TYPES.get(model.smoothing or "")
            if center_type and center_type.build_name(A, number) in credited:
                yield from (smoothed.build_name(A, row) for row in rows)
            if rows and all(smoothed.build_name(A, row) in credited for row in rows):
                yield build_bin_name(A, number)
        if all(
            build_bin_name(A, number) in credited for number, rows in enumerate(bins, 1) if rows
        ):
            yield from (build_bin_name(A, number) for number in range(1, len(bins) + 1))
            if model.method == "width":
                yield from (model.get_quantity(edge, A, number) for number in range(1, len(bins)))

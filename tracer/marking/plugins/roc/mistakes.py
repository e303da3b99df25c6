"""Faulty methods for the rates of a ROC curve and for its area."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction

from tracer.algorithms.roc import (
    RocModel,
    area_under_curve,
    false_positive_rate,
    false_positives,
    true_positive_rate,
    true_positives,
)
from tracer.algorithms.vectors.columns import get_cell
from tracer.formula.expressions import Number, Term
from tracer.formula.names import Label
from tracer.formula.quantities import QuantityType
from tracer.marking.rules import FaultyMethods

FAULTY_METHODS = FaultyMethods()


def _register_rate_mistakes(
    count: QuantityType,
    rate: QuantityType,
    other_rate: QuantityType,
    get_counts: Callable[[RocModel], Sequence[int]],
) -> None:
    """Register the faulty methods of `rate`, whose numerator is `count`."""

    @FAULTY_METHODS.register(count, "roc.mistake_strict_threshold")
    def exclude_equal_scores(model: RocModel, t: Label) -> Term:
        if t.text not in model.curve.thresholds:
            return None
        return Number([0, *get_counts(model)][model.count_thresholds_from(t) - 1])

    @FAULTY_METHODS.register(rate, "roc.mistake_rates_swapped")
    def use_other_rate(model: RocModel, t: Label) -> Term:
        return other_rate.define(model, t)

    @FAULTY_METHODS.register(rate, "roc.mistake_predicted_total")
    def divide_by_predictions(model: RocModel, t: Label) -> Term:
        return count(model, t) / (true_positives(model, t) + false_positives(model, t))

    @FAULTY_METHODS.register(rate, "roc.mistake_table_total")
    def divide_by_all_rows(model: RocModel, t: Label) -> Term:
        return count(model, t) / model.table.example_count


_register_rate_mistakes(
    true_positives,
    true_positive_rate,
    false_positive_rate,
    lambda model: model.curve.true_positives,
)
_register_rate_mistakes(
    false_positives,
    false_positive_rate,
    true_positive_rate,
    lambda model: model.curve.false_positives,
)


@FAULTY_METHODS.register(false_positive_rate, "roc.mistake_specificity")
def use_specificity(model: RocModel, t: Label) -> Term:
    return 1 - false_positive_rate.define(model, t)


@FAULTY_METHODS.register(area_under_curve, "roc.mistake_ties_stepped")
def step_through_ties(model: RocModel) -> Term:
    """Return the areas for tied rows in table order, in reverse, and with either class first."""
    table, curve = model.table, model.curve
    row_counts = table.row_counts or [1] * table.size
    rows = [
        (-Decimal(get_cell(model.scores, row)), row, get_cell(table.target, row) == curve.positive)
        for row in range(1, table.size + 1)
    ]

    def compute_area(get_tie_rank: Callable[[int, bool], int]) -> Term:
        height = area = 0
        for _, row, is_positive in sorted(rows, key=lambda row: (row[0], get_tie_rank(*row[1:]))):
            height += is_positive * row_counts[row - 1]
            area += 0 if is_positive else height * row_counts[row - 1]
        return Number(Fraction(area, curve.true_positives[-1] * curve.false_positives[-1]))

    return [
        compute_area(lambda row, _: row),
        compute_area(lambda row, _: -row),
        compute_area(lambda _, is_positive: is_positive),
        compute_area(lambda _, is_positive: not is_positive),
    ]


@FAULTY_METHODS.register(area_under_curve, "roc.mistake_area_above")
def use_area_above(model: RocModel) -> Term:
    return Number(1 - area_under_curve(model).value)

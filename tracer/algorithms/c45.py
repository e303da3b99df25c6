"""C4.5, as taught: the best gain ratio among the attributes with at least the average gain.

With `--criterion gain` it takes the highest gain, and so is ID3 with numeric thresholds.
"""

from collections.abc import Sequence
from itertools import compress
from typing import Literal

from tracer.algorithms.gain_ratio import (
    RATIO_QUANTITY_TYPES,
    GainRatioStrategy,
    GainsScreened,
    compute_masked_average,
    gain_ratio,
    split_info,
    trace_screening,
)
from tracer.algorithms.id3 import GAIN_QUANTITY_TYPES, ID3, cost_score, gain
from tracer.algorithms.trees.algorithm import define_tree_algorithm
from tracer.algorithms.trees.binary_splits import BinarySplitSearched
from tracer.algorithms.trees.options import GainOptions, Missing
from tracer.algorithms.trees.prediction import probability
from tracer.algorithms.trees.selection import choose_best_test
from tracer.algorithms.trees.strategy import Node
from tracer.event_log.recorder import Recorder
from tracer.formula import exact
from tracer.formula.expressions import Term
from tracer.formula.quantities import (
    TIE_TOLERANCE,
    Quantity,
    compute_exact_value,
    estimate_value,
    find_best_indices,
)
from tracer.table.conditions import Test, get_test_attribute
from tracer.table.model import Table
from tracer.table.options import TableRequirements
lazy from tracer.algorithms.trees.levelwise.splits import LevelSplits


class C45Options(GainOptions, frozen=True, kw_only=True):
    omitted_defaults = (*GainOptions.omitted_defaults, "criterion")

    missing: Missing = "fractional"
    criterion: Literal["ratio", "gain"] = "ratio"


def screen_gains(gains: Sequence[Term], has_test: Sequence[Term]) -> tuple[list[Term], Term]:
    """Return which of `gains` reach their average, and whether any is within `TIE_TOLERANCE` of it.

    `gains` and `has_test` have one item per attribute: a number for one node, or an array for a
    level. Only the attributes marked in `has_test` count.
    """
    average = compute_masked_average(gains, has_test)
    excesses = [(value - average, exists) for value, exists in zip(gains, has_test, strict=True)]
    is_ambiguous = sum(exists & (abs(excess) <= TIE_TOLERANCE) for excess, exists in excesses) > 0
    return [exists & (excess >= -TIE_TOLERANCE) for excess, exists in excesses], is_ambiguous


class C45(GainRatioStrategy, ID3):
    score = gain_ratio
    criterion = gain
    cuts_at_class_changes = True
    handles_missing_in_instances = True

    def __init__(self, table: Table, options: C45Options) -> None:
        super().__init__(table, options)
        if options.criterion == "gain" and options.cost is None:
            self.score = gain

    def choose_test(self, rows: Node, attributes: Sequence[str], recorder: Recorder) -> Test:
        recorder.record_lazily(self.tracer.trace_candidates, rows, attributes)
        if self.score is not gain_ratio:
            return choose_best_test(rows, attributes, recorder)
        gains = {attribute: gain(rows, attribute) for attribute in attributes}
        passes, is_ambiguous = screen_gains(
            list(map(estimate_value, gains.values())), [True] * len(gains)
        )
        if is_ambiguous:
            passes = _compare_with_exact_average(list(gains.values()))
        passed = list(compress(attributes, passes))
        recorder.record_lazily(trace_screening, rows, gains, passed)
        return choose_best_test(rows, passed, recorder, _has_equal_split_info)

    def score_level(self, splits: LevelSplits) -> tuple[Term, Term]:
        if self.score is gain:
            return super().score_level(splits)
        gains = gain(splits.class_counts, None)
        passes, is_ambiguous = screen_gains(gains, splits.has_test)
        # If all gains tie exactly, each equals the average. Otherwise `choose_test` gets the node.
        splits.select_attributes(gain, gains, splits.has_test & is_ambiguous)
        return gain_ratio(splits.class_counts, None), passes

    def list_averaged_gains(self, rows: Node) -> list[Quantity]:
        return [
            gain(rows, name) for name in self.table.attributes_by_name if rows.is_divided_by(name)
        ]


def _compare_with_exact_average(gains: list[Quantity]) -> list[bool]:
    """Return whether each of `gains` is at least their average, in exact arithmetic."""
    values = list(map(compute_exact_value, gains))
    average = exact.divide_values(exact.add_values(*values), len(values))
    return [exact.compare_values(value, average) >= 0 for value in values]


def _has_equal_split_info(rows: Node, test: Test) -> bool:
    """Return whether `test` has the same split information as its attribute's best test."""
    return (
        len(
            find_best_indices(
                [split_info(rows, test), split_info(rows, get_test_attribute(test))], 1
            )
        )
        == 2
    )


ALGORITHM = define_tree_algorithm(
    "c45",
    C45,
    C45Options,
    (*GAIN_QUANTITY_TYPES, cost_score, *RATIO_QUANTITY_TYPES, gain_ratio),
    (BinarySplitSearched, GainsScreened),
    title="c45.title",
    requirements=TableRequirements(numbers="unless-codes"),
    prediction_types=(probability,),
)

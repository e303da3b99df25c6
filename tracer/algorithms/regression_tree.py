"""A regression tree: split where the standard deviation falls most, and predict a leaf's mean."""

import math
from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from operator import mul
from typing import Annotated, Any, Literal

from msgspec import Meta

from tracer.algorithms.counts import count
from tracer.algorithms.trees.algorithm import define_tree_algorithm
from tracer.algorithms.trees.binary_splits import (
    BinarySplitSearched,
    BinarySplitStrategy,
    BinarySplitTracer,
)
from tracer.algorithms.trees.events import InstanceClassified
from tracer.algorithms.trees.options import TreeOptions, convert_to_exact
from tracer.algorithms.trees.prediction import TreeModel, find_paths
from tracer.algorithms.trees.strategy import Node
from tracer.algorithms.trees.tree import Reason
from tracer.event_log.events import LogEntry
from tracer.event_log.recorder import Recorder
from tracer.formula.expressions import (
    Formula,
    Number,
    Term,
    convert_to_formula,
    proportion,
    sqrt,
    sum_terms,
)
from tracer.formula.quantities import Quantity, define_quantity
from tracer.formula.rounding import convert_to_terminating_decimal
from tracer.table.class_counts import Moments, compute_scatter
from tracer.table.conditions import Test
from tracer.table.model import Instance, Table, take_items
from tracer.table.options import TableRequirements
from tracer.table.row_subset import Counts, RowSubset, Weights

_MAX_TERMS = 16


class RegressionTreeOptions(TreeOptions, frozen=True, kw_only=True):
    min_rows: Annotated[int, Meta(ge=1)] = 4
    min_cv: Annotated[float, Meta(ge=0, le=100)] = 10
    missing: Literal["fractional", "common"] | None = None
    prune: Literal["none", "reduced", "complexity"] = "none"


class RegressionRows(RowSubset["RegressionTree"]):
    """Rows with a numeric target y. Their `counts` are n, Σy and Σy²."""

    __slots__ = ()
    counts_type = Moments

    def count_classes(self, indices: Sequence[int], weights: Weights) -> Counts:
        indices, weights = self.apply_row_counts(indices, weights)
        y, unit = self.policy.scaled_targets, self.policy.unit
        values = take_items(y, indices)
        sums: list[Any] = [len(values), sum(values), sum(map(mul, values, values, strict=True))]
        for index, weight in weights.items():
            sums = [
                partial_sum + weight * y[index] ** power for power, partial_sum in enumerate(sums)
            ]
        return sums[0], sums[1] * unit, sums[2] * unit * unit

    def _compute_counts_by_value(self, attribute: str) -> list[Counts]:
        groups, size = (
            self.group_rows(attribute, None),
            len(self.table.attributes_by_name[attribute].values),
        )
        return [self.count_classes(*groups.get(code, ([], {}))) for code in range(size)]

    def has_one_class(self) -> bool:
        return bool(self.size) and not compute_scatter(self.counts)

    def list_target_terms(self) -> list[Term] | None:
        """Return the values of y as terms, or None if they are too many or have weights."""
        if self.weights or self.size > _MAX_TERMS:
            return None
        row_counts = self.table.row_counts
        return [
            Number(Decimal(self.table.target.get_cell(index) or ""))
            for index in self.indices
            for _ in range(row_counts[index] if row_counts else 1)
        ]


def _create_number(amount: Any) -> Term:
    """Return `amount` as a formula number, in decimal form if it terminates."""
    decimal = convert_to_terminating_decimal(amount)
    return Number(amount if decimal is None or isinstance(amount, int) else decimal)


@define_quantity(
    "Mean", "subset", id="mean", aliases=("Average", "Avg"), is_decimal=True, is_count_based=False
)
def mean(S: RegressionRows) -> Term:
    return proportion(sum_terms(S.list_target_terms() or [_create_number(S.counts[1])]), count(S))


@define_quantity(
    "SD", "subset", id="sd", bounds=(0, None), aliases=("S", "Std", "StDev"), is_decimal=True
)
def sd(S: RegressionRows | Moments) -> Term:
    """Return the standard deviation of y in `S`, with divisor n."""
    if isinstance(S, Moments):
        scatter = compute_scatter(S.counts)
        # In floats, cancellation error can make it negative.
        return sqrt(scatter if isinstance(scatter, Formula) else abs(scatter)) / S.size
    if ys := S.list_target_terms():
        return sqrt(proportion(sum_terms((y - mean(S)) ** 2 for y in ys), count(S)))
    return sqrt(proportion(_create_number(S.counts[2]), count(S)) - mean(S) ** 2)


@define_quantity("CV", "subset", id="cv", bounds=(0, None), is_decimal=True, is_count_based=False)
def cv(S: RegressionRows) -> Term:
    """Return the coefficient of variation of y in `S`."""
    return proportion(sd(S), mean(S) if S.counts[1] > 0 else abs(mean(S)))


@define_quantity(
    "SD", "subset", "test", id="split_sd", bounds=(0, None), aliases=("S",), is_decimal=True
)
def split_sd(S: RegressionRows | Moments, A: Test) -> Term:
    return sum_terms(proportion(count(Sv), count(S)) * sd(Sv) for Sv in S.split_by(A))


@define_quantity("SDR", "subset", "test", id="sdr", bounds=(0, None), is_decimal=True)
def sdr(S: RegressionRows | Moments, A: Test) -> Term:
    """Return the reduction in the standard deviation of `S` that `A` achieves."""
    if (test := S.resolve_test(A)) is not A:
        return sdr(S, test)
    return sd(S) - split_sd(S, A)


@define_quantity("Prediction", "model", "object", id="prediction", aliases=("ŷ",), is_result=True)
def prediction(model: TreeModel, x: Instance) -> Term:
    n, sum_y, _ = find_paths(model, x)[0].counts
    return proportion(_create_number(sum_y), convert_to_formula(n))


class RegressionTreeTracer(BinarySplitTracer):
    def trace_visit(
        self,
        rows: RowSubset[BinarySplitStrategy],
        attributes: Sequence[str],
        candidates: Sequence[str],
    ) -> Iterator[LogEntry]:
        yield from super().trace_visit(rows, attributes, candidates)
        yield cv(rows) if rows.counts[1] else sd(rows)


class RegressionTree(BinarySplitStrategy):
    score = criterion = sdr
    rows_type = RegressionRows
    tracer = RegressionTreeTracer()

    def __init__(self, table: Table, options: RegressionTreeOptions) -> None:
        super().__init__(table, options)
        denominator = math.lcm(*(n.denominator for n in table.target.numbers))
        numbers = [n.numerator * (denominator // n.denominator) for n in table.target.numbers]
        self.unit = Fraction(1, denominator) if denominator > 1 else 1
        self.scaled_targets = take_items(numbers, table.target.codes)
        """Each row's target as an integer multiple of `unit`, since integers add fastest."""
        self.min_cv = Fraction(convert_to_exact(options.min_cv)) / 100

    def get_stop_reason(self, rows: Node) -> Reason | None:
        # CV < min_cv, squared so that no root is needed.
        has_low_variation = compute_scatter(rows.counts) < (self.min_cv * rows.counts[1]) ** 2
        return super().get_stop_reason(rows) or ("steady" if has_low_variation else None)

    def get_label(self, rows: Node) -> str:
        value = Fraction(rows.counts[1]) / Fraction(rows.size)
        decimal = convert_to_terminating_decimal(value)
        return str(value) if decimal is None else f"{decimal:f}"

    def choose_label(self, leaf: Node, recorder: Recorder, parent: Node | None = None) -> str:
        return self.get_label(parent or leaf)


def predict_value(model: TreeModel, x: Instance, recorder: Recorder) -> Quantity:
    """Return the mean of the leaf that `x` reaches, and record its path."""
    (end,) = find_paths(model, x)
    recorder.record_event(InstanceClassified(x.label, (end.path,), end.node.label))
    return recorder.record_quantity(prediction(model, x))


ALGORITHM = define_tree_algorithm(
    "regression-tree",
    RegressionTree,
    RegressionTreeOptions,
    (count, mean, sd, cv, split_sd, sdr, prediction),
    (BinarySplitSearched,),
    title="regression_tree.title",
    requirements=TableRequirements(numbers="always", numeric_target=True, counter_is_label=False),
    predict=predict_value,
)

"""CART: at each node, take the binary split with the smallest weighted Gini index.

`--criterion` selects the fall in that index, which gives the same tree, or classification error.
"""

from collections.abc import Iterator, Sequence
from functools import reduce
from typing import Literal

from tracer.algorithms.counts import Sample, class_count, count
from tracer.algorithms.trees.algorithm import define_tree_algorithm
from tracer.algorithms.trees.binary_splits import (
    BinarySplitSearched,
    BinarySplitStrategy,
    BinarySplitTracer,
)
from tracer.algorithms.trees.options import TreeOptions
from tracer.event_log.events import LogEntry
from tracer.formula.expressions import Term, proportion, sum_terms
from tracer.formula.quantities import define_quantity
from tracer.table.conditions import Test
from tracer.table.model import Table
from tracer.table.options import TableRequirements
from tracer.table.row_subset import RowSubset


class CartOptions(TreeOptions, frozen=True, kw_only=True):
    omitted_defaults = ("criterion",)

    multiway: bool = False
    criterion: Literal["gini", "gini-gain", "error"] = "gini"


@define_quantity("Gini", "subset", id="gini", bounds=(0, 1), aliases=("GiniIndex",))
def gini(S: Sample) -> Term:
    """Return Gini(S) = 1 − Σ p², where p is the proportion of each class in `S`."""
    return sum_terms([1, *(-(proportion(class_count(S, c), count(S)) ** 2) for c in S.classes)])


@define_quantity(
    "Gini", "subset", "test", id="split_gini", bounds=(0, 1), aliases=("GiniSplit", "GiniIndex")
)
def split_gini(S: Sample, A: Test) -> Term:
    """Return Σ |Sv|/|S| × Gini(Sv), over the branches of `A`."""
    if (test := S.resolve_test(A)) is not A:
        return split_gini(S, test)
    return sum_terms(proportion(count(Sv), count(S)) * gini(Sv) for Sv in S.split_by(A))


@define_quantity(
    "GiniGain", "subset", "test", id="gini_gain", bounds=(0, 1), aliases=("DeltaGini", "Gain")
)
def gini_gain(S: Sample, A: Test) -> Term:
    """Return Gini(S) − Gini(S, A), the reduction in the Gini index of `S` by the test `A`."""
    return gini(S) - split_gini(S, A)


@define_quantity(
    "Error", "subset", id="class_error", bounds=(0, 1), aliases=("Err", "ClassificationError")
)
def class_error(S: Sample) -> Term:
    """Return Error(S) = 1 − max p, the proportion of `S` outside its largest class."""
    if isinstance(S, RowSubset):
        return 1 - proportion(class_count(S, max(S.classes, key=S.get_class_count)), count(S))
    # This form of the maximum also applies to arrays and formulas.
    return 1 - proportion(reduce(lambda a, b: (a + b + abs(a - b)) / 2, S.counts), S.size)


@define_quantity("Error", "subset", "test", id="split_error", bounds=(0, 1))
def split_error(S: Sample, A: Test) -> Term:
    """Return Σ |Sv|/|S| × Error(Sv), over the branches of `A`."""
    if (test := S.resolve_test(A)) is not A:
        return split_error(S, test)
    return sum_terms(proportion(count(Sv), count(S)) * class_error(Sv) for Sv in S.split_by(A))


@define_quantity("ErrorGain", "subset", "test", id="error_gain", bounds=(0, 1))
def error_gain(S: Sample, A: Test) -> Term:
    """Return Error(S) − Error(S, A). Solutions omit it, but marking accepts it."""
    return class_error(S) - split_error(S, A)


class CartTracer(BinarySplitTracer):
    def trace_candidates(
        self, rows: RowSubset[BinarySplitStrategy], attributes: Sequence[str]
    ) -> Iterator[LogEntry]:
        yield (class_error if rows.policy.criterion is split_error else gini)(rows)
        yield from super().trace_candidates(rows, attributes)


class Cart(BinarySplitStrategy):
    tracer = CartTracer()

    def __init__(self, table: Table, options: CartOptions) -> None:
        super().__init__(table, options)
        self.groups_values = not options.multiway
        scores = {"gini": split_gini, "gini-gain": gini_gain, "error": split_error}
        self.score = self.criterion = scores[options.criterion]
        self.direction = 1 if self.score is gini_gain else -1
        self.is_strictly_concave = self.score is not split_error
        self.are_near_ties_exact = self.score is split_error


ALGORITHM = define_tree_algorithm(
    "cart",
    Cart,
    CartOptions,
    (count, class_count, gini, split_gini, gini_gain, class_error, split_error, error_gain),
    (BinarySplitSearched,),
    title="cart.title",
    requirements=TableRequirements(numbers="unless-codes"),
)

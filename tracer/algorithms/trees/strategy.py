"""The choices in which tree algorithms differ: stopping, scoring, choosing and labelling."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from tracer.algorithms.trees.array_dispatch import ArrayDispatch
from tracer.algorithms.trees.options import TreeOptions, validate_options
from tracer.algorithms.trees.selection import choose_best_test
from tracer.algorithms.trees.tracing import TreeTracer
from tracer.algorithms.trees.tree import Reason, Tree
from tracer.event_log.recorder import Recorder
from tracer.formula.expressions import Term
from tracer.formula.names import Name
from tracer.formula.quantities import TIE_TOLERANCE, QuantityType
from tracer.table.conditions import Test
from tracer.table.model import Table
from tracer.table.row_subset import Amount, RowSubset
from tracer.table.split_policy import SplitPolicy

if TYPE_CHECKING:
    from tracer.algorithms.trees.levelwise.splits import LevelSplits

type Node = RowSubset[TreeStrategy]
"""The rows at one node of a tree. Their `policy` is the tree's strategy."""


class TreeStrategy(SplitPolicy):
    """The base class of every tree algorithm. A subclass sets `score` and may override methods.

    By default it stops at `--max-depth` or below `--min-rows`, chooses the test with the largest
    `score`, labels a leaf with its majority class, and does not postprocess the tree.
    """

    score: QuantityType
    direction = 1
    """1 if the largest score wins, and -1 if the smallest does."""
    scores_known_rows = False
    """Whether `score` excludes rows with a missing value, instead of distributing them."""
    handles_missing_in_instances = False
    """Whether the treatment of missing values also applies to the instances to classify."""
    raises_subtrees = False
    """Whether error-based pruning may replace a node with its largest branch."""

    margin = TIE_TOLERANCE
    """Float scores that differ by less than this may be in the wrong order."""
    are_near_ties_exact = False
    """Whether scores of whole rows that are within `margin` are equal, as multiples of 1/n are."""
    find_best_float_index: Callable[[list[float]], int] | None = None
    """Returns the index of the best score, for a strategy that does not compare exactly."""
    min_improvement = 0.0
    """For `find_best_float_index`, the amount by which a score must exceed the best so far.

    A score outside `margin` can therefore block one just inside it, and so change the winner.
    """
    threshold_tolerance = 0.0
    """A value that exceeds a threshold by less than this takes the `<=` branch."""

    rows_type: ClassVar[type[RowSubset[Any]]] = RowSubset
    tracer: ClassVar[TreeTracer[Any]] = TreeTracer()

    def __init__(self, table: Table, options: TreeOptions) -> None:
        super().__init__()
        validate_options(table, options)
        self.table, self.options = table, options
        self.missing = options.missing or "fractional"
        self.min_rows: float = options.min_rows or 0
        self.classes = table.classes
        """The class names, in tie-breaking order."""
        self.arrays = ArrayDispatch(self)

    def get_stop_reason(self, rows: Node) -> Reason | None:
        """Return why `rows` must be a leaf ("deep" or "small"), or None if they may be split."""
        if len(rows.subset.conditions) == self.options.max_depth:
            return "deep"
        return "small" if rows.size < self.min_rows else None

    def choose_test(self, rows: Node, attributes: Sequence[str], recorder: Recorder) -> Test | None:
        """Return the test on `attributes` that is to split `rows`, or None if none qualifies."""
        recorder.record_lazily(self.tracer.trace_candidates, rows, attributes)
        return choose_best_test(rows, attributes, recorder)

    def score_level(self, splits: LevelSplits) -> tuple[Term, Term]:
        """Return the scores of `splits` and their eligibility, as arrays by attribute and node."""
        return self.score(splits.class_counts, None), splits.has_test

    def get_label(self, rows: Node) -> str:
        """Return the majority class of `rows`. Unlike `choose_label`, it records no choice."""
        return self.classes[rows.counts.index(max(rows.counts))]

    def choose_label(self, leaf: Node, recorder: Recorder, parent: Node | None = None) -> str:
        """Return the majority class of `leaf`, or of `parent`, which is given for an empty leaf.

        The class is recorded as a choice at `leaf`, because several classes may tie.
        `is_in_key=False` omits that choice from the answer key.
        """
        votes = self.count_votes(parent or leaf)
        return recorder.choose_largest(Name("Majority", (leaf.subset,)), votes, is_in_key=False)

    def count_votes(self, rows: Node) -> dict[str, Amount]:
        return {class_name: rows.get_class_count(class_name) for class_name in rows.classes}

    def postprocess_tree(self, tree: Tree, recorder: Recorder) -> Tree:
        """Return `tree` after any simplification that applies with or without pruning."""
        return tree

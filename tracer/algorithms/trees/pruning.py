"""Bottom-up pruning: each subtree is compared with the leaf that would replace it."""

from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from fractions import Fraction
from statistics import NormalDist
from typing import Any

from msgspec import structs

from tracer.algorithms.counts import count
from tracer.algorithms.trees import pruning_errors
from tracer.algorithms.trees.events import PruningEvaluated, UnprunedTree
from tracer.algorithms.trees.options import convert_to_exact
from tracer.algorithms.trees.prediction import TreeModel, find_paths
from tracer.algorithms.trees.strategy import Node
from tracer.algorithms.trees.tree import DecisionNode, Leaf, Reason, Tree, count_errors, list_leaves
from tracer.event_log.recorder import Recorder
from tracer.formula import exact
from tracer.formula.expressions import Number, Term, convert_to_formula, proportion, sqrt, sum_terms
from tracer.formula.names import Name
from tracer.formula.rounding import convert_to_terminating_decimal
from tracer.table.class_counts import add_counts, compute_scatter
from tracer.table.conditions import Condition, Subset
from tracer.table.model import Table
from tracer.table.row_subset import Counts
lazy from tracer.table.inference.test_set import read_test_table
lazy from tracer.table.options import ReadOptions

_WEKA_TOLERANCE = 0.1 + 1e-6
_MAX_TERMS = 12


def prune_tree(model: TreeModel, rows: Node, recorder: Recorder) -> Tree:
    """Return the tree of `model` pruned by the method in its options. `rows` is the root."""
    pruner_types: dict[str, Callable[[TreeModel], Pruner]] = {
        "error": ErrorBoundPruner,
        "reduced": ReducedErrorPruner,
        "complexity": CostComplexityPruner,
    }
    pruner = model.pruner = pruner_types[model.strategy.options.prune](model)
    recorder.record_event(UnprunedTree(model.tree, pruner.validation))
    return pruner.prune_subtree(model.tree, rows, recorder)


class Pruner:
    """The traversal that all pruning methods share. Subclasses define the error estimates."""

    raises_subtrees = False
    validation: Table | None = None

    def __init__(self, model: TreeModel) -> None:
        self.model, self.strategy = model, model.strategy
        self.evaluated_subtrees: dict[Subset, list[DecisionNode]] = {}

    def prune_subtree(self, tree: Tree, rows: Node, recorder: Recorder) -> Tree:
        """Return `tree` pruned from the leaves up. `rows` are the training rows that reach it."""
        if isinstance(tree, Leaf):
            return tree
        branches = [
            (condition, self.prune_subtree(child, branch_rows, recorder))
            for (condition, child), branch_rows in _pair_branches(tree, rows)
        ]
        node = structs.replace(tree, branches=tuple(branches))
        self.evaluated_subtrees.setdefault(rows.subset, []).append(node)
        pass_number = len(self.evaluated_subtrees[rows.subset])
        pass_suffix = (pass_number,) * (pass_number > 1)
        subtree = (
            pruning_errors.subtree_error_in_pass if pass_suffix else pruning_errors.subtree_error
        )
        branch = pruning_errors.branch_error_in_pass if pass_suffix else pruning_errors.branch_error
        scores = {
            "leaf": pruning_errors.leaf_error(self.model, rows),
            "subtree": subtree(self.model, rows, *pass_suffix),
        }
        if self.raises_subtrees:
            scores["branch"] = branch(self.model, rows, *pass_suffix)
        recorder.record_lazily(lambda: [self.build_event(node, rows, pass_number)])
        name, best = (
            Name("Prune", (rows.subset, *pass_suffix)),
            self.select_outcome(node, rows, scores),
        )
        outcome = recorder.record_choice(
            name, scores, [best], recorder.get_override(name, scores), -1
        )
        if outcome == "leaf":
            return Leaf(node.counts, node.label, "pruned")
        if outcome == "branch":
            return self.prune_subtree(
                self.recount_tree(find_largest_branch(node)[1], rows, node.label), rows, recorder
            )
        return node

    def select_outcome(self, node: DecisionNode, rows: Node, scores: dict[str, Any]) -> str:
        """Return the key of `scores` that wins at `node`. A tie goes to the leaf."""
        is_no_worse = exact.compare_values(scores["leaf"].value, scores["subtree"].value) <= 0
        return "leaf" if is_no_worse else "subtree"

    def build_leaf_error(self, rows: Node) -> Term:
        """Return the error of a leaf that holds `rows`."""
        raise NotImplementedError

    def build_subtree_error(self, rows: Node, pass_number: int) -> Term:
        """Return the error of the subtree at `rows`, as it was in pass `pass_number`."""
        raise NotImplementedError

    def build_event(self, node: DecisionNode, rows: Node, pass_number: int) -> PruningEvaluated:
        return PruningEvaluated(rows.subset, pass_number, node)

    def get_subtree(self, rows: Node, pass_number: int) -> DecisionNode:
        return self.evaluated_subtrees[rows.subset][pass_number - 1]

    def recount_tree(self, tree: Tree, rows: Node, parent_label: str) -> Tree:
        """Return `tree` with the counts and labels of `rows`. Empty nodes get `parent_label`."""
        label = self.strategy.get_label(rows) if rows.size else parent_label
        if isinstance(tree, Leaf):
            reason: Reason = "pure" if rows.has_one_class() else "pruned" if rows.size else "empty"
            return Leaf(rows.counts, label, reason)
        branches = (
            (condition, self.recount_tree(child, branch_rows, label))
            for (condition, child), branch_rows in _pair_branches(tree, rows)
        )
        return DecisionNode(rows.counts, label, tree.attribute, tuple(branches))


class ErrorBoundPruner(Pruner):
    """Estimates a leaf's errors as the upper limit of a confidence interval."""

    def __init__(self, model: TreeModel) -> None:
        super().__init__(model)
        self.raises_subtrees = self.strategy.raises_subtrees
        confidence, z = compute_confidence_and_z(self.strategy.options.confidence)
        self.formula_constants = Number(confidence), Number(z), Number(Decimal("0.5"))
        self.float_constants = float(confidence), float(z), 0.5
        self._leaf_estimates: dict[Counts, float] = {}

    def select_outcome(self, node: DecisionNode, rows: Node, scores: dict[str, Any]) -> str:
        leaf, subtree = (
            self.estimate_errors([rows.counts]),
            self.estimate_errors(node_leaf.counts for node_leaf in list_leaves(node)),
        )
        if not self.raises_subtrees:
            return "leaf" if leaf <= subtree + 1e-9 else "subtree"
        branch = self.estimate_errors(self._count_raised_leaves(node, rows))
        if leaf < min(subtree, branch) + _WEKA_TOLERANCE:
            return "leaf"
        return "branch" if branch < subtree + _WEKA_TOLERANCE else "subtree"

    def estimate_errors(self, leaf_counts: Iterable[Counts]) -> float:
        return sum(map(self._estimate_leaf_errors, leaf_counts))

    def _estimate_leaf_errors(self, counts: Counts) -> float:
        if (cost := self._leaf_estimates.get(counts)) is None:
            N, E = float(sum(counts)), float(count_errors(counts))
            cost = self._leaf_estimates[counts] = (
                float(estimate_leaf_errors(N, E, *self.float_constants)) if N else 0
            )
        return cost

    def _count_raised_leaves(self, node: DecisionNode, rows: Node) -> Iterator[Counts]:
        """Return the leaf counts of the largest branch of `node` when it receives all `rows`."""
        condition, branch = find_largest_branch(node)
        if self.strategy.table.has_missing:
            return (leaf.counts for leaf in _generate_leaf_rows(branch, rows))
        # Counts of whole rows are additive, so only the other branches' rows need routing.
        other_branches = [
            branch_rows
            for (branch_condition, _), branch_rows in _pair_branches(node, rows)
            if branch_condition != condition
        ]
        return _add_rows_to_leaves(
            branch,
            rows.create_subset(
                condition,
                [index for branch_rows in other_branches for index in branch_rows.indices],
                add_counts(*(branch_rows.counts for branch_rows in other_branches)),
            ),
        )

    def build_error_rate(self, rows: Node) -> Term:
        return (pruning_errors.error_count(rows) + self.formula_constants[2]) / count(rows)

    def build_leaf_error(self, rows: Node) -> Term:
        f, one_error_bound = (
            pruning_errors.error_rate(self.model, rows),
            pruning_errors.one_error_bound(self.model, rows),
        )
        return estimate_leaf_errors(
            count(rows),
            pruning_errors.error_count(rows),
            *self.formula_constants,
            f,
            one_error_bound,
        )

    def build_one_error_bound(self, rows: Node) -> Term:
        return estimate_leaf_errors(count(rows), 1, *self.formula_constants)

    def build_subtree_error(self, rows: Node, pass_number: int) -> Term:
        return self._sum_leaf_errors(self.get_subtree(rows, pass_number), rows)

    def build_branch_error(self, rows: Node, pass_number: int) -> Term:
        return self._sum_leaf_errors(
            find_largest_branch(self.get_subtree(rows, pass_number))[1], rows
        )

    def _sum_leaf_errors(self, tree: Tree, rows: Node) -> Term:
        return sum_terms(
            pruning_errors.leaf_error(self.model, leaf) for leaf in _generate_leaf_rows(tree, rows)
        )


def compute_confidence_and_z(option_value: float | None) -> tuple[Decimal, Decimal]:
    """Return the confidence factor, `option_value` or 0.25, and its normal deviate z."""
    confidence = option_value or 0.25
    z = Decimal(f"{NormalDist().inv_cdf(1 - confidence):.6f}").normalize()
    return Decimal(repr(confidence)), z


def estimate_leaf_errors(
    N: Term, E: Term, CF: Term, z: Term, half: Term, f: Term = None, one_error_bound: Term = None
) -> Term:
    """Return the estimated errors of a leaf with `N` rows, of which `E` are misclassified."""
    if float(E) < 1:
        zero_error_bound = compute_zero_error_bound(N, CF)
        if not float(E):
            return zero_error_bound
        return zero_error_bound + E * (
            (
                estimate_leaf_errors(N, 1, CF, z, half)
                if one_error_bound is None
                else one_error_bound
            )
            - zero_error_bound
        )
    if float(E) + 0.5 >= float(N):
        return N if float(N) >= float(E) else E
    return compute_normal_bound(N, (E + half) / N if f is None else f, z)


def compute_zero_error_bound(N: Term, CF: Term) -> Term:
    return N * (1 - CF ** (1 / N))


def compute_normal_bound(N: Term, f: Term, z: Term) -> Term:
    spread = z * sqrt(f * (1 - f) / N + z**2 / (4 * N**2))
    return N * (f + z**2 / (2 * N) + spread) / (1 + z**2 / N)


class CostComplexityPruner(Pruner):
    """Scores a tree by its training error rate, plus α for each leaf."""

    def build_leaf_error(self, rows: Node) -> Term:
        return self._build_error_rate([rows]) + self._get_alpha()

    def build_subtree_error(self, rows: Node, pass_number: int) -> Term:
        subtree_leaves = list_leaves(self.get_subtree(rows, pass_number))
        return self._build_error_rate(subtree_leaves) + self._get_alpha() * len(subtree_leaves)

    def _get_alpha(self) -> Term:
        return Number(convert_to_exact(self.strategy.options.alpha or 0))

    def _build_error_rate(self, leaf_nodes: list[Any]) -> Term:
        if self.strategy.table.target.is_numeric:
            errors: list[Any] = [
                Fraction(compute_scatter(leaf.counts)) / (Fraction(leaf.counts[0]) or 1)
                for leaf in leaf_nodes
            ]
        else:
            errors = [count_errors(leaf.counts) for leaf in leaf_nodes]
        terms = errors if len(errors) <= _MAX_TERMS else [sum(errors)]
        return proportion(
            sum_terms(map(self._build_error_term, terms)), self.strategy.table.example_count
        )

    def _build_error_term(self, error: Any) -> Term:
        """Return `error` as a term: a decimal for squared errors, and a fraction for weights."""
        decimal = (
            convert_to_terminating_decimal(error) if self.strategy.table.target.is_numeric else None
        )
        return convert_to_formula(error) if decimal is None else Number(decimal)


class ReducedErrorPruner(Pruner):
    """Scores a tree by its errors on validation rows, which were not used to build it."""

    def __init__(self, model: TreeModel) -> None:
        super().__init__(model)
        training = self.strategy.table
        self.validation = table = read_test_table(
            self.strategy.options.validation or "", training, training.read_options or ReadOptions()
        )
        self.instances = [table.get_instance(index, str(index + 1)) for index in range(table.size)]
        self.actual_labels = [table.target.get_cell(index) or "" for index in range(table.size)]
        self.weights_by_subset: dict[Subset, dict[int, Any]] = {}
        for index, instance in enumerate(self.instances):
            example_count = table.row_counts[index] if table.row_counts else 1
            for end in find_paths(model, instance):
                for depth in range(len(end.path) + 1):
                    weights = self.weights_by_subset.setdefault(Subset(end.path[:depth]), {})
                    weights[index] = weights.get(index, 0) + end.weight * example_count

    def compute_losses(self, tree: Tree, rows: Node) -> dict[int, Any]:
        """Return the loss of `tree` on each validation row that reaches `rows`, by row number."""
        return {
            index + 1: weight
            * sum(
                end.weight * self._compute_loss(end.node.label, self.actual_labels[index])
                for end in find_paths(self.model, self.instances[index], tree)
            )
            for index, weight in self.weights_by_subset.get(rows.subset, {}).items()
        }

    def build_leaf_error(self, rows: Node) -> Term:
        return sum(self.compute_losses(self._create_leaf(rows), rows).values())

    def build_subtree_error(self, rows: Node, pass_number: int) -> Term:
        return sum(self.compute_losses(self.get_subtree(rows, pass_number), rows).values())

    def build_event(self, node: DecisionNode, rows: Node, pass_number: int) -> PruningEvaluated:
        losses = self.compute_losses(self._create_leaf(rows), rows), self.compute_losses(node, rows)
        leaf_rows, subtree_rows = (
            tuple(row for row in loss_by_row if loss_by_row[row]) for loss_by_row in losses
        )
        return PruningEvaluated(
            rows.subset, pass_number, node, tuple(losses[0]), leaf_rows, subtree_rows
        )

    def _compute_loss(self, label: str, actual: str) -> Fraction | int:
        """Return the squared error of `label` for a numeric target, and otherwise 0 or 1."""
        if self.strategy.table.target.is_numeric:
            return (Fraction(label) - Fraction(actual)) ** 2
        return int(label != actual)

    def _create_leaf(self, rows: Node) -> Leaf:
        return Leaf(rows.counts, self.strategy.get_label(rows), "pruned")


def _pair_branches(node: DecisionNode, rows: Node) -> Iterator[tuple[Any, Node]]:
    return zip(node.branches, rows.partition_by(node.test), strict=True)


def _generate_leaf_rows(tree: Tree, rows: Node) -> Iterator[Node]:
    if isinstance(tree, DecisionNode) and rows.size:
        for (_, child), branch_rows in _pair_branches(tree, rows):
            yield from _generate_leaf_rows(child, branch_rows)
    elif rows.size:
        yield rows


def _add_rows_to_leaves(tree: Tree, rows: Node) -> Iterator[Counts]:
    """Yield the counts of each leaf of `tree` after `rows` are added to those it has."""
    stack = [(tree, rows)]
    while stack:
        node, node_rows = stack.pop()
        if isinstance(node, Leaf):
            yield add_counts(node.counts, node_rows.counts)
        elif node_rows.size:
            stack += [
                (child, branch_rows) for (_, child), branch_rows in _pair_branches(node, node_rows)
            ][::-1]
        else:
            yield from (leaf.counts for leaf in list_leaves(node))


def find_largest_branch(node: DecisionNode) -> tuple[Condition, Tree]:
    """Return the branch of `node` with the most rows; of ties, the last."""
    max_size = max(sum(child.counts) for _, child in node.branches)
    return [branch for branch in node.branches if sum(branch[1].counts) > max_size - 1e-6][-1]

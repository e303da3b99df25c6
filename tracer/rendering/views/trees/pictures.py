"""Tree diagrams: a candidate split, a partial tree, and the final tree."""

from collections.abc import Container
from fractions import Fraction
from itertools import islice

from tracer.algorithms.trees.events import SplitEvaluated
from tracer.algorithms.trees.tree import DecisionNode, Leaf, Tree, count_errors
from tracer.document.blocks import Figure, format_plain_text
from tracer.document.figures.drawing import get_class_tone, get_value_tone
from tracer.document.figures.tree import Node, format_outline
from tracer.formula.rounding import round_for_display
from tracer.rendering.context import RenderContext
from tracer.table.conditions import Condition, Subset
from tracer.table.row_subset import Amount, Counts

_MAX_ALT_LINES = 40


def draw_split(context: RenderContext, split: SplitEvaluated) -> Figure:
    branches = tuple(
        (
            context.notation.format_branch_label(part.condition),
            Node("", "bare", format_counts(context, part.counts, True), get_value_tone(index)),
        )
        for index, part in enumerate(split.parts)
    )
    return _build_figure(Node(split.parts[0].condition.attribute, "test", branches=branches), True)


def draw_tree(
    context: RenderContext,
    tree: Tree,
    root_subset: Subset,
    decided_subsets: Container[Subset] | None = None,
) -> Figure:
    """Return the diagram of `tree`, whose root is `root_subset`.

    If `decided_subsets` is given, a node that has a numbered step and is not among them is drawn as
    "?", without its children.
    """
    return _build_figure(
        _DiagramBuilder(context, decided_subsets).build_node(tree, root_subset), False
    )


class _DiagramBuilder:
    """A converter from a tree to diagram nodes. It caches leaves and branch labels."""

    def __init__(self, context: RenderContext, decided_subsets: Container[Subset] | None) -> None:
        self._context, self._decided_subsets = context, decided_subsets
        self._labels: dict[Condition, str] = {}
        self._leaves: dict[tuple[object, ...], Node] = {}

    def build_node(self, tree: Tree, subset: Subset) -> Node:
        context, decided_subsets, labels = self._context, self._decided_subsets, self._labels
        if (
            decided_subsets is not None
            and subset not in decided_subsets
            and has_numbered_step(tree)
        ):
            return Node("?", "open", format_counts(context, tree.counts), "quiet")
        if type(tree) is Leaf:
            key = tree, *map(type, tree.counts)  # 0.5 and 1/2 are equal, but print differently.
            return self._leaves.get(key) or self._leaves.setdefault(
                key, _build_leaf_node(context, tree)
            )
        assert isinstance(tree, DecisionNode)
        branches = []
        for condition, child in tree.branches:
            label = labels.get(condition) or labels.setdefault(
                condition, context.notation.format_branch_label(condition)
            )
            child_subset = subset if decided_subsets is None else subset.append_condition(condition)
            branches.append((label, self.build_node(child, child_subset)))
        return Node(tree.attribute, "test", (), "accent", tuple(branches))


def has_numbered_step(tree: Tree) -> bool:
    """Return whether the root of `tree` has its own numbered step in the solution."""
    return isinstance(tree, DecisionNode) or tree.reason not in ("pure", "empty")


def is_j48(context: RenderContext) -> bool:
    return context.log.header.algorithm == "j48"


def count_examples(context: RenderContext, counts: Counts) -> Amount:
    size = counts[0] if context.table.target.is_numeric else sum(counts)
    return int(size) if size == int(size) else size  # Fractional rows may sum to an integer.


def format_label(context: RenderContext, tree: Tree) -> str:
    """Return the label of `tree`: its class, or its mean as a decimal."""
    if not context.table.target.is_numeric or "/" not in tree.label:
        return (
            context.render_options.apply_decimal_separator(tree.label)
            if context.table.target.is_numeric
            else tree.label
        )
    return "≈ " + context.render_options.format_decimal(
        round_for_display(Fraction(tree.label), context.render_options.digits)
    )


def format_leaf_label(context: RenderContext, leaf: Leaf) -> str:
    """Return the label of `leaf`, listing every class if its rows contradict each other."""
    if leaf.reason != "mixed" or context.table.target.is_numeric or is_j48(context):
        return format_label(context, leaf)
    return " ∨ ".join(
        c for c, count in zip(context.table.classes, leaf.counts, strict=True) if count
    )


def _build_leaf_node(context: RenderContext, tree: Leaf) -> Node:
    if context.table.target.is_numeric:
        return Node(format_label(context, tree), "leaf", format_counts(context, tree.counts))
    if tree.reason == "mixed" and not is_j48(context):
        return Node(
            format_leaf_label(context, tree), "leaf", format_counts(context, tree.counts), "ink"
        )
    tone = get_class_tone(context.table.target.codes_by_value[tree.label])
    if is_j48(context):  # As Weka prints a leaf: its weight, and its misclassified weight.
        weights = [sum(tree.counts), *filter(None, [count_errors(tree.counts)])]
        weight_texts = (
            context.render_options.apply_decimal_separator(str(round(float(count), 2)))
            for count in weights
        )
        return Node(tree.label, "leaf", ("/".join(weight_texts),), tone)
    if has_numbered_step(tree):
        return Node(tree.label, "leaf", format_counts(context, tree.counts), tone)
    size = (
        context.format_example_count(count_examples(context, tree.counts))
        if tree.reason == "pure"
        else context.translate("trees.no_rows")
    )
    return Node(tree.label, "leaf", (format_plain_text(size),), tone)


def format_counts(
    context: RenderContext, counts: Counts, include_zeros: bool = False
) -> tuple[str, ...]:
    if context.table.target.is_numeric:
        return (format_plain_text(context.format_example_count(count_examples(context, counts))),)
    pairs = zip(context.table.classes, counts, strict=True)
    return tuple(
        [f"{c}: {context.format_amount(count)}" for c, count in pairs if count or include_zeros]
    )


def _build_figure(node: Node, is_small: bool) -> Figure:
    lines = [line.lstrip("│├└─ ") for line in islice(format_outline(node), _MAX_ALT_LINES + 1)]
    alt = "; ".join(lines[:_MAX_ALT_LINES]) + ("; …" if len(lines) > _MAX_ALT_LINES else "")
    return Figure(node, alt, is_small=is_small)

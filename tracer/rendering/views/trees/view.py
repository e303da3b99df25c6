"""The view that turns a tree's events into one numbered step per node."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from math import prod
from typing import Any

from tracer.algorithms.trees.events import (
    InstanceClassified,
    NodeVisited,
    SubtreeCollapsed,
    TreeBuilt,
    UnprunedTree,
)
from tracer.algorithms.trees.tree import DecisionNode, Leaf, Tree, walk_nodes
from tracer.document import blocks
from tracer.event_log.events import Event
from tracer.formula.names import Label, Name
from tracer.rendering.context import RenderContext
from tracer.rendering.translator import join_inlines
from tracer.rendering.views.trees.definitions import SYMBOLS, build_definitions
from tracer.rendering.views.trees.pictures import draw_tree, format_label, has_numbered_step
from tracer.rendering.views.trees.steps import NodeStep, select_message_key
from tracer.rendering.views.trees.weights import WeightedDerivation
from tracer.table.conditions import Condition, Subset
from tracer.table.model import Instance
lazy from tracer.algorithms.trees.pruning import compute_confidence_and_z
lazy from tracer.rendering.views.trees import pruning

_CRITERION_KEYS = {
    "gain": "c45.best_gain",
    "gini-gain": "c45.best_ginigain",
    "error": "c45.best_error",
}


class View:
    step_type = NodeStep

    def __init__(self, context: RenderContext) -> None:
        self.context = context
        self.final_tree = context.log.filter_events(TreeBuilt)[0].tree
        self.earlier_trees = [event.tree for event in context.log.filter_events(UnprunedTree)]
        self.tree = next(iter(self.earlier_trees), self.final_tree)
        """The tree as it was built, before collapsing and pruning."""
        self.diagram = draw_tree(context, self.final_tree, Subset())
        self.events_by_node: dict[tuple[type[Event], Subset | None], list[Any]] = {}
        for event in context.log.filter_events(Event) if context.has_steps else ():
            key = type(event), getattr(event, "subset", None)
            self.events_by_node.setdefault(key, []).append(event)
        self.collapses = context.log.filter_events(SubtreeCollapsed)
        self.criterion = context.options.get("criterion", context.log.header.algorithm)
        """The value of `--criterion`, or the algorithm's name if that is the default."""
        score = "cost" if context.options.get("cost") else self.criterion
        score_key = _CRITERION_KEYS.get(score, f"tree_options.best_{score}")
        self.score = None if score == "id3" else context.translate(score_key)
        self.log_base = context.options.get("log_base", "2")
        self.definitions = build_definitions("id3", self.log_base, context.render_options.notation)
        self.symbols = SYMBOLS
        self.visits = visits = context.log.filter_events(NodeVisited)
        self.step_numbers = {visit.subset: number for number, visit in enumerate(visits, 1)}

    def generate_steps(self) -> Iterator[NodeStep]:
        return (self.step_type(self, visit) for visit in self.visits)

    @cached_property
    def subtrees(self) -> dict[Subset, Tree]:
        return dict(walk_nodes(self.tree, Subset()))

    @cached_property
    def final_nodes(self) -> dict[Subset, Tree]:
        return dict(walk_nodes(self.final_tree, Subset()))

    def has_merged_rules(self) -> bool:
        """Return whether some rule has fewer conditions than the path to its leaf."""
        rule_condition_count = sum(
            [len(rule.premise.conditions) for rule in self.context.rules.values()]
        )
        path_condition_count, depth, level = 0, 0, [self.final_tree]
        while level:
            decision_nodes = [node for node in level if isinstance(node, DecisionNode)]
            path_condition_count += depth * (len(level) - len(decision_nodes))
            depth, level = (
                depth + 1,
                [child for node in decision_nodes for _, child in node.branches],
            )
        return path_condition_count > rule_condition_count

    def draw_tree(self, tree: Tree) -> blocks.Figure:
        return draw_tree(self.context, tree, Subset())

    def format_option(self, name: str) -> str:
        return self.context.render_options.apply_decimal_separator(
            str(self.context.options[name]).removesuffix(".0")
        )

    def format_confidence(self) -> dict[str, str]:
        texts = map(
            self.context.render_options.format_decimal,
            compute_confidence_and_z(self.context.options["confidence"]),
        )
        return dict(zip(("confidence", "z"), texts, strict=True))

    def build_pruning_introduction(self) -> list[blocks.Block]:
        """Return the error bound's formulas for `prune="error"`, else any validation table."""
        if self.context.options["prune"] == "error":
            return pruning.build_error_bound_blocks(self.context, self.format_confidence())
        table = self.context.log.filter_events(UnprunedTree)[-1].validation
        return [pruning.build_validation_table(self.context, table)] if table else []

    def generate_comparisons(self) -> Iterator[tuple[blocks.Line, list[Any], blocks.Paragraph]]:
        return pruning.generate_comparisons(self.context)

    def build_prediction_equation(self, instance: Instance) -> blocks.Equation:
        return self.context.create_derivation().build_equation(
            self.context.log[Name("Prediction", (Label(instance.label),))]
        )

    def describe_path(self, instance: Instance) -> blocks.Line | list[blocks.Block]:
        """Return the explanation of the class that `instance` gets."""
        context, translate = self.context, self.context.translate
        classification = next(
            event
            for event in context.log.filter_events(InstanceClassified)
            if event.object == instance.label
        )
        paths = [
            join_inlines(map(context.notation.format_condition_text, path), " → ")
            for path in classification.paths
        ]
        if paths[1:]:
            choice = context.log.choices[Name("Majority", (Label(instance.label),))]
            probabilities = (
                context.log[candidate.quantity or ""] for candidate in choice.candidates
            )
            routes = blocks.List(
                tuple(
                    (blocks.Paragraph(self._describe_weighted_path(instance, path)),)
                    for path in classification.paths
                )
            )
            derivation = WeightedDerivation(context.rounding_plan, context.notation, translate)
            return [
                blocks.Paragraph(translate("c45.divided")),
                routes,
                *map(derivation.build_equation, probabilities),
            ]
        end_subset, subtrees = Subset(classification.paths[0]), self.final_nodes
        start = translate("trees.path", path=paths[0]) if end_subset.conditions else ()
        end = subtrees[end_subset]
        if any(c.attribute not in instance.values for c in end_subset.conditions):
            start = blocks.build_line(translate("c45.takes_usual"), " ", start)
        label, is_numeric = (
            blocks.make_strong(format_label(context, end)),
            context.table.target.is_numeric,
        )
        if isinstance(end, DecisionNode):
            attribute, value = blocks.make_strong(end.attribute), instance.values.get(end.attribute)
            key = "trees.stopped_not_given" if value is None else "trees.stopped_no_branch"
            reason = translate(key, attribute=attribute, value=value)
            if is_numeric:
                return join_inlines(
                    filter(None, [start, reason, translate("regression_tree.takes_mean")]), " "
                )
            majority = translate(
                select_message_key("trees.takes_majority", self.describe_tie(end)),
                counts=context.format_class_counts(end.counts),
                label=label,
            )
            return join_inlines(
                filter(None, [start, reason, majority, self.describe_tie(end)]), " "
            )
        leaf_subsets = [subset for subset, node in subtrees.items() if isinstance(node, Leaf)]
        rule = f"R{leaf_subsets.index(end_subset) + 1}"
        kind = "pure" if is_numeric else "mixed" if has_numbered_step(end) else end.reason
        return join_inlines(
            filter(None, [start, translate(f"trees.reached_{kind}", label=label, rule=rule)]), " "
        )

    def _describe_weighted_path(
        self, instance: Instance, path: tuple[Condition, ...]
    ) -> blocks.Line:
        """Describe `path`, one of several that `instance` follows because a value is missing.

        The sentence gives the path's weight and the class counts of its last non-empty node.
        """
        context = self.context
        path_nodes = [self.final_nodes[Subset(path[:depth])] for depth in range(len(path) + 1)]
        sizes = [Fraction(sum(node.counts)) for node in path_nodes]
        weight = prod(
            sizes[depth + 1] / sizes[depth]
            for depth, condition in enumerate(path)
            if condition.attribute not in instance.values
        )
        counts = next(node.counts for node in reversed(path_nodes) if any(node.counts))
        is_exact = not any(isinstance(n, float) for node in path_nodes for n in node.counts)
        return context.translate(
            "c45.route",
            path=join_inlines(map(context.notation.format_condition_text, path), " → "),
            weight=context.format_amount(weight if is_exact else float(weight)),
            counts=context.format_class_counts(counts),
        )

    def describe_tie(self, node: DecisionNode) -> blocks.Line:
        pairs = zip(self.context.table.classes, node.counts, strict=True)
        tied = [c for c, count in pairs if count == max(node.counts)]
        return (
            self.context.translate("common.classes_tie", labels=self.context.format_names(tied))
            if tied[1:]
            else ()
        )

    def describe_vote(self, leaf_subset: Subset) -> blocks.Line:
        """Return a note if the class at `leaf_subset` was tied or imposed, else an empty line."""
        context, choice = (
            self.context,
            self.context.log.choices.get(Name("Majority", (leaf_subset,))),
        )
        if choice is None:
            return ()
        if choice.chosen != choice.best[0]:
            return context.translate(
                "common.class_imposed", label=blocks.make_strong(choice.chosen)
            )
        tied = context.format_names([str(answer) for answer in choice.best])
        return context.translate("common.classes_tie", labels=tied) if choice.best[1:] else ()

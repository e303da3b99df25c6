"""One numbered step: the derivation at a node, the choice, and the outcome of each branch."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from tracer.algorithms.trees.events import AttributeRejected, NodeVisited, SplitEvaluated
from tracer.algorithms.trees.tree import DecisionNode, Leaf
from tracer.document import blocks
from tracer.document.math import nodes as math_nodes
from tracer.event_log.events import Event
from tracer.formula.names import Name
from tracer.rendering.derivation import VALUE_STAGE, Derivation
from tracer.rendering.translator import join_inlines
from tracer.rendering.views.trees.entropy import (
    build_count_table,
    build_gain_equations,
    compute_known_counts,
)
from tracer.rendering.views.trees.notation import NodeNotation
from tracer.rendering.views.trees.pictures import (
    count_examples,
    draw_split,
    draw_tree,
    format_label,
    format_leaf_label,
    has_numbered_step,
)
from tracer.rendering.views.trees.weights import WeightedDerivation
from tracer.table.conditions import Condition, Subset

if TYPE_CHECKING:
    from tracer.rendering.views.trees.view import View

_MAX_REDRAWN_NODES = 40
_MAX_LISTED_WEIGHTS = 20


class NodeStep:
    def __init__(self, view: View, visit: NodeVisited) -> None:
        context, subset = view.context, visit.subset
        self._view, self._context, self._subset = view, context, subset
        self._splits = self.get_events(SplitEvaluated)
        counts = {
            subset.append_condition(part.condition): part.counts
            for split in self._splits
            for part in split.parts
        }
        for split in self._splits:
            counts.update(compute_known_counts(split))
        notation = NodeNotation(context, subset, {subset: visit.counts, **counts})
        has_weights = visit.weights or any(split.unknown for split in self._splits)
        self._derivation = (WeightedDerivation if has_weights else Derivation)(
            context.rounding_plan, notation, context.translate
        )
        self._tree = view.subtrees[subset]

        self.number = view.step_numbers[subset]
        self.rows = visit.rows
        self.conditions = context.format_conditions(subset.conditions)
        self.name = notation.format_subset(subset)
        self.size = context.format_example_count(count_examples(context, visit.counts))
        self.counts = (
            () if context.table.target.is_numeric else context.format_class_counts(visit.counts)
        )
        self.weights = context.translate.join_with_and(
            context.translate(
                "c45.weight", row=context.format_row(row), weight=context.format_amount(weight)
            )
            for row, weight in visit.weights[:_MAX_LISTED_WEIGHTS]
        )
        self.omitted_weight_count = len(visit.weights[_MAX_LISTED_WEIGHTS:])
        self.is_weighted = bool(visit.weights)
        self.has_missing = any(
            context.table.attributes_by_name[attribute].has_missing for attribute in visit.constant
        )
        self.constant = visit.constant
        self.is_leaf = isinstance(self._tree, Leaf)
        self.has_trials = bool(self._splits or self.get_events(AttributeRejected))
        self.is_last = self.number == len(view.step_numbers)
        self.choice = context.log.choices.get(Name("Split", (subset,)))

    def get_events[EventType: Event](self, event_type: type[EventType]) -> list[EventType]:
        """Return the events of `event_type` at this node."""
        return self._view.events_by_node.get((event_type, self._subset), [])

    def find_quantities(self, symbol: str, *arguments: Any) -> list[Any]:
        """Return the logged quantity `symbol(arguments)` in a list, or an empty list."""
        quantity = self._context.log.quantities.get(str(Name(symbol, arguments)))
        return [quantity] if quantity else []

    def build_node_measures(self) -> Any:
        entropies = self.find_quantities("Entropy", self._subset)
        return self._derivation.build_equation(entropies[0], [VALUE_STAGE]) if entropies else None

    def generate_candidates(self) -> Iterator[tuple[str, Any, Any, Any]]:
        """Yield each candidate's name, introduction, diagram or count table, and derivation."""
        context = self._context
        for split in self._splits:
            name = split.parts[0].condition.attribute
            derivation = build_gain_equations(context, self._derivation, split)
            derivation += map(
                self._derivation.build_equation,
                self.find_quantities("CostScore", self._subset, name),
            )
            yield name, self.describe_missing(split), self.draw_split(split), derivation

    def draw_split(self, split: SplitEvaluated) -> blocks.Block | None:
        context = self._context
        if not context.is_full:
            return None
        if context.render_options.notation == "info" and not context.table.target.is_numeric:
            return build_count_table(context, self._derivation, split)
        return draw_split(context, split)

    def highlight_split(self, attribute: str) -> list[blocks.Highlight]:
        """Return the cells that the last split on `attribute` counts, coloured by branch."""
        highlighter = self._context.highlighter
        for split in reversed(self._splits):
            if split.parts[0].condition.attribute == attribute:
                conditions = [part.condition for part in split.parts]
                return highlighter.mark_branches(conditions, self.rows)
        return highlighter.mark_values(attribute, self.rows)

    def highlight_choice(self) -> list[blocks.Highlight]:
        """Return the cells that show each branch of the chosen test, or else the classes."""
        highlighter = self._context.highlighter
        if not isinstance(self._tree, DecisionNode):
            return highlighter.mark_classes(self.rows)
        conditions = [condition for condition, _ in self._tree.branches]
        return highlighter.mark_branches(conditions, self.rows)

    def describe_missing(self, split: SplitEvaluated) -> list[blocks.Block]:
        """Return a paragraph on how `split` treats missing values, or [] if it has none."""
        context, translate = self._context, self._context.translate
        if split.filled:
            rows: dict[str, list[int]] = {}
            for row, value in split.filled:
                rows.setdefault(value, []).append(row)
            filled = (
                translate(
                    "c45.filled_with",
                    value=blocks.make_strong(value),
                    rows=context.format_row_numbers(numbers),
                )
                for value, numbers in rows.items()
            )
            return [
                blocks.Paragraph(
                    translate(
                        f"c45.filled_{context.options['missing']}", rows=join_inlines(filled, "; ")
                    )
                )
            ]
        if not split.unknown:
            return []
        is_gain = context.log.header.algorithm in ("id3", "c45", "j48")
        key = "c45.unknown" if is_gain else "c45.unknown_shared"
        sentence = translate(
            key if self.should_explain_missing(split) else "c45.unknown_short",
            attribute=blocks.make_strong(split.parts[0].condition.attribute),
            rows=context.format_row_numbers(split.unknown),
        )
        return [blocks.Paragraph(sentence)]

    def should_explain_missing(self, split: SplitEvaluated) -> bool:
        """Return whether `split` explains the treatment of missing values. Brief does so once."""
        context = self._context
        if context.render_options.detail != "brief":
            return context.is_full and bool(split.unknown)
        splits = context.log.filter_events(SplitEvaluated) if split.unknown else []
        return split is next((other for other in splits if other.unknown), None)

    def build_gain_filter_blocks(self) -> Iterator[blocks.Block]:
        yield from ()

    def format_test(self, test: object) -> str:
        return (
            self._context.notation.format_condition_text(test)
            if isinstance(test, Condition)
            else str(test)
        )

    def is_unrounded(self) -> bool:
        """Return whether carried rounding is disabled for every candidate's score at this node."""
        candidates = self.choice.candidates if self.choice else ()
        return len(candidates) > 0 and all(
            self._context.rounding_plan.is_carrying_disabled(
                self._context.log[candidate.quantity or ""]
            )
            for candidate in candidates
        )

    def build_comparison_table(self) -> blocks.Table | None:
        assert self.choice
        rows = []
        for candidate in self.choice.candidates:
            score = self._context.log[candidate.quantity or ""]
            cells = blocks.build_cells(
                self.format_test(candidate.answer),
                self._derivation.build_result_steps(score)[-1].math,
            )
            rows.append(
                blocks.TableRow(
                    cells, "marked" if candidate.answer == self.choice.chosen else "plain"
                )
            )
        header = blocks.build_cells(
            self._context.translate("trees.attribute_heading"),
            math_nodes.Identifier(score.quantity_type.symbol),
        )
        return blocks.Table(header, tuple(rows), "lr")

    def describe_choice(self) -> blocks.Line:
        assert self.choice
        choice, translate = self.choice, self._context.translate
        attribute, best = (
            blocks.make_strong(self.format_test(choice.chosen)),
            self._context.format_names(list(map(self.format_test, choice.best))),
        )
        if score := self._view.score:
            key = (
                "imposed"
                if choice.chosen not in choice.best
                else "tied"
                if choice.best[1:]
                else "best"
            )
            return translate(f"tree_options.split_{key}", test=attribute, best=best, score=score)
        if choice.chosen not in choice.best:
            return translate("trees.split_imposed", attribute=attribute, best=best)
        if len(choice.candidates) == 1:
            return translate("trees.split_only", attribute=attribute)
        if len(choice.best) == 1:
            return translate("trees.split", attribute=attribute)
        key = "trees.split_tied_imposed" if choice.is_imposed else "trees.split_tied"
        return translate(key, attribute=attribute, best=best)

    def has_zero_gain(self) -> bool:
        candidates = self.choice.candidates if self.choice else ()
        is_gain = self._context.log.header.algorithm in ("id3", "c45")
        return is_gain and all(
            self._context.log[candidate.quantity or ""].value == 0 for candidate in candidates
        )

    def describe_outcomes(self) -> Iterator[blocks.Line]:
        """Yield a sentence on the outcome of each branch."""
        assert isinstance(self._tree, DecisionNode)
        context, translate = self._context, self._context.translate
        for condition, child in self._tree.branches:
            branch, subset = (
                context.notation.format_condition_text(condition),
                self._subset.append_condition(condition),
            )
            is_numeric = context.table.target.is_numeric
            if has_numbered_step(child):
                key = "regression_tree.branch_open" if is_numeric else "trees.branch_mixed"
                yield translate(key, branch=branch, step=self._view.step_numbers[subset])
            elif is_numeric:
                key = "branch_pure" if child.counts[0] else "branch_empty"
                yield translate(
                    f"regression_tree.{key}", branch=branch, label=format_label(context, child)
                )
            elif sum(child.counts) % 1:
                yield translate(
                    "c45.branch_pure",
                    branch=branch,
                    weight=context.format_amount(sum(child.counts)),
                    label=blocks.make_strong(child.label),
                )
            elif any(child.counts):
                count = 1 if sum(child.counts) == 1 else context.format_amount(sum(child.counts))
                yield translate(
                    "trees.branch_both" if count == "2" else "trees.branch_pure",
                    branch=branch,
                    count=count,
                    label=blocks.make_strong(child.label),
                )
            else:
                empty = translate(
                    select_message_key("trees.branch_empty", self._view.describe_vote(subset)),
                    branch=branch,
                    label=blocks.make_strong(child.label),
                )
                yield join_inlines(filter(None, [empty, self._view.describe_vote(subset)]), " ")

    def describe_impure_leaf(self) -> blocks.Line:
        assert isinstance(self._tree, Leaf)
        classes, label = format_leaf_label(self._context, self._tree), self._tree.label
        translate, reason = self._context.translate, self._tree.reason
        vote, is_numeric = (
            self._view.describe_vote(self._subset),
            self._context.table.target.is_numeric,
        )
        if is_numeric or reason != "mixed" or classes == label:
            key = (
                "regression_tree.leaf"
                if is_numeric
                else select_message_key("tree_options.leaf", vote)
            )
            leaf = translate(key, label=blocks.make_strong(classes if is_numeric else label))
            sentence = blocks.build_line(translate(f"tree_options.stop_{reason}"), " ", leaf)
        else:
            sentence = translate(
                select_message_key("trees.mixed_leaf", vote),
                classes=blocks.make_strong(classes),
                label=blocks.make_strong(label),
            )
        return join_inlines(filter(None, [sentence, vote]), " ")

    def draw_partial_tree(self) -> list[object]:
        """Return a caption and a diagram of the tree built up to this step.

        If the tree has more than `_MAX_REDRAWN_NODES` nodes, draw only this node and its children.
        """
        view, context = self._view, self._context
        if len(view.subtrees) > _MAX_REDRAWN_NODES:
            diagram = draw_tree(context, self._tree, self._subset, [self._subset])
            return [context.translate("trees.this_node"), diagram]
        decided = list(view.step_numbers)[: self.number]
        return [context.translate("trees.so_far"), draw_tree(context, view.tree, Subset(), decided)]


def select_message_key(key: str, tie_note: blocks.Line) -> str:
    """Return `key`, with the suffix "_tied" if `tie_note` is not empty."""
    return f"{key}_tied" if tie_note else key

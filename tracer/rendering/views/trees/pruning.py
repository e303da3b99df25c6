"""The pruning section of a tree solution: the error estimates compared at each node."""

from collections.abc import Iterator
from typing import Any

from tracer.algorithms.trees.events import PruningEvaluated
from tracer.algorithms.trees.pruning import (
    compute_normal_bound,
    compute_zero_error_bound,
    find_largest_branch,
)
from tracer.algorithms.trees.tree import count_errors, list_leaves
from tracer.document import blocks
from tracer.document.math import nodes as math_nodes
from tracer.formula import exact
from tracer.formula.names import Name
from tracer.formula.quantities import Quantity
from tracer.rendering.context import RenderContext, build_abridged_rows
from tracer.rendering.derivation import NAME_STAGE, VALUE_STAGE, Derivation, build_definition
from tracer.rendering.exam import tag_block
from tracer.rendering.math_layout import Symbol, lay_out_symbols
from tracer.rendering.notation import Notation
from tracer.rendering.translator import join_inlines
from tracer.rendering.views.trees.notation import NodeNotation, build_subset_symbol
from tracer.rendering.views.trees.pictures import draw_tree, format_label
from tracer.table.conditions import Subset
from tracer.table.model import Table

_RELATIONS = {-1: "<", 0: "=", 1: ">"}
_MAX_NAMED_TERMS = 4


def build_error_bound_blocks(
    context: RenderContext, constants: dict[str, str]
) -> list[blocks.Block]:
    """Return the two formulas that estimate a leaf's errors, with their `constants`."""
    N, CF, z, f, E = (Symbol(math_nodes.Identifier(name)) for name in ("N", "CF", "z", "f", "E"))
    left, rate = math_nodes.Identifier("LeafError"), math_nodes.Identifier("ErrorRate")
    half = Symbol(math_nodes.Numeral(context.render_options.apply_decimal_separator("0.5")))
    return [
        blocks.Paragraph(context.translate("pruning.bound_none", **constants)),
        build_definition(left, lay_out_symbols(compute_zero_error_bound(N, CF))),
        blocks.Paragraph(context.translate("pruning.bound_some")),
        build_definition(f.math, rate, lay_out_symbols((E + half) / N)),
        build_definition(left, lay_out_symbols(compute_normal_bound(N, f, z))),
        blocks.Paragraph(context.translate("pruning.bound_rest")),
    ]


def build_validation_table(context: RenderContext, table: Table) -> blocks.Table:
    columns = [*table.attributes, table.target]

    def build_row(index: int) -> blocks.TableRow:
        return blocks.TableRow(
            blocks.build_cells(
                index + 1, *(context.format_cell(column, index) for column in columns)
            )
        )

    header = blocks.build_cells(
        context.translate("common.row_heading"), *(column.name for column in columns)
    )
    align = "r" + "".join("r" if column.is_numeric else "l" for column in columns)
    return blocks.Table(header, build_abridged_rows(range(table.size), build_row), align)


def generate_comparisons(
    context: RenderContext,
) -> Iterator[tuple[blocks.Line, list[Any], blocks.Paragraph]]:
    """Yield the heading, the derivation and the outcome of each pruning comparison."""
    translate, rendered_keys = context.translate, set[str]()
    for event in context.log.filter_events(PruningEvaluated):
        subset = event.subset
        derivation = context.create_derivation(_PathNotation(context, subset, {}))
        choice = context.log.choices[
            Name("Prune", (subset, *[event.pass_number] * (event.pass_number > 1)))
        ]
        scores = {
            candidate.answer: context.log[candidate.quantity or ""]
            for candidate in choice.candidates
        }
        content: list[Any] = [draw_tree(context, event.subtree, subset)] if context.is_full else []
        if context.options["prune"] == "reduced":
            content.append(blocks.Paragraph(_describe_validation(context, event)))
        for answer, score in scores.items():
            if context.is_full and context.options["prune"] != "reduced":
                content.append(blocks.Paragraph(_describe_alternative(context, event, str(answer))))
            rendered_keys.discard(score.key)
            content += _generate_equations(context, derivation, score, rendered_keys)
        label = blocks.make_strong(format_label(context, event.subtree))
        verdict = translate(f"pruning.{choice.chosen}", label=label)
        reason = (
            _describe_comparison(context, derivation, scores, str(choice.chosen))
            if choice.chosen in choice.best
            else translate("pruning.imposed")
        )
        node = context.format_conditions(subset.conditions) or translate("pruning.root")
        yield (
            translate("pruning.again", node=node) if event.pass_number > 1 else node,
            content,
            tag_block(blocks.Paragraph(blocks.build_line(reason, " ", verdict)), choice.name),
        )


class _PathNotation(NodeNotation):
    """A notation that names each subset by its full path, as a comparison spans several depths."""

    def format_name(self, name: Name) -> math_nodes.Math:
        return Notation.format_name(self, name)

    def format_subset(self, subset: Subset) -> math_nodes.Math:
        return build_subset_symbol(list(map(self._format_path_condition, subset.conditions)))


def _generate_equations(
    context: RenderContext, derivation: Derivation, quantity: Quantity, rendered_keys: set[str]
) -> Iterator[blocks.Block]:
    """Yield the equations of `quantity` and its inputs, skipping keys in `rendered_keys`."""
    if quantity.quantity_type.shown_as != "name" or quantity.key in rendered_keys:
        return
    rendered_keys.add(quantity.key)
    for operand in quantity.inputs:
        yield from _generate_equations(context, derivation, operand, rendered_keys)
    is_sum = quantity.quantity_type.symbol in ("SubtreeError", "BranchError")
    is_named = context.is_full and is_sum and 0 < len(quantity.inputs) <= _MAX_NAMED_TERMS
    yield derivation.build_equation(
        quantity, [NAME_STAGE, VALUE_STAGE] if is_named else [VALUE_STAGE]
    )


def _describe_alternative(
    context: RenderContext, event: PruningEvaluated, answer: str
) -> blocks.Line:
    node, translate = event.subtree, context.translate
    if answer == "branch":
        return translate(
            "pruning.as_branch",
            branch=context.notation.format_condition_text(find_largest_branch(node)[0]),
        )
    if answer == "subtree":
        return translate("pruning.as_subtree", leaves=len(list_leaves(node)))
    label = blocks.make_strong(format_label(context, node))
    if context.table.target.is_numeric:
        return translate("pruning.as_mean", label=label)
    return translate(
        "pruning.as_leaf",
        label=label,
        size=context.format_amount(sum(node.counts)),
        errors=context.format_amount(count_errors(node.counts)),
    )


def _describe_validation(context: RenderContext, event: PruningEvaluated) -> blocks.Line:
    translate = context.translate
    if not event.checked:
        return translate("pruning.unchecked")
    leaf, tree = (
        translate("pruning.wrong", rows=context.format_row_phrase(rows))
        if rows
        else translate("pruning.never_wrong")
        for rows in (event.wrong_as_leaf, event.wrong_as_subtree)
    )
    return translate(
        "pruning.checked",
        rows=context.format_row_phrase(event.checked),
        label=blocks.make_strong(format_label(context, event.subtree)),
        leaf=leaf,
        tree=tree,
    )


def _describe_comparison(
    context: RenderContext, derivation: Derivation, scores: dict[Any, Quantity], chosen: str
) -> blocks.Line:
    """Return the comparison of `chosen` with the other `scores`, noting J48's tolerance if used."""
    orders = {
        other: exact.compare_values(scores[chosen].value, scores[other].value)
        for other in scores
        if other != chosen
    }

    def format_score(answer: str) -> blocks.Line:
        return blocks.build_line(
            scores[answer].quantity_type.symbol,
            " (",
            derivation.format_decimal(scores[answer]),
            ")",
        )

    pairs = (
        blocks.build_line(format_score(chosen), f" {_RELATIONS[order]} ", format_score(other))
        for other, order in orders.items()
    )
    sentence = context.translate(
        "pruning.compared", comparisons=context.translate.join_with_and(pairs)
    )
    is_within_tolerance = "branch" in scores and max(orders.values()) > 0
    return (
        join_inlines([sentence, context.translate("pruning.allowed")], " ")
        if is_within_tolerance
        else sentence
    )

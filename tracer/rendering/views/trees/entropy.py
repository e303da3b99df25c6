"""The equations of entropy and gain at one node, in Entropy(S) or I(p, n) notation."""

from msgspec import structs

from tracer.algorithms.id3 import entropy, gain, remainder
from tracer.algorithms.trees.events import SplitEvaluated
from tracer.document import blocks
from tracer.document.math import nodes as math_nodes
from tracer.formula import exact
from tracer.formula.names import Name
from tracer.rendering.context import RenderContext
from tracer.rendering.derivation import VALUE_STAGE, Derivation, Stage
from tracer.table.class_counts import add_counts
from tracer.table.conditions import Subset, build_non_missing_condition, get_test_attribute
from tracer.table.row_subset import Counts

_MAX_TERMS_PER_LINE = 6


def build_gain_equations(
    context: RenderContext, derivation: Derivation, split: SplitEvaluated
) -> list[blocks.Block]:
    """Return the equations of the entropy of each branch of `split`, then that of its gain."""
    quantity = context.log[gain.build_name(split.subset, split.test)]
    if not context.is_full:
        is_info = context.render_options.notation == "info"
        weighted_sums = (
            operand for operand in quantity.inputs if is_info and operand.quantity_type is remainder
        )
        return [
            derivation.build_equation(operand, [VALUE_STAGE])
            for operand in (*weighted_sums, quantity)
        ]
    if known_gains := [operand for operand in quantity.inputs if operand.quantity_type is gain]:
        known_subset = known_gains[0].name.arguments[0]
        known_entropy = derivation.build_equation(
            context.log[entropy.build_name(known_subset)], [VALUE_STAGE]
        )
        known_lines = build_gain_equations(
            context, derivation, structs.replace(split, subset=known_subset)
        )
        return [known_entropy, *known_lines, derivation.build_equation(quantity)]
    weighted = context.log[remainder.build_name(split.subset, split.test)]
    branch_entropies = [operand for operand in weighted.inputs if operand.quantity_type is entropy]
    lines: list[blocks.Block] = [
        derivation.build_equation(part, [VALUE_STAGE]) for part in branch_entropies
    ]
    if context.render_options.notation == "info":
        return [
            *dict.fromkeys(lines),
            derivation.build_equation(weighted),
            derivation.build_equation(quantity),
        ]

    # A pure subset is written (0) and an even one (1); the others in full, as on the slides.
    expanded = [weighted, *(part for part in branch_entropies if not exact.is_rational(part.value))]
    if not context.rounding_plan.by_hand:
        expanded += quantity.inputs
    expanded_stage = Stage(False, expanded.__contains__)
    term_count = sum(len(list(part.inputs)) for part in expanded if part in branch_entropies)
    stages = [
        Stage(True, lambda operand: operand is weighted),
        *(
            [expanded_stage]
            if term_count <= _MAX_TERMS_PER_LINE or not context.rounding_plan.by_hand
            else []
        ),
        Stage(False, lambda operand: operand is weighted),
        VALUE_STAGE,
    ]
    return [*lines, derivation.build_equation(quantity, stages)]


def compute_known_counts(split: SplitEvaluated) -> dict[Subset, Counts]:
    """Return the class counts, by subset, of the rows that have a value for the test of `split`.

    The subsets are S[A!=?] and its branches. Return {} if no value is missing.
    """
    if not split.unknown:
        return {}
    known_subset = split.subset.append_condition(
        build_non_missing_condition(get_test_attribute(split.test))
    )
    return {
        known_subset: add_counts(*(part.counts for part in split.parts)),
        **{known_subset.append_condition(part.condition): part.counts for part in split.parts},
    }


def build_count_table(
    context: RenderContext, derivation: Derivation, split: SplitEvaluated
) -> blocks.Table:
    """Return the counts of `split` as a table, which replaces the diagram in I(p, n) notation."""
    impurity = "Error" if context.options.get("criterion") == "error" else "Gini"
    symbol = impurity if context.log.header.algorithm == "cart" else "Entropy"
    subsets = [next(iter(compute_known_counts(split)), split.subset), split.subset]
    rows = []
    for part in split.parts:
        keys = (str(Name(symbol, (S.append_condition(part.condition),))) for S in subsets)
        quantity = next(filter(None, map(context.log.quantities.get, keys)), None)
        value = derivation.format_operand(quantity) if quantity else "–"
        rows.append(
            [
                context.notation.format_branch_label(part.condition),
                *map(context.format_amount, part.counts),
                value,
            ]
        )
    heading = math_nodes.Identifier("I" if symbol == "Entropy" else symbol)
    header = [split.parts[0].condition.attribute, *context.table.classes, heading]
    column_count = len(header) - all(row[-1] == "–" for row in rows)
    table_rows = tuple(blocks.TableRow(blocks.build_cells(*row[:column_count])) for row in rows)
    return blocks.Table(
        blocks.build_cells(*header[:column_count]), table_rows, "l" + "c" * column_count
    )

"""The search for an attribute's best two-way test: its sorted values, and every candidate."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from tracer.algorithms.trees.binary_splits import BinarySplitSearched
from tracer.document import blocks
from tracer.document.math import nodes as math_nodes
from tracer.formula.quantities import Quantity
from tracer.rendering.context import RenderContext, build_abridged_rows
from tracer.rendering.derivation import VALUE_STAGE, Derivation, Stage
from tracer.table.row_subset import Counts

_MEAN_SYMBOL = math_nodes.Accent(math_nodes.Identifier("y"), "bar")
_MAX_DERIVED_SCORES = 12
_MAX_TABLE_WIDTH = 78
"""The maximum width in characters of a horizontal table of sorted values."""


def build_search_blocks(
    context: RenderContext, derivation: Derivation, search: BinarySplitSearched
) -> Iterator[blocks.Block]:
    translate, is_numeric = (
        context.translate,
        context.table.attributes_by_name[search.attribute].is_numeric,
    )
    if search.values:
        yield blocks.Paragraph(translate("c45.sorted", attribute=search.attribute))
        yield _build_sorted_values_table(context, derivation, search)
    if not search.trials or (search.count == 1 and not is_numeric):
        return
    message_key = (
        f"cuts_{context.log.header.algorithm}".replace("-", "_") if is_numeric else "groupings"
    )
    sentence = translate(f"c45.{message_key}", count=search.count)
    if len(search.trials) == 1:
        key = "c45.only_best" if search.count > 1 else "c45.only_test"
        test = blocks.make_strong(context.notation.format_condition_text(search.best[0]))
        yield blocks.Paragraph(blocks.build_line(sentence, " ", translate(key, test=test)))
        return
    if not context.table.target.is_numeric:
        sentence = blocks.build_line(
            sentence, " ", translate("c45.counts_order", classes=", ".join(context.table.classes))
        )
    yield blocks.Paragraph(sentence)
    scores = [context.log[key] for key in search.scores]
    yield build_candidates_table(context, derivation, search, scores)
    if len(scores) <= _MAX_DERIVED_SCORES:
        for split, score in zip(search.trials, scores, strict=True):
            if split.test != search.best[0]:
                yield _build_score_equation(derivation, score)
    best = [context.notation.format_condition_text(test) for test in search.best]
    measure = translate(f"c45.best_{scores[0].quantity_type.symbol.lower()}")
    key = "c45.best_tied" if best[1:] else "c45.best"
    yield blocks.Paragraph(
        translate(
            key,
            test=blocks.make_strong(best[0]),
            tests=translate.join_with_and(best),
            score=measure,
        )
    )


def _build_sorted_values_table(
    context: RenderContext, derivation: Derivation, search: BinarySplitSearched
) -> blocks.Table:
    names: Sequence[object] = context.table.classes
    value_cells: list[list[object]] = [
        list(map(context.format_amount, counts)) for _, counts in search.values
    ]
    if context.table.target.is_numeric:
        names = [context.translate("c45.heading_size"), _MEAN_SYMBOL]
        value_cells = [
            [context.format_amount(size), derivation.format_value(Fraction(sum_y) / Fraction(size))]
            for _, (size, sum_y, _) in search.values
        ]
    elif all(sum(counts) == max(counts) == 1 for _, counts in search.values):
        names = [context.table.target.name]
        value_cells = [[context.table.classes[counts.index(1)]] for _, counts in search.values]
    values = (context.render_options.apply_decimal_separator(value) for value, _ in search.values)
    header = blocks.build_cells(search.attribute, *names)
    lines = [
        blocks.build_cells(value, *cells) for value, cells in zip(values, value_cells, strict=True)
    ]
    if (
        sum(
            max(len(blocks.format_plain_text(cell)) for cell in line) + 3
            for line in (header, *lines)
        )
        > _MAX_TABLE_WIDTH
    ):
        rows = build_abridged_rows(range(len(lines)), lambda index: blocks.TableRow(lines[index]))
        return blocks.Table(header, rows, "r" + "c" * len(names))
    header_row, *body_rows = zip(header, *lines, strict=True)
    return blocks.Table(header_row, tuple(map(blocks.TableRow, body_rows)), "l" + "c" * len(lines))


def build_candidates_table(
    context: RenderContext,
    derivation: Derivation,
    search: BinarySplitSearched,
    scores: list[Quantity],
) -> blocks.Table:
    """Return the table of the tests in `search`: each side's counts and measure, and `scores`."""
    rows, is_numeric = [], context.table.attributes_by_name[search.attribute].is_numeric
    for split, score in zip(search.trials, scores, strict=True):
        sides = list_score_dependencies(score)[-1].inputs
        measures = [operand for operand in sides if operand.quantity_type.shown_as == "name"]
        cells: list[object] = [context.notation.format_condition_values(split.parts[0].condition)]
        for part, measure in zip(split.parts, measures, strict=True):
            cells += [_format_side_counts(context, part.counts), derivation.format_operand(measure)]
        cells.append(context.notation.format_number(context.rounding_plan.get_display_value(score)))
        is_best = split.test == search.best[0]
        rows.append(blocks.TableRow(blocks.build_cells(*cells), "marked" if is_best else "plain"))
    translate, symbol, score_symbol = (
        context.translate,
        measures[0].quantity_type.symbol,
        score.quantity_type.symbol,
    )
    test_heading, left, right = (
        (translate("c45.heading_threshold"), "≤", ">")
        if is_numeric
        else (
            translate("c45.heading_group"),
            translate("c45.heading_in"),
            translate("c45.heading_rest"),
        )
    )
    header = blocks.build_cells(
        test_heading,
        left,
        symbol,
        right,
        symbol,
        translate("c45.heading_weighted", measure=symbol)
        if score_symbol == symbol
        else score_symbol,
    )
    return blocks.Table(header, tuple(rows), "lcrcrr")


def _format_side_counts(context: RenderContext, counts: Counts) -> blocks.Line | str:
    if context.table.target.is_numeric:
        return context.format_example_count(counts[0])
    return f"({', '.join(map(context.format_amount, counts))})"


def list_score_dependencies(score: Quantity) -> list[Quantity]:
    """Return `score`, then recursively its input that is a named measure of the same test.

    An example is Gain(S, A), then Remainder(S, A).
    """
    for operand in score.inputs:
        if (
            operand.quantity_type.parameters == ("subset", "test")
            and operand.quantity_type.shown_as == "name"
        ):
            return [score, *list_score_dependencies(operand)]
    return [score]


def _build_score_equation(derivation: Derivation, score: Quantity) -> blocks.Equation:
    inner = list_score_dependencies(score)[1:]
    stages = [Stage(False, inner[:depth].__contains__) for depth in range(len(inner), 0, -1)]
    return derivation.build_equation(score, [*stages, VALUE_STAGE])

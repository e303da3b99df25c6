"""Helpers that the views of numeric algorithms share: plots, legends and min-max scaling."""

from collections.abc import Iterator, Sequence
from unicodedata import normalize

from tracer.algorithms.vectors.columns import MAX_TRACED_ROWS
from tracer.algorithms.vectors.scaling import maximum, minimum, scaled_cell, scaled_value
from tracer.document import blocks
from tracer.document.math import nodes as math_nodes
from tracer.document.math.plain import format_plain_math
from tracer.formula.names import Label
from tracer.rendering import plots
from tracer.rendering.context import RenderContext, build_abridged_rows
from tracer.rendering.derivation import VALUE_STAGE, build_definition
from tracer.rendering.exam import build_tagged_row, tag_block
from tracer.rendering.math_layout import Symbol, lay_out_symbols
from tracer.rendering.notation import SCALED_VALUE
from tracer.table.model import Column, Instance


def get_float_values(column: Column) -> list[float]:
    return list(map(column.floats.__getitem__, column.codes))


def build_plot_figure(
    context: RenderContext, plot: plots.Plot, caption: blocks.Line
) -> blocks.Figure:
    return blocks.Figure(
        plots.draw_plot(plot, context.render_options), blocks.format_plain_text(caption), caption
    )


def build_instance_series(
    context: RenderContext, instances: Sequence[Instance], points: Sequence[plots.Point]
) -> list[plots.PointSeries]:
    """Return a series that marks `instances` at `points`, or [] if there are no instances."""
    labels = [x.label for x in instances]
    label = labels[0] if len(labels) == 1 else context.translate.format_plain("vectors.new_objects")
    return [plots.PointSeries(label, points, "ink", "cross", labels)] if instances else []


def format_symbol_legend(
    context: RenderContext, definitions: Sequence[tuple[math_nodes.Math, object]]
) -> blocks.Line:
    """Format `definitions` as a sentence, such as "Here x₁ is Tuổi and x₂ is Lương".

    A column that is already named like its symbol, such as x1, is omitted.
    """
    phrases = [
        context.translate("vectors.stands_for", letter=symbol, meaning=meaning)
        for symbol, meaning in definitions
        if normalize("NFKC", format_plain_math(symbol))
        != blocks.format_plain_text(blocks.build_line(meaning))
    ]
    return (
        context.translate("vectors.letters", letters=context.translate.join_with_and(phrases))
        if phrases
        else ()
    )


class ScalingView:
    def __init__(self, context: RenderContext) -> None:
        self._context, self._derivation = context, context.create_derivation()
        self._names = [column.name for column in context.table.attributes if column.is_numeric]
        self.constant_attributes = [
            attribute
            for attribute in self._names
            if len(context.table.attributes_by_name[attribute].values) == 1
        ]

    def build_definition_equation(self) -> blocks.Equation:
        x, low, high = (Symbol(math_nodes.Identifier(name)) for name in ("x", "Min", "Max"))
        return build_definition(SCALED_VALUE, lay_out_symbols((x - low) / (high - low)))

    def build_range_table(self) -> blocks.Table:
        log, format_operand = self._context.log, self._derivation.format_operand
        rows = []
        for bound in (minimum, maximum):
            bounds = [log[bound.build_name(attribute)] for attribute in self._names]
            rows.append(build_tagged_row([bound.symbol, *map(format_operand, bounds)], bounds))
        return blocks.Table(
            blocks.build_cells("", *self._names), tuple(rows), "l" + "r" * len(self._names)
        )

    def build_scaled_table(self) -> blocks.Table | None:
        context = self._context
        if context.table.size > MAX_TRACED_ROWS:
            return None

        def build_row(row: int) -> blocks.TableRow:
            scaled_values = [
                context.log[scaled_cell.build_name(row, attribute)] for attribute in self._names
            ]
            cells = blocks.build_cells(
                context.format_row(row), *map(self._derivation.format_decimal, scaled_values)
            )
            return tag_block(blocks.TableRow(cells, number=row), *scaled_values)

        header = blocks.build_cells(context.translate("common.row_heading"), *self._names)
        return blocks.Table(
            header,
            build_abridged_rows(range(1, context.table.size + 1), build_row),
            "r" * len(header),
        )

    def build_instance_equations(self, instance: Instance) -> Iterator[blocks.Equation]:
        names = (
            scaled_value.build_name(Label(instance.label), attribute)
            for attribute in self._names
            if attribute in instance.values
        )
        return (
            self._derivation.build_equation(self._context.log[name], (VALUE_STAGE,))
            for name in names
        )

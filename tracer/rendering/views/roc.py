"""The view of a ROC curve: the ranking, the table of thresholds, the plot and the area."""

from decimal import Decimal

from tracer.algorithms.roc import (
    COUNT_TYPES,
    RATE_TYPES,
    CurveTraced,
    area_under_curve,
)
from tracer.algorithms.vectors.columns import MAX_TRACED_ROWS, get_cell
from tracer.document import blocks
from tracer.document.math import nodes as math_nodes
from tracer.formula.names import Label
from tracer.rendering import plots
from tracer.rendering.context import MAX_DISPLAYED_ROWS, RenderContext, build_abridged_rows
from tracer.rendering.derivation import VALUE_STAGE, build_definition
from tracer.rendering.exam import build_tagged_row, unstack_fractions
from tracer.rendering.math_layout import Symbol, lay_out_symbols
from tracer.rendering.views.vectors import build_plot_figure

_MAX_NAMED_POINTS = 12


class View:
    def __init__(self, context: RenderContext) -> None:
        self._context, self._derivation = context, context.create_derivation()
        (self.curve,) = context.log.filter_events(CurveTraced)
        self.positive_count = self.curve.true_positives[-1]
        self.negative_count = self.curve.false_positives[-1]
        self.is_listed = len(self.curve.thresholds) <= MAX_TRACED_ROWS
        """Whether the log has the rates at each threshold."""
        self.has_ties = len(self.curve.thresholds) < context.table.size
        self.symbols = {name: math_nodes.Identifier(name) for name in ("t", "P", "N")}

    def build_definitions(self) -> list[blocks.Equation]:
        """Build TPR = TP/P and FPR = FP/N."""
        return [
            build_definition(
                math_nodes.Identifier(f"{count}R"),
                lay_out_symbols(Symbol(math_nodes.Identifier(count)) / Symbol(self.symbols[total])),
            )
            for count, total in (("TP", "P"), ("FP", "N"))
        ]

    def build_ranking_table(self) -> blocks.Table | None:
        """Build the rows in descending order of score; None if sorted, counted or too many."""
        context, table = self._context, self._context.table
        if table.size > MAX_DISPLAYED_ROWS or table.count_column:
            return None
        scores = table.attributes_by_name[self.curve.score_column]
        rows = sorted(range(1, table.size + 1), key=lambda row: -Decimal(get_cell(scores, row)))
        if rows == sorted(rows):
            return None
        cells = (
            blocks.build_cells(
                row, context.format_cell(scores, row - 1), get_cell(table.target, row)
            )
            for row in rows
        )
        return blocks.Table(
            blocks.build_cells(
                context.translate("common.row_heading"), scores.name, table.target.name
            ),
            tuple(map(blocks.TableRow, cells)),
            "rrl",
        )

    def _format_threshold(self, threshold: str) -> str:
        text = self._context.render_options.apply_decimal_separator(threshold)
        unit = self._context.table.attributes_by_name[self.curve.score_column].unit
        return text.replace("-", math_nodes.MINUS) + "%" * (unit.strip() == "%")

    def build_threshold_table(self) -> blocks.Table:
        context = self._context
        count_types = COUNT_TYPES if context.is_full else COUNT_TYPES[:2]
        quantity_types = (*count_types, *RATE_TYPES)

        def build_row(index: int) -> blocks.TableRow:
            threshold = self.curve.thresholds[index]
            quantities = [context.log[item.build_name(Label(threshold))] for item in quantity_types]
            values = map(unstack_fractions, map(self._derivation.format_operand, quantities))
            return build_tagged_row([self._format_threshold(threshold), *values], quantities)

        header = blocks.build_cells(
            context.translate("roc.threshold_heading", t=self.symbols["t"]),
            *(item.symbol for item in quantity_types),
        )
        indices = range(len(self.curve.thresholds))
        return blocks.Table(header, build_abridged_rows(indices, build_row), "r" * len(header))

    def build_area_equation(self) -> blocks.Equation:
        is_short = len(self.curve.thresholds) <= MAX_DISPLAYED_ROWS
        return self._derivation.build_equation(
            self._context.log[area_under_curve.build_name()],
            (VALUE_STAGE,) if self._context.has_steps and is_short else (),
        )

    def build_figure(self) -> blocks.Figure:
        curve, translate = self.curve, self._context.translate
        counts = zip(curve.false_positives, curve.true_positives, strict=True)
        points = [(x / self.negative_count, y / self.positive_count) for x, y in counts]
        markers = plots.PointSeries(
            translate.format_plain("roc.thresholds_legend"),
            points,
            names=list(map(self._format_threshold, curve.thresholds))
            if len(points) <= _MAX_NAMED_POINTS
            else (),
        )
        plot = plots.Plot(
            "FPR",
            "TPR",
            [markers] if len(points) <= MAX_DISPLAYED_ROWS else [],
            plots.Polyline("ROC", [(0, 0), *points]),
            connectors=[((0, 0), (1, 1))],
        )
        return build_plot_figure(self._context, plot, translate("roc.curve_plot"))

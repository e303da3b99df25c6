"""The view of k-NN: the distances, the neighbours, and their vote or mean."""

from collections.abc import Iterator
from functools import cached_property

import msgspec

from tracer.algorithms.base import build_class_name
from tracer.algorithms.knn.algorithm import (
    EXTRA_RANKED_ROW_COUNT,
    KnnOptions,
    RowsRanked,
    build_neighbours_name,
    distance,
    neighbour_mean,
    select_metric,
    squared_distance,
)
from tracer.algorithms.vectors.columns import get_cell
from tracer.document import blocks
from tracer.document.math import nodes as math_nodes
from tracer.event_log.events import Choice
from tracer.formula.names import Argument, Label, SetValue
from tracer.formula.quantities import Quantity
from tracer.rendering import plots
from tracer.rendering.context import MAX_DISPLAYED_ROWS, RenderContext
from tracer.rendering.derivation import VALUE_STAGE, Stage, build_definition
from tracer.rendering.math_layout import Symbol, lay_out_symbols
from tracer.rendering.notation import Notation, format_summation, format_variable
from tracer.rendering.views.vectors import (
    ScalingView,
    build_instance_series,
    build_plot_figure,
    get_float_values,
)
from tracer.table.model import Instance

_DIFFERENCE_STAGE = Stage(
    by_name=False, should_expand=lambda quantity: quantity.quantity_type is squared_distance
)


class _RowLabelNotation(Notation):
    """A notation that calls a row by its own label, as in Distance(X1, D3)."""

    def __init__(self, context: RenderContext) -> None:
        super().__init__(context.render_options)
        self._context = context

    def format_argument(self, argument: Argument) -> math_nodes.Math:
        return super().format_argument(
            self._context.format_row(argument)
            if isinstance(argument, int) and self._context.row_labels
            else argument
        )


class View:
    def __init__(self, context: RenderContext) -> None:
        options = msgspec.convert(context.options, KnnOptions)
        self.context, self.k = context, options.k
        self.measure = select_metric(context.table, options)
        self.scaling = (
            ScalingView(context) if options.scale and self.measure != "mismatches" else None
        )
        has_categories = not all(column.is_numeric for column in context.table.attributes)
        self.is_mixed = has_categories and self.measure != "mismatches"
        self.symbols = {
            "k": math_nodes.Identifier("k"),
            "x": format_variable("x", "j"),
            "y": format_variable("y", "j"),
        }

    def build_distance_definition(self) -> blocks.Equation | None:
        if self.measure == "mismatches":
            return None
        difference = Symbol(format_variable("x", "j")) - Symbol(format_variable("y", "j"))
        right_side = (
            math_nodes.Root(format_summation(lay_out_symbols(difference**2), "j"))
            if self.measure == "euclidean"
            else format_summation(lay_out_symbols(abs(difference)), "j")
        )
        return build_definition(
            math_nodes.build_call(distance.symbol, format_variable("X"), format_variable("Y")),
            right_side,
        )

    @cached_property
    def ranked_rows(self) -> dict[str, tuple[int, ...]]:
        return {event.object: event.rows for event in self.context.log.filter_events(RowsRanked)}

    def build_prediction_equation(self, instance: Instance) -> blocks.Equation:
        """Build the mean of the numeric target over the neighbours of `instance`."""
        quantity = self.context.log[neighbour_mean.build_name(Label(instance.label))]
        stages = (VALUE_STAGE,) if self.context.has_steps else ()
        return self.context.create_derivation().build_equation(quantity, stages)

    def create_instance_view(self, instance: Instance) -> InstanceView:
        return InstanceView(self, instance)


class InstanceView:
    """The neighbour search and the vote for one instance."""

    def __init__(self, view: View, instance: Instance) -> None:
        self._view, self._context, self._instance = view, view.context, instance
        self._derivation = view.context.create_derivation(_RowLabelNotation(view.context))
        self._ranked_rows = view.ranked_rows[instance.label]
        self.is_abridged = view.context.table.size > MAX_DISPLAYED_ROWS
        self.rows = (
            self._ranked_rows[: view.k + EXTRA_RANKED_ROW_COUNT]
            if self.is_abridged
            else self._ranked_rows
        )
        self._neighbour_choice = view.context.log.choices[build_neighbours_name(instance.label)]
        assert isinstance(self._neighbour_choice.chosen, SetValue)
        self.neighbours = list(map(int, self._neighbour_choice.chosen.members))
        self.is_imposed = self._neighbour_choice.chosen != self._neighbour_choice.best[0]
        self.missing_attributes = [
            name for name in view.context.table.attributes_by_name if name not in instance.values
        ]

    @property
    def _class_choice(self) -> Choice:
        return self._context.log.choices[build_class_name(self._instance)]

    def _get_distance(self, row: int) -> Quantity:
        return self._context.log[distance.build_name(Label(self._instance.label), row)]

    def build_distance_equations(self) -> Iterator[blocks.Equation]:
        return map(self._build_distance_equation, sorted(self.rows))

    def _build_distance_equation(self, row: int) -> blocks.Equation:
        stages = _DIFFERENCE_STAGE, VALUE_STAGE
        return self._derivation.build_equation(self._get_distance(row), stages)

    def build_ranking_table(self) -> blocks.Table:
        translate, target = self._context.translate, self._context.table.target
        rows = (
            blocks.TableRow(
                blocks.build_cells(
                    rank,
                    self._context.format_row(row),
                    self._derivation.format_decimal(self._get_distance(row)),
                    self._context.format_cell(target, row - 1),
                ),
                "marked" if row in self.neighbours else "plain",
            )
            for rank, row in enumerate(self.rows, 1)
        )
        header = blocks.build_cells(
            translate("knn.rank"),
            translate("common.row_heading"),
            translate("knn.distance"),
            target.name,
        )
        return blocks.Table(header, tuple(rows), "rrrl")

    def find_tied_rows(self) -> list[int]:
        """Return the rows at the k-th neighbour's distance, or [] if all of them are neighbours."""
        last_distance = self._get_distance(self.neighbours[-1]).value
        rows = self._ranked_rows if len(self._neighbour_choice.best) > 1 else ()
        return [row for row in rows if self._get_distance(row).value == last_distance]

    def format_votes(self) -> blocks.Line:
        translate = self._context.translate
        return translate.join_with_and(
            translate("knn.votes_for", count=candidate.count, label=str(candidate.answer))
            for candidate in self._class_choice.candidates
        )

    def explain_prediction(self) -> blocks.Line:
        context, choice = self._context, self._class_choice
        if choice.chosen != choice.best[0]:
            return context.translate(
                "common.class_imposed", label=blocks.make_strong(choice.chosen)
            )
        if len(choice.best) == 1:
            return ()
        row = next(
            row for row in self.neighbours if get_cell(context.table.target, row) == choice.chosen
        )
        return context.translate(
            "knn.votes_tie",
            labels=context.format_names([str(class_label) for class_label in choice.best]),
            row=context.format_row(row),
        )

    def build_figure(self) -> blocks.Figure | None:
        context, instance, table = self._context, self._instance, self._context.table
        if self.missing_attributes or [column.is_numeric for column in table.attributes] != [
            True,
            True,
        ]:
            return None
        points = list(zip(*map(get_float_values, table.attributes), strict=True))
        x_label, y_label = table.attributes_by_name
        instance_point = float(instance.values[x_label]), float(instance.values[y_label])
        series = (
            plots.group_by_class(table.classes, table.target.codes, points)
            if table.has_classes
            else plots.group_by_class(
                [context.translate.format_plain("knn.rows_legend")], [0] * table.size, points
            )
        )
        plot = plots.Plot(
            x_label,
            y_label,
            series + build_instance_series(context, [instance], [instance_point]),
            connectors=[(instance_point, points[row - 1]) for row in self.neighbours],
            has_equal_scales=not self._view.scaling,
        )
        return build_plot_figure(
            context,
            plot,
            context.translate("knn.picture", object=instance.label, count=self._view.k),
        )

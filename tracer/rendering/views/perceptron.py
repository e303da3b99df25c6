"""The view of the perceptron: a table of updates for each epoch, and the decision boundary."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

import msgspec

from tracer.algorithms.perceptron import quantities
from tracer.algorithms.perceptron.algorithm import TrainingFinished
from tracer.algorithms.perceptron.unit import PerceptronOptions, ThresholdUnit
from tracer.algorithms.vectors.columns import get_cell
from tracer.algorithms.vectors.neuron import update_weight
from tracer.document import blocks
from tracer.document.math import nodes as math_nodes
from tracer.formula.expressions import list_leaves
from tracer.formula.names import Label, Name
from tracer.formula.quantities import Quantity
from tracer.rendering import plots
from tracer.rendering.context import MAX_DISPLAYED_ROWS, RenderContext, build_abridged_rows
from tracer.rendering.derivation import VALUE_STAGE, build_definition
from tracer.rendering.math_layout import Symbol, lay_out_linear, lay_out_symbols
from tracer.rendering.notation import Notation, format_summation, format_variable
from tracer.rendering.views.vectors import (
    build_instance_series,
    build_plot_figure,
    format_symbol_legend,
    get_float_values,
)
from tracer.table.model import Instance

_MAX_DISPLAYED_INPUTS = 4
_NET = math_nodes.Identifier("net")


class _ShortNotation(Notation):
    """Short names (net, w₁, b) that omit the epoch and the row."""

    def __init__(self, context: RenderContext) -> None:
        super().__init__(context.render_options)
        self._attributes = list(context.table.attributes_by_name)

    def format_name(self, name: Name) -> math_nodes.Math:
        if name.symbol == quantities.weight.symbol:
            return format_variable("w", self._attributes.index(str(name.arguments[-1])) + 1)
        return format_variable("b") if name.symbol == quantities.bias.symbol else _NET


class View:
    def __init__(self, context: RenderContext) -> None:
        self.context, self._log = context, context.log
        self.unit = ThresholdUnit(
            context.table, msgspec.convert(context.options, PerceptronOptions)
        )
        (self.trained,) = context.log.filter_events(TrainingFinished)
        self._derivation = context.create_derivation(_ShortNotation(context))
        self._input_symbols = [
            format_variable("x", number) for number in range(1, len(context.table.attributes) + 1)
        ]
        self._weight_symbols = [
            *(format_variable("w", number) for number in range(1, len(self._input_symbols) + 1)),
            format_variable("b"),
        ]
        self._final_weights = [
            *(
                context.log[quantities.final_weight.build_name(attribute)]
                for attribute in context.table.attributes_by_name
            ),
            context.log[quantities.final_bias.build_name()],
        ]
        self.logged_epochs = [
            epoch
            for epoch in range(1, len(self.trained.mistakes) + 1)
            if str(quantities.net.build_name(epoch, 1)) in context.log.quantities
        ]
        self.symbols = {"t": format_variable("t"), "o": format_variable("o"), "net": _NET}

    def format_legend(self) -> blocks.Line:
        return format_symbol_legend(
            self.context,
            list(zip(self._input_symbols, self.context.table.attributes_by_name, strict=True)),
        )

    def _format_assignment(self, symbol: math_nodes.Math, value: int | Fraction) -> math_nodes.Math:
        return math_nodes.build_row(
            symbol, math_nodes.EQUALS, self.context.notation.format_exact_number(value)
        )

    def _format_target(self, class_label: str) -> math_nodes.Math:
        return self._format_assignment(format_variable("t"), self.unit.get_target(class_label))

    def format_targets(self) -> blocks.Line:
        translate, classes = (
            self.context.translate,
            filter(None, (self.unit.positive, self.unit.negative)),
        )
        return translate.join_with_and(
            translate(
                "vectors.target_for", target=self._format_target(class_label), label=class_label
            )
            for class_label in classes
        )

    def format_learning_rate(self) -> math_nodes.Math:
        return self._format_assignment(format_variable("η"), self.unit.rate)

    def format_initial_weights(self) -> blocks.Line:
        bias, *weights = self.unit.initial_weights
        return self.context.translate.join_with_and(
            map(self._format_assignment, self._weight_symbols, [*weights, bias], strict=True)
        )

    def build_net_definition(self) -> blocks.Equation:
        w, x = Symbol(format_variable("w", "j")), Symbol(format_variable("x", "j"))
        return build_definition(
            _NET,
            math_nodes.build_row(
                format_summation(lay_out_symbols(w * x), "j"),
                math_nodes.Operator("+"),
                format_variable("b"),
            ),
        )

    def build_update_definitions(self) -> Iterator[blocks.Equation]:
        rate, error = (
            Symbol(format_variable("η")),
            self.unit.compute_error(*map(Symbol, map(format_variable, "to"))),
        )
        for old_weight, signal in (
            (format_variable("w", "j"), Symbol(format_variable("x", "j"))),
            (format_variable("b"), None),
        ):
            new_weight = lay_out_symbols(update_weight(Symbol(old_weight), rate, error, signal))
            yield build_definition(old_weight, new_weight, relation=math_nodes.Operator("←"))

    def _get_updates(self, epoch: int, row: int) -> list[Quantity]:
        """Return the weights and bias after `row` of `epoch`, or [] if its output was correct."""
        target = self.unit.get_target(get_cell(self.context.table.target, row))
        if self._log[quantities.output.build_name(epoch, row)].value == target:
            return []
        names = [
            quantities.weight.build_name(epoch, row, attribute)
            for attribute in self.context.table.attributes_by_name
        ]
        return [self._log[name] for name in (*names, quantities.bias.build_name(epoch, row))]

    def get_detailed_rows(self) -> Sequence[int]:
        """Return the numbers of the first epoch's rows whose equations are displayed.

        Below full detail, that is only the first row that changes the weights.
        """
        row_count = min(self.context.table.size, MAX_DISPLAYED_ROWS // 4)
        rows = range(1, row_count + 1 if self.logged_epochs else 0)
        if self.context.is_full:
            return rows
        return [row for row in rows if self._get_updates(1, row)][:1] or rows[:1]

    def build_net_equation(self, row: int) -> blocks.Equation:
        return self._derivation.build_equation(
            self._log[quantities.net.build_name(1, row)], (VALUE_STAGE,)
        )

    def format_outcome(self, row: int) -> blocks.Line:
        output = math_nodes.build_row(
            format_variable("o"),
            math_nodes.EQUALS,
            self._derivation.format_operand(self._log[quantities.output.build_name(1, row)]),
        )
        key = "perceptron.row_wrong" if self._get_updates(1, row) else "perceptron.row_right"
        return self.context.translate(
            key, output=output, target=self._format_target(get_cell(self.context.table.target, row))
        )

    def build_update_equations(self, row: int) -> list[blocks.Equation]:
        return [
            self._derivation.build_equation(quantity, (VALUE_STAGE,))
            for quantity in self._get_updates(1, row)
        ]

    def build_epoch_table(self, epoch: int) -> blocks.Table:
        context, format_operand = self.context, self._derivation.format_operand
        columns = (
            context.table.attributes if len(self._input_symbols) <= _MAX_DISPLAYED_INPUTS else ()
        )
        header = [
            context.translate("common.row_heading"),
            *self._input_symbols[: len(columns)],
            format_variable("t"),
            _NET,
            format_variable("o"),
            *self._weight_symbols,
        ]

        def build_row(row: int) -> blocks.TableRow:
            inputs = (
                context.notation.format_exact_number(Fraction(get_cell(column, row)))
                for column in columns
            )
            target = context.notation.format_number(
                self.unit.get_target(get_cell(context.table.target, row))
            )
            outputs = (
                format_operand(self._log[quantity_type.build_name(epoch, row)])
                for quantity_type in (quantities.net, quantities.output)
            )
            updates = list(map(format_operand, self._get_updates(epoch, row)))
            weights: Sequence[object] = updates or [blocks.make_quiet("–")] * len(
                self._weight_symbols
            )
            cells = blocks.build_cells(context.format_row(row), *inputs, target, *outputs, *weights)
            return blocks.TableRow(cells, "marked" if updates else "plain", row)

        blanks = [""] * (len(header) - len(self._weight_symbols) - 1)
        initial_row = blocks.TableRow(
            blocks.build_cells(
                context.translate("perceptron.start"), *blanks, *self._format_epoch_weights(epoch)
            )
        )
        rows = build_abridged_rows(range(1, context.table.size + 1), build_row)
        return blocks.Table(blocks.build_cells(*header), (initial_row, *rows), "r" * len(header))

    def _format_epoch_weights(self, epoch: int) -> list[math_nodes.Math]:
        """Format the weights and bias at the start of `epoch`.

        They are read from the formula of the epoch's first net input, w₁x₁ + … + b.
        """
        net = self._log[quantities.net.build_name(epoch, 1)]
        return [self._derivation.format_formula(leaf) for leaf in list_leaves(net.formula)[::2]]

    def build_mistake_table(self) -> blocks.Table:
        counts = self.trained.mistakes
        rows = build_abridged_rows(
            range(1, len(counts) + 1),
            lambda epoch: blocks.TableRow(blocks.build_cells(epoch, counts[epoch - 1])),
        )
        translate = self.context.translate
        return blocks.Table(
            blocks.build_cells(
                translate("vectors.epoch_heading"), translate("perceptron.wrong_rows")
            ),
            rows,
            "rr",
        )

    def format_final_weights(self) -> blocks.Line:
        return self.context.translate.join_with_and(
            math_nodes.build_row(symbol, math_nodes.EQUALS, self._derivation.format_operand(weight))
            for symbol, weight in zip(self._weight_symbols, self._final_weights, strict=True)
        )

    def build_boundary_equation(self) -> blocks.Equation | None:
        if not any(quantity.value for quantity in self._final_weights[:-1]):
            return None
        terms = zip(self._final_weights, [*self._input_symbols, None], strict=True)
        left = lay_out_linear((self._derivation.format_operand(w), x) for w, x in terms if w.value)
        return build_definition(left, math_nodes.Numeral("0"))

    def build_figure(self) -> blocks.Figure | None:
        context, table = self.context, self.context.table
        if len(table.attributes) != 2 or not context.has_steps:
            return None
        x_label, y_label = table.attributes_by_name
        points = list(zip(*map(get_float_values, table.attributes), strict=True))
        instance_points = [
            (float(instance.values[x_label]), float(instance.values[y_label]))
            for instance in table.objects
        ]
        series = plots.group_by_class(table.classes, table.target.codes, points)
        line = plots.Line(
            context.translate.format_plain("perceptron.boundary"), *map(float, self._final_weights)
        )
        path = line if line.a or line.b else None
        plot = plots.Plot(
            x_label,
            y_label,
            series + build_instance_series(context, table.objects, instance_points),
            path,
        )
        return build_plot_figure(
            context,
            plot,
            context.translate("perceptron.picture" if path else "perceptron.picture_bare"),
        )

    def _get_instance_net(self, instance: Instance) -> Quantity:
        return self._log[quantities.instance_net.build_name(Label(instance.label))]

    def build_instance_equation(self, instance: Instance) -> blocks.Equation:
        return self._derivation.build_equation(self._get_instance_net(instance), (VALUE_STAGE,))

    def explain_prediction(self, instance: Instance) -> blocks.Line:
        net = float(self._get_instance_net(instance))
        side = "above" if net > 0 else "below" if net < 0 else "on"
        return self.context.translate(
            f"perceptron.{side}_boundary", net=_NET, object=instance.label
        )

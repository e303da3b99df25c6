"""The view of backpropagation: each step's forward pass, errors and weight updates."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import pairwise

import msgspec

from tracer.algorithms.backprop import quantities
from tracer.algorithms.backprop.network import BackpropOptions, Network, output_error, sigmoid
from tracer.algorithms.base import build_class_name
from tracer.algorithms.vectors.columns import get_cell
from tracer.algorithms.vectors.neuron import update_weight
from tracer.algorithms.vectors.scaling import scaled_cell
from tracer.document import blocks
from tracer.document.math import nodes as math_nodes
from tracer.document.math.plain import format_plain_math
from tracer.formula.names import Label, Name
from tracer.rendering.context import RenderContext
from tracer.rendering.derivation import VALUE_STAGE, build_definition
from tracer.rendering.exam import build_tagged_row
from tracer.rendering.math_layout import Symbol, lay_out_symbols
from tracer.rendering.notation import Notation, format_summation, format_variable
from tracer.rendering.translator import join_inlines
from tracer.rendering.views.network import MAX_UNITS_PER_LAYER, draw_network
from tracer.rendering.views.vectors import ScalingView
from tracer.table.model import Instance

_SYMBOLS = {"Net": "I", "Output": "O", "Error": "Err", "Weight": "w", "Bias": "θ"}
_SATURATION_THRESHOLD = 15
Weights = Mapping[tuple[int, int], math_nodes.Math]
Biases = Mapping[int, math_nodes.Math]


class _ShortNotation(Notation):
    """Short names (I₄, O₄, Err₄, w₄₆, θ₆) that omit the step or the instance."""

    def format_name(self, name: Name) -> math_nodes.Math:
        return format_variable(
            _SYMBOLS[name.symbol],
            *(index for index in name.arguments[1:] if isinstance(index, int)),
        )


class View:
    def __init__(self, context: RenderContext) -> None:
        self.context, self._log = context, context.log
        options = msgspec.convert(context.options, BackpropOptions)
        self.network = network = Network(context.table, options)
        self.epochs, self.steps = network.epoch_count, network.step_count
        self.detailed_steps = range(1, network.traced_step_count + 1)
        self.is_seeded = options.weights is None
        self.scaling = ScalingView(context) if options.scale else None
        self._derivation = context.create_derivation(_ShortNotation(context.render_options))
        self._backward_units = [j for layer in reversed(network.layers[1:]) for j in layer]
        self.has_hidden = len(network.layers) > 2
        self.shape = "–".join(str(len(layer)) for layer in network.layers)
        self.learning_rate = math_nodes.build_row(
            format_variable("η"),
            math_nodes.EQUALS,
            context.notation.format_exact_number(network.rate),
        )
        self.symbols = {
            "T": format_variable("T", "j"),
            "i": format_variable("i"),
            "j": format_variable("j"),
            "k": format_variable("k"),
        }

    def _format_target(self, class_label: str) -> math_nodes.Math:
        numbers = list(
            map(self.context.notation.format_exact_number, self.network.targets[class_label])
        )
        return math_nodes.build_row(
            format_variable("T"),
            math_nodes.EQUALS,
            math_nodes.Fenced(math_nodes.join_nodes(numbers)) if numbers[1:] else numbers[0],
        )

    def format_targets(self) -> blocks.Line:
        translate = self.context.translate
        return translate.join_with_and(
            translate(
                "vectors.target_for", target=self._format_target(class_label), label=class_label
            )
            for class_label in self.network.targets
        )

    def build_forward_definitions(self) -> Iterator[blocks.Equation]:
        weighted_input = lay_out_symbols(
            Symbol(format_variable("w", "i", "j")) * Symbol(format_variable("O", "i"))
        )
        bias = [math_nodes.Operator("+"), format_variable("θ", "j")] if self.network.biases else []
        yield build_definition(
            format_variable("I", "j"),
            math_nodes.build_row(format_summation(weighted_input, "i"), *bias),
        )
        yield build_definition(
            format_variable("O", "j"), lay_out_symbols(sigmoid(Symbol(format_variable("I", "j"))))
        )

    def build_error_definition(self, is_hidden: bool) -> blocks.Equation:
        output, target = Symbol(format_variable("O", "j")), Symbol(format_variable("T", "j"))
        if not is_hidden:
            return build_definition(
                format_variable("Err", "j"), lay_out_symbols(output_error(output, target))
            )
        downstream_error = lay_out_symbols(
            Symbol(format_variable("Err", "k")) * Symbol(format_variable("w", "j", "k"))
        )
        return build_definition(
            format_variable("Err", "j"),
            math_nodes.build_row(
                lay_out_symbols(output * (1 - output)), format_summation(downstream_error, "k")
            ),
        )

    def build_update_definitions(self) -> Iterator[blocks.Equation]:
        rate, error = Symbol(format_variable("η")), Symbol(format_variable("Err", "j"))
        rules = [
            (format_variable("w", "i", "j"), Symbol(format_variable("O", "i"))),
            (format_variable("θ", "j"), None),
        ]
        for old_weight, signal in rules[: 1 + bool(self.network.biases)]:
            new_weight = lay_out_symbols(update_weight(Symbol(old_weight), rate, error, signal))
            yield build_definition(old_weight, new_weight, relation=math_nodes.Operator("←"))

    def get_row_number(self, step: int) -> int:
        return (step - 1) % self.context.table.size + 1

    def get_epoch(self, step: int) -> int:
        return (step - 1) // self.context.table.size + 1

    def format_inputs(self, step: int) -> blocks.Line:
        context, row = self.context, self.get_row_number(step)
        values = (
            self._derivation.format_operand(self._log[scaled_cell.build_name(row, column.name)])
            if self.scaling
            else context.notation.format_exact_number(Fraction(get_cell(column, row)))
            for column in context.table.attributes
        )
        inputs = (
            math_nodes.build_row(format_variable("O", i), math_nodes.EQUALS, value)
            for i, value in enumerate(values, 1)
        )
        target = self._format_target(get_cell(context.table.target, row))
        return context.translate("backprop.presented", inputs=join_inlines(inputs), target=target)

    def _build_equation(self, name: Name) -> blocks.Equation:
        return self._derivation.build_equation(self._log[name], (VALUE_STAGE,))

    def _format_decimal(self, name: Name) -> math_nodes.Math:
        return self._derivation.format_decimal(self._log[name])

    def build_forward_equations(self, step: int) -> list[blocks.Equation]:
        return [
            self._build_equation(quantity_type.build_name(step, j))
            for j in self.network.source_units
            for quantity_type in (quantities.net, quantities.output)
        ]

    def build_error_equations(self, step: int) -> list[blocks.Equation]:
        return [
            self._build_equation(quantities.error.build_name(step, j)) for j in self._backward_units
        ]

    def build_update_equations(self, step: int) -> Iterator[blocks.Equation]:
        for j in self._backward_units:
            yield from (
                self._build_equation(quantities.weight.build_name(step, i, j))
                for i in self.network.source_units[j]
            )
            if self.network.biases:
                yield self._build_equation(quantities.bias.build_name(step, j))

    def build_unit_table(self, step: int) -> blocks.Table:
        quantity_types = (quantities.net, quantities.output, quantities.error)
        header = blocks.build_cells(
            self.context.translate("backprop.unit"),
            *(
                format_variable(_SYMBOLS[quantity_type.symbol], "j")
                for quantity_type in quantity_types
            ),
        )
        rows = []
        for j in self.network.source_units:
            names = [quantity_type.build_name(step, j) for quantity_type in quantity_types]
            rows.append(build_tagged_row([j, *map(self._format_decimal, names)], names))
        return blocks.Table(header, tuple(rows), "rrrr")

    def format_initial_weights(self) -> tuple[Weights, Biases]:
        format_exact, network = self.context.notation.format_exact_number, self.network
        return (
            {edge: format_exact(value) for edge, value in network.weights.items()},
            {j: format_exact(value) for j, value in network.biases.items()},
        )

    def format_updated_weights(self, step: int) -> tuple[Weights, Biases]:
        return (
            {
                edge: self._format_decimal(quantities.weight.build_name(step, *edge))
                for edge in self.network.connections
            },
            {
                j: self._format_decimal(quantities.bias.build_name(step, j))
                for j in self.network.biases
            },
        )

    def format_final_weights(self) -> tuple[Weights, Biases]:
        return (
            {
                edge: self._format_decimal(quantities.final_weight.build_name(*edge))
                for edge in self.network.connections
            },
            {
                j: self._format_decimal(quantities.final_bias.build_name(j))
                for j in self.network.biases
            },
        )

    def list_weight_names(self, step: int | None = None) -> list[Name]:
        """Return the names of the weights and biases after `step`, or of the final ones."""
        weight, bias = (
            (quantities.weight, quantities.bias)
            if step
            else (quantities.final_weight, quantities.final_bias)
        )
        prefix = [step] if step else []
        return [
            *(weight.build_name(*prefix, *edge) for edge in self.network.connections),
            *(bias.build_name(*prefix, j) for j in self.network.biases),
        ]

    def build_weight_tables(self, weights: Weights, biases: Biases) -> blocks.Columns:
        """Build tables of `weights` and `biases` by layer, with a column for each unit.

        Each row holds the weights from one unit of the previous layer.
        """
        tables = []
        for previous_layer, layer in pairwise(self.network.layers):
            for start in range(0, len(layer), MAX_UNITS_PER_LAYER):
                units = layer[start : start + MAX_UNITS_PER_LAYER]
                rows = [
                    (format_variable("w", i, "j"), *(weights[i, j] for j in units))
                    for i in previous_layer
                ]
                rows += [(format_variable("θ", "j"), *(biases[j] for j in units))] if biases else []
                headings = (
                    math_nodes.build_row(
                        format_variable("j"), math_nodes.EQUALS, math_nodes.Numeral(str(j))
                    )
                    for j in units
                )
                table_rows = tuple(blocks.TableRow(blocks.build_cells(*row)) for row in rows)
                tables.append(
                    (
                        blocks.Table(
                            blocks.build_cells("", *headings), table_rows, "l" + "r" * len(units)
                        ),
                    )
                )
        return blocks.Columns(tuple(tables))

    def build_figure(self, weights: Weights, biases: Biases) -> blocks.Figure | None:
        layers, table = self.network.layers, self.context.table
        if max(map(len, layers)) > MAX_UNITS_PER_LAYER:
            return None
        outputs = table.classes if len(layers[-1]) > 1 else [table.target.name]
        names = dict(
            zip([*layers[0], *layers[-1]], [*table.attributes_by_name, *outputs], strict=True)
        )
        drawing = draw_network(
            layers,
            {edge: format_plain_math(value) for edge, value in weights.items()},
            {j: f"θ = {format_plain_math(value)}" for j, value in biases.items()},
            names,
        )
        return blocks.Figure(
            drawing, self.context.translate.format_plain("backprop.picture", shape=self.shape)
        )

    def build_loss_table(self) -> blocks.Table:
        rows = (
            build_tagged_row(
                [str(quantity.name.arguments[0]), self._derivation.format_decimal(quantity)],
                [quantity],
            )
            for quantity in self._log.quantities.values()
            if quantity.quantity_type is quantities.loss
        )
        header = blocks.build_cells(
            self.context.translate("vectors.epoch_heading"), self.context.translate("backprop.loss")
        )
        return blocks.Table(header, tuple(rows), "rr")

    def is_saturated(self) -> bool:
        nets = (
            self._log[quantities.net.build_name(step, j)]
            for step in self.detailed_steps
            for j in self.network.source_units
        )
        return not self.scaling and any(abs(float(net)) > _SATURATION_THRESHOLD for net in nets)

    def build_instance_equations(self, instance: Instance) -> list[blocks.Equation]:
        return [
            self._build_equation(quantity_type.build_name(Label(instance.label), j))
            for j in self.network.source_units
            for quantity_type in (quantities.instance_net, quantities.instance_output)
        ]

    def explain_prediction(self, instance: Instance) -> blocks.Line:
        context, choice = self.context, self._log.choices[build_class_name(instance)]
        class_label = str(choice.chosen)
        if choice.chosen != choice.best[0]:
            return context.translate("common.class_imposed", label=blocks.make_strong(class_label))
        if len(choice.best) > 1:
            return context.translate(
                "backprop.tied", labels=context.format_names(list(map(str, choice.best)))
            )
        if len(self.network.layers[-1]) == 1:
            return context.translate(
                "backprop.nearest", target=self._format_target(class_label), label=class_label
            )
        j = self.network.layers[-1][context.table.classes.index(class_label)]
        return context.translate(
            "backprop.largest", output=format_variable("O", j), label=class_label
        )

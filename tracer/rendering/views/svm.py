"""The view of the SVM: its support vectors, their system, the hyperplane and the margin."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import cast

from tracer.algorithms.svm.algorithm import (
    SUPPORT_VECTORS,
    MarginFound,
    bias,
    constraint,
    decision_value,
    dot_product,
    margin,
    multiplier,
    norm,
    weight,
)
from tracer.algorithms.vectors.columns import get_cell
from tracer.document import blocks
from tracer.document.math import nodes as math_nodes
from tracer.formula import exact
from tracer.formula.names import Label, Name, SetValue
from tracer.rendering import plots
from tracer.rendering.context import RenderContext, build_abridged_rows
from tracer.rendering.derivation import VALUE_STAGE, build_definition
from tracer.rendering.exam import build_tagged_row, format_cell_working
from tracer.rendering.math_layout import Symbol, lay_out_linear, lay_out_symbols
from tracer.rendering.notation import Notation, format_summation, format_variable
from tracer.rendering.views.vectors import (
    build_instance_series,
    build_plot_figure,
    format_symbol_legend,
    get_float_values,
)
from tracer.table.model import Instance

_MAX_WRITTEN_TERMS = 5
"""The most support vectors or attributes for which a system or a row's sum is written out."""
_DOT, _AT_LEAST = math_nodes.Operator("·"), math_nodes.Operator("≥")
_ALPHA = "α"
_B, _W, _X = map(math_nodes.Identifier, "bwx")
_NORM = math_nodes.Fenced(_W, "‖", "‖")
_ONE, _ZERO = math_nodes.Numeral("1"), math_nodes.Numeral("0")


class _SvmNotation(Notation):
    """Writes the textbook symbols: α₁, w₁, b, ‖w‖ and f(X1)."""

    def __init__(self, context: RenderContext) -> None:
        super().__init__(context.render_options)
        self._attributes = list(context.table.attributes_by_name)

    def format_name(self, name: Name) -> math_nodes.Math:
        match name.symbol, name.arguments:
            case multiplier.symbol, (int(row),):
                return format_variable(_ALPHA, row)
            case weight.symbol, (str(attribute),):
                return format_variable("w", self._attributes.index(attribute) + 1)
            case decision_value.symbol, (label,):
                return math_nodes.build_call("f", self.format_argument(label))
        return {bias.symbol: _B, norm.symbol: _NORM}.get(name.symbol) or super().format_name(name)


def _format_tuple(items: Iterable[math_nodes.Math], context: RenderContext) -> math_nodes.Math:
    """Format `items` as (1, 0), or as (1,5; 0) with decimal commas."""
    separator = math_nodes.Operator(
        ";" if context.render_options.decimal_comma else ",", "separator"
    )
    return math_nodes.Fenced(math_nodes.join_nodes(items, separator))


def _format_decision_function(x: math_nodes.Math) -> math_nodes.Math:
    return math_nodes.build_row(_W, _DOT, x, math_nodes.Operator("+"), _B)


class View:
    def __init__(self, context: RenderContext) -> None:
        self._context, self._log, self._table = context, context.log, context.table
        self._notation = _SvmNotation(context)
        self._derivation = context.create_derivation(self._notation)
        (self.result,) = context.log.filter_events(MarginFound)
        support_vectors = cast("SetValue", context.findings[SUPPORT_VECTORS])
        self.support_rows = list(map(int, support_vectors.members))
        self.has_written_system = len(self.support_rows) <= _MAX_WRITTEN_TERMS
        self._weights = [self._log[weight.build_name(A)] for A in self._table.attributes_by_name]
        self._bias = self._log[bias.build_name()]
        self.symbols = {
            "w": _W,
            "b": _B,
            "y": math_nodes.Identifier("y"),
            "alpha": format_variable(_ALPHA, "i"),
            "s": format_variable("s", "i"),
            "f": math_nodes.build_call("f", _X),
        }

    def _get_sign(self, row: int) -> int:
        return 1 if get_cell(self._table.target, row) == self.result.positive else -1

    def format_legend(self) -> blocks.Line:
        names = enumerate(self._table.attributes_by_name, 1)
        return format_symbol_legend(
            self._context, [(format_variable("x", index), name) for index, name in names]
        )

    def build_constraint_definition(self) -> blocks.Equation:
        function = math_nodes.Fenced(_format_decision_function(format_variable("x", "i")))
        left = math_nodes.build_row(format_variable("y", "i"), function)
        return build_definition(left, _ONE, relation=_AT_LEAST)

    def build_definitions(self) -> list[blocks.Equation]:
        """Build w = Σ αᵢyᵢsᵢ, Σ αᵢyᵢ = 0 and w · sᵢ + b = yᵢ."""
        alpha, y, s = (format_variable(name, "i") for name in (_ALPHA, "y", "s"))
        return [
            build_definition(_W, format_summation(math_nodes.build_row(alpha, y, s), "i")),
            build_definition(format_summation(math_nodes.build_row(alpha, y), "i"), _ZERO),
            build_definition(_format_decision_function(s), y),
        ]

    def build_support_vector_list(self) -> blocks.List:
        def build_item(row: int) -> blocks.Blocks:
            cells = (
                self._context.format_cell(column, row - 1) for column in self._table.attributes
            )
            numerals = (math_nodes.Numeral(cell.replace("-", math_nodes.MINUS)) for cell in cells)
            point = math_nodes.build_row(
                format_variable("s", row), math_nodes.EQUALS, _format_tuple(numerals, self._context)
            )
            sign = math_nodes.build_row(
                format_variable("y", row),
                math_nodes.EQUALS,
                self._notation.format_number(self._get_sign(row)),
            )
            return (blocks.Paragraph((point, ", ", sign)),)

        return blocks.List(tuple(map(build_item, self.support_rows)))

    def _get_dot_product(self, row: int, other_row: int) -> Fraction:
        return cast("Fraction", self._log[dot_product.build_name(*sorted((row, other_row)))].value)

    def build_dot_product_table(self) -> blocks.Table:
        rows, format_number = self.support_rows, self._notation.format_exact_number
        symbols = [format_variable("s", row) for row in rows]
        products = ([format_number(self._get_dot_product(i, j)) for j in rows] for i in rows)
        return blocks.Table(
            blocks.build_cells("", *symbols),
            tuple(
                blocks.TableRow(blocks.build_cells(symbol, *cells))
                for symbol, cells in zip(symbols, products, strict=True)
            ),
            "l" + "r" * len(rows),
        )

    def build_system(self) -> Iterator[blocks.Equation]:
        """Yield Σ αⱼyⱼ(sⱼ · sᵢ) + b = yᵢ for each support vector, then Σ αⱼyⱼ = 0."""
        rows, format_number = self.support_rows, self._notation.format_exact_number
        for i in rows:
            coefficients = {j: self._get_sign(j) * self._get_dot_product(i, j) for j in rows}
            terms = [
                (format_number(coefficient), format_variable(_ALPHA, j))
                for j, coefficient in coefficients.items()
                if coefficient
            ]
            left = lay_out_linear([*terms, (_ONE, _B)])
            yield build_definition(left, format_number(self._get_sign(i)))
        signs = ((format_number(self._get_sign(j)), format_variable(_ALPHA, j)) for j in rows)
        yield build_definition(lay_out_linear(signs), _ZERO)

    def build_multiplier_equations(self) -> list[blocks.Equation]:
        multipliers = (self._log[multiplier.build_name(row)] for row in self.support_rows)
        return [self._derivation.build_equation(quantity, ()) for quantity in multipliers]

    def build_weight_equations(self) -> list[blocks.Equation]:
        stages = (VALUE_STAGE,) if self.has_written_system else ()
        return [self._derivation.build_equation(quantity, stages) for quantity in self._weights]

    def build_bias_equation(self) -> blocks.Equation:
        return self._derivation.build_equation(self._bias, (VALUE_STAGE,))

    def build_constraint_table(self) -> blocks.Table:
        """Build the table of y(w · x + b) for the logged rows, with the support vectors marked."""
        context, derivation = self._context, self._derivation
        quantities = {
            cast("int", quantity.name.arguments[0]): quantity
            for quantity in self._log.quantities.values()
            if quantity.quantity_type is constraint
        }
        stages = (VALUE_STAGE,) if len(self._weights) <= _MAX_WRITTEN_TERMS else ()

        def build_row(row: int) -> blocks.TableRow:
            working = format_cell_working(derivation.build_equation(quantities[row], stages))
            return build_tagged_row([row, working], [quantities[row]], row in self.support_rows)

        header = blocks.build_cells(
            context.translate("common.row_heading"), self.build_constraint_definition().left
        )
        return blocks.Table(header, build_abridged_rows(list(quantities), build_row), "rl")

    def build_margin_equations(self) -> list[blocks.Equation]:
        return [
            self._derivation.build_equation(self._log[norm.build_name()], (VALUE_STAGE,)),
            self._derivation.build_equation(self._log[margin.build_name()], self._context.stages),
        ]

    def build_margin_definition(self) -> blocks.Equation:
        name = self._notation.format_name(margin.build_name())
        return build_definition(name, lay_out_symbols(2 / Symbol(_NORM)))

    def build_result_equations(self) -> list[blocks.Equation]:
        """Build w, b and the margin without their working."""
        components = map(self._derivation.format_operand, self._weights)
        return [
            build_definition(_W, _format_tuple(components, self._context), relation=self._relation),
            self._derivation.build_equation(self._bias, ()),
            self._derivation.build_equation(self._log[margin.build_name()], ()),
        ]

    @property
    def _relation(self) -> math_nodes.Operator:
        """Return = if w and b are printed exactly, and ≈ if a fraction is too long for that."""
        parameters = (*self._weights, self._bias)
        steps = (self._derivation.build_result_steps(item, decimal=False) for item in parameters)
        is_exact = all(first.relation == math_nodes.EQUALS for first, *_ in filter(None, steps))
        return math_nodes.EQUALS if is_exact else math_nodes.APPROX_EQUALS

    def build_function_equation(self) -> blocks.Equation:
        variables = [*(format_variable("x", n) for n in range(1, len(self._weights) + 1)), None]
        terms = [
            (self._derivation.format_operand(quantity), variable)
            for quantity, variable in zip((*self._weights, self._bias), variables, strict=True)
            if quantity.value
        ]
        return build_definition(self.symbols["f"], lay_out_linear(terms), relation=self._relation)

    def build_instance_equation(self, instance: Instance) -> blocks.Equation:
        quantity = self._log[decision_value.build_name(Label(instance.label))]
        return self._derivation.build_equation(quantity, (VALUE_STAGE,))

    def explain_prediction(self, instance: Instance) -> blocks.Line:
        value = self._log[decision_value.build_name(Label(instance.label))].value
        side = ("zero_value", "positive_side", "negative_side")[exact.compare_values(value, 0)]
        return self._context.translate(f"svm.{side}", object=instance.label)

    def build_figure(self) -> blocks.Figure | None:
        """Build the plot of the rows, the boundary and the margin, if there are two attributes."""
        context, table = self._context, self._table
        if len(table.attributes) != 2 or not context.has_steps:
            return None
        points = list(zip(*map(get_float_values, table.attributes), strict=True))
        x_label, y_label = table.attributes_by_name
        instance_points = [
            (float(x.values[x_label]), float(x.values[y_label])) for x in table.objects
        ]
        a, b, c = map(float, (*self._weights, self._bias))
        plot = plots.Plot(
            x_label,
            y_label,
            plots.group_by_class(table.classes, table.target.codes, points)
            + build_instance_series(context, table.objects, instance_points),
            plots.Line("f(x) = 0", a, b, c),
            has_equal_scales=True,
            guides=[plots.Line("", a, b, c + offset) for offset in (-1, 1)],
            circled_points=[points[row - 1] for row in self.support_rows],
        )
        return build_plot_figure(context, plot, context.translate("svm.margin_plot"))

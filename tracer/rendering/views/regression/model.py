"""The fitted model of a regression: its equation, its predictions and its plot."""

import math
from collections.abc import Sequence
from decimal import Decimal
from functools import cached_property

import msgspec

from tracer.algorithms.regression import algorithm
from tracer.algorithms.regression.design_matrix import (
    DesignMatrix,
    Monomial,
    RegressionOptions,
)
from tracer.document import blocks
from tracer.document.math import nodes as math_nodes
from tracer.formula import exact
from tracer.formula.expressions import exp
from tracer.formula.names import Label, Name
from tracer.formula.quantities import Quantity
from tracer.formula.rounding import convert_to_terminating_decimal, round_half_up
from tracer.rendering.context import RenderContext
from tracer.rendering.derivation import NAME_STAGE, VALUE_STAGE, build_definition
from tracer.rendering.math_layout import Symbol, lay_out_linear, lay_out_symbols
from tracer.rendering.notation import format_variable
from tracer.rendering.views.fits import build_regression_figure
from tracer.rendering.views.regression.notation import RegressionNotation
from tracer.rendering.views.vectors import format_symbol_legend
from tracer.table.model import Instance


class ModelView:
    def __init__(self, context: RenderContext) -> None:
        self.context, self._log = context, context.log
        self.design = design = DesignMatrix(
            context.table, msgspec.convert(context.options, RegressionOptions)
        )
        self._coefficients = [
            context.log[self._get_coefficient_name(term)] for term in design.terms
        ]
        self._notation = RegressionNotation(
            context, design, [coefficient.name for coefficient in self._coefficients]
        )
        self._derivation = context.create_derivation(self._notation)
        self.is_exact = all(
            convert_to_terminating_decimal(quantity.value, context.render_options.digits)
            is not None
            for quantity in self._coefficients
        )
        is_brief = context.render_options.detail == "brief"
        # Each formula is used once, so an exam-length solution states it where it is used.
        self._stages = (VALUE_STAGE,) if is_brief else (NAME_STAGE, VALUE_STAGE)
        self.has_r2 = algorithm.r2.symbol in context.log.quantities
        self.symbols = {
            "n": format_variable("n"),
            "y": self._notation.y,
            "y_hat": self._notation.y_hat,
            "R2": self._notation.format_name(algorithm.r2.build_name()),
        }

    def _get_coefficient_name(self, term: Monomial) -> Name:
        if not term:
            return algorithm.intercept.build_name()
        attribute = self.design.columns[term[0]].name
        return (
            algorithm.coefficient.build_name(attribute)
            if len(term) == 1
            else algorithm.power_coefficient.build_name(attribute, len(term))
        )

    def _build_equation(self, name: Name) -> blocks.Equation:
        return self._derivation.build_equation(self._log[name], self._stages)

    def _describe_variable(self, variable: str) -> math_nodes.Math:
        name = math_nodes.Text(self.design.columns[variable].name)
        return math_nodes.build_call("ln", name) if variable in self.design.log_variables else name

    def format_legend(self) -> blocks.Line:
        return format_symbol_legend(
            self.context,
            [
                (self._notation.format_design_variable(variable), self._describe_variable(variable))
                for variable in self.design.columns
            ],
        )

    def build_model_definition(self) -> blocks.Equation:
        """Build the model's equation with symbols for its coefficients."""
        if self.design.log_variables:
            unknowns = [format_variable("b", index) for index in range(1, len(self._coefficients))]
            return build_definition(
                math_nodes.Text(self.context.table.target.name),
                self._format_nonlinear_model(format_variable("a"), unknowns),
            )
        return self.build_linear_definition()

    def build_linear_definition(self) -> blocks.Equation:
        return build_definition(
            self._notation.y_hat,
            self._format_linear_model(
                [self._notation.format_name(coefficient.name) for coefficient in self._coefficients]
            ),
        )

    def _format_linear_model(self, coefficients: Sequence[math_nodes.Math]) -> math_nodes.Math:
        terms = (
            self._notation.format_monomial(term) if term else None for term in self.design.terms
        )
        return lay_out_linear(zip(coefficients, terms, strict=True))

    def _format_nonlinear_model(
        self, factor: math_nodes.Math, coefficients: Sequence[math_nodes.Math]
    ) -> math_nodes.Math:
        pairs = list(
            zip(
                coefficients,
                map(math_nodes.Text, self.context.table.attributes_by_name),
                strict=True,
            )
        )
        factors: list[math_nodes.Math] = [
            math_nodes.Scripts(attribute, superscript=power) for power, attribute in pairs
        ]
        if self.design.kind == "exponential":
            factors = [lay_out_symbols(exp(Symbol(lay_out_linear(pairs))))]
        return math_nodes.join_nodes([factor, *factors], math_nodes.Operator("×"))

    def build_factor_equation(self) -> blocks.Equation:
        return self._build_equation(algorithm.factor.build_name())

    def build_fitted_equation(self) -> blocks.Equation:
        coefficients = list(
            map(self._format_coefficient, self._coefficients, self.design.terms, strict=True)
        )
        relation = math_nodes.EQUALS if self.is_exact else math_nodes.APPROX_EQUALS
        target = math_nodes.Text(self.context.table.target.name)
        if self.design.log_variables:
            factor = self._derivation.format_decimal(self._log[algorithm.factor.build_name()])
            return build_definition(
                target,
                self._format_nonlinear_model(factor, coefficients[1:]),
                relation=math_nodes.APPROX_EQUALS,
            )
        return build_definition(
            self._notation.y_hat, self._format_linear_model(coefficients), relation=relation
        )

    def _format_coefficient(self, coefficient: Quantity, term: Monomial) -> math_nodes.Math:
        """Format `coefficient` with enough decimals to keep its product with `term` accurate.

        For example, if x is a year, the coefficient of x² needs about ten decimals.
        """
        rounded_value, digits = (
            self.context.rounding_plan.get_display_value(coefficient),
            self.context.render_options.digits,
        )
        tolerance = (
            self._get_max_magnitude("y")
            / 10**digits
            / math.prod(map(self._get_max_magnitude, term))
        )
        if (
            abs(rounded_value - exact.convert_to_decimal(coefficient.value)) <= tolerance
            or not tolerance
        ):
            return self._derivation.format_decimal(coefficient)
        decimal_places = -(2 * tolerance).adjusted()
        exact_decimal = convert_to_terminating_decimal(coefficient.value, decimal_places)
        return self.context.notation.format_number(
            exact_decimal or round_half_up(coefficient.value, decimal_places)
        )

    def _get_max_magnitude(self, variable: str) -> Decimal:
        values = self.design.columns[variable].floats
        extremes = min(values), max(values)
        return Decimal(
            max(
                map(
                    abs,
                    map(math.log, extremes) if variable in self.design.log_variables else extremes,
                )
            )
        )

    def build_r2_equation(self) -> blocks.Equation:
        return self._derivation.build_equation(self._log[algorithm.r2.build_name()], ())

    def _get_prediction(self, instance: Instance) -> Quantity:
        return self._log[algorithm.prediction.build_name(Label(instance.label))]

    def build_prediction_equation(self, instance: Instance) -> blocks.Equation:
        return self._derivation.build_equation(self._get_prediction(instance), self.context.stages)

    def format_verdict(self, instance: Instance) -> blocks.Line:
        target, value = self.context.table.target, self._get_prediction(instance)
        is_exact = (
            convert_to_terminating_decimal(value.value, self.context.render_options.digits)
            is not None
        )
        answer = math_nodes.build_row(
            math_nodes.EQUALS if is_exact else math_nodes.APPROX_EQUALS,
            self._derivation.format_decimal(value),
        )
        unit = f" {target.unit}" if target.unit else ""
        answer_line = blocks.build_line(
            math_nodes.build_row(math_nodes.Text(target.name), answer), unit
        )
        return self.context.translate(
            "regression.verdict", object=instance.label, answer=answer_line
        )

    def find_extrapolated_attributes(self, instance: Instance) -> list[str]:
        """Return the attributes in which `instance` lies outside the range of the training rows."""
        return [
            attribute
            for attribute, (low, high) in self._ranges.items()
            if not low <= float(instance.values[attribute]) <= high
        ]

    @cached_property
    def _ranges(self) -> dict[str, tuple[float, float]]:
        return {
            column.name: (min(column.floats), max(column.floats))
            for column in self.context.table.attributes
        }

    def build_figure(self) -> blocks.Figure:
        return build_regression_figure(
            self.context, self.design, list(map(float, self._coefficients))
        )

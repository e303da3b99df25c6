"""The working of least squares: the sums, the normal equations and the residuals."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property

from tracer.algorithms.regression import algorithm
from tracer.algorithms.regression.design_matrix import (
    Monomial,
    parse_monomial,
)
from tracer.document import blocks
from tracer.document.math import nodes as math_nodes
from tracer.formula.expressions import evaluate_formula, sum_terms
from tracer.formula.names import Label
from tracer.formula.quantities import Quantity
from tracer.formula.rounding import convert_to_terminating_decimal
from tracer.rendering.context import build_abridged_rows
from tracer.rendering.derivation import VALUE_STAGE, build_definition
from tracer.rendering.exam import build_tagged_row, tag_block
from tracer.rendering.math_layout import Symbol, lay_out_symbols
from tracer.rendering.notation import format_summation, format_variable
from tracer.rendering.views.regression.model import ModelView

_MAX_COLUMNS, _MAX_TABLES = 8, 3
_MAX_ELIMINATION_UNKNOWNS = 6
"""The maximum number of unknowns for which elimination is displayed, limited by the page width."""


class View(ModelView):
    @property
    def shows_elimination(self) -> bool:
        return len(self.design.terms) <= _MAX_ELIMINATION_UNKNOWNS

    def build_sum_tables(self) -> Iterator[blocks.Table]:
        labels = self.design.sum_labels
        table_count = math.ceil(len(labels) / _MAX_COLUMNS)
        column_count = math.ceil(len(labels) / table_count)
        for start in range(0, len(labels), column_count) if table_count <= _MAX_TABLES else ():
            yield self._build_sum_table(labels[start : start + column_count])

    def _build_sum_table(self, labels: Sequence[Label]) -> blocks.Table:
        context, monomials = self.context, list(map(parse_monomial, labels))

        def format_cell(monomial: Monomial, row: int) -> math_nodes.Math:
            value = evaluate_formula(
                self.design.substitute_values(monomial, self.design.build_row_getter(row))
            )
            exact_decimal = convert_to_terminating_decimal(value)
            return (
                context.notation.format_number(exact_decimal)
                if exact_decimal
                else self._derivation.format_value(value)
            )

        def build_row(row: int) -> blocks.TableRow:
            return blocks.TableRow(
                blocks.build_cells(
                    context.format_row(row), *(format_cell(monomial, row) for monomial in monomials)
                ),
                number=row,
            )

        sums = [self._log[algorithm.column_sum.build_name(label)] for label in labels]
        totals = map(self._derivation.format_operand, sums)
        total_row = build_tagged_row([context.translate("regression.total"), *totals], sums, True)
        header = blocks.build_cells(
            context.translate("common.row_heading"), *map(self._notation.format_monomial, monomials)
        )
        rows = build_abridged_rows(range(1, context.table.size + 1), build_row)
        return blocks.Table(header, (*rows, total_row), "r" * len(header))

    def build_mean_equations(self) -> list[blocks.Equation]:
        return [
            self._build_equation(algorithm.mean.build_name(Label(variable))) for variable in "xy"
        ]

    def build_coefficient_equations(self) -> list[blocks.Equation]:
        stages = self._stages if self.shows_elimination else ()
        # The first equation is made of sums, and ∑x b₁ could be misread.
        intercept_stages = stages if self.design.is_simple else stages[-1:]
        slopes = [
            self._derivation.build_equation(coefficient, stages)
            for coefficient in self._coefficients[:0:-1]
        ]
        return [*slopes, self._derivation.build_equation(self._coefficients[0], intercept_stages)]

    def _get_matrix_entry(self, step: int, i: int, j: int) -> Quantity:
        if step := min(step, i - 1):
            return self._log[algorithm.entry.build_name(step, i, j)]
        variables = self.design.get_entry_monomial(i, j)
        return self._log[
            algorithm.column_sum.build_name(self.design.build_label(variables))
            if variables
            else algorithm.count.build_name()
        ]

    def build_normal_equations(self) -> Iterator[blocks.Equation]:
        indices = range(1, len(self._coefficients) + 1)
        for i in indices:
            left = sum_terms(
                Symbol(self._notation.format_name(unknown.name))
                * Symbol(self._notation.format_name(self._get_matrix_entry(0, i, j).name))
                for j, unknown in zip(indices, self._coefficients, strict=True)
            )
            yield build_definition(
                lay_out_symbols(left),
                self._notation.format_name(self._get_matrix_entry(0, i, indices.stop).name),
            )

    def build_matrix_table(self, step: int) -> blocks.Table:
        """Build the augmented matrix after `step` columns have been eliminated."""
        size = len(self._coefficients)

        def format_cell(i: int, j: int) -> math_nodes.Math:
            return (
                math_nodes.Numeral("0")
                if j <= min(step, i - 1)
                else self._derivation.format_operand(self._get_matrix_entry(step, i, j))
            )

        rows = (
            blocks.TableRow(
                blocks.build_cells(f"({i})", *(format_cell(i, j) for j in range(1, size + 2)))
            )
            for i in range(1, size + 1)
        )
        unknowns = (format_variable("b", index) for index in range(size))
        header = blocks.build_cells("", *unknowns, self.context.translate("regression.right_side"))
        return blocks.Table(header, tuple(rows), "l" + "r" * (size + 1))

    def build_multiplier_equations(self, step: int) -> Iterator[blocks.Equation]:
        return (
            self._derivation.build_equation(
                self._log[algorithm.multiplier.build_name(i, step)], (VALUE_STAGE,)
            )
            for i in range(step + 1, len(self._coefficients) + 1)
        )

    def describe_elimination(self, step: int) -> blocks.Line:
        return self.context.translate(
            "regression.clearing",
            pivot=step,
            unknown=format_variable("b", step - 1),
            times=format_variable("m", "i", step),
            i=format_variable("i"),
        )

    def build_first_residual_equations(self) -> list[blocks.Equation]:
        return [
            self._derivation.build_equation(self._log[quantity_type.build_name(1)], (VALUE_STAGE,))
            for quantity_type in (algorithm.fitted_value, algorithm.residual)
        ]

    @cached_property
    def fitted_rows(self) -> range:
        return range(
            1,
            1
            + sum(
                quantity.quantity_type is algorithm.fitted_value
                for quantity in self._log.quantities.values()
            ),
        )

    def build_residual_table(self) -> blocks.Table:
        context = self.context

        def build_row(row: int) -> blocks.TableRow:
            y = evaluate_formula(
                self.design.substitute_values(("y",), self.design.build_row_getter(row))
            )
            y_hat, e = (
                self._log[quantity_type.build_name(row)]
                for quantity_type in (algorithm.fitted_value, algorithm.residual)
            )
            numbers = [y, y_hat.value, e.value, evaluate_formula(e**2)]
            cells = blocks.build_cells(
                context.format_row(row), *map(self._derivation.format_value, numbers)
            )
            return tag_block(blocks.TableRow(cells, number=row), y_hat, e)

        e = Symbol(format_variable("e"))
        error = math_nodes.build_row(
            e.math,
            math_nodes.EQUALS,
            lay_out_symbols(Symbol(self._notation.y) - Symbol(self._notation.y_hat)),
        )
        header = blocks.build_cells(
            context.translate("common.row_heading"),
            self._notation.y,
            self._notation.y_hat,
            error,
            lay_out_symbols(e**2),
        )
        return blocks.Table(header, build_abridged_rows(self.fitted_rows, build_row), "rrrrr")

    def build_fit_statistic_equations(self) -> Iterator[blocks.Equation]:
        sse = self._log[algorithm.sse.build_name()]
        if self.context.table.size <= algorithm.MAX_SUMMED_RESIDUALS:
            squares = blocks.EquationStep(
                math_nodes.EQUALS,
                format_summation(lay_out_symbols(Symbol(format_variable("e")) ** 2)),
            )
            yield blocks.Equation(
                self._notation.format_name(sse.name),
                ((squares, *self._derivation.build_result_steps(sse)),),
                answer_names=(sse.key,),
            )
        else:
            yield self._build_equation(sse.name)
        yield from (
            self._build_equation(quantity_type.build_name())
            for quantity_type in (algorithm.sst, algorithm.r2)
        )

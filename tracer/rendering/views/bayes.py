"""The view of Naive Bayes: the estimated probabilities, and the scores of each instance."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cached_property

import msgspec

from tracer.algorithms.base import build_class_name
from tracer.algorithms.bayes import gaussian
from tracer.algorithms.bayes.algorithm import (
    AttributeExcluded,
    InstanceScored,
    SampleCollected,
    likelihood,
    marginal,
    posterior,
    prior,
    score,
)
from tracer.algorithms.bayes.model import BayesOptions
from tracer.document import blocks
from tracer.document.figures.drawing import get_class_tone
from tracer.document.math import nodes as math_nodes
from tracer.formula.names import Label, Name
from tracer.rendering.context import RenderContext
from tracer.rendering.derivation import VALUE_STAGE
from tracer.rendering.notation import NEGATIVE, Notation
from tracer.rendering.translator import join_inlines
from tracer.table.conditions import Condition, build_equality
from tracer.table.model import Column, Instance


class _ShortNotation(Notation):
    """A notation that omits the attribute where the value is unambiguous, as in P(Nắng | Có)."""

    def __init__(self, context: RenderContext) -> None:
        super().__init__(context.render_options)
        self._context = context

    def format_condition(self, condition: Condition) -> math_nodes.Math:
        if self._context.table.attributes_by_name[condition.attribute].is_numeric:
            condition = build_equality(
                condition.attribute, self.render_options.apply_decimal_separator(condition.value)
            )
            return super().format_condition(condition)
        return (
            math_nodes.Text(condition.value)
            if self._context.is_value_unambiguous(condition)
            else super().format_condition(condition)
        )


class View:
    def __init__(self, context: RenderContext) -> None:
        self.context = context
        self.derivation = context.create_derivation(_ShortNotation(context))
        self.options = msgspec.convert(context.options, BayesOptions)
        self._m_text = context.render_options.format_decimal(Decimal(self.options.m))
        self.classes = [
            class_label
            for class_label in context.table.classes
            if self._has_quantity(prior.build_name(class_label))
        ]
        self.priors = [
            self.derivation.build_equation(context.log[prior.build_name(class_label)])
            for class_label in self.classes
        ]
        self.symbols = {symbol: math_nodes.Identifier(symbol) for symbol in "XCnvk"}
        self.excluded = {
            event.attribute: event for event in context.log.filter_events(AttributeExcluded)
        }
        self.scored = {event.object: event for event in context.log.filter_events(InstanceScored)}
        self._sampled = {
            (event.attribute, event.label): event
            for event in context.log.filter_events(SampleCollected)
        }
        included_columns = [
            column for column in context.table.attributes if column.name not in self.excluded
        ]
        self.categorical = [column for column in included_columns if not column.is_numeric]
        self.numeric = [column for column in included_columns if column.is_numeric]
        self.uses_sums = any(
            event.size > gaussian.MAX_PRINTED_TERMS for event in self._sampled.values()
        )

    def _has_quantity(self, name: Name) -> bool:
        return str(name) in self.context.log.quantities

    def format_settings(self) -> blocks.Line:
        """Return sentences that state the smoothing options and the variance estimator in use."""
        translate, options = self.context.translate, self.options
        sentences = [
            translate("bayes.given_laplace") if options.laplace else (),
            translate("bayes.given_m", m=self._m_text) if options.m else (),
            translate("bayes.given_prior") if options.smooth_prior else (),
            translate(f"bayes.given_{options.variance}") if self.numeric else (),
        ]
        return join_inlines(filter(None, sentences), " ")

    def describe_estimator(self) -> blocks.Line:
        """Return the sentence that says how the likelihoods are estimated."""
        if self.options.m:
            return self.context.translate("bayes.likelihoods_m", m=self._m_text)
        return self.context.translate(
            "bayes.likelihoods_smoothed" if self.options.laplace else "bayes.likelihoods_counted"
        )

    def build_normal_definitions(self) -> list[blocks.Equation]:
        """Build the symbolic definitions of μ, σ² and the normal density."""
        x, mu, n, sigma = map(math_nodes.Identifier, "xμnσ")
        one, two, minus = (
            math_nodes.Numeral("1"),
            math_nodes.Numeral("2"),
            math_nodes.Operator(math_nodes.MINUS),
        )
        x_i, sigma2 = (
            math_nodes.Scripts(x, math_nodes.Identifier("i")),
            math_nodes.Scripts(sigma, superscript=two),
        )
        sum_sign = math_nodes.Operator("∑", "tight")

        def build_square(*items: math_nodes.Math) -> math_nodes.Math:
            return math_nodes.Scripts(
                math_nodes.Fenced(math_nodes.build_row(*items)), superscript=two
            )

        divisor = math_nodes.build_row(n, minus, one) if self.options.variance == "sample" else n
        variances = [
            math_nodes.Fraction(
                math_nodes.build_row(sum_sign, build_square(x_i, minus, mu)), divisor
            )
        ]
        if self.uses_sums:
            squares = math_nodes.build_row(
                sum_sign, math_nodes.Scripts(x, math_nodes.Identifier("i"), two)
            )
            numerator = math_nodes.build_row(
                squares, minus, math_nodes.Fraction(build_square(sum_sign, x_i), n)
            )
            variances.append(math_nodes.Fraction(numerator, divisor))
        normalizer = math_nodes.Fraction(
            one, math_nodes.Root(math_nodes.build_row(two, math_nodes.Identifier("π"), sigma2))
        )
        exponent = math_nodes.build_row(
            NEGATIVE,
            math_nodes.Fraction(build_square(x, minus, mu), math_nodes.build_row(two, sigma2)),
        )
        conditional = math_nodes.build_call(
            "P", math_nodes.build_row(x, math_nodes.Operator("|"), math_nodes.Identifier("C"))
        )
        density = math_nodes.build_row(
            math_nodes.Fenced(normalizer, only_inline=True), math_nodes.build_call("exp", exponent)
        )
        lines: list[tuple[math_nodes.Math, Sequence[math_nodes.Math]]] = [
            (mu, [math_nodes.Fraction(math_nodes.build_row(sum_sign, x_i), n)]),
            (sigma2, variances),
            (conditional, [density]),
        ]
        return [
            blocks.Equation(
                left,
                (
                    tuple(
                        blocks.EquationStep(math_nodes.EQUALS, right_side)
                        for right_side in right_sides
                    ),
                ),
            )
            for left, right_sides in lines
        ]

    def build_normal_equations(self, column: Column, class_label: str) -> list[blocks.Equation]:
        """Build the equations of the mean, variance and deviation of `column` in `class_label`."""
        quantity_types = (gaussian.mean, gaussian.variance, gaussian.standard_deviation)
        names = (
            quantity_type.build_name(column.name, class_label) for quantity_type in quantity_types
        )
        return [self._build_equation(name) for name in names if self._has_quantity(name)]

    def find_floored_samples(self, column: Column) -> list[SampleCollected]:
        samples = (self._sampled[column.name, class_label] for class_label in self.classes)
        return [sample for sample in samples if sample.is_floored]

    def explain_variance_floor(self, column: Column) -> list[blocks.Block]:
        overall, floor = (
            gaussian.overall_variance.build_name(column.name),
            gaussian.variance_floor.build_name(column.name),
        )
        translate, equation = (
            self.context.translate,
            self.derivation.build_equation(self.context.log[floor]),
        )
        if not self._has_quantity(overall):
            return [blocks.Paragraph(translate("bayes.floor_constant")), equation]
        return [
            blocks.Paragraph(translate("bayes.floor", divisor=gaussian.FLOOR_DIVISOR)),
            self._build_equation(overall),
            equation,
        ]

    def _build_equation(self, name: Name) -> blocks.Equation:
        return self.derivation.build_equation(
            self.context.log[name], (VALUE_STAGE,) if self.context.has_steps else ()
        )

    def build_density_equation(self, condition: Condition, class_label: str) -> blocks.Equation:
        return self._build_equation(gaussian.density.build_name(condition, class_label))

    def build_score_definition(self) -> blocks.Equation:
        X, C, n = map(math_nodes.Identifier, "XCn")
        conditionals = [
            math_nodes.build_call(
                "P",
                math_nodes.build_row(
                    math_nodes.Scripts(math_nodes.Identifier("x"), i), math_nodes.Operator("|"), C
                ),
            )
            for i in (math_nodes.Numeral("1"), math_nodes.Numeral("2"), n)
        ]
        factors = math_nodes.build_row(
            math_nodes.build_call("P", C),
            *conditionals[:2],
            math_nodes.Operator("…"),
            conditionals[2],
        )
        return blocks.Equation(
            math_nodes.build_call("Score", X, C),
            ((blocks.EquationStep(math_nodes.EQUALS, factors),),),
        )

    def build_likelihood_columns(self, column: Column) -> blocks.Columns:
        """Build the likelihood equations of `column`, with the classes side by side."""
        return blocks.Columns(
            tuple(
                tuple(
                    self.build_likelihood_equation(build_equality(column.name, value), class_label)
                    for value in column.values
                )
                for class_label in self.classes
            )
        )

    def build_likelihood_equation(self, condition: Condition, class_label: str) -> blocks.Equation:
        return self.derivation.build_equation(
            self.context.log[likelihood.build_name(condition, class_label)], decimal=False
        )

    def build_sub_tables(self) -> list[blocks.Table]:
        """Build one table for each class, with the rows of that class."""
        context, row_counts = self.context, self.context.table.row_counts
        return [
            context.build_row_table(
                rows,
                context.translate(
                    "bayes.class_table",
                    label=class_label,
                    size=context.format_example_count(
                        sum(row_counts[row - 1] for row in rows) if row_counts else len(rows)
                    ),
                ),
            )
            for class_label, rows in self._rows_by_class.items()
            if rows
        ]

    @cached_property
    def _rows_by_class(self) -> dict[str, list[int]]:
        rows_by_class: dict[str, list[int]] = {label: [] for label in self.context.table.classes}
        for number, code in enumerate(self.context.table.target.codes, 1):
            rows_by_class[self.context.table.classes[code]].append(number)
        return rows_by_class

    def highlight_attribute(self, column: Column) -> list[blocks.Highlight]:
        highlighter = self.context.highlighter
        return [*highlighter.mark_values(column.name), *highlighter.mark_classes()]

    def highlight_instance(self, instance: Instance) -> list[blocks.Highlight]:
        """Return the cells that each likelihood of `instance` counts, in their class's colour."""
        context = self.context
        if not context.has_steps:
            return []
        highlights = context.highlighter.mark_classes()
        for condition in self.scored[instance.label].evidence:
            if not context.table.attributes_by_name[condition.attribute].is_numeric:
                for code, rows in enumerate(self._rows_by_class.values()):
                    tone = get_class_tone(code)
                    highlights += context.highlighter.mark_condition(condition, rows, tone)
        return highlights

    def has_missing(self, column: Column) -> bool:
        return self.context.has_steps and column.has_missing

    def create_instance_view(self, instance: Instance) -> InstanceView:
        return InstanceView(self, instance)


class InstanceView:
    """The derivation of the scores of one instance."""

    def __init__(self, view: View, instance: Instance) -> None:
        self._view, self._context, self._label = view, view.context, Label(instance.label)
        self._evidence, self._unseen = (
            view.scored[instance.label].evidence,
            view.scored[instance.label].unseen,
        )
        self._choice = view.context.log.choices.get(build_class_name(instance))
        self.has_class = self._choice is not None
        self.missing_attributes = [
            name
            for name in view.context.table.attributes_by_name
            if name not in instance.values and name not in view.excluded
        ]
        self.unseen = view.context.format_conditions(self._unseen)

    def build_unseen_likelihoods(self) -> Iterator[blocks.Equation]:
        return (
            self._view.build_likelihood_equation(condition, class_label)
            for condition in self._unseen
            if condition in self._evidence
            for class_label in self._view.classes
        )

    def build_density_equations(self) -> Iterator[blocks.Equation]:
        return (
            self._view.build_density_equation(condition, class_label)
            for condition in self._evidence
            if self._context.table.attributes_by_name[condition.attribute].is_numeric
            for class_label in self._view.classes
        )

    def build_score_equations(self) -> Iterator[blocks.Equation]:
        return (
            self._view.derivation.build_equation(
                self._context.log[score.build_name(self._label, class_label)], self._context.stages
            )
            for class_label in self._view.classes
        )

    def format_zero_likelihoods(self) -> list[math_nodes.Math]:
        """Format the likelihoods that are zero, and so make a score zero."""
        names = (
            likelihood.build_name(condition, class_label)
            for class_label in self._view.classes
            for condition in self._evidence
        )
        format_name = self._view.derivation.notation.format_name
        return [
            math_nodes.build_row(format_name(name), math_nodes.EQUALS, math_nodes.Numeral("0"))
            for name in names
            if self._context.log[name].value == 0
        ]

    def build_posterior_equations(self) -> Iterator[blocks.Equation]:
        names = [
            posterior.build_name(class_label, self._label) for class_label in self._view.classes
        ]
        return (
            self._view.derivation.build_equation(self._context.log[name], self._context.stages)
            for name in [marginal.build_name(self._label), *names]
        )

    def explain_prediction(self) -> blocks.Line:
        assert self._choice
        context, choice = self._context, self._choice
        if choice.chosen != choice.best[0]:
            return context.translate(
                "common.class_imposed", label=blocks.make_strong(choice.chosen)
            )
        if len(choice.best) > 1:
            return context.translate(
                "bayes.tied",
                labels=context.format_names([str(class_label) for class_label in choice.best]),
            )
        return context.translate("bayes.largest", label=blocks.make_strong(choice.chosen))

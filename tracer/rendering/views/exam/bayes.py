"""The exam view of Naive Bayes: the likelihoods as one table, then each instance's products."""

from tracer.algorithms.bayes.algorithm import likelihood, prior
from tracer.document import blocks
from tracer.document.math import nodes as math_nodes
from tracer.rendering.derivation import VALUE_STAGE
from tracer.rendering.exam import build_tagged_row, format_cell_working, place_side_by_side
from tracer.rendering.views import bayes
from tracer.table.conditions import build_equality


class View(bayes.View):
    def build_prior_equations(self) -> blocks.Block | None:
        priors = (self.context.log[prior.build_name(class_label)] for class_label in self.classes)
        return place_side_by_side(
            self.derivation.build_equation(quantity, [VALUE_STAGE]) for quantity in priors
        )

    def build_likelihood_table(self) -> blocks.Table | None:
        """Return a table with a row for each categorical value and a column for each class."""
        context, rows = self.context, []
        for column in self.categorical:
            for condition in (build_equality(column.name, value) for value in column.values):
                quantities = [
                    context.log[likelihood.build_name(condition, class_label)]
                    for class_label in self.classes
                ]
                equations = (
                    self.derivation.build_equation(quantity, [VALUE_STAGE], decimal=False)
                    for quantity in quantities
                )
                cells = (
                    context.notation.format_condition_text(condition),
                    *map(format_cell_working, equations),
                )
                rows.append(build_tagged_row(cells, quantities))
        x, bar = math_nodes.Identifier("x"), math_nodes.Operator("|")
        headings = (
            math_nodes.build_call("P", math_nodes.build_row(x, bar, math_nodes.Text(class_label)))
            for class_label in self.classes
        )
        header = blocks.build_cells(x, *headings)
        return blocks.Table(header, tuple(rows), "l" + "c" * len(self.classes)) if rows else None

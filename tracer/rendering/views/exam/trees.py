"""The exam view of every tree algorithm: at each node, a table of branches and then the scores."""

from collections.abc import Iterator
from typing import Any

from msgspec import structs

from tracer.algorithms.gain_ratio import GainsScreened
from tracer.algorithms.id3 import gain, remainder
from tracer.algorithms.trees.binary_splits import BinarySplitSearched
from tracer.algorithms.trees.events import AttributeRejected, SplitEvaluated
from tracer.document import blocks
from tracer.document.math import nodes as math_nodes
from tracer.formula import exact
from tracer.formula.names import Name
from tracer.formula.quantities import Quantity
from tracer.rendering.derivation import VALUE_STAGE, Stage
from tracer.rendering.exam import (
    build_tagged_row,
    format_cell_working,
    tag_block,
    unstack_cells,
)
from tracer.rendering.views.trees import scores, steps
from tracer.rendering.views.trees.entropy import compute_known_counts
from tracer.rendering.views.trees.searches import build_candidates_table, list_score_dependencies
from tracer.table.conditions import Condition, Subset, get_test_attribute

_BRANCH_SYMBOLS = ("Entropy", "Gini", "Error", "Mean", "SD")
_RATIO_SYMBOLS = ("SplitInfo", "GainRatio")


class ExamNodeStep(scores.ScoredNodeStep):
    @property
    def _is_id3(self) -> bool:
        return self._context.log.header.algorithm == "id3"

    def build_node_measures(self) -> Any:
        return (steps.NodeStep if self._is_id3 else scores.ScoredNodeStep).build_node_measures(self)

    def describe_choice(self) -> blocks.Line:
        return (steps.NodeStep if self._is_id3 else scores.ScoredNodeStep).describe_choice(self)

    def _list_searches(self) -> list[BinarySplitSearched]:
        """Return the searches at this node that compared several tests."""
        return [search for search in self.get_events(BinarySplitSearched) if search.trials[1:]]

    def build_search_tables(self) -> Iterator[blocks.Table]:
        """Yield a table of the thresholds or groupings of each attribute that has several."""
        for search in self._list_searches():
            search_scores = [self._context.log[key] for key in search.scores]
            table = build_candidates_table(self._context, self._derivation, search, search_scores)
            rows = (
                tag_block(
                    unstack_cells(row), *_list_trial_quantities(score, split.test == search.best[0])
                )
                for row, split, score in zip(table.rows, search.trials, search_scores, strict=True)
            )
            caption = self._context.translate("trees.trial", attribute=search.attribute)
            yield blocks.Table(table.header, tuple(rows), table.align, caption)

    def build_branch_table(self) -> blocks.Table | None:
        """Return the counts and measures of each branch that no search table has."""
        context = self._context
        if context.log.header.algorithm == "quinlan":  # Its vectors are written as equations.
            return None
        searched_attributes = {search.attribute for search in self._list_searches()}
        branches = [
            (part, self._find_branch_measures(split, part.condition))
            for split in self._splits
            if get_test_attribute(split.test) not in searched_attributes
            for part in split.parts
            if any(part.counts)
        ]
        symbols = dict.fromkeys(symbol for _, measures in branches for symbol in measures)
        rows = []
        for part, measures in branches:
            counts = part.counts[:1] if context.table.target.is_numeric else part.counts
            cells = [
                context.notation.format_condition_text(part.condition),
                *map(context.format_amount, counts),
                # A test that J48 rejects has counts but no measures.
                *(
                    self._format_measure(measures[key]) if key in measures else "–"
                    for key in symbols
                ),
            ]
            rows.append(build_tagged_row(cells, measures.values()))
        if not rows:
            return None
        count_headings = (
            [context.translate("c45.heading_size")]
            if context.table.target.is_numeric
            else context.table.classes
        )
        header = blocks.build_cells(
            context.translate("exam_solutions.branch_heading"), *count_headings, *symbols
        )
        return blocks.Table(header, tuple(rows), "l" + "c" * len(count_headings))

    def _find_branch_measures(
        self, split: SplitEvaluated, condition: Condition
    ) -> dict[str, Quantity]:
        """Return the logged measures of the branch `condition` of `split`, by symbol."""
        known_subset = next(iter(compute_known_counts(split)), self._subset)
        subsets = [parent.append_condition(condition) for parent in (known_subset, self._subset)]
        return {
            symbol: matches[0]
            for symbol in _BRANCH_SYMBOLS
            if (matches := [q for subset in subsets for q in self.find_quantities(symbol, subset)])
        }

    def _format_measure(self, measure: Quantity) -> math_nodes.Math:
        """Format `measure` with its substitution, unless it is an integer or sums over rows."""
        if not measure.quantity_type.is_count_based or self._context.table.target.is_numeric:
            return self._derivation.format_decimal(measure)
        if exact.is_integer(measure.value):
            return self._derivation.format_operand(measure)
        return format_cell_working(self._derivation.build_equation(measure, [VALUE_STAGE]))

    def build_scores(self) -> Iterator[blocks.Block]:
        """Yield the equations of each attribute's score, in column order."""
        context, derivation, subset = self._context, self._derivation, self._subset
        for split in self._splits:
            attribute = get_test_attribute(split.test)
            if context.log.header.algorithm == "quinlan":
                *vectors, unit_count = self.build_vector_equations(split, attribute)
                yield blocks.Columns(
                    tuple((structs.replace(vector, annotation=()),) for vector in vectors)
                )
                yield unit_count
            if split.filled:
                yield self.describe_filled_values(split)
            else:
                yield from self.describe_missing(split)
            for symbol in ("Gain", *scores.SPLIT_SYMBOLS):
                for quantity in self.find_quantities(symbol, subset, split.test):
                    *inputs, equation = self._build_score_equations(quantity)
                    # A two-way test's score is also the score of its attribute.
                    yield from (
                        *inputs,
                        tag_block(equation, *self.find_quantities(symbol, subset, attribute)),
                    )
            for symbol in ("Penalty", "NetGain", "CostScore"):
                for quantity in self.find_quantities(symbol, subset, attribute):
                    yield derivation.build_equation(quantity, [VALUE_STAGE])
        for event in self.get_events(AttributeRejected):
            yield blocks.Paragraph(
                context.translate(
                    f"j48.{event.reason}",
                    attribute=event.attribute,
                    least=context.options["min_branch"],
                )
            )

    def describe_filled_values(self, split: SplitEvaluated) -> blocks.Paragraph:
        (paragraph,) = self.describe_missing(split)
        assert isinstance(paragraph, blocks.Paragraph)
        attribute = blocks.make_strong(get_test_attribute(split.test))
        return blocks.Paragraph(blocks.build_line(attribute, ": ", paragraph.content))

    def _build_score_equations(self, quantity: Quantity) -> Iterator[blocks.Equation]:
        """Yield the equations of the inputs of the score `quantity`, and then its own."""
        build_equation = self._derivation.build_equation
        for operand in quantity.inputs:
            if operand.quantity_type is gain:  # The gain on the rows that have a value.
                known_subset = operand.name.arguments[0]
                assert isinstance(known_subset, Subset)
                (known_entropy,) = self.find_quantities("Entropy", known_subset)
                yield build_equation(known_entropy, [VALUE_STAGE])
                yield from self._build_score_equations(operand)
        weighted_sums = [item for item in quantity.inputs if item.quantity_type is remainder]
        if self._context.render_options.notation == "info":
            yield from (build_equation(item, [VALUE_STAGE]) for item in (*weighted_sums, quantity))
        else:
            yield build_equation(quantity, [Stage(False, weighted_sums.__contains__), VALUE_STAGE])

    def build_gain_filter_blocks(self) -> Iterator[blocks.Block]:
        """Yield the table of gain ratios, the average gain and the attributes that reach it."""
        context = self._context
        for event in self.get_events(GainsScreened):
            yield from self._build_ratio_blocks(event)
            # A test that ties with its attribute's first best test has a gain ratio of its own.
            yield from (
                self._derivation.build_equation(quantity, [VALUE_STAGE])
                for search in self._list_searches()
                for test in search.best[1:]
                for symbol in _RATIO_SYMBOLS
                for quantity in self.find_quantities(symbol, self._subset, test)
            )
            if event.left_out:
                names = context.format_names(event.left_out)
                yield blocks.Paragraph(context.translate("j48.left_out", names=names))
            yield self._derivation.build_equation(context.log[event.average], [VALUE_STAGE])

    def _build_ratio_blocks(self, event: GainsScreened) -> list[blocks.Block]:
        """Return each attribute's split information and gain ratio; for several, as a table."""
        equations_by_attribute = {
            attribute: [
                self._derivation.build_equation(quantity, [VALUE_STAGE])
                for symbol in _RATIO_SYMBOLS
                for quantity in self.find_quantities(symbol, self._subset, attribute)
            ]
            for attribute in event.attributes
        }
        if len(event.attributes) == 1:
            return [*equations_by_attribute[event.attributes[0]]]
        rows = (
            build_tagged_row(
                [attribute, *map(format_cell_working, equations), *"–" * (2 - len(equations))],
                [name for equation in equations for name in equation.answer_names],
            )
            for attribute, equations in equations_by_attribute.items()
        )
        heading = self._context.translate("trees.attribute_heading")
        return [blocks.Table(blocks.build_cells(heading, *_RATIO_SYMBOLS), tuple(rows))]

    def describe_passed_attributes(self) -> blocks.Line:
        """Return the sentence on which attributes reach the average gain, if several competed."""
        context = self._context
        return next(
            (
                context.translate(
                    f"{context.log.header.algorithm}.passed",
                    names=context.format_names(event.passed),
                    count=len(event.passed),
                )
                for event in self.get_events(GainsScreened)
                if event.attributes[1:]
            ),
            (),
        )

    @property
    def decision_names(self) -> list[Name]:
        """The names of the choices at this node: its split, and the class of any tied leaf."""
        choices = self._context.log.choices
        names = (Name(symbol, (self._subset,)) for symbol in ("Split", "Majority"))
        return [name for name in names if name in choices]


def _list_trial_quantities(score: Quantity, is_best: bool) -> list[Quantity]:
    """Return the quantities that the row of `score` in a search table works out.

    The best test's score has an equation of its own, so its row has only the sides' measures.
    """
    dependencies = list_score_dependencies(score)
    measures = [item for item in dependencies[-1].inputs if item.quantity_type.shown_as == "name"]
    # A side's deviation rests on its mean.
    measures += [item for side in measures for item in side.inputs if item.name.symbol == "Mean"]
    return measures if is_best else [*measures, *dependencies]


class View(scores.View):
    step_type = ExamNodeStep

    def build_exam_formulas(self) -> tuple[blocks.Equation, ...]:
        algorithm = self.context.log.header.algorithm
        uses_gain = algorithm in ("id3", "c45", "j48")
        has_own_formulas = algorithm not in ("id3", "quinlan") and not self.context.options.get(
            "cost"
        )
        return (
            *(self.definitions if uses_gain else ()),
            *(self.build_formulas() if has_own_formulas else ()),
        )

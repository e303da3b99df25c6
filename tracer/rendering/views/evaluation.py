"""The view of an evaluation: the folds, the predictions, and a comparison of the measures."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from msgspec import structs

from tracer import messages, options
from tracer.algorithms.confusion.measures import (
    MACRO_MEASURES,
    OVERALL_MEASURES,
    PER_CLASS_MEASURES,
    PredictionsCounted,
)
from tracer.document import blocks
from tracer.evaluation import residuals
from tracer.evaluation.algorithm import MAX_LISTED_ROWS
from tracer.evaluation.events import EstimatorAdded, FoldsCreated, FoldTested, TestSet
from tracer.evaluation.lookup import find_algorithm
from tracer.event_log.events import Log
from tracer.formula.quantities import QuantityType, find_best_indices
from tracer.formula.rounding import round_for_display
from tracer.rendering.context import RenderContext
from tracer.rendering.derivation import VALUE_STAGE
from tracer.rendering.problem import Problem
from tracer.rendering.translator import join_inlines
from tracer.rendering.views.confusion import MatrixView, MeasuresView

_MAX_DISPLAYED_ATTRIBUTES = 5
"""The maximum number of attribute columns in the prediction table, limited by the page width."""
_MAX_ROUNDS_WITH_RULES = 20
_ABRIDGED_ROW_COUNT = 10
_CORRECT_MARK, _INCORRECT_MARK = "✓", "✗"


class View:
    def __init__(self, context: RenderContext) -> None:
        self.context, self.translate, log = context, context.translate, context.log
        self.plan = log.filter_events(FoldsCreated)[0]
        self.estimators = log.filter_events(EstimatorAdded)
        self.names = [event.algorithm for event in self.estimators]
        self.is_comparison = len(self.names) > 1
        self.has_same_column_types = (
            len({(event.categorical, event.numeric) for event in self.estimators}) == 1
        )
        self.is_numeric = context.table.target.is_numeric
        self.is_abridged = self.plan.tested > MAX_LISTED_ROWS
        self.seed = context.options["seed"] or 0
        self._test_table = next(
            (event.table for event in log.filter_events(TestSet)), context.table
        )
        self._rounds: dict[int, list[FoldTested]] = {}
        for event in log.filter_events(FoldTested):
            self._rounds.setdefault(event.round, []).append(event)
        self.results: Sequence[MeasuresView] = (
            [
                ErrorMeasuresView(context, name if self.is_comparison else None)
                for name in self.names
            ]
            if self.is_numeric
            else [
                MatrixView(context, event.matrix) for event in log.filter_events(PredictionsCounted)
            ]
        )

    def format_algorithm_name(self, name: str) -> str:
        """Return the textbook name of algorithm `name`: Naive Bayes, 3-NN, or upper case (ID3)."""
        algorithm = find_algorithm(name)
        if not (name_key := messages.find_variant_key(algorithm.title, "name")):
            return name.upper()
        set_options = {
            key: value for key, value in self.context.options.items() if value is not None
        }
        return self.translate.format_plain(
            name_key, **structs.asdict(algorithm.options()) | set_options
        )

    def format_estimators(self) -> blocks.Line:
        """Format each algorithm with its explicit options, such as "Naive Bayes (--laplace)"."""

        def format_estimator(name: str) -> blocks.Line:
            flags = [
                option.flag if value is True else f"{option.flag} {_format_option_value(value)}"
                for option in options.list_option_specs(find_algorithm(name).options)
                if (value := self.context.options.get(option.name)) is not None
                and value is not False
            ]
            return blocks.build_line(
                blocks.make_strong(self.format_algorithm_name(name)),
                f" ({' '.join(flags)})" if flags else (),
            )

        return self.translate.join_with_and(map(format_estimator, self.names))

    def describe_scheme(self) -> blocks.Line:
        plan = self.plan
        return self.translate(
            f"evaluation.{plan.scheme}",
            rounds=plan.rounds,
            seed=self.seed,
            tested=self.context.format_example_count(plan.tested),
            trained=self.context.format_example_count(self.context.table.size - plan.tested),
        )

    def is_stratified(self) -> bool:
        return self.context.options["stratify"] and self.plan.scheme in ("holdout", "folds")

    def build_test_set_blocks(self) -> list[object]:
        """Build the table of the test set, and a note with its diagnostics."""
        header = structs.replace(self.context.log.header, table=self._test_table)
        context = RenderContext(Log(header, []), self.context.render_options)
        diagnostics = tuple(map(blocks.Paragraph, Problem(context).diagnostics))
        return [context.data_table, blocks.Note(diagnostics) if diagnostics else None]

    def find_unseen_classes(self) -> list[str]:
        """Return the classes of the test set that no training row has."""
        class_labels = self.results[0].classes if isinstance(self.results[0], MatrixView) else ()
        return [
            class_label
            for class_label in class_labels
            if class_label not in self.context.table.target.codes_by_value
        ]

    def has_unclassified(self) -> bool:
        return any(
            isinstance(result, MatrixView) and result.unclassified_count for result in self.results
        )

    def format_holdout_rows(self) -> blocks.Line:
        test_rows = self._rounds[1][0].rows
        training_rows = sorted(set(range(1, self.context.table.size + 1)) - set(test_rows))
        return self.translate(
            "evaluation.holdout_rows",
            trained=self._format_row_numbers(training_rows),
            tested=self._format_row_numbers(test_rows),
        )

    def build_fold_table(self) -> blocks.Table:
        header = blocks.build_cells(
            self.translate("evaluation.fold_heading"), self.translate("evaluation.rows_heading")
        )
        rows = (
            blocks.build_cells(number, self._format_row_numbers(tests[0].rows))
            for number, tests in self._rounds.items()
        )
        return blocks.Table(header, tuple(map(blocks.TableRow, rows)), "rl")

    def build_fold_accuracy_table(self) -> blocks.Table:
        header = [
            self.translate("evaluation.fold_heading"),
            *self._build_headings(self.translate("evaluation.correct_heading")),
        ]
        rows = (
            blocks.build_cells(
                number, *(f"{self._count_correct(event)}/{len(event.rows)}" for event in tests)
            )
            for number, tests in self._rounds.items()
        )
        return blocks.Table(
            blocks.build_cells(*header), tuple(map(blocks.TableRow, rows)), "r" * len(header)
        )

    def iter_rule_lists(self) -> Iterator[tuple[FoldTested, blocks.List]]:
        """Yield each `FoldTested` event that has rules, with a list block of those rules.

        Yield nothing below full detail, or with more than `_MAX_ROUNDS_WITH_RULES` rounds.
        """
        if self.context.is_full and self.plan.rounds <= _MAX_ROUNDS_WITH_RULES:
            for event in (test for tests in self._rounds.values() for test in tests if test.rules):
                items = (
                    (blocks.Paragraph(self.context.format_rule(rule)),) for rule in event.rules
                )
                yield event, blocks.List(tuple(items))

    def format_model_heading(self, fold_event: FoldTested) -> blocks.Line:
        key = {"folds": "without_fold", "leave_one_out": "without_row"}.get(self.plan.scheme)
        return self.translate(
            f"evaluation.{key or 'from_training'}",
            algorithm=self.format_algorithm_name(fold_event.algorithm),
            number=fold_event.round,
        )

    def build_prediction_table(self) -> blocks.Table:
        translate, test_table = self.translate, self._test_table
        has_folds = self.plan.scheme == "folds"
        has_few_attributes = (
            self.context.is_full and len(test_table.attributes) <= _MAX_DISPLAYED_ATTRIBUTES
        )
        # A comparison needs the width for predictions, and the values appear in the table above.
        shows_values = has_few_attributes and not self.is_comparison
        columns = [*(test_table.attributes if shows_values else ()), test_table.target]
        header = [
            *[translate("evaluation.fold_heading")] * has_folds,
            translate("common.row_heading"),
            *(column.name for column in columns[:-1]),
            translate("evaluation.actual_heading"),
            *self._build_headings(translate("evaluation.predicted_heading")),
            *[translate("evaluation.error_heading")] * (self.is_numeric and not self.is_comparison),
        ]

        def build_row(number: int, position: int) -> blocks.TableRow:
            index = self._rounds[number][0].rows[position] - 1
            actual = str(test_table.target.get_cell(index))
            values = [self.context.format_cell(column, index) for column in columns]
            predictions = [
                *self._format_prediction(event.predictions[position], actual)
                for event in self._rounds[number]
            ]
            row = index + 1 if self.plan.scheme == "test" else self.context.format_row(index + 1)
            return blocks.TableRow(
                blocks.build_cells(*[number] * has_folds, row, *values, *predictions)
            )

        positions = [
            (number, position)
            for number, tests in self._rounds.items()
            for position in range(len(tests[0].rows))
        ]
        rows = [
            build_row(*pair)
            for pair in (positions[:_ABRIDGED_ROW_COUNT] if self.is_abridged else positions)
        ]
        rows += [blocks.TableRow(blocks.build_cells(*"…" * len(header)))] * self.is_abridged
        align = "r" * (1 + has_folds) + "".join(
            "r" if column.is_numeric else "l" for column in columns
        )
        return blocks.Table(
            blocks.build_cells(*header), tuple(rows), align.ljust(len(header), align[-1])
        )

    def build_comparison_table(self) -> blocks.Table:
        def build_row(quantity_type: QuantityType, *class_labels: str) -> blocks.TableRow:
            name = self.context.notation.format_name(quantity_type.build_name(*class_labels))
            return blocks.TableRow(
                blocks.build_cells(
                    name,
                    *(
                        result.format_measure(quantity_type, *class_labels)
                        for result in self.results
                    ),
                )
            )

        first_result = self.results[0]
        if isinstance(first_result, MatrixView):
            rows = [
                *map(build_row, OVERALL_MEASURES),
                *(
                    build_row(quantity_type, class_label)
                    for class_label in first_result.classes
                    for quantity_type in PER_CLASS_MEASURES
                ),
                *map(build_row, MACRO_MEASURES if len(first_result.classes) > 2 else ()),
            ]
        else:
            rows = list(map(build_row, residuals.MEAN_ERROR_MEASURES))
        header = blocks.build_cells(
            self.translate("evaluation.measure_heading"),
            *map(self.format_algorithm_name, self.names),
        )
        return blocks.Table(header, tuple(rows))

    def format_verdict(self) -> blocks.Line:
        quantity_type = (
            residuals.root_mean_squared_error if self.is_numeric else OVERALL_MEASURES[0]
        )
        scores = [result.find_quantity(quantity_type) for result in self.results]
        best = [
            self.names[position]
            for position in find_best_indices(scores, -1 if self.is_numeric else 1)
        ]
        return self.translate(
            "evaluation.lowest_error" if self.is_numeric else "evaluation.most_accurate",
            names=self.context.format_names(list(map(self.format_algorithm_name, best))),
            count=len(best),
        )

    def _format_row_numbers(self, numbers: Sequence[int]) -> blocks.Line:
        """Format the row `numbers` as a phrase, abridged only above `MAX_LISTED_ROWS` rows.

        A student needs the complete list to reproduce the split.
        """
        if len(numbers) > MAX_LISTED_ROWS:
            return self.context.format_row_numbers(numbers)
        rows = join_inlines(map(self.context.format_row, numbers))
        return self.translate("common.rows", count=len(numbers), numbers=rows)

    def _build_headings(self, single_heading: blocks.Line) -> list[blocks.Line]:
        return (
            [blocks.build_line(self.format_algorithm_name(name)) for name in self.names]
            if self.is_comparison
            else [single_heading]
        )

    def _count_correct(self, fold_event: FoldTested) -> int:
        return sum(
            self._test_table.target.get_cell(row - 1) == prediction
            for row, prediction in zip(fold_event.rows, fold_event.predictions, strict=True)
        )

    def _format_prediction(self, prediction: str | float | None, actual: str) -> list[object]:
        if isinstance(prediction, float):
            render_options, value = self.context.render_options, Decimal(repr(prediction))
            numbers = [value] if self.is_comparison else [value, Decimal(actual) - value]
            return [
                self.context.notation.format_number(
                    round_for_display(number, render_options.digits)
                )
                for number in numbers
            ]
        if prediction == actual:
            return [join_inlines([prediction, blocks.Styled("good", (_CORRECT_MARK,))], " ")]
        return [
            blocks.Styled(
                "bad",
                blocks.build_line("?" if prediction is None else prediction, " ", _INCORRECT_MARK),
            )
        ]


class ErrorMeasuresView(MeasuresView):
    """The error measures of a numeric target: MAE and RMSE."""

    def build_sum_equations(self) -> Iterator[blocks.Equation]:
        for quantity_type in (residuals.sum_absolute_errors, residuals.sum_squared_errors):
            quantity = self.find_quantity(quantity_type)
            assert quantity
            yield self.create_derivation().build_equation(
                quantity, (VALUE_STAGE,) if quantity.inputs else ()
            )

    def build_mean_equations(self) -> list[blocks.Equation]:
        return self.build_equations(residuals.MEAN_ERROR_MEASURES)


def _format_option_value(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(_format_option_value, value))
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)

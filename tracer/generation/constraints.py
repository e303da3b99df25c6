"""Constraints that make a candidate suitable for hand calculation, for any algorithm."""

from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal

from tracer.algorithms.base import run_algorithm
from tracer.errors import TracerError
from tracer.event_log.events import Choice, Log
from tracer.formula import exact
from tracer.formula.rounding import RoundingPlan, round_for_display
from tracer.generation import teaching_points
from tracer.generation.candidates import Row
from tracer.generation.options import GenerateOptions, Question
from tracer.generation.ties import QuickRun, run_alternatives
from tracer.rendering.answer_key import iter_key_entries
from tracer.table.inference.table_reader import read_table
from tracer.table.model import Table

_DIGITS = 3
_MIN_MARGIN = Decimal("0.003")
_MAX_KEY_LINES_PER_ROW = 24
_MAX_EPOCHS = 5
_COST_PER_RUN = 80
ConstraintResult = tuple[str, bool]
"""A constraint's name in the catalogue, and whether it is satisfied."""


class ConstraintChecker:
    """A checker of one candidate table. It is lazy, so no work follows the first failure."""

    def __init__(
        self,
        rows: list[Row],
        questions: Sequence[Question],
        depths: range,
        settings: GenerateOptions,
        target_workload: Sequence[int],
    ) -> None:
        self.rows = rows
        self.logs: list[Log] = []
        self.cost = 2 * len(rows)
        """The cost so far, in work units. Unlike elapsed time, it is machine-independent."""
        self.error: TracerError | None = None
        self.depth: int | None = None
        """The depth of the most recently built tree."""
        self._questions = questions
        self._depths = depths
        self._settings = settings
        self._target_workload = target_workload
        self.workload: list[int] = []
        """The measures of solution length so far, in the order of `target_workload`."""

    def check_constraints(self) -> Iterator[ConstraintResult]:
        """Yield each constraint's name and whether it holds, the cheapest first."""
        points = self._settings.teach
        yield from self._check_table()
        try:
            tables: list[Table] = []
            for question in self._questions:
                tables.append(self._read_table(question, tables))
                yield from self._check_quick_run(question, tables[-1])
            self.logs = [
                run_algorithm(question.algorithm, table, question.options)[1]
                for question, table in zip(self._questions, tables, strict=True)
            ]
        except TracerError as error:
            self.error = error
            yield "solvable", False
        self.cost += sum(len(log.events) for log in self.logs)
        for log in self.logs:
            line_count = sum(1 for _ in iter_key_entries(log))
            yield "length", line_count <= _MAX_KEY_LINES_PER_ROW * max(log.header.table.size, 10)
            yield "fair", self._check_workload(line_count)
        for point in points:
            yield (
                point.replace("-", "_"),
                teaching_points.is_demonstrated(point, self._questions, self.logs),
            )
        yield (
            "no_tie",
            "tie" in points
            or not any(
                question.algorithm.has_unscored_tie(log)
                for question, log in zip(self._questions, self.logs, strict=True)
            ),
        )
        yield "clear", all(map(_has_clear_margins, self.logs))

    def _check_workload(self, amount: int) -> bool:
        """Append `amount` to `workload`.

        Return whether it differs from its target by at most 20% or 1.
        """
        target = self._target_workload[len(self.workload)] if self._target_workload else amount
        self.workload.append(amount)
        return abs(amount - target) <= max(0.2 * target, 1)

    def _check_table(self) -> Iterator[ConstraintResult]:
        tables = (question.reference_table for question in self._questions)
        if not (reference := next((table for table in tables if table.attributes), None)):
            return  # Transactions have no columns to check.
        training_rows = [row for row in self.rows[1:] if row[-1] != "?"]
        columns = list(map(set, zip(*training_rows, strict=True)))
        labels, has_classes = columns[-1], reference.has_classes
        yield "classes", not has_classes or len(labels) == len(reference.classes)
        min_class_count = min(Counter(row[-1] for row in training_rows).values())
        yield (
            "classes",
            not has_classes or min_class_count >= len(training_rows) // (2 * len(labels)),
        )
        objects = self.rows[1 + len(training_rows) :]
        for index, (column, cells) in enumerate(zip(reference.attributes, columns, strict=False)):
            has_few_values = not column.is_numeric and 2 * len(column.values) <= len(training_rows)
            min_value_count = len(column.values) if has_few_values else min(2, len(column.values))
            has_object_values = column.is_numeric or all(row[index] in cells for row in objects)
            if len(cells - {"?"}) < min_value_count or not has_object_values:
                yield "values", False

    def _read_table(self, question: Question, previous_tables: list[Table]) -> Table:
        for previous_question, table in zip(self._questions, previous_tables, strict=False):
            if previous_question.algorithm.requirements == question.algorithm.requirements:
                return table
        return read_table(self.rows, question.read_options, question.algorithm.requirements)

    def _check_quick_run(self, question: Question, table: Table) -> Iterator[ConstraintResult]:
        points = self._settings.teach
        yield "values", _list_column_types(table) == _list_column_types(question.reference_table)
        if (
            teaching_points.is_applicable("zero-likelihood", question)
            and "zero-likelihood" not in points
        ):
            # At least two non-zero scores must remain to be compared.
            zero_counts = teaching_points.count_zero_likelihood_classes(table)
            yield "objects", all(len(table.classes) - count > 1 for count in zero_counts)
        self.cost += _COST_PER_RUN
        base_run = QuickRun(question, table, {})
        difficulty = question.algorithm.measure_difficulty(base_run.model, question.options)
        if difficulty.tree_depth is not None:
            self.depth = difficulty.tree_depth
            yield "depth", self.depth in self._depths
        self.cost += 2 * len(base_run.events)
        if difficulty.has_awkward_numbers:
            yield "short_decimals", False
        if difficulty.is_trivial:
            yield "worth_doing", False
        if not difficulty.suits_hand_calculation:
            yield "hand_figures", False
        if epochs := difficulty.epoch_count:
            yield "length", epochs <= (difficulty.requested_epoch_count or _MAX_EPOCHS)
            yield "fair", self._check_workload(epochs)
        yield "fair", self._check_workload(base_run.score_count)
        yield "objects", None not in base_run.predictions
        for alternative_run in (
            () if "tie" in points else run_alternatives(question, table, base_run)
        ):
            self.cost += _COST_PER_RUN
            if alternative_run is None or alternative_run.get_result() != base_run.get_result():
                yield "no_tie", False
        yield "no_tie", "tie" in points or not base_run.depends_on_row_order(question, table)


def _has_clear_margins(log: Log) -> bool:
    for choice in log.filter_events(Choice):
        scores = {
            candidate.answer: log[candidate.quantity].value
            for candidate in choice.candidates
            if candidate.quantity
        }
        best_score = exact.convert_to_decimal(scores.get(choice.chosen, 0))
        for other_score in (
            exact.convert_to_decimal(value)
            for answer, value in scores.items()
            if answer not in choice.best
        ):
            margin = abs(best_score - other_score)
            # Very small scores, such as those of Naive Bayes, are compared by ratio.
            is_clear = margin >= _MIN_MARGIN or margin >= abs(best_score) / 3
            if not is_clear or round_for_display(best_score, _DIGITS) == round_for_display(
                other_score, _DIGITS
            ):
                return False
    groups = log.list_compared_quantities()
    rounding_plan = RoundingPlan(True, _DIGITS, groups)
    return not any(
        rounding_plan.is_carrying_disabled(quantity) for group in groups for quantity in group
    )


def _list_column_types(table: Table) -> list[tuple[str, bool]]:
    return [(column.name, column.is_numeric) for column in table.columns]

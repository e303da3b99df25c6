"""The search for variants that satisfy the constraints, are equally long, and are distinct."""

from collections.abc import Iterator, Sequence
from itertools import count

from msgspec import Struct, structs

from tracer import limits
from tracer.errors import TracerError
from tracer.event_log.events import Log
from tracer.generation import teaching_points
from tracer.generation.candidates import CandidateGenerator, Row
from tracer.generation.constraints import ConstraintChecker
from tracer.generation.options import MAX_COLUMNS, MAX_ROWS, GenerateOptions, Question, parse_range
from tracer.generation.point_candidates import DistanceCandidateGenerator, PointCandidateGenerator
from tracer.generation.random_source import SeededRandom
from tracer.rendering.answer_key import format_answer_key
from tracer.rendering.options import RenderOptions
lazy from tracer.generation.transaction_candidates import TransactionGenerator

_PILOT_COUNT = 5
_RETRIES_PER_CONSTRAINT = 3
"""The number of mutations to try without improvement, per constraint already satisfied."""
_MAX_BUDGET, _REFUND_PER_VARIANT = 500_000, 60_000
"""The search budget in work units (a few seconds), and the part restored per variant found."""
_DEFAULT_ROW_COUNT, _MIN_TEACHING_ROWS = 14, 5
_OBJECT_CONSTRAINTS = ("objects", "zero_likelihood")


class Variant(Struct, frozen=True):
    rows: list[Row]
    """The header, the training rows, and the objects with the class `?`."""
    logs: list[Log]
    """The event log of each question, solved on `rows`."""


def generate_variants(
    questions: Sequence[Question], settings: GenerateOptions
) -> Iterator[Variant]:
    """Yield variants for `questions` indefinitely, from the seed in `settings`.

    Each depends only on those before it, so a larger count keeps the first variants.
    """
    search = _VariantSearch(questions, settings)
    pilots = [
        search.find_table(SeededRandom(settings.seed, "pilot", index), [], set())
        for index in range(_PILOT_COUNT)
    ]
    # Take all measures from the median pilot, so that they are attainable together.
    target_workload = sorted((pilot.workload for pilot in pilots), key=sum)[_PILOT_COUNT // 2]
    keys: set[frozenset[str]] = set()
    for number in count(1):
        checker = search.find_table(SeededRandom(settings.seed, number), target_workload, keys)
        keys.update(_build_answer_key_sets(checker))
        yield Variant(checker.rows, checker.logs)


class _VariantSearch:
    def __init__(self, questions: Sequence[Question], settings: GenerateOptions) -> None:
        teaching_points.require_applicable(settings.teach, questions)
        reference = questions[0].reference_table
        if len(reference.attributes) > MAX_COLUMNS:
            raise TracerError("exercises.too_many_columns", most=MAX_COLUMNS)
        if any(not column.values for column in reference.attributes):
            raise TracerError("exercises.empty_column")
        sizes = parse_range(
            settings.rows, "--rows", _MIN_TEACHING_ROWS if settings.teach else 2, MAX_ROWS
        )
        hand_sizes = questions[0].algorithm.hand_row_counts
        if hand_sizes and settings.rows == GenerateOptions().rows:
            sizes = hand_sizes
        if reference.is_distance_matrix:  # Each row is a column too, and has that column's name.
            if settings.rows != GenerateOptions().rows and reference.size not in sizes:
                raise TracerError("exercises.matrix_size", rows=settings.rows, count=reference.size)
            sizes = range(reference.size, reference.size + 1)
        self._row_count = min(max(min(reference.size, _DEFAULT_ROW_COUNT), sizes[0]), sizes[-1])
        if self._row_count >= _MIN_TEACHING_ROWS and all(
            question.algorithm.needs_contradiction for question in questions
        ):
            settings = structs.replace(settings, teach=(*settings.teach, "contradiction"))
        self._depths = parse_range(settings.depth, "--depth", 1, MAX_COLUMNS)
        self._questions = questions
        self._settings = settings
        self._remaining_budget = _MAX_BUDGET
        self._max_depth_seen: int | None = None
        tabular = [question for question in questions if not question.reference_table.transactions]
        self._generator = (
            _select_generator_type(tabular[0])(tabular, self._row_count, self._depths, settings)
            if tabular
            else TransactionGenerator(questions, self._row_count, settings)
        )

    def find_table(
        self, rng: SeededRandom, target_workload: list[int], used_keys: set[frozenset[str]]
    ) -> ConstraintChecker:
        """Return the checker of a table that satisfies every constraint, found by hill climbing.

        Its workload is near `target_workload`, and its answer keys are not in `used_keys`. A
        mutation of one row, drawn from `rng`, is kept unless it makes an earlier constraint fail.
        Raise `TracerError` if the budget runs out.
        """
        best_failure: tuple[int, str, TracerError | None] = (-1, "", None)
        while self._has_budget():
            current = candidate = self._generator.create_candidate(rng)
            best_count, failed_constraint, retry_count = -1, "", 1
            while retry_count and self._has_budget():
                limits.report_progress()
                rows = self._generator.build_rows(candidate)
                checker = ConstraintChecker(
                    rows, self._questions, self._depths, self._settings, target_workload
                )
                passed_count, failure = _count_passed_constraints(checker, used_keys)
                if checker.depth is not None:
                    self._max_depth_seen = max(self._max_depth_seen or 0, checker.depth)
                if failure is None:
                    self._remaining_budget = min(
                        self._remaining_budget + _REFUND_PER_VARIANT, _MAX_BUDGET
                    )
                    return checker
                self._remaining_budget -= checker.cost
                if passed_count > best_failure[0]:
                    best_failure = (passed_count, failure, checker.error)
                retry_count = (
                    1 + passed_count * _RETRIES_PER_CONSTRAINT
                    if passed_count > best_count
                    else retry_count - 1
                )
                if passed_count >= best_count:
                    current, best_count, failed_constraint = candidate, passed_count, failure
                candidate = self._generator.mutate_candidate(
                    current, rng, failed_constraint in _OBJECT_CONSTRAINTS
                )
        _, constraint, error = best_failure
        raise TracerError(
            "exercises.unmet",
            reason=TracerError(
                f"exercises.unmet_{constraint}",
                rows=self._row_count,
                depth=self._settings.depth,
                error=error,
            ),
        )

    def _has_budget(self) -> bool:
        """Return whether the work spent is below the search budget.

        The budget is `_MAX_BUDGET`, divided by four for each required tree level (up to three) that
        no candidate has reached.
        """
        missing_levels = (
            0 if self._max_depth_seen is None else max(self._depths[0] - self._max_depth_seen, 0)
        )
        return bool(
            _MAX_BUDGET - self._remaining_budget < _MAX_BUDGET / 4 ** min(missing_levels, 3)
        )


def _select_generator_type(question: Question) -> type[CandidateGenerator]:
    if question.reference_table.is_distance_matrix:
        return DistanceCandidateGenerator
    has_points = question.algorithm.requirements.distance_matrix != "undetected"
    return PointCandidateGenerator if has_points else CandidateGenerator


def _count_passed_constraints(
    checker: ConstraintChecker, used_keys: set[frozenset[str]]
) -> tuple[int, str | None]:
    """Return the number of constraints that `checker` passes, and the first failure or None.

    The failure is "distinct" if all pass but an answer key is in `used_keys`.
    """
    passed_count = 0
    for constraint, is_satisfied in checker.check_constraints():
        if not is_satisfied:
            return passed_count, constraint
        passed_count += 1
    return passed_count, "distinct" if used_keys.intersection(
        _build_answer_key_sets(checker)
    ) else None


def _build_answer_key_sets(checker: ConstraintChecker) -> list[frozenset[str]]:
    """Return the answer keys of `checker` as sets of lines, so that line order is ignored."""
    return [frozenset(format_answer_key(log, RenderOptions()).splitlines()) for log in checker.logs]

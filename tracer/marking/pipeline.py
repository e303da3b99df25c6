"""The marking pipeline: parse a submission, grade its claims, and score the verdicts."""

from collections.abc import Collection, Sequence
from functools import partial
from typing import NamedTuple

from msgspec import structs

from tracer.errors import TracerError
from tracer.marking.claims import Unfilled, Unread
from tracer.marking.diagnosis.causes import find_log_base
from tracer.marking.exercise import Exercise
from tracer.marking.grading.submission import SubmissionGrader
from tracer.marking.matching.lexicon import fold_phrase
from tracer.marking.matching.lookup import resolve_name
from tracer.marking.matching.omissions import flag_omissions
from tracer.marking.matching.reader import Assignments, SubmissionReader, read_transcript
from tracer.marking.matching.weights import parse_weights
from tracer.marking.results import Line, Marks, StatementResult
from tracer.marking.rules import MarkingRules
from tracer.marking.runs import Run
from tracer.marking.scoring.blanks import Blank, list_blanks, uncomment_filled_patterns
from tracer.marking.scoring.deductions import score_with_deductions
from tracer.marking.scoring.pending import find_pending_steps
from tracer.marking.scoring.scheme import Scheme
from tracer.readers.blocks import TextDocument

_BASE_LINE_LIMIT, _MAX_LINES_PER_STEP = 2_000, 10
_MAX_DISPLAY_LENGTH = 600
_PROSE = StatementResult(verdict="prose")


class GradedDocument(NamedTuple):
    lines: list[Line]
    runs: Sequence[Run]
    """The solutions that the submission's choices allow."""
    image_count: int
    decided_texts: Collection[str]


class MarkingPipeline:
    """Marks any number of submissions against one exercise."""

    def __init__(
        self, exercise: Exercise, required_steps: tuple[str, ...] = (), digits: int = 3
    ) -> None:
        self.exercise = exercise
        self._notation = exercise.rules.notation(exercise.key)
        self._has_required_steps = bool(required_steps)
        self._key_blanks = self._get_blanks(exercise.key)
        symbols = [blank.symbol for blank in self._key_blanks]
        self._scheme = Scheme(
            parse_weights(required_steps, symbols, self._notation), exercise.rules
        )
        self._min_decimals = min(digits, 2)

    @property
    def blanks(self) -> list[Blank]:
        """The required steps of the model solution."""
        return self._scheme.select_required(self._key_blanks)

    def mark_unanswered(self) -> Marks:
        """Return the marks of an empty submission."""
        return self._score_lines(self.exercise.key, [], 0)

    def require_known_name(self, name: str) -> None:
        """Raise a `TracerError` unless `name` names one step, or states claims in full."""
        if not read_transcript(self._notation, name):
            resolve_name(self._notation, name)

    def mark_document(self, document: TextDocument, name: str, assignments: Assignments) -> Marks:
        """Return the marks of `document`, or raise an error that cites `name` if it is too long."""
        return self.score_graded(self.grade_document(document, name, assignments))

    def grade_document(
        self, document: TextDocument, name: str, assignments: Assignments
    ) -> GradedDocument:
        """Return the verdicts on `document`, which don't depend on the required steps."""
        max_lines = _BASE_LINE_LIMIT + _MAX_LINES_PER_STEP * len(self._key_blanks)
        if len(document.blocks) > max_lines:
            raise TracerError("marking.too_many_lines", path=name, most=max_lines)
        document = uncomment_filled_patterns(document)
        parsed_lines = SubmissionReader(self._notation, document, assignments).read_lines()
        statements = [parsed.statement for parsed in parsed_lines]
        grader = SubmissionGrader(self.exercise, statements, self._min_decimals)
        outcome = grader.grade_statements()
        lines: list[Line] = []
        for index, parsed in enumerate(parsed_lines):
            if isinstance(parsed.statement, Unfilled):
                continue
            if isinstance(parsed.statement, Unread):
                reason = parsed.statement.reason
                result = StatementResult(
                    verdict="unread",
                    reason=reason,
                    candidates=parsed.statement.candidates,
                    is_rule=parsed.statement.is_rule,
                )
            else:
                result = outcome.results.get(index, _PROSE)
            display_text = parsed.text
            if len(display_text) > _MAX_DISPLAY_LENGTH:
                display_text = display_text[: _MAX_DISPLAY_LENGTH // 2] + "…"
            lines.append(Line(**structs.asdict(result), number=parsed.number, text=display_text))
        decided_texts = set(map(fold_phrase, assignments))
        return GradedDocument(lines, outcome.runs, document.image_count, decided_texts)

    def score_graded(self, graded: GradedDocument) -> Marks:
        """Return the marks of `graded`, which any pipeline of the same exercise may have graded."""
        return max(
            (
                self._score_lines(run, graded.lines, graded.image_count, graded.decided_texts)
                for run in graded.runs
            ),
            key=lambda marks: marks.score,
        )

    def _score_lines(
        self, run: Run, lines: list[Line], image_count: int, decided_texts: Collection[str] = ()
    ) -> Marks:
        """Return the marks of `lines` against `run`. The teacher decided on `decided_texts`."""
        score_steps = partial(self._scheme.score_steps, run, self._get_blanks(run))
        if self._scheme.is_default:
            steps, deductions = score_with_deductions(lines, score_steps)
        else:
            steps, deductions = score_steps(lines), ()
        lines, held_steps = flag_omissions(self._notation, run, lines, steps, decided_texts)
        held_steps = set(steps) if image_count else held_steps
        pending, weight = find_pending_steps(run, self._scheme, steps, lines, held_steps)
        for key in pending:
            steps[key] = structs.replace(steps[key], state="pending")
        log_base = find_log_base(run, lines)
        return Marks(
            tuple(lines), tuple(steps.values()), deductions, weight, image_count, log_base, run
        )

    def _get_blanks(self, run: Run) -> list[Blank]:
        return run.get_cached(_list_run_blanks, self.exercise.rules, self._has_required_steps)


def _list_run_blanks(run: Run, rules: MarkingRules, includes_unlogged: bool) -> list[Blank]:
    """Return the steps of `run`; with `includes_unlogged`, also those only `--ask` can require."""
    names = rules.list_unlogged_steps(run) if includes_unlogged else ()
    unlogged = (Blank(name, str(name), "figure", True, name) for name in names)
    return [*list_blanks(run.log, rules), *unlogged]

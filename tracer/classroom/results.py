"""The result of one student: marks by task, points by part, and the total."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from typing import Literal

from tracer.classroom.assessment import Assessment, Part, Task
from tracer.classroom.submissions import Submission
from tracer.errors import TracerError
from tracer.generation.manifest import Entry
from tracer.generation.roster import Student
from tracer.marking.reporting.formatter import ReportFormatter
from tracer.marking.results import Line, Marks, sum_weights

GradeStatus = Literal["final", "provisional", "manual", "unmarked", "absent"]
"""`manual`: some part awaits points by hand. `unmarked`: no part has points."""
_CENT = Decimal("0.01")


@dataclass
class TaskResult:
    task: Task
    marks: Mapping[str, Marks] = field(default_factory=dict)
    """By part id. Empty if the task has to be marked by hand."""
    formatter: ReportFormatter | None = None
    alternatives: Sequence[Mapping[str, Marks]] = ()
    """The marks of the other answers, if the student handed in several."""
    paths: Sequence[str] = ()
    """The files that hold the answer."""
    text: str = ""
    """The answer, if it is not marked."""
    has_unread_file: bool = False
    """Whether a photo or an unreadable file may hold more of the answer."""
    misfit: TracerError | None = None
    """Why the answer is not marked against this variant's table."""

    @property
    def line_marks(self) -> Marks | None:
        """The marks of the first part. All parts have the same lines."""
        return next(iter(self.marks.values()), None)


@dataclass
class PartResult:
    part: Part
    score: Decimal | None
    """The certain points; None until they are given by hand."""
    score_max: Decimal
    is_provisional: bool = False
    is_manual: bool = False
    """Whether the teacher gave `score`."""


@dataclass(repr=False, eq=False)
class StudentResult:
    assessment: Assessment
    submission: Submission
    student: Student
    variant: Entry | None = None
    tasks: Sequence[TaskResult] = ()
    manual_points: Mapping[str, Decimal] = field(default_factory=dict)
    remarks: list[TracerError] = field(default_factory=list)
    """For the teacher only, since they may name other students."""
    unread_part_ids: Collection[str] = ()
    """The parts that have text under their label, in which none of their steps was found."""

    @property
    def id(self) -> str:
        return self.submission.id

    @property
    def paths(self) -> list[str]:
        return [paper.path for paper in self.submission.papers]

    @property
    def name(self) -> str:
        """The student's number and name, or else the first file's path."""
        return f"{self.student.number} {self.student.name}".strip() or self.id

    @property
    def lines(self) -> list[Line]:
        return [line for marks in self.list_marks() for line in marks.lines]

    @property
    def parts(self) -> list[PartResult]:
        results = {part.id: result for result in self.tasks for part in result.task.parts}
        return [self._score_part(part, results.get(part.id)) for part in self.assessment.parts]

    @property
    def score(self) -> float | None:
        """The certain total, or None if no part has points."""
        scores = [part.score for part in self.parts if part.score is not None]
        return float(compute_total(scores, self.assessment)) if scores else None

    @property
    def score_max(self) -> float | None:
        """The total if all that is unread or awaits marking by hand is right."""
        if self.score is None:
            return None
        return float(compute_total([part.score_max for part in self.parts], self.assessment))

    @property
    def grade_status(self) -> GradeStatus:
        parts = self.parts
        if all(part.score is None for part in parts):
            papers = self.submission.papers
            has_photo = any(paper.content.is_scan for paper in papers)
            has_theory = any(not result.task.algorithm for result in self.tasks)
            return "absent" if not papers else "manual" if has_photo or has_theory else "unmarked"
        if any(part.score is None for part in parts):
            return "manual"
        return "provisional" if any(part.is_provisional for part in parts) else "final"

    @property
    def is_provisional(self) -> bool:
        return self.score is not None and self.grade_status != "final"

    def list_marks(self) -> list[Marks]:
        """Return the marks of each task that has some."""
        return [marks for result in self.tasks if (marks := result.line_marks)]

    def _score_part(self, part: Part, result: TaskResult | None) -> PartResult:
        if (points := self.manual_points.get(part.id)) is not None:
            return PartResult(part, points, points, is_manual=True)
        if not (result and result.marks):
            return PartResult(part, None, part.points)
        all_marks = [marks[part.id] for marks in (result.marks, *result.alternatives)]
        score = _scale_weight(all_marks[0].earned, all_marks[0], part)
        maximums = []
        for marks in all_marks:
            open_weight = marks.pending_weight
            if result.has_unread_file or part.id in self.unread_part_ids:
                open_weight = sum_weights([*marks.pending, *marks.not_attempted])
            maximums.append(_scale_weight(marks.earned + open_weight, marks, part))
        is_provisional = max(maximums) > score or all_marks[0].is_provisional
        return PartResult(part, score, max(maximums), is_provisional)


def compute_total(scores: Sequence[Decimal], assessment: Assessment) -> Decimal:
    """Return the sum of the parts' `scores` on the scale of `assessment`."""
    total = sum(scores, Decimal(0)) * assessment.out_of / (assessment.points or 1)
    return total.quantize(_CENT, ROUND_HALF_UP)


def _scale_weight(weight: Fraction, marks: Marks, part: Part) -> Decimal:
    """Return the points of `part` that `weight` earns. They are never rounded up to all of them."""
    if weight >= marks.total:
        return part.points if marks.total else Decimal(0)
    cents = int(100 * Fraction(part.points) * weight / marks.total + Fraction(1, 2))
    return max(min(cents * _CENT, part.points - _CENT), Decimal(0))

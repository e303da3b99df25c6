"""Marking a class: each submission, the teacher's decisions, and what only comparison shows."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from decimal import Decimal

import msgspec

from tracer import limits
from tracer.classroom import fit
from tracer.classroom.archives import ListedFile
from tracer.classroom.assessment import Assessment, get_version_code
from tracer.classroom.papers import build_internal_error
from tracer.classroom.results import StudentResult
from tracer.classroom.student_index import StudentIndex
from tracer.classroom.submission_marker import SubmissionMarker, select_known_assignments
from tracer.classroom.submissions import Submission, group_files
from tracer.errors import TracerError, build_unknown_name_error
from tracer.generation.roster import Student, make_variant_name

Progress = Callable[[int, int], None]
"""A callback that receives the number of completed steps and the total."""
_MIN_SHARED_MISTAKES, _MAX_LISTED_NAMES = 2, 5


class Decisions(msgspec.Struct, frozen=True):
    """What a teacher decides on review."""

    assignments: dict[str, str | None] = {}
    """For a line's text in any paper, its name, or None to ignore the line."""
    identities: dict[str, str | None] = {}
    """For a file's path, the id of its student in the roster, or None to ignore the file."""
    versions: dict[str, str] = {}
    """For a student's id, the variant to mark against."""
    manual_points: dict[str, dict[str, float]] = {}
    """For a student's id, points by part id. They replace any that marking gives."""


def parse_decisions(raw_decisions: Mapping[str, object]) -> Decisions:
    for name, value in raw_decisions.items():
        try:
            msgspec.convert({name: value}, Decisions)
        except msgspec.ValidationError as error:
            raise TracerError("classroom.bad_decisions", name=name, reason=str(error)) from None
    return msgspec.convert(raw_decisions, Decisions)


def mark_class(
    assessment: Assessment,
    listed_files: Sequence[ListedFile],
    roster: Sequence[Student],
    decisions: Decisions,
    selected_ids: Collection[str] | None = None,
    progress: Progress | None = None,
) -> list[StudentResult]:
    """Return the result of each student, or of those in `selected_ids`.

    `roster` applies if the variants of `assessment` name no students.
    """
    personal_variants = assessment.personal_variants
    index = StudentIndex(
        {name: entry.student for name, entry in personal_variants.items()}
        or {make_variant_name(number, student): student for number, student in enumerate(roster, 1)}
    )
    submissions = group_files(
        listed_files,
        index,
        {get_version_code(entry): name for name, entry in personal_variants.items()},
        len(assessment.manifest.questions),
        decisions.identities,
    )
    _validate_assignments(assessment, decisions.assignments)
    ids = {submission.id for submission in submissions}
    for student_id in [*decisions.versions, *decisions.manual_points, *(selected_ids or ())]:
        if student_id not in ids:
            raise TracerError("classroom.unknown_student", word=student_id)
    if selected_ids is not None:
        submissions = [submission for submission in submissions if submission.id in selected_ids]
    results: list[StudentResult] = []
    for submission in submissions:
        limits.report_progress()
        results.append(_mark_submission(assessment, submission, decisions))
        results[-1].remarks[:0] = _describe_identity(submission, submissions, index)
        if progress:
            progress(len(results), len(submissions))
    limits.report_progress()  # A cancellation during the last submission is raised again here.
    _add_copy_remarks(results)
    return results


def parse_manual_points(assessment: Assessment, points: Mapping[str, object]) -> dict[str, Decimal]:
    """Return `points` by part id as decimals, or raise `TracerError` if one is out of range."""
    parts = {part.id: part for part in assessment.parts}
    for part_id, value in points.items():
        if part_id not in parts:
            raise build_unknown_name_error(
                "classroom.unknown_part", part_id, parts, option="manual_points"
            )
        if not (isinstance(value, int | float) and 0 <= value <= parts[part_id].spec.points):
            limit = f"{parts[part_id].spec.points:g}"
            raise TracerError("classroom.bad_manual_points", part=part_id, value=value, limit=limit)
    return {part_id: Decimal(str(value)) for part_id, value in points.items()}


def _mark_submission(
    assessment: Assessment, submission: Submission, decisions: Decisions
) -> StudentResult:
    variant_name = decisions.versions.get(submission.id)
    if variant_name is not None and variant_name not in assessment.variants:
        raise build_unknown_name_error(
            "classroom.unknown_version", variant_name, assessment.variants
        )
    marker = SubmissionMarker(assessment, submission, decisions.assignments)
    result = marker.result
    result.manual_points = parse_manual_points(
        assessment, decisions.manual_points.get(submission.id, {})
    )
    try:
        marker.mark_submission(assessment.variants[variant_name] if variant_name else None)
    except TracerError as error:
        result.remarks.append(error.with_traceback(None))
    except Exception as error:  # A defect that one paper triggers must not stop the class.
        result.remarks.append(build_internal_error(submission.id, error))
    return result


def _validate_assignments(assessment: Assessment, assignments: Mapping[str, str | None]) -> None:
    """Raise `TracerError` unless each name in `assignments` is a step of some variant."""
    unknown = dict(assignments)
    parts = [task.parts[0] for task in assessment.tasks if task.algorithm]
    for variant in assessment.variants.values():
        for part in parts:
            if not unknown:
                return
            pipeline = assessment.get_marker(variant, part).pipeline
            for text in select_known_assignments(unknown, pipeline):
                del unknown[text]
    for text, name in unknown.items() if parts else ():
        try:
            pipeline.require_known_name(name or "")
        except TracerError as error:
            raise TracerError("marking.bad_assignment", text=text, error=error) from None


def _describe_identity(
    submission: Submission, submissions: Sequence[Submission], index: StudentIndex
) -> Iterator[TracerError]:
    """Yield remarks on any doubt about who handed in `submission`."""
    if submission.sender and submission.sender.is_late:
        yield TracerError("classroom.handed_in_late")
    if submission.candidate_ids:
        students = map(index.students.__getitem__, submission.candidate_ids)
        names = [f"{student.number} {student.name}".strip() for student in students]
        key = "ambiguous_student" if names[1:] else "contested_student"
        yield TracerError(f"classroom.{key}", names=names)
    elif index.students and not submission.is_listed:
        yield TracerError("classroom.unlisted_student")
    elif not submission.papers:
        if paths := [other.id for other in submissions if submission.id in other.candidate_ids]:
            yield TracerError("classroom.possible_papers", names=paths)
    elif submission.is_listed:
        for stated in dict.fromkeys(paper.content.header.student for paper in submission.papers):
            if (ids := index.find_by_number(stated.number)) and submission.id not in ids:
                yield TracerError("classroom.states_other_student", number=stated.number)
            elif (ids := index.find_by_full_name(stated.name)) and submission.id not in ids:
                yield TracerError("classroom.states_other_name", name=stated.name)


def _add_copy_remarks(results: Sequence[StudentResult]) -> None:
    """Add a remark to the `results` that share a file, or share unexplained mistakes."""
    groups: dict[tuple[str, Hashable], dict[str, StudentResult]] = defaultdict(dict)
    for result in results:
        for paper in result.submission.papers:
            content = paper.content
            # Two students who fill in a text sheet without a mistake may write the same bytes.
            if content.is_scan or (content.is_binary and result.tasks):
                groups["same_file", content.digest][result.id] = result
        for marks in result.list_marks():
            texts = frozenset(line.text for line in fit.list_unexplained_mistakes(marks))
            if len(texts) >= _MIN_SHARED_MISTAKES:
                groups["same_mistakes", texts][result.id] = result
    reported: set[frozenset[str]] = set()
    for (key, _), group in sorted(groups.items(), key=lambda item: item[0][0]):
        if len(group) > 1 and frozenset(group) not in reported:
            reported.add(frozenset(group))
            first_results = list(group.values())[: _MAX_LISTED_NAMES + 1]
            for result in group.values():
                names = [other.name for other in first_results if other is not result]
                names += ["…"] * (len(group) > len(first_results))
                result.remarks.append(TracerError(f"classroom.{key}", names=names))

"""Marking one student's files: choosing the variant, and joining the files' answers."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from msgspec import structs

from tracer.classroom import fit, sections
from tracer.classroom.assessment import Assessment, Part, Task
from tracer.classroom.papers import Paper
from tracer.classroom.results import StudentResult, TaskResult
from tracer.classroom.submissions import Submission, list_version_codes
from tracer.errors import TracerError
from tracer.generation.manifest import Entry
from tracer.generation.roster import Student
from tracer.generation.similarity import find_similar_keys
from tracer.marking.matching.reader import Assignments
from tracer.marking.pipeline import GradedDocument, MarkingPipeline
from tracer.marking.results import Marks
from tracer.readers.blocks import Block, TextDocument

_MAX_EXHAUSTIVE_VARIANTS = 4
_MAX_FILE_COUNT = 40
Answer = tuple[Paper, TextDocument]
"""A file, and its section for one task."""


class SubmissionMarker:
    def __init__(
        self, assessment: Assessment, submission: Submission, assignments: Assignments
    ) -> None:
        self._assessment, self._submission, self._assignments = assessment, submission, assignments
        self.result = StudentResult(assessment, submission, submission.student)
        self._papers: list[Paper] = []
        self._graded: dict[tuple[MarkingPipeline, TextDocument], GradedDocument] = {}
        self._marks: dict[tuple[MarkingPipeline, TextDocument], Marks] = {}

    def mark_submission(self, chosen_variant: Entry | None = None) -> None:
        """Fill `result`. The teacher's `chosen_variant` is used even if it doesn't fit."""
        assessment, result = self._assessment, self.result
        result.variant = chosen_variant or assessment.personal_variants.get(result.id)
        self._read_papers()
        if not self._papers:
            return
        result.variant = result.variant or self._find_stated_variant()
        if not any(paper.content.document.blocks for paper in self._papers):
            self._require_content([])
            return
        if not result.variant:
            candidates = self._list_candidate_variants()
            results = {entry: self._mark_variant(entry.name) for entry in candidates}
            result.variant = _select_clear_variant(results)
            tasks = results[result.variant or candidates[0]]
        else:
            tasks = self._mark_variant(result.variant.name)
        self._require_content(tasks)
        if result.variant and not chosen_variant:
            tasks = self._reject_misfits(tasks, result.variant)
        result.remarks += _merge_misfits(tasks, assessment)
        if any(task.misfit for task in tasks) and not _measure_fit(tasks).right_count:
            tasks = [TaskResult(task.task, text=task.text, misfit=task.misfit) for task in tasks]
        result.tasks = tasks
        self._flag_unread_parts()
        if paths := [
            *dict.fromkeys(path for task in tasks if task.alternatives for path in task.paths)
        ]:
            result.remarks.append(TracerError("classroom.several_answers", names=paths))

    def _read_papers(self) -> None:
        """Set `_papers` to the distinct files, and complete the student from their headers."""
        result, papers_by_digest = self.result, dict[str, Paper]()
        if len(self._submission.papers) > _MAX_FILE_COUNT:
            raise TracerError("classroom.file_limit", limit=_MAX_FILE_COUNT)
        for paper in self._submission.papers:
            original = papers_by_digest.setdefault(paper.content.digest or paper.path, paper)
            if original is not paper:
                result.remarks.append(
                    TracerError(
                        "classroom.duplicate_file", path=paper.own_path, other=original.own_path
                    )
                )
            elif paper.content.error and not paper.content.is_scan:
                result.remarks.append(paper.content.error)
        self._papers = list(papers_by_digest.values())
        has_open_part = any(part.id not in result.manual_points for part in self._assessment.parts)
        if has_open_part and (count := sum(paper.content.is_scan for paper in self._papers)):
            result.remarks.append(TracerError("classroom.has_photos", count=count))
        for paper in () if self._submission.is_listed else self._papers:
            student, stated = result.student, paper.content.header.student
            sender = paper.sender
            is_account_name = sender and sender.platform == "moodle" and " " in student.name
            result.student = Student(
                student.number or stated.number,
                student.name if is_account_name else stated.name or student.name,
            )

    def _find_stated_variant(self) -> Entry | None:
        """Return the shared variant whose code the headers state, or else the file names.

        A file name overrules a header if the working clearly fits its variant.
        """
        variants = self._assessment.shared_variants_by_code
        if len(self._assessment.variants) == 1 and variants:
            return next(iter(variants.values()))
        sources = (codes & variants.keys() for codes in list_version_codes(self._papers))
        first_codes, *other_codes = [codes for codes in sources if codes] or [set()]
        if len(first_codes) != 1:
            return None
        stated = [variants[code] for code in sorted(first_codes.union(*other_codes[:1]))]
        results = {entry: self._mark_variant(entry.name) for entry in stated if stated[1:]}
        return (results and _find_clear_variant(results)) or variants[min(first_codes)]

    def _list_candidate_variants(self) -> list[Entry]:
        assessment = self._assessment
        if assessment.personal_variants:
            names = self._submission.candidate_ids[:_MAX_EXHAUSTIVE_VARIANTS]
            results = {assessment.variants[name]: self._mark_variant(name) for name in names}
            # A copy fits too, so the fit is only reported and never identifies the student.
            if names[1:] and (variant := _find_clear_variant(results)):
                raise TracerError("classroom.fits_candidate", variant=variant.name)
            raise TracerError("classroom.no_table")
        if len(assessment.variants) <= _MAX_EXHAUSTIVE_VARIANTS or not assessment.keys:
            return list(assessment.variants.values())
        blocks = (block for paper in self._papers for block in paper.content.document.blocks)
        names = find_similar_keys("\n".join(block.text for block in blocks), assessment.keys, "")
        if len(names) < 2:
            names += [name for name in assessment.variants if name not in names][:2]
        return [assessment.variants[name] for name in names]

    def _require_content(self, tasks: Sequence[TaskResult]) -> None:
        """Raise `TracerError` if the readable files have nothing to mark, and no others exist."""
        all_marks = [task.line_marks for task in tasks if task.line_marks]
        if (
            any(task.text or task.has_unread_file for task in tasks)
            or any(paper.content.error for paper in self._papers)
            or any(
                marks.has_graded_line or marks.faults or marks.image_count for marks in all_marks
            )
        ):
            return
        raise TracerError("marking.nothing_written", path=self._papers[0].own_path)

    def _flag_unread_parts(self) -> None:
        """Flag each part that has text under its label, but none of whose steps was found."""
        result, assessment = self.result, self._assessment
        if not assessment.parts[1:]:
            return
        written_ids = {
            *sections.find_written_parts(paper.own_path, paper.content.document, assessment.tasks)
            for paper in self._papers
        }
        result.unread_part_ids = {
            part_id
            for task in result.tasks
            for part_id, marks in task.marks.items()
            if part_id in written_ids and len(marks.not_attempted) == len(marks.steps)
        }
        open_ids = {*result.unread_part_ids} - result.manual_points.keys()
        if parts := [part for part in assessment.parts if part.id in open_ids]:
            labels = assessment.list_labels(parts)
            result.remarks.append(TracerError("classroom.unread_parts", parts=labels))

    def _reject_misfits(self, results: Sequence[TaskResult], variant: Entry) -> list[TaskResult]:
        """Return `results`, without the marks of each answer that is plainly for another table.

        An answer too short to show that by itself is judged with the rest of the paper.
        """
        indices = range(len(results))
        paper_name = self._find_better_variant(results, indices, variant)
        paper_results = self._mark_variant(paper_name) if paper_name else results
        accepted = list(results)
        for index, result in enumerate(results):
            if not (marks := result.line_marks):
                continue
            other_fit, own_fit = _measure_fit([paper_results[index]]), _measure_fit([result])
            name = (
                paper_name
                if other_fit.right_count > own_fit.right_count
                else self._find_better_variant(results, [index], variant)
            )
            if name:
                other = f"{name} {self._assessment.variants[name].student.name}".strip()
                error = TracerError("classroom.fits_other_table", variant=variant.name, other=other)
            elif fit.is_misfit(marks):
                error = TracerError("classroom.fits_no_table")
            else:
                continue
            text = "\n".join(line.text for line in marks.lines)
            accepted[index] = TaskResult(result.task, paths=result.paths, text=text, misfit=error)
        return accepted

    def _find_better_variant(
        self, results: Sequence[TaskResult], indices: Sequence[int], variant: Entry
    ) -> str | None:
        """Return a variant that `results` at `indices` fit far better than `variant`."""
        all_marks = [marks for index in indices if (marks := results[index].line_marks)]
        fault_count = sum(len(marks.faults) for marks in all_marks)
        if fault_count < fit.MIN_LEAD or not any(map(fit.list_unexplained_mistakes, all_marks)):
            return None
        text = "\n".join(line.text for marks in all_marks for line in marks.lines)
        for name in find_similar_keys(text, self._assessment.keys, variant.name):
            other_results = self._mark_variant(name)
            other_fit = _measure_fit([other_results[index] for index in indices])
            if other_fit.is_far_better(fit.measure_fit(all_marks)):
                return name
        return None

    def _mark_variant(self, name: str) -> list[TaskResult]:
        variant, tasks = self._assessment.variants[name], self._assessment.tasks
        answers: dict[Task, list[Answer]] = {task: [] for task in tasks}
        unread_tasks: set[Task] = set()
        mark_section = partial(self._mark_section, variant)
        for paper in self._papers:
            document = paper.content.document
            if paper.content.error or document.image_count:
                unread_tasks.update(sections.find_named_tasks(paper.own_path, tasks))
            if not paper.content.error:
                split = sections.split_paper(paper.own_path, document, tasks, mark_section)
                for task, section in split.items():
                    answers[task].append((paper, section))
        return [
            self._mark_task(variant, task, answers[task], task in unread_tasks) for task in tasks
        ]

    def _mark_task(
        self, variant: Entry, task: Task, answers: list[Answer], has_unread_file: bool
    ) -> TaskResult:
        paths = [paper.own_path for paper, _ in answers]
        if not task.algorithm:
            text = "\n".join(block.text for _, section in answers for block in section.blocks)
            return TaskResult(task, paths=paths, text=text, has_unread_file=has_unread_file)
        options = [
            {part.id: self._mark_part(variant, task, part, document) for part in task.parts}
            for document in self._combine_answers(variant, task, answers)
        ]
        options.sort(
            key=lambda marks: sum(marks[part.id].score * part.spec.points for part in task.parts)
        )
        formatter = self._assessment.get_marker(variant, task.parts[0]).formatter
        result = TaskResult(task, options[0], formatter, options[1:], paths, "", has_unread_file)
        marks = options[0][task.parts[0].id]
        if has_unread_file and not (marks.has_graded_line or marks.faults):
            return TaskResult(task, paths=paths, has_unread_file=True)
        return result

    def _combine_answers(
        self, variant: Entry, task: Task, answers: list[Answer]
    ) -> Iterator[TextDocument]:
        """Yield each way to read `answers` as one answer.

        Files that mostly state the same steps are alternatives; others are consecutive pages.
        """
        clusters: list[tuple[set[object], list[TextDocument]]] = []
        for _, section in answers:
            lines = self._mark_section(variant, task, section).lines if answers[1:] else ()
            steps: set[object] = {line.step for line in lines if line.step is not None}
            for other_steps, documents in clusters:
                if 2 * len(steps & other_steps) > min(len(steps), len(other_steps)):
                    documents.append(section)
                    break
            else:
                clusters.append((steps, [section]))
        pages = [documents[0] for _, documents in clusters]
        yield _join_documents(pages)
        for index, (_, documents) in enumerate(clusters):
            for document in documents[1:]:
                yield _join_documents([*pages[:index], document, *pages[index + 1 :]])

    def _mark_section(self, variant: Entry, task: Task, document: TextDocument) -> Marks:
        return self._mark_part(variant, task, task.parts[0], document)

    def _mark_part(self, variant: Entry, task: Task, part: Part, document: TextDocument) -> Marks:
        """Return the marks of `document` for `part`. Its lines are graded once per `task`."""
        grader = self._assessment.get_marker(variant, task.parts[0]).pipeline
        scorer = self._assessment.get_marker(variant, part).pipeline
        if (grader, document) not in self._graded:
            assignments = select_known_assignments(self._assignments, grader)
            name = self._papers[0].own_path
            self._graded[grader, document] = grader.grade_document(document, name, assignments)
        if (scorer, document) not in self._marks:
            self._marks[scorer, document] = scorer.score_graded(self._graded[grader, document])
        return self._marks[scorer, document]


def select_known_assignments(assignments: Assignments, pipeline: MarkingPipeline) -> Assignments:
    """Return the `assignments` that ignore a line or give a name of the exercise of `pipeline`."""
    known = {}
    for text, name in assignments.items():
        with suppress(TracerError):
            if name is not None:
                pipeline.require_known_name(name)
            known[text] = name
    return known


def _merge_misfits(results: Sequence[TaskResult], assessment: Assessment) -> Iterator[TracerError]:
    """Yield one remark for the parts of `results` that don't fit for the same reason."""
    groups: dict[str, tuple[TracerError, list[Part]]] = {}
    for result in results:
        if error := result.misfit:
            groups.setdefault(repr(error.arguments), (error, []))[1].extend(result.task.parts)
    for error, parts in groups.values():
        yield TracerError(error.key, **error.arguments, parts=assessment.list_labels(parts))


def _measure_fit(results: Sequence[TaskResult]) -> fit.Fit:
    return fit.measure_fit(marks for result in results if (marks := result.line_marks))


def _find_clear_variant(results: dict[Entry, list[TaskResult]]) -> Entry | None:
    """Return the variant that `results` clearly favour, if there is one."""
    fits = {entry: _measure_fit(tasks) for entry, tasks in results.items()}
    best = max(fits, key=lambda entry: fits[entry].right_count)
    others = (fits[entry] for entry in fits if entry is not best)
    return best if all(map(fits[best].is_clearly_better, others)) else None


def _select_clear_variant(results: dict[Entry, list[TaskResult]]) -> Entry | None:
    """Return the variant that `results` clearly favour, or None if the marks are the same for all.

    Raise `TracerError` if neither holds.
    """
    if variant := _find_clear_variant(results):
        return variant
    graded_formatters = {
        tuple(
            task.formatter for task in tasks if task.line_marks and task.line_marks.has_graded_line
        )
        for tasks in results.values()
    }
    if len(graded_formatters) > 1:
        raise TracerError("classroom.unclear_version")
    return None


def _join_documents(documents: Sequence[TextDocument]) -> TextDocument:
    """Return `documents` as one, whose line numbers continue from each to the next."""
    if len(documents) == 1:
        return documents[0]
    blocks: list[Block] = []
    for document in documents:
        offset = blocks[-1].line_number if blocks else 0
        blocks += (
            structs.replace(block, line_number=block.line_number + offset)
            for block in document.blocks
        )
    return TextDocument(
        tuple(blocks),
        any(document.is_layout_inferred for document in documents),
        sum(document.image_count for document in documents),
    )

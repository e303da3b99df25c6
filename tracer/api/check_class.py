"""The API for marking a class, and the reports that it returns."""

import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from msgspec import structs

from tracer import files, options
from tracer.api.extensions import get_extension, require_directory_name, require_report_name
from tracer.api.output import Renderable, format_json
from tracer.classroom import archives, class_report, grade_sheet, workbook_edits
from tracer.classroom.archives import FileSource
from tracer.classroom.assessment import Assessment, PartMarker, build_single_assessment
from tracer.classroom.class_marker import Decisions, Progress, mark_class, parse_decisions
from tracer.classroom.feedback import build_zip, generate_feedback
from tracer.classroom.overrides import apply_points
from tracer.classroom.papers import Paper
from tracer.classroom.results import StudentResult, TaskResult
from tracer.classroom.student_report import ResultFormatter
from tracer.classroom.submissions import Submission
from tracer.commands.check import ClassOptions, ReportOptions
from tracer.document.blocks import Document
from tracer.errors import TracerError
from tracer.generation.roster import Student, read_roster
from tracer.marking.pipeline import MarkingPipeline
from tracer.marking.reporting.formatter import ReportFormatter
from tracer.marking.results import Marks
from tracer.readers.sources import Source, resolve_source_path
lazy from tracer.classroom.workbook import render_workbook


@dataclass(repr=False, eq=False, kw_only=True)
class StudentReport(StudentResult, Renderable):
    """One student's result. Rendering it gives the full report, with remarks for the teacher."""

    extra_formats: ClassVar = {"json": (".json",)}
    formatter: ResultFormatter

    def data(self, **overrides: Any) -> dict[str, Any]:
        """Return the data that `--format json` prints."""
        return _override_formatter(self.formatter, overrides).build_data(self)

    def document(self, **overrides: Any) -> Document:
        return _override_formatter(self.formatter, overrides).build_document(self, has_remarks=True)

    def render_extra_format(self, format: str, **overrides: Any) -> str:
        return format_json(self.data(**overrides))

    def __repr__(self) -> str:
        return f"<Report on {self.name}: {self.score}, {self.grade_status}>"


class ClassReport(Renderable):
    """The results of a class: the roster's students in order, then any other submissions."""

    extra_formats: ClassVar = {"json": (".json",), "csv": (".csv",), "xlsx": (".xlsx",)}

    def __init__(
        self,
        results: Sequence[StudentResult],
        formatter: ResultFormatter,
        inputs: Sequence[files.Path],
        is_single_paper: bool = False,
    ) -> None:
        """With `is_single_paper`, rendering gives the full report on the only one of `results`."""
        self.students = [StudentReport(**vars(result), formatter=formatter) for result in results]
        self.inputs = inputs
        self._formatter = formatter
        self._is_single_paper = is_single_paper

    @property
    def papers(self) -> list[StudentReport]:
        """The students who handed something in."""
        return [student for student in self.students if student.paths]

    @property
    def status(self) -> int:
        """The exit status: 0 if every submission is right, 2 if no line was understood, else 1."""
        if not any(marks.has_graded_line for paper in self.papers for marks in paper.list_marks()):
            return 2
        return int(
            any(
                paper.grade_status != "final" or any(marks.faults for marks in paper.list_marks())
                for paper in self.papers
            )
        )

    def data(self, **overrides: Any) -> dict[str, Any]:
        """Return the data that `--format json` prints."""
        formatter = _override_formatter(self._formatter, overrides)
        assessment = self.students[0].assessment
        return {
            "title": assessment.manifest.title,
            "out_of": float(assessment.out_of),
            "parts": [
                {"id": part.id, "points": float(part.points), "algorithm": part.spec.algorithm}
                for part in assessment.parts
            ],
            "variants": list(assessment.variants),
            "roster": [
                {"id": student.id, **structs.asdict(student.student)}
                for student in self.students
                if student.submission.is_listed
            ],
            "papers": list(map(formatter.build_data, self.papers)),
            "absent": [student.id for student in self.students if not student.paths],
            "commonest": list(
                map(structs.asdict, class_report.find_common_mistakes(self.students, formatter))
            ),
        }

    def document(self, **overrides: Any) -> Document:
        if self._is_single_paper:
            return self.students[0].document(**overrides)
        return class_report.build_overview(
            self.students, _override_formatter(self._formatter, overrides)
        )

    def render_extra_format(self, format: str, **overrides: Any) -> str | bytes:
        if format == "json":
            return format_json(self.data(**overrides))
        render_sheet = render_workbook if format == "xlsx" else grade_sheet.render_csv
        return render_sheet(self.students, _override_formatter(self._formatter, overrides))

    def save(self, path: files.Path, format: str | None = None, **display: Any) -> None:
        """Write the report at `path`. Points typed into a grade sheet there are kept."""
        if self.resolve_format(path, format) == "xlsx" and os.path.isfile(path):
            workbook_edits.restore_manual_points(os.fspath(path), self.students)
        super().save(path, format, **display)

    def generate_feedback(
        self, format: str = "pdf", progress: Progress | None = None, **overrides: Any
    ) -> Iterator[tuple[str, bytes]]:
        """Yield the file name and content of each student's report, which names nobody else."""
        format = options.parse_options(ClassOptions, {"feedback_format": format}).feedback_format
        formatter = _override_formatter(self._formatter, overrides)
        return generate_feedback(self.students, formatter, format, progress)

    def build_feedback_zip(
        self, format: str = "pdf", progress: Progress | None = None, **overrides: Any
    ) -> bytes:
        return build_zip(self.generate_feedback(format, progress, **overrides))

    def save_feedback(
        self, path: files.Path, format: str = "pdf", progress: Progress | None = None
    ) -> None:
        """Write each student's report into the directory or the zip file `path`."""
        if get_extension(path) == ".zip":
            files.write_file(path, self.build_feedback_zip(format, progress), self.inputs)
            return
        require_directory_name(path)
        files.create_directory(path)
        for name, content in self.generate_feedback(format, progress):
            files.write_file(os.path.join(path, name), content, self.inputs)

    def __repr__(self) -> str:
        return f"<Report on {len(self.papers)} papers>"


@dataclass(frozen=True)
class ClassJob:
    """The arguments of `check` and `check_set` that concern a class, validated."""

    settings: ClassOptions
    report_path: str | None
    students: Source | None
    decisions: Decisions
    selected_ids: Collection[str] | None
    progress: Progress | None

    def mark_submissions(
        self,
        assessment: Assessment,
        sources: Sequence[FileSource],
        formatter: ResultFormatter,
        inputs: Sequence[files.Path],
    ) -> ClassReport:
        """Mark the files of `sources`, and write the outputs that the options name."""
        settings = self.settings
        if settings.points:
            assessment = assessment.replace_manifest(
                apply_points(assessment.manifest, settings.points)
            )
        roster = [] if self.students is None else read_roster(self.students)
        inputs = [*inputs, *filter(None, [resolve_source_path(self.students)])]
        feedback_zip = settings.feedback if get_extension(settings.feedback) == ".zip" else None
        with archives.FileLister() as lister:
            excluded_paths = [*inputs, *filter(None, [feedback_zip])]
            listed_files = [
                file
                for file in lister.list_files(sources, excluded_paths)
                if not _is_marks_file(file)
            ]
            if not listed_files:
                names = ", ".join(map(archives.get_source_name, sources))
                raise TracerError("marking.no_papers", path=names)
            results = mark_class(
                assessment, listed_files, roster, self.decisions, self.selected_ids, self.progress
            )
        submitted = [result for result in results if result.paths]
        is_single_paper = len(submitted) == 1 and not any(map(archives.is_collection, sources))
        if not results:
            raise TracerError("classroom.no_student_left")
        inputs += dict.fromkeys(file.disk_path for file in listed_files if file.disk_path)
        report = ClassReport(
            submitted if is_single_paper else results, formatter, inputs, is_single_paper
        )
        self.write_outputs(report)
        return report

    def mark_exercise(
        self,
        pipeline: MarkingPipeline,
        formatter: ReportFormatter,
        sources: Sequence[FileSource],
        inputs: Sequence[files.Path],
    ) -> ClassReport:
        """Mark the files of `sources` against the one exercise of `pipeline`."""
        return self.mark_submissions(
            build_single_assessment(PartMarker(pipeline, formatter)),
            sources,
            ResultFormatter(formatter.render_options, formatter.hint),
            inputs,
        )

    def write_outputs(self, report: ClassReport) -> None:
        """Write the grade sheet, then the feedback, which includes points typed into the sheet."""
        if path := self.report_path:
            report.save(path, "xlsx" if get_extension(path) == ".xlsx" else "csv")
        if self.settings.feedback:
            report.save_feedback(
                self.settings.feedback, self.settings.feedback_format, self.progress
            )


def build_single_report(
    name: str,
    marks: Marks,
    pipeline: MarkingPipeline,
    formatter: ReportFormatter,
    inputs: Sequence[files.Path],
) -> ClassReport:
    """Return the report on a class whose one submission, `name`, already has `marks`."""
    assessment = build_single_assessment(PartMarker(pipeline, formatter))
    text = "\n".join(line.text for line in marks.lines)
    paper = Paper(archives.ListedFile(name, text.encode), None, name)
    task = TaskResult(assessment.tasks[0], {assessment.parts[0].id: marks}, formatter)
    result = StudentResult(
        assessment, Submission(name, [paper], Student()), Student(), None, [task]
    )
    return ClassReport([result], ResultFormatter(formatter.render_options, formatter.hint), inputs)


def pop_class_job(raw_options: dict[str, Any]) -> ClassJob:
    """Remove the arguments that concern a class from `raw_options`, and return them."""

    def pop_values(names: Collection[str]) -> dict[str, Any]:
        values = {name: raw_options.pop(name, None) for name in names}
        return {name: value for name, value in values.items() if value is not None}

    students = raw_options.pop("students", None)
    values = pop_values(options.list_option_names([ClassOptions, ReportOptions]))
    if isinstance(points := values.get("points"), Mapping):
        values["points"] = "; ".join(f"{label}={value}" for label, value in points.items())
    settings = options.parse_options(ClassOptions, values)
    report_path = options.parse_options(ReportOptions, values).report
    require_report_name(report_path)
    if settings.feedback and get_extension(settings.feedback) != ".zip":
        require_directory_name(settings.feedback)
    return ClassJob(
        settings,
        report_path,
        students,
        parse_decisions(pop_values(Decisions.__struct_fields__)),
        raw_options.pop("only", None),
        raw_options.pop("progress", None),
    )


def _override_formatter(
    formatter: ResultFormatter, overrides: Mapping[str, Any]
) -> ResultFormatter:
    """Return `formatter` with `overrides`, which holds render options and `hint`."""
    if not overrides:
        return formatter
    display = {name: value for name, value in overrides.items() if name != "hint"}
    hint = overrides.get("hint", formatter.hint)
    return ResultFormatter(formatter.render_options.apply_overrides(display), hint)


def _is_marks_file(file: archives.ListedFile) -> bool:
    """Return whether `file` is a grade sheet on disk from an earlier run."""
    is_match = {".csv": grade_sheet.is_marks_csv, ".xlsx": workbook_edits.is_grade_sheet}
    extension = get_extension(file.disk_path)
    try:
        return extension in is_match and is_match[extension](file.read_content())
    except TracerError:
        return False

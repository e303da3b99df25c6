"""The API for marking against one exercise."""

import os
from collections.abc import Mapping
from typing import Any, ClassVar

from tracer import files, options
from tracer.api.output import Renderable, format_json
from tracer.api.solve import localize_errors, read_exercise
from tracer.classroom.archives import get_source_name, is_collection
from tracer.commands.check import ClassOptions, MarkingOptions, ReportOptions
from tracer.commands.solve import list_option_groups
from tracer.document import blocks
from tracer.errors import TracerError
from tracer.evaluation.lookup import find_algorithm
from tracer.marking.exercise import Exercise
from tracer.marking.matching.reader import Assignments
from tracer.marking.pipeline import MarkingPipeline
from tracer.marking.plugins.registry import load_marking_rules
from tracer.marking.reporting.formatter import ReportFormatter
from tracer.marking.results import Line, Marks
from tracer.marking.scoring.blanks import Blank
from tracer.readers.blocks import TextDocument
from tracer.readers.sources import Source, Upload
from tracer.readers.submissions import (
    MAX_FILE_BYTES,
    MAX_TEXT_BYTES,
    read_submission,
    read_typed_text,
)
from tracer.rendering.options import RenderOptions
lazy from tracer.api import check_class

SubmissionSource = files.Path | Upload
_CLASS_ARGUMENTS = (
    *options.list_option_names([ClassOptions, ReportOptions]),
    *("identities", "versions", "manual_points", "only", "progress"),
)


class Report(Renderable):
    """The marks of one submission."""

    extra_formats: ClassVar = {"json": (".json",), "csv": (".csv",), "xlsx": (".xlsx",)}

    def __init__(self, name: str, marks: Marks, marker: Marker) -> None:
        self.name = name
        self.marks = marks
        self.inputs = marker.inputs
        self._marker = marker

    @property
    def lines(self) -> tuple[Line, ...]:
        return self.marks.lines

    @property
    def score(self) -> float:
        return self.marks.score

    @property
    def score_max(self) -> float:
        """The score if everything that is unread is right."""
        return self.marks.score_max

    @property
    def is_provisional(self) -> bool:
        return self.marks.is_provisional

    @property
    def status(self) -> int:
        """The exit status: 0 if all is read and right, 2 if no line was understood, else 1."""
        if self.marks.is_provisional:
            return 1 if self.marks.has_graded_line else 2
        return int(bool(self.marks.mistakes))

    def get_formatter(self, **overrides: Any) -> ReportFormatter:
        """Return the formatter for this report. `overrides` holds render options and `hint`."""
        default = self._marker.formatter
        if not overrides:
            return default
        hint = overrides.pop("hint", default.hint)
        return ReportFormatter(default.log, default.render_options.apply_overrides(overrides), hint)

    def data(self, **overrides: Any) -> dict[str, Any]:
        """Return the data that `--format json` prints."""
        return self.get_formatter(**overrides).build_data(self.marks, self.name)

    def document(self, **overrides: Any) -> blocks.Document:
        formatter = self.get_formatter(**overrides)
        title, body = (
            formatter.translator.format_plain("marking.title"),
            tuple(formatter.build_blocks(self.marks)),
        )
        return blocks.Document(
            title,
            formatter.render_options.lang,
            body,
            self.name,
            templates=formatter.render_options.template,
        )

    def render_extra_format(self, format: str, **overrides: Any) -> str | bytes:
        if format == "json":
            return format_json(self.data(**overrides))
        return self.build_class_report().render_extra_format(format, **overrides)

    def save(self, path: files.Path, format: str | None = None, **display: Any) -> None:
        if self.resolve_format(path, format) == "xlsx":  # A grade sheet may hold typed points.
            self.build_class_report().save(path, format, **display)
        else:
            super().save(path, format, **display)

    def build_class_report(self) -> check_class.ClassReport:
        """Return the report on a class of this one submission."""
        marker = self._marker
        return check_class.build_single_report(
            self.name, self.marks, marker.pipeline, marker.formatter, self.inputs
        )

    def __repr__(self) -> str:
        if self.is_provisional:
            return f"<Report on {self.name}: {self.score:g}–{self.score_max:g}/10, provisional>"
        return f"<Report on {self.name}: {self.score:g}/10>"


class Marker:
    """Marks any number of submissions against one exercise, which is solved once."""

    def __init__(self, algorithm: str, table: Source, **raw_options: Any) -> None:
        """Solve `table` with `algorithm`. Accepts the options of `solve`, `ask` and `hint`."""
        self._raw_options = raw_options
        with localize_errors(raw_options):
            definition = find_algorithm(algorithm)
            options.require_known_options(
                raw_options, [*list_option_groups(definition), MarkingOptions], definition.name
            )
            self.render_options = options.parse_options(RenderOptions, raw_options)
            marking_options = options.parse_options(MarkingOptions, raw_options)
            data, overrides, self.inputs = read_exercise(definition, table, raw_options)
            exercise = Exercise(
                definition,
                load_marking_rules(definition.name),
                data,
                options.parse_options(definition.options, raw_options),
                overrides,
            )
            if overrides:
                overrides.require_all_used()
            self.pipeline = MarkingPipeline(
                exercise, marking_options.ask, self.render_options.digits
            )
            self.formatter = ReportFormatter(
                exercise.key.log, self.render_options, marking_options.hint
            )
            self.inputs += filter(None, [self.render_options.wording])

    @property
    def blanks(self) -> list[Blank]:
        """The required steps. Show a student only those whose `is_secret` is false."""
        return self.pipeline.blanks

    def mark_text(
        self, text: str, name: str = "<work>", assignments: Assignments | None = None
    ) -> Report:
        """Mark the typed or pasted `text`. No file is opened."""
        with localize_errors(self._raw_options):
            files.require_max_size(name, len(text), MAX_TEXT_BYTES)
            self.validate_assignments(assignments or {})
            return require_content(self.mark_document(read_typed_text(text), name, assignments))

    def mark(
        self,
        work: SubmissionSource,
        name: str | None = None,
        assignments: Assignments | None = None,
    ) -> Report:
        """Mark `work`, a path or an `Upload`.

        `assignments` maps the text of an unread line to its name, or to None to ignore the line.
        """
        with localize_errors(self._raw_options):
            self.validate_assignments(assignments or {})
            name = name or get_source_name(work)
            report = require_content(self.mark_document(read_document(work), name, assignments))
            report.inputs = (
                self.inputs if isinstance(work, Upload) else [*self.inputs, os.fspath(work)]
            )
            return report

    def mark_document(
        self, document: TextDocument, name: str, assignments: Assignments | None = None
    ) -> Report:
        """Return the report `name` on `document`, even if it has nothing to mark."""
        marks = self.pipeline.mark_document(document, name, assignments or {})
        return Report(name, marks, self)

    def validate_assignments(self, assignments: Assignments) -> None:
        """Raise a `TracerError` unless each name in `assignments` is None or in the exercise."""
        if not isinstance(assignments, Mapping) or not all(
            isinstance(text, str) and isinstance(name, str | None)
            for text, name in assignments.items()
        ):
            raise TracerError("marking.bad_assignments")
        for text, name in assignments.items():
            try:
                if name is not None:
                    self.pipeline.require_known_name(name)
            except TracerError as error:
                raise TracerError("marking.bad_assignment", text=text, error=error) from None

    def mark_unanswered(self, name: str) -> Report:
        """Return the report `name` for an omitted exercise, with every step not attempted."""
        return Report(name, self.pipeline.mark_unanswered(), self)


def check(
    algorithm: str,
    table: Source,
    *work: SubmissionSource,
    text: str | None = None,
    assignments: Assignments | None = None,
    **raw_options: Any,
) -> Report | check_class.ClassReport:
    """Mark `text` or one submission; or a class, if `work` is a directory, a zip or several files.

    `assignments` maps the text of a line, in any submission, to its name or to None to ignore it.
    `raw_options` holds the options of `Marker`, and the arguments for a class.
    """
    with localize_errors(raw_options):
        if bool(work) == (text is not None):
            raise TracerError("marking.work_or_text")
        if [table, *work].count("-") > 1 if isinstance(table, str) else work.count("-") > 1:
            raise TracerError("marking.input_twice")
        class_names = {name for name in _CLASS_ARGUMENTS if raw_options.get(name) is not None}
        is_class = (
            len(work) > 1
            or any(map(is_collection, work))
            or bool(class_names - {"report", "feedback", "feedback_format", "progress", "students"})
        )
        class_arguments = {name: raw_options.pop(name, None) for name in _CLASS_ARGUMENTS}
        needs_job = is_class or class_names - {"progress"}
        job = needs_job and check_class.pop_class_job(
            class_arguments | {"assignments": assignments}
        )
        marker = Marker(algorithm, table, **raw_options)
        if job and is_class:
            sources = work or [Upload("<work>", (text or "").encode())]
            return job.mark_exercise(marker.pipeline, marker.formatter, sources, marker.inputs)
        if text is not None:
            report = marker.mark_text(text, assignments=assignments)
        else:
            report = marker.mark(work[0], assignments=assignments)
        if job:
            job.write_outputs(report.build_class_report())
        return report


def require_content(report: Report) -> Report:
    """Return `report`, or raise a `TracerError` if one sentence says all that it has to say."""
    marks = report.marks
    if marks.has_graded_line or marks.image_count or len(marks.unread_lines) > 1:
        return report
    for line in marks.unread_lines:
        assert line.reason
        near = None if line.reason.arguments.get("near") else line.nearest
        raise TracerError(
            "marking.nothing_understood",
            path=report.name,
            number=line.number,
            error=line.reason,
            near=near,
        )
    raise TracerError("marking.nothing_written", path=report.name)


def read_document(work: SubmissionSource) -> TextDocument:
    if isinstance(work, Upload):
        return read_submission(work.name, work.content)
    return read_submission(os.fspath(work), files.read_bytes(work, MAX_FILE_BYTES))

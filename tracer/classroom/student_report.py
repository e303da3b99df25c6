"""The report on one student, as a document and as JSON data."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from msgspec import structs

from tracer.classroom.results import PartResult, StudentResult, TaskResult
from tracer.document import blocks
from tracer.marking.reporting.formatter import ReportFormatter
from tracer.marking.reporting.scores import ScoreFormatter
from tracer.rendering.options import RenderOptions
from tracer.rendering.translator import Translator, join_inlines


class ResultFormatter:
    """Formats students' results with `render_options`. With `hint`, they show no correct value."""

    def __init__(self, render_options: RenderOptions, hint: bool) -> None:
        self.render_options, self.hint = render_options, hint
        self.translator = Translator(render_options.lang, render_options.wording)
        self._scores = ScoreFormatter(render_options, self.translator)

    def get_task_formatter(self, result: TaskResult) -> ReportFormatter:
        assert result.formatter
        own_options = result.formatter.render_options  # A part may have its own `digits`.
        render_options = structs.replace(self.render_options, digits=own_options.digits)
        if (own_options, result.formatter.hint) == (render_options, self.hint):
            return result.formatter
        return ReportFormatter(result.formatter.log, render_options, self.hint)

    def format_points(
        self, minimum: Decimal | float | None, maximum: Decimal | float | None = None
    ) -> str:
        """Return `minimum`, or its range up to `maximum`. None gives an empty string."""
        if minimum is None:
            return ""
        return self._scores.format_range(float(minimum), float(maximum or minimum))

    def format_status(self, result: StudentResult) -> str:
        status = result.grade_status
        key = "exercises.no_paper" if status == "absent" else f"marking.status_{status}"
        return self.translator.format_plain(key)

    def format_remarks(self, result: StudentResult) -> list[str]:
        return [remark.message(self.render_options.lang) for remark in result.remarks]

    def format_part_label(self, *labels: str) -> str:
        return self.translator.format_plain("classroom.part_label", label=", ".join(labels))

    def build_document(self, result: StudentResult, has_remarks: bool) -> blocks.Document:
        """Return the report on `result`. Without `has_remarks`, it names no other student."""
        translate, assessment = self.translator, result.assessment
        subtitle = [assessment.manifest.title, result.name]
        if (
            result.variant
            and len(assessment.variants) > 1
            and result.student != result.variant.student
        ):
            subtitle.append(
                translate.format_plain("classroom.version_label", code=result.variant.name)
            )
        remarks = self.format_remarks(result) if has_remarks else []
        return blocks.Document(
            translate.format_plain("marking.title"),
            self.render_options.lang,
            (
                *(blocks.Note((blocks.Paragraph((remark,)),)) for remark in remarks),
                *self._build_blocks(result),
            ),
            " · ".join(filter(None, subtitle)),
            templates=self.render_options.template,
        )

    def _build_blocks(self, result: StudentResult) -> Iterator[blocks.Block]:
        translate, parts = self.translator, result.parts
        out_of = self.format_points(result.assessment.out_of)
        if result.score is None:
            yield blocks.Paragraph(translate("classroom.no_score_yet"))
        else:
            key = "provisional_total" if result.is_provisional else "final_total"
            score = self.format_points(result.score, result.score_max)
            total = translate(f"classroom.{key}", score=score, limit=out_of)
            yield blocks.Paragraph((blocks.make_strong(total),))
        if parts[1:] and result.score is not None:
            yield self._build_points_table(parts)
            if result.assessment.points != result.assessment.out_of:
                points = self.format_points(result.assessment.points)
                yield blocks.Paragraph(
                    translate("classroom.scaled_total", points=points, limit=out_of)
                )
        parts_by_id = {part.part.id: part for part in parts}
        for task in result.tasks:
            if parts[1:] and (task.marks or task.misfit):
                label = self.format_part_label(*result.assessment.list_labels(task.task.parts))
                yield blocks.Heading(2, (label,))
            yield from self._build_task_blocks(task, parts_by_id, 3 if parts[1:] else 2)

    def _build_points_table(self, parts: list[PartResult]) -> blocks.Table:
        translate = self.translator
        rows = []
        for part in parts:
            key = "marking.status_manual" if part.score is None else None
            key = "marking.status_provisional" if part.is_provisional else key
            key = "classroom.given_by_hand" if part.is_manual else key
            cells = blocks.build_cells(
                part.part.id,
                self.format_points(part.score, part.score_max),
                self.format_points(part.part.points),
                translate(key) if key else "",
            )
            rows.append(blocks.TableRow(cells))
        keys = ("classroom.question_column", "marking.heading_score", "classroom.out_of_column")
        header = blocks.build_cells(*map(translate, (*keys, "marking.heading_remark")))
        return blocks.Table(header, tuple(rows), "lrrl")

    def _build_task_blocks(
        self, result: TaskResult, parts: dict[str, PartResult], level: int
    ) -> Iterator[blocks.Block]:
        translate = self.translator
        if result.misfit:
            yield blocks.Paragraph(translate("classroom.misfit_notice"))
        if not (marks := result.line_marks):
            return
        if result.alternatives:
            yield blocks.Paragraph(translate("classroom.alternatives_notice"))
        if result.has_unread_file and not marks.image_count:
            yield blocks.Paragraph(translate("classroom.unread_file_notice"))
        formatter = self.get_task_formatter(result)
        if marks.has_graded_line or marks.faults:
            yield from formatter.build_line_blocks(marks, level)
        else:
            yield blocks.Paragraph(translate("classroom.no_answer_found"))
            return
        yield blocks.Heading(level, translate("marking.score_heading"))
        for part_id, part_marks in result.marks.items():
            part = parts[part_id]
            score = translate(
                "classroom.part_score",
                label=self.format_part_label(part_id)
                if len(parts) > 1
                else translate("marking.heading_score"),
                score=self.format_points(part.score, part.score_max),
                limit=self.format_points(part.part.points),
            )
            sentences: list[object] = [blocks.make_strong(score)]
            if part.is_manual:
                sentences.append(translate("classroom.manual_notice"))
            elif part.part.points == part_marks.total:
                sentences.append(formatter.scores.describe_points(part_marks))
            yield blocks.Paragraph(join_inlines(sentences, " "))
            if not part.is_manual:
                scale = float(part.part.points) / 10
                yield from formatter.scores.build_loss_blocks(
                    part_marks, self.hint, formatter.format_cause, scale
                )

    def build_data(self, result: StudentResult) -> dict[str, Any]:
        """Return the JSON data of `result`. With one task, its fields are at the top level."""
        tasks = [self._build_task_data(task, result.name) for task in result.tasks]
        remarks = self.format_remarks(result)
        data = (tasks[0] if len(tasks) == 1 else {}) | {
            "id": result.id,
            "paper": ", ".join(result.paths),
            "number": result.student.number,
            "name": result.student.name,
            "variant": result.variant and result.variant.name,
            "status": result.grade_status,
            "score": result.score,
            "score_max": result.score_max,
            "out_of": float(result.assessment.out_of),
            "unread": sum(line.verdict == "unread" for line in result.lines),
            "remarks": remarks,
            "candidates": list(result.submission.candidate_ids),
            "files": [
                {
                    "path": paper.path,
                    "is_photo": paper.content.is_scan,
                    "is_read": not paper.content.error,
                }
                for paper in result.submission.papers
            ],
            "parts": [
                {
                    "id": part.part.id,
                    "points": float(part.part.points),
                    "score": None if part.score is None else float(part.score),
                    "score_max": float(part.score_max),
                    "is_provisional": part.is_provisional,
                    "is_manual": part.is_manual,
                }
                for part in result.parts
            ],
        }
        if result.score is None:
            data |= {"error": " ".join(remarks), "mark_by_hand": result.grade_status == "manual"}
        return data | ({"questions": tasks} if tasks[1:] else {})

    def _build_task_data(self, result: TaskResult, name: str) -> dict[str, Any]:
        data = {
            "part_ids": [part.id for part in result.task.parts],
            "algorithm": result.task.algorithm,
            "paths": list(result.paths),
        }
        if not (marks := result.line_marks):
            return data | {"text": result.text, "lines": []}
        formatter = self.get_task_formatter(result)
        data |= formatter.build_data(marks, name)
        if len(result.marks) > 1:  # The score's fields are those of one part.
            line_fields = ("part_ids", "algorithm", "paths", "lines", "unread", "first_mistake")
            return {field: data[field] for field in line_fields}
        return data

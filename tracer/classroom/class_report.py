"""The overview of a class: its table of scores, and its most common mistakes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import mean

from msgspec import Struct

from tracer.classroom.results import StudentResult
from tracer.classroom.student_report import ResultFormatter
from tracer.document import blocks
from tracer.marking.diagnosis.causes import POSSIBLE_MISCOUNT
from tracer.marking.reporting.formatter import ReportFormatter
from tracer.marking.results import Line

_MAX_COMMON_MISTAKES = 10


class MistakeFrequency(Struct, frozen=True):
    mistake: str
    papers: int
    example: str


def find_common_mistakes(
    results: Sequence[StudentResult], formatter: ResultFormatter
) -> list[MistakeFrequency]:
    """Return the most common mistakes in `results`. A student counts once for each."""
    student_counts: Counter[str] = Counter()
    examples: dict[str, str] = {}
    for result in results:
        mistakes = collect_mistakes(result, formatter)
        student_counts.update(mistakes.keys())
        examples = mistakes | examples
    return [
        MistakeFrequency(description, count, examples[description])
        for description, count in student_counts.most_common(_MAX_COMMON_MISTAKES)
    ]


def collect_mistakes(result: StudentResult, formatter: ResultFormatter) -> dict[str, str]:
    """Return the text of one example line for each type of mistake in `result`."""
    mistakes = {}
    for task in result.tasks:
        if (marks := task.line_marks) and marks.mistakes:
            task_formatter = formatter.get_task_formatter(task)
            label = formatter.format_part_label(*result.assessment.list_labels(task.task.parts))
            prefix = f"{label}: " if result.tasks[1:] else ""
            for line in reversed(marks.mistakes):
                mistakes[prefix + _describe_mistake(line, task_formatter)] = line.text
    return mistakes


def _describe_mistake(line: Line, formatter: ReportFormatter) -> str:
    if line.causes and line.causes[0] != POSSIBLE_MISCOUNT:
        return formatter.format_cause(line.causes[0])
    if line.name is None:
        return formatter.translator.format_plain("marking.cause_not_found")
    return formatter.translator.format_plain("marking.wrong_step", name=str(line.name))


def build_overview(results: Sequence[StudentResult], formatter: ResultFormatter) -> blocks.Document:
    title = formatter.translator.format_plain("marking.class_title")
    content = (
        *_build_counts(results, formatter),
        _build_score_table(results, formatter),
        *_build_remarks(results, formatter),
        *_build_mistakes(results, formatter),
    )
    subtitle = results[0].assessment.manifest.title
    return blocks.Document(
        title,
        formatter.render_options.lang,
        content,
        subtitle,
        templates=formatter.render_options.template,
    )


def _build_counts(
    results: Sequence[StudentResult], formatter: ResultFormatter
) -> Iterator[blocks.Block]:
    translate = formatter.translator
    if scores := [
        (result.score, result.score_max) for result in results if result.score is not None
    ]:
        yield blocks.Paragraph(
            translate(
                "classroom.class_mean",
                count=len(scores),
                mean=formatter.format_points(*map(mean, zip(*scores, strict=True))),
                limit=formatter.format_points(results[0].assessment.out_of),
            )
        )
    statuses = [result.grade_status for result in results]
    for status in ("provisional", "manual", "unmarked"):
        if count := statuses.count(status):
            yield blocks.Paragraph(translate(f"classroom.{status}_count", count=count))
    if names := [result.name for result in results if result.grade_status == "absent"]:
        yield blocks.Paragraph(translate("exercises.absent", names=", ".join(names)))


def _build_score_table(
    results: Sequence[StudentResult], formatter: ResultFormatter
) -> blocks.Table:
    assessment = results[0].assessment
    has_versions = len(assessment.variants) > 1 and not assessment.personal_variants
    keys = [
        "classroom.student_column",
        *["exercises.variant_heading"] * has_versions,
        *(f"marking.heading_{column}" for column in ("score", "status", "wrong", "unread")),
    ]
    rows = []
    for result in results:
        verdicts = Counter(line.verdict for line in result.lines)
        cells = blocks.build_cells(
            result.name,
            *[result.variant.name if result.variant else ""] * has_versions,
            formatter.format_points(result.score, result.score_max),
            formatter.format_status(result),
            *((verdicts["wrong"], verdicts["unread"]) if verdicts else ("", "")),
        )
        rows.append(blocks.TableRow(cells))
    header = blocks.build_cells(*map(formatter.translator, keys))
    return blocks.Table(header, tuple(rows), "l" + "l" * has_versions + "rlrr")


def _build_remarks(
    results: Sequence[StudentResult], formatter: ResultFormatter
) -> Iterator[blocks.Block]:
    lines = [
        blocks.build_line(blocks.make_strong(result.name), ": ", " ".join(remarks))
        for result in results
        if (remarks := formatter.format_remarks(result))
    ]
    if lines:
        yield blocks.Heading(2, formatter.translator("classroom.review_heading"))
        yield blocks.List(tuple((blocks.Paragraph(line),) for line in lines))


def _build_mistakes(
    results: Sequence[StudentResult], formatter: ResultFormatter
) -> Iterator[blocks.Block]:
    translate = formatter.translator
    if common := find_common_mistakes(results, formatter):
        header = (translate(f"marking.heading_{key}") for key in ("papers", "mistake", "example"))
        rows = (blocks.build_cells(item.papers, item.mistake, item.example) for item in common)
        yield blocks.Heading(2, translate("marking.commonest"))
        yield blocks.Table(blocks.build_cells(*header), tuple(map(blocks.TableRow, rows)), "rll")

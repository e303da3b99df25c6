"""The columns and rows of the grade sheet, and its CSV form."""

import csv
import io
import re
from collections.abc import Sequence
from decimal import Decimal
from typing import Literal, NamedTuple

from tracer.classroom.assessment import Assessment, Part
from tracer.classroom.class_report import collect_mistakes, find_common_mistakes
from tracer.classroom.results import StudentResult
from tracer.classroom.student_report import ResultFormatter
from tracer.messages import escape_controls, format_message

ColumnKind = Literal[
    "number",
    "name",
    "variant",
    "part",
    "question",
    "score",
    "score_max",
    "status",
    "remark",
    "paper",
]
Cell = str | Decimal | float | None
_HEADING_KEYS: dict[ColumnKind, str] = {
    "number": "exercises.number_heading",
    "name": "exercises.name_heading",
    "variant": "exercises.variant_heading",
}


class Column(NamedTuple):
    kind: ColumnKind
    heading: str
    parts: Sequence[Part] = ()
    """The part of a `part` column, or those that a `question` column sums."""


def list_columns(assessment: Assessment, formatter: ResultFormatter) -> list[Column]:
    def build_columns(*kinds: ColumnKind) -> list[Column]:
        keys = (_HEADING_KEYS.get(kind, f"marking.heading_{kind}") for kind in kinds)
        return list(map(Column, kinds, map(formatter.translator.format_plain, keys), strict=True))

    def build_points_column(kind: ColumnKind, label: str, parts: list[Part]) -> Column:
        points = formatter.format_points(sum(part.points for part in parts))
        return Column(kind, f"{formatter.format_part_label(label)} ({points})", parts)

    columns = build_columns("number", "name")
    columns += build_columns("variant") if len(assessment.variants) > 1 else []
    for question in assessment.manifest.questions:
        parts = [part for part in assessment.parts if part.question == question.label]
        columns += (build_points_column("part", part.id, [part]) for part in parts)
        columns += [build_points_column("question", question.label, parts)] if parts[1:] else []
    return columns + build_columns("score", "score_max", "status", "remark", "paper")


def build_row(
    result: StudentResult, columns: Sequence[Column], formatter: ResultFormatter
) -> list[Cell]:
    scores = {part.part.id: part.score for part in result.parts}
    cells: dict[ColumnKind, Cell] = {
        "number": result.student.number,
        "name": result.student.name or ("" if result.student.number else result.id),
        "variant": result.variant.name if result.variant else "",
        "score": result.score,
        "score_max": result.score_max,
        "status": formatter.format_status(result),
        "remark": " ".join(formatter.format_remarks(result)),
        "paper": ", ".join(result.paths),
    }

    def sum_scores(parts: Sequence[Part]) -> Cell:
        known_scores = [score for part in parts if (score := scores[part.id]) is not None]
        return sum(known_scores) if known_scores else None

    return [sum_scores(column.parts) if column.parts else cells[column.kind] for column in columns]


def render_csv(results: Sequence[StudentResult], formatter: ResultFormatter) -> bytes:
    """Return the grade sheet as CSV for Excel: with a BOM, and with `;` if the comma is decimal.

    Each common mistake is a column of flags, so that rows can be sorted by it.
    """
    translate = formatter.translator.format_plain
    columns = list_columns(results[0].assessment, formatter)
    common = find_common_mistakes(results, formatter)
    text = io.StringIO()
    delimiter = ";" if formatter.render_options.decimal_comma else ","
    writer = csv.writer(text, delimiter=delimiter, quoting=csv.QUOTE_ALL)
    headings = [
        *(column.heading for column in columns),
        *(translate(f"marking.heading_{verdict}") for verdict in ("wrong", "unread")),
        *(
            translate("marking.heading_common", count=item.papers, mistake=item.mistake)
            for item in common
        ),
    ]
    writer.writerow(map(escape_formula, headings))
    for result in results:
        verdicts, mistakes = (
            [line.verdict for line in result.lines],
            collect_mistakes(result, formatter),
        )
        row = [
            *build_row(result, columns, formatter),
            *(verdicts.count(verdict) if verdicts else None for verdict in ("wrong", "unread")),
            *(1 if item.mistake in mistakes else None for item in common),
        ]
        writer.writerow(
            escape_formula(cell) if isinstance(cell, str) else formatter.format_points(cell)
            for cell in row
        )
    return text.getvalue().encode("utf-8-sig", "replace")


def escape_formula(cell: str) -> str:
    """Escape `cell` so that a spreadsheet does not evaluate it as a formula.

    Also escape after each comma or semicolon, where a spreadsheet that uses the other delimiter
    starts a new cell.
    """
    return re.sub(r"(^|[;,])(?=[\s\"]*[=+\-@])", r"\1'", escape_controls(cell))


def is_marks_csv(content: bytes) -> bool:
    """Return whether `content` is a CSV of marks, of this release or an earlier one."""
    prefix = content[:200].decode("utf-8-sig", "ignore").replace('"', "").replace(";", ",")
    layouts = (
        ("exercises.number_heading", "exercises.name_heading"),
        ("marking.heading_paper", "marking.heading_score", "marking.heading_right"),
    )
    return any(
        prefix.startswith("".join(f"{format_message(key, lang)}," for key in keys))
        for keys in layouts
        for lang in ("en", "vi")
    )

"""An exam's marking scheme: each question's working, with the points of each step in a column."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from math import floor

from tracer.document import blocks
from tracer.lesson.executor import CommandRun
from tracer.lesson.questions import Part, Question
from tracer.lesson.worked_steps import StepPoints, WorkingRow, build_working_rows
from tracer.rendering.translator import Translator, join_inlines

_COLUMN_WIDTHS = (0.085, 0.79, 0.125)
_DENOMINATOR = 1000
"""Points are printed with up to three decimals."""
GridRow = tuple[blocks.Blocks, ...]


class SchemeBuilder:
    def __init__(self, translate: Translator, decimal_comma: bool) -> None:
        self._translate = translate
        self._decimal_separator = "," if decimal_comma else "."

    def build_blocks(
        self, questions: Sequence[Question], step_points: Mapping[str, StepPoints]
    ) -> blocks.Blocks:
        """Build the scheme of `questions`. `step_points` has each asked part, by id: `1a`, `2`."""
        translate = self._translate
        rows = [*self._build_question_rows(question, step_points) for question in questions]
        total = sum((question.points for question in questions), Fraction(0))
        subheading_indices = frozenset(index for index, row in enumerate(rows) if row[0])
        rows.append(
            self._build_total_row("", (blocks.make_strong(translate("exams.total_points")),), total)
        )
        header = (translate(f"exams.{name}_heading") for name in ("question", "working", "points"))
        return (
            blocks.Grid(
                tuple(rows), _COLUMN_WIDTHS, "clc", tuple(header), True, subheading_indices
            ),
            blocks.Paragraph((blocks.make_quiet(translate("exams.scheme_note")),)),
        )

    def _build_question_rows(
        self, question: Question, step_points: Mapping[str, StepPoints]
    ) -> Iterator[GridRow]:
        introduction = question.introduction
        title = (blocks.make_strong(introduction.prompt),) if introduction.prompt else ()
        yield self._build_total_row(question.label, title, question.points)
        if introduction.answer and question.parts[0] is not introduction:
            yield (), tuple(introduction.answer), ()
        rows_by_label = _divide_working(question, step_points)
        for part in question.parts:
            if part.label:
                prompt = (blocks.make_quiet(part.prompt),) if part.prompt else ()
                yield self._build_total_row(question.label + part.label, prompt, part.points)
            yield from self._build_step_rows(rows_by_label.get(part.label, ()))
            if not part.asks:
                note = blocks.Paragraph((blocks.make_quiet(self._translate("exams.by_hand")),))
                yield (), (*part.answer, note), _build_cell((self._format_points(part.points),))
            elif part.answer:
                yield (), tuple(part.answer), ()

    def _build_total_row(self, label: str, content: blocks.Line, points: Fraction) -> GridRow:
        return (
            _build_cell((blocks.make_strong(label),) if label else ()),
            _build_cell(content),
            _build_cell((blocks.make_strong(self._format_points(points)),)),
        )

    def _build_step_rows(self, rows: Iterable[WorkingRow]) -> Iterator[GridRow]:
        """Yield the grid rows of a part's `rows`. Steps of equal points are written as `4 × 0.25`.

        Steps whose points aren't short decimals share their sum, rounded so that the part adds up.
        """
        total = Fraction(0)
        for row in _merge_rows(rows):
            shares = list(row.points.values())
            previous_total, total = total, total + sum(shares)
            if all(map(_is_short_decimal, shares)):
                terms = (
                    f"{count} × " * (count > 1) + self._format_points(points)
                    for points, count in Counter(shares).items()
                )
                cell = _build_cell(join_inlines(terms, " + "))
            else:
                points = _round_points(total) - _round_points(previous_total)
                cell = _build_cell((self._format_points(points),))
                if shares[1:]:
                    key = "exams.equal_shares" if len(set(shares)) == 1 else "exams.unequal_shares"
                    cell += _build_cell(
                        (blocks.make_quiet(self._translate(key, count=len(shares))),)
                    )
            # A table has figures that earn no points too, so its points name their steps.
            if row.points and isinstance(row.content[-1], blocks.Table):
                symbols = dict.fromkeys(name.partition("(")[0] for name in row.points)
                cell += _build_cell((blocks.make_quiet(", ".join(symbols)),))
            yield (), tuple(row.content), cell

    def _format_points(self, points: Fraction) -> str:
        return f"{float(points):.10g}".replace(".", self._decimal_separator)


def _round_points(points: Fraction) -> Fraction:
    return Fraction(floor(points * _DENOMINATOR + Fraction(1, 2)), _DENOMINATOR)


def _is_short_decimal(points: Fraction) -> bool:
    return points == _round_points(points)


def _merge_rows(rows: Iterable[WorkingRow]) -> list[WorkingRow]:
    """Return `rows`, with consecutive steps of equal points merged until their sum is short."""
    merged: list[WorkingRow] = []
    for row in rows:
        points = merged[-1].points if merged else {}
        is_incomplete = not _is_short_decimal(sum(points.values(), Fraction(0)))
        if is_incomplete and row.points and len({*points.values(), *row.points.values()}) == 1:
            merged[-1] = WorkingRow([*merged[-1].content, *row.content], points | row.points)
        else:
            merged.append(row)
    return merged


def _divide_working(
    question: Question, step_points: Mapping[str, StepPoints]
) -> dict[str, list[WorkingRow]]:
    """Return the rows of each asked part of `question`, by label. Parts may share a solution."""
    parts_by_run: dict[CommandRun, list[Part]] = defaultdict(list)
    for part in question.parts:
        for asked in part.asks:
            parts_by_run[asked.run].append(part)
    rows_by_label: dict[str, list[WorkingRow]] = {}
    for run, parts in parts_by_run.items():
        rows = build_working_rows(run, [step_points[question.label + part.label] for part in parts])
        rows_by_label |= dict(zip((part.label for part in parts), rows, strict=True))
    return rows_by_label


def _build_cell(content: blocks.Line) -> blocks.Blocks:
    return (blocks.Paragraph(content),) if content else ()

"""The report on one submission, as document blocks and as JSON data."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from tracer.document import blocks
from tracer.event_log.events import Log
from tracer.formula.names import Rule, SetRule, format_answer
from tracer.formula.quantities import Quantity
from tracer.formula.rounding import round_for_display
from tracer.marking.diagnosis.causes import (
    NON_METHOD_KEYS,
    OTHER_MEASURE,
    POSSIBLE_MISCOUNT,
)
from tracer.marking.diagnosis.miscounts import MISCOUNT
from tracer.marking.reporting.scores import ScoreFormatter
from tracer.marking.results import Cause, Line, Marks, Step
from tracer.rendering.answer_key import format_key_value
from tracer.rendering.notation import Notation
from tracer.rendering.options import RenderOptions
from tracer.rendering.translator import Translator, join_inlines
lazy from tracer.rendering.derivation import NAME_STAGE, VALUE_STAGE, Derivation, Stage

_MAX_NAMES, _MAX_EXPLANATIONS, _MAX_TABLE_ROWS = 8, 60, 2_000
_TONES: dict[str, Any] = {"right": "good", "follows": "good", "wrong": "bad", "unread": "quiet"}
_REVEALING_CAUSES = (OTHER_MEASURE, "marking.cause_other_candidate")
"""Causes whose arguments would reveal the answer of another line."""


def _add_break_points(text: str) -> str:
    """Add spaces around the operators in `text`, so that a Word equation can wrap in a cell."""
    return re.sub(r"\S{30,}", lambda match: re.sub(r"(?<=[\d)])([=≈−+])", r" \1 ", match[0]), text)


def _group_by_method(mistakes: list[Line]) -> list[list[Line]]:
    """Group the `mistakes` that have the same quantity type and the same faulty method."""
    groups: dict[object, list[Line]] = {}
    for index, line in enumerate(mistakes):
        key = line.causes[0].key if line.causes else POSSIBLE_MISCOUNT.key
        group_key = (
            (key, line.quantity.quantity_type)
            if line.quantity and key not in NON_METHOD_KEYS
            else index
        )
        groups.setdefault(group_key, []).append(line)
    return list(groups.values())


class ReportFormatter:
    """Formats marks in one language. With `hint`, its output contains no correct value."""

    def __init__(self, log: Log, render_options: RenderOptions, hint: bool) -> None:
        self.log = log
        self.render_options = render_options
        self.hint = hint
        self.translator = Translator(render_options.lang, render_options.wording)
        self.scores = ScoreFormatter(render_options, self.translator)

    @cached_property
    def _rounding_plan(self) -> Any:
        return self.render_options.create_rounding_plan(self.log)

    def format_cause(self, cause: Cause) -> str:
        key = f"{cause.key}_hint" if self.hint and cause.key in _REVEALING_CAUSES else cause.key
        return self.translator.format_plain(key, name=cause.name, answer=cause.answer)

    def format_diagnosis(self, line: Line) -> list[str]:
        """Return sentences on the likeliest cause of `line`, and on one that fits about as well."""
        if not line.causes:
            return []
        first, *others = line.causes
        sentences = [self.format_cause(first)]
        if first != POSSIBLE_MISCOUNT:
            sentences = [self.translator.format_plain("marking.likely_cause", cause=sentences[0])]
        alternatives = [
            other
            for other in others
            if line.quantity and other.key not in (OTHER_MEASURE, first.key)
        ]
        for alternative in alternatives[:1]:
            cause = self.format_cause(MISCOUNT if alternative == POSSIBLE_MISCOUNT else alternative)
            sentences.append(self.translator.format_plain("marking.other_cause", cause=cause))
        return sentences

    def format_expected(self, line: Line) -> str | None:
        if self.hint or not (line.verdict in ("wrong", "follows") or line.is_rough):
            return None
        if line.quantity is None:
            return "; ".join(map(format_answer, line.expected[:_MAX_NAMES])) or None
        if line.is_rough:
            digits, quantity_type = self.render_options.digits + 1, line.quantity.quantity_type
            return self.render_options.format_decimal(
                round_for_display(line.quantity.value, digits, quantity_type.significant)
            )
        return format_key_value(line.quantity, self._rounding_plan, self.render_options)

    def format_reason(self, line: Line) -> str:
        assert line.reason
        message = line.reason.message(self.render_options.lang)
        if line.nearest and not line.reason.arguments.get("near"):
            message += " " + self.translator.format_plain("marking.nearest", name=line.nearest)
        return message

    def format_remark(self, line: Line) -> str:
        """Return the short note that is shown beside `line`."""
        expected = self.format_expected(line)
        if line.verdict == "follows":
            return self.translator.format_plain(
                "marking.follows_from", names=join_inlines(line.follows[:3])
            )
        if line.is_rough and expected:
            return self.translator.format_plain("marking.true_value", value=expected)
        return ""

    def build_data(self, marks: Marks, name: str) -> dict[str, Any]:
        """Return the JSON data of `marks`, for the submission `name`."""
        return {
            "paper": name,
            "algorithm": self.log.header.algorithm,
            "status": marks.status,
            "score": marks.score,
            "score_max": marks.score_max,
            "out_of": 10,
            "earned": float(marks.earned),
            "total": float(marks.total),
            "unread": len(marks.unread_lines),
            "unread_pictures": marks.image_count,
            "deductions": [
                {
                    "id": item.cause.key,
                    "text": self.format_cause(item.cause),
                    "points": float(item.weight),
                }
                for item in marks.deductions
            ],
            "first_mistake": next((line.number for line in marks.mistakes), None),
            "lines": [self._build_line_data(line) for line in marks.lines],
            "not_attempted": list(map(self._format_step, marks.not_attempted)),
            "pending": list(map(self._format_step, marks.pending)),
        }

    def _format_step(self, step: Step) -> str:
        return step.symbol if self.hint and step.is_secret else step.text

    def _build_line_data(self, line: Line) -> dict[str, Any]:
        data = {
            "line": line.number,
            "text": line.text,
            "verdict": line.verdict,
            "name": line.name and str(line.name),
            "expected": self.format_expected(line),
            "link": line.link and {"place": line.link[0], "text": line.link[1]},
            "causes": [
                {"id": cause.key, "text": self.format_cause(cause)} for cause in line.causes
            ],
            "follows": list(line.follows),
            "reason": line.reason and self.format_reason(line),
            "nearest": line.nearest,
            "candidates": list(line.candidates),
        }
        return {field: value for field, value in data.items() if value}

    def build_blocks(self, marks: Marks, level: int = 2) -> Iterator[blocks.Block]:
        """Yield the report on `marks`, with headings of `level`."""
        yield from self.build_line_blocks(marks, level, has_score=True)
        yield blocks.Heading(level, self.translator("marking.score_heading"))
        yield from self.scores.build_blocks(marks, self.hint, self.format_cause)

    def build_line_blocks(
        self, marks: Marks, level: int, has_score: bool = False
    ) -> Iterator[blocks.Block]:
        """Yield the verdicts on the lines of `marks`. `has_score` adds a provisional score."""
        translate = self.translator
        yield from self._build_notices(marks, has_score)
        groups = _group_by_method(marks.mistakes)
        for index, (line, *repeats) in enumerate(groups[:_MAX_EXPLANATIONS]):
            if index < 2:
                yield blocks.Heading(
                    level, translate("marking.other_mistakes" if index else "marking.first_mistake")
                )
            yield blocks.Note((*self._explain_mistake(line), *self._list_repeats(repeats)), "bad")
        if len(groups) > _MAX_EXPLANATIONS:
            yield blocks.Paragraph(
                translate("marking.more_mistakes", count=len(groups) - _MAX_EXPLANATIONS)
            )
        if marks.unread_lines:
            yield blocks.Heading(level, translate("marking.unread_heading"))
            yield self._build_unread_table(marks.unread_lines[:_MAX_TABLE_ROWS])
        if self.render_options.detail == "full" and marks.lines:
            yield blocks.Heading(level, translate("marking.every_line"))
            yield self._build_line_table(marks.lines[:_MAX_TABLE_ROWS])
        elif prose := [line.number for line in marks.lines if line.verdict == "prose"]:
            yield blocks.Paragraph(translate("marking.passed_over", numbers=join_inlines(prose)))

    def _build_notices(self, marks: Marks, has_score: bool) -> Iterator[blocks.Block]:
        """Yield the notes that open the report: what was not read, or that all is right."""
        translate = self.translator
        sentences: list[object] = []
        if has_score and marks.is_provisional:
            score = self.scores.format_range(marks.score, marks.score_max)
            sentences.append(
                blocks.make_strong(translate("marking.provisional_score", score=score))
            )
        if marks.unread_lines:
            sentences.append(translate("marking.unread_notice", count=len(marks.unread_lines)))
        if marks.image_count:
            sentences.append(translate("marking.picture_notice", count=marks.image_count))
        if sentences:
            yield blocks.Note((blocks.Paragraph(join_inlines(sentences, " ")),))
        elif marks.lines and not marks.mistakes:
            yield blocks.Note((blocks.Paragraph(translate("marking.no_mistakes")),), "good")
        if base := marks.other_log_base:
            yield blocks.Note((blocks.Paragraph(translate("marking.log_base_notice", base=base)),))

    def _build_unread_table(self, lines: list[Line]) -> blocks.Table:
        """Return a table of the unread `lines`, each with its reason and its candidates."""
        columns = ("line", "written", "reason", "candidates")
        header = (self.translator(f"marking.heading_{column}") for column in columns)
        rows = (
            blocks.build_cells(
                line.number,
                _add_break_points(line.text),
                line.reason.message(self.render_options.lang) if line.reason else "",
                "; ".join(line.candidates),
            )
            for line in lines
        )
        return blocks.Table(blocks.build_cells(*header), tuple(map(blocks.TableRow, rows)), "rlll")

    def _explain_mistake(self, line: Line) -> Iterator[blocks.Block]:
        translate = self.translator
        label = blocks.make_strong(translate("marking.line_wrong", number=line.number))
        yield blocks.Paragraph(blocks.build_line(label, " ", line.text))
        sentences: list[object] = []
        if line.link:
            sentences.append(
                translate("marking.link_breaks", number=line.link[0], text=line.link[1])
            )
        sentences += self.format_diagnosis(line)
        if sentences:
            yield blocks.Paragraph(join_inlines(sentences, " "))
        if not (expected := self.format_expected(line)):
            return
        if line.quantity:
            yield blocks.Paragraph(translate("marking.right_working"))
            yield self._build_derivation(line.quantity)
        elif isinstance(line.expected[0], Rule | SetRule):
            yield blocks.Paragraph(
                translate(
                    "marking.right_rule", rule=blocks.make_strong(format_answer(line.expected[0]))
                )
            )
        else:
            answer, count = blocks.make_strong(expected), len(line.expected)
            yield blocks.Paragraph(
                translate("marking.right_answer", name=str(line.name), answer=answer, count=count)
            )

    def _list_repeats(self, lines: list[Line]) -> Iterator[blocks.Block]:
        def build_row(line: Line) -> blocks.TableRow:
            expected = filter(None, [self.format_expected(line)])
            return blocks.TableRow(
                blocks.build_cells(line.number, _add_break_points(line.text), *expected)
            )

        if lines:
            columns = ("line", "written", "right_value")[: 2 if self.hint else 3]
            header = blocks.build_cells(
                *(self.translator(f"marking.heading_{column}") for column in columns)
            )
            yield blocks.Paragraph(self.translator("marking.same_mistake", count=len(lines)))
            yield blocks.Table(header, tuple(map(build_row, lines)), "rlr"[: len(columns)])

    def _build_derivation(self, quantity: Quantity) -> blocks.Equation:
        """Return the derivation of `quantity`, with any weighted sum in it expanded."""
        expanded = [
            operand
            for operand in quantity.inputs
            if operand.name.arguments == quantity.name.arguments
            and operand.quantity_type.is_carried
        ]
        stages = [
            NAME_STAGE,
            *([Stage(False, expanded.__contains__)] if expanded else []),
            VALUE_STAGE,
        ]
        return Derivation(
            self._rounding_plan, Notation(self.render_options), self.translator
        ).build_equation(quantity, stages)

    def _build_line_table(self, lines: tuple[Line, ...]) -> blocks.Table:
        def build_row(line: Line) -> blocks.TableRow:
            verdict = blocks.Styled(
                _TONES.get(line.verdict, "quiet"), self.translator(f"marking.{line.verdict}")
            )
            remark = self.format_remark(line)
            return blocks.TableRow(
                blocks.build_cells(
                    line.number,
                    _add_break_points(line.text),
                    (verdict, *filter(None, [remark and f" ({remark})"])),
                )
            )

        header = (
            self.translator(f"marking.heading_{column}") for column in ("line", "written", "mark")
        )
        return blocks.Table(blocks.build_cells(*header), tuple(map(build_row, lines)), "rll")

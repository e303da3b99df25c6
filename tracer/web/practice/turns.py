"""One turn of practice: marking or revealing an answer, and listing the blanks that follow."""

import re
from typing import Any

from msgspec import Struct

from tracer.api.check import Marker, Report
from tracer.document.blocks import Document, Step
from tracer.document.writers.html import article
from tracer.errors import TracerError
from tracer.formula.quantities import Quantity
from tracer.marking.results import RULES, Line, Marks
from tracer.rendering.answer_key import format_answer_key, iter_key_entries
from tracer.rendering.derivation import Derivation
from tracer.rendering.notation import Notation
from tracer.web.errors import format_error
from tracer.web.labels import replace_flags
from tracer.web.practice.prompts import describe_blank, index_key_entries
from tracer.web.problem import Problem

_MAX_OPEN_BLANKS = 6
_MAX_COMBINATION = re.compile(r"MaxCombination\((R\d+)\)")


class PracticeRequest(Struct, frozen=True):
    problem: Problem
    done: list[str] = []
    """The correct lines so far. The page stores them, since the server is stateless."""
    name: str | None = None
    """The blank being answered; empty for a rule."""
    answer: str = ""
    reveal: bool = False


def process_request(request: PracticeRequest, lang: str) -> dict[str, Any]:
    """Return the verdict on the answer in `request`, and the open blanks after it.

    A request with no answer gets the problem's statement instead of a verdict.
    """
    problem, raw_options = request.problem, request.problem.build_options(lang) | {"detail": "full"}
    marker = Marker(problem.algorithm, problem.build_grid(), **raw_options)
    lines = [" ".join(line.split()) for text in request.done for line in text.splitlines()]
    if request.name is None:
        reply = {"statement": _render_statement(problem, lang)}
    elif request.reveal:
        reply = _reveal_answer(marker, lines, request.name)
    else:
        reply = _mark_answer(marker, lines, request.name, " ".join(request.answer.split()))
    marks = _mark_lines(marker, [*lines, *reply.get("line", "").splitlines()]).marks
    return {**reply, "blanks": _list_open_blanks(marks, lang), "left": len(marks.not_attempted)}


def _render_statement(problem: Problem, lang: str) -> str:
    steps = tuple(
        block
        for block in problem.solve(lang, detail="brief").document().blocks
        if isinstance(block, Step) and block.kind in ("problem", "given")
    )
    return replace_flags(article(Document("", lang, steps)), lang, problem.join_cells())


def _mark_lines(marker: Marker, lines: list[str]) -> Report:
    return marker.mark_text("\n".join(lines)) if lines else marker.mark_unanswered("")


def _mark_new_line(marker: Marker, lines: list[str], text: str) -> tuple[Report, Line | None]:
    report = marker.mark_text("\n".join([*lines, text]))
    new_lines = [line for line in report.lines if line.number == len(lines) + 1]
    return report, new_lines[0] if len(new_lines) == 1 and new_lines[0].verdict != "prose" else None


def _mark_answer(marker: Marker, lines: list[str], name: str, answer: str) -> dict[str, str]:
    answer = answer.removeprefix("=").strip()
    # Solutions write max_combination as its values, and the key as their count. Either is right.
    rule_label = _MAX_COMBINATION.fullmatch(name) if re.match(r"\W*[^\W\d]", answer) else None
    text = f"{rule_label[1] if rule_label else name} = {answer}" if name else answer
    try:
        report, line = _mark_new_line(marker, lines, text)
    except TracerError as error:
        cause = error.arguments.get("error")
        hint_error = cause if isinstance(cause, TracerError) else TracerError("web.unread")
        return {"hint": format_error(hint_error, marker.render_options.lang)}
    formatter = report.get_formatter(hint=True)
    translate = formatter.translator.format_plain
    if line is None or line.reason:
        return {"hint": formatter.format_reason(line) if line else translate("web.unread")}
    if line.is_credited and rule_label:
        count_line = _reveal_answer(marker, [*lines, text], name).get("line", "")
        return {"line": f"{text}\n{count_line}".strip()}
    if line.is_credited:
        is_new = report.marks.earned > _mark_lines(marker, lines).marks.earned
        return {"line": text} if is_new else {"hint": translate("web.not_asked")}
    hints = [translate("web.not_right")]
    if line.link:
        hints.append(translate("marking.link_breaks", number=line.link[0], text=line.link[1]))
    return {"hint": " ".join([*hints, *formatter.format_diagnosis(line)])}


def _reveal_answer(marker: Marker, lines: list[str], name: str) -> dict[str, str]:
    """Return the line for the blank `name`, in the run that follows the student's choices."""
    report = _mark_lines(marker, lines)
    marks, formatter = report.marks, report.get_formatter()
    if not name:
        rules = [step.text for step in marks.not_attempted if step.symbol == RULES]
        return {"line": rules[0]} if rules else {}
    assert marks.run
    log, render_options = marks.run.log, formatter.render_options
    key_lines = format_answer_key(log, render_options).removesuffix("\n").split("\n")
    for entry, text in zip(iter_key_entries(log), key_lines, strict=True):
        if str(entry.name) != name:
            continue
        if not isinstance(entry, Quantity):
            return {"line": text}
        equation = Derivation(
            render_options.create_rounding_plan(log), Notation(render_options), formatter.translator
        ).build_equation(entry)
        return {"line": text, "working": article(Document("", render_options.lang, (equation,)))}
    return {}


def _list_open_blanks(marks: Marks, lang: str) -> list[dict[str, Any]]:
    """Return the next blanks of `marks`, up to a decision, which later names would reveal."""
    assert marks.run
    entries, blanks = index_key_entries(marks.run.log), []
    for step in marks.not_attempted[:_MAX_OPEN_BLANKS]:
        blanks.append(describe_blank(marks.run, entries[step.text], lang))
        if not isinstance(entries[step.text], Quantity):
            break
    return blanks

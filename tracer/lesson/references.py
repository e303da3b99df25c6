"""Citations such as `{{ Gain(S, Gió) }}`, formatted as the solution prints the value."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from decimal import Decimal

from msgspec import Struct

from tracer.document import blocks
from tracer.document.math import nodes as math_nodes
from tracer.document.math.tex import escape_tex, format_tex
from tracer.errors import TracerError
from tracer.formula.names import Answer, Premise, Rule, SetFamily, SetValue
from tracer.formula.quantities import Quantity
from tracer.formula.rounding import RoundingPlan
from tracer.lesson.executor import CommandRun
from tracer.lesson.syntax import CITATION_PATTERN
from tracer.rendering.context import RenderContext
from tracer.table.conditions import Condition

_CITATION_FIELDS = re.compile(
    r"\s*(?:([\w.-]+)\s*:)?\s*(?:(decimal|percent|exact)\s+)?(.*?)\s*", re.DOTALL
)


class Citation(Struct, frozen=True):
    """A parsed citation, such as `{{ homework: decimal P(Có) }}`."""

    block: str | None
    form: str | None
    name: str


def parse_citation(text: str) -> Citation:
    match = _CITATION_FIELDS.fullmatch(text)
    assert match
    return Citation(match[1], match[2], " ".join(match[3].split()))


def format_citation(runs: Sequence[CommandRun], citation: Citation) -> blocks.Line:
    """Format `citation` from the first of `runs` that has its name. An exact name has priority."""
    exact_runs = [run for run in runs if citation.name in iter(run.result)]
    first_run, *other_runs = exact_runs or runs
    try:
        return _format_value(first_run, citation)
    except TracerError:
        for run in other_runs:
            with suppress(TracerError):
                return _format_value(run, citation)
        raise


def _format_value(run: CommandRun, citation: Citation) -> blocks.Line:
    context = run.context
    if citation.name in context.rules:
        value: Quantity | Answer = context.rules[citation.name]
    elif citation.name in ("Rows", "Rules"):
        value = context.table.size if citation.name == "Rows" else len(context.rules)
    else:
        value = run.result[citation.name]
    if isinstance(value, Quantity):
        return _format_quantity(context, value, citation.form)
    if citation.form:
        raise TracerError("lessons.not_a_number", word=citation.name, form=citation.form)
    return _format_answer(context, value)


def expand_tex_citations(formula: str, resolve_citation: Callable[[str], blocks.Line]) -> str:
    """Replace each citation in `formula` with the TeX for the result of `resolve_citation`.

    TeX also uses double braces, so a citation must be padded with spaces or have a recognizable
    name.
    """

    def replace_citation(match: re.Match[str]) -> str:
        if not re.fullmatch(r" [^\\]+ |[\w .:-]*[A-Z]\w*\([^\\]*\)|Accuracy|Rows|Rules", match[1]):
            return match[0]
        parts = (
            format_tex(part)
            if isinstance(part, math_nodes.Math)
            else _convert_to_tex(blocks.format_plain_text((part,)))
            for part in resolve_citation(match[1])
        )
        return f"{{{''.join(parts)}}}"

    return re.sub(CITATION_PATTERN, replace_citation, formula)


def _convert_to_tex(text: str) -> str:
    is_number = re.fullmatch(r"−?\d+([.,]\d+)?", text)
    return format_tex(math_nodes.Numeral(text)) if is_number else rf"\text{{{escape_tex(text)}}}"


def _format_quantity(context: RenderContext, quantity: Quantity, form: str | None) -> blocks.Line:
    if form == "percent":
        ratio = (
            context.rounding_plan.get_display_value(quantity)
            if context.render_options.digits > 1
            else _round_exact_value(quantity, 2)
        )
        percentage = ratio.scaleb(2).normalize()
        return (
            context.render_options.apply_decimal_separator(f"{percentage:f}").replace(
                "-", math_nodes.MINUS
            )
            + "%",
        )
    if form == "exact":
        math = context.notation.format_number(
            _round_exact_value(quantity, context.render_options.digits + 1)
        )
    elif form == "decimal":
        math = context.notation.format_number(context.rounding_plan.get_display_value(quantity))
    else:
        math = context.create_derivation().format_operand(quantity)
    return (math.digits if isinstance(math, math_nodes.Numeral) else math,)


def _round_exact_value(quantity: Quantity, digits: int) -> Decimal:
    """Round `quantity` once to `digits` decimals, without rounding intermediate values."""
    return RoundingPlan(False, digits, []).get_display_value(quantity)


def _format_answer(context: RenderContext, answer: Answer) -> blocks.Line:
    match answer:
        case Rule():
            return context.format_rule(answer)
        case Premise(conditions):
            return context.format_conditions(conditions)
        case Condition():
            return context.format_conditions([answer])
        case SetValue(members):
            return ("{" + ", ".join(map(str, members)) + "}",)
        case SetFamily(sets):
            return (
                ", ".join(
                    blocks.format_plain_text(_format_answer(context, member_set))
                    for member_set in sets
                ),
            )
    return ("?" if answer is None else str(answer),)

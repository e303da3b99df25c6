"""The summary table: one row per variant, with as many answers as fit the page width."""

import re
from collections.abc import Mapping, Sequence
from itertools import zip_longest

from tracer.document import blocks as blocks
from tracer.event_log.events import Choice, Conclusion, Log
from tracer.formula.names import Premise, Rule, format_answer
from tracer.formula.quantities import Quantity
from tracer.rendering.answer_key import format_key_value, iter_key_entries
from tracer.rendering.context import RenderContext
from tracer.rendering.options import RenderOptions
from tracer.rendering.solution import select_title_key
from tracer.rendering.translator import Translator
from tracer.table.conditions import Condition

_PAGE_WIDTH, _PADDING = 92, 3
"""The maximum width of the table, and the padding of each column, in characters."""
Column = list[blocks.Line]
"""A column of the summary table: its heading, then a cell for each variant."""


def build_summary(
    logs_by_variant: Mapping[str, Sequence[Log]], render_options: RenderOptions
) -> blocks.Document:
    """Build the table of the main answers in `logs_by_variant`, for a quick comparison."""
    translate = Translator(render_options.lang, render_options.wording)
    questions = list(zip(*logs_by_variant.values(), strict=True))
    labels = [f"{number}. " if questions[1:] else "" for number, _ in enumerate(questions, 1)]
    candidate_columns = [
        _build_columns(*pair, render_options) for pair in zip(labels, questions, strict=True)
    ]
    variant_column = list(
        blocks.build_cells(translate("exercises.variant_heading"), *logs_by_variant)
    )
    available_width = _PAGE_WIDTH - _measure_width(variant_column)
    selected_columns: list[list[Column]] = [[] for _ in questions]
    # Select columns round-robin across the questions, in order of priority.
    for rank, columns in enumerate(zip_longest(*candidate_columns)):
        for question_columns, column in zip(selected_columns, columns, strict=True):
            if column and (not rank or _measure_width(column) <= available_width):
                question_columns.append(column)
                available_width -= _measure_width(column)
    header, *rows = zip(
        variant_column,
        *(column for question_columns in selected_columns for column in question_columns),
        strict=True,
    )
    titles = (translate.format_plain(select_title_key(logs[0])) for logs in questions)
    caption = "; ".join(label + title for label, title in zip(labels, titles, strict=True))
    table = blocks.Table(header, tuple(map(blocks.TableRow, rows)), "", (caption,))
    return blocks.Document(
        translate.format_plain("exercises.summary_title"),
        render_options.lang,
        (table,),
        templates=render_options.template,
    )


def _measure_width(column: Column) -> int:
    return max(len(blocks.format_plain_text(cell)) for cell in column) + _PADDING


def _build_columns(label: str, logs: Sequence[Log], render_options: RenderOptions) -> list[Column]:
    answers = [_collect_main_answers(RenderContext(log, render_options)) for log in logs]
    return [
        [
            (label + re.sub(r"^Class\((.*)\)", r"\1", name),),
            *(variant_answers[name] for variant_answers in answers),
        ]
        for name in answers[0]
        if all(name in variant_answers for variant_answers in answers)
    ]


def _collect_main_answers(context: RenderContext) -> dict[str, blocks.Line]:
    """Return the main answers of `context` by name, the most informative first.

    These are each object's prediction, the first decision, the rule count and the other results.
    """
    log = context.log
    conclusions = log.filter_events(Conclusion)
    results = {
        entry.key: _format_quantity(context, entry)
        for entry in iter_key_entries(log)
        if isinstance(entry, Quantity) and entry.quantity_type.is_result
    }
    results |= {
        str(conclusion.name): blocks.build_line(_format_answer(context, conclusion.answer))
        for conclusion in conclusions
        if conclusion.name
    }
    suffixes = tuple(f"({instance.label})" for instance in context.table.objects)
    answers = {name: results[name] for name in sorted(results) if name.endswith(suffixes)}
    decisions = [
        choice for choice in log.filter_events(Choice) if choice.is_in_key
    ] or log.filter_events(Choice)
    for first_choice in decisions[:1]:
        winner = next(
            candidate
            for candidate in first_choice.candidates
            if candidate.answer == first_choice.chosen
        )
        score = (
            [" (", _format_quantity(context, log[winner.quantity]), ")"] if winner.quantity else []
        )
        answers[str(first_choice.name)] = blocks.build_line(
            _format_answer(context, first_choice.chosen), score
        )
    if rule_count := sum(isinstance(conclusion.answer, Rule) for conclusion in conclusions):
        answers[context.translate.format_plain("exercises.rules_heading")] = blocks.build_line(
            rule_count
        )
    # Later results come first, since they are derived from the earlier ones.
    return answers | {name: results[name] for name in reversed(results) if name not in answers}


def _format_quantity(context: RenderContext, quantity: Quantity) -> blocks.Line:
    key_text = format_key_value(quantity, context.rounding_plan, context.render_options)
    return blocks.build_line(
        context.render_options.format_decimal(context.rounding_plan.get_display_value(quantity))
        if "/" in key_text
        else key_text
    )


def _format_answer(context: RenderContext, answer: object) -> object:
    if isinstance(answer, Premise):
        return context.format_conditions(answer.conditions)
    if isinstance(answer, Condition):
        return context.format_conditions((answer,))
    return answer if isinstance(answer, str) else format_answer(answer)

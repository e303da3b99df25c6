"""A score as text, and the section of a report that explains it."""

from collections.abc import Callable, Iterator
from decimal import Decimal
from fractions import Fraction
from typing import get_args

from tracer.document import blocks
from tracer.marking.results import RULES, Cause, Marks, Part, Step, Verdict, sum_weights
from tracer.rendering.options import RenderOptions
from tracer.rendering.translator import Translator, join_inlines

COUNTED_VERDICTS: tuple[Verdict, ...] = ("right", "follows", "wrong", "unread")
_MAX_NAMES = 8


class ScoreFormatter:
    def __init__(self, render_options: RenderOptions, translator: Translator) -> None:
        self._render_options = render_options
        self._translator = translator

    def format_number(self, value: float | Fraction) -> str:
        """Return `value` with at most two decimals."""
        return self._render_options.apply_decimal_separator(
            f"{Decimal(f'{float(value):.2f}').normalize():f}"
        )

    def format_range(self, minimum: float, maximum: float) -> str:
        """Return `minimum`–`maximum`, or one number if they are equal."""
        return "–".join(dict.fromkeys(map(self.format_number, (minimum, maximum))))

    def format_score(self, marks: Marks) -> str:
        """Return the score of `marks`: a number, or a range that is labelled as provisional."""
        score = self.format_range(marks.score, marks.score_max)
        if marks.is_provisional:
            return self._translator.format_plain("marking.provisional_range", score=score)
        return score

    def build_blocks(
        self, marks: Marks, hint: bool, format_cause: Callable[[Cause], str]
    ) -> Iterator[blocks.Block]:
        """Yield the score of `marks`, its parts and missing steps. `hint` hides secret names."""
        translate = self._translator
        score = translate(
            "marking.provisional_score" if marks.is_provisional else "marking.score",
            score=self.format_range(marks.score, marks.score_max),
        )
        sentences = [blocks.make_strong(score), self.describe_points(marks)]
        if counts := [
            translate(f"marking.count_{verdict}", count=count)
            for verdict in COUNTED_VERDICTS
            if (count := marks.count_verdict(verdict))
        ]:
            sentences.append(translate("marking.lines_written", counts=join_inlines(counts)))
        yield blocks.Paragraph(join_inlines(sentences, " "))
        yield from self.build_loss_blocks(marks, hint, format_cause)

    def build_loss_blocks(
        self, marks: Marks, hint: bool, format_cause: Callable[[Cause], str], scale: float = 1
    ) -> Iterator[blocks.Block]:
        """Yield the deductions of `marks`, multiplied by `scale`, and its missing steps."""
        translate = self._translator
        for deduction in marks.deductions:
            points = self.format_number(deduction.weight * scale)
            cause = format_cause(deduction.cause)
            yield blocks.Paragraph(translate("marking.deduction", points=points, cause=cause))
        for key, steps in (("pending", marks.pending), ("not_attempted", marks.not_attempted)):
            if steps:
                yield blocks.Paragraph(translate(f"marking.{key}", count=len(steps)))
                yield self._build_step_list(steps, hint)

    def describe_points(self, marks: Marks) -> blocks.Line:
        """Return a sentence on the points of each part of `marks`, or on its `--ask` weights."""

        def describe_steps(key: str, steps: list[Step]) -> blocks.Line:
            earned = sum_weights(step for step in steps if step.state == "earned")
            return self._translator(
                f"marking.{key}",
                earned=self.format_number(earned),
                total=self.format_number(sum_weights(steps)),
            )

        parts = [
            describe_steps(f"points_{part}", steps)
            for part in get_args(Part)
            if (steps := [step for step in marks.steps if step.part == part])
        ]
        return join_inlines(parts, " ") if parts else describe_steps("points", list(marks.steps))

    def _build_step_list(self, steps: list[Step], hint: bool) -> blocks.List:
        """Return a list of `steps` with one item for each symbol."""
        names_by_symbol: dict[str, list[str | None]] = {}
        for step in steps:
            is_hidden = step.symbol == RULES or (hint and step.is_secret)
            names_by_symbol.setdefault(step.symbol, []).append(None if is_hidden else step.text)
        items = []
        for symbol, names in names_by_symbol.items():
            labels: list[object] = [*[name for name in names if name][:_MAX_NAMES]]
            if count := len(names) - len(labels):
                key = "rules_left" if symbol == RULES else "more_steps" if labels else "steps_left"
                labels.append(self._translator(f"marking.{key}", count=count, symbol=symbol))
            items.append((blocks.Paragraph(join_inlines(labels, "; ")),))
        return blocks.List(tuple(items))

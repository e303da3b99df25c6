"""Lines that were passed over as prose, and that may hold a step which the submission lacks.

Such a line is reported as unread, so that a step is never "not attempted" only because the reader
did not recognize its wording.
"""

import re
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec import structs

from tracer.errors import TracerError
from tracer.formula.names import Name
from tracer.marking.equivalence import get_subset
from tracer.marking.matching.decisions import (
    MAX_SENTENCE_LENGTH,
    group_cues,
    list_free_mentions,
    opens_case,
)
from tracer.marking.matching.lexicon import Entity, fold_phrase
from tracer.marking.matching.notation import Notation
from tracer.marking.matching.rule_reader import ARROW
from tracer.marking.results import Line, Step
from tracer.marking.runs import Run
from tracer.table.conditions import Condition, Subset

_FIGURE = re.compile(
    r"(?<![\w.,/])(?:(\d{1,9})\)?/\(?([1-9]\d{0,8})|(\d{1,9}(?:[.,]\d{1,12})?) ?%"
    r"|(\d{0,9}[.,]\d{1,12}))(?![\d/]|[.,]\d)"
)
_STROKE = re.compile(r"[/\\|│├└─→]|[-=]>")
_DECISION_CUES = frozenset({"consequence", "classify", "choose", "extreme", "greater", "modal"})
_MAX_SUGGESTIONS, _MAX_LINES_PER_KIND = 3, 4
_MAX_MISSING_QUANTITIES = 500
_MIN_WEIGHT = 0.4


class Figure(NamedTuple):
    value: float
    tolerance: float
    """One unit in the last written decimal place; 0 for a fraction."""

    def is_close(self, value: float) -> bool:
        return abs(self.value - abs(value)) <= min(self.tolerance, 0.011) + 1e-9


class Omission(NamedTuple):
    """A line that may hold some missing steps."""

    line_index: int
    steps: tuple[Hashable, ...]
    """The likeliest first. With none, the line has a figure that fits no step."""


def flag_omissions(
    notation: Notation,
    run: Run,
    lines: Sequence[Line],
    steps: Mapping[Hashable, Step],
    ignored_texts: Collection[str],
) -> tuple[list[Line], set[Hashable]]:
    """Return `lines` with the prose that may hold a missing step as unread, and those `steps`.

    A line in `ignored_texts`, once folded, stays prose.
    """
    missing = {key: step.text for key, step in steps.items() if step.state == "not attempted"}
    revised = list(lines)
    held_steps: set[Hashable] = set()
    if not missing or all(line.verdict == "prose" for line in lines):
        return revised, held_steps
    finder = _OmissionFinder(notation, run, lines, ignored_texts)
    omissions = list(finder.find_lines(missing))
    answers = [key for key, step in steps.items() if step.part == "answer"]
    is_flagged = any(omission.steps[0] in answers for omission in omissions if omission.steps)
    if not is_flagged and _lacks_only_answer(steps.values()):
        omissions += finder.find_closing_line(answers)
    for index, line_steps in omissions:
        held_steps.update(line_steps)
        if revised[index].verdict == "prose":
            names = [missing[step] for step in line_steps if isinstance(step, Name)]
            revised[index] = structs.replace(
                lines[index],
                verdict="unread",
                reason=TracerError("marking.may_hold_step"),
                candidates=tuple(names[:_MAX_SUGGESTIONS]),
                is_rule=bool(line_steps) and not names,
            )
    return revised, held_steps


def _lacks_only_answer(steps: Collection[Step]) -> bool:
    """Return whether `steps` have none of the final answer, and most of the working."""
    answers, working = (
        [step.state != "not attempted" for step in steps if step.part == part]
        for part in ("answer", "working")
    )
    return bool(answers) and not any(answers) and 2 * sum(working) > len(working)


def list_figures(text: str) -> Iterator[Figure]:
    """Yield the fractions, percentages and decimals in `text`, without their signs."""
    for numerator, denominator, percentage, decimal in _FIGURE.findall(text):
        if numerator:
            yield Figure(int(numerator) / int(denominator), 0)
        else:
            digits, scale = (percentage or decimal).replace(",", "."), 100 if percentage else 1
            yield Figure(float(digits) / scale, 10.0 ** -len(digits.partition(".")[2]) / scale)


def _is_test(entity: Entity) -> bool:
    """Return whether `entity` is an attribute or a threshold."""
    return entity.kind == "attribute" or getattr(entity.value, "relation", "") in ("<=", ">")


def _list_fractional_symbols(run: Run) -> set[str]:
    return {q.name.symbol for q in run.log.quantities.values() if not float(q).is_integer()}


class _OmissionFinder:
    def __init__(
        self, notation: Notation, run: Run, lines: Sequence[Line], ignored_texts: Collection[str]
    ) -> None:
        self._notation, self._finder, self._run = notation, notation.finder, run
        self._lines = lines
        claim_indices = [index for index, line in enumerate(lines) if line.verdict != "prose"]
        self._first_claim_index, self._last_claim_index = claim_indices[0], claim_indices[-1]
        self._prose = {
            index: line.text
            for index, line in enumerate(lines)
            if line.verdict == "prose"
            and len(line.text) <= MAX_SENTENCE_LENGTH
            and not (ignored_texts and fold_phrase(line.text) in ignored_texts)
            and not self._is_copied_row(line.text)
        }

    def _is_copied_row(self, text: str) -> bool:
        """Return whether `text` is a training row, with all its cells or with most of them."""
        cells = text.split(" | ") if " | " in text else re.split(r"[\s,;]+", text)
        if self._finder.match_training_row(cells)[0]:
            return True
        words = [m for m in self._finder.find_mentions(text) if m.weight > 0.05]
        return " | " in text and len(words) >= max(len(cells) - 1, 3) and "=" not in text

    def find_lines(self, missing: Collection[Hashable]) -> Iterator[Omission]:
        """Yield the lines that may hold steps in `missing`: figures, then answers, then rules."""
        if not self._prose:
            return
        quantities: dict[Name, float] = {}
        answers: dict[str, list[Name]] = {}
        for step in missing:
            if not isinstance(step, Name):
                continue
            if step.symbol in self._notation.answer_examples:
                answers.setdefault(step.symbol, []).append(step)
            elif len(quantities) < _MAX_MISSING_QUANTITIES and (
                quantity := self._run.find_logged(step)
            ):
                quantities[step] = float(quantity)
        yield from self._find_figures(quantities) if quantities else ()
        later = {i: text for i, text in self._prose.items() if i > self._first_claim_index}
        for steps in answers.values():
            indices = [i for i, text in later.items() if self._may_state_answer(text, steps)]
            yield from (Omission(i, tuple(steps)) for i in indices[-_MAX_LINES_PER_KIND:])
        if rules := tuple(step for step in missing if not isinstance(step, Name)):
            known_rules = filter(None, map(self._run.rules_by_premise.get, rules))
            branches = {c for rule in known_rules for c in rule.premise.conditions[-1:]}
            indices = [i for i, text in later.items() if self._may_state_rule(text, branches)]
            yield from (Omission(i, rules) for i in indices[-_MAX_LINES_PER_KIND:])

    def find_closing_line(self, steps: Sequence[Hashable]) -> Iterator[Omission]:
        """Yield the first statement after the last claim, which may give `steps` in any words."""
        for index, text in self._prose.items():
            if index > self._last_claim_index and not text.rstrip().endswith((":", "?")):
                yield Omission(index, tuple(steps))
                return

    def _find_figures(self, quantities: Mapping[Name, float]) -> Iterator[Omission]:
        """Yield the lines with a new figure that is one of `quantities`, or is of a measure."""
        claim_texts = (line.text for line in self._lines if line.verdict != "prose")
        known = {figure.value for text in claim_texts for figure in list_figures(text)}
        counts = [step for step, value in quantities.items() if value > 0 and self._is_count(step)]
        for index, text in self._prose.items():
            figures = [
                figure
                for figure in list_figures(text)
                if 0 < figure.value != 1 and not any(map(figure.is_close, known))
            ]
            steps = tuple(
                step
                for step, value in quantities.items()
                if any(f.tolerance < 0.05 and f.is_close(value) for f in figures)
            )
            if steps and (index > self._first_claim_index or self._names_measure(text)):
                yield Omission(index, steps)
            elif "=" in text:  # The reader has parsed it, and found it auxiliary.
                continue
            elif any(0 < f.tolerance < 0.05 for f in figures) and self._names_measure(text):
                yield Omission(index, ())
            elif index > self._first_claim_index and re.search(r"(?<![\w.])\d+\b(?!\.\d)", text):
                symbols = {e.value for w in self._finder.find_measures(text) for e in w.entities}
                if steps := tuple(step for step in counts if step.symbol in symbols):
                    yield Omission(index, steps)

    def _is_count(self, step: Name) -> bool:
        """Return whether every quantity with the symbol of `step` is an integer, as votes are."""
        return step.symbol not in self._run.get_cached(_list_fractional_symbols)

    def _names_measure(self, text: str) -> bool:
        measures = self._notation.main_measures
        return any(word.entities & measures for word in self._finder.find_measures(text))

    def _may_state_answer(self, text: str, steps: Sequence[Name]) -> bool:
        """Return whether `text` may answer one of `steps`, choices or findings of one symbol."""
        cues, symbol = group_cues(self._finder, text).keys(), steps[0].symbol
        is_question = "hypothesis" in cues and "consequence" not in cues
        if is_question or text.rstrip().endswith((":", "?")) or opens_case(self._finder, text):
            return False
        words = self._finder.find_measures(text)
        is_named = any(Entity("measure", symbol) in word.entities for word in words)
        mentions = list_free_mentions(self._finder, text)
        entities = {entity for mention in mentions for entity in mention.entities}
        if symbol == "Class":
            is_decided = is_named or cues & _DECISION_CUES or ARROW.search(text)
            class_count = sum(entity.kind == "class" for entity in entities)
            is_counted = "count" in cues and re.search(r"\d", text)
            is_listed = class_count > 1 and "or" in cues
            has_subject = class_count or Entity("target") in entities
            is_conclusion = "consequence" in cues and cues & {"modal", "classify"}
            return bool(is_decided and (has_subject or is_conclusion)) and not (
                is_counted or is_listed
            )
        nodes = {Subset(), *(get_subset(line.name) for line in self._lines if line.name)}
        choices = filter(None, (self._run.find_choice(s) for s in steps if get_subset(s) in nodes))
        best = {getattr(answer, "attribute", answer) for c in choices for answer in c.best}
        if symbol == "Split":
            named = {getattr(e.value, "attribute", e.value) for e in entities if _is_test(e)}
            is_chosen = cues & {"choose", "extreme"} and not cues & {"negation", "denial"}
            return bool(is_chosen and named and named <= best)
        return is_named and bool(re.search(r"[{=:]|\d, ?\d", text))

    def _may_state_rule(self, text: str, branches: Collection[Condition]) -> bool:
        """Return whether `text` may be a rule that ends in one of `branches`, or drawn leaves."""
        mentions = list_free_mentions(self._finder, text)
        classes = [mention for mention in mentions if mention.select_values("class", str)]
        if not classes or text.endswith(":") or re.search(r"\d[.,]\d\d|\| \d+ \| \d", text):
            return False
        cues = group_cues(self._finder, text, classes).keys()
        if "extreme" in cues:  # "Most rows are Yes" is a count.
            return False
        word_count = len(re.findall(r"[^\W\d]+", text))
        class_word_count = sum(len(text[m.start : m.end].split()) for m in classes)
        if word_count <= class_word_count and not re.search(r"[\d=]| \| ", text):
            return True
        has_branch = any(
            condition.attribute == branch.attribute
            and (condition.relation != "=" or condition.value in branch.values)
            for mention in mentions
            if mention.weight >= _MIN_WEIGHT and mention != classes[-1]
            for condition in mention.select_values("condition", Condition)
            for branch in branches
        )
        is_clear = any(m.weight >= _MIN_WEIGHT or m.end >= len(text) - 1 for m in classes)
        is_linked = cues & {"if", "then", "leaf", "pure"} or _STROKE.search(text)
        return bool(is_clear and is_linked and (has_branch or "leaf" in cues))

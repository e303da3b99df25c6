"""The required steps, their weights, and which of them a submission earns."""

import re
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from fractions import Fraction

from tracer.formula.names import Name
from tracer.marking.results import RULES, Line, Part, Step, StepSelector, StepState
from tracer.marking.rules import MarkingRules
from tracer.marking.runs import Run
from tracer.marking.scoring.blanks import Blank
from tracer.marking.scoring.implied import find_credited_steps

_TOTAL_POINTS = 10
_FIXED_POINTS: dict[Part, int] = {"decisions": 2, "answer": 3}
"""The working has the remaining points: 5, and those of a part that the exercise lacks."""
ScoredSteps = dict[Hashable, Step]
"""Steps by their identity, which is `Blank.step` for a required one."""


class Scheme:
    """The weights of steps: those of `--ask`, or else equal shares of each part's points."""

    def __init__(self, weights: Mapping[StepSelector, Fraction], rules: MarkingRules) -> None:
        self._weights = weights
        self._patterns = [key for key in reversed(list(weights)) if isinstance(key, re.Pattern)]
        self._rules = rules
        self.is_default = not weights

    def get_weight(self, name: Name | None) -> Fraction:
        """Return the weight that `--ask` gives the step `name`, or 1 under the default scheme."""
        if self.is_default:
            return Fraction(1)
        return self._weights.get(self._find_selector(name), Fraction(0))

    def _find_selector(self, name: Name | None) -> StepSelector:
        """Return `name` if it has a weight, else the last pattern that matches, else its symbol."""
        if name is None or name in self._weights:
            return name or RULES
        return next((key for key in self._patterns if key.fullmatch(str(name))), name.symbol)

    def select_required(self, blanks: Sequence[Blank]) -> list[Blank]:
        """Return the `blanks` that have a weight, and any other step that `--ask` names.

        A pattern requires optional steps only if it matches no others.
        """
        listed = {blank.name for blank in blanks}
        extra_names = [
            name for name in self._weights if isinstance(name, Name) and name not in listed
        ]
        all_blanks = [
            *blanks,
            *(Blank(name, str(name), "figure", False, name) for name in extra_names),
        ]
        weighted = [blank for blank in all_blanks if self.get_weight(blank.name)]
        if not self._patterns:
            return weighted
        selectors = {self._find_selector(blank.name) for blank in weighted if not blank.is_optional}
        patterns = selectors.intersection(self._patterns)
        return [
            blank
            for blank in weighted
            if not (blank.is_optional and self._find_selector(blank.name) in patterns)
        ]

    def find_implied_steps(self, run: Run, lines: Sequence[Line]) -> set[Hashable]:
        """Return the steps that `lines` earn without stating them."""
        implied: set[Hashable] = set(self._rules.find_implied_choices(run, lines))
        if self.is_default:  # A value that `--ask` requires must be stated.
            implied |= find_credited_steps(run, self._rules, lines)
        return implied

    def score_steps(self, run: Run, blanks: Sequence[Blank], lines: Sequence[Line]) -> ScoredSteps:
        """Return each required step in `blanks`, with its weight and its state under `lines`.

        A step stated twice is earned only if both lines are right. A wrong line that is not
        required adds a lost step.
        """
        required = self.select_required(blanks)
        if self.is_default:
            required = self._drop_optional(required, lines)
        states = self._find_states(run, required, lines, blanks)
        required_steps = {blank.step for blank in required}
        missing_rules = [
            blank.step for blank in required if blank.name is None and blank.step not in states
        ]
        parts = {blank.symbol: blank.part for blank in required}
        for index, line in enumerate(lines):
            is_extra = line.verdict == "wrong" and line.step not in required_steps
            if is_extra and self.get_weight(line.name):
                if line.name is None and missing_rules:  # It replaces a missing rule.
                    states[missing_rules.pop(0)] = "lost"
                else:
                    part = parts.get(line.name.symbol if line.name else RULES, "working")
                    required.append(Blank(line.name, line.text, "", False, index, part=part))
                    states[index] = "lost"
        shares = _compute_shares(required)
        return {
            blank.step: Step(
                blank.symbol,
                blank.text,
                shares[blank.part] if self.is_default else self.get_weight(blank.name),
                states.get(blank.step, "not attempted"),
                blank.is_secret,
                blank.part if self.is_default else None,
            )
            for blank in required
        }

    def _find_states(
        self, run: Run, required: Sequence[Blank], lines: Sequence[Line], blanks: Sequence[Blank]
    ) -> dict[Hashable, StepState]:
        """Return the state of each step that `lines` state, or imply for a `required` one."""
        states: dict[Hashable, StepState] = {}
        for line in lines:
            if line.step is not None and (line.verdict == "wrong" or line.step not in states):
                states[line.step] = "earned" if line.is_credited else "lost"
        if all(blank.step in states for blank in required):
            return states
        implied = self.find_implied_steps(run, lines)
        answer_steps = {blank.step for blank in blanks if blank.part == "answer"}
        if self.is_default and not any(_is_working(line, answer_steps) for line in lines):
            implied &= answer_steps
        return {**dict.fromkeys(implied, "earned"), **states}

    def _drop_optional(self, blanks: Sequence[Blank], lines: Sequence[Line]) -> list[Blank]:
        """Return `blanks` without the optional steps that `lines` do not state."""
        stated = {line.step for line in lines}
        steps_by_class: dict[object, set[Hashable]] = {}
        for blank in blanks:
            if blank.name and blank.symbol in self._rules.per_class_symbols:
                steps_by_class.setdefault(blank.name.arguments[-1], set()).add(blank.step)
        other_class_steps: set[Hashable] = set()
        if len(steps_by_class) == 2:
            other_class_steps = min(
                reversed(steps_by_class.values()), key=lambda steps: len(steps & stated)
            )
        return [
            blank
            for blank in blanks
            if blank.step in stated or not (blank.is_optional or blank.step in other_class_steps)
        ]


def _is_working(line: Line, answer_steps: set[Hashable]) -> bool:
    """Return whether `line` is graded, and shows more than one of `answer_steps` or a rule."""
    is_graded = line.is_credited or line.verdict == "wrong"
    return (
        is_graded
        and line.name is not None
        and (line.has_expression or line.step not in answer_steps)
    )


def _compute_shares(blanks: Sequence[Blank]) -> dict[Part, Fraction]:
    """Return the points of one step of each part in `blanks`. All the steps total 10."""
    step_counts = Counter(blank.part for blank in blanks)
    points = {part: value for part, value in _FIXED_POINTS.items() if part in step_counts}
    if "working" in step_counts:
        points["working"] = _TOTAL_POINTS - sum(points.values())
    return {
        part: Fraction(_TOTAL_POINTS * value, sum(points.values()) * step_counts[part])
        for part, value in points.items()
    }

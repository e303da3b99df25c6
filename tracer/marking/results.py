"""The results of marking. They hold no messages; `reporting` formats them."""

import re
from collections.abc import Hashable, Iterable
from fractions import Fraction
from typing import Literal

from msgspec import Struct

from tracer.errors import TracerError
from tracer.formula.names import Answer, Name
from tracer.formula.quantities import Quantity
from tracer.marking.runs import Run

Verdict = Literal["right", "follows", "wrong", "unread", "prose"]
Part = Literal["working", "decisions", "answer"]
StepState = Literal["earned", "lost", "pending", "not attempted"]
"""A step is `pending` if an unread line or a picture may hold it."""
StepSelector = Name | str | re.Pattern[str]
"""What `--ask` gives a weight to: one step, a symbol, or a pattern of names."""
RULES = "Rules"
"""The symbol of a step that is a rule, since a rule has no name."""


class Cause(Struct, frozen=True):
    """A faulty method that produces the student's answer: a catalogue key and its arguments."""

    key: str
    name: str = ""
    answer: str = ""


class StatementResult(Struct, frozen=True, kw_only=True):
    verdict: Verdict
    name: Name | None = None
    """The name that the line refers to; None for a rule or an unparsed line."""
    step: Hashable = None
    """The identity of the step that it attempts."""
    quantity: Quantity | None = None
    """For a numeric claim, the true quantity with its formula."""
    expected: tuple[Answer, ...] = ()
    """For a choice, a finding or a rule, the right answers."""
    is_rough: bool = False
    """Whether a right value differs from the rounded true value."""
    link: tuple[int, str] | None = None
    """The first link of a chain that is invalid: its position, from 1, and its text."""
    causes: tuple[Cause, ...] = ()
    """The likeliest first."""
    follows: tuple[str, ...] = ()
    """The names of the student's wrong values or choices that it depends on."""
    reason: TracerError | None = None
    """The error, if the verdict is `unread`."""
    candidates: tuple[str, ...] = ()
    """For an unread line, the names that it most likely has, the best first."""
    is_rule: bool = False
    """Whether an unread line has the form of a rule."""
    has_expression: bool = False
    """Whether a numeric claim shows arithmetic, and not only a number."""

    @property
    def nearest(self) -> str | None:
        return self.candidates[0] if self.candidates else None

    @property
    def is_credited(self) -> bool:
        return self.verdict in ("right", "follows")

    @property
    def is_fault(self) -> bool:
        return self.verdict in ("wrong", "unread")


class Line(StatementResult, frozen=True, kw_only=True):
    number: int
    text: str


class Step(Struct, frozen=True):
    """One required step, and whether the submission earned it."""

    symbol: str
    text: str
    """Its name; for a rule, the rule."""
    weight: Fraction
    state: StepState
    is_secret: bool
    """Whether its name reveals a decision."""
    part: Part | None = None
    """Its part of the default score; None under `--ask`."""


class Deduction(Struct, frozen=True):
    """The single charge for a faulty method that gives several lines."""

    cause: Cause
    weight: Fraction


class Marks(Struct, frozen=True):
    lines: tuple[Line, ...]
    steps: tuple[Step, ...]
    deductions: tuple[Deduction, ...] = ()
    pending_weight: Fraction = Fraction(0)
    """The most weight that the unread lines and the pictures could earn."""
    image_count: int = 0
    other_log_base: str | None = None
    """The `--log-base` that the lines use throughout, if it is not the exercise's."""
    run: Run | None = None
    """The run that follows the student's choices, whose steps these are."""

    @property
    def faults(self) -> list[Line]:
        """The lines that are wrong or unread."""
        return [line for line in self.lines if line.is_fault]

    @property
    def mistakes(self) -> list[Line]:
        return [line for line in self.lines if line.verdict == "wrong"]

    @property
    def unread_lines(self) -> list[Line]:
        return [line for line in self.lines if line.verdict == "unread"]

    @property
    def not_attempted(self) -> list[Step]:
        return [step for step in self.steps if step.state == "not attempted"]

    @property
    def pending(self) -> list[Step]:
        return [step for step in self.steps if step.state == "pending"]

    @property
    def has_graded_line(self) -> bool:
        return any(line.is_credited or line.verdict == "wrong" for line in self.lines)

    @property
    def is_provisional(self) -> bool:
        """Whether a line is unread, or a picture may hold a missing step."""
        return bool(self.unread_lines or self.pending)

    @property
    def status(self) -> Literal["final", "provisional"]:
        return "provisional" if self.is_provisional else "final"

    @property
    def earned(self) -> Fraction:
        earned = sum_weights(step for step in self.steps if step.state == "earned")
        return earned - sum_weights(self.deductions)

    @property
    def total(self) -> Fraction:
        return sum_weights(self.steps)

    @property
    def score(self) -> float:
        """The certain score out of 10."""
        return _compute_score(self.earned, self.total)

    @property
    def score_max(self) -> float:
        """The score out of 10 if everything that is unread is right."""
        return _compute_score(self.earned + self.pending_weight, self.total)

    def count_verdict(self, verdict: Verdict) -> int:
        return sum(line.verdict == verdict for line in self.lines)


def sum_weights(items: Iterable[Step | Deduction]) -> Fraction:
    return sum((item.weight for item in items), Fraction(0))


def _compute_score(earned: Fraction, total: Fraction) -> float:
    """Return `earned` over `total` out of 10, to two decimals. It is never rounded up to 10."""
    if earned == total:
        return 10.0 if total else 0.0
    return min(int(1000 * earned / total + Fraction(1, 2)), 999) / 100

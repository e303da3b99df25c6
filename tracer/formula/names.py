"""Names of quantities and decisions, and their answers, in the answer notation."""

from collections.abc import Iterator
from functools import lru_cache

from msgspec import Struct

from tracer.table.conditions import Condition, Subset, quote_text


class Label(Struct, frozen=True, tag="label"):
    """A generated name, such as X1 or R2, as distinct from users' text."""

    text: str

    def __str__(self) -> str:
        return self.text


class SetValue(Struct, frozen=True, tag="set"):
    """A set of row numbers, attributes or items: `{3, 7}`."""

    members: tuple[int | str, ...]

    def __str__(self) -> str:
        if str not in set(map(type, self.members)):  # Clusters may total millions of rows.
            return "{" + str(list(self.members))[1:-1] + "}"
        return "{" + ", ".join(map(format_answer, self.members)) + "}"

    __repr__ = __str__

    def __iter__(self) -> Iterator[int | str]:
        return iter(self.members)


Argument = str | int | Label | Condition | Subset | SetValue


class Name(Struct, frozen=True, omit_defaults=True):
    """The name of a quantity or decision: `Gain(S, Gió)`, `P(Gió=Nhẹ | Có)` or `Accuracy`."""

    symbol: str
    arguments: tuple[Argument, ...] = ()
    given: tuple[Argument, ...] = ()

    def __str__(self) -> str:
        if not self.arguments:
            return self.symbol
        given = " | " + ", ".join(map(format_answer, self.given)) if self.given else ""
        return f"{self.symbol}({', '.join(map(format_answer, self.arguments))}{given})"


class Premise(Struct, frozen=True, tag="premise"):
    """A conjunction of conditions: `A=v AND B=w`."""

    conditions: tuple[Condition, ...]

    def __str__(self) -> str:
        return " AND ".join(map(str, self.conditions)) or "TRUE"

    __repr__ = __str__


class Rule(Struct, frozen=True, tag="rule"):
    premise: Premise
    conclusion: Condition

    def __str__(self) -> str:
        return f"IF {self.premise} THEN {self.conclusion}"

    __repr__ = __str__


class SetFamily(Struct, frozen=True, tag="sets", omit_defaults=True):
    """A family of sets: `{A, B}; {B, C}`. A family with no sets is `∅`."""

    sets: tuple[SetValue, ...]
    counts: tuple[int, ...] = ()
    """If not empty, how often each set occurs: `{A, B}:2; {B, C}:1`."""

    def __str__(self) -> str:
        if self.counts:
            return "; ".join(map("{}:{}".format, self.sets, self.counts, strict=True))
        return "; ".join(map(str, self.sets)) or "∅"

    __repr__ = __str__

    def __iter__(self) -> Iterator[SetValue]:
        return iter(self.sets)


class SetRule(Struct, frozen=True, tag="set-rule"):
    """A rule that concludes a set, as an association rule does: `IF {a} THEN {b, c}`."""

    premise: SetValue
    conclusion: SetValue

    def __str__(self) -> str:
        return f"IF {self.premise} THEN {self.conclusion}"

    __repr__ = __str__


Answer = str | int | Label | Condition | Premise | Rule | SetRule | SetValue | SetFamily | None
"""The value of a decision or a finding. None is "no answer", written `?`."""


@lru_cache(maxsize=1024, typed=True)
def format_answer(answer: Argument | Answer) -> str:
    if answer is None:
        return "?"
    return quote_text(answer) if isinstance(answer, str) else str(answer)

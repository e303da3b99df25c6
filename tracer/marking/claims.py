"""The boundary between reading and grading: claims with definite names."""

from msgspec import Struct

from tracer.errors import TracerError
from tracer.formula.expressions import Formula
from tracer.formula.names import Answer, Label, Name, Rule, SetRule
from tracer.formula.quantities import QuantityType


class Link(Struct, frozen=True):
    """One expression in a chain of equalities. A leaf may be a `Quantity` that it refers to."""

    text: str
    formula: Formula
    position: int
    """Its position in the chain, from 1."""


class NumericClaim(Struct, frozen=True):
    """A chain `Gain(S, A) = expression = result`."""

    name: Name
    quantity_type: QuantityType
    links: tuple[Link, ...]


class AnswerClaim(Struct, frozen=True):
    """A choice or a finding, such as `Split(S) = A`."""

    name: Name
    answer: Answer


class RuleClaim(Struct, frozen=True):
    rule: Rule
    label: Label | None = None


class SetRuleClaim(Struct, frozen=True):
    """A verdict on a rule that concludes a set: it belongs to the result, or it does not."""

    rule: SetRule
    is_accepted: bool = True


class Prose(Struct, frozen=True):
    """Text with no claim."""


class Unread(Struct, frozen=True):
    """A line that looks like a claim, and that could not be parsed or identified."""

    reason: TracerError
    candidates: tuple[str, ...] = ()
    """The names that it most likely has, the best first."""
    is_rule: bool = False


class Unfilled(Struct, frozen=True):
    """A line of an answer sheet with no answer."""


Statement = NumericClaim | AnswerClaim | RuleClaim | SetRuleClaim | Prose | Unread | Unfilled


class ParsedLine(Struct, frozen=True):
    """One statement with its line number and source text. Statements may share a line."""

    number: int
    text: str
    statement: Statement

"""`MarkingRules`: everything that marking needs from an algorithm beyond its event log."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

from msgspec import Struct

from tracer.event_log.events import Choice, Log
from tracer.event_log.recorder import Recorder
from tracer.formula.names import Answer, Name, Rule, SetRule
from tracer.formula.quantities import Definition, Quantity, QuantityType
from tracer.marking.claims import AnswerClaim, Statement
from tracer.marking.matching.notation import Notation
from tracer.marking.results import Line
from tracer.marking.runs import Run
from tracer.table.model import Table

StudentValue = Callable[[Name], Decimal | Answer]
"""Returns the student's value or answer for a name, or None."""
StudentChoice = tuple[Answer, int]
"""A candidate, and the index of the statement that shows that the student chose it."""
Learner = Callable[[Table, Any, Recorder], Any]
ClaimRelabeler = Callable[[Sequence[Statement], Run, Sequence[Run]], Sequence[Statement]]


class FaultyMethod(Struct, frozen=True):
    """A typical wrong formula for the quantities of one family."""

    family: QuantityType
    key: str
    """The catalogue key of its description."""
    define: Definition
    """Takes the family's arguments. Returns a formula, a list of variants, or None."""


class FaultyMethods(list[FaultyMethod]):
    """The faulty methods of one module, in order of declaration."""

    def register(self, family: QuantityType, key: str) -> Callable[[Definition], Definition]:
        """Return a decorator that adds a faulty method of `family`, described under `key`."""

        def add_method(define: Definition) -> Definition:
            self.append(FaultyMethod(family, key, define))
            return define

        return add_method


class ChoiceEvidence(Struct):
    """The claims from which a choice that the student did not state is inferred."""

    answers: Mapping[int, AnswerClaim]
    rules: Mapping[int, Rule]
    follows_answers: bool
    """Whether the run must reach the choices in `answers`, even through wrong splits."""
    choices: dict[Name, StudentChoice] = {}
    """The student's choices that have been identified so far."""
    alternatives: list[tuple[Name, Answer]] = []
    """Other candidates that fit `rules` equally well."""


class MarkingRules(Struct, frozen=True, eq=False, kw_only=True):
    """The marking rules of one algorithm. A hook's `Any` parameter is the algorithm's model."""

    faulty_methods: Sequence[FaultyMethod] = ()
    extra_families: tuple[QuantityType, ...] = ()
    """Quantities that students compute and the solution omits, such as P(X | c)."""
    product_families: frozenset[QuantityType] = frozenset()
    """Products of probabilities. Their factors may be rounded to two decimals, and they need
    three decimals or two significant digits themselves."""
    optional_families: frozenset[QuantityType] = frozenset()
    """Steps beyond the answer, which count only if written or required by `--ask`."""
    find_optional_names: Callable[[Log], set[Name]] = lambda log: set()
    """Returns other steps that count only if written or required by `--ask`."""
    optional_if_unused: frozenset[QuantityType] = frozenset()
    """Steps that are optional if no later step uses them: likelihoods that no instance needs."""
    per_class_symbols: tuple[str, ...] = ()
    """Symbols whose last argument is the positive class. Of two classes, only one is required."""
    list_unlogged_steps: Callable[[Run], Iterable[Name]] = lambda run: ()
    """Returns the quantities outside the answer key that `--ask` can require by their symbol."""
    upper_bounds: Mapping[QuantityType, Callable[..., float]] = {}
    """The maximum of a value, as a function of the quantity's arguments."""
    alternative_formulas: Mapping[QuantityType, Definition] = {}
    """Another formula for the same value, through one of `extra_families`."""
    symmetric_symbols: tuple[str, ...] = ()
    """Symbols of findings whose two arguments may be in either order."""

    notation: type[Notation] = Notation
    """How papers name the algorithm's quantities and decisions."""
    relabel_claims: ClaimRelabeler = lambda statements, run, other_runs: statements
    """Returns the statements with the student's own labels replaced by those of a run."""

    find_unlogged_answer: Callable[[Name], Answer] = lambda name: None
    """Returns the answer to a finding that the solution omits as trivial, such as an empty list."""
    diagnose_answer: Callable[[Any, Name, Answer], str | None] = lambda model, name, answer: None
    """Returns the catalogue key of the cause of a wrong choice, finding or `SetRule`."""
    derive_answer: Callable[[Any, Name, StudentValue], Answer] = lambda model, name, get: None
    """Returns the choice or finding that follows from the student's earlier lines."""
    derive_acceptance: Callable[[Any, SetRule, StudentValue], bool | None] = lambda *_: None
    """Returns whether the student's earlier lines put a rule that concludes a set in the result."""
    replay_training: Callable[[Any, Mapping[str, Fraction]], Mapping[str, Fraction]] | None = None
    """Returns each value as computed from the student's earlier values, by key."""
    build_permissive_learner: Callable[[Mapping[Name, Answer]], Learner] | None = None
    """Returns a `learn` function that accepts choices that the algorithm would never offer."""
    infer_choice: Callable[[Choice, Run, ChoiceEvidence], StudentChoice | None] | None = None
    """Returns the candidate that the student's rules or later choices imply."""

    find_implied_choices: Callable[[Run, Sequence[Line]], Iterable[Name]] = lambda run, lines: ()
    """Returns the unstated choices that correct lines imply."""
    find_implied_steps: Callable[[Run, set[Hashable]], Iterable[Name | Quantity]] | None = None
    """Yields more steps that the earned steps imply. A `Quantity` also credits its inputs."""

    def get_faulty_methods(self, family: QuantityType) -> list[FaultyMethod]:
        return [method for method in self.faulty_methods if method.family is family]


DEFAULT_RULES = MarkingRules()

"""One run of an algorithm, with its quantities, choices and findings indexed for lookup."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from msgspec import convert, structs

from tracer.algorithms.base import Algorithm
from tracer.errors import TracerError
from tracer.event_log.events import Choice, Finding, Log
from tracer.formula.names import Answer, Argument, Label, Name, Rule, SetRule
from tracer.formula.quantities import Quantity, QuantityType
from tracer.marking.equivalence import (
    get_canonical_key,
    get_condition_keys,
    get_subset,
    is_same_test,
)
from tracer.table.conditions import Condition, Subset
from tracer.table.row_subset import RowSubset

_MAX_CACHE_SIZE = 20_000
UNDEFINED_VALUE_ERRORS = (ArithmeticError, LookupError, ValueError, RecursionError, TracerError)
"""The errors that a formula may raise for arguments outside its domain.

A recurrence never reaches its base case from an index below it, as in Entry(0, 1, 3).
"""


class Run:
    def __init__(
        self,
        algorithm: Algorithm,
        model: Any,
        log: Log,
        offered: Mapping[Name, Sequence[Answer]] | None = None,
    ) -> None:
        self.algorithm = algorithm
        self.model = model
        self.offered = offered or {}
        """All the candidates at each choice."""
        self.log = log
        self.table = log.header.table
        self._cache: dict[Hashable, Any] = {}
        self._built: dict[tuple[QuantityType, Name], Quantity | None] = {}

    def get_cached[Result](self, function: Callable[..., Result], *args: Hashable) -> Result:
        """Return `function(self, *args)`, cached, since submissions repeat the same errors."""
        if (function, args) not in self._cache:
            if len(self._cache) > _MAX_CACHE_SIZE:
                self._cache.clear()
            self._cache[function, args] = function(self, *args)
        result: Result = self._cache[function, args]
        return result

    @cached_property
    def choices(self) -> list[Choice]:
        return self.log.filter_events(Choice)

    @cached_property
    def nodes(self) -> list[Subset]:
        """The subsets at which the algorithm makes a choice."""
        return list(
            dict.fromkeys(subset for choice in self.choices if (subset := get_subset(choice.name)))
        )

    @cached_property
    def rules(self) -> list[Rule]:
        findings = self.log.filter_events(Finding)
        return [
            finding.answer
            for finding in findings
            if not finding.name and isinstance(finding.answer, Rule)
        ]

    @cached_property
    def rules_by_premise(self) -> dict[Hashable, Rule]:
        """The rules, by the canonical keys of their premises."""
        return {get_canonical_key(rule.premise): rule for rule in self.rules}

    @cached_property
    def set_rule_keys(self) -> set[Hashable]:
        """The canonical keys of the rules that conclude a set."""
        answers = (finding.answer for finding in self.log.filter_events(Finding))
        return {get_canonical_key(answer) for answer in answers if isinstance(answer, SetRule)}

    @cached_property
    def findings(self) -> dict[Hashable, Finding]:
        return {
            get_canonical_key(finding.name): finding
            for finding in self.log.filter_events(Finding)
            if finding.name
        }

    def find_choice(self, name: Name) -> Choice | None:
        return self.log.choices.get(name) or self._choices.get(get_canonical_key(name))

    def rank_candidates(self, choice: Choice) -> list[Answer]:
        """Return all the candidates of `choice`, the best first."""
        direction = -1 if choice.prefers_largest else 1
        scored = [candidate for candidate in choice.candidates if candidate.quantity]
        scored.sort(key=lambda candidate: direction * float(self.log[candidate.quantity or ""]))
        others = self.offered.get(choice.name, ())
        return [choice.chosen, *choice.best, *(candidate.answer for candidate in scored), *others]

    def find_logged(self, name: Name) -> Quantity | None:
        """Return the logged quantity whose name is equivalent to `name`, or None."""
        match = (
            self.log.quantities.get(str(name))
            or self._quantities_by_key.get(get_canonical_key(name), [None])[0]
        )
        subset, test = get_subset(name), name.arguments[-1:]
        if match or subset is None or not isinstance(test[0], Condition):
            return match
        for quantity in self.log.quantities.values():  # Search for the complementary test.
            other = quantity.name.arguments[-1:]
            if structs.replace(name, arguments=(subset, *other)) == quantity.name and (
                isinstance(other[0], Condition)
                and is_same_test(other[0], test[0], self.table, subset)
            ):
                return quantity
        return None

    def find_by_path(self, name: Name) -> Quantity | None:
        """Return the logged quantity `name` whose subset has the same order of conditions."""
        if not (match := self.find_logged(name)):
            return None
        equivalents, path = (
            (match, *self._quantities_by_key[get_canonical_key(match.name)]),
            get_condition_keys(get_subset(name)),
        )
        return next(
            (
                quantity
                for quantity in equivalents
                if get_condition_keys(get_subset(quantity.name)) == path
            ),
            None,
        )

    def get_quantity(self, family: QuantityType, name: Name) -> Quantity | None:
        """Return the quantity `name`, from the log or newly built; None if it is undefined."""
        if (family, name) not in self._built:
            # Two families may share a name, as a likelihood and a density do. One of them applies.
            overloads = (
                candidate
                for candidate in self.algorithm.quantity_types
                if (candidate.symbol, candidate.parameters) == (family.symbol, family.parameters)
            )
            built = (
                self._build_quantity(candidate, name)
                for candidate in overloads
                if self.log.header.has_working
            )
            self._built[family, name] = self.find_logged(name) or next(filter(None, built), None)
        return self._built[family, name]

    def _build_quantity(self, family: QuantityType, name: Name) -> Quantity | None:
        try:
            quantity = Quantity(family, tuple(self._resolve_arguments(family, name)))
            return quantity if quantity.value is not None else None
        except UNDEFINED_VALUE_ERRORS:
            return None

    def get_rows(self, subset: Subset) -> RowSubset:
        """Return the rows of `subset`, derived from the algorithm's rows, which may be weighted."""
        if subset not in self.subsets:
            *path, last = subset.conditions
            self.subsets[subset] = self.get_rows(Subset(tuple(path))).select_where(last)
        return self.subsets[subset]

    @cached_property
    def subsets(self) -> dict[Subset, RowSubset]:
        arguments = (
            argument for quantity in self.log.quantities.values() for argument in quantity.arguments
        )
        logged = {
            argument.subset: argument for argument in arguments if isinstance(argument, RowSubset)
        }
        if Subset() not in logged:
            options = convert(self.log.header.options, self.algorithm.options)
            logged[Subset()] = self.algorithm.get_root_subset(self.table, options)
        return logged

    def _resolve_arguments(self, family: QuantityType, name: Name) -> Iterator[object]:
        name_arguments: Iterator[Argument] = iter((*name.arguments, *name.given))
        for kind in family.parameters:
            if kind == "model":
                yield self.model
            elif kind != "|":
                argument = next(name_arguments)
                if isinstance(argument, Subset):
                    rows = self.get_rows(argument)
                    if not rows.size and family.shown_as != "figure":
                        raise LookupError(name)
                    yield rows
                elif kind == "object" and isinstance(argument, Label):
                    yield {x.label: x for x in self.table.objects}[argument.text]
                else:
                    yield argument

    @cached_property
    def _quantities_by_key(self) -> dict[Hashable, list[Quantity]]:
        """The logged quantities, by the canonical keys of their names."""
        groups: dict[Hashable, list[Quantity]] = {}
        for quantity in self.log.quantities.values():
            groups.setdefault(get_canonical_key(quantity.name), []).append(quantity)
        return groups

    @cached_property
    def _choices(self) -> dict[Hashable, Choice]:
        return {get_canonical_key(choice.name): choice for choice in self.choices}

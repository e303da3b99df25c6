"""Verdicts on numeric claims: right, following from the student's earlier values, or wrong."""

import itertools
from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any

from msgspec import structs

from tracer.errors import TracerError
from tracer.formula import exact
from tracer.formula.expressions import Formula, Number, list_leaves
from tracer.formula.names import Name
from tracer.formula.quantities import Quantity
from tracer.marking.claims import Link, NumericClaim, Statement
from tracer.marking.decimals import evaluate_decimal, replace_leaves
from tracer.marking.diagnosis import causes
from tracer.marking.diagnosis.miscounts import MISCOUNT
from tracer.marking.equivalence import get_canonical_key
from tracer.marking.results import Cause, StatementResult, Verdict
from tracer.marking.rules import MarkingRules
from tracer.marking.runs import Run
from tracer.marking.tolerance.checker import (
    EvaluatedLink,
    Tolerance,
    ToleranceChecker,
    evaluate_link,
    evaluate_with,
    is_correctly_rounded,
    is_within_bounds,
)
from tracer.marking.tolerance.intervals import StudentValues, round_to_decimals

_MAX_DEPTH = 6
_MAX_DECIMALS = 30
"""The decimals kept of a value that `replay_training` receives."""
_MAX_DIAGNOSED = 100
"""The number of wrong values in one submission whose causes are searched for."""
Chain = tuple[EvaluatedLink, ...]
FrozenValues = frozenset[tuple[str, Decimal]]


class NumericGrader:
    def __init__(
        self,
        run: Run,
        statements: Sequence[Statement],
        tolerance: Tolerance,
    ) -> None:
        """Grade the numeric claims in `statements`, and store the verdicts in `results`."""
        self._run = run
        self._tolerance = tolerance
        self._rules = tolerance.rules
        self._wrong_count = 0
        self._claims = {
            index: claim
            for index, claim in enumerate(statements)
            if isinstance(claim, NumericClaim)
        }
        self._quantities = {
            index: run.get_quantity(claim.quantity_type, claim.name)
            for index, claim in self._claims.items()
        }
        self._indices = {
            quantity.key: index for index, quantity in self._quantities.items() if quantity
        }
        """The index of the last claim about each quantity."""
        self.results: dict[int, StatementResult] = {}
        log_order = {key: rank for rank, key in enumerate(run.log.quantities)}
        ranks = {
            index: log_order.get(quantity.key, -1) if quantity else -1
            for index, quantity in self._quantities.items()
        }
        for index in sorted(ranks, key=ranks.__getitem__):  # Inputs first, to limit recursion.
            self._grade_claim(index)
        diagnoses = {
            index: result.causes for index, result in self.results.items() if result.causes
        }
        for index, ranked in causes.rank_by_frequency(diagnoses).items():
            self.results[index] = structs.replace(self.results[index], causes=ranked)

    def get_student_value(self, key: str) -> tuple[Decimal, bool] | None:
        """Return the student's value for the quantity `key`, and whether it is right."""
        index = self._indices.get(key)
        if index is None:
            return None
        is_right = self._grade_claim(index).verdict == "right"
        return evaluate_decimal(self._claims[index].links[-1].formula), is_right

    def collect_inputs(self, quantity: Quantity) -> tuple[dict[str, Decimal], dict[str, Decimal]]:
        """Return the student's inputs to `quantity`: the right ones, and wrong ones in bounds."""
        correct: dict[str, Decimal] = {}
        wrong: dict[str, Decimal] = {}
        level, visited = quantity.inputs, set()
        for _ in range(_MAX_DEPTH):
            next_level = []
            for operand in level:
                if operand.key not in visited:
                    visited.add(operand.key)
                    if (submitted := self.get_student_value(operand.key)) is None:
                        next_level += operand.inputs
                    elif submitted[1] or is_within_bounds(operand, submitted[0], self._rules):
                        (correct if submitted[1] else wrong)[operand.key] = submitted[0]
            level = next_level
        return correct, wrong

    def _find_break(self, quantity: Quantity, chain: Chain, inputs: StudentValues) -> int | None:
        frozen_inputs = frozenset(inputs.items())
        return self._run.get_cached(_find_break, self._tolerance, quantity, chain, frozen_inputs)

    def _is_valid(self, quantity: Quantity, chain: Chain, inputs: StudentValues) -> bool:
        return self._find_break(quantity, chain, inputs) is None

    def _grade_claim(self, index: int) -> StatementResult:
        if index not in self.results:
            claim, quantity = self._claims[index], self._quantities[index]
            self.results[index] = StatementResult(
                verdict="right"
            )  # A placeholder for self-references.
            try:
                if quantity is None:
                    self.results[index] = self._grade_undefined(claim.name)
                else:
                    self.results[index] = self._grade_chain(quantity, claim.links)
            except TracerError as error:
                self.results[index] = StatementResult(
                    verdict="unread", name=claim.name, reason=error
                )
        return self.results[index]

    def _grade_undefined(self, name: Name) -> StatementResult:
        """Grade a value for `name`, which is undefined in the solution."""
        if get_canonical_key(name) not in self._run.findings:
            raise TracerError("marking.no_such_quantity", word=str(name))
        return StatementResult(verdict="wrong", name=name, step=name, expected=(None,))

    def _grade_chain(self, quantity: Quantity, links: Sequence[Link]) -> StatementResult:
        """Grade `links` against the true inputs of `quantity`, then against the student's."""
        run, rules = self._run, self._rules
        chain = self._evaluate_chain(links, quantity, {})
        result = StatementResult(
            verdict="right",
            name=quantity.name,
            step=quantity.name,
            quantity=quantity,
            has_expression=_has_expression(links),
        )
        is_valid = self._is_valid(quantity, chain, {})
        if is_valid and is_correctly_rounded(quantity, chain[-1]):
            return result
        approximate = structs.replace(result, is_rough=True)
        is_sibling = len(chain) == 1 and run.get_cached(
            causes.matches_sibling, rules, quantity, chain[0]
        )
        if is_valid and not is_sibling:
            return approximate
        correct, wrong = self.collect_inputs(quantity)
        if correct and self._is_valid(quantity, chain, correct):
            # The student's earlier right values support this result.
            value = evaluate_with(quantity, correct)
            if not is_sibling or round_to_decimals(value, 2) == chain[-1].value:
                return approximate
        inputs = {**correct, **wrong}
        sizes = causes.infer_subset_sizes(run, rules, quantity, wrong)
        recounts = ({**inputs, **subset_sizes} for subset_sizes in sizes)
        for values in itertools.chain((inputs, wrong), recounts) if wrong else ():
            if self._is_valid(quantity, self._evaluate_chain(links, quantity, values), values):
                return structs.replace(result, verdict="follows", follows=tuple(wrong))
        if other := self._grade_by_alternative(quantity, links):
            return structs.replace(other, name=result.name, step=result.step, quantity=quantity)
        if earlier_errors := self._find_training_errors(quantity, links):
            return structs.replace(result, verdict="follows", follows=earlier_errors)
        inputs = inputs if wrong else {}
        index = max(
            self._find_break(quantity, chain, {}) or 0,
            self._find_break(quantity, self._evaluate_chain(links, quantity, inputs), inputs) or 0,
        )
        self._wrong_count += 1
        arguments = (quantity, chain[index], frozenset(correct.items()), frozenset(wrong.items()))
        is_diagnosed = self._wrong_count <= _MAX_DIAGNOSED
        likely = run.get_cached(_diagnose_link, self._tolerance, *arguments) if is_diagnosed else ()
        if index and not _has_references(links[index - 1].formula):  # Its operands were right.
            likely = tuple(cause for cause in likely if cause.key not in causes.SETUP_CAUSE_KEYS)
        return structs.replace(
            result,
            verdict="wrong",
            link=(links[index].position, links[index].text) if len(links) > 1 else None,
            causes=likely or ((Cause("marking.cause_arithmetic"),) if index else ()),
        )

    def _grade_by_alternative(
        self, quantity: Quantity, links: Sequence[Link]
    ) -> StatementResult | None:
        """Grade `links` by the alternative formula, such as Score = P(X | c)·P(c), if it fits."""
        if quantity.quantity_type not in self._rules.alternative_formulas:
            return None
        alternative = self._run.get_cached(_build_alternative, self._rules, quantity)
        correct, wrong = self.collect_inputs(alternative)
        inputs = {**correct, **wrong}
        own_keys = {operand.key for operand in quantity.inputs}
        is_used = any(operand.key in inputs.keys() - own_keys for operand in alternative.inputs)
        chain = self._evaluate_chain(links, quantity, inputs)
        if not (is_used and self._is_valid(alternative, chain, inputs)):
            return None
        verdict: Verdict = "follows" if wrong else "right"
        return StatementResult(verdict=verdict, follows=tuple(wrong), is_rough=not wrong)

    @cached_property
    def _replayed_values(self) -> Mapping[str, Fraction]:
        """Each value as computed from the student's earlier ones, if the algorithm has a replay."""
        if not self._rules.replay_training:
            return {}
        submitted: dict[str, Fraction] = {}
        for key, index in self._indices.items():
            quantity, links = self._quantities[index], self._claims[index].links
            if quantity and links:
                value = evaluate_decimal(links[-1].formula)
                if is_within_bounds(quantity, value, self._rules):
                    submitted[key] = Fraction(round_to_decimals(value, _MAX_DECIMALS))
        return self._rules.replay_training(self._run.model, submitted)

    def _find_training_errors(self, quantity: Quantity, links: Sequence[Link]) -> tuple[str, ...]:
        """Return the earlier wrong values, latest first, if `links` match the replayed training."""
        if quantity.key not in self._replayed_values:
            return ()
        value = Number(self._replayed_values[quantity.key])
        replayed = Quantity(quantity.quantity_type, quantity.arguments, quantity.name, value)
        chain = tuple(
            _evaluate_cached(link.formula) for link in links if not _has_references(link.formula)
        )
        if not self._is_valid(replayed, chain, {}):
            return ()
        return tuple(
            key
            for key in itertools.takewhile(quantity.key.__ne__, self._replayed_values)
            if key in self._indices and self._grade_claim(self._indices[key]).verdict == "wrong"
        )[::-1]

    def _evaluate_chain(
        self, links: Sequence[Link], quantity: Quantity, inputs: StudentValues
    ) -> Chain:
        return tuple(self._substitute_references(link.formula, quantity, inputs) for link in links)

    def _substitute_references(
        self, formula: Formula, quantity: Quantity, inputs: StudentValues
    ) -> EvaluatedLink:
        """Evaluate `formula`, with each reference's value from `inputs` or else its true value."""

        def substitute_leaf(leaf: Any) -> Formula:
            if isinstance(leaf, Quantity):
                return Number(float(inputs.get(leaf.key, exact.convert_to_decimal(leaf.value))))
            return Number(leaf.literal) if isinstance(leaf, Number) else leaf

        if _has_references(formula):
            return evaluate_link(replace_leaves(formula, substitute_leaf))
        return _evaluate_cached(formula)


# The submissions of one class repeat many expressions.
_evaluate_cached = lru_cache(maxsize=8192)(evaluate_link)


def _has_expression(links: Sequence[Link]) -> bool:
    """Return whether `links` hold more than one number or one fraction."""
    return sum(len(list(list_leaves(link.formula))) for link in links) > 2


@lru_cache(maxsize=8192)
def _has_references(formula: Formula) -> bool:
    return any(isinstance(leaf, Quantity) for leaf in list_leaves(formula))


def _build_alternative(run: Run, rules: MarkingRules, quantity: Quantity) -> Quantity:
    formula = rules.alternative_formulas[quantity.quantity_type](*quantity.arguments)
    return Quantity(quantity.quantity_type, quantity.arguments, quantity.name, formula)


def _find_break(
    run: Run, tolerance: Tolerance, quantity: Quantity, chain: Chain, inputs: FrozenValues
) -> int | None:
    try:
        return ToleranceChecker(quantity, dict(inputs), tolerance).find_first_break(chain)
    except TracerError:  # The quantity is undefined for the student's inputs.
        return 0


def _diagnose_link(
    run: Run,
    tolerance: Tolerance,
    quantity: Quantity,
    link: EvaluatedLink,
    correct: FrozenValues,
    wrong: FrozenValues,
) -> tuple[Cause, ...]:
    """Return the likely causes of the wrong `link`, given its `correct` and `wrong` inputs."""
    true_value, literal = exact.convert_to_decimal(quantity.value), link.literal
    checker = ToleranceChecker(quantity, dict(wrong), tolerance)
    if literal is None and checker.has_correct_value(link):  # A wrong weight with no effect.
        if checker.has_masked_error(link):
            return (Cause("marking.cause_hidden"),)
        if checker.is_misweighted(link):
            return (MISCOUNT,)
    likely = causes.find_causes(run, tolerance.rules, quantity, link, dict(correct), dict(wrong))
    is_short = literal is not None and (not literal or not checker.has_enough_digits(literal))
    decimals = max(link.decimals, default=2 * (not literal))
    if is_short and literal == round_to_decimals(true_value, decimals):
        uncertain = (*causes.COUNT_CAUSES, causes.POSSIBLE_MISCOUNT)
        certain = [cause for cause in likely if cause not in uncertain]
        too_few_digits = Cause("marking.cause_few_digits")
        return (too_few_digits, *certain) if link.decimals else (*certain,) or (too_few_digits,)
    return likely

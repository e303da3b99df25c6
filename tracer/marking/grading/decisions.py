"""Verdicts on the choices, findings and rules of one submission, against one run."""

from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction

from msgspec import structs

from tracer.errors import TracerError
from tracer.event_log.events import Choice, Finding
from tracer.formula import exact
from tracer.formula.names import Answer, Name, Premise, Rule, SetValue, format_answer
from tracer.formula.rounding import count_decimal_places
from tracer.marking.claims import AnswerClaim, SetRuleClaim
from tracer.marking.equivalence import find_candidate, find_matching_rows, get_canonical_key
from tracer.marking.exercise import Exercise
from tracer.marking.grading.numeric import NumericGrader
from tracer.marking.results import RULES, Cause, StatementResult
from tracer.marking.runs import UNDEFINED_VALUE_ERRORS, Run
from tracer.marking.tolerance.checker import evaluate_with, is_within_bounds
from tracer.marking.tolerance.intervals import are_equal, round_and_truncate


class DecisionGrader:
    def __init__(
        self,
        exercise: Exercise,
        run: Run,
        numeric_grader: NumericGrader,
        answers: list[AnswerClaim],
    ) -> None:
        self._exercise = exercise
        self._run = run
        self._rules = exercise.rules
        self._numeric = numeric_grader
        self._answers = {get_canonical_key(claim.name): claim.answer for claim in answers}

    def grade_answer(self, claim: AnswerClaim) -> StatementResult | None:
        """Grade `claim`. Return None if the run has no such choice or finding."""
        run, name = self._run, claim.name
        choice = run.find_choice(name)
        if choice:
            offered = run.get_cached(Run.rank_candidates, choice)
            candidate = find_candidate(claim.answer, offered, run.table, choice.name, True)
            return self.grade_choice(choice, claim.answer if candidate is None else candidate)
        finding = self._find_finding(name)
        if name.symbol in self._rules.symmetric_symbols:
            swapped = structs.replace(name, arguments=name.arguments[::-1])
            finding = finding or run.findings.get(get_canonical_key(swapped))
            if finding is None and claim.answer == SetValue(()):
                return StatementResult(
                    verdict="right", name=name
                )  # The solution leaves such cells empty.
        if finding is None or finding.name is None:
            return None
        result = StatementResult(verdict="right", name=finding.name, step=finding.name)
        if get_canonical_key(finding.answer) == get_canonical_key(claim.answer):
            return result
        if derived := self._grade_derived(result, finding.name, claim.answer):
            return derived
        others = (
            Cause("marking.cause_other_measure", str(other.name))
            for other in run.findings.values()
            if other.name
            and other.name.arguments == name.arguments
            and get_canonical_key(other.answer) == get_canonical_key(claim.answer)
        )
        causes = (*self._diagnose_answer(finding.name, claim.answer), *others)
        return structs.replace(result, verdict="wrong", expected=(finding.answer,), causes=causes)

    def _find_finding(self, name: Name) -> Finding | None:
        if finding := self._run.findings.get(get_canonical_key(name)):
            return finding
        answer = self._rules.find_unlogged_answer(name)
        return None if answer is None else Finding(name, answer)

    def grade_choice(self, choice: Choice, answer: Answer) -> StatementResult:
        """Grade `answer` to `choice` by the true scores, and then by the student's."""
        result = StatementResult(verdict="right", name=choice.name, step=choice.name)
        if answer in choice.best or answer == self._exercise.teacher_choices.get(choice.name, self):
            return result
        if derived := self._grade_derived(result, choice.name, answer):
            return derived
        direction = 1 if choice.prefers_largest else -1
        scores, wrong_inputs = self._compute_student_scores(choice)
        causes = list(self._diagnose_answer(choice.name, answer))
        if answer in scores:
            best_score = max(
                direction * scores[candidate]
                for candidate in scores
                if self._is_eligible(choice, candidate)
            )
            true_scores = {
                candidate: self._get_true_score(choice, candidate) for candidate in scores
            }
            # A candidate may have the best true score and still be excluded by the algorithm.
            is_excluded = all(
                direction * true_scores[answer] >= direction * true_scores[candidate]
                for candidate in choice.best
            )
            if direction * scores[answer] >= best_score and not is_excluded:
                return _add_dependencies(result, wrong_inputs)
            if direction * scores[answer] == min(direction * score for score in scores.values()):
                causes.append(Cause(f"marking.cause_{'smallest' if direction > 0 else 'largest'}"))
            submitted = [
                scored
                for scored in choice.candidates
                if self._numeric.get_student_value(scored.quantity or "")
            ]
            if len(submitted) > 1 and not is_excluded:
                causes.append(Cause("marking.cause_against_figures"))
        return structs.replace(result, verdict="wrong", expected=choice.best, causes=tuple(causes))

    def grade_rule(self, rule: Rule) -> StatementResult:
        true_rule = self._run.rules_by_premise.get(get_canonical_key(rule.premise))
        result = StatementResult(
            verdict="right", step=true_rule and get_canonical_key(true_rule.premise)
        )
        if true_rule and self._is_same_conclusion(
            rule.conclusion.value, true_rule.conclusion.value
        ):
            return result
        causes = (
            [Cause("marking.cause_conclusion")] if true_rule else list(self.diagnose_rule(rule))
        )
        expected = (true_rule,) if true_rule else self._find_closest_rules(rule)
        return structs.replace(result, verdict="wrong", expected=expected, causes=tuple(causes))

    def grade_set_rule(self, claim: SetRuleClaim) -> StatementResult:
        """Grade the student's verdict on a rule by the true figures, and then by the student's."""
        key = get_canonical_key(claim.rule)
        is_in_result = key in self._run.set_rule_keys
        result = StatementResult(verdict="right", step=key)
        if claim.is_accepted == is_in_result:
            return result
        inputs: dict[str, bool] = {}
        is_derived = claim.is_accepted == self._rules.derive_acceptance(
            self._run.model, claim.rule, lambda name: self._get_student_value(name, inputs)
        )
        if is_derived and (wrong_inputs := [name for name in inputs if not inputs[name]]):
            return _add_dependencies(result, wrong_inputs)
        return structs.replace(
            result,
            verdict="wrong",
            expected=(claim.rule,) if is_in_result else (),
            causes=tuple(self._diagnose_answer(Name(RULES), claim.rule)),
        )

    def diagnose_rule(self, rule: Rule) -> Iterator[Cause]:
        table = self._run.table
        rows = find_matching_rows(table, rule.premise.conditions)
        counterexamples = [
            index + 1 for index in rows if table.target.get_cell(index) != rule.conclusion.value
        ]
        if not rows:
            yield Cause("marking.cause_no_rows")
        elif counterexamples and not table.target.is_numeric:
            yield Cause("marking.cause_other_class", answer=str(counterexamples[0]))
        else:
            yield Cause("marking.cause_not_found")

    def _find_closest_rules(self, rule: Rule) -> tuple[Answer, ...]:
        def measure_overlap(other: Rule) -> tuple[int, bool]:
            shared_conditions = set(map(get_canonical_key, other.premise.conditions))
            shared_conditions &= set(map(get_canonical_key, rule.premise.conditions))
            return len(shared_conditions), other.conclusion == rule.conclusion

        best = max(self._run.rules, key=measure_overlap, default=None)
        return (best,) if best and measure_overlap(best)[0] else ()

    def _is_same_conclusion(self, submitted: str, expected: str) -> bool:
        if submitted == expected or not self._run.table.target.is_numeric:
            return submitted == expected
        value = exact.convert_to_decimal(Fraction(expected))
        if "/" in submitted:
            return are_equal(exact.convert_to_decimal(Fraction(submitted)), value)
        literal = Decimal(submitted)
        decimals = max(count_decimal_places(literal), 2)
        # The run's conclusion may be rounded to fewer decimals than the student's.
        is_longer = (
            "." in expected
            and Decimal(expected)
            == round_and_truncate(literal, count_decimal_places(Decimal(expected)))[0]
        )
        return literal in round_and_truncate(value, decimals) or (
            is_longer and count_decimal_places(Decimal(expected)) > 2
        )

    def _compute_student_scores(self, choice: Choice) -> tuple[dict[Answer, Decimal], list[str]]:
        """Return the student's score for each candidate of `choice`, and the wrong inputs."""
        scores, wrong_inputs = {}, []
        unused: set[str] = set()  # Wrong inputs of a right score, which therefore did not use them.
        for key in (candidate.quantity for candidate in choice.candidates if candidate.quantity):
            if (submitted := self._numeric.get_student_value(key)) and submitted[1]:
                unused.update(self._numeric.collect_inputs(self._run.log[key])[1])
        for candidate in choice.candidates:
            if candidate.quantity is None:
                scores[candidate.answer] = exact.convert_to_decimal(Fraction(candidate.count))
                continue
            quantity = self._run.log[candidate.quantity]
            value, wrong = exact.convert_to_decimal(quantity.value), []
            if submitted := self._numeric.get_student_value(quantity.key):
                if submitted[1] or is_within_bounds(quantity, submitted[0], self._rules):
                    value, wrong = submitted[0], [] if submitted[1] else [quantity.key]
            elif (inputs := self._numeric.collect_inputs(quantity)[1]) and unused.isdisjoint(
                inputs
            ):
                with suppress(TracerError):
                    value, wrong = evaluate_with(quantity, inputs), list(inputs)
            scores[candidate.answer] = value
            wrong_inputs += wrong
        return scores, wrong_inputs

    def _get_true_score(self, choice: Choice, answer: Answer) -> Decimal:
        candidate = next(candidate for candidate in choice.candidates if candidate.answer == answer)
        if candidate.quantity is None:
            return exact.convert_to_decimal(Fraction(candidate.count))
        return exact.convert_to_decimal(self._run.log[candidate.quantity].value)

    def _is_eligible(self, choice: Choice, answer: Answer) -> bool:
        """Return False if `answer` outscores the best and so was excluded, as by C4.5's filter."""
        margin = self._get_true_score(choice, answer) - self._get_true_score(choice, choice.best[0])
        return answer in choice.best or (margin <= 0 if choice.prefers_largest else margin >= 0)

    def _grade_derived(
        self, result: StatementResult, name: Name, answer: Answer
    ) -> StatementResult | None:
        """Return a verdict if `answer` to `name` follows from the student's earlier lines."""
        inputs: dict[str, bool] = {}
        with suppress(*UNDEFINED_VALUE_ERRORS):
            derived = self._rules.derive_answer(
                self._run.model, name, lambda name: self._get_student_value(name, inputs)
            )
            if (
                inputs
                and derived is not None
                and get_canonical_key(derived) == get_canonical_key(answer)
            ):
                return _add_dependencies(
                    result, [key for key, is_right in inputs.items() if not is_right]
                )
        return None

    def _get_student_value(self, name: Name, inputs: dict[str, bool]) -> Decimal | Answer:
        """Return the student's value for `name`, and record in `inputs` whether it is right."""
        quantity = self._run.find_logged(name)
        key = quantity.key if quantity else str(name)
        if submitted := self._numeric.get_student_value(key):
            value, inputs[key] = submitted
            is_usable = (
                inputs[key] or not quantity or is_within_bounds(quantity, value, self._rules)
            )
            return value if is_usable else None
        answer, finding = self._answers.get(get_canonical_key(name)), self._find_finding(name)
        if answer is not None and finding:
            inputs[str(name)] = get_canonical_key(answer) == get_canonical_key(finding.answer)
        return answer

    def _diagnose_answer(self, name: Name, answer: Answer) -> Iterator[Cause]:
        with suppress(*UNDEFINED_VALUE_ERRORS):
            if key := self._rules.diagnose_answer(self._run.model, name, answer):
                yield Cause(
                    key, answer="" if isinstance(answer, Premise) else format_answer(answer)
                )


def _add_dependencies(result: StatementResult, wrong_inputs: list[str]) -> StatementResult:
    """Return `result`, with the verdict `follows` if there are `wrong_inputs`."""
    if not wrong_inputs:
        return result
    return structs.replace(result, verdict="follows", follows=tuple(dict.fromkeys(wrong_inputs)))

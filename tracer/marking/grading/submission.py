"""Grading of all the statements of one submission, following the student's choices."""

from collections.abc import Mapping, Sequence
from itertools import islice

from msgspec import Struct, structs

from tracer.errors import TracerError
from tracer.formula.names import Answer, Label, Name, Premise, format_answer
from tracer.marking.claims import AnswerClaim, RuleClaim, SetRuleClaim, Statement
from tracer.marking.equivalence import get_canonical_key, get_subset
from tracer.marking.exercise import Exercise
from tracer.marking.grading.choice_replay import NO_STATEMENT, ChoiceReplayer
from tracer.marking.grading.decisions import DecisionGrader
from tracer.marking.grading.numeric import NumericGrader
from tracer.marking.results import Cause, StatementResult
from tracer.marking.runs import Run
from tracer.marking.tolerance.checker import Tolerance

_MAX_TIES, _MAX_EXTRA_RUNS = 12, 50


class GradingOutcome(Struct):
    results: dict[int, StatementResult]
    """By the index of the statement."""
    runs: list[Run]
    """The run with the student's choices; then, if some were wrong, the run without those."""
    open_ties: list[tuple[Name, Answer]]
    """Other candidates at choices that the submission leaves undetermined."""

    @property
    def fault_count(self) -> int:
        return sum(result.is_fault for result in self.results.values())


class SubmissionGrader:
    def __init__(
        self,
        exercise: Exercise,
        statements: Sequence[Statement],
        min_decimals: int,
    ) -> None:
        self._exercise = exercise
        self._tolerance = Tolerance(exercise.rules, min_decimals)
        self._rules = {
            index: claim for index, claim in enumerate(statements) if isinstance(claim, RuleClaim)
        }
        self._extra_run_count = 0
        self._statements = statements
        answers = {
            index: claim for index, claim in enumerate(statements) if isinstance(claim, AnswerClaim)
        }
        rules = {index: claim.rule for index, claim in self._rules.items()}
        self._replayer = ChoiceReplayer(self._exercise, answers, rules)

    def grade_statements(self) -> GradingOutcome:
        """Grade every statement. Resolve each unstated tie so that there are the fewest faults."""
        forced: dict[Name, Answer] = {}
        best = self._grade_with_choices(forced)
        for name, answer in islice(best.open_ties, _MAX_TIES):
            if not any(map(_may_depend_on_tie, best.results.values())):
                break
            if (
                other := self._grade_with_choices({**forced, name: answer})
            ).fault_count < best.fault_count:
                best, forced = other, {**forced, name: answer}
        return best

    def _grade_with_choices(self, forced: Mapping[Name, Answer]) -> GradingOutcome:
        """Grade against the student's choices, with `forced` overriding them.

        If some choices are wrong, also grade against the run in which those are corrected.
        """
        student = self._replayer.replay_choices(forced)
        results, decisions = self._grade_against(student.run)
        ties = student.alternatives + [
            (choice.name, answer)
            for choice in student.run.choices
            if choice.name not in student.choices
            for answer in choice.best[1:]
        ]
        wrong_choices = {
            choice.name: verdict
            for choice in student.run.choices
            if choice.chosen not in choice.best
            and (verdict := decisions.grade_choice(choice, choice.chosen)).verdict != "right"
        }
        if not wrong_choices:
            return GradingOutcome(self._complete_results(results), [student.run], ties)

        valid_choices = {
            (choice.name, choice.chosen)
            for choice in student.run.choices
            if choice.name not in wrong_choices
        }
        corrected = self._replayer.replay_choices(
            forced,
            lambda choice, answer: answer in choice.best or (choice.name, answer) in valid_choices,
        )
        corrected_results, _ = self._grade_against(corrected.run, student.run)
        names = tuple(map(str, wrong_choices))
        for index, result in results.items():
            corrected_result = corrected_results[index]
            if corrected_result is not None and corrected_result.verdict == "right":
                results[index] = (
                    corrected_result if result is None or not result.is_credited else result
                )
            elif (
                result is not None
                and result.verdict == "right"
                and not self._is_path_independent(index)
            ):
                results[index] = structs.replace(result, verdict="follows", follows=names)
            elif result is None:
                results[index] = corrected_result
        for name, verdict in wrong_choices.items():  # Penalize each once, at its statement.
            if (
                student.choices.get(name, (None, NO_STATEMENT))[1] in results
                and verdict.verdict == "wrong"
            ):
                answer, index = student.choices[name]
                results[index] = self._penalize_choice(
                    index, results[index], verdict, answer, decisions
                )
        return GradingOutcome(self._complete_results(results), [student.run, corrected.run], ties)

    def _is_path_independent(self, index: int) -> bool:
        """Return whether the statement at `index` is a choice that does not depend on its path.

        The best split of a subset is the same whether or not the correct tree has that node.
        """
        statement = self._statements[index]
        return isinstance(statement, AnswerClaim) and statement.name.symbol in {
            choice.name.symbol for choice in self._exercise.key.choices if choice.is_in_key
        }

    def _penalize_choice(
        self,
        index: int,
        line: StatementResult | None,
        choice: StatementResult,
        answer: Answer,
        grader: DecisionGrader,
    ) -> StatementResult:
        """Return the result for the statement at `index`, which shows the wrong choice `answer`."""
        if line is not None and line.name == choice.name:
            return choice
        causes = (
            Cause("marking.cause_implied", str(choice.name), format_answer(answer)),
            *choice.causes,
        )
        if isinstance(answer, Premise) and index in self._rules:
            rule = self._rules[index].rule
            causes = choice.causes or tuple(grader.diagnose_rule(rule))
            expected_rules = (structs.replace(rule, premise=premise) for premise in choice.expected)
            return StatementResult(
                verdict="wrong",
                step=get_canonical_key(answer),
                expected=tuple(expected_rules),
                causes=causes,
            )
        return structs.replace(choice, step=line and line.step, causes=causes)

    def _grade_against(
        self, run: Run, *other_runs: Run
    ) -> tuple[dict[int, StatementResult | None], DecisionGrader]:
        """Grade every claim against `run`. A choice that `run` does not reach gives None."""
        statements = self._exercise.rules.relabel_claims(self._statements, run, other_runs)
        numeric_grader = NumericGrader(run, statements, self._tolerance)
        answers = {
            index: claim for index, claim in enumerate(statements) if isinstance(claim, AnswerClaim)
        }
        decisions = DecisionGrader(self._exercise, run, numeric_grader, list(answers.values()))
        results: dict[int, StatementResult | None] = dict(numeric_grader.results)
        results |= {index: decisions.grade_answer(claim) for index, claim in answers.items()}
        results |= {index: decisions.grade_rule(claim.rule) for index, claim in self._rules.items()}
        results |= {
            index: decisions.grade_set_rule(claim)
            for index, claim in enumerate(statements)
            if isinstance(claim, SetRuleClaim)
        }
        return results, decisions

    def _complete_results(
        self, results: Mapping[int, StatementResult | None]
    ) -> dict[int, StatementResult]:
        """Return `results` with each None replaced by the verdict from a run that reaches it."""
        return {index: result or self._grade_unreached(index) for index, result in results.items()}

    def _grade_unreached(self, index: int) -> StatementResult:
        statement = self._statements[index]
        assert isinstance(statement, AnswerClaim)
        self._extra_run_count += 1
        if self._extra_run_count <= _MAX_EXTRA_RUNS:
            replayer = ChoiceReplayer(self._exercise, {index: statement}, {}, follows_answers=True)
            run = replayer.replay_choices().run
            numeric_grader = NumericGrader(run, self._statements, self._tolerance)
            if result := DecisionGrader(self._exercise, run, numeric_grader, []).grade_answer(
                statement
            ):
                return result
        name = statement.name
        if name.arguments and not isinstance(name.arguments[0], Label):
            return StatementResult(
                verdict="wrong", name=name, causes=(Cause("marking.cause_no_step"),)
            )
        reason = TracerError("marking.no_such_quantity", word=str(name))
        return StatementResult(verdict="unread", name=name, reason=reason)


def _may_depend_on_tie(result: StatementResult) -> bool:
    """Return whether the fault in `result` may depend on how a tie was broken.

    A rule or the class of an instance depends on the tree. The gain of a subset does not.
    """
    is_fixed = result.quantity and "model" not in result.quantity.quantity_type.parameters
    is_choice = result.quantity is None and result.name and get_subset(result.name) is not None
    return result.is_fault and not is_fixed and not is_choice

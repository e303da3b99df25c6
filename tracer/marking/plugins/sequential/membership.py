"""Inferring a row's cluster or bin from the sets of rows that a paper lists."""

from collections.abc import Callable

from tracer.event_log.events import Choice
from tracer.formula.names import Answer, Name, SetValue
from tracer.marking.rules import ChoiceEvidence, StudentChoice
from tracer.marking.runs import Run


def create_choice_inferrer(
    set_symbol: str,
) -> Callable[[Choice, Run, ChoiceEvidence], StudentChoice | None]:
    """Return an `infer_choice` hook for choices named X(scope, row).

    The claim `set_symbol`(scope, candidate) = {…} chooses `candidate` for each of its rows.
    """

    def infer_choice(choice: Choice, run: Run, evidence: ChoiceEvidence) -> StudentChoice | None:
        scope, row = choice.name.arguments
        candidates: dict[Name, Answer] = {
            Name(set_symbol, (scope, candidate.answer)): candidate.answer  # type: ignore[arg-type]
            for candidate in choice.candidates
        }
        listings = [
            (candidates[claim.name], index)
            for index, claim in evidence.answers.items()
            if claim.name in candidates
            if isinstance(claim.answer, SetValue) and row in claim.answer.members
        ]
        return min(listings, key=lambda listing: listing[0] not in choice.best, default=None)

    return infer_choice

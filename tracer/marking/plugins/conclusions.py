"""The class decision that ends a paper on Naive Bayes or k-NN."""

import re
from collections.abc import Iterable, Iterator, Sequence

from msgspec import structs

from tracer.algorithms.base import build_class_name
from tracer.errors import TracerError
from tracer.marking.claims import AnswerClaim, NumericClaim, ParsedLine, Prose, Statement, Unread
from tracer.marking.decimals import evaluate_decimal
from tracer.marking.matching.decisions import (
    MAX_SENTENCE_LENGTH,
    find_verb_class,
    group_cues,
    list_free_mentions,
    opens_case,
    remove_rejected,
)
from tracer.marking.matching.evidence import Candidate, Observation
from tracer.marking.matching.mentions import MentionFinder
from tracer.marking.matching.notation import Notation
from tracer.marking.matching.rule_reader import ARROW

_MAX_CLOSING_LINES = 5
_MIN_WEIGHT = 0.4


def remove_class_clues(items: Sequence[Observation | ParsedLine]) -> None:
    """Remove the clues that name a class from each class decision in `items`.

    A conclusion follows the figures of every class, so those lines are no evidence against it.
    """
    for item in items:
        if isinstance(item, Observation) and item.answer_symbol == "Class" and not item.row:
            item.clues = tuple(
                clue for clue in item.clues if all(e.kind != "class" for e in clue.entities)
            )


def read_closing_classes(notation: Notation, lines: Sequence[ParsedLine]) -> list[ParsedLine]:
    """Return `lines`, with a class decision where a sentence after an instance's figures has one.

    Its position identifies such a sentence, so it needs no word of prediction. It is a claim if it
    agrees with the solution or with the student's figures, and is otherwise unread.
    """
    revised = list(lines)
    for instance in notation.table.objects if "Class" in notation.answer_examples else ():
        name = build_class_name(instance)
        claims = {
            index: claim
            for index, line in enumerate(lines)
            if isinstance(claim := line.statement, NumericClaim | AnswerClaim)
            and name.arguments[0] in (*claim.name.arguments, *claim.name.given)
        }
        if len(claims) < 2 or any(claim.name == name for claim in claims.values()):
            continue
        for index in list_closing_indices(lines, max(claims)):
            if answer := find_sole_class(notation.finder, lines[index].text):
                is_expected = notation.is_expected_answer(Candidate(name=name, answer=answer))
                statement: Statement = AnswerClaim(name, answer)
                if not is_expected and answer != _find_best_class(notation, claims.values()):
                    error = TracerError("marking.unclear", word=lines[index].text[:80])
                    statement = Unread(error, (str(name),))
                revised[index] = structs.replace(lines[index], statement=statement)
                break
    return revised


def list_closing_indices(lines: Sequence[ParsedLine], last_claim_index: int) -> Iterator[int]:
    """Yield the indices of the sentences between `last_claim_index` and the next claim."""
    for index in range(last_claim_index + 1, len(lines))[:_MAX_CLOSING_LINES]:
        if not isinstance(lines[index].statement, Prose | Unread):
            return
        yield index


def find_sole_class(finder: MentionFinder, text: str) -> str | None:
    """Return the one class that the statement `text` names, or states by the target as a verb."""
    if len(text) > MAX_SENTENCE_LENGTH or text.rstrip().endswith((":", "?")) or " | " in text:
        return None
    text = _select_conclusion(finder, text)
    mentions = [
        mention
        for mention in list_free_mentions(finder, remove_rejected(finder, text))
        if mention.select_values("class", str)
        and (mention.weight >= _MIN_WEIGHT or re.match(r"\W*$|[,.;\"”’']", text[mention.end :]))
    ]
    cues = group_cues(finder, text, mentions).keys()
    is_calculation = re.search(r"= ?[\d(]", text) and not ARROW.search(text)
    if cues & {"if", "count"} or is_calculation or opens_case(finder, text):
        return None
    if not mentions:
        return None if "hypothesis" in cues else find_verb_class(finder, text)
    classes = {name for mention in mentions for name in mention.select_values("class", str)}
    is_lesser = "minimum" in cues and "consequence" not in cues
    return None if len(classes) > 1 or is_lesser or "denial" in cues else classes.pop()


def _select_conclusion(finder: MentionFinder, text: str) -> str:
    """Return the clause of `text` after its last arrow or "so", without a final remark."""
    words = group_cues(finder, text).get("inference", [])
    start = max((0, *(word.end for word in words), *(m.end() for m in ARROW.finditer(text))))
    return re.sub(r" \([^()]*\)\W*$", "", text[start:]) if start else text


def _find_best_class(
    notation: Notation, claims: Iterable[NumericClaim | AnswerClaim]
) -> str | None:
    """Return the class with the largest of the last figures in `claims`; None for a tie."""
    values = {
        argument: evaluate_decimal(claim.links[-1].formula)
        for claim in claims
        if isinstance(claim, NumericClaim)
        for argument in claim.name.arguments
        if isinstance(argument, str) and argument in notation.table.classes
    }
    best = [name for name, value in values.items() if value == max(values.values())]
    return best[0] if len(best) == 1 < len(values) else None

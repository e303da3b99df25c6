"""The class decision of an SVM paper, which follows one figure or none."""

import re
from collections.abc import Sequence

from msgspec import structs

from tracer.algorithms.base import build_class_name
from tracer.algorithms.svm.algorithm import SvmModel, decision_value
from tracer.errors import TracerError
from tracer.formula.names import Label
from tracer.marking.claims import AnswerClaim, NumericClaim, ParsedLine, Prose, Statement, Unread
from tracer.marking.matching.evidence import Candidate
from tracer.marking.matching.notation import Notation
from tracer.marking.plugins.conclusions import find_sole_class, list_closing_indices

_SIGN_STATEMENT = re.compile(
    r"\b(?:is|as|lớp|nhãn)(?: in| on)?(?: the)? (?:(positive|dương)|negative|âm)"
    r"(?: class| side)?\W*$"
)


def read_class_decisions(
    notation: Notation, model: SvmModel, lines: Sequence[ParsedLine]
) -> list[ParsedLine]:
    """Return `lines`, with a class decision for each instance of `model` that has none.

    The sentence follows the instance's f(x), or starts with its label. It is a claim if it agrees
    with the solution, and is otherwise unread.
    """
    revised = list(lines)
    index_by_name = {
        line.statement.name: index
        for index, line in enumerate(lines)
        if isinstance(line.statement, NumericClaim | AnswerClaim)
    }
    for instance in model.table.objects:
        if (name := build_class_name(instance)) in index_by_name:
            continue
        score_index = index_by_name.get(decision_value.build_name(Label(instance.label)))
        indices = [] if score_index is None else [*list_closing_indices(lines, score_index)]
        indices += (i for i, line in enumerate(lines) if line.text.startswith(f"{instance.label} "))
        for index in (i for i in indices if isinstance(revised[i].statement, Prose)):
            if answer := _find_class(notation, model, lines[index].text):
                statement: Statement = AnswerClaim(name, answer)
                if not notation.is_expected_answer(Candidate(name=name, answer=answer)):
                    error = TracerError("marking.unclear", word=lines[index].text[:80])
                    statement = Unread(error, (str(name),))
                revised[index] = structs.replace(lines[index], statement=statement)
                break
    return revised


def _find_class(notation: Notation, model: SvmModel, text: str) -> str | None:
    """Return the class of `model` that `text` states, by its name or by its sign."""
    if label := find_sole_class(notation.finder, text):
        return label
    match = _SIGN_STATEMENT.search(text[-60:])
    if not match or re.search(r"\b(?:if|not|nếu|không|value|score|f)\b", text.casefold()):
        return None
    return model.positive if match[1] else model.negative

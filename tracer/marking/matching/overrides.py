"""`--choose`: the teacher's overrides, matched to choices as the algorithm reaches them."""

import re
from collections.abc import Sequence

from tracer.errors import TracerError, build_unknown_name_error, find_closest_match
from tracer.formula.names import Answer, Name, format_answer
from tracer.marking.equivalence import find_candidate, get_subset
from tracer.marking.matching.answers import read_answer
from tracer.marking.matching.labels import describe_label, has_unknown_words
from tracer.marking.matching.lexicon import fold_phrase
from tracer.marking.matching.mentions import MentionFinder
from tracer.marking.parsing.tokens import split_top_level
from tracer.table.model import Table


class ChoiceOverrides:
    """The teacher's choices. It is called at each choice, and returns the one to take or None."""

    def __init__(self, statements: Sequence[str], table: Table) -> None:
        self._finder = MentionFinder(table, has_numbered_names=True)
        self._pending: dict[str, str] = {}
        self._offered: list[str] = []
        for statement in statements:
            name = split_top_level(statement, "=")[0]
            answer = statement.strip()[len(name) :].strip().removeprefix("=").strip()
            if not (answer and name) or fold_phrase(name) in map(fold_phrase, self._pending):
                raise TracerError("errors.bad_choose", text=statement)
            self._pending[name] = answer

    def __call__(self, name: Name, candidates: Sequence[Answer]) -> Answer:
        self._offered.append(str(name))
        name_text = next((text for text in self._pending if self._matches_name(text, name)), None)
        if name_text is None:
            return None
        requested = self._pending.pop(name_text)
        try:
            answer = read_answer(self._finder, requested, candidates)
        except TracerError:
            answer = None
        if (candidate := find_candidate(answer, candidates, self._finder.table, name)) is None:
            raise build_unknown_name_error(
                "errors.not_a_candidate", requested, map(format_answer, candidates), name=str(name)
            )
        return candidate

    def require_all_used(self) -> None:
        for name in self._pending:
            near = find_closest_match(name, self._offered)
            raise TracerError("errors.no_such_choice", name=name, near=near)

    def _matches_name(self, text: str, name: Name) -> bool:
        """Return whether `text` has the symbol of `name`, and mentions exactly its arguments."""
        if fold_phrase(text) == fold_phrase(str(name)):
            return True
        written, expected = (describe_label(self._finder, item) for item in (text, str(name)))
        if written.symbol != expected.symbol or has_unknown_words(self._finder, written):
            return False
        if name.arguments[1:] and all(type(argument) is int for argument in name.arguments):
            return re.findall(r"\d+", text) == list(map(str, name.arguments))  # Order matters.
        if not expected.mentions and "(" in text:
            return not written.mentions and get_subset(name) is not None
        return len(written.mentions) == len(expected.mentions) > 0 and all(
            any(mention.entities & other.entities for other in written.mentions)
            for mention in expected.mentions
        )

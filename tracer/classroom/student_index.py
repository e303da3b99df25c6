"""Finding the students of a roster that a text names, by number or by name."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import combinations

from tracer.errors import strip_accents
from tracer.generation.roster import MIN_NUMBER_LENGTH, Student

_MAX_WORD_COUNT = 40


class StudentIndex:
    """An index of `students` by id. Each search returns the ids of all that fit."""

    def __init__(self, students: Mapping[str, Student]) -> None:
        self.students = students
        self._numbers = {
            student_id: student.number.casefold().lstrip("0")  # Excel drops leading zeros.
            for student_id, student in students.items()
            if len(student.number) >= MIN_NUMBER_LENGTH
        }
        self._ids_by_name: dict[str, set[str]] = defaultdict(set)
        for student_id, student in students.items():
            words = list(map(strip_accents, _split_words(student.name)))
            rotations = (words[index:] + words[:index] for index in range(len(words)))
            for ordering in (*rotations, words[::-1]):
                self._ids_by_name["".join(ordering)].add(student_id)

    def find_by_number(self, text: str) -> set[str]:
        text = text.casefold()
        return {
            student_id
            for student_id, number in self._numbers.items()
            if number in text and re.search(rf"(?<!\d)0*{re.escape(number)}(?!\d)", text)
        }

    def find_by_full_name(self, text: str) -> set[str]:
        """Return the students whose name is all of `text`, apart from codes and bracketed notes."""
        segments = re.split(r" [-–] |[()\[\]]", re.sub(r"\b[A-Za-z]{0,5}\d+[A-Z\d]*", " ", text))
        return {*self._find_exact(_split_words(segment)) for segment in segments} or (
            self._find_exact(_split_words(text))
        )

    def find_by_name(self, text: str) -> set[str]:
        """Return the students whose name is in `text`, unless it is part of a longer name there.

        `Lê Văn An` is in `LeVanAn_bt1` and `An Le Van`, but not in `Le Van Anh`.
        """
        words = _split_words(text)[:_MAX_WORD_COUNT]
        matches = {
            (start, end): ids
            for start, end in combinations(range(len(words) + 1), 2)
            if (ids := self._find_exact(words[start:end], end - start < len(words)))
        }
        return {
            *ids
            for (start, end), ids in matches.items()
            if sum(other[0] <= start and end <= other[1] for other in matches) == 1
        }

    def _find_exact(self, words: list[str], needs_surname: bool = False) -> set[str]:
        """Return the students whose name is `words`, in any order that names are written in.

        Accents may be missing on either side, but `Hưng` is not `Hùng`.
        """
        text = "".join(words)
        if not text or not (ids := self._ids_by_name.get(strip_accents(text))):
            return set()
        accents = _count_accents(text)
        accents_by_id = {
            student_id: _count_accents(name)
            for student_id in ids
            if " " in (name := self.students[student_id].name) or not needs_surname
        }
        exact_ids = {key for key, other in accents_by_id.items() if accents and accents == other}
        return exact_ids or {
            key for key, other in accents_by_id.items() if accents <= other or not other
        }


def _split_words(text: str) -> list[str]:
    """Return the runs of letters in `text`, split also where camel case starts a word."""
    separated = "".join(
        f" {character}" if previous.islower() and character.isupper() else character
        for previous, character in zip(f" {text}", text, strict=False)
    )
    return re.findall(r"[^\W\d_]+", separated)


def _count_accents(text: str) -> Counter[str]:
    characters = unicodedata.normalize("NFD", text.casefold())
    return Counter(item for item in characters if item == "đ" or unicodedata.combining(item))

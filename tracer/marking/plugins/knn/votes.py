"""The votes that a sentence states in words, as in `2 votes for Good` or `Bad: 1`."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from tracer.marking.matching.lexicon import (
    EVERYDAY_WORDS,
    Entity,
    Lexicon,
    Mention,
    build_lexicon,
    load_words,
    split_atoms,
)
from tracer.marking.plugins.knn.points import find_terms

# The patterns match a sentence's symbols. n is a count, c a class and w a word with no symbol.
_SYMBOLS = {"vote": "v", "class": "l", "neighbour": "b", "neighbours": "b", "of": "/"}
_COUNT_FIRST = re.compile(r"(?<![kc]=)(?<!/)n(?:/n?)?[wvb]{0,4}l?[(=]?c(?![,w]c)")
_CLASS_FIRST = re.compile(r"c\)?[wv]{0,2}[=(]?n(?:/n)?(?![/%])")
_SCORE_LINE = re.compile(r"vw?(n)[w=-](n)ww?w?l?(c)")


class Word(NamedTuple):
    symbol: str
    value: str
    """The name of a class, or the digits of a count."""
    start: int
    end: int


class Votes(NamedTuple):
    counts: dict[str, int]
    remainder: str
    """The sentence without the classes that are only counted."""
    winner: str = ""
    """The class that wins in `they vote 2 to 1 for Pass`."""


class VoteReader:
    def __init__(self, classes: Sequence[str], k: int) -> None:
        self._classes, self._k = classes, k
        self._lexicon = Lexicon()
        for name in classes:
            self._lexicon.add_phrase(name, Entity("class", name))
            if name.split()[1:]:
                initials = "".join(word[0] for word in name.split()).upper()
                self._lexicon.add_phrase(initials, Entity("class", name), 0.8)
            elif name in ("+1", "-1"):
                self._lexicon.add_phrase(f"({name[0]})", Entity("class", name))
        self.read_votes = lru_cache(maxsize=8192)(self._read_votes)

    def _read_votes(self, text: str) -> Votes:
        """Return the count that the sentence `text` gives to each class."""
        words = self._split_words(text)
        symbols = "".join(word.symbol for word in words)
        if (match := _SCORE_LINE.search(symbols)) and len(self._classes) == 2:
            first, second, winner = (words[match.start(group)].value for group in (1, 2, 3))
            order = sorted(self._classes, key=winner.__ne__)
            counts = dict(zip(order, (int(first), int(second)), strict=True))
            return Votes(counts, "", winner if int(first) > int(second) else "")
        count_first, class_first = (
            [
                (words[symbols.index("c", m.start())], words[symbols.index("n", m.start())])
                for m in pattern.finditer(symbols)
            ]
            for pattern in (_COUNT_FIRST, _CLASS_FIRST)
        )
        pairs = max(count_first, class_first, key=len)
        remainder = text
        for word, _ in reversed(pairs) if pairs is count_first or pairs[1:] else ():
            remainder = remainder[: word.start] + remainder[word.end :]
        return Votes({word.value: int(count.value) for word, count in pairs}, remainder)

    def _split_words(self, text: str) -> list[Word]:
        """Return the words of `text`, each with its symbol in the patterns."""
        known: dict[int, Word] = {}
        for mention in build_lexicon("term").find_mentions(text):
            for key in sorted(str(entity.value) for entity in mention.entities):
                if symbol := "n" if key.isdigit() else _SYMBOLS.get(key):
                    known[mention.start] = Word(symbol, key, mention.start, mention.end)
        for mention in self._lexicon.find_mentions(text):
            if _is_class(mention, text):
                name = mention.select_values("class", str)[0]
                known[mention.start] = Word("c", name, mention.start, mention.end)
        words: list[Word] = []
        for atom in split_atoms(text):
            if not words or atom.start >= words[-1].end:
                symbol = _classify_atom(atom.text, text[atom.start - 1 : atom.start])
                words.append(known.get(atom.start, Word(symbol, atom.text, atom.start, atom.end)))
        for index, word in enumerate(words):  # In "the 3 nearest vote Good", 3 is k.
            is_k = word.symbol == "n" and int(word.value) == self._k
            following = "".join(other.symbol for other in words[index + 1 : index + 3])
            if (is_k and re.match("w?b", following) and words[index - 1].symbol != "/") or (
                word.symbol == "/" and word.value == "of" and words[index - 1].symbol != "n"
            ):
                words[index] = word._replace(symbol="w")
        return words


def _classify_atom(text: str, previous_character: str) -> str:
    """Return the symbol of the atom `text`. The digits in a name such as D3 are no count."""
    if text.isalpha():
        return "k" if text in "kK" else "w"
    is_attached = previous_character.isalpha() or previous_character == "#"
    if text.isdecimal() and len(text) < 7 and not is_attached:
        return "n"
    return "=" if text in (":", "→") else text if len(text) == 1 else "?"


def _is_class(mention: Mention, text: str) -> bool:
    """Return whether `mention` is a class. A number is one only after a word such as `class`."""
    if len(mention.select_values("class", str)) != 1:
        return False
    if text[mention.start].isdigit():
        return "class" in find_terms(" ".join(text[: mention.start].split()[-1:]))
    follows_count = text[: mention.start].rstrip()[-1:].isdigit()
    is_voted_for = "vote" in find_terms(" ".join(text[: mention.start].split()[-3:]))
    return (
        follows_count
        or is_voted_for
        or text[mention.start : mention.end] not in load_words()[EVERYDAY_WORDS]
    )

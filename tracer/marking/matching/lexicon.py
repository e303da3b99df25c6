"""Finding mentions in free text: the table's attributes, values and classes, and known words."""

import os
import re
import tomllib
import unicodedata
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

from tracer import resources
from tracer.errors import strip_accents
from tracer.table.conditions import build_equality
from tracer.table.model import Table

_ATOM = re.compile(r"[^\W\d_]+[\u0300-\u036f]*|\d+(?:[.,]\d+)?|[^\s_{}\"“”‘’'`]")
_SIGNS = str.maketrans({"≤": "<=", "≥": ">=", "–": "-", "−": "-", "…": "..", "∑": "σ"})
_MAX_PHRASE_ATOMS = 24
_MAX_INDEXED_VALUES = 2_000
_MIN_PREFIX_LENGTH = 3


class Entity(NamedTuple):
    """Something that a claim can be about."""

    kind: str
    """One of attribute, condition, class, target, instance, row, rows, counts, number, bound,
    measure and cue. A plugin may add kinds."""
    value: Hashable = None


EVERYDAY_WORDS = Entity("cue", "everyday")
"""The key of the words that are often a table's values too."""


class Mention(NamedTuple):
    start: int
    end: int
    entities: frozenset[Entity]
    """Its possible meanings."""
    weight: float = 1
    """Less than 1 for an abbreviation, or for a word that may mean nothing."""

    def select_values[Value](self, kind: str, value_type: type[Value]) -> list[Value]:
        """Return the values of the meanings of `kind`, in a stable order."""
        values = (entity.value for entity in self.entities if entity.kind == kind)
        return sorted((value for value in values if isinstance(value, value_type)), key=str)


class Atom(NamedTuple):
    """A run of letters, a number or a sign."""

    text: str
    key: str
    start: int
    end: int


class _Entry(NamedTuple):
    entity: Entity
    spelling: str
    weight: float


@lru_cache(maxsize=16_384)
def split_atoms(text: str) -> tuple[Atom, ...]:
    """Return the atoms of `text`. A capital starts a new one: GiniWind, SNắng."""
    atoms = []
    for match in _ATOM.finditer(text):
        word, offset = match[0], match.start()
        cuts = [0, *filter(lambda i: _starts_word(word, i), range(1, len(word))), len(word)]
        for start, end in pairwise(cuts):
            part = word[start:end]
            atoms.append(Atom(part, _fold(part), offset + start, offset + end))
    return tuple(atoms)


def _starts_word(word: str, index: int) -> bool:
    is_capital = word[index].isupper()
    return is_capital and (word[index - 1].islower() or word[index + 1 : index + 2].islower())


@lru_cache(maxsize=16_384)
def _fold(text: str) -> str:
    """Return `text` without case and accents. A bar or a hat stays, since x̄ is not x."""
    letters = unicodedata.normalize("NFKD", text.translate(_SIGNS))
    is_short = sum(map(str.isalpha, letters)) == 1 and letters[0] in "xyXY"
    marks = [mark for mark in "\u0302\u0304" if mark in letters and is_short]
    return strip_accents(letters).replace(",", "." if text[0].isdigit() else ",") + "".join(marks)


def fold_phrase(text: str) -> str:
    """Return the key that all spellings of `text` share."""
    return _join_keys(split_atoms(text))


def _join_keys(atoms: Sequence[Atom]) -> str:
    return re.sub(r"(?<=[a-z])-(?=[a-z])", "", "".join(atom.key for atom in atoms))


def _get_accents(text: str) -> list[str]:
    letters = unicodedata.normalize("NFD", text.casefold())
    return sorted(letter for letter in letters if unicodedata.combining(letter) or letter == "đ")


@cache
def load_words() -> dict[Entity, list[str]]:
    """Return the phrases of each measure and cue, in all languages."""
    words: dict[Entity, list[str]] = {}
    for name in resources.list_bundled_files(
        os.path.join(resources.TEMPLATE_DIRECTORY, "marking"), ".toml"
    ):
        text = resources.read_template_text(f"marking/{name}.toml")
        for kind, entries in resources.parse_with_disk_cache(text, tomllib.loads, dict).items():
            for key, languages in entries.items():
                phrases = ",".join(languages.values()).split(",")
                words.setdefault(Entity(kind.removesuffix("s"), key), []).extend(
                    map(str.strip, phrases)
                )
    return words


class Lexicon:
    """Phrases and their meanings. The longest phrase at each position wins."""

    def __init__(self) -> None:
        self._entries: defaultdict[str, list[_Entry]] = defaultdict(list)
        self._prefixes: set[str] = set()

    def add_phrase(self, spelling: str, entity: Entity, weight: float = 1) -> None:
        key = fold_phrase(spelling)
        self._entries[key].append(_Entry(entity, spelling, weight))
        self._prefixes.update(key[:length] for length in range(1, min(len(key), 200) + 1))

    def find_mentions(self, text: str) -> list[Mention]:
        """Return the phrases in `text`, in order and without overlaps."""
        atoms, mentions, index = split_atoms(text), [], 0
        while index < len(atoms):
            mention, index = self._match_longest(text, atoms, index)
            mentions += [mention] if mention else []
        return mentions

    def _match_longest(
        self, text: str, atoms: Sequence[Atom], index: int
    ) -> tuple[Mention | None, int]:
        """Return the longest phrase that starts at the atom `index`, and the next atom's index."""
        best: tuple[Mention | None, int] = None, index + 1
        key = ""
        for end in range(index, min(index + _MAX_PHRASE_ATOMS, len(atoms))):
            if atoms[end].key == "-" and key[-1:].isalpha() and key + "-" not in self._prefixes:
                continue
            key += atoms[end].key
            if key not in self._prefixes:
                break
            if mention := self.match_key(text, key, atoms[index].start, atoms[end].end):
                best = mention, end + 1
        return best

    def match_key(self, text: str, key: str, start: int, end: int) -> Mention | None:
        """Return the mention of the phrase `key`, which `text` spells from `start` to `end`.

        Accents may be left out but not changed, and an exact spelling excludes the others.
        """
        entries = self._entries.get(key, [])
        written = text[start:end]
        accents = _get_accents(written.replace("p\u0302", "p").replace("P\u0302", "P"))
        same_accents = [entry for entry in entries if _get_accents(entry.spelling) == accents]
        entries = same_accents or ([] if accents else entries)
        weight = max((entry.weight for entry in entries), default=0)
        entries = [entry for entry in entries if entry.weight == weight]
        is_subscript = text.endswith(("S_", "S_{", "D_", "D_{"), 0, start)
        if len(key) <= 2 and (same_case := [e for e in entries if e.spelling == written]):
            entries = same_case
        elif len(key) <= 2 and weight < 1 and not is_subscript:  # An initial is a capital.
            return None
        if is_subscript and (values := [e for e in entries if e.entity.kind == "condition"]):
            entries, weight = values if weight < 1 else entries, max(weight, 0.7)
        if not entries:
            return None
        return Mention(start, end, frozenset(entry.entity for entry in entries), weight)


def build_word_lexicon(symbols: Mapping[str, Iterable[str]]) -> Lexicon:
    """Return the lexicon of measures. `symbols` maps each symbol of an algorithm to its aliases."""
    lexicon = Lexicon()
    words = load_words()
    for entity, phrases in words.items():
        for phrase in phrases if entity.kind == "measure" else ():
            lexicon.add_phrase(phrase, entity)
    for symbol, aliases in symbols.items():
        for alias in (symbol, *aliases):
            lexicon.add_phrase(alias, Entity("measure", symbol))
    return lexicon


@cache
def build_lexicon(kind: str) -> Lexicon:
    """Return the lexicon of the words whose entities have `kind`, such as "cue"."""
    lexicon = Lexicon()
    for entity, phrases in load_words().items():
        for phrase in phrases if entity.kind == kind and entity != EVERYDAY_WORDS else ():
            lexicon.add_phrase(phrase, entity)
    return lexicon


def build_table_lexicon(table: Table, labels: Iterable[str]) -> Lexicon:
    """Return the lexicon of the names and values in `table`, and of `labels` such as R1."""
    lexicon = Lexicon()
    for label in set(labels) - {instance.label for instance in table.objects}:
        lexicon.add_phrase(label, Entity("label", label))
    for spelling, entity in _list_names(table):
        lexicon.add_phrase(spelling, entity)
        for word in load_words().get(Entity("sign", spelling), []) * (entity.kind == "class"):
            lexicon.add_phrase(word, entity, 0.8)
        if entity.kind in ("attribute", "condition", "class", "target"):
            for abbreviation, weight in _list_abbreviations(spelling):
                lexicon.add_phrase(abbreviation, entity, weight)
    return lexicon


def _list_names(table: Table) -> Iterator[tuple[str, Entity]]:
    if target := table.target_column:
        yield target.name, Entity("target")
        yield target.name.rstrip("? "), Entity("target")
    for column in table.attributes:
        yield column.name, Entity("attribute", column.name)
        requested = (x.values[column.name] for x in table.objects if column.name in x.values)
        for value in (
            () if column.is_numeric else {*column.values[:_MAX_INDEXED_VALUES], *requested}
        ):
            yield value, Entity("condition", build_equality(column.name, value))
    for number, name in enumerate(table.classes if table.has_classes else (), 1):
        yield name, Entity("class", name)
        if f"C{number}" not in (*table.classes, *table.attributes_by_name):
            yield f"C{number}", Entity("class", name)
    for instance in table.objects:
        yield instance.label, Entity("instance", instance.label)
    for column in table.labels:
        for index in range(min(table.size, _MAX_INDEXED_VALUES)):
            if (label := column.get_cell(index)) and not label.isdecimal():
                yield label, Entity("row", index + 1)


def _list_abbreviations(name: str) -> Iterator[tuple[str, float]]:
    """Yield the short forms of `name` with their weights: QC, Temp, Tín nhiệm, Rainy for Rain."""
    words = [atom.text for atom in split_atoms(name) if atom.text[0].isalnum()]
    if not words or not all(map(str.isalpha, words)):
        return
    initials = (unicodedata.normalize("NFD", word)[0] for word in words)
    yield "".join(initials).upper(), 0.8 if words[1:] else 0.4
    for start in range(1, len(words) - 1):
        yield " ".join(words[start:]), 0.9
    if name.isascii():
        for word in words if words[1:] else ():
            if len(word) > _MIN_PREFIX_LENGTH:
                yield word, 0.6
        for length in range(_MIN_PREFIX_LENGTH, len(words[0])):
            yield words[0][:length], 0.5 if length == _MIN_PREFIX_LENGTH else 0.8
        if name.endswith("."):
            yield name.rstrip("."), 1
        if len(name) > _MIN_PREFIX_LENGTH:
            yield from ((name.rstrip(".") + suffix, 0.8) for suffix in ("y", "s", "erature"))

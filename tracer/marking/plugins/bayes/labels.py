"""The structure of a label in Naive Bayes: its terms P(… | …) and the subjects that they name."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple

from msgspec import Struct, structs

from tracer.marking.matching.lexicon import Entity, Mention, fold_phrase, split_atoms
from tracer.marking.matching.mentions import MentionFinder
from tracer.marking.parsing.tokens import split_top_level
from tracer.marking.plugins.vocabulary import find_words, list_word_keys
from tracer.table.conditions import Condition, build_equality

WORD_GROUP = "bayes_word"
_TERM_START = re.compile(
    r"(?:(?<![^\W\d_])|(?<=\)[xX])|(?<=\d[xX]))(?i:p|pr|prob|probability|f|pdf)\u0302?"
    r"(?:_\{?\w{1,12}\}?)? ?[(\[{]"
)
_TERM_JOINER = re.compile(r"[\s()\[\]{}*×·∙⋅∗.xX/÷+]*")
_INDEXED_VALUE = re.compile(r"\s*[xXaAeEfF]_?\{?([1-9₁-₉])\}?\s*")
_MIN_WEIGHT, _MIN_PROSE_WEIGHT = 0.3, 0.8

Form = Literal[
    "free", "single", "pair", "given_class", "given_evidence", "product", "quotient", "sum", "other"
]
"""No term; P(a); P(a, c); P(a | c); P(c | a); a product, quotient or sum of terms; the rest."""


class Subjects(Struct, frozen=True):
    """What a text names. Each set holds alternatives."""

    classes: frozenset[str] = frozenset()
    values: tuple[frozenset[Condition], ...] = ()
    """One set for each value that is named."""
    attributes: frozenset[str] = frozenset()
    instances: frozenset[str] = frozenset()

    def fill_from(self, other: Subjects) -> Subjects:
        """Return these subjects, with each empty field taken from `other`."""
        pairs = zip(structs.astuple(self), structs.astuple(other), strict=True)
        return Subjects(*(own or fallback for own, fallback in pairs))


class Term(NamedTuple):
    """A term such as P(a | c), or several that operators join."""

    form: Form
    subjects: Subjects = Subjects()
    evidence: str = ""
    """The text of the arguments other than the class."""
    has_prior: bool = False
    """Whether a product has a factor P(c)."""


class LabelParser:
    """Parses the labels of one exercise. A class writes alike, so results are cached."""

    def __init__(self, finder: MentionFinder) -> None:
        self._finder, self._table = finder, finder.table
        self.classes = frozenset(self._table.classes)
        self.parse_label = lru_cache(maxsize=8192)(self._parse_label)
        self.find_subjects = lru_cache(maxsize=8192)(self._find_subjects)

    def _parse_label(self, label: str) -> Term:
        """Return the first run of terms in `label` that names a subject, or else the last run."""
        term = Term("free")
        for piece in split_top_level(label, "="):
            spans = list(_find_term_spans(piece))
            first = len(spans) - 1
            while first > 0 and _TERM_JOINER.fullmatch(piece, spans[first - 1][2], spans[first][0]):
                first -= 1
            if first > 0 and re.search("[-−<>]", piece[spans[first - 1][2] : spans[first][0]]):
                return Term("other")
            if spans:
                term = self._combine_terms(piece, spans[first:])
                if term.subjects != Subjects():
                    break
        return term

    def _combine_terms(self, text: str, spans: Sequence[tuple[int, int, int]]) -> Term:
        terms = [self._parse_arguments(text[start : end - 1]) for _, start, end in spans]
        if len(terms) == 1:
            return terms[0]
        operators = "".join(text[a[2] : b[0]] for a, b in pairwise(spans))
        classes = frozenset().union(*(term.subjects.classes for term in terms))
        singles = (term for term in terms if term.form == "single")
        priors = [
            term
            for term in singles
            if term.subjects == Subjects(term.subjects.classes)
            and not self.is_instance_word(term.evidence)
        ]
        is_quotient = bool(re.search("[/÷]", operators))
        form: Form = "quotient" if is_quotient else "sum" if "+" in operators else "product"
        if form != "sum" and priors:
            classes = priors[0].subjects.classes or classes
        elif is_quotient or (not priors if form == "sum" else len(classes) > 1):
            form = "other"
        elif all(term.form == "single" for term in terms):  # P(Sunny)·P(Cool) stands for P(X).
            form = "sum"
        values = tuple(dict.fromkeys(value for term in terms for value in term.subjects.values))
        instances = frozenset().union(*(term.subjects.instances for term in terms))
        evidence = ", ".join(dict.fromkeys(term.evidence for term in terms if term.evidence))
        subjects = Subjects(frozenset() if form == "sum" else classes, values, instances=instances)
        return Term(form, subjects, evidence, bool(priors))

    def _parse_arguments(self, text: str) -> Term:
        """Return the term P(`text`)."""
        sides = _split_sides(text, self._finder)
        if len(sides) == 2:
            left, right = sides
            if classes := self._read_class(right):
                return self._build_term("given_class", classes, left)
            if classes := self._read_class(left):
                return self._build_term("given_evidence", classes, right)
            if self._parse_evidence(right) != Subjects() or self.is_instance_word(right):
                return self._build_term("given_evidence", frozenset(), right)
            return self._build_term("given_class", frozenset(), left)
        if classes := self._read_class(text):
            return Term("single", Subjects(classes))
        parts = re.split("[,;∩∧]", text)
        for index in (len(parts) - 1, 0) if 1 < len(parts) != self._count_values() else ():
            if classes := self._read_class(parts[index]):
                rest = ",".join(parts[:index] + parts[index + 1 :])
                return self._build_term("pair", classes, rest)
        return self._build_term("single", frozenset(), text)

    def _count_values(self) -> int:
        """Return how many values P(…) lists for a whole instance; 0 if two might be X and c."""
        count = max((len(instance.values) for instance in self._table.objects), default=0)
        return count if count > 2 else 0

    def _build_term(self, form: Form, classes: frozenset[str], evidence: str) -> Term:
        subjects = structs.replace(self._parse_evidence(evidence), classes=classes)
        return Term(form, subjects, evidence.strip())

    def _read_class(self, text: str) -> frozenset[str]:
        """Return the class that `text`, one side of a term, names; none if it is evidence."""
        if "," in text and not any("," in name for name in self._table.classes):
            return frozenset()
        for mention in self._finder.find_mentions(text):
            if classes := frozenset(mention.select_values("class", str)):
                if "negative" not in list_word_keys(WORD_GROUP, text[: mention.start]):
                    return classes
                others = frozenset(self._table.classes) - classes
                return others if len(others) == 1 else frozenset()
            if mention.weight >= _MIN_PROSE_WEIGHT and Entity("target") not in mention.entities:
                return frozenset()
        return self._read_polar_class(text)

    def _read_polar_class(self, text: str) -> frozenset[str]:
        """Return the class of a text such as `Play`, `not Play`, or `Yes` for the class `Có`."""
        polarity, other_words = _split_polarity(text)
        target_words = {atom.key for atom in split_atoms(self._table.target.name)}
        is_target = len("".join(other_words)) > 1 and target_words.issuperset(other_words)
        if not (is_target or (polarity and not other_words)):
            return frozenset()
        expected = polarity or "affirmative", ()
        return frozenset(name for name in self._table.classes if _split_polarity(name) == expected)

    def _parse_evidence(self, text: str) -> Subjects:
        """Return the values, attributes and instances in `text`, one side of a term."""
        mentions = self._finder.find_mentions(text)
        if self.is_instance_word(text):
            mentions = tuple(m for m in mentions if m.weight == 1)
        subjects = _collect_subjects(mentions)
        if subjects == Subjects() and (numbers := self._find_numeric_values(text)):
            return Subjects(values=(numbers,))
        return subjects

    def _find_numeric_values(self, text: str) -> frozenset[Condition]:
        """Return the numeric values of the instances that `text`, such as `x = 66`, spells."""
        key = fold_phrase(text.rpartition("=")[2])
        return frozenset(
            build_equality(name, value)
            for instance in self._table.objects
            for name, value in instance.values.items()
            if value == key and self._table.attributes_by_name[name].is_numeric
        )

    def find_indexed_attribute(self, text: str) -> frozenset[str]:
        """Return the attributes that `text`, such as `x2`, may denote by their index."""
        if not (match := _INDEXED_VALUE.fullmatch(text)):
            return frozenset()
        index = int(fold_phrase(match[1])) - 1
        orders = (list(instance.values) for instance in self._table.objects)
        return frozenset(order[index] for order in orders if index < len(order))

    def is_instance_word(self, text: str) -> bool:
        """Return whether `text` starts with a usual name for the instance, such as X or today."""
        text = text.strip()
        return any(
            word.start == 0 and Entity(WORD_GROUP, "instance") in word.entities
            for word in find_words(WORD_GROUP, text)
        )

    def _find_subjects(self, text: str, is_label: bool, has_class: bool = False) -> Subjects:
        """Return the subjects in the free text `text`. In prose, only clear mentions count.

        A word that is both a class and a value is a value if `has_class`.
        """
        introducers = {
            word.end
            for word in find_words(WORD_GROUP, text)
            if Entity(WORD_GROUP, "subject") in word.entities
        }
        end = len(text.rstrip(" )]}:\"'”’"))
        all_mentions = self._finder.find_mentions(text)
        target_starts = {m.start for m in all_mentions if Entity("target") in m.entities}
        mentions = [
            mention
            for mention in all_mentions
            if mention.weight >= _MIN_PROSE_WEIGHT
            or (is_label and mention.end + 1 in target_starts)  # có chơi
            or len(text[: mention.start].rstrip(" :=\"'“‘")) in introducers
            or (is_label and (mention.end >= end or mention.weight > _MIN_WEIGHT))
        ]
        if has_class:
            return _collect_subjects(mentions)
        if found := self._find_target_class(text, all_mentions, introducers):
            return found
        with_class = [m for m in mentions if m.select_values("class", str)]
        certain = [m for m in with_class if not m.select_values("condition", Condition)]
        is_single = is_label or len(mentions) > len(with_class) + 1
        return _collect_subjects(
            mentions, certain or (with_class[-1:] if is_single else with_class)
        )

    def _find_target_class(
        self, text: str, mentions: Sequence[Mention], introducers: Collection[int]
    ) -> Subjects | None:
        """Return the class of a heading such as `Given flu:`, where Flu is a yes-or-no target."""
        if [mention.entities for mention in mentions] != [{Entity("target")}]:
            return None
        (target,) = mentions
        is_whole = target.start - 1 in introducers and not text[target.end :].strip(" :")
        classes = self._read_polar_class(text[target.start : target.end]) if is_whole else None
        return Subjects(classes) if classes else None


def _collect_subjects(
    mentions: Iterable[Mention], class_mentions: Sequence[Mention] = ()
) -> Subjects:
    """Return the subjects in `mentions`, of which `class_mentions` name classes."""
    others = [mention for mention in mentions if mention not in class_mentions]
    values = (frozenset(mention.select_values("condition", Condition)) for mention in others)
    return Subjects(
        frozenset(name for m in class_mentions for name in m.select_values("class", str)),
        tuple(dict.fromkeys(filter(None, values))),
        frozenset(name for m in others for name in m.select_values("attribute", str)),
        frozenset(name for m in others for name in m.select_values("instance", str)),
    )


def _split_polarity(text: str) -> tuple[str, tuple[str, ...]]:
    """Return "negative", "affirmative" or "" for `text`, and the keys of its other words."""
    polarity, spans = "", []
    for word in find_words(WORD_GROUP, text):
        for key in ("affirmative", "negative"):
            if Entity(WORD_GROUP, key) in word.entities:
                polarity = "negative" if polarity == "negative" else key
                spans.append(range(word.start, word.end))
    atoms = (atom for atom in split_atoms(text) if not any(atom.start in span for span in spans))
    return polarity, tuple(atom.key for atom in atoms if atom.key.isalnum())


def _find_term_spans(text: str) -> Iterator[tuple[int, int, int]]:
    """Yield the start, the start of the arguments and the end of each term in `text`."""
    position = 0
    while match := _TERM_START.search(text, position):
        depth, position = 1, match.end()
        while depth and position < len(text):
            depth += (text[position] in "([{") - (text[position] in ")]}")
            position += 1
        yield match.start(), match.end(), position + bool(depth)  # The bracket may be missing.


def _split_sides(text: str, finder: MentionFinder) -> list[str]:
    """Split the arguments `text` at the bar, which may be typed as a slash or a word."""
    names = [(m.start, m.end) for m in finder.find_mentions(text) if m.weight == 1]
    given = Entity(WORD_GROUP, "given")
    separators = [
        *(match.span() for match in re.finditer(r"\|", text)),
        *(match.span() for match in re.finditer(r"[/\\│¦]", text)),
        *(
            (word.start, word.end)
            for word in find_words(WORD_GROUP, text)
            if given in word.entities
        ),
    ]
    for start, end in separators:
        if not any(first <= start < last for first, last in names):
            return [text[:start], text[end:]]
    return [text]

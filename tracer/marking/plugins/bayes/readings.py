"""From an observation to its reading: the quantity types and subjects that its own words allow."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from msgspec import Struct, structs

from tracer.algorithms.bayes.algorithm import likelihood, marginal, posterior, prior, score
from tracer.algorithms.bayes.gaussian import mean, standard_deviation, variance
from tracer.formula.quantities import QuantityType
from tracer.marking.matching.evidence import Observation
from tracer.marking.matching.lexicon import Entity
from tracer.marking.matching.mentions import MentionFinder
from tracer.marking.parsing.chains import Chain
from tracer.marking.plugins.bayes.auxiliary import class_share, value_share
from tracer.marking.plugins.bayes.labels import WORD_GROUP, LabelParser, Subjects, Term
from tracer.marking.plugins.bayes.mistakes import joint_likelihood
from tracer.marking.plugins.bayes.working import Working, classify_working, is_figure
from tracer.marking.plugins.vocabulary import list_word_keys
from tracer.table.conditions import Condition

Types = tuple[QuantityType, ...]
CLASS_FIGURE_TYPES: Types = (prior, posterior, score, likelihood)
"""What a figure may be whose label names only a class."""
STATISTIC_WORDS = frozenset({"Mean", "Variance", "SD", "mean", "deviation"})
MEASURE_WORDS = STATISTIC_WORDS | {"P", "Prior", "Likelihood", "Score", "Posterior", "Floor"}
_SCORE_WORDS = frozenset({"Score", "Posterior"})
_STATISTIC_ARITHMETIC = re.compile(r"[Σ∑√π]|(?:[-−/*×·] ?|\d)[μµσ]|[μµ].*, ?σ.*\)")
_INDEXED_DEVIATION = re.compile(r"σ(?:_\{?2|₂)")
_JOINT_LIKELIHOOD = re.compile(r"P ?\( ?[Xx] ?\|[^()]*\)")
_SQUARE_SIGNS = ("²", "^(2)", "^2")


class Reading(Struct, frozen=True):
    subjects: Subjects
    term: Term
    working: Working
    words: frozenset[str]
    """The keys of the measures and of the plugin's own words in the label."""
    types: Types = ()
    """The most usual first. `likelihood` includes a density."""
    requires_value: bool = False
    """Whether the label is too vague for a figure that is not the true one to be faulted."""

    @property
    def has_one_value(self) -> bool:
        """Whether the evidence is one value of an attribute, and not a list."""
        values = self.subjects.values
        return len(values) == 1 and self.term.evidence.count(",") <= min(
            values[0], key=str
        ).value.count(",")


class ReadingBuilder:
    """Builds the readings of one exercise."""

    def __init__(self, finder: MentionFinder) -> None:
        self._finder, self._table = finder, finder.table
        self._numeric_attributes = {c.name for c in self._table.attributes if c.is_numeric}
        self.parser = LabelParser(finder)
        self.list_words = lru_cache(maxsize=8192)(self._list_words)

    def _list_words(self, text: str) -> frozenset[str]:
        """Return the keys of the measures and of the plugin's own words in `text`."""
        measures = self._finder.find_measures(text)
        keys = list_word_keys(WORD_GROUP, text)
        mentions = self._finder.find_mentions(text)
        if not self._numeric_attributes or any(
            m.select_values("condition", Condition) for m in mentions
        ):
            keys -= {"mean"}  # Trung bình is also a usual value.
        return keys | {str(entity.value) for word in measures for entity in word.entities}

    def build_reading(self, observation: Observation, chain: Chain) -> Reading:
        """Return the reading of `observation`, whose chain is `chain`."""
        side_texts = list(self._list_side_texts(observation.row[: observation.column_index]))
        texts = list(self._list_label_texts(observation, chain, side_texts))
        term, subjects = self._collect_subjects(texts, bool(observation.row))
        words = frozenset().union(*map(self.list_words, texts))
        if term.form == "free" and observation.context and not observation.row:
            lead_in = observation.context[-1]
            found = self.parser.find_subjects(lead_in, False, bool(subjects.classes))
            subjects = subjects.fill_from(found) if len(found.classes) < 2 else subjects
            if not words & (MEASURE_WORDS - {"P"}):
                words |= self.list_words(lead_in) & MEASURE_WORDS
        is_class_column = (
            side_texts
            and subjects == Subjects(term.subjects.classes) != Subjects()
            and term == self.parser.parse_label(observation.row[observation.column_index][0])
        )
        if side_texts and _JOINT_LIKELIHOOD.fullmatch(side_texts[0]) and subjects.classes:
            subjects = Subjects(subjects.classes)
            term = Term("given_class", subjects, "X")
        elif is_class_column:  # The row says what a column such as P(x | Yes) holds here.
            term, words = Term("free"), frozenset().union(*map(self.list_words, side_texts))
        if chain.relation == "∝":
            words |= {"Score"}
        return self._add_types(
            Reading(subjects, term, classify_working(chain), words), texts, bool(observation.row)
        )

    def _collect_subjects(self, texts: Sequence[str], is_cell: bool) -> tuple[Term, Subjects]:
        """Return the first term in `texts` that names a subject, and the subjects of them all."""
        terms = [self.parser.parse_label(text) for text in texts]
        term = max(terms, key=lambda term: (term.subjects != Subjects(), term.form != "free"))
        subjects = term.subjects
        for text, other in zip(texts, terms, strict=True):
            found = other.subjects
            if other.form == "free":
                is_label = term.form == "free" or is_cell
                found = self.parser.find_subjects(text, is_label, bool(subjects.classes))
            subjects = subjects.fill_from(found)
            if term.form == "free":
                values = tuple(dict.fromkeys(subjects.values + found.values))
                subjects = structs.replace(subjects, values=values)
        return term, subjects

    def _add_types(self, reading: Reading, texts: Sequence[str], is_cell: bool) -> Reading:
        """Return `reading`, which comes from `texts`, with its quantity types."""
        form, words = reading.term.form, reading.words
        if "derived" in words or form == "other":
            return reading
        if form == "free" and self._numeric_attributes and words & STATISTIC_WORDS:
            return structs.replace(reading, types=_select_statistic(words, " ".join(texts)))
        if form in ("given_class", "pair"):
            return self._read_class_condition(reading)
        is_product = reading.working.shape in ("product", "quotient")
        if form == "free" and is_product and reading.has_one_value and not is_cell:
            subjects = structs.replace(reading.subjects, values=())  # In `R = …`, R is not Rain.
            reading = structs.replace(reading, subjects=subjects)
        types, requires_value = self._list_types(reading, is_cell)
        return structs.replace(reading, types=types, requires_value=requires_value)

    def _list_label_texts(
        self, observation: Observation, chain: Chain, side_texts: Sequence[str]
    ) -> Iterator[str]:
        """Yield the texts that name the figure of `observation`, the most specific first."""
        yield chain.label
        for link in chain.links[:1] if self.parser.parse_label(chain.label).form == "free" else ():
            if self.parser.parse_label(link.text).form in ("product", "quotient"):
                yield link.text  # R = P(X | Yes)·P(Yes) = …
        if row := observation.row:
            header = row[observation.column_index][0]
            corner_entities = [
                mention.entities for mention in self._finder.find_mentions(row[0][0])
            ]
            has_class_rows = corner_entities == [{Entity("target")}]
            yield from (*side_texts, header) if has_class_rows else (header, *side_texts)

    def _list_side_texts(self, cells: Sequence[tuple[str, str]]) -> Iterator[str]:
        """Yield the labels in the last run of `cells` that are not figures, from right to left."""
        has_label = False
        for index, (header, cell) in reversed(list(enumerate(cells))):
            header_subjects = self.parser.find_subjects(header, False)
            attributes = set() if header_subjects.classes else header_subjects.attributes
            if index and not header_subjects.classes:  # Attribute | Value
                attributes = (
                    attributes or self.parser.find_subjects(cells[index - 1][1], False).attributes
                )
            condition = f"{min(attributes)} = {cell}" if len(attributes) == 1 else ""
            is_value = [m.end for m in self._finder.find_mentions(condition)] == [len(condition)]
            is_class = not index and self.parser.find_subjects(cell, True).classes
            if is_figure(cell) and not (is_value or is_class):
                if has_label:
                    return
            elif cell:
                has_label = True
                yield condition if is_value else cell
            if has_label:
                yield from sorted(attributes & self._numeric_attributes)

    def _read_class_condition(self, reading: Reading) -> Reading:
        """Return `reading`, whose label is P(a | c) or P(a, c), with its quantity types."""
        term, subjects, shape = reading.term, reading.subjects, reading.working.shape
        if reading.has_one_value or (len(subjects.attributes) == 1 and not subjects.values):
            is_unknown_value = not subjects.values and any(s in term.evidence for s in "=<>≤≥")
            is_vague = term.form == "pair" or is_unknown_value
            return structs.replace(reading, types=(likelihood,), requires_value=is_vague)
        indexed = self.parser.find_indexed_attribute(term.evidence)
        if indexed and shape != "product" and not (subjects.instances and shape == "figure"):
            subjects = Subjects(subjects.classes, attributes=indexed)
            return structs.replace(reading, types=(likelihood,), subjects=subjects)
        if shape == "exponential":
            return structs.replace(reading, types=(likelihood,))
        if shape == "product":
            return structs.replace(reading, types=(joint_likelihood, score))
        types = (score, joint_likelihood) if term.form == "pair" else (joint_likelihood,)
        return structs.replace(reading, types=types, requires_value=not self._has_instance(reading))

    def _list_types(self, reading: Reading, is_cell: bool) -> tuple[Types, bool]:
        """Return the quantity types of `reading`, and whether it requires the true value."""
        term, subjects = reading.term, reading.subjects
        match term.form:
            case "product":
                return (score,) if term.has_prior else (joint_likelihood,), False
            case "quotient":
                return (posterior,), False
            case "sum":
                return (marginal,), False
            case "given_evidence" if reading.has_one_value and not self._is_whole(subjects):
                return (class_share, posterior, score), True
            case "given_evidence":
                return _select_score_types(reading), False
            case "single" if not (subjects.classes or reading.has_one_value):
                if self._has_instance(reading):
                    return (marginal,), False
        return self._list_free_types(reading, is_cell)

    def _list_free_types(self, reading: Reading, is_cell: bool) -> tuple[Types, bool]:
        """Return the same as `_list_types`, for a label that is P(a) or free text."""
        subjects, words, shape = reading.subjects, reading.words, reading.working.shape
        has_term = reading.term.form != "free"
        is_named = has_term or bool(words & {"P", "Likelihood", "Prior"})
        is_numeric = bool(subjects.attributes & self._numeric_attributes)
        if shape == "exponential" or (is_numeric and is_named and shape != "product"):
            return (likelihood,), False
        if shape in ("product", "quotient") or words & _SCORE_WORDS:
            if reading.has_one_value and is_cell and not self._is_whole(subjects):
                return (class_share,), True
            if "product" in words and "Prior" not in words and not has_term and shape != "quotient":
                return (score, joint_likelihood), False
            if has_term or words & _SCORE_WORDS:
                return _select_score_types(reading), False
            is_vague = not subjects.classes and len(reading.working.factors) < 3
            return (score, joint_likelihood) if shape == "product" else (posterior,), is_vague
        if reading.has_one_value:
            return (likelihood,) if subjects.classes else (likelihood, marginal, value_share), False
        if is_numeric or subjects.values:
            return (posterior, score) if subjects.values[1:] else (), True
        if not subjects.classes and (shape == "sum" or "marginal" in words):
            return (marginal,), True
        if "Prior" in words:
            return (prior,), False
        if subjects.attributes and not has_term:
            return (likelihood,), not (is_cell and subjects.classes)
        if "Likelihood" in words and not has_term:
            return (joint_likelihood, score, likelihood), True
        return CLASS_FIGURE_TYPES, not (is_named and subjects.classes)

    def _has_instance(self, reading: Reading) -> bool:
        """Return whether the evidence in `reading` is a whole instance, named or listed."""
        subjects = reading.subjects
        is_listed = bool(subjects.instances or subjects.values[1:])
        return is_listed or self.parser.is_instance_word(reading.term.evidence)

    def _is_whole(self, subjects: Subjects) -> bool:
        """Return whether the one value in `subjects` is all that some instance has."""
        values = {(condition.attribute, condition.value) for condition in subjects.values[0]}
        return any(values.issuperset(x.values.items()) for x in self._table.objects)


def _select_statistic(words: frozenset[str], label: str) -> Types:
    """Return the statistic that `words` name; none for a term such as (x − μ)²."""
    if _STATISTIC_ARITHMETIC.search(label):
        return ()
    is_squared = any(sign in label for sign in _SQUARE_SIGNS)
    if _INDEXED_DEVIATION.search(label) and not is_squared:
        return (standard_deviation,)
    if "Variance" in words or ("SD" in words and is_squared):
        return (variance,)
    if is_squared:
        return ()
    return (standard_deviation,) if words & {"SD", "deviation"} else (mean,)


def _select_score_types(reading: Reading) -> Types:
    """Return which of a score and a posterior `reading` may be."""
    if reading.working.shape == "quotient":
        return (posterior,)
    is_score = reading.working.shape == "product" or "Score" in reading.words
    return (score,) if is_score else (posterior, score)

"""Narrowing each reading to its candidates, by the lines above it and the figures stated so far."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from msgspec import structs

from tracer.algorithms.bayes.algorithm import likelihood, marginal, posterior, prior, score
from tracer.algorithms.bayes.gaussian import mean
from tracer.algorithms.bayes.model import BayesModel
from tracer.errors import TracerError
from tracer.formula.quantities import QuantityType
from tracer.marking.claims import ParsedLine
from tracer.marking.matching.evidence import Candidate, Observation
from tracer.marking.matching.notation import Notation
from tracer.marking.matching.operands import Arithmetic, describe_chain
from tracer.marking.plugins.bayes.auxiliary import value_share
from tracer.marking.plugins.bayes.context import Context, Preference
from tracer.marking.plugins.bayes.identities import (
    INSTANCE_TYPES,
    Identity,
    list_identities,
    match_instances,
)
from tracer.marking.plugins.bayes.independence import compute_independent_value
from tracer.marking.plugins.bayes.labels import WORD_GROUP, Subjects
from tracer.marking.plugins.bayes.mistakes import joint_likelihood
from tracer.marking.plugins.bayes.readings import (
    CLASS_FIGURE_TYPES,
    MEASURE_WORDS,
    Reading,
    ReadingBuilder,
    Types,
)
from tracer.marking.plugins.bayes.working import Working
from tracer.marking.plugins.figures import (
    convert_to_prose,
    has_true_value,
    is_close,
    set_candidates,
)
from tracer.marking.plugins.vocabulary import list_word_keys

Item = Observation | ParsedLine
_MAX_CANDIDATES = 24
_MAX_LABEL_WORDS = 4
_MAX_SIBLING_DISTANCE = 4
"""The number of items, per class, within which the figures of the other classes are sought."""
_SUM_TOLERANCE, _FACTOR_TOLERANCE = 0.03, 0.01


class Figure(NamedTuple):
    observation: Observation
    reading: Reading
    written: Arithmetic


def _is_stated(figure: Figure) -> bool:
    """Return whether `figure` is a claim even without an equals sign, as in `Sunny: 2/9`."""
    observation, reading, _ = figure
    if reading.term.form != "free" or len(reading.working.factors) > 2:
        return True
    is_short = len(observation.label.split()) <= _MAX_LABEL_WORDS
    is_clear = reading.working.shape == "fraction" or not reading.requires_value
    return is_short and is_clear and bool(reading.subjects.classes or reading.subjects.values)


class FigureIdentifier:
    """Reads the figures of one submission from top to bottom."""

    def __init__(self, notation: Notation, builder: ReadingBuilder, items: Sequence[Item]) -> None:
        self._notation, self._table, self._items = notation, notation.table, items
        self._model: BayesModel = notation.run.model
        self._context = Context(self._table, builder.parser)
        self._figures = {
            index: Figure(item, builder.build_reading(item, item.chain), describe_chain(item.chain))
            for index, item in enumerate(items)
            if isinstance(item, Observation) and item.chain and item.chain.links
        }
        self._stated: dict[Identity, Figure] = {}
        """The latest figure for each identity."""
        self._section_index = 0
        """The number of lines so far that mention smoothing."""
        self._claims: list[tuple[Identity, Figure, int]] = []
        """Each with its section's index."""

    def identify_figures(self) -> list[Item]:
        """Return the items, with the candidates of each figure set."""
        items = list(self._items)
        for index, item in enumerate(items):
            self._section_index += "smoothing" in list_word_keys(WORD_GROUP, item.text)
            if index in self._figures:
                items[index] = self._identify_figure(index)
            elif isinstance(item, ParsedLine) or not item.chain:
                self._context.record_text(item.text)
        self._doubt_other_estimates()
        return items

    def _identify_figure(self, index: int) -> Item:
        figure = self._resolve_instance_label(self._resolve_alias(self._figures[index]))
        observation, reading, written = figure
        if observation.context and not observation.row:
            self._context.record_text(observation.context[-1], is_lead_in=True)
        if observation.row and written.value == 1 and reading.types == CLASS_FIGURE_TYPES:
            return convert_to_prose(observation)  # A column's total.
        exact = self._notation.find_exact_candidate(observation)
        types = self._select_types(index, figure, exact)
        allowed = [identity for t in types for identity in self._list_identities(t, reading)]
        if exact and exact.quantity_type not in (prior, posterior):
            allowed = [identity for identity in allowed if identity.build_name() == exact.name]
            if not allowed:
                return observation
        preferred = self._apply_context(allowed, figure)
        fitting = [identity for identity in preferred if self._has_value(identity, written)]
        is_named = reading.term.form != "free" or reading.words & {*MEASURE_WORDS, "marginal"}
        is_anonymous = reading.subjects == Subjects() and (preferred[1:] or not is_named)
        is_doubtful = bool(not preferred or (is_anonymous and not written.operands))
        if not (fitting or is_doubtful or (exact and not allowed[1:])):
            rivals = [identity for identity in allowed if self._has_true_value(identity, written)]
            is_doubtful = bool(rivals or types[1:]) or self._requires_value(reading, preferred[0])
            preferred += rivals
        if is_doubtful and self._is_remark(figure):
            return convert_to_prose(observation)
        chosen = (fitting or preferred)[:_MAX_CANDIDATES]
        set_candidates(observation, list(map(self._build_candidate, chosen)), is_doubtful)
        if chosen and not fitting and self._assumes_independent_values(chosen[0], figure):
            word = observation.text[:80]
            observation.error = TracerError("bayes_marking.independent_evidence", word=word)
        observation.is_tentative &= not _is_stated(figure)
        if observation.is_tentative and (is_doubtful or not fitting) and self._is_new(figure):
            set_candidates(observation, list(map(self._build_candidate, chosen)), True)
            observation.is_tentative = False  # It may be a mistake.
        if len(chosen) == 1 and not is_doubtful and (fitting or not observation.is_tentative):
            self._stated[chosen[0]] = figure
            self._claims.append((chosen[0], figure, self._section_index))
            self._context.record_claim(chosen[0], reading, bool(observation.row))
        return observation

    def _assumes_independent_values(self, identity: Identity, figure: Figure) -> bool:
        """Return whether `figure` is, or is divided by, P(X) as a product of P(a)."""
        if identity.quantity_type not in (marginal, posterior):
            return False
        if identity.quantity_type is marginal and figure.reading.working.shape == "product":
            return True
        evidence = self._stated.get(Identity(marginal, "", identity.subject))
        if evidence and evidence.observation.error and figure.reading.working.shape == "quotient":
            return True
        value = compute_independent_value(self._model, identity)
        return value is not None and is_close(
            figure.written, Arithmetic(value, 0, frozenset(), ()), _SUM_TOLERANCE
        )

    def _is_new(self, figure: Figure) -> bool:
        """Return whether `figure` may be a probability, and repeats no recent claim."""
        observation, reading, written = figure
        is_foreign = reading.subjects.values[1:] and not match_instances(
            self._table, reading.subjects
        )
        is_anonymous = reading.subjects == Subjects() and not reading.words & MEASURE_WORDS
        is_data = observation.row and (is_foreign or is_anonymous)
        return 0 < written.value < 1 and not (is_data or self._is_repeat(figure))

    def _is_repeat(self, figure: Figure) -> bool:
        """Return whether a recent claim has the value of `figure`, and the class that it names."""
        classes = figure.reading.subjects.classes
        return any(
            is_close(figure.written, stated.written)
            for identity, stated, _ in self._claims[-_MAX_CANDIDATES:]
            if not (classes and identity.class_name) or identity.class_name in classes
        )

    def _resolve_alias(self, figure: Figure) -> Figure:
        """Return `figure` with the instance that the author's own name for it denotes."""
        reading = figure.reading
        label = self._context.aliases.get(reading.term.evidence)
        if not label or not set(reading.types) <= set(INSTANCE_TYPES):
            return figure
        subjects = Subjects(reading.subjects.classes, instances=frozenset({label}))
        return figure._replace(
            reading=structs.replace(reading, subjects=subjects, requires_value=False)
        )

    def _resolve_instance_label(self, figure: Figure) -> Figure:
        """Return `figure`, with X1 in `P(X1 | c) = 2/25` as the instance unless it is a column."""
        reading = figure.reading
        labels = {instance.label for instance in self._table.objects}
        if reading.types != (likelihood,) or reading.term.evidence not in labels:
            return figure
        evidence_names = {other.reading.term.evidence for other in self._figures.values()}
        has_numbered_columns = any(re.fullmatch(r"X\d", name) for name in evidence_names - labels)
        if has_numbered_columns or self._match_types(reading.types, figure):
            return figure
        subjects = Subjects(reading.subjects.classes, instances=frozenset({reading.term.evidence}))
        types = (joint_likelihood,)
        return figure._replace(reading=structs.replace(reading, subjects=subjects, types=types))

    def _list_identities(self, quantity_type: QuantityType, reading: Reading) -> list[Identity]:
        subjects = reading.subjects
        if quantity_type is likelihood and reading.types[1:] and not subjects.values:
            if not self._context.values:
                return []
            subjects = structs.replace(subjects, values=self._context.values)
        return list(list_identities(self._table, quantity_type, subjects))

    def _list_stated(self, quantity_type: QuantityType, reading: Reading) -> list[Figure]:
        """Return the figures above that are of `quantity_type` and agree with `reading`."""
        identities = self._list_identities(quantity_type, reading)
        return [self._stated[identity] for identity in identities if identity in self._stated]

    def _select_types(self, index: int, figure: Figure, exact: Candidate | None) -> Types:
        """Return the types of `figure` that remain, given its working and the figures above."""
        observation, reading, _ = figure
        types, working = reading.types, reading.working
        if exact and exact.quantity_type is posterior:
            labels = [stated.observation.label for stated in self._list_stated(score, reading)]
            if observation.label not in labels and (labels or types != (score,)):
                return (posterior,)
        if set(types) == {score, joint_likelihood} and working.shape == "product":
            return (self._classify_product(figure),)
        if working.shape == "exponential" and types == (likelihood,) and working.factors:
            return self._classify_exponential(figure)
        is_of_all_rows = working.denominator - self._table.example_count in (
            0,
            len(self._table.classes),
        )
        if value_share in types:
            if working.shape == "fraction" and not is_of_all_rows:
                return (likelihood,)
            is_whole = any(len(instance.values) == 1 for instance in self._table.objects)
            types = (marginal,) * is_whole + (value_share,) + (likelihood,) * (not is_of_all_rows)
            return self._match_types(types, figure) or types
        if types == CLASS_FIGURE_TYPES:
            return (prior,) if is_of_all_rows else self._classify_class_figure(figure)
        if types in ((posterior, score), (score, joint_likelihood)):
            matched = self._match_types(types, figure)
            return matched or self._compare_with_other_classes(index, types)
        return self._match_types(types, figure) or types[:1] if types[1:] else types

    def _match_types(self, types: Types, figure: Figure) -> Types:
        """Return the first of `types` whose stated value, or else true value, `figure` has."""
        for has_value in (self._has_stated_value, self._has_true_value):
            for quantity_type in types:
                identities = self._list_identities(quantity_type, figure.reading)
                if any(has_value(identity, figure.written) for identity in identities):
                    return (quantity_type,)
        return ()

    def _classify_class_figure(self, figure: Figure) -> Types:
        """Return the types of a figure such as `P(Yes) = 0.81` or `Yes: 2/9`."""
        reading = figure.reading
        is_fraction = reading.working.shape == "fraction"
        if self._context.values and is_fraction and reading.term.form == "free":
            return (likelihood,)
        has_prior, has_score = (bool(self._list_stated(t, reading)) for t in (prior, score))
        is_late = has_prior or has_score or reading.requires_value
        if matched := self._match_types(reading.types if is_late else (prior, likelihood), figure):
            return matched
        return (prior, posterior) if has_prior and has_score else (prior,)

    def _classify_product(self, figure: Figure) -> QuantityType:
        """Return whether a product is a score or P(X | c), by whether it includes the prior."""
        reading, factors = figure.reading, figure.reading.working.factors
        instances = match_instances(self._table, reading.subjects) or self._table.objects
        value_counts = {len(self._model.get_evidence(instance)) for instance in instances}
        has_prior = self._has_factor(prior, reading)
        if reading.term.form == "given_class":
            is_score = has_prior and len(factors) > max(value_counts, default=0)
            return score if is_score else joint_likelihood
        is_joint = len(factors) in value_counts and not has_prior
        matched = self._match_types((score, joint_likelihood), figure)
        return matched[0] if matched else joint_likelihood if is_joint else score

    def _classify_exponential(self, figure: Figure) -> Types:
        """Return whether `figure` is a density, or a product that has a density as one factor."""
        reading = figure.reading
        if reading.has_one_value or len(reading.subjects.attributes) == 1:
            return (likelihood,)
        if matched := self._match_types((likelihood, score, joint_likelihood), figure):
            return matched
        return (score,) if self._has_factor(prior, reading) else (likelihood, joint_likelihood)

    def _has_factor(self, quantity_type: QuantityType, reading: Reading) -> bool:
        """Return whether a factor in the working of `reading` is a value of `quantity_type`."""
        return any(
            self._has_value(identity, Arithmetic(factor, _FACTOR_TOLERANCE, frozenset(), ()))
            for identity in self._list_identities(quantity_type, reading)
            for factor in reading.working.factors
        )

    def _compare_with_other_classes(self, index: int, types: Types) -> Types:
        """Return which of `types` the wrong figure at `index` has, by the figures beside it."""
        class_count = len(self._table.classes)
        reach = _MAX_SIBLING_DISTANCE * class_count
        values: dict[frozenset[str], float] = {}
        for offset in sorted(range(-reach, reach + 1), key=abs):
            sibling = self._figures.get(index + offset)
            if not sibling or sibling.reading.types != types:
                continue
            if sibling.reading.subjects.classes not in values:
                values[sibling.reading.subjects.classes] = sibling.written.value
                if matched := self._match_types(types, sibling):
                    return matched
        is_normalized = abs(sum(values.values()) - 1) <= _SUM_TOLERANCE
        return types[:1] if is_normalized or len(values) < class_count else (score,)

    def _apply_context(self, identities: list[Identity], figure: Figure) -> list[Identity]:
        """Return those of `identities` that agree with the lines above, as far as any do."""
        working, context = figure.reading.working, self._context

        def is_unstated(identity: Identity) -> bool:
            return identity not in self._stated or self._has_stated_value(identity, figure.written)

        def has_denominator(identity: Identity) -> bool:
            is_estimate = identity.quantity_type in (likelihood, mean)
            return is_estimate and working.denominator == self._model.S.get_class_count(
                identity.class_name
            )

        preferences: tuple[Preference, ...] = (
            context.has_attribute,
            lambda identity: self._has_numerator(identity, working),
            context.has_heading_class,
            is_unstated,
            has_denominator,
            context.has_previous_class,
            context.has_instance,
        )
        for is_preferred in preferences:
            if identities[1:]:
                identities = list(filter(is_preferred, identities)) or identities
        return list(identities)

    def _has_numerator(self, identity: Identity, working: Working) -> bool:
        """Return whether `working` normalizes the stated score of the posterior `identity`."""
        numerator = Arithmetic(working.numerator, 0, frozenset(), ())
        is_normalized = identity.quantity_type is posterior and working.shape == "quotient"
        return is_normalized and self._has_stated_value(
            identity._replace(quantity_type=score), numerator
        )

    def _requires_value(self, reading: Reading, identity: Identity) -> bool:
        """Return whether `reading` may be about something that the solution does not have."""
        quantity_type = identity.quantity_type
        if self._has_numerator(identity, reading.working):
            return False
        if reading.types == CLASS_FIGURE_TYPES and reading.working.shape == "fraction":
            is_prior = reading.working.denominator == self._table.example_count
            if reading.subjects.classes and (is_prior or quantity_type is likelihood):
                return False
        if reading.requires_value or quantity_type is value_share:
            return True
        if quantity_type not in INSTANCE_TYPES or not reading.term.subjects.values:
            return False
        evidence = reading.term.evidence
        if "…" in evidence or ".." in evidence or reading.subjects.instances:
            return False
        value_count = max(len(reading.subjects.values), evidence.count(",") + 1)
        instances = match_instances(self._table, reading.subjects)
        return all(value_count < len(self._model.get_evidence(x)) for x in instances)

    def _is_remark(self, figure: Figure) -> bool:
        """Return whether the unidentified `figure` is a count, a total or a repeat."""
        observation, reading, written = figure
        shape = reading.working.shape
        if reading.term.form not in ("free", "other") and not observation.row:
            return False
        if written.value.is_integer() and shape in ("figure", "sum", "fraction", "other"):
            return True
        return shape == "figure" and self._is_repeat(figure)

    def _doubt_other_estimates(self) -> None:
        """Leave unread each wrong figure that has a right twin across a line about smoothing."""
        right_sections = {
            identity: section_index
            for identity, figure, section_index in self._claims
            if self._has_true_value(identity, figure.written)
        }
        for identity, figure, section_index in self._claims:
            is_twin = right_sections.get(identity, section_index) != section_index
            if is_twin and not self._has_true_value(identity, figure.written):
                name = str(identity.build_name())
                figure.observation.error = TracerError("bayes.other_smoothing", word=name)

    def _build_candidate(self, identity: Identity) -> Candidate:
        return self._notation.describe_name(identity.build_name(), identity.quantity_type)

    def _has_true_value(self, identity: Identity, written: Arithmetic) -> bool:
        return has_true_value(self._notation, self._build_candidate(identity), written)

    def _has_stated_value(self, identity: Identity, written: Arithmetic) -> bool:
        return identity in self._stated and is_close(written, self._stated[identity].written)

    def _has_value(self, identity: Identity, written: Arithmetic) -> bool:
        return self._has_stated_value(identity, written) or self._has_true_value(identity, written)

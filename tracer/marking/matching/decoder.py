"""Assigning a candidate to every observation of a submission at once, by a Viterbi search."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from heapq import nlargest
from operator import itemgetter

from msgspec import Struct

from tracer import limits
from tracer.formula.quantities import QuantityType
from tracer.marking.equivalence import get_canonical_key
from tracer.marking.matching.evidence import Candidate, Observation
from tracer.marking.matching.labels import has_unknown_words, names_column
from tracer.marking.matching.lexicon import Entity
from tracer.marking.matching.notation import EXACT_PRIOR, Notation
from tracer.marking.matching.operands import (
    VALUE_BONUS,
    count_shared_operands,
    describe_chain,
    score_value,
    score_working,
)
from tracer.marking.matching.word_scores import (
    collect_strengths,
    has_matching_rows,
    is_misnamed,
    score_words,
)

SKIP_SCORE = 1.5
"""The score of leaving an observation unidentified."""
_MISLABEL_COST = 5.0
"""What a label loses if it is taken for a slip of the pen, and so is not identified."""
_BEAM_WIDTH = 12
_BEAM_MARGIN = 9.0
_MAX_EVALUATED = 48
_LEARNED_BONUS = 2.0
_COLUMN_BONUS = 2.0
_REPEAT_PENALTY, _CONFLICT_PENALTY = 0.5, 2.5
_UNCONFIRMED_SCOPE_PENALTY, _UNANCHORED_PENALTY = 1.5, 1.0


class Hypothesis(Struct, eq=False):
    """One identity of one observation, with its best paths through the submission."""

    candidate: Candidate | None
    """The last identified candidate, which a skipped observation passes on."""
    is_skipped: bool = False
    emission: float = 0
    has_value: bool = False
    has_support: bool = False
    """Whether anything other than the value points to it."""
    is_exact: bool = False
    """Whether the label is its complete name."""
    strengths: Mapping[Entity, float] = {}
    forward: float = 0
    backward: float = 0


class Match(Struct):
    """The identities of one observation, the best first, each with the score of its best path."""

    ranking: list[tuple[Hypothesis, float]]
    is_doubtful: bool = False
    """Whether the best has a wrong value, and may well be a wrong match instead of a mistake."""


class Decoder:
    def __init__(self, notation: Notation, observations: Sequence[Observation]) -> None:
        self._notation = notation
        self._observations = observations
        self._arithmetic = {
            item: describe_chain(item.chain)
            for item in observations
            if item.chain and item.chain.links
        }
        self._transitions: dict[tuple[Observation, Candidate | None, Candidate], float] = {}
        self._learned_measures: dict[str, frozenset[Entity]] = {}
        self._column_types: dict[Hashable, Counter[QuantityType | None]] = {}
        self._confirmed_scopes: set[frozenset[Entity]] | None = None
        """After the first pass, the scopes in which some claim has the right value."""
        self._mentioned_entities: set[Entity] = set()
        self._claimants: dict[Hashable, Observation] = {}
        """For each name, its first claim with the right value, or else its first claim."""

    def match_observations(self) -> list[Match]:
        """Return a match for each observation. A second pass uses what the first one learned."""
        matches = self._search_paths()
        if any(len(match.ranking) > 2 or _may_be_mismatch(match) for match in matches):
            self._learn_from(matches)
            matches = self._search_paths()
        for observation, match in zip(self._observations, matches, strict=True):
            best = match.ranking[0][0]
            match.is_doubtful = not best.has_value and self._is_doubtful(observation, best)
        return matches

    def _learn_from(self, matches: Sequence[Match]) -> None:
        """Record the author's symbols, what each column holds, and the names already stated."""
        self._confirmed_scopes = {frozenset()}
        certain: list[tuple[Observation, Candidate]] = []
        others: list[tuple[Observation, Candidate]] = []
        for observation, match in zip(self._observations, matches, strict=True):
            (best, score), *rivals = match.ranking
            if best.is_skipped or not best.candidate:
                continue
            if best.has_value:
                self._confirmed_scopes.add(best.candidate.scope)
            is_clear = best.has_value and (not rivals or score - rivals[0][1] >= 1)
            (certain if is_clear else others).append((observation, best.candidate))
        for observation, candidate in (*certain, *others):
            if observation in self._arithmetic and not observation.error:
                self._claimants.setdefault(get_canonical_key(candidate.name), observation)
        votes: dict[str, Counter[frozenset[Entity]]] = {}
        for observation, candidate in certain:
            if observation.row:
                counts = self._column_types.setdefault(_get_column(observation), Counter())
                counts[candidate.quantity_type] += 1
            words = (clue.entities for clue in observation.measures if clue.penalty)
            if observation.symbol and all(map(self._notation.main_measures.isdisjoint, words)):
                votes.setdefault(observation.symbol, Counter())[candidate.measures] += 1
        for symbol, tally in votes.items():
            usual = (measures for measures, count in tally.items() if 4 * count >= tally.total())
            self._learned_measures[symbol] = frozenset().union(*usual)
        lines = {item.line_number for item, _ in certain if item.chain and names_column(item)}
        for observation, written in self._arithmetic.items():
            if observation.line_number in lines and written.tolerance and names_column(observation):
                observation.is_tentative = False  # A figure like its right neighbours is a claim.
            if observation.symbol in self._learned_measures:  # Its usual meaning no longer counts.
                observation.measures = tuple(c for c in observation.measures if not c.penalty)
                observation.is_tentative &= not (observation.chain and observation.chain.relation)

    def _search_paths(self) -> list[Match]:
        beams = [[Hypothesis(None, is_skipped=True)]]
        for observation in self._observations:
            limits.report_progress()
            beams.append(self._extend_beam(beams[-1], observation))
        for index in range(len(beams) - 2, 0, -1):
            for hypothesis in beams[index]:
                hypothesis.backward = max(
                    self._score_step(hypothesis, following, self._observations[index])
                    + following.backward
                    for following in beams[index + 1]
                )
        return [_rank_identities(beam) for beam in beams[1:]]

    def _extend_beam(
        self, beam: Sequence[Hypothesis], observation: Observation
    ) -> list[Hypothesis]:
        """Return the best hypotheses for `observation` that continue those in `beam`."""
        previous = [hypothesis.candidate for hypothesis in beam]
        candidates = list(self._notation.list_candidates(observation, previous))
        strengths = collect_strengths(observation)
        self._mentioned_entities.update(strengths)
        scored = [
            (prior + self._score_words(observation, candidate), candidate)
            for candidate, prior in candidates
        ]
        best_score = max((score for score, _ in scored), default=0)
        threshold = best_score - _BEAM_MARGIN
        is_exact = any(prior >= EXACT_PRIOR for _, prior in candidates)
        skip_score = SKIP_SCORE if is_exact else max(SKIP_SCORE, best_score - _MISLABEL_COST)
        hypotheses = [
            Hypothesis(candidate, emission=score, strengths=strengths)
            for score, candidate in scored
            if score >= threshold
        ]

        def score_best_path(hypothesis: Hypothesis, origins: Sequence[Hypothesis]) -> float:
            return max(h.forward + self._score_step(h, hypothesis, observation) for h in origins)

        if len(hypotheses) > _MAX_EVALUATED:
            hypotheses = nlargest(
                _MAX_EVALUATED, hypotheses, key=lambda h: score_best_path(h, beam[:2])
            )
        hypotheses = [h for h in hypotheses if self._add_arithmetic(observation, h)]
        hypotheses += [
            Hypothesis(candidate, is_skipped=True, emission=skip_score)
            for candidate in dict.fromkeys(previous)
        ]
        for hypothesis in hypotheses:
            hypothesis.forward = score_best_path(hypothesis, beam)
        hypotheses.sort(key=lambda hypothesis: -hypothesis.forward)
        skipped = next(hypothesis for hypothesis in hypotheses if hypothesis.is_skipped)
        floor = hypotheses[0].forward - _BEAM_MARGIN
        kept = [
            hypothesis for hypothesis in hypotheses[:_BEAM_WIDTH] if hypothesis.forward >= floor
        ]
        return kept if skipped in kept else [*kept, skipped]

    def _score_step(
        self, origin: Hypothesis, target: Hypothesis, observation: Observation
    ) -> float:
        """Return the score of `target` directly after `origin`."""
        if target.is_skipped or target.candidate is None:
            return target.emission if origin.candidate is target.candidate else -1e6
        key = observation, origin.candidate, target.candidate
        if (score := self._transitions.get(key)) is None:
            score = self._transitions[key] = self._notation.score_transition(
                origin.candidate, target.candidate, target.strengths, observation
            )
        return target.emission + score

    def _score_words(self, observation: Observation, candidate: Candidate) -> float:
        score = score_words(observation, candidate)
        if learned := self._learned_measures.get(observation.symbol):
            score += _LEARNED_BONUS if candidate.measures <= learned else -_LEARNED_BONUS
        if observation.row and (counts := self._column_types.get(_get_column(observation))):
            score += _COLUMN_BONUS * counts[candidate.quantity_type] / counts.total()
        return score

    def _add_arithmetic(self, observation: Observation, hypothesis: Hypothesis) -> bool:
        """Add the evidence of the figures to `hypothesis`. Return False if it has no value."""
        candidate, written = hypothesis.candidate, self._arithmetic.get(observation)
        assert candidate
        hypothesis.has_support = hypothesis.emission >= 1
        hypothesis.is_exact = hypothesis.emission >= EXACT_PRIOR
        if not (hypothesis.is_exact or self._is_anchored(observation, candidate)):
            hypothesis.emission -= _UNANCHORED_PENALTY
        if written is None:
            hypothesis.has_value = self._notation.is_expected_answer(candidate)
            hypothesis.emission += VALUE_BONUS * hypothesis.has_value
            return True
        true = self._notation.describe_arithmetic(candidate)
        if true is None:
            return False
        value_score, working_score = score_value(written, true), score_working(written, true)
        hypothesis.has_value = value_score > (0.6 * VALUE_BONUS if observation.is_tentative else 0)
        is_named = any(c.penalty and c.entities & candidate.measures for c in observation.measures)
        hypothesis.has_support |= working_score > 1 and bool(written.operands)
        hypothesis.has_support |= hypothesis.has_value and is_named
        hypothesis.emission += value_score + working_score
        if not (hypothesis.has_value or self._is_confirmed(candidate)):
            hypothesis.emission -= _UNCONFIRMED_SCOPE_PENALTY
        if (difference := self._compare_with_claimant(observation, candidate)) is not None:
            hypothesis.emission -= _CONFLICT_PENALTY if difference else _REPEAT_PENALTY
        return True

    def _is_doubtful(self, observation: Observation, hypothesis: Hypothesis) -> bool:
        """Return whether a wrong value under `hypothesis` may well be a wrong match instead."""
        candidate = hypothesis.candidate
        if hypothesis.is_exact or hypothesis.is_skipped or candidate is None:
            return False
        if is_misnamed(observation, candidate) or not self._is_anchored(observation, candidate):
            return True
        is_scope_stated = all(hypothesis.strengths.get(e, 0) > 1 for e in candidate.scope)
        written = self._arithmetic.get(observation)
        true = self._notation.describe_arithmetic(candidate) if written else None
        if not (written and true):
            return not (is_scope_stated or self._is_confirmed(candidate))
        is_bare = not (written.operands or observation.candidates)
        is_integer = (
            not written.tolerance and written.value > 1 and observation.row and true.value % 1
        )
        if is_bare and (is_integer or candidate.name.symbol not in self._notation.logged_symbols):
            return True  # It may be a count, or the author's word for a measure of the solution.
        if is_bare and observation.row and self._is_unknown_column(observation, candidate):
            return True
        is_other_measure = (
            written.shapes - {"product"} == {"logarithms"} and "logarithms" not in true.shapes
        )
        if is_other_measure or self._compare_with_claimant(observation, candidate):
            return True
        if 2 * count_shared_operands(written, true) >= len(written.operands) > 0:
            return not (written.shapes & true.shapes or self._has_name(observation, candidate))
        values = (entity for entity in candidate.subjects if entity.kind == "condition")
        is_value_stated = bool(observation.candidates) or all(map(hypothesis.strengths.get, values))
        is_stated = is_value_stated or has_matching_rows(observation, candidate)
        has_other_operands = bool(written.operands) and not is_scope_stated
        return has_other_operands or not (is_stated and self._has_name(observation, candidate))

    def _is_unknown_column(self, observation: Observation, candidate: Candidate) -> bool:
        """Return whether the cell's column has an unknown word in its title and no right figure."""
        counts = self._column_types.get(_get_column(observation))
        is_confirmed = counts and counts[candidate.quantity_type]
        return not is_confirmed and has_unknown_words(self._notation.finder, observation, 0)

    def _compare_with_claimant(self, observation: Observation, candidate: Candidate) -> bool | None:
        """Return whether another line gives `candidate` a different value; None if none has it."""
        key = get_canonical_key(candidate.name)
        claimant = self._claimants.get(key, observation)
        if claimant is observation:
            return None
        written, other = self._arithmetic[observation], self._arithmetic[claimant]
        return abs(other.value - written.value) > written.tolerance + 1e-3

    def _is_confirmed(self, candidate: Candidate) -> bool:
        return self._confirmed_scopes is None or candidate.scope in self._confirmed_scopes

    def _is_anchored(self, observation: Observation, candidate: Candidate) -> bool:
        """Return whether the submission names the scope of `candidate`, or lists its rows."""
        is_mentioned = candidate.scope <= self._mentioned_entities
        return is_mentioned or has_matching_rows(observation, candidate)

    def _has_name(self, observation: Observation, candidate: Candidate) -> bool:
        """Return whether `observation` has a word, symbol or mention that is known."""
        return bool(
            observation.mentions
            or observation.candidates
            or observation.symbol in candidate.spellings
            or observation.symbol in self._learned_measures
            or any(clue.penalty for clue in observation.measures)
        )


def _may_be_mismatch(match: Match) -> bool:
    """Return whether the best identity in `match` has a wrong value and no complete name."""
    best = match.ranking[0][0]
    return not (best.is_skipped or best.is_exact or best.has_value)


def _get_column(observation: Observation) -> Hashable:
    """Return what the cells of a column share, in every table with the same header."""
    return observation.column_index, len(observation.row), observation.label


def _rank_identities(beam: Sequence[Hypothesis]) -> Match:
    """Return the best hypothesis in `beam` for each distinct name."""
    best: dict[Hashable, tuple[Hypothesis, float]] = {}
    scored = ((hypothesis, hypothesis.forward + hypothesis.backward) for hypothesis in beam)
    for hypothesis, score in sorted(scored, key=itemgetter(1), reverse=True):
        candidate = None if hypothesis.is_skipped else hypothesis.candidate
        key = candidate and (get_canonical_key(candidate.name), candidate.answer)
        best.setdefault(key, (hypothesis, score))
    return Match(list(best.values()))

"""From a document to claims: collect observations, match them together, and abstain if unsure."""

from collections.abc import Mapping, Sequence
from itertools import groupby, islice
from operator import attrgetter

from tracer.errors import TracerError, find_closest_match
from tracer.marking.claims import (
    AnswerClaim,
    NumericClaim,
    ParsedLine,
    Prose,
    Statement,
    Unfilled,
    Unread,
)
from tracer.marking.matching.decisions import add_final_class
from tracer.marking.matching.decoder import Decoder, Match
from tracer.marking.matching.evidence import Candidate, Observation
from tracer.marking.matching.labels import has_unknown_words, names_column
from tracer.marking.matching.lexicon import fold_phrase
from tracer.marking.matching.lookup import resolve_name
from tracer.marking.matching.notation import Notation
from tracer.marking.matching.observations import ObservationCollector
from tracer.marking.matching.operands import convert_percentage, is_consistent
from tracer.marking.matching.references import resolve_links
from tracer.marking.parsing.sentences import join_continuations
from tracer.readers.blocks import Block, TextDocument

Assignments = Mapping[str, str | None]
"""A teacher's decisions: for a line's text, its name, its claims in the answer notation, or None
to ignore it."""
_RIGHT_MARGIN, _WRONG_MARGIN = 0.3, 1.5
"""The lead that an identity needs over all others, if its value fits and if it does not."""
_MAX_SUGGESTIONS, _MAX_SPELLINGS = 3, 400


class SubmissionReader:
    def __init__(
        self, notation: Notation, document: TextDocument, assignments: Assignments
    ) -> None:
        self._notation, self._finder, self._document = notation, notation.finder, document
        self._assignments = {fold_phrase(text): name for text, name in assignments.items()}
        self._has_lost_scope = False
        """Whether a figure inside a scope, such as a branch, was unread since the last claim."""

    def read_lines(self) -> list[ParsedLine]:
        """Return a line for each claim and each sentence of the document, in order."""
        blocks = join_continuations(self._notation.rewrite_blocks(self._document.blocks))
        collector = ObservationCollector(self._notation)
        items = list(self._notation.collect_items(blocks, collector.collect_items))
        if "Class" in self._notation.answer_examples:
            items = add_final_class(self._finder, items)
        items = self._notation.revise_items(items)
        observations = [item for item in items if isinstance(item, Observation)]
        matches = iter(Decoder(self._notation, observations).match_observations())
        lines = []
        for item in items:
            if isinstance(item, Observation):
                line = ParsedLine(item.line_number, item.text, self._decide(item, next(matches)))
            else:
                line = item
            if isinstance(item, Observation) and self._find_assignment(item.text):
                line = ParsedLine(line.number, line.text, self._name_observation(item) or Prose())
            lines.append(line)
        lines = _merge_prose(self._notation.revise_lines(lines))
        return [new for line in lines for new in self._apply_assignment(line)]

    def _find_assignment(self, text: str) -> str | None:
        return self._assignments.get(fold_phrase(text)) if self._assignments else None

    def _apply_assignment(self, line: ParsedLine) -> list[ParsedLine]:
        """Return the lines that replace `line` under the teacher's decision on its text."""
        if not self._assignments or fold_phrase(line.text) not in self._assignments:
            return [line]
        assignment = self._find_assignment(line.text)
        statements = read_transcript(self._notation, assignment) if assignment else [Prose()]
        if not statements and isinstance(line.statement, Prose | Unread):
            observation = Observation(line_number=line.number, text=line.text)
            observation.chain = next(reversed(self._notation.parse_chains(line.text)), None)
            observation.answer_text = line.text
            error = TracerError("marking.no_assigned_value", name=assignment)
            statements = [self._name_observation(observation) or Unread(error)]
        return [ParsedLine(line.number, line.text, s) for s in statements] or [line]

    def _name_observation(self, observation: Observation) -> Statement | None:
        """Return the claim of `observation` under the name that the teacher gave it, or None."""
        name = self._find_assignment(observation.text)
        if name is None or read_transcript(self._notation, name):
            return None
        candidate = resolve_name(self._notation, name)
        if candidate.quantity_type:
            has_value = observation.chain and observation.chain.links
            return self._build_claim(observation, candidate) if has_value else None
        observation.answer_symbol = ""
        answered = self._notation.attach_answers(observation, [(candidate, 0)])
        return next((self._build_claim(observation, item) for item, _ in answered), None)

    def _decide(self, observation: Observation, match: Match) -> Statement:
        """Return the claim that `observation` makes, or `Unread` if its identity is in doubt."""
        best = match.ranking[0][0]
        if best.candidate and _is_identified(observation, match):
            is_vague = not observation.mentions and has_unknown_words(self._finder, observation)
            is_doubtful = match.is_doubtful or (self._has_lost_scope and not best.is_exact)
            if best.has_value or not (observation.is_tentative or is_vague or is_doubtful):
                self._has_lost_scope = False
                return self._build_claim(observation, best.candidate)
        if observation.is_tentative and (best.is_skipped or not _may_be_mistake(observation)):
            return Prose()
        self._has_lost_scope |= bool(observation.chain and best.candidate and best.candidate.scope)
        return self._build_unread(observation, match)

    def _build_unread(self, observation: Observation, match: Match) -> Unread:
        """Return why `observation` is not understood, with its most likely names."""
        label = ((not observation.answer_symbol and observation.label) or observation.text)[:80]
        hypotheses = (hypothesis for hypothesis, _ in match.ranking if not hypothesis.is_skipped)
        names = [
            str(hypothesis.candidate.name) for hypothesis in hypotheses if hypothesis.candidate
        ]
        is_misspelled = observation.head and (
            has_unknown_words(self._finder, observation) or not observation.measures
        )
        if is_misspelled:
            spellings = list(islice(self._notation.entries, _MAX_SPELLINGS))
            names[:0] = filter(None, [find_closest_match(observation.head, spellings)])
        error = observation.error or (observation.chain and observation.chain.error)
        reason = TracerError("marking.no_name" if is_misspelled else "marking.unclear", word=label)
        return Unread(error or reason, tuple(dict.fromkeys(names))[:_MAX_SUGGESTIONS])

    def _build_claim(self, observation: Observation, candidate: Candidate) -> Statement:
        if not (observation.chain and candidate.quantity_type):
            return AnswerClaim(candidate.name, candidate.answer)
        quantity = self._notation.run.get_quantity(candidate.quantity_type, candidate.name)
        *working, result = resolve_links(self._notation, observation.chain.links, quantity)
        if result.text.endswith("%"):  # In 4/5 × 100 = 80%, the factor only makes a percentage.
            working = [convert_percentage(link, result) for link in working]
        if self._document.is_layout_inferred:  # A garbled fraction is not the student's error.
            working = [link for link in working if is_consistent(link.formula, result.formula)]
        return NumericClaim(candidate.name, candidate.quantity_type, (*working, result))


def read_transcript(notation: Notation, text: str) -> list[Statement]:
    """Return the claims in `text`, in the answer notation; none unless each line is one."""
    texts = filter(str.strip, text.splitlines())
    blocks = tuple(Block("paragraph", number, line) for number, line in enumerate(texts, 1))
    lines = SubmissionReader(notation, TextDocument(blocks), {}).read_lines()
    statements = [line.statement for line in lines]
    are_claims = all(not isinstance(s, Prose | Unread | Unfilled) for s in statements)
    return statements if are_claims else []


def _is_identified(observation: Observation, match: Match) -> bool:
    """Return whether the best identity in `match` has evidence, and a clear lead over the rest."""
    (best, score), *others = match.ranking
    if best.is_skipped or not (best.candidate and best.has_support):
        return False
    if observation.chain and (observation.error or observation.chain.error):
        return False
    margin = _RIGHT_MARGIN if best.has_value else _WRONG_MARGIN
    # Two subsets with the same counts have the same value, whichever is meant.
    return all(
        observation.chain
        and best.has_value
        and rival.has_value
        and rival.candidate
        and rival.candidate.quantity_type is best.candidate.quantity_type
        for rival, rival_score in others
        if score - rival_score < margin
    )


def _may_be_mistake(observation: Observation) -> bool:
    """Return whether the tentative `observation` is a decimal with a name of its own."""
    if not (chain := observation.chain):
        return False
    is_decimal = any("." in link.text or "," in link.text for link in chain.links[-1:])
    is_stated = chain.relation and any(clue.penalty for clue in observation.measures)
    return is_decimal and bool(is_stated or names_column(observation))


def _merge_prose(lines: Sequence[ParsedLine]) -> list[ParsedLine]:
    """Return `lines`, with one entry for a line of prose and none for the prose beside a claim."""
    claim_numbers = {line.number for line in lines if not isinstance(line.statement, Prose)}
    merged: list[ParsedLine] = []
    for number, group in groupby(lines, attrgetter("number")):
        if number in claim_numbers:
            merged += (line for line in group if not isinstance(line.statement, Prose))
        else:
            texts = dict.fromkeys(line.text for line in group)
            merged.append(ParsedLine(number, " ".join(texts), Prose()))
    return merged

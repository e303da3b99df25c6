"""What the form of a label says about its quantity: of a subset, or of a test at a node."""

import re
from typing import NamedTuple

from tracer.marking.matching.decisions import group_cues
from tracer.marking.matching.evidence import Candidate, Observation
from tracer.marking.matching.lexicon import Entity
from tracer.marking.matching.mentions import MentionFinder
from tracer.marking.parsing.tokens import split_top_level
from tracer.table.conditions import Condition

_MISMATCH_PENALTY = 2.0
_MAX_LEAD_IN_WORDS = 4
_REMAINDER = Entity("measure", "Remainder")
_SUBSCRIPT_TEST = re.compile(r"_\{.*[<>≤≥∈].*\} ?\([SDT]\)$")
"""As in Gini_{Age ∈ {Young, Old}}(D)."""
_GAIN_WORDS = ("Gain", "GiniGain", "SDR")


class LabelForm(NamedTuple):
    has_test: bool
    """Whether a condition is given as a test, as in Gini(S, A <= 5)."""
    names_attribute: bool
    names_value: bool
    names_only_node: bool
    """Whether it is such as H(S) or H(Class), which is about the node itself."""
    names_side: bool
    lacks_remainder_word: bool
    """Whether it names a measure, and no word for a weighted sum is near."""
    lacks_gain_word: bool
    tested_attributes: frozenset[str]
    """The attributes that the label names, alone or in a condition."""

    def score_candidate(self, candidate: Candidate) -> float:
        """Return 0 if `candidate` is of a kind that fits this form, and less if it is not."""
        if candidate.quantity_type is None:
            return 0
        if self.lacks_gain_word and candidate.name.symbol in _GAIN_WORDS[1:]:
            return -3 * _MISMATCH_PENALTY
        tests = candidate.name.arguments[1:2]
        if self.names_side and not candidate.subjects:
            return -3 * _MISMATCH_PENALTY
        if not tests:
            is_mismatch = self.has_test or (self.names_attribute and not self.names_value)
            is_mismatch |= self.names_only_node and bool(candidate.subjects)
            return -_MISMATCH_PENALTY * is_mismatch
        if self.has_test:
            attribute = getattr(tests[0], "attribute", tests[0])
            is_other = self.tested_attributes and attribute not in self.tested_attributes
            return -_MISMATCH_PENALTY * bool(is_other)
        is_remainder = _REMAINDER in candidate.measures
        if is_remainder and self.lacks_remainder_word and not self.names_attribute:
            return -_MISMATCH_PENALTY * (1 if self.names_value or self.names_only_node else 0.5)
        return -_MISMATCH_PENALTY / 2 * (self.names_value and isinstance(tests[0], Condition))


def find_side(finder: MentionFinder, observation: Observation) -> str:
    """Return "left" or "right" if the label of `observation` names a side of a split, else ""."""
    cues = {e.value for cue in finder.find_cues(observation.label[-30:]) for e in cue.entities}
    return next((side for side in ("left", "right") if side in cues), "")


def classify_label(finder: MentionFinder, observation: Observation) -> LabelForm:
    """Return the form of the label of `observation`. A short lead-in counts as part of it."""
    arguments = re.search(r"\((.*)\)$", observation.head)
    parts = split_top_level(arguments[1], ",;") if arguments else []
    is_pair = len(parts) == 2 and re.match(r"[SD](?:$|[_\[])", parts[0])
    has_test = bool(is_pair and re.search("[<>≤≥∈]| in |^A$", parts[1]))
    has_test |= bool(_SUBSCRIPT_TEST.search(observation.head))
    for header, cell in observation.row[:1]:
        cues = frozenset().union(*(cue.entities for cue in finder.find_cues(header)))
        has_test |= Entity("cue", "test") in cues and bool(re.search("[<>≤≥∈]", cell))
    lead_in = observation.context[-1] if observation.context else ""
    is_short = len(lead_in.split()) <= _MAX_LEAD_IN_WORDS
    mentions = observation.mentions or (finder.find_mentions(lead_in) if is_short else ())
    kinds = [{e.kind for e in mention.entities} for mention in mentions if mention.weight > 0.3]
    words = {e.value for clue in observation.measures if clue.penalty for e in clue.entities}
    is_node = len(parts) == 1 and re.fullmatch(r"[SDT]['′]?", parts[0]) and not kinds
    is_whole = not mentions and "whole" in group_cues(
        finder, f"{lead_in * is_short} {observation.label}"
    )
    is_side = bool(find_side(finder, observation))
    return LabelForm(
        has_test and not is_side,
        any("attribute" in item for item in kinds),
        is_side or any("condition" in item and "attribute" not in item for item in kinds),
        bool(is_node) or is_whole or kinds == [{"target"}],
        is_side,
        bool(words) and all(clue.entities != {_REMAINDER} for clue in observation.measures),
        bool(words) and words.isdisjoint(_GAIN_WORDS),
        frozenset(
            condition.attribute
            for mention in observation.mentions
            for condition in mention.select_values("condition", Condition)
        )
        | {name for m in observation.mentions for name in m.select_values("attribute", str)},
    )

"""Splits that are stated in words, such as "Chọn Độ ẩm" or "Outlook has the highest gain"."""

import re
from collections.abc import Iterator, Sequence

from tracer.marking.matching.answers import read_test
from tracer.marking.matching.decisions import (
    IMPLIED_PRIOR,
    MAX_SENTENCE_LENGTH,
    STATED_PRIOR,
    build_decision,
    group_cues,
    list_free_mentions,
    remove_rejected,
)
from tracer.marking.matching.evidence import Observation
from tracer.marking.matching.lexicon import Entity, Mention
from tracer.marking.matching.mentions import MentionFinder
from tracer.marking.matching.rule_reader import ARROW
from tracer.readers.blocks import Block
from tracer.table.conditions import Condition

_MAX_DISTANCE = 45
"""The most characters between a word of choice and its attribute."""
_BACKWARD_COST = 15
"""The extra distance of an attribute that precedes the word of choice."""
_MAX_NOUN_GAP = 4
"""The most words between "root" and its attribute."""
_NAMED_EXTREME = re.compile(r"(?i)(?:max|min) ?= ?\w+\([^()]*\) ?= ?[\d.,]+")
MARKER = re.compile(r"[←⟵⬅◄◀★⭐]|<[-=]")


def find_split_decision(finder: MentionFinder, block: Block) -> Iterator[Observation]:
    """Yield the split that the sentence `block` chooses, if it chooses one."""
    if len(block.text) > MAX_SENTENCE_LENGTH or block.text.rstrip().endswith("?"):
        return
    text = remove_rejected(finder, block.text).rstrip()
    free_mentions = list_free_mentions(finder, text)
    cues = group_cues(finder, text, [mention for mention in free_mentions if mention.weight > 0.9])
    # A negation such as "Không chọn" may start with a class.
    cues |= {key: words for key, words in group_cues(finder, text).items() if key == "negation"}
    verbs = _list_verbs(text, cues)
    if cues.keys() & {"retrospect", "representative"} or _NAMED_EXTREME.fullmatch(text):
        return
    if not verbs and ("extreme" not in cues or "tie" in cues):
        yield from _find_implied_split(finder, block, free_mentions, cues)
        return
    tests = list_tests(text, free_mentions, cues)
    tests = tests or list_tests(text, finder.find_mentions(text), cues)
    pairs = [(_measure_distance(text, verb, test), test, verb) for verb in verbs for test in tests]
    distance, test, verb = min(pairs, key=lambda p: p[0], default=(_MAX_DISTANCE + 1, None, None))
    has_one_test = len({get_attribute(read_test(finder, [item])) for item in tests}) == 1
    has_score = "extreme" in cues and _is_best_score(finder, text, cues)
    if distance > _MAX_DISTANCE or test not in free_mentions:
        is_implied = has_score or (verbs and cues.keys() & {"consequence", "extreme"})
        verb, test = None, tests[0] if is_implied and has_one_test else None
    if test is None or _is_denied(cues, test) or (verb and _is_denied(cues, verb)):
        return
    has_reason = bool(cues.keys() & {"extreme", "consequence"})
    # In "…, but Wind is selected", the concession is about another attribute.
    is_main_clause = (
        verb
        and "modal" not in cues
        and not has_one_test
        and all(word.end <= test.start for word in cues.get("concession", []))
    )
    may_be_trial = (
        verb
        and not (has_reason or "root" in cues)
        and re.search(r"\d[.,]\d", text[test.end :])
        and finder.find_measures(text[test.end :])
        and has_neutral_verb(finder, text)
    )
    if may_be_trial and "outcome" in cues:  # "Splitting on Wind leaves an entropy of 0.892."
        return
    is_doubtful = any(
        (
            "if" in cues,
            not has_reason and ("hypothesis" in cues or verb in cues.get("basis", [])),
            "concession" in cues and not (has_score or is_main_clause),
            # The best threshold of one attribute need not be the node's split.
            not verbs and test.select_values("condition", Condition),
            verb and "versus" not in cues and _has_branch_object(text, verb, free_mentions),
            verb and verb.end <= test.start and _is_listed(text, test, tests),
        )
    )
    # "Outlook has the highest gain" states a split as clearly as "choose Outlook" does.
    is_subject = has_score and test in free_mentions and "concession" not in cues
    is_stated = (verb or is_subject) and not (is_doubtful or may_be_trial)
    prior = STATED_PRIOR if is_stated else IMPLIED_PRIOR
    attribute = get_attribute(read_test(finder, [test]))
    cut = next((item for item in tests if item.select_values("condition", Condition)), test)
    if has_one_test and 0 <= cut.start - test.end <= _BACKWARD_COST:  # "Humidity, at ≤ 75"
        test = cut
    observation = build_decision(finder, block, "Split", test, prior)
    # The bounds of the chosen attribute describe its branches, and not the node.
    observation.clues = tuple(
        clue
        for clue in observation.clues
        if not all(getattr(e.value, "attribute", None) == attribute for e in clue.entities)
    )
    observation.is_tentative = is_doubtful
    yield observation


def _find_implied_split(
    finder: MentionFinder, block: Block, mentions: Sequence[Mention], cues: dict[str, list[Mention]]
) -> Iterator[Observation]:
    """Yield the split of `=> Wind`, `Rain → Wind` or "Wind perfectly separates the classes"."""
    text = block.text.rstrip(" .")
    tests = list_tests(text, mentions, cues)
    if len(tests) != 1 or cues.keys() & {"if", "negation", "denial", "hypothesis"}:
        return
    head, *tail = (part.strip() for part in ARROW.split(text))
    has_branch = any(
        text[mention.start : mention.end] == head and mention.select_values("condition", Condition)
        for mention in mentions
    )
    is_attribute = tests[0].select_values("attribute", str) and tests[0].weight > 0.5
    is_pointed = tail == [text[tests[0].start : tests[0].end]] and (has_branch or not head)
    if is_attribute and (is_pointed or "perfect" in cues):
        yield build_decision(finder, block, "Split", tests[0], IMPLIED_PRIOR)


def has_neutral_verb(finder: MentionFinder, text: str) -> bool:
    """Return whether `text` has a word for splitting, which need not be a choice."""
    return any("divide" in group_cues(finder, word) for word in text.split())


def _list_verbs(text: str, cues: dict[str, list[Mention]]) -> list[Mention]:
    """Return the words of choice in `text`. In "split the rows by Wind", that is "by"."""
    if "choose" in cues:
        return cues["choose"]
    marker = MARKER.search(text)
    if marker and not re.search(r"[=(]", text[: marker.start()]) and len(text.split()) < 10:
        return [Mention(*marker.span(), frozenset())]
    start = cues["divide"][0].start if "divide" in cues else len(text)
    return [word for word in cues.get("basis", []) if word.start > start]


def _has_branch_object(text: str, verb: Mention, mentions: Sequence[Mention]) -> bool:
    """Return whether `verb` is followed by a branch, as in "a clear split on Wind = Weak"."""
    return any(
        0 <= mention.start - verb.end <= 1
        and re.search(r"[^<>]=", text[mention.start : mention.end])
        for mention in mentions
    )


def _is_listed(text: str, test: Mention, tests: Sequence[Mention]) -> bool:
    """Return whether `test` starts a list of attributes, as in "the best of Wind, Humidity"."""
    return any(
        other.entities != test.entities
        and other.select_values("attribute", str)
        and re.fullmatch(r", ?| (?:or|and|hoặc|hay|và) ", text[test.end : other.start])
        for other in tests
    )


def list_tests(
    text: str, mentions: Sequence[Mention], cues: dict[str, list[Mention]]
) -> list[Mention]:
    """Return the `mentions` in `text` that are attributes, thresholds or groups of values."""
    return [
        mention
        for mention in mentions
        if mention.weight >= 0.4
        and not (mention.end == 1 and mention.weight < 0.5)  # The article "A".
        and (
            len(mention.select_values("attribute", str)) == 1
            or (
                len(mention.select_values("condition", Condition)) == 1
                and (
                    re.search(r"[<>≤≥∈{]", text[mention.start : mention.end].replace("_{", ""))
                    or any(word.start == mention.end + 1 for word in cues.get("versus", []))
                )
            )
        )
    ]


def _measure_distance(text: str, verb: Mention, test: Mention) -> int:
    """Return the cost of linking `verb` to `test`. The noun "root" links only to a near word."""
    is_after = test.start >= verb.end
    gap = text[verb.end : test.start] if is_after else text[test.end : verb.start]
    is_noun = Entity("cue", "root") in verb.entities
    if is_noun and (len(gap.split()) > _MAX_NOUN_GAP or re.search(r"\d [^\W\d]", gap)):
        return _MAX_DISTANCE + 1
    return len(gap) + (0 if is_after else _BACKWARD_COST)


def _is_denied(cues: dict[str, list[Mention]], anchor: Mention) -> bool:
    """Return whether a negation in `cues` stands at or shortly before `anchor`."""
    words = (*cues.get("negation", []), *cues.get("denial", []))
    return any(word.start <= anchor.end and anchor.start - word.end <= 12 for word in words)


def _is_best_score(finder: MentionFinder, text: str, cues: dict[str, list[Mention]]) -> bool:
    """Return whether `text` gives a gain its largest value, or an impurity its smallest."""
    measures = {e.value for word in finder.find_measures(text) for e in word.entities}
    is_gain = not measures.isdisjoint(("Gain", "GainRatio", "GiniGain", "SDR"))
    if not measures - {"Score", "Class"}:
        return "score" in cues and "negation" not in cues
    return is_gain != ("minimum" in cues) and "negation" not in cues


def get_attribute(test: object) -> object:
    return getattr(test, "attribute", test)

"""Decisions in words, such as "so X belongs to the class No"."""

import re
from collections.abc import Iterator, Sequence

from tracer.errors import TracerError
from tracer.formula.names import Label, Name
from tracer.marking.claims import AnswerClaim, ParsedLine, Prose, Statement, Unread
from tracer.marking.equivalence import get_canonical_key
from tracer.marking.matching.evidence import Observation
from tracer.marking.matching.labels import describe_label
from tracer.marking.matching.lexicon import Entity, Mention, fold_phrase, split_atoms
from tracer.marking.matching.mentions import MentionFinder
from tracer.marking.runs import Run
from tracer.readers.blocks import Block

STATED_PRIOR, IMPLIED_PRIOR = 4.0, 1.0
"""A decision that is only implied is read if it is right, and is otherwise unread."""
MAX_SENTENCE_LENGTH = 1_000
"""The most characters in a sentence that is searched for decisions."""
_MAX_UNIT_DISTANCE = 22
_MAX_CUE_DISTANCE = 60
"""The most characters between a word of prediction and its class."""
_ARGUMENTS = re.compile(
    r"(?:(?<=[^\W\d])|(?<=[^\W\d]\d))"
    r"(?:\((?:[^()]|\([^()]*\))*\)|\[[^\[\]]*\]|\{[^{}]*\})"
)
_COMPARISON_ARROW = re.compile(
    r"(?:[)\]]|(?<![\w{])\d+) ?[<>] ?(?:[\d.(]|\w+ ?[(\[]).*?([=-]+>|[→⇒⟹∴])(?=[^<>]{1,40}$)"
)
"""A comparison of two quantities, and the arrow to its conclusion."""
_GLOSS = re.compile(r"\W{1,3}\([^()]*\)\W*")
_MAX_COPULA_LENGTH = 12


def group_cues(
    finder: MentionFinder, text: str, excluded: Sequence[Mention] = ()
) -> dict[str, list[Mention]]:
    """Return the cue words in `text` by their keys, except those that start inside `excluded`."""
    groups: dict[str, list[Mention]] = {}
    for cue in finder.find_cues(text):
        if not any(mention.start <= cue.start < mention.end for mention in excluded):
            for entity in cue.entities:
                groups.setdefault(str(entity.value), []).append(cue)
    return groups


def list_free_mentions(finder: MentionFinder, text: str) -> list[Mention]:
    """Return the mentions in `text` that are not arguments of a name such as P(…)."""
    calls = [match.span() for match in _ARGUMENTS.finditer(text)]
    return [
        mention
        for mention in finder.find_mentions(text)
        if not any(start <= mention.start < end for start, end in calls)
    ]


def remove_rejected(finder: MentionFinder, text: str) -> str:
    """Return `text` with spaces for each rejected option, as for "over B" in "choose A over B"."""
    for word in group_cues(finder, text).get("contrast", []):
        for option in finder.find_mentions(text[word.end :])[:1]:
            if not text[word.end : word.end + option.start].strip(" '\"“‘"):
                end = word.end + option.end
                text = text[: word.start] + " " * (end - word.start) + text[end:]
    return text


def opens_case(finder: MentionFinder, text: str) -> bool:
    """Return whether `text` is such as `For class = Yes`, which starts one case's working."""
    words = group_cues(finder, text)
    openings = (word for key in ("case", "if", "when") for word in words.get(key, []))
    is_short = len(text.partition("=")[0].split()) <= 3 and not re.search(r"[,:→⇒]|[-=]>", text)
    return is_short and any(word.start == 0 for word in openings)


def build_decision(
    finder: MentionFinder, block: Block, symbol: str, answer: Mention, prior: float
) -> Observation:
    """Return the observation that the sentence `block` gives `answer` to a choice `symbol`."""
    text = remove_rejected(finder, block.text)
    observation = describe_label(finder, f"{text} .", block.line_number, block.text)
    observation.clues = tuple(
        clue._replace(bonus=0.8 * clue.bonus, penalty=0.4 * clue.penalty)
        for clue in observation.clues
        if not clue.entities & answer.entities
        and any(entity.kind in ("condition", "instance", "rows") for entity in clue.entities)
    )
    observation.measures, observation.symbol, observation.prior = (), "", prior
    observation.answer_text, observation.answer_symbol = text[answer.start :], symbol
    return observation


def get_polarity(finder: MentionFinder, word: str) -> bool | None:
    """Return True if `word` means yes, False if it means no, and otherwise None."""
    keys = {
        entity.value
        for cue in finder.find_cues(word)
        if cue.end - cue.start == len(word)
        for entity in cue.entities
    }
    return "affirmative" in keys if keys & {"affirmative", "negative"} else None


def map_polar_classes(finder: MentionFinder) -> dict[bool | None, str]:
    """Return the two classes by their polarity; empty unless they mean yes and no."""
    names = finder.table.classes[:3] if finder.table.has_classes else ()
    classes = {get_polarity(finder, name): name for name in names}
    return classes if len(names) == 2 and classes.keys() == {True, False} else {}


def find_verb_class(finder: MentionFinder, text: str) -> str | None:
    """Return the yes-or-no class that `text` states by the target as a verb: "will not play"."""
    if not (classes := map_polar_classes(finder)):
        return None
    target = finder.table.target
    starts = [m.start for m in finder.find_mentions(text) if Entity("target") in m.entities]
    stem = "".join(atom.key for atom in split_atoms(target.name)[:1]).removesuffix("s")
    forms = [stem + suffix for suffix in ("", "s", "ed", "d", "ing")]
    starts += [atom.start for atom in split_atoms(text) if atom.key in forms and len(stem) > 2]
    if not starts:
        return None
    clause = re.split(r"[,;:()]", text[: max(starts)])[-1]
    return classes["denial" not in group_cues(finder, " ".join(clause.split()[-4:]))]


def find_class_decision(finder: MentionFinder, block: Block) -> Iterator[Observation]:
    """Yield the class that the sentence `block` gives to an instance, if it gives one."""
    if len(block.text) > MAX_SENTENCE_LENGTH or opens_case(finder, block.text):
        return
    text = remove_rejected(finder, block.text).rstrip()
    cues = group_cues(finder, text)
    if verdict := _find_verdict_word(text, cues):
        cues["classify"] = [verdict]
    is_consequence = "consequence" in cues or bool(re.search(r"^\W*(?:[=-]>|[→⇒⟹∴])", text))
    has_instance = bool(cues) and bool(
        re.search(r"\bX\b", text)
        or any(e.kind == "instance" for m in finder.find_mentions(text) for e in m.entities)
    )
    if "undecided" in cues and has_instance and "hypothesis" not in cues:
        observation = build_decision(finder, block, "Class", cues["undecided"][0], STATED_PRIOR)
        observation.answer_text = "?"
        yield observation
        return
    if text.endswith((":", "?")) or not (
        is_consequence or cues.keys() & {"classify", "extreme", "greater", "modal", "class"}
    ):
        return
    end = len(text.rstrip(" .!\"'”’)"))
    free_mentions = list_free_mentions(finder, text)
    mentions = [m for m in free_mentions if _is_class_word(text, m, end)]
    verbs = cues.get("classify") or cues.get("class") or cues.get("consequence") or []
    following = [
        m for m in mentions if any(0 <= m.start - verb.end <= _MAX_CUE_DISTANCE for verb in verbs)
    ]
    if "classify" in cues and following:  # A reason may follow: "is No, as No beats Yes".
        following = [m for m in following if m.start < _find_reason(cues, following[0], len(text))]
    choices = following or mentions
    if not choices:
        if "extreme" not in cues:  # "X goes to the class with the largest score" names none.
            yield from _find_verb_decision(finder, block, cues, is_consequence)
        return
    if len({mention.entities for mention in choices}) > 1:
        return
    answer = choices[0]
    names = [mention for mention in finder.find_mentions(text) if mention.weight > 0.2]
    cues = group_cues(finder, text, names + choices)
    cues |= {"classify": [verdict]} if verdict else {}
    is_denied = any(0 <= answer.start - word.end <= 30 for word in cues.get("denial", []))
    is_denied |= any(0 <= word.start - answer.end <= 4 for word in cues.get("denial", []))
    is_assigned = Entity("target") in _list_leading_entities(finder, text, answer)
    has_conclusion = "classify" in cues or (is_consequence and ("class" in cues or is_assigned))
    is_supposed = "hypothesis" in cues and not (is_consequence and has_conclusion)
    is_last = answer.end >= end
    is_likely = cues.keys() & {"extreme", "greater", "classify"} or (is_consequence and is_last)
    if is_denied or is_supposed or not (has_conclusion or is_likely):
        return
    if text[-1].isdigit() and "=" in text[answer.end :] and not is_consequence:
        return  # The class is part of a quantity's description.
    if cues.keys() & {"leaf", "branch"} and not has_instance:
        return  # The class is that of a leaf.
    if any(
        re.search(r"\d $", text[: unit.start])
        and 0 <= answer.start - unit.end <= _MAX_UNIT_DISTANCE
        and not any(unit.end <= word.start < answer.start for word in cues.get("consequence", []))
        for unit in cues.get("count", [])
    ):
        return  # A count: "2 rows belong to the class Yes".
    is_subject = any(  # No is the predicted class.
        0 < verb.start - answer.end <= _MAX_COPULA_LENGTH and len(text[verb.end : end].split()) < 2
        for verb in cues.get("classify", [])
    )
    is_stated = has_conclusion and (following or is_assigned or is_subject)
    is_glossed = _GLOSS.fullmatch(text, answer.end) and (  # No (does not play)
        get_polarity(finder, answer.select_values("class", str)[0]) is False
    )
    is_stated = is_stated and not any(
        word.start < answer.end or not is_glossed for word in cues.get("negation", [])
    )
    prior = STATED_PRIOR if is_stated else IMPLIED_PRIOR
    if is_stated and len(finder.table.objects) == 1:  # No context can point to another instance.
        prior *= 2
    observation = build_decision(finder, block, "Class", answer, prior)
    observation.answer_text = answer.select_values("class", str)[0]
    observation.is_tentative = not (is_stated or cues.keys() & {"extreme", "classify"} or is_last)
    yield observation


def add_final_class(
    finder: MentionFinder, items: list[Observation | ParsedLine]
) -> list[Observation | ParsedLine]:
    """Return `items`, with a last line such as `Play = No` as a decision, not a heading."""
    last = items[-1] if items[1:] and finder.table.objects else None
    if isinstance(last, ParsedLine) and isinstance(last.statement, Prose):
        for mention in finder.find_mentions(last.text)[:1]:
            is_whole = (mention.start, mention.end) == (0, len(last.text.rstrip(" .")))
            if is_whole and Entity("target") in _list_leading_entities(finder, last.text, mention):
                block = Block("paragraph", last.number, f"Answer: {last.text}")
                for decision in find_class_decision(finder, block):
                    decision.text = last.text
                    return [*items[:-1], decision]
    return items


def _find_verdict_word(text: str, cues: dict[str, list[Mention]]) -> Mention | None:
    """Return what announces the class in `argmax = Yes`, `Majority: Bad` or `0.2 > 0.1 → No`."""
    if comparison := _COMPARISON_ARROW.search(text):
        return Mention(*comparison.span(1), frozenset())
    for word in cues.get("verdict", [])[:1]:
        is_first = not re.search(r"\w", text[: word.start])
        if is_first and re.fullmatch(r"(?:\W.*)?[=:] ?[^\d=:]{1,40}", text[word.end :]):
            return word
    return None


def _is_class_word(text: str, mention: Mention, end: int) -> bool:
    """Return whether `mention` is a class, and not a count's unit or a value in a tuple."""
    before = text[max(mention.start - 80, 0) : mention.start]
    is_listed = re.search(r"\([^()]*,[^()]*$", before) or (
        re.search(r"\(\W*$", before) and re.match(r"\W?,", text[mention.end :])
    )
    return (
        len(mention.select_values("class", str)) == 1
        and (mention.weight >= 0.8 or mention.end >= end)
        and not (is_listed or re.search(r"(?:^|[\s(])\d+ ['\"“‘]?$", before))
    )


def _find_reason(cues: dict[str, list[Mention]], answer: Mention, default: int) -> int:
    """Return where the reason after `answer` starts, or `default` if none follows."""
    starts = (word.start for word in cues.get("consequence", []) if word.start >= answer.end)
    return next(starts, default)


def _list_leading_entities(finder: MentionFinder, text: str, mention: Mention) -> set[Entity]:
    """Return what the name before the sign means, if `mention` is such as `Play = No`."""
    name, sign, _ = text[mention.start : mention.end].partition("=")
    return {e for item in finder.find_mentions(name) for e in item.entities} if sign else set()


def _find_verb_decision(
    finder: MentionFinder, block: Block, cues: dict[str, list[Mention]], is_consequence: bool
) -> Iterator[Observation]:
    """Yield the decision of a sentence such as "so the game will not be played"."""
    has_conclusion = is_consequence or "classify" in cues
    is_predicted = "modal" in cues or (is_consequence and cues.keys() & {"denial", "advice"})
    caption, _, answer = block.text.partition(":")  # Decision: not stolen
    is_captioned = "classify" in group_cues(finder, caption) and len(caption.split()) <= 3
    is_predicted = is_predicted or (is_captioned and 0 < len(answer.split("(")[0].split()) <= 8)
    is_general = cues.keys() & {"hypothesis", "count", "branch", "leaf", "choose"}
    if is_general or not is_predicted or not (value := find_verb_class(finder, block.text)):
        return
    is_short = len(block.text.split()) <= 8
    prior = STATED_PRIOR if (has_conclusion or is_short) and "modal" in cues else IMPLIED_PRIOR
    observation = build_decision(finder, block, "Class", Mention(0, 0, frozenset()), prior)
    observation.answer_text = value
    observation.is_tentative = not (has_conclusion or is_short)
    yield observation


def read_prediction_row(
    finder: MentionFinder,
    run: Run,
    header: Sequence[str],
    cells: Sequence[str],
    follows_prediction: bool,
) -> Statement | None:
    """Return the class in `cells`, if they list the values of an instance and then its class.

    A copy of a training row counts only under a header such as "Prediction", or with
    `follows_prediction`.
    """
    if len(header) != len(cells) or not (finder.table.objects and finder.table.has_classes):
        return None
    keys = list(map(fold_phrase, cells))
    classes = {fold_phrase(name): name for name in finder.table.classes}
    is_prediction = "classify" in group_cues(finder, header[-1])
    is_copy = not (is_prediction or follows_prediction) and finder.match_training_row(cells)[0]
    if keys[-1] not in classes or is_copy:
        return None
    values = {
        attribute: key
        for title, key in zip(header[:-1], keys, strict=False)
        for mention in finder.find_mentions(title)[:1]
        for attribute in mention.select_values("attribute", str)
    }
    for instance in finder.table.objects:
        if all(values.get(name) == fold_phrase(value) for name, value in instance.values.items()):
            name, answer = Name("Class", (Label(instance.label),)), classes[keys[-1]]
            choice, finding = run.find_choice(name), run.findings.get(get_canonical_key(name))
            expected = choice.best if choice else [finding.answer] if finding else []
            if is_prediction or answer in expected:
                return AnswerClaim(name, answer)
            # The column may hold the true class, which the exercise gave.
            return Unread(TracerError("marking.no_name", word=header[-1][:80]), (str(name),))
    return None

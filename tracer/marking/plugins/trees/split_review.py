"""Corrections to the splits of a submission that only its whole working shows."""

import re
from collections import Counter
from collections.abc import Hashable, Sequence

from msgspec import structs

from tracer.errors import TracerError
from tracer.formula.names import Answer, Name
from tracer.marking.claims import AnswerClaim, NumericClaim, ParsedLine, Prose, Statement, Unread
from tracer.marking.equivalence import get_canonical_key, get_subset
from tracer.marking.matching.answers import read_test
from tracer.marking.matching.decisions import (
    MAX_SENTENCE_LENGTH,
    group_cues,
    list_free_mentions,
    remove_rejected,
)
from tracer.marking.matching.lexicon import Entity
from tracer.marking.matching.mentions import MentionFinder
from tracer.marking.matching.notation import Notation
from tracer.marking.plugins.trees.leaves import resolve_leaves
from tracer.marking.plugins.trees.splits import (
    MARKER,
    find_split_decision,
    get_attribute,
    has_neutral_verb,
    list_tests,
)
from tracer.readers.blocks import Block
from tracer.table.conditions import Condition, Subset

_SCORE_PARAMETERS = ("subset", "test")
_NAMED_SPLIT = re.compile(r"(?i)\W*split ?\(")
_MAX_CLOSING_LINES = 4


def revise_decisions(notation: Notation, lines: Sequence[ParsedLine]) -> list[ParsedLine]:
    """Return `lines` with their splits and leaves corrected by what the whole submission shows."""
    lines = _remove_trial_splits(notation, _attach_unread_splits(notation, lines))
    lines = _settle_repeated_splits(notation, _add_marked_splits(notation.finder, lines))
    return resolve_leaves(notation, _add_closing_splits(notation, lines))


def _add_closing_splits(notation: Notation, lines: Sequence[ParsedLine]) -> list[ParsedLine]:
    """Return `lines` with a split where a sentence after a node's scores names only the best test.

    Its position identifies such a sentence, so it needs no word of choice.
    """
    scored: dict[Name, dict[object, int]] = {}
    stated = set()
    for index, line in enumerate(lines):
        if isinstance(claim := line.statement, NumericClaim) and _is_score(claim):
            node, test = claim.name.arguments
            scored.setdefault(Name("Split", (node,)), {})[test] = index
        elif isinstance(claim, AnswerClaim):
            stated.add(get_canonical_key(claim.name))
    revised = list(lines)
    for name, indices in scored.items():
        if len(indices) < 2 or get_canonical_key(name) in stated:
            continue
        for index in range(max(indices.values()) + 1, len(lines))[:_MAX_CLOSING_LINES]:
            if not isinstance(lines[index].statement, Prose | Unread):
                break
            split = AnswerClaim(name, _find_sole_test(notation.finder, lines[index].text))
            choice = notation.run.find_choice(name)
            if choice and _is_best(notation, split):
                tests = [t for t in choice.best if get_attribute(t) == get_attribute(split.answer)]
                is_whole = isinstance(split.answer, Condition) or split.answer in tests
                if is_whole or tests[0] in indices:  # The student has scored that threshold.
                    statement = split if is_whole else AnswerClaim(name, tests[0])
                    revised[index] = structs.replace(lines[index], statement=statement)
                    break
    return revised


def _find_sole_test(finder: MentionFinder, text: str) -> Answer:
    """Return the one test that the statement `text` names, or None."""
    if len(text) > MAX_SENTENCE_LENGTH or text.rstrip().endswith((":", "?")) or " | " in text:
        return None
    mentions = list_free_mentions(finder, remove_rejected(finder, text))
    cues = group_cues(finder, text, mentions)
    if cues.keys() & {"if", "negation", "hypothesis"}:
        return None
    tests = [read_test(finder, [mention]) for mention in list_tests(text, mentions, cues)]
    return tests[-1] if len(set(map(get_attribute, tests))) == 1 else None


def _is_score(statement: Statement) -> bool:
    """Return whether `statement` is a measure of a test at a node, such as a gain."""
    return (
        isinstance(statement, NumericClaim)
        and statement.quantity_type.parameters == _SCORE_PARAMETERS
    )


def _find_worded_test(finder: MentionFinder, line: ParsedLine) -> Answer:
    """Return the test that `line` chooses in words, whether or not its node was identified."""
    statement = line.statement
    if isinstance(statement, AnswerClaim) and statement.name.symbol == "Split":
        return None if _NAMED_SPLIT.match(line.text) else statement.answer
    if isinstance(statement, Unread) and "".join(statement.candidates[:1]).startswith("Split("):
        for decision in find_split_decision(finder, Block("paragraph", line.number, line.text)):
            return read_test(finder, finder.find_mentions(decision.answer_text or ""))
    return None


def _is_best(notation: Notation, statement: Statement) -> bool:
    """Return whether `statement` chooses an attribute that the solution allows at its node."""
    if not isinstance(statement, AnswerClaim):
        return False
    choice = notation.run.find_choice(statement.name)
    return bool(choice and get_attribute(statement.answer) in map(get_attribute, choice.best))


def _list_branch_conditions(finder: MentionFinder, text: str) -> list[list[Condition]]:
    """Return the meanings of each mention of a condition in `text`."""
    mentions = (mention for mention in finder.find_mentions(text) if mention.weight > 0.5)
    return list(filter(None, (m.select_values("condition", Condition) for m in mentions)))


def _names_other_node(finder: MentionFinder, text: str, claim: AnswerClaim) -> bool:
    """Return whether `text` has a condition that is neither the path nor the test of `claim`."""
    node = get_subset(claim.name)
    return any(
        all(
            condition.attribute != get_attribute(claim.answer)
            and not (node and condition in node.conditions)
            for condition in meanings
        )
        for meanings in _list_branch_conditions(finder, text)
    )


def _attach_unread_splits(notation: Notation, lines: Sequence[ParsedLine]) -> list[ParsedLine]:
    """Return `lines`, with an unread split read if it is right at the node of the scores above."""
    finder, revised, node = notation.finder, list(lines), None
    for index, line in enumerate(lines):
        statement = line.statement
        if isinstance(statement, NumericClaim) and _is_score(statement):
            node = get_subset(statement.name)
        elif isinstance(statement, Prose):
            meanings = _list_branch_conditions(finder, line.text)
            is_heading = len({conditions[0].attribute for conditions in meanings}) == 1
            node = None if is_heading and "tie" not in group_cues(finder, line.text) else node
        else:
            if node and isinstance(statement, Unread) and (test := _find_worded_test(finder, line)):
                claim = AnswerClaim(Name("Split", (node,)), test)
                if _is_best(notation, claim) and not _names_other_node(finder, line.text, claim):
                    revised[index] = structs.replace(line, statement=claim)
            node = None
    return revised


def _has_reason(finder: MentionFinder, text: str) -> bool:
    return not group_cues(finder, text).keys().isdisjoint(("extreme", "consequence", "root"))


def _remove_trial_splits(notation: Notation, lines: Sequence[ParsedLine]) -> list[ParsedLine]:
    """Return `lines` without the splits in words that only announce a calculation.

    After such a line, the scores of its node go on, or its attribute is tried again.
    """
    finder = notation.finder
    first_indices: dict[Name, int] = {}
    for index, line in enumerate(lines):
        if isinstance(line.statement, NumericClaim) and _is_score(line.statement):
            first_indices.setdefault(line.statement.name, index)
    last_indices = {get_subset(name): index for name, index in first_indices.items()}
    new_scores = {index: name for name, index in first_indices.items()}
    tests = [_find_worded_test(finder, line) for line in lines]
    wordings = [re.sub(r"\d+", "", line.text) for line in lines]
    repeats = Counter((w, get_attribute(t)) for w, t in zip(wordings, tests, strict=True) if t)
    revised, next_attribute, next_node = list(lines), None, None
    decided_nodes: set[Subset | None] = set()
    for index in reversed(range(len(lines))):
        statement, attribute = lines[index].statement, get_attribute(tests[index])
        if index in new_scores:
            next_attribute = get_attribute(new_scores[index].arguments[1])
            next_node = get_subset(new_scores[index])
        elif next_node and attribute is None and _opens_branch(finder, lines[index], next_node):
            next_attribute = None
        if attribute is None:
            continue
        node = get_subset(statement.name) if isinstance(statement, AnswerClaim) else None
        is_repeated = repeats[wordings[index], attribute] > 2 and re.search(
            r"\d", lines[index].text
        )
        is_announcement = attribute == next_attribute or is_repeated
        has_reason = _has_reason(finder, lines[index].text)
        is_premature = last_indices.get(node, -1) > index and not (
            "extreme" in group_cues(finder, lines[index].text) and _is_best(notation, statement)
        )
        if (is_premature and node in decided_nodes) or (is_announcement and not has_reason):
            revised[index] = structs.replace(lines[index], statement=Prose())
        elif not is_premature:
            decided_nodes.add(node)
        elif isinstance(statement, AnswerClaim) and not _is_best(notation, statement):
            cues = group_cues(finder, lines[index].text)
            if is_announcement or "root" not in cues or "hypothesis" in cues:
                revised[index] = _build_unread_split(lines[index], statement)
    return revised


def _opens_branch(finder: MentionFinder, line: ParsedLine, node: Subset) -> bool:
    """Return whether `line` is prose that names the last condition of `node`."""
    return isinstance(line.statement, Prose) and any(
        Entity("condition", condition) in mention.entities
        for condition in node.conditions[-1:]
        for mention in finder.find_mentions(line.text)
    )


def _build_unread_split(line: ParsedLine, claim: AnswerClaim) -> ParsedLine:
    error = TracerError("marking.unclear", word=line.text[:80])
    return structs.replace(line, statement=Unread(error, (str(claim.name),)))


def _add_marked_splits(finder: MentionFinder, lines: Sequence[ParsedLine]) -> list[ParsedLine]:
    """Return `lines` with a split after each node's one marked score: `0.246 ← highest`."""
    marked: dict[Hashable, list[tuple[int, AnswerClaim]]] = {}
    stated = {
        get_canonical_key(line.statement.name)
        for line in lines
        if isinstance(line.statement, AnswerClaim)
    }
    for index, line in enumerate(lines):
        if isinstance(line.statement, NumericClaim) and _is_score(line.statement):
            remark = re.split(r"\d", line.text)[-1]
            cues = group_cues(finder, remark).keys()
            is_marked = MARKER.search(remark) and not re.search(r"\w", remark)
            is_praised = "choose" in cues or ("extreme" in cues and len(remark.split()) <= 3)
            node, test = line.statement.name.arguments
            is_other = finder.find_mentions(remark) or cues & {"negation", "minimum"}
            if (is_marked or is_praised) and not is_other and isinstance(test, str | Condition):
                claim = AnswerClaim(Name("Split", (node,)), test)
                marked.setdefault(get_canonical_key(claim.name), []).append((index, claim))
    claims = {
        items[-1][0]: items[-1][1]
        for key, items in marked.items()
        if key not in stated and len({claim.answer for _, claim in items}) == 1
    }
    revised = []
    for index, line in enumerate(lines):
        revised.append(line)
        if index in claims:
            revised.append(structs.replace(line, statement=claims[index]))
    return revised


def _may_be_trial(notation: Notation, lines: Sequence[ParsedLine], index: int) -> bool:
    """Return whether the line at `index` gives no reason and is followed by a calculation."""
    text = lines[index].text
    is_neutral = has_neutral_verb(notation.finder, text)
    following = (line.statement for line in lines[index + 1 : index + 4])
    is_calculated = any(isinstance(statement, NumericClaim | Unread) for statement in following)
    return is_neutral and is_calculated and not _has_reason(notation.finder, text)


def _settle_repeated_splits(notation: Notation, lines: Sequence[ParsedLine]) -> list[ParsedLine]:
    """Return `lines` without repeats of a split, and with contradictions in words unread."""
    tests = [get_attribute(_find_worded_test(notation.finder, line)) for line in lines]
    chosen: dict[Hashable, set[object]] = {}
    worded: dict[Hashable, set[object]] = {}
    for line, test in zip(lines, tests, strict=True):
        if isinstance(line.statement, AnswerClaim) and line.statement.name.symbol == "Split":
            key = get_canonical_key(line.statement.name)
            chosen.setdefault(key, set()).add(get_attribute(line.statement.answer))
            worded.setdefault(key, set()).update([test] if test else [])
    revised = list(lines)
    for index, (line, attribute) in enumerate(zip(lines, tests, strict=True)):
        statement = line.statement
        if attribute is not None and isinstance(statement, Unread):
            neighbours = range(max(index - 2, 0), min(index + 3, len(lines)))
            if any(
                tests[other] == attribute
                and isinstance(claim := lines[other].statement, AnswerClaim)
                and not _names_other_node(notation.finder, line.text, claim)
                for other in neighbours
            ):
                revised[index] = structs.replace(line, statement=Prose())
        elif attribute is not None and isinstance(statement, AnswerClaim):
            # Directly after its node's scores, a split has that node whatever a drawing shows.
            follows_score = any(
                isinstance(previous.statement, NumericClaim)
                and _is_score(previous.statement)
                and get_subset(previous.statement.name) == get_subset(statement.name)
                for previous in lines[max(index - 1, 0) : index]
            )
            rivals = worded if follows_score else chosen
            is_contradicted = len(rivals[get_canonical_key(statement.name)]) > 1
            if not _is_best(notation, statement) and (
                is_contradicted or _may_be_trial(notation, lines, index)
            ):
                revised[index] = _build_unread_split(line, statement)
    return revised

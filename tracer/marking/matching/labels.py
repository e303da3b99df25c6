"""The evidence in a claim's label: its symbol, its words for measures and its mentions."""

import re
from collections.abc import Sequence
from functools import lru_cache

from msgspec import structs

from tracer.marking.matching.evidence import Clue, Observation
from tracer.marking.matching.lexicon import Mention, split_atoms
from tracer.marking.matching.mentions import MentionFinder, fold_symbol
from tracer.marking.parsing.chains import Chain
from tracer.marking.parsing.tokens import split_top_level, tokenize

Weights = tuple[float, float]
"""The bonus and the penalty of a mention."""
MEASURE: Weights = 3.0, 5.0
OUTER_MEASURE: Weights = 1.5, 0.0
_HEAD: Weights = 2.0, 6.0
_LABEL: Weights = 1.6, 2.0
_SYMBOL = re.compile(r"(?:[^\s(\[{=]|(?<=[_^])\([^()]*\)|\{[^{}]*\})*")


def describe_label(
    finder: MentionFinder, label: str, line_number: int = 0, text: str = ""
) -> Observation:
    """Return an observation of the line `text` that has the evidence in `label` alone."""
    head_start = find_head_start(label)
    mentions = finder.find_label_mentions(label)
    bar_index = label.find("|", head_start)
    clues = []
    for mention in mentions:
        is_in_head = mention.start >= head_start
        is_given = mention.start > bar_index if bar_index >= 0 and is_in_head else None
        clues.append(weigh_mention(mention, _HEAD if is_in_head else _LABEL, is_given))
    words = finder.find_measures(label)
    # In BranchError(S) = LeafError(S), the first name is the claim's.
    head_end = head_start + len(label[head_start:].partition(") = ")[0])
    if words and head_start <= words[0].start < (bracket := label.find("(", words[0].end)):
        head_end = min(head_end, bracket)  # In I(p, n), the arguments name no measure.
    has_head_word = any(head_start <= word.start < head_end for word in words)
    measures = (
        weigh_mention(
            word,
            MEASURE if head_start <= word.start < head_end or not has_head_word else OUTER_MEASURE,
        )
        for word in words
    )
    head = label[head_start:]
    symbol = _SYMBOL.match(head or label.rpartition(" ")[2])
    return Observation(
        line_number=line_number,
        text=text,
        label=label,
        head=head,
        symbol=fold_symbol(symbol[0]) if symbol else "",
        mentions=mentions,
        clues=tuple(clues),
        measures=tuple(measures),
    )


def separate_labels(finder: MentionFinder, text: str, chains: Sequence[Chain]) -> list[Chain]:
    """Return `chains`, with one label each where `text` lists several names before the figures.

    Such texts are `H(A) = H(B) = 0.971` and `The gains of A and B are 0.246 and 0.029`.
    """
    if chains[1:] and not any(c.is_equation for c in chains) and chains[0].relation:
        opening = f"{chains[0].lead_in} {chains[0].label}"
        names, words = finder.find_mentions(opening), finder.find_measures(opening)
        is_list = not any(finder.find_mentions(chain.label) for chain in chains[1:])
        if words and is_list and len(names) == len(chains):
            measure = opening[words[0].start : words[0].end]
            return [
                structs.replace(
                    chain, lead_in="", label=f"{measure} {opening[name.start : name.end]}"
                )
                for chain, name in zip(chains, names, strict=True)
            ]
    separated: list[Chain] = []
    for chain in chains:
        labels = split_top_level(chain.label, "=") if " = " in chain.label else []
        calls = [re.search(r"(\w+) ?\((.*)\)$", label) for label in labels]
        symbols = {call[1] if call and finder.find_mentions(call[2]) else None for call in calls}
        if labels[1:] and len(symbols) == 1 and None not in symbols and "|" not in chain.label:
            separated += (structs.replace(chain, label=label) for label in labels)
        else:
            separated.append(chain)
    return separated


def has_unknown_words(
    finder: MentionFinder, observation: Observation, start: int | None = None
) -> bool:
    """Return whether the label of `observation` has a word that means nothing.

    Words count from the index `start`, or by default in the arguments of its name.
    """
    label = observation.label
    if start is None:
        start = label.find("(", len(label) - len(observation.head)) + 1
        if not (observation.head and start):
            return False
    known = [*observation.mentions, *finder.find_measures(label), *finder.find_cues(label)]
    return any(
        atom.start >= start
        and len(atom.key) > 2
        and atom.key.isalpha()
        and not any(mention.start < atom.end and atom.start < mention.end for mention in known)
        for atom in split_atoms(label)
    )


def names_column(observation: Observation) -> bool:
    """Return whether the label of `observation` clearly mentions an attribute or its value."""
    mentions = (mention for mention in observation.mentions if mention.weight > 0.5)
    return any(all(e.kind in ("attribute", "condition") for e in m.entities) for m in mentions)


def weigh_mention(mention: Mention, weights: Weights, is_given: bool | None = None) -> Clue:
    bonus, penalty = weights
    return Clue(mention.entities, bonus * mention.weight, penalty * mention.weight**2, is_given)


@lru_cache(maxsize=8192)
def find_head_start(label: str) -> int:
    """Return where the names at the end of `label` start; its length if it ends in plain words."""
    tokens = tokenize(label)
    start, index = len(label), len(tokens)
    while index:
        end = index
        while index and tokens[index - 1].kind in ("group", "exponent"):
            index -= 1
        is_name = index and tokens[index - 1].kind == "word"
        if not is_name or (index == end and "_" not in tokens[index - 1].text):
            break
        index -= 1
        start = tokens[index].start
        while index and tokens[index - 1].kind in ("operator", "relation"):
            index -= 1
    return start

"""Layouts of tree working: rows of binary splits, named subsets, and vectors of shares."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from math import log2

from msgspec import structs

from tracer.marking.claims import ParsedLine
from tracer.marking.decimals import evaluate_decimal
from tracer.marking.matching.decisions import group_cues
from tracer.marking.matching.evidence import Clue, Observation
from tracer.marking.matching.lexicon import Entity
from tracer.marking.matching.mentions import MentionFinder, build_bound
from tracer.marking.parsing.chains import Chain, parse_chains
from tracer.marking.plugins.trees.forms import find_side
from tracer.table.conditions import Condition, build_equality

_CUT_WEIGHTS, _COUNTS_WEIGHTS = (2.0, 2.5), (2.0, 3.0)
_NUMBER = re.compile(r"[-−]?\d{1,30}(?:[.,]\d{1,30})?")
_SUBSET_NAME = re.compile(r"\b([SD])_?\{?(\d)\b")
_VECTOR = re.compile(r"\w{0,20}\(([^()]{1,200})\) ?= ?\(((?:[\d\s.,;/]|\([\d\s/]*\)){1,400})\)")


def add_split_row_clues(finder: MentionFinder, observation: Observation) -> None:
    """Add the split that the row of `observation` is about, and the side that its cell is on.

    Such a row starts with a threshold or a group of values, unless thresholds head the columns.
    A side's counts precede its measure.
    """
    cells = [cell for _, cell in observation.row]
    if observation.column_index < 1 or not observation.chain:
        return
    is_transposed = (
        "threshold" in group_cues(finder, observation.row[0][0]) and observation.measures
    )
    header = observation.row[observation.column_index][0]
    threshold = header if is_transposed and _NUMBER.fullmatch(header) else cells[0]
    if _NUMBER.fullmatch(threshold):
        columns = (column for column in finder.table.attributes if column.is_numeric)
        bounds = (build_bound(c, sign, threshold) for c in columns for sign in ("<=", ">"))
        if entities := frozenset(Entity("condition", bound) for bound in bounds):
            observation.clues += (Clue(entities, *_CUT_WEIGHTS),)
    if find_side(finder, observation) == "right":
        observation.clues = _swap_side(finder, observation.clues, cells[0])
        return
    counts = [
        [m for m in finder.find_mentions(c) if m.select_values("counts", tuple)] for c in cells
    ]
    own_counts = counts[observation.column_index - 1]
    if len(own_counts) == 1 and sum(map(len, counts)) == 2:
        if any(counts[: observation.column_index - 1]):
            observation.clues = _swap_side(finder, observation.clues, cells[0])
        observation.clues += (Clue(own_counts[0].entities, *_COUNTS_WEIGHTS),)


def _swap_side(finder: MentionFinder, clues: Sequence[Clue], cell: str) -> tuple[Clue, ...]:
    """Return `clues`, with the side of a split that `cell` states replaced by the other side."""
    listed = frozenset().union(*(mention.entities for mention in finder.find_mentions(cell)))
    others: set[Condition] = set()
    for entity in listed:
        match entity.value:
            case Condition(attribute, "="):
                values = finder.table.attributes_by_name[attribute].values
                others.update(build_equality(attribute, value) for value in values)
            case Condition(attribute, "<=", threshold):
                others.add(Condition(attribute, ">", threshold))
    entities = frozenset(Entity("condition", condition) for condition in others)
    kept = tuple(clue for clue in clues if not entities or clue.entities.isdisjoint(listed))
    return (*kept, Clue(entities - listed or entities, *_CUT_WEIGHTS)) if entities else kept


def select_side(clues: Sequence[Clue], side: str) -> tuple[Clue, ...]:
    """Return `clues`, with each threshold as the condition of its "left" or "right" `side`."""

    def convert_entity(entity: Entity) -> Entity:
        match entity.value:
            case Condition(attribute, "<=" | ">", values):
                return Entity(
                    "condition", Condition(attribute, "<=" if side == "left" else ">", values)
                )
        return entity

    return tuple(
        clue._replace(entities=frozenset(map(convert_entity, clue.entities)))
        for clue in clues
        if all(entity.kind != "counts" for entity in clue.entities) or clue.penalty > 1.5
    )


def add_subset_name_clues(finder: MentionFinder, items: Sequence[Observation | ParsedLine]) -> None:
    """Give a subset's own name, such as D1, the condition of the line `D1 (Outlook = Sunny)`."""
    definitions: dict[str, frozenset[Entity]] = {}
    for item in items:
        text = item.head if isinstance(item, Observation) else item.text
        names = {match[1] + match[2] for match in _SUBSET_NAME.finditer(text)}
        if len(names) != 1 or "|" in text:
            continue
        if not isinstance(item, Observation):
            values = [
                m.entities
                for m in finder.find_mentions(text)
                if m.select_values("condition", Condition) and m.weight > 0.5
            ]
            if len(values) == 1:
                definitions[names.pop()] = values[0]
        elif entities := definitions.get(names.pop()):
            others = (c for c in item.clues if all(e.kind != "row" for e in c.entities))
            item.clues = (*others, Clue(entities, *_CUT_WEIGHTS))


def is_attribute_entropy(finder: MentionFinder, observation: Observation) -> bool:
    """Return whether `observation` gives the entropy of an attribute's own values, as H(A) may."""
    attributes = [a for m in observation.mentions for a in m.select_values("attribute", str)]
    links = observation.chain.links if observation.chain else ()
    is_entropy = observation.symbol in ("h", "entropy") and len(observation.mentions) == 1
    if not (is_entropy and links and len(attributes) == 1):
        return False
    column, size = finder.table.attributes_by_name[attributes[0]], finder.table.size
    counts = Counter(map(column.get_cell, range(size))).values()
    entropy = -sum(count / size * log2(count / size) for count in counts)
    return entropy > 1.01 and abs(float(evaluate_decimal(links[-1].formula)) - entropy) < 0.006


def resolve_shared_values(observations: Sequence[Observation]) -> None:
    """Give a value that several attributes have to the attribute whose score comes next."""
    attribute = None
    for observation in reversed(observations):
        named = [name for m in observation.mentions for name in m.select_values("attribute", str)]
        if named or observation.answer_text is not None:
            attribute = named[0] if len(named) == 1 and observation.chain else None
            continue
        has_heading = any(
            entity.kind == "attribute" and entity.value != attribute and clue.bonus > 1
            for clue in observation.clues
            for entity in clue.entities
        )
        if attribute and not has_heading and len(observation.mentions) == 1:
            observation.clues = tuple(_narrow_clue(clue, attribute) for clue in observation.clues)


def _narrow_clue(clue: Clue, attribute: str) -> Clue:
    own = frozenset(e for e in clue.entities if getattr(e.value, "attribute", None) == attribute)
    return clue._replace(entities=own) if own and clue.penalty > 2 else clue


def parse_share_vectors(text: str, classes: Sequence[str]) -> Iterator[Chain]:
    """Yield a chain for each component of a vector in `text`: `V(Sunny) = (2/5, 3/5)`."""
    for match in _VECTOR.finditer(text):
        components = re.split(r",\s|;|,(?=\(?\d+/)", match[2])
        components = components if components[1:] else match[2].split(",")
        for name, component in zip(classes, components, strict=False):
            chains = parse_chains(f"= {component}")
            if len(chains) == 1 and len(components) == len(classes):
                label = f"Share({match[1]}, {name})"
                yield structs.replace(chains[0], label=label, start=match.start(), end=match.end())

"""How papers name the distances, neighbours and votes of k-NN."""

import re
from collections.abc import Iterable, Iterator, Sequence

from msgspec import structs

from tracer.algorithms.knn.algorithm import (
    KnnModel,
    build_neighbours_name,
    distance,
    squared_distance,
    votes,
)
from tracer.formula.names import Label, SetValue, format_answer
from tracer.marking.claims import ParsedLine
from tracer.marking.matching.evidence import Candidate, Clue, Observation, ScoredCandidate
from tracer.marking.matching.notation import Notation
from tracer.marking.matching.operands import describe_chain
from tracer.marking.parsing.chains import parse_chains
from tracer.marking.parsing.sentences import MAX_LINE_LENGTH
from tracer.marking.plugins.conclusions import read_closing_classes, remove_class_clues
from tracer.marking.plugins.figures import flag_unknown_figures
from tracer.marking.plugins.knn import sentences
from tracer.marking.plugins.knn.points import PointResolver, find_terms
from tracer.marking.plugins.knn.tables import (
    DistanceTable,
    build_neighbours_block,
    classify_measure,
)
from tracer.marking.plugins.knn.votes import VoteReader
from tracer.marking.plugins.vector_layouts import group_tables, is_stated_figure
from tracer.marking.runs import Run
from tracer.readers.blocks import Block

_NAMED_PRIOR = 12.0
_MAX_HEADING_WORDS = 8
_WRAPPED_LINE_LENGTHS = range(65, 160)
_VOTES = "Votes"
_POINT_BEFORE_FIGURE = re.compile(r"(?<![\w)])(\(\d+(?:, ?\d+)+\))(?= \d+\.\d)")
_FLOAT_CLASS = re.compile(r"\b([^\W\d]+)(?: ?[:=]| is| là)? (\d+)\.0(?!\d)")


def _join_wrapped_lines(blocks: Iterable[Block]) -> list[Block]:
    """Return `blocks`, with each wrapped sentence about neighbours or votes on one line."""
    joined: list[Block] = []
    for block in blocks:
        last = joined[-1] if joined else None
        if (
            last
            and last.kind == block.kind == "paragraph"
            and len(last.text) in _WRAPPED_LINE_LENGTHS
            and (last.text[-1].isalnum() or last.text[-1] == ",")
            and "=" not in last.text + block.text
            and not find_terms(last.text).isdisjoint({"vote", *sentences.NEIGHBOUR_TERMS})
        ):
            joined[-1] = structs.replace(last, text=f"{last.text} {block.text}")
        else:
            joined.append(block)
    return joined


class KnnNotation(Notation):
    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self._model: KnnModel = run.model
        self._resolver = PointResolver(run.model)
        self._read_votes = VoteReader(self.table.classes, self._model.k).read_votes
        self._labels = [instance.label for instance in self.table.objects]

    def rewrite_blocks(self, blocks: Sequence[Block]) -> list[Block]:
        """Return `blocks`, with tables and itemized neighbours in the answer notation."""
        groups = list(group_tables(_join_wrapped_lines(map(self._rewrite_figures, blocks))))
        rewritten: list[Block] = []
        instance = self._labels[0] if len(self._labels) == 1 else ""
        is_announced = False
        for index, group in enumerate(groups):
            block = group[0]
            if any(len(item.text) > MAX_LINE_LENGTH for item in group):
                rewritten += group
            elif block.kind == "row":
                table = DistanceTable(self._resolver, self.finder, group)
                rewritten += table.rewrite_rows(instance, is_announced) or [
                    *group,
                    *self._read_cell_lists(group, instance),
                ]
            else:
                instance = self._resolver.find_instance(block.text) or instance
                is_announced = self._announces_neighbours(block.text)
                rewritten.append(block)
                following = [g[0] for g in groups[index + 1 : index + self._model.k + 2]]
                if is_announced and instance and (rows := self._read_items(following)):
                    rewritten.append(build_neighbours_block(block.line_number, instance, rows))
        return rewritten

    def _rewrite_figures(self, block: Block) -> Block:
        """Return `block` with `class: 2.0` as `class 2`, and `(1,1) 1.41` not as a product."""

        def rewrite_match(match: re.Match[str]) -> str:
            is_class = match[2] in self.table.classes and "class" in find_terms(match[1])
            return f"{match[1]} {match[2]}" if is_class else match[0]

        text = _FLOAT_CLASS.sub(rewrite_match, block.text)
        text = _POINT_BEFORE_FIGURE.sub(r"\1:", text) if classify_measure(text) else text
        return block if text == block.text else structs.replace(block, text=text)

    def _read_cell_lists(self, rows: Sequence[Block], instance: str) -> Iterator[Block]:
        """Yield the neighbours that a cell in `rows` lists, as in `N₃ = {B, E, A}`."""
        for row in rows if instance else ():
            for cell in filter(self._is_about_k, row.cells):
                if neighbours := sentences.find_neighbour_list(self._resolver, cell):
                    yield build_neighbours_block(row.line_number, instance, neighbours)

    def _announces_neighbours(self, text: str) -> bool:
        """Return whether `text` introduces a list of the k nearest rows."""
        return (
            not sentences.NEIGHBOUR_TERMS.isdisjoint(find_terms(text))
            and self._is_about_k(text)
            and not sentences.find_neighbour_list(self._resolver, text)
        )

    def _is_about_k(self, text: str) -> bool:
        """Return whether `text` states no other k. In `1 Bad neighbour`, 1 is a vote."""
        announced = {sentences.count_announced_neighbours(text)}
        vote_counts = set(self._read_votes(text).counts.values())
        return {sentences.find_stated_k(text), *(announced - vote_counts)} <= {None, self._model.k}

    def _read_items(self, blocks: Sequence[Block]) -> list[int]:
        """Return the rows that `blocks` start with, one on each line, if there are exactly k."""
        members = []
        for block in blocks:
            text = re.sub(r"^\d+[.)] ", "", block.text[:200])
            if block.kind in ("row", "heading") or not (
                rows := sentences.resolve_member(self._resolver, text)
            ):
                break
            members.append(rows)
        return sentences.select_distinct_rows(members) if len(members) == self._model.k else []

    def find_decisions(self, block: Block) -> Iterator[Observation]:
        text = block.text
        if rows := sentences.find_neighbour_list(self._resolver, text):
            yield Observation(
                line_number=block.line_number,
                text=text,
                answer_text=format_answer(SetValue(tuple(rows))),
                answer_symbol="Neighbours",
            )
        counts = {} if text.startswith(_VOTES + "(") and "," in text else self._find_votes(text)
        for class_name, count in counts.items():
            yield Observation(
                line_number=block.line_number,
                text=text,
                symbol=_VOTES,
                head=class_name,
                chain=parse_chains(f"{_VOTES} = {count}")[0],
                is_tentative="vote" not in find_terms(text),
            )
        _, remainder, winner = self._read_votes(text)
        if winner:
            yield Observation(
                line_number=block.line_number,
                text=text,
                answer_text=winner,
                answer_symbol="Class",
                prior=_NAMED_PRIOR,
            )
        for count in counts.values():  # Otherwise the class after it is taken for its unit.
            remainder = re.sub(rf"(?<!\S){count} (?=[^\W\d])", "", remainder, count=1)
        for decision in super().find_decisions(
            structs.replace(block, text=remainder) if counts else block
        ):
            decision.text = text
            yield decision

    def _find_votes(self, text: str) -> dict[str, int]:
        """Return the votes in `text`. A list of neighbours with their classes has none."""
        counts = self._read_votes(text).counts
        if counts and "vote" not in find_terms(text):
            is_list = sentences.find_neighbour_list(self._resolver, text) or classify_measure(text)
            if is_list and sum(counts.values()) != self._model.k:
                return {}
        return counts

    def is_named_answer(self, observation: Observation) -> bool:
        """Return whether `observation` names an answer. `find_decisions` reads other lists."""
        if self.find_exact_candidate(observation):
            return super().is_named_answer(observation)
        is_list = not sentences.NEIGHBOUR_TERMS.isdisjoint(find_terms(observation.label))
        has_votes = not observation.row and self._find_votes(observation.text)
        return not (is_list or has_votes) and super().is_named_answer(observation)

    def is_parameter(self, observation: Observation, sentence: str) -> bool:
        return not classify_measure(observation.label) and super().is_parameter(
            observation, sentence
        )

    def is_auxiliary(self, observation: Observation) -> bool:
        """Return whether `observation` is k, or is part of what `find_decisions` reads."""
        label, chain = observation.label, observation.chain
        if not chain or self.find_exact_candidate(observation):
            return False
        if re.search(r"(?i)\bk$", label):
            return True
        if observation.row or (
            classify_measure(label) and not find_terms(label) & sentences.NEIGHBOUR_TERMS
        ):
            return False
        is_count = len(chain.links) == 1 and re.fullmatch(r"[\d/]+", chain.links[0].text)
        return bool(
            (is_count and self._read_votes(observation.text).counts)
            or sentences.find_neighbour_list(self._resolver, observation.text)
        )

    def revise_items(self, items: list[Observation | ParsedLine]) -> list[Observation | ParsedLine]:
        """Return `items`, where a decision for another value of k has no candidates."""
        remove_class_clues(items)
        is_other_section = False
        for item in items:
            text = item.text[:MAX_LINE_LENGTH]
            stated_k = sentences.find_stated_k(text)
            if stated_k == self._model.k or (stated_k and len(text.split()) <= _MAX_HEADING_WORDS):
                is_other_section = stated_k != self._model.k
            if isinstance(item, Observation) and not self.find_exact_candidate(item):
                is_decision = item.symbol == _VOTES or item.answer_text is not None
                if is_decision and (is_other_section or not self._is_about_k(text)):
                    item.candidates = []
        return items

    def revise_lines(self, lines: list[ParsedLine]) -> list[ParsedLine]:
        return flag_unknown_figures(self, read_closing_classes(self, lines))

    def list_inexact(
        self, observation: Observation, previous: Sequence[Candidate | None]
    ) -> Iterable[ScoredCandidate]:
        last = next(filter(None, previous), None)
        instance = self._select_instance(observation, last)
        if observation.answer_symbol == "Neighbours":
            name = build_neighbours_name(instance)
            return self._commit_to(observation, self.describe_name(name, None)) if instance else []
        if observation.symbol == _VOTES:
            return self._list_votes(observation, instance, last)
        if observation.answer_text is None and (
            found := self._list_distances(observation, instance, last)
        ):
            return found
        return [
            (candidate, 0)
            for candidate in self.logged_candidates
            if candidate.quantity_type not in (distance, squared_distance) or not observation.chain
            if candidate.quantity_type is not votes
            or "vote" in find_terms(" ".join([observation.label, *observation.context[-2:]]))
        ]

    def _commit_to(self, observation: Observation, *candidates: Candidate) -> list[ScoredCandidate]:
        """Return `candidates`, whose subjects replace the generic clues of `observation`."""
        entities = frozenset().union(*(candidate.entities for candidate in candidates))
        observation.clues = (Clue(entities, 1, 0),)
        observation.measures = (Clue(candidates[0].measures, 0, 1),)
        return [(candidate, _NAMED_PRIOR) for candidate in candidates]

    def _select_instance(self, observation: Observation, last: Candidate | None) -> str:
        """Return the label of the instance that was last named, or "" if there is none."""
        if len(self._labels) == 1:
            return self._labels[0]
        own = self._resolver.find_points(observation.label or observation.text[:200]).instance
        named = (self._resolver.find_instance(text) for text in reversed(observation.context))
        inherited = (str(e.value) for e in (last.entities if last else ()) if e.kind == "instance")
        return own or next(filter(None, named), "") or next(inherited, "")

    def _list_votes(
        self, observation: Observation, instance: str, last: Candidate | None
    ) -> list[ScoredCandidate]:
        """Return the votes in `observation`, unless it may be counting the whole training set."""
        nearby_terms = find_terms(" ".join([*observation.context[-2:], observation.text]))
        is_voting = (
            "vote" in nearby_terms
            or nearby_terms & sentences.NEIGHBOUR_TERMS
            or (last and last.name.symbol in ("Neighbours", _VOTES))
        )
        total = sum(self._read_votes(observation.text).counts.values())
        if not instance or (
            observation.is_tentative
            and not (total == self._model.k or (is_voting and total < self.table.size))
        ):
            return []
        is_partial = len(self._read_votes(observation.text).counts) == 1
        observation.is_tentative &= is_partial and "vote" not in nearby_terms
        name = votes.build_name(Label(instance), observation.head)
        return self._commit_to(observation, self.describe_name(name, votes))

    def _list_distances(
        self, observation: Observation, instance: str, last: Candidate | None
    ) -> list[ScoredCandidate]:
        """Return the distance that the label, the text before it or the working identifies."""
        chain, label = observation.chain, observation.label
        *lines, lead_in = observation.context or ("",)
        links = chain.links if chain and instance else ()
        matches = (self._resolver.match_working(link.formula, instance) for link in links)
        working_rows = tuple(next(filter(None, matches), ()))
        measure = classify_measure(label) or self._infer_measure(observation, working_rows, last)
        sources = [label, lead_in, *(cell for _, cell in observation.row[:1])]
        if not working_rows and label:
            sources += (line for line in lines[-1:] if len(line.split()) <= _MAX_HEADING_WORDS)
        rows = next(filter(None, (self._resolver.find_points(s).rows for s in sources)), ())
        rows = tuple(row for row in rows if row in working_rows) or rows or working_rows
        if not (measure and instance and rows and self._are_duplicates(rows)):
            return []
        if is_stated_figure(observation.text):
            observation.is_tentative = False
        quantity_type = squared_distance if measure == "SquaredDistance" else distance
        names = (quantity_type.build_name(Label(instance), row) for row in rows)
        return self._commit_to(observation, *(self.describe_name(n, quantity_type) for n in names))

    def _infer_measure(
        self, observation: Observation, working_rows: Sequence[int], last: Candidate | None
    ) -> str:
        """Return the symbol of the distance in `observation`, whose label has none; or ""."""
        chain, label = observation.chain, observation.label
        shapes = describe_chain(chain).shapes if chain and chain.links else frozenset()
        if not find_terms(label).isdisjoint({"weight", "vote", "min", "max"}) or "/" in label:
            return ""
        if "root" in shapes or working_rows:
            return "SquaredDistance" if "squares" in shapes and "root" not in shapes else "Distance"
        if not self._resolver.is_point_name(label) or "ratio" in shapes:
            return ""
        for text in reversed(observation.context[-3:]):
            if "weight" in find_terms(text) or "Scaled" in text.title():
                return ""
            if measure := classify_measure(text):
                return measure
        is_distance = last and last.quantity_type in (distance, squared_distance)
        return last.name.symbol if last and is_distance else ""

    def _are_duplicates(self, rows: Sequence[int]) -> bool:
        return len({self._resolver.row_coordinates.get(row, row) for row in rows}) == 1

"""How papers name the measures and splits of a decision tree."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import chain
from typing import Any

from msgspec import structs

from tracer.algorithms.counts import count
from tracer.formula.names import Argument, Name
from tracer.formula.quantities import QuantityType
from tracer.marking.claims import ParsedLine
from tracer.marking.equivalence import get_canonical_key, get_subset
from tracer.marking.matching.answers import group_conditions
from tracer.marking.matching.evidence import Candidate, Clue, Observation, ScoredCandidate
from tracer.marking.matching.labels import MEASURE
from tracer.marking.matching.lexicon import Entity
from tracer.marking.matching.notation import EXACT_PRIOR, Notation
from tracer.marking.parsing.chains import Chain
from tracer.marking.parsing.tokens import split_top_level
from tracer.marking.plugins.trees.drawings import rewrite_drawings
from tracer.marking.plugins.trees.forms import classify_label, find_side
from tracer.marking.plugins.trees.layouts import (
    add_split_row_clues,
    add_subset_name_clues,
    is_attribute_entropy,
    parse_share_vectors,
    resolve_shared_values,
    select_side,
)
from tracer.marking.plugins.trees.nodes import ROOT, NodeFinder, list_mentioned_conditions
from tracer.marking.plugins.trees.split_review import revise_decisions
from tracer.marking.plugins.trees.splits import find_split_decision
from tracer.marking.plugins.trees.thresholds import add_equivalent_thresholds, add_numeric_cuts
from tracer.marking.plugins.trees.transitions import add_implied_mentions, adjust_transition_score
from tracer.marking.runs import Run
from tracer.readers.blocks import Block
from tracer.table.conditions import Condition, Subset, Test, build_equality

_MAX_VALUES_LISTED = 12
_MAX_ROWS_LISTED = 200
_RATIO_SYMBOLS = ("SplitInfo", "GainRatio")
_SIZE_PRIOR = 4.5
_MUTUAL_INFORMATION = re.compile(r"I\([^\d;()][^;()]*;")
_SIZE_LABEL = re.compile(r"\|[SD][^|]*\|$")
_SPLIT_MEASURES = ("Entropy", "Remainder", "Gain", "SplitInfo", "GainRatio", "Gini", "GiniGain")
"""The symbols that a paper may use although the model solution does not."""


class TreeNotation(Notation):
    """A candidate's `state` is the node in hand, and its `scope` holds that node's conditions."""

    measure_aliases = {  # noqa: RUF012 (never changed)
        "remainder": ("Entropy",),
        "split_gini": ("Remainder",),
        "gini_gain": ("Gini", "Gain"),
        "split_sd": ("Remainder",),
        "sdr": ("SD", "Gain"),
    }

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self._nodes = NodeFinder(run, self.finder)
        symbols = self.logged_symbols.union(_SPLIT_MEASURES)
        types = run.algorithm.quantity_types
        named_types = [item for item in types if item.shown_as == "name" and item.symbol in symbols]
        self.main_measures = {e for t in named_types for e in self.list_measures(t.symbol, t)}
        self._subset_types = [t for t in named_types if t.parameters == ("subset",)]
        self._test_types = [t for t in named_types if t.parameters == ("subset", "test")]
        self._class_types = [t for t in named_types if t.parameters == ("subset", "class")]
        self._describe_at = lru_cache(maxsize=50_000)(self._build_at)
        self._parse_complete_name = lru_cache(maxsize=8192)(self._build_named_candidate)
        self._attach_node = lru_cache(maxsize=20_000)(
            lambda c, node: structs.replace(c, state=node)
        )
        self._has_missing_cells = any("!=?" in text for text in self.entries)
        self._list_at = lru_cache(maxsize=2_000)(self._build_node_candidates)

    @cached_property
    def _logged_by_node(self) -> dict[Subset | None, list[Candidate]]:
        """The logged candidates by their node, and under None those that have no subset."""
        groups: dict[Subset | None, list[Candidate]] = {}
        for candidate in self.logged_candidates:
            subset, quantity_type = get_subset(candidate.name), candidate.quantity_type
            if quantity_type and quantity_type.shown_as != "name":
                continue
            if subset is None:
                groups.setdefault(None, []).append(candidate)
                continue
            node = subset.include_missing()
            parents = [Subset(node.conditions[:-1])] if node.conditions else []
            is_of_test = (
                len(candidate.name.arguments) > 1
                and not isinstance(candidate.name.arguments[1], int)
                and candidate.name.arguments[1] not in self.table.classes
            )
            for owner in (
                [node]
                if is_of_test or candidate.name.symbol in ("Split", "AverageGain")
                else [node, *parents]
            ):
                groups.setdefault(owner, []).append(
                    self._describe_at(candidate.name, quantity_type, owner)
                )
        return groups

    def _build_at(self, name: Name, quantity_type: QuantityType | None, node: Subset) -> Candidate:
        """Return the candidate `name`, written while `node` is in hand. Call `_describe_at`."""
        subset, others = get_subset(name) or ROOT, name.arguments[1:]
        extra = Subset(tuple(c for c in subset.conditions if c not in node.conditions))
        scope = {e for e in self.list_entities(node, "subset") if e.kind == "condition"}
        extra_entities = self.list_entities(extra, "subset")
        entities = {Entity("target"), *scope, *extra_entities}
        subjects = [entity for entity in extra_entities if entity.kind == "condition"]
        if subjects[1:]:  # S_v may stand for the rows that are known to have the value v.
            subjects = [e for e in subjects if getattr(e.value, "relation", "") != "!="]
        for argument in others:
            own_entities = self.list_entities(argument, "")
            subjects += [entity for entity in own_entities if entity.kind == own_entities[0].kind]
            entities.update(own_entities, self._list_other_side(argument))
        if name.symbol in _RATIO_SYMBOLS:  # These are of the attribute's best threshold.
            entities.update(Entity("condition", test) for test in self._nodes.list_best_tests(name))
        rows = self.run.get_rows(subset)
        if rows.size <= _MAX_ROWS_LISTED and not self.table.target.is_numeric:
            entities.add(Entity("rows", frozenset(index + 1 for index in rows.indices)))
            counted_subsets = [] if others else [subset]
            if name.symbol == "Remainder" and isinstance(others[0], str):
                counted_subsets = self._nodes.list_children(subset, others[0])
            for part in counted_subsets:
                counts = tuple(self.run.get_rows(part).counts)
                entities.update(Entity("counts", order) for order in (counts, counts[::-1]))
        return Candidate(
            name=name,
            quantity_type=quantity_type,
            measures=self.list_measures(name.symbol, quantity_type),
            subjects=tuple(subjects),
            scope=frozenset(scope),
            entities=frozenset(entities),
            position=self.positions.get(name, -1),
            state=node,
        )

    def _list_other_side(self, test: Argument) -> list[Entity]:
        """Return the conditions of the other branch of `test`, if it is a binary test."""
        if not isinstance(test, Condition):
            return []
        if test.relation == "<=":
            return [Entity("condition", Condition(test.attribute, ">", test.values))]
        values = self.table.attributes_by_name[test.attribute].values
        return [Entity("condition", build_equality(test.attribute, value)) for value in values]

    def _build_node_candidates(self, node: Subset) -> list[Candidate]:
        """Return the logged and the possible quantities at `node`, and its split."""
        candidates = [
            *self._logged_by_node.get(node, ()),
            self._describe_at(Name("Split", (node,)), None, node),
        ]
        candidates += self._list_subset_measures(node, node)
        rows = self.run.get_rows(node)
        for column in self.table.attributes:
            if rows.is_divided_by(column.name):
                candidates += self._list_test_measures(node, column.name)
                for value in () if column.is_numeric else column.values[:_MAX_VALUES_LISTED]:
                    subset = node.append_condition(build_equality(column.name, value))
                    candidates += self._list_subset_measures(node, subset)
        unique: dict[object, Candidate] = {}
        for candidate in candidates:
            unique.setdefault(get_canonical_key(candidate.name), candidate)
        return list(unique.values())

    def _list_subset_measures(self, node: Subset, subset: Subset) -> list[Candidate]:
        types = (t for t in self._subset_types if subset == node or t.symbol != "AverageGain")
        return [self._describe_at(Name(t.symbol, (subset,)), t, node) for t in types] + [
            self._describe_at(Name(t.symbol, (subset, name)), t, node)
            for t in self._class_types
            for name in self.table.classes
        ]

    def _list_test_measures(self, node: Subset, test: Test) -> list[Candidate]:
        is_best = isinstance(test, Condition) and test in self._nodes.list_best_tests(
            Name("Gain", (node, test.attribute))
        )
        types = (t for t in self._test_types if not (is_best and t.symbol in _RATIO_SYMBOLS))
        return [self._describe_at(Name(t.symbol, (node, test)), t, node) for t in types]

    def _parse_chains(self, text: str) -> list[Chain]:
        chains = super()._parse_chains(text)
        if Entity("measure", "Share") in self.main_measures:
            shares = list(parse_share_vectors(text, self.table.classes))
            # The vector (0,1) is not also the decimal 0,1.
            chains = shares + [
                other for other in chains if not any(s.start < other.end <= s.end for s in shares)
            ]
        return sorted(chains, key=lambda chain: chain.start)

    def is_auxiliary(self, observation: Observation) -> bool:
        is_count = super().is_auxiliary(observation) and not _SIZE_LABEL.search(observation.label)
        return is_count or is_attribute_entropy(self.finder, observation)

    def revise_items(self, items: list[Observation | ParsedLine]) -> list[Observation | ParsedLine]:
        writes_paths = any("(S[" in item.text for item in items)
        observations = [item for item in items if isinstance(item, Observation)]
        resolve_shared_values(observations)
        add_subset_name_clues(self.finder, items)
        for item in observations:
            if not self._class_types:  # A class tells no entropy from another.
                item.clues = tuple(
                    c for c in item.clues if any(e.kind != "class" for e in c.entities)
                )
            if side := find_side(self.finder, item) * (not item.row):
                item.clues = select_side(item.clues, side)
            if _MUTUAL_INFORMATION.match(item.head):
                item.measures = (Clue(frozenset({Entity("measure", "Gain")}), *MEASURE),)
            if item.row:
                add_split_row_clues(self.finder, item)
            elif (
                writes_paths
                and not "".join(item.context).strip()
                and self.find_exact_candidate(item)
            ):
                item.candidates = list(self.list_candidates(item, ()))  # A plain S is the root.
        return items

    def find_exact_candidate(self, observation: Observation) -> Candidate | None:
        """Return the candidate that the label names in full, in the key or in any other subset."""
        exact = super().find_exact_candidate(observation)
        return exact or self._parse_complete_name(observation.head)

    def _build_named_candidate(self, text: str) -> Candidate | None:
        """Return the candidate of a name with a written path, such as `Gain(S[A=x, B>5], C)`."""
        match = re.fullmatch(r"(\w+) ?\(S(?:\[(.+)\])?(?:, ?(.+))?\)", text)
        node = match and self._nodes.parse_path(split_top_level(match[2], ",") if match[2] else ())
        if not match or node is None:
            return None
        arguments: tuple[Argument, ...] = (node,)
        if match[3] in self.table.attributes_by_name:
            arguments += (match[3],)
        elif match[3]:
            branch = self._nodes.parse_path([match[3]], node)
            if not (branch and branch.conditions[-1].relation in ("<=", "in")):
                return None
            arguments += branch.conditions[-1:]
        types = self._test_types if arguments[1:] else self._subset_types
        quantity_type = next((item for item in types if item.symbol == match[1]), None)
        if quantity_type is None and (match[1] != "Split" or arguments[1:]):
            return None
        return self.describe_name(Name(match[1], arguments), quantity_type)

    def list_candidates(
        self, observation: Observation, previous: Sequence[Candidate | None]
    ) -> Iterable[ScoredCandidate]:
        """Return the candidates. A plain S may be the branch that the lines above are about."""
        exact = self.find_exact_candidate(observation)
        subset = get_subset(exact.name) if exact else None
        if exact is None or subset is None or observation.candidates is not None:
            return super().list_candidates(observation, previous)
        context_conditions = any(
            isinstance(entity.value, Condition | frozenset) and clue.penalty < 3
            for clue in observation.clues
            for entity in clue.entities
        )
        if subset.conditions or not (context_conditions or any(c and c.scope for c in previous)):
            # A complete name says nothing about the node that a later short name is in.
            node = subset.include_missing() if len(exact.name.arguments) > 1 else ROOT
            scored = [(self._attach_node(exact, node), EXACT_PRIOR)]
        else:
            nodes = self._nodes.list_nodes(observation, previous)
            add_equivalent_thresholds(self._nodes, observation, nodes)
            names = {
                node: structs.replace(exact.name, arguments=(node, *exact.name.arguments[1:]))
                for node in nodes
            }
            scored = [
                (
                    self._describe_at(names[node], exact.quantity_type, node),
                    prior + 3 + (node == ROOT) * (0.5 if context_conditions else 2.5),
                )
                for node, prior in nodes.items()
                if node == ROOT or self._may_be_plain(node, exact.name)
            ]
        if observation.answer_text is None:
            return [(candidate, prior) for candidate, prior in scored if candidate.quantity_type]
        return self.attach_answers(observation, scored)

    def _may_be_plain(self, node: Subset, name: Name) -> bool:
        """Return whether `name`, whose subset is a plain S, can be about `node`."""
        tests = [getattr(test, "attribute", test) for test in name.arguments[1:2]]
        rows = self.run.get_rows(node)
        return all(
            test not in self.table.attributes_by_name or rows.is_divided_by(str(test))
            for test in tests
        )

    def list_inexact(
        self, observation: Observation, previous: Sequence[Candidate | None]
    ) -> Iterator[ScoredCandidate]:
        yield from ((candidate, 0) for candidate in self._logged_by_node.get(None, ()))
        observation.clues = tuple(
            add_numeric_cuts(self.table, self._nodes, c) for c in observation.clues
        )
        nodes = self._nodes.list_nodes(observation, previous)
        mentions = (m for m in observation.mentions if m.weight > 0.5)
        written = [c for m in mentions for c in m.select_values("condition", Condition)[:1]]
        inherited = [
            entity.value
            for candidate in filter(None, previous)
            for entity in candidate.subjects
            if isinstance(entity.value, Condition)
        ]
        conditions = chain(
            group_conditions(self.finder, written),
            list_mentioned_conditions(observation),
            inherited,
        )
        binary_conditions = [
            c for c in dict.fromkeys(conditions) if c.relation in ("<=", ">", "in")
        ]
        add_equivalent_thresholds(self._nodes, observation, nodes)
        form = classify_label(self.finder, observation)
        is_size = _SIZE_LABEL.search(observation.label)
        select_distinct = _prefer_known_rows if self._has_missing_cells else dict.fromkeys
        for node, prior in nodes.items():
            candidates = list(self._list_at(node))
            for condition in (self._nodes.normalize_condition(node, c) for c in binary_conditions):
                if condition:
                    relation: Any = "in" if condition.relation == "in" else "<="
                    test = Condition(condition.attribute, relation, condition.values)
                    candidates += self._list_subset_measures(node, node.append_condition(condition))
                    candidates += self._list_test_measures(node, test)
            if is_size:
                names = (c.name for c in candidates if c.quantity_type in self._subset_types[:1])
                sizes = (Name(count.symbol, name.arguments) for name in names)
                candidates = [self._describe_at(name, count, node) for name in sizes]
                yield from ((candidate, prior + _SIZE_PRIOR) for candidate in candidates)
                continue
            for candidate in select_distinct(candidates):
                yield candidate, prior + form.score_candidate(candidate)

    def score_transition(
        self,
        previous: Candidate | None,
        candidate: Candidate,
        strengths: Mapping[Entity, float],
        observation: Observation,
    ) -> float:
        strengths = add_implied_mentions(previous, candidate, strengths)
        score = super().score_transition(previous, candidate, strengths, observation)
        return adjust_transition_score(score, self._nodes, previous, candidate, observation)

    def is_expected_answer(self, candidate: Candidate) -> bool:
        choice = self.run.find_choice(candidate.name)
        attributes = [getattr(test, "attribute", test) for test in choice.best] if choice else []
        return getattr(
            candidate.answer, "attribute", candidate.answer
        ) in attributes or super().is_expected_answer(candidate)

    def find_decisions(self, block: Block) -> Iterable[Observation]:
        return [*find_split_decision(self.finder, block)] or super().find_decisions(block)

    def rewrite_blocks(self, blocks: Sequence[Block]) -> Sequence[Block]:
        return rewrite_drawings(self, blocks)

    def revise_lines(self, lines: list[ParsedLine]) -> list[ParsedLine]:
        return revise_decisions(self, lines)


def _prefer_known_rows(candidates: Sequence[Candidate]) -> Iterable[Candidate]:
    """Return the distinct `candidates`. A branch's rows with a known value replace all its rows."""
    known = {
        (candidate.quantity_type, candidate.subjects): candidate
        for candidate in candidates
        if len(candidate.name.arguments) == 1
        and any(getattr(entity.value, "relation", "") == "!=" for entity in candidate.entities)
    }
    return dict.fromkeys(known.get((c.quantity_type, c.subjects), c) for c in candidates)

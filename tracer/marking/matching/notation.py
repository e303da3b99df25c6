"""`Notation`: the candidates that a claim may be about. A plugin subclasses it."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache

from msgspec import structs

from tracer.errors import TracerError
from tracer.event_log.events import Choice, Finding
from tracer.formula.expressions import Number
from tracer.formula.names import Answer, Argument, Label, Name, SetValue
from tracer.formula.quantities import Quantity, QuantityType
from tracer.marking.claims import ParsedLine
from tracer.marking.equivalence import get_canonical_key
from tracer.marking.matching.answers import read_answer
from tracer.marking.matching.decisions import find_class_decision, opens_case
from tracer.marking.matching.evidence import Candidate, Observation, ScoredCandidate
from tracer.marking.matching.lexicon import Entity, fold_phrase
from tracer.marking.matching.mentions import MentionFinder
from tracer.marking.matching.operands import Arithmetic, describe_quantity, is_consistent
from tracer.marking.parsing.chains import Chain, parse_chains
from tracer.marking.runs import Run
from tracer.readers.blocks import Block
from tracer.table.conditions import Condition, Subset, build_equality

EXACT_PRIOR = 20.0
"""The prior of a complete name in the answer notation, which always wins."""
_SUBJECT_COST, _SCOPE_COST, _NEAR_SCOPE_COST, _EXIT_COST = 2.5, 3.5, 1.5, 3.5
_ENTRY_BONUS, _ORDER_BONUS = 0.6, 0.4
_MAX_ANSWER_EXAMPLES = 200
_AUXILIARY_ARITHMETIC = r"[\d\s()+/]+|\W*log\W*[2₂]\W*[\d/ .,]+\)?"
"""A sum of counts, a proportion, or the logarithm of one number."""
_SET_ARGUMENT = re.compile(r"(?<=[(,]) ?\{([^{}]*)\}")
_LOGARITHMS = {"e": "ln", "10": "log10"}


class Notation:
    """How papers name the quantities and decisions of one exercise. It serves a whole class."""

    measure_aliases: Mapping[str, Sequence[str]] = {}
    """More keys of `words.toml` that may name a quantity type, by its id or its symbol."""

    def __init__(self, run: Run) -> None:
        self.run, self.table = run, run.table
        self.answer_examples: dict[str, list[Answer]] = {}
        """For each symbol of a choice or finding, the answers that it takes in `run`."""
        self.entries: dict[str, tuple[Name, QuantityType | None]] = {}
        """The names in the log, by their text in the answer notation."""
        types = {item.symbol: item for item in run.algorithm.quantity_types}
        for event in run.log.events:
            if isinstance(event, Quantity):
                self.entries[event.key] = event.name, event.quantity_type
            elif isinstance(event, Choice | Finding) and event.name:
                self.entries.setdefault(str(event.name), (event.name, types.get(event.name.symbol)))
                if event.name.symbol not in types:  # Otherwise the quantity is undefined.
                    self._add_answer_examples(event.name.symbol, event)
        self.positions = {name: index for index, (name, _) in enumerate(self.entries.values())}
        self.logged_symbols = {name.symbol for name in self.positions}
        self._bare_logarithm = _LOGARITHMS.get(run.log.header.options.get("log_base", ""), "log2")
        self.describe_name = lru_cache(maxsize=None)(self.build_candidate)
        self.describe_arithmetic = lru_cache(maxsize=20_000)(self._describe_arithmetic)
        self.parse_chains = lru_cache(maxsize=8192)(self._parse_chains)

    def _add_answer_examples(self, symbol: str, event: Choice | Finding) -> None:
        examples = self.answer_examples.setdefault(symbol, [])
        if isinstance(event, Finding):
            examples.append(event.answer)
        elif len(examples) < _MAX_ANSWER_EXAMPLES:
            examples += [candidate.answer for candidate in event.candidates]

    @cached_property
    def finder(self) -> MentionFinder:
        symbols: dict[str, list[str]] = {symbol: [] for symbol in self.answer_examples}
        for quantity_type in self.run.algorithm.quantity_types:
            symbols.setdefault(quantity_type.symbol, []).extend(quantity_type.aliases)
        arguments = [argument for name in self.positions for argument in name.arguments]
        labels = {argument.text for argument in arguments if isinstance(argument, Label)}
        return MentionFinder(self.table, symbols, labels, any(type(a) is int for a in arguments))

    @cached_property
    def logged_candidates(self) -> list[Candidate]:
        return [
            self.describe_name(name, quantity_type)
            for name, quantity_type in self.entries.values()
            if not quantity_type or quantity_type.shown_as != "formula"
        ]

    def build_candidate(self, name: Name, quantity_type: QuantityType | None) -> Candidate:
        """Return the candidate `name`, whose subjects are its arguments. Call `describe_name`."""
        arguments = (*name.arguments, *name.given)
        kinds = (
            [k for k in quantity_type.parameters if k not in ("model", "|")]
            if quantity_type
            else []
        )
        groups = [
            self.list_entities(argument, kinds[index] if index < len(kinds) else "")
            for index, argument in enumerate(arguments)
        ]
        subjects = [group[0] for group in groups if group]
        if len(self.table.objects) == 1:
            subjects = [entity for entity in subjects if entity.kind != "instance"]
        return Candidate(
            name=name,
            quantity_type=quantity_type,
            measures=self.list_measures(name.symbol, quantity_type),
            subjects=tuple(subjects),
            entities=frozenset({Entity("target")}).union(*groups),
            given=frozenset().union(*groups[len(name.arguments) :]) if name.given else None,
            position=self.positions.get(name, -1),
        )

    def list_measures(self, symbol: str, quantity_type: QuantityType | None) -> frozenset[Entity]:
        aliases = self.measure_aliases.get(symbol, ())
        own_aliases = self.measure_aliases.get(quantity_type.id, ()) if quantity_type else ()
        return frozenset(Entity("measure", key) for key in (symbol, *aliases, *own_aliases))

    def list_entities(self, argument: Argument, kind: str) -> list[Entity]:
        """Return what a label may mention of `argument`, a parameter of `kind`; itself first."""
        match argument:
            case Subset(conditions):
                return [e for c in conditions for e in self.list_entities(c, "condition")]
            case Condition(attribute, "in", values):
                members = (Entity("condition", build_equality(attribute, v)) for v in values)
                return [*members, Entity("attribute", attribute)]
            case Condition(attribute):
                return [Entity("condition", argument), Entity("attribute", attribute)]
            case Label(text):
                for instance in (x for x in self.table.objects if x.label == text):
                    conditions = tuple(build_equality(*pair) for pair in instance.values.items())
                    return [Entity("instance", text), *(Entity("condition", c) for c in conditions)]
                return [Entity("label", text)]
            case SetValue(members):
                return [e for member in members for e in self.list_entities(member, "")]
            case int():
                return [Entity("number" if kind == "number" else "row", argument)]
        is_class = kind == "class" or (not kind and argument in self.table.classes)
        return [Entity("class" if is_class else "attribute", argument)]

    def find_exact_candidate(self, observation: Observation) -> Candidate | None:
        """Return the candidate whose complete name is the label of `observation`, if any."""
        for text in (observation.label, observation.head):
            entry = self.entries.get(text) or self._find_folded_entry(text)
            if text and entry:
                return self.describe_name(*entry)
        return None

    def _find_folded_entry(self, text: str) -> tuple[Name, QuantityType | None] | None:
        entries = self._folded_entries
        return entries.get(_fold_name(text)) or entries.get(fold_phrase(text))

    @cached_property
    def _folded_entries(self) -> dict[str, tuple[Name, QuantityType | None] | None]:
        """The entries by their spelling without case and accents; None where that is ambiguous."""
        folded: dict[str, tuple[Name, QuantityType | None] | None] = {}
        for text, entry in self.entries.items():
            key = _fold_name(text)
            folded[key] = None if key in folded else entry
        return folded

    def list_candidates(
        self, observation: Observation, previous: Sequence[Candidate | None]
    ) -> Iterable[ScoredCandidate]:
        """Return what `observation` may be about, if the last claim is one of `previous`."""
        if observation.candidates is not None:
            return observation.candidates
        exact = self.find_exact_candidate(observation)
        scored = [(exact, EXACT_PRIOR)] if exact else self.list_inexact(observation, previous)
        if observation.answer_text is None:
            return [(candidate, prior) for candidate, prior in scored if candidate.quantity_type]
        return self.attach_answers(observation, scored)

    def list_inexact(
        self, observation: Observation, previous: Sequence[Candidate | None]
    ) -> Iterable[ScoredCandidate]:
        """Return the candidates for a label that is not a complete name."""
        return ((candidate, 0) for candidate in self.logged_candidates)

    def attach_answers(
        self, observation: Observation, scored: Iterable[ScoredCandidate]
    ) -> Iterator[ScoredCandidate]:
        """Yield the choices and findings in `scored`, each with the answer of `observation`."""
        answers: dict[str, Answer] = {}
        for symbol, examples in self.answer_examples.items():
            if observation.answer_symbol in ("", symbol):
                try:
                    answers[symbol] = read_answer(
                        self.finder, observation.answer_text or "", examples
                    )
                except TracerError as error:
                    if any(Entity("measure", symbol) in c.entities for c in observation.measures):
                        observation.error = error.with_traceback(None)
        for candidate, prior in scored:
            is_undefined = prior == EXACT_PRIOR and observation.answer_text == "?"
            if candidate.name.symbol in answers or is_undefined:
                answer = answers.get(candidate.name.symbol)
                yield structs.replace(candidate, answer=answer), prior + observation.prior

    def score_transition(
        self,
        previous: Candidate | None,
        candidate: Candidate,
        strengths: Mapping[Entity, float],
        observation: Observation,
    ) -> float:
        """Return the score of `candidate` directly after `previous`.

        A subject or scope that changes should be mentioned; `strengths` says how clearly each is.
        """
        score = 0.0
        known = previous.entities if previous else frozenset()
        for entity in candidate.subjects:
            if entity not in known:
                score -= _SUBJECT_COST * max(1 - strengths.get(entity, 0), 0)
        previous_scope = previous.scope if previous else frozenset()
        if candidate.scope != previous_scope:
            entered = candidate.scope - previous_scope
            for entity in entered:
                strength = min(strengths.get(entity, 0), 1)
                cost = _NEAR_SCOPE_COST if entity in known else _SCOPE_COST
                score += _ENTRY_BONUS * strength - cost * (1 - strength)
            if not entered and "root" not in observation.cues:
                is_finished = "recap" in observation.cues or (
                    previous and not previous.quantity_type
                )
                score -= _EXIT_COST * (0.3 if is_finished else 1)
        if previous and 0 < candidate.position - previous.position <= 3:
            score += _ORDER_BONUS / (candidate.position - previous.position)
        return score

    def _describe_arithmetic(self, candidate: Candidate) -> Arithmetic | None:
        """Return the features of the quantity `candidate`; None if it does not exist."""
        assert candidate.quantity_type
        if quantity := self.run.get_quantity(candidate.quantity_type, candidate.name):
            return describe_quantity(quantity)
        return Arithmetic(math.nan, 0, frozenset(), ()) if candidate.position >= 0 else None

    def is_expected_answer(self, candidate: Candidate) -> bool:
        """Return whether the answer of `candidate` is one that the model solution allows."""
        choice = self.run.find_choice(candidate.name)
        finding = self.run.findings.get(get_canonical_key(candidate.name))
        answers = choice.best if choice else [finding.answer] if finding else []
        return get_canonical_key(candidate.answer) in map(get_canonical_key, answers)

    def is_named_answer(self, observation: Observation) -> bool:
        """Return whether `observation` is `label = answer` for a choice or a finding."""
        if exact := self.find_exact_candidate(observation):
            is_finding = get_canonical_key(exact.name) in self.run.findings
            return not exact.quantity_type or (is_finding and observation.answer_text == "?")
        symbols = {entity.value for clue in observation.measures for entity in clue.entities}
        if symbols.isdisjoint(self.answer_examples) or len(observation.label.split()) > 8:
            return False
        if opens_case(self.finder, observation.label):
            return False
        if observation.head and observation.symbol in map(fold_phrase, self.answer_examples):
            return True
        is_short = len((observation.answer_text or "").split()) <= 4 or "{" in observation.text
        scored = ((c, 0.0) for c in self.logged_candidates if c.name.symbol in symbols)
        return is_short and any(self.attach_answers(observation, scored))

    def is_auxiliary(self, observation: Observation) -> bool:
        """Return whether `observation` is a count or a proportion on the way to a claim."""
        chain = observation.chain
        if not chain or not chain.links or self.find_exact_candidate(observation):
            return False
        words = {entity for clue in observation.measures for entity in clue.entities}
        cues = {e.value for cue in self.finder.find_cues(observation.label) for e in cue.entities}
        if observation.symbol in self._spellings or not words.isdisjoint(self.main_measures):
            return False
        is_unknown_function = re.match(r"[^\W\d_]{4,}\(", observation.head) and not words
        if "aside" in cues or (is_unknown_function and "count" not in cues):
            return "aside" in cues
        pattern = r"[^.,]+" if "count" in cues else _AUXILIARY_ARITHMETIC
        is_count = re.fullmatch(pattern, chain.links[0].text.replace("_", ""))
        is_probability = words == {Entity("measure", "P")} and len(chain.links) == 1
        if is_count and not is_consistent(chain.links[0].formula, chain.links[-1].formula):
            return False
        return bool(is_count or (is_probability and isinstance(chain.links[0].formula, Number)))

    def is_parameter(self, observation: Observation, sentence: str) -> bool:
        """Return whether `observation` gives an unknown symbol a value within a long `sentence`."""
        links = observation.chain.links if observation.chain else ()
        is_figure = len(links) == 1 and isinstance(links[0].formula, Number)
        is_named = observation.measures or observation.mentions or "(" in observation.head
        is_in_sentence = len(sentence.split()) > 6
        return (
            is_figure and is_in_sentence and not (is_named or observation.symbol in self._spellings)
        )

    @cached_property
    def main_measures(self) -> set[Entity]:
        """The words for the quantities that the answer key lists."""
        types = (item for item in self.run.algorithm.quantity_types if item.shown_as == "name")
        return {e for item in types for e in self.list_measures(item.symbol, item)}

    @cached_property
    def _spellings(self) -> frozenset[str]:
        return frozenset().union(*(candidate.spellings for candidate in self.logged_candidates))

    def _parse_chains(self, text: str) -> list[Chain]:
        """Return the chains in `text`, where a condition such as `x1 = 0` is not one."""
        spans = (
            self.finder.list_condition_spans(text)
            if "=" in text or "<" in text or ">" in text
            else ()
        )
        return parse_chains(text, spans, self._bare_logarithm)

    def find_decisions(self, block: Block) -> Iterable[Observation]:
        """Return the decisions that the sentence `block` states in words."""
        return find_class_decision(self.finder, block) if "Class" in self.answer_examples else ()

    def rewrite_blocks(self, blocks: Sequence[Block]) -> Sequence[Block]:
        """Return `blocks`, with layouts that span several lines, such as drawn trees, as text."""
        return blocks

    def revise_items(self, items: list[Observation | ParsedLine]) -> list[Observation | ParsedLine]:
        """Return `items`, corrected by the lines around them, before they are matched."""
        return items

    def collect_items(
        self,
        blocks: Iterable[Block],
        collect: Callable[[Iterable[Block]], Iterable[Observation | ParsedLine]],
    ) -> Iterable[Observation | ParsedLine]:
        """Return the observations and other lines in `blocks`. `collect` is the general reader."""
        return collect(blocks)

    def revise_lines(self, lines: list[ParsedLine]) -> list[ParsedLine]:
        """Return `lines`, corrected by what only the whole submission shows."""
        return lines


def _fold_name(text: str) -> str:
    """Return the key that all spellings of the name `text` share, with each set in one order."""

    def sort_members(match: re.Match[str]) -> str:
        return f"⟨{','.join(sorted(map(fold_phrase, match[1].split(','))))}⟩"

    return fold_phrase(_SET_ARGUMENT.sub(sort_members, text))

"""`TrainingNotation`: candidates for short symbols, whose step the decoder finds."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import cast

from msgspec import structs

from tracer.errors import TracerError
from tracer.formula.names import Argument, Name
from tracer.formula.quantities import QuantityType, define_quantity
from tracer.marking.claims import NumericClaim, ParsedLine, Prose, Statement, Unread
from tracer.marking.matching.evidence import Candidate, Observation, ScoredCandidate
from tracer.marking.matching.lexicon import Entity
from tracer.marking.matching.notation import EXACT_PRIOR, Notation
from tracer.marking.matching.operands import Arithmetic
from tracer.marking.parsing.chains import parse_chains
from tracer.marking.plugins.networks.collector import Collect, Figure, FigureCollector, Item
from tracer.marking.plugins.networks.context import attach_evidence
from tracer.marking.plugins.networks.evidence import Evidence, Position
from tracer.marking.plugins.networks.locations import parse_number
from tracer.marking.plugins.networks.steps import StepGraph
from tracer.marking.plugins.networks.symbols import WEIGHT_KINDS, Symbol, parse_symbol
from tracer.marking.plugins.networks.tables import split_spaced_tables
from tracer.marking.plugins.row_labels import number_labelled_rows
from tracer.marking.runs import Run
from tracer.readers.blocks import Block

NamedTransition = tuple[QuantityType, tuple[Argument, ...] | None, Position, float]
_DOUBT_COST, _IMPOSSIBLE_COST = 0.5, 100.0
_UNKNOWN = Name("?")
"""The rival of a figure whose symbol may mean something else."""
_GIVEN = Name("?", (0,))
_ASSIGNMENT = re.compile(r"←|⟵|:=|<-(?= )")
_OPEN_PRODUCT, _FACTOR = (
    re.compile(r"[=≈] [\d.]+\([^=≈]*\)$"),
    re.compile(r"\s*\(+[-−]?[\d.]+\)? ×"),
)
"""A product that is broken between its factors, as a hidden unit's error may be."""
_REWRITES = (
    (re.compile(r"(?<=\d)\s*(?:[<>≤≥≠]|[<>!]=)\s*(?:0(?![.,]?\d)|[tdθ]\b)"), ","),  # net = 0.3 > 0
    (re.compile(r"(?<!\S)e(?= ?=)"), "err"),  # It is not Euler's number.
    (re.compile(r"(?<!\w)([wW])_?(\d{1,3},\d{1,3})(?= ?=)"), r"\1_{\2}"),
)


@define_quantity("?", "model", id="placeholder")
def _placeholder(model: object) -> None:
    """Return no value. This is the type of the candidates that are no claims."""


class GivenCandidate(Candidate, kw_only=True):
    """An initial weight, which is no claim."""

    value: float


class TrainingNotation(Notation):
    """A subclass says which names a symbol has at a position."""

    def __init__(self, run: Run, graph: StepGraph) -> None:
        super().__init__(run)
        self.graph = graph
        self.parse_chains = lru_cache(maxsize=8192)(parse_chains)  # `x1 = 0` is a clue to the row.
        self._attributes = tuple(self.table.attributes_by_name)
        self._symbols_by_alias = {
            alias: item.symbol for item in run.algorithm.quantity_types for alias in item.aliases
        }
        self._score_successors = lru_cache(maxsize=20_000)(self._compute_successors)
        self._build_positioned = lru_cache(maxsize=20_000)(self._build_positioned_candidate)

    def list_names(self, origin: Position, evidence: Evidence) -> Iterable[NamedTransition]:
        """Return the type, arguments, position and cost of each name that may follow `origin`.

        A first argument of 0 stands for an initial weight, which is given. Arguments of None
        stand for a step that the solution does not show.
        """
        raise NotImplementedError

    def resolve_symbols(self, figures: Sequence[Figure]) -> None:
        """Set the symbols of `figures` to what their author means. No kinds means no claim."""
        raise NotImplementedError

    def find_position(self, name: Name) -> Position | None:
        """Return the position of the complete `name`; None if it belongs to no step."""
        raise NotImplementedError

    def parse_symbol(self, label: str) -> Symbol | None:
        return parse_symbol(label, self._attributes)

    def rewrite_blocks(self, blocks: Sequence[Block]) -> Sequence[Block]:
        blocks = number_labelled_rows(self.table, blocks)
        rewritten: list[Block] = []
        for block in split_spaced_tables(_remove_drawings(blocks), self.parse_symbol):
            text = _ASSIGNMENT.sub("=", block.text)
            if "=" in text:
                for pattern, replacement in _REWRITES:
                    text = pattern.sub(replacement, text)
            elif (
                rewritten and _FACTOR.match(text) and _OPEN_PRODUCT.search(rewritten[-1].text[-80:])
            ):
                text = f"× {text.strip()}"
            rewritten.append(block if text == block.text else structs.replace(block, text=text))
        return rewritten

    def collect_items(self, blocks: Iterable[Block], collect: Collect) -> Iterator[Item]:
        collector = FigureCollector(self, self.parse_symbol, collect)
        items = list(collector.collect_figures(blocks))
        items = self._remove_given_weights(items)
        figures = [item for item in items if isinstance(item, Figure)]
        _resolve_y(figures, collector.has_target_symbol)
        self.resolve_symbols(figures)
        attach_evidence(figures)
        for item in items:
            if isinstance(item, Figure) and item.symbol.kinds:
                yield item.observation
            else:
                yield _convert_figure_to_prose(item)

    def _remove_given_weights(self, items: list[Figure | Item]) -> list[Figure | Item]:
        """Return `items`, with prose for the weights that open a paper of complete names."""
        for index, item in enumerate(items):
            if isinstance(item, Figure) and not item.symbol.kinds & WEIGHT_KINDS:
                break
            if isinstance(item, Observation) and item.chain and self.find_exact_candidate(item):
                return [*map(_convert_figure_to_prose, items[:index]), *items[index:]]
        return items

    def find_exact_candidate(self, observation: Observation) -> Candidate | None:
        """Return the candidate that the label names in full, perhaps by an alias: `O(1, 4)`.

        `weight(x1)` and `bias` may belong to any step, so a final weight needs its exact name.
        """
        alias, bracket, arguments = (observation.head or observation.label).partition("(")
        if alias in self._symbols_by_alias:
            head = self._symbols_by_alias[alias] + bracket + arguments
            observation = structs.replace(observation, head=head)
        candidate = super().find_exact_candidate(observation)
        if candidate and candidate.name.symbol in ("Weight", "Bias"):
            is_exact = alias in (
                candidate.name.symbol,
                *self._symbols_by_alias,
            ) or self.find_position(candidate.name)
            return candidate if is_exact else None
        return candidate

    def is_named_answer(self, observation: Observation) -> bool:
        symbol = self.parse_symbol(observation.label)
        is_given = symbol and symbol.kinds == {"target"}
        return not is_given and super().is_named_answer(observation)

    def find_decisions(self, block: Block) -> Iterator[Observation]:
        """Yield the class that `block` gives to an object. In `so b = 1`, the 1 is no class."""
        for decision in super().find_decisions(block):
            start = len(block.text) - len(decision.answer_text or "")
            chains = (c for c in self.parse_chains(block.text) if c.start <= start < c.end)
            symbols = (self.parse_symbol(chain.label) for chain in chains if chain.is_equation)
            if not any(symbol and symbol.stem != "y" for symbol in symbols):
                yield decision

    def is_auxiliary(self, observation: Observation) -> bool:
        return False

    def list_candidates(
        self, observation: Observation, previous: Sequence[Candidate | None]
    ) -> Iterator[ScoredCandidate]:
        origins = dict.fromkeys(map(_get_position, previous))
        if isinstance(evidence := observation.state, Evidence):
            successors = (c for origin in origins for c in self._score_successors(origin, evidence))
            # With a lower prior, skipping figures could align a wrong training with the solution.
            yield from ((candidate, EXACT_PRIOR) for candidate in dict.fromkeys(successors))
            return
        for candidate, prior in super().list_candidates(observation, previous):
            position = self.find_position(candidate.name)
            for state in [position] if position else origins:
                yield structs.replace(candidate, state=state), prior

    def list_inexact(
        self, observation: Observation, previous: Sequence[Candidate | None]
    ) -> Iterator[ScoredCandidate]:
        """Yield the names that have no short symbol, such as a class or a scaled value."""
        for candidate in self.logged_candidates:
            if candidate.name.symbol not in ("Net", "Output", "Error", "Weight", "Bias"):
                yield candidate, 0

    def score_transition(
        self,
        previous: Candidate | None,
        candidate: Candidate,
        strengths: object,
        observation: Observation,
    ) -> float:
        origin = _get_position(previous)
        if isinstance(evidence := observation.state, Evidence):
            return -self._score_successors(origin, evidence).get(candidate, _IMPOSSIBLE_COST)
        is_possible = candidate.state == origin or self.find_position(candidate.name)
        return 0 if is_possible else -_IMPOSSIBLE_COST

    def _compute_successors(self, origin: Position, evidence: Evidence) -> dict[Candidate, float]:
        """Return the cost of each candidate for `evidence` after the position `origin`."""
        costs: dict[Candidate, float] = {}
        for quantity_type, arguments, position, cost in self.list_names(origin, evidence):
            names = [
                (_UNKNOWN if arguments is None else Name(quantity_type.symbol, arguments), cost)
            ]
            names += [(_UNKNOWN, cost + _DOUBT_COST)] * evidence.is_doubtful
            for name, name_cost in names:
                candidate = self._build_positioned(name, quantity_type, position)
                costs[candidate] = min(name_cost, costs.get(candidate, name_cost))
        return costs

    def _build_positioned_candidate(
        self, name: Name, quantity_type: QuantityType, position: Position
    ) -> Candidate:
        """Return the candidate `name`. One past the last step counts too, and ends up unread."""
        measures = frozenset({Entity("measure", quantity_type.symbol)})
        if name.symbol in ("Weight", "Bias") and name.arguments[:1] == (0,):
            value = self.get_initial_weight(name)
            return GivenCandidate(
                name=_GIVEN,
                quantity_type=_placeholder,
                measures=measures,
                state=position,
                value=value,
            )
        quantity_type = _placeholder if name == _UNKNOWN else quantity_type
        return Candidate(
            name=name, quantity_type=quantity_type, measures=measures, position=0, state=position
        )

    def _describe_arithmetic(self, candidate: Candidate) -> Arithmetic | None:
        if isinstance(candidate, GivenCandidate):
            return Arithmetic(candidate.value, 0, frozenset(), ())
        return super()._describe_arithmetic(candidate)

    def get_initial_weight(self, name: Name) -> float:
        """Return the given weight or bias `name`, whose first argument is 0."""
        raise NotImplementedError

    def revise_lines(self, lines: list[ParsedLine]) -> list[ParsedLine]:
        return [structs.replace(line, statement=_revise_statement(line)) for line in lines]


def _remove_drawings(blocks: Iterable[Block]) -> Iterator[Block]:
    """Yield `blocks` without the source of TikZ pictures, whose labels name no unit or step."""
    is_in_picture = False
    for block in blocks:
        is_in_picture |= block.text.startswith(r"\begin{tikzpicture}")
        if not (is_in_picture and block.kind == "code"):
            yield block
        is_in_picture &= r"\end{tikzpicture}" not in block.text


def _convert_figure_to_prose(item: Figure | Item) -> Item:
    if isinstance(item, Figure):
        return ParsedLine(item.observation.line_number, item.observation.text, Prose())
    return item


def _revise_statement(line: ParsedLine) -> Statement:
    """Return the statement of `line`, without the names that only the decoder knows."""
    statement = line.statement
    if isinstance(statement, NumericClaim) and statement.name == _UNKNOWN:
        return Unread(TracerError("marking.no_name", word=line.text[:80]))
    if isinstance(statement, NumericClaim) and statement.name == _GIVEN:
        return Prose()
    if isinstance(statement, Unread):
        names = (name for name in statement.candidates if not name.startswith("?"))
        return structs.replace(statement, candidates=tuple(names))
    return statement


def _get_position(candidate: Candidate | None) -> Position:
    return cast(Position, candidate.state) if candidate else Position()


def _resolve_y(figures: Sequence[Figure], has_target_symbol: bool) -> None:
    """Make each `y` in `figures` an output, unless the author uses it for the target."""
    has_output_symbol = any(figure.symbol.kinds == {"output"} for figure in figures)
    previous_kinds: frozenset[str] = frozenset()
    for figure in figures:
        if "output_or_target" in figure.symbol.kinds:
            chain = figure.observation.chain
            links = chain.links if chain else ()
            is_computed = not links or links[-1].position > 1 or not _is_integer(links[-1].text)
            may_be_output = "net" in previous_kinds and not figure.location.has_step
            is_output = is_computed or (may_be_output and not has_output_symbol)
            figure.is_doubtful = not (is_computed or has_target_symbol)
            figure.symbol = figure.symbol._replace(kinds=frozenset({"output"} if is_output else ()))
        previous_kinds = figure.symbol.kinds or previous_kinds


def _is_integer(text: str) -> bool:
    return (parse_number(text) or 0.0).is_integer()

"""How papers name the sums, coefficients, residuals and predictions of a regression."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from msgspec import structs

from tracer.formula.names import Name
from tracer.marking.claims import Link, ParsedLine, Prose
from tracer.marking.matching.evidence import Candidate, Observation, ScoredCandidate
from tracer.marking.matching.notation import EXACT_PRIOR, Notation
from tracer.marking.matching.operands import describe_chain
from tracer.marking.parsing.chains import Chain, parse_chains
from tracer.marking.parsing.sentences import MAX_LINE_LENGTH
from tracer.marking.parsing.tokens import split_top_level
from tracer.marking.plugins.figures import flag_unknown_figures
from tracer.marking.plugins.regression.auxiliary import AuxiliaryVerifier, list_references
from tracer.marking.plugins.regression.coefficients import (
    infer_letters,
    read_coefficient_vector,
    read_model_equation,
)
from tracer.marking.plugins.regression.points import PointFinder
from tracer.marking.plugins.regression.symbols import (
    Meaning,
    SymbolResolver,
    find_statistics,
)
from tracer.marking.plugins.regression.tables import TableRewriter
from tracer.marking.plugins.row_labels import number_labelled_rows
from tracer.marking.plugins.vector_layouts import (
    build_equation,
    group_tables,
    is_stated_figure,
)
from tracer.marking.runs import Run
from tracer.readers.blocks import Block


class RegressionNotation(Notation):
    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self._resolver = SymbolResolver(run.model)
        self._points = PointFinder(self._resolver)
        self.parse_chains = lru_cache(maxsize=8192)(self._parse_checkable_chains)

    def _parse_checkable_chains(self, text: str) -> list[Chain]:
        """Return the chains in `text` without their general formulas, where Σy² is not (Σy)²."""

        def is_checkable(link: Link) -> bool:
            return all(name in self.entries for name in list_references(link))

        return [
            structs.replace(chain, links=tuple(filter(is_checkable, chain.links)))
            for chain in map(_restore_residual_label, parse_chains(text, (), "ln"))
        ]

    def rewrite_blocks(self, blocks: Sequence[Block]) -> list[Block]:
        """Return `blocks`, with tables and fitted equations as one equation for each figure."""
        rewriter, rewritten = TableRewriter(self._resolver), []
        for group in group_tables(number_labelled_rows(self.table, blocks)):
            block = group[0]
            if any(len(item.text) > MAX_LINE_LENGTH for item in group):
                rewritten += group
            elif block.kind == "row":
                rewritten += rewriter.rewrite_table(group)
            elif equations := rewriter.rewrite_series(block):
                rewritten += equations
            else:
                rewritten += [*self._split_model_equation(block), block]
        return rewritten

    def _split_model_equation(self, block: Block) -> Iterator[Block]:
        if block.text.startswith("#") or (block.kind == "heading" and block.depth <= 1):
            return
        for label, text in read_coefficient_vector(self._resolver, block.text):
            yield build_equation(block.line_number, label, text)
        for name, text in read_model_equation(self._resolver, block.text).items():
            if not any(map(str.isalpha, text)):
                yield build_equation(block.line_number, name, text)

    def _resolve_label(self, label: str) -> Meaning:
        """Return the meaning of the first of the names in `label` that has one."""
        meanings = map(self._resolver.resolve_label, split_top_level(label, "="))
        return next((meaning for meaning in meanings if any(meaning)), Meaning())

    def find_exact_candidate(self, observation: Observation) -> Candidate | None:
        """Return the candidate that the whole label names, since `adjusted R2` is not R2."""
        has_qualifier = "Other" in find_statistics(observation.label)
        is_complete = observation.label in self.entries or not has_qualifier
        return super().find_exact_candidate(observation) if is_complete else None

    def is_parameter(self, observation: Observation, sentence: str) -> bool:
        """Return False, since `b = 0.8` states a coefficient."""
        return False

    def is_auxiliary(self, observation: Observation) -> bool:
        """Return whether `observation` only gives an input its value, as in `x = 8`."""
        label = self._resolver.normalize_text(observation.label)
        is_input = re.search(r"(?:^|[^\W\d] |[\u0300-\u036f] )x\d?$", label)
        is_operand = set(find_statistics(observation.label)) - {"Fitted", "Residual", "Other"}
        is_figure = observation.chain and len(observation.chain.links) == 1
        return bool(is_input and is_figure and not is_operand)

    def _resolve_observation(self, observation: Observation) -> Meaning:
        """Return the meaning of the label of `observation`, or of the first cell in its row."""
        meaning = self._resolve_label(observation.label)
        is_unknown_column = observation.row and not any(meaning)
        return self._resolve_label(observation.row[0][1]) if is_unknown_column else meaning

    def list_inexact(
        self, observation: Observation, previous: Sequence[Candidate | None]
    ) -> list[ScoredCandidate]:
        """Return the quantity that the label denotes outside a paper, as in `solution["b1"]`."""
        meaning = self._resolve_label(observation.label)
        letters = infer_letters(self._resolver, [observation.label], {})
        name = self._points.complete_name(observation, meaning, None) or letters.get(meaning.letter)
        if not (candidate := self._build_named_candidate(name)):
            return []
        observation.clues = ()
        return [(structs.replace(candidate, spellings=frozenset({observation.symbol})), 0)]

    def _build_named_candidate(self, name: Name | None) -> Candidate | None:
        for quantity_type in self.run.algorithm.quantity_types:
            arity = len(quantity_type.parameters) - 1
            if name and (quantity_type.symbol, arity) == (name.symbol, len(name.arguments)):
                return self.describe_name(name, quantity_type)
        return None

    def revise_lines(self, lines: list[ParsedLine]) -> list[ParsedLine]:
        return flag_unknown_figures(self, lines)

    def revise_items(self, items: list[Observation | ParsedLine]) -> list[Observation | ParsedLine]:
        """Return `items` with every figure identified by its label, or verified if auxiliary."""
        figures = [
            (item, item.chain, self._resolve_observation(item))
            for item in items
            if isinstance(item, Observation) and item.chain and item.chain.links
        ]
        letters = infer_letters(
            self._resolver,
            [item.text for item in items if len(item.text) <= MAX_LINE_LENGTH],
            {m.letter: describe_chain(chain).value for _, chain, m in figures if m.letter},
        )
        letters |= {m.letter: m.name for *_, m in figures if m.letter and m.name}  # Slope b = 0.8
        stated_chains: dict[Name, Chain] = {}
        last_name: Name | None = None
        unnamed, skipped = [], set()
        for observation, chain, meaning in figures:
            exact = self.find_exact_candidate(observation)
            name = (
                exact.name if exact else self._points.complete_name(observation, meaning, last_name)
            )
            last_name = name
            candidate = exact or self._build_named_candidate(name or letters.get(meaning.letter))
            observation.candidates = []
            if not chain.is_equation:
                is_stated = observation.row or is_stated_figure(observation.text)
                observation.is_tentative = not (is_stated and (candidate or meaning.letter))
            if not candidate or not candidate.quantity_type:
                unnamed.append((observation, chain, meaning))
            elif _is_rounded_repeat(candidate, chain, stated_chains.get(candidate.name)):
                skipped.add(observation)
            else:
                observation.clues = observation.measures = ()
                observation.candidates = [(candidate, EXACT_PRIOR)]
                stated_chains[candidate.name] = chain
        if unnamed:
            values = {
                name: describe_chain(chain).value
                for name, chain in stated_chains.items()
                if str(name) in self.entries
            }
            verifier = AuxiliaryVerifier(self._resolver, values, letters)
            skipped |= {o for o, chain, m in unnamed if verifier.verify_chain(o.text, chain, m)}
        return [
            ParsedLine(item.line_number, item.text, Prose())
            if isinstance(item, Observation) and item in skipped
            else item
            for item in items
        ]


def _restore_residual_label(chain: Chain) -> Chain:
    """Return `chain`, where a first link `e` is the residual's symbol and not Euler's number."""
    if len(chain.links) < 2 or chain.links[0].text != "e":
        return chain
    lead_in = f"{chain.lead_in} {chain.label}"
    return structs.replace(chain, lead_in=lead_in, label="e", links=chain.links[1:])


def _is_rounded_repeat(candidate: Candidate, chain: Chain, earlier: Chain | None) -> bool:
    """Return whether `chain` only restates the result in `earlier` with fewer decimals."""
    is_result = candidate.quantity_type and candidate.quantity_type.is_result
    if not (earlier and is_result) or len(chain.links) > 1:
        return False
    written = describe_chain(chain)
    return 0 < abs(written.value - describe_chain(earlier).value) <= 0.5001 * written.tolerance

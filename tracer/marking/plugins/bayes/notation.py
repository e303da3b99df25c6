"""How papers name the probabilities and scores of Naive Bayes."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from tracer.marking.claims import ParsedLine
from tracer.marking.matching.evidence import Candidate, Observation, ScoredCandidate
from tracer.marking.matching.lexicon import Entity
from tracer.marking.matching.notation import Notation
from tracer.marking.parsing.chains import Chain
from tracer.marking.plugins.bayes.chains import ChainParser
from tracer.marking.plugins.bayes.identification import FigureIdentifier
from tracer.marking.plugins.bayes.identities import list_identities
from tracer.marking.plugins.bayes.items import expand_item, remove_counts
from tracer.marking.plugins.bayes.layouts import (
    convert_spaced_tables,
    join_wrapped_products,
    replace_class_symbols,
    rewrite_figures,
    rewrite_tables,
)
from tracer.marking.plugins.bayes.readings import MEASURE_WORDS, ReadingBuilder
from tracer.marking.plugins.conclusions import read_closing_classes, remove_class_clues
from tracer.readers.blocks import Block


class BayesNotation(Notation):
    """A label such as P(a | c) has a grammar, so figures get their candidates from parsing it."""

    measure_aliases = {  # noqa: RUF012 (never changed)
        "prior": ("Prior",),
        "likelihood": ("Likelihood",),
        "density": ("Likelihood",),
        "joint_likelihood": ("Likelihood",),
        "score": ("P", "Posterior", "Likelihood"),
        "posterior": ("Posterior",),
    }

    @cached_property
    def _builder(self) -> ReadingBuilder:
        return ReadingBuilder(self.finder)

    def _parse_chains(self, text: str) -> list[Chain]:
        parser = ChainParser(self.finder, self._builder.parser, super()._parse_chains)
        return parser.parse_chains(text)

    def rewrite_blocks(self, blocks: Sequence[Block]) -> Sequence[Block]:
        parser = self._builder.parser
        blocks = replace_class_symbols(blocks, self.finder)
        blocks = join_wrapped_products(list(map(rewrite_figures, blocks)), parser)
        blocks = list(convert_spaced_tables(blocks, parser, len(self.table.classes)))
        return list(rewrite_tables(blocks, parser))

    def is_auxiliary(self, observation: Observation) -> bool:
        """Return whether `observation` is a count or a parameter in a sentence."""
        chain = observation.chain
        if observation.row or not chain or len(chain.links) != 1:
            return False
        if self.find_exact_candidate(observation):
            return False
        has_term = self._builder.parser.parse_label(chain.label).form != "free"
        is_named = has_term or self._builder.list_words(chain.label) & MEASURE_WORDS
        is_weight = self.run.model.options.m and chain.label == "p"  # Of the m-estimate.
        return bool(is_weight or (chain.links[0].text.isdecimal() and not is_named))

    def revise_items(self, items: list[Observation | ParsedLine]) -> list[Observation | ParsedLine]:
        remove_class_clues(items)
        figures = remove_counts(items, self._builder, self.run.model)
        expanded = [
            new for item in figures for new in expand_item(item, self, self._builder.parser)
        ]
        return FigureIdentifier(self, self._builder, expanded).identify_figures()

    def revise_lines(self, lines: list[ParsedLine]) -> list[ParsedLine]:
        return read_closing_classes(self, lines)

    def list_inexact(
        self, observation: Observation, previous: Sequence[Candidate | None]
    ) -> Iterable[ScoredCandidate]:
        """Return the candidates for a decision, or for a name that stands alone."""
        if observation.answer_text is None and not observation.chain:
            chain = Chain("", observation.label, (), 0, 0, is_equation=True)
            reading = self._builder.build_reading(observation, chain)
            if reading.types and reading.term.form != "free":
                identities = list_identities(self.table, reading.types[0], reading.subjects)
                return [
                    (self.describe_name(i.build_name(), i.quantity_type), 0) for i in identities
                ]
        return super().list_inexact(observation, previous)

    def score_transition(
        self,
        previous: Candidate | None,
        candidate: Candidate,
        strengths: Mapping[Entity, float],
        observation: Observation,
    ) -> float:
        if observation.candidates is not None:  # The lines above have been applied already.
            return 0
        return super().score_transition(previous, candidate, strengths, observation)

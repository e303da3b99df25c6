"""A notation in which a figure's own label identifies it, as in the SVM and the ROC curve."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from msgspec import structs

from tracer.errors import TracerError
from tracer.formula.expressions import list_leaves
from tracer.formula.names import Name
from tracer.marking.claims import Link, ParsedLine, Unread
from tracer.marking.decimals import evaluate_decimal
from tracer.marking.matching.evidence import Candidate, Observation, ScoredCandidate
from tracer.marking.matching.notation import Notation
from tracer.marking.matching.operands import describe_chain, is_consistent
from tracer.marking.matching.resolved import build_resolved_block
from tracer.marking.parsing.arithmetic import Reference, parse_expression
from tracer.marking.parsing.chains import Chain, parse_chains
from tracer.marking.plugins.figures import convert_to_prose, set_candidates, split_shared_value
from tracer.marking.runs import Run
from tracer.readers.blocks import Block

_PLOT_LINE = re.compile(r"^[\s\d.,−-]*[┤│└]")


def evaluate_text(text: str) -> float | None:
    """Return the value of the arithmetic `text`, or None if it has a name or cannot be parsed."""
    try:
        formula = parse_expression(text)
        if any(type(leaf) is Reference for leaf in list_leaves(formula)):
            return None
        return float(evaluate_decimal(formula))
    except TracerError:
        return None


def build_unread_block(line_number: int, text: str) -> Block:
    reason = TracerError("marking.unclear", word=text[:80])
    return build_resolved_block(line_number, text, Unread(reason))


def remove_text_plots(blocks: Sequence[Block]) -> list[Block]:
    """Return `blocks` without the grid of a plot drawn in text, and the tick labels below it."""
    return [
        block
        for block, previous in zip(blocks, [None, *blocks], strict=False)
        if not (_PLOT_LINE.match(block.text) or (previous and previous.text.lstrip()[:1] == "└"))
    ]


def _is_numeric(link: Link) -> bool:
    return not any(type(leaf) is Reference for leaf in list_leaves(link.formula))


def _list_labels(observation: Observation) -> list[str]:
    """Return the names in the label of `observation`, then the formulas in its chain."""
    links = observation.chain.links if observation.chain else ()
    return [
        *observation.label.split(" = "),
        *(link.text for link in links if not _is_numeric(link)),
    ]


class LabelledNotation(Notation):
    """A subclass defines `resolve_label` and `is_known_value`."""

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self.parse_chains = lru_cache(maxsize=8192)(parse_chains)
        self._types = {item.symbol: item for item in run.algorithm.quantity_types}
        self._step_symbols = {name for name, item in self._types.items() if item.shown_as == "name"}

    def resolve_label(self, label: str) -> Name | None:
        """Return the quantity that `label` names, or None."""
        raise NotImplementedError

    def is_known_value(self, value: float, tolerance: float) -> bool:
        """Return whether `value` is an intermediate figure of the exercise, within `tolerance`."""
        raise NotImplementedError

    def is_parameter(self, observation: Observation, sentence: str) -> bool:
        return False

    def is_auxiliary(self, observation: Observation) -> bool:
        """Return False: `revise_items` removes the figures that are no claims."""
        return False

    def list_inexact(
        self, observation: Observation, previous: Sequence[Candidate | None]
    ) -> Iterable[ScoredCandidate]:
        """Return the quantity that the label denotes, as in `solution["b"]`, or the answers."""
        if observation.answer_text is None and (candidate := self._identify_figure(observation)):
            observation.clues = ()
            return [(structs.replace(candidate, spellings=frozenset({observation.symbol})), 0)]
        return super().list_inexact(observation, previous)

    def _identify_figure(self, observation: Observation) -> Candidate | None:
        if exact := self.find_exact_candidate(observation):
            return exact
        names = map(self.resolve_label, _list_labels(observation))
        name = next(filter(None, names), None)
        return self.describe_name(name, self._types[name.symbol]) if name else None

    def revise_items(self, items: list[Observation | ParsedLine]) -> list[Observation | ParsedLine]:
        """Return `items`, with each figure identified by its label, or else verified or unread."""
        revised: list[Observation | ParsedLine] = []
        for item in items:
            if isinstance(item, Observation) and item.chain:
                revised += map(self._revise_figure, self._split_names(item))
            else:
                revised.append(item)
        return revised

    def _split_names(self, observation: Observation) -> Iterable[Observation]:
        """Return one observation for each name in a chain such as `α1 = α2 = 1/4`."""
        labels = {self.resolve_label(label): label for label in observation.label.split(" = ")}
        labels.pop(None, None)
        if len(labels) < 2:
            return [observation]
        return split_shared_value(observation, list(labels.values()))

    def _revise_figure(self, observation: Observation) -> Observation | ParsedLine:
        assert observation.chain
        candidate = self._identify_figure(observation)
        links = tuple(filter(_is_numeric, observation.chain.links))
        observation.chain = chain = structs.replace(observation.chain, links=links)
        is_step = observation.label.partition("(")[0] in self._step_symbols
        if candidate and candidate.quantity_type:
            observation.is_tentative &= not chain.relation
            set_candidates(observation, [candidate])
        elif links and not is_step and self._is_verified(chain):
            return convert_to_prose(observation)
        else:
            set_candidates(observation, [], is_doubtful=True)
        return observation

    def _is_verified(self, chain: Chain) -> bool:
        """Return whether the unnamed `chain` has right arithmetic, or is a known figure."""
        *working, result = (link.formula for link in chain.links)
        if working:
            return all(is_consistent(formula, result) for formula in working)
        written = describe_chain(chain)
        return self.is_known_value(written.value, min(written.tolerance, 0.011) + 1e-9)

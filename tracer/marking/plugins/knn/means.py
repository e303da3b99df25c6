"""Marking k-NN on a numeric target, whose prediction is the neighbours' mean."""

import re
from collections.abc import Iterator, Mapping
from fractions import Fraction

from tracer.algorithms.knn.algorithm import KnnModel, distance, neighbour_mean
from tracer.formula.exact import convert_to_decimal
from tracer.formula.expressions import Term, evaluate_formula, sum_terms
from tracer.formula.names import Label
from tracer.marking.claims import ParsedLine
from tracer.marking.matching.evidence import Observation
from tracer.marking.plugins.figures import set_candidates
from tracer.marking.plugins.knn.notation import KnnNotation
from tracer.marking.plugins.knn.points import find_terms
from tracer.marking.plugins.knn.sentences import find_stated_k
from tracer.marking.plugins.vocabulary import list_word_keys
from tracer.marking.rules import FaultyMethods
from tracer.readers.blocks import Block
from tracer.table.model import Instance

FAULTY_METHODS = FaultyMethods()
_PREDICTION_SYMBOL = re.compile(r"(?:^|\s)(?:ŷ|y[\u0302\u0304]|ȳ|y[_ ]?(?:hat|pred)|f\u0302?\()")


@FAULTY_METHODS.register(neighbour_mean, "knn.mistake_total_not_mean")
def omit_division(model: KnnModel, x: Instance) -> Term:
    return neighbour_mean.define(model, x) * model.k


@FAULTY_METHODS.register(neighbour_mean, "knn.mistake_every_row")
def average_all_rows(model: KnnModel, x: Instance) -> Term:
    return model.build_mean(range(1, model.table.size + 1))


@FAULTY_METHODS.register(neighbour_mean, "knn.mistake_nearest_only")
def use_nearest_row(model: KnnModel, x: Instance) -> Term:
    return model.build_mean(model.neighbours[x][:1])


@FAULTY_METHODS.register(neighbour_mean, "knn.mistake_mean_distance")
def average_distances(model: KnnModel, x: Instance) -> Term:
    return sum_terms(distance(model, x, row) for row in model.neighbours[x]) / model.k


def replay_predictions(model: KnnModel, submitted: Mapping[str, Fraction]) -> dict[str, Fraction]:
    """Return each instance's true distances, then the mean that the `submitted` ones lead to."""
    values: dict[str, Fraction] = {}
    for x in model.table.objects if model.table.target.is_numeric else ():
        distances = {}
        for row in model.search_index.find_nearest_rows(x, model.ranked_row_count):
            quantity = distance(model, x, row)
            values[quantity.key] = Fraction(convert_to_decimal(quantity.value))
            distances[row] = submitted.get(quantity.key, values[quantity.key])
        mean: Term = model.build_mean(sorted(distances, key=distances.__getitem__)[: model.k])
        values[neighbour_mean(model, x).key] = Fraction(convert_to_decimal(evaluate_formula(mean)))
    return values


class KnnMeanNotation(KnnNotation):
    """The notation of k-NN, which for a numeric target reads a mean instead of votes."""

    def _is_prediction(self, observation: Observation) -> bool:
        """Return whether the label of `observation` names the predicted value."""
        if not (self.table.target.is_numeric and observation.chain and observation.chain.links):
            return False
        label, links = observation.label, observation.chain.links
        if observation.row or find_terms(label) & {"distance", "squared"}:
            return False
        text = f"{observation.chain.lead_in} {label}"
        is_named = "prediction" in list_word_keys("mean_word", text) or _PREDICTION_SYMBOL.search(
            label
        )
        names_target = re.search(
            rf"(?i)(?:^|\s){re.escape(self.table.target.name)}(?:\(\w+\))?$", label
        )
        is_concluded = "conclusion" in list_word_keys("mean_word", observation.text[:20])
        is_mean = links[1:] and re.search(rf"/ ?\(?{self._model.k}\)?$", links[0].text)
        return bool(
            is_named or (is_mean and not label) or (names_target and (is_mean or is_concluded))
        )

    def is_parameter(self, observation: Observation, sentence: str) -> bool:
        return not self._is_prediction(observation) and super().is_parameter(observation, sentence)

    def is_auxiliary(self, observation: Observation) -> bool:
        return not self._is_prediction(observation) and super().is_auxiliary(observation)

    def find_decisions(self, block: Block) -> Iterator[Observation]:
        for decision in super().find_decisions(block):
            if self.table.has_classes or decision.answer_symbol == "Neighbours":
                yield decision

    def revise_items(self, items: list[Observation | ParsedLine]) -> list[Observation | ParsedLine]:
        """Return `items`, with each predicted value assigned to the instance last named."""
        instance = self._labels[0] if len(self._labels) == 1 else ""
        stated_k = self._model.k
        for item in items if self.table.target.is_numeric else ():
            context = item.context if isinstance(item, Observation) else ()
            for text in (*context, item.text[:200]):
                instance = self._resolver.find_instance(text) or instance
                stated_k = find_stated_k(text) or stated_k
            is_prediction = isinstance(item, Observation) and self._is_prediction(item)
            if (
                isinstance(item, Observation)
                and is_prediction
                and not self.find_exact_candidate(item)
            ):
                name = neighbour_mean.build_name(Label(instance))
                is_identified = instance and stated_k == self._model.k
                candidates = [self.describe_name(name, neighbour_mean)] if is_identified else []
                item.is_tentative = False
                set_candidates(item, candidates, is_doubtful=not candidates)
        return super().revise_items(items)

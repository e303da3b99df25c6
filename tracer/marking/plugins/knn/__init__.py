"""The marking rules of k-nearest neighbours."""

from tracer.marking.plugins.knn import implied, means, mistakes
from tracer.marking.rules import MarkingRules

RULES = MarkingRules(
    faulty_methods=mistakes.FAULTY_METHODS + means.FAULTY_METHODS,
    find_implied_steps=implied.find_implied_steps,
    notation=means.KnnMeanNotation,
    replay_training=means.replay_predictions,
    derive_answer=mistakes.derive_answer,
)

"""The marking rules of the perceptron."""

from tracer.marking.plugins.perceptron import implied, mistakes, replay
from tracer.marking.plugins.perceptron.notation import PerceptronNotation
from tracer.marking.rules import MarkingRules

RULES = MarkingRules(
    notation=PerceptronNotation,
    faulty_methods=mistakes.FAULTY_METHODS,
    derive_answer=mistakes.derive_answer,
    find_implied_steps=implied.find_unchanged_weights,
    replay_training=replay.replay_training,
)

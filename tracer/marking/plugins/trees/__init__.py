"""The marking rules of the decision tree algorithms."""

from math import log2

from tracer.algorithms.cart import gini, split_gini
from tracer.algorithms.id3 import entropy, gain, remainder
from tracer.marking.plugins.row_counts import build_count_mistakes
from tracer.marking.plugins.trees import choices, entropy_mistakes, implied, mistakes
from tracer.marking.plugins.trees.average_filter import diagnose_split
from tracer.marking.plugins.trees.error_criterion import CriterionNotation
from tracer.marking.plugins.trees.gini_gains import find_implied_gini_gains, list_gini_gains
from tracer.marking.rules import MarkingRules

RULES = MarkingRules(
    notation=CriterionNotation,
    faulty_methods=entropy_mistakes.FAULTY_METHODS
    + mistakes.FAULTY_METHODS
    + build_count_mistakes(entropy, gain, gini, split_gini),
    # The bound is in bits under any --log-base, so that a paper in bits earns follow-through.
    upper_bounds=dict.fromkeys((entropy, remainder, gain), lambda S, *_: log2(len(S.counts))),
    infer_choice=choices.infer_choice,
    diagnose_answer=diagnose_split,
    list_unlogged_steps=list_gini_gains,
    find_implied_choices=lambda run, lines: (
        *implied.find_implied_splits(run, lines),
        *find_implied_gini_gains(run, lines),
    ),
    find_implied_steps=implied.find_implied_scores,
)

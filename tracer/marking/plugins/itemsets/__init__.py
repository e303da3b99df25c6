"""The marking rules of Apriori and FP-growth."""

from tracer.algorithms.itemsets.model import CLOSED, MAXIMAL, lift
from tracer.marking.plugins.itemsets import derivation, implied, mistakes
from tracer.marking.plugins.itemsets.notation import ItemsetNotation
from tracer.marking.rules import MarkingRules

RULES = MarkingRules(
    notation=ItemsetNotation,
    faulty_methods=mistakes.FAULTY_METHODS,
    optional_families=frozenset({lift}),
    find_optional_names=lambda log: {MAXIMAL, CLOSED},
    relabel_claims=derivation.prune_candidate_claims,
    find_unlogged_answer=derivation.find_empty_family,
    diagnose_answer=mistakes.diagnose_answer,
    derive_answer=derivation.derive_answer,
    derive_acceptance=derivation.derive_acceptance,
    infer_choice=implied.infer_position,
    find_implied_choices=implied.find_implied_positions,
    find_implied_steps=implied.find_implied_steps,
)

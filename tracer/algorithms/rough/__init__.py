"""Rough sets: approximations, reducts and rules, derived from the indiscernibility relation."""

from tracer.algorithms.base import Algorithm, Difficulty
from tracer.algorithms.rough.algorithm import (
    QUANTITY_TYPES,
    RoughOptions,
    RoughSetModel,
    analyse_table,
    classify_instance,
)
from tracer.algorithms.rough.reducts import ClauseMultiplied, ClausesAbsorbed
from tracer.table.options import TableRequirements


def measure_difficulty(model: RoughSetModel, options: RoughOptions) -> Difficulty:
    """Return a trivial difficulty if one attribute is a reduct, or none can be dropped."""
    sizes = {len(reduct.members) for reduct in model.reducts}
    return Difficulty(is_trivial=len(model.B) > 2 and not sizes.isdisjoint({1, len(model.B)}))


ALGORITHM = Algorithm(
    name="rough",
    title="rough.title",
    learn=analyse_table,
    predict=classify_instance,
    options=RoughOptions,
    requirements=TableRequirements(complete=True),
    events=(ClausesAbsorbed, ClauseMultiplied),
    quantity_types=QUANTITY_TYPES,
    measure_difficulty=measure_difficulty,
    needs_contradiction=True,
    view="rough",
)

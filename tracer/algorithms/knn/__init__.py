"""k nearest neighbours, which predicts the k nearest rows' most frequent class, or their mean."""

from collections import Counter

from tracer.algorithms.base import Algorithm, Difficulty
from tracer.algorithms.knn.algorithm import (
    QUANTITY_TYPES,
    KnnModel,
    KnnOptions,
    RowsRanked,
    build_model,
    predict_instance,
)
from tracer.table.options import TableRequirements


def measure_difficulty(model: KnnModel, options: KnnOptions) -> Difficulty:
    """Return a trivial difficulty if every choice of k rows gives the same prediction."""
    table, k = model.table, options.k
    if not table.has_classes:
        return Difficulty(is_trivial=k >= table.size)
    counts = sorted(Counter(table.target.codes).values())
    # The second largest class can win if the other classes fill the k rows with fewer votes each.
    votes = min(counts.pop(-2), k) if counts[1:] else 0
    return Difficulty(is_trivial=votes + sum(min(count, votes - 1) for count in counts) < k)


ALGORITHM = Algorithm(
    name="knn",
    title="knn.title",
    learn=build_model,
    predict=predict_instance,
    options=KnnOptions,
    requirements=TableRequirements(
        numbers="always", counter_is_label=False, complete=True, infers_target_type=True
    ),
    events=(RowsRanked,),
    quantity_types=QUANTITY_TYPES,
    measure_difficulty=measure_difficulty,
    view="knn",
)

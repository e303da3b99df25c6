"""k-means, which alternately assigns rows to the nearest centroid and moves the centroids."""

from tracer.algorithms.base import Algorithm, Difficulty
from tracer.algorithms.clustering.points import build_requirements
from tracer.algorithms.kmeans.algorithm import (
    IterationsStopped,
    StartSelected,
    find_clusters,
    has_close_assignment,
)
from tracer.algorithms.kmeans.quantities import QUANTITY_TYPES, KMeansModel
from tracer.algorithms.kmeans.start import KMeansOptions

_MAX_HAND_ITERATIONS = 4


def _measure_difficulty(model: KMeansModel, options: KMeansOptions) -> Difficulty:
    """Return the iteration count. An exercise is trivial if no row moves or a cluster empties."""
    partitions = list(filter(None, model.partitions))
    has_move = options.iterations == 1 or partitions[0] != partitions[-1]
    return Difficulty(
        epoch_count=model.iteration_count,
        requested_epoch_count=options.iterations or _MAX_HAND_ITERATIONS,
        is_trivial=not (has_move and all(all(partition.values()) for partition in partitions)),
    )


ALGORITHM = Algorithm(
    name="kmeans",
    title="kmeans.title",
    learn=find_clusters,
    predict=None,
    options=KMeansOptions,
    requirements=build_requirements("refused"),
    events=(StartSelected, IterationsStopped),
    quantity_types=QUANTITY_TYPES,
    view="kmeans",
    measure_difficulty=_measure_difficulty,
    hand_row_counts=range(4, 11),
    has_unscored_tie=has_close_assignment,
)

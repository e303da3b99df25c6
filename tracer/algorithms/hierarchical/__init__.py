"""Agglomerative hierarchical clustering, which repeatedly merges the two closest clusters."""

from tracer.algorithms.base import Algorithm
from tracer.algorithms.clustering.points import build_requirements
from tracer.algorithms.hierarchical.algorithm import (
    ClustersMerged,
    build_hierarchy,
    has_tied_merge,
)
from tracer.algorithms.hierarchical.quantities import QUANTITY_TYPES, HierarchicalOptions

ALGORITHM = Algorithm(
    name="hierarchical",
    title="hierarchical.title",
    learn=build_hierarchy,
    predict=None,
    options=HierarchicalOptions,
    requirements=build_requirements("accepted"),
    events=(ClustersMerged,),
    quantity_types=QUANTITY_TYPES,
    view="hierarchical",
    hand_row_counts=range(4, 8),
    has_unscored_tie=has_tied_merge,
)

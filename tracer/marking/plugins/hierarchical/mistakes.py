"""Faulty methods for the distances between rows and between clusters."""

from functools import partial

from tracer.algorithms.hierarchical.quantities import (
    Hierarchy,
    Linkage,
    cluster_distance,
    link_distances,
    link_parts,
    row_distance,
)
from tracer.formula.expressions import Term
from tracer.formula.names import SetValue
from tracer.marking.plugins.sequential.distance_mistakes import (
    Endpoints,
    register_distance_mistakes,
)
from tracer.marking.rules import FaultyMethods

FAULTY_METHODS = FaultyMethods()
_LINKAGES: tuple[Linkage, ...] = ("single", "complete", "average")


def _get_endpoints(model: Hierarchy, i: int, j: int) -> Endpoints:
    return model.metric or "euclidean", model.points.list_literals(i), model.points.list_literals(j)


register_distance_mistakes(FAULTY_METHODS, row_distance, _get_endpoints)


def use_other_linkage(linkage: Linkage, model: Hierarchy, P: SetValue, Q: SetValue) -> Term:
    """Return `linkage` applied to the previous matrix, and to all the pairs of rows."""
    if linkage == model.linkage:
        return None
    distances = [model.get_distance((int(a),), (int(b),)) for a in P for b in Q]
    return [
        link_parts(model, linkage, P, Q),
        link_distances(linkage, distances, [1] * len(distances)),
    ]


for _linkage in _LINKAGES:
    FAULTY_METHODS.register(cluster_distance, f"hierarchical.mistake_{_linkage}")(
        partial(use_other_linkage, _linkage)
    )


@FAULTY_METHODS.register(cluster_distance, "hierarchical.mistake_unweighted")
def omit_weights(model: Hierarchy, P: SetValue, Q: SetValue) -> Term:
    if model.linkage != "average":
        return None
    pairs = model.split_newer(*(tuple(map(int, cluster)) for cluster in (P, Q)))
    return link_distances(
        "average", [model.get_distance(*pair) for pair in pairs], [1] * len(pairs)
    )

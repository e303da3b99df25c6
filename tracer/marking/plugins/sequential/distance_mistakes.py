"""Faulty methods for the distance between two points."""

from collections.abc import Callable, Sequence

from tracer.algorithms.clustering.points import Metric, compute_distance, sum_coordinate_differences
from tracer.formula.expressions import Term, sum_terms
from tracer.formula.quantities import QuantityType
from tracer.marking.rules import FaultyMethods

Endpoints = tuple[Metric, Sequence[Term], Sequence[Term]]


def register_distance_mistakes(
    methods: FaultyMethods, distance: QuantityType, get_endpoints: Callable[..., Endpoints]
) -> None:
    """Add to `methods` those of `distance`, whose arguments `get_endpoints` takes."""

    @methods.register(distance, "knn.mistake_no_root")
    def omit_square_root(*arguments: object) -> Term:
        metric, a, b = get_endpoints(*arguments)
        return sum_coordinate_differences(metric, a, b) if metric == "euclidean" else None

    @methods.register(distance, "knn.mistake_other_measure")
    def use_other_measure(*arguments: object) -> Term:
        metric, a, b = get_endpoints(*arguments)
        return compute_distance("manhattan" if metric == "euclidean" else "euclidean", a, b)

    @methods.register(distance, "knn.mistake_signs_kept")
    def omit_absolute_value(*arguments: object) -> Term:
        metric, a, b = get_endpoints(*arguments)
        signed_sum = sum_terms(x - y for x, y in zip(a, b, strict=True))
        return [signed_sum, -signed_sum] if metric == "manhattan" else None

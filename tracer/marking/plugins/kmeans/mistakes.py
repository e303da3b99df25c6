"""Faulty methods for the distances, centroids and squared errors of k-means."""

from tracer.algorithms.clustering.points import compute_distance
from tracer.algorithms.kmeans.quantities import (
    KMeansModel,
    centroid,
    distance,
    final_sse,
    squared_error,
)
from tracer.formula.expressions import Term, sqrt, sum_terms
from tracer.formula.names import Label
from tracer.marking.plugins.sequential.distance_mistakes import (
    Endpoints,
    register_distance_mistakes,
)
from tracer.marking.rules import FaultyMethods

FAULTY_METHODS = FaultyMethods()


def _get_endpoints(model: KMeansModel, t: int, row: int, C: Label) -> Endpoints:
    return model.metric, model.points.list_literals(row), model.get_centroid(t - 1, C)


register_distance_mistakes(FAULTY_METHODS, distance, _get_endpoints)


@FAULTY_METHODS.register(distance, "kmeans.mistake_old_centroid")
def use_old_centroid(model: KMeansModel, t: int, row: int, C: Label) -> Term:
    return compute_distance(*_get_endpoints(model, t - 1, row, C)) if t > 1 else None


def _list_coordinates(model: KMeansModel, t: int, C: Label, A: str) -> list[Term]:
    index = list(model.table.attributes_by_name).index(A)
    return [model.points.list_literals(row)[index] for row in model.partitions[t][C]]


@FAULTY_METHODS.register(centroid, "kmeans.mistake_not_divided")
def omit_division(model: KMeansModel, t: int, C: Label, A: str) -> Term:
    return sum_terms(_list_coordinates(model, t, C, A))


@FAULTY_METHODS.register(centroid, "kmeans.mistake_divisor")
def use_other_divisor(model: KMeansModel, t: int, C: Label, A: str) -> Term:
    values = _list_coordinates(model, t, C, A)
    divisors = {model.table.size, len(model.labels), len(values) + 1, len(values) - 1} - {0, 1}
    return [sum_terms(values) / divisor for divisor in sorted(divisors)] if values else None


@FAULTY_METHODS.register(centroid, "kmeans.mistake_centroid_included")
def include_old_centroid(model: KMeansModel, t: int, C: Label, A: str) -> Term:
    if t == 0:
        return None
    old_value = model.get_centroid(t - 1, C)[list(model.table.attributes_by_name).index(A)]
    values = [*_list_coordinates(model, t, C, A), old_value]
    return sum_terms(values) / len(values)


@FAULTY_METHODS.register(centroid, "kmeans.mistake_point_omitted")
def omit_point(model: KMeansModel, t: int, C: Label, A: str) -> Term:
    values = _list_coordinates(model, t, C, A)
    subsets = (values[:index] + values[index + 1 :] for index in range(len(values)))
    return [sum_terms(subset) / len(subset) for subset in subsets] if 1 < len(values) < 9 else None


@FAULTY_METHODS.register(final_sse, "kmeans.mistake_not_squared")
def add_distances(model: KMeansModel) -> Term:
    rows = range(1, model.table.size + 1)
    return sum_terms(sqrt(squared_error(model, row)) for row in rows) if model.is_traced else None


@FAULTY_METHODS.register(final_sse, "kmeans.mistake_mean_error")
def average_errors(model: KMeansModel) -> Term:
    return final_sse.define(model) / model.table.size

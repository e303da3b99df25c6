"""The assignment step on a large table. Floats decide, and near ties are compared exactly."""

from functools import cache

import numpy

from tracer.algorithms.clustering.points import sum_coordinate_differences
from tracer.algorithms.kmeans.quantities import KMeansModel, Partition

_RELATIVE_TOLERANCE = 1e-12


class CentroidSearch:
    def __init__(self, model: KMeansModel) -> None:
        self._model = model
        columns = model.points.columns
        # Coordinates are mapped into [0, 1], so that large, close values keep their precision.
        self._origin = list(map(min, columns))
        self._span = max(max(column) - min(column) for column in columns) or 1
        self._columns = [
            numpy.array([(value - low) / self._span for value in column])
            for column, low in zip(columns, self._origin, strict=True)
        ]

    def assign_rows(self, t: int) -> Partition:
        """Return the clusters of iteration `t`. A tie goes to the lower cluster."""
        model, metric = self._model, self._model.metric
        centroids = [
            [coordinate.value * model.points.scale for coordinate in model.get_centroid(t - 1, C)]
            for C in model.labels
        ]
        approximations = (
            [float((x - low) / self._span) for x, low in zip(point, self._origin, strict=True)]
            for point in centroids
        )
        distances = numpy.array(
            [sum_coordinate_differences(metric, self._columns, point) for point in approximations]
        )
        is_candidate = distances <= distances.min(axis=0) + _RELATIVE_TOLERANCE * distances.max()
        nearest = is_candidate.argmax(axis=0)

        @cache
        def compute_exact_distance(point: tuple[int, ...], cluster_index: int) -> object:
            return sum_coordinate_differences(metric, point, centroids[cluster_index])

        for index in numpy.flatnonzero(is_candidate.sum(axis=0) > 1).tolist():
            point = model.points.rows[index + 1]
            candidates = numpy.flatnonzero(is_candidate[:, index]).tolist()
            nearest[index] = min((compute_exact_distance(point, j), j) for j in candidates)[1]
        return {
            C: tuple((numpy.flatnonzero(nearest == index) + 1).tolist())
            for index, C in enumerate(model.labels)
        }

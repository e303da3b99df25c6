"""The closest pair of clusters in a large table. Floats shortlist, and near ties are exact."""

import heapq
from decimal import Context, Decimal
from fractions import Fraction
from functools import cmp_to_key
from typing import Any

import numpy

from tracer import limits
from tracer.algorithms.clustering.points import Rows, sum_coordinate_differences
from tracer.algorithms.hierarchical.quantities import Hierarchy, link_distances
from tracer.algorithms.vectors.columns import MAX_TRACED_ROWS
from tracer.formula import exact
from tracer.formula.expressions import Formula, Number, evaluate_formula, sqrt

_MAX_EXACT_FLOAT = 2**53
_RELATIVE_TOLERANCE = 1e-12
_BLOCK_ROW_COUNT = 8
"""The number of matrix rows computed at once, so that they stay in the CPU cache."""
_HEIGHT_PRECISION = Context(prec=14)
_EXACT_ORDER = cmp_to_key(exact.compare_values)


class PairSearch:
    """A distance matrix in floats. A cluster has the index of its lowest row, from 0.

    A *key* is an integer that orders distances: the distance between scaled coordinates, or its
    square if it is Euclidean. Single and complete linkage only select among keys, so if floats hold
    the keys without error, the matrix holds keys and every comparison is exact.
    """

    def __init__(self, model: Hierarchy) -> None:
        self._model = model
        columns, size = model.points.columns, model.table.size
        origin = list(map(min, columns)) if model.metric else [0] * size
        corner = list(map(max, columns))
        max_key = (
            sum_coordinate_differences(model.metric, origin, corner)
            if model.metric
            else max(corner)
        )
        self._has_exact_keys = max_key < _MAX_EXACT_FLOAT
        self._is_exact = self._has_exact_keys and model.linkage != "average"
        shifted = [[x - low for x in column] for column, low in zip(columns, origin, strict=True)]
        self._integers = numpy.array(shifted, dtype=float if self._has_exact_keys else object)
        self._unit = 1 if self._has_exact_keys else max(map(max, shifted))
        self._matrix = self._build_matrix((self._integers / self._unit).astype(float))
        self._tolerance = 0 if self._is_exact else _RELATIVE_TOLERANCE * self._matrix.max()
        numpy.fill_diagonal(self._matrix, numpy.inf)
        self._lower_bounds = self._matrix.min(axis=1)
        """For each cluster, at most its least distance. A merge never lowers that distance."""
        self._mask = numpy.zeros(size)
        """Infinite for the clusters that were merged into another."""
        self._shortlist: list[tuple[Any, Rows, Rows]] = []
        """A heap of every pair within `_shortlist_limit`, by exact distance; some are obsolete."""
        self._shortlist_limit = -1.0

    def _build_matrix(self, columns: Any) -> Any:
        metric, size = self._model.metric, self._model.table.size
        if metric is None:
            return columns
        matrix = numpy.empty((size, size))
        for start in range(0, size, _BLOCK_ROW_COUNT):
            block = slice(start, start + _BLOCK_ROW_COUNT)
            keys = sum_coordinate_differences(metric, columns[:, block, None], columns[:, start:])
            distances = sqrt(keys) if metric == "euclidean" and not self._is_exact else keys
            matrix[block, start:], matrix[start:, block] = distances, distances.T
        return matrix

    def pop_closest_pair(self) -> tuple[Rows, Rows, Formula]:
        """Return the two closest clusters and their distance, and merge them in the matrix.

        A tie goes to the lowest rows.
        """
        i, j = self._find_least_entry()
        least = float(self._matrix[i, j])
        if not (self._is_exact or (self._has_exact_keys and least == 0)):
            i, j = self._resolve_near_ties(i, j, least)
        first, second = self._model.clusters[i + 1], self._model.clusters[j + 1]
        height = self._build_height(first, second)
        self._merge_rows(i, j, [len(first), len(second)])
        return first, second, height

    def _find_least_entry(self) -> tuple[int, int]:
        while True:
            i = int(self._lower_bounds.argmin())
            row = self._matrix[i] + self._mask
            j = int(row.argmin())
            if row[j] <= self._lower_bounds[i]:
                return min(i, j), max(i, j)
            self._lower_bounds[i] = row[j]

    def _resolve_near_ties(self, i: int, j: int, least: float) -> tuple[int, int]:
        """Return the closest pair, of those whose distance is near `least`, that of `i` and `j`."""
        clusters = self._model.clusters
        if least + self._tolerance > self._shortlist_limit:
            limit = least + 2 * self._tolerance
            indices = numpy.flatnonzero(self._lower_bounds <= limit).tolist()
            if len(indices) <= 2:
                return i, j
            self._shortlist, self._shortlist_limit = [], limit
            for index in indices:
                self._extend_shortlist(index, index + 1)
        elif self._model.merges:
            self._extend_shortlist(self._model.merges[-1][0][0] - 1, 0)
        while True:
            _, first, second = heapq.heappop(self._shortlist)
            if clusters.get(first[0]) is first and clusters.get(second[0]) is second:
                return first[0] - 1, second[0] - 1

    def _extend_shortlist(self, index: int, start: int) -> None:
        """Add the pairs of the cluster at `index` with the near ones from `start` on."""
        limits.report_progress()
        clusters, row = self._model.clusters, (self._matrix[index] + self._mask)[start:]
        for other in (numpy.flatnonzero(row <= self._shortlist_limit) + start).tolist():
            first, second = clusters[min(index, other) + 1], clusters[max(index, other) + 1]
            distance = evaluate_formula(self._build_linkage(first, second))
            heapq.heappush(self._shortlist, (_EXACT_ORDER(distance), first, second))

    def _merge_rows(self, i: int, j: int, sizes: list[int]) -> None:
        merged_row = link_distances(self._model.linkage, [self._matrix[i], self._matrix[j]], sizes)
        merged_row[i] = self._mask[j] = self._lower_bounds[j] = numpy.inf
        self._matrix[i] = self._matrix[:, i] = merged_row

    def _build_height(self, first: Rows, second: Rows) -> Formula:
        """Return the distance of `first` and `second`; to 14 digits where the exact one is slow."""
        entry = float(self._matrix[first[0] - 1, second[0] - 1])
        if self._is_exact:
            return self._convert_key(int(entry))
        if self._model.table.size <= MAX_TRACED_ROWS:
            value = evaluate_formula(self._build_linkage(first, second))
            return Number(
                value if exact.is_rational(value) else float(exact.convert_to_decimal(value))
            )
        scaled_entry = Decimal(entry) * self._unit
        return Number(float(_HEIGHT_PRECISION.divide(scaled_entry, self._model.points.scale)))

    def _build_linkage(self, first: Rows, second: Rows) -> Formula:
        """Return the exact distance of `first` and `second`, from every pair of their rows."""
        a, b = numpy.array(first) - 1, numpy.array(second) - 1
        metric, integers = self._model.metric, self._integers
        keys = (
            sum_coordinate_differences(metric, integers[:, a, None], integers[:, None, b])
            if metric
            else integers[a[:, None], b]
        )
        distinct_keys, counts = numpy.unique(keys, return_counts=True)
        distances = [self._convert_key(int(key)) for key in distinct_keys.tolist()]
        linkage: Formula = link_distances(self._model.linkage, distances, counts.tolist())
        return linkage

    def _convert_key(self, key: int) -> Formula:
        scale = self._model.points.scale
        if self._model.metric != "euclidean":
            return Number(Fraction(key, scale))
        root: Formula = sqrt(Number(Fraction(key, scale**2)))
        return root

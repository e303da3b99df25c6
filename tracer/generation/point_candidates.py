"""Candidate tables for clustering: named points, or the matrix of the distances between points."""

import math
from decimal import Decimal

from tracer.algorithms.clustering.points import list_row_names
from tracer.formula.rounding import count_decimal_places, round_half_up
from tracer.generation.candidates import CandidateGenerator, CandidateTable, Row
from tracer.generation.random_source import SeededRandom

_GRID_SIZE = 100


class PointCandidateGenerator(CandidateGenerator):
    """Keeps the reference table's labels, by which a question may name its starting rows."""

    def build_rows(self, candidate: CandidateTable) -> list[Row]:
        rows, reference = super().build_rows(candidate), self.reference_table
        names = list_row_names(reference)
        label = next((c for c in reference.labels if names[0] in c.codes_by_value), None)
        if label is None or self.row_count > reference.size:
            return rows
        return [(name, *row) for name, row in zip([label.name, *names], rows, strict=False)]


class DistanceCandidateGenerator(CandidateGenerator):
    """Samples points in a plane, so that their distances are those of a real arrangement."""

    def create_candidate(self, rng: SeededRandom) -> CandidateTable:
        points = tuple(_sample_point(rng) for _ in self.header)
        return CandidateTable(lambda cells: "", points)

    def mutate_candidate(
        self, candidate: CandidateTable, rng: SeededRandom, prefer_objects: bool
    ) -> CandidateTable:
        points = list(candidate.rows)
        points[rng.draw_index(len(points))] = _sample_point(rng)
        return CandidateTable(candidate.rule, tuple(points))

    def build_rows(self, candidate: CandidateTable) -> list[Row]:
        """Return the matrix, with about the range and the decimals of the reference table."""
        reference = self.reference_table
        values = [Decimal(value) for column in reference.attributes for value in column.values]
        decimal_places = max(map(count_decimal_places, values))
        unit = Decimal(1).scaleb(-decimal_places)
        # A range of few distinct values would leave no matrix without ties.
        scale = max(max(values), unit * reference.size**2) / _GRID_SIZE
        points = [tuple(map(int, point)) for point in candidate.rows]

        def format_distance(i: int, j: int) -> str:
            distance = Decimal(
                math.isqrt(sum((a - b) ** 2 for a, b in zip(points[i], points[j], strict=True)))
            )
            return (
                "0" if i == j else f"{max(round_half_up(distance * scale, decimal_places), unit):f}"
            )

        indices = range(len(points))
        corner = reference.labels[0].name if reference.labels else "#"
        return [
            (corner, *self.header),
            *((self.header[i], *(format_distance(i, j) for j in indices)) for i in indices),
        ]


def _sample_point(rng: SeededRandom) -> Row:
    return str(rng.draw_index(_GRID_SIZE)), str(rng.draw_index(_GRID_SIZE))

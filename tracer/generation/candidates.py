"""Candidate tables: sampled from a labeling rule, then mutated one row at a time."""

from collections.abc import Sequence
from math import prod

from msgspec import Struct

from tracer.generation.labeling_rule import LabelingRule, build_labeling_rule, list_possible_values
from tracer.generation.options import GenerateOptions, Question
from tracer.generation.random_source import SeededRandom

Row = tuple[str, ...]


class CandidateTable(Struct, frozen=True):
    rule: LabelingRule
    rows: tuple[Row, ...]
    """The training rows, then the instances to classify, whose class is `?`.

    If the table has no target, each row ends in an empty cell instead.
    """


class CandidateGenerator:
    def __init__(
        self,
        questions: Sequence[Question],
        row_count: int,
        depths: range,
        settings: GenerateOptions,
    ):
        # A column that any algorithm reads as categorical uses only its existing values.
        self.reference_table = reference = min(
            (question.reference_table for question in questions),
            key=lambda table: sum(column.is_numeric for column in table.attributes),
        )
        self.header = tuple(column.name for column in reference.columns)
        self.row_count = row_count
        self._depths = depths
        self._teaching_points = settings.teach
        self._is_geometric = any(
            question.algorithm.requirements.numbers == "always" for question in questions
        )
        self._label_noise = max(question.algorithm.label_noise for question in questions)
        self._object_count = (
            settings.objects if any(question.algorithm.predict for question in questions) else 0
        )
        self._values = [list_possible_values(column) for column in reference.attributes]
        self._allows_duplicates = prod(map(len, self._values)) < 1.5 * (
            row_count + self._object_count
        )

    def create_candidate(self, rng: SeededRandom) -> CandidateTable:
        depth = max(rng.choose_item(self._depths), 1)
        rule = build_labeling_rule(self.reference_table, depth, self._is_geometric, rng)
        rows: list[Row] = []
        for index in range(self.row_count + self._object_count):
            rows.append(self._sample_row(rule, index, rows, rng))
        return CandidateTable(rule, tuple(rows))

    def mutate_candidate(
        self, candidate: CandidateTable, rng: SeededRandom, prefer_objects: bool
    ) -> CandidateTable:
        start = self.row_count if prefer_objects and self._object_count and rng.draw_index(3) else 0
        rows, index = list(candidate.rows), start + rng.draw_index(len(candidate.rows) - start)
        rows[index] = self._sample_row(candidate.rule, index, rows, rng)
        return CandidateTable(candidate.rule, tuple(rows))

    def build_rows(self, candidate: CandidateTable) -> list[Row]:
        """Return the header and rows of `candidate`, with units appended to the cells.

        The `contradiction` and `missing-value` teaching points each modify one row.
        """
        rows = [list(row) for row in candidate.rows]
        if "contradiction" in self._teaching_points:
            other_classes = (row[-1] for row in rows[: self.row_count] if row[-1] != rows[1][-1])
            rows[self.row_count - 2] = [*rows[1][:-1], next(other_classes, rows[1][-1])]
        if "missing-value" in self._teaching_points:
            # The missing cell's position depends on the rows, so it varies between variants.
            checksum = sum(self._values[0].index(row[0]) for row in rows)
            rows[2 + checksum % (self.row_count - 4)][checksum % len(self._values)] = "?"
        units = [column.unit for column in self.reference_table.columns]
        display_rows = (
            [cell if cell == "?" else cell + unit for cell, unit in zip(row, units, strict=False)]
            for row in rows
        )
        return [self.header, *map(tuple, display_rows)]

    def _sample_row(
        self, rule: LabelingRule, index: int, existing_rows: Sequence[Row], rng: SeededRandom
    ) -> Row:
        used_cells = () if self._allows_duplicates else {row[:-1] for row in existing_rows}
        while (cells := tuple(rng.choose_item(values) for values in self._values)) in used_cells:
            pass
        if (
            self._label_noise
            and index < self.row_count
            and rng.draw_fraction(0, 1) < self._label_noise
        ):
            return (*cells, rng.choose_item(self.reference_table.classes))
        return (*cells, rule(cells) if index < self.row_count else "?")

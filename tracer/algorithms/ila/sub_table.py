"""The rows of one class, and the counting of their value combinations. Row sets are bitmaps."""

from collections.abc import Iterator
from functools import reduce
from heapq import heapify, heappop, heapreplace
from itertools import chain, islice
from operator import and_, itemgetter

from tracer import limits
from tracer.algorithms.bitmaps import build_row_bitmaps
from tracer.algorithms.ila.events import Combination
from tracer.errors import TracerError
from tracer.formula.names import Premise
from tracer.table.conditions import Condition, build_equality
from tracer.table.model import MISSING, Table

Bitmap = int
CombinationMatch = tuple[tuple[Condition, ...], tuple[int, ...], Bitmap, Bitmap]
"""A combination's conditions, column indices, unlocked rows, and rows in other classes."""
Candidate = tuple[int, tuple[int, ...], int, tuple[Condition, ...], Bitmap]
"""A combination's negated row count, column indices, first row, conditions and rows.

In ascending order, the first candidate is the one that ILA selects.
"""

# The combination limit bounds run time, so all work is measured in combination tests.
_ROWS_PER_COST_UNIT = 10_000
_MATCH_COST = 20
_RECOUNT_COST = 4


class SubTable:
    """The rows of one class, in which ILA counts value combinations and locks covered rows."""

    def __init__(
        self, table: Table, label: str, rows: Bitmap, value_bitmaps: list[list[Bitmap]]
    ) -> None:
        """Create the sub-table of class `label`, which holds `rows` of `table`.

        `value_bitmaps[a][v]` is the rows in which attribute a has value v. The last bitmap of each
        attribute is the rows in which it is missing.
        """
        self.label = label
        self._unlocked_rows = rows
        self._other_rows = ((1 << table.size) - 1) & ~rows
        # A missing cell is in no combination of its row, and matches any value for other classes.
        self._values = [
            [
                (
                    column_index,
                    build_equality(column.name, value),
                    bitmap & rows,
                    (bitmap | bitmaps[MISSING]) & self._other_rows,
                )
                for value, bitmap in zip(column.values, bitmaps, strict=False)
                if bitmap & rows
            ]
            for column_index, (column, bitmaps) in enumerate(
                zip(table.attributes, value_bitmaps, strict=True)
            )
        ]
        self.contradicted_rows = self._find_contradicted_rows(table, value_bitmaps)
        self._candidates: dict[int, list[Candidate]] = {}
        self._remaining_budget = limits.get_limits().combinations
        self._cost_factor = 1 + table.size // _ROWS_PER_COST_UNIT
        self._remaining_lines = 2 * limits.get_limits().events // len(table.classes)

    def has_rows_to_lock(self) -> bool:
        return self._unlocked_rows.bit_count() > len(self.contradicted_rows)

    def list_unlocked_rows(self) -> tuple[int, ...]:
        return _list_row_numbers(self._unlocked_rows)

    def count_combinations(self, j: int) -> dict[Premise, int]:
        """Return the unlocked row count of each combination of `j` values in no other sub-table.

        The result is ordered by column and then by first row, which is the order that breaks ties.
        """
        candidates = self._get_candidates(j)
        self._charge_cost(len(candidates) * _RECOUNT_COST)
        candidates[:] = sorted(filter(None, map(self._recount_candidate, candidates)))
        return {
            Premise(conditions): -negated_count
            for negated_count, _, _, conditions, _ in sorted(candidates, key=itemgetter(1, 2))
        }

    def count_best_combination(self, j: int) -> dict[Premise, int]:
        """Return only the first largest entry of `count_combinations(j)`, or {} if it is empty.

        Counts never rise, so only the top of the heap of candidates needs to be recounted.
        """
        candidates = self._get_candidates(j)
        while candidates:
            self._charge_cost(_RECOUNT_COST)
            if (best := self._recount_candidate(candidates[0])) is None:
                heappop(candidates)
            elif best is candidates[0]:
                return {Premise(best[3]): -best[0]}
            else:
                heapreplace(candidates, best)
        return {}

    def list_combinations(self, j: int) -> tuple[Combination, ...]:
        """Return every combination of `j` values in the unlocked rows, including excluded ones."""
        matches = list(
            islice(self._find_combinations(j, include_shared=True), self._remaining_lines + 1)
        )
        self._remaining_lines -= len(matches)
        if self._remaining_lines < 0:  # One event, but one line of the solution each.
            raise TracerError("errors.too_long")
        matches.sort(key=lambda match: (match[1], _get_first_row(match[2])))
        return tuple(
            Combination(
                Premise(conditions), _list_row_numbers(rows), _get_first_row(other_rows) or None
            )
            for conditions, _, rows, other_rows in matches
        )

    def lock_rows(self, premise: Premise) -> tuple[int, ...]:
        """Lock the unlocked rows that satisfy `premise`, and return their numbers."""
        candidates = self._candidates[len(premise.conditions)]
        rows = next(rows for *_, conditions, rows in candidates if conditions == premise.conditions)
        self._unlocked_rows &= ~rows
        return _list_row_numbers(rows)

    def _get_candidates(self, j: int) -> list[Candidate]:
        """Return the heap of the combinations of `j` values that are in no other sub-table."""
        if j not in self._candidates:
            self._candidates[j] = [
                (-rows.bit_count(), columns, _get_first_row(rows), conditions, rows)
                for conditions, columns, rows, _ in self._find_combinations(j, include_shared=False)
            ]
            heapify(self._candidates[j])
        return self._candidates[j]

    def _recount_candidate(self, candidate: Candidate) -> Candidate | None:
        """Return `candidate` without its locked rows, or None if all are locked."""
        _, columns, _, conditions, previous_rows = candidate
        if not (rows := previous_rows & self._unlocked_rows):
            return None
        if rows == previous_rows:
            return candidate
        return -rows.bit_count(), columns, _get_first_row(rows), conditions, rows

    def _find_combinations(
        self, j: int, include_shared: bool, prefix: CombinationMatch | None = None
    ) -> Iterator[CombinationMatch]:
        """Yield the combinations that extend `prefix` by `j` values and occur in unlocked rows.

        Those that another sub-table has are omitted unless `include_shared` is true.
        """
        conditions, columns, rows, other_rows = prefix or (
            (),
            (),
            self._unlocked_rows,
            self._other_rows,
        )
        values = self._values[columns[-1] + 1 if columns else 0 : max(len(self._values) - j + 1, 0)]
        self._charge_cost(sum(map(len, values)))
        for column, condition, class_rows, other_class_rows in chain.from_iterable(values):
            if j == 1 and not include_shared and other_rows & other_class_rows:
                continue
            if matching_rows := rows & class_rows:
                match = (
                    (*conditions, condition),
                    (*columns, column),
                    matching_rows,
                    other_rows & other_class_rows,
                )
                if j > 1:
                    yield from self._find_combinations(j - 1, include_shared, match)
                else:
                    self._charge_cost(_MATCH_COST)
                    yield match

    def _charge_cost(self, cost: int) -> None:
        """Subtract `cost` from the `combinations` limit; raise `TracerError` if it runs out."""
        self._remaining_budget -= cost * self._cost_factor
        if self._remaining_budget < 0:
            raise TracerError("ila.too_many_combinations")
        limits.report_progress()

    def _find_contradicted_rows(
        self, table: Table, value_bitmaps: list[list[Bitmap]]
    ) -> dict[int, int]:
        """Return the rows of `table` that no rule can lock, each with the row that contradicts it.

        That is the first row of another class that has all of the row's values.
        """
        # The final -1 has every bit set: a missing value is compatible with every row.
        compatible_rows = [
            [bitmap | bitmaps[MISSING] for bitmap in bitmaps[:-1]] + [-1]
            for bitmaps in value_bitmaps
        ]
        conflicts = {}
        for row in self.list_unlocked_rows():
            codes = [column.codes[row - 1] for column in table.attributes]
            if conflicting_rows := reduce(
                and_, map(list.__getitem__, compatible_rows, codes, strict=True), self._other_rows
            ):
                conflicts[row] = _get_first_row(conflicting_rows)
            elif max(codes) == MISSING:  # With one class, a row without values conflicts with none.
                conflicts[row] = row
        return conflicts


def build_sub_tables(table: Table, sub_table_type: type[SubTable] = SubTable) -> Iterator[SubTable]:
    *value_bitmaps, class_bitmaps = (
        build_row_bitmaps(column.codes, len(column.values))
        for column in (*table.attributes, table.target)
    )
    for label, rows in zip(table.classes, class_bitmaps, strict=False):
        yield sub_table_type(table, label, rows, value_bitmaps)


def _get_first_row(rows: Bitmap) -> int:
    """Return the number of the first row in the bitmap `rows`, or 0 if it is empty."""
    return (rows & -rows).bit_length()


def _list_row_numbers(rows: Bitmap) -> tuple[int, ...]:
    digits = f"{rows:b}"[::-1]
    numbers: list[int] = []
    while number := digits.find("1", numbers[-1] if numbers else 0) + 1:
        numbers.append(number)
    return tuple(numbers)

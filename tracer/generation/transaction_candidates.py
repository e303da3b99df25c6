"""Candidate tables of transactions: random items around a hidden frequent itemset."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import chain

from tracer.errors import TracerError
from tracer.generation.candidates import CandidateTable, Row
from tracer.generation.options import GenerateOptions, Question
from tracer.generation.random_source import SeededRandom

_MIN_ITEMS, _MAX_ITEMS, _PATTERN_SIZE = 4, 6, 3


class TransactionGenerator:
    """Has the methods of `CandidateGenerator`. A candidate's row is the items of a transaction."""

    def __init__(
        self, questions: Sequence[Question], row_count: int, settings: GenerateOptions
    ) -> None:
        transactions = questions[0].reference_table.transactions
        assert transactions
        for point in set(settings.teach) - {"tie"}:
            names = [question.algorithm.name for question in questions]
            raise TracerError("exercises.point_elsewhere", point=point, algorithms=names)
        counts = Counter(chain.from_iterable(transactions.rows))
        codes = sorted(code for code, _ in counts.most_common(_MAX_ITEMS))
        self._items = [transactions.items[code] for code in codes]
        if len(self._items) < _MIN_ITEMS:
            raise TracerError("itemsets.too_few_items", least=_MIN_ITEMS)
        self.row_count = row_count

    def create_candidate(self, rng: SeededRandom) -> CandidateTable:
        """Return transactions of which a random share holds one triple, among other items."""
        pattern = self._add_items((), _PATTERN_SIZE, rng)
        share, max_extra_count = rng.draw_fraction(0.15, 0.9), 1 + rng.draw_index(2)
        rows = (
            self._sample_row(pattern, share, max_extra_count, rng) for _ in range(self.row_count)
        )
        return CandidateTable(lambda cells: "", tuple(rows))

    def mutate_candidate(
        self, candidate: CandidateTable, rng: SeededRandom, prefer_objects: bool
    ) -> CandidateTable:
        """Return `candidate` with one item of one transaction removed, added or replaced."""
        rows, index = list(candidate.rows), rng.draw_index(len(candidate.rows))
        removed = rng.choose_item([*rows[index], ""])
        kept = tuple(item for item in rows[index] if item != removed)
        rows[index] = self._add_items(kept, max(len(kept) + rng.draw_index(2), 2), rng)
        return CandidateTable(candidate.rule, tuple(rows))

    def build_rows(self, candidate: CandidateTable) -> list[Row]:
        """Return the header, and each transaction of `candidate` after its identifier."""
        has_separators = any(set(item) & set(",;|") for item in self._items)
        cells = candidate.rows if has_separators else [(", ".join(row),) for row in candidate.rows]
        return [("TID", "Items"), *((f"T{n}", *row) for n, row in enumerate(cells, 1))]

    def _sample_row(
        self, pattern: Row, share: Fraction, max_extra_count: int, rng: SeededRandom
    ) -> Row:
        start = pattern if rng.draw_fraction(0, 1) < share else ()
        return self._add_items(start, max(len(start), 2) + rng.draw_index(max_extra_count + 1), rng)

    def _add_items(self, row: Row, size: int, rng: SeededRandom) -> Row:
        """Return `row` with random items added until it has `size`, or no other item fits.

        Two values of one attribute, such as Wind=Weak and Wind=Strong, exclude each other.
        """
        items = set(row)
        while len(items) < size:
            attributes = {item.partition("=")[0] for item in items}
            others = [item for item in self._items if item.partition("=")[0] not in attributes]
            if not others:
                break
            items.add(rng.choose_item(others))
        return tuple(filter(items.__contains__, self._items))

"""The transactions with their thresholds, and the support, confidence and lift of itemsets."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import chain, combinations
from math import comb

from tracer import limits
from tracer.algorithms.itemsets.thresholds import ItemsetOptions, parse_thresholds
from tracer.errors import TracerError
from tracer.formula.expressions import Term, convert_to_formula
from tracer.formula.names import Name, SetFamily, SetValue
from tracer.formula.quantities import define_quantity
from tracer.table.model import Table, take_items

Itemset = tuple[int, ...]
"""Indices into the table's items, in ascending order."""
Counts = dict[Itemset, int]
"""The number of transactions that contain each itemset."""
MAXIMAL, CLOSED = Name("Maximal"), Name("Closed")
_ROWS_PER_SUBSET = 1_000
"""Intersecting bitmaps of this many rows costs about as much as tallying one subset."""
_MAX_TALLIED_SUBSETS = 2_000_000


class ItemsetModel:
    def __init__(self, table: Table, options: ItemsetOptions) -> None:
        assert table.transactions
        self.items, self.transactions = table.transactions.items, table.transactions.rows
        self.options = options
        self.thresholds = parse_thresholds(options, table.size)
        self.min_count = self.thresholds.min_count
        self.item_counts = Counter(chain.from_iterable(self.transactions))
        """The count of each item, in order of first appearance."""
        self.frequent: Counts = {}
        self.rules: list[tuple[Itemset, Itemset]] = []
        """The premise and conclusion of each rule that reaches the minimum confidence."""
        self._codes = {item: code for code, item in enumerate(self.items)}
        self._row_indices: list[list[int]] = [[] for _ in self.items]
        for index, transaction in enumerate(self.transactions):
            for item in transaction:
                self._row_indices[item].append(index)
        self._item_bitmaps: dict[int, int] = {}
        self._get_prefix_bitmap = lru_cache(maxsize=256)(self.build_bitmap)

    def count_transactions(self, itemset: Itemset) -> int:
        """Return the number of transactions that contain every item of `itemset`."""
        if len(itemset) == 1:
            return self.item_counts[itemset[0]]
        return self.build_bitmap(itemset).bit_count()

    def create_counter(self, candidates: Sequence[Itemset]) -> Callable[[Itemset], int]:
        """Return the faster function that counts `candidates`, which are of one size.

        Sparse transactions have few subsets, so tallying those beats intersecting bitmaps.
        """
        size = len(candidates[0])
        lengths = Counter(map(len, self.transactions))
        subset_count = sum(count * comb(length, size) for length, count in lengths.items())
        bitmap_cost = len(candidates) * (2 + len(self.transactions) // _ROWS_PER_SUBSET)
        if size == 1 or subset_count > min(bitmap_cost, _MAX_TALLIED_SUBSETS):
            return self.count_transactions
        subsets = (combinations(sorted(row), size) for row in self.transactions)
        return Counter(chain.from_iterable(subsets)).__getitem__

    def build_bitmap(self, itemset: Itemset) -> int:
        """Return an integer whose bit i is set if transaction i contains `itemset`."""
        if (bitmap := self._item_bitmaps.get(item := itemset[-1])) is None:
            bits = bytearray(len(self.transactions) // 8 + 1)
            for index in self._row_indices[item]:
                bits[index >> 3] |= 1 << (index & 7)
            bitmap = self._item_bitmaps[item] = int.from_bytes(bits, "little")
        return bitmap & self._get_prefix_bitmap(itemset[:-1]) if len(itemset) > 1 else bitmap

    def build_set(self, itemset: Itemset) -> SetValue:
        return SetValue(tuple(take_items(self.items, itemset)))

    def build_family(self, itemsets: Iterable[Itemset]) -> SetFamily:
        return SetFamily(tuple(map(self.build_set, itemsets)))

    def build_counted_family(self, counts: Mapping[Itemset, int]) -> SetFamily:
        return SetFamily(tuple(map(self.build_set, counts)), tuple(counts.values()))

    def encode_set(self, items: Iterable[int | str]) -> Itemset:
        return tuple(sorted({self._codes[str(item)] for item in items}))

    def require_few_itemsets(self, itemset_count: int) -> None:
        """Raise `TracerError` if `itemset_count` frequent itemsets exceed the limit."""
        limits.report_progress()
        if itemset_count > (max_count := limits.get_limits().itemsets):
            raise TracerError("itemsets.too_many_itemsets", count=self.min_count, most=max_count)

    def require_no_long_itemset(self) -> None:
        """Raise `TracerError` if a greedy search finds too long a frequent itemset."""
        bitmap, length = -1, 0
        for item, count in self.item_counts.most_common(200):
            extended = bitmap & self.build_bitmap((item,)) if count >= self.min_count else 0
            if extended.bit_count() >= self.min_count:
                bitmap, length = extended, length + 1
        self.require_few_itemsets(2**length - 1)


def build_frequent_name(size: int) -> Name:
    return Name("Frequent", (size,))


@define_quantity("Support", "model", "set", id="support", aliases=("sup", "supp"), bounds=(0, 1))
def support(model: ItemsetModel, X: SetValue) -> Term:
    count = model.count_transactions(model.encode_set(X))
    return convert_to_formula(count) / len(model.transactions)


@define_quantity(
    "Confidence", "model", "set", "set", id="confidence", aliases=("conf",), bounds=(0, 1)
)
def confidence(model: ItemsetModel, X: SetValue, Y: SetValue) -> Term:
    return support(model, model.build_set(model.encode_set([*X, *Y]))) / support(model, X)


@define_quantity("Lift", "model", "set", "set", id="lift", bounds=(0, None))
def lift(model: ItemsetModel, X: SetValue, Y: SetValue) -> Term:
    return confidence(model, X, Y) / support(model, Y)


QUANTITY_TYPES = (support, confidence, lift)

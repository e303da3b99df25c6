"""A numeric attribute's values within one class, and their exact sums."""

from decimal import Context, Decimal, localcontext
from itertools import repeat
from operator import mul

from tracer.table.model import MISSING, Column, Table

_EXACT_CONTEXT = Context(prec=2_000)


class Sample:
    """The `values` of some rows, each of which stands for its item of `counts` examples."""

    __slots__ = ("counts", "has_variance", "size", "sum_of_squares", "total", "values")

    def __init__(self, values: list[Decimal], counts: list[int]) -> None:
        self.values, self.counts = values, counts
        self.size = sum(counts)
        with localcontext(_EXACT_CONTEXT):
            terms = (
                values if self.size == len(values) else list(map(mul, values, counts, strict=True))
            )
            self.total = sum(terms, Decimal())
            self.sum_of_squares = sum(map(mul, terms, values, strict=True), Decimal())
            self.has_variance = self.size * self.sum_of_squares != self.total * self.total

    def list_examples(self) -> list[Decimal]:
        """Return one value for each example. Call it only if `size` is small."""
        return [x for x, count in zip(self.values, self.counts, strict=True) for _ in range(count)]


def group_samples_by_class(column: Column, table: Table) -> dict[str, Sample]:
    numbers = list(map(_EXACT_CONTEXT.create_decimal, column.values))
    by_class: list[tuple[list[Decimal], list[int]]] = [([], []) for _ in table.classes]
    rows = zip(column.codes, table.target.codes, table.row_counts or repeat(1), strict=False)
    for code, class_code, row_count in rows:
        if code != MISSING:
            values, counts = by_class[class_code]
            values.append(numbers[code])
            counts.append(row_count)
    return {c: Sample(*lists) for c, lists in zip(table.classes, by_class, strict=True)}

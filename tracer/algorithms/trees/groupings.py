"""The ways to divide a categorical attribute's values into two groups."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import combinations

from tracer.table.class_counts import add_counts
from tracer.table.row_subset import Counts

Group = tuple[int, ...]
"""The indices of the values in the group that holds the first value."""

MAX_VALUES = 14
"""The maximum number of values if there are over two classes, when every grouping is scored.

14 values have 8,191 groupings.
"""


def generate_groupings(value_count: int) -> Iterator[Group]:
    """Yield all 2^(v − 1) − 1 groupings of v = `value_count` values, smaller groups first."""
    for extra_count in range(value_count - 1):
        for extra_indices in combinations(range(1, value_count), extra_count):
            yield (0, *extra_indices)


def can_be_ordered(by_value: tuple[Counts, ...]) -> bool:
    """Return whether the class counts `by_value` hold at most two classes."""
    return sum(map(bool, add_counts(*by_value))) <= 2


def list_ordered_groupings(by_value: tuple[Counts, ...]) -> list[Group]:
    """Return the v − 1 groupings that cut `by_value` in order of one class's proportion.

    With two classes, a best grouping is among them: Breiman, Friedman, Olshen and Stone (1984),
    theorem 4.5.
    """
    class_index = next(index for index, count in enumerate(add_counts(*by_value)) if count)
    shares = [Fraction(counts[class_index]) / Fraction(sum(counts)) for counts in by_value]
    order = sorted(range(len(by_value)), key=shares.__getitem__)
    cuts = ((order[:cut], order[cut:]) for cut in range(1, len(order)))
    groups = [tuple(sorted(low if 0 in low else high)) for low, high in cuts]
    return sorted(groups, key=lambda group: (len(group), group))


@lru_cache(maxsize=4_000)
def list_candidate_groupings(
    by_value: tuple[Counts, ...], is_strictly_concave: bool
) -> list[tuple[Group, tuple[Counts, Counts]]]:
    """Return groupings of `by_value` that include the best, each with its two sides' counts.

    Unless the impurity `is_strictly_concave`, return all groupings of up to `MAX_VALUES` values.
    """
    value_count = len(by_value)
    is_ordered = value_count > (3 if is_strictly_concave else MAX_VALUES) and can_be_ordered(
        by_value
    )
    total_counts, candidates = add_counts(*by_value), []
    for group in (
        list_ordered_groupings(by_value) if is_ordered else generate_groupings(value_count)
    ):
        group_counts = add_counts(*map(by_value.__getitem__, group))
        candidates.append(
            (
                group,
                (
                    group_counts,
                    tuple(a - b for a, b in zip(total_counts, group_counts, strict=True)),
                ),
            )
        )
    return candidates

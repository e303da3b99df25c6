"""A subset of a table's rows, with its class counts and its partitions."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from math import lcm
from numbers import Real
from typing import TYPE_CHECKING, Any, ClassVar, Final, Generic, Self, TypeVar

from tracer.table.class_counts import ClassCounts, add_counts
from tracer.table.conditions import (
    Condition,
    Subset,
    Test,
    build_non_missing_condition,
    get_test_attribute,
)
from tracer.table.model import MISSING, Table, count_examples, take_items
from tracer.table.split_policy import SplitPolicy, SplitSearchResult, list_branch_conditions

if TYPE_CHECKING:
    Amount = int | Fraction | float
else:
    Amount = Real  # msgspec allows no custom type in a union, and Real covers all three.

Counts = tuple[Amount, ...]
"""One count per class, in class order."""
Weights = Mapping[int, Amount]
RowGroup = tuple[list[int], dict[int, Amount]]
"""The indices of whole rows, and the weights of fractional rows by index."""
CodeMapper = Callable[[Sequence[int]], Sequence[int]]
"""Maps value codes to group keys, such as branches or ranks. A missing value maps to -1."""

Policy = TypeVar("Policy", bound=SplitPolicy, default=SplitPolicy, covariant=True)

_NO_WEIGHTS: Weights = {}
_MAX_ROWS_CACHED = 2_000


class RowSubset(Generic[Policy]):  # With type-parameter syntax, mypy infers an invariant Policy.
    """The rows of a subset, such as S[Quang cảnh=Nắng], which `policy` splits.

    `indices` are its whole rows. `weights` are the fractional rows that missing values sent here.
    With a count column, a row's weight applies to each of the examples that it stands for.
    """

    __slots__ = (
        "_counts_by_value", "_partitions", "counts", "indices", "policy", "search_results",
        "size", "split_counts", "subset", "table", "weights",
    )  # fmt: skip
    counts_type: ClassVar[type[ClassCounts]] = ClassCounts

    def __init__(
        self,
        table: Table,
        policy: Policy,
        subset: Subset,
        indices: Sequence[int],
        weights: Weights = _NO_WEIGHTS,
        counts: Counts | None = None,
    ) -> None:
        self.table = table
        self.policy: Final = policy
        self.subset = subset
        self.indices = indices
        self.weights = weights
        self.counts = counts or self.count_classes(indices, weights)
        self.size: Amount = self.counts_type.compute_size(self.counts)
        self.search_results: dict[str, SplitSearchResult] = {}
        """The result of the search for each attribute's best binary test."""
        self.split_counts: dict[Test, ClassCounts] = {}
        self._counts_by_value: dict[str, list[Counts]] = {}
        self._partitions: dict[Test, list[Self]] = {}

    @classmethod
    def from_table(
        cls: type[RowSubset[Any]], table: Table, policy: SplitPolicy | None = None
    ) -> RowSubset[Any]:
        """Return all rows of `table`, to be split by `policy` or else the default policy."""
        return cls(table, policy or SplitPolicy(), Subset(), range(table.size))

    @property
    def row_numbers(self) -> tuple[int, ...]:
        """The row numbers as users see them, starting at 1."""
        return tuple(index + 1 for index in sorted([*self.indices, *self.weights]))

    @property
    def branch_condition(self) -> Condition:
        """The condition on the branch from the parent node to these rows, such as Gió=Nhẹ."""
        return self.subset.conditions[-1]

    @property
    def classes(self) -> Iterator[str]:
        """The classes that occur in these rows."""
        return (name for name, count in zip(self.table.classes, self.counts, strict=False) if count)

    def get_class_count(self, class_name: str) -> Amount:
        return self.counts[self.table.target.codes_by_value[class_name]]

    def apply_row_counts(
        self, indices: Sequence[int], weights: Weights
    ) -> tuple[Sequence[int], Weights]:
        """Return the rows of `indices` that are one example each, and the others' total weights."""
        row_counts = self.table.row_counts
        if row_counts is None:
            return indices, weights
        totals: dict[int, Amount] = {index: row_counts[index] for index in indices}
        return (), totals | {index: weight * row_counts[index] for index, weight in weights.items()}

    def count_classes(self, indices: Sequence[int], weights: Weights) -> Counts:
        indices, weights = self.apply_row_counts(indices, weights)
        """Return the count of each class; without a target, the one count of all the rows."""
        if self.table.target_column is None:
            return (len(indices) + sum(weights.values()),)
        labels = self.table.target.codes
        counts: list[Amount] = [0] * len(self.table.classes)
        for index in indices:
            counts[labels[index]] += 1
        if weights:
            _add_weights(counts, labels, weights)
        return tuple(counts)

    def has_one_class(self) -> bool:
        return self.counts.count(0) == len(self.counts) - 1

    def is_divided_by(self, attribute: str) -> bool:
        column = self.table.attributes_by_name[attribute]
        if not column.is_numeric:
            return sum(map(any, self.count_by_value(attribute))) > 1
        known_rows, codes = self.select_known(attribute), column.codes
        values = (
            codes[index]
            for rows in (known_rows.indices, known_rows.weights)
            for index in rows
            if codes[index] != MISSING
        )
        first = next(values, None)
        # Where the known rows are one class, thresholds would only separate them one by one.
        return any(value != first for value in values) and not known_rows.has_one_class()

    def count_by_value(self, attribute: str) -> list[Counts]:
        """Return the class counts for each value of `attribute`. Missing cells are not counted."""
        if attribute not in self._counts_by_value:
            self._counts_by_value[attribute] = self._compute_counts_by_value(attribute)
        return self._counts_by_value[attribute]

    def _compute_counts_by_value(self, attribute: str) -> list[Counts]:
        column, class_count = self.table.attributes_by_name[attribute], len(self.counts)
        indices, weights = self.apply_row_counts(self.indices, self.weights)
        counter, row_counts = self.policy.get_cell_counter(self.table), self.table.row_counts
        cells: list[Any] = counter.count_rows(attribute, indices)
        if weights:
            _add_weights(cells, counter.get_cells(attribute), weights)
        if column.has_missing:
            for index, code in self.impute_missing(attribute).items():
                cells[code * class_count + self.table.target.codes[index]] += (
                    row_counts[index] if row_counts else 1
                )
        return list(zip(*[iter(cells[:-class_count])] * class_count, strict=True))

    def impute_missing(self, attribute: str) -> dict[int, int]:
        """Return the code imputed for each missing cell of `attribute`, if the policy imputes."""
        column, treatment = self.table.attributes_by_name[attribute], self.policy.missing
        if treatment == "fractional" or not column.has_missing:
            return {}
        codes, labels = column.codes, self.table.target.codes
        known_indices = [index for index in self.indices if codes[index] != MISSING]
        missing_indices = [index for index in self.indices if codes[index] == MISSING]
        if not known_indices or not missing_indices:
            return {}
        mode = self.find_mode(attribute, known_indices)
        if treatment == "common":
            return dict.fromkeys(missing_indices, mode)
        mode_by_class = {
            label: self.find_mode(
                attribute, [index for index in known_indices if labels[index] == label]
            )
            for label in {labels[index] for index in known_indices}
        }
        return {index: mode_by_class.get(labels[index], mode) for index in missing_indices}

    def find_mode(self, attribute: str, indices: Sequence[int]) -> int:
        """Return the most frequent code of `attribute` in `indices`; of ties, the lowest."""
        codes, row_counts = self.table.attributes_by_name[attribute].codes, self.table.row_counts
        frequencies = count_examples(
            take_items(codes, indices), row_counts and take_items(row_counts, indices)
        )
        return max(sorted(frequencies), key=lambda code: frequencies[code] * (code != MISSING))

    def group_rows(self, attribute: str, map_codes: CodeMapper | None) -> dict[int, RowGroup]:
        """Return the rows grouped by their code of `attribute`, after `map_codes` if it is given.

        Rows with a missing value have the key -1.
        """
        codes: Any = self.table.attributes_by_name[attribute].codes
        if imputed := self.impute_missing(attribute):
            codes = {index: imputed.get(index, codes[index]) for index in self.indices}
        indices_by_key: dict[int, list[int]] = defaultdict(list)
        keys = take_items(codes, [*self.indices, *self.weights] if self.weights else self.indices)
        keys = map_codes(keys) if map_codes else keys
        for index, key in zip(self.indices, keys, strict=False):
            indices_by_key[key].append(index)
        groups: dict[int, RowGroup] = {
            key: (indices, {}) for key, indices in indices_by_key.items()
        }
        for (index, weight), key in zip(
            self.weights.items(), keys[len(self.indices) :], strict=True
        ):
            groups.setdefault(key, ([], {}))[1][index] = weight
        return groups

    def has_binary_split(self, attribute: str) -> bool:
        return self.policy.groups_values or self.table.attributes_by_name[attribute].is_numeric

    def resolve_test(self, test: Test) -> Test:
        """Return `test`, or its best condition if it names an attribute with binary splits."""
        if type(test) is not str:
            return test
        return self.policy.find_best_tests(self, test)[0]

    def select_known(self, test: Test) -> Self:
        """Return the rows that have a value for the attribute of `test`."""
        column = self.table.attributes_by_name[get_test_attribute(test)]
        if not column.has_missing or self.policy.missing != "fractional":
            return self
        condition, codes = build_non_missing_condition(column.name), column.codes
        if condition not in self._partitions:
            indices = [index for index in self.indices if codes[index] != MISSING]
            weights = {
                index: weight for index, weight in self.weights.items() if codes[index] != MISSING
            }
            is_complete = len(indices) + len(weights) == len(self.indices) + len(self.weights)
            self._partitions[condition] = (
                [] if is_complete else [self.create_subset(condition, indices, None, weights)]
            )
        return next(iter(self._partitions[condition]), self)

    def find_unknown_rows(self, test: Test) -> RowGroup:
        """Return the rows that have no value for the attribute of `test`."""
        if self.select_known(test) is self:
            return [], {}
        codes = self.table.attributes_by_name[get_test_attribute(test)].codes
        return (
            [index for index in self.indices if codes[index] == MISSING],
            {index: weight for index, weight in self.weights.items() if codes[index] == MISSING},
        )

    def count_unknown_by_class(self, test: Test) -> Counts | None:
        """Return the class counts of the rows with no value for `test`, or None if all have one."""
        return (
            None
            if self.select_known(test) is self
            else self.count_classes(*self.find_unknown_rows(test))
        )

    def count_unknown(self, test: Test) -> Any:
        return self.counts_type.compute_size(self.count_classes(*self.find_unknown_rows(test)))

    def partition_by(self, test: Test) -> list[Self]:
        """Return the rows in each branch of `test`, including empty branches."""
        return self._get_partition(self.resolve_test(test))

    def create_subset(
        self,
        condition: Condition,
        indices: Sequence[int],
        counts: Counts | None,
        weights: Weights = _NO_WEIGHTS,
    ) -> Self:
        """Return the child subset for `condition`. `counts` is computed if it is None."""
        return type(self)(
            self.table,
            self.policy,
            self.subset.append_condition(condition),
            indices,
            weights,
            counts,
        )

    def cache_partition(self, test: Test, parts: Iterable[Self]) -> None:
        """Store `parts` as the partition by `test`, for a caller that splits many nodes at once."""
        self._partitions[test] = list(parts)

    def split_by(self, test: Test) -> list[Self]:
        """Return the non-empty branches of `test`."""
        return [part for part in self.partition_by(test) if part.size]

    def select_where(self, condition: Condition) -> Self:
        """Return the rows that satisfy `condition`."""
        if condition.relation == "!=":
            return self.select_known(condition)
        if condition.relation == "=" and not self.has_binary_split(condition.attribute):
            column = self.table.attributes_by_name[condition.attribute]
            return self._get_partition(column.name)[column.codes_by_value[condition.value]]
        return self._get_partition(condition)[0]

    def get_class_counts(self, test: Test | None = None) -> ClassCounts:
        """Return the class counts of these rows, divided by `test` if it is given."""
        if test is None:
            return self.counts_type.from_cache(self.counts)
        test = self.resolve_test(test)
        if test not in self.split_counts:
            if isinstance(test, str):
                self.cache_split_counts(test, self.count_by_value(test))
            else:
                self.cache_split_counts(
                    test, [part.counts for part in self.select_known(test).partition_by(test)]
                )
        return self.split_counts[test]

    def cache_split_counts(self, test: Test, parts: Iterable[Counts]) -> None:
        """Store `parts`, the counts of the known rows in each branch of `test`."""
        unknown, branches = self.count_unknown_by_class(test), tuple(sorted(filter(any, parts)))
        self.split_counts[test] = self.counts_type.from_cache(self.counts, branches, unknown)

    def release_caches(self, keep_partitions: bool) -> None:
        """Drop cached counts if the table is large, and partitions unless `keep_partitions`."""
        if self.table.size <= _MAX_ROWS_CACHED:
            return
        self.search_results, self.split_counts, self._counts_by_value = {}, {}, {}
        if not keep_partitions:
            self._partitions = {}
        if not self.subset.conditions:
            self.policy.cell_counter = None
            ClassCounts.from_cache.cache_clear()

    def _get_partition(self, test: Test) -> list[Self]:
        if test not in self._partitions:
            conditions, map_codes = self._describe_branches(test)
            groups = self.group_rows(get_test_attribute(test), map_codes)
            counts = self._counts_by_value.get(test) if isinstance(test, str) else None
            parts = []
            for branch_index, condition in enumerate(conditions):
                indices, weights = groups.get(branch_index, ((), _NO_WEIGHTS))
                parts.append(
                    self.create_subset(
                        condition, indices, counts[branch_index] if counts else None, weights
                    )
                )
            self._partitions[test] = (
                self._distribute_unknown(groups[MISSING], parts) if MISSING in groups else parts
            )
        return self._partitions[test]

    def _describe_branches(self, test: Test) -> tuple[list[Condition], CodeMapper | None]:
        """Return the branch conditions of `test`, and the mapping from value codes to branches."""
        column = self.table.attributes_by_name[get_test_attribute(test)]
        if isinstance(test, str):
            return list_branch_conditions(column, test), None
        if test.relation in ("<=", ">"):
            if not column.is_numeric:
                raise LookupError(test)
            sides = partial(
                self.policy.get_sorted_values(column).assign_branches,
                test.value,
                test.relation == ">",
            )
            return list_branch_conditions(column, test), sides
        group = {column.codes_by_value[value] for value in test.values}
        other_codes = [
            code
            for code, counts in enumerate(self.count_by_value(column.name))
            if any(counts) and code not in group
        ]
        branch_by_code = [*(int(code not in group) for code in range(len(column.values))), MISSING]
        return list_branch_conditions(column, test, other_codes), partial(
            take_items, branch_by_code
        )

    def _distribute_unknown(self, unknown_rows: RowGroup, parts: list[Self]) -> list[Self]:
        """Add `unknown_rows` to each of `parts`, weighted by that part's share of known rows."""
        known_size = sum(part.size for part in parts)
        weights = dict.fromkeys(unknown_rows[0], 1) | unknown_rows[1]
        counts = self.count_classes(*unknown_rows)
        results = []
        for part in parts:
            if part.size or not known_size:
                share = self.policy.compute_share(
                    *((part.size, known_size) if known_size else (1, len(parts)))
                )
                part = self.create_subset(
                    part.branch_condition,
                    part.indices,
                    add_counts(part.counts, [count and count * share for count in counts]),
                    {
                        **part.weights,
                        **{index: weight * share for index, weight in weights.items()},
                    },
                )
            results.append(part)
        return results


def _add_weights(counts: list[Any], cell_by_row: Sequence[int], weights: Weights) -> None:
    """Add each of `weights` to `counts`, at the index that `cell_by_row` gives its row.

    Fractions are added over a common denominator, since reducing each partial sum is slow.
    """
    fractions: dict[int, list[tuple[int, int]]] = {}
    for index, weight in weights.items():
        if type(weight) is Fraction:
            fractions.setdefault(cell_by_row[index], []).append(weight.as_integer_ratio())
        else:
            counts[cell_by_row[index]] += weight
    for cell, ratios in fractions.items():
        common_denominator = lcm(*{denominator for _, denominator in ratios})
        numerator = sum(
            numerator * (common_denominator // denominator) for numerator, denominator in ratios
        )
        counts[cell] = Fraction(counts[cell] * common_denominator + numerator, common_denominator)

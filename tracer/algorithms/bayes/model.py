"""The options of Naive Bayes, and the counts from which its probabilities are estimated."""

from collections.abc import Callable
from decimal import Decimal
from functools import cached_property
from typing import Annotated, Literal

from msgspec import Meta, Struct

from tracer.algorithms.bayes.statistics import Sample, group_samples_by_class
from tracer.algorithms.counts import class_count
from tracer.formula.expressions import Term, convert_to_formula, sum_terms
from tracer.formula.quantities import Quantity
from tracer.options import Options
from tracer.table.conditions import Condition, build_equality
from tracer.table.model import Column, Instance, Table
from tracer.table.row_subset import RowSubset


class BayesOptions(Options, frozen=True, kw_only=True):
    catalogue = "bayes"

    laplace: bool = False
    smooth_prior: bool = False
    m_estimate: Annotated[float, Meta(ge=0, le=1_000_000)] | None = None
    variance: Literal["sample", "population"] = "sample"

    @property
    def m(self) -> int | Decimal:
        """The parameter m of the m-estimate, as an exact number; 0 if the option is not set."""
        m = self.m_estimate or 0
        return int(m) if m == int(m) else Decimal(repr(m))

    @property
    def has_smoothing(self) -> bool:
        return self.laplace or bool(self.m_estimate)


class BayesModel(Struct, dict=True):
    S: RowSubset
    options: BayesOptions
    fast_classifier: Callable[[Instance], str | None] | None = None
    """The floating-point classifier, which `predict_fast` creates on its first call."""

    @property
    def table(self) -> Table:
        return self.S.table

    @cached_property
    def classes(self) -> tuple[str, ...]:
        """The classes that have rows; an ARFF file may declare others."""
        return tuple(self.S.classes)

    @cached_property
    def samples(self) -> dict[str, dict[str, Sample]]:
        """The values of each numeric attribute, by class."""
        return {
            column.name: group_samples_by_class(column, self.table)
            for column in self.table.attributes
            if column.is_numeric
        }

    @cached_property
    def attributes(self) -> dict[str, Column]:
        """The attributes whose likelihoods can be estimated for every class, by name.

        The others are excluded, because they would be a factor of only some classes' scores.
        """
        return {
            A: column
            for A, column in self.table.attributes_by_name.items()
            if self._can_estimate(column)
        }

    def is_numeric(self, attribute: str) -> bool:
        return attribute in self.samples

    def _can_estimate(self, column: Column) -> bool:
        if self.options.has_smoothing and not column.is_numeric:
            return bool(column.values)
        return not self.find_classes_without_values(column)

    def find_classes_without_values(self, column: Column) -> list[str]:
        """Return the classes in which every cell of `column` is missing."""
        if column.is_numeric:
            return [c for c in self.classes if not self.samples[column.name][c].size]
        counts, class_indices = (
            self.S.count_by_value(column.name),
            self.table.target.codes_by_value,
        )
        return [c for c in self.classes if not any(row[class_indices[c]] for row in counts)]

    def count_matching_rows(self, A_v: Condition, c: str) -> Term:
        """Return the number of rows of class `c` that satisfy `A_v`, as a named quantity.

        Rows in which the attribute is missing are not counted, not even fractionally as in a tree.
        """
        code = self.table.attributes_by_name[A_v.attribute].codes_by_value.get(A_v.value)
        if code is None:
            return convert_to_formula(0)
        row_count = self.S.count_by_value(A_v.attribute)[code][self.table.target.codes_by_value[c]]
        name = class_count.build_name(self.S.subset.append_condition(A_v), c)
        return Quantity(class_count, (), name, convert_to_formula(row_count))

    def count_non_missing_rows(self, attribute: str, c: str) -> Term:
        """Return the number of rows of class `c` in which `attribute` is not missing."""
        if (column := self.table.attributes_by_name[attribute]).has_missing:
            return sum_terms(
                self.count_matching_rows(build_equality(attribute, value), c)
                for value in column.values
            )
        return class_count(self.S, c)

    def has_training_value(self, attribute: str, value: str) -> bool:
        code = self.table.attributes_by_name[attribute].codes_by_value.get(value)
        return code is not None and any(self.S.count_by_value(attribute)[code])

    def is_evidence(self, attribute: str, value: str) -> bool:
        """Return whether `value` of `attribute` is a factor of the scores.

        A value that is not in the training set is a factor only with smoothing.
        """
        return attribute in self.attributes and (
            self.is_numeric(attribute)
            or self.options.has_smoothing
            or self.has_training_value(attribute, value)
        )

    def get_evidence(self, instance: Instance) -> list[Condition]:
        """Return the conditions A=v of `instance` that are factors of its scores."""
        return [
            build_equality(A, value)
            for A, value in instance.values.items()
            if self.is_evidence(A, value)
        ]

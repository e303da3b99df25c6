"""The faulty method of a table with a count column: each row is taken as one example."""

from functools import partial
from typing import Any

from msgspec import structs

from tracer.formula.expressions import Formula, Number, Term
from tracer.formula.quantities import QuantityType
from tracer.marking.rules import FaultyMethod
from tracer.table.row_subset import RowSubset


def _remove_counts(rows: RowSubset[Any]) -> RowSubset[Any]:
    """Return `rows` in a table without a count column."""
    table = structs.replace(rows.table, count_column=None)
    return type(rows)(table, rows.policy, rows.subset, rows.indices, rows.weights)


def _ignore_counts(quantity_type: QuantityType, source: Any, *arguments: Any) -> Term:
    """Return `quantity_type` without counts. `source` is a `RowSubset` or a Bayes model."""
    if not source.table.count_column:
        return None
    if isinstance(source, RowSubset):
        tests = (source.resolve_test(test) for test in arguments)
        return _build_constant(quantity_type(_remove_counts(source), *tests))
    model = structs.replace(source, S=_remove_counts(source.S))
    return _build_constant(quantity_type(model, *arguments))


def _build_constant(quantity: Term) -> Formula:
    """Return the value of `quantity`, whose inputs must not pass for those of the same name."""
    return Number(float(quantity))


def build_count_mistakes(*quantity_types: QuantityType) -> list[FaultyMethod]:
    return [
        FaultyMethod(item, "table.mistake_counts_ignored", partial(_ignore_counts, item))
        for item in quantity_types
    ]

"""Reading a grid of transactions into a `Table`."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import accumulate, chain, count, pairwise
lazy from bisect import bisect_left

from msgspec import structs

from tracer.diagnostics import Diagnostic
from tracer.errors import TracerError, strip_accents
from tracer.readers.grid import Grid
from tracer.table.inference.categories import merge_spellings
from tracer.table.inference.transactions.baskets import Baskets
from tracer.table.inference.transactions.layouts import LayoutDetector
from tracer.table.model import MISSING, Column, Table, Transactions, take_items
from tracer.table.options import ReadOptions


def read_transactions(
    grid: Grid, read_options: ReadOptions, read_attributes: Callable[[Grid], Table]
) -> Table:
    """Return the transactions in `grid`. `read_attributes` reads it if it is an ordinary table."""
    grid = structs.replace(grid, rows=list(grid.rows))
    if baskets := LayoutDetector(grid, read_options).read_baskets():
        baskets.diagnostics[:0] = grid.remarks
        table = _encode_baskets(grid.name, baskets, read_options)
    else:
        roles = {name: role for name, role in grid.roles.items() if role != "target"}
        table = _convert_attributes(read_attributes(structs.replace(grid, roles=roles)))
    assert table.transactions
    if not table.transactions.items:
        raise TracerError("transactions.no_transactions", path=grid.name)
    return table


def get_sort_key(item: str) -> tuple[Sequence[str | tuple[int, str]], str]:
    """Return the key that puts items in dictionary order, with i2 before i10."""
    parts = re.split(r"(\d+)", strip_accents(item))
    return [(len(part), part) if index % 2 else part for index, part in enumerate(parts)], item


def _build_transactions(names: Sequence[str], rows: Sequence[Sequence[int]]) -> Transactions:
    """Return `rows`, which hold indices into `names` or MISSING, with the items sorted."""
    items = sorted(set(names), key=get_sort_key)
    code_by_item = dict(zip(items, count()))
    code_map = [*take_items(code_by_item, names), MISSING]
    coded_rows = [dict.fromkeys(take_items(code_map, row)) for row in rows]
    for row in coded_rows:
        row.pop(MISSING, None)
    return Transactions(tuple(items), list(map(tuple, coded_rows)))


def _encode_column(name: str, cells: Sequence[str]) -> Column:
    codes_by_value: dict[str, int] = defaultdict(count().__next__)
    codes = list(take_items(codes_by_value, cells))
    return Column(name, tuple(codes_by_value), codes)


def _encode_baskets(path: str, baskets: Baskets, read_options: ReadOptions) -> Table:
    """Return `baskets` as a table, with each item's spellings merged and its repeats dropped."""
    occurrences = _encode_column("Items", list(chain.from_iterable(baskets.rows)))
    occurrences, diagnostics = merge_spellings(path, occurrences, read_options.keep_case)
    bounds = list(accumulate(map(len, baskets.rows), initial=0))
    transactions = _build_transactions(
        occurrences.values, [occurrences.codes[start:end] for start, end in pairwise(bounds)]
    )
    diagnostics = [_reword_diagnostic(diagnostic, bounds) for diagnostic in diagnostics]
    if sum(map(len, transactions.rows)) < bounds[-1]:
        diagnostics.append(Diagnostic("transactions.repeats_dropped"))
    labels = [_encode_column(baskets.identifier_name, baskets.identifiers)]
    return Table(
        size=len(baskets.rows),
        attributes=(),
        labels=tuple(labels if baskets.identifiers else ()),
        diagnostics=(*baskets.diagnostics, *diagnostics),
        transactions=transactions,
    )


def _reword_diagnostic(diagnostic: Diagnostic, bounds: Sequence[int]) -> Diagnostic:
    """Return `diagnostic`, which is about a column of all items, as one about transactions.

    `bounds` has the index in that column at which each transaction starts.
    """
    if diagnostic.key not in ("table.merged", "table.merged_more", "table.slip"):
        return diagnostic
    arguments = {name: value for name, value in diagnostic.arguments.items() if name != "column"}
    if isinstance(position := arguments.get("row"), int):
        arguments["row"] = bisect_left(bounds, position)
    key = diagnostic.key.replace("table.", "transactions.item_")
    return Diagnostic(key, arguments, diagnostic.is_warning)


def _drop_unlabelled_rows(table: Table) -> Table:
    """Return `table` without the last rows, if only they lack a class and so are to classify."""
    codes = list(table.attributes[-1].codes) if table.attributes[1:] else []
    size = table.size - codes.count(MISSING)
    if size == table.size or 2 * size <= table.size or MISSING in codes[:size]:
        return table
    diagnostic = Diagnostic("transactions.unlabelled_rows", {"count": table.size - size})
    diagnostics = (*table.diagnostics, diagnostic)
    return structs.replace(table.take_rows(range(size)), diagnostics=diagnostics)


def _convert_attributes(table: Table) -> Table:
    """Return `table` as transactions whose items are `attribute=value`."""
    table = _drop_unlabelled_rows(table)
    names: list[str] = []
    columns = []
    for column in table.attributes:
        codes = [*range(len(names), len(names) + len(column.values)), MISSING]
        columns.append(take_items(codes, column.codes))
        names += (f"{column.name}={value}" for value in column.values)
    return structs.replace(
        table,
        attributes=(),
        diagnostics=(*table.diagnostics, Diagnostic("transactions.read_as_attributes")),
        transactions=_build_transactions(names, list(zip(*columns, strict=True))),
    )

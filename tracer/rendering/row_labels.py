"""The labels, such as u1 or D3, by which a solution calls the rows of a table."""

import re

from tracer.table.model import Table

_LABEL = re.compile(r"(?=.*[^\W\d])\w[\w .-]{0,15}")
"""A label that is short, is no bare number, and has no separator of a list or a set."""


def find_row_labels(table: Table) -> tuple[str, ...]:
    """Return each row's cell in the first column that can name the rows of `table`, or ()."""
    for column in table.labels:
        is_distinct = len(column.values) == len(column.codes) and not column.has_missing
        if is_distinct and all(map(_LABEL.fullmatch, column.values)):
            return tuple(column.values[code] for code in column.codes)
    return ()

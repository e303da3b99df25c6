"""The user's options and the algorithm's requirements for reading a table."""

from typing import Literal

from msgspec import Struct

from tracer.options import Options

Layout = Literal["items", "id-items", "pairs", "matrix", "attributes"]


class ReadOptions(Options, frozen=True, kw_only=True):
    catalogue = "table"

    target: str | None = None
    count_column: str | None = None
    """The column that says how many examples each row stands for."""
    ignore: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    numeric: tuple[str, ...] = ()
    categorical: tuple[str, ...] = ()
    classes: str | None = None
    values: tuple[str, ...] = ()
    keep_case: bool | None = None
    """None merges words that differ in case, and refuses short symbols that do."""
    header: bool | None = None
    """None takes the first row as the header, unless it looks like data."""
    summary_row: Literal["skip", "read"] | None = None
    """How to treat a row that may be a total or a mean."""
    sheet: str | None = None
    hidden_cells: Literal["skip", "read"] | None = None
    """How to treat a sheet's hidden rows and columns."""
    encoding: str | None = None
    decimal: Literal["point", "comma"] | None = None
    layout: Layout | None = None
    """How a file lists its transactions. None infers it."""


class TableRequirements(Struct, frozen=True):
    """The column types and values that an algorithm accepts."""

    numbers: Literal["never", "unless-codes", "always"] = "never"
    """When a column of numbers is numeric. Codes are integers from 0 to 3."""
    numeric_target: bool = False
    infers_target_type: bool = False
    """If true, a target that holds quantities is numeric, and any other holds classes."""
    binary_target: bool = False
    """If true, the default target is the only column with two values, wherever it is."""
    accepts_counts: bool = False
    """Whether a row may stand for several examples."""
    expands_counts: bool = False
    """If true, a row that stands for several examples is repeated, once for each."""
    has_target: bool = True
    """If false, the table has no target. A class column, if the file has one, becomes a label."""
    counter_is_label: bool = True
    """Whether a first column that counts 1…n may be a label without a label header."""
    counts_are_numeric: bool = True
    """False if a count from 0 to 3 is as plausibly a category, as it is in Naive Bayes."""
    only_numbers: bool = False
    """If true, an attribute that holds text is an error that names the cell."""
    matrix: bool = False
    """If true, the table is a confusion matrix, or a list of actual and predicted labels."""
    distance_matrix: Literal["undetected", "accepted", "refused"] = "undetected"
    """How to treat a table that holds the distances between its rows."""
    transactions: bool = False
    """If true, each row is a set of items, and the table has neither attributes nor a target."""
    complete: bool = False
    """If true, a missing cell in an attribute is an error that names the cell."""

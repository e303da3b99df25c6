"""The transactions of a file as text, and the errors that ask for its layout."""

from collections.abc import Sequence

from msgspec import Struct

from tracer.diagnostics import Diagnostic
from tracer.errors import Alternative, TracerError
from tracer.table.options import Layout


class Baskets(Struct):
    rows: list[list[str]]
    """The items of each transaction, as they are spelled in the file."""
    identifiers: Sequence[str] = ()
    identifier_name: str = "TID"
    diagnostics: list[Diagnostic] = []
    header_number: int = 0
    """The number of the header's row in the file, or 0 if no row is one."""
    row_numbers: Sequence[int] = ()
    """The numbers of the file's rows that hold transactions."""


def build_layout_error(key: str, path: str, *layouts: Layout, **arguments: object) -> TracerError:
    """Return the error `key`, which offers each of `layouts` as a reading of the file `path`."""
    alternatives = tuple(
        Alternative(f"transactions.as_{layout.replace('-', '_')}", "layout", layout)
        for layout in layouts
    )
    return TracerError(key, path=path, alternatives=alternatives, **arguments)


def report_unused_columns(names: Sequence[str]) -> list[Diagnostic]:
    """Return a diagnostic for the columns `names`, which hold neither items nor identifiers."""
    arguments: dict[str, str | int | list[str]] = {"columns": list(names), "count": len(names)}
    return [Diagnostic("transactions.unused_columns", arguments)] if names else []

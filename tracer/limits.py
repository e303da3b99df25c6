"""Resource limits of one job, and its hooks for progress and warnings."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from msgspec import Struct

from tracer.errors import TracerError


class Limits(Struct, frozen=True):
    file_bytes: int = 200_000_000
    rows: int = 2_000_000
    columns: int = 2_000
    cells: int = 40_000_000
    values: int = 5_000_000
    """The maximum number of distinct cells, summed over the columns. Each takes about 200 bytes."""
    unpacked_bytes: int = 600_000_000
    """The maximum uncompressed size of a workbook."""
    workbook_memory: int = 1_500_000_000
    """The memory limit in bytes of the process that opens a workbook."""
    events: int = 50_000
    """The maximum number of events in a recorded solution, as used for marking or a key."""
    shown_events: int = 10_000
    """The maximum number of events in a solution that is rendered with all its steps."""
    combinations: int = 20_000_000
    """The maximum number of combinations evaluated in one search, such as ILA's."""
    itemsets: int = 100_000
    """The maximum number of frequent itemsets, and of association rules."""
    on_work: Callable[[], None] | None = None
    """Called frequently during a long job. It may show progress, or raise to cancel the job."""
    on_warning: Callable[[TracerError], None] | None = None
    """Called with each warning about a user's file, for outputs that have no place for notes."""


_current_limits = ContextVar("limits", default=Limits())  # noqa: B039 (frozen)


def get_limits() -> Limits:
    return _current_limits.get()


@contextmanager
def within(limits: Limits) -> Iterator[None]:
    token = _current_limits.set(limits)
    try:
        yield
    finally:
        _current_limits.reset(token)


def require_renderable(event_count: int) -> None:
    if event_count > _current_limits.get().shown_events:
        raise TracerError("errors.too_long")


def report_progress() -> None:
    """Call the current `on_work` hook. Long loops call this periodically."""
    if on_work := _current_limits.get().on_work:
        on_work()

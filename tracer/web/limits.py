"""Per-request limits, far below the command line's, so that one request cannot block others."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from tracer import limits
from tracer.errors import TracerError

MAX_JSON_BYTES, MAX_FORM_BYTES, MAX_UPLOAD_BYTES = 2_000_000, 20_000_000, 200_000_000
MAX_FILES, MAX_VARIANTS, MAX_OBJECTS = 1_000, 100, 20
TIMEOUT_SECONDS = 3


@contextmanager
def limit_request(
    seconds: int = TIMEOUT_SECONDS, unpacked_bytes: int = MAX_FORM_BYTES
) -> Iterator[None]:
    """Apply the request limits, with a timeout of `seconds` of this thread's CPU time.

    Time spent waiting for other threads does not count. `unpacked_bytes` limits an archive.
    """
    deadline = time.thread_time() + seconds

    def check_deadline() -> None:
        if time.thread_time() > deadline:
            raise RequestTimeoutError

    request_limits = limits.Limits(
        file_bytes=2_000_000,
        rows=2_000,
        columns=40,
        cells=50_000,
        values=50_000,
        unpacked_bytes=unpacked_bytes,
        workbook_memory=500_000_000,
        events=6_000,
        combinations=500_000,
        on_work=check_deadline,
    )
    try:
        with limits.within(request_limits):
            yield
    except RequestTimeoutError:
        raise TracerError("web.too_much_work", seconds=seconds) from None


class RequestTimeoutError(Exception):
    """Raised when a request exceeds its CPU time.

    It is not a `TracerError`, which marking would catch and report as one unreadable submission.
    """

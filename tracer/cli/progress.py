"""A progress line on the terminal during a long operation."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any, TextIO

from msgspec import structs
lazy from rich.console import Console
lazy from rich.progress import (
    BarColumn,
    MofNCompleteColumn,
    Progress,
    TextColumn,
    TimeRemainingColumn,
)

from tracer import limits, messages

QUIET_SECONDS = 1.0
_SECONDS_PER_FRAME = 0.15
_FRAMES = "|/-\\"


class _ProgressLine:
    """A status line, redrawn with carriage returns alone, which every console supports."""

    def __init__(self, terminal: TextIO, lang: str) -> None:
        self._terminal, self._lang = terminal, lang
        self._start_time = time.monotonic()
        self._next_draw_time = self._start_time + QUIET_SECONDS
        self._frame_count = self._width = 0
        self.bar: Progress | None = None
        """The progress bar that replaces the status line while it is shown."""

    def draw_frame(self) -> None:
        if (now := time.monotonic()) < self._next_draw_time:
            return
        self._next_draw_time, self._frame_count = now + _SECONDS_PER_FRAME, self._frame_count + 1
        if self.bar:
            self.bar.refresh()
            return
        message = messages.format_message(
            "table.working", self._lang, seconds=int(now - self._start_time)
        )
        line = f"{_FRAMES[self._frame_count % 4]} {message}".ljust(self._width)
        self._width = len(line)
        print(f"\r{line}", end="", file=self._terminal, flush=True)

    def update_bar(self, label: str, done_count: int, total: int) -> None:
        if not self.bar and time.monotonic() >= self._start_time + QUIET_SECONDS:
            self.erase_frame()
            columns = (BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
            self.bar = Progress(
                TextColumn("{task.description}", markup=False),
                *columns,
                console=Console(file=self._terminal),
                auto_refresh=False,
                transient=True,
            )
            self.bar.add_task(label, total=total, completed=done_count)
            self.bar.start()
        if self.bar:
            (task,) = self.bar.tasks
            if done_count < task.completed:  # The job's next phase has started.
                self.bar.reset(task.id)
            self.bar.update(task.id, completed=done_count, total=total)
            self.draw_frame()

    def remove_bar(self) -> None:
        if self.bar:
            self.bar.stop()
            self.bar = None

    def erase_frame(self) -> None:
        if self._width:
            print(f"\r{' ' * self._width}\r", end="", file=self._terminal, flush=True)
            self._width = 0


class _ErasingStream:
    """A stream wrapper that erases the progress line before other output."""

    def __init__(self, stream: TextIO, line: _ProgressLine) -> None:
        self._stream, self.line = stream, line

    def write(self, text: str) -> int:
        self.line.erase_frame()
        return self._stream.write(text)

    def __getattr__(self, name: str) -> Any:
        self.line.erase_frame()
        return getattr(self._stream, name)


@contextmanager
def show_progress(lang: str) -> Iterator[None]:
    line = _ProgressLine(sys.stderr, lang)
    stdout: Any = _ErasingStream(sys.stdout, line)
    stderr: Any = _ErasingStream(sys.stderr, line)
    observed_limits = structs.replace(limits.get_limits(), on_work=line.draw_frame)
    try:
        with limits.within(observed_limits), redirect_stdout(stdout), redirect_stderr(stderr):
            yield
    finally:
        line.erase_frame()


@contextmanager
def show_progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Yield `update_bar(done_count, total)`, which draws a bar with `label` on a terminal."""
    line = sys.stderr.line if isinstance(sys.stderr, _ErasingStream) else None

    def update_bar(done_count: int, total: int) -> None:
        if line:
            line.update_bar(label, done_count, total)

    try:
        yield update_bar
    finally:
        if line:
            line.remove_bar()
            line.erase_frame()

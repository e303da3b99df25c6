"""A long job shows a progress line on a terminal, and erases it afterwards."""

import io
import re
import sys

import pytest

from tests.helpers.support import run_cli
from tracer import limits
from tracer.cli import progress
from tracer.cli.main import main

ERASE_LINE = "\x1b[2K"


class Terminal(io.StringIO):
    def isatty(self):
        return True

    def get_visible_text(self):
        """Return the text that remains visible after the carriage returns are applied."""
        lines = []
        for raw_line in self.getvalue().split("\n"):
            line = ""
            for part in raw_line.split("\r"):
                line = part + line[len(part) :]
            lines.append(line.rstrip())
        return "\n".join(lines)


def attach_terminal(monkeypatch):
    terminal = Terminal()
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    monkeypatch.setattr(sys, "stdout", terminal)
    monkeypatch.setattr(sys, "stderr", terminal)
    return terminal


@pytest.mark.parametrize(("lang", "expected_text"), [("en", "Working…"), ("vi", "Đang tính…")])
def test_progress_line_is_erased_before_result(monkeypatch, lang, expected_text):
    solve = ["solve", "id3", "golf", "--format", "answers", "--lang", lang]
    piped = run_cli(*solve)
    terminal = attach_terminal(monkeypatch)
    assert main(solve) == 0
    assert expected_text in terminal.getvalue()
    assert (terminal.get_visible_text(), "") == (piped.out, piped.err)


def test_ctrl_c_leaves_a_clean_screen_and_no_file(monkeypatch, tmp_path):
    terminal, report_progress = attach_terminal(monkeypatch), limits.report_progress

    def raise_interrupt():
        report_progress()
        raise KeyboardInterrupt

    monkeypatch.setattr(limits, "report_progress", raise_interrupt)
    assert main(["solve", "id3", "golf", "-o", str(tmp_path / "out.html")]) == 130
    assert "Working…" in terminal.getvalue()
    assert (terminal.get_visible_text(), list(tmp_path.iterdir())) == ("", [])


def test_progress_bar_shows_completed_count_and_is_erased(monkeypatch):
    terminal = attach_terminal(monkeypatch)
    monkeypatch.setenv("TERM", "xterm")
    with progress.show_progress("en"), progress.show_progress_bar("Variants") as update:
        update(10, 40)
        assert re.search("Variants .*━.*10/40", terminal.getvalue())
    assert terminal.getvalue().endswith(ERASE_LINE)

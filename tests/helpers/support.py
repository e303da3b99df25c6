"""Shared test helpers: the command line, external programs, and seeded random tables."""

import contextlib
import io
import os
import random
import shutil
from pathlib import Path
from typing import NamedTuple

import pytest

from tracer.cli.main import main

ROOT = Path(__file__).parents[2]
TABLES_DIRECTORY = ROOT / "tests" / "fixtures" / "cases" / "tables"
WEKA_JAR = os.environ.get("WEKA_JAR", "/usr/share/java/weka.jar")
SLIDES_INSTANCE = "Quang cảnh=Nắng, Nhiệt độ=Mát, Độ ẩm=Cao, Gió=Mạnh"
SPECIAL_CHARACTER_CELLS = [
    "a_b_c", "$5", "$$$", "<=30", "a|b", "50%", "<b>x</b>", "{{ x }}", "{x}", "a\\b", "*a*",
    "`a`", "[a](b)", "a&amp;b", "#1", 'say "hi"', "x^2~", "1. a", "a, b", "A AND B", "\ue0000;",
]  # fmt: skip


class CommandResult(NamedTuple):
    """The exit status, stdout and stderr of a command."""

    status: int
    out: str
    err: str


def run_cli(*arguments):
    """Run `tracer` with `arguments` in this process, and return its status and output."""
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        status = main([str(argument) for argument in arguments])
    return CommandResult(status, out.getvalue(), err.getvalue())


def require_executable(name):
    """Return the path of program or file `name`. If missing, skip the test (fail in CI)."""
    path = shutil.which(name) or (name if os.path.isfile(name) else None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} isn't installed")
    return path


@contextlib.contextmanager
def open_browser_page(width=1000):
    """Yield a page of headless Chromium whose viewport is `width` pixels wide."""
    from playwright.sync_api import sync_playwright

    chromium = require_executable(os.environ.get("CHROMIUM", "chromium"))
    offline_flags = ["--disable-background-networking", "--disable-component-update"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=chromium, args=[*offline_flags, "--disable-gpu"]
        )
        yield browser.new_page(viewport={"width": width, "height": 800})
        browser.close()


def generate_random_table(seed, missing=0.0):
    """Return a header and 6 to 20 categorical rows with 2 to 5 classes, generated from `seed`.

    `missing` is the probability that a cell is "?". Attributes have only 2 to 4 values, so ties
    and contradictory rows are common.
    """
    rng = random.Random(seed)
    value_counts = [rng.randint(2, 4) for _ in range(rng.randint(2, 4))]
    classes = ["yes", "no", "maybe", "never", "soon"][: rng.randint(2, 5)]
    rows = [
        [
            *(
                "?" if rng.random() < missing else f"{prefix}{rng.randrange(value_count)}"
                for prefix, value_count in zip("abcd", value_counts, strict=False)
            ),
            rng.choice(classes),
        ]
        for _ in range(rng.randint(6, 20))
    ]
    return [[*"ABCD"[: len(value_counts)], "y"], *rows]

"""What a user does on the page, and control over the requests that it sends."""

import os
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

from playwright.sync_api import Error, expect

from tests.helpers.support import require_executable

_PHONE_WIDTH = 390


def get_cell(page, row, column):
    return page.get_by_label(f"Row {row}, column {column}", exact=True)


def click_button(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def paste_table(page, text):
    page.click("#show-paste")
    page.fill("#pasted", text)
    page.click("#use-pasted")


def choose_files(page, selector, contents):
    """Give the file input `selector` the `contents`, a mapping from names to text or bytes."""
    files = [
        {
            "name": name,
            "mimeType": "application/octet-stream",
            "buffer": content.encode() if isinstance(content, str) else content,
        }
        for name, content in contents.items()
    ]
    page.set_input_files(selector, files)


def download_file(page, selector):
    """Click `selector`, and return the name and the content of the download."""
    with page.expect_download() as download:
        page.click(selector)
    return download.value.suggested_filename, download.value.path().read_bytes()


def answer_blank(page, name, text):
    page.get_by_label(f"{name} =", exact=True).fill(text)
    page.keyboard.press("Enter")


@contextmanager
def delay_requests(page, path):
    """Hold each request to `path` until the block ends."""
    held_routes, is_holding = [], True
    page.route(
        f"**/{path}?*", lambda route: held_routes.append(route) if is_holding else route.fallback()
    )
    yield
    is_holding = False
    for route in held_routes:
        with suppress(Error):  # The page has aborted it.
            route.fallback()


@contextmanager
def fail_requests(page, path):
    """Make each request to `path` fail as on a lost connection, until the block ends."""
    page.route(f"**/{path}?*", lambda route: route.abort())
    yield
    page.unroute(f"**/{path}?*")


def assert_accessible(page):
    """Assert that axe finds nothing serious, and nothing overflows, on a laptop and a phone."""
    path = require_executable(
        os.environ.get("AXE", f"{sys.prefix}/node_modules/axe-core/axe.min.js")
    )
    if not page.evaluate("'axe' in window"):
        page.evaluate(Path(path).read_text(encoding="utf-8"))
    expect(page.locator('[aria-busy="true"]')).to_have_count(0)
    viewport = page.viewport_size
    for width in (_PHONE_WIDTH, viewport["width"]):
        page.set_viewport_size({**viewport, "width": width})
        violations = page.evaluate(
            "axe.run({resultTypes: ['violations']}).then(results => results.violations)"
        )
        assert [
            (violation["id"], violation["nodes"][0]["html"])
            for violation in violations
            if violation["impact"] in ("serious", "critical")
        ] == []
        assert page.evaluate("document.documentElement.scrollWidth") <= width

"""One server and one Chromium, which all the browser tests share."""

import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.helpers.support import ROOT, open_browser_page
from tracer.web.app import create_app

TIMEOUT_MS = 90_000
_CLEAR_STORAGE_SCRIPT = """() => new Promise((resolve) => {
  sessionStorage.clear();
  localStorage.clear();
  indexedDB.deleteDatabase("tracer").onsuccess = () => resolve();
})"""
expect.set_options(timeout=TIMEOUT_MS)


@pytest.fixture
def client():
    return create_app().test_client()


@pytest.fixture(scope="package")
def base_url():
    argv = [sys.executable, "-m", "tracer", "serve", "--port", "0"]
    with subprocess.Popen(argv, cwd=ROOT, stdout=subprocess.PIPE, encoding="utf-8") as server:
        yield re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
        server.terminate()


@pytest.fixture(scope="package")
def shared_page(base_url):
    """Yield one page for all tests, since opening a window is slow, and its list of errors."""
    with open_browser_page() as page:
        page.set_default_timeout(TIMEOUT_MS)
        # Without a GPU, the busy indicator's animation would take a whole core.
        page.emulate_media(reduced_motion="reduce")
        errors = []
        page.on("pageerror", lambda error: errors.append(error))
        page.on(
            "console",
            lambda message: "Content Security" in message.text and errors.append(message.text),
        )
        page.on(
            "request",
            lambda request: (
                request.url.startswith((base_url, "data:", "blob:")) or errors.append(request.url)
            ),
        )
        yield page, errors


@pytest.fixture
def page(base_url, shared_page):
    """Yield the page with empty storage and golf solved.

    A script error or a request to another origin fails the test.
    """
    page, errors = shared_page
    page.goto(f"{base_url}examples/golf")  # A document of the same origin, with no script.
    page.unroute_all(behavior="ignoreErrors")
    page.evaluate(_CLEAR_STORAGE_SCRIPT)
    page.set_viewport_size({"width": 1400, "height": 800})
    errors.clear()
    page.goto(base_url)
    expect(page.locator("#solution")).to_contain_text("0.246")
    yield page
    assert errors == []

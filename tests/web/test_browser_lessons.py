"""Lessons and exams in Chromium."""

import io
import zipfile

import docx
import pytest
from playwright.sync_api import expect

from tests.web.actions import (
    assert_accessible,
    choose_files,
    click_button,
    delay_requests,
    download_file,
)
from tracer.classroom.feedback import build_zip

LESSON = """# Plants

```tracer
solve id3 tables/soil.csv --show problem
```

::: answer
Clay is best.
:::
"""


@pytest.fixture
def page(page):
    page.click("#lessons-tab")
    expect(page.locator("#lesson-preview")).to_contain_text("Question 1")
    return page


def test_own_lesson_is_previewed_and_downloaded_in_both_editions(page):
    choose_files(page, "#lesson-files", {"plants.md": LESSON})
    expect(page.locator("#lesson-error")).to_contain_text("tables/soil.csv")
    page.click("#lesson-error-line button")
    expect(page.locator("#lesson-text")).to_be_focused()
    choose_files(page, "#lesson-files", {"soil.csv": "Soil,Grows\nloam,yes\npeat,no\n"})
    expect(page.locator("#lesson-preview")).to_contain_text("peat")
    expect(page.locator("#lesson-error")).to_be_empty()
    expect(page.locator("#versions")).to_be_hidden()
    for edition in ("student", "teacher"):
        page.select_option("#edition", edition)
        name, content = download_file(page, '#lesson-downloads [data-format="docx"]')
        text = docx.Document(io.BytesIO(content)).element.xml
        assert (name, "Clay is best" in text) == (f"plants.{edition}.docx", edition == "teacher")
    page.reload()
    expect(page.locator("#lesson-preview")).to_contain_text("Clay is best")


def test_each_lesson_has_its_own_attachments(page):
    archive = build_zip(
        [("a/one.md", LESSON.encode()), ("a/tables/soil.csv", b"Soil,Grows\nloam,yes\npeat,no\n")]
    )
    with delay_requests(page, "unzip"):  # The second drop waits for the first.
        with page.expect_request("**/unzip?*"):
            choose_files(page, "#lesson-files", {"one.zip": archive})
        choose_files(page, "#lesson-files", {"two.md": LESSON})
    expect(page.locator("#lesson-error")).to_contain_text("two.md")
    choose_files(page, "#lesson-files", {"soil.csv": "Soil,Grows\nchalk,yes\nsilt,no\n"})
    expect(page.locator("#lesson-preview")).to_contain_text("chalk")
    page.select_option("#lesson", "one.md")
    expect(page.locator("#lesson-preview")).to_contain_text("peat")


def test_edits_survive_another_lesson_and_a_reload(page):
    page.fill("#lesson-text", "# My own words")
    page.select_option("#lesson", "quinlan.en.md")
    expect(page.locator("#lesson-preview")).to_contain_text("Quinlan")
    page.reload()
    page.select_option("#lesson", "midterm.en.md")
    expect(page.locator("#lesson-preview")).to_contain_text("My own words")
    choose_files(page, "#lesson-files", {"midterm.en.md": LESSON})
    click_button(page, "Cancel")
    expect(page.locator("#lesson-text")).to_have_value("# My own words")


def test_exam_versions_are_downloaded_and_marked(page):
    assert_accessible(page)
    page.fill("#versions-count", "2")
    page.select_option("#versions-format", "html")
    name, content = download_file(page, "#versions-download")
    archive = zipfile.ZipFile(io.BytesIO(content))
    assert {"01.questions.html", "02.scheme.html", "set.json"} <= set(archive.namelist())
    page.click("#mark-tab")
    paper = b"Name: An Tran\n" + archive.read("02.answers.txt") + b"\n# Question 3a\nSmall subsets."
    choose_files(page, "#papers", {name: content, "an.txt": paper})  # The set is recognized.
    expect(page.locator(".paper-heading")).to_contain_text("9–10 / 10")  # Theory has 1 point.
    expect(page.locator(".theory")).to_contain_text("Small subsets.")
    page.get_by_label("Points for question 3a").fill("0,25")
    page.get_by_label("Points for question 3b").fill("0")
    expect(page.locator(".paper-heading")).to_contain_text("9.25 / 10final")

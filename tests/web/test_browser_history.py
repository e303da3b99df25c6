"""No sequence of actions in Chromium loses the user's table."""

import pytest
from playwright.sync_api import expect

from tests.web.actions import delay_requests, get_cell


@pytest.fixture
def edited_page(page):
    get_cell(page, 1, 1).fill("Mine")
    expect(page.locator("#solution")).to_contain_text("Mine")
    return page


def undo_steps(page, step_count):
    for _ in range(step_count):
        page.click("#undo")


def test_two_new_exercises_are_undone_after_a_reload(edited_page):
    page = edited_page
    page.click("#practise-tab")
    for _ in range(2):
        with page.expect_response("**/solve?*"):
            page.click("#fresh")
    page.reload()
    undo_steps(page, 2)
    expect(get_cell(page, 1, 1)).to_have_value("Mine")


def test_two_removed_rows_and_a_cell_edit_are_undone_and_redone(edited_page):
    page = edited_page
    for _ in range(2):
        page.click("#remove-row")
    expect(page.locator("#grid tr")).to_have_count(13)
    undo_steps(page, 2)
    expect(get_cell(page, 1, 1)).to_have_value("Mine")
    get_cell(page, 2, 1).press("End")
    page.keyboard.type(" spells")
    page.keyboard.press("Control+z")
    expect(get_cell(page, 2, 1)).to_have_value("Sunny")
    page.keyboard.press("Control+z")
    expect(page.locator("#solution")).to_contain_text("0.246")
    page.click("#redo")
    expect(get_cell(page, 1, 1)).to_have_value("Mine")


def test_arrow_keys_in_the_examples_are_undone(edited_page):
    page = edited_page
    for _ in range(3):
        with page.expect_response("**/solve?*"):
            page.locator("#examples").press("ArrowDown")
    undo_steps(page, 3)
    expect(get_cell(page, 1, 1)).to_have_value("Mine")


def test_late_example_does_not_replace_an_edit(page):
    with page.expect_response("**/examples/*"), delay_requests(page, "examples/*"):
        page.select_option("#algorithm", "knn")
        get_cell(page, 1, 1).fill("Mine")
    expect(page.locator("#table-section")).not_to_have_attribute("aria-busy", "true")
    expect(get_cell(page, 1, 1)).to_have_value("Mine")


def test_opening_a_link_is_undone_with_its_options(page):
    link = page.input_value("#link")
    get_cell(page, 1, 1).fill("Mine")
    page.select_option("#algorithm", "bayes")
    page.goto(link)
    expect(page.locator("#solution")).to_contain_text("0.246")
    page.click("#undo")
    expect(get_cell(page, 1, 1)).to_have_value("Mine")
    expect(page.locator("#algorithm")).to_have_value("bayes")

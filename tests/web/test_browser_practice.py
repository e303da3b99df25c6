"""The Practise tab in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.actions import (
    answer_blank,
    assert_accessible,
    click_button,
    delay_requests,
    fail_requests,
    paste_table,
)


@pytest.fixture
def page(page):
    page.click("#practise-tab")
    return page


def expect_done_count(page, count):
    expect(page.locator("#done > li")).to_have_count(count)


def test_a_mistake_is_named_before_the_answer_is_shown(page):
    expect(page.locator(".blank.active")).to_contain_text("Compute the entropy")
    expect(page.get_by_role("button", name="Show the answer")).to_have_count(0)
    answer_blank(page, "Entropy(S)", "0.283")
    expect(page.locator(".blank.active .error")).to_contain_text(re.compile("base.10|log₁₀"))
    click_button(page, "Show the answer")
    expect(page.locator("#done")).to_contain_text("Entropy(S) = 0.940")
    page.keyboard.type("0,971")
    page.keyboard.press("Enter")
    expect_done_count(page, 2)
    page.fill("#paper", "Entropy(S) = 0.652")
    page.reload()
    expect_done_count(page, 2)
    page.click("#mark-paper")
    expect(page.locator("#report")).to_contain_text("Likely cause")
    assert_accessible(page)


def test_progress_survives_other_algorithms_and_one_tap_on_start_over(page):
    answer_blank(page, "Entropy(S)", "0.940")
    expect_done_count(page, 1)
    for algorithm, name, answer in [
        ("ila", "MaxCombination(R1)", "4"),
        ("cart", "Gini(S)", ".459"),
    ]:
        page.select_option("#algorithm", algorithm)
        answer_blank(page, name, answer)
        expect(page.locator("#done")).to_contain_text(name)
    page.select_option("#algorithm", "id3")
    page.click("#restart")
    click_button(page, "Cancel")
    page.reload()
    expect(page.locator("#done")).to_have_text("Entropy(S) = 0.940")
    page.click("#restart")
    page.click("#confirm-action")
    expect(page.get_by_label("Entropy(S) =")).to_be_empty()


def test_two_quick_answers_on_a_slow_connection_both_count(page):
    expect(page.locator(".blank.active")).to_be_visible()
    with delay_requests(page, "practise"):
        answer_blank(page, "Entropy(S)", "0.940")
        answer_blank(page, "Entropy(S[Outlook=Sunny])", "0.971")
        page.get_by_label("Entropy(S[Outlook=Rain]) =").fill("0.9")
    expect_done_count(page, 2)
    page.keyboard.type("71")  # The replies have not moved the focus.
    expect(page.get_by_label("Entropy(S[Outlook=Rain]) =")).to_have_value("0.971")


def test_failed_answer_is_kept_and_retried(page):
    expect(page.locator(".blank.active")).to_be_visible()
    with fail_requests(page, "practise"):
        answer_blank(page, "Entropy(S)", "0.940")
        expect(page.locator(".blank.active .error")).to_contain_text("doesn't answer")
    click_button(page, "Try again")
    expect_done_count(page, 1)


def test_late_report_stays_with_its_problem(page):
    page.fill("#paper", "Entropy(S) = 0.652")
    with delay_requests(page, "paper"):
        page.click("#mark-paper")
        page.select_option("#algorithm", "ila")
        expect(page.get_by_label("MaxCombination(R1) =")).to_be_visible()
    expect(page.locator("#mark-paper")).not_to_have_attribute("aria-busy", "true")
    expect(page.locator("#report")).to_be_empty()
    page.select_option("#algorithm", "id3")
    expect(page.locator("#report")).to_contain_text("Likely cause")


def test_current_rows_stay_in_view_on_a_phone(page):
    page.set_viewport_size({"width": 390, "height": 640})
    page.reload()
    page.get_by_label("Entropy(S[Outlook=Rain]) =").click()
    row_numbers = page.locator("#current-table tbody tr:visible td:first-child")
    expect(row_numbers).to_have_text(["4", "5", "6", "10", "14"])
    for locator in (row_numbers.first, row_numbers.last, page.locator(".blank.active input")):
        expect(locator).to_be_in_viewport()


def test_finish_is_announced(page):
    page.select_option("#algorithm", "ila")
    paste_table(page, "Tint,Go\nred,yes\nred,yes\nblue,no\n")
    expect(page.locator("#current-table")).to_contain_text("blue")
    for label, value, rows, decision in [
        ("R1", "red", "1 and 2", "yes"),
        ("R2", "blue", "3", "no"),
    ]:
        answer_blank(page, f"MaxCombination({label})", f"(Tint = {value})")
        expect(page.locator("#done")).to_contain_text(f"MaxCombination({label})")
        answer_blank(page, f"Locked({label})", rows)
        page.get_by_label("The next rule").fill(f"If Tint = {value} then Go = {decision}")
        page.keyboard.press("Enter")
    expect(page.locator("#finish")).to_contain_text("You found 6 of the 6 steps yourself.")
    expect(page.locator("#finish")).to_be_focused()
    expect(page.locator("#finish")).to_be_in_viewport()


def test_settings_that_an_answer_needs_are_in_view(page):
    page.select_option("#algorithm", "kmeans")
    expect(page.locator("#given")).to_contain_text("initial centroids")
    expect(page.locator("#given")).to_be_visible()

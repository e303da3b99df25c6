"""Marking and reviewing a class in Chromium."""

import csv
import io
import zipfile

import openpyxl
import pytest
from PIL import Image
from playwright.sync_api import expect

import tracer
from tests.web.actions import (
    assert_accessible,
    choose_files,
    click_button,
    delay_requests,
    download_file,
    fail_requests,
)
from tracer.classroom.feedback import build_zip

ROSTER = "Number,Name\n2100001,Tran Thi An\n2100002,Le Van Binh\n2100003,Pham Chi\n"


@pytest.fixture(scope="module")
def key():
    return tracer.solve("id3", "golf-en").render("answers")


@pytest.fixture
def page(page):
    page.click("#mark-tab")
    return page


def build_photo():
    content = io.BytesIO()
    Image.new("RGB", (60, 40), "white").save(content, "png")
    return content.getvalue()


def expect_scores(page, *scores):
    expect(page.locator("#students .score")).to_have_text(list(scores))


def test_variants_are_marked_against_their_own_tables(page):
    page.click("#take-tab")
    choose_files(page, "#variants-roster", {"class.csv": ROSTER})
    page.select_option("#variants-format", "html")
    expect(page.locator("#variants-count")).to_be_disabled()
    name, content = download_file(page, "#variants-download")
    archive = zipfile.ZipFile(io.BytesIO(content))
    papers = build_zip(
        [
            ("Tran Thi An_71_assignsubmission_file/a.txt", archive.read("2100001.answers.txt")),
            ("Le Van Binh_72_assignsubmission_file/b.txt", archive.read("2100002.answers.txt")),
        ]
    )
    page.click("#mark-tab")
    choose_files(page, "#papers", {"moodle.zip": papers})
    expect_scores(page, "–", "–")  # They don't fit the table on the page.
    choose_files(page, "#set-file", {name: content})
    expect_scores(page, "10", "10")
    expect(page.locator("#students li").last).to_have_text("2100003 Pham Chiabsent")
    _, sheet = download_file(page, "#save-marks")
    rows = openpyxl.load_workbook(io.BytesIO(sheet), data_only=True).worksheets[0].values
    assert ("2100002", "Le Van Binh", "2100002", 10, 10) in [row[:5] for row in rows]
    _, feedback = download_file(page, "#save-feedback")
    names = zipfile.ZipFile(io.BytesIO(feedback)).namelist()
    assert [name.partition("_assignsubmission")[0] for name in names] == [
        "Tran Thi An_71",
        "Le Van Binh_72",
    ]


def test_one_keystroke_decides_a_wording_across_the_class(page, key):
    paper = key.replace("Gain(S, Wind) = 0.048", "Gian(S, Wnid) = 0.41")
    choose_files(page, "#papers", {"an.txt": paper, "binh.txt": paper + "Zork = 7.77\n"})
    expect(page.locator(".line.active")).to_contain_text("all 2 papers")
    expect(page.locator(".choices button").first).to_have_text("1Gain(S, Wind)")
    assert_accessible(page)
    page.locator(".line.active").scroll_into_view_if_needed()
    page.keyboard.press("1")
    expect(page.locator(".line.active")).to_contain_text("Zork")
    page.keyboard.press("0")
    expect(page.locator("#students .badge.provisional")).to_have_count(0)
    expect(page.locator(".line.wrong")).to_contain_text("The right answer is 0.048.")
    page.reload()
    expect(page.locator("#unread-count")).to_have_text("No unread line is left.")
    page.keyboard.press("z")
    page.get_by_label("Or type its name").press_sequentially("Nonsense(S)")
    page.keyboard.press("Enter")
    expect(page.locator(".line.active .error")).to_contain_text("Nonsense")


def test_photo_gets_points_that_survive_a_roster_and_a_new_weight(page, key):
    papers = {"2100001.png": build_photo(), "unnamed.txt": "Entropy(S) = 0.940"}
    choose_files(page, "#papers", papers)
    expect(page.locator(".photo img")).to_have_js_property("naturalWidth", 60)
    page.get_by_label("Points for question 1").fill("11")
    expect(page.locator(".part")).to_contain_text("from 0 to 10")
    page.get_by_label("Points for question 1").fill("7.5")
    choose_files(page, "#roster-file", {"class.csv": ROSTER})
    page.get_by_role("button", name="unnamed.txt").click()
    page.get_by_label("Student").select_option(label="2100003 Pham Chi")
    page.click("#weights summary")
    page.get_by_label("Full points of question 1").fill("4")
    page.get_by_label("Steps that count in question 1").fill("Entropy(S)=3, Split(S)=1")
    expect_scores(page, "3", "3")  # 7.5 of 10, and a weight of 3 in 4.
    _, content = download_file(page, '[data-output="csv"]')
    rows = list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))
    assert [row[:3] for row in rows[1:]] == [
        ["2100001", "Tran Thi An", "3"],
        ["2100002", "Le Van Binh", ""],
        ["2100003", "Pham Chi", "3"],
    ]


def test_each_drop_adds_to_the_class_even_while_marking(page, key):
    with delay_requests(page, "class"):
        with page.expect_request("**/class?*"):
            choose_files(page, "#papers", {"paper.txt": key})
        choose_files(page, "#papers", {"paper.txt": key.replace("0.048", "0.5")})
        choose_files(page, "#papers", {"paper.txt": key, "chi.txt": key})
        expect(page.locator("#paper-count")).to_contain_text("3 files")
    expect(page.locator("#students .name")).to_have_text(["paper.txt", "(2)/paper.txt", "chi.txt"])


def test_marks_survive_a_reload_an_option_and_another_problem(page, key):
    choose_files(page, "#papers", {"an.txt": key})
    expect_scores(page, "10")
    page.click("#solve-tab")
    page.click("#more summary")
    page.select_option('[name="detail"]', "brief")
    page.select_option("#algorithm", "ila")
    page.click("#mark-tab")
    with fail_requests(page, "class"):  # The marks come from the browser's storage.
        page.reload()
        expect_scores(page, "10")
    expect(page.locator("#source-name")).to_contain_text("id3")
    expect(page.locator("#source-outdated")).to_be_visible()
    page.click("#new-class")
    click_button(page, "Cancel")
    expect_scores(page, "10")
    page.click("#new-class")
    page.click("#confirm-action")
    expect(page.locator("#class-results")).to_be_hidden()


def test_failed_marking_keeps_the_papers_and_is_retried(page, key):
    with fail_requests(page, "class"):
        choose_files(page, "#papers", {"an.txt": key})
        expect(page.locator("#mark-error")).to_contain_text("doesn't answer")
    click_button(page, "Try again")
    expect_scores(page, "10")
    expect(page.locator("#mark-error")).to_be_empty()


def test_download_after_failed_marking_keeps_points_by_hand(page):
    choose_files(page, "#papers", {"Tran Thi An.png": build_photo()})
    expect(page.locator("#paper-view .notice")).to_contain_text("to mark by hand")
    page.get_by_label("Points for question 1").fill("7.5")
    expect_scores(page, "7.5")
    expect(page.locator("#paper-view .notice")).to_have_count(0)
    with fail_requests(page, "class"):
        choose_files(page, "#roster-file", {"class.csv": ROSTER})  # It changes the student's id.
        expect(page.locator("#outdated-note")).to_be_in_viewport()
    _, content = download_file(page, '[data-output="csv"]')
    assert '"2100001","Tran Thi An","7.5"' in content.decode()
    expect(page.locator("#outdated-note")).to_be_hidden()


def test_marks_that_arrive_during_a_click_do_not_cancel_it(page, key):
    choose_files(page, "#papers", {"an.txt": key, "binh.txt": key})
    expect_scores(page, "10", "10")
    with delay_requests(page, "class"):
        page.get_by_label("Points for question 1").fill("6")
        page.get_by_role("button", name="Next", exact=True).hover()
        page.mouse.down()
    expect(page.locator("#class-status")).to_be_hidden()
    page.mouse.up()
    expect(page.locator(".paper-heading h3")).to_have_text("binh.txt")
    expect_scores(page, "6", "10")


def test_invalid_steps_can_be_corrected_after_marking_against_another_set(page, key):
    choose_files(page, "#papers", {"paper.txt": key})
    expect_scores(page, "10")
    page.click("#weights summary")
    steps = page.get_by_label("Steps that count in question 1")
    steps.fill("Nonsense")
    expect(page.locator("#mark-error")).to_contain_text("Nonsense")
    files = tracer.generate("id3", "golf-en", count=1).build_files("text")
    choose_files(page, "#set-file", {"set.zip": build_zip(files.items())})
    expect(steps).to_have_value("")
    page.click("#set-name button")
    expect(steps).to_have_value("Nonsense")
    steps.fill("")
    expect_scores(page, "10")

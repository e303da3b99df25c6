"""Browser tests of the HTML page's step-through mode."""

import base64
import hashlib

import pytest

from tests.document import document_fixtures
from tests.document.document_fixtures import make_document, make_paragraph
from tests.helpers.support import open_browser_page
from tracer import solve
from tracer.document.blocks import Document, Heading, Step
from tracer.document.writers import html

GOLF = solve("id3", "golf").document()


@pytest.fixture(scope="module")
def browser():
    with open_browser_page() as page:
        yield page.context.browser


@pytest.fixture
def page(browser):
    page, errors = browser.new_page(viewport={"width": 1100, "height": 700}), []
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    page.close()
    assert errors == []


def start_stepping(page, document=GOLF):
    page.set_content(html.write_html(document))
    page.get_by_role("button", name="Step through").click()


def get_visible_step_ids(page):
    return page.locator(".step:visible").evaluate_all("steps => steps.map(step => step.id)")


def get_highlighted_rows(page):
    rows = page.locator('.in-view [aria-current="true"]:visible')
    return rows.evaluate_all("rows => rows.map(row => Number(row.dataset.row))")


def visit_pages(page):
    """Yield once for each page of each frame, while it is displayed."""
    yield
    while page.locator(".next").get_attribute("aria-disabled") != "true":
        page.keyboard.press("ArrowRight")
        yield


def test_all_steps_are_visible_without_javascript(browser):
    page = browser.new_page(java_script_enabled=False)
    page.set_content(html.write_html(GOLF))
    assert page.locator(".step:visible").count() == len(GOLF.blocks)
    assert page.locator("button").count() == 0
    page.close()


def test_keys_and_buttons_navigate_steps_and_highlight_rows(page):
    start_stepping(page)
    page.keyboard.press("ArrowLeft")
    states = []
    for _ in visit_pages(page):
        if (state := (get_visible_step_ids(page), get_highlighted_rows(page))) not in states:
            states.append(state)
    assert states == [([step.id], list(step.rows)) for step in GOLF.blocks]
    assert {ids[0]: rows for ids, rows in states}["node-2"] == [1, 2, 8, 9, 11]
    assert page.get_by_role("status").inner_text() == f"{len(states)} of {len(states)}"
    page.get_by_role("button", name="Previous").click()
    assert get_visible_step_ids(page) == states[-2][0]
    page.keyboard.press("Escape")
    assert (len(get_visible_step_ids(page)), get_highlighted_rows(page)) == (len(states), [])


def test_printing_shows_all_steps_while_stepping(page):
    start_stepping(page)
    page.get_by_role("button", name="Next").click()
    page.emulate_media(media="print")
    assert len(get_visible_step_ids(page)) == len(GOLF.blocks)
    assert page.locator(".stepper:visible, .in-view:visible, .trail:visible").count() == 0


def test_current_rows_stay_visible_at_phone_width(page):
    table = document_fixtures.make_table(3, 60)
    steps = (
        Step(f"s{number}", "node", (make_paragraph("text"),) * 60, (number,), table)
        for number in (1, 50)
    )
    page.set_viewport_size({"width": 390, "height": 700})
    start_stepping(page, Document("Long", "en", tuple(steps)))
    page.keyboard.press("ArrowRight")
    page.evaluate("scrollBy(0, 600)")
    box = page.locator('.in-view [aria-current="true"]').bounding_box()
    topmost_text = page.evaluate("([x, y]) => document.elementFromPoint(x + 9, y + 9).textContent",
                           [box["x"], box["y"]])  # fmt: skip
    assert topmost_text == "r50c0x"


def test_lesson_frames_include_prose_and_each_table(page):
    steps = [
        Step(
            f"s{number}",
            "node",
            (make_paragraph(f"working{number}"),),
            (number,),
            document_fixtures.make_table(number, 3),
        )
        for number in (1, 2)
    ]
    blocks = (
        make_paragraph("opening"),
        Heading(2, ("Example",)),
        *steps,
        make_paragraph("closing"),
    )
    start_stepping(page, Document("Lesson", "en", blocks))
    states = []
    for _ in range(4):
        text = page.locator(".frames").inner_text().split()
        states.append((text, page.locator(".in-view th").count()))
        page.keyboard.press("ArrowRight")
    assert states == [
        (["opening"], 0),
        (["Example", "working1"], 1),
        (["Example", "working2"], 2),
        (["Example", "closing"], 0),
    ]


def test_inserted_article_works_under_content_security_policy(page):
    def hash_source(text):
        return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"

    console_messages = []
    page.on("console", lambda message: console_messages.append(message.text))
    policy = f"default-src 'none'; font-src data:; style-src {hash_source(html.style())}; "
    policy += f"script-src {hash_source(html.script())}"
    page.set_content(
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
        f"<style>{html.style()}</style><script>{html.script()}</script><input><main></main>"
    )
    for _ in range(2):  # The second article replaces one that was being stepped through.
        page.evaluate(
            """article => { document.querySelector("main").innerHTML = article;
                            startSteps(document.querySelector("article")) }""",
            html.article(GOLF),
        )
        page.get_by_role("button", name="Step through").click()
        page.keyboard.press("ArrowRight")
        page.locator("input").press("ArrowRight")
        assert get_visible_step_ids(page) == [GOLF.blocks[1].id]
    assert console_messages == []


def test_long_formula_wraps_or_is_keyboard_scrollable_at_phone_width(page):
    page.set_viewport_size({"width": 390, "height": 700})
    page.set_content(html.write_html(document_fixtures.make_oversized_document()))
    spare_widths = page.locator("html, .equation:not([tabindex])").evaluate_all(
        "elements => elements.map(element => element.clientWidth - element.scrollWidth)"
    )
    assert spare_widths == [0, 0, 0]


def test_page_without_steps_has_no_script():
    assert "<script" not in html.write_html(make_document(make_paragraph("prose")))


@pytest.mark.parametrize("table", ["golf", document_fixtures.make_five_class_table(10)])
def test_every_page_fits_1280_by_720_at_14_points_and_omits_nothing(page, table):
    page.set_viewport_size({"width": 1280, "height": 720})
    start_stepping(page, solve("id3", table).document())
    measure_page = """() => {
        const areas = [...document.querySelectorAll("html, .frames, .in-view .table")];
        const parts = [...document.querySelectorAll(".stage :is(p, td, .equation)")]
            .filter((part) => part.checkVisibility());
        parts.forEach((part) => part.classList.add("seen"));
        return [
            Math.max(...areas.flatMap((area) =>
                [area.scrollHeight - area.clientHeight, area.scrollWidth - area.clientWidth])),
            Math.min(99, ...parts.map((part) => parseFloat(getComputedStyle(part).fontSize))),
        ];
    }"""
    overflows, sizes = zip(*(page.evaluate(measure_page) for _ in visit_pages(page)), strict=True)
    assert max(overflows) <= 1 and min(sizes) >= 14 * 4 / 3
    assert page.locator(".frames :is(p, .equation):not(.seen, .trail)").count() == 0


def test_locked_rows_are_coloured_with_a_legend(page):
    start_stepping(page, solve("ila", "golf-en").document())
    next(None for _ in visit_pages(page) if get_visible_step_ids(page) == ["lock-2"])
    assert page.locator(".legend span").all_inner_texts() == [
        "Unlocked",
        "Locked",
        "Just locked by R2",
    ]
    locked_rows = page.locator('.in-view td:first-child[data-tone="locked"]')
    assert locked_rows.all_inner_texts() == ["3", "7", "12", "13"]
    assert page.locator(".frames table:visible").count() == 0

"""Entering, solving and evaluating a problem in Chromium."""

import base64
import json
import zipfile
from pathlib import Path

import openpyxl
from playwright.sync_api import expect

import tracer
from tests.web.actions import (
    assert_accessible,
    choose_files,
    click_button,
    download_file,
    fail_requests,
    get_cell,
    paste_table,
)
from tests.web.inputs import ARFF, HEADERLESS, build_workbook


def test_a_pasted_table_is_solved_and_its_cells_stay_text(page):
    script = "<script>document.title='run'</script>"
    paste_table(
        page, f"Sky\t<b>Wind</b>\tGo\n{script}\tlow\tyes\n<img src=x>\tlow\tno\nsun\thigh\tno\n"
    )
    expect(page.locator("#solution")).to_contain_text(f"If Sky = {script} then Go = yes")
    page.click("#add-object")
    expect(page.locator("#solution")).to_contain_text("X1 is classified as Go = yes")
    page.locator("#objects select").first.select_option("sun")
    expect(page.locator("#solution")).to_contain_text("X1 is classified as Go = no")
    assert page.title() != "run"
    assert page.locator("main script, main img, main b").count() == 0
    for _ in range(3):  # The object's value, the object and the table.
        page.click("#undo")
    expect(page.locator("#solution")).to_contain_text("0.246")


def test_an_uploaded_workbook_shows_how_each_column_was_read(page):
    book = openpyxl.Workbook()
    for row in [
        ["Homework"],
        [],
        ["ID", "x", "y"],
        [1, 1, "A"],
        [2, 3, "A"],
        [3, 4, "B"],
        [4, 8, "B"],
    ]:
        book.active.append(row)
    book.save("t.xlsx")
    page.select_option("#algorithm", "bayes")
    page.set_input_files("#table-file", "t.xlsx")
    expect(page.locator("#grid option:checked")).to_have_text(["row names", "numbers", "class"])
    page.get_by_label("How to read column 2").select_option("categorical")
    expect(page.locator("#solution")).to_contain_text("x is categorical")


def open_file(page, name, text):
    Path(name).write_text(text, encoding="utf-8")
    page.set_input_files("#table-file", name)


def test_button_sets_read_option_that_can_be_undone(page):
    paste_table(page, HEADERLESS)
    expect(page.locator("#alternatives button")).to_have_count(2)
    expect(page.locator("#stale")).not_to_contain_text("--")
    page.get_by_role("button", name="The first row is data").click()
    expect(page.locator("#solution")).to_contain_text("If A1 = dry then Class = yes")
    expect(get_cell(page, 1, 1)).to_have_value("dry")
    page.reload()
    expect(page.get_by_label("Name of column 3")).to_have_value("Class")
    page.get_by_role("button", name="Undo “The first row is data”").click()
    page.get_by_role("button", name="The first row is the header").click()
    expect(page.locator("#solution")).to_contain_text("If dry = dry")
    page.select_option("#examples", "golf-en")
    expect(page.locator("#solution")).to_contain_text("0.246")
    expect(page.locator("#choices li")).to_have_count(0)


def test_declared_values_survive_an_edit_a_rename_a_reload_and_a_link(page):
    page.select_option("#algorithm", "bayes")
    page.check('[name="laplace"]')
    open_file(page, "soil.arff", ARFF)
    get_cell(page, 2, 1).fill("clay")
    page.get_by_label("Name of column 1").fill("")
    page.keyboard.type("grows in")  # An intermediate name equals that of the class column.
    page.reload()
    expect(page.locator("#solution")).to_contain_text("grows in")
    with page.context.browser.new_page() as other_page:
        other_page.goto(page.input_value("#link"))
        expect(other_page.locator("#solution")).to_contain_text("grows in")
        other_page.click("#take-tab")
        with other_page.expect_download() as download:
            other_page.get_by_role("button", name="Answer key").click()
        # Both "yes" rows are clay, and four values are declared: (2 + 1) / (2 + 4).
        assert "P(grows in=clay | yes) = 3/6" in download.value.path().read_text("utf-8")


def test_skipped_rows_are_reported_and_another_sheet_can_be_picked(page):
    Path("book.xlsx").write_bytes(build_workbook())
    page.set_input_files("#table-file", "book.xlsx")
    expect(page.locator("#remarks")).to_contain_text("Week 3")
    expect(page.locator("#grid .skipped input").first).to_have_value("Week 3")
    expect(get_cell(page, 1, 1)).to_have_value("dry")
    expect(page.locator("#sheet")).to_have_value("First")
    page.select_option("#sheet", "Second")
    expect(page.locator("#solution")).to_contain_text("If Size = big")
    page.reload()
    page.select_option("#sheet", "First")
    expect(page.locator("#read-error")).to_contain_text("Open it again")
    expect(page.locator("#sheet")).to_have_value("Second")


def test_hidden_rows_prompt_on_file_open(page):
    workbook = openpyxl.Workbook()
    for row in [["Tint", "Go"], ["red", "yes"], ["pink", "no"], ["blue", "no"]]:
        workbook.active.append(row)
    workbook.active.row_dimensions[3].hidden = True
    workbook.save("hidden.xlsx")
    page.set_input_files("#table-file", "hidden.xlsx")
    page.locator("#file-alternatives button").first.click()
    expect(page.locator("#choices")).to_contain_text("Skip hidden rows")
    expect(get_cell(page, 2, 1)).to_have_value("blue")
    page.click("#choices button")
    page.locator("#file-alternatives button").last.click()
    expect(page.locator("#solution")).to_contain_text("If Tint = pink then Go = no")


def test_a_button_gives_a_column_its_role(page):
    paste_table(page, "Tint,Size,Go\nred,a,yes\nblue,a,no\npink,b,no\ngrey,b,yes\ngold,a,no\n")
    page.get_by_role("button", name="“Tint” is an attribute").click()
    expect(page.locator("#solution")).to_contain_text("If Tint = red then Go = yes")
    expect(page.get_by_label("How to read column 1")).to_have_value("keep")
    page.click("#choices button")
    expect(page.locator("#alternatives button")).to_have_count(2)


def test_a_label_column_takes_a_value_or_a_role(page):
    page.select_option("#algorithm", "c45")
    paste_table(page, "ID,Tint,Go\n1,a,no\n2,b,no\n3,a,no\n4,b,yes\n5,a,yes\n6,b,yes\n")
    expect(page.locator("#remarks")).to_contain_text("ID")
    page.click("#add-object")
    page.locator("#objects").get_by_label("ID").fill("5")
    page.get_by_label("How to read column 1").select_option("keep")
    expect(page.locator("#solution")).to_contain_text("X1 is classified as Go = yes")


def test_a_link_and_stored_state_from_version_0_2_open(page, base_url):
    rows = [["Tint", "Go"], ["red", "yes"], ["blue", "no"]]
    saved = {"algorithm": "id3", "rows": rows, "roles": {}, "options": {}, "objects": []}
    page.goto(f"{base_url}#problem={base64.b64encode(json.dumps(saved).encode()).decode()}")
    expect(page.locator("#solution")).to_contain_text("If Tint = red then Go = yes")
    rows[1][0] = "green"
    saved |= {"roles": {"Tin": "ignore", "Go": ""}, "options": {"shared": {"decimal": "comma"}}}
    page.evaluate("text => sessionStorage.setItem('tracer-1', text)", json.dumps(saved))
    page.reload()
    expect(page.locator("#solution")).to_contain_text("If Tint = green then Go = yes")


def test_empty_rows_are_not_marked_as_skipped(page):
    paste_table(page, "Week 3\n\nTint,Go\nred,yes\nblue,no\n")
    expect(page.locator("#remarks")).to_contain_text("Week 3")
    page.click("#add-row")
    page.click("#add-row")
    get_cell(page, 1, 1).fill("green")
    expect(page.locator("#solution")).to_contain_text("If Tint = green")  # The layout has arrived.
    expect(page.locator("#grid th[scope=row]")).to_have_text(["–", "1", "2", "3", "4"])
    expect(page.locator("#grid .skipped")).to_have_count(1)  # The title.

    # An empty row among the data has no number, so that the next row's matches the solution's.
    get_cell(page, 4, 1).focus()
    page.keyboard.type("pink")
    page.keyboard.press("ArrowRight")
    page.keyboard.type("no")
    expect(page.locator("#solution")).to_contain_text("If Tint = pink")
    expect(get_cell(page, 3, 1)).to_have_value("pink")
    expect(page.locator("#grid .skipped")).to_have_count(1)
    page.get_by_label("Empty row, column 1").focus()
    expect(page.locator("#remove-row")).to_have_text("Remove the empty row")


def test_rows_and_columns_are_added_pasted_and_removed(page):
    paste_table(page, "Week 3\n\nTint,Size,Go\nred,big,yes\nblue,big,no\n")
    expect(page.locator("#remarks")).to_contain_text("Week 3")
    page.click("#add-row")
    get_cell(page, 3, 1).evaluate(
        """input => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text/plain", "green\\tbig\\tno\\npink\\tbig\\tyes");
            input.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
        }"""
    )
    expect(page.locator("#solution")).to_contain_text("If Tint = pink then Go = yes")
    page.click("#add-column")
    expect(page.get_by_label("Name of column 3")).to_have_value("A3")
    page.click("#remove-column")
    get_cell(page, 1, 1).focus()
    page.click("#remove-row")
    expect(page.locator("#solution")).not_to_contain_text("Tint = red")
    expect(get_cell(page, 3, 3)).to_have_value("yes")
    page.click("#undo")
    expect(page.locator("#solution")).to_contain_text("If Tint = red then Go = yes")


def test_stepper_highlights_rows_and_keeps_step_after_edit(page):
    page.click(".stepper .toggle")
    for _ in range(9):
        page.keyboard.press("ArrowRight")
    lit = page.locator('.in-view [aria-current="true"] td:first-child')
    expect(lit).to_have_text(["1", "2", "8", "9", "11"])
    get_cell(page, 14, 2).fill("Tepid")
    expect(page.locator(".in-view")).to_contain_text("Tepid")
    expect(lit).to_have_text(["1", "2", "8", "9", "11"])


def test_error_marks_its_cell_and_reload_keeps_state(page):
    get_cell(page, 3, 5).fill("")
    expect(get_cell(page, 3, 5)).to_have_attribute("aria-invalid", "true")
    expect(page.locator("#solution")).to_be_hidden()
    page.reload()
    expect(page.locator("#table-error")).to_contain_text("row 3")
    paste_table(page, 'A,y\na,"b\nd,e\n')
    expect(page.locator("#read-error")).to_contain_text("pasted table")
    expect(page.locator("#pasted")).to_have_value('A,y\na,"b\nd,e\n')


def test_unsuitable_table_offers_an_example(page):
    page.select_option("#algorithm", "knn")
    expect(page.locator("#solution")).to_contain_text("X1 is classified as")
    page.select_option("#algorithm", "confusion")
    expect(page.locator("#examples optgroup").first).to_contain_text("spam-en")
    page.select_option("#algorithm", "id3")
    expect(page.locator("#solution")).to_contain_text("0.246")
    get_cell(page, 1, 1).fill("Mine")
    page.select_option("#algorithm", "regression")
    expect(page.locator("#stale")).to_contain_text("Mine")
    page.click("#use-example")
    expect(page.locator("#solution")).to_contain_text("Salary")
    page.click("#undo")
    expect(get_cell(page, 1, 1)).to_have_value("Mine")
    page.select_option("#algorithm", "id3")
    expect(page.locator("#use-example")).to_be_hidden()


def test_word_download_and_link_reproduce_problem(page):
    page.select_option("#algorithm", "bayes")
    page.check('[name="laplace"]')
    page.click("#take-tab")
    with page.expect_download() as download:
        page.get_by_role("button", name="Word").click()
    assert download.value.suggested_filename == "bayes.docx"
    assert b"<m:oMath" in zipfile.ZipFile(download.value.path()).read("word/document.xml")
    with page.context.browser.new_page(locale="vi-VN") as second_page:
        second_page.goto(page.input_value("#link"))
        expect(second_page.locator("#solution")).to_contain_text("Laplace")
        expect(second_page.locator('#own-options [name="laplace"]')).to_be_checked()
        expect(second_page.locator("html")).to_have_attribute("lang", "en")  # The link's language.
    expect(page.locator("#loopback-note")).to_contain_text("only on this computer")
    assert_accessible(page)


def test_log_base_is_an_option_of_id3(page):
    page.locator("#own-options summary").click()
    page.select_option("[name=log_base]", "e")
    expect(page.locator("#solution")).to_contain_text("0.652")


def test_step_mode_fits_a_projector_and_keeps_its_step(page):
    page.set_viewport_size({"width": 1280, "height": 720})
    page.click(".stepper .toggle")
    expect(page.locator("#grid")).to_be_hidden()
    for _ in range(4):
        page.keyboard.press("ArrowRight")
    position = page.text_content("#solution .position")
    stage = page.locator("#solution .stage").bounding_box()
    assert stage["y"] + stage["height"] <= 721
    page.click("#take-tab")
    page.locator("#copy").press("ArrowRight")
    page.click("#solve-tab")
    expect(page.locator("#solution .position")).to_have_text(position)
    page.reload()
    expect(page.locator("#solution .position")).to_have_text(position)


def test_classifiers_are_compared(page):
    page.select_option("#examples", "buys-computer-en")
    expect(page.locator("#solution")).to_contain_text("Income")
    page.click("#evaluate-tab")
    page.get_by_label("Leave one out").check()
    expect(page.locator("#evaluation")).to_contain_text("11/14")
    expect(page.locator("#evaluation")).to_contain_text("Naive Bayes")
    page.get_by_label("Cross-validation").check()
    page.fill("#folds", "99")
    expect(page.locator("#evaluation-error")).to_contain_text("“Leave one out”")
    expect(page.locator("#evaluation")).to_be_hidden()
    page.get_by_label("Holdout").check()
    page.fill("#train-share", "50%")
    page.get_by_label("ila", exact=True).check()
    page.reload()
    expect(page.locator("#evaluation")).to_contain_text("ILA")
    name, content = download_file(page, '#evaluation-downloads [data-format="docx"]')
    expected = tracer.evaluate("id3,bayes,ila", "buys-computer-en", train_share="50%")
    assert (name, content) == ("evaluate-id3-bayes-ila.docx", expected.render("docx"))
    assert_accessible(page)


def test_renaming_an_ignored_column_leaves_others_in_use(page):
    page.get_by_label("How to read column 2").select_option("ignore")
    page.get_by_label("Name of column 2").fill("")
    page.keyboard.type("Wind gusts")  # An intermediate name equals that of column 4.
    expect(page.locator("#choices li")).to_have_count(1)
    expect(page.locator("#choices")).to_contain_text("Wind gusts")
    expect(page.locator("#grid option:checked")).to_have_text(
        ["categories", "leave out", "categories", "categories", "class"]
    )


def test_object_form_follows_the_table(page):
    paste_table(page, "Tint,Go\nred,yes\nblue,no\nred,?\n")
    expect(page.locator("#solution")).to_contain_text("X1 is classified")
    page.click("#add-object")
    expect(page.locator("#objects legend")).to_have_text("Object X2")
    assert_accessible(page)
    paste_table(page, "Size,Shape,Go\nbig,flat,yes\nbig,round,\nsmall,flat,no\n")
    expect(page.locator("#stale")).to_contain_text("row 2")
    page.click("#add-object")
    expect(page.locator("#objects label")).to_have_text(["Size", "Shape"])


def test_sheet_choice_is_discarded_with_its_workbook(page):
    choose_files(page, "#table-file", {"first.xlsx": build_workbook()})
    page.select_option("#sheet", "Second")
    expect(page.locator("#solution")).to_contain_text("If Size = big")
    other_workbook = build_workbook(Only=[["Tint", "Go"], ["red", "yes"], ["blue", "no"]])
    choose_files(page, "#table-file", {"other.xlsx": other_workbook})
    expect(page.locator("#solution")).to_contain_text("If Tint = red")
    expect(page.locator("#sheet")).to_be_hidden()


def test_truncated_link_is_reported_on_a_phone(page):
    page.set_viewport_size({"width": 390, "height": 700})
    page.goto(page.input_value("#link")[:-40])
    expect(page.locator("#broken-link")).to_be_in_viewport()


def test_failed_request_offers_a_retry_and_does_not_blame_the_table(page):
    with fail_requests(page, "solve"):
        get_cell(page, 1, 1).fill("Foggy")
        expect(page.locator("#stale")).to_contain_text("The server doesn't answer")
    expect(page.locator("#stale")).not_to_contain_text("can't be solved")
    expect(page.locator("#table-error")).to_be_empty()
    expect(page.locator("#use-example")).to_be_hidden()
    click_button(page, "Try again")
    expect(page.locator("#solution")).to_contain_text("Foggy")
    expect(page.locator("#stale")).to_be_empty()


def test_download_error_ends_with_its_cause(page):
    get_cell(page, 3, 5).fill("")
    page.click("#take-tab")
    click_button(page, "Markdown")
    expect(page.locator("#download-error")).not_to_be_empty()
    page.click("#undo")
    expect(page.locator("#download-error")).to_be_empty()

"""What `--detail exam` and `--detail brief` print, and the parts that `--show` selects."""

import re

import pypdfium2
import pytest

import tracer
from tests.helpers.support import run_cli
from tracer.document import blocks
from tracer.rendering.exam import iter_tagged_items

NEW_CUSTOMER = {"Age": 35, "Income": 550}
SUNNY_DAY = ["Sunny", "Cool", "High", "Strong"]


def render_line(algorithm, table, **options):
    return " ".join(tracer.solve(algorithm, table, **options).render("text").split())


@pytest.mark.parametrize(
    ("algorithm", "table", "options", "max_page_count"),
    [
        ("id3", "golf", {}, 2),
        ("c45", "golf-mixed", {}, 3),
        ("rough", "tuyen-dung", {}, 2),
        ("knn", "customers", {"classify": NEW_CUSTOMER, "scale": True}, 1),
        ("regression", "luong", {"classify": [10]}, 1),
    ],
)
def test_an_exam_solution_fits_its_pages(algorithm, table, options, max_page_count):
    solution = tracer.solve(algorithm, table, detail="exam", **options)
    for lang in ("en", "vi"):
        assert len(pypdfium2.PdfDocument(solution.render("pdf", lang=lang))) <= max_page_count


def test_exam_has_each_formula_once_and_each_substitution():
    text = render_line("id3", "golf-en", detail="exam")
    assert text.count("∑_v") == 1
    assert "0.940 − (5/14)(0.971) − (4/14)(0) − (5/14)(0.971) = 0.940 − 0.694 = 0.246" in text
    assert "Outlook = Sunny │ 2 │ 3 │ −(2/5)log₂(2/5) − (3/5)log₂(3/5) = 0.971" in text
    assert "unrounded" not in text


def test_exam_uses_a_decimal_for_a_fraction_of_six_digits():
    options = {"classify": [SUNNY_DAY], "detail": "exam"}
    text = render_line("bayes", "golf-en", **options)
    assert "(5/14)(3/5)(1/5)(4/5)(3/5) = 18/875 ≈ 0.021" in text
    assert "P(X1) = 1/189 + 18/875 ≈ 0.026" in text  # Exactly, 611/23625.
    assert "146/150 ≈ 0.973" in render_line("confusion", "spam-en", detail="exam")


def test_exam_keeps_the_notes_on_how_the_table_was_read():
    document = tracer.solve("id3", "buys-computer", detail="exam").document()
    assert isinstance(document.blocks[0].blocks[0], blocks.Note)


def test_a_gain_is_tagged_with_its_remainder():
    document = tracer.solve("id3", "golf-en", detail="exam").document()
    names = [item.answer_names for item in iter_tagged_items(document.blocks)]
    assert names[:2] == [("Entropy(S)",), ("Entropy(S[Outlook=Sunny])",)]
    assert ("Gain(S, Wind)", "Remainder(S, Wind)") in names


@pytest.mark.parametrize(
    ("algorithms", "table", "options"),
    [("id3,bayes", "golf-en", {"folds": 2}), ("regression", "pay", {"holdout": True})],
)
def test_an_exam_evaluation_has_every_prediction_and_measure(algorithms, table, options):
    solution = tracer.evaluate(algorithms, table, detail="exam", **options)
    items = iter_tagged_items(solution.document().blocks)
    tagged_names = {name for item in items for name in item.answer_names}
    measures = {name for name in solution if re.match("Accuracy|F1|MAE|RMSE", name)}
    assert measures
    assert measures <= tagged_names


def test_brief_keeps_a_missing_value_under_its_attribute():
    header = ["Sky", "Wind", "Play"]
    cells = "sun,low,y sun,high,n rain,low,y rain,?,n sun,low,n rain,high,n fog,low,y fog,high,y"
    table = [header, *(row.split(",") for row in cells.split()), ["sun", "?", "y"]]
    text = render_line("c45", table, detail="brief")
    assert re.search(r"Attribute Sky [^.]*Gain\(S, Sky\).*Attribute Wind ╌+ The value is", text)
    assert text.count("The gain is worked out on the examples with a value") == 1
    assert "Wind is missing in row 9." in text


@pytest.mark.parametrize(
    ("algorithm", "table", "options", "working"),
    [
        ("knn", "customers", {"classify": NEW_CUSTOMER}, "√((35 − 20)² + (550 − 400)²)"),
        ("perceptron", "gate-and", {}, "b = 0 + 1 × (−1) = −1"),
        ("backprop", "two-steps", {}, "I₃ = 0.4 × 1 + 0.3 × 0 + 0.3 = 0.7"),
        ("bayes", "customers", {}, "(20 + 25 + 30)/3"),
    ],
)
def test_brief_works_out_each_kind_of_figure(algorithm, table, options, working):
    assert working in render_line(algorithm, table, detail="brief", **options)


def test_show_selects_steps_in_the_order_given():
    solution = tracer.solve("id3", "golf-en", show="rules, gain-2..gain-3")
    assert [step.id for step in solution.document().blocks] == ["rules-1", "gain-2", "gain-3"]
    assert [step.id for step in solution.document(show=["tree"]).blocks] == ["tree-1"]
    (table,) = solution.document(show="table", detail="result").blocks
    assert len(table.rows) == 14


def test_show_on_the_command_line():
    result = run_cli("solve", "ila", "golf-en", "--show", "rules")
    assert "R5: If Outlook = Rain" in result.out
    assert "Sub-table" not in result.out
    assert "search (search-1" in run_cli("solve", "ila", "golf-en", "--show", "?").err
    result = run_cli("solve", "ila", "golf-en", "--show", "rules", "--format", "answers")
    assert (result.status, "--show" in result.err) == (2, True)


def test_exam_regression_of_a_constant_has_no_r2():
    table = [["x", "y"], [1.5, 2], [2, 2], [4, 2]]
    assert "R² is undefined" in render_line("regression", table, detail="exam")


def test_exam_lists_the_counts_of_a_test_that_j48_rejects():
    cells = "a,u,y a,u,y a,u,y b,u,n b,u,n b,v,n"
    table = [["P", "Q", "C"], *(row.split(",") for row in cells.split())]
    assert "│ Q = v │ 0 │ 1 │ – │" in render_line("j48", table, detail="exam")


def test_a_unit_vector_without_spaces_is_read():
    report = tracer.check("quinlan", "golf-en", text="V(Outlook = Overcast) = (1,0)")
    assert [line.verdict for line in report.lines] == ["right", "right"]


def test_a_table_of_formulas_that_fits_the_page_is_not_shrunk():
    content = tracer.solve("c45", "cho-vay", detail="exam").render("pdf", lang="vi")
    page = pypdfium2.PdfDocument(content)[0].get_textpage()

    def measure_height(text):
        index, _ = page.search(text, match_case=True).get_next()
        _, bottom, _, top = page.get_charbox(index, loose=True)
        return top - bottom

    # The first headings of the SplitInfo table and of the narrower table of branches.
    assert measure_height("Thuộc tính") >= 0.9 * measure_height("Nhánh")

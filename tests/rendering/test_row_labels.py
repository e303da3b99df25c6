"""Solutions call rows by their own labels, use textbook notation, and can still be marked."""

import csv
from unicodedata import normalize

import pytest

import tracer
from tests.helpers.support import ROOT


def add_labels(table_name, heading, labels):
    with open(ROOT / "lessons" / "data" / f"{table_name}.csv", encoding="utf-8") as file:
        header, *rows = csv.reader(file)
    return [[heading, *header], *([label, *row] for label, row in zip(labels, rows, strict=False))]


def render_line(solution, **display):
    return normalize("NFC", " ".join(solution.render("text", **display).split()))


GOLF = add_labels("golf-en", "Day", [f"D{number}" for number in range(1, 15)])
# The numbers in these labels are not the rows' numbers.
HIRING = add_labels("hiring", "ID", [f"u{number}" for number in range(8, 0, -1)])
CUSTOMERS = add_labels("customers", "Name", ["An", "Bình", "Chi", "Dũng", "Hoa", "Lan"])
NEW_CUSTOMER = {"classify": {"Age": 35, "Income": 550}, "scale": True}
LABELLED_EXERCISES = [
    ("ila", GOLF, {}, "D3, D7, D12, D13"),
    ("rough", HIRING, {"attributes": "Diploma, English"}, "POS_B(D) = {u6, u2, u1}"),
    ("knn", CUSTOMERS, NEW_CUSTOMER, "are rows Bình, Chi, An."),
    ("perceptron", add_labels("gate-or", "ID", ["p4", "p3", "p2", "p1"]), {}, "Row p4"),
    ("backprop", add_labels("gate-or", "Name", ["An", "Chi", "Hoa", "Lan"]), {}, "row An"),
    ("regression", add_labels("harvest", "ID", ["h5", "h4", "h3", "h2", "h1"]), {}, "│ h5 │"),
]


@pytest.mark.parametrize("detail", ["full", "exam"])
@pytest.mark.parametrize(("algorithm", "table", "options", "expected"), LABELLED_EXERCISES)
def test_labelled_rows_are_printed_and_read(algorithm, table, options, expected, detail):
    solution = tracer.solve(algorithm, table, detail=detail, **options)
    assert expected in render_line(solution)
    report = tracer.check(algorithm, table, text=solution.render("text"), **options)
    faults = [line.text for line in report.lines if line.verdict not in ("right", "prose")]
    assert (report.score, faults) == (10, [])


def test_the_key_keeps_row_numbers_and_names():
    assert "Locked(R1) = {3, 7, 12, 13}" in tracer.solve("ila", GOLF).render("answers")
    key = tracer.solve("rough", HIRING, attributes="Diploma, English").render("answers")
    assert "Positive = {3, 7, 8}\nDependency = 3/8" in key


@pytest.mark.parametrize("labels", [range(101, 115), [f"Day {n}, 2024" for n in range(1, 15)]])
def test_numbers_and_texts_with_commas_do_not_name_rows(labels):
    solution = tracer.solve("ila", add_labels("golf-en", "ID", map(str, labels)), detail="exam")
    assert "3, 7, 12, 13" in render_line(solution)


def test_validation_rows_keep_their_numbers():
    solution = tracer.solve("id3", GOLF, prune="reduced", validation=[GOLF[0], *GOLF[9:]])
    assert "D1" not in render_line(solution, show="prune")


ROUGH = "rough", "hiring", {"attributes": "Diploma, English"}


@pytest.mark.parametrize(
    ("exercise", "line", "wrong_line", "name"),
    [
        (ROUGH, "B̲(X_Reject) = {3, 8}", "B̲(X_Reject) = {3}", "Lower(Reject)"),
        (ROUGH, "B̄(X_Accept) = {1, 2, 4, 5, 6, 7}", "B̄(X_Accept) = {1, 7}", "Upper(Accept)"),
        (ROUGH, "POS_B(D) = {3, 7, 8}", "POS_B(D) = {3, 7}", "Positive"),
        (ROUGH, "γ_B(D) = |POS_B(D)|/|U| = 3/8", "γ_B(D) = 5/8", "Dependency"),
        (ROUGH, "U/IND(B) = {{1, 2}, {3}, {4, 5, 6}, {7}, {8}}",
         "U/IND(B) = {{1, 2, 3}, {4, 5, 6}, {7}, {8}}", "Indiscernibility"),
        (("regression", "harvest", {"classify": [2, 2]}),
         "ŷ(X1) = 1.4 + 2.4 × 2 + 1.4 × 2 = 9", "ŷ(X1) = 11.5", "Prediction(X1)"),
        (("regression-tree", "hours-played", {"classify": {"Outlook": "Overcast"}}),
         "ŷ(X1) = 185/4", "ŷ(X1) = 40.25", "Prediction(X1)"),
        (("knn", "customers", NEW_CUSTOMER),
         "x′(X1, Age) = (35 − 20)/(60 − 20) = 0.375", "x′(X1, Age) = 0.583", "Scaled(X1, Age)"),
    ],
)  # fmt: skip
def test_textbook_notation_is_printed_and_marked(exercise, line, wrong_line, name):
    algorithm, table, options = exercise
    assert line in render_line(tracer.solve(algorithm, table, detail="exam", **options))
    marker = tracer.Marker(algorithm, table, **options)
    for text, verdict in ((line, "right"), (wrong_line, "wrong")):
        assert [(str(item.name), item.verdict) for item in marker.mark_text(text).lines] == [
            (name, verdict)
        ]


@pytest.mark.parametrize("extension", ["docx", "html"])
def test_an_underlined_symbol_is_read_as_underlined(extension, tmp_path):
    path = tmp_path / f"paper.{extension}"
    tracer.solve("rough", "hiring", detail="exam").save(path)
    lines = tracer.check("rough", "hiring", path).lines
    (text,) = (line.text for line in lines if str(line.name) == "Lower(Accept)")
    assert "B\u0332" in text

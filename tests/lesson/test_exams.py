"""Exams. The expected figures are those of the course's slides for the golf table."""

import io
import json
import re
import zipfile
from fractions import Fraction
from pathlib import Path

import docx
import pypdfium2
import pytest

import tracer
from tests.helpers.support import ROOT, run_cli
from tracer.document import blocks
from tracer.document.writers import write_document

GOLF = (ROOT / "lessons" / "data" / "golf-en.csv").read_text(encoding="utf-8")
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="90" height="90"><circle r="9"/></svg>'


def make_block(command):
    return f"```tracer\n{command}\n```\n"


GIVEN_EXAM = f"""---
title: Quiz
institution: [Ministry of Science, Open University]
department: Computing
logo: logo.svg
course: Data mining
duration: 45
---

## Question 1 (7 points)

{make_block("solve id3,bayes golf.csv --classify Sunny,Cool,High,Strong")}
a) (3 points) Find the root.
{make_block("ask id3 Entropy(S), Gain(S, *), Split(S)")}
b) (2 points) Give the rules.
{make_block("ask id3 Rules")}
c) Classify X1 with Naive Bayes. (2 points)
{make_block("ask bayes Score, Class=2 --lines 5")}
**Question 2 (3 points).** Why is the root a good one?

::: answer
SECRET: {{{{ id3: Split(S) }}}} has the highest gain.[^note]
:::

[^note]: SECRET footnote.
"""
GENERATED_EXAM = f"""## Question 1

{make_block("generate id3,bayes --like golf-en --rows 8")}
a) (1 point) The root.
{make_block("ask id3 Gain(S, *), Split(S)")}
b) (1.5 points) The rest of the tree.
{make_block("ask id3 Gain(S[*], *), Split(S[*]), Rules")}
c) (2.5 points) Naive Bayes.
{make_block("ask bayes")}
"""


@pytest.fixture(autouse=True)
def create_source_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("golf.csv").write_text(GOLF, encoding="utf-8")
    Path("logo.svg").write_text(SVG)
    Path("given.md").write_text(GIVEN_EXAM, encoding="utf-8")
    Path("generated.md").write_text(GENERATED_EXAM, encoding="utf-8")


def save_exam(text):
    Path("exam.md").write_text(text, encoding="utf-8")
    return "exam.md"


def build_set(*arguments):
    result = run_cli("build", *arguments, "-o", "set", "--format", "md")
    assert result.status == 0, result.err
    return json.loads(Path("set/set.json").read_text(encoding="utf-8"))


def format_text(document):
    return " ".join(write_document(document, "md").replace("\\", "").split())


def read_scheme_points(scheme):
    """Return the points in each total row of `scheme`, and those of the steps under it."""
    grid = next(block for block in scheme.blocks if isinstance(block, blocks.Grid))
    totals, steps, label = {}, {}, None
    for label_cell, _, points_cell in grid.rows[:-1]:
        text = blocks.format_plain_text(points_cell[0].content) if points_cell else ""
        if label_cell:
            label = blocks.format_plain_text(label_cell[0].content)
            totals[label], steps[label] = Fraction(text.replace(",", ".")), []
            continue
        for term in filter(None, text.replace(",", ".").split(" + ")):
            count, _, points = term.rpartition(" × ")
            steps[label] += [Fraction(points)] * int(count or 1)
    return totals, steps


def mark_text(name, text):
    Path(name).write_text(text, encoding="utf-8")
    (report,) = tracer.check_set("set", name).papers
    return report


def fill_sheet(sheet_lines, key):
    """Return the text that a student with `key` appends to each of `sheet_lines`."""
    sections = (section.splitlines() for section in key.split("\n\n"))
    answers = {heading.lstrip("# "): lines for heading, *lines in sections}
    additions, key_lines = [], []
    for line in sheet_lines:
        key_lines = answers.get(line.lstrip("# "), key_lines)
        matches = [text for text in key_lines if line.endswith("= ") and text.startswith(line)]
        if line.startswith("# Go on") or line.startswith("# Làm tiếp"):
            additions.append("".join(f"\n{text}" for text in key_lines))
        else:
            additions.append(matches[0].removeprefix(line) if matches else "")
        key_lines = [text for text in key_lines if text not in matches]
    return additions


def test_key_has_only_the_asked_steps():
    assert tracer.build_exam("given.md")[0].key == (
        "# Question 1a\nEntropy(S) = 0.940\n"
        "Gain(S, Outlook) = 0.246\nGain(S, Temperature) = 0.029\n"
        "Gain(S, Humidity) = 0.151\nGain(S, Wind) = 0.048\nSplit(S) = Outlook\n\n"
        "# Question 1b\nIF Outlook=Sunny AND Humidity=High THEN Play=No\n"
        "IF Outlook=Sunny AND Humidity=Normal THEN Play=Yes\nIF Outlook=Overcast THEN Play=Yes\n"
        "IF Outlook=Rain AND Wind=Weak THEN Play=Yes\n"
        "IF Outlook=Rain AND Wind=Strong THEN Play=No\n\n"
        "# Question 1c\nScore(X1, Yes) = 1/189\nScore(X1, No) = 18/875\nClass(X1) = No\n"
    )


def test_scheme_divides_points_by_weight():
    scheme = tracer.build_exam("given.md")[0].build_scheme()
    totals, steps = read_scheme_points(scheme)
    half = Fraction(1, 2)
    assert totals == {"1": 7, "1a": 3, "1b": 2, "1c": 2, "2": 3}
    assert steps == {
        "1": [], "1a": [half] * 6, "1b": [Fraction(2, 5)] * 5, "1c": [half, half, 1], "2": [3],
    }  # fmt: skip
    text = format_text(scheme)
    assert "SECRET: Outlook has the highest gain" in text and "SECRET footnote" in text
    assert "0.246" in text and "**10**" in text


@pytest.mark.parametrize(
    ("steps", "expected_points"),
    [
        ("Gain(S, Humidity), Gain(S, Wind), Split(S)", ["1"]),
        ("Gain(S, Wind)=2, Split(S)", ["0.667", "0.333"]),
    ],
)
def test_thirds_of_a_point_are_printed_as_decimals(steps, expected_points):
    body = make_block("solve id3 golf.csv") + make_block(f"ask {steps}")
    scheme = tracer.build_exam(save_exam(f"## Question 1 (1 point)\n{body}"))[0].build_scheme()
    assert read_scheme_points(scheme)[1] == {"1": list(map(Fraction, expected_points))}


def test_rounded_points_of_a_whole_solution_add_up():
    path = save_exam(f"## Question 1 (3 points)\n{make_block('solve cart golf.csv')}")
    steps = read_scheme_points(tracer.build_exam(path)[0].build_scheme())[1]["1"]
    assert sum(steps) == 3 and all(points > 0 and 1000 * points % 1 == 0 for points in steps)


def test_subheading_row_never_ends_a_page():
    def build_row(text, line_count=1):
        return ((blocks.Paragraph((text,)),) * line_count,)

    # The sections' lengths vary, so that page breaks fall at many offsets.
    rows = [
        *(build_row("Question"), build_row("Part"), build_row("Working", 1 + index % 7))
        for index in range(60)
    ]
    indices = frozenset(index for index in range(len(rows)) if index % 3 < 2)
    grid = blocks.Grid(tuple(rows), (1,), "l", (("Header",),), True, indices)
    document = blocks.Document("Scheme", "en", (grid,))
    for page in pypdfium2.PdfDocument(write_document(document, "pdf")):
        words = re.findall("Header|Question|Part|Working", page.get_textpage().get_text_range())
        assert (words[:2], words[-1]) == (["Header", "Question"], "Working")
    word_rows = docx.Document(io.BytesIO(write_document(document, "docx"))).tables[0].rows
    paragraphs = [row.cells[0].paragraphs[-1] for row in word_rows[1:4]]
    assert [item.paragraph_format.keep_with_next for item in paragraphs] == [True, True, None]


@pytest.mark.parametrize(("line_count", "expected_page_count"), [(0, 1), (30, 2), (75, 4)])
def test_joined_papers_each_start_on_a_new_sheet(line_count, expected_page_count):
    path = save_exam(f"## Question 1 (1 point)\nWhy?\n\n::: answer {line_count}\nSECRET\n:::")
    content = tracer.build_exam(path, 2).build_files("pdf")["all-questions.pdf"]
    texts = [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(content)]
    assert len(texts) == 2 * expected_page_count and "SECRET" not in "".join(texts)
    for code, text in zip(("01", "02"), texts[::expected_page_count], strict=True):
        assert "Why?" in text and f"Version: {code}" in text


@pytest.mark.parametrize("format", ["text", "md", "html", "tex", "docx"])
def test_heading_has_every_field(format):
    content = tracer.build_exam("given.md", 2)[1].render(format)
    if format == "docx":
        content = zipfile.ZipFile(io.BytesIO(content)).read("word/document.xml").decode()
    text = " ".join(re.sub(r"</?w:[^>]*>|\\", "", content).split())
    for field in (
        "MINISTRY OF SCIENCE",
        "OPEN UNIVERSITY",
        "COMPUTING",
        "QUIZ",
        "Logo",
        "Course: Data mining",
        "45 minutes",
        "Name: ……",
        "Student number:",
        "Version: 02",
    ):
        assert field in text


def test_question_in_bold_stays_with_its_table():
    path = save_exam(f"**Question 1 (1 point).** Build it.\n\n{make_block('solve id3 golf.csv')}")
    word = docx.Document(io.BytesIO(tracer.build_exam(path)[0].render("docx")))
    (label,) = (item for item in word.paragraphs if item.text.startswith("Question 1"))
    assert label.paragraph_format.keep_with_next


def test_shared_table_is_printed_once():
    paper = tracer.build("given.md").document()
    assert sum(isinstance(block, blocks.Table) for block in paper.blocks) == 1
    assert [block.lines for block in paper.blocks if isinstance(block, blocks.AnswerSpace)] == [5]


@pytest.mark.parametrize("source", ["given.md", "generated.md", "midterm"])
def test_paper_and_sheet_hold_no_answer(source):
    version = tracer.build_exam(source)[0]
    paper = format_text(version.document()).partition("Version:")[2]
    assert not re.search(r"SECRET|Gain|Entropy|Score|R1|THEN|\bthen\b|\d\.\d{3}|\d/\d", paper)
    assert not any(
        isinstance(block, blocks.Figure | blocks.Equation) for block in version.document().blocks
    )
    root = re.search(r"Split\(S\) = (.*)", version.key)[1]
    sheet = version.build_answer_sheet().format_text()
    assert not re.search(rf"(?m)SECRET|S\[{root}|^(?!#).* = \S|^IF", sheet)


def test_only_the_scheme_has_notes_on_the_table():
    path = save_exam(f"## Question 1 (1 point)\n{make_block('solve id3 buys-computer')}")
    version = tracer.build_exam(path)[0]
    assert "“không”" in format_text(version.build_scheme())
    assert "“không”" not in format_text(version.document())


def test_timed_lesson_with_points_is_an_exam():
    body = f"## Question 1 (4 points)\n{make_block('solve id3 golf.csv')}"
    assert "Gain" in tracer.build(save_exam(body)).render("md")
    assert "Gain" not in tracer.build(save_exam(f"---\nduration: 30\n---\n{body}")).render("md")


def test_exercise_block_without_ask_is_not_solved_on_the_paper():
    path = save_exam(
        f"## Question 1 (4 points)\n{make_block('solve ila golf.csv --detail result')}"
        f"## Question 2 (1 point)\n{make_block('evaluate id3 golf.csv --folds 2')}"
    )
    manifest = build_set(path, "--versions", "1")
    assert [question["parts"][0].get("algorithm") for question in manifest["questions"]] == [
        "ila",
        None,
    ]
    assert not re.search("R1|ccuracy", Path("set/01.questions.md").read_text(encoding="utf-8"))
    assert re.search("(?s)R1.*ccuracy", Path("set/01.scheme.md").read_text(encoding="utf-8"))


@pytest.mark.parametrize(("source", "lang"), [("generated.md", "en"), ("midterm", "vi")])
def test_steps_add_up_to_each_part(source, lang):
    for version in tracer.build_exam(source, 2, lang=lang):
        totals, steps = read_scheme_points(version.build_scheme())
        part_ids = [label for label in totals if not label.isdigit()]
        assert {label: sum(steps[label]) for label in part_ids} == {
            label: totals[label] for label in part_ids
        }
        assert sum(totals[label] for label in part_ids) == (10 if source == "midterm" else 5)


def test_set_has_distinct_reproducible_versions():
    manifest = build_set("generated.md", "--versions", "2", "--seed", "4")
    assert sorted(path.name for path in Path("set").iterdir()) == [
        *(
            f"{name}.{kind}"
            for name in ("01", "02")
            for kind in ("answers.txt", "questions.md", "scheme.md")
        ),
        "set.json",
    ]
    first, second = (entry["tables"] for entry in manifest["variants"])
    assert first != second
    paper = Path("set/01.questions.md").read_text(encoding="utf-8")
    assert tracer.build("generated.md", seed=4).render("md") == paper
    assert tracer.build("generated.md").render("md") != paper


def test_set_is_replaced_only_with_force():
    build_set("given.md", "--versions", "3", "--answer-sheet")
    assert "already exists" in run_cli("build", "given.md", "--versions", "2", "-o", "set").err
    build_set("given.md", "--versions", "2", "--force")
    assert not list(Path("set").glob("03.*"))
    Path("golf.csv").write_text(GOLF.replace("Sunny,Hot", "Sunny,Mild"), encoding="utf-8")
    result = run_cli(
        "build", "given.md", "--versions", "2", "-o", "set", "--force", "--format", "html"
    )
    assert result.status == 2 and "01.questions.md" in result.err


def test_students_keep_tables_when_roster_changes():
    def build_tables(*students):
        Path("class.csv").write_text("\n".join(["MSSV,Họ tên", *students]), encoding="utf-8")
        manifest = build_set("generated.md", "--students", "class.csv", "--force")
        return {entry["name"]: entry["tables"] for entry in manifest["variants"]}

    before = build_tables("2101001,Lê An", "2101002,Vũ Bình")
    after = build_tables("2101003,Đỗ Chi", "2101002,Vũ Bình")
    assert after["2101002"] == before["2101002"] and after["2101003"] not in before.values()
    assert "Name: Đỗ Chi" in Path("set/2101003.questions.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["golf.arff", "saved.csv"])
def test_stored_table_gives_the_same_answers(name):
    header, *rows = GOLF.split()
    attributes = (
        f"@attribute {column} {{{','.join(dict.fromkeys(row.split(',')[index] for row in rows))}}}"
        for index, column in enumerate(header.split(","))
    )
    Path("golf.arff").write_text("\n".join(["@relation golf", *attributes, "@data", *rows]))
    Path("saved.csv").write_text("Golf;;;;\n\n" + GOLF.replace(",", ";"), encoding="utf-16")
    body = make_block(f"solve id3 {name}") + make_block("ask Gain(S, Wind)")
    path = save_exam(f"## Question 1 (2 points)\n{body}")
    build_set(path, "--versions", "1")
    Path(name).unlink()
    assert mark_text("01.txt", "Gain(S, Wind) = 0.048").score == 2


def test_check_awards_the_points_of_the_scheme():
    build_set("given.md", "--versions", "1")
    key = Path("set/01.answers.txt").read_text(encoding="utf-8")
    assert mark_text("01.txt", key).score == 7
    assert mark_text("01.txt", key.replace("0.029", "0.129")).score == 6.5
    assert mark_text("01.txt", key.replace("Class(X1) = No", "")).score == 6
    assert mark_text("01.txt", key.replace("IF Outlook=Overcast THEN Play=Yes", "")).score == 6.6


@pytest.mark.parametrize("lang", ["en", "vi"])
@pytest.mark.parametrize(
    ("command", "full_score"),
    [
        (["build", "generated.md", "--versions", "1"], 5),
        (["generate", "id3,bayes", "--like", "golf-en", "--rows", "8"], 10),
    ],
)
def test_filled_sheet_scores_full_marks(command, full_score, lang):
    assert (
        run_cli(*command, "--answer-sheet", "--lang", lang, "-o", "set", "--format", "md").status
        == 0
    )
    key = Path("set/01.answers.txt").read_text(encoding="utf-8")
    heading = "# Câu" if lang == "vi" else "# Question"
    key = key.replace("# id3", f"{heading} 1").replace("# bayes", f"{heading} 2")
    sheet_lines = Path("set/01.sheet.txt").read_text(encoding="utf-8").splitlines()
    filled_lines = map(str.__add__, sheet_lines, fill_sheet(sheet_lines, key), strict=True)
    Path("01.txt").write_text("\n".join(filled_lines), encoding="utf-8")
    word = docx.Document("set/01.sheet.docx")
    additions = fill_sheet([paragraph.text for paragraph in word.paragraphs], key)
    for paragraph, addition in zip(word.paragraphs, additions, strict=True):
        value, *new_lines = addition.split("\n")
        paragraph.add_run(value)
        for line in new_lines:
            paragraph.insert_paragraph_before(line)
    word.save("01.docx")
    for name in ("01.txt", "01.docx"):
        (report,) = tracer.check_set("set", name).papers
        assert (report.score, report.is_provisional) == (full_score, False)


@pytest.mark.parametrize("lang", ["en", "vi"])
def test_patterns_filled_in_after_their_comment_sign_are_marked(lang):
    build_set("given.md", "--versions", "1", "--answer-sheet", "--lang", lang)
    sheet = Path("set/01.sheet.txt").read_text(encoding="utf-8")
    pattern = "# IF … AND … THEN Play=…"
    rules = "# IF Outlook=Overcast THEN Play=Yes\n# IF Outlook=Rain AND Wind=Weak THEN Play=Yes"
    report = mark_text("01.txt", sheet.replace(pattern, f"{pattern}\n{rules}"))
    assert float(report.parts[1].score) == 0.8  # Two of five rules, in a part of 2 points.
    assert not any(line.is_fault for line in report.lines)


QUESTION = "## Question 1 (1 point)\n"
SOLVE, ASK = make_block("solve id3 golf.csv"), make_block("ask Rules")


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (f"## Question 1\n{SOLVE}{ASK}", 1, "Question 1 has no points"),
        (
            f"## Question 1 (3 points)\na) (1 point)\nb) (1.5 points)\n{SOLVE}{ASK}",
            1,
            "add up to 2.5",
        ),
        (f"## Question 1\na) (1 point) x\nb) y\n{SOLVE}{ASK}", 3, "1b has no points"),
        (
            f"## Question 1\na) (1 point) x\na) (1 point) y\n{SOLVE}{ASK}",
            3,
            "already a question 1a",
        ),
        (f"{QUESTION}## Question 1 (1 point)\n{SOLVE}{ASK}", 2, "already a question 1"),
        (f"{QUESTION}\n1. (0.5 points) x\n2. (0.5 points) y\n\n{SOLVE}{ASK}", 3, "never awarded"),
        (f"## Question 1\na) (1 point) x b) (1 point) y\n{SOLVE}{ASK}", 2, "“b) (1 point)”"),
        (f"## Question 1 (0 points)\n{SOLVE}{ASK}", 1, "above 0"),
        (f"{SOLVE}{ASK}## Question 1 (1 point)", 4, "in no question"),
        (f"## Question 1\n{SOLVE}{ASK}a) (1 point) x", 5, "after the part"),
        (f"{QUESTION}{SOLVE}{ASK}{ASK}", 8, "already has an ask block"),
        (f"{QUESTION}{ASK}", 2, "No table"),
        (f"{QUESTION}{make_block('solve id3 golf.csv --show tree')}{ASK}", 5, "No table"),
        (f"{QUESTION}{SOLVE}{make_block('ask bayes')}", 5, "solve bayes"),
        (f"{QUESTION}{make_block('solve id3,ila golf.csv')}{ASK}", 5, "ask id3"),
        (f"{QUESTION}{SOLVE}{make_block('ask Gian')}", 5, "Gain"),
        (f"{QUESTION}{SOLVE}{make_block('ask Gain(*)')}", 5, "Gain(*)"),
        (f"{QUESTION}{SOLVE}::: answer\n{ASK}:::", 6, "for the teacher"),
        (f"{QUESTION}{SOLVE}{ASK}It is {{{{ Split(S) }}}}.", 8, "answer"),
        (f"{QUESTION}{make_block('solve id3 golf.csv --classify golf.csv')}{ASK}", 5, "--classify"),
    ],
)
def test_source_error_names_its_line(text, line, cause):
    result = run_cli("build", save_exam(text), "--versions", "1", "-o", "set")
    assert result.status == 2 and not Path("set").exists()
    assert f"exam.md, line {line}: " in result.err and cause in result.err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("given.md --versions 2", "-o"),
        ("given.md --versions 0 -o set", "--versions"),
        ("given.md --versions 2 --students golf.csv -o set", "either"),
        ("given.md --versions 2 --edition teacher -o set", "--edition"),
        ("given.md --answer-sheet", "--versions"),
        ("ila --seed 2", "no ask block"),
        ("logo.svg --versions 2 -o set", "no questions"),
    ],
)
def test_invalid_options_are_rejected(arguments, cause):
    result = run_cli("build", *arguments.split())
    assert result.status == 2 and cause in result.err and not Path("set").exists()


@pytest.mark.parametrize(
    ("question", "part"),
    [
        ("## Câu 1 (1,5 điểm)", "a) (1,5 điểm) Tính."),
        ("**Câu 1. (1,5đ)** Cho bảng.", "**a)** Tính. *(1,5 đ)*"),
        ("## Câu 1", "a) Cho bảng.\n\nTính. (1,5 điểm)"),
        ("### Bài 1:", "(a) [1.5 marks] Tính."),
        ("# CÂU 1 (1 điểm)\n\n# CÂU 02", "a. **(1.5 điểm)** Tính."),
        ("Question 1\n---", "### a/ Tính (1,5 điểm)"),
    ],
)
def test_labels_and_points_are_read_as_lecturers_type_them(question, part):
    manifest = build_set(save_exam(f"{question}\n\n{SOLVE}{part}\n{ASK}"), "--versions", "1")
    (spec,) = manifest["questions"][-1]["parts"]
    assert (spec["label"], spec["points"], spec["ask"]) == ("a", 1.5, ["Rules"])


def test_every_page_names_its_version():
    version = tracer.build_exam("given.md", 2)[1]
    pdf = pypdfium2.PdfDocument(write_document(version.build_scheme(), "pdf"))
    assert len(pdf) > 1
    assert all("Version: 02 ·" in page.get_textpage().get_text_range() for page in pdf)
    footer = docx.Document(io.BytesIO(version.render("docx"))).sections[0].footer
    assert "Version: 02" in footer.paragraphs[0].text

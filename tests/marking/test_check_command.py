"""`tracer check`: reports, hints, directories of submissions and limits; and `--format blank`."""

import csv
import json
from pathlib import Path

import pytest

import tracer
from tests.helpers.support import SPECIAL_CHARACTER_CELLS, run_cli
from tracer.readers.sources import Upload

WRONG = "Bài 1\nEntropy(S) = 0.652\nGain(S, Gió) = 0.048\nSplit(S) = Gió\nGian(S) = 1\n"


@pytest.fixture(autouse=True)
def temporary_working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run_check(text, *arguments):
    Path("work.txt").write_bytes(text if isinstance(text, bytes) else text.encode())
    return run_cli("check", "id3", "golf", "work.txt", *arguments)


def test_report_lists_first_mistake_then_lines_then_missing_steps():
    status, out, _ = run_check(WRONG)
    marks = [
        "The first mistake",
        "Line 2",
        "natural logarithm",
        "0.940",
        "passed over",
    ]
    places = [out.index(mark) for mark in (*marks, "steps weren't")]
    assert (status, places) == (1, sorted(places))
    assert run_check("Entropy(S) = 0.94").status == 0


@pytest.mark.parametrize("lang", ["en", "vi"])
@pytest.mark.parametrize("format", ["text", "md", "html", "tex", "docx", "pdf", "json", "csv"])
def test_report_renders_in_every_format(format, lang):
    content = tracer.check("id3", "golf", text=WRONG, lang=lang).render(format)
    if format in ("docx", "pdf"):
        assert content.startswith((b"PK", b"%PDF"))
    else:
        text = content if isinstance(content, str) else content.decode()
        assert {"en": "natural logarithm", "vi": "logarit tự nhiên"}[lang] in text


@pytest.mark.parametrize("format", ["text", "json", "csv"])
def test_hint_reveals_no_correct_value(format):
    run_check(WRONG, "--hint", "--format", format, "-o", "out")
    out = Path("out").read_text(encoding="utf-8")
    assert "natural logarithm" in out
    assert not any(secret in out for secret in ("0.94", "S[Quang cảnh=Nắng, ", "THEN", "be Quang"))


def test_json_report_has_expected_fields():
    data = json.loads(run_check(WRONG, "--format", "json").out)
    verdicts = [line["verdict"] for line in data["lines"]]
    assert verdicts == ["prose", "wrong", "right", "wrong", "unread"]
    assert (data["first_mistake"], data["lines"][1]["expected"]) == (2, "0.940")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no answer"),
        ("Em không biết làm.\nEntropy(S) = \n", "no answer"),
        ("Gian(S, Gió) = 0.3", "Gain(S, Gió)"),
        ("Entropy(S) = 9^9^9", "limit"),
        ("Entropy(S) = 1e999999999", "limit"),
        ("Entropy(S) = " + "(" * 10_000 + "1" + ")" * 10_000, "limit"),
        ("Entropy(S) = " + "(" * 4_000 + "1" + ")" * 4_000, "nested"),
        ("Entropy(S) = " + "-" * 4_000 + "1", "operations"),
        ("x\n" * 3_000, "limit"),
        ("1" * 5_000_001, "limit"),
        (b"%PDF-1.7", "PDF is damaged"),
    ],
    ids=lambda value: repr(value[:24]),
)
def test_invalid_submission_gives_one_line_error(text, message):
    status, out, err = run_check(text)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err


@pytest.mark.parametrize("ask", ["Gian", "Gain=-1", "Gain=0", "Gain(S, Gioo)"])
def test_a_bad_scheme_is_refused(ask):
    assert run_check(WRONG, "--ask", ask).status == 2


def test_submission_encodings_and_formats_are_read():
    import io

    import docx

    text = "Gain(S, Độ ẩm) = 0,151\r\nNếu Quang cảnh = Âm u thì Chơi = Có\r\n"
    document, word = docx.Document(), io.BytesIO()
    for line in text.splitlines():
        document.add_paragraph(line)
    document.save(word)
    for content in (text.encode("utf-8-sig"), text.encode("utf-16"), word.getvalue()):
        report = tracer.check("id3", "golf", Upload("paper", content))
        assert [line.verdict for line in report.lines] == ["right", "right"]


def test_pasted_text_is_never_a_path():
    Path("key.txt").write_text("Entropy(S) = 0.94")
    with pytest.raises(tracer.TracerError, match="no answer"):
        tracer.check("id3", "golf", text="key.txt")


def test_directory_of_submissions_is_marked():
    papers = {
        "Nguyễn An.txt": tracer.solve("id3", "golf").render("answers"),
        "=1+1.txt": "@Entropy(S) = 0.652",
        "Bình.txt": "Entropy(S_Mưa) = 0.673",
        "empty.txt": "",
        ".DS_Store": "",
    }
    Path("class").mkdir()
    for name, text in papers.items():
        Path("class", name).write_text(text, encoding="utf-8")
    for _ in range(2):  # The second time, the CSV is in the directory.
        status, out, _ = run_cli("check", "id3", "golf", "class", "--report", "class/marks.csv")
        content = Path("class/marks.csv").read_bytes()
        _, *rows = csv.reader(content.decode("utf-8-sig").splitlines())
        assert (status, content[:3]) == (1, b"\xef\xbb\xbf")
        assert [[row[1], row[3]] for row in rows] == [
            ["'=1+1.txt", "0"], ["Bình.txt", "0"], ["Nguyễn An", "10"], ["empty.txt", ""],
        ]  # fmt: skip
        assert "natural logarithm" in out.partition("commonest")[2]
    common = json.loads(run_cli("check", "id3", "golf", "class", "--format", "json").out)
    assert common["commonest"][0]["papers"] == 2
    assert run_cli("check", "id3", "golf", "class", "--report", "class/Bình.txt").status == 2
    assert Path("class/Bình.txt").read_text(encoding="utf-8") == papers["Bình.txt"]


def test_blank_sheet_reveals_no_decision():
    sheet = run_cli("solve", "id3", "golf", "--format", "blank").out
    other = run_cli("solve", "id3", "golf", "--format", "blank", "--choose", "Split(S) = Gió").out
    assert sheet == other
    assert "Gain(S, Gió) = \n" in sheet
    assert "Split(S) = \n" in sheet
    rules = run_cli("solve", "ila", "golf", "--format", "blank").out
    assert "R1" in rules
    assert "R2" not in rules
    assert "Âm u" not in rules


@pytest.mark.parametrize("algorithm", ["id3", "ila", "bayes"])
def test_the_key_of_a_table_of_awkward_cells_is_read_back(algorithm):
    cells = [
        *SPECIAL_CHARACTER_CELLS,
        "có và không",
        "a in b",
        "if x",
        "1,5",
        "“q",
        "a → b",
        "2: 3",
        "S",
    ]
    rows = [[cell, cells[n // 2], cells[-1 - n % 3]] for n, cell in enumerate(cells * 2)]
    table = [["a=b", "nếu (thì)", "y|z"], *rows]
    key = tracer.solve(algorithm, table).render("answers")
    report = tracer.check(algorithm, table, text=key)
    assert [line.text for line in report.lines if line.verdict != "right"] == []
    assert report.score == 10

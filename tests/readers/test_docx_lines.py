"""A student's Word file as lines of text."""

import contextlib
import io
import subprocess
import zipfile
from pathlib import Path

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given
from hypothesis import strategies as st

from tests.document.sample_documents import SPECIAL_TEXTS, make_document, make_paragraph
from tests.helpers.support import require_executable, run_cli
from tracer.document.writers.docx import write_docx
from tracer.errors import TracerError
from tracer.readers.docx.package import MAX_PART_BYTES
from tracer.readers.docx.submission import read_docx

SMALL_DOCUMENT = write_docx(make_document(make_paragraph("Gain(S, Gió) = 0.048")))


def read_lines(content):
    return [block.text for block in read_docx(content).blocks]


def save_document(word_document):
    content = io.BytesIO()
    word_document.save(content)
    return content.getvalue()


def build_document(xml):
    word = docx.Document()
    word.element.body[:] = parse_xml(f"<w:body {nsdecls('w', 'm')}>{xml}</w:body>")
    return save_document(word)


def build_run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def convert_with_pandoc(markdown):
    """Return a Word file whose equations pandoc converted from `markdown`."""
    build_content = [require_executable("pandoc"), "-f", "markdown-smart", "-t", "docx", "-o", "-"]
    return subprocess.check_output(build_content, input=markdown.encode())


def test_automatic_part_letters_are_read_and_restart():
    content = convert_with_pandoc(
        "a) One\nb) Two\n\nText\n\na) Three\n\nText\n\nc) Four\n\nText\n\n1. Five"
    )
    items = [block for block in read_docx(content).blocks if block.kind == "item"]
    assert [block.list_marker + block.text for block in items] == [
        "a) One", "b) Two", "a) Three", "c) Four", "Five",
    ]  # fmt: skip


def test_automatic_question_numbers_restart_their_parts():
    word = docx.Document()
    numbering = word.part.numbering_part.element
    levels = "".join(
        f'<w:lvl w:ilvl="{index}"><w:start w:val="1"/><w:numFmt w:val="{number_format}"/>'
        f'<w:lvlText w:val="{template}"/></w:lvl>'
        for index, number_format, template in ((0, "decimal", "Câu %1:"), (1, "lowerLetter", "%2."))
    )
    xml = f'<w:abstractNum {nsdecls("w")} w:abstractNumId="90">{levels}</w:abstractNum>'
    numbering.insert(0, parse_xml(xml))
    instance_id = numbering.add_num(90).numId
    for level, text in ((0, ""), (1, "One"), (1, "Two"), (0, "Bayes"), (1, "Three")):
        properties = word.add_paragraph(text)._p.get_or_add_pPr().get_or_add_numPr()
        properties.get_or_add_ilvl().val, properties.get_or_add_numId().val = level, instance_id
    lines = [block.list_marker + block.text for block in read_docx(save_document(word)).blocks]
    assert lines == ["Câu 1.", "a) One", "b) Two", "Câu 2. Bayes", "a) Three"]


def test_equations_are_read_in_linear_notation():
    cases = {
        r"-\frac{9}{14}\log_2\frac{9}{14}": "−(9/14)log_{2}(9/14)",
        r"\frac{9}{14}\log_2\left(\frac{9}{14}\right)": "(9/14)log_{2}(9/14)",
        r"\log_2 3": "log_{2}3",
        r"P(\text{Có})=\frac{9}{14}": "P(Có)=(9/14)",
        r"S_{\text{Nắng}}": "S_{Nắng}",
        r"S_{\text{Trung bình}}": "S_{Trung bình}",
        r"\frac{2+1}{9+3}": "((2+1)/(9+3))",
        r"\frac{1}{2\sqrt{3}}": "(1/(2 sqrt(3)))",
        r"\frac{1}{\frac{2}{3}}": "(1/(2/3))",
        r"1/\frac{2}{3}": "1/(2/3)",
        r"1-\left(\frac{9}{14}\right)^2": "1−(9/14)^(2)",
        r"{\frac{9}{14}}^2": "(9/14)^(2)",
        r"1.2\times10^{-9}": "1.2×10^(−9)",
        r"2^{3}4": "2^(3)4",
        r"\sqrt[3]{8}": "(8)^(1/3)",
        r"\left|1-3\right|": "|1−3|",
        r"X_1": "X_{1}",
    }
    assert read_lines(convert_with_pandoc("\n\n".join(f"$${tex}$$" for tex in cases))) == list(
        cases.values()
    )


@pytest.mark.parametrize(
    ("xml", "expected"),
    [
        (build_run("a") + "<w:r><w:br/><w:t>b</w:t><w:tab/><w:t>c</w:t></w:r>", ["a", "b  c"]),
        (
            build_run("0.") + f"<w:del>{build_run('5')}</w:del><w:ins>{build_run('9')}</w:ins>",
            ["0.9"],
        ),
        (f"<w:moveFrom>{build_run('a')}</w:moveFrom><w:moveTo>{build_run('b')}</w:moveTo>", ["b"]),
        (
            build_run("1", "<w:strike/>")
            + build_run("2", "<w:vanish/>")
            + build_run("3", '<w:strike w:val="0"/>'),
            ["3"],
        ),
        (
            build_run("2") + '<w:r><w:sym w:font="Symbol" w:char="F0B4"/></w:r>' + build_run("3"),
            ["2×3"],
        ),
        (build_run("x = ") + "<w:r><w:object/></w:r>", ["x = \ufffc"]),
        ("<w:r><w:instrText>PAGE</w:instrText></w:r>" + build_run("Gio\u0301\u00a0"), ["Gió"]),
        ("<m:oMath><m:r><m:t>𝐺𝑎𝑖𝑛\u2061(𝑆)</m:t></m:r></m:oMath>", ["Gain(S)"]),
        (
            "<m:oMath><m:eqArr><m:e><m:r><m:t>x&amp;=1+1</m:t></m:r></m:e>"
            "<m:e><m:r><m:t>&amp;=2</m:t></m:r></m:e></m:eqArr></m:oMath>",
            ["x=1+1", "=2"],
        ),
        (
            "<m:oMath><m:r><m:t>P</m:t></m:r><m:d><m:e><m:r><m:t>a</m:t></m:r></m:e>"
            "<m:e><m:r><m:t>c</m:t></m:r></m:e></m:d></m:oMath>",
            ["P(a|c)"],
        ),
        (
            "<m:oMath><m:f><m:fPr><m:ctrlPr><w:del/></m:ctrlPr></m:fPr><m:num/><m:den/></m:f>"
            "<m:r><m:t>1</m:t></m:r></m:oMath>",
            ["1"],
        ),
    ],
)
def test_a_paragraph_reads_as_word_shows_it(xml, expected):
    assert read_lines(build_document(f"<w:p>{xml}</w:p>")) == expected


def test_font_subscripts_and_superscripts_are_read():
    word = docx.Document()
    paragraph = word.add_paragraph()
    for text in ["S", "_Nắ", "_ng", " + log", "_2", "3 + 2", "^2"]:
        font = paragraph.add_run(text.lstrip("_^")).font
        if text[0] in "_^":
            setattr(font, "subscript" if text[0] == "_" else "superscript", True)
    assert read_lines(save_document(word)) == ["S_{Nắng} + log_{2}3 + 2^(2)"]


def test_table_rows_are_read_in_order():
    word = docx.Document()
    word.add_paragraph("before")
    cells = [cell for row in word.add_table(2, 2).rows for cell in row.cells]
    for cell, text in zip(cells, ["a", "b", "Entropy(S) =", "0.940"], strict=True):
        cell.text = text
    word.add_paragraph("after")
    assert read_lines(save_document(word)) == ["before", "a | b", "Entropy(S) = | 0.940", "after"]


def test_tracked_deletions_remove_rows_and_join_paragraphs():
    row = f"<w:tr><w:trPr><w:del/></w:trPr><w:tc><w:p>{build_run('x')}</w:p></w:tc></w:tr>"
    joined = f"<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{build_run('0.')}</w:p>"
    joined += f"<w:p>{build_run('5')}</w:p>"
    assert read_lines(build_document(f"<w:tbl>{row}</w:tbl>{joined}")) == ["0.5"]


def test_special_characters_round_trip():
    # A submission's list markers and TeX commands are markup.
    texts = [text for text in SPECIAL_TEXTS if text not in ("1. a", r"\input{x}")]
    assert read_lines(write_docx(make_document(*map(make_paragraph, texts))))[2:] == texts


@pytest.mark.parametrize(("gain", "status"), [("0.246", 0), ("0.346", 1)])
def test_a_blank_sheet_filled_in_with_word_is_marked(gain, status):
    run_cli("solve", "id3", "golf", "--lang", "vi", "--format", "blank", "-o", "blank.docx")
    word = docx.Document("blank.docx")
    lines = {paragraph.text.strip(): paragraph for paragraph in word.paragraphs}
    derivation = r"$-\frac{9}{14}\log_2\frac{9}{14}-\frac{5}{14}\log_2\frac{5}{14}=0.940$"
    (equation,) = docx.Document(io.BytesIO(convert_with_pandoc(derivation))).element.xpath(
        "//m:oMath"
    )
    lines["Entropy(S) ="]._p.append(equation)
    lines["Gain(S, Quang cảnh) ="].add_run(gain)
    lines["Split(S) ="].add_run("Quang cảnh")
    word.save("work.docx")
    result = run_cli("check", "id3", "golf", "work.docx", "--format", "md")
    assert result.status == status
    assert f"{3 - status} right" in result.out


@pytest.mark.parametrize(("share", "status"), [(2, 0), (4, 1)])
def test_derivation_in_equation_editor_is_marked(share, status):
    derivation = rf"""
$$Entropy(S_{{\text{{Nắng}}}}) = -\frac{{{share}}}{{5}}\log_2\frac{{2}}{{5}}
  - \frac{{3}}{{5}}\log_2\left(\frac{{3}}{{5}}\right)$$

$$\approx 0.971$$

Entropy(S~Mưa~) = 0.971
"""
    Path("work.docx").write_bytes(convert_with_pandoc(derivation))
    result = run_cli("check", "id3", "golf", "work.docx", "--format", "md")
    assert result.status == status
    assert f"{2 - status} right" in result.out


def replace_body(xml):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as package:
        package.writestr(
            "_rels/.rels", zipfile.ZipFile(io.BytesIO(SMALL_DOCUMENT)).read("_rels/.rels")
        )
        package.writestr("word/document.xml", xml)
    return content.getvalue()


@pytest.mark.parametrize(
    ("build_content", "key"),
    [
        (lambda: b"", "damaged"),
        (lambda: SMALL_DOCUMENT[:-40], "damaged"),
        (lambda: b"\xd0\xcf\x11\xe0" + bytes(600), "old_or_locked"),
        (lambda: replace_body("<workbook/>"), "damaged"),
        (lambda: replace_body("<document><body>"), "damaged"),
        (lambda: replace_body("<!DOCTYPE document><document><body/></document>"), "damaged"),
        (lambda: replace_body(f"<d><body>{'<p>' * 5000}{'</p>' * 5000}</body></d>"), "damaged"),
        (lambda: replace_body(" " * (MAX_PART_BYTES + 1)), "too_large"),
    ],
)
def test_unreadable_file_error_names_cause(build_content, key):
    with pytest.raises(TracerError) as caught:
        read_lines(build_content())
    assert caught.value.key == f"word.{key}"


@given(st.integers(0, len(SMALL_DOCUMENT) - 1), st.integers(0, 255))
def test_corrupt_byte_gives_same_lines_or_error(index, byte):
    with contextlib.suppress(TracerError):
        assert read_lines(
            SMALL_DOCUMENT[:index] + bytes([byte]) + SMALL_DOCUMENT[index + 1 :]
        ) == read_lines(SMALL_DOCUMENT)

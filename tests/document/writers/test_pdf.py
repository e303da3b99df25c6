"""Tests of the PDF and slides writers, whose output is read with Poppler."""

import os
import re
import subprocess
import sys
import unicodedata
from html import unescape
from typing import NamedTuple

import pytest
import typst

from tests.document import document_fixtures
from tests.document.document_fixtures import make_document, make_paragraph
from tests.helpers.support import ROOT, require_executable, run_cli
from tracer import build, solve
from tracer.document.blocks import (
    AnswerSpace,
    Block,
    Equation,
    Figure,
    Heading,
    PageBreak,
    Paragraph,
    Step,
    Styled,
    Verbatim,
    make_strong,
    walk_blocks,
)
from tracer.document.figures import typst_compiler
from tracer.document.math import nodes
from tracer.document.writers import write_document
from tracer.errors import TracerError

parametrize_pdf_formats = pytest.mark.parametrize("format", ["pdf", "slides"])


class Word(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float
    text: str


def run_poppler(program, pdf, *options, output_args=()):
    argv = [require_executable(program), *options, "-", *output_args]
    return subprocess.run(argv, input=pdf, capture_output=True, check=True).stdout


def read_pages(pdf):
    text = run_poppler("pdftotext", pdf, "-raw", output_args=["-"]).decode()
    return [" ".join(unicodedata.normalize("NFKC", page).split()) for page in text.split("\f")[:-1]]


def read_words(pdf):
    matches = re.findall(
        r'<word xMin="(.*?)" yMin="(.*?)" xMax="(.*?)" yMax="(.*?)">(.*?)<',
        run_poppler("pdftotext", pdf, "-bbox", output_args=["-"]).decode(),
    )
    return [Word(*map(float, box), unescape(text)) for *box, text in matches]


def read_bookmarks(pdf, directory):
    (directory / "in.pdf").write_bytes(pdf)
    argv = [require_executable("pdftohtml"), "-xml", "-i", "-stdout", directory / "in.pdf"]
    xml = subprocess.run(argv, capture_output=True, check=True).stdout.decode()
    return {title: int(page) for page, title in re.findall(r'<item page="(\d+)">(.*?)<', xml)}


@pytest.fixture(scope="module")
def golf():
    solution = solve("id3", "golf", lang="vi")
    return {format: solution.render(format) for format in ("pdf", "slides")}


def test_pdf_is_a4_with_page_numbers_and_selectable_text(golf):
    assert "(A4)" in run_poppler("pdfinfo", golf["pdf"]).decode()
    text = read_pages(golf["pdf"])
    assert all(page.endswith(f"{number} / {len(text)}") for number, page in enumerate(text, 1))
    for expected in ("0.940", "0.246", "0.029", "0.151", "0.048", "Quang cảnh"):
        assert expected in " ".join(text)


@parametrize_pdf_formats
def test_bookmarks_point_to_their_headings(format, golf, tmp_path):
    bookmarks, text = read_bookmarks(golf[format], tmp_path), read_pages(golf[format])
    assert {"Đề bài", "Cây quyết định", "Tập luật"} <= set(bookmarks)
    assert all(title in text[page - 1] for title, page in bookmarks.items())


@parametrize_pdf_formats
def test_output_is_deterministic_across_processes(format, golf):
    argv = [sys.executable, "-m", "tracer", "solve", "id3", "golf", "--lang=vi", "--format", format]
    environment = os.environ | {"PYTHONHASHSEED": "7", "TZ": "Asia/Ho_Chi_Minh"}
    assert (
        subprocess.run(argv, cwd=ROOT, env=environment, capture_output=True).stdout == golf[format]
    )


@parametrize_pdf_formats
def test_every_block_and_math_node_type_is_rendered(format):
    fixture = document_fixtures.make_full_document()
    assert {type(block) for block in walk_blocks(fixture.blocks)} == set(Block.__subclasses__())
    node_types = {
        type(node) for formula in document_fixtures.FORMULAS for node in nodes.walk_nodes(formula)
    }
    assert node_types == {
        node_type
        for node_type in nodes.Math.__subclasses__()
        if node_type.__module__ == nodes.__name__
    }
    pdf = write_document(fixture, format)
    text = " ".join(read_pages(pdf))
    for expected in ("a subtitle", "strong emphasis code struck good bad quiet", "7. inner",
                     "indented #twice", "bad note", "∑", "√", "nếu x > 0", "(an aside)",
                     "tree caption", "leafn1x", "table caption", "hộp"):  # fmt: skip
        assert expected in text
    assert b"https://example.org/a" in run_poppler("pdfinfo", pdf, "-url")


@parametrize_pdf_formats
def test_unknown_node_type_raises_type_error(format):
    for block in (Block(), Paragraph((3.5,)), Equation(nodes.Math())):
        with pytest.raises(TypeError):
            write_document(make_document(block), format)


@parametrize_pdf_formats
def test_text_is_never_parsed_as_typst(format):
    texts, fixture = document_fixtures.make_special_text_document()
    output = " ".join(read_pages(write_document(fixture, format)))
    assert [text for text in texts if output.count(text) < 5] == []


@pytest.mark.parametrize(("format", "width", "height"), [("pdf", 595, 842), ("slides", 960, 540)])
def test_oversized_content_is_complete_legible_and_within_margins(format, width, height):
    words = read_words(write_document(document_fixtures.make_oversized_document(), format))
    assert [
        word for word in words if word.left < 28 or word.right > width - 28 or word.bottom > height
    ] == []
    text = "".join(word.text for word in words)
    assert text.count("W") == 150
    expected = ["3901", "5069", "under", "final", "r3c24x", "long70c1x", "wordy2c2x", "leafn118x"]
    expected += [f"leaf{level}x" for level in range(45)]
    for fragment in expected:
        assert max(word.bottom - word.top for word in words if fragment in word.text) >= 8, fragment


@parametrize_pdf_formats
def test_a_long_table_repeats_its_header(format):
    text = [
        page
        for page in read_pages(
            write_document(make_document(document_fixtures.make_table(2, 120)), format)
        )
        if "c0x" in page
    ]
    assert len(text) > 1
    assert all("head0 head1" in page for page in text)


def test_heading_stays_on_the_page_of_its_content():
    """Start each section one line lower than the previous one, to cross the page boundary."""
    blocks = []
    for number in range(30, 44):
        blocks += [
            PageBreak(),
            *[make_paragraph("filler")] * number,
            Heading(2, (f"section{number}",)),
        ]
        blocks += [
            Heading(3, ("part",)),
            make_paragraph("lead-in:"),
            Equation(nodes.Text(f"body{number}")),
        ]
    text = read_pages(write_document(make_document(*blocks), "pdf"))
    assert 14 < len(text) < 28
    for page in text:
        assert re.findall(r"section(\d+)", page) == re.findall(r"body(\d+)", page)


@parametrize_pdf_formats
def test_vietnamese_avoids_fonts_with_defective_accents(format):
    bold_text = make_strong("ứ", Styled("emphasis", ("ở",)), make_strong("ừ"))
    blocks = (
        Heading(2, (bold_text,)),
        make_paragraph(bold_text, Styled("code", ("ế",))),
        Verbatim("ể"),
    )
    pdf = write_document(
        make_document(*blocks, Figure(document_fixtures.make_tree(2, 1), "")), format
    )
    fonts = run_poppler("pdffonts", pdf).decode()
    assert "LibertinusSerif-Semibold" in fonts
    assert not re.search("LibertinusSerif-Bold|DejaVu", fonts)


def test_bundled_fonts_cover_all_unchecked_characters():
    common_characters = [
        character
        for character in map(chr, range(33, 0x2300))
        if not typst_compiler._UNCOMMON_CHARACTER.match(character)
    ]
    assert (
        typst_compiler._find_missing_character(
            common_characters, typst.Fonts(include_system_fonts=False)
        )
        is None
    )


@pytest.mark.parametrize("name", ["out.pdf", "out.slides.pdf", "out.png"])
def test_error_names_character_without_font(name, tmp_path):
    (tmp_path / "t.csv").write_text("A,y\n\U0010fff0,p\nb,q\n", encoding="utf-8")
    result = run_cli("solve", "id3", tmp_path / "t.csv", "-o", tmp_path / name)
    assert (result.status, result.err.count("\n")) == (2, 1)
    assert "U+10FFF0" in result.err
    assert not (tmp_path / name).exists()


@pytest.mark.parametrize("character", ["晴", "😀"])
def test_other_scripts_fall_back_to_system_fonts(character):
    argv = [require_executable("fc-list"), f":charset={ord(character):x}"]
    if not subprocess.run(argv, capture_output=True, check=True).stdout:
        pytest.skip(f"no font here has {character}")
    blocks = (
        make_paragraph(character),
        Equation(nodes.Text(character)),
        Equation(nodes.Identifier(character)),
    )
    pdf = write_document(
        make_document(*blocks, Figure(document_fixtures.Node(character, "leaf"), "")), "pdf"
    )
    assert read_pages(pdf)[0].count(character) == 4


def test_corrupt_image_raises_tracer_error():
    valid_png = write_document(make_document(Figure(document_fixtures.DRAWING, "")), "png")
    assert len({write_document(make_document(Figure(valid_png, "")), "pdf") for _ in range(2)}) == 1
    for image in (valid_png[:60], b"<svg", b"\xff\xd8 and no more"):
        with pytest.raises(TracerError, match="image can't be read"):
            write_document(make_document(Figure(image, "")), "pdf")


def test_slides_are_16_by_9_with_one_step_each(golf):
    width, height = re.search(
        r"([\d.]+) x ([\d.]+)", run_poppler("pdfinfo", golf["slides"]).decode()
    ).groups()
    assert float(width) / float(height) == pytest.approx(16 / 9)
    steps = solve("id3", "golf").document().blocks
    text = read_pages(golf["slides"])
    assert len(text) == 1 + len(steps) + 2  # The root's two three-way gains take two slides each.
    assert all("14 Mưa Ấm áp Cao Mạnh Không" in page for page in text[1:])
    (wind,) = (page for page in text if "Bước 2" in page and "Thuộc tính Gió" in page)
    assert "= 0.020" in wind


def test_open_node_count_decreases_across_slides(golf):
    trees = (
        page
        for page in read_pages(golf["slides"])
        if re.search("Cây thu được|Cây quyết định", page)
    )
    assert [page.count("?") for page in trees] == [2, 1, 0]


def test_slide_highlights_only_current_rows():
    step = Step("s", "node", (make_paragraph("why"),), (2, 5), document_fixtures.make_table(1, 6))
    pdf = write_document(make_document(step), "slides")
    image = run_poppler("pdftoppm", pdf, "-r", "72", "-f", "2", "-l", "2")
    pixels = image[-960 * 540 * 3 :]
    cells = [word for word in read_words(pdf) if word.text.endswith("c0x")]
    offsets = [
        3 * (round((word.top + word.bottom) / 2) * 960 + round(word.left) - 3) for word in cells
    ]
    is_marked = [pixels[offset : offset + 3] != b"\xff\xff\xff" for offset in offsets]
    assert is_marked == [False, True, False, False, True, False]


def test_sidebar_of_long_table_shows_only_current_rows():
    step = Step(
        "s", "node", (make_paragraph("why"),), (7, 90), document_fixtures.make_table(1, 100)
    )
    assert re.findall(
        r"r(\d+)c0x", read_pages(write_document(make_document(step), "slides"))[1]
    ) == [
        "7",
        "90",
    ]


@parametrize_pdf_formats
def test_level_one_heading_is_styled_as_title(format, tmp_path):
    blocks = (make_paragraph("one"), PageBreak(), Heading(1, ("Second",)), make_paragraph("two"))
    pdf = write_document(make_document(*blocks, title="First"), format)
    words_by_text = {word.text: word for word in reversed(read_words(pdf))}
    assert words_by_text["Second"][:2] == pytest.approx(words_by_text["First"][:2])
    assert words_by_text["Second"].bottom == pytest.approx(words_by_text["First"].bottom)
    assert list(read_bookmarks(pdf, tmp_path)) == ["Second"]


def test_prose_starts_slide_at_each_heading_and_overflows():
    blocks = [Heading(2, ("First",)), Heading(3, ("Part",)), make_paragraph("short")]
    blocks += [Heading(2, ("Second",)), *(make_paragraph(f"line{number}x") for number in range(20))]
    _, first, *remaining = read_pages(write_document(make_document(*blocks), "slides"))
    assert first.startswith("First Part short")
    assert len(remaining) > 1
    assert all(page.startswith("Second") for page in remaining)
    assert re.findall(r"line(\d+)x", " ".join(remaining)) == [str(number) for number in range(20)]


def test_single_equation_steps_with_same_rows_share_a_slide():
    text = read_pages(solve("id3", "golf-en", detail="brief").render("slides"))
    assert [page.count("Gain(") for page in text if "Gain(" in page] == [4, 3, 3]


@pytest.mark.parametrize(
    "arguments",
    [
        'solve id3 buys-computer --exercise --classify "Tuổi=Già"',
        "generate id3 --like golf --rows 14 --seed 1",
    ],
)
def test_exercise_statement_fits_one_slide(arguments, tmp_path):
    lesson = tmp_path / "a.md"
    lesson.write_text(
        f"## One\n\nBuild the tree.\n\n```tracer\n{arguments}\n```\n", encoding="utf-8"
    )
    _, slide = read_pages(build(lesson).render("slides"))
    assert "X1 = " in slide and " 14 " in slide


def test_prose_after_step_restores_outer_heading():
    step = Step("s", "tree", (Heading(3, ("Inner",)), make_paragraph("grown")))
    blocks = (Heading(2, ("Outer",)), step, make_paragraph("after"))
    assert read_pages(write_document(make_document(*blocks), "slides"))[-1].startswith(
        "Outer after"
    )


def test_nested_fraction_uses_slash():
    numerator, denominator = (
        nodes.Fraction(nodes.Numeral(top), nodes.Numeral("13")) for top in ("31", "70")
    )
    nested = make_document(Equation(nodes.Fraction(numerator, denominator)))
    assert "31/13 70/13" in read_pages(write_document(nested, "pdf"))[0]
    assert r"\frac{31{/}13}{70{/}13}" in write_document(nested, "tex")


def test_poppler_reports_no_warnings(golf):
    result = subprocess.run(
        [require_executable("pdfinfo"), "-"], input=golf["pdf"], capture_output=True, check=True
    )
    assert not result.stderr


def test_exercise_task_stays_on_the_page_of_its_table():
    exercise = (Heading(3, ("One",)), make_paragraph("task"), make_paragraph("given"))
    blocks = (AnswerSpace(22), *exercise, document_fixtures.make_table(1, 14))
    first, second = read_pages(write_document(make_document(*blocks), "pdf"))
    assert "One" not in first and second.startswith("One task given")

"""Tests of --template, with the default files of python-pptx and python-docx as templates."""

from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import docx
import pytest
from docx.shared import Cm
from pptx import Presentation

import tracer
from tests.document.sample_documents import make_full_document, make_png
from tests.helpers.decks import open_deck, read_slide_texts
from tests.helpers.support import run_cli
from tracer.document.blocks import Document
from tracer.document.office import build_archive
from tracer.document.writers import write_document
from tracer.errors import TracerError

SOLVE = ("solve", "ila", "golf-en", "--detail", "brief")


@pytest.fixture(autouse=True)
def create_templates(tmp_path, monkeypatch):
    (tmp_path / "course").mkdir()
    monkeypatch.chdir(tmp_path / "course")
    deck = Presentation()
    deck.slides.add_slide(deck.slide_layouts[1]).shapes.title.text = "old slide"
    deck.slides[0].notes_slide.notes_text_frame.text = "old notes"
    deck.save("uni.pptx")
    document = docx.Document()
    document.add_paragraph("old text")
    document.add_picture(BytesIO(make_png(8, 8)))
    section = document.sections[0]
    section.header.paragraphs[0].text = "The University"
    section.left_margin = section.right_margin = Cm(4)
    document.styles["Heading 1"].font.name = "Georgia"
    document.styles["Heading 1"].style_id = "u1"  # As in a Vietnamese Word.
    document.save("uni.docx")


def read_parts(content):
    with ZipFile(BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_deck_takes_the_master_and_none_of_the_slides():
    assert run_cli(*SOLVE, "--template", "uni.pptx", "-o", "a.pptx").status == 0
    content = Path("a.pptx").read_bytes()
    deck = open_deck(content)
    assert deck.slide_width / deck.slide_height == pytest.approx(4 / 3)
    assert [slide.slide_layout.name for slide in deck.slides][:2] == [
        "Title Slide",
        "Title and Content",
    ]
    assert "R5: If Outlook = Rain and Wind = Strong" in " ".join(read_slide_texts(content))
    assert not any(
        b"old slide" in part or b"old notes" in part for part in read_parts(content).values()
    )
    body = deck.slide_layouts[1].placeholders[1]
    for shape in (shape for slide in list(deck.slides)[1:] for shape in slide.shapes):
        if not shape.is_placeholder:
            assert body.left <= shape.left <= body.left + body.width - shape.width + 12700
            assert body.top <= shape.top <= body.top + body.height - shape.height + 12700


def test_word_file_takes_styles_margins_and_header_and_none_of_the_text():
    source = make_full_document()
    content = write_document(Document("T", "vi", source.blocks, templates=("uni.docx",)), "docx")
    document = docx.Document(BytesIO(content))
    section = document.sections[0]
    assert section.header.paragraphs[0].text == "The University"
    heading = next(line for line in document.paragraphs if line.text == "Long")
    assert (heading.style.name, heading.style.font.name) == ("Heading 1", "Georgia")
    text_width = section.page_width - section.left_margin - section.right_margin
    for table in document.tables:
        assert sum(column.width for column in table.columns) <= text_width * 1.01
    parts = read_parts(content).values()
    assert make_png(8, 8) not in parts and not any(b"old text" in part for part in parts)
    assert make_png(60, 40, (200, 30, 90)) in parts
    list_ids = document.part.numbering_part.element.xpath("w:num/@w:numId")
    assert len(list_ids) == len(set(list_ids))
    assert set(document.element.xpath("//w:numId/@w:val")) <= set(list_ids)


def test_deck_that_was_written_here_is_a_template():
    solution = tracer.solve("bayes", "golf-en", detail="brief")
    solution.save("own.pptx")
    content = solution.render("pptx", template=Path("own.pptx"))
    assert read_slide_texts(content) == read_slide_texts(Path("own.pptx").read_bytes())


def test_potx_file_is_a_template():
    parts = read_parts(Path("uni.pptx").read_bytes())
    parts["[Content_Types].xml"] = parts["[Content_Types].xml"].replace(
        b"presentation.main", b"template.main"
    )
    Path("uni.potx").write_bytes(build_archive(parts))
    content = tracer.solve("ila", "golf", detail="result", template="uni.potx").render("pptx")
    assert len(open_deck(content).slide_layouts) == 11


def test_defaults_hold_a_template_for_each_format():
    Path("tracer.toml").write_text('template = ["uni.pptx", "uni.docx"]')
    Path("a.md").write_text("## One\n\nText.\n")
    for command in (SOLVE, ("build", "a.md")):
        for name in ("a.pptx", "a.docx", "a.html"):
            assert run_cli(*command, "-o", name).status == 0
        assert len(Presentation("a.pptx").slide_layouts) == 11
        assert docx.Document("a.docx").sections[0].header.paragraphs[0].text == "The University"


def test_defaults_and_front_matter_are_confined():
    Path("uni.pptx").rename("../uni.pptx")
    Path("a.md").write_text("---\ntemplate: ../uni.pptx\n---\nText.\n")
    results = [run_cli("build", "a.md", "-o", "a.pptx")]
    Path("tracer.toml").write_text('template = "../uni.pptx"')
    results += [run_cli(*command, "-o", "a.pptx") for command in (SOLVE, ("build", "ila"))]
    assert all(result.status == 2 and "../uni.pptx" in result.err for result in results)
    assert not Path("a.pptx").exists()


@pytest.mark.parametrize(
    ("template", "output", "expected"),
    [
        ("absent.pptx", "a.pptx", "absent.pptx"),
        ("text.pptx", "a.pptx", "--template text.pptx can't be read"),
        ("word.pptx", "a.pptx", "--template word.pptx can't be read"),
        ("broken.docx", "a.docx", "--template broken.docx can't be read"),
        ("blank.pptx", "a.pptx", "no slide layout with a title"),
        ("uni.odp", "a.pptx", "uni.odp is neither"),
        ("uni.docx", "a.pptx", "applies only to docx"),
        ("uni.pptx", "a.pdf", "applies only to pptx"),
        ("uni.pptx", "uni.pptx", "uni.pptx"),
    ],
)
def test_bad_template_is_named_and_nothing_is_written(template, output, expected):
    Path("text.pptx").write_text("text")
    word_file = Path("uni.docx").read_bytes()
    Path("word.pptx").write_bytes(word_file)
    Path("broken.docx").write_bytes(
        build_archive(read_parts(word_file) | {"word/styles.xml": b"<"})
    )
    deck = Presentation()
    for layout in [layout for layout in deck.slide_layouts if layout.name != "Blank"]:
        deck.slide_layouts.remove(layout)
    deck.save("blank.pptx")
    files = {path: path.read_bytes() for path in Path().iterdir()}
    result = run_cli(*SOLVE, "--template", template, "-o", output)
    assert (result.status, result.err.count("\n")) == (2, 1)
    assert expected in result.err
    assert {path: path.read_bytes() for path in Path().iterdir()} == files


def test_render_refuses_a_template_of_another_format():
    with pytest.raises(TracerError, match="applies only to docx"):
        tracer.solve("ila", "golf").render("pptx", template="uni.docx")

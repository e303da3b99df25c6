"""Tests of the PowerPoint writer, whose output is read with python-pptx and LibreOffice."""

import subprocess
from io import BytesIO
from zipfile import ZipFile

import pytest
from PIL import Image
from pptx.enum.shapes import MSO_SHAPE_TYPE, PP_PLACEHOLDER

from tests.document import document_fixtures
from tests.document.document_fixtures import make_document, make_paragraph
from tests.document.writers.test_pdf import read_pages, read_words
from tests.helpers.decks import open_deck, read_slide_texts
from tests.helpers.support import require_executable
from tracer import solve
from tracer.document.blocks import Block, Equation, Figure, List, Paragraph
from tracer.document.math import nodes
from tracer.document.writers import write_document


@pytest.fixture(scope="module")
def golf():
    return solve("id3", "golf-en").render("pptx")


def find_slide(content, title):
    return next(slide for slide in open_deck(content).slides if title in slide.shapes.title.text)


def test_deck_is_16_by_9_with_title_and_body_placeholders(golf):
    deck = open_deck(golf)
    assert deck.slide_width / deck.slide_height == pytest.approx(16 / 9)
    cover, problem, *_ = deck.slides
    assert cover.shapes.title.text == "Building a decision tree with ID3"
    texts = {shape.placeholder_format.type: shape.text for shape in problem.placeholders}
    assert texts[PP_PLACEHOLDER.TITLE] == "Problem"
    assert texts[PP_PLACEHOLDER.OBJECT].startswith("The training set S has 14 examples.")
    assert all(shape.text for slide in deck.slides for shape in slide.placeholders)


def test_native_table_colours_the_counted_values(golf):
    shapes = find_slide(golf, "Attribute Wind").shapes
    table = next(shape.table for shape in shapes if shape.has_table)
    header, *rows = ([*row.cells] for row in table.rows)
    assert [cell.text for cell in rows[13]] == ["14", "Rain", "Mild", "High", "Strong", "No"]
    coloured = {(cell.text, str(cell.fill.fore_color.rgb)) for row in rows for cell in row}
    coloured = {(text, color) for text, color in coloured if color != "FFFFFF"}
    assert sorted(text for text, _ in coloured) == ["No", "Strong", "Weak", "Yes"]
    assert len({color for _, color in coloured}) == 4
    assert header[4].fill.fore_color.rgb != header[3].fill.fore_color.rgb


def test_equation_is_omml_alone_in_its_shape_with_a_picture(golf):
    slide = find_slide(golf, "Step 1. The root")
    ((choice, fallback),) = slide.element.iter("{*}AlternateContent")
    (paragraph,) = choice.iter("{*}p")
    fractions = [["".join(side.itertext()) for side in node] for node in paragraph.iter("{*}f")]
    assert fractions == [["9", "14"], ["9", "14"], ["5", "14"], ["5", "14"]]
    assert "wordprocessingml" not in str({node.tag for node in paragraph.iter()})
    (relation_id,) = next(fallback.iter("{*}blip")).values()
    picture = Image.open(BytesIO(slide.part.related_part(relation_id).blob))
    assert picture.getchannel("A").getbbox()[2] > 0.8 * picture.width


def test_tree_is_shapes_joined_by_attached_connectors(golf):
    shapes = find_slide(golf, "The decision tree").shapes
    (group,) = (shape for shape in shapes if shape.shape_type == MSO_SHAPE_TYPE.GROUP)
    texts = {str(shape.shape_id): shape.text for shape in group.shapes if shape.has_text_frame}
    edges = {
        tuple(texts[end.get("id")] for end in connector.iter("{*}stCxn", "{*}endCxn"))
        for connector in group.element.iter("{*}cxnSp")
    }
    assert {("Outlook", "Sunny"), ("Sunny", "Humidity"), ("Strong", "No")} <= edges


def test_output_is_deterministic(golf):
    assert solve("id3", "golf-en").render("pptx") == golf
    assert {entry.date_time[0] for entry in ZipFile(BytesIO(golf)).infolist()} == {1980}


def test_every_block_type_is_written():
    content = write_document(document_fixtures.make_full_document(), "pptx")
    text = " ".join(read_slide_texts(content))
    for expected in ("a subtitle", "strong emphasis code struck good bad quiet", "inner", "hộp",
                     "indented #twice", "bad note", "nếu x > 0", "(an aside)", "tree caption",
                     "leafn1x", "table caption"):  # fmt: skip
        assert expected in text
    relations = (link for slide in open_deck(content).slides for link in slide.part.rels.values())
    assert "https://example.org/a" in {link.target_ref for link in relations}


def test_unknown_node_type_raises_type_error():
    for block in (Block(), Paragraph((3.5,)), Equation(nodes.Math())):
        with pytest.raises(TypeError):
            write_document(make_document(block), "pptx")


def test_special_text_stays_text():
    texts, document = document_fixtures.make_special_text_document()
    output = " ".join(read_slide_texts(write_document(document, "pptx")))
    assert [text for text in texts if output.count(text) < 5] == []


def test_control_characters_and_characters_without_font_are_written():
    text = "a\x1b\x00\ufffe\U0010fff0z"
    blocks = (
        make_paragraph(text),
        Equation(nodes.Text(text)),
        Figure(document_fixtures.Node(text, "leaf"), text),
    )
    _, slide = read_slide_texts(write_document(make_document(*blocks), "pptx"))
    assert slide.count("\U0010fff0z") == 3


def test_libreoffice_shows_equations_and_numbers_lists_within_the_slide(tmp_path):
    items = tuple((make_paragraph(f"item{index}x " + "word " * 40),) for index in range(1, 13))
    blocks = (Equation(nodes.Fraction(nodes.Numeral("91"), nodes.Numeral("47"))), List(items, 1))
    (tmp_path / "a.pptx").write_bytes(write_document(make_document(*blocks), "pptx"))
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    argv = [require_executable("soffice"), profile, "--headless", "--convert-to", "pdf", "a.pptx"]
    subprocess.run(argv, cwd=tmp_path, capture_output=True, check=True, timeout=200)
    pdf = (tmp_path / "a.pdf").read_bytes()
    text = " ".join(read_pages(pdf))
    assert "91" in text and "47" in text
    assert [index for index in range(1, 13) if f"{index}. item{index}x" not in text] == []
    words = [word for word in read_words(pdf) if word.text == "word"]
    assert len(words) == 480
    assert all(word.right <= 931 and word.bottom <= 514 for word in words)  # The footer.

"""Every algorithm and every bundled lesson gives a legible deck."""

import pytest

import tracer
from tests.helpers import decks
from tests.helpers.exercises import make_exercise
from tests.helpers.support import ROOT
from tracer.algorithms.registry import ALGORITHM_NAMES
from tracer.document.blocks import format_plain_text
from tracer.document.slides.layout import lay_out_slides
from tracer.document.writers import pptx, write_document
from tracer.document.writers.pptx import pictures

LESSON_NAMES = sorted(path.stem for path in (ROOT / "lessons" / "en").glob("*.md"))


@pytest.fixture(autouse=True)
def skip_formula_pictures(monkeypatch):
    """Replace the equations' pictures, which take most of the time; test_pptx.py has them."""
    monkeypatch.setattr(pictures, "_render_formulas", lambda formulas: [b"\x89PNG"] * len(formulas))


def assert_legible_deck(document, monkeypatch):
    slides = list(lay_out_slides(document))
    monkeypatch.setattr(pptx, "lay_out_slides", lambda *_: slides)  # Skip a second layout pass.
    assert decks.find_layout_faults(slides) == []
    assert min(map(decks.find_min_font_size, slides)) >= 14
    deck = decks.open_deck(write_document(document, "pptx"))
    titles = [slide.shapes.title.text for slide in deck.slides]
    assert (len(titles), titles[0]) == (len(slides), document.title)
    for title, slide in zip(titles, slides, strict=True):
        for heading in slide.new_headings[-1:]:
            if all(isinstance(inline, str) for inline in heading.content):
                assert title.endswith(format_plain_text(heading.content))


@pytest.mark.parametrize("name", ALGORITHM_NAMES)
def test_solution_builds_as_legible_deck(name, monkeypatch):
    table, options = make_exercise(name, 0)
    assert_legible_deck(tracer.solve(name, table, **options, lang="vi").document(), monkeypatch)


@pytest.mark.parametrize("name", LESSON_NAMES)
def test_lesson_builds_as_legible_deck(name, monkeypatch):
    assert_legible_deck(tracer.build(name).document(), monkeypatch)

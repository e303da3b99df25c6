"""Every lesson in lessons/ builds in every format. New lessons are discovered automatically."""

import os
import re

import pytest

import tracer
from tests.helpers.support import ROOT, run_cli
from tracer.document import blocks

LESSONS = sorted((ROOT / "lessons").glob("[a-z][a-z]/*.md"))
TABLES = sorted(path.stem for path in (ROOT / "lessons" / "data").glob("*.csv"))
TYPESET_FORMATS = ("docx", "pdf", "slides")
FILE_SIGNATURES = {
    "text": "", "md": "# ", "html": "<!", "tex": "", "docx": b"PK",
    "pdf": b"%PDF", "slides": b"%PDF",
}  # fmt: skip


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_a_lesson_builds_in_every_format(path):
    handout = tracer.build(path.stem, lang=path.parent.name, edition="teacher")
    # Typesetting is slow, so outside CI each lesson tests one such format, round-robin.
    selected_format = TYPESET_FORMATS[LESSONS.index(path) % len(TYPESET_FORMATS)]
    for format, signature in FILE_SIGNATURES.items():
        if format in TYPESET_FORMATS and format != selected_format and not os.environ.get("CI"):
            continue
        content = handout.render(format)
        assert content.startswith(signature) and len(content) > 2000, format
    assert not re.search(r"\{\{(?!\d)", handout.render("text"))  # {{1}, {2}} is a partition.

    teacher, student = handout.document(), handout.document(edition="student")
    assert tracer.build(path).document() == student, "its front matter gives its language"
    if path.stem == "midterm":  # An exam has no answer space, and smaller headings.
        return
    assert any(
        isinstance(block, blocks.AnswerSpace) for block in blocks.walk_blocks(student.blocks)
    )
    assert not any(
        isinstance(block, blocks.AnswerSpace) for block in blocks.walk_blocks(teacher.blocks)
    )
    ids = [block.id for block in teacher.blocks if isinstance(block, blocks.Step)]
    assert len(ids) == len(set(ids))
    levels = [
        block.level
        for block in blocks.walk_blocks(teacher.blocks)
        if isinstance(block, blocks.Heading)
    ]
    assert all(
        level <= previous_level + 1
        for previous_level, level in zip([1, *levels], levels, strict=False)
    )


def test_each_lesson_is_in_both_languages():
    names = {
        lang: {path.stem for path in LESSONS if path.parent.name == lang} for lang in ("en", "vi")
    }
    assert names["en"] == names["vi"] >= {"introduction", "id3", "ila", "bayes"}


def test_each_table_has_attribution():
    credits = (ROOT / "lessons" / "data" / "README.md").read_text(encoding="utf-8")
    assert set(TABLES) <= set(re.findall("`([^`]+)`", credits))


def test_examples_listing_describes_tables_and_lessons():
    listing = run_cli("examples", "--lang", "vi").out
    assert re.search(r"golf +14 dòng: Quang cảnh, Nhiệt độ, Độ ẩm, Gió, Chơi\n", listing)
    assert re.search(r"id3 +Cây quyết định và thuật toán ID3\n", listing)
    assert "README" not in listing


def test_copied_lesson_output_equals_bundled_output(tmp_path):
    assert run_cli("examples", tmp_path).status == 0
    copied = run_cli("build", tmp_path / "bayes.vi.md")
    assert copied.status == 0 and copied.out == run_cli("build", "bayes", "--lang", "vi").out


def test_copied_lesson_reads_copied_tables(tmp_path):
    tracer.examples(tmp_path)
    table = tmp_path / "data" / "golf.csv"
    table.write_text(table.read_text(encoding="utf-8").replace("Mưa", "Bão"), encoding="utf-8")
    assert "Quang cảnh = Bão" in run_cli("build", tmp_path / "ila.vi.md").out

"""The table beside a step shows what the course's slides count there."""

from itertools import combinations

import numpy as np
import pytest

import tracer
from tests.document.document_fixtures import make_five_class_table, make_oversized_document
from tests.helpers import decks
from tests.helpers.support import SLIDES_INSTANCE
from tracer.document.blocks import Table, format_plain_text, walk_blocks
from tracer.document.figures.drawing import PALETTE
from tracer.document.highlights import has_sidebar, list_highlights
from tracer.document.slides.frames import EquationFrame, FigureFrame
from tracer.document.slides.layout import lay_out_slides

# Machado, Oliveira and Fernandes (2009), at severity 1, in linear RGB.
VISION_MATRICES = {
    "typical": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}


def list_steps(algorithm, kind, table="golf", **options):
    steps = tracer.solve(algorithm, table, **options).document().blocks
    return [step for step in steps if step.kind == kind]


def list_marked_rows(step, column_name):
    column = step.data.header.index((column_name,))
    return [highlight.rows for highlight in step.highlights if highlight.column == column]


def test_gain_colours_each_value_within_the_current_rows():
    steps = list_steps("id3", "gain")
    expected = [(1, 2, 8, 9, 11), (3, 7, 12, 13), (4, 5, 6, 10, 14)]
    assert list_marked_rows(steps[0], "Quang cảnh") == expected
    assert list_marked_rows(steps[5], "Độ ẩm") == [(1, 2, 8), (9, 11)]
    assert all(highlight.column for highlight in list_highlights(steps[0]))


def test_threshold_colours_each_side():
    table = [["x", "y"], [1.5, "a"], [9.5, "b"], [2.5, "a"], [7.5, "b"]]
    assert list_marked_rows(list_steps("c45", "gain", table)[0], "x") == [(1, 3), (2, 4)]


def test_bayes_has_sub_tables_and_marks_the_rows_of_each_likelihood():
    (step,) = list_steps("bayes", "sub-tables")
    tables = [block for block in walk_blocks(step.blocks) if isinstance(block, Table)]
    assert [row.number for row in tables[1].rows] == [1, 2, 6, 8, 14]
    (step,) = list_steps("bayes", "classify", classify=SLIDES_INSTANCE)
    names = ("Quang cảnh", "Nhiệt độ", "Độ ẩm", "Gió")
    counts = [tuple(map(len, list_marked_rows(step, name))) for name in names]
    assert counts == [(2, 3), (3, 1), (3, 4), (3, 3)]
    assert [row.number for row in step.data.rows][9:] == [1, 2, 6, 8, 14]


def test_ila_tells_locked_just_locked_and_unlocked_rows_apart():
    step = list_steps("ila", "lock")[1]
    states = {row: format_plain_text(mark.legend) for mark in step.highlights for row in mark.rows}
    assert states == {
        **dict.fromkeys((3, 7, 12, 13), "Locked"),
        **dict.fromkeys((4, 5, 10), "Just locked by R2"),
        **dict.fromkeys((9, 11), "Unlocked"),
    }


def test_abridged_table_is_not_shown_beside_counts_of_hidden_rows():
    steps = list_steps("id3", "node", make_five_class_table(60))
    assert not has_sidebar(steps[0])


def test_long_names_stay_legible_and_oversized_content_stays_within_the_slide():
    for algorithm in ("id3", "ila", "bayes"):
        slides = list(lay_out_slides(tracer.solve(algorithm, make_five_class_table()).document()))
        assert decks.find_layout_faults(slides) == []
        assert min(map(decks.find_min_font_size, slides)) >= 14
    assert decks.find_layout_faults(lay_out_slides(make_oversized_document())) == []


def convert_to_lab(color, matrix):
    channels = np.array(list(bytes.fromhex(color[1:]))) / 255
    linear = np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)
    to_xyz = np.array([[0.434, 0.376, 0.190], [0.213, 0.715, 0.072], [0.018, 0.109, 0.873]])
    x, y, z = np.cbrt(to_xyz @ np.clip(matrix @ linear, 0, 1))
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


@pytest.mark.parametrize("vision", VISION_MATRICES)
@pytest.mark.parametrize("prefix", ["class", "value"])
def test_first_four_tones_differ_in_text_or_fill_for_colour_blind_readers(prefix, vision):
    matrix = np.array(VISION_MATRICES[vision])
    tones = [
        np.array([convert_to_lab(color, matrix) for color in PALETTE[f"{prefix}{index}"]])
        for index in range(4)
    ]
    assert min(np.linalg.norm(a - b, axis=1).max() for a, b in combinations(tones, 2)) >= 15


def test_likelihoods_keep_the_classes_side_by_side():
    slides = list(lay_out_slides(tracer.solve("bayes", "golf", lang="vi").document()))
    for slide in slides[-4:]:
        assert len({frame.x for frame in slide.frames if isinstance(frame, EquationFrame)}) == 2


def test_the_class_column_alone_is_not_shown_beside_the_finished_tree():
    values = ["Married with young children", "Single and living alone", "Divorced long ago"]
    header = [f"Attribute {name} of the loan applicant" for name in "ABC"] + ["Decision"]
    rows = [
        [values[a], values[b], values[(a + b) % 3], "Approve" if a == b else "Refuse"]
        for a in range(3)
        for b in range(2)
    ]
    document = tracer.solve("id3", [header, *rows], show="tree").document()
    frames = [frame for slide in lay_out_slides(document) for frame in slide.frames]
    assert any(isinstance(frame, FigureFrame) for frame in frames)
    assert not any(len(getattr(frame, "column_widths", ())) == 2 for frame in frames)

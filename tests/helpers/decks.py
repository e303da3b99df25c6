"""Readers of PowerPoint files, and checks of the slide layout."""

import re
from io import BytesIO
from itertools import combinations

from lxml import etree
from pptx import Presentation

from tracer.document.figures.drawing import Drawing, Label
from tracer.document.slides.frames import (
    DEFAULT_GEOMETRY,
    EquationFrame,
    FigureFrame,
    PanelFrame,
    TableFrame,
    TextFrame,
    move_frame,
)

_TOLERANCE = 0.6


def open_deck(content):
    return Presentation(BytesIO(content))


def read_slide_texts(content):
    """Return the text of each slide of the .pptx `content`, including tables and equations."""
    paragraphs_by_slide = (slide.element.iter("{*}p") for slide in open_deck(content).slides)
    return [
        re.sub(r"\s+", " ", " ".join(map(_read_paragraph, paragraphs)))
        for paragraphs in paragraphs_by_slide
    ]


def _read_paragraph(paragraph):
    return "".join(
        " " if etree.QName(node).localname == "br" else node.text or ""
        for node in paragraph.iter("{*}t", "{*}br")
    )


def list_frames(slide):
    """Return the frames of `slide`, with the annotations of its equations."""
    annotations = (
        move_frame(frame.annotation, frame.x, frame.y)
        for frame in slide.frames
        if isinstance(frame, EquationFrame) and frame.annotation
    )
    return [*slide.frames, *annotations]


def find_layout_faults(slides, body=DEFAULT_GEOMETRY.body):
    """Return the slide number and a description of each frame outside `body` or over another."""
    faults = []
    for number, slide in enumerate(slides, 1):
        frames = [] if slide.is_cover else list_frames(slide)
        for frame in frames:
            if _measure_overlap(frame, body) < (frame.width - _TOLERANCE, 0) or (
                _measure_overlap(frame, body)[1] < frame.height - _TOLERANCE
            ):
                faults.append((number, f"{type(frame).__name__} overflows"))
        for first, second in combinations(frames, 2):
            is_overlapping = min(_measure_overlap(first, second)) > _TOLERANCE
            if is_overlapping and not isinstance(first, PanelFrame):
                faults.append((number, f"{type(first).__name__} covers {type(second).__name__}"))
    return faults


def _measure_overlap(first, second):
    return (
        min(first.x + first.width, second.x + second.width) - max(first.x, second.x),
        min(first.y + first.height, second.y + second.height) - max(first.y, second.y),
    )


def find_min_font_size(slide):
    sizes = [paragraph.font_size for paragraph in slide.title]
    for frame in list_frames(slide):
        match frame:
            case TextFrame():
                sizes += (paragraph.font_size for paragraph in frame.paragraphs)
            case EquationFrame() | TableFrame():
                sizes.append(frame.font_size)
            case FigureFrame(image=Drawing() as drawing):
                labels = (shape for shape in drawing.shapes if isinstance(shape, Label))
                sizes += (label.size * frame.width / drawing.width for label in labels)
    return round(min(sizes), 1)

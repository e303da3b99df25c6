"""The size of figures on slides."""

from itertools import batched
from math import inf

from msgspec.structs import replace

from tracer.document.blocks import Figure
from tracer.document.figures.drawing import Drawing, Label
from tracer.document.figures.images import read_image_size
from tracer.document.figures.slicing import slice_drawing
from tracer.document.figures.tree import Node
from tracer.document.figures.tree_layout import SMALL_FONT_SIZE, draw_tree
from tracer.document.slides.frames import MIN_FONT_SIZE, FigureFrame
from tracer.document.slides.pagination import Band

_PIXELS_PER_EM = 15
_STRIP_GAP = 24
_MAX_LABEL_GROWTH = 1.15
"""The factor by which a chart's labels may grow. Their estimated widths allow for it."""


def lay_out_figure(
    figure: Figure, max_width: float, max_height: float, font_size: float, gap: float
) -> list[Band]:
    """Return `figure` scaled so that its labels have about `font_size`, or less where it must.

    A tree whose labels would be smaller than `MIN_FONT_SIZE` becomes an outline, in several strips
    if it is too tall. Any other figure shrinks.
    """
    image, min_scale, defect_count = figure.image, 0.0, 0
    if isinstance(image, Node):
        min_scale = MIN_FONT_SIZE / SMALL_FONT_SIZE
        drawing = draw_tree(image, inf)
        if drawing.width * min_scale > max_width:
            drawing, defect_count = draw_tree(image, max_width / min_scale - 2), 1
        image = drawing
    elif isinstance(image, Drawing):
        sizes = [shape.size for shape in image.shapes if isinstance(shape, Label)]
        min_scale = MIN_FONT_SIZE / min(sizes, default=_PIXELS_PER_EM)
    width, height = (
        read_image_size(image) if isinstance(image, bytes) else (image.width, image.height)
    )
    max_scale = max_height / max(height, 1)
    if isinstance(figure.image, Node):
        max_scale = max(max_scale, min_scale)
    scale = min(max(font_size / _PIXELS_PER_EM, min_scale), max_width / max(width, 1), max_scale)
    if isinstance(figure.image, Drawing) and scale < min_scale <= scale * _MAX_LABEL_GROWTH:
        image = _enlarge_labels(figure.image, MIN_FONT_SIZE / scale)
    else:
        defect_count += scale < min_scale - 1e-6
    strips: list[tuple[Drawing | bytes, float]] = [(image, height)]
    if isinstance(image, Drawing) and height * scale > max_height + 0.01:
        strips = [(strip, strip.height) for strip in slice_drawing(image, max_height / scale)]
        defect_count += 1
    width *= scale
    bands = []
    for row in batched(strips, max(1, int(max_width / (width + _STRIP_GAP))), strict=False):
        frames = tuple(
            FigureFrame(
                index * (width + _STRIP_GAP),
                0,
                width,
                min(strip_height * scale, max_height),
                strip,
                figure.alt,
            )
            for index, (strip, strip_height) in enumerate(row)
        )
        row_height = max(frame.height for frame in frames)
        bands.append(Band(frames, frames[-1].x + width, row_height, gap, False, defect_count))
    return bands


def _enlarge_labels(drawing: Drawing, min_size: float) -> Drawing:
    shapes = (
        replace(shape, size=max(shape.size, min_size)) if isinstance(shape, Label) else shape
        for shape in drawing.shapes
    )
    return replace(drawing, shapes=tuple(shapes))

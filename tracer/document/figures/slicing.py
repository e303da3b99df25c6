"""Slicing of drawings that are taller than a page."""

from bisect import bisect_right
from itertools import pairwise

from msgspec.structs import replace

from tracer.document.figures.drawing import Box, Dot, Drawing, Label, Shape, Stroke


def slice_drawing(drawing: Drawing, max_height: float) -> list[Drawing]:
    """Cut `drawing` into horizontal strips of at most `max_height`, from top to bottom.

    Where possible, a cut crosses only strokes, not boxes, dots or labels.
    """
    if drawing.height <= max_height:
        return [drawing]
    extents = [(*_get_vertical_extent(shape), shape) for shape in drawing.shapes]
    gaps, covered_bottom = [0.0], 0.0
    for start, end in sorted(
        (shape_top, shape_bottom)
        for shape_top, shape_bottom, shape in extents
        if not isinstance(shape, Stroke)
    ):
        if start > covered_bottom:
            gaps.append((covered_bottom + start) / 2)
        covered_bottom = max(covered_bottom, end)
    gaps.append(drawing.height)
    strips, top = [], 0.0
    while top < drawing.height:
        bottom = gaps[bisect_right(gaps, top + max_height) - 1]
        if bottom <= top:
            bottom = top + max_height
        shapes = (
            _shift_up(shape, top, bottom)
            for shape_top, shape_bottom, shape in extents
            if shape_top < bottom and shape_bottom > top
        )
        strips.append(Drawing(drawing.width, bottom - top, tuple(shapes)))
        top = bottom
    return strips


def _get_vertical_extent(shape: Shape) -> tuple[float, float]:
    match shape:
        case Box():
            return shape.y - 1, shape.y + shape.height + 1
        case Dot():
            return shape.y - shape.radius - 1, shape.y + shape.radius + 1
        case Label():
            return shape.y - shape.size, shape.y + shape.size / 3
        case Stroke():
            return min(y for _, y in shape.points), max(y for _, y in shape.points)


def _shift_up(shape: Shape, top: float, bottom: float) -> Shape:
    """Return `shape` in the coordinates of the strip from `top` to `bottom`, clipping a stroke."""
    if not isinstance(shape, Stroke):
        return replace(shape, y=shape.y - top)
    points: list[tuple[float, float]] = []
    for (x1, y1), (x2, y2) in pairwise(shape.points):
        if max(y1, y2) < top or min(y1, y2) > bottom:
            continue
        for x, y in ((x1, y1), (x2, y2)):
            clipped_y = min(max(y, top), bottom)
            shift = (x2 - x1) * (clipped_y - y) / (y2 - y1) if clipped_y != y else 0
            if (point := (x + shift, clipped_y - top)) not in points[-1:]:
                points.append(point)
    return replace(shape, points=tuple(points))

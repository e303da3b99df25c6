"""Drawings as groups of PowerPoint shapes, with connectors attached to the boxes that they join."""

from collections.abc import Sequence
from itertools import pairwise

from tracer.document.figures.drawing import (
    PALETTE,
    Box,
    Dot,
    Drawing,
    Label,
    Stroke,
    estimate_text_width,
)
from tracer.document.slides.frames import FigureFrame, Frame
from tracer.document.slides.spans import Span, Style
from tracer.document.writers.pptx.shapes import RECTANGLE, ShapeFormatter
from tracer.document.writers.pptx.text import format_body_properties, format_fill, format_tone_fill
from tracer.messages import escape_controls

Point = tuple[float, float]
_ANCHORS = {"start": ("l", 0.0), "middle": ("ctr", 0.5), "end": ("r", 1.0)}
_LABEL_HEIGHT = 19 / 14
"""In ems. A branch's label then reaches from the line above it to the line below it."""
_MAX_CONNECTOR_POINTS = 3
_TOP_SITE, _LEFT_SITE, _BOTTOM_SITE, _RIGHT_SITE = range(4)


def format_drawing(frame: FigureFrame, drawing: Drawing, shapes: ShapeFormatter) -> str:
    identity = shapes.format_identity("Figure", frame.alt)
    children = _DrawingFormatter(frame, drawing, shapes).format_children()
    return (
        f"<p:grpSp><p:nvGrpSpPr>{identity}<p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr><p:grpSpPr>"
        f"<a:xfrm>{shapes.format_bounds(frame)}{shapes.format_bounds(frame, 'ch')}</a:xfrm>"
        f"</p:grpSpPr>{children}</p:grpSp>"
    )


class _DrawingFormatter:
    def __init__(self, frame: FigureFrame, drawing: Drawing, shapes: ShapeFormatter) -> None:
        self._frame, self._shapes = frame, shapes
        self._scale = frame.width / max(drawing.width, 1)
        self._items = _attach_labels(drawing)
        self._ids = [shapes.create_id() for _ in self._items]
        self._boxes = [shape for shape in drawing.shapes if isinstance(shape, Box)]
        self._sites: dict[Point, str] = {}
        for (shape, _), shape_id in zip(self._items, self._ids, strict=True):
            if isinstance(shape, Box | Label):
                self._add_sites(_get_bounds(shape), shape_id)

    def _add_sites(self, bounds: Frame, shape_id: int) -> None:
        center, middle = bounds.x + bounds.width / 2, bounds.y + bounds.height / 2
        for site, point in (
            (_TOP_SITE, (center, bounds.y)),
            (_LEFT_SITE, (bounds.x, middle)),
            (_BOTTOM_SITE, (center, bounds.y + bounds.height)),
            (_RIGHT_SITE, (bounds.x + bounds.width, middle)),
        ):
            self._sites[_round_point(point)] = f'id="{shape_id}" idx="{site}"'

    def format_children(self) -> str:
        parts: list[str] = []
        for (shape, labels), shape_id in zip(self._items, self._ids, strict=True):
            match shape:
                case Stroke() if len(shape.points) <= _MAX_CONNECTOR_POINTS:
                    parts += (
                        self._format_connector(shape, *ends) for ends in pairwise(shape.points)
                    )
                case Stroke():
                    parts.append(self._format_polyline(shape, shape_id))
                case Label():
                    identity = self._shapes.format_identity("Label", shape_id=shape_id)
                    is_on_box = any(_contains_label(box, shape) for box in self._boxes)
                    body = self._format_labels([shape], is_on_box)
                    bounds = self._transform_frame(_get_bounds(shape))
                    parts.append(self._shapes.format_shape(identity, bounds, RECTANGLE, body, True))
                case Box() | Dot():
                    parts.append(self._format_filled_shape(shape, labels, shape_id))
        return "".join(parts)

    def _transform_frame(self, bounds: Frame) -> Frame:
        frame, scale = self._frame, self._scale
        x, y = frame.x + bounds.x * scale, frame.y + bounds.y * scale
        return Frame(x, y, bounds.width * scale, bounds.height * scale)

    def _format_filled_shape(self, shape: Box | Dot, labels: Sequence[Label], shape_id: int) -> str:
        stroke_color, fill = PALETTE[shape.tone]
        if isinstance(shape, Dot):
            geometry = '<a:prstGeom prst="ellipse"><a:avLst/></a:prstGeom>'
            fill = stroke_color if shape.is_solid else fill
        else:
            rounding = min(
                50000, round(1e5 * shape.radius / max(1, min(shape.width, shape.height)))
            )
            geometry = (
                '<a:prstGeom prst="roundRect">'
                f'<a:avLst><a:gd name="adj" fmla="val {rounding}"/></a:avLst></a:prstGeom>'
            )
        is_dashed = isinstance(shape, Box) and shape.is_dashed
        outline = self._format_outline(format_fill(stroke_color), 1, is_dashed)
        return self._shapes.format_shape(
            self._shapes.format_identity(type(shape).__name__, shape_id=shape_id),
            self._transform_frame(_get_bounds(shape)),
            geometry + format_fill(fill) + outline,
            self._format_labels(labels, True) if labels else "",
        )

    def _format_labels(self, labels: Sequence[Label], has_background: bool) -> str:
        paragraphs = []
        for label in labels:
            span = Span(escape_controls(label.text), Style(is_bold=label.is_bold, tone=label.tone))
            runs = self._shapes.text.format_cell_lines(
                [(span,)], label.size * self._scale, has_background
            )
            spacing = '<a:lnSpc><a:spcPct val="90000"/></a:lnSpc>' * (len(labels) > 1)
            paragraphs.append(
                f'<a:p><a:pPr algn="{_ANCHORS[label.anchor][0]}">{spacing}</a:pPr>{runs}</a:p>'
            )
        # LibreOffice centres text that does not wrap, whatever its alignment.
        wrap = "none" if labels[0].anchor == "middle" else "square"
        return format_body_properties("ctr", wrap) + "".join(paragraphs)

    def _format_outline(self, fill: str, width: float, is_dashed: bool) -> str:
        dash = '<a:prstDash val="dash"/>' * is_dashed
        return (
            f'<a:ln w="{self._shapes.text.convert_to_emu(width * self._scale)}">{fill}{dash}</a:ln>'
        )

    def _format_stroke_outline(self, stroke: Stroke) -> str:
        fill = format_tone_fill(stroke.tone, has_background=False)
        return self._format_outline(fill, stroke.width, stroke.is_dashed)

    def _format_connector(self, stroke: Stroke, start: Point, end: Point) -> str:
        connections = "".join(
            f"<a:{tag} {site}/>"
            for tag, point in (("stCxn", start), ("endCxn", end))
            if (site := self._sites.get(_round_point(point)))
        )
        flips = ' flipH="1"' * (end[0] < start[0]) + ' flipV="1"' * (end[1] < start[1])
        bounds = self._shapes.format_bounds(self._transform_frame(_enclose_points((start, end))))
        return (
            f"<p:cxnSp><p:nvCxnSpPr>{self._shapes.format_identity('Connector')}"
            f"<p:cNvCxnSpPr>{connections}</p:cNvCxnSpPr><p:nvPr/></p:nvCxnSpPr>"
            f"<p:spPr><a:xfrm{flips}>{bounds}</a:xfrm>"
            '<a:prstGeom prst="straightConnector1"><a:avLst/></a:prstGeom>'
            f"{self._format_stroke_outline(stroke)}</p:spPr></p:cxnSp>"
        )

    def _format_polyline(self, stroke: Stroke, shape_id: int) -> str:
        bounds = _enclose_points(stroke.points)
        first, *remaining = (
            f'<a:pt x="{round(100 * (x - bounds.x))}" y="{round(100 * (y - bounds.y))}"/>'
            for x, y in stroke.points
        )
        width, height = (max(1, round(100 * length)) for length in (bounds.width, bounds.height))
        geometry = (
            f'<a:custGeom><a:pathLst><a:path w="{width}" h="{height}" fill="none">'
            f"<a:moveTo>{first}</a:moveTo><a:lnTo>{'</a:lnTo><a:lnTo>'.join(remaining)}</a:lnTo>"
            "</a:path></a:pathLst></a:custGeom><a:noFill/>"
        )
        return self._shapes.format_shape(
            self._shapes.format_identity("Line", shape_id=shape_id),
            self._transform_frame(bounds),
            geometry + self._format_stroke_outline(stroke),
        )


def _attach_labels(drawing: Drawing) -> list[tuple[Box | Dot | Label | Stroke, list[Label]]]:
    """Return the shapes of `drawing`. Labels centred on the box before them become its text."""
    items: list[tuple[Box | Dot | Label | Stroke, list[Label]]] = []
    for shape in drawing.shapes:
        box, labels = items[-1] if items else (None, [])
        is_caption = (
            isinstance(box, Box)
            and isinstance(shape, Label)
            and shape.anchor == "middle"
            and _contains_label(box, shape)
            and abs(shape.x - box.x - box.width / 2) < 1
            and (bool(labels) or shape.y - box.y < 2 * shape.size)
        )
        if is_caption and isinstance(shape, Label):
            labels.append(shape)
        else:
            items.append((shape, []))
    return items


def _contains_label(box: Box, label: Label) -> bool:
    return box.x <= label.x <= box.x + box.width and box.y <= label.y <= box.y + box.height


def _get_bounds(shape: Box | Dot | Label) -> Frame:
    match shape:
        case Box():
            return Frame(shape.x, shape.y, shape.width, shape.height)
        case Dot(x, y, radius):
            return Frame(x - radius, y - radius, 2 * radius, 2 * radius)
        case Label(x, y, text, size=size, anchor=anchor):
            width = estimate_text_width(escape_controls(text), size)
            if anchor != "middle":  # It would wrap if a wider font filled it.
                width = 1.15 * width + size / 2
            return Frame(x - width * _ANCHORS[anchor][1], y - size, width, size * _LABEL_HEIGHT)


def _enclose_points(points: Sequence[Point]) -> Frame:
    xs, ys = zip(*points, strict=True)
    return Frame(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))


def _round_point(point: Point) -> Point:
    return round(point[0], 1), round(point[1], 1)

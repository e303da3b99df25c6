"""Two-dimensional plots of points and curves, as a drawing and as text."""

import math
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from itertools import groupby, pairwise
from typing import Literal

from msgspec import Struct

from tracer.document.figures import drawing
from tracer.rendering.options import RenderOptions

Point = tuple[float, float]
Marker = Literal["dot", "square", "ring", "triangle", "cross"]
_GLYPHS: dict[Marker, str] = {"dot": "●", "square": "□", "ring": "○", "triangle": "△", "cross": "×"}
_CLASS_MARKERS: tuple[Marker, ...] = ("dot", "square", "ring", "triangle")
_WIDTH, _HEIGHT = 400, 270
_TEXT_COLUMNS, _TEXT_ROWS = 52, 15
_MAX_POINTS, _MAX_NAMED_POINTS, _MAX_LABEL_LENGTH = 300, 20, 40
_SAMPLE_COUNT = 240


class PointSeries(Struct, frozen=True):
    label: str
    points: Sequence[Point]
    tone: drawing.Tone = "accent"
    marker: Marker = "dot"
    names: Sequence[str] = ()


class Line(Struct, frozen=True):
    """The line ax + by + c = 0."""

    label: str
    a: float
    b: float
    c: float


class Curve(Struct, frozen=True):
    label: str
    function: Callable[[float], float]


class Polyline(Struct, frozen=True):
    label: str
    vertices: Sequence[Point]


class Plot(Struct, frozen=True):
    x_label: str
    y_label: str
    series: Sequence[PointSeries]
    path: Line | Curve | Polyline | None = None
    connectors: Sequence[tuple[Point, Point]] = ()
    """The endpoints of dashed lines that show residuals or join an instance to its neighbours."""
    has_equal_scales: bool = False
    """Whether both axes use the same scale, so that distances are comparable."""
    guides: Sequence[Line] = ()
    """Dashed lines across the plot, such as the edges of a margin."""
    circled_points: Sequence[Point] = ()


def group_by_class(
    classes: Sequence[str], codes: Sequence[int], points: Sequence[Point]
) -> list[PointSeries]:
    """Group `points` into one series for each of `classes`, by their class `codes`.

    Markers differ as well as colours, so that the plot is readable in monochrome.
    """
    return [
        PointSeries(
            label,
            [point for point, row_code in zip(points, codes, strict=True) if row_code == code],
            drawing.get_class_tone(code),
            marker=_CLASS_MARKERS[code % 4],
            names=[str(row) for row, row_code in enumerate(codes, 1) if row_code == code],
        )
        for code, label in enumerate(classes)
    ]


class Axis:
    def __init__(self, values: Sequence[float]) -> None:
        low, high = min(values), max(values)
        margin = max((high - low) * 0.1, abs(high) * 1e-9) if high > low else abs(high) / 2 or 1
        self.low, self.width = low - margin, high - low + 2 * margin

    def resize_to_width(self, width: float) -> None:
        self.low, self.width = self.low - (width - self.width) / 2, width

    def normalize_value(self, value: float) -> float:
        return (value - self.low) / self.width

    def compute_ticks(
        self, max_count: int, render_options: RenderOptions
    ) -> list[tuple[float, str]]:
        """Return about `max_count` ticks at round values, as (position from 0 to 1, label).

        `render_options` sets the decimal separator of the labels.
        """
        exponent = math.floor(math.log10(self.width / max_count))
        steps = (Decimal(multiple).scaleb(exponent).normalize() for multiple in (1, 2, 5, 10))
        step = next(
            candidate for candidate in steps if self.width / float(candidate) <= max_count * 1.001
        )
        first, last = (value / float(step) for value in (self.low, self.low + self.width))
        values = (step * multiple for multiple in range(math.ceil(first), math.floor(last) + 1))
        return [
            (
                self.normalize_value(float(value)),
                render_options.format_decimal(value).replace("-", "−"),
            )
            for value in values
        ]


class _Frame:
    """The axes, ticks and path of a plot, in coordinates normalized to the range 0 to 1."""

    def __init__(self, plot: Plot, render_options: RenderOptions) -> None:
        points = [point for series in plot.series for point in series.points]
        xs, ys = zip(
            *points, *(end for connector in plot.connectors for end in connector), strict=True
        )
        self.x, self.y = Axis(xs), Axis(ys)
        units_per_pixel = self.x.width / _WIDTH, self.y.width / _HEIGHT
        if plot.has_equal_scales and max(units_per_pixel) < 4 * min(units_per_pixel):
            self.x.resize_to_width(max(units_per_pixel) * _WIDTH)
            self.y.resize_to_width(max(units_per_pixel) * _HEIGHT)
        max_label_length = max(len(label) for _, label in self.x.compute_ticks(8, render_options))
        self.x_ticks = self.x.compute_ticks(8 if max_label_length < 6 else 4, render_options)
        self.y_ticks = self.y.compute_ticks(7, render_options)
        self.path_segments = self._clip_path(plot.path) if plot.path else []
        self.guide_segments = [part for guide in plot.guides for part in self._clip_path(guide)]
        self.stride = 1 + len(points) // _MAX_POINTS
        self.has_names = len(points) <= _MAX_NAMED_POINTS

    def normalize_point(self, point: Point) -> Point:
        return self.x.normalize_value(point[0]), self.y.normalize_value(point[1])

    def _clip_path(self, path: Line | Curve | Polyline) -> list[list[Point]]:
        """Return the segments of `path` that lie inside the frame."""
        if isinstance(path, Polyline):
            stride = 1 + len(path.vertices) // _MAX_POINTS
            return [
                list(map(self.normalize_point, [*path.vertices[:-1:stride], path.vertices[-1]]))
            ]
        positions = [index / _SAMPLE_COUNT for index in range(_SAMPLE_COUNT + 1)]
        xs, ys = (
            [axis.low + axis.width * position for position in positions]
            for axis in (self.x, self.y)
        )
        if isinstance(path, Curve):
            points = [(x, path.function(x)) for x in xs]
        elif abs(path.b) * self.y.width > abs(path.a) * self.x.width:
            points = [(x, -(path.a * x + path.c) / path.b) for x in xs]
        else:
            points = [(-(path.b * y + path.c) / path.a, y) for y in ys]
        segments = groupby(
            map(self.normalize_point, points),
            lambda point: all(-1e-9 <= position <= 1 + 1e-9 for position in point),
        )
        return [list(segment) for is_inside, segment in segments if is_inside]


def draw_plot(plot: Plot, render_options: RenderOptions) -> drawing.Drawing:
    frame = _Frame(plot, render_options)
    left = 16 + max(drawing.estimate_text_width(label, 12) for _, label in frame.y_ticks)
    top, bottom = 28, 28 + _HEIGHT

    def convert_to_pixels(position: Point) -> Point:
        return left + position[0] * _WIDTH, bottom - position[1] * _HEIGHT

    shapes: list[drawing.Shape] = [
        drawing.Stroke(
            (convert_to_pixels((0, 1)), convert_to_pixels((0, 0)), convert_to_pixels((1, 0))), "ink"
        ),
        drawing.Label(4, top - 12, _truncate_label(plot.y_label), size=14, anchor="start"),
        drawing.Label(left + _WIDTH / 2, bottom + 38, _truncate_label(plot.x_label), size=14),
    ]
    for position, label in frame.x_ticks:
        x, y = convert_to_pixels((position, 0))
        shapes += [
            drawing.Stroke(((x, y), (x, y + 4)), "ink"),
            drawing.Label(x, y + 18, label, "quiet", 12),
        ]
    for position, label in frame.y_ticks:
        x, y = convert_to_pixels((0, position))
        shapes += [
            drawing.Stroke(((x - 4, y), (x, y)), "ink"),
            drawing.Label(x - 8, y + 4, label, "quiet", 12, "end"),
        ]
    shapes += [
        drawing.Stroke(
            tuple(convert_to_pixels(frame.normalize_point(end)) for end in connector),
            is_dashed=True,
        )
        for connector in plot.connectors
    ]
    shapes += [
        drawing.Stroke(tuple(map(convert_to_pixels, segment)), "accent", 1.8)
        for segment in frame.path_segments
    ]
    shapes += [
        drawing.Stroke((convert_to_pixels(part[0]), convert_to_pixels(part[-1])), is_dashed=True)
        for part in frame.guide_segments
    ]
    shapes += [
        drawing.Dot(*convert_to_pixels(frame.normalize_point(point)), 8, "ink", False)
        for point in plot.circled_points
    ]
    names: dict[Point, list[str]] = {}
    for series in plot.series:
        shapes += [
            *_draw_marker(series, *convert_to_pixels(frame.normalize_point(point)))
            for point in series.points[:: frame.stride]
        ]
        if frame.has_names or series.marker == "cross":
            for point, name in zip(series.points, series.names[:_MAX_NAMED_POINTS], strict=False):
                names.setdefault(convert_to_pixels(frame.normalize_point(point)), []).append(name)
    shapes += [
        drawing.Label(x - 6, y - 7, ", ".join(point_names), "quiet", 12, "end")
        for (x, y), point_names in names.items()
    ]
    width = left + _WIDTH + 24
    legend, height = _draw_legend(plot, bool(frame.path_segments), left, bottom + 62, width)
    return drawing.Drawing(width, height, (*shapes, *legend), tuple(_draw_as_text(plot, frame)))


def _draw_marker(series: PointSeries, x: float, y: float) -> list[drawing.Shape]:
    tone = series.tone
    match series.marker:
        case "square":
            return [drawing.Box(x - 4, y - 4, 8, 8, tone)]
        case "triangle":
            return [
                drawing.Stroke(((x, y - 5), (x + 5, y + 4), (x - 5, y + 4), (x, y - 5)), tone, 1.4)
            ]
        case "cross":
            return [drawing.Stroke(((x - 5, y - dy), (x + 5, y + dy)), tone, 2) for dy in (5, -5)]
    return [drawing.Dot(x, y, 4, tone, series.marker == "dot")]


def _draw_legend(
    plot: Plot, has_path: bool, left: float, y: float, width: float
) -> tuple[list[drawing.Shape], float]:
    shapes: list[drawing.Shape] = []
    x = left
    for entry in [*plot.series, *([plot.path] if plot.path and has_path else [])]:
        label = _truncate_label(entry.label)
        length = 36 + drawing.estimate_text_width(label, 13)
        if x > left and x + length > width:
            x, y = left, y + 20
        if isinstance(entry, PointSeries):
            shapes += _draw_marker(entry, x + 8, y - 4)
        else:
            shapes.append(drawing.Stroke(((x, y - 4), (x + 16, y - 4)), "accent", 1.8))
        shapes.append(drawing.Label(x + 21, y, label, size=13, anchor="start"))
        x += length
    return shapes, y + 8


def _draw_as_text(plot: Plot, frame: _Frame) -> Iterator[str]:
    def get_column(position: float) -> int:
        return round(position * (_TEXT_COLUMNS - 1))

    def get_row(position: float) -> int:
        return round((1 - position) * (_TEXT_ROWS - 1))

    grid = [[" "] * _TEXT_COLUMNS for _ in range(_TEXT_ROWS)]
    for x, y in (point for segment in frame.guide_segments for point in segment[::12]):
        grid[get_row(y)][get_column(x)] = "'"
    for x, y in (point for segment in frame.path_segments for point in _sample_segment(segment)):
        grid[get_row(y)][get_column(x)] = "·"
    for series in plot.series:
        for x, y in map(frame.normalize_point, series.points[:: frame.stride]):
            grid[get_row(y)][get_column(x)] = _GLYPHS[series.marker]
    labels = {get_row(position): label for position, label in frame.y_ticks}
    margin = max(map(len, labels.values()))
    yield _truncate_label(plot.y_label)
    for index, cells in enumerate(grid):
        axis_glyph = "┤" if index in labels else "│"
        yield f"{labels.get(index, ''):>{margin}} {axis_glyph}{''.join(cells)}".rstrip()
    ticks = {get_column(position): label for position, label in frame.x_ticks}
    yield (
        " " * margin
        + " └"
        + "".join("┬" if index in ticks else "─" for index in range(_TEXT_COLUMNS))
    )
    tick_labels = ""
    for index, label in ticks.items():
        tick_labels = (tick_labels + " ").ljust(margin + 2 + index - len(label) // 2) + label
    yield tick_labels
    yield _truncate_label(plot.x_label).rjust(margin + 2 + _TEXT_COLUMNS)
    legend = [f"{_GLYPHS[series.marker]} {_truncate_label(series.label)}" for series in plot.series]
    yield "   ".join(
        legend + ([f"·· {plot.path.label}"] if plot.path and frame.path_segments else [])
    )


def _sample_segment(segment: Sequence[Point]) -> Iterator[Point]:
    """Yield the points of `segment`, and enough between them to reach every text cell."""
    for (x0, y0), (x1, y1) in pairwise(segment):
        step_count = math.ceil(max(abs(x1 - x0), abs(y1 - y0)) * _TEXT_COLUMNS)
        for step in range(step_count):
            yield x0 + (x1 - x0) * step / step_count, y0 + (y1 - y0) * step / step_count
    yield segment[-1]


def _truncate_label(label: str) -> str:
    return label if len(label) <= _MAX_LABEL_LENGTH else label[: _MAX_LABEL_LENGTH - 1] + "…"

"""The result of the slide layout: frames at fixed positions.

Lengths are in points on a slide that is `SLIDE_HEIGHT` high, and y points down.
"""

from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from tracer.document.blocks import Heading
from tracer.document.figures.drawing import Drawing, Tone
from tracer.document.math.nodes import Math
from tracer.document.slides.spans import Spans

SLIDE_HEIGHT = 540
MIN_FONT_SIZE = 14
LINE_HEIGHT = 1.2
"""The distance between baselines, in ems."""
CELL_PADDING = 0.32
"""The padding on the left and right of a table cell, in ems."""
MARKER_WIDTH = 1.5
"""The width for a list item's bullet or number, in ems."""
HEADER_FILL, RULE_COLOR, ACCENT_COLOR = "#eef2f7", "#c3cbd5", "#1d4f91"


class Frame(Struct, frozen=True):
    x: float
    y: float
    width: float
    height: float


class Geometry(NamedTuple):
    """The areas of a slide that the layout fills."""

    title: Frame
    body: Frame
    cover_title: Frame
    cover_subtitle: Frame
    text_scale: float = 1
    """The width of the deck's font relative to that of Times New Roman."""
    cell_scale: float = 1
    """The same for the font of tables and figures."""


DEFAULT_GEOMETRY = Geometry(
    Frame(30, 4, 900, 60),
    Frame(30, 82, 900, 428),
    Frame(70, 90, 820, 220),
    Frame(70, 330, 820, 170),
)
"""The geometry of templates/pages/slides.typ and templates/powerpoint/."""


class TextParagraph(Struct, frozen=True):
    lines: tuple[Spans, ...]
    font_size: float
    space_before: float = 0
    indent: float = 0
    marker: int | str = ""
    """A list item's number or bullet, which stands `MARKER_WIDTH` to the left of `indent`."""

    @property
    def height(self) -> float:
        return len(self.lines) * self.font_size * LINE_HEIGHT


class TextFrame(Frame, frozen=True):
    paragraphs: tuple[TextParagraph, ...]
    tone: Tone | None = None
    """The tone of the panel behind the text, if there is one."""


class EquationFrame(Frame, frozen=True):
    """One line of a displayed equation. `annotation` follows it, outside the frame."""

    math: Math
    font_size: float
    annotation: TextFrame | None = None
    """Its position is relative to this frame's."""


class Cell(Struct, frozen=True):
    lines: tuple[Spans, ...]
    fill: str


class TableFrame(Frame, frozen=True):
    """A table whose first row is its header."""

    rows: tuple[tuple[Cell, ...], ...]
    column_widths: tuple[float, ...]
    row_heights: tuple[float, ...]
    align: str
    font_size: float


class FigureFrame(Frame, frozen=True):
    image: Drawing | bytes
    alt: str


class PanelFrame(Frame, frozen=True):
    """The background of a note."""

    tone: Tone


class Slide(NamedTuple):
    title: tuple[TextParagraph, ...]
    """The enclosing section's heading, if there is one, and then the slide's own."""
    frames: tuple[Frame, ...]
    """On a cover, at most the subtitle."""
    new_headings: tuple[Heading, ...] = ()
    """The headings whose sections start on this slide."""
    is_cover: bool = False


def move_frame[FrameType: Frame](frame: FrameType, dx: float, dy: float) -> FrameType:
    return replace(frame, x=frame.x + dx, y=frame.y + dy)

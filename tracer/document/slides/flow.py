"""The conversion of blocks to bands, at a given width and font size."""

from collections.abc import Iterator, Sequence
from itertools import batched
from typing import Literal, NamedTuple

from msgspec.structs import replace

from tracer.document import page_layout
from tracer.document.blocks import (
    AnswerSpace,
    Block,
    Blocks,
    Columns,
    Equation,
    Figure,
    Grid,
    Heading,
    Line,
    List,
    Note,
    PageBreak,
    Paragraph,
    Table,
    Verbatim,
)
from tracer.document.figures.drawing import Tone
from tracer.document.slides import tables
from tracer.document.slides.equations import lay_out_equation
from tracer.document.slides.figures import lay_out_figure
from tracer.document.slides.frames import (
    LINE_HEIGHT,
    MARKER_WIDTH,
    Frame,
    PanelFrame,
    TextFrame,
    TextParagraph,
    move_frame,
)
from tracer.document.slides.pagination import Band, measure_height, paginate_bands, stack_bands
from tracer.document.slides.spans import (
    HARD_BREAK,
    PLAIN,
    QUIET,
    Spans,
    Style,
    build_spans,
    measure_spans,
    wrap_spans,
)

# In ems.
_BLOCK_GAP, _ITEM_GAP, _COLUMN_GAP, _PANEL_PADDING = 0.6, 0.35, 1.4, 0.5
_MIN_TEXT_WIDTH, _CAPTION_HEIGHT = 12, 2
_NOTE_TONES: dict[Literal["plain", "good", "bad"], Tone] = {
    "plain": "accent",
    "good": "good",
    "bad": "bad",
}


class Area(NamedTuple):
    """The space for blocks on one slide, and the scale of their text."""

    width: float
    height: float
    font_size: float
    text_scale: float
    cell_scale: float
    zoom: float = 1
    """The factor that enlarges a figure which is a result, and the rows of a table."""
    is_column: bool = False

    @property
    def gap(self) -> float:
        return _BLOCK_GAP * self.font_size


def lay_out_blocks(blocks: Sequence[Block], area: Area) -> list[Band]:
    bands: list[Band] = []
    flattened = page_layout.flatten_steps(blocks)
    for index, block in enumerate(flattened):
        block_bands = [band._replace(block_index=index) for band in _lay_out_block(block, area)]
        if block_bands and page_layout.should_keep_with_next(flattened, index):
            block_bands[-1] = block_bands[-1]._replace(keeps_with_next=True)
        bands += block_bands
    return bands


def _lay_out_block(block: Block, area: Area) -> Iterator[Band]:
    match block:
        case Paragraph(content):
            yield from _lay_out_text(build_spans(content), area)
        case Heading(_, content):
            yield from _lay_out_label(content, Style(is_bold=True, tone="accent"), area)
        case Equation():
            yield from lay_out_equation(
                block, area.width, area.height, area.font_size, area.text_scale
            )
        case List():
            yield from _lay_out_list(block, area)
        case Table():
            yield from _lay_out_label(block.caption, QUIET, area)
            yield from _lay_out_table(block, area)
        case Figure():
            yield from _lay_out_label(block.caption, QUIET, area)
            yield from _lay_out_figure(block, area)
        case Columns(columns):
            yield from _lay_out_columns(columns, area)
        case Grid():
            yield from lay_out_blocks(block.flatten_cells(), area)
        case Note(children, tone):
            yield from _lay_out_panel(children, _NOTE_TONES[tone], area)
        case Verbatim(text):
            lines = (
                build_spans((line,), Style(is_code=True))
                for line in text.expandtabs(4).splitlines()
            )
            spans = tuple(span for line in lines for span in (HARD_BREAK, *line))
            yield from _lay_out_text(spans[1:], area)
        case AnswerSpace() | PageBreak():
            pass
        case _:
            raise TypeError(block)


def _lay_out_text(spans: Spans, area: Area, marker: int | str = "") -> Iterator[Band]:
    """Yield `spans` as a paragraph, in several bands if it is taller than `area`."""
    em = area.font_size * area.text_scale
    max_line_count = max(1, int(area.height / area.font_size / LINE_HEIGHT))
    for lines in batched(wrap_spans(spans, area.width / em), max_line_count, strict=False):
        paragraph = TextParagraph(lines, area.font_size, marker=marker)
        frame = TextFrame(0, 0, area.width, paragraph.height, (paragraph,))
        yield Band((frame,), em * (max(map(measure_spans, lines)) + 0.1), frame.height, area.gap)
        marker = ""


def _lay_out_label(content: Line, style: Style, area: Area) -> Iterator[Band]:
    if content:
        for band in _lay_out_text(build_spans(content, style), area):
            yield band._replace(keeps_with_next=True)


def _lay_out_list(block: List, area: Area) -> Iterator[Band]:
    is_long = block.start is not None and block.start + len(block.items) > 10
    indent = min((MARKER_WIDTH + 0.5 * is_long) * area.font_size, area.width / 4)
    item_area = area._replace(width=area.width - indent)
    for index, item in enumerate(block.items):
        first, *remaining = page_layout.flatten_steps(item) or [Paragraph(())]
        if not isinstance(first, Paragraph):  # Only a paragraph can have a marker.
            first, remaining = Paragraph(("\u00a0",)), [first, *remaining]
        marker = "•" if block.start is None else block.start + index
        bands = [
            *_lay_out_text(build_spans(first.content, PLAIN), item_area, marker),
            *lay_out_blocks(remaining, item_area),
        ]
        for band in bands:
            yield _indent_band(band, indent)._replace(space_before=_ITEM_GAP * area.font_size)


def _indent_band(band: Band, indent: float) -> Band:
    """Return `band` moved right by `indent`. Text keeps its frame, which other text may share."""
    match band.frames:
        case [TextFrame(paragraphs=[paragraph]) as text]:
            paragraph = replace(paragraph, indent=paragraph.indent + indent)
            frames: tuple[Frame, ...] = (
                replace(text, width=text.width + indent, paragraphs=(paragraph,)),
            )
        case _:
            frames = tuple(move_frame(frame, indent, 0) for frame in band.frames)
    return band._replace(frames=frames, width=band.width + indent)


def _lay_out_table(table: Table, area: Area) -> Iterator[Band]:
    if not table.header:
        return
    grid = tables.build_grid(table)
    groups = tables.group_columns(grid, area.width / area.font_size, area.cell_scale)
    for indices in groups:
        part = tables.select_columns(grid, indices)
        align = "".join(map(table.get_alignment, indices))
        frame = tables.lay_out_grid(part, align, area.width, area.font_size, area.cell_scale)
        extra_height = (area.zoom - 1) * area.font_size * len(frame.rows)
        frame = tables.resize_rows(frame, frame.height + extra_height)
        min_widths, _ = tables.measure_columns(part, area.cell_scale)
        is_cut = len(groups) > 1 or sum(min_widths) * area.font_size > area.width
        yield Band((frame,), frame.width, frame.height, area.gap, defect_count=is_cut)


def _lay_out_figure(figure: Figure, area: Area) -> Iterator[Band]:
    max_height = area.height - _CAPTION_HEIGHT * area.font_size * bool(figure.caption)
    font_size = area.font_size * (1 if figure.is_small else area.zoom)
    for band in lay_out_figure(figure, area.width, max_height, font_size, area.gap):
        offset = 0 if area.is_column or figure.caption else (area.width - band.width) / 2
        yield band._replace(frames=tuple(move_frame(frame, offset, 0) for frame in band.frames))


def _lay_out_columns(columns: Sequence[Blocks], area: Area) -> Iterator[Band]:
    """Yield `columns` side by side where only their text has to wrap, and stacked otherwise."""
    adjacent_columns, trailing_blocks = page_layout.split_around_diagram(columns)
    column_area, gap = area._replace(is_column=True), _COLUMN_GAP * area.font_size

    def measure_column(column: Blocks) -> tuple[float, float]:
        bands = lay_out_blocks(column, column_area)
        text_width = _MIN_TEXT_WIDTH * area.font_size
        min_widths = (
            min(band.width, text_width) if isinstance(band.frames[0], TextFrame) else band.width
            for band in bands
        )
        max_widths = (band.width for band in bands)
        return max(min_widths, default=0) + 0.5, max(max_widths, default=0) + 0.5

    for group in page_layout.group_columns(adjacent_columns, measure_column, area.width, gap):
        stacks = [
            lay_out_blocks(column, column_area._replace(width=width))
            for column, width in group
            if len(group) > 1
        ]
        height = max(map(measure_height, stacks), default=0)
        if not 0 < height <= area.height:
            for column, _ in group:
                yield from lay_out_blocks(column, area)
            continue
        spare_width = area.width + gap - sum(width + gap for _, width in group)
        wide_gap = gap + min(gap, spare_width / len(group))
        frames: list[Frame] = []
        x = 0.0
        for stack, (_, width) in zip(stacks, group, strict=True):
            frames += stack_bands(stack, x, 0)
            x += width + wide_gap
        defect_count = sum(band.defect_count for stack in stacks for band in stack)
        yield Band(tuple(frames), x - wide_gap, height, area.gap, defect_count=defect_count)
    yield from lay_out_blocks(trailing_blocks, area)


def _lay_out_panel(blocks: Blocks, tone: Tone, area: Area) -> Iterator[Band]:
    padding = min(_PANEL_PADDING * area.font_size, area.width / 10, area.height / 10)
    inner_area = area._replace(width=area.width - 3 * padding, height=area.height - 2 * padding)
    pages, _ = paginate_bands(lay_out_blocks(blocks, inner_area), inner_area.height)
    for bands in pages:
        panel = PanelFrame(0, 0, area.width, measure_height(bands) + 2 * padding, tone)
        frames = (
            replace(frame, tone=frame.tone or tone) if isinstance(frame, TextFrame) else frame
            for frame in stack_bands(bands, 2 * padding, padding)
        )
        defect_count = sum(band.defect_count for band in bands)
        yield Band((panel, *frames), area.width, panel.height, area.gap, False, defect_count)

"""The slide layout: for each section, the sidebar, font size and page breaks that read best."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from tracer import limits
from tracer.document.blocks import (
    Block,
    Blocks,
    Columns,
    Document,
    Figure,
    Line,
    Step,
    Table,
    walk_blocks,
)
from tracer.document.highlights import is_excerpt
from tracer.document.slides.flow import Area, lay_out_blocks
from tracer.document.slides.frames import (
    DEFAULT_GEOMETRY,
    MIN_FONT_SIZE,
    EquationFrame,
    FigureFrame,
    Frame,
    Geometry,
    Slide,
    TableFrame,
    TextFrame,
    TextParagraph,
)
from tracer.document.slides.pagination import Band, measure_height, paginate_bands, stack_bands
from tracer.document.slides.sections import Section, split_sections
from tracer.document.slides.sidebar import generate_sidebars
from tracer.document.slides.spans import BOLD, PLAIN, Style, build_spans, wrap_spans

_SIDEBAR_GAP = 24
_BASE_FONT_SIZE, _LARGER_FONT_SIZES = 16, (18, 20, 22, 24)
_PROSE_FONT_SIZE = 20
_MAX_WRAPPED_FONT_SIZE = 20
"""The largest font size that is worth stacked columns, or more lines in equations and cells."""
_ZOOMS = (1.15, 1.3, 1.5)
_MIN_PAGE_SHARE = 0.2
_MAX_GAP_STRETCH, _TOP_MARGIN_SHARE = 1.2, 0.3
_TITLE_FONT_SIZE, _MIN_TITLE_FONT_SIZE, _PARENT_TITLE_FONT_SIZE = 28, 18, 16
_COVER_FONT_SIZE, _SUBTITLE_FONT_SIZE = 40, 24


class _Body(NamedTuple):
    """A candidate layout of a section's content."""

    pages: list[list[Band]]
    defect_count: int
    """The number of compromises, such as a table that is cut or a tree drawn as an outline."""
    area: Area
    repeats_diagram: bool = False

    def count_bands(self) -> int:
        return sum(map(len, self.pages))

    def count_lines(self) -> int:
        """Return the number of lines in equations and in table cells."""
        frames = [frame for page in self.pages for band in page for frame in band.frames]
        rows = (row for frame in frames if isinstance(frame, TableFrame) for row in frame.rows)
        equation_count = sum(isinstance(frame, EquationFrame) for frame in frames)
        return equation_count + sum(len(cell.lines) for row in rows for cell in row)

    def is_no_worse_than(self, other: _Body) -> bool:
        return len(self.pages) <= len(other.pages) and self.defect_count <= other.defect_count


def lay_out_slides(document: Document, geometry: Geometry = DEFAULT_GEOMETRY) -> Iterator[Slide]:
    yield _lay_out_cover((document.title,), document.subtitle, geometry)
    for section in split_sections(document.blocks):
        limits.report_progress()
        titles = [heading.content for heading in section.headings] or [(document.title,)]
        new_headings = section.new_headings
        if new_headings and new_headings[-1].level == 1:
            yield _lay_out_cover(titles[-1], "", geometry)._replace(new_headings=new_headings)
            continue
        title = _lay_out_title(titles, geometry)
        for frames in _lay_out_section(section, geometry) or [()]:
            yield Slide(title, frames, new_headings)
            new_headings = ()


def _lay_out_cover(title: Line, subtitle: str, geometry: Geometry) -> Slide:
    area, scale = geometry.cover_subtitle, geometry.text_scale
    paragraph = _fit_text((subtitle,), PLAIN, area, _SUBTITLE_FONT_SIZE, scale)
    frame = TextFrame(area.x, area.y, area.width, area.height, (paragraph,))
    return Slide(
        (_fit_text(title, BOLD, geometry.cover_title, _COVER_FONT_SIZE, scale),),
        (frame,) if subtitle else (),
        is_cover=True,
    )


def _lay_out_title(titles: Sequence[Line], geometry: Geometry) -> tuple[TextParagraph, ...]:
    """Return the last of `titles`, below the one before it if both are legible."""
    area, scale = geometry.title, geometry.text_scale
    if len(titles) > 1:
        parent_area = replace(area, height=0.4 * area.height)
        parent = _fit_text(titles[-2], PLAIN, parent_area, _PARENT_TITLE_FONT_SIZE, scale)
        title_area = replace(area, height=area.height - parent.height)
        title = _fit_text(titles[-1], BOLD, title_area, _TITLE_FONT_SIZE, scale)
        if parent.font_size >= MIN_FONT_SIZE and title.font_size >= _MIN_TITLE_FONT_SIZE:
            return parent, title
    return (_fit_text(titles[-1], BOLD, area, _TITLE_FONT_SIZE, scale),)


def _fit_text(
    content: Line, style: Style, area: Frame, max_font_size: int, text_scale: float
) -> TextParagraph:
    """Return `content` at the largest font size up to `max_font_size` at which it fits `area`."""
    spans = build_spans(content, style)
    for font_size in range(max_font_size, 0, -2):
        paragraph = TextParagraph(wrap_spans(spans, area.width / font_size / text_scale), font_size)
        if paragraph.height <= area.height:
            break
    return paragraph


def _lay_out_section(section: Section, geometry: Geometry) -> list[tuple[Frame, ...]]:
    """Return the frames of each slide of `section`.

    The sidebar is left out if it forces a compromise, or if it marks nothing and costs a slide.
    """
    step, frame = section.step, geometry.body
    font_size = _BASE_FONT_SIZE if step.id else _PROSE_FONT_SIZE
    area = Area(frame.width, frame.height, font_size, geometry.text_scale, geometry.cell_scale)
    get_wide_body = cache(lambda: _fit_body(step.blocks, area))
    is_marked = bool(step.rows or step.highlights)
    for sidebar in generate_sidebars(step, frame, area.cell_scale):
        offset = sidebar.width + _SIDEBAR_GAP
        blocks = _remove_excerpts(step.blocks, step) if sidebar.has_all_columns else step.blocks
        if not blocks:
            break
        body = _fit_body(blocks, area._replace(width=area.width - offset))
        if body.defect_count and body.defect_count > get_wide_body().defect_count:
            continue
        if is_marked or len(body.pages) == 1 or body.is_no_worse_than(get_wide_body()):
            pages = _enlarge_pages(blocks, body, step)
            return [(*sidebar.frames, *_spread_bands(page, frame, offset)) for page in pages]
    pages = _enlarge_pages(step.blocks, get_wide_body(), step)
    return [tuple(_spread_bands(page, frame, 0)) for page in pages]


def _spread_bands(bands: Sequence[Band], body: Frame, offset: float) -> list[Frame]:
    """Return the frames of `bands` in `body`, right of `offset`, with wider gaps if they fit."""
    spare_height = max(0, body.height - measure_height(bands))
    total_gap = sum(band.space_before for band in bands[1:])
    stretch = min(_MAX_GAP_STRETCH, 0.7 * spare_height / total_gap) if total_gap else 0
    spread = [band._replace(space_before=band.space_before * (1 + stretch)) for band in bands]
    top_margin = _TOP_MARGIN_SHARE * (spare_height - stretch * total_gap)
    return stack_bands(spread, body.x + offset, body.y + top_margin)


def _remove_excerpts(blocks: Blocks, step: Step) -> Blocks:
    """Return `blocks` without the tables that the sidebar of `step` repeats."""
    return tuple(
        Columns(tuple(_remove_excerpts(column, step) for column in block.columns))
        if isinstance(block, Columns)
        else block
        for block in blocks
        if not is_excerpt(block, step)
    )


def _fit_body(blocks: Sequence[Block], area: Area) -> _Body:
    """Lay out `blocks` at the font size of `area`, or at a smaller one if that avoids a defect.

    They also shrink to fit one slide: to the base size, or further to avoid a nearly empty slide.
    """
    best_body = _lay_out_body(blocks, area)
    for font_size in range(int(area.font_size) - 2, MIN_FONT_SIZE - 1, -2):
        may_join_pages = len(best_body.pages) == 2 and (
            font_size >= _BASE_FONT_SIZE
            or measure_height(best_body.pages[1]) < _MIN_PAGE_SHARE * area.height
        )
        if not best_body.defect_count and not may_join_pages:
            break
        body = _lay_out_body(blocks, area._replace(font_size=font_size))
        is_joined = may_join_pages and len(body.pages) == 1
        if is_joined or body.defect_count < best_body.defect_count:
            best_body = body
    return best_body


def _enlarge_pages(blocks: Sequence[Block], body: _Body, step: Step) -> list[list[Band]]:
    """Return the pages of `body`, enlarged: each separately, if a step's share no block."""
    page_indices = [sorted({band.block_index for band in page}) for page in body.pages]
    shares_block = sum(map(len, page_indices)) > len(set().union(*page_indices))
    if len(body.pages) < 2 or not step.id or shares_block or body.repeats_diagram:
        return _enlarge_body(blocks, body).pages
    page_blocks = ([blocks[index] for index in indices] for indices in page_indices)
    return [
        page
        for part in page_blocks
        for page in _enlarge_body(part, _lay_out_body(part, body.area)).pages
    ]


def _enlarge_body(blocks: Sequence[Block], body: _Body) -> _Body:
    """Return `body` with the largest text, figures and rows that cost no slide and no defect."""
    for font_size in _LARGER_FONT_SIZES:
        if font_size > body.area.font_size >= _BASE_FONT_SIZE:
            candidate = _lay_out_body(blocks, body.area._replace(font_size=font_size))
            loses_diagram = body.repeats_diagram and not candidate.repeats_diagram
            is_reflowed = font_size > _MAX_WRAPPED_FONT_SIZE and (
                candidate.count_lines() > body.count_lines()
                or candidate.count_bands() > body.count_bands()
            )
            if loses_diagram or is_reflowed or not candidate.is_no_worse_than(body):
                break
            body = candidate
    if any(isinstance(block, Figure | Table) for block in walk_blocks(blocks)):
        for zoom in _ZOOMS:
            candidate = _lay_out_body(blocks, body.area._replace(zoom=zoom))
            if not candidate.is_no_worse_than(body):
                break
            body = candidate
    return body


def _lay_out_body(blocks: Sequence[Block], area: Area) -> _Body:
    bands = lay_out_blocks(blocks, area)
    pages, defect_count = paginate_bands(bands, area.height)
    defect_count += sum(band.defect_count for band in bands)
    diagrams = [
        block for block in walk_blocks(blocks) if isinstance(block, Figure) and block.is_small
    ]
    if len(pages) > 1 and len(diagrams) == 1:
        # A derivation that continues repeats the diagram with the counts that it uses.
        last_page = [*lay_out_blocks(diagrams, area), *pages[-1]]
        has_figure = any(
            isinstance(frame, FigureFrame) for band in pages[-1] for frame in band.frames
        )
        if not has_figure and measure_height(last_page) <= area.height:
            return _Body([*pages[:-1], last_page], defect_count, area, repeats_diagram=True)
    return _Body(pages, defect_count, area)

"""Bands, which are the horizontal strips of a slide's body, and their division among slides."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from tracer.document.slides.frames import Frame, TableFrame, TextFrame, move_frame
from tracer.document.slides.tables import split_table


class Band(NamedTuple):
    """Frames that stay on one slide, unless they are one table. Their y is relative to the band."""

    frames: tuple[Frame, ...]
    width: float
    """The width that the content uses."""
    height: float
    space_before: float
    keeps_with_next: bool = False
    defect_count: int = 0
    """The number of compromises in the content, such as a tree that is drawn as an outline."""
    block_index: int = -1
    """The index of the block that the band shows, among those that were laid out together."""


def measure_height(bands: Sequence[Band]) -> float:
    return sum(band.height for band in bands) + sum(band.space_before for band in bands[1:])


def stack_bands(bands: Sequence[Band], x: float, y: float) -> list[Frame]:
    """Return the frames of `bands`, stacked from (`x`, `y`). Adjacent text shares one frame."""
    frames: list[Frame] = []
    follows_text = False
    for index, band in enumerate(bands):
        y += band.space_before if index else 0
        moved = [move_frame(frame, x, y) for frame in band.frames]
        is_text = len(moved) == 1 and isinstance(moved[0], TextFrame)
        if is_text and follows_text:
            previous, current = frames.pop(), moved[0]
            assert isinstance(previous, TextFrame) and isinstance(current, TextFrame)
            first, *remaining = current.paragraphs
            first = replace(first, space_before=band.space_before)
            paragraphs = (*previous.paragraphs, first, *remaining)
            moved = [replace(previous, height=y + band.height - previous.y, paragraphs=paragraphs)]
        frames += moved
        follows_text = is_text
        y += band.height
    return frames


def paginate_bands(bands: Sequence[Band], max_height: float) -> tuple[list[list[Band]], int]:
    """Divide `bands` into pages of at most `max_height`.

    Also return the number of page breaks that are inside a table or between bands that should stay
    together.
    """
    pages: list[list[Band]] = [[]]
    forced_break_count = 0
    for group in _group_bands(bands):
        if measure_height(group) <= max_height:
            if measure_height([*pages[-1], *group]) > max_height:
                pages.append([])
            pages[-1] += group
            continue
        # The group starts a page, unless its first table can start on the current one.
        has_table = any(_get_table(band) for band in group[:3])
        if pages[-1] and measure_height(pages[-1]) > max_height * (0.5 if has_table else 0.3):
            pages.append([])
        pending = group[::-1]
        while pending:
            band = pending.pop()
            overflow = measure_height([*pages[-1], band]) - max_height
            if overflow <= 0:
                pages[-1].append(band)
                continue
            table = _get_table(band)
            if table and (parts := split_table(table, band.height - overflow, max_height)):
                first, second = (
                    band._replace(frames=(part,), height=part.height) for part in parts
                )
                pages[-1].append(first)
                pending.append(second)
            elif pages[-1]:
                pending.append(band)
            else:
                pages[-1].append(band)
            pages.append([])
            forced_break_count += 1
    return [page for page in pages if page], forced_break_count


def _get_table(band: Band) -> TableFrame | None:
    match band.frames:
        case [TableFrame() as table] if len(table.rows) > 1:
            return table
    return None


def _group_bands(bands: Sequence[Band]) -> Iterator[list[Band]]:
    group: list[Band] = []
    for band in bands:
        group.append(band)
        if not band.keeps_with_next:
            yield group
            group = []
    if group:
        yield group

"""Tree diagram layout: top-down as in the course slides, or as an outline if that is too wide."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import zip_longest

from tracer.document.figures.drawing import (
    VALUE_TONES,
    Box,
    Drawing,
    Label,
    Shape,
    Stroke,
    Tone,
    estimate_text_width,
)
from tracer.document.figures.tree import Node, format_outline
from tracer.messages import escape_controls

MAX_TREE_WIDTH = 760
"""The default maximum width of a tree in pixels. A wider tree is illegible on a page."""
_FONT_SIZE, SMALL_FONT_SIZE, _LINE_HEIGHT, _SMALL_LINE_HEIGHT = 15, 13, 18, 15
_PADDING, _SIBLING_GAP, _LEVEL_GAP, _STEM_LENGTH, _MARGIN, _INDENT = 9, 12, 22, 9, 2, 16
_LABEL_WIDTH, _DETAIL_WIDTH, _OUTLINE_LABEL_WIDTH, _MAX_WORD_LENGTH = 130, 220, 320, 32


class _NodeLayout:
    """A node's wrapped text and dimensions. `x` is its center's offset from its parent's."""

    def __init__(self, value: str, node: Node, wrap_width: float) -> None:
        self.node = node
        self.value_lines = _wrap_text(value, SMALL_FONT_SIZE + 1, wrap_width)
        self.label_lines = _wrap_text(node.label, _FONT_SIZE, wrap_width)
        self.details = [
            line
            for detail in node.details
            for line in _wrap_text(detail, SMALL_FONT_SIZE, _DETAIL_WIDTH)
        ]
        self.children = [_NodeLayout(*branch, wrap_width) for branch in node.branches]
        self.box_width = (
            _measure_widest_line(self.label_lines, _FONT_SIZE) + 2 * _PADDING
            if self.label_lines
            else 0
        )
        self.box_height = len(self.label_lines) * _LINE_HEIGHT + _PADDING if self.label_lines else 0
        self.value_width = _measure_widest_line(self.value_lines, SMALL_FONT_SIZE + 1)
        self.details_width = _measure_widest_line(self.details, SMALL_FONT_SIZE)
        self.height = self.box_height + len(self.details) * _SMALL_LINE_HEIGHT
        self.x = 0.0

    def position_subtrees(self) -> list[tuple[float, float]]:
        """Set each descendant's `x` so that sibling subtrees are as close as possible.

        Return this subtree's contour: its left and right edge at each depth.
        """
        contour: list[tuple[float, float]] = []
        for child in self.children:
            child_contour = child.position_subtrees()
            gaps = (
                right - left + _SIBLING_GAP
                for (_, right), (left, _) in zip(contour, child_contour, strict=False)
            )
            child.x = max(gaps, default=0)
            shifted_contour = [(left + child.x, right + child.x) for left, right in child_contour]
            contour = [
                ((existing or added)[0], (added or existing)[1])
                for existing, added in zip_longest(contour, shifted_contour)
            ]
        middle = self.children[-1].x / 2 if self.children else 0
        for child in self.children:
            child.x -= middle
        half_width = max(self.box_width, self.value_width, self.details_width) / 2
        return [
            (-half_width, half_width),
            *((left - middle, right - middle) for left, right in contour),
        ]

    def draw_box(self, center: float, top: float) -> Iterator[Shape]:
        shape, tone = self.node.shape, self.node.tone
        if self.label_lines:
            left, radius = center - self.box_width / 2, 3 if shape == "test" else 13
            yield Box(left, top, self.box_width, self.box_height, tone, radius, shape == "open")
        for index, text in enumerate(self.label_lines, 1):
            yield Label(
                center, top + index * _LINE_HEIGHT + 0.5, text, tone, _FONT_SIZE, is_bold=True
            )


@lru_cache(maxsize=64)
def draw_tree(tree: Node, max_width: float = MAX_TREE_WIDTH) -> Drawing:
    """Draw `tree` top-down if that takes at most `max_width` pixels, else as an outline."""
    root = _NodeLayout("", tree, _LABEL_WIDTH)
    contour = root.position_subtrees()
    left, right = min(edge[0] for edge in contour), max(edge[1] for edge in contour)
    shapes: list[Shape] = []
    if right - left <= max_width or not root.children:
        width, height = right - left + _MARGIN, _draw_top_down(root, _MARGIN - left, shapes)
    else:
        for wrap_width, is_compact in (
            (_OUTLINE_LABEL_WIDTH, False),
            (_OUTLINE_LABEL_WIDTH, True),
            (_LABEL_WIDTH, True),
        ):
            outline_layout = _OutlineLayout(
                _NodeLayout("", tree, wrap_width), max_width, is_compact
            )
            if outline_layout.right <= max_width:
                break
        width, height, shapes = outline_layout.right, outline_layout.bottom, outline_layout.shapes
    return Drawing(
        width + _MARGIN, height + 2 * _MARGIN, tuple(shapes), tuple(format_outline(tree))
    )


def _draw_top_down(root: _NodeLayout, center: float, shapes: list[Shape]) -> float:
    """Append the shapes of `root`, centered at `center`, to `shapes`. Return the bottom edge.

    Each branch's value is drawn directly above its child node, so labels cannot overlap.
    """
    level, top = [(root, center)], float(_MARGIN)
    while True:
        for layout, x in level:
            shapes += layout.draw_box(x, top)
            shapes += [
                Label(
                    x,
                    top + layout.box_height + index * _SMALL_LINE_HEIGHT - 1,
                    text,
                    "quiet",
                    SMALL_FONT_SIZE,
                )
                for index, text in enumerate(layout.details, 1)
            ]
        bottom = top + max(layout.height for layout, _ in level)
        branches = [
            (child, x + child.x, parent, x) for parent, x in level for child in parent.children
        ]
        if not branches:
            return bottom
        values_top = bottom + _LEVEL_GAP
        next_top = (
            values_top
            + max(len(child.value_lines) for child, *_ in branches) * _SMALL_LINE_HEIGHT
            + 4
            + _STEM_LENGTH
        )
        for child, x, parent, parent_x in branches:
            start = (parent_x, top + parent.height + (3 if parent.details else 0))
            # An immediate diagonal could cross the counts under an adjacent leaf.
            bend = [(parent_x, bottom)] if bottom > start[1] else []
            shapes.append(Stroke((start, *bend, (x, values_top))))
            stem = values_top + len(child.value_lines) * _SMALL_LINE_HEIGHT + 4
            tone: Tone = child.node.tone if child.node.tone in VALUE_TONES else "ink"
            if tone in VALUE_TONES:  # The colour of this value's cells beside the step.
                width = child.value_width + _MARGIN
                shapes.append(Box(x - width / 2, values_top, width, stem - values_top, tone, 3))
            shapes += [
                Label(
                    x, values_top + index * _SMALL_LINE_HEIGHT - 1, text, tone, SMALL_FONT_SIZE + 1
                )
                for index, text in enumerate(child.value_lines, 1)
            ]
            shapes.append(Stroke(((x, stem), (x, next_top))))
        level, top = [(child, x) for child, x, _, _ in branches], next_top


class _OutlineLayout:
    """A layout with one node per line and children indented below their parent.

    Branches start at the parent's box or, if `is_compact`, at the left edge of its line. A subtree
    that would exceed `max_width` is replaced by a reference number and drawn at the bottom.
    """

    def __init__(self, root: _NodeLayout, max_width: float, is_compact: bool) -> None:
        self.max_width, self.is_compact = max_width, is_compact
        self.shapes: list[Shape] = []
        self.right, self.bottom = 0.0, float(_MARGIN)
        self.deferred: list[_NodeLayout] = []
        self._add_subtree(root, _MARGIN)
        # `_add_subtree` may append to `deferred` during this loop.
        for number, layout in enumerate(self.deferred, 1):
            self.bottom += _LEVEL_GAP
            layout.value_lines, layout.value_width = (
                [f"[{number}]"],
                estimate_text_width(f"[{number}]", _FONT_SIZE),
            )
            self._add_subtree(layout, _MARGIN)

    def _add_subtree(self, layout: _NodeLayout, left: float) -> float:
        """Draw the subtree of `layout` at `left`.

        Return the y at which its incoming branch ends.
        """
        value_lines = layout.value_lines
        height = max(layout.box_height, len(value_lines) * _SMALL_LINE_HEIGHT, _LINE_HEIGHT)
        middle = self.bottom + height / 2
        self._add_lines(
            value_lines,
            left,
            middle - (len(value_lines) - 1) / 2 * _SMALL_LINE_HEIGHT,
            "ink",
            SMALL_FONT_SIZE + 1,
        )
        x = left + (layout.value_width + 6 if value_lines else 0)
        self.shapes += layout.draw_box(x + layout.box_width / 2, middle - layout.box_height / 2)
        self.right = max(self.right, x + layout.box_width)
        self.bottom += height
        connector_x = (left if self.is_compact else x) + _PADDING
        start = middle + layout.box_height / 2 if connector_x > x else self.bottom + 2
        is_deep = left > max(
            self.max_width - _OUTLINE_LABEL_WIDTH - 2 * _INDENT, self.max_width / 3
        )
        if self.is_compact and is_deep and layout.children:
            self.deferred.append(layout)
            reference_x = x + layout.box_width + 6
            self._add_lines(
                [f"→ [{len(self.deferred)}]"], reference_x, middle, "ink", SMALL_FONT_SIZE + 1
            )
            return middle
        details_x = (connector_x if layout.children else left) + _PADDING
        self._add_details(layout, x + layout.box_width + 6, middle, details_x)
        for child in layout.children:
            self.bottom += 6
            child_y = self._add_subtree(child, connector_x + _INDENT)
            self.shapes.append(
                Stroke(
                    (
                        (connector_x, start),
                        (connector_x, child_y),
                        (connector_x + _INDENT - 4, child_y),
                    )
                )
            )
            start = child_y
        return middle

    def _add_details(self, layout: _NodeLayout, x: float, y: float, fallback_x: float) -> None:
        """Draw the details of `layout` at (`x`, `y`).

        If they would extend past `max_width`, draw them on the following lines at `fallback_x`.
        """
        details = [escape_controls(detail) for detail in layout.node.details]
        if not details:
            return
        if x + estimate_text_width(", ".join(details), SMALL_FONT_SIZE) <= self.max_width:
            self._add_lines([", ".join(details)], x, y, "quiet", SMALL_FONT_SIZE)
            return
        punctuated = [f"{detail}," for detail in details[:-1]] + details[-1:]
        fragments = [
            fragment
            for detail in punctuated
            for fragment in _wrap_text(detail, SMALL_FONT_SIZE, _OUTLINE_LABEL_WIDTH)
        ]
        lines = _fill_lines(
            fragments, SMALL_FONT_SIZE, max(self.max_width - fallback_x, _DETAIL_WIDTH)
        )
        self._add_lines(
            lines, fallback_x, self.bottom + _SMALL_LINE_HEIGHT / 2 + 1, "quiet", SMALL_FONT_SIZE
        )
        self.bottom += len(lines) * _SMALL_LINE_HEIGHT + 2

    def _add_lines(
        self, lines: Sequence[str], x: float, y: float, tone: Tone, font_size: float
    ) -> None:
        self.shapes += [
            Label(x, y + index * _SMALL_LINE_HEIGHT + 4.5, text, tone, font_size, "start")
            for index, text in enumerate(lines)
        ]
        self.right = max(self.right, x + _measure_widest_line(lines, font_size))


@lru_cache(maxsize=1024)
def _wrap_text(text: str, font_size: float, max_width: float) -> Sequence[str]:
    """Return `text` wrapped into lines of at most `max_width` pixels at `font_size`.

    A word longer than `_MAX_WORD_LENGTH` is split so that it does not widen the tree.
    """
    words = escape_controls(text).split()
    if len(words) == 1 and len(text) <= _MAX_WORD_LENGTH:
        return words
    chunks = [
        word[start : start + _MAX_WORD_LENGTH]
        for word in words
        for start in range(0, len(word), _MAX_WORD_LENGTH)
    ]
    return _fill_lines(chunks, font_size, max_width)


def _fill_lines(fragments: list[str], font_size: float, max_width: float) -> list[str]:
    lines: list[str] = []
    for fragment in fragments:
        if lines and estimate_text_width(f"{lines[-1]} {fragment}", font_size) <= max_width:
            lines[-1] += f" {fragment}"
        else:
            lines.append(fragment)
    return lines


def _measure_widest_line(lines: Sequence[str], font_size: float) -> float:
    return max([estimate_text_width(line, font_size) for line in lines]) if lines else 0

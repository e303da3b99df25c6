"""A dendrogram, as a drawing with its leaves at the bottom and as text with them at the left."""

from collections.abc import Iterator

from msgspec import Struct

from tracer.document.figures import drawing
from tracer.rendering.options import RenderOptions
from tracer.rendering.plots import Axis

_PLOT_HEIGHT, _TOP_MARGIN = 250, 34
_MIN_LEAF_WIDTH, _MAX_PLOT_WIDTH = 46, 700
_MAX_LABEL_LENGTH, _LABEL_SIZE, _LABEL_LINE_HEIGHT = 18, 13, 17
_TEXT_WIDTH = 44


class Branch(Struct, frozen=True):
    """A leaf, or the merge of two `children` at `height`."""

    label: str
    """A leaf's name, or a merge's height as text."""
    height: float = 0
    children: tuple[Branch, ...] = ()
    tone: drawing.Tone = "ink"

    def iter_leaves(self) -> Iterator[Branch]:
        if not self.children:
            yield self
        for child in self.children:
            yield from child.iter_leaves()


def draw_dendrogram(
    root: Branch, axis_label: str, cut_height: float | None, render_options: RenderOptions
) -> drawing.Drawing:
    """Return the dendrogram of `root`, with a dashed line at `cut_height`."""
    axis = Axis([0, root.height])
    axis.low, axis.width = 0, root.height * 1.05 or 1
    ticks = axis.compute_ticks(6, render_options)
    left = 16 + max(drawing.estimate_text_width(label, 12) for _, label in ticks)
    bottom, labels = _TOP_MARGIN + _PLOT_HEIGHT, _list_leaf_labels(root)
    label_width = 8 + max(drawing.estimate_text_width(label, _LABEL_SIZE) for label in labels)
    leaf_width = min(max(label_width, _MIN_LEAF_WIDTH), _MAX_PLOT_WIDTH / len(labels))
    line_count = int(-(-label_width // leaf_width))  # Labels too wide for one line alternate.
    margin = max(label_width - leaf_width, 0) / 2
    right = left + leaf_width * len(labels) + 2 * margin + 8

    def convert_height(height: float) -> float:
        return bottom - axis.normalize_value(height) * _PLOT_HEIGHT

    shapes: list[drawing.Shape] = [
        drawing.Stroke(((left, _TOP_MARGIN), (left, bottom)), "ink"),
        drawing.Label(4, _TOP_MARGIN - 16, axis_label, size=14, anchor="start"),
    ]
    for position, label in ticks:
        y = bottom - position * _PLOT_HEIGHT
        shapes.append(drawing.Stroke(((left - 4, y), (left, y)), "ink"))
        shapes.append(drawing.Label(left - 8, y + 4, label, "quiet", 12, "end"))
    leaf_labels = enumerate(labels)

    def draw_branch(branch: Branch) -> tuple[float, float]:
        """Append the shapes of `branch`, and return the point at which its parent joins it."""
        if not branch.children:
            index, label = next(leaf_labels)
            x = left + 8 + margin + leaf_width * (index + 0.5)
            y: float = bottom + _LABEL_LINE_HEIGHT * (1 + index % line_count)
            shapes.append(drawing.Label(x, y, label, branch.tone, _LABEL_SIZE))
            return x, bottom
        (x1, y1), (x2, y2) = map(draw_branch, branch.children)
        y = convert_height(branch.height)
        shapes.append(drawing.Stroke(((x1, y1), (x1, y), (x2, y), (x2, y2)), branch.tone, 1.6))
        return (x1 + x2) / 2, y

    draw_branch(root)
    if cut_height is not None:
        y = convert_height(cut_height)
        shapes.append(drawing.Stroke(((left, y), (right, y)), "accent", 1.2, is_dashed=True))
    height = bottom + _LABEL_LINE_HEIGHT * line_count + 8
    return drawing.Drawing(right + 8, height, tuple(shapes), tuple(_draw_as_text(root)))


def _list_leaf_labels(root: Branch) -> list[str]:
    return [
        label if len(label) <= _MAX_LABEL_LENGTH else label[: _MAX_LABEL_LENGTH - 1] + "…"
        for label in (leaf.label for leaf in root.iter_leaves())
    ]


def _draw_as_text(root: Branch) -> Iterator[str]:
    """Yield a line for each leaf and, between them, a line for each merge with its height."""
    labels = _list_leaf_labels(root)
    grid = [[" "] * (_TEXT_WIDTH + len(labels)) for _ in range(2 * len(labels) - 1)]
    heights, leaf_lines = {}, iter(range(0, len(grid), 2))

    def draw_branch(branch: Branch) -> tuple[int, int, int]:
        """Return the line and the column at which `branch` ends, and its last line."""
        if not branch.children:
            return (line := next(leaf_lines)), -1, line
        (top, top_end, middle), (low, low_end, last) = map(draw_branch, branch.children)
        scaled_height = round(_TEXT_WIDTH * branch.height / (root.height or 1))
        column = max(scaled_height, top_end + 1, low_end + 1, 1)
        for line in range(top + 1, low):
            grid[line][column] = "├" if line == middle + 1 else "│"
        for line, end, corner in ((top, top_end, "┐"), (low, low_end, "┘")):
            grid[line][end + 1 : column + 1] = "─" * (column - end - 1) + corner
        heights[middle + 1] = branch.label
        return middle + 1, column, last

    draw_branch(root)
    width = max(map(drawing.count_terminal_columns, labels))
    grid_width = max(len("".join(cells).rstrip()) for cells in grid)
    for line, cells in enumerate(grid):
        label = "" if line % 2 else labels[line // 2]
        padding = " " * (width - drawing.count_terminal_columns(label))
        yield f"{padding}{label} {''.join(cells[:grid_width])}  {heights.get(line, '')}".rstrip()

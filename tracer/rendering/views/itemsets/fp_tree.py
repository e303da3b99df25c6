"""The picture of an FP-tree. Each item's nodes are level with its row of the header table."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from tracer.algorithms.fpgrowth.events import TreeNode
from tracer.document.figures import drawing
from tracer.messages import escape_controls

_MAX_LEAVES, _MAX_ITEMS = 24, 40
_FONT_SIZE, _NODE_HEIGHT, _ROW_HEIGHT, _PADDING, _GAP, _MARGIN = 14, 24, 44, 8, 16, 2
_ROOT_LABEL = "null"


def draw_fp_tree(
    counts: Sequence[tuple[str, int]], branches: Sequence[TreeNode], header_title: str
) -> drawing.Drawing | None:
    """Draw the tree of `branches` and its header table `counts`; None if it is too large."""
    if len(counts) > _MAX_ITEMS or sum(map(_count_leaves, branches)) > _MAX_LEAVES:
        return None
    layout = _Layout(counts, header_title)
    root_x = layout.place_node(TreeNode("", 0, tuple(branches)))
    layout.shapes += layout.draw_node(root_x, _MARGIN, _ROOT_LABEL, "quiet")
    totals = ", ".join(f"{item}:{count}" for item, count in counts)
    return drawing.Drawing(
        layout.right - _GAP + _MARGIN,
        layout.get_top(counts[-1][0]) + _ROW_HEIGHT / 2 + _NODE_HEIGHT / 2 + _MARGIN,
        (*layout.draw_header_table(), *layout.shapes),
        (_ROOT_LABEL, *_draw_as_text(branches, ""), f"({header_title}: {totals})"),
    )


class _Layout:
    def __init__(self, counts: Sequence[tuple[str, int]], header_title: str) -> None:
        self._counts, self._header_title = counts, header_title
        self._rows = {item: row for row, (item, _) in enumerate(counts, 1)}
        self._count_width = max(_measure_label(str(count)) for _, count in counts)
        self._header_width = max(
            _measure_label(header_title),
            max(_measure_label(item) for item, _ in counts) + self._count_width,
        )
        self._node_width = max(_measure_label(f"{item}:{count}") for item, count in counts)
        self._node_width = max(self._node_width, _measure_label(_ROOT_LABEL))
        self._centers: dict[str, list[float]] = {item: [] for item, _ in counts}
        self.right = _MARGIN + self._header_width + 2 * _GAP
        """The left edge of the next leaf."""
        self.shapes: list[drawing.Shape] = []

    def get_top(self, item: str) -> float:
        return _MARGIN + self._rows.get(item, 0) * _ROW_HEIGHT

    def place_node(self, node: TreeNode) -> float:
        """Draw the descendants of `node`, and return the x of its center.

        An edge turns down in its child's column, where no other node lies between the two rows.
        """
        centers = [self.place_node(child) for child in node.children]
        if not centers:
            self.right += self._node_width + _GAP
            return self.right - _GAP - self._node_width / 2
        x, top = (centers[0] + centers[-1]) / 2, self.get_top(node.item)
        for child, child_x in zip(node.children, centers, strict=True):
            child_top = self.get_top(child.item)
            points = (x, top + _NODE_HEIGHT), (child_x, top + _ROW_HEIGHT), (child_x, child_top)
            self.shapes.append(drawing.Stroke(tuple(dict.fromkeys(points)), "ink", 1.2))
            self.shapes += self.draw_node(
                child_x, child_top, f"{child.item}:{child.count}", "accent"
            )
            self._centers[child.item].append(child_x)
        return x

    def draw_node(
        self, x: float, top: float, label: str, tone: drawing.Tone
    ) -> list[drawing.Shape]:
        box = drawing.Box(x - self._node_width / 2, top, self._node_width, _NODE_HEIGHT, tone, 11)
        return [box, _build_label(x, top, label, tone)]

    def draw_header_table(self) -> Iterator[drawing.Shape]:
        """Yield the table of items and counts, with a dashed link through each item's nodes."""
        right = _MARGIN + self._header_width
        divider = right - self._count_width
        yield _build_label(
            _MARGIN + self._header_width / 2, _MARGIN + 6, self._header_title, "quiet"
        )
        for item, count in self._counts:
            top = self.get_top(item)
            middle = top + _NODE_HEIGHT / 2
            for left, end, text in ((_MARGIN, divider, item), (divider, right, str(count))):
                yield drawing.Box(left, middle - _ROW_HEIGHT / 2, end - left, _ROW_HEIGHT, "quiet")
                yield _build_label((left + end) / 2, top, text, "ink")
            half_width = self._node_width / 2
            for start, end in pairwise([right - half_width, *sorted(self._centers[item])]):
                tip = end - half_width
                yield drawing.Stroke(((start + half_width, middle), (tip, middle)), is_dashed=True)
                yield drawing.Stroke(((tip - 6, middle - 3), (tip, middle), (tip - 6, middle + 3)))


def _build_label(x: float, top: float, text: str, tone: drawing.Tone) -> drawing.Label:
    return drawing.Label(x, top + _NODE_HEIGHT / 2 + 5, text, tone, _FONT_SIZE)


def _measure_label(text: str) -> float:
    return drawing.estimate_text_width(escape_controls(text), _FONT_SIZE) + 2 * _PADDING


def _count_leaves(node: TreeNode) -> int:
    return sum(map(_count_leaves, node.children)) or 1


def _draw_as_text(nodes: Sequence[TreeNode], indent: str) -> Iterator[str]:
    for node in nodes:
        is_last = node is nodes[-1]
        yield f"{indent}{'└' if is_last else '├'}── {node.item}:{node.count}"
        yield from _draw_as_text(node.children, indent + ("    " if is_last else "│   "))

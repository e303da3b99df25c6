"""The FP-tree: paths with a common prefix share their nodes, and a header table links them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

Path = tuple[int, ...]
"""Items in the order of the tree, from the root down."""


class Node:
    __slots__ = ("children", "count", "prefix")

    def __init__(self, prefix: Path) -> None:
        self.prefix = prefix
        """The items of the nodes above it."""
        self.count = 0
        self.children: dict[int, Node] = {}


class FpTree:
    def __init__(self, paths: Mapping[Path, int], order: Iterable[int], min_count: int) -> None:
        """Insert each of `paths` with its count, without the items below `min_count` in all."""
        totals: dict[int, int] = defaultdict(int)
        for path, count in paths.items():
            for item in path:
                totals[item] += count
        self.item_counts = {item: totals[item] for item in order if item in totals}
        self.header: dict[int, list[Node]] = {
            item: [] for item, count in self.item_counts.items() if count >= min_count
        }
        """The nodes of each frequent item, with the items in `order`."""
        self.root = Node(())
        for path, count in paths.items() if self.header else ():
            self._insert_path(tuple(filter(self.header.__contains__, path)), count)

    def _insert_path(self, path: Path, count: int) -> None:
        node = self.root
        for depth, item in enumerate(path):
            if (child := node.children.get(item)) is None:
                child = node.children[item] = Node(path[:depth])
                self.header[item].append(child)
            child.count += count
            node = child

    def is_single_path(self) -> bool:
        """Return whether no node, including the root, has two children."""
        return all(
            len(nodes) == 1 and len(nodes[0].prefix) == depth
            for depth, nodes in enumerate(self.header.values())
        )

    def get_pattern_base(self, item: int) -> dict[Path, int]:
        """Return the path above each node of `item`, with the count of that node."""
        return {node.prefix: node.count for node in self.header[item] if node.prefix}

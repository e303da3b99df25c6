"""The steps of FP-growth: order the items, build the tree, and mine it item by item."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import combinations

from tracer.algorithms.fpgrowth.events import SuffixMined, TreeBuilt, TreeNode
from tracer.algorithms.fpgrowth.tree import FpTree, Node, Path
from tracer.algorithms.itemsets.model import Counts, ItemsetModel, support
from tracer.algorithms.itemsets.rules import group_by_size, record_frequent, summarize_itemsets
from tracer.algorithms.itemsets.thresholds import ItemsetOptions
from tracer.errors import TracerError
from tracer.event_log.events import Finding, LogEntry
from tracer.event_log.recorder import Recorder
from tracer.formula.names import Name
from tracer.normalization import match_name, resolve_name
from tracer.table.inference.categories import split_list
from tracer.table.model import Table

_MAX_TRACED_ITEMS = 200
"""Each position in the order is a choice among the remaining items, which is quadratic."""


class FpGrowthOptions(ItemsetOptions, frozen=True, kw_only=True):
    catalogue = "fpgrowth"

    item_order: str | None = None


class FpGrowthModel(ItemsetModel):
    order: list[int]
    """The frequent items, from the top of the tree."""
    tree: FpTree


def run_fpgrowth(table: Table, options: FpGrowthOptions, recorder: Recorder) -> FpGrowthModel:
    model = FpGrowthModel(table, options)
    model.require_no_long_itemset()
    recorder.record_lazily(
        lambda: (support(model, model.build_set((item,))) for item in range(len(model.items)))
    )
    model.order = order = order_items(model, options.item_order, recorder)
    rank = {item: position for position, item in enumerate(order)}
    paths = Counter(
        tuple(sorted(filter(rank.__contains__, transaction), key=rank.__getitem__))
        for transaction in model.transactions
    )
    model.tree = tree = FpTree(paths, order, model.min_count)
    recorder.record_lazily(
        lambda: [TreeBuilt(tuple(model.items[i] for i in order), _list_branches(model, tree.root))]
    )
    mine_tree(model, tree, (), recorder)
    levels = group_by_size(model.frequent)
    model.frequent = {X: count for level in levels.values() for X, count in level.items()}
    for size, level in (levels or {1: {}}).items():
        record_frequent(model, level, size, recorder)
    summarize_itemsets(model, recorder)
    return model


def mine_tree(model: FpGrowthModel, tree: FpTree, suffix: Path, recorder: Recorder) -> None:
    """Find the frequent itemsets that add items of `tree` to `suffix`."""
    if suffix and tree.is_single_path():
        model.require_few_itemsets(len(model.frequent) + 2 ** len(tree.header) - 1)
        for size in range(1, len(tree.header) + 1):
            for items in combinations(tree.header, size):
                _add_pattern(model, suffix + items, tree.item_counts[items[-1]], recorder)
        return
    for item in reversed(tree.header):
        pattern = (*suffix, item)
        _add_pattern(model, pattern, tree.item_counts[item], recorder)
        model.require_few_itemsets(len(model.frequent))
        pattern_base = tree.get_pattern_base(item)
        conditional_tree = FpTree(pattern_base, tree.header, model.min_count)
        recorder.record_lazily(_build_entries, model, pattern, pattern_base, conditional_tree)
        mine_tree(model, conditional_tree, pattern, recorder)


def order_items(model: ItemsetModel, given_order: str | None, recorder: Recorder) -> list[int]:
    """Return the frequent items by falling count; a tie goes to the one that appears first."""
    counts = {item: n for item, n in model.item_counts.items() if n >= model.min_count}
    if given_order is not None:
        return _parse_order(model, given_order, counts)
    if recorder.is_quiet:
        return sorted(counts, key=counts.__getitem__, reverse=True)
    if len(counts) > _MAX_TRACED_ITEMS:
        raise TracerError("errors.too_long")
    remaining, order = {model.items[item]: count for item, count in counts.items()}, list[int]()
    while remaining:
        item_name = recorder.choose_largest(build_position_name(len(order) + 1), remaining)
        order += model.encode_set([item_name])
        del remaining[item_name]
    return order


def build_position_name(position: int) -> Name:
    """Return the name of the item at `position` in the order, such as Item(1)."""
    return Name("Item", (position,))


def _parse_order(model: ItemsetModel, text: str, counts: Mapping[int, int]) -> list[int]:
    """Return the frequent items, those in `counts`, in the order in which `text` lists them."""
    is_spaced = "," not in text and match_name(text, model.items) is None
    names = text.split() if is_spaced else split_list(text)
    items = [resolve_name(name, model.items, "fpgrowth.no_item") for name in names]
    order = [code for item in items for code in model.encode_set([item]) if code in counts]
    if sorted(order) != sorted(counts):
        raise TracerError("fpgrowth.bad_order", items=[model.items[item] for item in counts])
    return order


def _add_pattern(model: ItemsetModel, items: Path, count: int, recorder: Recorder) -> None:
    itemset = tuple(sorted(items))
    model.frequent[itemset] = count
    recorder.record_lazily(lambda: [support(model, model.build_set(itemset))])


def _build_entries(
    model: ItemsetModel, suffix: Path, pattern_base: Mapping[Path, int], tree: FpTree
) -> Iterator[LogEntry]:
    paths = model.build_counted_family(pattern_base)
    yield SuffixMined(
        model.build_set(suffix),
        paths,
        tuple((model.items[item], count) for item, count in tree.item_counts.items()),
        _list_branches(model, tree.root),
        tree.is_single_path(),
    )
    if len(suffix) == 1:
        item_name = model.items[suffix[0]]
        if pattern_base:
            yield Finding(Name("PatternBase", (item_name,)), paths)
        kept_counts: Counts = {(item,): tree.item_counts[item] for item in tree.header}
        if kept_counts:
            yield Finding(
                Name("ConditionalTree", (item_name,)), model.build_counted_family(kept_counts)
            )


def _list_branches(model: ItemsetModel, node: Node) -> tuple[TreeNode, ...]:
    return tuple(
        TreeNode(model.items[item], child.count, _list_branches(model, child))
        for item, child in node.children.items()
    )

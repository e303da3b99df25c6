"""The view of FP-growth: the order of the items, the tree, and each item's conditional tree."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from tracer.algorithms.fpgrowth.algorithm import build_position_name
from tracer.algorithms.fpgrowth.events import SuffixMined, TreeBuilt, TreeNode
from tracer.document import blocks
from tracer.formula.names import Name, SetValue
from tracer.rendering.context import RenderContext, build_abridged_rows
from tracer.rendering.exam import build_tagged_row, tag_block
from tracer.rendering.translator import join_inlines
from tracer.rendering.views.itemsets.fp_tree import draw_fp_tree
from tracer.rendering.views.itemsets.results import Items, ItemsetView, format_set


class View(ItemsetView):
    def __init__(self, context: RenderContext) -> None:
        super().__init__(context)
        self.given_order = context.options["item_order"]
        self.tree = next(iter(context.log.filter_events(TreeBuilt)), TreeBuilt((), ()))
        self._ranks: dict[int | str, int] = {item: i for i, item in enumerate(self.tree.order)}
        patterns: dict[int | str, list[Items]] = {}
        for itemset in self.counts if context.has_steps else ():
            patterns.setdefault(max(itemset, key=self._ranks.__getitem__), []).append(itemset)
        events = context.log.filter_events(SuffixMined)
        self.suffixes = [
            SuffixView(self, list(group), patterns[item][1:])
            for item, group in groupby(events, lambda event: event.suffix.members[0])
        ]
        choices = context.log.choices.values()
        self.has_tie = any(len(choice.best) > 1 for choice in choices)
        self.is_order_imposed = any(choice.chosen != choice.best[0] for choice in choices)

    def build_item_table(self) -> blocks.Table:
        """Return the count of each item: the frequent ones in order, and then the others."""
        others = [item for item in self.items if item not in self._ranks]
        rows = []
        for item in (*self.tree.order, *sorted(others, key=lambda item: -self.get_count([item]))):
            count, is_frequent = self.get_count([item]), item in self._ranks
            ratio = self.format_ratio(count, self.context.table.size)
            cells = item, count, ratio, self.format_verdict(is_frequent)
            rows.append(build_tagged_row(cells, [self.get_support([item])], is_frequent))
        header = self.build_header("item", "count", "support", "is_frequent")
        return blocks.Table(header, tuple(rows), "lrrl")

    def build_order_line(self) -> blocks.Block:
        items = ", ".join(f"{item}:{self.counts[item,]}" for item in self.tree.order)
        positions = range(1, 0 if self.given_order else len(self.tree.order) + 1)
        paragraph = blocks.Paragraph(self.translate("fpgrowth.order", items=items))
        return tag_block(paragraph, *map(build_position_name, positions))

    def build_path_table(self) -> blocks.Table:
        """Return each transaction with only its frequent items, in the order of the tree."""

        def build_row(number: int) -> blocks.TableRow:
            items = filter(self._ranks.__contains__, self.transactions[number - 1])
            path = ", ".join(sorted(items, key=self._ranks.__getitem__)) or "–"
            return blocks.TableRow(blocks.build_cells(self.get_transaction_name(number), path))

        header = (
            self.translate("fpgrowth.heading_transaction"),
            self.translate("fpgrowth.heading_path"),
        )
        return blocks.Table(
            header, build_abridged_rows(range(1, len(self.transactions) + 1), build_row)
        )

    def build_tree_figure(self) -> blocks.Block:
        counts = [(item, self.counts[item,]) for item in self.tree.order]
        return self.build_figure(counts, self.tree.branches, self.translate("fpgrowth.picture"))

    def build_figure(
        self, counts: Sequence[tuple[str, int]], branches: Sequence[TreeNode], caption: blocks.Line
    ) -> blocks.Block:
        """Return the tree `branches` beside its header table `counts`, unless it is too large."""
        header_title = self.translate.format_plain("fpgrowth.header_table")
        if drawing := draw_fp_tree(counts, branches, header_title):
            return blocks.Figure(drawing, blocks.format_plain_text(caption), caption)
        return blocks.Paragraph(self.translate("fpgrowth.too_large"))

    def build_summary_table(self) -> blocks.Table:
        """Return a row for each item with its pattern base, conditional tree and patterns."""
        rows = (
            build_tagged_row(
                [
                    view.item,
                    _stack_list(view.list_paths()),
                    view.format_tree(),
                    _stack_list(view.list_patterns()),
                ],
                view.list_answer_names(),
            )
            for view in self.suffixes
        )
        keys = "base", "tree", "patterns"
        header = (
            *self.build_header("item"),
            *(self.translate(f"fpgrowth.heading_{k}") for k in keys),
        )
        return blocks.Table(header, tuple(rows))


class SuffixView:
    """The mining of one item: `events` are its conditional tree and then those inside it."""

    def __init__(
        self, view: View, events: Sequence[SuffixMined], patterns: Sequence[Items]
    ) -> None:
        self._view, self.patterns = view, patterns
        self.event, *self.nested_events = events
        self.item = str(self.event.suffix.members[0])
        self.rows = view.find_rows([self.item])
        min_count = view.thresholds.min_count
        self.kept = [pair for pair in self.event.item_counts if pair[1] >= min_count]
        self.dropped = [item for item, count in self.event.item_counts if count < min_count]

    def list_paths(self) -> list[str]:
        return _list_paths(self.event)

    def format_totals(self) -> str:
        return ", ".join(f"{item}:{count}" for item, count in self.event.item_counts)

    def format_tree(self) -> str:
        return _format_branches(self.event.branches)

    def list_patterns(self) -> list[str]:
        return [f"{format_set(X)}:{self._view.counts[X]}" for X in self.patterns] or ["∅"]

    def list_answer_names(self) -> Iterator[object]:
        names = (Name(symbol, (self.item,)) for symbol in ("PatternBase", "ConditionalTree"))
        yield from filter(self._view.context.findings.__contains__, names)
        yield from map(self._view.get_support, self.patterns)

    def build_figure(self) -> blocks.Block:
        caption = self._view.translate("fpgrowth.conditional_picture", item=self.item)
        return self._view.build_figure(self.kept, self.event.branches, caption)

    def build_nested_table(self) -> blocks.Table:
        """Return the pattern base and conditional tree of each longer suffix."""
        rows = (
            blocks.TableRow(
                blocks.build_cells(
                    f"{format_set(reversed(event.suffix.members))}:{self._count_suffix(event.suffix)}",
                    _stack_list(_list_paths(event)),
                    _format_branches(event.branches),
                )
            )
            for event in self.nested_events
        )
        keys = "suffix", "base", "tree"
        return blocks.Table(
            tuple(self._view.translate(f"fpgrowth.heading_{k}") for k in keys), tuple(rows)
        )

    def _count_suffix(self, suffix: SetValue) -> int:
        return self._view.counts[self._view.sort_items(suffix)]


def _stack_list(elements: Sequence[str]) -> blocks.Line:
    """Return `elements` one to a line, so that a narrow cell doesn't break inside a set."""
    return join_inlines(elements, (";", blocks.LineBreak()))


def _list_paths(event: SuffixMined) -> list[str]:
    paths = zip(event.pattern_base.sets, event.pattern_base.counts, strict=True)
    return [f"{format_set(path)}:{count}" for path, count in paths] or ["∅"]


def _format_branches(branches: Sequence[TreeNode]) -> str:
    """Format a tree on one line: a path as ⟨a:4, b:2⟩, and a fork as ⟨a:4, ⟨b:2⟩, ⟨c:1⟩⟩."""
    texts = []
    for node in branches:
        parts = [f"{node.item}:{node.count}"]
        while len(node.children) == 1:
            node = node.children[0]
            parts.append(f"{node.item}:{node.count}")
        texts.append(
            f"⟨{', '.join(parts + [_format_branches(node.children)] * bool(node.children))}⟩"
        )
    return ", ".join(texts) or "∅"

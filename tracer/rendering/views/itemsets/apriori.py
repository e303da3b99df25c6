"""The view of Apriori: each level's candidates, pruned itemsets and counts."""

from tracer.algorithms.apriori import ItemsetsJoined, build_candidates_name
from tracer.document import blocks
from tracer.formula.names import SetValue
from tracer.rendering.context import RenderContext
from tracer.rendering.exam import build_tagged_row, tag_block
from tracer.rendering.notation import format_variable
from tracer.rendering.views.itemsets.results import ItemsetView, format_set, format_sets

_MAX_LISTED_TRANSACTIONS = 16


class View(ItemsetView):
    def __init__(self, context: RenderContext) -> None:
        super().__init__(context)
        self.join = context.options["join"]
        pruned = {event.size: event.pruned for event in context.log.filter_events(ItemsetsJoined)}
        self.passes = [
            Pass(self, size, pruned.get(size, ()))
            for size in (1, *pruned)
            if size == 1 or self.levels.get(size - 1)
        ]
        self.symbols = {"L": format_variable("L", "k"), "C": format_variable("C", "k")}


class Pass:
    """The pass over the transactions that finds the frequent itemsets of `size` items."""

    def __init__(
        self, view: View, size: int, pruned: tuple[tuple[SetValue, SetValue], ...]
    ) -> None:
        self._view, self.size, self.pruned = view, size, pruned
        self._name = build_candidates_name(size)
        self.candidates = view.get_family(self._name).sets
        self.symbols = {"L": format_variable("L", size - 1), "C": format_variable("C", size)}

    def build_candidate_line(self) -> blocks.Block:
        line = blocks.build_line(self.symbols["C"], " = ", format_sets(self.candidates))
        return tag_block(blocks.Paragraph(line), self._name)

    def build_pruning_table(self) -> blocks.Table:
        rows = (blocks.TableRow(blocks.build_cells(*map(format_set, pair))) for pair in self.pruned)
        translate = self._view.translate
        header = translate("apriori.heading_pruned"), translate("apriori.heading_missing")
        return blocks.Table(header, tuple(rows))

    def build_count_table(self) -> blocks.Table:
        """Return each candidate with its transactions, count, support and verdict."""
        view, context = self._view, self._view.context
        is_short = context.table.size <= _MAX_LISTED_TRANSACTIONS
        has_rows = is_short and (context.is_full or view.join == "union")
        rows: list[blocks.TableRow] = []
        for itemset in self.candidates:
            count, is_frequent = view.get_count(itemset), itemset.members in view.counts
            cells = [
                format_set(itemset),
                *([self._format_transactions(itemset)] if has_rows else []),
                count,
                view.format_ratio(count, context.table.size),
                view.format_verdict(is_frequent),
            ]
            names = [view.get_support(itemset), *([] if rows else [self._name])]
            rows.append(build_tagged_row(cells, names, is_frequent))
        header = (
            view.translate("apriori.heading_candidate"),
            *([view.translate(f"apriori.heading_rows_{view.join}")] if has_rows else []),
            *view.build_header("count", "support", "is_frequent"),
        )
        return blocks.Table(header, tuple(rows), "l" * (1 + has_rows) + "rrl")

    def _format_transactions(self, itemset: SetValue) -> str:
        """Format the transactions that contain `itemset`: by name, or as a binary vector."""
        view, numbers = self._view, self._view.find_rows(itemset)
        if view.join == "prefix":
            return ", ".join(map(view.get_transaction_name, numbers)) or "–"
        bits = (str(int(number in numbers)) for number in range(1, view.context.table.size + 1))
        return f"({','.join(bits)})"

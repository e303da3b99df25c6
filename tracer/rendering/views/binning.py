"""The view of binning: each column's sorted values, edges, bins and smoothed values."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import pairwise

import msgspec

from tracer.algorithms.binning import (
    CENTER_TYPES,
    BinOptions,
    build_bin_name,
    edge,
    smoothed,
    width,
)
from tracer.algorithms.vectors.columns import MAX_TRACED_ROWS, get_cell
from tracer.algorithms.vectors.scaling import maximum, minimum
from tracer.document import blocks
from tracer.document.math import nodes as math_nodes
from tracer.document.math.plain import format_plain_math
from tracer.formula.names import Name
from tracer.formula.quantities import Quantity
from tracer.rendering.context import RenderContext
from tracer.rendering.derivation import VALUE_STAGE, build_definition
from tracer.rendering.exam import build_tagged_row
from tracer.rendering.math_layout import Symbol, lay_out_symbols
from tracer.rendering.notation import Notation, format_variable
from tracer.rendering.views.clustering import get_finding_rows
from tracer.rendering.views.preprocessing import TransformView
from tracer.table.model import Column

_SYMBOLS = {"Min": "min", "Max": "max", "Width": "w", "BinMean": "mean", "BinMedian": "median"}
_MAX_LISTED_VALUES = 60


class _BinNotation(Notation):
    """Writes w, e₂ and mean(B₁). The heading of a step names the column."""

    def format_name(self, name: Name) -> math_nodes.Math:
        if not name.arguments[1:]:
            return math_nodes.Identifier(_SYMBOLS[name.symbol])
        number = int(str(name.arguments[1]))
        if name.symbol == edge.symbol:
            return format_variable("e", number)
        return math_nodes.build_call(_SYMBOLS[name.symbol], format_variable("B", number))


class View(TransformView):
    def __init__(self, context: RenderContext) -> None:
        super().__init__(context)
        self.options = msgspec.convert(context.options, BinOptions)
        self.derivation = context.create_derivation(_BinNotation(context.render_options))
        self.has_values = context.table.size <= MAX_TRACED_ROWS
        self.symbols = {"w": format_variable("w"), "N": format_variable("N")}

    def build_definitions(self) -> list[blocks.Equation]:
        if self.options.method != "width":
            return []
        low, high, w, count, i = (
            Symbol(math_nodes.Identifier(name)) for name in ("min", "max", "w", "N", "i")
        )
        return [
            build_definition(w.math, lay_out_symbols((high - low) / count)),
            build_definition(format_variable("e", "i"), lay_out_symbols(low + i * w)),
        ]

    def iter_column_views(self) -> Iterator[ColumnView]:
        return (ColumnView(self, column) for column in self.columns)


class ColumnView:
    def __init__(self, view: View, column: Column) -> None:
        self._view, self._context, self._column, self.name = view, view.context, column, column.name
        self._numbers = range(1, view.options.bins + 1)
        self._bins = [
            sorted(
                get_finding_rows(view.context, build_bin_name(column.name, number)),
                key=self._get_value,
            )
            for number in self._numbers
        ]
        self._separator = "; " if view.context.render_options.decimal_comma else ", "
        self.is_constant = len(column.values) == 1
        self.value_count = sum(map(len, self._bins))
        self.is_uneven = bool(self.value_count % view.options.bins)
        self.has_split_value = any(
            self._get_value(lower[-1]) == self._get_value(upper[0])
            for lower, upper in pairwise(filter(None, self._bins))
        )
        self.has_boundary_tie = view.options.smooth == "boundary" and any(
            low < self._get_value(row) == (low + self._get_value(rows[-1])) / 2
            for rows in filter(None, self._bins)
            for low in [self._get_value(rows[0])]
            for row in rows
        )

    def _get_value(self, row: int) -> Decimal:
        return Decimal(get_cell(self._column, row))

    def _join_values(self, texts: Iterable[str]) -> str:
        values = list(texts)
        if len(values) > _MAX_LISTED_VALUES:
            values[5:-5] = ["…"]
        return self._separator.join(values) or "∅"

    def _format_rows(self, rows: Iterable[int]) -> str:
        apply_separator = self._context.render_options.apply_decimal_separator
        return self._join_values(apply_separator(get_cell(self._column, row)) for row in rows)

    def _format_figure(self, quantity: Quantity) -> str:
        return format_plain_math(self._view.derivation.format_decimal(quantity))

    def format_sorted_values(self) -> str:
        rows = (row for rows in self._bins for row in rows)
        return self._format_rows(sorted(rows, key=self._get_value))

    def _list_edges(self) -> list[Quantity]:
        """Return the minimum, the edges between the bins, and the maximum."""
        names = [edge.build_name(self.name, number) for number in self._numbers[:-1]]
        names = [minimum.build_name(self.name), *names, maximum.build_name(self.name)]
        return [self._context.log[name] for name in names]

    def build_edge_equations(self) -> list[blocks.Equation]:
        low, *inner_edges, high = self._list_edges()
        quantities = [low, high, self._context.log[width.build_name(self.name)], *inner_edges]
        return [self._view.derivation.build_equation(item, (VALUE_STAGE,)) for item in quantities]

    def build_bin_table(self) -> blocks.Table:
        has_intervals = self._view.options.method == "width" and not self.is_constant
        edges = list(map(self._format_figure, self._list_edges())) if has_intervals else []
        rows = []
        for number, members in enumerate(self._bins, 1):
            bracket = "]" if number == len(self._bins) else ")"
            interval = f"[{self._separator.join(edges[number - 1 : number + 1])}{bracket}"
            cells = (number, *[interval] * has_intervals, self._format_rows(members), len(members))
            rows.append(build_tagged_row(cells, [build_bin_name(self.name, number)]))
        keys = ("bin.bin", *["bin.interval"] * has_intervals, "bin.values", "bin.count")
        header = blocks.build_cells(*map(self._context.translate, keys))
        return blocks.Table(header, tuple(rows), "r" + "l" * (1 + has_intervals) + "r")

    def build_center_equations(self) -> list[blocks.Equation]:
        center_type = CENTER_TYPES.get(self._view.options.smooth or "")
        return [
            self._view.derivation.build_equation(
                self._context.log[center_type.build_name(self.name, number)],
                (VALUE_STAGE,) if len(rows) <= _MAX_LISTED_VALUES else (),
            )
            for number, rows in enumerate(self._bins, 1)
            if rows and center_type
        ]

    def build_smoothing_table(self) -> blocks.Table:
        rows = []
        for number, members in enumerate(self._bins, 1):
            quantities = [self._context.log[smoothed.build_name(self.name, row)] for row in members]
            cells = (number, self._join_values(map(self._format_figure, quantities)))
            rows.append(build_tagged_row(cells, quantities))
        header = blocks.build_cells(*map(self._context.translate, ("bin.bin", "bin.smoothed")))
        return blocks.Table(header, tuple(rows), "rl")

    def highlight_bins(self) -> list[blocks.Highlight]:
        return self._context.highlighter.mark_groups(
            (self._context.translate("bin.bin_number", number=number), rows)
            for number, rows in enumerate(self._bins, 1)
        )

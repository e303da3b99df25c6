"""The view of normalization: each column's statistics and new values."""

from fractions import Fraction

import msgspec

from tracer.algorithms.normalize import (
    STATISTIC_TYPES,
    NormalizeOptions,
    is_degenerate,
    normalized,
    parse_range,
    rescale_value,
    variance,
)
from tracer.algorithms.preprocessing.columns import list_filled_rows
from tracer.algorithms.vectors.columns import MAX_TRACED_ROWS
from tracer.document import blocks
from tracer.document.math import nodes as math_nodes
from tracer.formula.names import Name
from tracer.rendering.context import MAX_DISPLAYED_ROWS, RenderContext
from tracer.rendering.derivation import VALUE_STAGE, build_definition
from tracer.rendering.exam import build_tagged_row, format_cell_working
from tracer.rendering.math_layout import Symbol, lay_out_symbols
from tracer.rendering.notation import Notation, format_summation, format_variable
from tracer.rendering.views.preprocessing import TransformView
from tracer.table.model import Column

_PRIME = math_nodes.Operator("′", "tight")
_OLD_VALUE, _NEW_VALUE = format_variable("v"), math_nodes.build_row(format_variable("v"), _PRIME)
_MAX_EQUATION_COUNT = 10
_SQUARE = math_nodes.Numeral("2")
_SYMBOLS = {
    "Min": math_nodes.Identifier("min"),
    "Max": math_nodes.Identifier("max"),
    "Mean": format_variable("μ"),
    "Variance": math_nodes.Scripts(format_variable("σ"), superscript=_SQUARE),
    "SD": format_variable("σ"),
    "Exponent": format_variable("j"),
}


class _NormalizeNotation(Notation):
    """Writes μ and v′₃. The heading of a step names the column."""

    def format_name(self, name: Name) -> math_nodes.Math:
        if name.symbol in _SYMBOLS:
            return _SYMBOLS[name.symbol]
        return math_nodes.build_row(format_variable("v", int(str(name.arguments[1]))), _PRIME)


class View(TransformView):
    def __init__(self, context: RenderContext) -> None:
        super().__init__(context)
        self.options = msgspec.convert(context.options, NormalizeOptions)
        self._derivation = context.create_derivation(_NormalizeNotation(context.render_options))
        self._new_range = parse_range(self.options)
        ends = self._new_range or [Fraction(0), Fraction(1)]
        self.low, self.high = map(context.notation.format_exact_number, ends)
        self.is_sample = self.options.variance == "sample"
        self.has_values = context.table.size <= MAX_TRACED_ROWS
        self.symbols = {"v": _OLD_VALUE, "j": _SYMBOLS["Exponent"], "n": format_variable("n")}

    def build_definitions(self) -> list[blocks.Equation]:
        method, v = self.options.method, Symbol(_OLD_VALUE)
        statistics = [Symbol(_SYMBOLS[item.symbol]) for item in STATISTIC_TYPES[method]]
        new_range = [Symbol(self.low), Symbol(self.high)] if self._new_range else []
        formula = rescale_value(method, v, statistics, new_range)
        definitions = [build_definition(_NEW_VALUE, lay_out_symbols(formula))]
        if method == "z-score":
            n = Symbol(self.symbols["n"])
            total = Symbol(format_summation(_OLD_VALUE))
            squares = Symbol(format_summation(lay_out_symbols((v - statistics[0]) ** 2)))
            definitions += [
                build_definition(_SYMBOLS["Mean"], lay_out_symbols(total / n)),
                build_definition(
                    _SYMBOLS["Variance"],
                    lay_out_symbols(squares / (n - 1 if self.is_sample else n)),
                ),
            ]
        return definitions

    def is_constant(self, column: Column) -> bool:
        return is_degenerate(self.options.method, column)

    def build_statistic_equations(self, column: Column) -> list[blocks.Equation]:
        log, types = self.context.log, list(STATISTIC_TYPES[self.options.method])
        if self.options.method == "z-score" and self.context.has_steps:
            types.insert(1, variance)
        # A sum of more terms than a table shows would fill pages.
        is_short = not MAX_DISPLAYED_ROWS < self.context.table.size <= MAX_TRACED_ROWS
        stages = (VALUE_STAGE,) if self.context.has_steps and is_short else ()
        return [
            self._derivation.build_equation(log[item.build_name(column.name)], stages)
            for item in types
        ]

    def build_value_working(self, column: Column) -> list[blocks.Equation] | blocks.Table:
        """Return each row's equation; for many rows or less detail, a table of the first rows."""
        context, rows = self.context, list_filled_rows(column)[:MAX_DISPLAYED_ROWS]
        quantities = [context.log[normalized.build_name(column.name, row)] for row in rows]
        equations = [self._derivation.build_equation(item, (VALUE_STAGE,)) for item in quantities]
        if context.is_full and len(rows) <= _MAX_EQUATION_COUNT:
            return equations
        lines = (
            build_tagged_row(
                (row, context.format_cell(column, row - 1), format_cell_working(equation)), [item]
            )
            for row, item, equation in zip(rows, quantities, equations, strict=True)
        )
        header = blocks.build_cells(context.translate("common.row_heading"), _OLD_VALUE, _NEW_VALUE)
        return blocks.Table(header, tuple(lines), "rrl")

"""The exam view of least squares, whose one table holds the sums and the residuals if they fit."""

from tracer.algorithms.regression import algorithm
from tracer.document import blocks
from tracer.formula.names import Label
from tracer.rendering.exam import place_side_by_side, tag_block
from tracer.rendering.views.regression import view

_RESIDUAL_START = 2
"""The index of ŷ among the columns of the residual table, after the row and y."""


class View(view.View):
    @property
    def has_one_table(self) -> bool:
        lists_every_row = len(self.fitted_rows) == self.context.table.size
        return self.design.is_simple and self.has_r2 and lists_every_row

    def build_combined_table(self) -> blocks.Table:
        """Return the table of sums, continued by the columns ŷ, e and e²."""
        (sums,), residuals = self.build_sum_tables(), self.build_residual_table()
        sse = self._derivation.format_decimal(self._log[algorithm.sse.build_name()])
        total_row = blocks.TableRow(blocks.build_cells("", "", "", "", sse))
        rows = (
            blocks.TableRow(
                left.cells + right.cells[_RESIDUAL_START:],
                left.style,
                left.number,
                left.answer_names + right.answer_names,
            )
            for left, right in zip(sums.rows, (*residuals.rows, total_row), strict=True)
        )
        header = sums.header + residuals.header[_RESIDUAL_START:]
        return blocks.Table(header, tuple(rows), "r" * len(header))

    def build_means(self) -> blocks.Block | None:
        """Return the means that the formulas use: those of x and y, or only that of y for SST."""
        names = (algorithm.mean.build_name(Label(variable)) for variable in "xy")
        return place_side_by_side(
            self._build_equation(name) for name in names if str(name) in self._log.quantities
        )

    def build_size_paragraph(self) -> blocks.Paragraph:
        context = self.context
        text = context.translate("regression.size", n=self.symbols["n"], count=context.table.size)
        return tag_block(blocks.Paragraph(text), algorithm.count.build_name())

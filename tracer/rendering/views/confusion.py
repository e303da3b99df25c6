"""The view of a confusion matrix and its measures."""

from collections.abc import Iterable, Sequence

from msgspec import structs

from tracer.algorithms.confusion import has_label_pairs
from tracer.algorithms.confusion.measures import (
    COUNT_MEASURES,
    MACRO_MEASURES,
    OVERALL_MEASURES,
    PER_CLASS_MEASURES,
    ConfusionMatrix,
    PredictionsCounted,
)
from tracer.algorithms.confusion.outcome import build_measure_name
from tracer.document import blocks
from tracer.document.math import nodes as math_nodes
from tracer.document.math.plain import format_plain_math
from tracer.formula.names import Label, Name
from tracer.formula.quantities import Quantity, QuantityType
from tracer.rendering.context import RenderContext
from tracer.rendering.derivation import NAME_STAGE, VALUE_STAGE, Derivation
from tracer.rendering.notation import Notation


class _ShortNotation(Notation):
    """A notation that omits the algorithm and the class from names: Precision = TP/(TP + FP)."""

    def __init__(self, context: RenderContext, class_label: str | None) -> None:
        super().__init__(context.render_options)
        self._class_label = class_label

    def format_name(self, name: Name) -> math_nodes.Math:
        arguments = (
            argument
            for argument in name.arguments
            if not isinstance(argument, Label) and argument != self._class_label
        )
        return super().format_name(Name(name.symbol, tuple(arguments)))


class MeasuresView:
    """The performance measures of one algorithm."""

    def __init__(self, context: RenderContext, algorithm_name: str | None) -> None:
        self.context, self.algorithm_name = context, algorithm_name

    def find_quantity(self, quantity_type: QuantityType, *arguments: str | int) -> Quantity | None:
        """Return the measure `quantity_type` for `arguments`, or None if it is undefined."""
        return self.context.log.quantities.get(
            str(build_measure_name(self.algorithm_name, quantity_type.symbol, *arguments))
        )

    def create_derivation(self, class_label: str | None = None) -> Derivation:
        return self.context.create_derivation(_ShortNotation(self.context, class_label))

    def build_equations(
        self, quantity_types: Iterable[QuantityType], *class_labels: str
    ) -> list[blocks.Equation]:
        derivation = self.create_derivation(*class_labels)
        stages = self.context.stages if self.context.has_steps else ()
        if self.context.render_options.is_exam and self._is_first_use(*class_labels):
            stages = NAME_STAGE, VALUE_STAGE
        return [
            derivation.build_equation(quantity, stages)
            for quantity_type in quantity_types
            if (quantity := self.find_quantity(quantity_type, *class_labels))
        ]

    def _is_first_use(self, class_label: str | None = None) -> bool:
        """Return whether no earlier algorithm or class has used the formulas of `class_label`."""
        matrices = [event.matrix for event in self.context.log.filter_events(PredictionsCounted)]
        return not matrices or (
            self.algorithm_name == matrices[0].algorithm_name
            and class_label in (None, matrices[0].classes[0])
        )

    def format_measure(self, quantity_type: QuantityType, *class_labels: str) -> blocks.Line:
        """Format the measure `quantity_type` for a table cell, such as 25/35 ≈ 0.714."""
        quantity = self.find_quantity(quantity_type, *class_labels)
        if quantity is None:
            return self.context.translate("confusion.undefined")
        first_step, *other_steps = self.context.create_derivation().build_result_steps(quantity)
        items = (item for step in other_steps for item in (step.relation, step.math))
        # A stacked fraction is tiny in a cell.
        return blocks.build_line(format_plain_math(math_nodes.build_row(first_step.math, *items)))


class MatrixView(MeasuresView):
    def __init__(self, context: RenderContext, matrix: ConfusionMatrix) -> None:
        super().__init__(context, matrix.algorithm_name)
        self.classes, self.size, self._counts = matrix.classes, matrix.size, matrix.counts
        self.correct_count = sum(row[index] for index, row in enumerate(matrix.counts))
        self.unclassified_count = sum(row[-1] for row in matrix.counts)
        self.overall, self.macro = (
            self.build_equations(OVERALL_MEASURES),
            self.build_equations(MACRO_MEASURES),
        )

    def build_matrix_table(self) -> blocks.Table:
        translate, column_count = (
            self.context.translate,
            len(self.classes) + bool(self.unclassified_count),
        )
        predicted = [*self.classes, translate("confusion.unclassified_heading")][:column_count]
        total = translate("confusion.total")

        def build_row(
            heading: object, counts: Sequence[int], diagonal_index: int | None
        ) -> blocks.TableRow:
            cells = [
                blocks.make_strong(count) if index == diagonal_index else count
                for index, count in enumerate(counts[:column_count])
            ]
            return blocks.TableRow(blocks.build_cells(heading, *cells, sum(counts)))

        rows = (
            *(
                build_row(class_label, self._counts[index], index)
                for index, class_label in enumerate(self.classes)
            ),
            build_row(total, list(map(sum, zip(*self._counts, strict=True))), None),
        )
        header = blocks.build_cells(translate("confusion.corner"), *predicted, total)
        return blocks.Table(header, rows, "l" + "r" * (column_count + 1))

    def build_count_equations(self, class_label: str) -> list[blocks.Block]:
        """Build the equations of TP, FN and FP for `class_label` side by side, then that of TN."""
        *direct_counts, true_negatives = self.build_equations(COUNT_MEASURES, class_label)
        return [blocks.Columns(tuple((equation,) for equation in direct_counts)), true_negatives]

    def build_rate_equations(self, class_label: str) -> list[blocks.Equation]:
        return self.build_equations(PER_CLASS_MEASURES, class_label)

    def explain_undefined_measures(self, class_label: str) -> list[blocks.Line]:
        return [
            self.context.translate(f"confusion.no_{quantity_type.id}", label=class_label)
            for quantity_type in PER_CLASS_MEASURES
            if self.find_quantity(quantity_type, class_label) is None
        ]

    def list_undefined_averages(self) -> list[str]:
        """Return the symbols of the macro averages whose measure is undefined for some class."""
        return [
            quantity_type.symbol
            for quantity_type in MACRO_MEASURES
            if self.macro and self.find_quantity(quantity_type) is None
        ]

    def build_summary_table(self) -> blocks.Table:
        header = blocks.build_cells(
            self.context.translate("confusion.class_heading"),
            *(quantity_type.symbol for quantity_type in PER_CLASS_MEASURES),
        )
        rows = (
            blocks.build_cells(
                class_label,
                *(
                    self.format_measure(quantity_type, class_label)
                    for quantity_type in PER_CLASS_MEASURES
                ),
            )
            for class_label in self.classes
        )
        return blocks.Table(header, tuple(map(blocks.TableRow, rows)))


class View(MatrixView):
    def __init__(self, context: RenderContext) -> None:
        super().__init__(context, context.log.filter_events(PredictionsCounted)[0].matrix)
        self.has_label_pairs = has_label_pairs(context.table)
        if context.has_steps and not self.has_label_pairs:  # The matrix replaces a training set.
            context.data_table = self.build_matrix_table()
        elif context.data_table:
            context.data_table = self._restore_column_order(context.data_table)

    def _restore_column_order(self, data_table: blocks.Table) -> blocks.Table:
        """Return `data_table` with the actual labels first, if the file has them first."""
        table = self.context.table
        predicted, actual = (table.column_names.index(column.name) for column in table.columns)
        if predicted < actual:
            return data_table
        index = len(data_table.header) - 2 - bool(table.count_column)

        def swap_cells(cells: tuple[blocks.Line, ...]) -> tuple[blocks.Line, ...]:
            return (*cells[:index], cells[index + 1], cells[index], *cells[index + 2 :])

        rows = (structs.replace(row, cells=swap_cells(row.cells)) for row in data_table.rows)
        return structs.replace(data_table, header=swap_cells(data_table.header), rows=tuple(rows))

    def build_pair_table(self) -> blocks.Table:
        """Build the table of the rows that have each pair of actual and predicted labels."""
        context, table = self.context, self.context.table
        rows_by_pair: dict[tuple[int, int], list[int]] = {}
        for row, pair in enumerate(
            zip(table.target.codes, table.attributes[0].codes, strict=True), 1
        ):
            rows_by_pair.setdefault(pair, []).append(row)
        labels = [*self.classes, context.translate("confusion.unclassified_heading")]
        rows = (
            blocks.build_cells(
                labels[actual], labels[predicted], context.format_row_numbers(numbers)
            )
            for (actual, predicted), numbers in sorted(rows_by_pair.items())
        )
        header = blocks.build_cells(
            table.target.name, table.attributes[0].name, context.translate("confusion.pair_rows")
        )
        return blocks.Table(header, tuple(map(blocks.TableRow, rows)))

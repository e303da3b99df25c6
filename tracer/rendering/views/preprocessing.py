"""What the views of normalization and binning share: the columns and the resulting table."""

from tracer.algorithms.preprocessing.columns import TableTransformed
from tracer.document import blocks
from tracer.rendering.context import RenderContext, build_abridged_rows
from tracer.rendering.transformed_table import list_transformed_columns


class TransformView:
    def __init__(self, context: RenderContext) -> None:
        self.context = context
        (event,) = context.log.filter_events(TableTransformed)
        self.columns = [context.table.attributes_by_name[name] for name in event.changed]
        self.column_names = context.format_names(event.changed)

    def build_result_table(self) -> blocks.Table:
        context = self.context
        columns = list_transformed_columns(context.log, context.render_options.digits)

        def build_row(row: int) -> blocks.TableRow:
            cells = (context.format_cell(column, row - 1) for column in columns)
            return blocks.TableRow(blocks.build_cells(row, *cells))

        names = (column.name for column in columns)
        return blocks.Table(
            blocks.build_cells(context.translate("common.row_heading"), *names),
            build_abridged_rows(range(1, context.table.size + 1), build_row),
            "r" + "".join("r" if column.is_numeric else "l" for column in columns),
        )

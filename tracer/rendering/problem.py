"""The problem statement that starts every solution: the table and its diagnostics."""

from tracer.diagnostics import Diagnostic
from tracer.document.blocks import Line, make_strong
from tracer.rendering.context import RenderContext
from tracer.rendering.translator import join_inlines


class Problem:
    def __init__(self, context: RenderContext) -> None:
        translate, table = context.translate, context.table
        self.size = context.format_example_count(table.example_count)
        self.target = make_strong(table.target.name) if table.target_column else None
        self.classes = translate.join_with_and(table.classes) if table.has_classes else ()
        self.categorical = [column.name for column in table.attributes if not column.is_numeric]
        measured_columns = () if table.is_distance_matrix else table.attributes
        self.numeric = [column.name for column in measured_columns if column.is_numeric]
        self.diagnostics = [
            _format_diagnostic(context, diagnostic) for diagnostic in table.diagnostics
        ]
        if table.count_column:
            column = make_strong(table.count_column.name)
            self.diagnostics.append(translate("table.rows_counted", column=column))
        self.instances = [context.format_instance(instance) for instance in table.objects]
        quantities = [
            quantity
            for quantity in context.log.quantities.values()
            if quantity.quantity_type.is_carried
        ]
        self.has_carried_rounding = any(map(context.rounding_plan.is_carried, quantities))
        self.has_rounding_drift = any(
            context.rounding_plan.get_precise_value(quantity) is not None for quantity in quantities
        )


def _format_diagnostic(context: RenderContext, diagnostic: Diagnostic) -> Line:
    return context.translate(
        diagnostic.key,
        **{
            name: join_inlines(value) if isinstance(value, list) else value
            for name, value in diagnostic.arguments.items()
        },
    )

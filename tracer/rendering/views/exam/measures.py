"""The exam views of a confusion matrix and of an evaluation, with repeated measures as a table."""

from collections.abc import Sequence

from tracer.algorithms.confusion.measures import COUNT_MEASURES, PER_CLASS_MEASURES
from tracer.document import blocks
from tracer.rendering.derivation import VALUE_STAGE
from tracer.rendering.exam import build_tagged_row, format_cell_working
from tracer.rendering.views import confusion, evaluation


def build_class_table(measures: confusion.MatrixView, classes: Sequence[str]) -> blocks.Table:
    """Return a table with a row for each of `measures` and a column for each of `classes`."""
    translate, derivation = measures.context.translate, measures.create_derivation()
    rows = []
    for quantity_type in (*COUNT_MEASURES, *PER_CLASS_MEASURES):
        quantities = [measures.find_quantity(quantity_type, label) for label in classes]
        cells = (
            format_cell_working(derivation.build_equation(quantity, [VALUE_STAGE]))
            if quantity
            else translate("confusion.undefined")
            for quantity in quantities
        )
        rows.append(build_tagged_row([quantity_type.symbol, *cells], filter(None, quantities)))
    header = blocks.build_cells(translate("evaluation.measure_heading"), *classes)
    return blocks.Table(header, tuple(rows))


class ConfusionView(confusion.View):
    build_class_table = staticmethod(build_class_table)


class EvaluationView(evaluation.View):
    build_class_table = staticmethod(build_class_table)

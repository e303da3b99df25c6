"""The measures of a confusion matrix that is given as counts, or as actual and predicted labels."""

from itertools import repeat

from tracer.algorithms.base import Algorithm
from tracer.algorithms.confusion.measures import (
    QUANTITY_TYPES,
    ConfusionMatrix,
    PredictionsCounted,
    measure_matrix,
)
from tracer.errors import TracerError
from tracer.event_log.recorder import Recorder
from tracer.options import Options
from tracer.table.model import Table
from tracer.table.options import TableRequirements


def has_label_pairs(table: Table) -> bool:
    """Return whether the one attribute of `table` holds predicted labels, and not counts."""
    return not table.attributes[0].is_numeric


def _count_label_pairs(table: Table) -> ConfusionMatrix:
    """Return the matrix of `table`. A missing prediction, code −1, counts in the last column."""
    counts = [[0] * (len(table.classes) + 1) for _ in table.classes]
    rows = zip(
        table.target.codes, table.attributes[0].codes, table.row_counts or repeat(1), strict=False
    )
    for actual, predicted, row_count in rows:
        counts[actual][predicted] += row_count
    return ConfusionMatrix(None, table.classes, tuple(map(tuple, counts)))


def measure_table(table: Table, options: Options, recorder: Recorder) -> ConfusionMatrix:
    """Read `table` as a confusion matrix or as pairs of labels, and record the measures."""
    if has_label_pairs(table):
        return measure_matrix(_count_label_pairs(table), recorder)
    rows = ([column.get_cell(index) for column in table.attributes] for index in range(table.size))
    M = ConfusionMatrix(None, table.classes, tuple((*map(int, map(str, row)), 0) for row in rows))
    if not M.size:
        raise TracerError("confusion.empty")
    return measure_matrix(M, recorder)


ALGORITHM = Algorithm(
    name="confusion",
    title="confusion.title",
    learn=measure_table,
    predict=None,
    requirements=TableRequirements(numbers="always", matrix=True, accepts_counts=True),
    events=(PredictionsCounted,),
    quantity_types=QUANTITY_TYPES,
    view="confusion",
)

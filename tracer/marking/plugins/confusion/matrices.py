"""Reading the confusion matrix that a paper builds from a list of labels."""

import re
from collections.abc import Sequence

from tracer.algorithms.confusion.measures import (
    ConfusionMatrix,
    false_negatives,
    false_positives,
    true_positives,
)
from tracer.errors import strip_accents
from tracer.marking.plugins.vector_layouts import build_equation
from tracer.readers.blocks import Block

_ACTUAL, _PREDICTED = "actual|true|thuc", "pred|du doan"
_AXIS_PREFIX = re.compile(rf"^(?:{_ACTUAL}|{_PREDICTED})[a-z]*(?: te)?\b[ :=]*")


def _find_class_index(heading: str, classes: Sequence[str]) -> int | None:
    """Return the index of the one of `classes` that `heading` names, as `Predicted: Yes` does."""
    if heading in classes:
        return classes.index(heading)
    key = _AXIS_PREFIX.sub("", strip_accents(heading))
    indices = [index for index, name in enumerate(classes) if strip_accents(name) == key]
    return indices[0] if len(indices) == 1 else None


def rewrite_matrix(rows: Sequence[Block], matrix: ConfusionMatrix) -> list[Block]:
    """Return the counts that the table `rows` states, or [] if it is not a matrix of counts.

    Its rows are the actual classes, unless their headings say otherwise or only the transpose of
    an unlabelled table is right.
    """
    classes, (header, *body) = matrix.classes, rows
    column_classes = [None, *(_find_class_index(cell, classes) for cell in header.cells[1:])]
    cells = {
        (row_class, column_class): cell
        for row in body
        if (row_class := _find_class_index(row.cells[0], classes)) is not None
        for column_class, cell in zip(column_classes, row.cells, strict=False)
        if column_class is not None and re.fullmatch(r"\d{1,15}", cell)
    }
    if len(classes) < 2 or len(cells) != len(classes) ** 2:
        return []
    first, second = (index for index, _ in list(cells)[:: len(classes)][:2])
    axis = re.search(
        f"({_PREDICTED})|{_ACTUAL}", strip_accents(f"{body[0].cells[0]} {header.text}")
    )
    is_transpose_right = all(int(cell) == matrix.counts[j][i] for (i, j), cell in cells.items())
    labels_rows = axis and axis.start() <= len(body[0].cells[0]) + len(header.cells[0])
    if (axis and bool(axis[1]) == bool(labels_rows)) or (not axis and is_transpose_right):
        cells = {(j, i): cell for (i, j), cell in cells.items()}
    counts = {true_positives.build_name(name): cells[i, i] for i, name in enumerate(classes)}
    for i, name in enumerate(classes) if classes[2:] else [(first, classes[first])]:
        other_cells = (cells[i, j] for j in range(len(classes)) if j != i)
        counts[false_negatives.build_name(name)] = str(sum(map(int, other_cells)))
    if not classes[2:]:
        counts[false_positives.build_name(classes[first])] = cells[second, first]
    return [build_equation(header.line_number, name, count) for name, count in counts.items()]

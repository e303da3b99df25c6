"""Predictions for new rows, with each class as the Python value that the training table gave."""

import os
from collections.abc import Iterable
from itertools import islice
from typing import Any

from tracer.algorithms.base import Algorithm, predict_without_trace
from tracer.errors import TracerError
from tracer.event_log.recorder import Recorder
from tracer.formula.quantities import Quantity
from tracer.normalization import match_name, normalize_text
from tracer.readers.grid import Grid
from tracer.readers.sources import Source, Upload, format_cell, iterate_python_rows
from tracer.table.inference.instances import list_instance_sources, read_new_instances
from tracer.table.model import Table
from tracer.table.options import ReadOptions


class Predictor:
    """A trained `model` of `algorithm`, with the `table` that was read from `source`."""

    def __init__(
        self,
        algorithm: Algorithm,
        model: Any,
        table: Table,
        read_options: ReadOptions,
        source: Source,
    ) -> None:
        self._algorithm, self._model = algorithm, model
        self._table, self._read_options = table, read_options
        self._values_by_class = _find_class_values(source, table, read_options.header is not False)

    def restore_label(self, label: str) -> Any:
        """Return the class `label` as the value that the training table gave for it."""
        return self._values_by_class.get(label, label)

    def predict_rows(self, rows: Any) -> list[Any]:
        if self._algorithm.predict is None:
            raise TracerError("api.no_prediction", algorithm=self._algorithm.name)
        instances = read_new_instances(self._table, list_instance_sources(rows), self._read_options)
        recorder = Recorder(None)
        predictions = (
            predict_without_trace(self._algorithm, self._model, instance, recorder)
            for instance in instances
        )
        return [
            float(value) if isinstance(value, Quantity) else value and self.restore_label(value)
            for value in predictions
        ]


def _find_class_values(source: Source, table: Table, has_header: bool) -> dict[str, Any]:
    """Return the Python value in `source` of each class of `table` that was not given as text."""
    is_file = isinstance(source, str | bytes | os.PathLike | Upload | Grid) or hasattr(
        source, "read"
    )
    if is_file or not table.has_classes:
        return {}
    values_by_class: dict[str, Any] = {}
    for cell in _iter_distinct_targets(source, table, has_header):
        if not isinstance(cell, str) and (label := match_name(format_cell(cell), table.classes)):
            values_by_class.setdefault(label, cell.item() if hasattr(cell, "dtype") else cell)
    return values_by_class


def _iter_distinct_targets(source: Source, table: Table, has_header: bool) -> Iterable[Any]:
    """Return the cells of the target column of `source`, one for each distinct text."""
    rows = iter(iterate_python_rows(source))
    index = table.column_names.index(table.target.name)
    if has_header:
        header = [normalize_text(format_cell(name)) for name in next(rows)]
        index = header.index(table.target.name) if table.target.name in header else index
    if hasattr(source, "iloc"):  # A DataFrame finds them without a loop in Python.
        return list(source.iloc[:, index].unique())
    return {str(cell): cell for row in rows for cell in islice(row, index, index + 1)}.values()

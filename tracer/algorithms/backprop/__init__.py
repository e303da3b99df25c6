"""Backpropagation, which trains a sigmoid network by gradient descent, one row at a time."""

from tracer.algorithms.backprop.algorithm import (
    classify_instance,
    predict_fast,
    train_network,
)
from tracer.algorithms.backprop.network import BackpropOptions
from tracer.algorithms.backprop.quantities import QUANTITY_TYPES, BackpropModel
from tracer.algorithms.base import Algorithm, Difficulty
from tracer.algorithms.vectors.columns import NUMERIC_REQUIREMENTS


def measure_difficulty(model: BackpropModel, options: BackpropOptions) -> Difficulty:
    """Return a trivial difficulty if the first row is all zeros, which updates no input weight."""
    columns = model.table.attributes
    return Difficulty(is_trivial=not any(column.numbers[column.codes[0]] for column in columns))


ALGORITHM = Algorithm(
    name="backprop",
    title="backprop.title",
    learn=train_network,
    predict=classify_instance,
    predict_fast=predict_fast,
    options=BackpropOptions,
    requirements=NUMERIC_REQUIREMENTS,
    events=(),
    quantity_types=QUANTITY_TYPES,
    measure_difficulty=measure_difficulty,
    view="backprop",
)

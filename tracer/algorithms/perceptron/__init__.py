"""The perceptron, which updates its weights on each misclassified row until an epoch has none."""

from tracer.algorithms.base import Algorithm, Difficulty
from tracer.algorithms.perceptron.algorithm import (
    TrainingFinished,
    classify_instance,
    predict_fast,
    train_perceptron,
)
from tracer.algorithms.perceptron.quantities import QUANTITY_TYPES
from tracer.algorithms.perceptron.unit import PerceptronOptions
from tracer.algorithms.vectors.columns import NUMERIC_REQUIREMENTS

ALGORITHM = Algorithm(
    name="perceptron",
    title="perceptron.title",
    learn=train_perceptron,
    predict=classify_instance,
    predict_fast=predict_fast,
    options=PerceptronOptions,
    requirements=NUMERIC_REQUIREMENTS,
    events=(TrainingFinished,),
    quantity_types=QUANTITY_TYPES,
    measure_difficulty=lambda model, options: Difficulty(
        epoch_count=model.epoch_count,
        requested_epoch_count=options.epochs,
        is_trivial=not model.updates,
    ),
    view="perceptron",
)

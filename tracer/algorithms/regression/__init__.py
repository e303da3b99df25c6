"""Least-squares regression, which minimises the sum of squared residuals."""

from msgspec import structs

from tracer.algorithms.base import Algorithm, Difficulty
from tracer.algorithms.regression.algorithm import (
    QUANTITY_TYPES,
    RegressionModel,
    fit_model,
    predict_value,
    sse,
)
from tracer.algorithms.regression.design_matrix import RegressionOptions
from tracer.algorithms.vectors.columns import NUMERIC_REQUIREMENTS


def measure_difficulty(model: RegressionModel, options: RegressionOptions) -> Difficulty:
    """Return a trivial difficulty if a term has no effect, or spare rows leave no residual."""
    values = [model.get_coefficient(index).value for index in range(1, model.unknown_count)]
    if model.table.size > model.unknown_count:
        values.append(model.get_quantity(sse).value)
    return Difficulty(is_trivial=0 in values)


ALGORITHM = Algorithm(
    name="regression",
    title="regression.title",
    learn=fit_model,
    predict=predict_value,
    options=RegressionOptions,
    requirements=structs.replace(NUMERIC_REQUIREMENTS, numeric_target=True),
    events=(),
    quantity_types=QUANTITY_TYPES,
    measure_difficulty=measure_difficulty,
    view="regression",
)

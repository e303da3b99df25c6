"""The linear hard-margin support vector machine: the separating line with the widest margin."""

from tracer.algorithms.base import Algorithm
from tracer.algorithms.svm.algorithm import (
    QUANTITY_TYPES,
    MarginFound,
    SvmOptions,
    classify_instance,
    measure_difficulty,
    predict_fast,
    train_svm,
)
from tracer.algorithms.vectors.columns import NUMERIC_REQUIREMENTS

ALGORITHM = Algorithm(
    name="svm",
    title="svm.title",
    learn=train_svm,
    predict=classify_instance,
    predict_fast=predict_fast,
    options=SvmOptions,
    requirements=NUMERIC_REQUIREMENTS,
    events=(MarginFound,),
    quantity_types=QUANTITY_TYPES,
    measure_difficulty=measure_difficulty,
    view="svm",
)

"""Naive Bayes, which predicts the class with the largest product of prior and likelihoods."""

from tracer.algorithms.base import Algorithm
from tracer.algorithms.bayes.algorithm import (
    QUANTITY_TYPES,
    AttributeExcluded,
    InstanceScored,
    SampleCollected,
    classify_instance,
    estimate_probabilities,
)
from tracer.algorithms.bayes.fast_prediction import predict_fast
from tracer.algorithms.bayes.model import BayesOptions
from tracer.table.options import TableRequirements

ALGORITHM = Algorithm(
    name="bayes",
    title="bayes.title",
    learn=estimate_probabilities,
    predict=classify_instance,
    predict_fast=predict_fast,
    options=BayesOptions,
    requirements=TableRequirements(
        numbers="unless-codes", counts_are_numeric=False, accepts_counts=True
    ),
    events=(AttributeExcluded, SampleCollected, InstanceScored),
    quantity_types=QUANTITY_TYPES,
    view="bayes",
)

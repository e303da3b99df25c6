"""The formulas for a numeric attribute, which is assumed to be normal within each class."""

from decimal import Decimal

from tracer.algorithms.bayes.model import BayesModel
from tracer.algorithms.bayes.statistics import Sample
from tracer.formula.expressions import (
    PI,
    Term,
    convert_to_formula,
    exp,
    proportion,
    sqrt,
    sum_terms,
)
from tracer.formula.quantities import define_quantity
from tracer.table.conditions import Condition

MAX_PRINTED_TERMS = 20
"""The maximum number of terms printed in a sum. A longer sum is printed as its total."""
FLOOR_DIVISOR = 100
_STATISTIC = {"is_result": True, "is_decimal": True, "significant": 4}
_SPREAD = {**_STATISTIC, "bounds": (0, None)}


@define_quantity(
    "Mean", "model", "attribute", "|", "class", id="mean", aliases=("μ", "mu"), **_STATISTIC
)
def mean(model: BayesModel, A: str, c: str) -> Term:
    sample = model.samples[A][c]
    return proportion(
        sum_terms(
            map(
                convert_to_formula,
                sample.list_examples() if sample.size <= MAX_PRINTED_TERMS else [sample.total],
            )
        ),
        sample.size,
    )


@define_quantity(
    "Variance", "model", "attribute", "|", "class", id="variance", aliases=("Var",), **_SPREAD
)
def variance(model: BayesModel, A: str, c: str) -> Term:
    return sum_squared_deviations(model, A, c) / get_variance_divisor(model, model.samples[A][c])


@define_quantity(
    "SD",
    "model",
    "attribute",
    "|",
    "class",
    id="deviation",
    aliases=("σ", "sigma", "Std"),
    **_SPREAD,
)
def standard_deviation(model: BayesModel, A: str, c: str) -> Term:
    return sqrt(variance(model, A, c))


@define_quantity(
    "Variance", "model", "attribute", id="overall_variance", aliases=("Var",), **_SPREAD
)
def overall_variance(model: BayesModel, A: str) -> Term:
    sample = _pool_samples(model, A)
    return _compute_squared_deviations(sample) / get_variance_divisor(model, sample)


@define_quantity("Floor", "model", "attribute", id="floor", **_SPREAD)
def variance_floor(model: BayesModel, A: str) -> Term:
    """Return the variance that replaces a zero variance of `A`.

    If the whole column is constant it is 1, since any value then gives all classes the same
    density.
    """
    return overall_variance(model, A) / FLOOR_DIVISOR if _pool_samples(model, A).has_variance else 1


@define_quantity(
    "P",
    "model",
    "condition",
    "|",
    "class",
    id="density",
    aliases=("f",),
    bounds=(0, None),
    significant=4,
)
def density(model: BayesModel, A_x: Condition, c: str) -> Term:
    x, mu, sigma2 = get_density_parameters(model, A_x, c)
    return normalizing_constant(sigma2) * exp(exponent(x, mu, sigma2))


def normalizing_constant(sigma2: Term) -> Term:
    return 1 / sqrt(2 * PI * sigma2)


def exponent(x: Term, mu: Term, sigma2: Term) -> Term:
    return -((x - mu) ** 2 / (2 * sigma2))


def get_density_parameters(model: BayesModel, A_x: Condition, c: str) -> tuple[Term, Term, Term]:
    """Return x, μ and σ² for the density of the condition `A_x` in class `c`."""
    A = A_x.attribute
    return (
        convert_to_formula(Decimal(A_x.value)),
        mean(model, A, c),
        get_effective_variance(model, A, c),
    )


def get_effective_variance(model: BayesModel, A: str, c: str) -> Term:
    return variance(model, A, c) if model.samples[A][c].has_variance else variance_floor(model, A)


def sum_squared_deviations(model: BayesModel, A: str, c: str) -> Term:
    sample = model.samples[A][c]
    if sample.size > MAX_PRINTED_TERMS:
        return _compute_squared_deviations(sample)
    mu = mean(model, A, c)
    return sum_terms((convert_to_formula(x) - mu) ** 2 for x in sample.list_examples())


def get_variance_divisor(model: BayesModel, sample: Sample) -> Term:
    return (
        convert_to_formula(sample.size) - 1 if model.options.variance == "sample" else sample.size
    )


def _compute_squared_deviations(sample: Sample) -> Term:
    """Return Σ(x − μ)² for `sample`, computed as Σx² − (Σx)²/n."""
    return (
        convert_to_formula(sample.sum_of_squares)
        - convert_to_formula(sample.total) ** 2 / sample.size
    )


def _pool_samples(model: BayesModel, A: str) -> Sample:
    samples = model.samples[A].values()
    return Sample(
        [x for sample in samples for x in sample.values],
        [count for sample in samples for count in sample.counts],
    )


QUANTITY_TYPES = (mean, variance, standard_deviation, overall_variance, variance_floor, density)

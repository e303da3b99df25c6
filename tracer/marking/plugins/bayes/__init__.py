"""The marking rules of Naive Bayes."""

from tracer.algorithms.bayes.algorithm import likelihood, marginal, posterior, prior, score
from tracer.algorithms.bayes.gaussian import (
    density,
    exponent,
    get_density_parameters,
    normalizing_constant,
    standard_deviation,
)
from tracer.algorithms.bayes.model import BayesModel
from tracer.formula.expressions import Term, exp
from tracer.marking.plugins.bayes import gaussian_mistakes, mistakes
from tracer.marking.plugins.bayes.auxiliary import class_share, value_share
from tracer.marking.plugins.bayes.mistakes import joint_likelihood
from tracer.marking.plugins.bayes.notation import BayesNotation
from tracer.marking.plugins.row_counts import build_count_mistakes
from tracer.marking.rules import MarkingRules
from tracer.table.conditions import Condition


def _define_density_by_deviation(model: BayesModel, A_x: Condition, c: str) -> Term:
    """Return the density in terms of the standard deviation, not of the variance."""
    x, mu, _ = get_density_parameters(model, A_x, c)
    sigma2 = standard_deviation(model, A_x.attribute, c) ** 2
    return normalizing_constant(sigma2) * exp(exponent(x, mu, sigma2))


RULES = MarkingRules(
    notation=BayesNotation,
    faulty_methods=build_count_mistakes(prior, likelihood)
    + gaussian_mistakes.FAULTY_METHODS
    + mistakes.FAULTY_METHODS,
    extra_families=(joint_likelihood, value_share, class_share),
    product_families=frozenset({score, marginal, joint_likelihood, class_share}),
    optional_families=frozenset({marginal, posterior}),
    optional_if_unused=frozenset({likelihood}),
    alternative_formulas={
        score: lambda model, x, c: joint_likelihood(model, x, c) * prior(model, c),
        density: _define_density_by_deviation,
    },
)

"""Faulty methods for the Gini index, split information and standard deviations."""

from typing import Any

from tracer.algorithms.cart import class_error, gini, gini_gain, split_error, split_gini
from tracer.algorithms.counts import class_count, count
from tracer.algorithms.gain_ratio import gain_ratio, split_info
from tracer.algorithms.id3 import entropy, gain
from tracer.algorithms.regression_tree import mean, sd, split_sd
from tracer.formula.expressions import Term, proportion, sqrt, sum_terms
from tracer.marking.rules import FaultyMethods
from tracer.table.conditions import Test

FAULTY_METHODS = FaultyMethods()


@FAULTY_METHODS.register(gini, "cart.mistake_no_squares")
def omit_squares(S: Any) -> Term:
    return 1 - sum_terms(proportion(class_count(S, c), count(S)) for c in S.classes)


@FAULTY_METHODS.register(gini, "cart.mistake_not_from_one")
def omit_complement(S: Any) -> Term:
    return sum_terms(proportion(class_count(S, c), count(S)) ** 2 for c in S.classes)


@FAULTY_METHODS.register(split_gini, "cart.mistake_unweighted")
def omit_gini_weights(S: Any, A: Test) -> Term:
    return sum_terms(map(gini, S.split_by(A))) / len(S.split_by(A))


@FAULTY_METHODS.register(gini_gain, "cart.mistake_not_subtracted")
def omit_subtraction(S: Any, A: Test) -> Term:
    return split_gini(S, A)


@FAULTY_METHODS.register(gini_gain, "cart.mistake_unweighted")
def omit_gini_gain_weights(S: Any, A: Test) -> Term:
    return gini(S) - omit_gini_weights(S, A)


@FAULTY_METHODS.register(class_error, "cart.mistake_majority_share")
def use_majority_share(S: Any) -> Term:
    return proportion(class_count(S, max(S.classes, key=S.get_class_count)), count(S))


@FAULTY_METHODS.register(class_error, "cart.mistake_gini_for_error")
def use_gini_index(S: Any) -> Term:
    return gini.define(S)


@FAULTY_METHODS.register(split_error, "cart.mistake_unweighted")
def omit_error_weights(S: Any, A: Test) -> Term:
    return sum_terms(map(class_error, S.split_by(A))) / len(S.split_by(A))


@FAULTY_METHODS.register(split_info, "c45.mistake_from_classes")
def use_class_entropy(S: Any, A: Test) -> Term:
    return entropy(S)


@FAULTY_METHODS.register(gain_ratio, "c45.mistake_upside_down")
def invert_gain_ratio(S: Any, A: Test) -> Term:
    return split_info(S, A) / gain(S, A)


@FAULTY_METHODS.register(sd, "regression_tree.mistake_divisor")
def use_sample_deviation(S: Any) -> Term:
    ys = S.list_target_terms()
    return sqrt(sum_terms((y - mean(S)) ** 2 for y in ys) / (count(S) - 1)) if ys else None


@FAULTY_METHODS.register(split_sd, "cart.mistake_unweighted")
def omit_deviation_weights(S: Any, A: Test) -> Term:
    return sum_terms(map(sd, S.split_by(A))) / len(S.split_by(A))

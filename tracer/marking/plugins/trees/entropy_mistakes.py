"""Faulty methods for entropy and gain."""

from tracer.algorithms.counts import count
from tracer.algorithms.id3 import entropy, gain, remainder
from tracer.formula.expressions import Term, convert_to_formula, proportion, sum_terms
from tracer.marking.rules import FaultyMethods
from tracer.table.conditions import Test
from tracer.table.row_subset import RowSubset

FAULTY_METHODS = FaultyMethods()


@FAULTY_METHODS.register(remainder, "marking.mistake_unweighted")
def omit_weights(S: RowSubset, A: Test) -> Term:
    entropies = [entropy(Sv) for Sv in S.split_by(A)]
    return [sum_terms(entropies) / len(entropies), sum_terms(entropies)]


@FAULTY_METHODS.register(gain, "marking.mistake_remainder_as_gain")
def use_remainder_as_gain(S: RowSubset, A: Test) -> Term:
    return convert_to_formula(0) + remainder(S, A)


@FAULTY_METHODS.register(gain, "marking.mistake_root_entropy")
def use_root_entropy(S: RowSubset, A: Test) -> Term:
    return entropy(RowSubset.from_table(S.table, S.policy)) - remainder(S, A)


@FAULTY_METHODS.register(remainder, "marking.mistake_root_size")
def use_root_size(S: RowSubset, A: Test) -> Term:
    return sum_terms(
        proportion(count(Sv), S.table.example_count) * entropy(Sv) for Sv in S.split_by(A)
    )

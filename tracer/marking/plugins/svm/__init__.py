"""The marking rules of the support vector machine."""

from tracer.algorithms.svm.algorithm import constraint
from tracer.marking.plugins.svm import mistakes
from tracer.marking.plugins.svm.notation import SvmNotation
from tracer.marking.rules import MarkingRules

RULES = MarkingRules(
    faulty_methods=mistakes.FAULTY_METHODS,
    optional_families=frozenset({constraint}),
    notation=SvmNotation,
    diagnose_answer=mistakes.diagnose_answer,
    derive_answer=mistakes.derive_answer,
)

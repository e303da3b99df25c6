"""The marking rules of binning."""

from tracer.algorithms.binning import BIN_SYMBOL
from tracer.marking.plugins.binning import mistakes
from tracer.marking.plugins.binning.reader import BinReader
from tracer.marking.plugins.sequential.membership import create_choice_inferrer
from tracer.marking.plugins.sequential.reader import SequentialNotation
from tracer.marking.rules import MarkingRules


class BinNotation(SequentialNotation):
    reader_type = BinReader


RULES = MarkingRules(
    faulty_methods=mistakes.FAULTY_METHODS,
    notation=BinNotation,
    diagnose_answer=mistakes.diagnose_answer,
    derive_answer=mistakes.derive_answer,
    infer_choice=create_choice_inferrer(BIN_SYMBOL),
    find_implied_steps=mistakes.find_implied_steps,
)

"""The marking rules of the ROC curve."""

from tracer.marking.plugins.roc import mistakes
from tracer.marking.plugins.roc.notation import RocNotation
from tracer.marking.rules import MarkingRules

RULES = MarkingRules(faulty_methods=mistakes.FAULTY_METHODS, notation=RocNotation)

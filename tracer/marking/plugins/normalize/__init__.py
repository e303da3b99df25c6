"""The marking rules of normalization."""

from tracer.marking.plugins.normalize import mistakes
from tracer.marking.plugins.normalize.reader import NormalizeReader
from tracer.marking.plugins.sequential.reader import SequentialNotation
from tracer.marking.rules import MarkingRules


class NormalizeNotation(SequentialNotation):
    reader_type = NormalizeReader


RULES = MarkingRules(faulty_methods=mistakes.FAULTY_METHODS, notation=NormalizeNotation)

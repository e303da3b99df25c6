"""The marking rules of hierarchical clustering."""

from tracer.marking.plugins.hierarchical import implied, mistakes
from tracer.marking.plugins.hierarchical.tables import HierarchicalReader
from tracer.marking.plugins.sequential.reader import SequentialNotation
from tracer.marking.rules import MarkingRules


class HierarchicalNotation(SequentialNotation):
    reader_type = HierarchicalReader


RULES = MarkingRules(
    faulty_methods=mistakes.FAULTY_METHODS,
    notation=HierarchicalNotation,
    find_optional_names=implied.find_names_after_cut,
    find_implied_choices=implied.find_implied_names,
)

"""The marking rules of k-means."""

from tracer.algorithms.clustering.points import CLUSTER_SYMBOL
from tracer.algorithms.kmeans.quantities import final_sse
from tracer.marking.plugins.kmeans import implied, mistakes
from tracer.marking.plugins.kmeans.tables import KMeansReader
from tracer.marking.plugins.sequential.membership import create_choice_inferrer
from tracer.marking.plugins.sequential.reader import SequentialNotation
from tracer.marking.rules import MarkingRules


class KMeansNotation(SequentialNotation):
    reader_type = KMeansReader


RULES = MarkingRules(
    faulty_methods=mistakes.FAULTY_METHODS,
    optional_families=frozenset({final_sse}),
    notation=KMeansNotation,
    relabel_claims=implied.relabel_extra_iterations,
    infer_choice=create_choice_inferrer(CLUSTER_SYMBOL),
    find_implied_choices=implied.find_implied_names,
)

"""Agglomerative clustering: merge the two closest clusters until one is left."""

from itertools import combinations

from tracer import limits
from tracer.algorithms.clustering.points import Rows, build_cluster_label, build_cluster_name
from tracer.algorithms.hierarchical.quantities import (
    MAX_TRACED_ROWS,
    HierarchicalOptions,
    Hierarchy,
    height,
    join_rows,
)
from tracer.errors import TracerError
from tracer.event_log.events import Choice, Conclusion, Event, Log
from tracer.event_log.recorder import Recorder
from tracer.formula.names import Name, SetValue
from tracer.formula.quantities import Quantity
from tracer.table.model import Table
lazy from tracer.algorithms.hierarchical.pair_search import PairSearch

MERGE_SYMBOL = "Merge"
MAX_ROWS = 5_000
"""The distance matrix of this many rows takes 200 MB."""


class ClustersMerged(Event, frozen=True, tag="clusters-merged"):
    """The two clusters of one merge, each named by its lowest row."""

    is_result = True
    first: int
    second: int


def build_hierarchy(table: Table, options: HierarchicalOptions, recorder: Recorder) -> Hierarchy:
    _require_solvable(table, options)
    # 1. Start with one cluster for each row.
    model = Hierarchy(table, options)
    search = None if table.size <= MAX_TRACED_ROWS else PairSearch(model)
    cut = list(model.clusters.values())
    for step in range(1, table.size):
        limits.report_progress()
        # 2. Find the least entry of the distance matrix.
        first, second, distance = (
            search.pop_closest_pair() if search else choose_closest_pair(model, step, recorder)
        )
        # 3. Merge those two clusters. The linkage gives the new cluster's distances.
        merged = model.merge_clusters(first, second, distance)
        recorder.record_event(ClustersMerged(first[0], second[0]))
        recorder.record_event(Conclusion(build_merge_name(step), SetValue(merged)))
        recorder.record_quantity(height(model, step))
        if len(model.clusters) == options.k:
            cut = list(model.clusters.values())
    for index, rows in enumerate(cut if options.k else ()):
        recorder.record_event(
            Conclusion(build_cluster_name(build_cluster_label(index)), SetValue(rows))
        )
    return model


def choose_closest_pair(
    model: Hierarchy, step: int, recorder: Recorder
) -> tuple[Rows, Rows, Quantity]:
    """Return the two closest clusters and their distance. A tie goes to the lowest rows."""
    pairs = {SetValue(join_rows(*pair)): pair for pair in combinations(model.clusters.values(), 2)}
    distances = {merged: model.get_distance(*pair) for merged, pair in pairs.items()}
    merged = recorder.choose_smallest(build_merge_name(step), distances, is_in_key=False)
    return *pairs[merged], distances[merged]


def build_merge_name(step: int) -> Name:
    return Name(MERGE_SYMBOL, (step,))


def has_tied_merge(log: Log) -> bool:
    return any(choice.best[1:] for choice in log.filter_events(Choice))


def _require_solvable(table: Table, options: HierarchicalOptions) -> None:
    if table.size < 2:
        raise TracerError("hierarchical.one_row")
    if table.size > MAX_ROWS:
        raise TracerError("hierarchical.too_many_rows", count=table.size, most=MAX_ROWS)
    if options.k and options.k > table.size:
        raise TracerError("hierarchical.k_too_large", k=options.k, count=table.size)
    if options.distance and table.is_distance_matrix:
        raise TracerError("hierarchical.distances_given", measure=options.distance)

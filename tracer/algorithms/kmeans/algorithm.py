"""k-means: assign each row to its nearest centroid, move each centroid to its mean, and repeat."""

from collections.abc import Iterator
from itertools import count
from typing import Literal

from tracer import limits
from tracer.algorithms.clustering.points import Rows, build_cluster_name
from tracer.algorithms.kmeans.quantities import (
    KMeansModel,
    Partition,
    centroid,
    distance,
    final_centroid,
    final_sse,
)
from tracer.algorithms.kmeans.start import KMeansOptions
from tracer.algorithms.vectors.columns import evaluate_eagerly
from tracer.event_log.events import Choice, Conclusion, Event, Finding, Log
from tracer.event_log.recorder import Recorder
from tracer.formula.names import Name, SetValue
from tracer.formula.quantities import Quantity
from tracer.table.model import Table
lazy from tracer.algorithms.kmeans.centroid_search import CentroidSearch

StopReason = Literal["unchanged", "cycle", "limit"]
NEAREST_SYMBOL = "Nearest"
_MIN_HAND_MARGIN = 0.03


class StartSelected(Event, frozen=True, tag="kmeans-start"):
    """The first centroids, as exact numbers such as "3/2", or else the first clusters."""

    is_result = True
    centroids: tuple[tuple[str, ...], ...]
    rows: Rows
    """The rows that are the first centroids, if any are."""
    clusters: tuple[Rows, ...]


class IterationsStopped(Event, frozen=True, tag="kmeans-stop"):
    is_result = True
    iteration_count: int
    reason: StopReason


def find_clusters(table: Table, options: KMeansOptions, recorder: Recorder) -> KMeansModel:
    model = KMeansModel(table, options)
    search = None if model.is_traced else CentroidSearch(model)
    record_start(model, recorder)
    for t in count(1):
        limits.report_progress()
        # 1. Assign each row to the nearest centroid.
        partition = search.assign_rows(t) if search else assign_rows(model, t, recorder)
        model.partitions.append(partition)
        recorder.record_lazily(list_cluster_findings, model, t)
        # 2. Stop if no row changed its cluster.
        reason = find_stop_reason(model, options)
        # 3. Move each centroid to the mean of its cluster.
        if reason != "unchanged":
            move_centroids(model, t, recorder)
        if reason:
            record_result(model, reason, recorder)
            break
    return model


def assign_rows(model: KMeansModel, t: int, recorder: Recorder) -> Partition:
    """Return the clusters of iteration `t`. A tie goes to the lower cluster."""
    nearest = {
        row: recorder.choose_smallest(
            build_nearest_name(t, row), {C: distance(model, t, row, C) for C in model.labels}
        )
        for row in range(1, model.table.size + 1)
    }
    return {C: tuple(row for row in nearest if nearest[row] == C) for C in model.labels}


def move_centroids(model: KMeansModel, t: int, recorder: Recorder) -> None:
    for C in model.labels:
        for A in model.table.attributes_by_name:
            recorder.record_quantity(evaluate_eagerly(model.get_quantity(centroid, t, C, A)))


def find_stop_reason(model: KMeansModel, options: KMeansOptions) -> StopReason | None:
    """Return why the last iteration of `model` is the final one, or None.

    A mean doesn't minimize Manhattan distances, so with those the partitions can form a cycle.
    """
    *earlier_partitions, partition = model.partitions
    if partition == earlier_partitions[-1]:
        return "unchanged"
    if model.iteration_count == options.iterations:
        return "limit"
    return "cycle" if model.metric == "manhattan" and partition in earlier_partitions else None


def build_nearest_name(t: int, row: int) -> Name:
    return Name(NEAREST_SYMBOL, (t, row))


def list_cluster_findings(model: KMeansModel, t: int) -> Iterator[Finding]:
    for C, rows in model.partitions[t].items():
        yield Finding(build_cluster_name(t, C), SetValue(rows))


def record_start(model: KMeansModel, recorder: Recorder) -> None:
    start = model.start
    centroids = tuple(tuple(map(str, point)) for point in start.centroids)
    recorder.record_event(StartSelected(centroids, start.rows, start.clusters))
    if start.clusters:
        move_centroids(model, 0, recorder)


def record_result(model: KMeansModel, reason: StopReason, recorder: Recorder) -> None:
    recorder.record_event(IterationsStopped(model.iteration_count, reason))
    for C, rows in model.partitions[-1].items():
        recorder.record_event(Conclusion(build_cluster_name(C), SetValue(rows)))
    for C in model.labels:
        for A in model.table.attributes_by_name:
            recorder.record_quantity(model.get_quantity(final_centroid, C, A))
    recorder.record_quantity(final_sse(model))


def has_close_assignment(log: Log) -> bool:
    """Return whether rounding the centroids to two decimals could move a row to another cluster."""
    for choice in log.filter_events(Choice):
        distances: dict[object, Quantity] = {
            candidate.answer: log[candidate.quantity or ""] for candidate in choice.candidates
        }
        least = float(distances.pop(choice.chosen))
        if any(float(other) - least < _MIN_HAND_MARGIN for other in distances.values()):
            return True
    return False

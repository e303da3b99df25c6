"""The steps of hierarchical clustering that a paper shows without stating them."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from tracer.algorithms.clustering.points import (
    CLUSTER_SYMBOL,
    Rows,
    build_cluster_label,
    build_cluster_name,
)
from tracer.algorithms.hierarchical.algorithm import build_merge_name
from tracer.algorithms.hierarchical.quantities import (
    MAX_TRACED_ROWS,
    Hierarchy,
    height,
    join_rows,
    row_distance,
    squared_distance,
)
from tracer.event_log.events import Finding, Log
from tracer.formula.names import Name, SetValue
from tracer.formula.quantities import Quantity
from tracer.marking.results import Line
from tracer.marking.runs import Run


def find_names_after_cut(log: Log) -> set[Name]:
    """Return the steps of `log` after the merge that leaves k clusters, where a paper may stop."""
    if not (k := log.header.options.get("k")):
        return set()
    names = [e.name for e in log.events if isinstance(e, Quantity | Finding) and e.name]
    last_name = height.build_name(log.header.table.size - k)
    start = names.index(last_name) + 1 if last_name in names else 0
    return {name for name in names[start:] if name.symbol != CLUSTER_SYMBOL}


def find_implied_names(run: Run, lines: Sequence[Line]) -> Iterator[Name]:
    """Yield the steps that the credited `lines` state in another form.

    A cluster's distances show its merge, and a merge's entry in the matrix is its height. Of two
    merges at one height, a paper may skip the matrix between them.
    """
    model: Hierarchy = run.model
    if model.table.size > MAX_TRACED_ROWS:
        return
    credited = {line.name for line in lines if line.is_credited and line.name}
    credited |= {
        row_distance.build_name(*name.arguments)
        for name in credited
        if name.symbol == squared_distance.symbol
    }
    for step in range(1, model.table.size):  # A height is also the distance that it repeats.
        if height.build_name(step) in credited:
            credited.add(model.heights[step - 1].name)
    yield from credited
    measured = {argument for name in credited for argument in name.arguments}
    clusters: set[Rows] = {(row,) for row in range(1, model.table.size + 1)}
    shown_steps = set()
    for step, (parts, distance) in enumerate(zip(model.merges, model.heights, strict=True), 1):
        merged = join_rows(*parts)
        clusters = clusters.difference(parts) | {merged}
        is_known = distance.name in credited or distance.quantity_type.shown_as != "name"
        is_tied = any(distance.value == other.value for other in model.heights[step : step + 1])
        if (
            build_merge_name(step) in credited
            or SetValue(merged) in measured
            or (len(clusters) == 1 and distance.name in credited)
            or (is_tied and build_merge_name(step + 1) in credited)
        ):
            shown_steps.add(step)
            yield build_merge_name(step)
            yield from [height.build_name(step)] if is_known else ()
            if is_tied and {build_merge_name(step + 1), height.build_name(step + 1)} & credited:
                next_parts = model.merges[step]
                for pair in combinations(clusters, 2):
                    if merged in pair and not set(next_parts).isdisjoint(pair):
                        yield model.get_distance(*pair).name
    k = run.log.header.options.get("k") or 0
    if shown_steps.issuperset(range(1, model.table.size - k + 1)):
        yield from (build_cluster_name(build_cluster_label(index)) for index in range(k))

"""The steps of k-means that a paper shows without stating them, and its surplus iterations."""

from collections.abc import Iterator, Sequence

from msgspec import structs

from tracer.algorithms.clustering.points import build_cluster_name
from tracer.algorithms.kmeans.algorithm import build_nearest_name
from tracer.algorithms.kmeans.quantities import (
    KMeansModel,
    centroid,
    distance,
    final_centroid,
    squared_distance,
)
from tracer.formula.names import Name
from tracer.marking.claims import AnswerClaim, NumericClaim, Statement
from tracer.marking.results import Line
from tracer.marking.runs import Run


def find_implied_names(run: Run, lines: Sequence[Line]) -> Iterator[Name]:
    """Yield the steps that the credited `lines` state in another form.

    A cluster, its rows' assignments and its centroid show each other's membership, the last
    iteration shows the result, and a squared distance serves as the distance.
    """
    model: KMeansModel = run.model
    credited = {line.name for line in lines if line.is_credited and line.name}
    for name in credited:
        if name.symbol == squared_distance.symbol:
            yield distance.build_name(*name.arguments)
    attributes, last = list(model.table.attributes_by_name), model.iteration_count
    is_converged = model.partitions[last] == model.partitions[last - 1]
    for t, partition in enumerate(model.partitions):
        for C, rows in partition.items():
            choices = [build_nearest_name(t, row) for row in rows]
            coordinates = [centroid.build_name(t, C, A) for A in attributes]
            is_final = t == last or (is_converged and t == last - 1)
            if (
                build_cluster_name(t, C) in credited
                or (t == last and build_cluster_name(C) in credited)
                or (rows and (credited.issuperset(choices) or credited.issuperset(coordinates)))
            ):
                yield from (build_cluster_name(t, C), *choices)
                yield from [build_cluster_name(C)] if is_final else ()
            for A, name in zip(attributes, coordinates, strict=True):
                names = {name, final_centroid.build_name(C, A)}
                yield from names if is_final and not credited.isdisjoint(names) else ()
                # A paper need not repeat the centroid of a cluster that did not change.
                is_same = t and rows == model.partitions[t - 1].get(C)
                if is_same and centroid.build_name(t - 1, C, A) in credited:
                    credited.add(name)
                    yield from names if is_final else [name]


def relabel_extra_iterations(
    statements: Sequence[Statement], run: Run, other_runs: Sequence[Run]
) -> Sequence[Statement]:
    """Return `statements`, with each iteration after convergence renamed to the last one."""
    model: KMeansModel = run.model
    last = model.iteration_count
    if model.partitions[last] != model.partitions[last - 1]:
        return statements

    def relabel_claim(statement: Statement) -> Statement:
        if isinstance(statement, AnswerClaim | NumericClaim):
            t, *others = statement.name.arguments or (None,)
            if type(t) is int and t > last:
                return structs.replace(statement, name=Name(statement.name.symbol, (last, *others)))
        return statement

    return list(map(relabel_claim, statements))

"""The model of hierarchical clustering, and its formulas: distances, linkages and heights."""

from collections.abc import Sequence
from typing import Annotated, Literal

from msgspec import Meta

from tracer.algorithms.clustering.points import Metric, Points, Rows, sum_coordinate_differences
from tracer.algorithms.vectors.columns import CachingModel
from tracer.formula.expressions import Term, select_extreme, sqrt, sum_terms
from tracer.formula.names import SetValue
from tracer.formula.quantities import Quantity, QuantityType, define_quantity
from tracer.options import Options
from tracer.table.model import Table

Linkage = Literal["single", "complete", "average"]
MAX_TRACED_ROWS = 20
"""The maximum number of rows for which the solution records the distance matrices."""


class HierarchicalOptions(Options, frozen=True, kw_only=True):
    catalogue = "hierarchical"

    linkage: Linkage = "single"
    distance: Metric | None = None
    k: Annotated[int, Meta(ge=1)] | None = None


class Hierarchy(CachingModel):
    """The merges so far, and the clusters that they leave."""

    def __init__(self, table: Table, options: HierarchicalOptions) -> None:
        super().__init__(table)
        self.linkage, self.points = options.linkage, Points(table)
        self.metric = None if table.is_distance_matrix else options.distance or "euclidean"
        self.clusters: dict[int, Rows] = {row: (row,) for row in range(1, table.size + 1)}
        """The current clusters, by their lowest row, in ascending order."""
        self.merges: list[tuple[Rows, Rows]] = []
        self.heights: list[Term] = []

    def merge_clusters(self, first: Rows, second: Rows, height: Term) -> Rows:
        """Replace `first` and `second`, whose distance is `height`, and return their union."""
        self.merges.append((first, second))
        self.heights.append(height)
        del self.clusters[second[0]]
        self.clusters[first[0]] = join_rows(first, second)
        return self.clusters[first[0]]

    def get_distance(self, first: Rows, second: Rows) -> Quantity:
        """Return the entry of the distance matrix for the clusters `first` and `second`."""
        quantity_type, arguments = identify_distance(first, second, self.metric is None)
        return self.get_quantity(quantity_type, *arguments)

    def split_newer(self, first: Rows, second: Rows) -> list[tuple[Rows, Rows]]:
        """Return the pairs of clusters whose distances give that of `first` and `second`.

        The more recently merged of the two is replaced by each of its parts. For clusters that
        this run never forms, all the pairs of rows are returned.
        """
        for parts in reversed(self.merges):
            if (merged := join_rows(*parts)) in (first, second):
                return [(part, second if merged == first else first) for part in parts]
        return [((a,), (b,)) for a in first for b in second]


def join_rows(first: Rows, second: Rows) -> Rows:
    return tuple(sorted(first + second))


def identify_distance(
    first: Rows, second: Rows, is_given: bool
) -> tuple[QuantityType, Sequence[int | SetValue]]:
    """Return the type and arguments of the distance between two clusters, the lower one first.

    `is_given` says that the table gives the distances between rows.
    """
    first, second = sorted((first, second))
    if len(first) == len(second) == 1:
        return given_distance if is_given else row_distance, (*first, *second)
    return cluster_distance, (SetValue(first), SetValue(second))


def link_distances(linkage: Linkage, distances: Sequence[Term], pair_counts: Sequence[int]) -> Term:
    """Return the distance between two clusters, from the `distances` between their parts.

    Each of those stands for its number in `pair_counts` of pairs of rows.
    """
    if linkage != "average":
        return select_extreme("min" if linkage == "single" else "max", distances)
    pairs = zip(pair_counts, distances, strict=True)
    return sum_terms(d if count == 1 else count * d for count, d in pairs) / sum(pair_counts)


@define_quantity(
    "Distance", "model", "row", "row", id="given_distance", shown_as="figure", is_decimal=True
)
def given_distance(model: Hierarchy, i: int, j: int) -> Term:
    return model.points.list_literals(i)[j - 1]


@define_quantity(
    "SquaredDistance",
    *("model", "row", "row"),
    id="row_squared_distance",
    shown_as="figure",
    is_decimal=True,
)
def squared_distance(model: Hierarchy, i: int, j: int) -> Term:
    return sum_coordinate_differences("euclidean", *map(model.points.list_literals, (i, j)))


@define_quantity(
    "Distance", "model", "row", "row", id="row_distance", bounds=(0, None), is_decimal=True
)
def row_distance(model: Hierarchy, i: int, j: int) -> Term:
    if model.metric == "euclidean":
        return sqrt(squared_distance(model, i, j))
    return sum_coordinate_differences("manhattan", *map(model.points.list_literals, (i, j)))


@define_quantity(
    "Distance", "model", "set", "set", id="cluster_distance", bounds=(0, None), is_decimal=True
)
def cluster_distance(model: Hierarchy, P: SetValue, Q: SetValue) -> Term:
    return link_parts(model, model.linkage, P, Q)


def link_parts(model: Hierarchy, linkage: Linkage, P: SetValue, Q: SetValue) -> Term:
    """Return the distance between `P` and `Q` under `linkage`, from the previous matrix."""
    pairs = model.split_newer(*(tuple(map(int, cluster)) for cluster in (P, Q)))
    distances = [model.get_distance(*pair) for pair in pairs]
    return link_distances(linkage, distances, [len(part) for part, _ in pairs])


@define_quantity(
    "Height", "model", "number", id="height", bounds=(0, None), is_result=True, is_decimal=True
)
def height(model: Hierarchy, step: int) -> Term:
    """The distance between the two clusters that `step` merges."""
    return model.heights[step - 1]


QUANTITY_TYPES = (given_distance, squared_distance, row_distance, cluster_distance, height)

"""The options of k-means, and the start that they select: rows, centroids or a partition."""

import re
from collections import Counter
from fractions import Fraction
from typing import Annotated

from msgspec import Meta, Struct

from tracer.algorithms.clustering.points import Metric, Points, Rows, list_row_names
from tracer.algorithms.vectors.parameters import parse_numbers
from tracer.errors import TracerError
from tracer.normalization import match_name
from tracer.options import Options, format_flag
from tracer.table.model import Table

_DEFAULT_CLUSTER_COUNT = 2
_START_OPTION_NAMES = ("start_rows", "start_centroids", "start_clusters")


class KMeansOptions(Options, frozen=True, kw_only=True):
    catalogue = "kmeans"

    k: Annotated[int, Meta(ge=1)] | None = None
    start_rows: str | None = None
    start_centroids: str | None = None
    start_clusters: str | None = None
    distance: Metric = "euclidean"
    iterations: Annotated[int, Meta(ge=1)] | None = None


class Start(Struct, frozen=True):
    """The first centroids, or else the first partition."""

    centroids: tuple[tuple[Fraction, ...], ...] = ()
    rows: Rows = ()
    """The rows that are the centroids, if the start names rows."""
    clusters: tuple[Rows, ...] = ()

    @property
    def cluster_count(self) -> int:
        return len(self.centroids or self.clusters)


def select_start(table: Table, points: Points, options: KMeansOptions) -> Start:
    """Return the start that `options` give, by default the first k distinct rows."""
    flags = [
        format_flag(name) for name in _START_OPTION_NAMES if getattr(options, name) is not None
    ]
    if flags[1:]:
        raise TracerError("kmeans.several_starts", options=flags)
    first_rows: dict[tuple[int, ...], int] = {}
    for row, point in enumerate(points.rows[1:], 1):
        first_rows.setdefault(point, row)
    if options.start_centroids is not None:
        start = Start(_parse_centroids(options.start_centroids, len(table.attributes), options.k))
    elif options.start_clusters is not None:
        start = Start(clusters=_parse_partition(options.start_clusters, table))
    else:
        rows = (
            tuple(first_rows.values())[: options.k or _DEFAULT_CLUSTER_COUNT]
            if options.start_rows is None
            else _parse_rows(options.start_rows, table, "--start-rows")
        )
        _require_distinct(rows, "--start-rows")
        centroids = (tuple(Fraction(x, points.scale) for x in points.rows[row]) for row in rows)
        start = Start(tuple(centroids), rows)
    k = options.k or (start.cluster_count if flags else _DEFAULT_CLUSTER_COUNT)
    if k > len(first_rows):
        raise TracerError("kmeans.k_too_large", k=k, count=len(first_rows))
    if k != start.cluster_count:
        raise TracerError("kmeans.start_size", k=k, option=flags[0], count=start.cluster_count)
    return start


def _split_groups(text: str) -> list[str]:
    """Return the bracketed groups of `text`, or else its parts between semicolons."""
    groups = re.findall(r"[(\[{]([^()\[\]{}]*)[)\]}]", text)
    return groups or [part for part in text.split(";") if part.strip()] or [""]


def _parse_centroids(
    text: str, attribute_count: int, k: int | None
) -> tuple[tuple[Fraction, ...], ...]:
    groups = _split_groups(text)
    if attribute_count == len(groups) == 1 and k != 1:  # On a line, "2, 4" is two centroids.
        groups = re.split(r",?\s+" if " " in groups[0].strip() else ",", groups[0].strip())
    return tuple(
        tuple(parse_numbers(group, attribute_count, "--start-centroids", "kmeans.coordinate_count"))
        for group in groups
    )


def _parse_rows(text: str, table: Table, option: str) -> Rows:
    """Return the rows that `text` lists by number or by label."""
    names = list_row_names(table)
    items = [item.strip("()[]{} ") for item in re.split("[,;]", text)]
    words = (word for item in items for word in ([item] if item in names else item.split()))
    rows = []
    for word in list(words) or [text]:
        if re.fullmatch("[0-9]{1,9}", word) and 1 <= int(word) <= table.size:
            rows.append(int(word))
        elif name := match_name(word, names):
            rows.append(names.index(name) + 1)
        else:
            raise TracerError("kmeans.no_row", option=option, word=word, count=table.size)
    return tuple(rows)


def _parse_partition(text: str, table: Table) -> tuple[Rows, ...]:
    """Return the clusters in `text`: lists of rows, or the lines of a 0/1 partition matrix."""
    groups, option = _split_groups(text), "--start-clusters"
    flags = [re.findall(r"[^\s,]+", group) for group in groups]
    if all(len(line) == table.size and set(line) == {"0", "1"} for line in flags):
        clusters = [tuple(row for row, flag in enumerate(line, 1) if flag == "1") for line in flags]
    else:
        clusters = [tuple(sorted(_parse_rows(group, table, option))) for group in groups]
    listed_rows = tuple(row for cluster in clusters for row in cluster)
    _require_distinct(listed_rows, option)
    if missing_rows := set(range(1, table.size + 1)).difference(listed_rows):
        raise TracerError("kmeans.row_unassigned", row=min(missing_rows))
    return tuple(clusters)


def _require_distinct(rows: Rows, option: str) -> None:
    for row, count in Counter(rows).items():
        if count > 1:
            raise TracerError("kmeans.row_repeated", option=option, row=row)

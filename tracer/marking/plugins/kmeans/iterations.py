"""Which iteration each claim of a k-means paper belongs to.

Papers number their iterations in many ways, so headings only signal that another one begins.
Distances that follow new centroids begin one too.
"""

import re
from collections.abc import Callable, Sequence

from tracer.algorithms.clustering.points import Rows, build_cluster_name, compute_distance
from tracer.algorithms.kmeans.algorithm import build_nearest_name
from tracer.algorithms.kmeans.quantities import (
    KMeansModel,
    centroid,
    distance,
    final_centroid,
    final_sse,
    squared_distance,
    sse,
)
from tracer.formula.exact import convert_to_decimal
from tracer.formula.names import SetValue
from tracer.marking.plugins.sequential.points import Point, RowResolver
from tracer.marking.plugins.sequential.reader import SequentialNotation, SequentialReader
from tracer.marking.plugins.sequential.text import (
    Links,
    find_word,
    fold_text,
    get_value,
    get_word_pattern,
    is_near,
    list_phrases,
)
from tracer.readers.blocks import Block

_MAX_HEADING_PREFIX_WORDS = 3


def find_iteration_number(text: str) -> int | None:
    """Return the number of the iteration that `text` opens with, as in `Round 2` or `2nd pass`."""
    word, ordinal = get_word_pattern("iteration"), get_word_pattern("ordinal")
    pattern = (
        rf"{word}\W{{0,3}}(?:thu )?(\d{{1,2}}(?![.,]?\d)|{ordinal})"
        rf"|({ordinal}|\d(?=st|nd|rd|th))\w* {word}"
    )
    match = re.search(pattern, fold_text(text))
    if not match or len(re.findall(r"[^\W\d]+", text[: match.start()])) > _MAX_HEADING_PREFIX_WORDS:
        return None
    number, ordinals = match[1] or match[2], list(map(fold_text, list_phrases("ordinal")))
    return int(number) if number.isdigit() else ordinals.index(number) % (len(ordinals) // 2) + 1


def is_same_point(point: Point, other: Point | None) -> bool:
    return other is not None and all(map(is_near, point, other, strict=True))


class IterationReader(SequentialReader):
    """The state of a paper's k-means run. Clusters are identified by their index."""

    def __init__(self, notation: SequentialNotation, blocks: Sequence[Block]) -> None:
        super().__init__(notation, blocks)
        self.model: KMeansModel = notation.run.model
        self.rows = RowResolver(self.table, blocks)
        self.attributes = list(self.table.attributes_by_name)
        self.t = 0
        """The last iteration in which the paper has assigned rows."""
        self.assignments: dict[int, int] = {}
        """The paper's cluster of each row in iteration `t`."""
        self.centroids: dict[tuple[int, int], Point] = {}
        """The paper's centroids, by iteration and cluster."""
        self.is_iteration_pending = self.has_distance_table = False
        self._heading_number: int | None = None
        self._heading_offset = 0
        """What turns the number in a heading into that of its iteration."""
        self._deferred_clusters: list[tuple[int, Rows, int, str]] = []
        self._is_concluding = self._is_recap = False
        self._mentions_squares = any(find_word(block.text, "squared") for block in blocks)
        self._last_heading_line = max(
            (
                b.line_number
                for b in blocks
                if not b.text.endswith(".") and b.kind != "row" and find_iteration_number(b.text)
            ),
            default=0,
        )
        last = self.model.iteration_count
        is_converged = self.model.partitions[last] == self.model.partitions[last - 1]
        self._first_final_iteration = last - is_converged
        self._max_iteration = None if is_converged else last
        for index, rows in enumerate(self.model.start.clusters):
            self.assignments |= dict.fromkeys(rows, index)
        self.assignments |= {row: index for index, row in enumerate(self.model.start.rows)}
        for index, point in enumerate(self.model.start.centroids):
            self.centroids[0, index] = tuple(map(float, point))

    def read_context(self, text: str) -> None:
        number = find_iteration_number(text)
        if number is not None and number != self._heading_number:
            is_earlier = self.t > 0 and number < (self._heading_number or 0)
            if not (is_earlier and re.search(r"[.!]$", text)):  # A sentence only refers back.
                self._is_recap = is_earlier
            if not is_earlier:
                self._heading_number, self._is_concluding = number, False
                self.is_iteration_pending = number + self._heading_offset > self.t
        elif find_word(text, "final") and self.line_number > self._last_heading_line:
            self._is_concluding, self._is_recap = True, False

    @property
    def _announced_iteration(self) -> int | None:
        return None if self._heading_number is None else self._heading_number + self._heading_offset

    def begin_iteration(self) -> None:
        if self.t == 0 and self._heading_number in (0, 2):  # It counts from 0, or counts the start.
            self._heading_offset = 1 - self._heading_number
        self.t, self.assignments = max(self.t + 1, self._announced_iteration or 0), {}
        self.is_iteration_pending = self.has_distance_table = self._is_concluding = False
        self._deferred_clusters = []

    def _may_begin_unannounced(self) -> bool:
        """Return whether an iteration may begin here, since no later heading announces one."""
        return self.t != self._announced_iteration or self.line_number > self._last_heading_line

    def begin_if_due(self) -> None:
        """Begin the next iteration if a distance or an assignment now would belong to it."""
        has_new_centroids = any(t == self.t for t, _ in self.centroids)
        is_due = self.is_iteration_pending or (has_new_centroids and self._may_begin_unannounced())
        if not self._is_recap and (self.t == 0 or is_due):
            self.begin_iteration()

    def _is_misplaced(self, is_true_at: Callable[[int], bool]) -> bool:
        """Return whether a claim with no heading is true only of a neighbouring iteration."""
        last = self.model.iteration_count
        neighbours = (t for t in (self.t - 1, self.t + 1) if 1 <= t <= last)
        is_announced = self.t == self._announced_iteration
        return not (is_announced or is_true_at(min(self.t, last))) and any(
            map(is_true_at, neighbours)
        )

    def _is_ignored(self) -> bool:
        """Add prose and return true if the paper repeats earlier work or goes on past the limit."""
        is_ignored = self._is_recap or self.t > (self._max_iteration or self.t)
        if is_ignored:
            self.add_prose()
        return is_ignored

    def get_true_centroid(self, t: int, index: int) -> Point | None:
        if t < 0:
            return None
        point = self.model.get_centroid(
            min(t, self.model.iteration_count), self.model.labels[index]
        )
        return tuple(float(convert_to_decimal(x.value)) for x in point)

    def get_true_cluster(self, t: int, index: int) -> Rows | None:
        partition = self.model.partitions[min(t, self.model.iteration_count)]
        return partition.get(self.model.labels[index])

    def find_centroid(self, point: Point) -> int | None:
        """Return the one cluster whose latest centroid, the paper's or the true one, is `point`."""
        for t in (self.t, self.t - 1):
            indices = [
                index
                for index in range(len(self.model.labels))
                if is_same_point(point, self.centroids.get((t, index)))
                or is_same_point(point, self.get_true_centroid(t, index))
            ]
            if len(indices) == 1:
                return indices[0]
        return None

    def state_distance(self, row: int, index: int, links: Links, is_squared: bool) -> None:
        self.begin_if_due()
        if self._is_ignored():
            return
        label, true_t = self.model.labels[index], min(self.t, self.model.iteration_count)
        is_squared |= (
            self._mentions_squares
            and self.model.metric == "euclidean"
            and not self.is_true(distance, distance.build_name(true_t, row, label), links)
            and self.is_true(
                squared_distance, squared_distance.build_name(true_t, row, label), links
            )
        )
        quantity_type = squared_distance if is_squared else distance
        name = quantity_type.build_name(self.t, row, label)
        center = self.centroids.get((self.t - 1, index))
        follows_center = center and is_near(
            get_value(links),
            compute_distance(self.model.metric, self.rows.coordinates[row], center),
        )
        if not follows_center and self._is_misplaced(
            lambda t: self.is_true(quantity_type, quantity_type.build_name(t, row, label), links)
        ):
            self.add_unread(name)
        else:
            self.add_figure(quantity_type, name, links)

    def state_nearest(self, row: int, index: int) -> None:
        if self.assignments.get(row) == index and not (self.t and self.is_iteration_pending):
            self.add_prose()
            return
        self.begin_if_due()
        if not self._is_ignored():
            self.assignments[row] = index
            self.add_answer(build_nearest_name(self.t, row), self.model.labels[index])

    def state_cluster(self, index: int, rows: Rows) -> None:
        label = self.model.labels[index]
        is_true_result = rows == self.model.partitions[-1][label]
        if self._is_concluding and (
            self.t >= max(self._first_final_iteration, 1) or is_true_result
        ):
            self.add_answer(build_cluster_name(label), SetValue(rows))
            return
        previous_rows = tuple(sorted(r for r, i in self.assignments.items() if i == index))
        if rows == previous_rows and (self.t == 0 or self.is_iteration_pending):
            is_converged = self.t >= max(self._first_final_iteration, 1)
            if not (is_converged and (self.t, index) in self.centroids):
                # It restates the previous iteration, unless a changed cluster follows it.
                self._deferred_clusters.append((index, rows, self.line_number, self.text))
                self.add_prose()
                return
        has_moved = previous_rows not in ((), rows) and (self.t, index) in self.centroids
        has_moved &= self._may_begin_unannounced()
        if not self._is_recap and (self.t == 0 or self.is_iteration_pending or has_moved):
            deferred, source = self._deferred_clusters, (self.line_number, self.text)
            is_start = self.t == 0
            self.begin_iteration()
            for other_index, other_rows, self.line_number, self.text in deferred:
                if other_index != index and not (is_start and source[0] - self.line_number > index):
                    self._add_cluster(other_index, other_rows)
            self.line_number, self.text = source
        self._add_cluster(index, rows)

    def _add_cluster(self, index: int, rows: Rows) -> None:
        if self._is_ignored():
            return
        name = build_cluster_name(self.t, self.model.labels[index])
        is_derived = all(self.assignments.get(row) == index for row in rows)
        self.assignments |= dict.fromkeys(rows, index)
        if not is_derived and self._is_misplaced(lambda t: rows == self.get_true_cluster(t, index)):
            self.add_unread(name)
        else:
            self.add_answer(name, SetValue(rows))

    def state_centroid(self, index: int, coordinates: Sequence[Links]) -> None:
        point, label, t = tuple(map(get_value, coordinates)), self.model.labels[index], self.t
        stated = self.centroids.get((t, index))
        is_true_result = is_same_point(
            point, self.get_true_centroid(self.model.iteration_count, index)
        )
        is_new = stated is None and t > 0
        if (
            self._is_concluding
            and not is_new
            and (t >= max(self._first_final_iteration, 1) or is_true_result)
        ):
            for A, links in zip(self.attributes, coordinates, strict=True):
                self.add_figure(final_centroid, final_centroid.build_name(label, A), links)
            return
        is_earlier = any(
            is_same_point(point, self.centroids.get((earlier, index))) for earlier in range(t + 1)
        )
        if is_earlier and (stated or not is_same_point(point, self.get_true_centroid(t, index))):
            self.add_prose()
            return
        if stated:  # The paper gives the next centroid without its cluster.
            is_next = is_same_point(point, self.get_true_centroid(t + 1, index))
            if not (is_next or (t and self.is_iteration_pending)):
                self.add_unread(*(centroid.build_name(t + 1, label, A) for A in self.attributes))
                return
            self.begin_iteration()
        if not self._is_ignored():
            self.centroids[self.t, index] = point
            for A, links in zip(self.attributes, coordinates, strict=True):
                self.add_figure(centroid, centroid.build_name(self.t, label, A), links)

    def state_coordinate(self, index: int, A: str, links: Links) -> None:
        """State one coordinate of the new centroid of the cluster at `index`."""
        if not self._is_ignored():
            point = (
                self.centroids.get((self.t, index)) or self.get_true_centroid(self.t, index) or ()
            )
            values = {**dict(zip(self.attributes, point, strict=True)), A: get_value(links)}
            self.centroids[self.t, index] = tuple(values.values())
            self.add_figure(
                centroid, centroid.build_name(self.t, self.model.labels[index], A), links
            )

    def state_error(self, links: Links) -> None:
        """State an SSE, which may be that of the result or of one iteration."""
        final_name, t = final_sse.build_name(), min(self.t, self.model.iteration_count)
        if self.is_true(final_sse, final_name, links):
            self.add_figure(final_sse, final_name, links)
        elif t and self.is_true(sse, sse.build_name(t), links):
            self.add_figure(sse, sse.build_name(t), links)
        elif t == 0 or self._is_concluding:
            self.add_figure(final_sse, final_name, links)
        else:
            self.add_unread(final_name)

"""The search for an attribute's best binary test: a threshold, or a grouping of its values."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, ClassVar

from tracer.algorithms.trees import groupings
from tracer.algorithms.trees.events import SplitEvaluated
from tracer.algorithms.trees.strategy import Node, TreeStrategy
from tracer.algorithms.trees.thresholds import (
    Cut,
    Shortlist,
    compute_midpoint,
    count_by_rank,
    generate_cuts,
    is_admissible,
)
from tracer.algorithms.trees.tracing import TreeTracer, build_split_event
from tracer.errors import TracerError
from tracer.event_log.events import Event, Log, LogEntry
from tracer.event_log.recorder import Recorder
from tracer.formula.names import Name
from tracer.formula.quantities import QuantityType, find_best_indices
from tracer.table.conditions import Condition, Subset, Test
from tracer.table.row_subset import Amount, Counts, RowSubset
from tracer.table.split_policy import SplitSearchResult
lazy from tracer.algorithms.trees.vectorized.threshold_scan import find_shortlists

MAX_TRACED_TESTS = 64
"""The maximum number of candidate tests in the log. Above it, only the best is logged."""
_MIN_ROWS_FOR_ARRAYS = 4
_MAX_ALLOWED_TESTS = 10_000


class BinarySplitSearched(Event, frozen=True, tag="searched"):
    """The search for an attribute's best threshold, or for the best grouping of its values."""

    subset: Subset
    attribute: str
    values: tuple[tuple[str, Counts], ...]
    """A numeric attribute's ascending values with their class counts.

    It is empty if there are more than 4 × `MAX_TRACED_TESTS` cuts.
    """
    trials: tuple[SplitEvaluated, ...]
    scores: tuple[str, ...]
    best: tuple[Condition, ...]
    count: int
    """The number of candidates. Above `MAX_TRACED_TESTS`, `trials` holds only the best."""

    def list_comparisons(self) -> Iterator[Sequence[str]]:
        """Yield the best score paired with each other score. No other order affects the choice."""
        tests = [trial.test for trial in self.trials]
        if self.best and self.best[0] in tests:
            best = self.scores[tests.index(self.best[0])]
            yield from ((best, other) for other in self.scores if other != best)


class BinarySplitTracer(TreeTracer["BinarySplitStrategy"]):
    def trace_attribute(
        self, rows: RowSubset[BinarySplitStrategy], attribute: str
    ) -> Iterator[LogEntry]:
        if rows.has_binary_split(attribute):
            yield from trace_search(rows, attribute)
        yield from super().trace_attribute(rows, attribute)


class BinarySplitStrategy(TreeStrategy):
    """A strategy that gives numeric attributes, and optionally all others, two branches."""

    criterion: QuantityType
    """The measure that selects the best test on one attribute."""
    cuts_at_class_changes = False
    is_strictly_concave = True
    """Whether the impurity is. If not, groupings out of class order may tie with the best."""
    min_gap = 0.0
    """The difference that two adjacent values must exceed to have a cut between them."""
    tracer: ClassVar[TreeTracer[Any]] = BinarySplitTracer()
    _cached_shortlists: tuple[Node, dict[str, Shortlist]] | None = None

    def choose_test(self, rows: Node, attributes: Sequence[str], recorder: Recorder) -> Test | None:
        # If no steps are recorded, an attribute that the array scan excluded needs no exact score.
        if recorder.is_quiet and self.score is self.criterion:
            shortlists = self._find_near_best_cuts(rows)
            dominated = {name for name, shortlist in shortlists.items() if shortlist.is_dominated}
            if shortlists.keys() - dominated <= set(attributes):
                attributes = [name for name in attributes if name not in dominated]
        return super().choose_test(rows, attributes, recorder)

    def find_best_tests(self, rows: Node, attribute: str) -> Sequence[Test]:
        if not rows.has_binary_split(attribute):
            return (attribute,)
        return self.search_splits(rows, attribute).best_tests

    def search_splits(self, rows: Node, attribute: str) -> SplitSearchResult:
        """Return the best binary tests on `attribute`. The result is cached in `rows`."""
        if attribute not in rows.search_results:
            is_numeric = self.table.attributes_by_name[attribute].is_numeric
            search = self._search_cuts if is_numeric else self._search_groupings
            rows.search_results[attribute] = search(rows, attribute)
        return rows.search_results[attribute]

    def get_min_branch_size(self, known_size: Amount) -> float:
        """Return the weight required on each side of a cut through `known_size` rows."""
        return 0

    def create_threshold_test(self, attribute: str, cut: Cut) -> Condition:
        values = self.get_sorted_values(self.table.attributes_by_name[attribute]).values
        return Condition(attribute, "<=", (compute_midpoint(values[cut.low], values[cut.high]),))

    def resolve_near_ties(self, rows: Node, tests: list[Condition]) -> list[Condition]:
        """Return the best of `tests`, whose float scores for `rows` are too close to order."""
        scores = [self.criterion(rows, test) for test in tests]
        return [tests[index] for index in find_best_indices(scores, self.direction)]

    def generate_allowed_tests(self, rows: Node, attribute: str) -> Iterator[Test]:
        """Yield the tests on `attribute`, with every midpoint, even where no class changes."""
        if not rows.has_binary_split(attribute):
            yield attribute
        elif best_tests := self.search_splits(rows, attribute).best_tests:
            yield attribute
            tests = _generate_grouping_tests(rows, attribute)
            if self.table.attributes_by_name[attribute].is_numeric:
                cuts = generate_cuts(rows, attribute)
                tests = (self.create_threshold_test(attribute, cut) for cut in cuts)
            yield from dict.fromkeys([*best_tests, *islice(tests, _MAX_ALLOWED_TESTS)])

    def list_admissible_cuts(self, rows: Node, attribute: str) -> list[Cut]:
        cuts = list(generate_cuts(rows, attribute, self.cuts_at_class_changes))
        if not self.min_gap:
            return cuts
        floats = self.get_sorted_values(self.table.attributes_by_name[attribute]).floats
        limits = self.min_gap, self.get_min_branch_size(rows.select_known(attribute).size)
        return [
            cut
            for cut in cuts
            for left_size, right_size in [map(sum, cut.parts or ())]
            if is_admissible(floats[cut.low], floats[cut.high], left_size, right_size, *limits)
        ]

    def _find_near_best_cuts(self, rows: Node) -> dict[str, Shortlist]:
        """Return the near-best cuts of `rows` by numeric attribute, scored with arrays and cached.

        Return {} if no column is scanned with arrays, or below `_MIN_ROWS_FOR_ARRAYS` rows.
        """
        row_count = len(rows.indices) + len(rows.weights)
        if not self.arrays.scanned_columns or row_count < _MIN_ROWS_FOR_ARRAYS:
            return {}
        if self._cached_shortlists is None or self._cached_shortlists[0] is not rows:
            self._cached_shortlists = rows, find_shortlists(rows, self)
        return self._cached_shortlists[1]

    def _search_cuts(self, rows: Node, attribute: str) -> SplitSearchResult:
        if shortlist := self._find_near_best_cuts(rows).get(attribute):
            cuts, cut_count = shortlist.cuts, shortlist.cut_count
        else:
            cuts = self.list_admissible_cuts(rows, attribute)
            cuts, cut_count = self._filter_near_best(rows, attribute, cuts), len(cuts)
        tests = [(self.create_threshold_test(attribute, cut), cut.parts) for cut in cuts]
        return SplitSearchResult(self._select_best_tests(rows, tests), cut_count)

    def _search_groupings(self, rows: Node, attribute: str) -> SplitSearchResult:
        values, counts_by_value = _list_present_values(rows, attribute)
        if len(values) < 2:
            return SplitSearchResult([])
        if len(values) > groupings.MAX_VALUES and not groupings.can_be_ordered(counts_by_value):
            raise TracerError(
                "tree_options.many_values",
                column=attribute,
                count=len(values),
                most=groupings.MAX_VALUES,
            )
        candidates = groupings.list_candidate_groupings(counts_by_value, self.is_strictly_concave)
        tests = [
            (_create_grouping_test(attribute, values, group), parts)
            for group, parts in self._filter_near_best(rows, attribute, candidates)
        ]
        return SplitSearchResult(self._select_best_tests(rows, tests))

    def _filter_near_best[Split: tuple[Any, ...]](
        self, rows: Node, attribute: str, splits: list[Split]
    ) -> list[Split]:
        """Return the `splits` of `rows` on `attribute` that score within `margin` of the best.

        The last item of each split is the class counts of its branches.
        """
        if len(splits) < 2:
            return splits
        unknown = rows.count_unknown_by_class(attribute)
        counts = (rows.counts_type.from_cache(rows.counts, split[-1], unknown) for split in splits)
        scores = [
            self.direction * self.criterion(item.convert_to_floats(), attribute) for item in counts
        ]
        min_score = max(scores) - self.margin * max(1.0, abs(max(scores)))
        return [split for split, score in zip(splits, scores, strict=True) if score >= min_score]

    def _select_best_tests(
        self, rows: Node, near_ties: Sequence[tuple[Condition, Sequence[Counts] | None]]
    ) -> list[Condition]:
        """Return the best tests of `near_ties`, after caching their branch counts in `rows`."""
        for test, parts in near_ties:
            if parts:
                rows.cache_split_counts(test, parts)
        tests = [test for test, _ in near_ties]
        return self.resolve_near_ties(rows, tests) if len(tests) > 1 else tests


def trace_search(rows: RowSubset[BinarySplitStrategy], attribute: str) -> Iterator[LogEntry]:
    """Yield the scores of the binary tests on `attribute`, then the event of the search."""
    strategy, column = rows.policy, rows.table.attributes_by_name[attribute]
    best_tests, count = strategy.search_splits(rows, attribute)
    values: tuple[tuple[str, Counts], ...] = ()
    candidates = _generate_grouping_tests(rows, attribute)
    if not column.is_numeric:
        count = 2 ** (len(_list_present_values(rows, attribute)[0]) - 1) - 1
    elif count <= 4 * MAX_TRACED_TESTS:
        texts = strategy.get_sorted_values(column).values
        values = tuple((texts[rank], counts) for rank, counts in count_by_rank(rows, attribute))
        cuts = strategy.list_admissible_cuts(rows, attribute)
        candidates = (strategy.create_threshold_test(attribute, cut) for cut in cuts)
        count = len(cuts)
    tests = list(candidates) if count <= MAX_TRACED_TESTS else best_tests[:1]
    scores = [strategy.criterion(rows, test) for test in tests]
    yield from scores
    trials = tuple(build_split_event(rows, test) for test in tests)
    keys, best = tuple(score.key for score in scores), tuple(best_tests[:MAX_TRACED_TESTS])
    yield BinarySplitSearched(rows.subset, attribute, values, trials, keys, best, min(count, 2**62))


def _list_present_values(rows: Node, attribute: str) -> tuple[list[str], tuple[Counts, ...]]:
    """Return the values of `attribute` that occur in `rows`, and their class counts."""
    by_value = rows.count_by_value(attribute)
    pairs = zip(rows.table.attributes_by_name[attribute].values, by_value, strict=True)
    return [value for value, counts in pairs if any(counts)], tuple(filter(any, by_value))


def _generate_grouping_tests(rows: Node, attribute: str) -> Iterator[Condition]:
    values, _ = _list_present_values(rows, attribute)
    for group in groupings.generate_groupings(len(values)):
        yield _create_grouping_test(attribute, values, group)


def _create_grouping_test(attribute: str, values: list[str], group: groupings.Group) -> Condition:
    return Condition(attribute, "in", tuple(map(values.__getitem__, group)))


def has_unscored_tie(log: Log) -> bool:
    """Return whether thresholds in `log` tie by gain, and only the first was scored."""
    for search in log.filter_events(BinarySplitSearched):
        split = log.choices.get(Name("Split", (search.subset,)))
        scored = {candidate.answer for candidate in split.candidates} if split else set()
        if search.best[1:] and search.best[0] in scored and not scored.issuperset(search.best):
            return True
    return False

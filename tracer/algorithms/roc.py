"""The ROC curve of a classifier's scores, and the area under it.

A row is predicted positive if its score is at least the threshold t. Each distinct score is one
threshold, so rows with equal scores make one step of the curve.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import accumulate, compress, pairwise

from tracer.algorithms.base import Algorithm, Difficulty
from tracer.algorithms.vectors.columns import MAX_TRACED_ROWS, CachingModel
from tracer.algorithms.vectors.parameters import find_binary_positive
from tracer.errors import Alternative, TracerError
from tracer.event_log.events import Event, LogEntry
from tracer.event_log.recorder import Recorder
from tracer.formula.expressions import Number, Term, sum_terms
from tracer.formula.names import Label
from tracer.formula.quantities import define_quantity
from tracer.normalization import resolve_name
from tracer.options import Options
from tracer.table.model import Column, Table, count_examples
from tracer.table.options import TableRequirements
from tracer.table.split_policy import SortedValues

_COUNT = {"shown_as": "figure", "bounds": (0, None)}


class RocOptions(Options, frozen=True, kw_only=True):
    catalogue = "roc"

    positive: str | None = None
    score_column: str | None = None


class CurveTraced(Event, frozen=True, tag="curve_traced"):
    """The thresholds in descending order, with the true and false positives at each."""

    is_result = True

    score_column: str
    positive: str
    negative: str
    thresholds: tuple[str, ...]
    true_positives: tuple[int, ...]
    false_positives: tuple[int, ...]


class RocModel(CachingModel):
    def __init__(self, table: Table, scores: Column, positive: str) -> None:
        super().__init__(table)
        self.scores = scores
        _, negative = sorted(table.classes, key=positive.__ne__)
        sorted_values = SortedValues(scores)
        codes = sorted(range(len(scores.values)), key=sorted_values.rank_by_code.__getitem__)[::-1]

        def accumulate_counts(label: str) -> tuple[int, ...]:
            is_member = list(map(table.target.codes_by_value[label].__eq__, table.target.codes))
            row_counts = table.row_counts and compress(table.row_counts, is_member)
            counts = count_examples(compress(scores.codes, is_member), row_counts)
            return tuple(accumulate(counts.get(code, 0) for code in codes))

        self.curve = CurveTraced(
            scores.name,
            positive,
            negative,
            tuple(sorted_values.values[::-1]),
            accumulate_counts(positive),
            accumulate_counts(negative),
        )

    def count_thresholds_from(self, t: Label) -> int:
        """Return the number of distinct scores that are at least `t`."""
        limit = Decimal(t.text)
        return bisect_left(self.curve.thresholds, True, key=lambda score: Decimal(score) < limit)

    def get_count(self, counts: Sequence[int], t: Label) -> int:
        """Return the item of the cumulative `counts` for any threshold `t`."""
        position = self.count_thresholds_from(t)
        return counts[position - 1] if position else 0


@define_quantity("P", "model", id="roc_positives", **_COUNT)
def positive_count(model: RocModel) -> Term:
    return model.curve.true_positives[-1]


@define_quantity("N", "model", id="roc_negatives", **_COUNT)
def negative_count(model: RocModel) -> Term:
    return model.curve.false_positives[-1]


@define_quantity("TP", "model", "label", id="roc_true_positives", **_COUNT)
def true_positives(model: RocModel, t: Label) -> Term:
    return model.get_count(model.curve.true_positives, t)


@define_quantity("FP", "model", "label", id="roc_false_positives", **_COUNT)
def false_positives(model: RocModel, t: Label) -> Term:
    return model.get_count(model.curve.false_positives, t)


@define_quantity("FN", "model", "label", id="roc_false_negatives", **_COUNT)
def false_negatives(model: RocModel, t: Label) -> Term:
    return model.get_quantity(positive_count) - model.get_quantity(true_positives, t)


@define_quantity("TN", "model", "label", id="roc_true_negatives", **_COUNT)
def true_negatives(model: RocModel, t: Label) -> Term:
    return model.get_quantity(negative_count) - model.get_quantity(false_positives, t)


@define_quantity("TPR", "model", "label", id="roc_tpr", bounds=(0, 1))
def true_positive_rate(model: RocModel, t: Label) -> Term:
    return model.get_quantity(true_positives, t) / model.get_quantity(positive_count)


@define_quantity("FPR", "model", "label", id="roc_fpr", bounds=(0, 1))
def false_positive_rate(model: RocModel, t: Label) -> Term:
    return model.get_quantity(false_positives, t) / model.get_quantity(negative_count)


@define_quantity("AUC", "model", id="roc_auc", bounds=(0, 1), is_result=True)
def area_under_curve(model: RocModel) -> Term:
    """Return the sum of the trapezoids under the curve; above `MAX_TRACED_ROWS`, as one ratio."""
    curve = model.curve
    counts = [(0, 0), *zip(curve.false_positives, curve.true_positives, strict=True)]
    if len(curve.thresholds) > MAX_TRACED_ROWS:
        doubled_area = sum((x1 - x0) * (y0 + y1) for (x0, y0), (x1, y1) in pairwise(counts))
        P, N = model.get_quantity(positive_count), model.get_quantity(negative_count)
        return Number(doubled_area) / (2 * P * N)
    points: list[tuple[Term, Term]] = [(Number(0), Number(0))]
    points += [
        (model.get_quantity(false_positive_rate, t), model.get_quantity(true_positive_rate, t))
        for t in map(Label, curve.thresholds)
    ]
    areas = []
    for start, end in _list_segments(counts):
        (x0, y0), (x1, y1) = points[start], points[end]
        is_level = counts[start][1] == counts[end][1]
        areas.append((x1 - x0) * (y1 if is_level else (y0 + y1) / 2))
    return sum_terms(areas)


def _list_segments(counts: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
    """Return the index pairs of `counts` between which the curve moves right.

    Consecutive horizontal steps are one segment, whose area is a rectangle.
    """
    segments: list[tuple[int, int]] = []
    for end, ((x0, _), (x1, y1)) in enumerate(pairwise(counts), 1):
        if x1 > x0:
            is_continued = segments and counts[segments[-1][0]][1] == y1
            segments.append((segments.pop()[0] if is_continued else end - 1, end))
    return segments


COUNT_TYPES = (true_positives, false_positives, false_negatives, true_negatives)
RATE_TYPES = (true_positive_rate, false_positive_rate)


def trace_curve(table: Table, options: RocOptions, recorder: Recorder) -> RocModel:
    """Return the curve of the scores in `table`, and record its points and its area."""
    if len(table.classes) == 1:
        raise TracerError("roc.only_one_class", column=table.target.name, label=table.classes[0])
    if len(table.classes) > 2:
        raise TracerError(
            "roc.over_two_classes", column=table.target.name, count=len(table.classes)
        )
    scores = _select_score_column(table, options.score_column)
    positive = find_binary_positive(table, options.positive)
    model = RocModel(table, scores, positive or table.classes[0])
    if not positive and float(model.get_quantity(area_under_curve)) < 0.5:
        model = RocModel(table, scores, table.classes[1])  # The class with the higher scores.
    recorder.record_event(model.curve)
    if len(model.curve.thresholds) <= MAX_TRACED_ROWS:
        recorder.record_lazily(_trace_points, model)
    recorder.record_quantity(model.get_quantity(area_under_curve))
    return model


def _trace_points(model: RocModel) -> Iterator[LogEntry]:
    for t in map(Label, model.curve.thresholds):
        yield from (model.get_quantity(item, t) for item in (*COUNT_TYPES, *RATE_TYPES))


def _select_score_column(table: Table, requested_name: str | None) -> Column:
    """Return the column `requested_name`, or else the only numeric attribute of `table`."""
    names = [column.name for column in table.attributes if column.is_numeric]
    if not names:
        raise TracerError("roc.no_scores", columns=list(table.attributes_by_name))
    if requested_name is not None:
        names = [resolve_name(requested_name, names, "roc.no_score_column")]
    # Beside the scores, a column of 0 and 1 holds the predicted labels.
    names = [n for n in names if {*table.attributes_by_name[n].values} - {"0", "1", "-1"}] or names
    if len(names) > 1:
        alternatives = tuple(Alternative("roc.as_scores", "score_column", name) for name in names)
        raise TracerError("roc.several_scores", columns=names, alternatives=alternatives)
    return table.attributes_by_name[names[0]]


def measure_difficulty(model: RocModel, options: RocOptions) -> Difficulty:
    """Require a curve that is better than chance, and is not nearly perfect."""
    area = float(model.get_quantity(area_under_curve))
    return Difficulty(suits_hand_calculation=0.55 <= area <= 0.9)


ALGORITHM = Algorithm(
    name="roc",
    title="roc.title",
    learn=trace_curve,
    predict=None,
    options=RocOptions,
    requirements=TableRequirements(
        numbers="always", complete=True, binary_target=True, accepts_counts=True
    ),
    events=(CurveTraced,),
    quantity_types=(positive_count, negative_count, *COUNT_TYPES, *RATE_TYPES, area_under_curve),
    measure_difficulty=measure_difficulty,
    label_noise=0.5,
    view="roc",
)

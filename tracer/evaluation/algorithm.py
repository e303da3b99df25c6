"""An evaluation as an algorithm: train on some rows, predict the others, and measure."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import partial
from itertools import filterfalse, islice
from typing import Any

from msgspec import Struct, structs

from tracer import limits, options
from tracer.algorithms.base import Algorithm, predict_without_trace
from tracer.algorithms.confusion import measures
from tracer.algorithms.confusion.measures import ConfusionMatrix, measure_matrix
from tracer.algorithms.confusion.outcome import Outcome, add_algorithm_parameter, build_measure_name
from tracer.errors import TracerError
from tracer.evaluation import EVALUATION_PREFIX, residuals
from tracer.evaluation.estimators import (
    Dataset,
    load_estimators,
    merge_options,
    merge_requirements,
    share_dataset,
)
from tracer.evaluation.events import EVENTS, EstimatorAdded, FoldsCreated, FoldTested, TestSet
from tracer.evaluation.folds import Scheme, ValidationOptions, build_test_folds, select_scheme
from tracer.evaluation.residuals import Residuals, measure_residuals, prediction
from tracer.event_log.events import Conclusion, Event, Finding, LogEntry
from tracer.event_log.recorder import Recorder
from tracer.formula import exact
from tracer.formula.names import Name, Rule, SetValue
from tracer.formula.quantities import QuantityType
from tracer.table.model import Table

MAX_LISTED_ROWS = 200
"""The maximum number of test rows that the answer key and the solution list one by one."""
_MAX_RULES = 12


class FoldResult(Struct, frozen=True):
    indices: Sequence[int]
    """The indices of the test rows."""
    predictions: list[Any]
    rules: list[Rule]


class _RuleLimitRecorder(Recorder):
    """A recorder that keeps at most `_MAX_RULES` + 1 rules, enough to detect too many."""

    def record_events(self, events: Iterable[Event]) -> None:
        super().record_events(islice(events, _MAX_RULES + 1))


def build_evaluation(names: str, datasets: Mapping[str, Dataset] | None = None) -> Algorithm:
    """Return the evaluation of the algorithms in `names`, such as `id3` or `id3,bayes`.

    `datasets` holds the tables as each algorithm reads them.
    """
    algorithms = load_estimators(names)
    requirements = merge_requirements(algorithms)
    quantity_types: tuple[QuantityType, ...] = (
        residuals.QUANTITY_TYPES if requirements.numeric_target else measures.QUANTITY_TYPES
    )
    if requirements.infers_target_type:
        quantity_types += residuals.QUANTITY_TYPES
    return Algorithm(
        name=EVALUATION_PREFIX + ",".join(algorithm.name for algorithm in algorithms),
        title="evaluation.title_several" if algorithms[1:] else "evaluation.title",
        learn=partial(evaluate_algorithms, algorithms, datasets),
        predict=None,
        options=merge_options(algorithms),
        requirements=requirements,
        events=EVENTS,
        quantity_types=tuple(map(add_algorithm_parameter, quantity_types))
        if algorithms[1:]
        else quantity_types,
        view="evaluation",
        template="parts/evaluation.md.j2",
    )


def evaluate_algorithms(
    algorithms: Sequence[Algorithm],
    datasets: Mapping[str, Dataset] | None,
    table: Table,
    validation_options: ValidationOptions,
    recorder: Recorder,
) -> Outcome | dict[str, Outcome]:
    """Evaluate `algorithms` on `table`, and return the confusion matrix or the residuals.

    For several algorithms, return a dict of those by name.
    """
    scheme = select_scheme(validation_options, table.size)
    datasets = datasets or share_dataset(algorithms, table, validation_options.test)
    test = datasets[algorithms[0].name].test
    test_folds: Sequence[Sequence[int]] = (
        [range(test.size)] if test else build_test_folds(table, validation_options, scheme)
    )
    plan = recorder.record_event(FoldsCreated(scheme, len(test_folds), sum(map(len, test_folds))))
    if test:
        recorder.record_event(TestSet(test))
    is_listed = plan.tested <= MAX_LISTED_ROWS
    recorder.record_lazily(_build_fold_findings, test_folds if is_listed else [], scheme)

    outcomes: dict[str, Outcome] = {}
    for algorithm in algorithms:
        dataset, algorithm_name = (
            datasets[algorithm.name],
            algorithm.name if algorithms[1:] else None,
        )
        recorder.record_event(_build_estimator_event(algorithm, dataset.table))
        fold_results = list(_run_folds(algorithm, dataset, validation_options, test_folds))
        recorder.record_lazily(_build_test_events, algorithm.name, fold_results)
        pairs = _pair_predictions(dataset.test or dataset.table, fold_results)
        if dataset.table.target.is_numeric:
            R = Residuals(
                algorithm_name,
                {row: (Decimal(actual), predicted) for row, (actual, predicted) in pairs.items()},
            )
            recorder.record_lazily(
                map, partial(R.get_measure, prediction), pairs if is_listed else []
            )
            outcomes[algorithm.name] = measure_residuals(R, recorder)
        else:
            recorder.record_lazily(
                _build_class_findings, algorithm_name, pairs if is_listed else {}
            )
            classes = tuple(dict.fromkeys([*table.classes, *(test.classes if test else ())]))
            outcomes[algorithm.name] = measure_matrix(
                _build_confusion_matrix(algorithm_name, classes, pairs.values()), recorder
            )
    return outcomes if algorithms[1:] else outcomes[algorithms[0].name]


def _run_folds(
    algorithm: Algorithm,
    dataset: Dataset,
    validation_options: ValidationOptions,
    test_folds: Sequence[Sequence[int]],
) -> Iterator[FoldResult]:
    raw_options = {
        name: value
        for name, value in structs.asdict(validation_options).items()
        if value is not None
    }
    algorithm_options = options.parse_options(algorithm.options, raw_options)
    for number, test_indices in enumerate(test_folds, 1):
        try:
            training = dataset.table if dataset.test else _exclude_rows(dataset.table, test_indices)
            yield _train_and_test(
                algorithm, algorithm_options, training, dataset.test or dataset.table, test_indices
            )
        except TracerError as error:
            key = "evaluation.in_fold" if test_folds[1:] else "evaluation.in_training"
            raise TracerError(key, algorithm=algorithm.name, number=number, error=error) from None


def _exclude_rows(table: Table, test_indices: Sequence[int]) -> Table:
    """Return `table` without `test_indices`, so that test rows can't affect the class order."""
    return table.take_rows(list(filterfalse(set(test_indices).__contains__, range(table.size))))


def _train_and_test(
    algorithm: Algorithm,
    algorithm_options: options.Options,
    training: Table,
    test: Table,
    test_indices: Sequence[int],
) -> FoldResult:
    limits.report_progress()
    recorder = _RuleLimitRecorder()
    model = algorithm.learn(training, algorithm_options, recorder)
    rules = [
        event.answer
        for event in recorder.events
        if isinstance(event, Conclusion) and isinstance(event.answer, Rule)
    ]
    instances = (test.get_instance(index, f"X{index + 1}") for index in test_indices)
    predictions: list[Any] = [
        predict_without_trace(algorithm, model, instance, recorder) for instance in instances
    ]
    if training.target.is_numeric:
        predictions = [quantity.value for quantity in predictions]
    return FoldResult(test_indices, predictions, rules if len(rules) <= _MAX_RULES else [])


def _pair_predictions(
    test: Table, fold_results: Sequence[FoldResult]
) -> dict[int, tuple[str, Any]]:
    """Return the actual and predicted values in `fold_results` by row number, in test order."""
    values, codes = test.target.values, test.target.codes
    return {
        index + 1: (values[codes[index]], predicted)
        for result in fold_results
        for index, predicted in zip(result.indices, result.predictions, strict=True)
    }


def _build_confusion_matrix(
    algorithm_name: str | None, classes: tuple[str, ...], pairs: Iterable[tuple[str, Any]]
) -> ConfusionMatrix:
    counts = Counter(pairs)
    rows = (
        tuple(counts[actual, predicted] for predicted in (*classes, None)) for actual in classes
    )
    return ConfusionMatrix(algorithm_name, classes, tuple(rows))


def _build_estimator_event(algorithm: Algorithm, table: Table) -> EstimatorAdded:
    numeric = tuple(column.name for column in table.attributes if column.is_numeric)
    return EstimatorAdded(
        algorithm.name, tuple(A for A in table.attributes_by_name if A not in numeric), numeric
    )


def _build_test_events(algorithm: str, fold_results: Sequence[FoldResult]) -> Iterator[LogEntry]:
    for number, result in enumerate(fold_results, 1):
        rows = tuple(index + 1 for index in result.indices)
        predictions = tuple(
            predicted
            if predicted is None or isinstance(predicted, str)
            else float(exact.convert_to_decimal(predicted))
            for predicted in result.predictions
        )
        yield FoldTested(algorithm, number, rows, predictions, tuple(result.rules))


def _build_fold_findings(test_folds: Sequence[Sequence[int]], scheme: Scheme) -> Iterator[LogEntry]:
    for number, test_indices in enumerate(test_folds if scheme in ("holdout", "folds") else (), 1):
        name = Name("Fold", (number,)) if scheme == "folds" else Name("Test")
        yield Finding(name, SetValue(tuple(index + 1 for index in test_indices)))


def _build_class_findings(
    algorithm_name: str | None, pairs: Mapping[int, tuple[str, Any]]
) -> Iterator[LogEntry]:
    return (
        Finding(build_measure_name(algorithm_name, "Class", row), predicted)
        for row, (_, predicted) in pairs.items()
    )

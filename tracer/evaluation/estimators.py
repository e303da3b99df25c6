"""The algorithms of one evaluation: their merged options, and the table as each reads it."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct, defstruct, structs

from tracer import options
from tracer.algorithms.base import Algorithm
from tracer.algorithms.registry import load_algorithm
from tracer.errors import TracerError, strip_accents
from tracer.evaluation.folds import ValidationOptions
from tracer.readers.sources import Source, buffer_source
from tracer.table.inference.row_counts import expand_counted_rows
from tracer.table.inference.table_reader import read_table
from tracer.table.inference.test_set import read_test_table
from tracer.table.model import MISSING, Column, Table
from tracer.table.options import ReadOptions, TableRequirements

_NUMBER_MODES = ("never", "unless-codes", "always")


class Dataset(Struct, frozen=True):
    table: Table
    test: Table | None


def load_estimators(names: str) -> list[Algorithm]:
    """Return the algorithms in the comma-separated `names`, without duplicates.

    Raise `TracerError` if one makes no predictions, or if they mix classification and regression.
    """
    algorithms = {algorithm.name: algorithm for algorithm in map(load_algorithm, names.split(","))}
    for algorithm in algorithms.values():
        if algorithm.predict is None:
            raise TracerError("evaluation.predicts_nothing", algorithm=algorithm.name)
    name_by_target_type = {
        algorithm.requirements.numeric_target: algorithm.name
        for algorithm in algorithms.values()
        if not algorithm.requirements.infers_target_type
    }
    if len(name_by_target_type) > 1:
        raise TracerError(
            "evaluation.unlike",
            classifier=name_by_target_type[False],
            regressor=name_by_target_type[True],
        )
    if not name_by_target_type:
        return list(algorithms.values())
    # An algorithm that takes either type of target, as k-NN does, takes that of the others.
    target_type = {"numeric_target": True in name_by_target_type, "infers_target_type": False}
    return [
        structs.replace(item, requirements=structs.replace(item.requirements, **target_type))
        for item in algorithms.values()
    ]


def merge_options(algorithms: Sequence[Algorithm]) -> type[ValidationOptions]:
    """Return one options class with the validation options and those of all `algorithms`.

    An algorithm's option defaults to None, since the algorithms' defaults differ.
    """
    merged_class: Any = ValidationOptions
    for option in (
        option
        for algorithm in algorithms
        for option in options.list_option_specs(algorithm.options)
    ):
        if option.name not in merged_class.__struct_fields__:
            # One subclass per option, since an option's help is in its class's catalogue.
            merged_class = defstruct(
                "EvaluationOptions",
                [(option.name, option.annotation | None, None)],
                bases=(merged_class,),
                namespace={"catalogue": option.help_key.partition(".")[0]},
                frozen=True,
                kw_only=True,
            )
    return merged_class  # type: ignore[no-any-return]


def merge_requirements(algorithms: Sequence[Algorithm]) -> TableRequirements:
    """Return the merged table requirements of `algorithms`.

    A column of numbers is numeric if any of them reads it as numeric.
    """
    requirements = [algorithm.requirements for algorithm in algorithms]
    return TableRequirements(
        numbers=max((entry.numbers for entry in requirements), key=_NUMBER_MODES.index),
        numeric_target=requirements[0].numeric_target,
        infers_target_type=requirements[0].infers_target_type,
        counter_is_label=all(entry.counter_is_label for entry in requirements),
        only_numbers=any(entry.only_numbers for entry in requirements),
        complete=any(entry.complete for entry in requirements),
        expands_counts=True,
    )


def read_datasets(
    algorithms: Sequence[Algorithm], source: Source, read_options: ReadOptions, test: Source | None
) -> dict[str, Dataset]:
    """Return the dataset of `source` and `test` for each of `algorithms`, by name.

    Each is read under that algorithm's requirements. For example, ID3 reads a column of numbers as
    categories, and C4.5 as numeric.
    """
    source, test = buffer_source(source), buffer_source(test)
    dataset_by_requirements: dict[TableRequirements, Dataset] = {}
    for requirements in dict.fromkeys(algorithm.requirements for algorithm in algorithms):
        # A fold may hold only some of the examples that a counted row stands for.
        table = read_table(source, read_options, structs.replace(requirements, expands_counts=True))
        dataset_by_requirements[requirements] = Dataset(
            table, _read_test_set(test, table, read_options, requirements)
        )
    return {
        algorithm.name: dataset_by_requirements[algorithm.requirements] for algorithm in algorithms
    }


def share_dataset(
    algorithms: Sequence[Algorithm], table: Table, test: str | None
) -> dict[str, Dataset]:
    """Return one dataset of `table` and `test` for all `algorithms`, by name.

    Raise `TracerError` if `table` has numeric columns and the algorithms' read modes differ.
    """
    read_modes = {
        (algorithm.requirements.numbers, algorithm.requirements.counter_is_label)
        for algorithm in algorithms
    }
    if len(read_modes) > 1 and any(column.is_numeric for column in table.attributes):
        raise TracerError(
            "evaluation.read_differently", names=[algorithm.name for algorithm in algorithms]
        )
    dataset = Dataset(
        table,
        _read_test_set(
            test, table, table.read_options or ReadOptions(), merge_requirements(algorithms)
        ),
    )
    return {algorithm.name: dataset for algorithm in algorithms}


def _read_test_set(
    source: Source | None, table: Table, read_options: ReadOptions, requirements: TableRequirements
) -> Table | None:
    if source is None:
        return None
    test = read_test_table(source, table, read_options)
    for column in (
        column for column in test.attributes if requirements.complete and column.has_missing
    ):
        row = column.codes.index(MISSING) + 1
        raise TracerError("evaluation.test_incomplete", row=row, column=column.name)
    for training_column, column in zip(
        (*table.attributes, table.target), (*test.attributes, test.target), strict=True
    ):
        if not training_column.is_numeric:
            _reject_misspellings(training_column, column)
    return expand_counted_rows(test)


def _reject_misspellings(training_column: Column, column: Column) -> None:
    """Raise `TracerError` if a value of the test `column` misspells one of `training_column`.

    A test set may hold new values, but "Cam." or "Khong" would silently count as an error.
    """

    def normalize_value(value: str) -> str:
        return strip_accents(value).strip(" .,;:!'\"")

    value_by_normalized = {normalize_value(value): value for value in training_column.values}
    for code, value in enumerate(column.values):
        if (
            value not in training_column.codes_by_value
            and normalize_value(value) in value_by_normalized
            and code in column.codes
        ):
            raise TracerError(
                "evaluation.slip",
                row=column.codes.index(code) + 1,
                column=column.name,
                value=value,
                near=value_by_normalized[normalize_value(value)],
            )

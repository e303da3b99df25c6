"""The arguments and options of `tracer generate`."""

from collections.abc import Mapping, Sequence
from typing import Any

from tracer.algorithms.base import Algorithm
from tracer.commands.base import Command
from tracer.errors import TracerError
from tracer.generation.options import GenerateOptions, Question
from tracer.normalization import match_name
from tracer.options import FileName, Options, list_option_names, parse_options
from tracer.readers.sources import Source, buffer_source
from tracer.rendering.options import RenderOptions
from tracer.table.inference.table_reader import read_table
from tracer.table.options import ReadOptions


class SaveOptions(Options, frozen=True, kw_only=True):
    catalogue = "exercises"

    like: FileName | None = None
    output: FileName | None = None
    format: str = "html"
    students: FileName | None = None
    force: bool = False
    answer_sheet: bool = False


def list_option_groups(algorithms: Sequence[Algorithm]) -> list[type[Options]]:
    return [
        *(algorithm.options for algorithm in algorithms),
        GenerateOptions,
        ReadOptions,
        RenderOptions,
    ]


def can_generate(algorithm: Algorithm) -> bool:
    """Return whether `algorithm` takes a training table, unlike a matrix or an evaluation."""
    return not (algorithm.requirements.matrix or algorithm.template)


def build_questions(
    algorithms: Sequence[Algorithm], source: Source, raw_options: Mapping[str, Any]
) -> list[Question]:
    read_options = parse_options(ReadOptions, raw_options)
    source = buffer_source(source)  # Each algorithm reads the table again.
    # --seed and --rows apply to the set, even if an algorithm has options with those names.
    algorithm_options = {
        name: value
        for name, value in raw_options.items()
        if name not in list_option_names([GenerateOptions])
    }
    questions = []
    for algorithm in algorithms:
        if not can_generate(algorithm):
            raise TracerError("exercises.learns_nothing", algorithm=algorithm.name)
        table = read_table(source, read_options, algorithm.requirements)
        # A variant is a clean CSV of the columns in use, with the class last.
        column_options: dict[str, Any] = {
            name: tuple(
                filter(
                    None,
                    (
                        match_name(column_name, [column.name for column in table.columns])
                        for column_name in getattr(read_options, name)
                    ),
                )
            )
            for name in ("keep", "numeric", "categorical")
        }
        variant_options = ReadOptions(
            classes=read_options.classes,
            keep_case=read_options.keep_case,
            values=read_options.values,
            header=True,
            decimal="point",
            **column_options,
        )
        questions.append(
            Question(
                algorithm,
                parse_options(algorithm.options, algorithm_options),
                table,
                variant_options,
            )
        )
    return questions


COMMAND = Command(
    "generate",
    "ALGORITHM",
    (SaveOptions, GenerateOptions, RenderOptions, ReadOptions),
    "exercises",
    accepts_algorithm=can_generate,
)

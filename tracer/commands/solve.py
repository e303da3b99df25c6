"""The arguments and options of `tracer solve`."""

import os
from collections.abc import Mapping

from tracer.algorithms.base import Algorithm
from tracer.commands.base import Command, OutputOptions
from tracer.options import Options, list_option_specs
from tracer.readers.sources import split_sheet_name
from tracer.rendering.options import RenderOptions
from tracer.table.options import ReadOptions


class ChoiceOptions(Options, frozen=True, kw_only=True):
    classify: tuple[str, ...] = ()
    choose: tuple[str, ...] = ()


class ShowOptions(Options, frozen=True, kw_only=True):
    show: tuple[str, ...] = ()


def list_option_groups(algorithm: Algorithm) -> tuple[type[Options], ...]:
    """Return the option groups of an exercise of `algorithm`, which `solve` and `check` share."""
    return algorithm.options, ChoiceOptions, ReadOptions, RenderOptions


def list_option_files(algorithm: Algorithm, raw_options: Mapping[str, object]) -> list[str]:
    """Return the input paths in `raw_options` that `algorithm` declares, such as `validation`."""
    values = (
        raw_options.get(option.name)
        for option in list_option_specs(algorithm.options)
        if option.is_file_name
    )
    paths = (os.fspath(value) for value in values if isinstance(value, str | os.PathLike))
    return [split_sheet_name(path)[0] for path in paths]


COMMAND = Command(
    "solve",
    "ALGORITHM TABLE",
    (OutputOptions, ChoiceOptions, RenderOptions, ShowOptions, ReadOptions),
)

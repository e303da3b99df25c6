"""tracer.toml: a course's defaults. A section such as `[bayes]` holds those for one algorithm."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from tracer import files, options
from tracer.algorithms.registry import ALGORITHM_NAMES
from tracer.commands import grammar
from tracer.commands.registry import COMMAND_NAMES, find_command
from tracer.errors import TracerError
from tracer.evaluation.lookup import find_algorithm
lazy from tracer.readers.sources import split_sheet_name
lazy from tracer.table.inference.instances import is_description

FILE = "tracer.toml"
_COMMAND_LINE_ONLY = ("host", "force", "show")


def read_defaults() -> dict[str, Any]:
    return _normalize_keys(files.read_toml(FILE)) if os.path.exists(FILE) else {}


def apply_defaults(
    defaults: Mapping[str, Any], parsed_command: grammar.ParsedCommand
) -> dict[str, Any]:
    """Return the applicable `defaults`, overridden by the options of `parsed_command`.

    Raise `TracerError` if `defaults` has an unknown name or an invalid value.
    """
    groups = parsed_command.option_groups
    valid_names = options.list_option_names(groups)
    values = {name: value for name, value in defaults.items() if not isinstance(value, dict)}
    sections = {name: value for name, value in defaults.items() if isinstance(value, dict)}
    for algorithm in parsed_command.algorithms:
        values |= sections.get(algorithm.name.replace("-", "_"), {})
    try:
        for name in sections:
            find_algorithm(name.replace("_", "-"))
        if other_names := [name for name in values if name not in valid_names]:
            _require_known_options(other_names)
        for group in groups:
            options.parse_options(group, values)
    except TracerError as error:
        raise TracerError("errors.within", path=FILE, error=error) from None
    if "output" in parsed_command.raw_options:  # The extension of -o overrides a default format.
        values.pop("format", None)
    if parsed_command.command.reads_defaults:
        values = {name: value for name, value in values.items() if name == "format"}
    return {
        name: value for name, value in values.items() if name in valid_names
    } | parsed_command.raw_options


def require_confined(defaults: Mapping[str, Any], groups: Iterable[type[options.Options]]) -> None:
    """Raise `TracerError` if `defaults` sets an option of `groups` to an unsafe value.

    That is a path outside the working directory, or any value of an option in `_COMMAND_LINE_ONLY`.
    A tracer.toml may come with a downloaded directory, so it is untrusted input.
    """
    if not defaults:
        return
    directory = os.path.realpath(os.curdir)
    for option in (option for group in groups for option in options.list_option_specs(group)):
        if not (setting := defaults.get(option.name)):
            continue
        if option.name in _COMMAND_LINE_ONLY:
            raise TracerError("errors.command_line_only", file=FILE, name=option.name)
        if not option.is_file_name and option.name != "classify":
            continue
        for value in map(str, setting if isinstance(setting, list) else [setting]):
            if option.name == "classify" and is_description(value):
                continue
            if not all(
                files.resolve_inside(directory, path)
                for path in (value, split_sheet_name(value)[0])
            ):
                raise TracerError("errors.outside_course", file=FILE, name=option.name, path=value)


def _require_known_options(names: list[str]) -> None:
    """Raise `TracerError` if one of `names` is not an option of any command or algorithm."""
    groups = [
        *(find_algorithm(name).options for name in ALGORITHM_NAMES),
        *(group for name in COMMAND_NAMES for group in find_command(name).groups),
    ]
    options.require_known_options(names, groups)


def _normalize_keys(toml: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name.replace("-", "_"): _normalize_keys(value) if isinstance(value, dict) else value
        for name, value in toml.items()
    }

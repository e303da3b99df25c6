"""Execution of a `tracer` block: a command line that runs on the lesson's files."""

import argparse
import os
import re
import shlex
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, cached_property, partial
from typing import Annotated, Any, Protocol

from msgspec import Meta, structs

from tracer import files, options
from tracer.commands import defaults, grammar
from tracer.document.blocks import Blocks, Document
from tracer.errors import TracerError, build_unknown_name_error, find_closest_match
from tracer.event_log.events import Log
from tracer.lesson.source import LessonSource
from tracer.rendering.context import RenderContext
from tracer.rendering.options import RenderOptions
from tracer.table.inference.instances import is_description

MAX_ANSWER_LINES = 200
_QUOTE_TRANSLATION = str.maketrans("“”\xa0", '"" ')
OUTPUT_OPTIONS = ("output", "format", "force", "count", "students", "versions", "answer_sheet")
"""The options that control a command's output files. A lesson may not set them."""


class Result(Protocol):
    """The result of a block's command, such as a Solution."""

    log: Log
    render_options: RenderOptions

    @property
    def inputs(self) -> Sequence[files.Path]: ...

    def document(self, **display: Any) -> Document: ...

    def __getitem__(self, name: str) -> Any: ...

    def __iter__(self) -> Iterator[str]: ...


Commands = Mapping[str, Callable[..., Result]]
"""The functions that implement a block's commands, keyed by command name."""


class BlockOptions(options.Options, frozen=True, kw_only=True):
    """The options that a block accepts in addition to those of its command."""

    show: tuple[str, ...] = ()
    name: str | None = None
    exercise: bool = False
    lines: Annotated[int, Meta(ge=0, le=MAX_ANSWER_LINES)] | None = None


class CommandRun:
    """The result of one command. Blocks that differ only in their `BlockOptions` share it."""

    def __init__(self, command: Callable[..., Result], raw_options: dict[str, Any]) -> None:
        self._command, self._raw_options = command, raw_options
        self.result = command(**raw_options)
        self.question: Blocks = getattr(self.result, "question", ())
        """The question of a generated result. A result that has one is always an exercise."""

    @cached_property
    def algorithm_runs(self) -> list[CommandRun]:
        """One run for each algorithm, since a command such as `generate id3,bayes` has several."""
        solutions: Sequence[Result] = getattr(self.result, "solutions", ())
        return [CommandRun(partial(_return_result, solution), {}) for solution in solutions] or [
            self
        ]

    @property
    def algorithm(self) -> str:
        return self.result.log.header.algorithm

    @cached_property
    def document(self) -> Document:
        return self.result.document()

    @cached_property
    def context(self) -> RenderContext:
        return RenderContext(self.result.log, self.result.render_options)

    @cached_property
    def full_detail_run(self) -> CommandRun:
        """This run at full detail. Lower detail may omit rows and settings that exercises need."""
        if self.result.render_options.detail == "full":
            return self
        return CommandRun(self._command, {**self._raw_options, "detail": "full"})


def _return_result(result: Result, **raw_options: Any) -> Result:
    return result


class BlockExecutor:
    """A callable that runs a `tracer` block's command and caches the result.

    `default_layers` hold default options in tracer.toml's layout; later layers override earlier
    ones.
    """

    def __init__(
        self, source: LessonSource, commands: Commands, default_layers: Sequence[Mapping[str, Any]]
    ) -> None:
        self._source, self._commands, self._default_layers = source, commands, default_layers
        self._runs: dict[tuple[str, ...], CommandRun] = {}

    def __call__(self, text: str) -> tuple[CommandRun, BlockOptions]:
        try:
            namespace, argv = _get_block_option_parser().parse_known_args(_split_arguments(text))
        except argparse.ArgumentError as error:
            raise TracerError("errors.needs_value", option=error.argument_name) from None
        if tuple(argv) not in self._runs:
            self._runs[tuple(argv)] = self._run_command(argv)
        run, block_options = (
            self._runs[tuple(argv)],
            options.parse_options(BlockOptions, vars(namespace)),
        )
        return run, structs.replace(block_options, exercise=True) if run.question else block_options

    def discard_runs(self, command: str) -> None:
        """Remove the cached runs of `command`, so that its blocks run again."""
        self._runs = {argv: run for argv, run in self._runs.items() if argv[0] != command}

    def _run_command(self, argv: list[str]) -> CommandRun:
        if not argv or argv[0] not in self._commands:
            raise build_unknown_name_error("lessons.no_command", "".join(argv[:1]), self._commands)
        parsed_command = _parse_command(argv)
        without_options = grammar.ParsedCommand(
            parsed_command.command, [], {}, parsed_command.algorithms
        )
        raw_options = {
            **defaults.apply_defaults(layer, without_options) for layer in self._default_layers
        }
        for name in OUTPUT_OPTIONS:
            raw_options.pop(name, None)
        raw_options |= resolve_option_paths(
            parsed_command.raw_options, self._source, parsed_command
        )
        arguments = [
            self._source.resolve_table(argument) if kind == "TABLE" else argument
            for kind, argument in zip(
                parsed_command.command.usage.split(), parsed_command.arguments, strict=False
            )
        ]
        command = self._commands[argv[0]]
        run = CommandRun(lambda **raw_options: command(*arguments, **raw_options), raw_options)
        self._source.inputs += [os.fspath(path) for path in run.result.inputs]
        return run


def resolve_option_paths(
    raw_options: Mapping[str, Any], source: LessonSource, *parsed_commands: grammar.ParsedCommand
) -> dict[str, Any]:
    """Return `raw_options` with each file name resolved in the directory of `source`."""
    file_options = {
        option.name
        for parsed_command in parsed_commands
        for group in parsed_command.option_groups
        for option in options.list_option_specs(group)
        if option.is_file_name
    }

    def resolve_value(name: str, value: Any) -> Any:
        if name in OUTPUT_OPTIONS:
            raise TracerError("lessons.no_writing", option=options.format_flag(name))
        if isinstance(value, dict):
            return resolve_option_paths(value, source, *parsed_commands)
        if isinstance(value, list):
            return [resolve_value(name, item) for item in value]
        if name in ("wording", "template"):
            return source.resolve_file(value)
        is_table = not is_description(value) if name == "classify" else name in file_options
        return source.resolve_table(value) if is_table else value

    return {name: resolve_value(name, value) for name, value in raw_options.items()}


def _parse_command(argv: list[str]) -> grammar.ParsedCommand:
    try:
        return grammar.parse_command(argv)
    except TracerError as error:
        if error.key == "errors.no_option":
            closest_match = find_closest_match(
                str(error.arguments["word"]),
                map(options.format_flag, BlockOptions.__struct_fields__),
                min_similarity=0.75,
            )
            error.arguments["near"] = closest_match or error.arguments["near"]
        raise


def _split_arguments(text: str) -> list[str]:
    """Return the arguments in `text`, split as by a shell but without expansion.

    Line breaks count as spaces. Raise `TracerError` if a quote is unclosed.
    """
    text = re.sub(r"(?m)^\s*#.*|\\$", "", text.translate(_QUOTE_TRANSLATION))
    text = re.sub(r"(?<!\S)[–—]-?(?=[a-z]{2})", "--", text)  # Word processors turn -- into a dash.
    text = re.sub(r"--show[ =]+(?:\S+, +)+", lambda match: re.sub(", +", ",", match[0]), text)
    lexer = shlex.shlex(text, posix=True)
    lexer.whitespace_split, lexer.commenters, lexer.escape = True, "", ""
    try:
        argv = list(lexer)
    except ValueError:
        raise TracerError("lessons.open_quote") from None
    return argv[1:] if argv[:1] == ["tracer"] else argv


@cache
def _get_block_option_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        add_help=False, allow_abbrev=False, exit_on_error=False, argument_default=argparse.SUPPRESS
    )
    for option in options.list_option_specs(BlockOptions):
        action = "append" if option.is_repeatable else "store"
        parser.add_argument(
            option.flag, action="store_true" if option.value_type is bool else action
        )
    return parser

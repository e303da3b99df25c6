"""The entry point. It dispatches a command, and turns errors into one line and an exit status."""

import errno
import gc
import io
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from itertools import pairwise
from typing import Any

from msgspec import structs

import tracer
from tracer import files, limits, messages
from tracer.commands import defaults, grammar
from tracer.commands.registry import COMMAND_NAMES, find_command
from tracer.errors import TracerError
lazy from tracer.cli import (
    build,
    check,
    evaluate,
    examples,
    generate,
    progress,
    render,
    serve,
    solve,
)
lazy from tracer.document.office import require_applicable_template

EXIT_BAD_INPUT, EXIT_INTERRUPTED, EXIT_BROKEN_PIPE = 2, 130, 141
IS_WINDOWS = os.name == "nt"
# The lambdas defer each lazy import until its command runs.
_HANDLER_LOADERS: dict[str, Callable[[], Callable[..., int]]] = {
    "build": lambda: build.run_build,
    "check": lambda: check.run_check,
    "evaluate": lambda: evaluate.run_evaluate,
    "examples": lambda: examples.run_examples,
    "generate": lambda: generate.run_generate,
    "render": lambda: render.run_render,
    "serve": lambda: serve.run_serve,
    "solve": lambda: solve.run_solve,
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command `argv` and return the exit status.

    If `argv` is None, configure the process's streams and use `sys.argv`.
    """
    if argv is not None:
        return _run_command(argv)
    _prepare_process(sys.argv[1:])
    # After a block this large is freed, glibc retains freed memory instead of returning it to the
    # system after each temporary array, which slows large numeric trees. No page of it is touched.
    bytes(2**24)
    status = _run_command(sys.argv[1:])
    gc.freeze()  # Skip garbage collection at interpreter shutdown.
    return status


def _run_command(argv: Sequence[str]) -> int:
    lang = _find_language(argv) or "en"
    try:
        file_defaults = defaults.read_defaults()
        lang = _find_language(argv) or ("vi" if file_defaults.get("lang") == "vi" else "en")
        if not argv or argv[0].startswith("-") or argv[0] == "help":
            return _print_overview(argv, lang)
        if "-h" in argv or "--help" in argv:
            print(grammar.format_help(argv, lang), end="")
            return 0
        parsed = grammar.parse_command(argv, expand_wildcards=IS_WINDOWS)
        raw_options = defaults.apply_defaults(file_defaults, parsed)
        inherited = {
            name: value for name, value in raw_options.items() if name not in parsed.raw_options
        }
        defaults.require_confined(inherited, parsed.option_groups)
        lang = "vi" if raw_options.get("lang", lang) == "vi" else "en"
        if templates := parsed.raw_options.get("template"):  # One in tracer.toml may go unused.
            require_applicable_template(templates, _list_output_formats(raw_options))
        run_handler = _HANDLER_LOADERS[parsed.command.name]()
        with _report_warnings(lang), _show_progress(lang):
            status = run_handler(*parsed.arguments, **raw_options)
        sys.stdout.flush()
        return status
    except TracerError as error:
        print(f"tracer: {error.message(lang)}", file=sys.stderr)
        return EXIT_BAD_INPUT
    except MemoryError:
        print(f"tracer: {messages.format_message('table.out_of_memory', lang)}", file=sys.stderr)
        return EXIT_BAD_INPUT
    except KeyboardInterrupt:
        return EXIT_INTERRUPTED
    except OSError as error:
        # After `| head`, Windows reports a write to the closed pipe as EINVAL.
        is_invalid_write = IS_WINDOWS and error.errno == errno.EINVAL and error.filename is None
        if isinstance(error, BrokenPipeError) or is_invalid_write:
            _discard_stdout()
            return EXIT_BROKEN_PIPE
        if error.errno != errno.ENOSPC:
            raise
        _discard_stdout()
        write_error = files.build_write_error(error.filename or "<stdout>", error)
        print(f"tracer: {write_error.message(lang)}", file=sys.stderr)
        return EXIT_BAD_INPUT


def _discard_stdout() -> None:
    """Redirect stdout to the null device, so that the flush at exit does not fail again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _report_warnings(lang: str) -> AbstractContextManager[None]:
    printed_lines: set[str] = set()

    def print_warning(warning: TracerError) -> None:
        if (line := warning.message(lang)) not in printed_lines:
            printed_lines.add(line)
            print(f"tracer: {line}", file=sys.stderr)

    return limits.within(structs.replace(limits.get_limits(), on_warning=print_warning))


def _show_progress(lang: str) -> AbstractContextManager[None]:
    return progress.show_progress(lang) if sys.stderr.isatty() else nullcontext()


def _prepare_process(argv: Sequence[str]) -> None:
    """Make `argv`, stdout and stderr UTF-8, whatever the locale or code page."""
    if sys.getfilesystemencoding() == "ascii" and not all(item.isascii() for item in argv):
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")


def _list_output_formats(raw_options: Mapping[str, Any]) -> list[object]:
    extension = os.path.splitext(str(raw_options.get("output")))[1]
    return [raw_options.get("format", extension[1:].lower()), raw_options.get("feedback_format")]


def _find_language(argv: Sequence[str]) -> str | None:
    """Return the value of --lang in `argv`, or None.

    This runs before argument parsing, so that parse errors are in that language.
    """
    items = {*argv, *(f"{flag}={value}" for flag, value in pairwise(argv))}
    return next((lang for lang in ("vi", "en") if f"--lang={lang}" in items), None)


def _print_overview(argv: Sequence[str], lang: str) -> int:
    if "--version" in argv:
        print(f"tracer {tracer.__version__}")
        return 0
    if argv and not {"-h", "--help", "help"} & set(argv):
        raise TracerError("errors.command_first", among=COMMAND_NAMES)
    print(messages.format_message("commands.overview", lang), end="\n\n")
    for command in map(find_command, dict.fromkeys(["solve", "check", *COMMAND_NAMES])):
        description = messages.format_message(f"{command.catalogue}.about_{command.name}", lang)
        print(f"  tracer {command.name} {command.usage}\n      {description}")
    print(f"\n{messages.format_message('commands.more', lang)}")
    return 0

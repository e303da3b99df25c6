"""The handler of `tracer build`."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from tracer import messages, options
from tracer.algorithms.registry import ALGORITHM_NAMES
from tracer.api.build import Handout, build_exam
from tracer.api.extensions import require_directory_name
from tracer.api.lesson_settings import BLOCK_COMMANDS
from tracer.cli.output import write_result
from tracer.commands.build import ExamOptions
from tracer.commands.defaults import read_defaults, require_confined
from tracer.commands.registry import find_command
from tracer.errors import TracerError
from tracer.evaluation.lookup import find_algorithm
from tracer.lesson.executor import OUTPUT_OPTIONS
from tracer.options import Options
from tracer.rendering.options import RenderOptions
lazy from tracer.api.variant_set import require_format
lazy from tracer.cli.generate import save_set
lazy from tracer.cli.progress import show_progress_bar
lazy from tracer.commands.generate import SaveOptions

_DEFAULT_SET_FORMAT = "pdf"


def run_build(
    lesson: str, format: str | None = None, output: str | None = None, **raw_options: Any
) -> int:
    defaults = read_defaults()
    _require_confined({name: value for name, value in defaults.items() if name not in raw_options})
    if set_option := next((name for name in ("versions", "students") if name in raw_options), None):
        if output in (None, "-"):
            raise TracerError("exams.needs_directory", option=options.format_flag(set_option))
        _build_set(lesson, format or _DEFAULT_SET_FORMAT, str(output), raw_options, defaults)
        return 0
    for name in ("answer_sheet", "force"):
        if raw_options.pop(name, False):
            raise TracerError("exams.needs_set", option=options.format_flag(name))
    format = Handout.resolve_format(output, format)
    with _keep_error_language():
        handout = Handout(lesson, raw_options, defaults)
    write_result(handout, format, output)
    return 0


def _build_set(
    lesson: str, format: str, directory: str, raw_options: dict[str, Any], defaults: dict[str, Any]
) -> None:
    exam_options = options.parse_options(ExamOptions, raw_options)
    require_format(format)
    require_directory_name(directory)
    save_options = SaveOptions(
        output=directory,
        format=format,
        force=exam_options.force,
        answer_sheet=exam_options.answer_sheet,
    )
    arguments = {
        name: value for name, value in raw_options.items() if name not in ("force", "answer_sheet")
    }
    lang = options.parse_options(RenderOptions, defaults | raw_options).lang
    with _keep_error_language():
        with show_progress_bar(messages.format_message("exercises.drawing", lang)) as progress:
            exam_set = build_exam(lesson, progress=progress, defaults=defaults, **arguments)
        save_set(exam_set, len(exam_set), save_options, exam_set.lang)


@contextmanager
def _keep_error_language() -> Iterator[None]:
    """Keep the language that the front matter selected for a `TracerError` in the block."""
    try:
        yield
    except TracerError as error:
        raise TracerError("lessons.as_worded", message=str(error)) from None


def _require_confined(defaults: dict[str, Any]) -> None:
    """Raise `TracerError` if a file option in `defaults` points outside the working directory.

    The options of every command that a lesson's block can run are checked.
    """
    groups: list[type[Options]] = [RenderOptions]
    if defaults.keys() - set(RenderOptions.__struct_fields__):
        groups += [
            *(group for name in BLOCK_COMMANDS for group in find_command(name).groups),
            *(find_algorithm(name).options for name in ALGORITHM_NAMES),
        ]
    for section in [defaults, *(value for value in defaults.values() if isinstance(value, dict))]:
        require_confined(
            {key: value for key, value in section.items() if key not in OUTPUT_OPTIONS}, groups
        )

"""The handler of `tracer generate`."""

import signal
import sys
from typing import Any

from tracer import messages, options
from tracer.api.extensions import require_directory_name
from tracer.api.generate import generate
from tracer.api.variant_set import VariantSet, require_format
from tracer.cli.progress import show_progress_bar
from tracer.commands.generate import SaveOptions
from tracer.errors import TracerError
from tracer.rendering.options import RenderOptions


def run_generate(algorithm: str, **raw_options: Any) -> int:
    save_options, lang = (
        options.parse_options(SaveOptions, raw_options),
        options.parse_options(RenderOptions, raw_options).lang,
    )
    if save_options.like is None or save_options.output is None:
        option = "--like" if save_options.like is None else "-o"
        example = TracerError("exercises.example_generate")
        raise TracerError("exercises.needs_option", option=option, example=example)
    require_format(save_options.format)
    require_directory_name(save_options.output)
    remaining_options = {
        name: value
        for name, value in raw_options.items()
        if name not in options.list_option_names([SaveOptions])
    }
    with show_progress_bar(messages.format_message("exercises.drawing", lang)) as progress:
        exercise_set = generate(
            algorithm, save_options.like, save_options.students, progress, **remaining_options
        )
    save_set(exercise_set, len(exercise_set.variants), save_options, lang)
    return 0


def save_set(variant_set: VariantSet, count: int, save_options: SaveOptions, lang: str) -> None:
    """Save `variant_set` with a progress bar, and report its `count` variants on stderr."""
    directory = str(save_options.output)
    # SIGTERM rolls the transaction back, as Ctrl-C does.
    previous_handler = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with show_progress_bar(messages.format_message("exercises.writing", lang)) as progress:
            variant_set.save(
                directory,
                save_options.format,
                save_options.force,
                progress,
                save_options.answer_sheet,
            )
    finally:
        signal.signal(signal.SIGTERM, previous_handler)
    message = messages.format_message("exercises.written", lang, count=count, folder=directory)
    print(message, file=sys.stderr)

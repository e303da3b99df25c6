"""A lesson's options from all their sources, and the commands that its blocks run."""

from collections.abc import Callable, Mapping
from typing import Any

import tracer
from tracer import files, options
from tracer.algorithms.registry import ALGORITHM_NAMES
from tracer.api.solve import Solution, localize_errors, solve
from tracer.commands import defaults, grammar
from tracer.commands.build import COMMAND, BuildOptions
from tracer.commands.registry import find_command
from tracer.document.blocks import Document
from tracer.errors import TracerError
from tracer.evaluation.lookup import find_algorithm
from tracer.lesson.executor import BlockExecutor, Commands, Result, resolve_option_paths
from tracer.lesson.front_matter import FrontMatter, read_front_matter
from tracer.lesson.source import LessonSource
from tracer.rendering.options import RenderOptions
from tracer.rendering.translator import Translator


class GeneratedSolution(Solution):
    """A generated exercise's solution, with its question.

    It is the first algorithm's solution, and `solutions` holds those of all algorithms.
    """

    def __init__(self, algorithm: str, like: str | None = None, **raw_options: Any) -> None:
        if like is None:
            raise TracerError("lessons.needs_like")
        exercise_set = tracer.generate(algorithm, like, **raw_options)
        self.solutions = exercise_set.variants[0].solutions
        solution, self._documents = self.solutions[0], exercise_set.variants[0].documents
        super().__init__(solution.log, solution.model, solution.render_options, exercise_set.inputs)
        self.question = self._documents.build_question_blocks(is_numbered=False)

    def document(self, **display: Any) -> Document:
        return self._documents.build_solution(is_numbered=False)


BLOCK_COMMANDS: dict[str, Callable[..., Result]] = {
    "solve": solve,
    "generate": GeneratedSolution,
    "evaluate": lambda *arguments, **raw_options: tracer.evaluate(*arguments, **raw_options),
}
"""The commands that a lesson's blocks may run. None of them writes a file."""


class LessonSettings:
    """A lesson's source and front matter, with the options that apply to it."""

    def __init__(
        self, source: LessonSource, raw_options: Mapping[str, Any], defaults: Mapping[str, Any]
    ) -> None:
        """Read `source`. `raw_options` override its front matter, which overrides `defaults`."""
        self.source = source
        if source.is_bundled:  # Its prose assumes the default read and algorithm options.
            defaults = {
                name: value
                for name, value in defaults.items()
                if name in RenderOptions.__struct_fields__
            }
        settings = {**defaults, **raw_options}
        with localize_errors(settings):
            options.require_known_options(raw_options, [BuildOptions, RenderOptions])
            self.front_matter = read_front_matter(source)
            settings |= {
                "lang": raw_options.get("lang")
                or self.front_matter.defaults.get("lang")
                or settings.get("lang")
            }
            lesson_defaults = _validate_defaults(self.front_matter, source)
            self.render_options = options.parse_options(
                RenderOptions, {**defaults, **lesson_defaults, **raw_options}
            )
            self.edition = options.parse_options(BuildOptions, {**defaults, **raw_options}).edition
            self.translate = Translator(self.render_options.lang, self.render_options.wording)
        overrides = {name: value for name, value in raw_options.items() if name != "edition"}
        self._default_layers = [defaults, lesson_defaults, overrides]
        source.inputs += filter(None, [self.render_options.wording])

    def create_executor(self, commands: Commands) -> BlockExecutor:
        return BlockExecutor(self.source, commands, self._default_layers)


def read_source(
    lesson: files.Path, raw_options: Mapping[str, Any], defaults: Mapping[str, Any]
) -> LessonSource:
    """Read `lesson`. A bundled one is in the language of `raw_options`, or else of `defaults`."""
    with localize_errors({**defaults, **raw_options}):
        options.require_known_options(raw_options, [BuildOptions, RenderOptions])
        render_options = options.parse_options(RenderOptions, {**defaults, **raw_options})
        return LessonSource(lesson, render_options.lang)


def _validate_defaults(front_matter: FrontMatter, source: LessonSource) -> dict[str, Any]:
    """Return the defaults of `front_matter`, with paths resolved in the directory of `source`.

    Raise `TracerError` for an invalid default, even if no block uses it.
    """
    validated: dict[str, Any] = {}
    # A default may apply to any block, so the file options of all commands are checked.
    other_names = set(front_matter.defaults) - set(RenderOptions.__struct_fields__)
    algorithms = [find_algorithm(name) for name in ALGORITHM_NAMES] if other_names else []
    parsed_commands = [
        grammar.ParsedCommand(find_command(name), [], {}, algorithms)
        for name in BLOCK_COMMANDS
        if other_names
    ]
    for name, value in front_matter.defaults.items():
        with source.locate_errors(front_matter.line_numbers.get(name, 1)):
            if name == "edition":  # It could put the answers into the student edition.
                raise TracerError("lessons.edition_in_lesson")
            validated |= resolve_option_paths({name: value}, source, *parsed_commands)
            try:
                defaults.apply_defaults(
                    {name: validated[name]}, grammar.ParsedCommand(COMMAND, [], {}, [])
                )
            except TracerError as error:
                cause = error.arguments.get("error")
                raise cause if isinstance(cause, TracerError) else error from None
    return validated

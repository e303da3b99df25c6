"""Generating a set of exercises, and saving it."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any

import msgspec

from tracer import options
from tracer.api.output import Renderable
from tracer.api.solve import Solution, localize_errors
from tracer.api.variant_set import (
    DrawCache,
    FileBuilder,
    Progress,
    VariantSet,
    create_marker,
    require_format,
)
from tracer.commands.generate import build_questions, list_option_groups
from tracer.commands.solve import list_option_files
from tracer.document import writers
from tracer.document.blocks import Document
from tracer.errors import TracerError
from tracer.evaluation.lookup import find_algorithm
from tracer.generation import manifest, sheets
from tracer.generation.answer_sheet import AnswerSheet
from tracer.generation.assignment import assign_variants
from tracer.generation.options import MAX_VARIANTS, GenerateOptions, Question
from tracer.generation.roster import Student, read_roster
from tracer.generation.summary import build_summary
from tracer.generation.table_files import format_table
from tracer.generation.variants import Variant, generate_variants
from tracer.marking.scoring.blanks import list_sheet_lines
from tracer.readers.sources import Source, resolve_source_path
from tracer.rendering.options import RenderOptions
from tracer.rendering.translator import Translator


class Exercise(Renderable):
    """One variant of a generated set. Rendering it gives its question sheet."""

    def __init__(
        self, name: str, student: Student, variant: Variant, render_options: RenderOptions
    ) -> None:
        self.name = name
        self.student = student
        self.rows = [list(row) for row in variant.rows]
        """The header, the training rows, and the objects with the class `?`."""
        self.solutions = [Solution(log, None, render_options, []) for log in variant.logs]
        self._render_options = render_options

    @cached_property
    def documents(self) -> sheets.VariantDocuments:
        logs = [solution.log for solution in self.solutions]
        return sheets.VariantDocuments(self.name, self.student, logs, self._render_options)

    def document(self, **display: Any) -> Document:
        options.require_known_options(display, [])
        return self.documents.build_sheet()

    @property
    def key(self) -> str:
        """The answer key. With several algorithms, each section starts with the algorithm name."""
        keys = [
            (solution.log.header.algorithm, solution.render("answers", detail="full"))
            for solution in self.solutions
        ]
        return "\n".join(f"# {name}\n{key!s}" if keys[1:] else str(key) for name, key in keys)


class ExerciseSet(VariantSet):
    def __init__(
        self,
        draws: DrawCache[Variant],
        set_manifest: manifest.Manifest,
        render_options: RenderOptions,
        inputs: list[str],
    ) -> None:
        """Create the set that `set_manifest` describes, with the variants in `draws`."""
        self._draws = draws
        self._render_options = render_options
        super().__init__(set_manifest, inputs)

    def _get_tables(self, draw: int) -> dict[str, str]:
        return {manifest.MAIN_TABLE: format_table(self._draws[draw].rows)}

    def _apply_manifest(self, set_manifest: manifest.Manifest) -> None:
        super()._apply_manifest(set_manifest)
        self.variants = [
            Exercise(entry.name, entry.student, self._draws[entry.draw], self._render_options)
            for entry in set_manifest.variants
        ]

    def _defer_writing(
        self, stem: str, get_document: Callable[[], Document], format: str
    ) -> FileBuilder:
        return stem + require_format(format), lambda: writers.write_document(get_document(), format)

    def _list_variant_builders(self, index: int, format: str) -> Iterator[FileBuilder]:
        exercise = self.variants[index]
        yield f"{exercise.name}.csv", lambda: format_table(exercise.rows).encode("utf-8-sig")
        yield f"{exercise.name}.answers.txt", lambda: exercise.key
        yield self._defer_writing(f"{exercise.name}.questions", exercise.document, format)
        yield self._defer_writing(
            f"{exercise.name}.solution", lambda: exercise.documents.build_solution(), format
        )

    def _list_overview_builders(self, format: str) -> Iterator[FileBuilder]:
        logs = {
            exercise.name: [solution.log for solution in exercise.solutions]
            for exercise in self.variants
        }
        yield self._defer_writing(
            "all-questions",
            lambda: sheets.join_sheets(
                [exercise.documents for exercise in self.variants], self._render_options
            ),
            format,
        )
        yield self._defer_writing(
            "summary", lambda: build_summary(logs, self._render_options), format
        )

    def _build_answer_sheet(self, index: int) -> AnswerSheet:
        entry = self._manifest.variants[index]
        translate = Translator(self._render_options.lang, self._render_options.wording)
        parts = list(self._manifest.iter_parts())
        sections = []
        for (part_id, part), solution in zip(parts, self.variants[index].solutions, strict=True):
            blanks = create_marker(part, entry.tables[part.table]).blanks
            lines = list_sheet_lines(blanks, solution.log.header.table, translate)
            sections.append((part_id if parts[1:] else "", lines))
        return AnswerSheet(entry, sections, translate)


def generate(
    algorithm: str | Sequence[str],
    like: Source,
    students: Source | None = None,
    progress: Progress | None = None,
    **raw_options: Any,
) -> ExerciseSet:
    """Generate variants of the table `like` for `algorithm`, such as `"id3"` or `"id3,ila"`."""
    with localize_errors(raw_options):
        names = algorithm.split(",") if isinstance(algorithm, str) else algorithm
        definitions = list(
            {definition.name: definition for definition in map(find_algorithm, names)}.values()
        )
        options.require_known_options(raw_options, list_option_groups(definitions))
        settings, render_options = (
            options.parse_options(GenerateOptions, raw_options),
            options.parse_options(RenderOptions, raw_options),
        )
        questions = build_questions(definitions, like, raw_options)
        roster = [] if students is None else read_roster(students)
        count = settings.count or len(roster) or 1
        if count < len(roster) or count > MAX_VARIANTS:
            raise TracerError("exercises.too_few", count=len(roster), most=MAX_VARIANTS)
        roster += [Student()] * (count - len(roster))
        entries, draws = assign_variants(roster), DrawCache(generate_variants(questions, settings))
        draws.generate_first(count, progress)
        set_manifest = manifest.Manifest(
            manifest.FORMAT,
            manifest.VERSION,
            settings.seed,
            render_options.lang,
            questions=manifest.build_numbered_questions(list(map(build_part_spec, questions))),
            variants=entries,
            out_of=manifest.DEFAULT_POINTS,
        )
        inputs = [
            resolve_source_path(like),
            resolve_source_path(students),
            render_options.wording,
            *(
                path
                for definition in definitions
                for path in list_option_files(definition, raw_options)
            ),
        ]
        return ExerciseSet(draws, set_manifest, render_options, list(filter(None, inputs)))


def build_part_spec(question: Question) -> manifest.PartSpec:
    """Return the part that marks all of `question`, with options that fix each column's type."""
    table = question.reference_table
    columns = (
        table.columns if question.algorithm.requirements.infers_target_type else table.attributes
    )
    read_options = msgspec.structs.replace(
        question.read_options,
        keep=tuple(column.name for column in columns),
        numeric=tuple(column.name for column in columns if column.is_numeric),
        categorical=tuple(column.name for column in columns if not column.is_numeric),
    )
    settings = msgspec.to_builtins(question.options) | msgspec.to_builtins(read_options)
    return manifest.PartSpec(
        points=manifest.DEFAULT_POINTS,
        algorithm=question.algorithm.name,
        options={name: value for name, value in settings.items() if value not in (None, ())},
    )

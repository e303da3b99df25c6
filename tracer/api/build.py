"""Building a handout or a set of exam versions from a lesson."""

from collections.abc import Mapping
from typing import Any

from msgspec import structs

from tracer import files, options
from tracer.api.lesson_settings import BLOCK_COMMANDS, LessonSettings, read_source
from tracer.api.output import Renderable
from tracer.api.solve import localize_errors
from tracer.commands.build import ExamOptions
from tracer.document.blocks import Document
from tracer.errors import TracerError
from tracer.generation.options import MAX_VARIANTS
from tracer.generation.roster import Student, read_roster
from tracer.lesson.edition import EditionReader
from tracer.lesson.exam_reader import is_exam
from tracer.lesson.source import LessonSource
from tracer.readers.sources import Source, resolve_source_path
lazy from tracer.api.exam import ExamSet
lazy from tracer.api.variant_set import Progress


class Handout(Renderable):
    """A built lesson. `handout.save("key.pdf", edition="teacher")` writes its other edition."""

    def __init__(
        self, lesson: files.Path, raw_options: Mapping[str, Any], defaults: Mapping[str, Any]
    ) -> None:
        """Build `lesson`. `raw_options` override its front matter, which overrides `defaults`."""
        self._lesson, self._defaults = lesson, defaults
        self._raw_options = {name: value for name, value in raw_options.items() if name != "seed"}
        self._seed = raw_options.get("seed")
        self._source = read_source(lesson, self._raw_options, defaults)
        self._document = self._build_edition(self._source, self._raw_options)
        self.inputs = self._source.inputs

    def document(self, **raw_options: Any) -> Document:
        if not raw_options:
            return self._document
        raw_options, source = {**self._raw_options, **raw_options}, self._source
        if source.is_bundled:
            source = read_source(self._lesson, raw_options, self._defaults)
        return self._build_edition(source, raw_options)

    def _build_edition(self, source: LessonSource, raw_options: Mapping[str, Any]) -> Document:
        """Build the edition that `raw_options` select. Of an exam, build the first version."""
        settings = LessonSettings(source, raw_options, self._defaults)
        with localize_errors({"lang": settings.translate.lang}):
            if is_exam(source, settings.front_matter):
                seed = options.parse_options(ExamOptions, {"seed": self._seed or 0}).seed
                version = ExamSet(settings, [Student()], seed)[0]
                is_teacher = settings.edition == "teacher"
                document = version.build_teacher_edition() if is_teacher else version.document()
            elif self._seed is not None:
                raise TracerError("exams.seed_needs_exam", path=source.name)
            else:
                executor = settings.create_executor(BLOCK_COMMANDS)
                reader = EditionReader(source, executor, settings.translate, settings.edition)
                document = reader.build_document(settings.front_matter)
        return structs.replace(document, templates=settings.render_options.template)

    def __repr__(self) -> str:
        return f"<Handout {self._document.title!r}>"


def build(lesson: files.Path, **raw_options: Any) -> Handout:
    """Return the handout of `lesson`, which is a path or a bundled lesson's name.

    `raw_options` may hold `edition`, an exam's `seed` and the display options.
    """
    return Handout(lesson, raw_options, {})


def build_exam(
    lesson: files.Path,
    versions: int | None = None,
    students: Source | None = None,
    seed: int = 0,
    progress: Progress | None = None,
    defaults: Mapping[str, Any] | None = None,
    **display: Any,
) -> ExamSet:
    """Return `versions` versions of the exam `lesson`, or one for each of `students`.

    `display` overrides the front matter, which overrides `defaults`, laid out as in tracer.toml.
    """
    defaults = defaults or {}
    settings = LessonSettings(read_source(lesson, display, defaults), display, defaults)
    with localize_errors({"lang": settings.translate.lang}):
        if "edition" in display:
            raise TracerError("exams.edition_in_set")
        if versions is not None and students is not None:
            raise TracerError("exams.versions_and_students")
        raw_options = {"versions": 1 if versions is None else versions, "seed": seed}
        exam_options = options.parse_options(ExamOptions, raw_options)
        roster = [Student()] * exam_options.versions if students is None else read_roster(students)
        if len(roster) > MAX_VARIANTS:
            raise TracerError("exercises.too_few", count=len(roster), most=MAX_VARIANTS)
        settings.source.inputs += filter(None, [resolve_source_path(students)])
        return ExamSet(settings, roster, exam_options.seed, progress)

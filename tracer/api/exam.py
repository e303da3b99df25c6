"""Building an exam's versions from a lesson, and saving them as a set."""

from collections.abc import Iterator
from functools import cache, lru_cache, partial
from typing import Any, cast

from msgspec import structs

from tracer import limits, options
from tracer.api.exam_tables import ExamSolution, ExamTables
from tracer.api.lesson_settings import BLOCK_COMMANDS, LessonSettings
from tracer.api.output import Renderable
from tracer.api.solve import localize_errors
from tracer.api.variant_set import FileBuilder, Progress, VariantSet, create_marker, require_format
from tracer.document import blocks, writers
from tracer.errors import TracerError
from tracer.generation import manifest
from tracer.generation.answer_sheet import AnswerSheet, format_sections, get_version_code
from tracer.generation.assignment import assign_variants
from tracer.generation.roster import Student
from tracer.lesson import letterhead
from tracer.lesson.edition import Edition
from tracer.lesson.exam_reader import ExamReader
from tracer.lesson.marking_scheme import SchemeBuilder
from tracer.lesson.questions import POINTS_PATTERN, AskedSteps, Part
from tracer.lesson.worked_steps import StepPoints, list_key_lines
from tracer.marking.results import sum_weights
from tracer.marking.scoring.blanks import Blank, list_sheet_lines
lazy from tracer.document.writers.pdf import write_pdf
lazy from tracer.generation.printing import join_pdfs


class ExamSource:
    """An exam's lesson, which can be read with the generated tables of any draw."""

    def __init__(self, settings: LessonSettings, seed: int) -> None:
        self.settings = settings
        self.tables = ExamTables(seed)
        self._executor = settings.create_executor(
            {
                **BLOCK_COMMANDS,
                "solve": self.tables.solve_given,
                "generate": self.tables.solve_generated,
            }
        )

    def read_edition(self, draw: int, edition: Edition) -> tuple[blocks.Document, ExamReader]:
        """Return the question paper of `draw`, and the reader that holds its questions."""
        settings = self.settings
        if draw != self.tables.draw:
            self.tables.draw = draw
            self._executor.discard_runs("generate")
        reader = ExamReader(settings.source, self._executor, settings.translate, edition)
        with localize_errors({"lang": settings.translate.lang}):
            return reader.build_document(settings.front_matter), reader


class _PartMarking:
    """What marking requires of a part that asks for steps."""

    def __init__(self, part: Part, asked: AskedSteps) -> None:
        self.run = asked.run
        spec, table = cast("ExamSolution", asked.run.result).stored_part
        self.spec = structs.replace(
            spec, label=part.label, points=float(part.points), ask=asked.steps
        )
        marker = create_marker(self.spec, table)
        steps = marker.mark_unanswered("").marks.steps
        total_weight = sum_weights(steps)
        self.step_points: StepPoints = {
            step.text: part.points * step.weight / total_weight for step in steps
        }
        self.blanks: list[Blank] = [
            blank for blank in marker.blanks if blank.text in self.step_points
        ]


class ExamVersion(Renderable):
    """One version of an exam. Rendering it gives its question paper."""

    def __init__(self, source: ExamSource, entry: manifest.Entry) -> None:
        self.name = entry.name
        self.student = entry.student
        self._source, self._entry = source, entry
        self._translate = source.settings.translate
        self._templates = source.settings.render_options.template
        self._teacher_paper, self._reader = source.read_edition(entry.draw, "teacher")
        self.inputs = source.settings.source.inputs
        self._markings: dict[str, _PartMarking] = {}
        for part_id, part in self._iter_parts():
            for asked in part.asks:
                with (
                    localize_errors({"lang": self._translate.lang}),
                    source.settings.source.locate_errors(asked.line_number),
                ):
                    self._markings[part_id] = _PartMarking(part, asked)

    def _iter_parts(self) -> Iterator[tuple[str, Part]]:
        for question in self._reader.questions:
            yield from ((question.label + part.label, part) for part in question.parts)

    @property
    def title(self) -> str:
        return self._teacher_paper.title

    def build_question_specs(self) -> list[manifest.QuestionSpec]:
        def build_part_spec(part_id: str, part: Part) -> manifest.PartSpec:
            if marking := self._markings.get(part_id):
                return marking.spec
            return manifest.PartSpec(label=part.label, points=float(part.points))

        return [
            manifest.QuestionSpec(
                question.label,
                [build_part_spec(question.label + part.label, part) for part in question.parts],
            )
            for question in self._reader.questions
        ]

    def document(self, **display: Any) -> blocks.Document:
        options.require_known_options(display, [])
        paper, _ = self._source.read_edition(self._entry.draw, "student")
        code = get_version_code(self._entry)
        fields = letterhead.build_student_fields(self._translate, self.student, code)
        heading = self._build_letterhead(self.title)
        return structs.replace(
            paper,
            letterhead=(heading, fields),
            footer=self._format_version(),
            templates=self._templates,
        )

    def build_scheme(self) -> blocks.Document:
        """Build the marking scheme: the working, with the points of each step in a column."""
        translate = self._translate
        title = translate.format_plain("exams.scheme")
        version = self._format_version()
        heading = self._build_letterhead(title, self.title, *version.split(" · ", 1))
        content = (*self._build_scheme_blocks(), *self._reader.build_footnotes())
        return blocks.Document(
            f"{title}: {self.title}",
            translate.lang,
            content,
            version,
            (heading,),
            version,
            templates=self._templates,
        )

    def build_teacher_edition(self) -> blocks.Document:
        """Build the question paper followed by the marking scheme."""
        translate, paper = self._translate, self._teacher_paper
        heading = self._build_letterhead(
            self.title, "", translate.format_plain("lessons.teachers_edition")
        )
        scheme_heading = blocks.Heading(2, translate("exams.scheme"))
        content = (*paper.blocks, blocks.PageBreak(), scheme_heading, *self._build_scheme_blocks())
        return structs.replace(paper, blocks=content, letterhead=(heading,))

    def _format_version(self) -> str:
        version = self._translate.format_plain("exams.version", code=get_version_code(self._entry))
        return " · ".join(filter(None, (version, self.student.name)))

    def _build_letterhead(self, title: str, subtitle: str = "", *remarks: str) -> blocks.Grid:
        return letterhead.build_letterhead(
            self._source.settings.front_matter,
            [title.upper(), *filter(None, [subtitle])],
            self._translate,
            remarks,
        )

    def _build_scheme_blocks(self) -> blocks.Blocks:
        settings = self._source.settings
        # The points follow the paper, which may write 1,5 although the working has 0.940.
        has_decimal_comma = settings.render_options.decimal_comma or any(
            "," in match[1] for match in POINTS_PATTERN.finditer(settings.front_matter.body)
        )
        step_points = {part_id: marking.step_points for part_id, marking in self._markings.items()}
        builder = SchemeBuilder(self._translate, has_decimal_comma)
        return (
            *builder.build_blocks(self._reader.questions, step_points),
            *self._reader.general_notes,
        )

    @property
    def key(self) -> str:
        """The answer key: the asked steps of each part, under a heading such as `# Question 1a`."""
        sections = (
            (part_id, list_key_lines(marking.run, marking.step_points))
            for part_id, marking in self._markings.items()
        )
        return format_sections(sections, self._translate)

    def build_answer_sheet(self) -> AnswerSheet:
        """Build the sheet to fill in. It omits the names that would reveal an answer."""
        translate = self._translate

        def list_lines(part_id: str) -> list[str]:
            if marking := self._markings.get(part_id):
                return list_sheet_lines(marking.blanks, marking.run.context.table, translate)
            return [f"# {translate.format_plain('exams.write_theory')}"]

        sections = ((part_id, list_lines(part_id)) for part_id, _ in self._iter_parts())
        return AnswerSheet(self._entry, sections, translate)

    def __repr__(self) -> str:
        return f"<ExamVersion {self.name} of {self.title!r}>"


class ExamSet(VariantSet):
    """The versions of an exam. Each is built when it is used, so only one is kept in memory."""

    def __init__(
        self,
        settings: LessonSettings,
        students: list[Student],
        seed: int,
        progress: Progress | None = None,
    ) -> None:
        """Create one version for each of `students`, which may be empty `Student`s."""
        self._source = ExamSource(settings, seed)
        self._build_version = lru_cache(maxsize=1)(partial(ExamVersion, self._source))
        self._render_pdf = cache(lambda entry: write_pdf(self._build_version(entry).document()))
        entries = assign_variants(students)
        first_version = self._build_version(entries[0])
        for entry in entries:
            with localize_errors({"lang": settings.translate.lang}):
                has_own_tables = bool(self._get_tables(entry.draw))
            if progress:
                progress(entry.draw, len(entries))
        if entries[1:] and not has_own_tables and (warn := limits.get_limits().on_warning):
            warn(TracerError("exams.same_versions", path=settings.source.name))
        set_manifest = manifest.Manifest(
            manifest.FORMAT,
            manifest.VERSION,
            seed,
            settings.translate.lang,
            questions=first_version.build_question_specs(),
            variants=entries,
            tables=self._source.tables.given_tables,
            title=first_version.title,
        )
        super().__init__(set_manifest, settings.source.inputs)

    def __len__(self) -> int:
        return len(self._manifest.variants)

    def __getitem__(self, index: int) -> ExamVersion:
        return self._build_version(self._manifest.variants[index])

    def _get_tables(self, draw: int) -> dict[str, str]:
        return self._source.tables.get_generated_tables(draw)

    def _list_variant_builders(self, index: int, format: str) -> Iterator[FileBuilder]:
        entry = self._manifest.variants[index]
        name, extension = entry.name, require_format(format)
        yield f"{name}.answers.txt", lambda: self[index].key
        yield (
            f"{name}.questions{extension}",
            lambda: self._render_pdf(entry) if format == "pdf" else self[index].render(format),
        )
        yield (
            f"{name}.scheme{extension}",
            lambda: writers.write_document(self[index].build_scheme(), format),
        )

    def _list_overview_builders(self, format: str) -> Iterator[FileBuilder]:
        entries = self._manifest.variants
        if format == "pdf" and entries[1:]:
            yield "all-questions.pdf", lambda: join_pdfs(list(map(self._render_pdf, entries)))

    def _build_answer_sheet(self, index: int) -> AnswerSheet:
        return self[index].build_answer_sheet()

    def __repr__(self) -> str:
        return f"<ExamSet {self._manifest.title!r}, {len(self)} versions>"

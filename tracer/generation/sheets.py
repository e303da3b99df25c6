"""The documents of a set: question sheets and solutions."""

from collections.abc import Iterator, Sequence
from itertools import islice

from msgspec import structs

from tracer import messages
from tracer.document import blocks as blocks
from tracer.document.embedding import BlockEmbedder
from tracer.evaluation.lookup import find_algorithm
from tracer.event_log.events import Log
from tracer.formula.names import Label, Name
from tracer.generation.roster import Student
from tracer.marking.scoring.blanks import generate_patterns, list_blanks
from tracer.rendering.options import RenderOptions
from tracer.rendering.solution import render_solution, select_title_key
from tracer.rendering.translator import Translator

_MAX_PATTERNS = 7


class VariantDocuments:
    """One variant's documents. The sheet reuses the problem statement of the solutions."""

    def __init__(
        self, name: str, student: Student, logs: Sequence[Log], render_options: RenderOptions
    ) -> None:
        self.name = name
        self._number = name if student.number else name.partition("-")[0]
        self._student = student
        self._logs = logs
        self._render_options = render_options
        self._translate = Translator(render_options.lang, render_options.wording)
        self._full_solutions = [
            render_solution(log, structs.replace(render_options, detail="full")) for log in logs
        ]

    def build_question_blocks(self, is_numbered: bool = True) -> blocks.Blocks:
        """Build the table and the tasks. `is_numbered` is false inside a lesson's own question."""
        translate = self._translate
        (problem,) = _find_steps(self._full_solutions[0], "problem")
        content: list[blocks.Block] = [
            block for block in problem.blocks if not isinstance(block, blocks.Heading)
        ]
        for number, (log, solution) in enumerate(
            zip(self._logs, self._full_solutions, strict=True), 1
        ):
            label = (
                [blocks.make_strong(translate("exercises.question", number=number)), " "]
                if is_numbered and self._logs[1:]
                else []
            )
            given_blocks = (
                block for step in _find_steps(solution, "given") for block in step.blocks
            )
            content += [
                blocks.Paragraph(blocks.build_line(label, self._format_task(log, solution.title))),
                *self._describe_differing_columns(solution),
                *(block for block in given_blocks if not isinstance(block, blocks.Heading)),
            ]
        return (
            *content,
            blocks.Paragraph(
                translate("exercises.show_working", count=self._render_options.digits)
            ),
        )

    def build_sheet(self) -> blocks.Document:
        return blocks.Document(
            self.title,
            self._render_options.lang,
            self.build_sheet_blocks(),
            templates=self._render_options.template,
        )

    @property
    def title(self) -> str:
        return self._translate.format_plain("exercises.sheet_title", variant=self._number)

    def build_sheet_blocks(self) -> blocks.Blocks:
        translate, student = self._translate, self._student
        student_line = translate(
            "exercises.who", name=student.name or "…" * 14, number=student.number or "…" * 6
        )
        key = "exercises.hand_in_several" if self._logs[1:] else "exercises.hand_in"
        examples = "; ".join(
            dict.fromkeys(pattern for log in self._logs for pattern in _list_line_patterns(log))
        )
        format_note = translate("exercises.line_forms", examples=examples)
        instructions = (
            blocks.Paragraph((blocks.make_quiet(note),))
            for note in (translate(key, variant=self._number), format_note)
        )
        return (blocks.Paragraph(student_line), *self.build_question_blocks(), *instructions)

    def build_solution(self, is_numbered: bool = True) -> blocks.Document:
        translate, render_options = self._translate, self._render_options
        documents = (
            self._full_solutions
            if render_options.detail == "full"
            else [render_solution(log, render_options) for log in self._logs]
        )
        solution_title = translate.format_plain("exercises.solution_title", variant=self._number)
        subtitle = " · ".join(filter(None, [solution_title, self._student.name]))
        if len(documents) == 1:
            return structs.replace(documents[0], subtitle=subtitle)
        embed = BlockEmbedder()
        content: list[blocks.Block] = [*_find_steps(documents[0], "problem")]
        for number, document in enumerate(documents, 1):
            label = (translate("exercises.question", number=number), " ") if is_numbered else ()
            heading = blocks.build_line(label, document.title)
            solution_blocks = [
                block for block in document.blocks if block not in _find_steps(document, "problem")
            ]
            content += [
                blocks.Heading(2, heading),
                *self._describe_differing_columns(document),
                *embed(solution_blocks, 2, False),
            ]
        return blocks.Document(
            subtitle, render_options.lang, tuple(content), templates=render_options.template
        )

    def _describe_differing_columns(self, solution: blocks.Document) -> list[blocks.Block]:
        """Return the column description of `solution` if it differs from the first question's.

        For example, C4.5 reads as numeric a column that ID3 reads as categorical.
        """
        first, current = (
            next(
                block
                for block in _find_steps(document, "problem")[0].blocks
                if isinstance(block, blocks.Paragraph)
            )
            for document in (self._full_solutions[0], solution)
        )
        return [] if current == first else [current]

    def _format_task(self, log: Log, title: str) -> blocks.Line:
        algorithm = find_algorithm(log.header.algorithm)
        task_key = messages.find_variant_key(select_title_key(log), "task")
        task = self._translate(task_key) if task_key else blocks.build_line(title, ".")
        if not (objects := log.header.table.objects) or not algorithm.predict:
            return task
        if task_key and "object" in messages.format_message(task_key, "en"):
            return task  # The task text already mentions the objects.
        key = "exercises.predict" if log.header.table.target.is_numeric else "exercises.classify"
        return blocks.build_line(
            task,
            " ",
            self._translate(
                key, objects=self._translate.join_with_and(instance.label for instance in objects)
            ),
        )


def join_sheets(
    variants: Sequence[VariantDocuments], render_options: RenderOptions
) -> blocks.Document:
    """Join the sheets of `variants`, one per page, under the title of the first."""
    first, *others = variants
    other_blocks = [
        *(blocks.PageBreak(), blocks.Heading(1, (variant.title,)), *variant.build_sheet_blocks())
        for variant in others
    ]
    return blocks.Document(
        first.title,
        render_options.lang,
        (*first.build_sheet_blocks(), *other_blocks),
        templates=render_options.template,
    )


def _list_line_patterns(log: Log) -> Iterator[str]:
    """Yield a pattern for each kind of answer line in `log`, without revealing an answer."""
    all_blanks, patterns = list_blanks(log), dict[object, Name]()
    if log.header.table.transactions:  # Nearly every name holds a part of the answer.
        yield from dict.fromkeys(generate_patterns(all_blanks, log.header.table))
        return
    for name in (blank.name for blank in all_blanks if blank.name and not blank.is_secret):
        first_arguments, other_arguments = name.arguments[:1], name.arguments[1:]
        pattern = structs.replace(
            name, arguments=(*first_arguments, *[Label("…")] * len(other_arguments))
        )
        if not set("<>{") & set(str(pattern)):  # A threshold, or a group of values.
            patterns.setdefault((name.symbol, len(other_arguments), "[" in str(pattern)), pattern)
    yield from (f"{pattern} = …" for pattern in islice(patterns.values(), _MAX_PATTERNS))
    if any(blank.name is None for blank in all_blanks):
        yield "IF … AND … THEN …"


def _find_steps(document: blocks.Document, kind: str) -> list[blocks.Step]:
    return [
        block for block in document.blocks if isinstance(block, blocks.Step) and block.kind == kind
    ]

"""Reading a lesson as an exam: the question paper, and the questions with their answers."""

import re
from collections.abc import Iterator, Sequence
from typing import ClassVar

from markdown_it.tree import SyntaxTreeNode
from msgspec import structs

from tracer.document import blocks
from tracer.document.embedding import BlockEmbedder
from tracer.document.page_layout import flatten_steps
from tracer.errors import TracerError
from tracer.lesson import excerpts, syntax
from tracer.lesson.edition import Edition, EditionReader, build_answer_space
from tracer.lesson.executor import BlockExecutor, BlockOptions, CommandRun
from tracer.lesson.front_matter import FrontMatter
from tracer.lesson.questions import (
    POINTS_PATTERN,
    Ask,
    AskedSteps,
    Part,
    Question,
    complete_questions,
    is_ask,
    parse_ask,
    parse_points,
)
from tracer.lesson.source import LessonSource
from tracer.rendering.translator import Translator

_STATEMENT_SELECTORS = {"table", "none"}
_INLINE_PART_PATTERN = re.compile(
    rf"(?<=\s)[*_]*\(?[a-zđ]\)[*_]*\s*{POINTS_PATTERN.pattern}", POINTS_PATTERN.flags
)
_MIN_HEADING_LEVEL = 3
"""The level of the largest heading. Level 2 is coloured, and larger than the letterhead's title."""


def is_exam(source: LessonSource, front_matter: FrontMatter) -> bool:
    """Return whether the lesson has an `ask` block, or both a `duration` and points."""
    if "duration" in front_matter.fields and POINTS_PATTERN.search(front_matter.body):
        return True
    if not re.search(r"(?i)\bask\b", front_matter.body):
        return False
    nodes = (*root.walk() for root in syntax.parse_body(source, front_matter.body))
    return any(is_ask(syntax.get_command_text(node) or "") for node in nodes)


class ExamReader(EditionReader):
    """A reader whose document is the question paper. The answers go to `questions` instead.

    Only the teacher's edition numbers the footnotes that answers cite.
    """

    answer_lines_by_section: ClassVar = dict.fromkeys(EditionReader.answer_lines_by_section, 0)

    def __init__(
        self, source: LessonSource, executor: BlockExecutor, translate: Translator, edition: Edition
    ) -> None:
        super().__init__(source, executor, translate, edition)
        self.questions: list[Question] = []
        self.general_notes: list[blocks.Block] = []
        """The content of the sections for the teacher that are in no question."""
        self._asks: dict[SyntaxTreeNode, Ask] = {}
        self._exercise_runs: list[CommandRun] = []
        self._statement_blocks: set[blocks.Block] = set()
        self._current_part: Part | None = None
        self._question_level = 0

    def build_document(self, front_matter: FrontMatter) -> blocks.Document:
        document = super().build_document(front_matter)
        complete_questions(self.questions, self.source)
        parts = [(question, part) for question in self.questions for part in question.parts]
        asked_runs = {asked.run for _, part in parts for asked in part.asks}
        for question, part in parts:
            runs = [run for run in part.runs if asked_runs.isdisjoint(run.algorithm_runs)]
            if runs and not (part.asks or part.has_model_answer):
                with self.source.locate_errors(part.line_number):
                    _ask_whole_solution(part, runs, question.label + part.label)
        return document

    def _add_example(self, node: SyntaxTreeNode, command: str, is_teacher_only: bool) -> None:
        if not is_ask(command):
            super()._add_example(node, command, is_teacher_only)
        elif is_teacher_only:
            raise TracerError("exams.ask_in_answer")
        else:
            self._asks[node] = parse_ask(command)

    def _execute_command(
        self, command: str, is_teacher_only: bool
    ) -> tuple[CommandRun, BlockOptions]:
        """Run `command`. It is an exercise unless its `--show` prints a part of the solution.

        An exercise's `show` is `table` or `none` if that replaces its statement, and else empty.
        """
        run, block_options = self._executor(command)
        selectors = set(re.findall(r"[^,\s]+", ",".join(block_options.show).lower()))
        shows_solution = not selectors <= _STATEMENT_SELECTORS
        is_exercise = block_options.exercise or getattr(run.result, "is_generated", False)
        if is_teacher_only or (shows_solution and not is_exercise):
            return run, block_options
        show = () if shows_solution or block_options.exercise else block_options.show
        return run, structs.replace(block_options, exercise=True, show=show)

    def read_block(self, node: SyntaxTreeNode) -> Iterator[blocks.Block]:
        self.track_line_number(node)
        if node in self._asks:
            self._add_ask(self._asks[node])
            yield from self._build_answer_space(self._asks[node].line_count)
            return
        if not self._is_in_teacher_section and node.type in ("heading", "paragraph"):
            previous_part = self._current_part
            if self._depth == 1:
                self._track_structure(node)
            self._read_other_points(node.children[0].content, self._current_part is previous_part)
        for index, block in enumerate(super().read_block(node)):
            if node.type == "heading" and isinstance(block, blocks.Heading):
                yield structs.replace(block, level=max(block.level, _MIN_HEADING_LEVEL))
            elif index == 0 and node.type == "paragraph" and syntax.get_part_label(node):
                yield _embolden_label(block)
            else:
                yield block

    def _track_structure(self, node: SyntaxTreeNode) -> None:
        """Start or end a question or a part, if the heading or paragraph `node` does."""
        text = node.children[0].content
        level = int(node.tag[1]) if node.type == "heading" else 7
        match = syntax.QUESTION_PATTERN.match(text)
        if match and (node.type == "heading" or text.startswith(("**", "__"))):
            label = str(int(match[1]))
            if any(question.label == label for question in self.questions):
                raise TracerError("exams.repeated_label", label=label)
            self._current_part = self._create_part("", text[match.end() :])
            self.questions.append(Question(label, self._current_part))
            self._question_level = level
            self._statement_blocks.clear()
        elif self._current_part and (part_label := syntax.get_part_label(node)):
            is_roman_item = part_label in "ivx" and not POINTS_PATTERN.search(text)
            if not is_roman_item:
                prompt = syntax.PART_PATTERN.sub("", f"{text} ", count=1)
                self._current_part = self._create_part(part_label, prompt)
                self.questions[-1].parts.append(self._current_part)
        elif node.type == "heading" and level <= self._question_level:
            self._current_part = None

    def _read_other_points(self, text: str, is_continuation: bool) -> None:
        """Give the current part the points in `text` if it has none and `is_continuation` is true.

        Raise `TracerError` for points that would be printed and never awarded, as in a list item.
        """
        part = self._current_part
        if not part or not (match := POINTS_PATTERN.search(text)):
            return
        if not is_continuation:
            match = _INLINE_PART_PATTERN.search(text)
        elif part.label and not part.points and self._depth == 1:
            part.points, match = parse_points(text), _INLINE_PART_PATTERN.search(text)
        if match:
            raise TracerError("exams.stray_points", text=match[0].strip(" *_"))

    def _create_part(self, label: str, text: str) -> Part:
        """Create the part `label`, with the points and the prompt in the Markdown `text`."""
        line_number = self.line_number
        prompt = re.sub(r"\[\^[^\]\s]+\]", "", POINTS_PATTERN.sub(" ", text, count=1))
        prompt = re.sub(r"^(?:[\s.:)–—-]|[*_]+(?!\w))+", "", prompt)
        if prompt.count("**") % 2:  # The label was in the same bold text.
            prompt = prompt.replace("**", "", 1)
        inlines = self.read_inlines(syntax.parse_inline(" ".join(prompt.split())))
        self.line_number = line_number
        content = blocks.build_line(
            [item for item in inlines if not isinstance(item, blocks.Block)]
        )
        return Part(label, line_number, parse_points(text), content)

    def _add_ask(self, ask: Ask) -> None:
        """Add `ask` to the current part, for the nearest exercise above that has its algorithm."""
        if not self._current_part:
            raise TracerError("exams.outside_question")
        for exercise_run in reversed(self._exercise_runs):
            runs = [
                run for run in exercise_run.algorithm_runs if ask.algorithm in (None, run.algorithm)
            ]
            if len(runs) > 1:
                raise TracerError("exams.which_algorithm", algorithm=runs[0].algorithm)
            if runs and _is_markable(exercise_run):
                self._current_part.asks.append(AskedSteps(runs[0], ask.steps, self.line_number))
                return
        raise TracerError("exams.nothing_to_ask", algorithm=ask.algorithm or "id3")

    def _render_example(self, node: SyntaxTreeNode) -> Iterator[blocks.Block]:
        example = self._examples[node]
        block_options, run = example.block_options, example.run.full_detail_run
        if not block_options.exercise or self._is_in_teacher_section:
            yield from super()._render_example(node)
            return
        self._exercise_runs.append(run)
        if self._current_part:
            self._current_part.runs.append(run)
        statement = (
            excerpts.select_blocks(run, block_options.show)
            if block_options.show
            else [*excerpts.build_statement(each_run, False) for each_run in run.algorithm_runs]
        )
        # The algorithms of a question may share its table, which is printed once.
        for block in flatten_steps(statement):
            if block not in self._statement_blocks:
                self._statement_blocks.add(block)
                yield from self._embed([block], self._heading_level, True)
        answer_space = self._build_answer_space(block_options.lines or 0)
        self._deferred_answers[self._last_parts.get(node, node)] = answer_space

    def _build_answer(
        self, content: Sequence[blocks.Block], line_count: int, label: str
    ) -> Sequence[blocks.Block]:
        cell_blocks = self._embed(content, self._heading_level, True)
        if label != "solution" and cell_blocks:
            lead_in = blocks.make_strong(self._translate(f"lessons.{label}"))
            cell_blocks.insert(0, blocks.Paragraph((lead_in,)))
        answer = self._current_part.answer if self._current_part else self.general_notes
        answer += (block for block in cell_blocks if not isinstance(block, blocks.PageBreak))
        if self._current_part and label == "solution":
            self._current_part.has_model_answer = True
        return self._build_answer_space(line_count)

    def _build_answer_space(self, line_count: int) -> list[blocks.Block]:
        return [] if self._is_teacher_edition else build_answer_space(line_count)


def _is_markable(run: CommandRun) -> bool:
    """Return whether `run` is of `solve` or `generate`. An evaluation is marked by hand."""
    return hasattr(run.result, "solutions")


def _ask_whole_solution(part: Part, runs: Sequence[CommandRun], label: str) -> None:
    """Make `part`, which has no `ask` block, ask for the solution of its exercises `runs`."""
    first_run, *other_runs = (*run.algorithm_runs for run in runs)
    if other_runs:
        raise TracerError("exams.needs_ask", label=label, algorithm=first_run.algorithm)
    if _is_markable(runs[0]):
        part.asks.append(AskedSteps(first_run, (), part.line_number))
    else:
        part.answer[:0] = BlockEmbedder()(excerpts.select_answer_blocks(first_run, ()), 1, True)


def _embolden_label(block: blocks.Block) -> blocks.Block:
    match block:
        case blocks.Paragraph((str(text), *inlines)):
            label, space, remainder = text.partition(" ")
            return blocks.Paragraph((blocks.make_strong(label), space + remainder, *inlines))
    return block

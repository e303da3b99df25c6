"""One edition of a lesson: its prose, with examples, citations and answers resolved."""

import os
from collections.abc import Iterator, Sequence
from typing import ClassVar, Literal

from markdown_it.tree import SyntaxTreeNode
from msgspec import Struct

from tracer import limits, options
from tracer.document import blocks
from tracer.document.embedding import MAX_HEADING_LEVEL, BlockEmbedder
from tracer.document.math import nodes as math_nodes
from tracer.errors import TracerError, build_unknown_name_error
from tracer.generation.roster import Student
from tracer.lesson import excerpts, letterhead, references, syntax
from tracer.lesson.executor import BlockExecutor, BlockOptions, CommandRun
from tracer.lesson.front_matter import FrontMatter
from tracer.lesson.prose import ProseReader
from tracer.lesson.source import LessonSource
from tracer.rendering.translator import Translator

Edition = Literal["student", "teacher"]
_ANSWER_LINES_BY_SECTION = {"answer": 4, "solution": 4, "teacher": 0}
"""The teacher-only sections, with the number of blank lines that replace each for students."""
_EXERCISE_ANSWER_LINES = 12


class Example(Struct, frozen=True):
    """A `tracer` block that has been executed."""

    run: CommandRun
    block_options: BlockOptions
    is_teacher_only: bool
    """Whether the block's values are answers, which only teacher-only sections may cite."""


class EditionReader(ProseReader):
    """A reader that builds the student or teacher edition of a lesson.

    Both editions read every line, so both report the same errors.
    """

    answer_lines_by_section: ClassVar = _ANSWER_LINES_BY_SECTION

    def __init__(
        self, source: LessonSource, executor: BlockExecutor, translate: Translator, edition: Edition
    ) -> None:
        super().__init__(source)
        self._executor, self._translate = executor, translate
        self._is_teacher_edition = edition == "teacher"
        self._embed = BlockEmbedder()
        self._examples: dict[SyntaxTreeNode, Example] = {}
        self._examples_by_name: dict[str, Example] = {}
        self._current_example: Example | None = None
        self._footnotes: dict[str, SyntaxTreeNode] = {}
        self._cited_footnotes: dict[str, tuple[int, blocks.Blocks]] = {}
        self._unused_footnotes: set[str] = set()
        self._teacher_only_footnotes: set[str] = set()
        self._is_in_teacher_section = False
        self._depth = 0
        self._last_parts: dict[SyntaxTreeNode, SyntaxTreeNode] = {}
        self._deferred_answers: dict[SyntaxTreeNode, list[blocks.Block]] = {}
        self._heading_level, self._heading_offset = 1, 0

    def build_document(self, front_matter: FrontMatter) -> blocks.Document:
        nodes = syntax.parse_body(self.source, front_matter.body)
        try:
            self._collect_definitions(nodes, is_teacher_only=False)
            title, nodes = self._extract_title(front_matter.title, nodes)
            content = self.read_blocks(nodes)
            for label in sorted(self._unused_footnotes):
                self.track_line_number(self._footnotes[label])
                raise TracerError("lessons.unused", word=f"[^{label}]:")
        except TracerError as error:
            raise self.source.locate_error(self.line_number, error) from None
        content += self.build_footnotes()
        edition = (
            [self._translate.format_plain("lessons.teachers_edition")]
            if self._is_teacher_edition
            else []
        )
        heading: list[blocks.Block] = []
        if front_matter.has_letterhead:
            heading.append(
                letterhead.build_letterhead(front_matter, [title], self._translate, edition)
            )
            if any(isinstance(block, blocks.AnswerSpace) for block in blocks.walk_blocks(content)):
                heading.append(letterhead.build_student_fields(self._translate, Student()))
        subtitle = " · ".join([*front_matter.credits, *edition])
        return blocks.Document(title, self._translate.lang, content, subtitle, tuple(heading))

    def build_footnotes(self) -> blocks.Blocks:
        """Build the section with the footnotes that have been cited, if there are any."""
        footnotes = sorted(self._cited_footnotes.values(), key=lambda footnote: footnote[0])
        notes = blocks.List(tuple(note for _, note in footnotes), 1)
        return (blocks.Heading(2, self._translate("lessons.notes")), notes) if footnotes else ()

    def _collect_definitions(self, nodes: Sequence[SyntaxTreeNode], is_teacher_only: bool) -> None:
        """Execute the `tracer` blocks in `nodes` and collect the footnote definitions.

        This pass comes first, so that a sentence can cite a later block.
        """
        for marker, section_nodes in self._split_sections(nodes):
            for index, node in enumerate(section_nodes, 1):
                self.track_line_number(node)
                if (command := syntax.get_command_text(node)) is not None:
                    self._add_example(node, command, is_teacher_only or marker is not None)
                    if last_part := _find_last_part(section_nodes, index):
                        self._last_parts[node] = last_part
                elif node.type == "footnote_reference":
                    if (label := node.meta["label"]) in self._footnotes:
                        raise TracerError("lessons.twice", word=f"[^{label}]:")
                    self._footnotes[label] = node
                    self._unused_footnotes.add(label)
                    if is_teacher_only or marker:
                        self._teacher_only_footnotes.add(label)
                if node.type not in ("paragraph", "heading", "table"):
                    self._collect_definitions(node.children, is_teacher_only or marker is not None)

    def _add_example(self, node: SyntaxTreeNode, command: str, is_teacher_only: bool) -> None:
        limits.report_progress()
        run, block_options = self._execute_command(command, is_teacher_only)
        example = self._examples[node] = Example(
            run, block_options, is_teacher_only or block_options.exercise
        )
        if block_options.name in self._examples_by_name:
            raise TracerError("lessons.twice", word=f"--name {block_options.name}")
        if block_options.name:
            self._examples_by_name[block_options.name] = example
        self._current_example = self._current_example or example

    def _execute_command(
        self, command: str, is_teacher_only: bool
    ) -> tuple[CommandRun, BlockOptions]:
        return self._executor(command)

    def _extract_title(
        self, title: str, nodes: list[SyntaxTreeNode]
    ) -> tuple[str, list[SyntaxTreeNode]]:
        """Return the document's title, and `nodes` without the heading that holds it.

        A leading `#` heading is the title if it equals `title`, or is the only one and `title` is
        empty. Any other `#` heading moves all headings down one level.
        """
        top_headings = [node for node in nodes if node.type == "heading" and node.tag == "h1"]
        if top_headings and top_headings[0] is next(
            node for node in nodes if node.type != "html_block"
        ):
            heading = blocks.format_plain_text(self.read_line(top_headings[0]))
            if heading == title or (not title and len(top_headings) == 1):
                title, nodes = heading, [node for node in nodes if node is not top_headings[0]]
                top_headings.pop(0)
        self._heading_offset = int(bool(top_headings))
        return title or os.path.splitext(os.path.basename(self.source.name))[0], nodes

    def _split_sections(
        self, nodes: Sequence[SyntaxTreeNode]
    ) -> Iterator[tuple[SyntaxTreeNode | None, list[SyntaxTreeNode]]]:
        """Yield consecutive groups of `nodes`, each with its `::: answer` marker or None."""
        marker: SyntaxTreeNode | None = None
        section_nodes: list[SyntaxTreeNode] = []
        for node in nodes:
            if node.type != "marker":
                section_nodes.append(node)
                continue
            if marker and node.content:
                break
            if not marker and not node.content:
                self.track_line_number(node)
                raise TracerError("lessons.closes_nothing")
            yield marker, section_nodes
            marker, section_nodes = None if marker else node, []
        if marker:
            self.track_line_number(marker)
            raise TracerError("lessons.unclosed", opening=f"::: {marker.content}", closing=":::")
        yield None, section_nodes

    def read_blocks(self, nodes: Sequence[SyntaxTreeNode]) -> blocks.Blocks:
        self._depth += 1
        content = [
            *(
                self._read_section(marker, section_nodes)
                if marker
                else super().read_blocks(section_nodes)
            )
            for marker, section_nodes in self._split_sections(nodes)
        ]
        self._depth -= 1
        return tuple(content)

    def _read_section(
        self, marker: SyntaxTreeNode, nodes: list[SyntaxTreeNode]
    ) -> Sequence[blocks.Block]:
        self.track_line_number(marker)
        kind, _, line_count_text = " ".join(marker.content.lower().strip("{.}").split()).partition(
            " "
        )
        if kind not in _ANSWER_LINES_BY_SECTION:
            raise build_unknown_name_error("lessons.no_section", kind, _ANSWER_LINES_BY_SECTION)
        line_count = parse_line_count(line_count_text or self.answer_lines_by_section[kind])
        saved_state = self._is_in_teacher_section, self._heading_level, self._current_example
        self._is_in_teacher_section = True
        content = super().read_blocks(nodes)
        self._is_in_teacher_section, self._heading_level, self._current_example = saved_state
        return self._build_answer(
            content, line_count, "for_teacher" if kind == "teacher" else "solution"
        )

    def _build_answer(
        self, content: Sequence[blocks.Block], line_count: int, label: str
    ) -> Sequence[blocks.Block]:
        if not self._is_teacher_edition:
            return build_answer_space(line_count)
        lead_in = blocks.make_strong(self._translate(f"lessons.{label}"))
        if not content:
            return []
        if isinstance(content[0], blocks.Paragraph):
            content = [blocks.Paragraph((lead_in, " ", *content[0].content)), *content[1:]]
        else:
            content = [blocks.Paragraph((lead_in,)), *content]
        if any(
            isinstance(block, blocks.Step | blocks.Heading | blocks.PageBreak) for block in content
        ):
            return content
        return [blocks.Note(tuple(content), "good" if label == "solution" else "plain")]

    def read_block(self, node: SyntaxTreeNode) -> Iterator[blocks.Block]:
        self.track_line_number(node)
        if node in self._examples:
            self._current_example = self._examples[node]
            yield from self._render_example(node)
        elif node.type == "heading" and self._depth > 1:
            yield blocks.Paragraph((blocks.make_strong(self.read_line(node)),))
        elif node.type == "heading":
            self._heading_level = min(int(node.tag[1]) + self._heading_offset, MAX_HEADING_LEVEL)
            yield blocks.Heading(self._heading_level, self.read_line(node))
        elif node.type != "footnote_reference":
            yield from super().read_block(node)
        yield from self._deferred_answers.pop(node, ())

    def _render_example(self, node: SyntaxTreeNode) -> Iterator[blocks.Block]:
        """Yield the blocks of the example `node`. An answer is deferred until after any parts."""
        run, block_options = self._examples[node].run, self._examples[node].block_options
        nesting = self._heading_level, self._depth > 1
        if not block_options.exercise:
            yield from self._embed(
                excerpts.select_blocks(run, block_options.show or ["solution"]), *nesting
            )
            return
        yield from self._embed(excerpts.build_statement(run, self._is_teacher_edition), *nesting)
        solution = excerpts.select_answer_blocks(run, block_options.show)
        answer = self._deferred_answers[self._last_parts.get(node, node)] = []
        if not self._is_teacher_edition:
            line_count = block_options.lines
            answer += build_answer_space(
                _EXERCISE_ANSWER_LINES if line_count is None else line_count
            )
        elif solution:
            answer += self._embed(
                [blocks.Heading(1, self._translate("lessons.worked")), *solution], *nesting
            )

    def read_inline(self, node: SyntaxTreeNode) -> Iterator[blocks.Inline | blocks.Block]:
        if node.type == "citation":
            yield from self._resolve_citation(node.content)
            self.line_number += node.content.count("\n")
        elif node.type == "footnote_ref":
            yield math_nodes.Scripts(
                math_nodes.Text(""),
                superscript=math_nodes.Numeral(str(self._number_footnote(node.meta["label"]))),
            )
        else:
            yield from super().read_inline(node)

    def expand_citations(self, tex: str) -> str:
        return references.expand_tex_citations(tex, self._resolve_citation)

    def _resolve_citation(self, text: str) -> blocks.Line:
        citation = references.parse_citation(text)
        example, runs = self._find_cited_runs(citation)
        if example.is_teacher_only and not self._is_in_teacher_section and citation.name != "Rows":
            raise TracerError("lessons.gives_away", word=citation.name)
        return references.format_citation(runs, citation)

    def _find_cited_runs(self, citation: references.Citation) -> tuple[Example, list[CommandRun]]:
        """Return the example that `citation` refers to, and its runs to look the name up in.

        The prefix of `citation` is a block's name, an algorithm of the current block, or both, as
        in `homework.bayes`.
        """
        prefix = citation.block or ""
        if example := self._examples_by_name.get(prefix) if prefix else self._current_example:
            return example, example.run.algorithm_runs
        if not prefix:
            raise TracerError("lessons.nothing_to_cite", word=citation.name)
        name, _, algorithm = prefix.rpartition(".")
        example = self._examples_by_name.get(name) if name else self._current_example
        runs = example.run.algorithm_runs if example else []
        if example and (runs := [run for run in runs if run.algorithm == algorithm.lower()]):
            return example, runs
        raise build_unknown_name_error("lessons.no_block", prefix, self._examples_by_name)

    def _number_footnote(self, label: str) -> int:
        """Return the number of the footnote `label`, and read its content on first use.

        A footnote that only an answer cites is omitted from the student's edition.
        """
        if label in self._teacher_only_footnotes and not self._is_in_teacher_section:
            raise TracerError("lessons.gives_away", word=f"[^{label}]")
        if label not in self._cited_footnotes:
            number, line = len(self._cited_footnotes) + 1, self.line_number
            saved_footnotes = (
                dict(self._cited_footnotes)
                if self._is_in_teacher_section and not self._is_teacher_edition
                else None
            )
            self._cited_footnotes[label] = number, ()
            self._cited_footnotes[label] = number, self.read_blocks(self._footnotes[label].children)
            self._unused_footnotes.discard(label)
            self._cited_footnotes, self.line_number = (
                self._cited_footnotes if saved_footnotes is None else saved_footnotes,
                line,
            )
            return number
        return self._cited_footnotes[label][0]


def _find_last_part(nodes: Sequence[SyntaxTreeNode], start: int) -> SyntaxTreeNode | None:
    """Return the last node of the parts a), b), … that begin at `start` in `nodes`, if any.

    One paragraph may introduce them. A heading or a `tracer` block ends the search.
    """
    last_part = None
    for index in range(start, len(nodes)):
        node = nodes[index]
        if node.type == "heading" or syntax.get_command_text(node) is not None:
            break
        if syntax.get_part_label(node) or (last_part and node.type != "paragraph"):
            last_part = node
        elif index > start and not last_part:
            break
    return last_part


def parse_line_count(value: str | int) -> int:
    """Parse `value` as the height of an answer space, or raise `TracerError`."""
    return options.parse_options(BlockOptions, {"lines": value}).lines or 0


def build_answer_space(line_count: int) -> list[blocks.Block]:
    return [blocks.AnswerSpace(line_count)] if line_count else []

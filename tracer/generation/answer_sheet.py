"""A variant's answer sheet: the names of its steps, with room for each answer."""

from collections.abc import Iterable, Sequence

from tracer.document import blocks
from tracer.generation.manifest import Entry
from tracer.rendering.translator import Translator

SheetSection = tuple[str, Sequence[str]]
"""The id of a question or a part, such as `1a`, and its lines. An empty id has no heading."""


class AnswerSheet:
    """The sheet of `entry`. Marking skips its instructions, which start with `#`."""

    def __init__(
        self, entry: Entry, sections: Iterable[SheetSection], translate: Translator
    ) -> None:
        self._sections = list(sections)
        self._translate = translate
        self._title = translate.format_plain("exams.answer_sheet")
        self._header_lines = [
            translate.format_plain("exams.version", code=get_version_code(entry)),
            translate.format_plain("exams.student_name", name=entry.student.name),
            translate.format_plain("exams.student_number", number=entry.student.number),
            f"# {translate.format_plain('marking.blank_heading')}",
        ]

    def format_text(self) -> str:
        body = format_sections(self._sections, self._translate)
        return "\n".join([f"# {self._title}", *self._header_lines, "", body])

    def build_document(self) -> blocks.Document:
        content: list[blocks.Block] = list(map(_build_paragraph, self._header_lines))
        for part_id, lines in self._sections:
            if part_id:
                heading = self._translate("exams.question_label", label=part_id)
                content.append(blocks.Heading(3, heading))
            content += map(_build_paragraph, lines)
            if lines and lines[-1].startswith("#"):  # The student continues below the patterns.
                content += [blocks.Paragraph(())] * 2
        return blocks.Document(self._title, self._translate.lang, tuple(content))


def get_version_code(entry: Entry) -> str:
    """Return the code that is printed on the papers of `entry`: `01`, or a student number."""
    return entry.name if entry.student.number else entry.name.partition("-")[0]


def format_sections(sections: Iterable[SheetSection], translate: Translator) -> str:
    """Return `sections` as text, each under a heading such as `# Question 1a`."""
    lines: list[str] = []
    for part_id, section_lines in sections:
        heading = translate.format_plain("exams.question_label", label=part_id)
        lines += ["", *[f"# {heading}"] * bool(part_id), *section_lines]
    return "".join(f"{line}\n" for line in lines[1:])


def _build_paragraph(line: str) -> blocks.Paragraph:
    return blocks.Paragraph((blocks.make_quiet(line) if line.startswith("#") else line,))

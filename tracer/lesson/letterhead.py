"""The heading of a handout or an exam paper: institution, title and the student's fields."""

from collections.abc import Sequence

from tracer.document import blocks, page_layout
from tracer.document.figures.drawing import estimate_text_width
from tracer.generation.roster import Student
from tracer.lesson.front_matter import FrontMatter
from tracer.rendering.translator import Translator

_LOGO_WIDTH = 0.13
_ISSUER_RULE = "─" * 8


def build_letterhead(
    front_matter: FrontMatter,
    titles: Sequence[str],
    translate: Translator,
    remarks: Sequence[str] = (),
) -> blocks.Grid:
    """Build the heading: the logo and the institution on the left, `titles` on the right.

    `remarks`, such as the edition, are the last lines on the right.
    """
    fields = front_matter.fields
    issuer_names = [*front_matter.institution, *filter(None, [fields.get("department")])]
    issuer_lines = [
        (blocks.make_strong(name.upper()) if index == len(issuer_names) else name.upper(),)
        for index, name in enumerate(issuer_names, 1)
    ]
    if issuer_lines:
        issuer_lines.append((_ISSUER_RULE,))
    title_lines = [
        *map(blocks.make_strong, titles),
        fields.get("subtitle"),
        fields.get("course") and translate("exams.course", course=fields["course"]),
        " · ".join(fields[key] for key in ("author", "date") if fields.get(key)),
        fields.get("duration") and _format_duration(fields["duration"], translate),
        *(blocks.Styled("emphasis", (remark,)) for remark in remarks),
    ]
    issuer_cell, title_cell = _build_paragraphs(issuer_lines), _build_paragraphs(title_lines)
    issuer_ems, title_ems = _measure_ems(issuer_cell), _measure_ems(title_cell)
    issuer_share = min(max(issuer_ems / (issuer_ems + title_ems), 0.4), 0.6)
    logo = front_matter.logo
    columns = [
        (_LOGO_WIDTH, (blocks.Figure(logo, translate.format_plain("exams.logo")),) if logo else ()),
        (issuer_share, issuer_cell),
        (1 - issuer_share, title_cell),
    ]
    widths, cells = zip(*((width, cell) for width, cell in columns if cell), strict=True)
    return blocks.Grid(
        (cells,), tuple(width / sum(widths) for width in widths), "c" * len(cells), (), False
    )


def build_student_fields(translate: Translator, student: Student, version: str = "") -> blocks.Grid:
    """Build the row with the name and the number of `student`, or room for them, and `version`."""
    widths = (0.5, 0.32, 0.18) if version else (0.6, 0.4)
    cells = [
        _pad_with_dots(translate("exams.student_name", name=student.name), student.name, widths[0]),
        _pad_with_dots(
            translate("exams.student_number", number=student.number), student.number, widths[1]
        ),
        *([(blocks.make_strong(translate("exams.version", code=version)),)] if version else []),
    ]
    row = tuple((blocks.Paragraph(cell),) for cell in cells)
    return blocks.Grid((row,), widths, "llc"[: len(cells)])


def _pad_with_dots(field: blocks.Line, value: str, width: float) -> blocks.Line:
    """Return `field`, with a dotted line up to `width` of the page if its `value` is empty."""
    available_ems = (
        width * page_layout.WIDTH - 2 * page_layout.CELL_PADDING
    ) / page_layout.FONT_SIZE
    dot_count = int(available_ems - estimate_text_width(blocks.format_plain_text(field), 1))
    return field if value else (*field, "…" * dot_count)


def _format_duration(duration: str, translate: Translator) -> blocks.Line:
    """Format the time allowed. A `duration` without a unit is in minutes."""
    text = translate("exams.minutes", count=int(duration)) if duration.isdecimal() else duration
    return translate("exams.duration", duration=text)


def _measure_ems(paragraphs: Sequence[blocks.Paragraph]) -> float:
    texts = (blocks.format_plain_text(paragraph.content) for paragraph in paragraphs)
    return max((estimate_text_width(text, 1) for text in texts), default=0)


def _build_paragraphs(lines: Sequence[object]) -> tuple[blocks.Paragraph, ...]:
    return tuple(blocks.Paragraph(blocks.build_line(line)) for line in lines if line)

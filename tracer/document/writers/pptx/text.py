"""DrawingML for text. PowerPoint requires elements in the order that the schema defines."""

from collections.abc import Callable, Iterable, Sequence
from html import escape

from tracer.document.figures.drawing import PALETTE, Tone
from tracer.document.slides.frames import MARKER_WIDTH, TextParagraph
from tracer.document.slides.spans import HARD_BREAK, Span, Spans, merge_spans

EMU_PER_POINT = 12700
_BASELINES = {"sub": ' baseline="-25000"', "super": ' baseline="30000"', "": ""}
_CODE_FONT = "Courier New"
_MAX_LIST_NUMBER = 32767
# Directly on the slide, these tones follow the theme, which may have a dark background.
_THEME_COLORS: dict[Tone, str] = {
    "ink": '<a:schemeClr val="tx1"/>',
    "quiet": '<a:schemeClr val="tx1"><a:alpha val="72000"/></a:schemeClr>',
    "accent": '<a:schemeClr val="accent1"/>',
}


def format_fill(color: str) -> str:
    return f'<a:solidFill><a:srgbClr val="{color[1:].upper()}"/></a:solidFill>'


def format_tone_fill(tone: Tone, has_background: bool) -> str:
    """Return the fill of text or a line in `tone`. `has_background` is true over a fixed colour."""
    if tone in _THEME_COLORS and not has_background:
        return f"<a:solidFill>{_THEME_COLORS[tone]}</a:solidFill>"
    return format_fill(PALETTE[tone][0])


def format_body_properties(anchor: str = "t", wrap: str = "square") -> str:
    return (
        f'<a:bodyPr wrap="{wrap}" lIns="0" tIns="0" rIns="0" bIns="0" anchor="{anchor}">'
        "<a:noAutofit/></a:bodyPr>"
    )


class TextFormatter:
    """A formatter for one slide, on which one layout point is `scale` points."""

    def __init__(
        self, scale: float, language: str, cell_font: str, add_link: Callable[[str], str]
    ) -> None:
        self._cell_font = cell_font
        self.scale, self._language, self._add_link = scale, language, add_link

    def convert_to_emu(self, length: float) -> int:
        return round(length * self.scale * EMU_PER_POINT)

    def format_size(self, font_size: float) -> str:
        """Return the language and size attributes of a run."""
        return f'lang="{self._language}" sz="{max(100, round(font_size * self.scale * 100))}"'

    def format_paragraphs(self, paragraphs: Iterable[TextParagraph], has_background: bool) -> str:
        parts = []
        previous: TextParagraph | None = None
        start = 1
        for paragraph in paragraphs:
            marker = paragraph.marker
            if isinstance(marker, int):
                # PowerPoint counts on from `startAt` while adjacent paragraphs share it.
                is_next = previous and (previous.marker, previous.indent) == (
                    marker - 1,
                    paragraph.indent,
                )
                start = start if is_next else min(max(marker, 1), _MAX_LIST_NUMBER)
                bullet = (
                    '<a:buFont typeface="+mn-lt"/>'
                    f'<a:buAutoNum type="arabicPeriod" startAt="{start}"/>'
                )
            else:
                bullet = (
                    f'<a:buFont typeface="Arial"/><a:buChar char="{marker}"/>'
                    if marker
                    else "<a:buNone/>"
                )
            hanging = (
                min(MARKER_WIDTH * paragraph.font_size, paragraph.indent) if marker != "" else 0
            )
            space_before = round(paragraph.space_before * self.scale * 100)
            parts.append(
                f'<a:p><a:pPr marL="{self.convert_to_emu(paragraph.indent)}" '
                f'indent="{-self.convert_to_emu(hanging)}" algn="l">'
                '<a:lnSpc><a:spcPct val="100000"/></a:lnSpc>'
                f'<a:spcBef><a:spcPts val="{space_before}"/></a:spcBef>'
                f'<a:spcAft><a:spcPts val="0"/></a:spcAft>{bullet}</a:pPr>'
                f"{self._format_lines(paragraph.lines, paragraph.font_size, has_background)}</a:p>"
            )
            previous = paragraph
        return "".join(parts)

    def format_title(self, paragraphs: Sequence[TextParagraph]) -> str:
        """Return `paragraphs` as the lines of one paragraph, which the slide master positions."""
        lines = (self._format_runs(part.lines, part.font_size, False) for part in paragraphs)
        return (
            f"<a:p>{self._format_run(HARD_BREAK, paragraphs[0].font_size, False).join(lines)}</a:p>"
        )

    def format_cell_lines(
        self, lines: Sequence[Spans], font_size: float, has_background: bool
    ) -> str:
        """Return the content of a paragraph in a table or a figure."""
        return self._format_lines(lines, font_size, has_background, self._cell_font)

    def _format_lines(
        self, lines: Sequence[Spans], font_size: float, has_background: bool, font: str = ""
    ) -> str:
        """Return the content of a paragraph. PowerPoint wraps it again, so that it is editable."""
        runs = self._format_runs(lines, font_size, has_background, font)
        return f"{runs}<a:endParaRPr {self.format_size(font_size)}/>"

    def _format_runs(
        self, lines: Sequence[Spans], font_size: float, has_background: bool, font: str = ""
    ) -> str:
        spans = merge_spans(span for line in lines for span in line)
        if spans[-1:] == (HARD_BREAK,) and lines[-1]:  # The next line is on the next slide.
            spans = spans[:-1]
        return "".join(self._format_run(span, font_size, has_background, font) for span in spans)

    def _format_run(
        self, span: Span, font_size: float, has_background: bool, font: str = ""
    ) -> str:
        if span == HARD_BREAK:
            return f"<a:br><a:rPr {self.format_size(font_size)}/></a:br>"
        style = span.style
        attributes = (
            f'{self.format_size(font_size)} b="{style.is_bold:d}" cap="none"'
            + ' i="1"' * style.is_italic
            + ' strike="sngStrike"' * style.is_struck
            + _BASELINES[style.script]
        )
        font = _CODE_FONT if style.is_code else font
        is_coloured = style.tone or has_background
        children = (
            (format_tone_fill(style.tone or "ink", has_background) if is_coloured else "")
            + (f'<a:latin typeface="{font}"/>' if font else "")
            + (f'<a:hlinkClick r:id="{self._add_link(style.url)}"/>' if style.url else "")
        )
        return f"<a:r><a:rPr {attributes}>{children}</a:rPr><a:t>{escape(span.text)}</a:t></a:r>"

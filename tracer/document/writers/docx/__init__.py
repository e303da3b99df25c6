"""The Word writer, with editable equations and named styles that a lecturer can modify."""

from tracer.document import page_layout
from tracer.document.blocks import Document, Paragraph
from tracer.document.office import read_template
from tracer.document.writers.docx.body import format_body
from tracer.document.writers.docx.package import Package
lazy from tracer.document.writers.docx.template import WordTemplate


def write_docx(document: Document) -> bytes:
    template = read_template(document.templates, "docx")
    package, word_template = Package(), WordTemplate(template) if template else None
    text_width = word_template.text_width if word_template else page_layout.WIDTH
    content = package.build_archive(document, format_body(document, package, text_width))
    return word_template.fill_body(content) if word_template else content


def write_lines(text: str, lang: str) -> bytes:
    """Return a Word file in `lang` with one paragraph per line of `text`, for answer sheets."""
    return write_docx(Document("", lang, tuple(Paragraph((line,)) for line in text.splitlines())))

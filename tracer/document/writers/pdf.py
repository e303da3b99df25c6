"""The PDF writer: A4 pages with page numbers and bookmarks."""

from tracer.document.blocks import Document
from tracer.document.writers.pdf_blocks import LayoutArea, TypstBuilder
from tracer.document.writers.pdf_text import format_text, join_code

# The text area of templates/pages/paper.typ, minus the height of a title and a heading.
_PAGE_AREA = LayoutArea(width=483 / 11, height=600 / 11)


def write_pdf(document: Document) -> bytes:
    builder = TypstBuilder(document)
    body = builder.format_blocks((*document.letterhead, *document.blocks), _PAGE_AREA)
    if document.footer:
        body = join_code([f"footer-prefix.update({format_text(f'{document.footer} · ')})", body])
    return builder.compile_pdf("paper", "untitled-paper" if document.letterhead else "paper", body)

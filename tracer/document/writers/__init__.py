"""The registry of output formats. A writer's module is imported when it is first used."""

from collections.abc import Callable

lazy from tracer.document.blocks import Document
lazy from tracer.document.writers.docx import write_docx
lazy from tracer.document.writers.html import write_html
lazy from tracer.document.writers.md import write_markdown
lazy from tracer.document.writers.pdf import write_pdf
lazy from tracer.document.writers.png import write_png
lazy from tracer.document.writers.pptx import write_pptx
lazy from tracer.document.writers.slides import write_slides
lazy from tracer.document.writers.svg import write_svg
lazy from tracer.document.writers.tex import write_latex
lazy from tracer.document.writers.text import write_text

# Format name: (file extensions, loader of the writer). The lambda defers the lazy import.
_FORMATS: dict[str, tuple[tuple[str, ...], Callable[[], Callable[[Document], str | bytes]]]] = {
    "text": ((".txt",), lambda: write_text),
    "md": ((".md", ".markdown"), lambda: write_markdown),
    "html": ((".html", ".htm"), lambda: write_html),
    "pdf": ((".pdf",), lambda: write_pdf),
    "docx": ((".docx",), lambda: write_docx),
    "tex": ((".tex",), lambda: write_latex),
    "slides": ((".slides.pdf",), lambda: write_slides),
    "pptx": ((".pptx",), lambda: write_pptx),
    "svg": ((".svg",), lambda: write_svg),
    "png": ((".png",), lambda: write_png),
}
FORMAT_EXTENSIONS = {name: extensions for name, (extensions, _) in _FORMATS.items()}
"""The file extensions that select each format. The first is the default for new files."""


def write_document(document: Document, format: str) -> str | bytes:
    """Return `document` in `format`, which must be a key of `FORMAT_EXTENSIONS`."""
    _, load_writer = _FORMATS[format]
    return load_writer()(document)

"""Joining the papers of a set into one PDF file for printing."""

import io
import threading
from collections.abc import Sequence
from contextlib import closing

from pypdfium2 import PdfDocument

_PDFIUM_LOCK = threading.Lock()  # PDFium is not thread-safe, even across documents.


def join_pdfs(papers: Sequence[bytes]) -> bytes:
    """Return the PDF files `papers` as one.

    Unless all have one page, blank pages make each start on a new sheet in two-sided printing.
    """
    output = io.BytesIO()
    with _PDFIUM_LOCK, closing(PdfDocument.new()) as joined:
        end_indices = []
        for paper in papers:
            with closing(PdfDocument(paper)) as document:
                joined.import_pages(document)
            end_indices.append(len(joined))
        if len(joined) > len(papers):
            blank_count = 0
            for end_index in end_indices:
                if (index := end_index + blank_count) % 2:
                    joined.new_page(*joined.get_page_size(index - 1), index=index).close()
                    blank_count += 1
        joined.save(output)
    return output.getvalue()

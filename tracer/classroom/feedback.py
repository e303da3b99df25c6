"""Feedback files: one report for each student who handed something in."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence

from tracer import limits
from tracer.classroom.class_marker import Progress
from tracer.classroom.results import StudentResult
from tracer.classroom.student_report import ResultFormatter
from tracer.document.writers import FORMAT_EXTENSIONS, write_document
from tracer.errors import TracerError, strip_accents

_MAX_STEM_LENGTH = 80


def generate_feedback(
    results: Sequence[StudentResult],
    formatter: ResultFormatter,
    format: str,
    progress: Progress | None = None,
) -> Iterator[tuple[str, bytes]]:
    """Yield the file name and the content in `format` of each student's report, one at a time."""
    results = [result for result in results if result.paths]
    used_stems: set[str] = set()
    for index, result in enumerate(results, 1):
        limits.report_progress()
        document, file_format = formatter.build_document(result, has_remarks=False), format
        try:
            content = write_document(document, format)
        except TracerError as error:  # Such as a character that no installed font has.
            content, file_format = write_document(document, "html"), "html"
            if warn := limits.get_limits().on_warning:
                warn(TracerError("classroom.html_feedback", name=result.name, error=error))
        stem = _build_stem(result)
        stem += f"-{index}" if stem.casefold() in used_stems else ""
        used_stems.add(stem.casefold())
        name = f"{stem}.feedback{FORMAT_EXTENSIONS[file_format][0]}"
        yield name, content.encode(errors="replace") if isinstance(content, str) else content
        if progress:
            progress(index, len(results))


def build_zip(contents: Iterable[tuple[str, bytes]]) -> bytes:
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        for name, content in contents:
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return output.getvalue()


def _build_stem(result: StudentResult) -> str:
    """Return a file name for `result` that is valid on any file system.

    Moodle's feedback upload finds the participant from the prefix NAME_ID_assignsubmission_file_.
    """
    words = re.findall("[a-z0-9]+", strip_accents(result.name))
    stem = "-".join(
        word.upper() if word.isalnum() and not word.isalpha() else word.title() for word in words
    )
    stem = stem[:_MAX_STEM_LENGTH] or "report"
    if (sender := result.submission.sender) and sender.platform == "moodle":
        name, _, participant_id = sender.account.rpartition("_")
        name = re.sub(r'[\x00-\x1f\\/:*?"<>|]', "", name).lstrip(".~ ")[:40]
        return f"{name}_{participant_id}_assignsubmission_file_{stem}"
    return stem

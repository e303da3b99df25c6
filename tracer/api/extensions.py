"""Validation of file extensions, so that no file is written under a misleading name."""

import os
from collections.abc import Mapping, Sequence

from tracer import files
from tracer.errors import TracerError, find_closest_match

_STRICT_EXTENSIONS = {
    ".pdf", ".docx", ".doc", ".docm", ".dotx", ".odt", ".rtf", ".pages", ".epub", ".xps", ".ps",
    ".dvi", ".ipynb", ".ppt", ".pptx", ".pptm", ".pps", ".ppsx", ".odp",
    ".xls", ".xlsx", ".xlsm", ".xlsb", ".ods", ".numbers", ".parquet", ".sqlite",
    ".png", ".jpg", ".jpeg", ".gif", ".bmp", ".tif", ".tiff", ".webp", ".avif", ".heic", ".eps",
    ".emf", ".wmf", ".odg", ".mp4", ".zip", ".rar", ".7z", ".tar", ".gz", ".tgz",
}  # fmt: skip
"""Extensions of files that open only if their content is in that format."""
_TEXT_EXTENSIONS = {
    ".csv", ".tsv", ".arff", ".json", ".jsonl", ".xml", ".yaml", ".yml", ".toml", ".dot", ".gv",
    ".html", ".htm", ".xhtml", ".md", ".markdown", ".rst", ".adoc", ".typ", ".tex", ".svg",
}  # fmt: skip
"""Extensions of text formats. An explicit `format` may write other text under them."""


def get_extension(path: files.Path | None) -> str:
    """Return the lower-case extension of `path`. Windows ignores trailing dots and spaces."""
    return os.path.splitext(os.fspath(path or "").rstrip(". "))[1].lower()


def require_supported_extension(
    path: files.Path | None, formats: Mapping[str, Sequence[str]], format: str | None = None
) -> None:
    """Raise `TracerError` if the extension of `path` implies a format that won't be written.

    That is a known format missing from `formats`, or one other than `format`. An explicit `format`
    may use any text extension.
    """
    extension = get_extension(path)
    if extension not in _STRICT_EXTENSIONS and (format or extension not in _TEXT_EXTENSIONS):
        return
    matching_formats = [
        name
        for name, extensions in formats.items()
        if any(suffix.endswith(extension) for suffix in extensions)
    ]
    if not matching_formats:
        supported = [extensions[0] for extensions in formats.values()]
        closest_match = find_closest_match(extension, supported, min_similarity=0.8)
        raise TracerError(
            "errors.unsupported_extension", path=str(path), near=closest_match, among=supported
        )
    is_word_key = extension == ".docx" and format in ("blank", "answers")
    if format and format not in matching_formats and not is_word_key:
        raise TracerError("errors.extension_mismatch", path=str(path), format=format)


def require_report_name(path: files.Path | None) -> None:
    """Raise `TracerError` if the `report` option's `path` has the extension of another format."""
    if get_extension(path) in (_STRICT_EXTENSIONS | _TEXT_EXTENSIONS) - {".csv", ".xlsx"}:
        raise TracerError("errors.report_extension", path=str(path))


def require_directory_name(path: files.Path) -> None:
    """Raise `TracerError` if `path` has a known file extension and is not an existing directory."""
    if get_extension(path) in _STRICT_EXTENSIONS | _TEXT_EXTENSIONS and not os.path.isdir(path):
        raise TracerError("errors.directory_extension", path=str(path))

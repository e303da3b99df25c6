"""What the Word and PowerPoint writers share: ZIP packages, and users' templates."""

import os
from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import contextmanager
from io import BytesIO
from typing import NamedTuple
from urllib.parse import quote
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from tracer import files
from tracer.errors import TracerError

LANGUAGE_TAGS = {"en": "en-GB", "vi": "vi-VN"}
_MAX_TEMPLATE_BYTES, _MAX_EXPANDED_BYTES = 50_000_000, 200_000_000
_TEMPLATE_FORMATS = {".pptx": "pptx", ".potx": "pptx", ".docx": "docx", ".dotx": "docx"}
_CONTENT_TYPES = "[Content_Types].xml"
# Format: the content type of the main part in a document, and in a .dotx or .potx file.
_MAIN_TYPES = {
    "docx": (b"wordprocessingml.document.main+xml", b"wordprocessingml.template.main+xml"),
    "pptx": (b"presentationml.presentation.main+xml", b"presentationml.template.main+xml"),
}


class Template(NamedTuple):
    """A Word or PowerPoint file whose styles and masters a document uses."""

    path: str
    parts: dict[str, bytes]


def get_template_format(path: str) -> str:
    """Return the format that the template at `path` applies to, by its extension."""
    if format := _TEMPLATE_FORMATS.get(os.path.splitext(path)[1].lower()):
        return format
    raise TracerError("pages.template_extension", path=path)


def require_applicable_template(paths: Sequence[str], formats: Container[object]) -> None:
    """Raise `TracerError` if none of the templates `paths` applies to one of `formats`."""
    template_formats = list(map(get_template_format, paths))
    if paths and not any(format in formats for format in template_formats):
        raise TracerError("pages.template_mismatch", path=paths[-1], format=template_formats[-1])


def read_template(paths: Sequence[str], format: str) -> Template | None:
    """Read the last of the templates `paths` that applies to `format`, if there is one."""
    matching_paths = [path for path in paths if get_template_format(path) == format]
    if not matching_paths:
        return None
    path = matching_paths[-1]
    template = Template(path, {})
    content = files.read_bytes(path, _MAX_TEMPLATE_BYTES)
    with report_damage(template), ZipFile(BytesIO(content)) as archive:
        entries = archive.infolist()
        expanded_size = sum(entry.file_size for entry in entries)
        files.require_max_size(template.path, expanded_size, _MAX_EXPANDED_BYTES)
        for entry in entries:
            with archive.open(entry) as file:
                template.parts[entry.filename] = file.read(entry.file_size)
        document_type, template_type = _MAIN_TYPES[format]
        content_types = template.parts[_CONTENT_TYPES].replace(template_type, document_type)
        if document_type not in content_types:
            raise ValueError(f"the package is not {format}")
        template.parts[_CONTENT_TYPES] = content_types
    return template


@contextmanager
def report_damage(template: Template) -> Iterator[None]:
    """Convert an error in parsing `template` to a `TracerError` that names it."""
    try:
        yield
    except TracerError:
        raise
    except (
        Exception
    ) as error:  # The errors of zipfile, lxml and the Office libraries share no base.
        raise TracerError("pages.template_damaged", path=template.path) from error


def build_archive(parts: Mapping[str, bytes]) -> bytes:
    """Return a ZIP file of `parts`. The same parts give the same bytes."""
    content = BytesIO()
    with ZipFile(content, "w") as archive:
        for path, part in parts.items():
            entry = ZipInfo(path)  # The default date, 1980, is reproducible.
            entry.create_system = 0
            is_compressed = path.endswith((".png", ".jpeg", ".jpg"))
            archive.writestr(entry, part, ZIP_STORED if is_compressed else ZIP_DEFLATED)
    return content.getvalue()


def quote_url(url: str) -> str:
    return quote(url, safe="%/:?#@!$&()*+,;=")

"""The base class of solutions, reports and lessons: rendering, saving and notebook display."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar
lazy import json

import msgspec

from tracer import files
from tracer.api.extensions import require_supported_extension
from tracer.document import writers
from tracer.errors import TracerError, build_unknown_name_error, find_closest_match
lazy from tracer.document.blocks import Document
lazy from tracer.document.office import require_applicable_template
lazy from tracer.document.writers import html
lazy from tracer.document.writers.docx import write_lines


class Renderable:
    extra_formats: ClassVar[dict[str, tuple[str, ...]]] = {}
    """Formats that are not written from the Document, with the extensions that imply them."""
    inputs: Sequence[files.Path] = ()
    """The paths of the input files, which `save` refuses to overwrite."""

    def document(self, **display: Any) -> Document:
        raise NotImplementedError

    def render_extra_format(self, format: str, **display: Any) -> str | bytes:
        raise NotImplementedError

    def render(self, format: str = "text", **display: Any) -> str | bytes:
        """Return the content in `format`.

        The `display` options override those given when this object was created.
        """
        return self._render_with_templates(format, display)[0]

    def _render_with_templates(
        self, format: str, display: Mapping[str, Any]
    ) -> tuple[str | bytes, Sequence[str]]:
        """Return the content in `format`, and the paths of the templates that were given."""
        if self.resolve_format(None, format) in self.extra_formats:
            return self.render_extra_format(format, **display), ()
        document = self.document(**display)
        if display.get("template"):
            require_applicable_template(document.templates, [format])
        return writers.write_document(document, format), document.templates

    def save(self, path: files.Path, format: str | None = None, **display: Any) -> None:
        """Write a file at `path`, in `format` or else in the format that its extension implies."""
        content, templates = self._render_with_templates(self.resolve_format(path, format), display)
        if format in ("blank", "answers") and os.fspath(path).lower().endswith(".docx"):
            content = write_lines(str(content), self.document(**display).lang)
        elif isinstance(content, str) and self.resolve_format(path, format) == "csv":
            content = content.encode("utf-8-sig")  # Excel needs the byte order mark to read UTF-8.
        wording = [display["wording"]] if display.get("wording") else []
        files.write_file(path, content, [*self.inputs, *wording, *templates])

    @classmethod
    def resolve_format(cls, path: files.Path | None, format: str | None) -> str:
        formats = {**writers.FORMAT_EXTENSIONS, **cls.extra_formats}
        if format is not None and format not in formats:
            raise build_unknown_name_error("errors.bad_choice", format, formats, option="--format")
        require_supported_extension(path, formats, format)
        if format is not None:
            return format
        name = os.fspath(path or "").lower().rstrip(". ")
        # The longest extension wins: key.answers.txt is an answer key, and key.txt is text.
        matches = [
            (len(suffix), format_name)
            for format_name, suffixes in formats.items()
            for suffix in suffixes
            if name.endswith(suffix)
        ]
        extension, valid_suffixes = (
            os.path.splitext(name)[1],
            [suffix for suffixes in formats.values() for suffix in suffixes],
        )
        if not matches and (
            closest_match := find_closest_match(extension, valid_suffixes, min_similarity=0.75)
        ):
            raise TracerError("errors.unknown_ending", word=extension, near=closest_match)
        return max(matches)[1] if matches else "text"

    def __str__(self) -> str:
        return str(self.render())

    def _repr_html_(self) -> str:
        return html.write_fragment(self.document())


def format_json(data: object) -> str:
    text = json.dumps(msgspec.to_builtins(data), ensure_ascii=False, indent=2)
    return text.encode(errors="backslashreplace").decode() + "\n"

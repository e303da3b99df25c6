"""The format of requests and replies.

A body is one line of JSON. If it has a `files` list, those files' contents follow the line in
order. Unlike a multipart form, this needs no parsing, and a browser builds it without copying.
"""

from collections.abc import Mapping
from typing import IO, Annotated, Any, Literal

import flask
import msgspec
from flask import Response, request
from msgspec import Meta, Struct

from tracer.errors import TracerError
from tracer.readers.sources import Upload
from tracer.web import limits
from tracer.web.problem import Problem

Field = Literal["papers", "set", "roster", "attachments"]
Uploads = Mapping[Field, list[Upload]]


class FileEntry(Struct, frozen=True):
    field: Field
    path: Annotated[str, Meta(min_length=1, max_length=1000)]
    size: Annotated[int, Meta(ge=0, le=limits.MAX_UPLOAD_BYTES)]


class FileIndex(Struct, frozen=True):
    files: list[FileEntry] = []

    def read_uploads(self, stream: IO[bytes]) -> Uploads:
        """Return the files in `stream` by field, or raise `TracerError` if it is truncated."""
        uploads: dict[Field, list[Upload]] = {}
        for entry in self.files:
            if len(content := stream.read(entry.size)) < entry.size:
                raise TracerError("web.bad_request")
            uploads.setdefault(entry.field, []).append(Upload(entry.path, content))
        return uploads


class Reply(Struct, frozen=True):
    """A response that a worker process can send to the server."""

    content: bytes
    mimetype: str = "application/octet-stream"
    status: int = 200
    extension: str = ""
    """The file name extension of a download, such as `.slides.pdf`."""

    def build_response(self) -> Response:
        disposition = f'attachment; filename="tracer{self.extension}"'
        headers = {"Content-Disposition": disposition} if self.extension else {}
        return Response(self.content, self.status, headers, self.mimetype)


def build_json_reply(data: object, status: int = 200) -> Reply:
    return Reply(msgspec.json.encode(data), "application/json", status)


def build_file_reply(content: str | bytes, extension: str) -> Reply:
    return Reply(content.encode() if isinstance(content, str) else content, extension=extension)


def build_files_reply(data: Mapping[str, Any], uploads: list[Upload]) -> Reply:
    """Return a reply whose JSON line is `data` with the index of `uploads`, which follow it."""
    index = [{"path": upload.name, "size": len(upload.content)} for upload in uploads]
    line = msgspec.json.encode({**data, "files": index})
    return Reply(b"".join([line, b"\n", *(upload.content for upload in uploads)]))


def get_language() -> str:
    preferred_languages = [
        request.args.get("lang"),
        *(tag[:2].lower() for tag, _ in request.accept_languages),
    ]
    return next((lang for lang in preferred_languages if lang in ("en", "vi")), "en")


def decode_body[Body](body_type: type[Body]) -> Body:
    """Return the request's JSON as `body_type`, for a route that takes no files."""
    request.max_content_length = limits.MAX_JSON_BYTES
    return decode_json(request.get_data(), body_type)


def decode_json[Body](content: bytes, body_type: type[Body]) -> Body:
    try:
        body = msgspec.json.decode(content, type=body_type)
    except msgspec.MsgspecError, UnicodeDecodeError, RecursionError:
        raise TracerError("web.bad_request") from None
    if isinstance(problem := getattr(body, "problem", body), Problem):
        flask.g.problem = problem  # The error handler numbers rows by its layout.
    return body

"""Lessons and exams. Each is built in an empty directory that holds only its uploads."""

import os
import re
from typing import Literal

import flask
from flask import Response

from tracer import files
from tracer.api.build import Handout, build_exam
from tracer.document.writers import FORMAT_EXTENSIONS, html
from tracer.errors import TracerError
from tracer.lesson.exam_reader import is_exam
from tracer.lesson.front_matter import read_front_matter
from tracer.lesson.source import LessonSource, list_bundled_lessons
from tracer.web.protocol import Reply, Uploads, build_file_reply, build_json_reply, get_language
from tracer.web.routes.downloads import SetRequest
from tracer.web.workers import CLASS_JOBS, DOCUMENT_JOBS

routes = flask.Blueprint("lessons", __name__)


class LessonRequest(SetRequest, frozen=True, kw_only=True):
    name: str
    """The file name that errors cite."""
    text: str
    edition: Literal["student", "teacher"] = "student"


@routes.get("/lessons/<name>")
def get_bundled_lesson(name: str) -> Response:
    lang = get_language()
    if not (path := list_bundled_lessons(lang).get(name)):
        flask.abort(404)
    return build_json_reply({"text": LessonSource(path, lang).text}).build_response()


@routes.post("/lesson/preview")
def preview_lesson() -> Response:
    return DOCUMENT_JOBS.run_job(_preview_lesson, LessonRequest)


@routes.post("/lesson/download")
def download_lesson() -> Response:
    return DOCUMENT_JOBS.run_job(_render_lesson, LessonRequest)


@routes.post("/lesson/versions")
def download_versions() -> Response:
    return CLASS_JOBS.run_job(_build_versions, LessonRequest)


def _preview_lesson(body: LessonRequest, uploads: Uploads, lang: str) -> Reply:
    handout, has_versions = _build_handout(body, uploads, lang)
    return build_json_reply({"html": html.article(handout.document()), "isExam": has_versions})


def _render_lesson(body: LessonRequest, uploads: Uploads, lang: str) -> Reply:
    content = _build_handout(body, uploads, lang)[0].render(body.format)
    return build_file_reply(content, FORMAT_EXTENSIONS[body.format][0])


def _build_versions(body: LessonRequest, uploads: Uploads, lang: str) -> Reply:
    roster = body.find_roster(uploads)
    path, count = _write_lesson(body, uploads), None if roster else body.count
    return body.build_zip_reply(build_exam(path, count, roster, body.seed, defaults={"lang": lang}))


def _build_handout(body: LessonRequest, uploads: Uploads, lang: str) -> tuple[Handout, bool]:
    """Return the lesson's edition, and whether it is an exam. `lang` is its default language."""
    path = _write_lesson(body, uploads)
    source = LessonSource(path, lang)
    has_versions = is_exam(source, read_front_matter(source))
    raw_options = {"edition": body.edition} | ({"seed": body.seed} if has_versions else {})
    return Handout(path, raw_options, {"lang": lang}), has_versions


def _write_lesson(body: LessonRequest, uploads: Uploads) -> str:
    """Write the lesson and its attachments into the current directory, and return its name.

    A browser gives a file's name without its directory. So `logo.png` is also written as
    `images/logo.png` if the lesson names that path, and no other path with that file name.
    """
    cited_paths = set(re.findall(r"(?<![\w./-])(?:\./)?((?:[\w-]+/)*[\w.-]*\w)", body.text))
    contents = {upload.name: upload.content for upload in uploads.get("attachments", ())}
    for name, content in contents.items():
        _write_upload(name, content)
        matching_paths = [path for path in cited_paths if f"/{path}".endswith(f"/{name}")]
        if len(matching_paths) == 1 and matching_paths[0] not in contents:
            _write_upload(matching_paths[0], content)
    name = f"{os.path.basename(body.name).removesuffix('.md')}.md"
    _write_upload(name, body.text.encode())
    return name


def _write_upload(name: str, content: bytes) -> None:
    path = files.resolve_inside(os.path.realpath(os.curdir), name)
    try:
        if path is None:
            raise FileNotFoundError(name)
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(path, "wb") as file:
            file.write(content)
    except OSError:  # Its message would name the server's directory.
        raise TracerError("web_lessons.bad_file_name", name=name) from None

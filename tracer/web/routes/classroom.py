"""Marking a class. The page sends the papers and the teacher's decisions with every request."""

import posixpath
from typing import Any, Literal

import flask
from flask import Response
from msgspec import Struct

from tracer.api.check import check
from tracer.api.check_class import ClassReport
from tracer.api.check_set import check_set
from tracer.classroom.archives import FileLister, ListedFile
from tracer.classroom.feedback import build_zip
from tracer.errors import TracerError
from tracer.generation import manifest
from tracer.readers.sources import Upload
from tracer.web import limits
from tracer.web.errors import format_error
from tracer.web.problem import Problem
from tracer.web.protocol import (
    FileIndex,
    Reply,
    Uploads,
    build_file_reply,
    build_files_reply,
    build_json_reply,
)
from tracer.web.workers import CLASS_JOBS, DOCUMENT_JOBS

_MARKING_FILE_SUFFIXES = (manifest.FILE, ".answers.txt", ".csv")
routes = flask.Blueprint("classroom", __name__)


class ClassRequest(Struct, frozen=True, rename="camel"):
    """The arguments of `check` for `problem`, or of `check_set` for the uploaded set."""

    problem: Problem | None = None
    points: dict[str, float] = {}
    ask: list[str] = []
    assignments: dict[str, str | None] = {}
    identities: dict[str, str | None] = {}
    versions: dict[str, str] = {}
    manual_points: dict[str, dict[str, float]] = {}
    only: list[str] | None = None
    output: Literal["marks", "xlsx", "csv", "feedback"] = "marks"
    feedback_format: str = "pdf"
    decimal_comma: bool = False


@routes.post("/unzip")
def unpack_archive() -> Response:
    return DOCUMENT_JOBS.run_job(_unpack_archive, FileIndex)


@routes.post("/class/set")
def open_set() -> Response:
    return DOCUMENT_JOBS.run_job(_reduce_set, FileIndex)


@routes.post("/class")
def mark_class() -> Response:
    return CLASS_JOBS.run_job(_build_output, ClassRequest)


def _unpack_archive(body: FileIndex, uploads: Uploads, lang: str) -> Reply:
    """Return the files in the uploaded zip, so that the page can store and show each of them.

    An unreadable file becomes an empty one, so that its student is not listed as absent.
    """
    members, warnings = [], []
    with FileLister() as lister:
        listed_files = lister.list_files(uploads.get("papers", ()))
        if len(listed_files) > limits.MAX_FILES:
            raise TracerError("web.too_many_papers", most=limits.MAX_FILES)
        for file in listed_files:
            try:
                members.append(Upload(file.path, file.read_content()))
            except TracerError as error:
                members.append(Upload(f"{file.path}.unreadable", b""))
                warnings.append(format_error(error, lang))
    is_set = len(_find_manifests(listed_files)) == 1 and any(
        ".questions." in file.path for file in listed_files
    )
    return build_files_reply({"warnings": warnings, "isSet": is_set}, members)


def _reduce_set(body: FileIndex, uploads: Uploads, lang: str) -> Reply:
    """Return the uploaded set's description, and a zip of only the files that marking reads."""
    if not (sources := uploads.get("set")):
        raise TracerError("web.bad_request")
    with FileLister() as lister:
        listed_files = lister.list_files(sources[:1])
        if len(manifests := _find_manifests(listed_files)) != 1:
            raise TracerError("web_class.zip_is_no_set", name=sources[0].name)
        set_manifest = manifest.decode_manifest(manifests[0].read_content(), sources[0].name)
        content = build_zip(
            (file.path, file.read_content())
            for file in listed_files
            if file.path.endswith(_MARKING_FILE_SUFFIXES)
        )
    description = {"title": set_manifest.title, "variantCount": len(set_manifest.variants)}
    return build_files_reply(description, [Upload("set.zip", content)])


def _find_manifests(listed_files: list[ListedFile]) -> list[ListedFile]:
    return [file for file in listed_files if posixpath.basename(file.path) == manifest.FILE]


def _build_output(body: ClassRequest, uploads: Uploads, lang: str) -> Reply:
    report, rejections = _mark_with_valid_decisions(body, uploads, lang)
    if body.output == "feedback":
        return build_file_reply(report.build_feedback_zip(body.feedback_format), ".zip")
    if body.output != "marks":
        return build_file_reply(report.render(body.output), f".{body.output}")
    data = report.data()
    for paper, student in zip(data["papers"], report.papers, strict=True):
        paper["remarks"] = [format_error(remark, lang) for remark in student.remarks]
        paper["isMisfit"] = any(task.misfit for task in student.tasks)
        for task_data, task in zip(paper.get("questions", [paper]), student.tasks, strict=False):
            steps = (step for marks in task.marks.values() for step in marks.steps)
            task_data["missingSteps"] = [
                step.text for step in steps if step.state in ("pending", "not attempted")
            ]
    return build_json_reply(data | {"rejections": rejections})


def _mark_with_valid_decisions(
    body: ClassRequest, uploads: Uploads, lang: str
) -> tuple[ClassReport, dict[str, str]]:
    """Return the class's report, and the error of each rejected assignment by its line's text.

    A decision about a student or a file that is no longer in the class is skipped. The page keeps
    it, and sends it under the student's new id.
    """
    decisions: dict[str, dict[str, Any]] = {
        name: dict(getattr(body, name))
        for name in ("assignments", "identities", "versions", "manual_points")
    }
    rejections: dict[str, str] = {}
    while True:
        try:
            return _mark_papers(body, uploads, lang, decisions), rejections
        except TracerError as error:
            text, word = error.arguments.get("text"), error.arguments.get("word")
            decision_count = sum(map(len, decisions.values()))
            if error.key == "marking.bad_assignment":
                del decisions["assignments"][str(text)]
                rejections[str(text)] = format_error(error, lang)
            elif error.key in ("classroom.unknown_student", "classroom.unknown_file"):
                for name in ("identities", "versions", "manual_points"):
                    decisions[name] = {
                        key: value
                        for key, value in decisions[name].items()
                        if key != word and (name != "identities" or value != word)
                    }
            if sum(map(len, decisions.values())) == decision_count:
                raise


def _mark_papers(
    body: ClassRequest, uploads: Uploads, lang: str, decisions: dict[str, dict[str, Any]]
) -> ClassReport:
    papers = uploads.get("papers", [])
    raw_options: dict[str, Any] = {
        **decisions,
        "students": next(iter(uploads.get("roster", ())), None),
        "points": body.points or None,
        "ask": body.ask,
        "only": body.only,
        "lang": lang,
        "detail": "full",
        "decimal_comma": body.decimal_comma,
    }
    if papers and "set" in uploads:
        return check_set(uploads["set"][0], *papers, **raw_options)
    if not (papers and (problem := body.problem)):
        raise TracerError("web.bad_request")
    raw_options = problem.build_options(lang) | raw_options
    report = check(problem.algorithm, problem.build_grid(), *papers, **raw_options)
    assert isinstance(report, ClassReport)
    return report

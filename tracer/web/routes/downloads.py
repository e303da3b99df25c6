"""Downloads of a solution, and of a set of variants."""

from typing import Any

import flask
from flask import Response
from msgspec import Struct

from tracer import limits
from tracer.api.solve import Solution
from tracer.classroom.feedback import build_zip
from tracer.document.writers import FORMAT_EXTENSIONS
from tracer.errors import TracerError
from tracer.generation.roster import read_roster
from tracer.readers.sources import Upload
from tracer.web.limits import MAX_VARIANTS
from tracer.web.problem import Problem
from tracer.web.protocol import Reply, Uploads, build_file_reply
from tracer.web.workers import CLASS_JOBS, DOCUMENT_JOBS
lazy from tracer.api.generate import ExerciseSet, generate
lazy from tracer.api.variant_set import VariantSet

routes = flask.Blueprint("downloads", __name__)


class DownloadRequest(Struct, frozen=True):
    problem: Problem
    format: str


class SetRequest(Struct, frozen=True, kw_only=True, rename="camel"):
    """The settings of a set of variants or of exam versions. A roster replaces `count`."""

    seed: int = 0
    count: int = 1
    format: str = "html"
    has_answer_sheet: bool = False

    def find_roster(self, uploads: Uploads) -> Upload | None:
        """Return the roster in `uploads`, if any. Raise `TracerError` if the set is too large."""
        roster = next(iter(uploads.get("roster", ())), None)
        if not 1 <= (len(read_roster(roster)) if roster else self.count) <= MAX_VARIANTS:
            raise TracerError("web.too_many_variants", most=MAX_VARIANTS)
        return roster

    def build_zip_reply(self, variant_set: VariantSet) -> Reply:
        contents = variant_set.build_files(
            self.format, lambda *_: limits.report_progress(), self.has_answer_sheet
        )
        return build_file_reply(build_zip(contents.items()), ".zip")


class VariantsRequest(SetRequest, frozen=True, kw_only=True):
    problem: Problem


@routes.post("/download")
def download_solution() -> Response:
    return DOCUMENT_JOBS.run_job(_render_solution, DownloadRequest)


@routes.post("/variants")
def download_variants() -> Response:
    return CLASS_JOBS.run_job(_build_variants, VariantsRequest)


def generate_set(problem: Problem, lang: str, **settings: Any) -> ExerciseSet:
    """Return variants of `problem` in `lang`. `settings` are further keywords of `generate`."""
    raw_options = problem.build_options(lang)
    for name in ("classify", "choose", "rows"):  # These apply to the source table only.
        raw_options.pop(name, None)
    raw_options |= {"objects": min(len(problem.objects), 3) or 1, **settings}
    return generate(problem.algorithm, problem.build_grid(), **raw_options)


def _render_solution(body: DownloadRequest, uploads: Uploads, lang: str) -> Reply:
    content = body.problem.solve(lang).render(body.format)
    extensions = {**FORMAT_EXTENSIONS, **Solution.extra_formats}[body.format]
    return build_file_reply(content, extensions[-1 if body.format in ("answers", "blank") else 0])


def _build_variants(body: VariantsRequest, uploads: Uploads, lang: str) -> Reply:
    roster = body.find_roster(uploads)
    size = {"students": roster} if roster else {"count": body.count}
    return body.build_zip_reply(generate_set(body.problem, lang, seed=body.seed, **size))

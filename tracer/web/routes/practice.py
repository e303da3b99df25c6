"""Practice: one answer at a time, a whole paper, and a new exercise."""

import flask
from flask import Response
from msgspec import Struct

from tracer.api.check import Marker
from tracer.document.writers import html
from tracer.evaluation.lookup import find_algorithm
from tracer.web import labels, limits
from tracer.web.practice.turns import PracticeRequest, process_request
from tracer.web.problem import Problem
from tracer.web.protocol import Reply, Uploads, build_json_reply, decode_body, get_language
from tracer.web.routes.downloads import generate_set
from tracer.web.workers import DOCUMENT_JOBS

routes = flask.Blueprint("practice", __name__)


class PaperRequest(Struct, frozen=True):
    """A paper to mark: the uploaded file if there is one, or else `text`."""

    problem: Problem
    text: str = ""
    name: str = ""
    hint: bool = False


class ExerciseRequest(Struct, frozen=True):
    problem: Problem
    seed: int


@routes.post("/practise")
def process_answer() -> Response:
    with limits.limit_request():
        reply = process_request(decode_body(PracticeRequest), get_language())
        return build_json_reply(reply).build_response()


@routes.post("/paper")
def mark_paper() -> Response:
    return DOCUMENT_JOBS.run_job(_mark_paper, PaperRequest)


@routes.post("/fresh")
def generate_exercise() -> Response:
    return DOCUMENT_JOBS.run_job(_generate_exercise, ExerciseRequest)


def _mark_paper(body: PaperRequest, uploads: Uploads, lang: str) -> Reply:
    problem = body.problem
    raw_options = problem.build_options(lang) | {"hint": body.hint, "detail": "full"}
    marker = Marker(problem.algorithm, problem.build_grid(), **raw_options)
    papers = uploads.get("papers")
    report = marker.mark(papers[0]) if papers else marker.mark_text(body.text, body.name)
    literal_text = "\n".join(line.text for line in report.lines)
    article = labels.replace_flags(html.article(report.document()), lang, literal_text)
    return build_json_reply({"html": article, "score": report.score})


def _generate_exercise(body: ExerciseRequest, uploads: Uploads, lang: str) -> Reply:
    problem = body.problem
    exercise_set = generate_set(problem, lang, seed=body.seed, **_get_size_options(problem))
    header, *rows = exercise_set.variants[0].rows
    objects = [dict(zip(header[:-1], row, strict=False)) for row in rows if row[-1] == "?"]
    training_rows = (row for row in rows if row[-1] != "?")
    return build_json_reply({"rows": [header, *training_rows], "objects": objects})


def _get_size_options(problem: Problem) -> dict[str, int]:
    """Return a `rows` option equal to the row count of `problem`, above a minimum; or {}.

    It applies to classifiers with numeric inputs on fewer than 8 rows, because each row adds a page
    to the solution of a neural network.
    """
    requirements = find_algorithm(problem.algorithm).requirements
    row_count = len(problem.find_layout().data_indices)
    is_short = (
        requirements.numbers == "always" and not requirements.numeric_target and row_count < 8
    )
    min_row_count = 6 if problem.algorithm == "knn" else 3  # Some rows must not be neighbours.
    return {"rows": max(row_count, min_row_count)} if is_short else {}

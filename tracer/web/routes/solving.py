"""Reading a table, and solving or evaluating on it. Each edit runs these, so they use no worker."""

import flask
from flask import Response, request

from tracer.document.writers import html
from tracer.errors import TracerError
from tracer.readers.sources import Upload
from tracer.web import errors, grids, labels, limits
from tracer.web.problem import OptionValues, Problem, describe_columns, parse_read_options
from tracer.web.protocol import build_json_reply, decode_body, decode_json, get_language

routes = flask.Blueprint("solving", __name__)


@routes.post("/read")
def read_upload() -> Response:
    if (file := request.files.get("table")) is None:
        raise TracerError("web.bad_request")
    with limits.limit_request():
        values = decode_json(request.form.get("reading", "{}").encode(), OptionValues)
        upload = Upload(file.filename or "table", file.read())
        return build_json_reply(
            grids.read_source(upload, parse_read_options(values))
        ).build_response()


@routes.post("/solve")
def solve_problem() -> Response:
    with limits.limit_request():
        problem, lang = decode_body(Problem), get_language()
        solution = problem.solve(lang)
        table = solution.log.header.table
        article = html.article(solution.document())
        reply = {
            "html": labels.replace_flags(article, lang, problem.join_cells()),
            "columns": None if table.transactions else describe_columns(table),
            "objectLabels": [instance.label for instance in table.objects],
            "remarks": errors.describe_diagnostics(table, lang),
            "layout": problem.find_layout(),
        }
        return build_json_reply(reply).build_response()

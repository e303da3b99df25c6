"""The application: its routes, error handlers and response headers."""

from contextlib import suppress

import flask
from flask import Flask, Response
from werkzeug.exceptions import HTTPException

from tracer import resources
from tracer.errors import TracerError
from tracer.web import limits
from tracer.web.errors import build_error_reply
from tracer.web.protocol import get_language
from tracer.web.routes import classroom, downloads, lessons, page, practice, solving

_SECURITY_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; style-src-attr 'unsafe-inline'; "
        "font-src data:; img-src data: blob:; connect-src 'self'; base-uri 'none'; "
        "form-action 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}


def create_app() -> Flask:
    app = Flask(__name__, static_folder=None, template_folder=f"{resources.TEMPLATE_DIRECTORY}/web")
    app.config.update(
        MAX_CONTENT_LENGTH=limits.MAX_FORM_BYTES, MAX_FORM_MEMORY_SIZE=limits.MAX_JSON_BYTES
    )
    app.jinja_env.policies["json.dumps_kwargs"] = {"sort_keys": False, "ensure_ascii": False}
    for module in (page, solving, practice, downloads, lessons, classroom):
        app.register_blueprint(module.routes)
    app.register_error_handler(TracerError, _handle_input_error)
    app.register_error_handler(HTTPException, _handle_http_error)
    app.after_request(_add_security_headers)
    return app


def _handle_input_error(error: TracerError) -> Response:
    layout = None
    if "problem" in flask.g:
        with suppress(TracerError), limits.limit_request():  # An invalid request has no layout.
            layout = flask.g.problem.find_layout()
    return build_error_reply(error, get_language(), layout).build_response()


def _handle_http_error(error: HTTPException) -> tuple[Response, int]:
    key = {413: "web.too_large", 500: "web.failed"}.get(error.code or 0, "web.bad_request")
    return build_error_reply(TracerError(key), get_language()).build_response(), error.code or 400


def _add_security_headers(response: Response) -> Response:
    response.headers.update(_SECURITY_HEADERS)
    return response

"""The page itself, its scripts and style sheets, and the bundled tables."""

from functools import cache

import flask
from flask import Response, request

from tracer import messages, options, resources
from tracer.api.examples import read_lesson_titles
from tracer.document.writers import html
from tracer.table.options import ReadOptions
from tracer.web import examples, forms, limits
from tracer.web.protocol import build_json_reply, get_language

_CATALOGUES = ("web", "web_lessons", "web_class")
routes = flask.Blueprint("page", __name__)


@routes.get("/")
def get_page() -> str:
    return _render_page(get_language())


@cache
def _render_page(lang: str) -> str:
    translations = {
        key + suffix: entry[lang + suffix]
        for name in _CATALOGUES
        for key, entry in messages.load_catalogue(name).items()
        for suffix in ("", "_one")
        if lang + suffix in entry
    }
    page_data = {
        "words": translations,
        "algorithms": forms.describe_algorithms(lang),
        "examples": examples.list_examples(lang),
        "starts": examples.list_initial_examples(lang),
        "lessons": read_lesson_titles(lang),
        "maxUploadBytes": limits.MAX_UPLOAD_BYTES,
        "repeatableReadingOptions": [
            option.name for option in options.list_option_specs(ReadOptions) if option.is_repeatable
        ],
    }
    return flask.render_template(
        "index.html",
        lang=lang,
        t=translations,
        page_data=page_data,
        modules=[name for name in _list_asset_names() if name.endswith(".js")],
        max_variants=limits.MAX_VARIANTS,
    )


@routes.get("/assets/<name>")
def get_asset(name: str) -> Response:
    """Return the bundled script or style sheet `name`, or abort with 404 for any other name."""
    if name in _list_asset_names():
        text = resources.read_template_text(f"web/{name}")
    elif name in ("document.css", "steps.js"):
        text = html.style() if name == "document.css" else html.script()
    else:
        flask.abort(404)
    response = Response(text, mimetype="text/css" if name.endswith(".css") else "text/javascript")
    response.add_etag()
    response.make_conditional(request)
    return response


@routes.get("/examples/<name>")
def get_example(name: str) -> Response:
    if name not in examples.get_example_paths():
        flask.abort(404)
    return build_json_reply(examples.read_example(name)).build_response()


@cache
def _list_asset_names() -> list[str]:
    directory = f"{resources.TEMPLATE_DIRECTORY}/web"
    return [
        f"{stem}{suffix}"
        for suffix in (".js", ".css")
        for stem in resources.list_bundled_files(directory, suffix)
    ]

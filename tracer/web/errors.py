"""Conversion of errors and diagnostics to JSON, with flags replaced by the page's controls."""

import re
from typing import Any

from tracer import messages, options
from tracer.errors import Alternative, TracerError
from tracer.table.model import Table
from tracer.web import labels
from tracer.web.grids import TABLE_NAME, Layout
from tracer.web.protocol import Reply, build_json_reply

_VERBATIM_CATALOGUES = ("lessons.", "exams.")
"""The catalogues whose errors quote a lesson's blocks, which are written with flags."""


def build_error_reply(error: TracerError, lang: str, layout: Layout | None = None) -> Reply:
    """Return the JSON reply for `error`: its message in `lang`, its location and alternatives.

    `layout`, if given, converts the file's row number to the page's.
    """
    arguments = error.arguments
    reply: dict[str, Any] = {"layout": layout} if layout else {}
    if arguments.get("path") == TABLE_NAME:
        arguments["path"] = TracerError("web.table")
        if layout and isinstance(row_number := arguments.get("row"), int):
            # A file's rows are numbered from its first line; the page numbers only the data rows.
            reply["rowIndex"] = row_number - 1
            arguments["row"] = sum(index < row_number for index in layout.data_indices)
    reply |= {
        name: arguments[name]
        for name in ("row", "column", "option", "line")
        if isinstance(arguments.get(name), str | int)
    }
    alternatives = [
        {"label": label, "option": alternative.option, "value": alternative.value}
        for label, alternative in _list_alternatives(error, lang)
    ]
    reply |= {"error": format_error(error, lang), "alternatives": alternatives}
    return build_json_reply(reply, 503 if error.key == "web.busy" else 400)


def describe_diagnostics(table: Table, lang: str) -> list[dict[str, Any]]:
    """Return the text of each diagnostic of `table` in `lang`, and whether it is a warning."""
    return [
        {
            "text": format_error(TracerError(diagnostic.key, **diagnostic.arguments), lang),
            "isWarning": diagnostic.is_warning,
        }
        for diagnostic in table.diagnostics
    ]


def format_error(error: TracerError, lang: str) -> str:
    """Return the message of `error` in `lang`, with flags replaced by the page's controls."""
    if error.key.startswith(_VERBATIM_CATALOGUES):
        return error.message(lang)
    page_key = messages.find_variant_key("web.error", error.key.replace(".", "_"))
    message = (TracerError(page_key, **error.arguments) if page_key else error).message(lang)
    for label, alternative in error.list_alternatives(lang):
        quoted_label = f"“{re.sub('[“”]', '', label)}”"
        message = quoted_label.join(_compile_flag_pattern(alternative).split(message))
    if error.key.startswith("exercises."):  # --rows and --depth are not the algorithm's options.
        return labels.remove_command_advice(message)
    message = labels.remove_command_advice(labels.replace_flags(message, lang))
    missing_flags = dict.fromkeys(re.findall(r"(?<![^ (])--[a-z][-a-z]*", message))
    if not missing_flags:
        return message
    note = messages.format_message(
        "web.not_on_page", lang, flags=list(missing_flags), count=len(missing_flags)
    )
    return f"{message} {note}"


def _compile_flag_pattern(alternative: Alternative) -> re.Pattern[str]:
    """Return a pattern for the command-line spelling of `alternative`, such as `--no-header`."""
    if isinstance(alternative.value, bool):
        prefix = "" if alternative.value else "no_"
        return re.compile(rf"{options.format_flag(prefix + alternative.option)}(?![-\w])")
    flag, value = options.format_flag(alternative.option), re.escape(alternative.value)
    return re.compile(rf'{flag} (?:"{value}"|{value}(?!\w))')


def _list_alternatives(error: TracerError, lang: str) -> list[tuple[str, Alternative]]:
    """Return the labelled alternatives of `error`. A Word file has one for each of its tables."""
    table_count = error.arguments.get("count")
    if error.key != "table.which_table" or not isinstance(table_count, int):
        return error.list_alternatives(lang)
    label_key = "web.table_number"
    return [
        (
            messages.format_message(label_key, lang, number=number),
            Alternative(label_key, "sheet", number),
        )
        for number in map(str, range(1, table_count + 1))
    ]

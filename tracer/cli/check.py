"""The handler of `tracer check`."""

import os
from typing import Any

from tracer import messages
from tracer.api.check import Report, check
from tracer.cli.output import write_result
from tracer.cli.progress import show_progress_bar
from tracer.errors import TracerError
lazy from tracer.api.check_class import ClassReport
lazy from tracer.api.check_set import check_set


def run_check(
    algorithm: str,
    table: str,
    *submissions: str,
    format: str | None = None,
    output: str | None = None,
    **raw_options: Any,
) -> int:
    Report.resolve_format(output, format)  # Validate before --report is written.
    is_set = os.path.isfile(os.path.join(algorithm, "set.json"))
    lang = "vi" if raw_options.get("lang") == "vi" else "en"
    result: Report | ClassReport
    with show_progress_bar(messages.format_message("classroom.marking_progress", lang)) as progress:
        if (
            is_set
            or algorithm.lower().endswith(".zip")
            or (os.path.isdir(algorithm) and not submissions)
        ):
            result = check_set(algorithm, table, *submissions, progress=progress, **raw_options)
        elif submissions:
            result = check(algorithm, table, *submissions, progress=progress, **raw_options)
        else:
            usage = "tracer check ALGORITHM TABLE WORK..."
            raise TracerError("errors.missing_argument", name="WORK...", usage=usage)
    write_result(result, format, output)
    return result.status

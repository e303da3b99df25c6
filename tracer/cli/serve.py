"""The handler of `tracer serve`."""

import gc
import logging
import multiprocessing
import signal
import sys
import threading
import webbrowser
from typing import Any

from waitress.server import create_server

from tracer import messages, options
from tracer.commands.examples import LanguageOptions
from tracer.commands.serve import ServerOptions
from tracer.errors import TracerError
from tracer.web.app import create_app
from tracer.web.limits import MAX_UPLOAD_BYTES
from tracer.web.workers import CLASS_JOBS, DOCUMENT_JOBS

# A thread waits for each heavy job, and eight more serve the light requests.
_THREAD_COUNT = DOCUMENT_JOBS.max_job_count + CLASS_JOBS.max_job_count + 8
_WORKER_MODULES = [
    "tracer.web.app",
    "tracer.api.generate",
    "tracer.rendering.solution",
    "tracer.rendering.templating",
]
"""Imported once by the process that forks the workers, so that each starts quickly."""


def run_serve(**raw_options: Any) -> int:
    settings, lang = (
        options.parse_options(ServerOptions, raw_options),
        options.parse_options(LanguageOptions, raw_options).lang,
    )
    try:
        server: Any = create_server(
            create_app(),
            host=settings.host,
            port=settings.port,
            threads=_THREAD_COUNT,
            connection_limit=500,
            # Above Flask's limit, so that a slightly oversized upload gets our message.
            max_request_body_size=2 * MAX_UPLOAD_BYTES,
            channel_request_lookahead=1,  # Needed to detect that a client has disconnected.
        )
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or str(error)
        raise TracerError(
            "web.cannot_listen", host=settings.host, port=settings.port, reason=reason
        ) from None
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # Queueing is normal under load.
    port = (
        server.effective_listen[0][1]
        if hasattr(server, "effective_listen")
        else server.effective_port
    )
    is_shared = settings.host in ("0.0.0.0", "::")
    host = (
        "localhost"
        if is_shared
        else f"[{settings.host}]"
        if ":" in settings.host
        else settings.host
    )
    url = f"http://{host}:{port}/"
    print(messages.format_message("web.serving", lang, address=url), flush=True)
    if is_shared:
        print(messages.format_message("web.shared", lang, port=port), flush=True)
    if settings.open and sys.stdout.isatty():
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
    gc.set_threshold(20_000, 10, 10)  # A long-running server must free reference cycles.
    multiprocessing.set_forkserver_preload(_WORKER_MODULES)
    # SIGTERM's default action would skip the exit handlers that delete waiting jobs' uploads.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    server.run()
    return 0

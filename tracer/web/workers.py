"""Running a heavy request in a process of its own, with limits on its time and memory.

The process ends with the request. That frees the typesetter's cache, and stops native code, which
never checks a deadline.
"""

import io
import multiprocessing
import os
import shutil
import tempfile
import threading
import time
from collections.abc import Callable
from functools import partial
from multiprocessing.connection import Connection

import flask
from flask import Response, request

from tracer.errors import TracerError
from tracer.readers.subprocesses import limit_resources
from tracer.web import limits
from tracer.web.errors import build_error_reply
from tracer.web.protocol import FileIndex, Reply, Uploads, decode_json, get_language

type Job[Body] = Callable[[Body, Uploads, str], Reply]
"""A module-level function of a request's JSON, files and language. It starts in an empty
directory, which is deleted afterwards."""

MAX_MEMORY_BYTES = 1_500_000_000
_MAX_RUNNING_JOBS = 2
_WALL_TIME_FACTOR = 5
"""The ratio of a job's wall-clock timeout to its CPU time, which allows for a loaded machine."""
_POLL_SECONDS = 0.1
_NICENESS = 5
_UPLOADS_FILE = "uploads"


class JobQueue:
    """Runs up to two jobs at once, and refuses a job if `max_job_count` are running or waiting."""

    def __init__(self, cpu_seconds: int, max_job_count: int) -> None:
        self.cpu_seconds = cpu_seconds
        self.max_job_count = max_job_count
        self._admissions = threading.BoundedSemaphore(max_job_count)
        self._slots = threading.BoundedSemaphore(_MAX_RUNNING_JOBS)

    def run_job[Body](self, job: Job[Body], body_type: type[Body]) -> Response:
        """Return the reply of `job` to the current request, whose JSON is a `body_type`."""
        if not self._admissions.acquire(blocking=False):
            raise TracerError("web.busy")
        try:
            with tempfile.TemporaryDirectory(prefix="tracer-") as directory:
                line = _spool_request(os.path.join(directory, _UPLOADS_FILE))
                index = decode_json(line, FileIndex)
                if len(index.files) > limits.MAX_FILES:
                    raise TracerError("web.too_many_papers", most=limits.MAX_FILES)
                task = partial(job, decode_json(line, body_type))
                with self._slots:
                    return self._run_process(task, index, directory).build_response()
        finally:
            self._admissions.release()

    def _run_process(
        self, task: Callable[[Uploads, str], Reply], index: FileIndex, directory: str
    ) -> Reply:
        """Return the reply of `task` from a new process, which is killed if the client leaves."""
        is_disconnected = request.environ.get("waitress.client_disconnected", lambda: False)
        receiver, sender = multiprocessing.Pipe(duplex=False)
        arguments = (sender, task, index, directory, get_language(), self.cpu_seconds)
        process = multiprocessing.Process(target=_serve_task, args=arguments, daemon=True)
        with receiver:
            with sender:
                process.start()
            deadline = time.monotonic() + _WALL_TIME_FACTOR * self.cpu_seconds
            try:
                while time.monotonic() < deadline and not is_disconnected():
                    if receiver.poll(_POLL_SECONDS):
                        reply: Reply = receiver.recv()
                        return reply
            except EOFError, OSError:  # The process ended without a reply.
                process.join()
                if process.exitcode == 1:  # An uncaught exception, whose traceback it has printed.
                    flask.abort(500)
            finally:
                process.kill()
                process.join()
        raise _build_limit_error(self.cpu_seconds)


DOCUMENT_JOBS = JobQueue(cpu_seconds=30, max_job_count=32)
CLASS_JOBS = JobQueue(cpu_seconds=120, max_job_count=6)


def _spool_request(path: str) -> bytes:
    """Return the request's line of JSON, and write the rest of its body to `path`."""
    request.max_content_length = limits.MAX_UPLOAD_BYTES + limits.MAX_JSON_BYTES
    stream = io.BufferedReader(request.stream)  # type: ignore[type-var]
    line = stream.readline(limits.MAX_JSON_BYTES)
    if len(line) == limits.MAX_JSON_BYTES:
        flask.abort(413)
    with open(path, "wb") as file:
        shutil.copyfileobj(stream, file)
    return line


def _build_limit_error(cpu_seconds: int) -> TracerError:
    return TracerError("web.too_heavy", seconds=cpu_seconds, megabytes=MAX_MEMORY_BYTES // 10**6)


def _exit_with_server(directory: str) -> None:
    """Wait until the server's process ends, then delete `directory` and end this process."""
    server = multiprocessing.parent_process()
    assert server
    server.join()
    shutil.rmtree(directory, ignore_errors=True)
    os._exit(1)


def _serve_task(
    sender: Connection,
    task: Callable[[Uploads, str], Reply],
    index: FileIndex,
    directory: str,
    lang: str,
    cpu_seconds: int,
) -> None:
    """Run `task` in `directory` under the limits, and send its reply through `sender`."""
    # Each library thread reserves address space, which counts towards the memory limit.
    os.environ.update(RAYON_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    threading.Thread(target=_exit_with_server, args=(directory,), daemon=True).start()
    limit_resources(MAX_MEMORY_BYTES, cpu_seconds)
    os.chdir(directory)
    try:
        with open(_UPLOADS_FILE, "rb") as file:
            uploads = index.read_uploads(file)
        os.remove(_UPLOADS_FILE)
        with limits.limit_request(cpu_seconds, limits.MAX_UPLOAD_BYTES):
            reply = task(uploads, lang)
    except TracerError as error:
        reply = build_error_reply(error, lang)
    except MemoryError:
        reply = build_error_reply(_build_limit_error(cpu_seconds), lang)
    sender.send(reply)

"""The limits on time and memory. The jobs are module-level, so that a worker can load them."""

import hashlib
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import tracer
from tests.helpers.support import ROOT
from tests.web.inputs import build_problem
from tracer.web import limits, workers
from tracer.web.app import create_app
from tracer.web.protocol import build_json_reply

requires_rlimit = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's rlimits")


def describe_process(body, uploads, lang):
    return build_json_reply({"pid": os.getpid(), "directory": os.getcwd(), "files": os.listdir()})


def run_native_loop(body, uploads, lang):
    hashlib.pbkdf2_hmac("sha256", b"", b"", 2_000_000_000)


def allocate_memory(body, uploads, lang):
    return build_json_reply(len(bytes(2 * workers.MAX_MEMORY_BYTES)))


def abort_process(body, uploads, lang):
    os.abort()  # As native code does when an allocation fails.


def raise_defect(body, uploads, lang):
    raise KeyError("defect")


def wait_for_file(body, uploads, lang):
    Path(body["started"]).touch()
    while not os.path.exists(body["released"]):
        time.sleep(0.01)
    return build_json_reply({})


def print_directory_and_sleep(body, uploads, lang):
    print(os.getcwd(), flush=True)
    time.sleep(120)


def create_client(job, cpu_seconds=60, max_job_count=1):
    """Return a client of the application with the extra route /job, which runs `job`."""
    app, queue = create_app(), workers.JobQueue(cpu_seconds, max_job_count)
    app.add_url_rule("/job", "job", lambda: queue.run_job(job, dict), methods=["POST"])
    return app.test_client()


def test_request_stops_at_timeout():
    with pytest.raises(tracer.TracerError, match="seconds"), limits.limit_request(-1):
        tracer.solve("id3", "golf")


def test_job_leaves_no_process_and_no_directory():
    client = create_client(describe_process)
    first, second = (client.post("/job", json={}).json for _ in range(2))
    assert len({first["pid"], second["pid"], os.getpid()}) == 3
    assert (first["files"], os.path.exists(first["directory"])) == ([], False)


@requires_rlimit
@pytest.mark.parametrize(
    ("job", "cpu_seconds"), [(run_native_loop, 2), (allocate_memory, 60), (abort_process, 60)]
)
def test_job_past_a_limit_is_refused(job, cpu_seconds):
    reply = create_client(job, cpu_seconds).post("/job", json={})
    assert reply.status_code == 400
    assert f"limit of {cpu_seconds} seconds and 1500 MB" in reply.json["error"]


def test_defect_in_a_job_is_not_reported_as_a_limit():
    reply = create_client(raise_defect).post("/job", json={})
    assert (reply.status_code, "went wrong" in reply.json["error"]) == (500, True)


def test_full_queue_refuses_a_job_and_still_solves(tmp_path):
    client = create_client(wait_for_file)
    paths = {name: str(tmp_path / name) for name in ("started", "released")}
    with ThreadPoolExecutor() as pool:
        running = pool.submit(client.application.test_client().post, "/job", json=paths)
        while not (os.path.exists(paths["started"]) or running.done()):
            time.sleep(0.01)
        refused = client.post("/job", json=paths)
        solved = client.post("/solve", json=build_problem(client))
        Path(paths["released"]).touch()
    assert [reply.status_code for reply in (running.result(), refused, solved)] == [200, 503, 200]


def test_job_is_killed_when_its_client_disconnects(tmp_path):
    paths = {name: str(tmp_path / name) for name in ("started", "released")}
    environ = {"waitress.client_disconnected": lambda: os.path.exists(paths["started"])}
    reply = create_client(wait_for_file).post("/job", json=paths, environ_base=environ)
    assert reply.status_code == 400


def test_job_ends_and_deletes_its_directory_when_the_server_is_killed():
    script = (
        "from tests.web.test_limits import create_client, print_directory_and_sleep\n"
        "create_client(print_directory_and_sleep).post('/job', json={})"
    )
    argv = [sys.executable, "-c", script]
    with subprocess.Popen(argv, cwd=ROOT, stdout=subprocess.PIPE, text=True) as server:
        directory = Path(server.stdout.readline().strip())
        assert directory.name.startswith("tracer-")
        server.kill()
        server.communicate(timeout=60)  # The pipe stays open for as long as the worker runs.
    assert not directory.exists()

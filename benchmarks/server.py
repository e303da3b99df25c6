"""A `tracer serve` subprocess on a free loopback port, and an HTTP client for it."""

import json
import re
import subprocess
from contextlib import contextmanager
from typing import NamedTuple
from urllib.request import ProxyHandler, Request, build_opener

from benchmarks.timing import ROOT, build_tracer_command

_OPENER = build_opener(ProxyHandler({}))  # Built once: that takes as long as a small solve.


class WebClient(NamedTuple):
    """A client that sends the same requests as the web page."""

    base_url: str
    server_pid: int

    def post_json(self, path, payload):
        return self._send_request(path, json.dumps(payload).encode())

    def post_papers(self, path, payload, papers):
        """Post `payload` to `path`, followed by `papers`, a mapping from file names to bytes."""
        index = [{"field": "papers", "path": name, "size": len(papers[name])} for name in papers]
        line = json.dumps({**payload, "files": index}).encode()
        return self._send_request(path, b"".join([line, b"\n", *papers.values()]))

    def measure_megabytes(self):
        """Return the total resident memory of the server and all its descendants."""
        output = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid=,rss="], text=True)
        processes = [tuple(map(int, line.split())) for line in output.splitlines()]

        def sum_kilobytes(root_pid):
            own_kilobytes = sum(rss for pid, _, rss in processes if pid == root_pid)
            return own_kilobytes + sum(
                sum_kilobytes(pid) for pid, parent_pid, _ in processes if parent_pid == root_pid
            )

        return sum_kilobytes(self.server_pid) * 1024 / 1e6

    def _send_request(self, path, body):
        request = Request(self.base_url + path, body, {"Content-Type": "application/octet-stream"})
        with _OPENER.open(request, timeout=300) as response:
            return response.read()


@contextmanager
def start_server():
    """Start `tracer serve`, yield a WebClient for it, and terminate it on exit."""
    command = list(map(str, build_tracer_command("serve", "--port", 0, "--no-open")))
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            yield WebClient(re.search(r"http://\S+/", server.stdout.readline())[0], server.pid)
        finally:
            server.terminate()

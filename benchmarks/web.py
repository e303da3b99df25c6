"""The web page, on loopback."""

import re
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count

from benchmarks.server import start_server
from benchmarks.timing import (
    DATA_DIRECTORY,
    ReportRow,
    build_tracer_command,
    compare_times,
    read_csv,
    time_interleaved,
)

CLIENT_COUNT, SOLVES_PER_CLIENT = 50, 4


def measure_area(directory):
    with start_server() as web_client:
        yield from _measure_server(web_client, *read_csv(DATA_DIRECTORY / "buys-computer.csv"))


def _measure_server(web_client, header, *rows):
    def post_table(path, client_id, format=None):
        """Post the table to `path`, with `client_id` in a column name to identify the response."""
        table = [[f"client{client_id}x", *header[1:]], *rows]
        problem = {"algorithm": "id3", "rows": table}
        payload = {"problem": problem, "format": format} if format else problem
        return web_client.post_json(path, payload)

    client_ids = count()
    jobs = {
        "command": build_tracer_command("solve", "id3", "buys-computer", "--format", "html"),
        "id3": lambda: post_table("solve", next(client_ids)),
        "docx": lambda: post_table("download", next(client_ids), "docx"),
        "pdf": lambda: post_table("download", next(client_ids), "pdf"),
    }
    times = time_interleaved(jobs, 5)
    for job_name in list(jobs)[1:]:
        label = (
            f"`id3` as `{job_name}`" if job_name in ("docx", "pdf") else f"One `{job_name}` solve"
        )
        max_ratio = 0.25 if job_name == "id3" else None
        yield compare_times(
            label, times[job_name], times["command"], "`id3` on the command line", max_ratio
        )

    def receives_correct_responses(client_id):
        try:
            responses = [post_table("solve", client_id).decode() for _ in range(SOLVES_PER_CLIENT)]
        except OSError:
            return False
        return all(set(re.findall(r"client(\d+)x", body)) == {str(client_id)} for body in responses)

    start = time.perf_counter()
    with ThreadPoolExecutor(CLIENT_COUNT) as pool:
        failure_count = list(pool.map(receives_correct_responses, range(CLIENT_COUNT))).count(False)
    elapsed = time.perf_counter() - start
    measured = f"{failure_count} got an error or another's result; {elapsed:.1f} s in all"
    label = f"{CLIENT_COUNT} clients at once, {SOLVES_PER_CLIENT} solves each"
    yield ReportRow(label, measured, "0", not failure_count)

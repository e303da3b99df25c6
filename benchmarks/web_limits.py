"""The web page's limits, on loopback: memory after many decks, and latency beside a heavy one."""

import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.error import HTTPError

from benchmarks.large_tables import generate_categorical_table
from benchmarks.server import start_server
from benchmarks.timing import DATA_DIRECTORY, ReportRow, read_csv, time_job

DECK_COUNT, MAX_MEGABYTES = 100, 400
LIGHT_REQUEST_COUNT, HEAVY_ROW_COUNT, MAX_SLOWDOWN = 30, 150, 2


def measure_area(directory):
    problem = {"algorithm": "id3", "rows": read_csv(DATA_DIRECTORY / "golf.csv")}
    with start_server() as web_client:
        yield from _measure_latency(web_client, problem)
        header, *rows = problem["rows"]
        for number in range(DECK_COUNT):  # Each deck differs, as it does for different users.
            table = [[f"{header[0]} {number}", *header[1:]], *rows]
            web_client.post_json(
                "download", {"problem": problem | {"rows": table}, "format": "slides"}
            )
        megabytes = web_client.measure_megabytes()
    label = f"The server's processes after {DECK_COUNT} decks"
    yield ReportRow(label, f"{megabytes:.0f} MB", f"{MAX_MEGABYTES} MB", megabytes < MAX_MEGABYTES)


def _measure_latency(web_client, problem):
    def time_light_requests():
        return statistics.mean(
            time_job(lambda: web_client.post_json("solve", problem))
            for _ in range(LIGHT_REQUEST_COUNT)
        )

    def request_deck(rows):
        """Return what the server answers to a deck of `rows`, with the elapsed time."""
        start = time.perf_counter()
        try:
            web_client.post_json(
                "download", {"problem": problem | {"rows": rows}, "format": "slides"}
            )
            outcome = "delivered"
        except HTTPError as error:
            outcome = f"refused with status {error.code}"
        return f"{outcome} after {time.perf_counter() - start:.1f} s"

    request_deck(problem["rows"])  # This starts the process that forks the workers.
    time_light_requests()
    idle_seconds = time_light_requests()
    with ThreadPoolExecutor(1) as pool:
        heavy_request = pool.submit(request_deck, list(generate_categorical_table(HEAVY_ROW_COUNT)))
        busy_seconds = time_light_requests()
        is_overlapping = not heavy_request.done()
    yield ReportRow(f"A deck of {HEAVY_ROW_COUNT} rows", heavy_request.result())
    ratio = busy_seconds / idle_seconds
    times = f"{busy_seconds * 1e3:.0f} ms against {idle_seconds * 1e3:.0f} ms each"
    yield ReportRow(
        f"{LIGHT_REQUEST_COUNT} solves beside that deck",
        f"{ratio:.2f} × an idle server ({times})",
        f"{MAX_SLOWDOWN} ×",
        is_overlapping and ratio <= MAX_SLOWDOWN,
    )

"""Every feature through every interface."""

import json
import random
import sys
from functools import partial
from itertools import count
from pathlib import Path
from typing import NamedTuple
from urllib.error import HTTPError

from benchmarks.large_tables import SEED, generate_categorical_table, generate_numeric_table
from benchmarks.lessons import write_lesson
from benchmarks.papers import GOLF, write_submissions
from benchmarks.server import start_server
from benchmarks.timing import (
    MIN_ROUNDS,
    Job,
    build_tracer_command,
    format_duration,
    read_csv,
    time_job,
    write_csv,
)
from tracer import build, check, evaluate, generate, load, solve
from tracer.algorithms.registry import ALGORITHM_NAMES
from tracer.evaluation.lookup import find_algorithm
from tracer.web import limits

COLUMNS = (
    "Feature",
    *("Small", "Command", "Python", "Web"),
    *("Large", "Command", "Python", "Web"),
)
SMALL_ROW_COUNT, LARGE_ROW_COUNT, WEB_ROW_COUNT = 14, 10_000, 2_000
LONG_SOLUTION_ROW_COUNT = 320
"""A table of this size gives about the maximum number of events that the web page shows."""
LARGE_EXERCISE_COUNT, LARGE_CLASS_COUNT, LARGE_SUBMISSION_COUNT = 40, 30, 300


class Workload(NamedTuple):
    """One task as a job for each interface. A job is None if the interface lacks the feature."""

    size_label: str
    command: Job | None
    python: Job
    web: Job | None = None


class RoundContext:
    """The seed, directory and web client of one round. Each instance has a new seed."""

    _seeds = count(SEED)

    def __init__(self, parent_directory: Path, client):
        self.seed, self.client = next(self._seeds), client
        self.directory = parent_directory / str(self.seed)
        self.directory.mkdir()

    def generate_table(self, algorithm, row_count):
        """Return a header and `row_count` rows with the column types that `algorithm` accepts."""
        requirements = find_algorithm(algorithm).requirements
        is_categorical = requirements.numbers == "never"
        generate_rows = generate_categorical_table if is_categorical else generate_numeric_table
        rows = list(generate_rows(row_count, self.seed))
        if algorithm == "roc":
            return [[row[0], row[-1]] for row in rows]
        if algorithm == "svm":  # Its classes must be separable.
            rows[1:] = [[*row[:-1], "pq"[float(row[0]) > float(row[1])]] for row in rows[1:]]
        if row_count == SMALL_ROW_COUNT:  # A homework table has four attributes.
            rows = [[*row[:4], row[-1]] for row in rows]
        return [[*row[1:-1], row[0]] for row in rows] if requirements.numeric_target else rows

    def write_table(self, rows):
        return write_csv(rows, self.directory / f"{len(rows)}.csv")


def measure_area(directory):
    features = {f"`solve {name}`": partial(prepare_solve, name) for name in ALGORITHM_NAMES}
    features |= {
        "`solve id3`, every step": prepare_full_solution,
        "`evaluate id3,bayes`, 10 folds": prepare_evaluation,
        "`check id3`": prepare_marking,
        "`generate id3`": prepare_generation,
        "`build`": prepare_lesson,
        "`render`": prepare_rendering,
    }
    with start_server() as client:
        create_context = partial(RoundContext, directory, client)
        for feature, prepare in features.items():
            # Each round has a new table, to avoid cache hits. The first round only loads modules.
            time_workload(prepare(False, create_context())._replace(command=None))
            small_rounds = [
                time_workload(prepare(False, create_context())) for _ in range(MIN_ROUNDS)
            ]
            large_round = time_workload(prepare(True, create_context()))
            yield feature, *format_cells(small_rounds), *format_cells([large_round])


def time_workload(workload):
    """Return the size label of `workload`, followed by the result of timing each of its jobs."""
    return workload.size_label, *(job and _time_interface(job) for job in workload[1:])


def _time_interface(job):
    """Return the seconds that `job` takes, or "refused" if the server responds with status 400."""
    try:
        return time_job(job)
    except HTTPError as error:
        if error.code != 400:
            raise
        print(f"The server responded with 400: {json.load(error)['error']}", file=sys.stderr)
        return "refused"


def format_cells(rounds):
    """Yield the size label of `rounds`, then the median time of each interface."""
    size_labels, *interface_times = zip(*rounds, strict=True)
    yield size_labels[0]
    for times in interface_times:
        yield format_duration(times) if isinstance(times[0], float) else times[0] or "–"


def prepare_solve(algorithm, is_large, context):
    if find_algorithm(algorithm).requirements.matrix:
        rng = random.Random(context.seed)
        classes = [f"c{index}" for index in range(LARGE_CLASS_COUNT if is_large else 2)]
        counts = [[actual, *(str(rng.randrange(99)) for _ in classes)] for actual in classes]
        rows = [["actual", *classes], *counts]
        return _build_solve_workload(f"{len(classes)} classes", algorithm, rows, context)
    if not is_large:
        rows = context.generate_table(algorithm, SMALL_ROW_COUNT)
        return _build_solve_workload(f"{SMALL_ROW_COUNT} rows", algorithm, rows, context)
    rows = context.generate_table(algorithm, LARGE_ROW_COUNT)
    size_label = f"{LARGE_ROW_COUNT:,} × {len(rows[0]) - 1}; web {WEB_ROW_COUNT:,}"
    return _build_solve_workload(size_label, algorithm, rows, context, "result")


def prepare_full_solution(is_large, context):
    rows = context.generate_table("id3", LONG_SOLUTION_ROW_COUNT if is_large else SMALL_ROW_COUNT)
    size_label = (
        f"{len(solve('id3', rows).events):,} events" if is_large else f"{SMALL_ROW_COUNT} rows"
    )
    return _build_solve_workload(size_label, "id3", rows, context)


def _build_solve_workload(size_label, algorithm, rows, context, detail="full"):
    """Return the Workload that solves `rows` and, if `algorithm` predicts, classifies the first.

    The web job gets at most WEB_ROW_COUNT rows.
    """
    path, options = context.write_table(rows), {"detail": detail}
    problem = {"algorithm": algorithm, "rows": rows[: WEB_ROW_COUNT + 1], "options": dict(options)}
    if find_algorithm(algorithm).predict:
        problem["objects"] = [instance := dict(zip(rows[0][:-1], rows[1], strict=False))]
        options["classify"] = ", ".join(f"{name}={value}" for name, value in instance.items())
    flags = [argument for name, value in options.items() for argument in (f"--{name}", value)]
    return Workload(
        size_label,
        build_tracer_command("solve", algorithm, path, *flags, "--format", "html"),
        lambda: solve(algorithm, path, **options).render("html"),
        lambda: context.client.post_json("solve", problem),
    )


def prepare_evaluation(is_large, context):
    row_count, detail = (LARGE_ROW_COUNT, "result") if is_large else (SMALL_ROW_COUNT, "full")
    path = context.write_table(context.generate_table("id3", row_count))
    return Workload(
        f"{row_count:,} × 10" if is_large else f"{row_count} rows",
        build_tracer_command("evaluate", "id3,bayes", path, "--detail", detail, "--format", "html"),
        lambda: evaluate("id3,bayes", path, detail=detail).render("html"),
    )


def prepare_marking(is_large, context):
    submission_count = LARGE_SUBMISSION_COUNT if is_large else 1
    seeds = range(context.seed, context.seed + submission_count)
    directory = write_submissions(seeds, context.directory / "submissions")
    input_path = directory if is_large else next(directory.iterdir())
    payload = {"problem": {"algorithm": "id3", "rows": read_csv(GOLF)}}
    papers = {path.name: path.read_bytes() for path in directory.iterdir()}
    return Workload(
        f"{submission_count} papers" if is_large else "1 paper",
        build_tracer_command("check", "id3", GOLF, input_path, "--format", "html"),
        lambda: check("id3", GOLF, input_path).render("html"),
        lambda: context.client.post_papers("class" if is_large else "paper", payload, papers),
    )


def prepare_generation(is_large, context):
    variant_count = limits.MAX_VARIANTS if is_large else 1
    seed, directory = context.seed, context.directory
    flags = ("--like", GOLF, "--count", variant_count, "--seed", seed, "-o", directory / "command")
    problem = {"algorithm": "id3", "rows": read_csv(GOLF)}
    payload = {"problem": problem, "seed": seed, "count": variant_count}
    return Workload(
        f"{variant_count} variants" if is_large else "1 variant",
        build_tracer_command("generate", "id3", *flags),
        lambda: generate("id3", GOLF, count=variant_count, seed=seed).save(directory / "python"),
        lambda: context.client.post_json("variants", payload),
    )


def prepare_lesson(is_large, context):
    exercise_count = LARGE_EXERCISE_COUNT if is_large else 1
    path = write_lesson(exercise_count, context.directory)
    return Workload(
        f"{exercise_count} exercises" if is_large else "1 exercise",
        build_tracer_command("build", path, "--edition", "teacher", "--format", "html"),
        lambda: build(path, edition="teacher").render("html"),
    )


def prepare_rendering(is_large, context):
    row_count = LONG_SOLUTION_ROW_COUNT if is_large else SMALL_ROW_COUNT
    solution = solve("id3", context.generate_table("id3", row_count))
    solution.save(path := context.directory / "log.json")
    return Workload(
        f"{len(solution.events):,} events" if is_large else f"{row_count} rows",
        build_tracer_command("render", path, "--format", "html"),
        lambda: load(path).render("html"),
    )

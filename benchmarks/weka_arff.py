"""CPU time against Weka reading ARFF."""

import random
import resource

from benchmarks.large_tables import SEED, generate_categorical_table, generate_numeric_table
from benchmarks.peers import build_training_command, build_weka_training_command
from benchmarks.timing import (
    MIN_ROUNDS,
    ReportRow,
    compare_times,
    format_duration,
    time_job,
    write_arff,
    write_csv,
)


def generate_nominal_table(row_count, attribute_count, value_count, class_count):
    """Yield a header and `row_count` rows of uniformly random categorical values.

    Two attributes determine the class, and 10% of the labels are random.
    """
    rng = random.Random(SEED)
    yield [*(f"A{index}" for index in range(attribute_count)), "class"]
    for _ in range(row_count):
        codes = [rng.randrange(value_count) for _ in range(attribute_count)]
        label = (codes[0] + codes[1] * value_count) // 2 % class_count
        if rng.random() < 0.1:
            label = rng.randrange(class_count)
        yield [*(f"v{code}" for code in codes), f"c{label}"]


def generate_letter_table(row_count):
    """Yield a header and `row_count` rows of 16 numeric attributes in 26 overlapping classes."""
    rng = random.Random(SEED)
    centres = [[rng.uniform(3, 12) for _ in range(16)] for _ in range(26)]
    yield [*(f"A{index}" for index in range(16)), "class"]
    for label in rng.choices(range(26), k=row_count):
        yield [*(f"{rng.gauss(mean, 2.5):.1f}" for mean in centres[label]), f"c{label}"]


def generate_mixed_table(row_count):
    """Yield the numeric table with every second attribute in categorical bands of width 10."""
    header, *rows = generate_numeric_table(row_count, SEED)
    yield header
    for row in rows:
        row[1:-1:2] = (f"band{float(cell) // 10:.0f}" for cell in row[1:-1:2])
        yield row


def inject_missing_values(header, *rows):
    """Yield `header`, then `rows` with 5% of the attribute cells missing."""
    rng = random.Random(SEED + 1)
    yield header
    for *cells, label in rows:
        yield [*("?" if rng.random() < 0.05 else cell for cell in cells), label]


def generate_cases():
    """Yield each table's description, rows, tracer commands and target ratio."""
    commands = ["c45", "cart --missing fractional"]
    rows = inject_missing_values(*generate_numeric_table(3_000, SEED))
    yield "3,000 × 8 numeric, 5% missing", rows, commands, 1
    rows = inject_missing_values(*(row[2:] for row in generate_categorical_table(3_000, SEED)))
    yield "3,000 × 8 categorical, 5% missing", rows, commands, 1
    for value_count in (12, 14):
        rows = generate_nominal_table(2_000, 6, value_count, 3)
        yield f"2,000 × 6, {value_count} values, 3 classes", rows, ["cart"], 1
    yield "10,000 × 16 numeric, 26 classes", generate_letter_table(10_000), ["c45"], 1
    yield "10,000 × 8, 12 values, 26 classes", generate_nominal_table(10_000, 8, 12, 26), ["c45"], 1
    commands = ["c45", "j48", "cart", "bayes"]
    rows = generate_categorical_table(100_000, SEED)
    yield "100,000 × 10 categorical", rows, ["id3", *commands], 0.5
    yield "100,000 × 8 numeric", generate_numeric_table(100_000, SEED), commands, 0.5
    yield "100,000 × 8 mixed", generate_mixed_table(100_000), commands, 0.5


def measure_cpu_time(command):
    """Run `command` and return its user and system time, in seconds."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    time_job(command)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime - before.ru_utime + after.ru_stime - before.ru_stime


def measure_case(directory, description, rows, commands, max_ratio):
    """Yield a row for each of `commands` on the table `rows`, compared with Weka."""
    rows = list(rows)
    numeric_names = [
        name
        for index, name in enumerate(rows[0])
        if not any(row[index][0].isalpha() for row in rows[1:])
    ]
    csv_path = write_csv(rows, directory / "table.csv")
    arff_path = write_arff(rows, directory / "table.arff", numeric_names)
    for command in commands:
        algorithm, *options = command.split()
        jobs = (
            build_training_command(algorithm, [csv_path, *options]),
            build_weka_training_command(algorithm.replace("c45", "j48"), arff_path),
        )
        rounds = [list(map(measure_cpu_time, jobs)) for _ in range(MIN_ROUNDS)]
        label = f"{description}, `{command}`"
        yield compare_times(label, *zip(*rounds, strict=True), "Weka", max_ratio)


def measure_ila(directory):
    """Return the row for ILA, which Weka lacks. Raise RuntimeError if it refuses."""
    path = write_csv(generate_nominal_table(10_000, 14, 3, 2), directory / "table.csv")
    seconds = measure_cpu_time(build_training_command("ila", [path]))
    measured = f"an answer in {format_duration([seconds])}"
    return ReportRow("10,000 × 14, 3 values, `ila`", measured, "an answer", True)


def measure_area(directory):
    yield measure_ila(directory)
    for case in generate_cases():
        yield from measure_case(directory, *case)

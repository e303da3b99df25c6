"""Apriori and FP-growth, against mlxtend and Weka."""

import os
import random
import sys
from pathlib import Path

from benchmarks.large_tables import SEED
from benchmarks.timing import (
    MIN_ROUNDS,
    WEKA_JAR,
    ReportRow,
    build_tracer_command,
    compare_times,
    read_csv,
    time_interleaved,
    write_arff,
    write_csv,
)

ALGORITHMS = ("apriori", "fpgrowth")
MLXTEND_SCRIPT = """
import csv, sys, pandas
from mlxtend import frequent_patterns
from mlxtend.preprocessing import TransactionEncoder
name, path = sys.argv[1:]
encoder = TransactionEncoder()
matrix = encoder.fit_transform(list(csv.reader(open(path))))
frame = pandas.DataFrame(matrix, columns=encoder.columns_)
itemsets = getattr(frequent_patterns, name)(frame, 0.02, use_colnames=True)
rules = frequent_patterns.association_rules(itemsets, min_threshold=0.8)
print(itemsets.to_csv(), rules[["antecedents", "consequents", "confidence", "lift"]].to_csv())
"""


def measure_area(directory):
    path = write_csv(generate_baskets(10_000), directory / "baskets.csv")
    options = ["--min-support", 0.02, "--min-confidence", 0.8, "--detail", "result"]
    for name in ALGORITHMS:
        jobs = {
            "tracer": build_tracer_command("solve", name, path, *options),
            "peer": [sys.executable, "-c", MLXTEND_SCRIPT, name, path],
        }
        times = time_interleaved(jobs, MIN_ROUNDS)
        label = f"`{name}` on 10,000 transactions, with rules"
        yield compare_times(label, times["tracer"], times["peer"], "mlxtend", 0.5)
    if source := os.environ.get("TRACER_DATA"):
        yield from _measure_mushroom(Path(source, "mushroom.csv").resolve(), directory)
    else:
        yield ReportRow("mushroom", "skipped: TRACER_DATA is not set")


def _measure_mushroom(path, directory):
    """Yield the rows for the itemsets of the table at `path`, with a support of 30%."""
    arff_path = write_arff(read_csv(path), directory / "mushroom.arff")
    # One pass at 30%, which prints the itemsets. Weka always forms rules, fewest at confidence 1.
    flags = ["-t", arff_path, "-M", 0.3, "-U", 1, "-D", 0.7, "-N", 10, "-C", 1, "-I"]
    jobs = {
        name: build_tracer_command("solve", name, path, "--min-support", 0.3, "--detail", "result")
        for name in ALGORITHMS
    }
    jobs["peer"] = ["java", "-cp", WEKA_JAR, "weka.associations.Apriori", *flags]
    times = time_interleaved(jobs, MIN_ROUNDS)
    for name in ALGORITHMS:
        yield compare_times(f"`{name}` on mushroom at 30%", times[name], times["peer"], "Weka", 1)


def generate_baskets(row_count, seed=SEED):
    """Return `row_count` baskets over 100 items, each a hidden pattern with random other items."""
    rng, items = random.Random(seed), [f"p{number}" for number in range(100)]
    patterns = [rng.sample(items, rng.randint(2, 5)) for _ in range(20)]
    weights = [1 / rank for rank in range(5, 105)]
    return [
        list(
            dict.fromkeys(
                [*rng.choice(patterns), *rng.choices(items, weights, k=rng.randint(1, 8))]
            )
        )
        for _ in range(row_count)
    ]

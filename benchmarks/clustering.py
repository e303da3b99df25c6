"""Clustering and preprocessing, against scikit-learn and SciPy."""

import random
import sys

from benchmarks.large_tables import SEED
from benchmarks.timing import (
    MIN_ROUNDS,
    build_tracer_command,
    compare_times,
    time_interleaved,
    write_csv,
)

MAX_RATIO = 0.5
READ_TABLE = "import sys, pandas\ntable = pandas.read_csv(sys.argv[1])\n"
KMEANS_SCRIPT = """
from sklearn.cluster import KMeans
model = KMeans(5, init=table[:5], n_init=1, tol=0).fit(table)
print(model.labels_.tolist(), model.cluster_centers_, model.inertia_)
"""
LINKAGE_SCRIPT = """
from scipy.cluster.hierarchy import linkage
print(linkage(table, "{}").tolist())
"""
TRANSFORM_SCRIPT = """
from sklearn import preprocessing
print(pandas.DataFrame(preprocessing.{}.fit_transform(table)).round(3).to_csv())
"""
DISCRETIZER = "KBinsDiscretizer(3, encode='ordinal', strategy='uniform')"
# (algorithm and options, format, row count, peer, its script)
CONFIGURATIONS = [
    ("kmeans --k 5", "answers", 10_000, "scikit-learn", KMEANS_SCRIPT),
    *(
        (
            f"hierarchical --linkage {linkage}",
            "answers",
            2_000,
            "SciPy",
            LINKAGE_SCRIPT.format(linkage),
        )
        for linkage in ("single", "complete", "average")
    ),
    (
        "normalize --method z-score",
        "csv",
        10_000,
        "scikit-learn",
        TRANSFORM_SCRIPT.format("StandardScaler()"),
    ),
    ("bin", "csv", 10_000, "scikit-learn", TRANSFORM_SCRIPT.format(DISCRETIZER)),
]


def measure_area(directory):
    for arguments, format, row_count, peer, script in CONFIGURATIONS:
        path = write_csv(generate_points(row_count), directory / "points.csv")
        algorithm, *options = arguments.split()
        flags = [*options, "--detail", "result", "--format", format]
        jobs = {
            "tracer": build_tracer_command("solve", algorithm, path, *flags),
            "peer": [sys.executable, "-c", READ_TABLE + script, path],
        }
        times = time_interleaved(jobs, MIN_ROUNDS, warm_up=False)
        label = f"{row_count:,} × 8 numeric, `{arguments}`"
        yield compare_times(label, times["tracer"], times["peer"], peer, MAX_RATIO)


def generate_points(row_count):
    """Return a header and `row_count` points around eight overlapping centres."""
    rng = random.Random(SEED)
    centers = [[rng.uniform(-5, 5) for _ in range(8)] for _ in range(8)]
    points = ([f"{rng.gauss(x, 2.5):.2f}" for x in rng.choice(centers)] for _ in range(row_count))
    return [list("ABCDEFGH"), *points]

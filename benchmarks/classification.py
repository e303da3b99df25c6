"""The SVM, ROC, k-NN regression, label lists, counted rows and tree criteria, against a peer."""

import random
import sys

from benchmarks.large_tables import SEED
from benchmarks.peers import PeerComparison, compare_runs
from benchmarks.timing import (
    DATA_DIRECTORY,
    MIN_ROUNDS,
    build_tracer_command,
    build_weka_command,
    measure_usage,
    read_csv,
    write_arff,
    write_csv,
)

ROW_COUNT, MAX_RATIO, MAX_WEKA_SECONDS = 10_000, 0.5, 10
SCRIPT_START = """
import sys, pandas
table = pandas.read_csv(sys.argv[1])
X, y = table.iloc[:, :-1], table.iloc[:, -1]
"""
TREE_SCRIPT = """
from sklearn.tree import DecisionTreeClassifier, export_text
weights = X.pop("n") if "n" in X else None
model = DecisionTreeClassifier(criterion="{}").fit(pandas.get_dummies(X), y, weights)
print(export_text(model, max_depth=1000))
"""
SVM_SCRIPT = """
from sklearn.svm import SVC
model = SVC(kernel="linear", C=1e6).fit(X, y)
print(model.coef_, model.intercept_, model.support_)
"""
ROC_SCRIPT = "from sklearn.metrics import roc_auc_score\nprint(roc_auc_score(y, X.iloc[:, 0]))"
KNN_SCRIPT = """
from sklearn.neighbors import KNeighborsRegressor
print(KNeighborsRegressor(3).fit(X, y).predict(X[:1]))
"""
LABEL_SCRIPT = """
from sklearn.metrics import classification_report
print(classification_report(X.iloc[:, 0], y))
"""
SMO = ["functions.SMO", "-C", 1e6, "-N", 2]


def generate_tables():
    """Return a table of `ROW_COUNT` rows for each kind of question."""
    rng, names = random.Random(SEED), list("ABCDEFGH")
    points = [[round(rng.uniform(-5, 5), 2) for _ in names] for _ in range(2 * ROW_COUNT)]
    values = [sum(weight * x for weight, x in enumerate(point, -3)) for point in points]
    pairs = [(p, value) for p, value in zip(points, values, strict=True) if abs(value) > 1]
    separable = pairs[:ROW_COUNT]
    noisy = [(point, value + rng.gauss(0, 5)) for point, value in separable]
    counted = [
        [*(f"v{int(x + 5) // 3}" for x in point), rng.randint(1, 10**6), "pq"[value > 0]]
        for point, value in noisy
    ]
    return {
        "separable": [[*names, "y"], *([*point, "pq"[value > 0]] for point, value in separable)],
        "noisy": [[*names, "y"], *([*point, "pq"[value > 0]] for point, value in noisy)],
        "trend": [[*names, "y"], *([*point, f"{value:.2f}"] for point, value in noisy)],
        "counted": [[*names, "n", "y"], *counted],
        "scores": [["score", "y"], *([f"{rng.gauss(v, 20):.4f}", int(v > 0)] for _, v in noisy)],
        "labels": [["actual", "predicted"], *(["pq"[p[7] > 0], "pq"[v > 0]] for p, v in noisy)],
    }


def measure_area(directory):
    tables = generate_tables()
    tables["eight-points"] = read_csv(DATA_DIRECTORY / "eight-points.csv")
    tables["named points"] = [[*row[:-1], f"c{row[-1]}"] for row in tables["eight-points"]]
    tables["ten-scores"] = read_csv(DATA_DIRECTORY / "ten-scores.csv")
    instance = ", ".join(f"{name}=1" for name in "ABCDEFGH")
    # Weka's command line has no ROC for given scores, no label lists and no weights in a CSV file.
    # Neither peer has classification error, so its peer is a Gini tree.
    cases = [
        ("svm", [], "named points", SVM_SCRIPT, SMO),
        ("svm", [], "separable", SVM_SCRIPT, SMO),
        ("roc", [], "ten-scores", ROC_SCRIPT, None),
        ("roc", [], "scores", ROC_SCRIPT, None),
        ("knn", ["--classify", instance], "trend", KNN_SCRIPT, ["lazy.IBk", "-K", 3]),
        ("confusion", [], "labels", LABEL_SCRIPT, None),
        ("id3 --count-column n", [], "counted", TREE_SCRIPT.format("entropy"), None),
        ("c45 --criterion gain", [], "noisy", TREE_SCRIPT.format("entropy"), ["trees.J48", "-U"]),
        ("cart --criterion gini-gain", [], "noisy", TREE_SCRIPT.format("gini"), None),
        ("cart --criterion error --max-depth 8", [], "noisy", TREE_SCRIPT.format("gini"), None),
    ]
    for command, flags, table_name, script, classifier in cases:
        header, *rows = table = tables[table_name]
        path = write_csv(table, directory / "table.csv")
        name, *options = command.split()
        tracer_command = build_tracer_command(
            "solve", name, path, *options, *flags, "--detail", "result"
        )
        comparison = PeerComparison([], [], [], {})
        for _ in range(MIN_ROUNDS):
            peer_name = comparison.tracer_runs and comparison.get_faster_peer()[0]
            comparison.tracer_runs.append(measure_usage(tracer_command))
            if peer_name != "Weka":
                peer_command = [sys.executable, "-c", SCRIPT_START + script, path]
                comparison.scikit_learn_runs.append(measure_usage(peer_command))
            if classifier and peer_name != "scikit-learn":
                weka_command = build_weka_command(*classifier, "-t", path, "-v", "-no-cv")
                timeout = comparison.scikit_learn_runs[0].seconds
                comparison.weka_runs.append(measure_usage(weka_command, timeout))
        label = f"`{command}` on {len(rows):,} × {len(header) - 1}"
        yield comparison.build_row(label, MAX_RATIO)
        if classifier:  # Weka reads ARFF much faster than CSV.
            numeric_columns = header if name == "knn" else header[:-1]
            arff_path = write_arff(read_csv(path), directory / "table.arff", numeric_columns)
            weka_command = build_weka_command(*classifier, "-t", arff_path, "-v", "-no-cv")
            runs = [measure_usage(weka_command, MAX_WEKA_SECONDS) for _ in range(MIN_ROUNDS)]
            yield compare_runs(
                f"{label}, peer on ARFF", comparison.tracer_runs, runs, "Weka", MAX_RATIO
            )

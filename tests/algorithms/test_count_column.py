"""A table with a count column gives the answer key of the same table written out in full."""

import random

import pytest

import tracer
from tests.helpers.support import generate_random_table
from tracer.api.check import Marker

CASES = [
    ("id3", {}), ("id3", {"missing": "common"}), ("quinlan", {}), ("bayes", {}),
    ("bayes", {"laplace": True}), ("c45", {"prune": "error"}), ("j48", {}),
    ("c45", {"missing": "common-in-class"}),
    ("cart", {"missing": "fractional", "prune": "complexity", "alpha": 0.02}),
    ("cart", {"criterion": "error", "min_rows": 6}), ("regression-tree", {"missing": "fractional"}),
]  # fmt: skip
BUYERS = [
    ["Age", "Buys", "count"],
    ["young", "no", "4"],
    ["young", "yes", "1"],
    ["old", "yes", "4"],
]


@pytest.mark.parametrize(("name", "options"), CASES)
def test_counted_table_gives_the_key_of_the_full_table(name, options):
    for seed in range(2):
        rng = random.Random(seed)
        has_missing = "missing" in options or name in ("bayes", "c45", "j48")
        header, *rows = generate_random_table(seed, missing=0.1 * has_missing * (seed % 2))
        rows = rows[:10]
        for row in rows:
            if name not in ("id3", "quinlan"):
                row[0] = str(rng.randint(9, 20) / 2)
            if name == "regression-tree":
                row[-1] = str(rng.randint(5, 60))
        counts = [rng.choice([0, 1, 1, 2, 3, 7]) for _ in rows]
        full = [row for row, count in zip(rows, counts, strict=True) for _ in range(count)]
        counted = [[*row, str(count)] for row, count in zip(rows, counts, strict=True)]
        instance = dict(zip(header[:-1], full[0], strict=False))
        expected = tracer.solve(name, [header, *full], classify=instance, **options)
        for detail in ("full", "result"):
            actual = tracer.solve(
                name,
                [[*header, "n"], *counted],
                count_column="n",
                classify=instance,
                detail=detail,
                **options,
            )
            assert actual.render("answers") == expected.render("answers", detail=detail), seed
        assert f" {len(full)} examples" in actual.render("text")


@pytest.mark.parametrize("name", ["id3", "c45", "j48", "cart", "bayes"])
def test_large_counts_are_not_expanded(name):
    table = [BUYERS[0], *([*row[:2], f"{row[2]},000,000,000"] for row in BUYERS[1:])]
    solution = tracer.solve(name, table, count_column="count", classify="Age=young")
    assert solution["Class(X1)"] == "no" and "9000000000 examples" in solution.render("text")


def test_class_tables_of_bayes_give_their_numbers_of_examples():
    text = tracer.solve("bayes", BUYERS, count_column="count").render("text")
    assert "yes: 5 examples" in text and "no: 4 examples" in text


def test_validation_rows_are_weighted_by_their_counts():
    validation = [BUYERS[0], ["young", "yes", "5"], ["young", "no", "1"], ["young", "no", "1"]]
    solution = tracer.solve(
        "id3", BUYERS, count_column="count", prune="reduced", validation=validation
    )
    assert (solution["LeafError(S)"], solution["SubtreeError(S)"]) == (2, 5)


@pytest.mark.parametrize("cell", ["-2", "1.5", "0,25", "many", "", "?"])
def test_invalid_count_is_refused_with_its_cell(cell):
    with pytest.raises(
        tracer.TracerError, match=f"row 5.*“{cell}” isn't a count".replace("?", r"\?")
    ):
        tracer.solve("bayes", [*BUYERS, ["old", "no", cell]], count_column="count")


def test_undeclared_count_column_is_not_taken_for_the_class_or_an_attribute():
    for options in ({}, {"target": "Buys"}):
        with pytest.raises(tracer.TracerError, match='--count-column "count"'):
            tracer.solve("id3", BUYERS, **options)
    assert "Gain(S, count)" in tracer.solve("id3", BUYERS, target="Buys", keep="count")


def test_method_that_counts_rows_refuses_the_option():
    with pytest.raises(tracer.TracerError, match="applies only"):
        tracer.solve("ila", BUYERS, count_column="count")


@pytest.mark.parametrize("name", ["id3", "ila,bayes"])
def test_evaluation_gives_the_key_of_the_full_table(name):
    full = [BUYERS[0][:2], *(row[:2] for row in BUYERS[1:] for _ in range(int(row[2])))]
    expected = tracer.evaluate(name, full, folds=3).render("answers")
    actual = tracer.evaluate(name, BUYERS, count_column="count", folds=3)
    assert actual.render("answers") == expected and "Each row is repeated" in actual.render("text")
    marker = Marker(f"evaluate:{name}", BUYERS, count_column="count", folds=3)
    assert marker.mark_text(expected).score == 10


def test_evaluation_weights_a_counted_test_table():
    test = [BUYERS[0], ["young", "no", "3"], ["old", "no", "1"]]
    assert tracer.evaluate("id3", BUYERS, count_column="count", test=test)["Accuracy"] == 0.75


def test_evaluation_refuses_counts_beyond_its_limit():
    with pytest.raises(tracer.TracerError, match="add up to"):
        tracer.evaluate("id3", [*BUYERS, ["old", "no", "9000000000"]], count_column="count")


@pytest.mark.parametrize(
    ("sizes", "counts", "options"),
    [
        ("1.5 2.5 3.1 4.2", "30 51 33 58", {}),
        ("s m s l", "30 51 33 58", {}),
        ("s m l s", "30.5 51 33 58", {}),
        ("s m l s", "30 51 33 58", {"classify": "Size=s, Count=40"}),
    ],
)
def test_ordinary_attribute_headed_count_is_accepted(sizes, counts, options):
    table = [["Size", "Count", "Class"], *zip(sizes.split(), counts.split(), "ynyn", strict=True)]
    assert tracer.solve("c45", table, **options)["Gain(S, Count)"] == 1


def test_last_column_headed_n_is_not_taken_for_the_class():
    with pytest.raises(tracer.TracerError, match='--count-column "n"'):
        tracer.solve("id3", [["Age", "Buys", "n"], *BUYERS[1:]])


def test_highlights_mark_their_own_column_beside_the_counts():
    steps = tracer.solve("id3", BUYERS, count_column="count").document().blocks
    step = next(block for block in steps if block.kind == "gain")
    headings = {
        step.data.header[item.column] for item in step.highlights if item.column is not None
    }
    assert ("Age",) in headings and ("count",) not in headings

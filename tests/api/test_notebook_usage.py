"""Solutions as mappings, quantities as numbers, and options given as Python objects."""

import math
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import tracer
from tests.helpers.support import ROOT

FRAME = pd.read_csv(ROOT / "lessons" / "data" / "golf.csv")
ROWS = [list(FRAME.columns), *FRAME.to_numpy().tolist()]
NUMBERS = [["x", "z", "y"], [1.5, 2, 1], [2.5, 7, 1], [4.5, 3, 0], [6.5, 1, 0], [7.5, 9, 0]]


@pytest.mark.parametrize(
    ("function", "algorithm", "table", "options"),
    [
        *((tracer.solve, name, "golf", {}) for name in ("id3", "j48", "cart", "ila", "rough")),
        (tracer.solve, "c45", "golf", {"prune": "error", "classify": FRAME.iloc[0]}),
        (tracer.solve, "bayes", "golf", {"classify": FRAME.iloc[0]}),
        (tracer.solve, "knn", NUMBERS, {"classify": [3, 4]}),
        *((tracer.solve, name, NUMBERS, {}) for name in ("regression", "perceptron")),
        (tracer.evaluate, "id3,bayes", "golf", {"folds": np.int64(2)}),
    ],
)
def test_keys_are_the_names_in_the_answer_key(function, algorithm, table, options, tmp_path):
    solution = function(algorithm, table, **options)
    lines = solution.render("answers").splitlines()
    rules = [line for line in lines if line.startswith("IF ")]
    expected = [
        f"R{rules.index(line) + 1}" if line in rules else line.partition(" = ")[0] for line in lines
    ]
    solution.save(tmp_path / "log.json")
    loaded = tracer.load(tmp_path / "log.json")
    assert list(solution) == list(loaded) == expected
    assert len(solution) == len(lines)
    text_classes = {
        key: str(value)
        for key, value in solution.items()
        if key.startswith("Class(") and value is not None
    }
    assert dict(loaded) == dict(solution) | text_classes  # A log stores a class as text.
    assert [str(solution[f"R{n}"]) for n in range(1, len(rules) + 1)] == rules


def test_membership_accepts_only_known_names():
    solution = tracer.solve("ila", "golf")
    assert "locked(r1)" in solution
    assert set(solution["Locked(R1)"]) == {3, 7, 12, 13}  # The overcast rows.
    assert [name in solution for name in ("R99", "", 0, None)] == [False] * 4
    assert solution.get("Entropy(S)", "absent") == "absent"
    with pytest.raises(KeyError):
        solution["R99"]


def test_quantities_compare_exactly():
    solution = tracer.solve("id3", "golf")
    gains = {name: solution[f"Gain(S, {name})"] for name in ROWS[0][-5:-1]}
    assert sorted(gains, key=gains.get) == ["Nhiệt độ", "Gió", "Độ ẩm", "Quang cảnh"]  # Quinlan.
    wind = gains["Gió"]
    assert solution["Entropy(S)"] - solution["Remainder(S, Gió)"] == wind
    assert 0 < wind < Fraction(1, 20) <= 0.06 > wind < math.inf
    assert wind + Fraction(1, 10**30) > wind
    assert solution["Entropy(S[Gió=Mạnh])"] == 1
    assert wind != "0.048"
    assert (round(wind, 3), f"{wind:.3f}", f"{100 * wind:.1f}") == (0.048, "0.048", "4.8")
    assert float(sum(gains.values())) == pytest.approx(0.246 + 0.029 + 0.151 + 0.048, abs=0.003)


def test_halves_round_away_from_zero():
    rows = [["a", "y"], ["u", "p"], *[["v", "q"]] * 7]
    prior = tracer.solve("bayes", rows)["P(p)"]
    assert prior == 0.125 == Fraction(1, 8)
    assert (round(prior, 2), f"{prior:.2f}", f"{prior:.0%}") == (0.13, "0.13", "13%")
    assert (round(prior * 4), int(prior), bool(prior - 0.125)) == (1, 0, False)


@pytest.mark.parametrize(
    "classify",
    [
        FRAME.iloc[2],
        FRAME.iloc[[2]],
        [FRAME.iloc[2]],
        FRAME.iloc[[2]].to_dict("list"),
        FRAME.to_numpy()[2],
        [ROWS[0], ROWS[3]],
        [ROWS[3][-5:-1]],
        FRAME.iloc[[2], -5:-1].to_numpy(),
    ],
)
def test_classify_accepts_python_rows(classify):
    expected = tracer.solve("bayes", "golf", classify=dict(zip(ROWS[0], ROWS[3], strict=True)))
    assert dict(tracer.solve("bayes", "golf", classify=classify)) == dict(expected)


@pytest.mark.parametrize(
    "make_table", [lambda: ROWS[:7], lambda: iter(ROWS[:7]), lambda: FRAME[:6]]
)
def test_validation_accepts_any_table(make_table, tmp_path):
    path = tmp_path / "validation.csv"
    FRAME[:6].to_csv(path, index=False)
    for function, options in ((tracer.evaluate, {"folds": 2}), (tracer.solve, {})):
        expected = function("id3", "golf", prune="reduced", validation=path, **options)
        actual = function("id3", "golf", prune="reduced", validation=make_table(), **options)
        actual.save(tmp_path / "log.json")
        assert tracer.load(tmp_path / "log.json").render("answers") == expected.render("answers")
        with pytest.raises(tracer.TracerError):
            expected.save(path, "text")
    key = expected.render("answers")
    assert (
        tracer.check("id3", "golf", text=key, prune="reduced", validation=make_table()).score == 10
    )

"""`--log-base`, GiniGain and C4.5's average-gain filter. Values are computed here from counts."""

import math

import pytest

import tracer
from tests.helpers.exercises import make_exercise

BASES = {"e": math.e, "10": 10}
LOG_NAMES = {"e": "ln", "10": "log₁₀"}


def compute_entropy(counts, base):
    return -sum(count / sum(counts) * math.log(count / sum(counts), base) for count in counts)


@pytest.mark.parametrize("base", BASES)
def test_measures_use_the_base(base):
    solution = tracer.solve("c45", "golf", log_base=base)
    entropy = compute_entropy([9, 5], BASES[base])
    gain = entropy - 10 / 14 * compute_entropy([2, 3], BASES[base])
    split_info = compute_entropy([5, 4, 5], BASES[base])
    names = [f"{symbol}(S, Quang cảnh)" for symbol in ("Gain", "SplitInfo", "GainRatio")]
    values = [float(solution[name]) for name in ("Entropy(S)", *names)]
    assert values == pytest.approx([entropy, gain, split_info, gain / split_info])


@pytest.mark.parametrize("base", BASES)
@pytest.mark.parametrize("algorithm", ["id3", "c45"])
def test_base_changes_the_working_and_not_the_tree(algorithm, base):
    for seed in range(4):
        table, options = make_exercise(algorithm, seed)
        solution = tracer.solve(algorithm, table, log_base=base, **options)
        keys = [
            [
                line
                for line in item.render("answers").splitlines()
                if line.startswith(("IF", "Split("))
            ]
            for item in (solution, tracer.solve(algorithm, table, **options))
        ]
        assert keys[0] == keys[1]
        for rounding in ("hand", "exact"):
            text = solution.render("text", rounding=rounding)
            assert LOG_NAMES[base] in text
            assert "log₂" not in text
            key = solution.render("answers", rounding=rounding)
            report = tracer.check(algorithm, table, text=key, log_base=base, **options)
            assert (report.status, report.score) == (0, 10)


def test_log_stores_only_a_base_other_than_2(tmp_path):
    assert "log_base" not in tracer.solve("id3", "golf", log_base=2).log.header.options
    solution = tracer.solve("id3", "golf", log_base="e")
    solution.save(tmp_path / "solution.jsonl")
    assert tracer.load(tmp_path / "solution.jsonl").render("text") == solution.render("text")


@pytest.mark.parametrize(
    ("paper_base", "exercise_base"), [("e", "2"), ("10", "2"), ("2", "e"), ("10", "e")]
)
@pytest.mark.parametrize("algorithm", ["id3", "c45"])
def test_report_names_the_base_that_a_paper_uses(algorithm, paper_base, exercise_base):
    key = tracer.solve(algorithm, "golf", log_base=paper_base).render("answers")
    report = tracer.check(algorithm, "golf", text=key, log_base=exercise_base)
    assert 8 <= report.score < 10
    assert f"--log-base {paper_base}" in report.render("md")


@pytest.mark.parametrize(("algorithm", "first_value"), [("id3", "0.940"), ("j48", "0.652")])
def test_report_omits_the_option_if_it_would_not_help(algorithm, first_value):
    text = f"Entropy(S) = {first_value}\nEntropy(S[Gió=Nhẹ]) = 0.562\nEntropy(S[Gió=Mạnh]) = 0.693"
    report = tracer.check(algorithm, "golf", text=text).render("md")
    assert "natural logarithm" in report
    assert "--log-base" not in report


def test_generated_set_keeps_its_base(tmp_path):
    tracer.generate("id3", "golf", log_base="e").save(tmp_path / "set", "text")
    assert "ln" in (tmp_path / "set" / "01.solution.txt").read_text(encoding="utf-8")
    (report,) = tracer.check_set(tmp_path / "set", tmp_path / "set" / "01.answers.txt").papers
    assert (report.grade_status, report.score) == ("final", 10)


def test_gini_gain_can_be_looked_up_and_required():
    wind_gain = 1 - (81 + 25) / 196 - 8 / 14 * 3 / 8 - 6 / 14 / 2
    assert float(tracer.solve("cart", "golf")["GiniGain(S, Gió)"]) == pytest.approx(wind_gain)
    outlook_gain = 1 - (81 + 25) / 196 - 10 / 14 / 2
    for text in (
        f"GiniGain(S, Gió) = {wind_gain:.3f}",
        f"GiniGain(S, Quang cảnh in {{Nắng, Mưa}}) = {outlook_gain:.3f}",
    ):
        report = tracer.check("cart", "golf", text=text, ask="GiniGain", max_depth=1)
        assert report.score == 2.5  # One of four attributes.


def test_split_below_the_average_gain_is_explained():
    # A has the gain 0.189 and the ratio 0.189. B has the gain 0.138 and the ratio 0.254.
    table = [
        ["A", "B", "C", "y"],
        *zip("aaaabbbb", "pqqqqqqq", "ccddccdd", "yyynnnny", strict=True),
    ]
    for answer, is_explained in (("B", True), ("C", False)):
        rows = table if answer == "C" else [[a, b, y] for a, b, _, y in table]
        (line,) = tracer.check("c45", rows, text=f"Split(S) = {answer}").lines
        keys = [cause.key for cause in line.causes[:1]]
        assert line.verdict == "wrong"
        assert (keys == ["marking.mistake_below_average_gain"]) == is_explained

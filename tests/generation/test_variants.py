"""Generated variants, verified from their saved files alone."""

import csv
import hashlib
import json
import os
import re
from collections import Counter
from fractions import Fraction
from pathlib import Path

import pytest

import tracer
from tests.helpers.support import ROOT, TABLES_DIRECTORY, run_cli
from tracer.algorithms.registry import ALGORITHM_NAMES
from tracer.evaluation.lookup import find_algorithm
from tracer.event_log.events import Choice
from tracer.generation.constraints import ConstraintChecker
from tracer.generation.roster import read_roster

SEEDS = range(int(os.environ.get("TRACER_SEEDS", "2")))
"""Set TRACER_SEEDS=100 for the long run."""
LEARNERS = [name for name in ALGORITHM_NAMES if name != "confusion"]


def get_reference_table(name):
    requirements = find_algorithm(name).requirements
    if requirements.numeric_target:
        return "rent"
    if requirements.transactions:
        return "groceries"
    if name == "roc":
        return "ten-scores"
    return {"never": "golf", "unless-codes": "passing", "always": TABLES_DIRECTORY / "tissue.csv"}[
        requirements.numbers
    ]


def generate_saved_variants(name, table, **options):
    """Generate and save a set, and yield each variant's table path, rows and answer key."""
    exercise_set = tracer.generate(name, table, **options)
    exercise_set.save("set", "text", force=True)
    for variant in exercise_set.variants:
        path = Path(f"set/{variant.name}.csv")
        rows = list(csv.reader(path.read_text(encoding="utf-8-sig").splitlines()))
        yield path, rows, Path(f"set/{variant.name}.answers.txt").read_text(encoding="utf-8")


def parse_rules(key):
    matches = (re.fullmatch("IF (.*) THEN (.*)", line) for line in key.splitlines())
    return {(frozenset(rule[1].split(" AND ")), rule[2]) for rule in matches if rule}


def get_tree_depth(key):
    """Return the tree depth in `key`. A node's subset has one condition for each ancestor."""
    subsets = re.findall(r"^Split\(S(.*?)\) = ", re.sub(r"\{.*?\}", "", key), re.MULTILINE)
    return max(subset.count(",") + 2 if subset else 1 for subset in subsets)


def list_choices(solution):
    return [event for event in solution.events if isinstance(event, Choice)]


@pytest.mark.parametrize("name", LEARNERS)
def test_every_variant_satisfies_constraints(name):
    header, *reference_rows = tracer.generate(name, get_reference_table(name)).variants[0].rows
    for seed in SEEDS:
        keys = []
        for path, (actual_header, *rows), key in generate_saved_variants(
            name, get_reference_table(name), count=2, seed=seed
        ):
            solution = tracer.solve(name, path)
            assert solution.render("answers") == key
            assert actual_header == header
            assert not find_algorithm(name).predict or rows.pop()[-1] == "?"
            assert len(rows) in (find_algorithm(name).hand_row_counts or range(8, 17))
            assert "= ?" not in key
            if solution.log.header.table.has_classes:
                assert {row[-1] for row in rows} == {row[-1] for row in reference_rows} - {"?"}
                assert min(Counter(row[-1] for row in rows).values()) >= len(rows) // 4
                contradiction_count = len(set(map(tuple, rows))) - len(
                    {tuple(row[:-1]) for row in rows}
                )
                assert contradiction_count == (name == "rough")
            if "Split(S)" in key and name != "j48":
                assert get_tree_depth(key) in (2, 3)
            values = dict(line.split(" = ") for line in key.splitlines() if " = " in line)
            for choice in list_choices(solution):
                printed_values = {
                    candidate.answer: values.get(candidate.quantity)
                    for candidate in choice.candidates
                }
                others = [
                    printed_values[answer] for answer in printed_values if answer not in choice.best
                ]
                assert (
                    printed_values[choice.chosen] is None
                    or printed_values[choice.chosen] not in others
                )
                for other in choice.best[1:]:
                    alternative = tracer.solve(name, path, choose=f"{choice.name} = {other}")
                    assert parse_rules(alternative.render("answers")) == parse_rules(key)
            keys.append(key.splitlines())
        assert set(keys[0]) != set(keys[1])
        assert max(map(len, keys)) <= 1.5 * min(map(len, keys))
        Path("papers").mkdir(exist_ok=True)
        for number, key in enumerate(keys, 1):
            Path(f"papers/0{number}.txt").write_text("\n".join(key), encoding="utf-8")
        assert [report.score for report in tracer.check_set("set", "papers").papers] == [10, 10]


def find_best_attribute(key, symbol):
    matches = re.findall(rf"^{symbol}\(S, ([^<)]*)\) = (\S+)", key, re.MULTILINE)
    return max(matches, key=lambda pair: Fraction(pair[1]))[0]


@pytest.mark.parametrize(
    ("name", "options", "predicate"),
    [
        (
            "id3",
            {"teach": "tie"},
            lambda path, rows, key: any(
                choice.best[1:] for choice in list_choices(tracer.solve("id3", path))
            ),
        ),
        (
            "bayes",
            {"teach": "zero-likelihood"},
            lambda path, rows, key: re.search(r"Score.* = 0\n", key),
        ),
        (
            "ila",
            {"teach": "two-conditions"},
            lambda path, rows, key: 2 in [len(premise) for premise, _ in parse_rules(key)],
        ),
        (
            "c45",
            {"teach": "missing-value"},
            lambda path, rows, key: sum(row[:-1].count("?") for row in rows) == 1,
        ),
        (
            "c45",
            {"teach": "ratio-disagrees"},
            lambda path, rows, key: f"Split(S) = {find_best_attribute(key, 'Gain')}\n" not in key,
        ),
        ("ila", {"teach": "contradiction"}, lambda path, rows, key: "Uncovered" in key),
        (
            "id3",
            {"rows": 10, "depth": 3},
            lambda path, rows, key: (len(rows), get_tree_depth(key)) == (12, 3),
        ),
        ("id3", {"objects": 3}, lambda path, rows, key: "Class(X3)" in key),
    ],
)
def test_every_variant_has_requested_property(name, options, predicate):
    for seed in SEEDS:
        assert all(
            predicate(*variant)
            for variant in generate_saved_variants(name, "golf", count=2, seed=seed, **options)
        )


def test_a_seed_gives_the_same_variants_and_a_larger_count_keeps_them():
    small_set, large_set, other = (
        [
            variant.rows
            for variant in tracer.generate("id3", "golf", count=count, seed=seed).variants
        ]
        for count, seed in [(2, 1), (5, 1), (2, 2)]
    )
    assert small_set == large_set[:2] != other
    # The stored digest detects a platform or Python version with another random sequence.
    assert hashlib.sha256(json.dumps(large_set).encode()).hexdigest()[:12] == "f2f0f1b6ad41"


def test_output_directory_has_every_file_and_none_is_overwritten():
    argv = ["generate", "id3,ila,bayes", "--like", "golf", "--count", 2, "-o", "set"]
    assert run_cli(*argv).status == 0
    suffixes = [".answers.txt", ".csv", ".questions.html", ".solution.html"]
    expected = [f"0{n}{suffix}" for n in (1, 2) for suffix in suffixes]
    assert sorted(os.listdir("set")) == [
        *expected,
        "all-questions.html",
        "set.json",
        "summary.html",
    ]
    Path("set/02.csv").write_text("mine")
    Path("set/01.csv").unlink()
    assert "--force" in run_cli(*argv).err
    assert (Path("set/02.csv").read_text(), Path("set/01.csv").exists()) == ("mine", False)
    assert run_cli(*argv, "--force").status == 0
    assert Path("set/01.csv").exists()
    argv[3] = "set/01.csv"
    assert "is an input" in run_cli(*argv, "--force").err


@pytest.mark.parametrize("name", LEARNERS)
def test_question_sheet_contains_no_answer(name):
    variant = tracer.generate(name, get_reference_table(name), digits=6).variants[0]
    page = re.sub("<style>.*?</style>", "", variant.render("html"), flags=re.DOTALL)
    sheet = " ".join((page + variant.render("text")).split())
    sheet = re.sub(r"[A-Z]\w+(\([^()]*\))? = …", "", sheet)  # The answer line patterns.
    assert variant.rows[1][0] in sheet
    values = re.findall(r"\d\.\d*[1-9]\d{2}\b", variant.key)
    assert not [figure for figure in values if figure in sheet and not figure.endswith("00")]
    assert not re.search(
        r"R1\b|\bso X1|classified as|predicted|Gain\(|Split\(", sheet, re.IGNORECASE
    )


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("id3 --depth 5", "levels of tests"),
        ("id3 --teach ratio-disagrees", "doesn't apply to id3"),
        ("id3 --rows 1", "--rows needs"),
        (
            "id3 --ignore Gió,Chơi,Quang~cảnh --depth 1 --rows 4 --count 500",
            "too few different keys",
        ),
        ("confusion", "doesn't learn"),
        ("id3 --format png", "--format can't be"),
    ],
)
def test_unsatisfiable_constraint_is_reported_and_writes_nothing(arguments, expected):
    status, _, err = run_cli(
        "generate",
        *(argument.replace("~", " ") for argument in arguments.split()),
        "--like",
        "golf",
        "-o",
        "set",
    )
    assert (status, os.listdir()) == (2, [])
    assert expected in err


@pytest.mark.parametrize(
    ("content", "names"),
    [
        (
            "Lớp K65;;;\nSTT;MSSV;Họ đệm;Tên\n1;2012345;Trần Thị;Bình\n2;2012346;Lê;Đức\n",
            ["2012345", "2012346"],
        ),
        ("2012345 Trần Thị Bình\nB20DCCN001 Lê Đức\n", ["2012345", "B20DCCN001"]),
        ("Trần Thị Bình\nLê Đức\n", ["01-Tran-Thi-Binh", "02-Le-Duc"]),
        (
            "Ký tên;No.;ID number;First name;Surname\n"
            ";1;2012345;Trần Thị;Bình\n;2;2012346;Lê;Đức\n",
            ["2012345", "2012346"],
        ),
        (  # A heading merged over two columns, a page's repeated heading, and a signature.
            "TT,Mã số S.V,Họ và tên,,Lớp\n1,2012345,Trần Thị,Bình,K1\n"
            "TT,Mã số S.V,Họ và tên,,Lớp\n"
            "2,2012346,Lê,Đức,K1\nTổng số: 2,,,,\n,,Ngày 2 tháng 1 năm 2027,,\n,,Giảng viên,,\n"
            ",,Phạm Văn C,,\n",
            ["2012345", "2012346"],
        ),
        ("MSSV;Tên\n-;\n2.012.345;Trần Thị Bình\n2012346,00;Lê Đức\n", ["2012345", "2012346"]),
        ("ID,Name\n1,Trần Thị Bình\n2,Lê Đức\n", ["01-Tran-Thi-Binh", "02-Le-Duc"]),
        ("ID,Name\n../1234,Trần Thị Bình\n5678,Lê Đức\n", ["1234", "5678"]),
    ],
)
def test_roster_determines_variant_names(content, names):
    Path("class.csv").write_text(content, encoding="utf-8")
    variants = tracer.generate("id3", "golf", students="class.csv").variants
    assert [variant.name for variant in variants] == names
    assert "Trần Thị Bình" in variants[0].render()


def test_exam_summary_has_one_row_per_variant():
    exercise_set = tracer.generate("id3,ila,bayes", "golf", count=3)
    lines = exercise_set.build_files("md")["summary.md"].decode().splitlines()
    for variant in exercise_set.variants:
        (line,) = (line for line in lines if line.startswith(f"| {variant.name}"))
        assert re.search(r"Split\(S\) = (.*)", variant.key)[1] in line
        classes = re.findall(r"Class\(X1\) = (.*)", variant.key)
        assert re.findall(r"\| (Có|Không)\b", line) == classes


def test_question_states_differing_column_types():
    sheet = tracer.generate("ila,knn", "tissue-en").variants[0].render("md")
    first, second = sheet.split("Question 2")
    assert ("are numeric" in first, "are numeric" in second) == (False, True)


def test_stale_sheet_blocks_replacement():
    argv = ["generate", "id3", "--like", "golf", "-o", "set", "--force", "--format"]
    assert [run_cli(*argv, format).status for format in ("text", "md")] == [0, 0]
    table = Path("set/01.csv").read_bytes()
    assert "earlier set" in run_cli(*argv, "md", "--seed", 2).err
    assert Path("set/01.csv").read_bytes() == table


def test_a_cell_that_looks_like_a_formula_stays_text_in_a_spreadsheet():
    table = [["A", "B", "y"], ["=1+1", "p", "yes"], ["@x", "q", "no"], ["-a", "r", "no"]]
    ((path, rows, key),) = generate_saved_variants("bayes", table, rows=6)
    assert {row[0] for row in rows[1:]} == {" =1+1", " @x", " -a"}
    assert tracer.solve("bayes", path).render("answers") == key


def test_unreachable_depth_fails_after_few_candidates(monkeypatch):
    checkers, check_constraints = [], ConstraintChecker.check_constraints
    monkeypatch.setattr(
        ConstraintChecker,
        "check_constraints",
        lambda checker: checkers.append(checker) or check_constraints(checker),
    )
    with pytest.raises(tracer.TracerError, match="12 levels"):
        tracer.generate("c45", "golf-mixed", depth=12)
    assert len(checkers) < 300


def test_surname_resembling_footer_stays_in_roster():
    roster = read_roster("Họ tên\nLê An\nTống Công Minh\nVũ Hà\nTổng cộng: 3\n")
    assert [student.name for student in roster] == ["Lê An", "Tống Công Minh", "Vũ Hà"]


def test_file_object_is_read_for_several_algorithms():
    with open(ROOT / "lessons/data/golf.csv", encoding="utf-8") as table:
        exercise_set = tracer.generate("id3,bayes", table)
    assert exercise_set.variants[0].rows == tracer.generate("id3,bayes", "golf").variants[0].rows

"""The contract of every algorithm. Each test runs on every algorithm in the registry.

The marking tests cover one more requirement: an algorithm's answer key gets the full score.
"""

import html
import json
import os
import re
import subprocess
import sys

import jsonschema
import pytest
from markdown_it import MarkdownIt

import tracer
from tests.helpers import arithmetic
from tests.helpers.exercises import make_exercise
from tests.helpers.support import ROOT, SPECIAL_CHARACTER_CELLS
from tracer import messages
from tracer.algorithms.registry import ALGORITHM_NAMES
from tracer.document import blocks
from tracer.document.math.plain import format_plain_math

parametrize_algorithms = pytest.mark.parametrize("name", ALGORITHM_NAMES)
SEEDS = range(6)


def solve_exercise(name, seed, **options):
    table, exercise_options = make_exercise(name, seed)
    return tracer.solve(name, table, **exercise_options, **options)


@parametrize_algorithms
def test_result_only_and_traced_runs_agree(name):
    for seed in range(20):
        traced, result_only = (
            solve_exercise(name, seed),
            solve_exercise(name, seed, detail="result"),
        )
        assert traced.render("answers", detail="result") == result_only.render("answers") != ""
        if seed in SEEDS:
            assert traced.render("text", detail="result") == result_only.render("text")


def test_output_is_independent_of_hash_seed():
    script = (
        "import json, sys, tracer\n"
        "for name, table, options in json.load(sys.stdin):\n"
        "  solution = tracer.solve(name, table, **options)\n"
        "  print(ascii([solution.render(format) for format in ('json', 'text')]))"
    )
    exercises = [
        (name, *make_exercise(name, seed)) for name in ALGORITHM_NAMES for seed in range(3)
    ]
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", script],
            input=json.dumps(exercises).encode(),
            cwd=ROOT,
            env={**os.environ, "PYTHONHASHSEED": seed},
        )
        for seed in ("1", "2")
    )
    assert first == second
    assert first.count(b"\n") == 3 * len(ALGORITHM_NAMES)


@parametrize_algorithms
@pytest.mark.parametrize("detail", ["full", "result"])
def test_saved_log_renders_identically(name, detail):
    for seed in range(4):
        render_options = {"lang": "vi", "rounding": ("hand", "exact")[seed // 2], "detail": detail}
        solution = solve_exercise(name, seed, **render_options)
        solution.save("log.json")
        loaded_solution = tracer.load("log.json", **render_options)
        for format in ("text", "html", "answers", "json"):
            assert loaded_solution.render(format) == solution.render(format)


@parametrize_algorithms
def test_log_records_match_schema(name):
    validator = jsonschema.Draft202012Validator(tracer.schema(name))
    records = [json.loads(line) for line in solve_exercise(name, 1).render("json").splitlines()]
    record_by_type = {(record.get("event"), record.get("family")): record for record in records}
    for record in record_by_type.values():
        validator.validate(record)
    assert not validator.is_valid({"event": "quantity", "name": 3})


@parametrize_algorithms
@pytest.mark.parametrize("rounding", ["hand", "exact"])
def test_printed_equations_evaluate_to_printed_results(name, rounding):
    checked_count = 0
    for seed in range(3):
        solution = solve_exercise(name, seed, rounding=rounding, digits=(3, 2, 4)[seed])
        page = html.unescape(re.sub(r"<[^>]*>|\s", "", solution.render("html")))
        for block in blocks.walk_blocks(solution.document().blocks):
            if isinstance(block, blocks.Equation):
                steps = [
                    (step.relation.symbol, format_plain_math(step.math))
                    for line in block.lines
                    for step in line
                ]
                checked_count += check_equation_chain(steps, is_strict=rounding == "exact")
                for _, text in steps:
                    assert all(match[0] in page for match in arithmetic.DECIMAL.finditer(text))
    assert checked_count or name in ("ila", "rough")  # These two do little or no arithmetic.


def check_equation_chain(steps, is_strict):
    """Assert that each of `steps`, a list of (relation, text), evaluates to the last one's value.

    Unless `is_strict`, allow for rounded intermediate values. Return 1, or 0 if there is nothing
    to check.
    """
    evaluated = [
        (relation, text, arithmetic.evaluate_line(text))
        for relation, text in steps
        if relation in "=≈"
    ]
    if len(evaluated) < 2 or evaluated[-1][2] is None:
        return 0
    *earlier_steps, (relation, result_text, (result, result_error)) = evaluated
    for position, (_, text, evaluation) in enumerate(earlier_steps, 1):
        if evaluation:
            value, input_error = evaluation
            is_last = position == len(earlier_steps)
            is_exact = is_strict or (is_last and (relation == "=" or not input_error))
            # With hand rounding, an earlier step is up to three roundings from the result.
            tolerance = result_error if is_exact else 1.1 * input_error + 3 * result_error
            assert abs(value - result) <= tolerance + abs(result) / 10**14 + 1e-30, (
                text,
                result_text,
            )
    return 1


@parametrize_algorithms
@pytest.mark.parametrize("lang", ["en", "vi"])
def test_events_render_in_every_language_and_format(name, lang):
    for seed in SEEDS:
        solution = solve_exercise(name, seed, lang=lang, notation=("entropy", "info")[seed // 3])
        for format in ("text", "md", "html"):
            page = solution.render(format, detail=("full", "brief", "result")[seed % 3])
            body = page.rpartition("</style>")[2]
            assert len(body) > 200
            assert not re.search(
                "[\ue000\x00\x01]|\\bNone\\b|\\bnan\\b", body.partition("<script")[0]
            )


@pytest.mark.parametrize("catalogue", messages.list_catalogue_names())
def test_both_languages_have_same_placeholders(catalogue):
    for key, entry in messages.load_catalogue(catalogue).items():
        placeholders = {
            form: set(messages.PLACEHOLDER.findall(text)) for form, text in entry.items()
        }
        assert placeholders["en"] == placeholders["vi"], key
        assert all(names <= placeholders["en"] for names in placeholders.values()), key


@parametrize_algorithms
@pytest.mark.parametrize("case", ["one row", "one class", "contradictory", "unseen", "missing"])
def test_degenerate_table_gives_result_or_one_line_error(name, case):
    (header, *rows), exercise_options = make_exercise(name, 1)
    other_class = next(row[-1] for row in rows if row[-1] != rows[0][-1])
    if case == "unseen" and exercise_options:
        exercise_options = {"classify": [dict.fromkeys(header[:-1], "99"), {header[0]: rows[0][0]}]}
    rows = {
        "one row": rows[:1],
        "one class": [[*row[:-1], rows[0][-1]] for row in rows],
        "contradictory": [rows[0], [*rows[0][:-1], other_class]] * 2,
        "unseen": rows,
        "missing": [["?", *row[1:]] if index % 3 else row for index, row in enumerate(rows)],
    }[case]
    if case in ("one row", "contradictory") and exercise_options:
        exercise_options = {"classify": dict(zip(header[:-1], rows[0], strict=False))}
    try:
        solution = tracer.solve(name, [header, *rows], **exercise_options)
    except tracer.TracerError as error:
        assert all(error.message(lang).count("\n") == 0 for lang in ("en", "vi"))
    else:
        assert solution.render("answers") and solution.render("text") and solution.render("html")


def extract_text(page, format):
    """Return the text of `page` without the markup of `format`, with whitespace collapsed."""
    if format == "md":
        page = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(page)
    if format in ("md", "html"):
        page = html.unescape(re.sub("<[^>]*>", "", page.rpartition("</style>")[2]))
    return " ".join(page.split())


@parametrize_algorithms
def test_special_characters_are_preserved_in_every_format(name):
    (header, *rows), _ = make_exercise(name, 0)
    original_cells = sorted(
        {cell for row in (header, *rows) for cell in row if cell[0].isalpha()} - {"actual"}
    )
    for start in range(0, len(SPECIAL_CHARACTER_CELLS), len(original_cells)):
        replacements = dict(zip(original_cells, SPECIAL_CHARACTER_CELLS[start:], strict=False))
        table = [[replacements.get(cell, cell) for cell in row] for row in (header, *rows)]
        solution = tracer.solve(name, table)
        for format in ("text", "md", "html"):
            page_text = extract_text(solution.render(format), format)
            assert [cell for cell in replacements.values() if cell not in page_text] == [], format
        log = solution.render("json")
        encoded_cells = (json.dumps(cell, ensure_ascii=False) for cell in replacements.values())
        assert all(text[1:-1] in log for text in encoded_cells)  # An item is `attribute=value`.

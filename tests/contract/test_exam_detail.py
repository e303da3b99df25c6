"""For every algorithm, an exam-length solution earns full marks and tags its steps."""

from functools import cache

import pytest

import tracer
from tests.helpers.exercises import make_exercise
from tracer.algorithms.registry import ALGORITHM_NAMES
from tracer.api.check import Marker
from tracer.rendering.exam import iter_tagged_items

# Odd seeds have numeric attributes, where the algorithm takes them.
SEED_BY_LANGUAGE = {"en": 2, "vi": 3}
# Marking time grows quickly with the number of candidate tests at each node.
MAX_ROW_COUNTS = {"c45": 8, "cart": 7, "j48": 8, "regression-tree": 5}


@cache
def solve_exercise(name, seed):
    table, options = make_exercise(name, seed)
    if name in MAX_ROW_COUNTS and seed in SEED_BY_LANGUAGE.values():
        table = table[: 1 + MAX_ROW_COUNTS[name]]
        options = {"classify": dict(zip(table[0][:-1], table[1][:-1], strict=True))}
    return tracer.solve(name, table, **options), Marker(name, table, **options)


def summarize_report(report):
    faults = [line.text for line in report.lines if line.verdict not in ("right", "prose")]
    return report.score, report.data()["status"], faults


@pytest.mark.parametrize("name", ALGORITHM_NAMES)
@pytest.mark.parametrize(("detail", "lang"), [("exam", "en"), ("exam", "vi"), ("full", "vi")])
def test_a_solution_handed_in_earns_full_marks(name, lang, detail):
    solution, marker = solve_exercise(name, SEED_BY_LANGUAGE[lang])
    text = solution.render("text", detail=detail, lang=lang)
    assert summarize_report(marker.mark_text(text)) == (10, "final", [])


@pytest.mark.parametrize("name", ALGORITHM_NAMES)
def test_every_required_step_is_tagged(name):
    solution, marker = solve_exercise(name, 3)
    items = iter_tagged_items(solution.document(detail="exam").blocks)
    tagged_names = {answer_name for item in items for answer_name in item.answer_names}
    tagged_rules = {str(solution[key]) for key in tagged_names if key in solution}
    steps = marker.mark_text(solution.render("answers")).marks.steps
    assert [step.text for step in steps if step.text not in tagged_names | tagged_rules] == []


def test_a_pruning_decision_inside_a_removed_subtree_is_credited():
    solution, marker = solve_exercise("j48", 5)
    assert (solution["Prune(S[B=b0])"], solution["Prune(S)"]) == ("subtree", "leaf")
    text = solution.render("text", detail="exam")
    assert summarize_report(marker.mark_text(text)) == (10, "final", [])
    # Without the root's SubtreeError, nothing shows the decision at B = b0.
    lines = [line for line in text.splitlines() if "SubtreeError(S) " not in line]
    assert marker.mark_text("\n".join(lines)).score < 10

"""The route that marks one answer at a time."""

import json
import re

import msgspec
import pytest

import tracer
from tests.web.inputs import build_problem
from tracer.algorithms.registry import ALGORITHM_NAMES
from tracer.evaluation.lookup import find_algorithm
from tracer.marking.runs import Run
from tracer.rendering.answer_key import iter_key_entries
from tracer.web.practice.prompts import describe_blank
from tracer.web.problem import Problem

_SHORT_OPTIONS = {"backprop": {"worked": "1"}, "perceptron": {"epochs": "1"}}


def build_initial_problem(client, name):
    """Return the problem that the page opens when the algorithm `name` is picked."""
    data = json.loads(re.search(r'id="facts">(.*?)</script>', client.get("/").text)[1])
    suitable_names = (
        example_name
        for kind in data["algorithms"][name]["kinds"]
        for example_name, example in data["examples"].items()
        if example["kind"] == kind
    )
    start = data["starts"].get(name) or {"name": next(suitable_names), "objects": []}
    options = _SHORT_OPTIONS.get(name, {})
    return build_problem(client, name, start["name"], objects=start["objects"], options=options)


def send_answer(client, problem, name=None, answer="", done=(), lang="en"):
    request = {"problem": problem, "done": done, "name": name, "answer": answer}
    return client.post(f"/practise?lang={lang}", json=request).json


@pytest.mark.parametrize("name", ALGORITHM_NAMES)
def test_every_algorithm_is_solved_and_practised(client, name):
    problem = build_initial_problem(client, name)
    assert "<article" in client.post("/solve", json=problem).json["html"]
    reply = send_answer(client, problem)
    assert "<table" in reply["statement"]
    request = {"problem": problem, "name": reply["blanks"][0]["name"], "reveal": True}
    assert client.post("/practise", json=request).json["left"] < reply["left"]

    solution = msgspec.convert(problem, Problem).solve("en")
    run = Run(find_algorithm(name), solution.model, solution.log)
    for entry in iter_key_entries(solution.log):
        task = describe_blank(run, entry, "en")["task"]
        assert not task.startswith("Work out"), task  # The fallback for no description.
    assert send_answer(client, problem, done=[solution.render("answers")])["left"] == 0


def test_practice_hides_decisions_and_accepts_tie_break(client):
    problem = build_problem(client, rows=[list("ABy"), *map(list, ["ppn", "pqy", "qpy", "qqn"])])
    key = tracer.solve("id3", problem["rows"]).render("answers").splitlines()
    done = key[: key.index("Split(S) = A")]
    assert [blank["name"] for blank in send_answer(client, problem, done=done)["blanks"]] == [
        "Split(S)"
    ]
    blanks = send_answer(client, problem, "Split(S)", "b", done)["blanks"]
    blank = next(blank for blank in blanks if blank["name"] == "Gain(S[B=p], A)")
    assert (blank["location"], blank["rows"], blank["column"]) == (
        "Branch B=p: 2 rows",
        [1, 3],
        "A",
    )


def test_hint_names_mistake_without_answer(client):
    reply = send_answer(client, build_problem(client), "Entropy(S)", "0.652")
    assert "ln" in reply["hint"] or "natural" in reply["hint"]
    assert "0.94" not in str(reply)


@pytest.mark.parametrize("answer", ["(Quang cảnh = Âm u)", "Quang cảnh=Âm u", "Âm u", "4"])
def test_max_combination_is_its_values_or_their_count(client, answer):
    reply = send_answer(client, build_problem(client, "ila"), "MaxCombination(R1)", answer)
    assert reply["line"].endswith("MaxCombination(R1) = 4")
    assert [blank["name"] for blank in reply["blanks"]] == ["Locked(R1)"]


def test_wrong_max_combination_is_refused(client):
    problem = build_problem(client, "ila")
    reply = send_answer(client, problem, "MaxCombination(R1)", "(Quang cảnh = Mưa)")
    assert ("line" in reply, "Âm u" in reply["hint"]) == (False, False)


def test_ila_blank_gives_its_sub_table_and_takes_rows_in_words(client):
    problem = build_problem(client, "ila")
    key = tracer.solve("ila", "golf").render("answers").splitlines()
    done = key[: key.index("Locked(R5) = {6, 14}")]
    (blank,) = send_answer(client, problem, done=done, lang="vi")["blanks"]
    assert blank["location"] == "Bảng con Chơi = Không, j = 2"
    assert set(blank["rows"]) - set(blank["lockedRows"]) == {6, 14}
    assert "line" in send_answer(client, problem, "Locked(R5)", "dòng 6 và 14", done)


def test_score_is_explained(client):
    problem = build_initial_problem(client, "bayes")
    key = tracer.solve("bayes", "golf-en", classify=problem["objects"]).render("answers")
    blank = send_answer(client, problem, done=[key[: key.index("Score(")]])["blanks"][0]
    assert blank["task"].startswith("Multiply the prior of Yes by the likelihood")
    assert blank["location"].startswith("X1: Outlook = Sunny")

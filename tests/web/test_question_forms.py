"""The page solves the bundled examples of the SVM, ROC, label lists and counted rows."""

import pytest

from tests.web.inputs import build_problem
from tracer.web.examples import list_examples
from tracer.web.forms import describe_algorithms


@pytest.mark.parametrize(
    ("algorithm", "example", "expected_text"),
    [
        ("svm", "eight-points", "rows 1, 2, 5"),
        ("roc", "ten-scores", "0.560"),
        ("roc", "thu-rac", "0.725"),
        ("confusion", "diagnoses", "0.700"),
    ],
)
def test_example_is_offered_and_solved(client, algorithm, example, expected_text):
    assert list_examples("en")[example]["kind"] in describe_algorithms("en")[algorithm]["kinds"]
    reply = client.post("/solve", json=build_problem(client, algorithm, example)).json
    assert expected_text in reply["html"]


def test_count_column_is_offered_as_a_reading_of_the_table(client):
    reply = client.post("/solve", json=build_problem(client, "id3", "subscribers")).json
    choice = reply["alternatives"][0]
    problem = build_problem(
        client, "id3", "subscribers", reading={choice["option"]: choice["value"]}
    )
    assert "100 examples" in client.post("/solve", json=problem).json["html"]

"""Tables without a target, from reading to the answer key, marking and generation."""

import pytest
from msgspec import json

from tracer.algorithms.base import Algorithm, run_algorithm
from tracer.errors import TracerError
from tracer.event_log.events import Conclusion
from tracer.event_log.serialization import deserialize_log, serialize_log
from tracer.formula.expressions import convert_to_formula
from tracer.formula.names import Name, SetValue
from tracer.formula.quantities import define_quantity
from tracer.generation.options import GenerateOptions, Question
from tracer.generation.variants import generate_variants
from tracer.marking.exercise import Exercise
from tracer.marking.pipeline import MarkingPipeline
from tracer.marking.rules import DEFAULT_RULES
from tracer.options import Options
from tracer.readers.submissions import read_submission
from tracer.rendering.answer_key import format_answer_key
from tracer.rendering.options import RenderOptions
from tracer.table.inference.table_reader import read_table
from tracer.table.options import ReadOptions, TableRequirements
from tracer.table.row_subset import RowSubset

REQUIREMENTS = TableRequirements("always", has_target=False, only_numbers=True)
POINTS = "Point,x,y\nP1,1,5\nP2,4,2\nP3,7,9\nP4,2,3\n"


@define_quantity("Total", "model", "attribute", id="total")
def total(table, A):
    column = table.attributes_by_name[A]
    return convert_to_formula(int(sum(column.numbers[code] for code in column.codes)))


def summarize_table(table, options, recorder):
    for name in table.attributes_by_name:
        recorder.record_quantity(total(table, name))
    recorder.record_event(Conclusion(Name("Ends"), SetValue((1, table.size))))
    return table


ALGORITHM = Algorithm(
    name="totals",
    title="",
    learn=summarize_table,
    predict=None,
    requirements=REQUIREMENTS,
    events=(),
    quantity_types=(total,),
    view="",
)


def read_points(text=POINTS, **options):
    return read_table(text, ReadOptions(**options), REQUIREMENTS)


@pytest.mark.parametrize(
    ("text", "options", "attributes", "labels"),
    [
        (POINTS, {}, ["x", "y"], ["Point"]),
        ("value\n4\n8\n15\n", {}, ["value"], []),
        ("x,y,Kind\n1,2,p\n3,4,q\n5,7,p\n", {}, ["x", "y"], ["Kind"]),
        ("x,y,Kind\n1,2,0\n3,4,1\n5,7,0\n", {"target": "Kind"}, ["x", "y"], ["Kind"]),
    ],
)
def test_every_column_is_an_attribute_or_a_label(text, options, attributes, labels):
    table = read_points(text, **options)
    assert [column.name for column in table.columns] == attributes
    assert [column.name for column in table.labels] == labels
    assert (table.target_column, table.classes, table.has_classes) == (None, (), False)


def test_table_without_attributes_is_refused():
    with pytest.raises(TracerError, match="no attribute column"):
        read_points("value\n4\n8\n15\n", ignore=("value",))


def test_row_subset_counts_rows():
    table = read_table("A,B\np,u\nq,u\np,v\n", ReadOptions(), TableRequirements(has_target=False))
    rows = RowSubset.from_table(table)
    assert (rows.size, list(rows.classes)) == (3, [])
    assert [part.row_numbers for part in rows.partition_by("A")] == [(1, 3), (2,)]
    assert rows.count_by_value("B") == [(2,), (1,)]


def test_log_omits_the_target_and_reloads():
    _, log = run_algorithm(ALGORITHM, read_points(), Options())
    content = serialize_log(log).encode()
    assert "target" not in json.decode(content.splitlines()[0])["table"]
    loaded_log = deserialize_log(content, "log.json", (), (total,))
    expected = "Total(x) = 14\nTotal(y) = 19\nEnds = {1, 4}\n"
    assert format_answer_key(loaded_log, RenderOptions()) == expected


def test_submission_is_marked():
    pipeline = MarkingPipeline(Exercise(ALGORITHM, DEFAULT_RULES, read_points(), Options()))
    work = b"Total(x) = 14\nTotal(y) = 25\nEnds = {P4, P1}\n"
    marks = pipeline.mark_document(read_submission("work.txt", work), "work.txt", {})
    assert [line.verdict for line in marks.lines] == ["right", "wrong", "right"]


def test_variant_has_no_class_column():
    question = Question(ALGORITHM, Options(), read_points(), ReadOptions(header=True))
    header, *rows = next(generate_variants([question], GenerateOptions())).rows
    assert header == ("x", "y")
    assert all(1 <= int(x) <= 7 and 2 <= int(y) <= 9 for x, y in rows)

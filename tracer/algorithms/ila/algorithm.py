"""The steps of ILA, numbered as in the course. sub_table.py counts the combinations."""

from collections.abc import Iterator

from msgspec import Struct

from tracer.algorithms.ila.events import (
    CombinationsCounted,
    Contradiction,
    RulesMatched,
    SubTableCreated,
)
from tracer.algorithms.ila.sub_table import SubTable, build_sub_tables
from tracer.event_log.events import Conclusion, Finding, LogEntry
from tracer.event_log.recorder import Recorder
from tracer.formula.expressions import Term
from tracer.formula.names import Label, Name, Premise, Rule, SetValue
from tracer.formula.quantities import define_quantity
from tracer.options import Options
from tracer.table.conditions import build_equality
from tracer.table.model import Instance, Table


class IlaModel(Struct):
    """The rules in order of creation, and the rows that each rule locked."""

    table: Table
    rules: dict[Label, Rule] = {}
    locked_rows: dict[Label, tuple[int, ...]] = {}


@define_quantity(
    "MaxCombination",
    "model",
    "label",
    id="max_combination",
    bounds=(0, None),
    aliases=("max_combination", "Max"),
)
def max_combination(model: IlaModel, R: Label) -> Term:
    """Return the count of max_combination for rule `R`: the number of rows that it locked."""
    return len(model.locked_rows[R])


def induce_rules(
    table: Table, options: Options, recorder: Recorder, sub_table_type: type[SubTable] = SubTable
) -> IlaModel:
    """Return the rules that ILA induces from `table`, one class at a time.

    A sub-table is finished when all its rows are locked, except contradicted rows: those whose
    values also occur in a row of another class. They are recorded as uncovered.

    Marking passes a subclass as `sub_table_type`, to follow a student's incorrect rules.
    """
    model = IlaModel(table)
    uncovered_rows: list[int] = []
    for sub_table in build_sub_tables(table, sub_table_type):  # Step 1: one for each class.
        recorder.record_lazily(_build_sub_table_events, sub_table)
        conclusion = build_equality(table.target.name, sub_table.label)
        j = 1  # Step 2.
        while sub_table.has_rows_to_lock():  # Step 8: repeat while a rule can still lock a row.
            # Steps 3 and 4: count the combinations of j values in the unlocked rows,
            # keeping only those that occur in no other sub-table.
            if recorder.is_quiet:  # The result depends only on the largest count.
                exclusive_counts = sub_table.count_best_combination(j)
            else:
                exclusive_counts = sub_table.count_combinations(j)
            recorder.record_lazily(_build_count_events, sub_table, j, exclusive_counts)
            if not exclusive_counts:
                j += 1  # Step 5: max_combination is 0.
                continue
            # Step 4: the most frequent of them is max_combination.
            R = Label(f"R{len(model.rules) + 1}")
            premise = recorder.choose_largest(Name(R.text), exclusive_counts, is_in_key=False)
            # Step 6: lock its rows.
            model.locked_rows[R] = sub_table.lock_rows(premise)
            recorder.record_quantity(max_combination(model, R))
            recorder.record_event(Finding(Name("Locked", (R,)), SetValue(model.locked_rows[R])))
            # Step 7: add its rule.
            model.rules[R] = Rule(premise, conclusion)
            recorder.record_event(Conclusion(None, model.rules[R]))
        uncovered_rows += sub_table.contradicted_rows
    if uncovered_rows:
        recorder.record_event(
            Conclusion(Name("Uncovered"), SetValue(tuple(sorted(uncovered_rows))))
        )
    return model


def classify_instance(model: IlaModel, instance: Instance, recorder: Recorder) -> str | None:
    """Return the class of the first rule in `model` that matches `instance`, or None."""
    matching_rules = [
        R
        for R, rule in model.rules.items()
        if all(
            instance.values.get(condition.attribute) == condition.value
            for condition in rule.premise.conditions
        )
    ]
    recorder.record_event(RulesMatched(instance.label, tuple(R.text for R in matching_rules)))
    return model.rules[matching_rules[0]].conclusion.value if matching_rules else None


def _build_sub_table_events(sub_table: SubTable) -> Iterator[LogEntry]:
    contradictions = (Contradiction(*pair) for pair in sub_table.contradicted_rows.items())
    yield SubTableCreated(sub_table.label, sub_table.list_unlocked_rows(), tuple(contradictions))


def _build_count_events(
    sub_table: SubTable, j: int, counts: dict[Premise, int]
) -> Iterator[LogEntry]:
    yield CombinationsCounted(
        sub_table.label, j, sub_table.list_combinations(j), max(counts.values(), default=0)
    )

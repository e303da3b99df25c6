"""What a blank asks for, in words: its task, the form of its answer, and its place in the table."""

from collections.abc import Iterator
from functools import partial
from itertools import takewhile
from typing import Any

from tracer import messages
from tracer.algorithms.ila.events import CombinationsCounted, SubTableCreated
from tracer.event_log.events import Choice, Finding, Log
from tracer.formula.names import (
    Argument,
    Label,
    Name,
    Rule,
    SetFamily,
    SetRule,
    SetValue,
    format_answer,
)
from tracer.formula.quantities import Quantity
from tracer.marking.equivalence import get_subset
from tracer.marking.runs import Run
from tracer.rendering.answer_key import iter_key_entries
from tracer.table.conditions import Condition, Subset

type KeyEntry = Quantity | Choice | Finding
_ARGUMENT_KINDS = {
    Subset: "subset",
    Condition: "condition",
    Label: "label",
    SetValue: "set",
    int: "number",
    str: "text",
}
_PLACEHOLDERS = ("first", "second", "third")


def index_key_entries(log: Log) -> dict[str, KeyEntry]:
    """Return the entries of the answer key of `log` by name. A rule's name is its text."""
    return {
        format_answer(entry.answer)
        if isinstance(entry, Finding) and entry.name is None
        else str(entry.name): entry
        for entry in iter_key_entries(log)
    }


def describe_blank(run: Run, entry: KeyEntry, lang: str) -> dict[str, Any]:
    """Return the page's data for the blank of `entry`. None of it reveals the answer."""
    arguments = _list_arguments(entry.name)
    columns = (getattr(argument, "attribute", argument) for argument in arguments)
    return {
        "name": str(entry.name or ""),
        "task": _format_task(run, entry, lang),
        "form": _format_answer_form(run, entry, lang),
        "column": next((name for name in columns if name in run.table.attributes_by_name), None),
        **(_locate_in_sub_table(run, entry, lang) or _locate_by_name(run, entry, lang)),
    }


def find_task_key(algorithm: str, name: Name | None) -> str | None:
    """Return the most specific catalogue key for `name`, by `algorithm`, symbol and arguments."""
    symbol = name.symbol.lower() if name else "rule"
    kinds = (_ARGUMENT_KINDS[type(argument)] for argument in _list_arguments(name))
    signature = "_of_".join([symbol, "_".join(kinds) or "all"])
    suffixes = (f"{algorithm}_{signature}", f"{algorithm}_{symbol}", signature, symbol)
    keys = (messages.find_variant_key("practice.task", suffix) for suffix in suffixes)
    return next(filter(None, keys), None)


def _list_arguments(name: Name | None) -> tuple[Argument, ...]:
    return (*name.arguments, *name.given) if name else ()


def _format_task(run: Run, entry: KeyEntry, lang: str) -> str:
    key = find_task_key(run.algorithm.name, entry.name) or "practice.other_task"
    values = dict(zip(_PLACEHOLDERS, map(str, _list_arguments(entry.name)), strict=False))
    return messages.format_message(key, lang, name=entry.name, **values)


def _format_answer_form(run: Run, entry: KeyEntry, lang: str) -> str:
    """Return a sentence with an example of how to write the answer of `entry`."""
    translate = partial(_translate_message, lang)
    symbol = entry.name.symbol.lower() if entry.name else ""
    if key := messages.find_variant_key("practice.form_of", symbol):
        return messages.format_message(key, lang)
    if isinstance(entry, Quantity):
        return translate("form_figure")
    if symbol == "class":
        return translate("form_class", classes=run.table.classes)
    if symbol == "split" and isinstance(entry, Choice):
        tests = [candidate.answer for candidate in entry.candidates]
        has_condition = any(isinstance(test, Condition) for test in tests)
        return translate("form_test") if has_condition else translate("form_names", names=tests)
    match entry.chosen if isinstance(entry, Choice) else entry.answer:
        case Rule():
            return translate("form_rule", target=run.table.target.name)
        case SetRule():
            return translate("form_set_rule")
        case SetFamily():
            return translate("form_sets" if run.table.transactions is None else "form_itemsets")
        case SetValue():
            return translate("form_rows")
    return translate("form_figure")


def _locate_in_sub_table(run: Run, entry: KeyEntry, lang: str) -> dict[str, Any] | None:
    """Return ILA's sub-table, j and locked rows at `entry`, or None if it has no sub-table."""
    if entry.name and entry.name.symbol not in ("MaxCombination", "Locked"):
        return None
    sub_table, j, locked_rows = None, 1, list[int | str]()
    for event in takewhile(lambda event: event is not entry, run.log.events):
        match event:
            case SubTableCreated():
                sub_table = event
            case CombinationsCounted():
                j = event.j
            case Finding(name=Name(symbol="Locked"), answer=SetValue(members=rows)):
                locked_rows += rows
    if sub_table is None:
        return None
    location = _translate_message(
        lang, "at_sub_table", target=run.table.target.name, label=sub_table.label, j=j
    )
    return {"location": location, "rows": sub_table.rows, "lockedRows": locked_rows}


def _locate_by_name(run: Run, entry: KeyEntry, lang: str) -> dict[str, Any]:
    """Return the location that the name of `entry` states, and its row numbers (None for all)."""
    name, table, translate = entry.name, run.table, partial(_translate_message, lang)
    if name and (subset := get_subset(name)):
        if not subset.conditions:
            return {"location": translate("at_root", count=table.size), "rows": None}
        rows = run.get_rows(subset)
        numbers = sorted(index + 1 for index in (*rows.indices, *dict(rows.weights)))
        location = translate("at_node", path=list(subset.conditions), count=len(numbers))
        return {"location": location, "rows": numbers}
    if name and name.given and name.given[0] in table.classes:
        code = table.classes.index(name.given[0])
        numbers = [number for number, other in enumerate(table.target.codes, 1) if other == code]
        location = translate("at_class", target=table.target.name, label=name.given[0])
        return {"location": location, "rows": numbers}
    instances = (
        f"{instance.label}: {', '.join(map(' = '.join, instance.values.items()))}"
        for instance in table.objects
        if Label(instance.label) in _list_arguments(name)
    )
    return {"location": next(instances, ""), "rows": list(_iter_row_arguments(entry)) or None}


def _iter_row_arguments(entry: KeyEntry) -> Iterator[Argument]:
    if isinstance(entry, Quantity):
        kinds = (kind for kind in entry.quantity_type.parameters if kind not in ("model", "|"))
        arguments = zip(kinds, _list_arguments(entry.name), strict=True)
        yield from (argument for kind, argument in arguments if kind == "row")


def _translate_message(lang: str, key: str, /, **arguments: object) -> str:
    return messages.format_message(f"practice.{key}", lang, **arguments)

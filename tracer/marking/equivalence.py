"""Equivalence of names and answers, regardless of condition order or the side of a split."""

from collections.abc import Hashable, Iterable
from fractions import Fraction
from functools import lru_cache

from tracer.formula.names import Answer, Name, Premise, Rule, SetFamily, SetRule, SetValue
from tracer.table.conditions import Condition, Subset
from tracer.table.model import Table

Region = frozenset[tuple[str, str, Hashable]]
"""The values of each attribute that satisfy some conditions, with repeated conditions merged."""


@lru_cache(maxsize=8192)
def compute_region(conditions: tuple[Condition, ...]) -> Region:
    groups: dict[str, frozenset[str]] = {}
    limits: dict[tuple[str, str], Fraction] = {}
    for condition in conditions:
        if condition.relation in ("=", "in"):
            values = frozenset(condition.values)
            groups[condition.attribute] = groups.get(condition.attribute, values) & values
        elif condition.relation not in ("<=", ">"):
            groups[f"{condition.attribute} {condition.relation}"] = frozenset(condition.values)
        else:
            side, number = (condition.attribute, condition.relation), Fraction(condition.value)
            tighter = min if condition.relation == "<=" else max
            limits[side] = tighter(limits.get(side, number), number)
    return frozenset(
        [
            *((attribute, "in", values) for attribute, values in groups.items()),
            *((*side, number) for side, number in limits.items()),
        ]
    )


@lru_cache(maxsize=8192)
def get_canonical_key(value: object) -> Hashable:
    """Return a key that is equal for all equivalent forms of the name or answer `value`."""
    match value:
        case Name(symbol, arguments, given):
            return (
                symbol,
                tuple(map(get_canonical_key, arguments)),
                tuple(map(get_canonical_key, given)),
            )
        case Subset(conditions) | Premise(conditions):
            return compute_region(conditions)
        case Condition():
            return "condition", compute_region((value,))
        case Rule(premise, conclusion):
            return get_canonical_key(premise), conclusion.value
        case SetRule(premise, conclusion):
            return get_canonical_key(premise), get_canonical_key(conclusion)
        case SetValue(members):
            return frozenset(members)
        case SetFamily(sets, counts) if counts:
            return frozenset(zip(map(get_canonical_key, sets), counts, strict=True))
        case SetFamily(sets):
            return frozenset(map(get_canonical_key, sets))
    return value


def is_same_test(first: Answer, second: Answer, table: Table, subset: Subset) -> bool:
    """Return whether `first` equals `second` or, for binary tests, splits `subset` identically."""
    if not (
        isinstance(first, Condition)
        and isinstance(second, Condition)
        and first.attribute == second.attribute
    ):
        return get_canonical_key(first) == get_canonical_key(second)
    if (first.relation in ("=", "in")) != (second.relation in ("=", "in")):
        return False
    column = table.attributes_by_name[first.attribute]
    values = {column.get_cell(index) for index in find_matching_rows(table, subset.conditions)}
    return (
        len(
            {
                first.is_satisfied_by(value) == second.is_satisfied_by(value)
                for value in values
                if value is not None
            }
        )
        == 1
    )


def find_matching_rows(table: Table, conditions: Iterable[Condition]) -> list[int]:
    """Return the indices of the rows of `table` that none of `conditions` excludes."""
    indices = list(range(table.size))
    for condition in conditions:
        column = table.attributes_by_name[condition.attribute]
        matches = [
            *map(condition.is_satisfied_by, column.values),
            True,
        ]  # A missing cell's code is -1.
        indices = [index for index in indices if matches[column.codes[index]]]
    return indices


def get_condition_keys(subset: Subset | None) -> list[Hashable]:
    """Return the keys of the conditions of `subset`, in order. A=v equals A in {v}."""
    return [get_canonical_key(condition) for condition in subset.conditions] if subset else []


def get_subset(name: Name) -> Subset | None:
    first = name.arguments[0] if name.arguments else None
    return first if isinstance(first, Subset) else None


def find_candidate(
    answer: Answer, offered: Iterable[Answer], table: Table, name: Name, is_ranked: bool = False
) -> Answer:
    """Return the candidate in `offered` that `answer` denotes, or None.

    An attribute's name denotes its only offered cut or, with `is_ranked`, its best cut.
    """
    subset, offered = get_subset(name) or Subset(), list(dict.fromkeys(offered))
    if is_ranked and isinstance(answer, str):
        return next(
            (
                candidate
                for candidate in offered
                if getattr(candidate, "attribute", candidate) == answer
            ),
            None,
        )
    matches = [
        candidate
        for candidate in offered
        if get_canonical_key(candidate) == get_canonical_key(answer)
    ]
    matches = matches or [
        candidate for candidate in offered if is_same_test(candidate, answer, table, subset)
    ]
    cuts = [
        candidate
        for candidate in offered
        if isinstance(candidate, Condition) and candidate.attribute == answer
    ]
    return matches[0] if matches else cuts[0] if len(cuts) == 1 else None

"""The categories of a column: one spelling for each, and their order."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, compress, islice, repeat, takewhile
from operator import eq, not_

from msgspec import structs

from tracer.diagnostics import Diagnostic
from tracer.errors import TracerError, find_closest_match, strip_accents
from tracer.normalization import get_comparison_key, match_name, normalize_text, resolve_name
from tracer.table.inference.letter_case import group_spellings
from tracer.table.inference.table_detection import Sheet
from tracer.table.model import Column, count_examples

MISSING_CELLS = ("", "?")
_MAX_DIAGNOSTICS = 4
_MAX_COMPARED_VALUES = 30
_INVISIBLE_CHARACTERS = " \t\n\r\f\v\xa0\xad\u202f\u205f\u2060\u3000\ufeff" + "".join(
    map(chr, range(0x2000, 0x2010))
)
_PUNCTUATION = " .,;:!?'\"“”‘’`"


def encode_missing_cells(column: Column) -> Column:
    candidates = compress(
        column.values, map(not_, map(str.strip, column.values, repeat(_INVISIBLE_CHARACTERS + "?")))
    )
    missing = {cell for cell in candidates if normalize_text(cell) in MISSING_CELLS}
    return (
        column.recode_values([value for value in column.values if value not in missing])
        if missing
        else column
    )


def normalize_values(column: Column) -> Column:
    return column.rename_values(list(map(normalize_text, column.values)))


def merge_spellings(
    path: str, column: Column, keep_case: bool | None
) -> tuple[Column, list[Diagnostic]]:
    """Return `column` with each value's spellings merged into the most frequent, and diagnostics.

    The values stay in order of first appearance. The diagnostics report merges, probable typos and
    lost letters.
    """
    column = normalize_values(column)
    groups = group_spellings(path, column.name, column.values, keep_case)
    diagnostics: list[Diagnostic] = []
    if len(groups) < len(column.values):
        counts, codes_by_value = Counter(column.codes), column.codes_by_value
        most_frequent = [
            max(group, key=lambda variant: counts[codes_by_value[variant]]) for group in groups
        ]
        canonical_values = {
            variant: value
            for value, group in zip(most_frequent, groups, strict=True)
            for variant in group
        }
        diagnostics = [
            Diagnostic(
                "table.merged", {"column": column.name, "spelling": spelling, "value": value}
            )
            for spelling, value in canonical_values.items()
            if spelling != value
        ]
        column = column.rename_values([canonical_values[variant] for variant in column.values])
    if len(diagnostics) > _MAX_DIAGNOSTICS:
        omitted_count = len(diagnostics) - _MAX_DIAGNOSTICS + 1
        diagnostics[-omitted_count:] = [
            Diagnostic("table.merged_more", {"column": column.name, "count": omitted_count})
        ]
    return column, diagnostics + _report_typos(column) + _report_encoding_loss(column)


def _report_typos(column: Column) -> list[Diagnostic]:
    """Return a warning for each value of `column` that occurs once and resembles another."""
    pairs = [*_pair_by_letters(column.values), *_pair_by_one_edit(column.values)]
    counts = Counter(column.codes if pairs else ())
    intended_values: dict[str, str] = {}
    for pair in pairs:
        frequent_value, value = sorted(pair, key=lambda text: -counts[column.codes_by_value[text]])
        is_respelled = _strip_to_letters(frequent_value) == _strip_to_letters(value)
        is_rare = counts[column.codes_by_value[value]] == 1
        if is_rare and (is_respelled or counts[column.codes_by_value[frequent_value]] > 1):
            intended_values.setdefault(value, frequent_value)
    return [
        Diagnostic(
            "table.slip",
            {
                "column": column.name,
                "value": value,
                "usual": frequent_value,
                "row": column.codes.index(column.codes_by_value[value]) + 1,
            },
            is_warning=True,
        )
        for value, frequent_value in islice(intended_values.items(), _MAX_DIAGNOSTICS)
    ]


def _strip_to_letters(value: str) -> str:
    """Return `value` without accents, case, spaces and surrounding punctuation."""
    letters = strip_accents(value).rstrip(_PUNCTUATION).lstrip(_PUNCTUATION[3:])
    if any(map(str.isalpha, letters)):
        letters = letters.replace("-", "").replace("_", "") + "-" * letters.endswith("-")
    return letters.replace(" ", "") or value


def _pair_by_letters(values: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Yield the pairs of `values` that differ only in accents or punctuation: thâp and thấp."""
    groups: dict[str, list[str]] = {}
    for value in values:
        groups.setdefault(_strip_to_letters(value), []).append(value)
    for group in groups.values():
        yield from (
            (first, second)
            for first, second in combinations(group[:_MAX_COMPARED_VALUES], 2)
            if get_comparison_key(first) != get_comparison_key(second)
        )


def _pair_by_one_edit(values: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Yield the pairs of `values` in which one word differs by one edit: Milds, Mild."""
    for first, second in combinations(values if len(values) <= _MAX_COMPARED_VALUES else (), 2):
        if abs(len(first) - len(second)) <= 1:
            different_words = set(first.casefold().split()) ^ set(second.casefold().split())
            if len(different_words) == 2 and _is_one_edit_apart(*sorted(different_words, key=len)):
                yield first, second


def _is_one_edit_apart(shorter: str, longer: str) -> bool:
    """Return whether `shorter` and `longer` differ by one added, changed or swapped letter.

    `longer` must have at least 3 letters for a swap, and 4 for the other edits.
    """
    if not (shorter + longer).isalpha() or len(longer) < 3:
        return False
    start = len(list(takewhile(bool, map(eq, shorter, longer, strict=False))))
    is_swap = shorter[start:] == longer[start : start + 2][::-1] + longer[start + 2 :]
    is_edit = longer[start + 1 :] in (shorter[start:], shorter[start + 1 :])
    return is_swap or (is_edit and len(longer) > 3)


def _report_encoding_loss(column: Column) -> list[Diagnostic]:
    """Return a warning if a value of `column` has `?` inside a word, as in N?ng.

    Saving a file in a code page without Vietnamese letters causes that.
    """
    damaged_values = (
        value
        for value in column.values
        if "?" in value and re.search(r"^[\w ]*[^\W\d]\?[a-z]", value)
    )
    return [
        Diagnostic("table.lost_letters", {"value": value[:60]}, is_warning=True)
        for value in islice(damaged_values, 1)
    ]


def apply_declared_values(sheet: Sheet, column: Column, values: Sequence[str]) -> Column:
    """Return `column` with the `values` that its file declares, including unused ones."""
    order = dict.fromkeys(value for value in values if value not in MISSING_CELLS)
    names = []
    for cell in column.values:
        name = cell if cell in order else match_name(normalize_text(cell), order)
        if name is None:
            raise sheet.build_cell_error(
                "table.undeclared", column, cell, near=find_closest_match(cell, order)
            )
        names.append(name)
    return structs.replace(column.recode_values(list(order), names), declared=len(order))


def order_values(column: Column, list_text: str) -> Column:
    """Return `column` with the values in `list_text` first. A value that no row holds is added."""
    listed_values = list(
        dict.fromkeys(match_name(item, column.values) or item for item in split_list(list_text))
    )
    other_values = [value for value in column.values if value not in listed_values]
    for item in listed_values:
        if item not in column.values and (closest_match := find_closest_match(item, other_values)):
            raise TracerError("table.typo", column=column.name, value=item, near=closest_match)
    return structs.replace(
        column.recode_values(listed_values + other_values), declared=len(listed_values)
    )


def order_classes(
    classes: Column, list_text: str | None, row_counts: Sequence[int] | None
) -> Column:
    """Return the column `classes` with the values in `list_text` first.

    The others follow in their declared order or, if none is declared, by descending count.
    """
    counts = count_examples(classes.codes, row_counts)
    codes = [code for code in range(len(classes.values)) if counts[code]]
    if not classes.declared:
        codes.sort(key=counts.__getitem__, reverse=True)
    default_order = [classes.values[code] for code in codes]
    listed_classes = [
        resolve_name(item, default_order, "table.no_class_named")
        for item in split_list(list_text or "")
    ]
    order = list(dict.fromkeys(listed_classes + default_order))
    declared = len(order) if classes.declared else len(set(listed_classes))
    return structs.replace(classes.recode_values(order), declared=declared)


def split_list(list_text: str) -> list[str]:
    """Return the items of a `list_text` such as `a, b, "c, d"`."""
    items = next(csv.reader([normalize_text(list_text)], skipinitialspace=True), [])
    return [item for item in map(str.strip, items) if item]

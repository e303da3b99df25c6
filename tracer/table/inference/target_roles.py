"""Inferring the target's type for k-NN, and the target's column for a ROC curve."""

from decimal import Decimal

from tracer.errors import Alternative
from tracer.normalization import get_comparison_key
from tracer.table.inference.header_words import (
    contains_any_phrase,
    is_code_header,
    is_notes_header,
    is_quantity_header,
)
from tracer.table.inference.numbers import ParsedCells
from tracer.table.inference.table_detection import Sheet
from tracer.table.model import Column
lazy from tracer.table.inference.label_pairs import find_label_roles

_MAX_CLASSES = 10
_MAX_UNREPEATED_CLASSES = 4
_CLASS_WORDS = "label, nhãn, digit, species, cluster"


def is_numeric_target(sheet: Sheet, column: Column, parsed_cells: ParsedCells) -> bool:
    """Return whether the target `column` holds quantities; a few whole numbers are classes.

    Raise `TracerError` if both readings are plausible.
    """
    if parsed_cells.invalid_cells:  # One word among many numbers is a typing error.
        return (
            len(parsed_cells.invalid_cells) == 1 and parsed_cells.count >= _MAX_UNREPEATED_CLASSES
        )
    numbers = set(map(Decimal, parsed_cells.numbers))
    is_repeated = len(column.codes) >= 2 * len(numbers)
    if parsed_cells.unit or any("." in number for number in parsed_cells.numbers):
        return not (is_repeated and _is_class_header(column.name))
    are_codes = -1 <= min(numbers) <= max(numbers) <= len(numbers) + 1
    if _is_class_header(column.name) and (is_repeated or are_codes):
        return False
    if len(numbers) <= _MAX_CLASSES:
        if are_codes and (is_repeated or len(numbers) <= _MAX_UNREPEATED_CLASSES):
            # A vote is meaningless if every row has its own class.
            is_distinct = len(numbers) == len(column.codes)
            is_quantity = is_quantity_header(column.name) and not is_repeated
            return len(numbers) > 2 and (is_quantity or (is_distinct and len(numbers) > 3))
        is_binary = len(numbers) <= 2 < len(column.codes)
        return is_quantity_header(column.name) or not (is_repeated or is_binary)
    if not (are_codes and is_repeated) or is_quantity_header(column.name):
        return True
    alternatives = (
        Alternative("table.as_numeric", "numeric", column.name),
        Alternative("table.as_categorical", "categorical", column.name),
    )
    raise sheet.build_column_error(
        "table.numbered_classes", column, count=len(numbers), alternatives=alternatives
    )


def _is_class_header(name: str) -> bool:
    return is_code_header(name) or contains_any_phrase(name, _CLASS_WORDS)


def find_binary_target(columns: list[Column]) -> str | None:
    """Return the name of the only one of `columns` that holds two actual classes.

    Return None if there is none, or if the last column may hold more classes.
    """
    names = [
        column.name
        for column in columns
        if len(column.values) <= _MAX_CLASSES
        and len(set(map(get_comparison_key, column.values))) == 2
        and not any("." in number for number in ParsedCells(column.values).numbers)
    ]
    actual_names, predicted_names = find_label_roles(names)
    if len(actual_names) == 1:
        return actual_names[0]
    if len(names) == 2 and len(predicted_names) == 1:
        return next(name for name in names if name not in predicted_names)
    last = columns[-1]
    if len(names) != 1 or _is_class_header(last.name):
        return None
    is_label = len(last.values) == len(last.codes) or is_notes_header(last.name)
    return names[0] if is_label or not ParsedCells(last.values).invalid_cells else None

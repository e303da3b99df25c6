"""Parsing of a network's numeric options, and the selection of the positive class."""

import re
from collections.abc import Sequence
from fractions import Fraction

from tracer.errors import TracerError
from tracer.normalization import get_comparison_key, resolve_name
from tracer.table.inference.numbers import parse_number as parse_cell_number
from tracer.table.model import Table

_NUMBER = re.compile(r"[-+]?(\d{1,12}([.,]\d{0,12})?|\.\d{1,12}|\d{1,12}/[1-9]\d{0,11})", re.ASCII)
_POSITIVE_WORDS = {"yes", "y", "true", "t", "có", "đúng", "+", "1", "positive", "dương"}
_NEGATIVE_WORDS = {"no", "n", "false", "f", "không", "sai", "-", "−", "–", "negative", "âm"}


def parse_number(text: str, option: str) -> Fraction:
    """Return the number in `text`, such as 0.5, 0,5 or 1/2, or raise `TracerError` for `option`."""
    normalized_text = text.strip().replace("−", "-")
    if not _NUMBER.fullmatch(normalized_text):
        raise TracerError("vectors.not_a_number", option=option, value=text)
    return Fraction(normalized_text.replace(",", "."))


def parse_learning_rate(text: str) -> Fraction:
    rate = parse_number(text, "--rate")
    if rate <= 0:
        raise TracerError("vectors.rate_not_positive", value=text)
    return rate


def parse_numbers(
    text: str, expected_count: int, option: str, count_error_key: str
) -> list[Fraction]:
    """Return the `expected_count` numbers in `text`, the value of `option`.

    A comma with no space after it may be a decimal comma. If the count differs, raise `TracerError`
    with the key `count_error_key`.
    """
    tokens = [token for token in re.split(r",?[\s;()\[\]]+|,$", text) if token]
    if len(tokens) == 1 and expected_count > 1:
        tokens = tokens[0].split(",")
    elif len(tokens) < expected_count and all(
        re.search(r"\.|,-|,.*,", token) for token in tokens if "," in token
    ):
        tokens = [part for token in tokens for part in token.split(",")]
    values = [parse_number(token, option) for token in tokens]
    if len(values) != expected_count:
        raise TracerError(count_error_key, found=len(values), wanted=expected_count)
    return values


def find_positive_class(table: Table, requested_class: str | None) -> str:
    """Return the positive class of `table`.

    It is `requested_class` if given, else the largest number, else a word for yes, else the first
    class.
    """
    if requested_class is not None:
        return resolve_name(requested_class, table.classes, "vectors.no_positive")
    return find_named_positive(table.classes) or table.classes[0]


def find_named_positive(classes: Sequence[str]) -> str | None:
    """Return the largest of `classes` if all are numbers, else a word for yes, else None."""
    if numbers := parse_numeric_classes(classes):
        return classes[numbers.index(max(numbers))]
    positive_words = set(map(get_comparison_key, _POSITIVE_WORDS))
    return next((label for label in classes if get_comparison_key(label) in positive_words), None)


def find_binary_positive(table: Table, requested_class: str | None) -> str | None:
    """Return the one of the two classes of `table` that is requested or named as positive.

    A class is also positive if only the other is named as negative. Return None if neither is.
    """
    if requested_class is not None:
        return find_positive_class(table, requested_class)
    others = [label for label in table.classes if not is_negative_class(label)]
    return find_named_positive(table.classes) or (others[0] if len(others) == 1 else None)


def _parse_class_number(label: str) -> Fraction | None:
    """Return the number that `label` is, in any spelling of a table's cell, such as −1."""
    if _NUMBER.fullmatch(label):
        return parse_number(label, "")
    number = parse_cell_number(label)
    return None if number is None else Fraction(number)


def is_negative_class(label: str) -> bool:
    """Return whether `label` denotes a negative class: a number up to 0, or a word for no."""
    if (number := _parse_class_number(label)) is not None:
        return number <= 0
    return get_comparison_key(label) in map(get_comparison_key, _NEGATIVE_WORDS)


def parse_numeric_classes(classes: Sequence[str]) -> list[Fraction] | None:
    """Return `classes` as numbers, or None if any is not a number."""
    numbers = [number for number in map(_parse_class_number, classes) if number is not None]
    return numbers if len(numbers) == len(classes) else None

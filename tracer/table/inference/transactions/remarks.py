"""Finding the lines among transactions that may be titles or remarks."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain, takewhile

from tracer.errors import Alternative, TracerError
from tracer.table.inference.transactions.cells import (
    Line,
    classify_header,
    get_shape,
    list_words,
)

_MAX_SMALL_FILE_LINES, _MAX_REPORTED_LINES = 200, 5
_MIN_PHRASE_WORDS = 3
_NUMBERED_HEADING = re.compile(r"[^\d,;]{2,} \d+[:.]?")
_SERIAL_START = re.compile(r"(\D{0,14})\d+\b")


def find_possible_remarks(lines: Sequence[Line]) -> list[Line]:
    """Return the `lines` that share few words with the others, and have a different form.

    The first line, and any titles down to a header, are left to the detection of the header.
    """
    isolated_lines = _find_isolated_lines(lines)
    if not isolated_lines or 2 * len(isolated_lines) > len(lines):
        return []
    isolated_numbers = {line.number for line in isolated_lines}
    leading_lines = takewhile(lambda line: line.number in isolated_numbers, lines)
    header_number = max(
        (line.number for line in leading_lines if any(map(classify_header, line.cells))),
        default=lines[0].number,
    )
    form = _TransactionForm([line for line in lines if line.number not in isolated_numbers])
    return [
        line
        for line in isolated_lines
        if line.number > header_number and not form.matches_line(line)
    ]


def build_remark_error(path: str, remarks: Sequence[Line]) -> TracerError:
    """Return the error that asks whether `remarks`, lines of the file `path`, are transactions."""
    return TracerError(
        "transactions.remark_or_items",
        path=path,
        count=len(remarks),
        rows=[
            f"{line.number} (“{', '.join(filter(None, line.cells))[:60]}”)"
            for line in remarks[:_MAX_REPORTED_LINES]
        ],
        alternatives=(
            Alternative("transactions.as_remark", "summary_row", "skip"),
            Alternative("transactions.as_transaction", "summary_row", "read"),
        ),
    )


def _find_isolated_lines(lines: Sequence[Line]) -> list[Line]:
    """Return the `lines` of which no cell, and under half of the words, occur in other lines."""
    cell_counts = Counter(chain.from_iterable(line.cells for line in lines))
    candidates = [line for line in lines if all(cell_counts[cell] == 1 for cell in line.cells)]
    if not candidates:
        return []
    # `Week 1` and `Week 2` share a word, but that doesn't make either a transaction.
    headings = {
        line.cells[0]
        for line in candidates
        if not line.cells[1:] and _NUMBERED_HEADING.fullmatch(line.cells[0])
    }
    word_counts = Counter(
        chain.from_iterable(set(_split_words(cell)) for cell in cell_counts.keys() - headings)
    )

    def is_isolated(line: Line) -> bool:
        words = set(_split_words(" ".join(line.cells)))
        if line.cells[0] in headings:
            return not any(word_counts[word] for word in words if not word.isdigit())
        return 2 * sum(word_counts[word] > 1 for word in words) < len(words)

    return list(filter(is_isolated, candidates))


def _split_words(text: str) -> list[str]:
    """Return the words of `text` in lower case. Joined items, as in `ACD`, are separate words."""
    if text.isascii() and text.isalpha() and text.isupper():
        return list(text.casefold())
    return re.findall(r"\w+", text.casefold())


class _TransactionForm:
    """The shapes of words, and the lengths of items, in `lines` that are transactions."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self._is_small = len(lines) <= _MAX_SMALL_FILE_LINES
        cells = set(chain.from_iterable(line.cells for line in lines))
        self._shapes = set(map(get_shape, set(list_words(cells))))
        self._max_word_count = max(map(_count_item_words, cells))
        self._has_parentheses = any(cell.startswith("(") for cell in cells)
        prefixes = list(map(_get_identifier_prefix, lines[:_MAX_SMALL_FILE_LINES]))
        self._prefixes = set(prefixes) - {None}
        self._has_identifiers = None not in prefixes[1:]

    def matches_line(self, line: Line) -> bool:
        """Return whether `line` has the form of the transactions."""
        if _get_identifier_prefix(line) in self._prefixes:
            return True
        first, word_count = line.cells[0], _count_item_words(line.cells[0])
        is_longest = word_count > self._max_word_count
        if line.cells[1:] or re.search("[,;|]", first):
            return not (is_longest and word_count > _MIN_PHRASE_WORDS)
        return not (
            is_longest
            or self._has_identifiers
            or (self._is_small and word_count >= _MIN_PHRASE_WORDS)
            or (first.startswith("(") and not self._has_parentheses)
            or not self._shapes.issuperset(map(get_shape, list_words([first])))
        )


def _count_item_words(cell: str) -> int:
    """Return the number of words in the longest item of `cell`. A code such as A is none."""
    return max(len(re.findall(r"[^\W\d]{2,}", item)) for item in re.split("[,;|]", cell))


def _get_identifier_prefix(line: Line) -> str | None:
    """Return the text before the number that starts `line`, as T in `T1: a`; None if none."""
    match = _SERIAL_START.match(line.cells[0])
    return match[1].casefold() if match else None

"""Summary rows: totals, means and other statistics that are not training examples."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cached_property, lru_cache
from itertools import islice

from tracer.errors import Alternative, TracerError
from tracer.normalization import normalize_text
from tracer.readers.grid import Grid
from tracer.table.inference.header_words import contains_any_phrase, list_spellings
from tracer.table.inference.labels import has_label_header, is_row_counter
from tracer.table.inference.numbers import parse_measurement
from tracer.table.inference.table_detection import Sheet, find_rows_with_cells, read_sheet
from tracer.table.model import Column
from tracer.table.options import ReadOptions

_TOTAL_WORDS = (
    "total, totals, grand total, subtotal, sum, σ, ∑, tổng, tổng cộng, tổngcộng, tổng số, cộng"
)
# Each of these is also an ordinary value or a name.
_STATISTIC_WORDS = (
    "mean, average, avg, median, min, max, std, sd, stdev, variance, count, all, overall, x̄, "
    "trung bình, trung bình cộng, giá trị trung bình, bình quân, tb, tbc, trung vị, phương sai, "
    "độ lệch chuẩn, nhỏ nhất, lớn nhất, cao nhất, thấp nhất, minimum, maximum, std dev, "
    "standard deviation"
)
_FILLERS = ("", "-", "–", "—", "x", "X", "/")
_MAX_FOOTER_ROWS = 6
_MAX_SEARCHED_VALUES = 1_000
_MAX_SUBTOTAL_ROWS = 50
_SAMPLE_SIZE = 20
_ALTERNATIVES = (
    Alternative("table.as_summary", "summary_row", "skip"),
    Alternative("table.as_example", "summary_row", "read"),
)


def is_total(text: str) -> bool:
    """Return whether `text` is a word for a total, such as `Tổng:` or `Total (n = 5)`."""
    return _strip_suffix(text) in list_spellings(_TOTAL_WORDS)


def _strip_suffix(text: str) -> str:
    """Return `text` in lower case, without a trailing colon or parenthesized remark."""
    return re.sub(r"\s*(?:\(.*\))?[ :=.]*$", "", normalize_text(text[:40]).casefold())


def read_data_sheet(grid: Grid, read_options: ReadOptions) -> Sheet:
    """Return the table in `grid` without its summary rows, according to `read_options`."""
    return read_sheet(
        grid,
        read_options.header is not False,
        lambda sheet: _find_summary_rows(sheet, read_options.summary_row),
    )


def _find_summary_rows(sheet: Sheet, summary_row: str | None) -> list[int]:
    """Return the indices of the summary rows of `sheet`.

    An ambiguous row raises `TracerError` unless `summary_row` is "skip" or "read". A format that
    keeps its header apart from its rows, as ARFF does, has no summary rows.
    """
    row_count = len(sheet.row_numbers)
    if sheet.grid.header or row_count < 3:
        return []
    footer = range(max(row_count - _MAX_FOOTER_ROWS, 2), row_count)
    summary_indices: list[int] = []
    for index in sorted({*footer, *_find_total_words(sheet.columns[0])}):
        is_summary = _CandidateRow(sheet, index, summary_indices).detect_summary()
        if is_summary is None and summary_row is None:
            raise TracerError(
                "table.ambiguous_summary",
                path=sheet.name,
                row=sheet.row_numbers[index],
                text=", ".join(filter(None, sheet.get_row(index)))[:60],
                alternatives=_ALTERNATIVES,
            )
        if is_summary or (is_summary is None and summary_row == "skip"):
            summary_indices.append(index)
    return summary_indices


def _find_total_words(column: Column) -> list[int]:
    """Return the indices of the rows whose cell in `column` is a word for a total."""
    cells = column.values if len(column.values) <= _MAX_SEARCHED_VALUES else column.values[:1]
    indices = find_rows_with_cells(
        column, [normalize_text(cell) for cell in cells if is_total(cell)]
    )
    return indices if len(indices) <= _MAX_SUBTOTAL_ROWS else []


@lru_cache(maxsize=1024)  # Each candidate row samples the same cells.
def _parse_number(cell: str, thousands: str = "") -> Decimal | None:
    """Return the number in `cell` without its unit, or None if it holds none."""
    measurement = parse_measurement(cell, thousands)
    return Decimal(measurement.number) if measurement else None


class _CandidateRow:
    """The evidence on whether one row summarises the rows before it."""

    def __init__(self, sheet: Sheet, index: int, summary_indices: Sequence[int]) -> None:
        self.sheet, self.index, self.summary_indices = sheet, index, summary_indices
        self.cells = list(zip(sheet.columns, sheet.get_row(index), strict=True))

    def detect_summary(self) -> bool | None:
        """Return whether the row is a summary, or None if both readings are plausible."""
        texts = [
            (column, cell)
            for column, cell in self.cells
            if cell not in _FILLERS and not parse_measurement(cell)
        ]
        if not texts:
            return self._detect_unlabelled_summary()
        column, text = texts[0]
        has_other_text = any(cell != text for _, cell in texts)  # A merged label is repeated.
        is_keyword = is_total(text) or _strip_suffix(text) in list_spellings(_STATISTIC_WORDS)
        if (
            is_keyword and any(self._is_numeric(other) for other, cell in texts if cell == text)
        ) or (has_other_text and is_total(text) and self._has_only_counts(texts[1:])):
            return True
        if has_other_text or "?" in text or (not is_total(text) and self._repeats_value(column)):
            return False
        has_gaps = any(cell in _FILLERS and self._is_filled(other) for other, cell in self.cells)
        is_class = texts[-1][0] is self.sheet.columns[-1]
        if is_class and not has_gaps:
            return False
        is_label = self._is_label(column) or (is_keyword and len(texts) > 1)
        if is_label and is_keyword and self.index - 1 in self.summary_indices:
            return True  # A footer of several statistics.
        if is_total(text):
            if has_gaps or self._matches_sums or any(self._match_columns("sum", min_rows=2)):
                return has_gaps or self._matches_sums or is_label or None
            return None if is_label or self._is_distinct(column) else False
        if is_keyword:
            if has_gaps or self._matches_means:
                return is_label or (has_gaps and self._matches_means) or None
            is_name = _strip_suffix(text) == "max" and not all(self._match_columns("max", 2))
            return None if is_label and not is_name else False
        if (contains_any_phrase(text, _TOTAL_WORDS) and self._matches_sums) or (
            contains_any_phrase(text, _STATISTIC_WORDS) and self._matches_means
        ):
            return (is_label and len(self._numbers) > 1) or None
        if self._is_numeric(column):
            return self._matches_sums or self._matches_means
        return None if self._exceeds_sample() and self._is_unlikely_coincidence() else False

    def _detect_unlabelled_summary(self) -> bool | None:
        """Return whether a row of numbers and empty cells is a summary, or None if ambiguous."""
        gaps = [
            column
            for column, cell in self.cells
            if cell in _FILLERS and self._is_filled(column)
            if not (cell in ("-", "–") and "+" in map(str.strip, column.values))  # A class label.
        ]
        if not gaps:
            if self._repeats_value(self.sheet.columns[-1]):  # It has an ordinary class.
                return False
            if self._has_extra_decimals() and self._matches_means:
                return None
            return None if self._exceeds_sample() and self._is_unlikely_coincidence() else False
        lacks_label = any(map(self._is_label, gaps))
        if lacks_label and (self._matches_sums or self._matches_means):
            return True
        if lacks_label and any(self._match_columns("sum", min_rows=3)):
            return None
        if self._exceeds_sample() and self._matches_sums:
            may_be_class = self.cells[-1][1] in _FILLERS[1:]  # X and - are also class labels.
            return (len(self._numbers) > 1 and not may_be_class) or None
        return None if len(self._numbers) > 1 and self._matches_means else False

    @cached_property
    def _numbers(self) -> list[tuple[Column, str]]:
        """The row's numeric cells with their columns, excluding label columns."""
        return [
            (column, cell)
            for column, cell in self.cells
            if parse_measurement(cell) and self._is_numeric(column) and not self._is_label(column)
        ]

    @cached_property
    def _data_indices(self) -> Sequence[int]:
        """The rows that this one may summarise: those before it, or after it if it is first."""
        indices = range(self.index) or range(1, len(self.sheet.row_numbers))
        excluded = set(self.summary_indices)
        return [index for index in indices if index not in excluded] if excluded else indices

    def _sample_cells(self, column: Column) -> list[str]:
        """Return the first cells of `column` in the rows that this one may summarise."""
        indices = islice(self._data_indices, _SAMPLE_SIZE)
        return [normalize_text(column.values[column.codes[index]]) for index in indices]

    def _is_numeric(self, column: Column) -> bool:
        cells = list(filter(None, self._sample_cells(column)))
        return 5 * sum(_parse_number(cell) is not None for cell in cells) > 4 * len(cells)

    def _is_filled(self, column: Column) -> bool:
        return set(self._sample_cells(column)).isdisjoint(_FILLERS)

    def _is_distinct(self, column: Column) -> bool:
        cells = self._sample_cells(column)
        return len(set(cells)) == len(cells)

    def _is_label(self, column: Column) -> bool:
        """Return whether `column` identifies the rows: by its header, or as a counter or serial."""
        cells = tuple(self._sample_cells(column))
        sample = Column(column.name, cells, list(range(len(cells))))
        is_counter = column is self.sheet.columns[0] and is_row_counter(sample)
        prefixes = {re.sub(r"(?<=\D)\d+$", "", cell) for cell in cells}
        is_serial = len(prefixes) == 1 < len(set(cells)) and not parse_measurement(cells[0])
        return self._is_distinct(column) and (is_counter or is_serial or has_label_header(sample))

    def _repeats_value(self, column: Column) -> bool:
        return column.codes.index(column.codes[self.index]) < self.index

    def _has_only_counts(self, texts: Sequence[tuple[Column, str]]) -> bool:
        """Return whether each cell in `texts` is new to its column and has a count: "9 Yes"."""
        return all(
            re.search(r"\d+ ?[^\W\d]|: ?\d", cell) and not self._repeats_value(column)
            for column, cell in texts
        )

    def _has_extra_decimals(self) -> bool:
        """Return whether some number has more decimals than its column, as a mean does."""
        return len(self._numbers) > 1 and any(
            _count_decimals(cell) > max(map(_count_decimals, self._sample_cells(column)))
            for column, cell in self._numbers
        )

    def _exceeds_sample(self) -> bool:
        """Return whether each number in the row is at least as large as its column's sampled cells.

        A sum normally is, so this test avoids summing most large tables.
        """
        return all(
            abs(_parse_number(cell, ".,") or Decimal()) >= abs(_parse_number(other) or Decimal())
            for column, cell in self._numbers
            for other in self._sample_cells(column)
        )

    def _is_unlikely_coincidence(self) -> bool:
        """Return whether every number in the row equals its column's sum, and chance is unlikely.

        That requires the row's index plus twice its count of numbers to be at least 8.
        """
        return self.index + 2 * len(self._numbers) >= 8 and self._matches_sums

    @cached_property
    def _matches_sums(self) -> bool:
        return bool(self._numbers) and all(self._match_columns("sum", min_rows=2))

    @cached_property
    def _matches_means(self) -> bool:
        return bool(self._numbers) and all(self._match_columns("mean", min_rows=2))

    def _match_columns(self, statistic: str, min_rows: int) -> Iterator[bool]:
        """Yield for each numeric cell whether it equals the `statistic` of its column.

        A subtotal covers only the rows since the previous summary.
        """
        start = max(self.summary_indices, default=-1)
        groups = [self._data_indices, range(start + 1, self.index)][: 1 + (start >= 0)]
        for column, cell in self._numbers:
            yield any(
                _equals_statistic(cell, column.take_rows(indices), statistic, thousands, min_rows)
                for indices in groups
                for thousands in ("", *(mark for mark in ".," if mark in cell))
            )


def _count_decimals(cell: str) -> int:
    return len(f"{_parse_number(cell) or 0:f}".rstrip("0").partition(".")[2])


def _equals_statistic(
    cell: str, column: Column, statistic: str, thousands: str, min_rows: int
) -> bool:
    """Return whether `cell` equals the `statistic` ("sum", "mean" or "max") of `column`.

    The comparison uses the precision of `cell`. Return False if `column` has fewer than `min_rows`
    nonzero numbers.
    """
    distinct_numbers = [_parse_number(value, thousands) for value in column.values]
    numbers = [number for code in column.codes if (number := distinct_numbers[code]) is not None]
    cell_value = _parse_number(cell, thousands)
    if cell_value is None or sum(map(bool, numbers)) < min_rows:
        return False
    if statistic == "max":
        return cell_value == max(numbers)
    expected = sum(numbers, Decimal()) / (len(numbers) if statistic == "mean" else 1)
    decimal_places = len(f"{cell_value:f}".partition(".")[2])
    if statistic == "sum" and not decimal_places:
        return cell_value == expected
    return 2 * abs(cell_value - expected) <= Decimal(10) ** -min(decimal_places, 9)

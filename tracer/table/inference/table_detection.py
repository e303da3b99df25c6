"""Finding the table in a grid: its header, and its rows without titles, blanks and notes."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import chain, compress, count, filterfalse

from msgspec import Struct, structs

from tracer.diagnostics import Diagnostic
from tracer.errors import TracerError
from tracer.normalization import normalize_text
from tracer.readers.grid import Grid, Row
from tracer.table.inference.categorical_encoding import ColumnEncoder, build_row_length_error
from tracer.table.inference.header_words import is_notes_header
from tracer.table.inference.numbers import filter_numbers, infer_mark_role
from tracer.table.model import Column

_SAMPLE_ROW_COUNT = 60
_MAX_SKIP_DIAGNOSTICS = 4


class Sheet(Struct, dict=True):
    """A table whose column values are the unparsed cells, including empty ones."""

    grid: Grid
    columns: list[Column]
    row_numbers: Sequence[int]
    """Each row's number in the file."""
    diagnostics: list[Diagnostic]
    totals: list[tuple[int, list[str]]] = []
    """The summary rows that were skipped, each with its number."""

    @property
    def name(self) -> str:
        return self.grid.name

    @cached_property
    def mark_roles(self) -> dict[str, str | None]:
        """The role of the point and of the comma, inferred from all the table's numbers."""
        cells = [cell for column in self.columns for cell in filter_numbers(column.values)]
        return {mark: infer_mark_role(mark, cells) for mark in ".,"}

    def get_row(self, index: int) -> list[str]:
        return [normalize_text(column.values[column.codes[index]]) for column in self.columns]

    def drop_rows(self, indices: set[int]) -> Sheet:
        if not indices:
            return self
        retained_indices = list(filterfalse(indices.__contains__, range(len(self.row_numbers))))
        return structs.replace(
            self,
            columns=[column.take_rows(retained_indices) for column in self.columns],
            row_numbers=[self.row_numbers[i] for i in retained_indices],
        )

    def build_cell_error(
        self, key: str, column: Column, cell: str, index: int | None = None, /, **arguments: object
    ) -> TracerError:
        """Return the error `key` for `cell`, at row `index` or its first occurrence in `column`."""
        index = column.codes.index(column.values.index(cell)) if index is None else index
        error = TracerError(key, column=column.name, value=normalize_text(cell)[:60], **arguments)
        if not self.name:  # An instance from an option has no file or row.
            return error
        return TracerError(
            "table.in_cell",
            path=self.name,
            row=self.row_numbers[index],
            column=column.name,
            error=error,
        )

    def build_column_error(self, key: str, column: Column, /, **arguments: object) -> TracerError:
        return TracerError(key, path=self.name, column=column.name, **arguments)


def find_rows_with_cells(column: Column, cells: Sequence[str]) -> list[int]:
    """Return the indices of the rows whose normalized cell in `column` is one of `cells`."""
    codes = {code for code, value in enumerate(column.values) if normalize_text(value) in cells}
    return list(compress(count(), map(codes.__contains__, column.codes))) if codes else []


def read_sheet(
    grid: Grid,
    has_header: bool = True,
    find_summary_rows: Callable[[Sheet], list[int]] = lambda sheet: [],
) -> Sheet:
    """Return the table in `grid`, without the rows that `find_summary_rows` selects.

    If `has_header` is false, the columns are named A1, A2, …, and the last is Class.
    """
    rows = iter(grid.rows)
    sample = [] if grid.header else _read_sample(rows)
    start = _find_table_start(sample, has_header)
    titles = [
        (number, row) for number, row in enumerate(sample[:start], 1) if _count_filled_cells(row)
    ]
    if grid.header or (has_header and sample):
        header = [normalize_text(name) for name in grid.header or sample[start]]
        start += not grid.header
    else:
        header = _generate_header(sample[start:])
    if not any(header):
        raise TracerError("table.no_objects", path=grid.name)
    encoder = ColumnEncoder(grid, header, start)
    encoder.encode_rows(chain(sample[start:], rows))
    sheet, short_row_lengths = (
        Sheet(grid, encoder.columns, encoder.row_numbers, []),
        encoder.short_row_lengths,
    )
    side_notes = [*encoder.side_notes, *_remove_note_columns(sheet)]
    dropped, notes = _find_non_data_rows(sheet, short_row_lengths)
    skipped = [*titles, *((sheet.row_numbers[index], sheet.get_row(index)) for index in notes)]
    short_rows = {
        sheet.row_numbers[index]: cell_count for index, cell_count in short_row_lengths.items()
    }
    sheet = sheet.drop_rows({*dropped, *notes})
    column_count = len(sheet.columns)
    sheet.columns = [
        column for column in sheet.columns if column.name or any(map(normalize_text, column.values))
    ]
    summary_indices = find_summary_rows(sheet)
    totals = [(sheet.row_numbers[index], sheet.get_row(index)) for index in summary_indices]
    sheet = sheet.drop_rows(set(summary_indices))
    for number in filter(short_rows.__contains__, sheet.row_numbers if short_rows else ()):
        if short_rows[number] < column_count:
            raise build_row_length_error(grid, number, short_rows[number], column_count)
    sheet.totals = totals
    sheet.diagnostics = [*grid.remarks, *report_skipped_rows(sorted([*skipped, *totals]))]
    if side_notes:
        sheet.diagnostics.append(
            Diagnostic("table.side_notes", {"text": _abbreviate_row(side_notes)})
        )
    return sheet


def _remove_note_columns(sheet: Sheet) -> list[str]:
    """Remove the columns of notes at the right of `sheet`, and return their first cells.

    Such a column is mostly empty, and either is headed Notes or follows an empty column.
    """
    columns, row_count = sheet.columns, len(sheet.row_numbers)

    def count_filled_rows(column: Column) -> int:
        return row_count - len(find_rows_with_cells(column, [""]))

    named_indices = [index for index, column in enumerate(columns) if column.name]
    gaps = (
        index
        for index, column in enumerate(columns)
        if named_indices[1:] and index > named_indices[1] and not column.name
        if not count_filled_rows(column)
        if all(2 * count_filled_rows(other) <= row_count for other in columns[index:])
    )
    start = next(gaps, len(columns))
    last = columns[start - 1]
    is_headed_notes = start > 2 and is_notes_header(last.name)
    start -= is_headed_notes and 2 * count_filled_rows(last) <= row_count
    sheet.columns = columns[:start]
    return [cell for column in columns[start:] for cell in (column.name, *column.values[:5])]


def _count_filled_cells(row: Row) -> int:
    return sum(map(bool, map(str.strip, row)))


def _read_sample(rows: Iterator[Row]) -> list[Row]:
    sample: list[Row] = []
    filled_row_count = 0
    for row in rows:
        sample.append(row)
        filled_row_count += bool(_count_filled_cells(row))
        if filled_row_count == _SAMPLE_ROW_COUNT:
            break
    return sample if filled_row_count else []


def _find_table_start(sample: list[Row], has_header: bool) -> int:
    """Return the index of the first row of `sample` that is not blank or a title.

    A title has far fewer filled cells than the rows below it, or has fewer and is separated from
    them.
    """
    cell_counts = [*map(_count_filled_cells, sample), 1]
    widths = Counter(width for width in cell_counts if width > 1)
    mode_width = max(widths, key=lambda width: (widths[width], width), default=1)
    for index, row in enumerate(sample):
        width = cell_counts[index]
        is_separated = not cell_counts[index + 1] or (width and row[0].startswith(("# ", "//")))
        is_sparse = 2 * width <= mode_width or (is_separated and width < mode_width - 1)
        if width and not (width == 1 < mode_width or (has_header and is_sparse)):
            return index
    return 0


def _generate_header(rows: list[Row]) -> list[str]:
    used_indices = sorted({index for row in rows for index, cell in enumerate(row) if cell.strip()})
    used_indices = [index for index in used_indices if index < len(rows[0])]
    names = {index: f"A{number}" for number, index in enumerate(used_indices, 1)}
    names |= dict.fromkeys(used_indices[-1:], "Class")
    return [names.get(index, "") for index in range(max(used_indices, default=0) + 1)]


def _find_non_data_rows(
    sheet: Sheet, short_row_lengths: dict[int, int]
) -> tuple[set[int], list[int]]:
    """Return the indices of the rows of `sheet` to drop, and of those to report as skipped.

    Blank rows and repeated headers are dropped; units, notes and ellipses are reported.
    """
    header = [column.name for column in sheet.columns]
    probe_column = min(
        (column for column in sheet.columns if column.name), key=lambda column: len(column.values)
    )
    rules = [normalize_text(cell) for cell in probe_column.values if not cell.strip("-.… ")]
    candidate_indices = find_rows_with_cells(probe_column, ["", probe_column.name, *rules])
    gaps = [index for index in candidate_indices if _is_ellipsis_row(sheet.get_row(index))]
    dropped = {
        i for i in candidate_indices if (row := sheet.get_row(i)) == header or _is_blank_row(row)
    }.union(gaps)
    notes: list[int] = []
    for index in reversed(range(len(sheet.row_numbers))):
        if index in dropped:
            continue
        row = sheet.get_row(index)
        if _is_note_row(sheet, index, row, index in short_row_lengths):
            notes.insert(0, index)
        elif row[-1] not in ("", "?"):
            break
        elif short_row_lengths.get(index) == len(header) - 1 and _is_trailing_tab_trimmed(
            sheet, row
        ):
            del short_row_lengths[index]
    if len(sheet.row_numbers) > 2 and _has_unit_row(sheet):
        notes.insert(0, 0)
    return dropped, sorted(notes + gaps)


def _is_blank_row(row: list[str]) -> bool:
    """Return whether `row` is empty, or is a line of dashes such as a header's underline."""
    return not any(row) or (not "".join(row).strip("-") and "---" in ",".join(row))


def _is_ellipsis_row(row: list[str]) -> bool:
    """Return whether `row` has only ellipses, which represent omitted rows."""
    return set(row) <= {"", "...", "…", "....", "....."} and any(row)


def _is_note_row(sheet: Sheet, index: int, row: list[str], is_short: bool) -> bool:
    text = next(filter(None, row), "")
    column = sheet.columns[row.index(text)]
    is_prose = ": " in text or text.count(" ") > 3 or text.endswith(":") or text[:2] in ("# ", "* ")
    is_bare_number = text.isdigit() and row[0] == text and len(row) > 2 and index + 1 == int(text)
    is_lone = _count_filled_cells(row) == 1 < len(row) and (is_short or is_prose or is_bare_number)
    return (
        is_lone or (is_short and is_prose and 2 * _count_filled_cells(row) <= len(row))
    ) and column.codes.index(column.codes[index]) == index


def _has_unit_row(sheet: Sheet) -> bool:
    """Return whether the first row of `sheet` has only units: (°C), [kg], or a dash for none."""
    row = sheet.get_row(0)
    units = (cell for cell in row if cell not in ("", "-"))
    is_unit = (
        text[0] + text[-1] in ("()", "[]") and not any(map(str.isdecimal, text)) for text in units
    )
    is_above_number = (
        any(map(str.isdigit, next_cell))
        for text, next_cell in zip(row, sheet.get_row(1), strict=True)
        if text
    )
    return any(row) and all(is_unit) and all(is_above_number)


def _is_trailing_tab_trimmed(sheet: Sheet, row: list[str]) -> bool:
    """Return whether `row` is short because an editor trimmed the tab before an empty last cell.

    Return False if it ends in a class of `sheet`, since then another cell is missing.
    """
    return sheet.grid.delimiter == "\t" and row[-2] not in map(
        normalize_text, sheet.columns[-1].values
    )


def report_skipped_rows(skipped: Sequence[tuple[int, Row]]) -> Iterator[Diagnostic]:
    if len(skipped) > _MAX_SKIP_DIAGNOSTICS:
        yield Diagnostic("table.skipped_many", {"count": len(skipped)})
    else:
        yield from (
            Diagnostic("table.skipped", {"text": _abbreviate_row(row)}) for _, row in skipped
        )


def _abbreviate_row(row: Row) -> str:
    """Return the filled cells of `row` as one line of at most 60 characters."""
    text = ", ".join(filter(None, map(normalize_text, row)))
    return text if len(text) <= 60 else f"{text[:59]}…"

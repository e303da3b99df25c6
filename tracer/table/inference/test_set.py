"""Reading a test or validation table with the training table's columns and spellings."""

import re
from contextlib import suppress

from msgspec import structs

from tracer import limits
from tracer.errors import TracerError, build_unknown_name_error, find_closest_match, strip_accents
from tracer.normalization import get_comparison_key, match_name, normalize_text
from tracer.readers.sources import UNNAMED, Source, read_grid, resolve_source_path, split_sheet_name
from tracer.table.inference import categories, header, missing_values
from tracer.table.inference.diagnostics import report_diagnostics
from tracer.table.inference.intervals import find_containing_intervals
from tracer.table.inference.labels import has_label_header
from tracer.table.inference.number_marks import infer_thousands_marks, require_same_scale
from tracer.table.inference.numbers import ParsedCells, has_unit, parse_measurement, parse_number
from tracer.table.inference.row_counts import read_row_counts
from tracer.table.inference.summary_rows import read_data_sheet
from tracer.table.inference.table_detection import Sheet, find_rows_with_cells
from tracer.table.model import Column, Table
from tracer.table.options import ReadOptions


def read_test_table(source: Source, training: Table, read_options: ReadOptions) -> Table:
    """Return the test or validation table in `source`, with values spelled as in `training`."""
    table = _select_sheet(source, training, read_options)
    report_diagnostics(
        getattr(source, "name", None) or resolve_source_path(source) or UNNAMED, table.diagnostics
    )
    return table


def _select_sheet(source: Source, training: Table, read_options: ReadOptions) -> Table:
    """Return the test table in `source`, which has the columns of `training`.

    In a workbook whose first sheet is invalid or repeats `training`, use the sheet named in
    `read_options`. Raise `TracerError` if another sheet must be named.
    """

    def read_other_table(name: str | None) -> Table | None:
        """Return the table in the sheet `name`, or None if it is invalid or equals `training`."""
        if name is not None:
            with suppress(TracerError):
                sheet = read_test_sheet(source, training, read_options, name)
                table = _build_labelled_table(sheet, training, read_options)
                return None if _has_same_rows(table, training) else table
        return None

    try:
        sheet = read_test_sheet(source, training, read_options)
        first_table = _build_labelled_table(sheet, training, read_options)
    except TracerError:
        if named_table := read_other_table(read_options.sheet):
            return named_table
        raise
    if not sheet.grid.sheets[1:] or split_sheet_name(sheet.name)[1]:
        return first_table
    named_table = read_other_table(read_options.sheet)
    if not _has_same_rows(first_table, training):
        if (
            named_table
            and not _has_same_rows(named_table, first_table)
            and (warn := limits.get_limits().on_warning)
        ):
            warn(TracerError("table.first_sheet", path=sheet.name, sheet=read_options.sheet))
        return first_table
    for name in () if named_table else filter(read_other_table, sheet.grid.sheets):
        raise TracerError("table.which_sheet", path=sheet.name, sheet=name)
    return named_table or first_table


def _has_same_rows(table: Table, other: Table) -> bool:
    return table.size == other.size and all(
        table.get_instance(i, "") == other.get_instance(i, "")
        and table.target.get_cell(i) == other.target.get_cell(i)
        for i in range(table.size)
    )


def _build_labelled_table(sheet: Sheet, training: Table, read_options: ReadOptions) -> Table:
    counts, names = None, [column.name for column in sheet.columns]
    count_name = training.count_column.name if training.count_column else read_options.count_column
    if count_name and (name := match_name(count_name, names)):
        sheet, counts, _ = read_row_counts(sheet, name)
    columns_by_name = {column.name: column for column in sheet.columns}
    for column in (*training.attributes, training.target):
        if column.name not in columns_by_name:
            raise TracerError("table.lacks_column", path=sheet.name, column=column.name)
    markers = missing_values.MARKERS.difference(training.classes)
    classes = missing_values.replace_cells(columns_by_name[training.target.name], markers)
    for index in find_rows_with_cells(classes, categories.MISSING_CELLS):
        raise sheet.build_cell_error("table.test_needs_class", classes, "", index)
    return Table(
        size=len(sheet.row_numbers),
        attributes=tuple(
            conform_column(sheet, columns_by_name[attribute.name], attribute, read_options)
            for attribute in training.attributes
        ),
        target_column=conform_column(sheet, classes, training.target, read_options),
        labels=tuple(
            categories.normalize_values(
                categories.encode_missing_cells(columns_by_name[label.name])
            )
            for label in training.labels
            if label.name in columns_by_name
        ),
        diagnostics=tuple(sheet.diagnostics),
        count_column=counts,
    )


def read_test_sheet(
    source: Source, training: Table, read_options: ReadOptions, name: str | None = None
) -> Sheet:
    """Return the sheet `name` of `source`, which has the columns of `training` in any order."""
    has_columns = len(training.attributes) > 1
    grid = read_grid(source, name, read_options.encoding, has_columns, read_options.hidden_cells)
    sheet = read_data_sheet(grid, read_options)
    if not sheet.row_numbers:
        raise TracerError("table.no_objects", path=sheet.name)
    training_names = training.column_names
    if read_options.header is False and not grid.header:
        candidate_headers = (
            training_names,
            [name for name in training_names if name != training.target.name],
        )
        names = next(
            (candidate for candidate in candidate_headers if len(candidate) == len(sheet.columns)),
            None,
        )
        if names is None:
            raise TracerError("table.other_width", path=sheet.name, wanted=len(training_names))
    else:
        sheet = header.validate_column_names(sheet)
        names = [_match_column_name(sheet, column, training) for column in sheet.columns]
    return structs.replace(
        sheet,
        columns=[
            structs.replace(column, name=new_name)
            for column, new_name in zip(sheet.columns, names, strict=True)
        ],
    )


def _match_column_name(sheet: Sheet, column: Column, training: Table) -> str:
    training_names = training.column_names
    if name := match_name(column.name, training_names):
        return name
    # An extra column is accepted, unless it could be a misspelling of a missing one.
    matched_names = {match_name(other.name, training_names) for other in sheet.columns}
    if matched_names >= training.attributes_by_name.keys() or has_label_header(column):
        return column.name
    error = build_unknown_name_error("table.no_column", column.name, training_names)
    raise TracerError("errors.within", path=sheet.name, error=error)


def conform_column(
    sheet: Sheet,
    column: Column,
    training_column: Column,
    read_options: ReadOptions,
    rejects_typos: bool = False,
) -> Column:
    """Return `column` with its cells converted to values of `training_column`."""
    markers = missing_values.MARKERS.difference(training_column.values)
    column = categories.encode_missing_cells(missing_values.replace_cells(column, markers))
    values = (
        _conform_numbers(sheet, column, training_column, read_options)
        if training_column.is_numeric
        else _conform_spellings(sheet, column, training_column, read_options, rejects_typos)
    )
    return structs.replace(
        column.rename_values(values),
        is_numeric=training_column.is_numeric,
        unit=training_column.unit,
    )


def _conform_numbers(
    sheet: Sheet, column: Column, training_column: Column, read_options: ReadOptions
) -> list[str]:
    thousands = (
        training_column.thousands
        or infer_thousands_marks(
            sheet, column, ParsedCells(column.values), read_options, training_column
        )[0]
    )
    numbers, bare_numbers = [], {}
    for cell in column.values:
        measurement = parse_measurement(cell, thousands)
        if measurement is None or (
            measurement.unit and not has_unit(measurement, training_column.unit)
        ):
            key = "table.other_unit" if measurement else "table.object_needs_number"
            raise sheet.build_cell_error(key, column, cell)
        numbers.append(measurement.number)
        if not measurement.unit:
            bare_numbers[cell] = measurement.number
    require_same_scale(sheet, column, bare_numbers, training_column)
    return numbers


def _conform_spellings(
    sheet: Sheet,
    column: Column,
    training_column: Column,
    read_options: ReadOptions,
    rejects_typos: bool,
) -> list[str]:
    caseless_values = {get_comparison_key(value): value for value in training_column.values}
    keep_case = bool(read_options.keep_case) or len(caseless_values) < len(training_column.values)
    spellings_by_key = {
        get_comparison_key(value, keep_case): value for value in training_column.values
    }
    values = []
    for cell in column.values:
        key = get_comparison_key(cell, keep_case)
        if key not in spellings_by_key:
            _reject_number_among_intervals(sheet, column, cell, training_column)
            if rejects_typos and (
                closest_match := _find_intended_value(normalize_text(cell), training_column)
            ):
                raise sheet.build_cell_error("table.typo", column, cell, near=closest_match)
        values.append(spellings_by_key.setdefault(key, normalize_text(cell)))
    return values


def _reject_number_among_intervals(
    sheet: Sheet, column: Column, cell: str, training_column: Column
) -> None:
    """Raise `TracerError` if `cell` is a number and `training_column` holds intervals.

    For example, Tuổi=25 means the value <=30, but would silently be classified as an unseen value.
    """
    number = parse_measurement(cell)
    intervals = find_containing_intervals(number, training_column.values) if number else None
    if intervals is None or (
        not intervals and any(map(parse_number, training_column.values))
    ):  # 2 among 0, 1, 3+.
        return
    closest_match = intervals[0] if len(intervals) == 1 else None
    raise sheet.build_cell_error(
        "table.needs_band", column, cell, near=closest_match, among=training_column.values[:16]
    )


def _find_intended_value(text: str, training_column: Column) -> str | None:
    """Return the value of `training_column` of which `text` is a misspelling, or None.

    Values with different digits, such as 31-40 and 41-50, are never misspellings.
    """
    digits = list(filter(str.isdigit, text))
    if parse_measurement(text):
        number = parse_number(text)
        return next(
            (value for value in training_column.values if number and parse_number(value) == number),
            None,
        )
    candidates = [
        value for value in training_column.values if list(filter(str.isdigit, value)) == digits
    ]
    variants = (value for value in candidates if _is_short_variant(text, value))
    return find_closest_match(text, candidates, min_similarity=0.75) or next(variants, None)


def _is_short_variant(text: str, value: str) -> bool:
    """Return whether `text` is a variant of `value` that is too short for fuzzy matching.

    Examples are Coa for Cao, TB for Trung bình, and 31-40 for 31..40.
    """
    text, value = strip_accents(text), strip_accents(value)
    words = value.split()
    between_digits = r"(?<=\d)\D+(?=\d)"
    return (
        (len(text) > 2 and text[0] == value[0] and sorted(text) == sorted(value))
        or (len(words) > 1 and text == "".join(word[0] for word in words))
        or re.sub(between_digits, "-", text) == re.sub(between_digits, "-", value)
    )

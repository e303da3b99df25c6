"""Parsing instances to classify: "Gió=Mạnh, Độ ẩm=Cao", a mapping, or a table of them."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from numbers import Number
from typing import Any

from msgspec import MsgspecError, Struct, json

from tracer.errors import TracerError
from tracer.normalization import match_name, normalize_text, resolve_name
from tracer.readers.grid import Grid
from tracer.readers.sources import format_cell, is_row, iterate_python_rows
from tracer.table.inference.categories import split_list
from tracer.table.inference.diagnostics import report_diagnostics
from tracer.table.inference.numbers import parse_measurement
from tracer.table.inference.table_detection import Sheet
from tracer.table.model import Column, Instance, Table
from tracer.table.options import ReadOptions
lazy from tracer.table.inference.test_set import conform_column, read_test_sheet

_QUOTED = r'"(?:[^"\\]|\\.)*"'
# A comma ends a value only if another name follows it, so 1,5 stays whole.
_PAIR_SEPARATOR = rf"[,;](?=\s*{_QUOTED}\s*=|[^=,;]+=)| (?i:and|và|&&?|∧|\^) (?=[^=,;]+=)"
_PAIR = rf"\s*({_QUOTED}|[^=,;]+?)\s*([<>]?)=\s*({_QUOTED}|.*?)\s*(?:{_PAIR_SEPARATOR}|[,;]?\s*$)"
_BRACKETED = r"(?:X\d* ?[=:] ?)?[(<{](.*)[)>}]"
_MAX_DESCRIPTION_LENGTH = 20_000


class ValueRow(Struct, frozen=True):
    """An instance passed from Python as only its values, in column order."""

    values: list[str]


def list_instance_sources(classify: Any) -> list[object]:
    """Return the instances and tables of instances in the Python argument `classify`."""
    if classify is None:
        return []
    if isinstance(classify, Mapping) and classify and all(map(is_row, classify.values())):
        return [list(map(list, iterate_python_rows(classify)))]
    if hasattr(classify, "_asdict"):  # A row of DataFrame.itertuples().
        return [{name: value for name, value in classify._asdict().items() if name != "Index"}]
    if hasattr(classify, "iloc"):
        return [classify if hasattr(classify, "columns") else dict(classify.items())]
    if not is_row(classify) or hasattr(classify, "read"):
        return [classify]
    items = list(classify)
    # A list of strings alone is a list of descriptions or file names, as on the command line.
    has_number = any(isinstance(item, Number) for item in items)
    if _is_value_row(items) and (has_number or hasattr(classify, "tolist")):
        return [ValueRow(list(map(format_cell, items)))]
    if items and all(map(_is_value_row, items)):
        return [items]
    return [source for item in items for source in list_instance_sources(item)]


def _is_value_row(item: Any) -> bool:
    """Return whether `item` is a sequence of cells with no column names of its own."""
    is_sequence = isinstance(item, list | tuple) or hasattr(item, "tolist")
    has_names = hasattr(item, "iloc") or hasattr(item, "_asdict")
    return is_sequence and not has_names and is_row(item) and not any(map(is_row, item))


def _split_headerless_rows(sources: Iterable[Any], table: Table) -> Iterator[object]:
    """Yield `sources`, with each list of rows that has no header replaced by its rows."""
    for source in sources:
        rows = source if isinstance(source, list) and all(map(_is_value_row, source)) else []
        if rows and not any(match_name(format_cell(cell), table.column_names) for cell in rows[0]):
            yield from (ValueRow(list(map(format_cell, row))) for row in rows)
        else:
            yield source


def list_instance_sheets(
    table: Table,
    training_sheet: Sheet,
    unlabelled_indices: list[int],
    sources: Sequence[object],
    read_options: ReadOptions,
) -> list[tuple[Sheet, Sequence[int]]]:
    """Return each sheet of instances with its row indices: `training_sheet`, then `sources`."""
    own_sheets = [(training_sheet, unlabelled_indices)] if unlabelled_indices else []
    return [*own_sheets, *_iter_source_sheets(table, sources, read_options)]


def read_new_instances(
    table: Table, sources: Sequence[object], read_options: ReadOptions
) -> tuple[Instance, ...]:
    """Return the instances in `sources`, for a `table` that has already been read."""
    instances: list[Instance] = []
    for source in _split_headerless_rows(sources, table):
        is_python_table = isinstance(source, list) or hasattr(source, "iloc")
        if is_python_table and read_options.header is not False:
            instances += _read_every_row(table, source, read_options)
        else:
            sheets = list(_iter_source_sheets(table, [source], read_options))
            instances += read_instances(table, sheets, read_options)
    return tuple(instances)


def _read_every_row(table: Table, source: Any, read_options: ReadOptions) -> Iterator[Instance]:
    """Yield one instance for each row below the header of the Python table `source`.

    The table reader skips a row that looks blank or like a note, which would shift the results of
    all later rows. Such a row is read separately.
    """
    header, *rows = iterate_python_rows(source)
    if not rows:
        return
    sheet = read_test_sheet(source, table, read_options)
    instances = read_instances(table, [(sheet, range(len(sheet.row_numbers)))], read_options)
    instances_by_number = dict(zip(sheet.row_numbers, instances, strict=True))
    names = [match_name(format_cell(name), table.column_names) for name in header]
    for number, row in enumerate(rows, 2):
        if number in instances_by_number:
            yield instances_by_number[number]
        else:
            cells = {name: cell for name, cell in zip(names, row, strict=False) if name}
            yield from read_instances(
                table, [(_parse_description(cells, table), [0])], read_options
            )


def _iter_source_sheets(
    table: Table, sources: Sequence[object], read_options: ReadOptions
) -> Iterator[tuple[Sheet, Sequence[int]]]:
    for source in _split_headerless_rows(sources, table):
        sheet = (
            _parse_description(source, table)
            if is_description(source)
            else read_test_sheet(source, table, read_options)
        )
        yield sheet, range(len(sheet.row_numbers))


def read_instances(
    table: Table, sheets: Sequence[tuple[Sheet, Sequence[int]]], read_options: ReadOptions
) -> tuple[Instance, ...]:
    """Return the instances in `sheets`, with values converted like those of `table`."""
    instances: list[Instance] = []
    for sheet, indices in sheets:
        report_diagnostics(sheet.name, sheet.diagnostics)
        # All rows of the columns are kept, since they can disambiguate 1,234.
        selected_rows = Sheet(
            sheet.grid, sheet.columns, [sheet.row_numbers[i] for i in indices], []
        )
        cells = {column.name: column.take_rows(indices) for column in sheet.columns}
        attributes = tuple(
            conform_column(
                selected_rows,
                cells[training_column.name],
                training_column,
                read_options,
                rejects_typos=True,
            )
            for training_column in table.attributes
            if training_column.name in cells
        )
        rows = Table(len(indices), attributes, table.target)
        instances += [rows.get_instance(i, f"X{len(instances) + i + 1}") for i in range(rows.size)]
    return tuple(instances)


def is_description(source: object) -> bool:
    """Return whether `source` describes one instance, and is not a table or a file name."""
    if not isinstance(source, str):
        return isinstance(source, Mapping | ValueRow)
    if "\n" in source.strip():
        return "=" in source.strip().partition("\n")[0]
    is_listed = bool(re.search("[,;<>≤≥]", source)) and not re.search(r"\.[a-z]{2,4}$", source)
    return ("=" in source or is_listed) and not os.path.isfile(source)


def _parse_description(source: object, table: Table) -> Sheet:
    if isinstance(source, Mapping):
        pairs = [(str(name), format_cell(value)) for name, value in source.items()]
    elif isinstance(source, ValueRow) and len(source.values) == len(table.column_names) > 2:
        pairs = list(zip(table.column_names, source.values, strict=True))
    elif isinstance(source, ValueRow):
        error = TracerError("table.bad_object", text=", ".join(source.values)[:200])
        pairs = list(_assign_columns(source.values, table, error))
    else:
        pairs = list(_parse_pairs(normalize_text(str(source)), table))
    columns: dict[str, Column] = {}
    for raw_name, value in pairs:
        name = resolve_name(raw_name, table.column_names, "table.no_column")
        if name in columns:
            raise TracerError("table.given_twice", column=name)
        columns[name] = Column(name, (value,), [0])
    return Sheet(Grid("", ()), list(columns.values()), [1], [])


def _parse_pairs(text: str, table: Table) -> Iterator[tuple[str, str]]:
    error = TracerError("table.bad_object", text=text[:200])
    if len(text) > _MAX_DESCRIPTION_LENGTH:
        raise error
    bracket_match = re.fullmatch(_BRACKETED, text)
    if bracket_match and not text.startswith(tuple(f"{name}=" for name in table.column_names)):
        text = bracket_match[1]
    text = _insert_equals_signs(text, table)
    if not re.search(r"[^<>,;\s] ?[<>]?=", text):
        values = (
            [_unquote_text(field.strip()) for field in text.split(";")]
            if ";" in text
            else split_list(text)
        )
        yield from _assign_columns(values, table, error)
        return
    position = 0
    while position < len(text):
        regex_match = re.compile(_PAIR).match(text, position)
        if not regex_match:
            raise error
        name, relation, value = (
            _unquote_text(regex_match[1]),
            regex_match[2],
            _unquote_text(regex_match[3]),
        )
        if value == regex_match[3] and _contains_next_value(value, table):
            raise error
        if not relation or match_name(name + relation, table.column_names):
            yield name + relation, value
        else:  # Textbooks write age<=30 for age="<=30".
            yield name, f"{relation}={value}"
        position = regex_match.end()


def _insert_equals_signs(text: str, table: Table) -> str:
    """Return `text` with `=` inserted between a column name of `table` and a comparison.

    Textbooks write age>40 for the value ">40" of the column age.
    """
    names = "|".join(map(re.escape, sorted(table.column_names, key=len, reverse=True)))
    return re.sub(
        rf"{_QUOTED}|((?:^|(?<=[,; ]))(?>{names}) ?)(?=[<>](?!=)|[≤≥])",
        lambda regex_match: regex_match[0] + "=" * bool(regex_match[1]),
        text,
        flags=re.IGNORECASE,
    )


def _contains_next_value(value: str, table: Table) -> bool:
    """Return whether `value` is probably two values with a separator or column name missing.

    That is so if it has `,`, `;` or `=`, and is neither a number nor a value in `table`.
    """
    return (
        bool(re.search(r"[,;]|[^<>]=", value))
        and not parse_measurement(value)
        and not any(
            match_name(value, column.values) for column in (*table.attributes, table.target)
        )
    )


def _assign_columns(
    values: Sequence[str], table: Table, error: TracerError
) -> Iterator[tuple[str, str]]:
    """Pair `values` with the attributes of `table`. A final `?` may stand for the class."""
    if list(values[len(table.attributes) :]) not in ([], ["?"]) or len(values) < len(
        table.attributes
    ):
        raise error
    categorical = [column for column in table.attributes if not column.is_numeric]
    for column, value in zip(table.attributes, values, strict=False):
        if not column.is_numeric and not match_name(value, column.values):
            for other in (
                candidate for candidate in categorical if match_name(value, candidate.values)
            ):
                raise TracerError(
                    "table.out_of_order", value=value, column=column.name, other=other.name
                )
        yield column.name, value


def _unquote_text(text: str) -> str:
    if not re.fullmatch(_QUOTED, text):
        return text
    try:
        return json.decode(text, type=str)
    except MsgspecError, ValueError:  # A lone backslash, as in "a\c".
        return text[1:-1]

"""Reading a source into a Table: its labels, attributes, target and instances to classify."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

from msgspec import structs

from tracer import limits
from tracer.diagnostics import Diagnostic
from tracer.errors import Alternative, TracerError
from tracer.normalization import normalize_text
from tracer.readers.grid import Grid
from tracer.readers.sources import Source, buffer_source, read_grid
from tracer.table.inference import categories, column_types, header, labels, row_counts
from tracer.table.inference.column_roles import ColumnRoles, build_too_few_columns_error
from tracer.table.inference.diagnostics import report_diagnostics
from tracer.table.inference.missing_values import replace_missing_markers
from tracer.table.inference.numbers import ParsedCells
from tracer.table.inference.summary_rows import read_data_sheet
from tracer.table.inference.table_detection import Sheet, find_rows_with_cells, read_sheet
from tracer.table.model import MISSING, Column, Table
from tracer.table.options import ReadOptions, TableRequirements
lazy from tracer.table.inference.confusion_matrix import find_margin_rows, read_matrix
lazy from tracer.table.inference.distance_matrix import read_distance_matrix
lazy from tracer.table.inference.instances import list_instance_sheets, read_instances
lazy from tracer.table.inference.label_pairs import find_label_pairs, read_label_pairs
lazy from tracer.table.inference.orientation import transpose_if_horizontal
lazy from tracer.table.inference.target_roles import find_binary_target, is_numeric_target
lazy from tracer.table.inference.transactions.reader import read_transactions

_SHARED_OPTION_NAMES = (
    "encoding", "decimal", "keep_case", "header", "summary_row", "sheet", "hidden_cells",
)  # fmt: skip


def read_table(
    source: Source,
    read_options: ReadOptions,
    requirements: TableRequirements,
    classify: Sequence[object] = (),
) -> Table:
    """Return the training table in `source`, with its instances and those in `classify`."""
    if read_options.count_column and not (
        requirements.accepts_counts or requirements.expands_counts
    ):
        raise TracerError("table.takes_no_counts")
    grid = read_grid(
        source,
        read_options.sheet,
        read_options.encoding,
        has_columns=True,
        hidden=read_options.hidden_cells,
    )
    if requirements.numbers == "always" and not requirements.has_target:
        grid = transpose_if_horizontal(grid)
    if requirements.transactions:
        table = read_transactions(
            grid, read_options, lambda grid: _read_columns(grid, read_options, requirements, ())
        )
    elif requirements.distance_matrix != "undetected":
        table = read_distance_matrix(
            grid, read_options, lambda grid, options: _read_columns(grid, options, requirements, ())
        )
        if table.is_distance_matrix and requirements.distance_matrix == "refused":
            raise TracerError("table.distances_refused", path=grid.name)
    else:
        table = _read_columns(grid, read_options, requirements, classify)
    if requirements.expands_counts:
        table = row_counts.expand_counted_rows(table)
    # An ARFF file declares a column of `?` on purpose.
    expected_key = "table.empty_column" if grid.header else None
    report_diagnostics(
        grid.name,
        (diagnostic for diagnostic in table.diagnostics if diagnostic.key != expected_key),
    )
    return table


def _read_columns(
    grid: Grid,
    read_options: ReadOptions,
    requirements: TableRequirements,
    classify: Sequence[object],
) -> Table:
    full_sheet = (
        read_sheet(grid, read_options.header is not False, find_margin_rows)
        if requirements.matrix
        else read_data_sheet(grid, read_options)
    )
    if not full_sheet.row_numbers:
        raise TracerError("table.no_rows", path=full_sheet.name)

    def build_table(sheet: Sheet, options: ReadOptions) -> Table:
        sheet = header.validate_column_names(sheet)
        return _TableBuilder(sheet, options, requirements, classify).build_table()

    if requirements.matrix and (pairs := find_label_pairs(full_sheet, read_options)):
        return read_label_pairs(*pairs, read_options, build_table)
    if requirements.matrix:
        return read_matrix(full_sheet, read_options)
    if read_options.header is None and not grid.header:
        header.require_header_row(full_sheet)
    if requirements.binary_target and not read_options.target:
        read_options = structs.replace(read_options, target=find_binary_target(full_sheet.columns))
    return build_table(full_sheet, read_options)


def find_unlabelled_rows(sheet: Sheet, classes: Column) -> list[int]:
    """Return the indices of the rows of `sheet` that are to be classified.

    Those are the rows whose cell in the column `classes` is `?`, or is empty in a last row.
    """
    blanks = [normalize_text(cell) for cell in classes.values if _is_class_placeholder(cell)]
    indices = find_rows_with_cells(classes, [*categories.MISSING_CELLS, *blanks])
    row_count = len(classes.codes)
    if len(indices) == row_count:
        raise sheet.build_column_error("table.no_classes", classes)
    for rank, index in enumerate(indices):
        is_trailing = row_count - index == len(indices) - rank
        if not is_trailing and not normalize_text(cell := classes.values[classes.codes[index]]):
            raise sheet.build_cell_error("table.no_class", classes, cell, index)
    return indices


def _is_class_placeholder(cell: str) -> bool:
    """Return whether `cell` is empty or a placeholder for an unknown class: ??? or dots."""
    return not cell.strip("?.… ") and cell.strip() not in (".", "..")


def _deduplicate_encoding_warnings(diagnostics: list[Diagnostic]) -> list[Diagnostic]:
    first = next((item for item in diagnostics if item.key == "table.lost_letters"), None)
    return [item for item in diagnostics if item is first or item.key != "table.lost_letters"]


class _TableBuilder:
    """Converts the columns of a sheet to labels, attributes and a target."""

    def __init__(
        self,
        sheet: Sheet,
        read_options: ReadOptions,
        requirements: TableRequirements,
        classify: Sequence[object],
    ) -> None:
        self.read_options, self.requirements = read_options, requirements
        self.classify = list(map(buffer_source, classify))
        self.roles = roles = ColumnRoles(sheet, read_options, requirements.has_target)
        self.full_sheet = sheet = replace_missing_markers(sheet, roles.categorical)
        self.unlabelled_indices: list[int] = []
        if roles.target and requirements.has_target:
            classes = sheet.columns[roles.names.index(roles.target)]
            self.unlabelled_indices = find_unlabelled_rows(sheet, classes)
        self.sheet = sheet.drop_rows(set(self.unlabelled_indices))
        self.diagnostics = list(sheet.diagnostics)
        self.counts: Column | None = None
        if name := roles.count_column:
            self.sheet, self.counts, notes = row_counts.read_row_counts(self.sheet, name)
            self.diagnostics += notes
        elif requirements.accepts_counts:
            self._reject_undeclared_counts()

    def _reject_undeclared_counts(self) -> None:
        roles = self.roles
        is_target_settled = self.read_options.target or self.requirements.numeric_target
        settled_names = {*roles.kept, *roles.ignored, *roles.declared}
        for column in self.sheet.columns:
            is_target = column.name == roles.target
            if column.name in settled_names or (is_target and is_target_settled):
                continue
            if not row_counts.is_undeclared_count_column(self.sheet, column, is_target):
                continue
            if is_target:
                other_role = Alternative("table.as_target", "target", column.name)
            elif self.classify and self._list_instance_cells(column.name):
                continue  # An instance has no count, so the column is an attribute.
            else:
                other_role = Alternative("table.as_attribute", "keep", column.name)
            raise row_counts.build_undeclared_counts_error(self.sheet, column, other_role)

    def build_table(self) -> Table:
        names, ignored = self.roles.names, self.roles.ignored
        columns_by_name: dict[str, tuple[Column, ParsedCells]] = {}
        for column in self.sheet.columns:
            limits.report_progress()
            if (
                column.name not in (*ignored, self.roles.count_column)
                and (encoded_column := categories.encode_missing_cells(column)).values
            ):
                columns_by_name[column.name] = encoded_column, ParsedCells(encoded_column.values)
        self._report_columns("table.ignored", [name for name in names if name in ignored])
        nonempty_names = {*ignored, self.roles.count_column, *columns_by_name}
        self._report_columns(
            "table.empty_column", [name for name in names if name not in nonempty_names]
        )
        has_target = self.requirements.has_target
        classes = columns_by_name.pop(self.roles.target or self._find_class(columns_by_name), None)
        if not columns_by_name:
            raise build_too_few_columns_error(self.sheet.name, has_target)
        label_names = self._find_labels(columns_by_name)
        label_columns = tuple(
            categories.normalize_values(columns_by_name.pop(name)[0]) for name in label_names
        )
        self._report_columns("table.label", label_names)
        used_columns = [pair[0] for pair in (*columns_by_name.values(), classes) if pair]
        if classes and not has_target:
            label_columns += (categories.normalize_values(classes[0]),)
            self.diagnostics.append(Diagnostic("table.unused_class", {"column": classes[0].name}))
        elif has_target and header.has_second_header(used_columns):
            self._add_warning("table.second_header", used_columns[-1])
        shared = {name: getattr(self.read_options, name) for name in _SHARED_OPTION_NAMES}
        table = Table(
            size=len(self.sheet.row_numbers),
            attributes=tuple(self._convert_attribute(*pair) for pair in columns_by_name.values()),
            target_column=self._convert_target(*classes) if classes and has_target else None,
            labels=label_columns,
            diagnostics=tuple(_deduplicate_encoding_warnings(self.diagnostics)),
            header=tuple(names),
            count_column=self.counts,
            read_options=ReadOptions(**shared) if set(shared.values()) != {None} else None,
        )
        if not self.unlabelled_indices and not self.classify:
            return table
        sheets = list_instance_sheets(
            table, self.full_sheet, self.unlabelled_indices, self.classify, self.read_options
        )
        return structs.replace(table, objects=read_instances(table, sheets, self.read_options))

    def _find_class(self, candidates: dict[str, tuple[Column, ParsedCells]]) -> str:
        """Return the name of a last column of repeated words in a table of numbers, or ""."""
        if self.requirements.only_numbers and len(candidates) > 1:
            name, (column, parsed_cells) = next(reversed(candidates.items()))
            is_repeated = len(column.values) < len(column.codes)
            if is_repeated and not parsed_cells.count and name not in self.roles.kept:
                return name
        return ""

    def _report_columns(self, key: str, names: list[str]) -> None:
        if names:
            self.diagnostics.append(Diagnostic(key, {"columns": names, "count": len(names)}))

    def _add_warning(self, key: str, column: Column) -> None:
        self.diagnostics.append(Diagnostic(key, {"column": column.name}, is_warning=True))

    def _find_labels(self, candidates: dict[str, tuple[Column, ParsedCells]]) -> list[str]:
        """Return the names of the label columns. The only attribute is never a label."""
        label_flags = {name: self._detect_label(*pair) for name, pair in candidates.items()}
        if all(is_label is not False for is_label in label_flags.values()):
            undecided = [name for name, is_label in label_flags.items() if is_label is None]
            label_flags[(undecided or list(label_flags))[-1]] = False
        for name in (name for name, is_label in label_flags.items() if is_label is None):
            raise labels.build_label_error(self.sheet.name, name)
        return [name for name, is_label in label_flags.items() if is_label]

    def _detect_label(self, column: Column, parsed_cells: ParsedCells) -> bool | None:
        """Return whether `column` is a label, or None if both readings are plausible."""
        if column.name in self.roles.kept or column.name in self.roles.declared:
            return self.roles.declared.get(column.name) == "label"
        is_first = column.name == self.roles.names[0]
        if self.counts and not (is_first or labels.has_label_header(column)):
            return False  # A value that occurs in one row may stand for many examples.
        is_counter_of_all_rows = is_first and labels.is_row_counter(self.full_sheet.columns[0])
        is_counter = is_counter_of_all_rows or (is_first and labels.is_row_counter(column))
        has_evidence = self.classify or not is_counter_of_all_rows
        get_instance_cells = self._list_instance_cells if has_evidence else lambda name: None
        is_label = labels.detect_label(
            column, parsed_cells, is_counter, self.requirements, get_instance_cells
        )
        is_attribute = self.counts or self.sheet.grid.declared.get(column.name)
        return False if is_label is None and is_attribute else is_label

    @cached_property
    def _instance_columns(self) -> list[Column] | None:
        """The unconverted columns of the instances to classify; None if none can be read."""
        attributes = [
            column
            for column in self.sheet.columns
            if column.name not in (self.roles.target, self.roles.count_column, *self.roles.ignored)
            if not labels.has_label_header(column)
        ]
        target = next((c for c in self.sheet.columns if c.name == self.roles.target), None)
        # Values without names may leave out the first column, if it is a label.
        for start in (0, 1) if self.unlabelled_indices or self.classify else ():
            unconverted_table = Table(
                0, tuple(attributes[start:]), target, header=tuple(self.roles.names)
            )
            with suppress(TracerError):
                sheets = list_instance_sheets(
                    unconverted_table,
                    self.full_sheet,
                    self.unlabelled_indices,
                    self.classify,
                    self.read_options,
                )
                return [
                    column.take_rows(indices)
                    for sheet, indices in sheets
                    for column in sheet.columns
                ]
        return None

    def _list_instance_cells(self, name: str) -> list[str] | None:
        """Return the instances' cells in the column `name`, or None without instances."""
        if self._instance_columns is None:
            return None
        cells = (
            cell
            for column in self._instance_columns
            if column.name == name
            for cell in column.values
        )
        return [cell for cell in map(normalize_text, cells) if cell not in categories.MISSING_CELLS]

    def _convert_attribute(self, column: Column, parsed_cells: ParsedCells) -> Column:
        limits.report_progress()
        name, requirements = column.name, self.requirements
        if requirements.complete and column.has_missing:
            raise self.sheet.build_cell_error(
                "table.missing_cell", column, "?", column.codes.index(MISSING)
            )
        is_set_categorical = name in self.roles.categorical
        if is_set_categorical and requirements.only_numbers:
            raise TracerError("table.takes_only_numbers", column=name)
        if name in self.roles.numeric and requirements.numbers == "never":
            raise TracerError("table.takes_no_numbers", column=name)
        if name in self.roles.numeric:
            return self._convert_numeric(column, parsed_cells, "table.not_a_number")
        is_declared = (
            self.sheet.grid.declared.get(name) is not None and not requirements.only_numbers
        )
        if (
            is_set_categorical
            or is_declared
            or not column_types.is_numeric(
                self.sheet, column, parsed_cells, requirements, self._list_instance_cells
            )
        ):
            column = self._convert_categorical(column)
            return (
                categories.order_values(column, self.roles.value_orders[name])
                if name in self.roles.value_orders
                else column
            )
        return self._convert_numeric(column, parsed_cells, "table.attribute_needs_number")

    def _convert_target(self, column: Column, parsed_cells: ParsedCells) -> Column:
        if self._has_numeric_target(column, parsed_cells):
            return self._convert_numeric(column, parsed_cells, "table.target_needs_number")
        column = self._convert_categorical(column)
        if len(column.values) == len(column.codes) > 4 and not self.counts:
            self._add_warning("table.no_class_repeats", column)
        elif len(column.values) == 1 and len(column.codes) > 4 and not self.read_options.target:
            self._add_warning("table.one_class", column)
        return categories.order_classes(
            column,
            self.read_options.classes or self.roles.value_orders.get(column.name),
            self.counts.list_integers() if self.counts else None,
        )

    def _has_numeric_target(self, column: Column, parsed_cells: ParsedCells) -> bool:
        if not self.requirements.infers_target_type:
            return self.requirements.numeric_target
        is_declared_class = self.read_options.classes or self.sheet.grid.declared.get(column.name)
        if (
            column.name in self.roles.numeric
            or is_declared_class
            or column.name in self.roles.categorical
        ):
            return column.name in self.roles.numeric
        return is_numeric_target(self.sheet, column, parsed_cells)

    def _convert_numeric(self, column: Column, parsed_cells: ParsedCells, error_key: str) -> Column:
        column, diagnostics = column_types.convert_to_numeric(
            self.sheet, column, parsed_cells, self.read_options, error_key
        )
        self.diagnostics += diagnostics
        return column

    def _convert_categorical(self, column: Column) -> Column:
        if declared := self.sheet.grid.declared.get(column.name):
            return categories.apply_declared_values(self.sheet, column, declared)
        column, diagnostics = categories.merge_spellings(
            self.sheet.name, column, self.read_options.keep_case
        )
        self.diagnostics += diagnostics
        return column

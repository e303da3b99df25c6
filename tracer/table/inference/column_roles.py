"""Resolving the options and a file's declarations into the role of each column."""

from collections.abc import Mapping, Sequence

from tracer.errors import Alternative, TracerError
from tracer.normalization import normalize_text, resolve_name
from tracer.table.inference.categories import split_list
from tracer.table.inference.header_words import is_notes_header
from tracer.table.inference.table_detection import Sheet
from tracer.table.options import ReadOptions


class ColumnRoles:
    """The names of the target and of the columns whose role or type is set explicitly."""

    def __init__(self, sheet: Sheet, read_options: ReadOptions, has_target: bool = True) -> None:
        """Resolve the roles. Unless `has_target`, `target` is None or a column to leave unused."""
        self.names = [column.name for column in sheet.columns]
        self.ignored = self._resolve_names(read_options.ignore)
        self.numeric = self._resolve_names(read_options.numeric)
        categorical = self._resolve_names(read_options.categorical)
        self.value_orders = dict(map(self._parse_value_order, read_options.values))
        self.categorical = {*categorical, *self.value_orders}
        self.kept = {*self._resolve_names(read_options.keep), *self.numeric, *self.categorical}
        target = read_options.target
        self.declared = {
            name: role
            for name, role in sheet.grid.roles.items()
            if name not in (*self.kept, *self._resolve_names([target] if target else []))
        }
        self.ignored += [name for name, role in self.declared.items() if role == "ignore"]
        if target and is_notes_header(self.names[-1]) and self.names[-1] not in self.kept:
            self.declared[self.names[-1]] = "label"  # A last column of notes is not an attribute.
        count_name = read_options.count_column
        self.count_column = self._resolve_names([count_name])[0] if count_name else None
        used_names = [name for name in self.names if name not in (*self.ignored, self.count_column)]
        if len(used_names) < 1 + has_target:
            raise build_too_few_columns_error(sheet.name, has_target)
        if has_target:
            target = target or _infer_target(sheet, used_names, self.declared)
        else:
            declared_targets = (name for name in used_names if self.declared.get(name) == "target")
            target = target or next(declared_targets, None)
        self.target = self._resolve_names([target])[0] if target else None
        if self.count_column and self.count_column in (self.target, *self.kept, *self.ignored):
            raise TracerError("table.count_has_role", column=self.count_column)
        if self.target in self.ignored:
            raise TracerError("table.target_ignored", column=self.target)
        for name in filter(self.categorical.__contains__, self.numeric):
            raise TracerError("table.both_kinds", column=name)

    def _resolve_names(self, option_values: Sequence[str]) -> list[str]:
        """Return the columns in `option_values`, each a name or a comma-separated list of names."""
        item_lists = (
            [value]
            if normalize_text(value) in self.names or "," not in value
            else split_list(value)
            for value in option_values
        )
        return [
            resolve_name(item, self.names, "table.no_column")
            for items in item_lists
            for item in items
        ]

    def _parse_value_order(self, option_value: str) -> tuple[str, str]:
        name = max(
            (candidate for candidate in self.names if option_value.startswith(f"{candidate}=")),
            key=len,
            default=None,
        )
        raw_name = name or option_value.partition("=")[0]
        if raw_name == option_value:
            raise TracerError("table.bad_values", text=option_value)
        return resolve_name(raw_name, self.names, "table.no_column"), option_value[
            len(raw_name) + 1 :
        ]


def build_too_few_columns_error(path: str, has_target: bool) -> TracerError:
    return TracerError("table.too_few_columns" if has_target else "table.no_attributes", path=path)


def _infer_target(sheet: Sheet, names: Sequence[str], roles: Mapping[str, str]) -> str:
    """Return the class column among `names`: the declared one, or else the last."""
    names = [name for name in names if roles.get(name) != "label"] or names
    targets = [name for name in names if sheet.grid.roles.get(name) == "target"]
    if not targets:
        may_be_notes = len(names) > 2 and is_notes_header(names[-1])
        targets = list(names[-2:] if may_be_notes else names[-1:])
    if len(targets) > 1:
        alternatives = tuple(Alternative("table.as_target", "target", name) for name in targets)
        raise TracerError(
            "table.several_targets", path=sheet.name, columns=targets, alternatives=alternatives
        )
    return targets[0]

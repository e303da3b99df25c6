"""Reading a list of actual and predicted labels, in two columns or in two rows."""

from collections.abc import Callable, Iterable

from msgspec import structs

from tracer.errors import Alternative, TracerError, strip_accents
from tracer.normalization import match_name, resolve_name
from tracer.readers.grid import Grid
from tracer.table.inference.categories import order_classes
from tracer.table.inference.header_words import contains_any_phrase
from tracer.table.inference.labels import has_label_header, is_row_counter
from tracer.table.inference.letter_case import get_value_key
from tracer.table.inference.numbers import parse_number
from tracer.table.inference.row_counts import (
    build_undeclared_counts_error,
    can_be_counts,
    has_count_header,
)
from tracer.table.inference.table_detection import Sheet, read_sheet
from tracer.table.model import Column, Table
from tracer.table.options import ReadOptions

_ACTUAL_WORDS = "actual, true, truth, real, observed, expected, target, y test, thực, thật"
_PREDICTED_WORDS = "predicted, prediction, predict, pred, y hat, output, dự đoán, dự báo"
_MAX_CLASSES = 200


def find_label_roles(names: Iterable[str]) -> tuple[list[str], list[str]]:
    """Return those of `names` that say only "actual", and those that say only "predicted"."""
    roles = {
        name: (
            contains_any_phrase(name, _ACTUAL_WORDS),
            # As a phrase, ŷ would also match without its accent.
            contains_any_phrase(name, _PREDICTED_WORDS) or "ŷ" in name.casefold(),
        )
        for name in names
    }
    return (
        [name for name, role in roles.items() if role == (True, False)],
        [name for name, role in roles.items() if role == (False, True)],
    )


def _transpose_label_rows(sheet: Sheet) -> Sheet:
    """Return `sheet` transposed if its actual and predicted labels are rows, or else unchanged."""
    if len(sheet.row_numbers) > 2 or len(sheet.columns) < 3:
        return sheet
    header = [column.name for column in sheet.columns]
    rows = [header, *map(sheet.get_row, range(len(sheet.row_numbers)))]
    if list(map(len, find_label_roles(row[0] for row in rows))) != [1, 1]:
        return sheet
    return read_sheet(Grid(sheet.name, list(zip(*rows, strict=True))))


def _share_values(column: Column, other: Column) -> bool:
    keys = set(map(get_value_key, column.values))
    return not keys.isdisjoint(map(get_value_key, other.values))


def find_label_pairs(sheet: Sheet, read_options: ReadOptions) -> tuple[Sheet, str, str] | None:
    """Return `sheet` with a pair in each row, and the names of its actual and predicted columns.

    Return None if `sheet` is not a list of pairs.
    """
    sheet = _transpose_label_rows(sheet)
    names = [column.name for column in sheet.columns]
    reserved_names = filter(None, (read_options.count_column, *read_options.ignore))
    reserved = [match_name(name, names) for name in reserved_names]
    columns = {column.name: column for column in sheet.columns if column.name not in reserved}
    if len(columns) > 2:
        columns = {
            n: c for n, c in columns.items() if not (has_label_header(c) or is_row_counter(c))
        }
    actual, predicted = find_label_roles(columns)
    if read_options.target:
        actual = [resolve_name(read_options.target, columns, "table.no_column")]
        predicted = [name for name in predicted if name not in actual]
    is_square = len(names) == len(sheet.row_numbers) + 1
    if len(columns) == 2 and not is_square:
        actual = actual or [name for name in columns if predicted and name not in predicted]
        predicted = predicted or [name for name in columns if actual and name not in actual]
        if not actual and _share_values(*columns.values()):
            alternatives = tuple(Alternative("table.as_actual", "target", n) for n in columns)
            raise TracerError(
                "table.which_actual", path=sheet.name, columns=[*columns], alternatives=alternatives
            )
    if len(actual) != 1 or not predicted:
        return None
    is_paired = all(_share_values(columns[actual[0]], columns[name]) for name in predicted)
    if predicted[1:] and is_paired and not is_square:
        raise TracerError("table.several_predictions", path=sheet.name, columns=predicted)
    is_matrix = predicted[1:] or (is_square and not is_paired)
    return None if is_matrix else (sheet, actual[0], predicted[0])


def _reject_undeclared_counts(
    sheet: Sheet, pair_names: tuple[str, str], read_options: ReadOptions
) -> None:
    """Raise `TracerError` if a column of `sheet` may count the label pairs in `pair_names`.

    If no pair repeats, as in a matrix with one cell in each row, any header is plausible.
    """
    columns = {column.name: column for column in sheet.columns}
    pairs = set(zip(*(columns.pop(name).codes for name in pair_names), strict=True))
    has_distinct_pairs = len(pairs) == len(sheet.row_numbers)
    settled_names = {match_name(n, columns) for n in (*read_options.ignore, *read_options.keep)}
    for name, column in columns.items():
        is_label = has_label_header(column) or is_row_counter(column)
        is_plausible = has_count_header(name, is_target=True) or has_distinct_pairs
        if is_plausible and not is_label and name not in settled_names and can_be_counts(column):
            alternative = Alternative("table.as_label", "ignore", name)
            raise build_undeclared_counts_error(sheet, column, alternative)


def read_label_pairs(
    sheet: Sheet,
    actual: str,
    predicted: str,
    read_options: ReadOptions,
    build_table: Callable[[Sheet, ReadOptions], Table],
) -> Table:
    """Return the table whose target is the column `actual`, and whose attribute is `predicted`.

    Both have the same values: the classes that occur in either.
    """
    names = [column.name for column in sheet.columns]
    used_names = (actual, predicted, match_name(read_options.count_column or actual, names))
    others = [column for column in sheet.columns if column.name not in used_names]
    if not read_options.count_column:
        _reject_undeclared_counts(sheet, (actual, predicted), read_options)
    column_options = structs.replace(
        read_options,
        target=actual,
        classes=None,
        keep=(),
        categorical=(actual, predicted),
        ignore=tuple(column.name for column in others if not has_label_header(column)),
    )
    table = build_table(sheet, column_options)
    if table.objects:
        raise TracerError("table.actual_missing", path=sheet.name, column=actual)
    predictions = table.attributes_by_name[predicted]
    if not read_options.keep_case:
        spellings = {get_value_key(label): label for label in table.classes}
        predictions = predictions.rename_values(
            [
                label if label in table.classes else spellings.get(get_value_key(label), label)
                for label in predictions.values
            ]
        )
    new_classes = [
        label for label in predictions.values if label not in table.target.codes_by_value
    ]
    is_disjoint = len(new_classes) == len(predictions.values) > 1
    has_scores = any("." in (parse_number(label) or "") for label in new_classes)
    if is_disjoint or has_scores or len(table.classes) + len(new_classes) > _MAX_CLASSES:
        raise TracerError(
            "table.labels_differ", path=sheet.name, actual=actual, predicted=predicted
        )
    classes_by_letters = {strip_accents(label): label for label in table.classes}
    for label in () if read_options.keep_case else new_classes:
        if similar_label := classes_by_letters.get(strip_accents(label)):
            raise TracerError("confusion.misspelled_label", label=label, actual=similar_label)
    ordered_target = order_classes(table.target, read_options.classes, table.row_counts)
    classes = [*ordered_target.values, *new_classes]
    return structs.replace(
        table,
        attributes=(predictions.recode_values(classes),),
        target_column=table.target.recode_values(classes),
    )

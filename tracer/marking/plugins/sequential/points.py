"""How a paper names rows and sets of rows: by label, number or coordinates."""

import re
from collections.abc import Collection, Iterable, Sequence
from string import ascii_uppercase

from tracer.marking.plugins.sequential.text import (
    DECIMAL,
    NUMBER,
    fold_text,
    get_value,
    get_word_pattern,
    iter_groups,
    parse_figure_list,
    remove_brackets,
    simplify_text,
    split_outside_brackets,
)
from tracer.readers.blocks import Block
from tracer.table.model import Table

Point = tuple[float, ...]
_ROW_PREFIXES = "pxadotser"
_DIFFERENCE = re.compile(rf"[(|]\s*\(?({DECIMAL})\)?\s*-\s*\(?({DECIMAL}(?:/\d+)?)\)?\s*(?=[)|])")
_EMPTY_SETS = ("", "∅", "ø")


class RowResolver:
    def __init__(self, table: Table, blocks: Sequence[Block]) -> None:
        self._size = table.size
        self._attribute_keys = {fold_text(simplify_text(name)) for name in table.attributes_by_name}
        self.coordinates: dict[int, Point] = {}
        if table.is_distance_matrix:
            self._attribute_keys = set()
        elif all(column.is_numeric and not column.has_missing for column in table.attributes):
            cells = ([c.floats[code] for code in c.codes] for c in table.attributes)
            self.coordinates = dict(enumerate(zip(*cells, strict=True), 1))
        self.labels = {
            simplify_text(column.values[code]): row
            for column in table.labels
            if len(column.values) == table.size
            for row, code in enumerate(column.codes, 1)
        }
        self._folded_labels = {fold_text(label): row for label, row in self.labels.items()}
        words = [label for label in self.labels if not label.isdigit()]
        used_prefixes = {fold_text(word[:1]) for word in words if word[1:].isdigit()}
        self._prefixes = "".join(sorted(set(_ROW_PREFIXES) - used_prefixes))
        self._letters = (
            {} if words else dict(zip(ascii_uppercase, range(1, table.size + 1), strict=False))
        )
        names = sorted([*words, *self._letters], key=len, reverse=True)
        alternatives = [re.escape(n) if len(n) == 1 else f"(?i:{re.escape(n)})" for n in names]
        self._name_pattern = "|".join([*alternatives, rf"(?i:[{self._prefixes}p])\d{{1,4}}"])
        self._uses_values = len(table.attributes) == 1 and self._has_value_sets(blocks)

    def _has_value_sets(self, blocks: Sequence[Block]) -> bool:
        """Return whether the numbers in the sets of `blocks` are values, and not row numbers."""
        groups = re.findall(r"\{([-\d\s.,;]+)\}", " ".join(simplify_text(b.text) for b in blocks))
        numbers = {float(number) for group in groups for number in re.findall(NUMBER, group)}
        values = {point[0] for point in self.coordinates.values()}
        return len(numbers - values) <= len(numbers.difference(range(1, self._size + 1)))

    def find_by_point(self, point: Point, excluded: Collection[int] = ()) -> int | None:
        rows = (row for row, other in self.coordinates.items() if other == point)
        return next((row for row in rows if row not in excluded), None)

    def parse_point(self, text: str) -> Point | None:
        """Return the coordinates that `text` consists of, or None."""
        figures = parse_figure_list(text, len(self.coordinates[1])) if self.coordinates else []
        return tuple(map(get_value, figures)) or None

    def resolve_row(self, text: str, excluded: Collection[int] = ()) -> int | None:
        """Return the row that all of `text` names. Coordinates select none of `excluded`."""
        text = text.strip(" .:")
        if text in self.labels and not (text.isdigit() and self._uses_values):
            return self.labels[text]
        is_number = re.fullmatch(NUMBER, text)
        if (self._uses_values or not is_number) and (point := self.parse_point(text)):
            return self.find_by_point(point, excluded)
        if word := re.match(rf"{get_word_pattern('point')}\s*#?\s*(?=\S)", fold_text(text)):
            text = text[word.end() :]
        groups = list(iter_groups(text))
        if groups and groups[-1][1] == len(text) and self.parse_point(text[groups[-1][0] :]):
            name = text[: groups[-1][0]].strip(" =:")
            return self.resolve_name(name) if name else self.resolve_row(text, excluded)
        return self.resolve_name(text)

    def resolve_name(self, text: str) -> int | None:
        """Return the row with the label or the number `text`, such as A, P3 or 3."""
        key = fold_text(text)
        if row := self._folded_labels.get(key) or self._letters.get(text.upper()):
            return row
        match = re.fullmatch(rf"[{self._prefixes}#]?\s?([0-9]{{1,6}})", key)
        is_row = match and 0 < int(match[1]) <= self._size
        return int(match[1]) if match and is_row and key not in self._attribute_keys else None

    def find_rows(self, text: str) -> list[tuple[int, int, int]]:
        """Return the start, the end and the row of each name of a row in the sentence `text`."""
        spans = [m.span() for m in re.finditer(rf"(?<!\w)(?:{self._name_pattern})(?![\w'])", text)]
        mentions = [(start, end, self.resolve_name(text[start:end])) for start, end in spans]
        numbered = rf"{get_word_pattern('point')}s?\s*#?({NUMBER})(?![\w.]\d)"
        for match in re.finditer(numbered, fold_text(text)):
            mentions.append((*match.span(), self.resolve_row(match[1])))
        return sorted((start, end, row) for start, end, row in mentions if row)

    def parse_members(self, text: str) -> tuple[int, ...] | None:
        """Return the sorted rows that all of `text` lists, or None. Sets may be nested."""
        text = text.strip(" .")
        if row := self.resolve_row(text):
            return (row,)
        inner_text = remove_brackets(text)
        if inner_text in _EMPTY_SETS:
            return () if text else None
        separator = rf"(?:[,;&∪+/]|{get_word_pattern('and')}|(?<=\S)-)+"
        parts = list(filter(None, split_outside_brackets(inner_text, separator)))
        if parts == [text]:
            parts = self._split_run(text)
        rows: list[int] = []
        for part in parts if parts != [text] else ():
            row = self.resolve_row(part, rows)
            if not (members := (row,) if row else self.parse_members(part)):
                return None
            rows += members
        return tuple(sorted(rows)) if rows and len(set(rows)) == len(rows) else None

    def parse_numbered_set(self, text: str) -> tuple[int, ...] | None:
        """Return the sorted rows of a set or a row in the answer notation, or None."""
        names = re.findall(r"[^\s,]+", remove_brackets(text))
        rows = {int(name) if name.isdecimal() else self.resolve_name(name) or 0 for name in names}
        return tuple(sorted(rows)) if rows.issubset(range(1, self._size + 1)) else None

    def _split_run(self, text: str) -> list[str]:
        """Return the names that are written together in `text`, as in ABC, P3P6 or `1 2 3`."""
        if " " in text:
            return split_outside_brackets(text, r"\s+")
        if match := re.fullmatch(r"([^\W\d]?)(\d{2,9})", text):  # P36 is P3 and P6.
            is_joined = self._size < 10 and not self._uses_values
            return [match[1] + digit for digit in match[2]] if is_joined else [text]
        parts = re.findall(rf"[(\[{{].*[)\]}}]|{self._name_pattern}", text)
        return parts if "".join(parts) == text else [text]


def list_subtracted_points(working: str) -> Iterable[Point]:
    """Return the two points that `working` subtracts, as in √((2 - 5)² + (10 - 8)²)."""
    pairs = [
        [get_value(parse_figure_list(number, 1)[0]) for number in pair]
        for pair in _DIFFERENCE.findall(working)
        if not pair[1].endswith("/0")
    ]
    return list(zip(*pairs, strict=True))

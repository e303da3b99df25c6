"""Statistics and normalized values in a paper's sentences, lists and tables."""

import re
from collections.abc import Sequence

from tracer.algorithms.normalize import (
    STATISTIC_TYPES,
    NormalizeModel,
    exponent,
    mean,
    normalized,
    standard_deviation,
    variance,
)
from tracer.algorithms.vectors.scaling import maximum, minimum
from tracer.formula.quantities import QuantityType
from tracer.marking.parsing.chains import Chain
from tracer.marking.plugins.sequential.columns import ColumnReader
from tracer.marking.plugins.sequential.points import RowResolver
from tracer.marking.plugins.sequential.reader import SequentialNotation
from tracer.marking.plugins.sequential.text import (
    ARROW,
    DECIMAL,
    Links,
    find_word,
    fold_text,
    get_value,
    has_working,
    parse_figure,
    parse_figure_list,
    select_words,
    split_outside_brackets,
)
from tracer.readers.blocks import Block

Cells = list[str]
_SYMBOLS = (
    (re.compile(r"(?<!\w)[σs](?:_?\{?\w*\}?)?(?:²|\^\(?2\)?)"), variance),
    (re.compile(r"σ|^s(?:_\S+)?$"), standard_deviation),
    (re.compile(r"μ|^\w̄\S*$|^[āȳ]$"), mean),
    (re.compile(r"(?<!\w)j$"), exponent),
)
_WORDS = {"variance": variance, "deviation": standard_deviation, "mean": mean}
_INDEXED_VALUE = re.compile(r"(?i)(?<!\w)[vxzy](\d+)'?$")
_FIRST_OPERAND = re.compile(rf"[(\s]*({DECIMAL})\)?\s*[-/+]")
_NEW_VALUE = rf"(?>-?\d+(?:[./]\d+|,\d++(?!\s*{ARROW}))?)"
"""In `2→0,3→1` the comma separates two mappings, and is no decimal comma."""
_MAPPING = re.compile(rf"(?<![\w.])({DECIMAL})\s*{ARROW}\s*({_NEW_VALUE})(?!\s*[-+*/=(≈])")
_GROUPED_DIGITS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:,\d{3})+(?![\d,]\d)")
_MAX_LEAD_IN_WORDS = 8


def _parse_decimal(text: str) -> float:
    return float(text.replace(",", "."))


class NormalizeReader(ColumnReader):
    method_keys = ("absolute_deviation", "min-max", "z-score", "decimal")

    def __init__(self, notation: SequentialNotation, blocks: Sequence[Block]) -> None:
        super().__init__(notation, blocks)
        model: NormalizeModel = notation.run.model
        self.own_method, self._rows = model.method, RowResolver(self.table, blocks)
        self._statistic_types = {*STATISTIC_TYPES[model.method]}
        self._statistic_types |= {variance} if model.method == "z-score" else set()
        self._new_range = dict(zip((minimum, maximum), model.new_range or (0, 1), strict=True))
        self._value_context: list[int] = []
        """The rows of the value that the previous line introduced, as in `For v = 200:`."""
        self._lead_in = ""
        cells = [abs(value) for column in self.values.values() for value in column.values()]
        text = " ".join(block.text for block in blocks)
        grouped = {float(n.replace(",", "")) for n in _GROUPED_DIGITS.findall(text)}
        self._groups_digits = not grouped.isdisjoint(cells)

    def select_method(self, keys: list[str]) -> str | None:
        return keys[0] if keys[0] == "absolute_deviation" else super().select_method(keys)

    def _remove_grouping(self, text: str) -> str:
        """Return `text` without thousands separators, if the paper writes the data with them."""
        if not self._groups_digits:
            return text
        return _GROUPED_DIGITS.sub(lambda match: match[0].replace(",", ""), text.replace("$", ""))

    def _identify_statistic(self, label: str) -> QuantityType | None:
        if re.search(r"[-+/∑Σ]", label) and not find_word(label, *_WORDS):
            return None
        types = [item for pattern, item in _SYMBOLS if pattern.search(label)]
        types += [_WORDS[key] for key in select_words(label, list(_WORDS))]
        return types[0] if types else self.identify_bound(label)

    def read_sentence(self, text: str) -> None:
        text = self._remove_grouping(text)
        if self._read_list(text) or self._read_mappings(text):
            return
        chains = list(self.iter_chains(text))
        for chain, label, links in chains:
            if not (links and self._read_chain(chain, label, links)):
                self.flag_chain(chain)
        if not chains:
            self._lead_in = text
            self._value_context = (
                self._find_named_rows(text) if len(text.split()) <= _MAX_LEAD_IN_WORDS else []
            )

    def _read_chain(self, chain: Chain, label: str, links: Links) -> bool:
        """Read a statistic or a normalized value, and return whether `chain` is one."""
        statistic = self._identify_statistic(label) if chain.relation else None
        is_new_value = (
            "'" in label or find_word(label, "normalized") or re.match(r"(?i)z\b|z\d", label)
        )
        if statistic and not (is_new_value and has_working(links)):
            is_new_bound = get_value(links) == self._new_range.get(statistic) and not self.is_true(
                statistic, statistic.build_name(self.attribute), links
            )
            is_other = is_new_bound or find_word(label, "absolute_deviation")
            if statistic in self._statistic_types and not is_other:
                self.state_statistic(statistic, label, links)
            return True
        operand = (
            _FIRST_OPERAND.match(links[0].text) if "/" in links[0].text and links[1:] else None
        )
        operand_rows = self._find_value_rows(_parse_decimal(operand[1])) if operand else []
        named_rows = self._find_named_rows(label) or self._find_named_rows(chain.lead_in)
        if not (named_rows or operand_rows or is_new_value or has_working(links)):
            self._value_context = self._find_value_rows(get_value(links))  # As in `v = 200`.
            return False
        rows = named_rows or operand_rows or self._value_context
        if operand_rows and named_rows and named_rows[0] not in operand_rows:
            rows = operand_rows if _INDEXED_VALUE.search(label) else named_rows
        is_old_value = (
            rows
            and not is_new_value
            and get_value(links) == self.values[self.attribute].get(rows[0])
        )
        if is_old_value and not has_working(links):
            self._value_context = rows
            return True
        is_certain = is_new_value or operand_rows or (rows and self._is_true_value(rows[0], links))
        if rows and is_certain:
            self._state_values(rows, links)
            self._value_context = []
        return bool(rows and is_certain)

    def _find_value_rows(self, value: float) -> list[int]:
        """Return the rows with `value`, switching to the one column that has it if necessary."""
        names = [A for A in self.values if self.find_rows(value, A)]
        if len(names) == 1:
            self.attribute = names[0]
        return self.find_rows(value)

    def _find_named_rows(self, text: str) -> list[int]:
        """Return the rows that `text` names: `v'(200)`, `For 200`, `z3` or a row's label."""
        if (index := _INDEXED_VALUE.search(text)) and not self.find_rows(float(index[1])):
            return [row for row in [int(index[1])] if row in self.values[self.attribute]]
        mentions = {row for _, _, row in self._rows.find_rows(text)} if self._rows.labels else set()
        if len(mentions) == 1:
            return [row for row in mentions if row in self.values[self.attribute]]
        text = re.sub(r"(?i)^\W*(?:\d[.)] |(?:step|bước) \d+)", "", text)
        numbers = re.findall(rf"(?<![\d.]){DECIMAL}", text)
        return self._find_value_rows(_parse_decimal(numbers[0])) if len(numbers) == 1 else []

    def _is_true_value(self, row: int, links: Links) -> bool:
        return self.is_true(normalized, normalized.build_name(self.attribute, row), links)

    def _state_values(self, rows: Sequence[int], links: Links) -> None:
        """State the new value of `rows`. Equal values need to be worked out only once."""
        for row in rows:
            self.add_figure(normalized, normalized.build_name(self.attribute, row), links)

    def _read_mappings(self, text: str) -> bool:
        """Read `200 → 0, 300 → 0.125`."""
        pairs = [
            (self._find_value_rows(_parse_decimal(old)), new) for old, new in _MAPPING.findall(text)
        ]
        for rows, new_value in pairs:
            self._state_values(rows, parse_figure(new_value))
        return any(rows for rows, _ in pairs)

    def _read_list(self, text: str) -> bool:
        """Read a list with one figure for each row, in the order of the rows or of the values."""
        values = self.values[self.attribute]
        *labels, tail = split_outside_brackets(text, rf"[:=≈]|{ARROW}|\b(?:are|la)\b")
        figures = parse_figure_list(tail, len(values)) if len(values) > 2 else []
        if not figures:
            return False
        orders = [list(values), sorted(values, key=values.__getitem__)]
        scores = [sum(map(self._is_true_value, order, figures, strict=True)) for order in orders]
        introduction = " ".join(labels) or self._lead_in
        if sorted(map(get_value, figures)) == sorted(values.values()) and max(scores) < len(values):
            self.add_prose()
        elif 2 * max(scores) > len(values) or find_word(
            introduction, "normalized", self.own_method
        ):
            for row, links in zip(orders[scores.index(max(scores))], figures, strict=True):
                self._state_values([row], links)
        else:
            self.add_unread()
        return True

    def read_table(self, rows: list[Cells], blocks: Sequence[Block]) -> None:
        rows = [list(map(self._remove_grouping, cells)) for cells in rows]
        if self._read_value_lines(rows[0], rows[1:], blocks[1:]):
            return
        header, *body = map(list, zip(*rows, strict=True))
        if self._read_value_lines(header, body, [blocks[-1]] * len(body)):
            return
        for cells, block in zip(rows, blocks, strict=True):
            for heading, cell in zip(rows[0][1:], cells[1:], strict=True):
                for label, scope in ((cells[0], heading), (heading, cells[0])):
                    statistic, links = self._identify_statistic(label), parse_figure(cell)
                    if statistic and statistic in self._statistic_types and links:
                        self.select_block(block, label, scope, cell)
                        self.state_statistic(statistic, scope, links)

    def _read_value_lines(self, header: Cells, body: list[Cells], blocks: Sequence[Block]) -> bool:
        """Read a table with one line for each row, and return whether it has new values."""
        columns = [[parse_figure(cells[index]) for cells in body] for index in range(len(header))]
        old_columns = {
            index: A
            for index, figures in enumerate(columns)
            for A in sorted(self.values, key=self.attribute.__eq__)
            if self._holds_old_values(figures, A)
            and self.find_attributes(header[index]) in ([], [A])
        }
        if len(old_columns) > 1 and [cells[0] for cells in body] == [
            str(n + 1) for n in range(len(body))
        ]:
            old_columns.pop(0, None)
        has_claim = False
        for index, (heading, figures) in enumerate(zip(header, columns, strict=True)):
            is_other_method = select_words(heading, self.method_keys) not in ([], [self.own_method])
            if index == 0 or index in old_columns or not any(figures):
                continue
            nearest_old = [A for old_index, A in old_columns.items() if old_index < index][-1:]
            self.attribute = (self.find_attributes(heading) or nearest_old or [self.attribute])[0]
            row_lists = self._identify_lines(body, columns, old_columns)
            lines = [
                line
                for line in zip(row_lists, figures, body, blocks, strict=True)
                if line[0] and line[1]
            ]
            true_count = sum(self._is_true_value(rows[0], links) for rows, links, _, _ in lines)
            is_named = (
                "'" in heading
                or fold_text(heading) == "z"
                or find_word(heading, "normalized", self.own_method)
                or fold_text(heading) == fold_text(self.attribute)
            )
            for rows, links, cells, block in lines:
                self.select_block(block, cells[0], heading, cells[index])
                if is_other_method:
                    self.add_prose()
                elif is_named or 2 * true_count > len(lines):
                    self._state_values(rows, links)
                    has_claim = True
        return has_claim

    def _holds_old_values(self, figures: Sequence[Links], A: str) -> bool:
        values = [get_value(links) for links in figures if links]
        known_count = sum(bool(self.find_rows(value, A)) for value in values)
        return bool(values) and known_count >= max(len(values) - 2, 0.7 * len(values))

    def _identify_lines(
        self, body: list[Cells], columns: list[list[Links]], old_columns: dict[int, str]
    ) -> list[list[int]]:
        """Return the rows of each line of `body`, by its old value, its name or its position."""
        values = self.values[self.attribute]
        for index in (index for index, A in old_columns.items() if self.attribute == A):
            row_lists = [
                self.find_rows(get_value(links)) if links else [] for links in columns[index]
            ]
            if len(body) < len(values):
                return row_lists
            return [rows[row_lists[:i].count(rows) :][:1] for i, rows in enumerate(row_lists)]
        rows = [self._rows.resolve_name(cells[0]) for cells in body]
        if not any(rows) and len(body) == len(values):
            return [[row] for row in values]
        return [[row] if row and row in values else [] for row in rows]

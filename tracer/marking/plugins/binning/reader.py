"""Bins, edges and smoothed values in a paper's lines and tables. A paper lists values, not rows."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise

from tracer.algorithms.binning import (
    CENTER_TYPES,
    BinModel,
    build_bin_name,
    edge,
    list_edges,
    smoothed,
    width,
)
from tracer.formula.names import SetValue
from tracer.marking.plugins.sequential.columns import ColumnReader
from tracer.marking.plugins.sequential.reader import SequentialNotation
from tracer.marking.plugins.sequential.text import (
    ARROW,
    DECIMAL,
    Links,
    find_word,
    fold_text,
    get_value,
    get_word_pattern,
    is_near,
    iter_groups,
    mask_brackets,
    parse_figure,
    parse_figure_list,
    select_words,
    split_outside_brackets,
)
from tracer.readers.blocks import Block

Cells = list[str]
_SMOOTHINGS = ("mean", "median", "boundary")
_INTERVAL = re.compile(
    rf"[\[(] ?({DECIMAL}) ?[,;] ?({DECIMAL}) ?[\])]|"
    rf"(?<![\w.,])({DECIMAL}) ?(?:-|to|đến|\.\.) ?({DECIMAL})(?! ?[=/)]|[\d.,]\d)"
)
_EMPTY_BIN = re.compile(r"∅|\{ ?\}|\[ ?\]")


class BinReader(ColumnReader):
    method_keys = ("width", "depth")

    def __init__(self, notation: SequentialNotation, blocks: Sequence[Block]) -> None:
        super().__init__(notation, blocks)
        self._model: BinModel = notation.run.model
        self.own_method = self._model.method
        self._smoothing: str | None = None
        """The kind of smoothing that the paper announced last, or "any" if it named none."""
        self._bins: dict[tuple[str, int], list[int]] = {}
        """The paper's bins by column and number, each with its rows in the order written."""
        self._bin_context: int | None = None
        self._reference_pattern = re.compile(
            rf"(?:{get_word_pattern('bin')}[\s#_-]*b?|(?<!\w)b)(\d{{1,3}})(?![\d]|[.,]\d)'?"
        )

    def read_context(self, text: str) -> None:
        super().read_context(text)
        reference = self._reference_pattern.search(fold_text(text))
        head = text[: reference.start()] if reference else text
        kinds = select_words(head, _SMOOTHINGS)
        is_announcement = find_word(head, "smooth") or not (reference or "=" in text)
        if is_announcement and (kinds or find_word(head, "smooth")):
            self._smoothing = kinds[0] if len(kinds) == 1 else "any"
        elif find_word(head, "partition", *self.method_keys):
            self._smoothing = None

    def read_sentence(self, text: str) -> None:
        references = list(self._reference_pattern.finditer(fold_text(text)))
        for reference, following in pairwise([*references, None]):
            assert reference
            number, prefix = int(reference[1]), text[: reference.start()]
            if 1 <= number <= self._model.bin_count:
                self._bin_context = number
                segment = text[reference.end() : following.start() if following else len(text)]
                kinds = select_words(prefix, _SMOOTHINGS) if not find_word(prefix, "smooth") else []
                self._read_segment(number, " ".join([*kinds[-1:], segment.lstrip(")")]))
        if references:
            return
        if self._read_interval_line(text) or self._read_unnamed_bins(text):
            return
        if (
            self._bin_context
            and re.match(
                rf"\W*{get_word_pattern('mean', 'median', 'smooth', 'value')}", fold_text(text)
            )
            and re.search(r"[:=].*\d", text)
        ):
            self._read_segment(self._bin_context, text)
            return
        for chain, label, links in self.iter_chains(text):
            is_width = find_word(label, "width") or re.fullmatch(r"(?i)[wh]", label)
            symbol = re.fullmatch(r"e(\d+)", label)
            if not (links and chain.relation and self._model.method == "width"):
                if not find_word(label, "depth", "count"):
                    self.flag_chain(chain)
            elif symbol and 0 < int(symbol[1]) < self._model.bin_count:
                self.add_figure(edge, edge.build_name(self.attribute, int(symbol[1])), links)
            elif statistic := width if is_width else self.identify_bound(label):
                self.state_statistic(statistic, label, links)
            else:
                self.flag_chain(chain)

    def _read_interval_line(self, text: str) -> bool:
        """Read `[14, 24): 15, 21`, whose interval takes the place of the bin's number."""
        match = _INTERVAL.match(text)
        is_head = match and re.match(rf" ?(?::|{ARROW})", text[match.end() :])
        if not (match and is_head and self._model.method == "width"):
            return False
        middle = sum(get_value(parse_figure(end)) for end in match.groups() if end) / 2
        self._bin_context = 1 + bisect_right(list_edges(self._model, self.attribute)[1:-1], middle)
        self._read_segment(self._bin_context, text)
        return True

    def _read_unnamed_bins(self, text: str) -> bool:
        """Read one bracketed list for each bin, or one list of all the smoothed values."""
        groups = [text[start:end] for start, end in iter_groups(text)]
        if len(groups) == self._model.bin_count > 1 and all(map(parse_figure_list, groups)):
            for number, group in enumerate(groups, 1):
                self._read_segment(number, group)
            return True
        values = self.values[self.attribute]
        figures = parse_figure_list(split_outside_brackets(text, "[:=]")[-1], len(values))
        if len(figures) < 3:
            return False
        if sorted(map(get_value, figures)) == sorted(values.values()) or self._is_other_smoothing():
            self.add_prose()
            return True
        orders = [self._model.sort_rows(self.attribute), list(values)]
        counts = [sum(map(self._is_true_value, order, figures, strict=True)) for order in orders]
        if self._model.smoothing and 2 * max(counts) > len(figures):
            self._state_smoothed(orders[counts.index(max(counts))], figures)
        else:
            self.add_unread()
        return True

    def _parse_values(self, text: str) -> list[Links]:
        """Return the figures that `text` lists. `4,8` is two only if both are in the column."""
        figures = parse_figure_list(text)
        if re.fullmatch(r"\d+,\d+", text) and not all(
            self.find_rows(get_value(f)) for f in figures
        ):
            return [parse_figure(text)]
        return figures

    def _is_true_value(self, row: int, links: Links) -> bool:
        return self.is_true(smoothed, smoothed.build_name(self.attribute, row), links)

    def _is_other_smoothing(self, kind: str | None = None) -> bool:
        kind = kind or self._smoothing
        return kind not in (None, self._model.smoothing, "any" if self._model.smoothing else None)

    def _read_segment(self, number: int, segment: str) -> None:
        """Read what `segment` says of the bin `number`: its interval, values or smoothing."""
        segment = self._read_interval(number, segment)
        kind, has_list = None, False
        clauses = split_outside_brackets(
            segment, rf"{ARROW}|[,;]? ?(?={get_word_pattern(*_SMOOTHINGS, 'smooth')})"
        )
        for clause in filter(None, clauses):
            clause = re.sub(r"\s*\([^()]*[^\W\d]{3}[^()]*\)\W*$", "", clause).strip(" ,;.")
            kind = next(iter(select_words(mask_brackets(clause), _SMOOTHINGS)), kind)
            sides = [
                side for side in split_outside_brackets(clause, r"[:=≈]|\b(?:is|la|gom)\b") if side
            ]
            figure = parse_figure(" = ".join(side for side in sides if parse_figure(side)))
            figures = self._parse_values(sides[-1]) if sides else []
            is_center = kind or (figure and (figure[1:] or "/" in figure[0].text))
            if _EMPTY_BIN.search(clause) and not has_list:
                self._state_list(number, [], None)
            elif figure and is_center and not figures[1:] and len(self._get_rows(number)) > 1:
                self._state_center(number, kind or self._smoothing, figure)
            elif figures and not (
                kind == "boundary" and len(figures) == 2 != len(self._get_rows(number))
            ):
                self._state_list(number, figures, kind or ("any" if has_list else None))
                has_list = True
            elif re.search(r"\d ?, ?\d+ ?, ?\d", clause):
                self.add_unread(build_bin_name(self.attribute, number))
        self.add_prose()

    def _read_interval(self, number: int, segment: str, is_certain: bool = False) -> str:
        """Read the interval that `segment` starts with, and return the rest of `segment`."""
        match = _INTERVAL.search(segment)
        if (
            not match
            or re.search(r"[\d{]", segment[: match.start()])
            or find_word(segment[: match.start()], *_SMOOTHINGS)
        ):
            return segment
        rest = segment[match.end() :]
        is_list = match[0][0] + match[0][-1] in ("[]", "()") and not re.search(r"\d", rest)
        is_list = (
            is_list and not find_word(segment, "interval") and len(self._get_rows(number)) == 2
        )
        if (is_list and not is_certain) or re.match(r" ?[,;] ?\d", rest):
            return segment
        name, upper_end = (
            edge.build_name(self.attribute, number),
            parse_figure(match[2] or match[4]),
        )
        # A closed interval such as 4-13 ends at its last value, and not at the edge.
        is_half_open = match[0][0] + match[0][-1] == "[)"
        has_edge = self._model.method == "width" and number < self._model.bin_count
        if has_edge and (is_half_open or self.is_true(edge, name, upper_end)):
            self.add_figure(edge, name, upper_end)
        return rest.lstrip(")] ")

    def _get_rows(self, number: int) -> list[int]:
        true_rows = self._model.bins[self.attribute][number - 1]
        return self._bins.get((self.attribute, number), true_rows)

    def _state_center(self, number: int, kind: str | None, links: Links) -> None:
        kind = self._model.smoothing if kind in (None, "any") else kind
        if kind == self._model.smoothing and kind in CENTER_TYPES:
            center_type = CENTER_TYPES[kind]
            self.add_figure(center_type, center_type.build_name(self.attribute, number), links)

    def _state_list(self, number: int, figures: list[Links], kind: str | None) -> None:
        """State `figures` as the members of bin `number`, or their values smoothed by `kind`."""
        A, values = self.attribute, list(map(get_value, figures))
        rows = self._get_rows(number)
        is_restated = sorted(values) == sorted(self.values[A][row] for row in rows)
        is_new = (A, number) not in self._bins
        members = self._match_rows(number, values)
        is_smoothed = len(rows) == len(figures) and all(
            map(self._is_true_value, rows, figures, strict=False)
        )
        # Smoothing leaves one value as it is, and by boundaries two, even in a wrong bin.
        max_fixed_count = 2 if self._smoothing == "boundary" else int(bool(self._smoothing))
        is_fixed = is_smoothed or 0 < len(set(values)) <= max_fixed_count
        is_unchanged = is_restated and is_fixed and not is_new
        if (
            not kind
            and members is not None
            and not is_unchanged
            and (
                is_restated
                or not self._smoothing
                or (is_new and not is_smoothed and len(set(values)) > 2)
            )
        ):
            self._bins[A, number] = members
            self.add_answer(build_bin_name(A, number), SetValue(tuple(sorted(members))))
        elif self._is_other_smoothing(None if kind == "any" and self._smoothing else kind):
            return
        elif (
            (kind or self._smoothing or is_smoothed)
            and self._model.smoothing
            and len(figures) in (1, len(rows))
        ):
            is_named = self._model.smoothing in (kind, self._smoothing)
            if is_named or any(map(self._is_true_value, rows, figures, strict=False)):
                self._state_smoothed(rows, figures if figures[1:] else figures * len(rows))
            else:
                self.add_unread()
        else:
            self.add_unread(build_bin_name(A, number))

    def _match_rows(self, number: int, values: list[float]) -> list[int] | None:
        """Return a distinct row for each of `values`, preferring the bin's own rows, or None."""
        A, true_rows = self.attribute, self._model.bins[self.attribute][number - 1]
        used_rows = {
            row for (B, n), rows in self._bins.items() if B == A and n != number for row in rows
        }
        members: list[int] = []
        for value in values:
            rows = [row for row in self.find_rows(value) if row not in members]
            if not rows:
                return None
            members.append(min(rows, key=lambda row: (row in used_rows, row not in true_rows)))
        return members

    def _state_smoothed(self, rows: Sequence[int], figures: Sequence[Links]) -> None:
        for row, links in zip(rows, figures, strict=True):
            self.add_figure(smoothed, smoothed.build_name(self.attribute, row), links)

    def read_table(self, rows: list[Cells], blocks: Sequence[Block]) -> None:
        header, *body = rows
        numbers = [self._parse_bin_number(cells[0], header[0]) for cells in body]
        if body and all(numbers):
            for number, cells, block in zip(numbers, body, blocks[1:], strict=True):
                self._read_bin_line(number, header, cells, block)
        elif header[1:] and all(self._parse_bin_number(cell, "") for cell in header[1:]):
            for cells, block in zip(body, blocks[1:], strict=True):
                for heading, cell in zip(header[1:], cells[1:], strict=True):
                    number = self._parse_bin_number(heading, "")
                    self._read_bin_line(number, ["", cells[0]], [heading, cell], block)
        else:
            self._read_row_lines(header, body, blocks[1:])

    def _parse_bin_number(self, cell: str, heading: str) -> int:
        """Return the number of the bin that `cell` names under `heading`, or 0."""
        text = f"b{cell}" if cell.isdigit() and find_word(heading, "bin") else fold_text(cell)
        match = self._reference_pattern.match(text)
        return int(match[1]) if match and int(match[1]) <= self._model.bin_count else 0

    def _read_bin_line(self, number: int, header: Cells, cells: Cells, block: Block) -> None:
        for heading, cell in zip(header[1:], cells[1:], strict=True):
            self.select_block(block, cells[0], heading, cell)
            kinds = select_words(heading, _SMOOTHINGS)
            figures = self._parse_values(cell)
            if find_word(heading, "interval"):
                self._read_interval(number, cell, is_certain=True)
            elif find_word(heading, "count") and not figures[1:]:
                continue
            elif kinds or find_word(heading, "smooth"):
                kind = kinds[0] if kinds else self._smoothing or "any"
                if figures[1:] or (figures and find_word(heading, "smooth")):
                    self._state_list(number, figures, kind)
                elif figures:
                    self._state_center(number, kind, figures[0])
            else:
                self._read_segment(number, cell)
        self.add_prose()

    def _read_row_lines(self, header: Cells, body: list[Cells], blocks: Sequence[Block]) -> None:
        """Read the resulting table, whose lines are rows and whose columns hold new values."""
        if [cells[0] for cells in body] != [str(row) for row in range(1, self.table.size + 1)]:
            return
        for index, heading in enumerate(header):
            for A in self.find_attributes(heading)[:1]:
                self.attribute = A
                values = self.values[self.attribute]
                figures = {row: parse_figure(body[row - 1][index]) for row in values}
                is_old = all(
                    links and is_near(get_value(links), values[row])
                    for row, links in figures.items()
                )
                for row, links in figures.items():
                    self.select_block(blocks[row - 1], str(row), heading, body[row - 1][index])
                    if links and self._model.smoothing and not is_old:
                        self._state_smoothed([row], [links])
                    else:
                        self.add_prose()

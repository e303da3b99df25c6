"""Finding the header of a transaction file, and deciding which layout the file has."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain, zip_longest

from tracer.diagnostics import Diagnostic
from tracer.errors import TracerError
from tracer.normalization import match_name, normalize_text, resolve_name
from tracer.readers.grid import INDEX_COLUMN, Grid, require_within_limits
from tracer.table.inference.categories import split_list
from tracer.table.inference.header import HEADER_ALTERNATIVES
from tracer.table.inference.summary_rows import is_total
from tracer.table.inference.table_detection import report_skipped_rows
from tracer.table.inference.transactions import cells
from tracer.table.inference.transactions.baskets import Baskets, build_layout_error
from tracer.table.inference.transactions.cells import Line, classify_header, get_shape, list_words
from tracer.table.inference.transactions.lists import ListReader
from tracer.table.inference.transactions.matrix import Matrix, is_mark
from tracer.table.inference.transactions.remarks import build_remark_error, find_possible_remarks
from tracer.table.options import Layout, ReadOptions

_MAX_TITLE_LINES, _SAMPLE_SIZE = 8, 200
_COMMENT = re.compile(r"# |//|% |@")
_THRESHOLD = re.compile(r"(?i)\bmin\W?_?(?:sup|conf)|\b(?:support|confidence)\b.*\d")
_SUMMARY_WORDS = ("count", "support", "sup", "độ phổ biến", "độ hỗ trợ", "tần suất")


class LayoutDetector:
    def __init__(self, grid: Grid, read_options: ReadOptions) -> None:
        self._path, self._options, self._layout = grid.name, read_options, read_options.layout
        self._has_declared_header = bool(grid.header)
        self._skipped: list[Line] = []
        lines = cells.collect_lines(grid.rows)
        if (
            grid.roles
            and lines[0].cells[0] == INDEX_COLUMN
            and len({len(line.cells) for line in lines}) > 1
        ):
            lines[0].cells.remove(INDEX_COLUMN)  # Quoted ragged rows looked like R's row names.
        if grid.delimiter == " ":
            lines = cells.restore_comma_lists(lines)
        require_within_limits(grid.name, len(lines) - 1, 1)
        require_within_limits(grid.name, 1, max((len(line.cells) for line in lines), default=1))
        self._lines = self._drop_notes(lines)
        if not self._lines:
            raise TracerError("transactions.no_transactions", path=self._path)
        is_searched = not grid.header and read_options.summary_row != "read"
        self._remarks = find_possible_remarks(self._lines) if is_searched else []
        remark_numbers = {line.number for line in self._remarks}
        self._lines = [line for line in self._lines if line.number not in remark_numbers]
        if grid.header:
            self._lines.insert(0, Line(0, list(map(normalize_text, grid.header))))
        elif self._layout != "items" and (lines := cells.separate_identifiers(self._lines)):
            self._lines, first_cells = lines, [line.cells[0] for line in lines[1:]]
            if cells.get_serial_prefix(first_cells) is None and len(set(first_cells)) == len(
                first_cells
            ):
                self._layout = self._layout or "id-items"  # Names, as in `Alice: bread, milk`.

    def read_baskets(self) -> Baskets | None:
        """Return the transactions, or None if the file is an ordinary table of attributes."""
        if self._layout == "attributes":
            return None
        width = max(len(line.cells) for line in self._lines[:_SAMPLE_SIZE])
        leading_lines = self._lines[:_MAX_TITLE_LINES]
        widest = next((i for i, line in enumerate(leading_lines) if len(line.cells) == width), 0)
        has_header = self._options.header is not False and self._lines[widest + 1 :]
        if self._layout == "matrix" or (has_header and not self._layout and width > 1):
            header, body = self._divide_lines(widest, _SAMPLE_SIZE)
            if self._layout or Matrix(self._path, header, body).is_binary():
                return self._read_matrix(widest)
        header_index = self._find_list_header()
        if not self._layout:
            if has_header and width > 1 and self._is_attribute_table(widest, header_index):
                return None
            self._require_item_lists(header_index)
        header, body = self._divide_lines(header_index)
        has_only_identifiers = [classify_header(name) for name in header] == ["invoice"] and all(
            line.cells == line.cells[0].split()[:1] and line.cells[0][-1].isdigit() for line in body
        )
        if not body or has_only_identifiers:
            raise TracerError("transactions.no_transactions", path=self._path)
        kept_names = self._resolve_names(self._options.keep, header)
        baskets = ListReader(self._path, header, body, self._layout).read_baskets(kept_names)
        return self._describe_rows(baskets, header_index)

    def _read_matrix(self, header_index: int) -> Baskets:
        matrix = Matrix(self._path, *self._divide_lines(header_index))
        if not (self._layout or matrix.is_binary()):
            raise matrix.build_error()
        return self._describe_rows(matrix.read_baskets(), header_index)

    def _drop_notes(self, lines: list[Line]) -> list[Line]:
        """Return `lines` without comments, and without the notes and totals around the table."""

        def is_note(line: Line, is_separated: bool) -> bool:
            first, *others = filter(None, line.cells)
            if is_total(first) or first.casefold() in _SUMMARY_WORDS:
                return line is not lines[0] and all(re.search(r"\d", cell) for cell in others)
            if _THRESHOLD.search(" ".join(line.cells)):
                return True
            words = re.findall(r"[^\W\d]{2,}", first)
            is_labelled = re.match(r"[^\W\d][^:\d]*:(?: |$)", first) and not others[1:]
            is_prose = not others and len(words) > 1 and is_separated
            return bool(is_labelled or is_prose) and not is_shared(line)

        def is_shared(line: Line) -> bool:
            """Return whether most words of `line` occur in other lines, as items do."""
            words = set(re.findall(r"\w+", " ".join(line.cells)))
            texts = (" ".join(other.cells) for other in lines[:_SAMPLE_SIZE] if other is not line)
            return 2 * len(words.intersection(re.findall(r"\w+", " ".join(texts)))) >= len(words)

        comments = [line for line in lines if _is_comment(line)]
        if 2 * len(comments) < len(lines):
            self._skipped += comments
            lines = [line for line in lines if not _is_comment(line)]
        # Where all the rows are as wide, a lone cell is no transaction.
        widths = {len(line.cells) for line in lines[2:-2][:_SAMPLE_SIZE]}
        is_lone = len(widths) == 1 and min(widths) > 1 and len(lines) > 6
        for end, inner in ((0, 1), (-1, -2)):
            for _ in range(min(_MAX_TITLE_LINES, len(lines) - 1)):
                is_separated = abs(lines[end].number - lines[inner].number) > 1
                if not is_note(lines[end], is_separated or is_lone):
                    break
                self._skipped.append(lines.pop(end))
        return lines

    def _find_list_header(self) -> int:
        """Return the index of the header of a list of transactions, or -1 if it has none."""
        if self._has_declared_header or self._options.header is False:
            return self._has_declared_header - 1
        lines, header_index = self._lines[:_SAMPLE_SIZE], -1
        for index, line in enumerate(lines[:_MAX_TITLE_LINES]):
            kinds = set(map(classify_header, line.cells))
            below = [other for other in lines[index + 1 :] if other.cells != line.cells]
            if kinds & {"item", "invoice", "label"} and not _is_recurring(line, below):
                header_index = index
                if line.cells[1:]:
                    break
            elif _is_recurring(line, below) or line.cells[2:]:
                break  # A transaction, which no header follows.
        if header_index >= 0:
            return header_index
        first, *others = lines
        # A first cell that breaks the series T1, T2, … names the column.
        is_serial = cells.get_serial_prefix(line.cells[0] for line in others) is not None
        has_lists = len(first.cells) == 2 and all(len(line.cells) <= 2 for line in others)
        has_lists = has_lists and cells.are_lists(["".join(line.cells[1:]) for line in others])
        is_header = (
            others[1:] and (is_serial or has_lists) and all(line.cells[1:] for line in others[:2])
        )
        is_header = (
            is_header and not re.search(r"\d", first.cells[0]) and not _is_recurring(first, others)
        )
        return 0 if self._options.header or is_header else -1

    def _is_attribute_table(self, widest: int, header_index: int) -> bool:
        """Return whether the lines from `widest` are attributes; raise `TracerError` if in doubt.

        `header_index` is that of a header which lists of items could have.
        """
        if header_index not in (-1, widest):
            return False
        header, body = self._divide_lines(widest, _SAMPLE_SIZE)
        kinds = list(map(classify_header, header))
        columns = list(zip_longest(*(line.cells for line in body), fillvalue=""))
        if len(header) < 2 or not body or len(columns) > len(header):
            return False
        has_identifier = header_index >= 0 and kinds[0] != "item"
        is_distinct = len(set(columns[0])) == len(body)
        if "item" in kinds and header_index >= 0:
            items = columns[min(kinds.index("item"), len(columns) - 1)]
            has_lists = any(" " in cell for cell in items) or cells.are_lists(items)
            is_paired = {"invoice", "label"} & set(kinds) and (has_lists or not is_distinct)
            if is_paired or "invoice" in kinds or len(header) == 2 or "" not in kinds[1:]:
                return False
        if len(header) == 2 and has_identifier:
            return False
        below = body if header_index >= 0 else self._lines[widest + 1 :][:_SAMPLE_SIZE]
        is_named = self._has_declared_header or self._options.header
        if not is_named and _is_recurring(self._lines[widest], below):
            return False
        if not is_named and header_index < 0 and self._starts_with_transaction(widest):
            return False
        if (matrix := Matrix(self._path, header, body)).is_nearly_binary():
            raise matrix.build_error()
        rows = [line.cells[has_identifier:] for line in body]
        if self._has_declared_header or any(_has_duplicates(row) or "" in row for row in rows):
            return True
        # An attribute has values of its own, but an item may be at any position in a list.
        column_counts = Counter(chain.from_iterable(map(set, columns[has_identifier:])))
        del column_counts[""]
        is_shared = 3 * sum(count > 1 for count in column_counts.values()) > len(column_counts)
        is_ragged = 5 * sum(len(line.cells) < len(header) for line in body) > len(body)
        if not is_shared and not is_ragged:
            return True
        if header_index >= 0 and is_ragged:
            return False
        if header_index >= 0 or is_named:
            layout: Layout = "id-items" if has_identifier else "items"
            raise build_layout_error(
                "transactions.lists_or_attributes", self._path, layout, "attributes", layout=layout
            )
        raise self._build_header_error(header)

    def _starts_with_transaction(self, last_index: int = 0) -> bool:
        """Return whether a line up to `last_index` is in the series T1, T2, … or shares items."""
        lines = self._lines[:_SAMPLE_SIZE]
        identifiers = [line.cells[0] for line in lines]
        if cells.get_serial_prefix(identifiers) and len(set(identifiers)) == len(lines):
            return True
        return any(
            _is_recurring(line, [*lines[:index], *lines[index + 1 :]])
            for index, line in enumerate(lines[: last_index + 1])
        )

    def _require_item_lists(self, header_index: int) -> None:
        """Raise `TracerError` if the lines after `header_index` may not be lists of items."""
        first, *others = lines = self._lines[header_index + 1 :][:_SAMPLE_SIZE] or self._lines
        if header_index >= 0:
            return
        if all(is_mark(cell) for line in lines for cell in line.cells[1:]) and any(
            _has_duplicates(line.cells) for line in lines
        ):
            raise TracerError("transactions.unnamed_items", path=self._path)
        is_rectangular = len({len(line.cells) for line in lines}) == 1
        if is_rectangular and 3 * sum(_has_duplicates(line.cells[1:]) for line in lines) > len(
            lines
        ):
            raise build_layout_error(
                "transactions.lists_or_attributes",
                self._path,
                "items",
                "attributes",
                layout="items",
            )
        if self._options.header is None and others[1:] and not self._starts_with_transaction():
            shapes = {get_shape(word) for line in others for word in list_words(line.cells)}
            is_lone = not first.cells[1:] and any(line.cells[1:] for line in others)
            is_lone = is_lone and bool(re.search(r"[^\W\d]{2}", first.cells[0]))  # Not a code.
            if is_lone or not shapes.issuperset(map(get_shape, list_words(first.cells))):
                raise self._build_header_error(first.cells)

    def _build_header_error(self, header: Sequence[str]) -> TracerError:
        return TracerError(
            "transactions.header_or_items",
            path=self._path,
            cells=header[:4],
            alternatives=HEADER_ALTERNATIVES,
        )

    def _divide_lines(
        self, header_index: int, max_count: int | None = None
    ) -> tuple[list[str], list[Line]]:
        """Return the header at `header_index` and the lines below it, without ignored columns."""
        header = self._lines[header_index].cells if header_index >= 0 else []
        body = [
            line for line in self._lines[header_index + 1 :][:max_count] if line.cells != header
        ]
        if max_count:  # The line is only on trial as a header, so it may lack an ignored name.
            ignored_names = [
                name for name in header if name in self._list_names(self._options.ignore, header)
            ]
        else:
            ignored_names = self._resolve_names(self._options.ignore, header)
        if not ignored_names:
            return header, body
        ignored = {index for index, name in enumerate(header) if name in ignored_names}

        def drop_ignored(row: list[str]) -> list[str]:
            return [cell for index, cell in enumerate(row) if index not in ignored] or [""]

        return drop_ignored(header), [Line(line.number, drop_ignored(line.cells)) for line in body]

    def _list_names(self, option_values: Sequence[str], header: Sequence[str]) -> list[str]:
        """Return the names in `option_values`, each spelled as in `header` if it is there."""
        names = (n for v in option_values for n in ([v] if v in header else split_list(v)))
        return [match_name(name, header) or name for name in names]

    def _resolve_names(self, option_values: Sequence[str], header: Sequence[str]) -> list[str]:
        names = self._list_names(option_values, header)
        return [resolve_name(name, header, "table.no_column") for name in names]

    def _describe_rows(self, baskets: Baskets, header_index: int) -> Baskets:
        """Return `baskets` with the numbers of their rows, and diagnostics on what is left out.

        Raise `TracerError` if a line below the header may be a remark, and no option decides it.
        """
        baskets.header_number = self._lines[header_index].number if header_index >= 0 else 0
        baskets.row_numbers = [line.number for line in self._lines[header_index + 1 :]]
        remarks = [line for line in self._remarks if line.number > baskets.header_number]
        if remarks and self._options.summary_row is None:
            raise build_remark_error(self._path, remarks)
        skipped = sorted([*self._skipped, *self._remarks, *self._lines[: max(header_index, 0)]])
        baskets.diagnostics[:0] = report_skipped_rows(skipped)
        header = self._lines[header_index].cells if header_index >= 0 else []
        if names := self._resolve_names(self._options.ignore, header):
            baskets.diagnostics.append(
                Diagnostic("table.ignored", {"columns": names, "count": len(names)})
            )
        return baskets


def _is_comment(line: Line) -> bool:
    """Return whether `line` is a comment, or has only dashes or dots, as a rule or an ellipsis."""
    first = line.cells[0]
    is_filler = not first.strip("-=_.…") and not "".join(line.cells).strip("-=_.… ")
    # In a matrix without identifiers, a row of dashes is an empty transaction.
    return bool(_COMMENT.match(first)) or (
        is_filler and (line.number < 3 or set(line.cells) != {"-"})
    )


def _has_duplicates(row: Sequence[str]) -> bool:
    filled_cells = list(filter(None, row))
    return len(set(filled_cells)) < len(filled_cells)


def _is_recurring(line: Line, others: Sequence[Line]) -> bool:
    """Return whether `line` shares its entries with `others`, as a transaction does."""
    other_cells = {cells.strip_brackets(cell) for other in others for cell in other.cells}
    entries = set(map(cells.strip_brackets, line.cells)) - {""}
    if 3 * len(entries & other_cells) >= len(entries):
        return True
    words = set(list_words(line.cells))
    other_words = set(list_words(chain.from_iterable(other.cells for other in others)))
    is_numbered = all(re.search(r"\D \d+$", cell) for cell in line.cells[1:] or [""])  # Item 1
    return not is_numbered and 2 * len(words & other_words) >= len(words)

"""Tables typed as text: with bars or box drawing, with tabs, or aligned with spaces."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, zip_longest

from tracer.readers.blocks import Block
from tracer.readers.typed_text.columns import Segment, align_columns, is_table_header
from tracer.readers.typed_text.lines import is_rule_line

IndexedRows = list[tuple[int, list[str]]]
"""The index of each row's line, and its cells."""

_BAR_OR_PROTECTED_SPAN = re.compile(
    r"""\\\||\$[^$\s][^$]{0,300}+(?<!\s)\$|`[^`]{1,300}+`|"[^"]{0,300}+"
    |\((?:[^()]|\([^()]{0,200}+\)){0,200}+\)
    |(?<=[\s/(])\|[^|\s]{1,30}+\|(?=[\s/)])
    |(?P<bar>\|)""",
    re.VERBOSE,
)
_UNESCAPED_BAR = re.compile(r"(?<!\\)(?P<bar>\|)")
_BOXED_ROW = re.compile("[│┃║].*[│┃║]")
_FIGURE_CELL = re.compile(r"[-−]?\d[\d.,/%]*")
_SEGMENT = re.compile(r"\S+(?: \S+)*")


def find_tables(lines: Sequence[Block], start: int) -> list[IndexedRows]:
    """Return the table that starts at `lines[start]`, if any, or several that are side by side."""
    text = lines[start].text.strip()
    if lines[start].kind not in ("paragraph", "code"):
        return []
    if is_rule_line(text):
        return _read_boxed_tables(lines, start) if text[0] in "┌╭┏╔╒" else []
    rows = _read_barred_table(lines, start) if "|" in text else []
    if not rows and "\t" in text:
        rows = _read_tab_table(lines, start)
    if not rows and "  " in text and not re.search(r"^\||[─-╿]", text):
        rows = _read_aligned_table(lines, start)
    return [rows] if len(rows) > 1 else []


def _read_boxed_tables(lines: Sequence[Block], start: int) -> list[IndexedRows]:
    """Return the tables whose top borders are in `lines[start]`."""
    edges = [corner.start() for corner in re.finditer("[┌╭┏╔╒]", lines[start].text)][:10]
    tables = []
    for left, right in pairwise([0, *edges[1:], None]):
        bands: list[IndexedRows] = [[]]
        for index in range(start + 1, len(lines)):
            text = lines[index].text[left:right].strip().removesuffix(" ◄")
            if text.startswith(tuple("├┣╠╞┡╟")) and is_rule_line(text):
                bands.append([])
            elif _BOXED_ROW.fullmatch(text):
                bands[-1].append((index, re.split("[│┃║]", text)[1:-1]))
            else:
                break
        rows = _join_wrapped_rows(bands)
        if len(rows) > 1 and len({len(cells) for _, cells in rows}) == 1:
            tables.append(rows)
    return tables


def _join_wrapped_rows(bands: list[IndexedRows]) -> IndexedRows:
    """Return the rows of `bands`, which rules separate, with each wrapped cell in one piece."""
    rows: IndexedRows = []
    for band_index, band in enumerate(bands):
        is_header = band_index == 0 and len(bands) > 1
        for position, (index, cells) in enumerate(band):
            is_continued = position and _is_continued(rows[-1][1], cells, len(bands) > 2)
            if position and (is_header or is_continued):
                pairs = zip_longest(rows[-1][1], cells, fillvalue="")
                rows[-1] = index, [f"{upper.strip()} {lower.strip()}" for upper, lower in pairs]
            else:
                rows.append((index, cells))
    return rows


def _is_continued(upper: Sequence[str], lower: Sequence[str], has_row_rules: bool) -> bool:
    """Return whether the cells `lower` hold the rest of the row `upper`, such as of an open set."""
    is_open = any(
        cell.count("{") > cell.count("}") or cell.rstrip().endswith("→") for cell in upper
    )
    return is_open or (has_row_rules and lower[0].strip()[:1] in ("", "→"))


def _iterate_candidates(lines: Sequence[Block], start: int) -> Iterator[tuple[int, str]]:
    """Yield the index and text of each line from `start` to a blank one, except rule lines."""
    for index in range(start, len(lines)):
        text = lines[index].text.rstrip()
        if lines[index].kind != lines[start].kind or not text:
            return
        if not is_rule_line(text):
            yield index, text


def _read_barred_table(lines: Sequence[Block], start: int) -> IndexedRows:
    header = lines[start].text.strip()
    rule = lines[start + 1].text.strip() if start + 1 < len(lines) else ""
    has_rule = "|" in rule and "-" in rule and is_rule_line(rule)
    has_border = header[0] == header[-1] == "|"
    if not (has_rule or has_border) and (header[0] == "|" or "=" in header):
        return []
    column_count = len(re.findall("-+", rule)) if has_rule else len(_split_row(header, 0))
    rows: IndexedRows = []
    for index, text in _iterate_candidates(lines, start):
        text = text.strip()
        cells = _split_row(text, column_count)
        has_same_shape = len(cells) == column_count and (text[0] == "|") == (header[0] == "|")
        is_row = has_same_shape or (has_rule and text[0] == text[-1] == "|")
        if not is_row or column_count < 2:
            break
        rows.append((index, cells + [""] * (column_count - len(cells))))
    return rows


def _split_row(text: str, column_count: int) -> list[str]:
    """Split `text` at its bars, except those of `P(a|b)` or `|S|` if `column_count` allows."""
    padded_text = text if text[0] == "|" else text + " "  # |S| may end a borderless row.
    splits = []
    for pattern in (_BAR_OR_PROTECTED_SPAN, _UNESCAPED_BAR):
        bars = [match.start() for match in pattern.finditer(padded_text) if match["bar"]]
        bounds = sorted({*bars, 0 if 0 in bars else -1, len(text) - (len(text) - 1 in bars)})
        cells = [text[left + 1 : right].replace("\\|", "|") for left, right in pairwise(bounds)]
        if len(cells) == column_count:
            return cells
        splits.append(cells)
    return splits[0]


def _read_tab_table(lines: Sequence[Block], start: int) -> IndexedRows:
    if not is_table_header(re.split("\t+", lines[start].text.strip())):
        return []
    rows: IndexedRows = []
    column_count = 0
    for index, text in _iterate_candidates(lines, start):
        cells = text.split("\t")
        filled_cells = [cell for cell in cells if cell.strip()]
        if len(filled_cells) < 2 or filled_cells[1].lstrip().startswith(("=", "≈")):
            break
        column_count = max(column_count, len(cells))
        rows.append((index, cells))
    # Repeated tabs only align the columns if every row has the same number of values.
    compact_rows = [(index, [cell for cell in cells if cell.strip()]) for index, cells in rows]
    if len({len(cells) for _, cells in compact_rows}) == 1:
        return compact_rows
    return [(index, cells + [""] * (column_count - len(cells))) for index, cells in rows]


def _read_aligned_table(lines: Sequence[Block], start: int) -> IndexedRows:
    indices = []

    def iterate_segments() -> Iterator[list[Segment]]:
        for index, text in _iterate_candidates(lines, start):
            indices.append(index)
            yield [Segment(*match.span(), match[0]) for match in _SEGMENT.finditer(text)]

    aligned_rows = align_columns(iterate_segments())
    rows = list(zip(indices, aligned_rows, strict=False))
    # A row of figures with a gap between all its cells needs no alignment.
    for index, text in _iterate_candidates(lines, rows[-1][0] + 1) if rows[1:] else ():
        cells = _SEGMENT.findall(text)
        is_row = len(cells) == len(rows[0][1]) and all(map(_FIGURE_CELL.fullmatch, cells[1:]))
        if not is_row or "=" in text or lines[index].kind != lines[start].kind:
            break
        rows.append((index, cells))
    return rows

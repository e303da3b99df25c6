"""The cells of a transaction file: header words, identifiers, and lists of items."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain, pairwise
from typing import NamedTuple

from tracer.normalization import normalize_text
from tracer.readers.grid import Row
from tracer.table.inference.header_words import contains_any_phrase, is_quantity_header

_ITEM_WORDS = (
    "item, items, itemset, itemsets, product, products, goods, article, articles, bought, "
    "purchased, purchases, sku, stock code, mặt hàng, sản phẩm, sp, hạng mục, hàng hóa, hàng hoá, "
    "món, mã hàng, tên hàng, tập mục"
)
_INVOICE_WORDS = (
    "tid, transaction, transactions, trans, txn, tx, invoice, order, basket, baskets, bill, "
    "receipt, cart, session, giao dịch, giao tác, gd, hóa đơn, hoá đơn, hd, hđ, mahd, sohd, "
    "đơn hàng, giỏ hàng"
)
_LABEL_WORDS = "#, id, stt, no, customer, member, user, khách, mã, unnamed"
_WEAK_ITEM_WORDS = "description, hàng, mục"
_DATE_WORDS = "date, time, day, ngày, thời gian"
_MAX_HEADER_WORDS = 7
_MISSING_ITEMS = frozenset(("", "?", "-", "–", "—", "nan", "NaN", "NA", "N/A", "∅"))
_SERIAL = re.compile(r"(\D{0,14})(\d{1,18})")
_ID_PREFIX = re.compile(r"([^\W\d]{0,14} ?\d{1,18})(\s*(?:[:;|=]|[.)-] )\s*| )(.*)")
_NAME_PREFIX = re.compile(r"([^:,;]{1,40})(: )(.*)")
_SEPARATOR = re.compile(r"[,;|]")
_UNCOMMON_SEPARATORS = (" - ", " – ", " + ", " / ", " & ", "-", "–", "+", "/", "&")
_BRACKETS = {"{": "}", "[": "]", "(": ")", "<": ">", "⟨": "⟩"}


class Line(NamedTuple):
    """A row of the file that is not blank, without its trailing empty cells."""

    number: int
    cells: list[str]


def collect_lines(rows: Iterable[Row]) -> list[Line]:
    """Return the non-blank `rows`, normalized, without the columns left of the table."""
    # Below the header, a cell may list its items on separate lines.
    normalize = cache(lambda cell: normalize_text(re.sub(r"(?<![,;\s])\s*\n", ", ", cell.strip())))
    lines: list[Line] = []
    for number, row in enumerate(rows, 1):
        cells = list(map(normalize if lines else normalize_text, row))
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            lines.append(Line(number, cells))
    while lines and not any(line.cells[0] for line in lines):
        lines = [Line(line.number, line.cells[1:]) for line in lines]
    return lines


def classify_header(name: str) -> str:
    """Return what a column headed `name` holds: "item", "invoice", "label", "date" or ""."""
    words = re.sub(r"(?<=[^\W\d])(?=\d)", " ", name)
    if len(words.split()) > _MAX_HEADER_WORDS:
        return ""
    if contains_any_phrase(words, _DATE_WORDS):
        return "date"
    if contains_any_phrase(words, _ITEM_WORDS):
        return "" if is_quantity_header(name) else "item"
    if not re.search(r"\d$", name) or name.startswith("Unnamed"):  # "Order 1" is an identifier.
        if contains_any_phrase(words, _INVOICE_WORDS):
            return "invoice"
        if contains_any_phrase(words, _LABEL_WORDS):
            return "label"
    return "item" if contains_any_phrase(words, _WEAK_ITEM_WORDS) else ""


def get_serial_prefix(cells: Iterable[str]) -> str | None:
    """Return the prefix that `cells` share before a number, as T in T1, T2; None if none."""
    prefixes = {match and match[1] for match in map(_SERIAL.fullmatch, set(cells))}
    return prefixes.pop() if len(prefixes) == 1 else None


def has_constant_step(cells: Sequence[str]) -> bool:
    """Return whether the numbers in the serial `cells` rise by one step, as 10, 20, 30 do."""
    numbers = [int(match[2]) for match in map(_SERIAL.fullmatch, cells) if match]
    steps = {second - first for first, second in pairwise(numbers)}
    return len(steps) == 1 and min(steps) > 0


def separate_identifiers(lines: list[Line]) -> list[Line]:
    """Return `lines`, with the identifier that starts a first cell, `T1: a`, in its own cell.

    Return [] if the lines start with none.
    """
    matches = [_NAME_PREFIX.fullmatch(line.cells[0]) for line in lines]
    is_named = all(matches[1:])
    if not is_named:
        matches = [_ID_PREFIX.fullmatch(line.cells[0]) for line in lines]
    found = [match for match in matches if match]
    identifiers = [match[1] for match in found]
    is_repeated = len(set(identifiers)) < len(found) and not is_named
    if len(found) <= max(len(lines) - 4, len(lines) / 2) or is_repeated:
        return []
    # A space may also separate items, as in `i1 i2`, unless commas do.
    has_commas = any(
        line.cells[1:] or _SEPARATOR.search(match[3])
        for line, match in zip(lines, matches, strict=True)
        if match
    )
    is_spaced = any(match[2] == " " for match in found)
    is_listed = all(match[2].strip() in ";|" for match in found) and not has_commas
    is_serial = is_named or get_serial_prefix(identifiers) is not None
    if not is_serial or is_listed or (is_spaced and not has_commas):
        return []
    return [
        Line(line.number, [match[1], match[3], *line.cells[1:]]) if match else line
        for line, match in zip(lines, matches, strict=True)
    ]


def restore_comma_lists(lines: list[Line]) -> list[Line]:
    """Return `lines`, which were split at spaces, split at commas if those separate the items.

    Ragged lists such as `ice cream,tea` look like aligned columns if each has as many spaces.
    """
    texts = [" ".join(line.cells) for line in lines]
    is_spaced = all(
        text.count(" ") < len(line.cells) for text, line in zip(texts, lines, strict=True)
    )
    has_commas = 2 * sum("," in text for text in texts) > len(lines)
    if (
        not (is_spaced and has_commas)
        or get_serial_prefix(line.cells[0] for line in lines[1:]) is not None
    ):
        return lines
    return [
        Line(line.number, [cell.strip() for cell in text.split(",")])
        for line, text in zip(lines, texts, strict=True)
    ]


def list_words(cells: Iterable[str]) -> list[str]:
    return re.findall(r"[^\s,;|{}\[\]()'\"]+", " ".join(cells))


def get_shape(word: str) -> str:
    """Return the kinds of characters in `word`: "w" for milk, "c0" for i12, and "W" for Milk."""
    if word[1:].isalpha() and word.istitle():
        return "W"
    for pattern, symbol in ((r"\d+", "0"), (r"[^\W\d]{2,}", "w"), (r"[^\W\dw]", "c")):
        word = re.sub(pattern, symbol, word)
    return word


def strip_brackets(text: str) -> str:
    """Return `text` without the brackets and quotes of a list: `['a'`, `b}` or `(a, b)`."""
    text = text.strip()
    opening, closing = text[:1], text[-1:]
    if opening in "{[(⟨" and (
        closing == _BRACKETS.get(opening) or opening != "(" or ")" not in text
    ):
        text = text[1:].removesuffix(_BRACKETS.get(opening, "")).strip()
    for left in "{[(⟨":
        if text.endswith(_BRACKETS[left]) and left not in text:
            text = text[:-1].strip()
    is_quoted = text[1:] and text[0] == text[-1] in "'\"" and text[0] not in text[1:-1]
    return text[1:-1].strip() if is_quoted else text


def are_lists(cells: Sequence[str]) -> bool:
    """Return whether `cells` are lists of items, and not items whose names have several words."""
    distinct_cells = set(cells)
    if 3 * sum(bool(_SEPARATOR.search(cell)) for cell in distinct_cells) > len(distinct_cells):
        return True
    words = [word for cell in distinct_cells for word in cell.split()]
    is_coded = all(len(word) == 1 or _SERIAL.fullmatch(word) for word in words)
    is_numbered = len({cell.split()[0] for cell in distinct_cells if cell}) == 1  # Item 1, Item 2
    return is_coded and len(words) > len(distinct_cells) and not is_numbered


def split_items(rows: Sequence[Sequence[str]]) -> tuple[list[list[str]], str]:
    """Return the items in the cells of `rows`, and their separator: "cell", "mark", "space" or
    "none", as in `ABC`."""
    strip = cache(strip_brackets)
    if any(len(row) > 1 for row in rows):
        separator = "cell"
        parts: Iterable[Iterable[str]] = rows
    else:
        cells = [strip("".join(row)) for row in rows]
        if any(map(_SEPARATOR.search, cells)):
            separator, parts = "mark", map(_SEPARATOR.split, cells)
        elif mark := _find_uncommon_separator(set(cells)):
            separator, parts = "mark", (cell.split(mark) for cell in cells)
        elif pattern := _find_joined_pattern(set(cells) - _MISSING_ITEMS):
            separator, parts = "none", map(re.compile(pattern).findall, cells)
        else:
            separator, parts = "space", map(str.split, cells)
    items = [[item for item in map(strip, row) if item not in _MISSING_ITEMS] for row in parts]
    return _split_spaced_codes(items), separator


def _find_uncommon_separator(cells: set[str]) -> str | None:
    """Return the mark, as in `A-B` or `tea + jam`, whose parts recur in several of `cells`."""
    for mark in _UNCOMMON_SEPARATORS:
        if 2 * sum(mark in cell for cell in cells) >= len(cells):
            parts = Counter(part.strip() for cell in cells for part in set(cell.split(mark)))
            has_spaces = any(" " in part for part in parts) and mark == mark.strip()
            if not has_spaces and 2 * sum(count > 1 for count in parts.values()) >= len(parts):
                return mark
    return None


def _split_spaced_codes(rows: list[list[str]]) -> list[list[str]]:
    """Split each item such as `a b`, `a;b` or `tea and jam` whose parts are items in `rows`.

    Such an item is a list with a forgotten or different separator, or with a full stop.
    """
    items = set(chain.from_iterable(rows))
    parts_by_item = {}
    for item in items:
        words = list(filter(None, re.split(r"[,; ]|\.$", item)))
        is_coded = all(len(word) == 1 or _SERIAL.fullmatch(word) for word in words)
        if is_coded or " " not in item:
            parts = words
        else:
            parts = list(filter(None, re.split(r"(?:^| )(?:and|và) |\.$", item)))
        is_known = not items.isdisjoint(parts) if is_coded else items.issuperset(parts)
        if parts != [item] and is_known:
            parts_by_item[item] = parts
    if not parts_by_item:
        return rows
    return [[part for item in row for part in parts_by_item.get(item, [item])] for row in rows]


def _find_joined_pattern(cells: set[str]) -> str | None:
    """Return the pattern of one item if `cells` join items with no separator: ACD or I1I3."""
    if all(re.fullmatch(r"(?:[A-Za-z]\d+)+", cell) for cell in cells):
        return r"[A-Za-z]\d+" if any(re.search(r"\d\D", cell) for cell in cells) else None
    letters = "".join(cells)
    if not (letters.isascii() and letters.isalpha()) or len(letters) == len(cells):
        return None
    has_nonword = any(
        cell[1:] and (not re.search("[aeiouy]", cell) or list(cell) == sorted(cell))
        for cell in cells
    )
    is_distinct = 4 * sum(len(set(cell)) < len(cell) for cell in cells) < len(cells)
    is_coded = letters.isupper() or (letters.islower() and has_nonword)
    return "[A-Za-z]" if is_distinct and is_coded else None

"""Label columns: those that identify the rows and are not attributes."""

import re
from collections.abc import Callable
from itertools import pairwise

from tracer.errors import Alternative, TracerError, strip_accents
from tracer.normalization import match_name, normalize_text
from tracer.table.inference.header_words import (
    contains_any_phrase,
    is_code_header,
    is_quantity_header,
    list_spellings,
    split_header,
)
from tracer.table.inference.numbers import ParsedCells, parse_measurement
from tracer.table.model import Column
from tracer.table.options import TableRequirements

_LABEL_HEADERS = (
    "#, stt, số tt, số thứ tự, id, rid, tid, tên, họ tên, họ và tên, name, full name, mssv, masv, "
    "mã sv, mã số, mã kh, mã nv, mã sinh viên, mã khách hàng, mã nhân viên, unnamed 0, "
    "sbd, số báo danh"
)
# TT may stand for "thời tiết" as well as "thứ tự", so these count only if the cells agree.
_SERIAL_HEADERS = (
    "tt, no, nr, row, record, instance, example, mã, thứ tự, đối tượng, index, idx, obs, "
    "observation, case, sample, mẫu, object, point, item, s no, sl no, sr no, sno, serial, dòng, "
    "quan sát, data point, roll, số, number"
)
_ENTITY_WORDS = (
    "tên, người, khách, sinh viên, học sinh, học viên, nhân viên, ứng viên, thí sinh, bệnh nhân, "
    "sản phẩm, công ty, động vật, con vật, loài, tỉnh, thành phố, quốc gia, phim, hồ sơ, "
    "văn bản, giao dịch, name, names, person, customer, client, student, employee, applicant, "
    "tuple, candidate, patient, user, player, subject, product, company, animal, species, city, "
    "country, movie, film, title, document, transaction, email, sv, hs, hộ, hộ gia đình, cửa hàng, "
    "khách hàng, căn hộ, house, household, store"
)
_NUMBER_SUFFIX = r" (?:số|so|no|number)$"
_COORDINATE_HEADER = r"\w|\D*\d+|.* \w|values?|giá trị"
_DAY_WORDS = "day, date, ngày"
_GIVEN_NAMES = (
    "an, anh, binh, chau, chi, cuong, dung, duc, giang, ha, hai, hanh, hoa, huong, hung, khanh, "
    "lan, linh, long, mai, minh, nam, nga, ngoc, phuc, quan, son, thao, trang, tuan, van, yen, "
    "alex, alice, ann, anna, annie, ben, bob, carol, charlie, dana, dave, david, emily, emma, "
    "eve, frank, james, jane, john, kate, katie, mary, mike, paul, pete, peter, sarah, tom"
)
_MIN_DISTINCT_TEXT_ROWS = 5
_MAX_AMBIGUOUS_ROWS = 12
"""Above this row count (12, as for months), a column of distinct texts is always a label."""

InstanceCellGetter = Callable[[str], list[str] | None]
"""Maps a column name to its cells in the instances to classify; None without instances."""


def has_label_header(column: Column) -> bool:
    """Return whether the name of `column` marks it as a label, such as ID or Họ tên.

    An ambiguous name, such as TT, counts only if the cells are mostly distinct and any numbers in
    them are consecutive.
    """
    name = column.name
    header = split_header(name)
    if header in list_spellings(_LABEL_HEADERS) or contains_any_phrase(name, "họ tên, họ và tên"):
        return True
    is_distinct = len(column.values) == len(column.codes) > 0
    is_id = header.endswith(" id") or (is_distinct and _is_identifier_header(header))
    is_numbered_entity = (
        is_distinct and header in list_spellings(_ENTITY_WORDS) and column.values[0].isdecimal()
    )
    if not (is_id or is_numbered_entity or header in list_spellings(_SERIAL_HEADERS)) or (
        5 * len(column.values) <= 4 * max(len(column.codes), 3)
    ):
        return False
    numbers = [
        normalize_text(cell).rstrip(".") for cell in column.values if parse_measurement(cell)
    ]
    return all(map(str.isdecimal, numbers)) and (
        is_id or all(int(second) == int(first) + 1 for first, second in pairwise(numbers))
    )


def _is_identifier_header(header: str) -> bool:
    """Return whether `header` is the name of an identifier: `mã hồ sơ` or `customer no`."""
    if re.match(r"mã\b(?! lực)", header):  # Mã lực is horsepower.
        return True
    noun, suffix_count = re.subn(_NUMBER_SUFFIX, "", header)
    return bool(suffix_count) and noun in list_spellings(f"{_ENTITY_WORDS}, {_SERIAL_HEADERS}")


def is_row_counter(column: Column, start: int = 1) -> bool:
    """Return whether the cells of `column` are the consecutive integers from `start`."""
    if len(column.values) < max(len(column.codes), 3):
        return False
    cells = (cell.strip().rstrip(".").lstrip("0") or "0" for cell in column.values)
    return all(cell == str(number) for number, cell in enumerate(cells, start))


def detect_label(
    column: Column,
    parsed_cells: ParsedCells,
    is_counter: bool,
    requirements: TableRequirements,
    get_instance_cells: InstanceCellGetter,
) -> bool | None:
    """Return whether `column` is a label, or None if both readings are plausible.

    `is_counter` says that it is the first column and counts 1…n.
    """
    row_count = len(column.codes)
    if has_label_header(column):
        return True if 2 * len(column.values) > row_count else None
    if is_counter:
        return _detect_counter_label(column, requirements, get_instance_cells)
    if 2 * parsed_cells.count > row_count:
        return False
    if len(column.values) < row_count:  # Two people may share a name.
        is_nearly_distinct = 5 * len(column.values) >= 4 * row_count
        return (
            is_nearly_distinct
            and _has_person_names(column)
            and contains_any_phrase(column.name, _ENTITY_WORDS)
        )
    if not (requirements.has_target or parsed_cells.count) and requirements.numbers == "always":
        return True  # Such an algorithm computes nothing from a column of text.
    if row_count < _MIN_DISTINCT_TEXT_ROWS:
        is_named = contains_any_phrase(column.name, f"{_ENTITY_WORDS}, {_DAY_WORDS}, điểm, u")
        return row_count > 2 and is_named and (_is_serial(column) or _has_person_names(column))
    if (
        row_count > _MAX_AMBIGUOUS_ROWS
        or requirements.only_numbers
        or _is_serial(column)
        or (contains_any_phrase(column.name, _ENTITY_WORDS) and not is_code_header(column.name))
        or _has_person_names(column)
    ):
        return True
    if (cells := get_instance_cells(column.name)) is not None:
        return not any(match_name(cell, column.values) for cell in cells)
    return contains_any_phrase(column.name, _DAY_WORDS) or None


def _detect_counter_label(
    column: Column, requirements: TableRequirements, get_instance_cells: InstanceCellGetter
) -> bool | None:
    """Return whether a first `column` that counts 1…n is a label, or None if it is ambiguous."""
    name, row_count = column.name, len(column.codes)
    header = split_header(name)
    if is_quantity_header(name) and header != "điểm":  # Điểm is a point as well as a score.
        return False
    if (
        header in list_spellings(_ENTITY_WORDS)
        or header.endswith((" number", " no"))
        or name == "i"
    ):
        return True
    is_entity = contains_any_phrase(name, _ENTITY_WORDS)
    if is_entity and requirements.counter_is_label:
        return True
    is_ambiguous = is_entity or header == "điểm"  # Customer visits may be a count.
    if requirements.distance_matrix != "undetected":  # The counter would enter every distance.
        is_ambiguous |= not re.fullmatch(_COORDINATE_HEADER, header)
    is_day = contains_any_phrase(name, _DAY_WORDS)
    if is_day and not (requirements.numeric_target and requirements.only_numbers):
        return True
    if not (is_day or is_ambiguous or requirements.counter_is_label):
        return False
    cells = get_instance_cells(name)
    continuation = [str(row_count + offset) for offset, _ in enumerate(cells or (), 1)]
    if cells is not None and (is_day or not cells or cells != continuation):
        return not cells
    if is_day or is_ambiguous:  # In a regression, the day may well be the trend.
        return None
    return row_count > _MAX_AMBIGUOUS_ROWS or name.casefold() in ("n", "i") or None


def _is_serial(column: Column) -> bool:
    """Return whether the cells of `column` run D1, D2, … or A, B, …, or are all dates."""
    cells = list(map(normalize_text, column.values))
    return (
        all(re.fullmatch(r"\d{1,4}([-/.])\d\d?\1\d{1,4}(?: [\d:]+)?", cell) for cell in cells)
        or len({re.sub(r"\d+$", "0", cell) for cell in cells}) == 1
        or all(
            first[:-1] == second[:-1] and ord(second[-1]) == ord(first[-1]) + 1
            for first, second in pairwise(cells)
        )
    )


def _has_person_names(column: Column) -> bool:
    """Return whether most cells of `column` are people's names, or are sentences."""
    given_names = list_spellings(_GIVEN_NAMES)
    name_count = sum(
        len(words) > 3
        or (len(words) > 1 and all(map(str.istitle, words)))
        or strip_accents(words[-1]) in given_names
        for words in map(str.split, column.values)
    )
    return 2 * name_count > len(column.values)


def build_label_error(path: str, name: str) -> TracerError:
    """Return the error that asks whether the column `name` is an attribute or a label."""
    alternatives = (
        Alternative("table.as_attribute", "keep", name),
        Alternative("table.as_label", "ignore", name),
    )
    return TracerError("table.ambiguous_label", path=path, column=name, alternatives=alternatives)

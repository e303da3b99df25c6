"""Reading back what a teacher typed into a grade sheet, so that marking again loses none of it.

A hidden sheet records each row as it was written. A cell that differs from its record is an edit.
"""

import hashlib
import io
import re
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Decimal

import msgspec
from msgspec import Struct, json
lazy from python_calamine import CalamineWorkbook

from tracer import files
from tracer.classroom.class_marker import parse_manual_points
from tracer.classroom.grade_sheet import ColumnKind, build_row, list_columns
from tracer.classroom.results import StudentResult
from tracer.classroom.student_report import ResultFormatter
from tracer.errors import TracerError
from tracer.readers.submissions import MAX_FILE_BYTES
from tracer.readers.workbook.metadata import format_column_name

RECORD_SHEET, KEY_HEADING = "tracer-record", "tracer-key"
_SHEET_COUNT = 3
_MAX_RECORDED_LENGTH = 200
_COMPUTED_KINDS = ("question", "score_max", "status")
_CONSTANT_CELL = re.compile(r'<c r="([A-Z]+\d+)"[^<>]*>\s*<v>')


class _Layout(Struct):
    headings: list[str]
    kinds: list[ColumnKind]
    part_ids: list[str]
    """For each column; empty unless it is a part."""
    scale: float


class _RowRecord(Struct):
    key: str
    cells: list[str | float]
    open_part_ids: list[str]
    """The parts given by hand, and the provisional ones. A constant there is the teacher's."""


def compute_row_key(result: StudentResult) -> str:
    """Return a key that changes with the student, their files, the tables or the points."""
    assessment = result.assessment
    identity = (
        result.id,
        sorted(paper.content.digest for paper in result.submission.papers),
        [(part.id, float(part.points), part.spec.algorithm) for part in assessment.parts],
        (assessment.personal_variants.get(result.id) or assessment.manifest.variants[0]).tables,
    )
    return hashlib.sha256(ascii(identity).encode()).hexdigest()[:20]


def build_record(results: Sequence[StudentResult], formatter: ResultFormatter) -> Iterator[str]:
    """Yield the rows of the hidden sheet: the layout, then a record for each of `results`."""
    assessment = results[0].assessment
    columns = list_columns(assessment, formatter)
    layout = _Layout(
        [column.heading for column in columns],
        [column.kind for column in columns],
        [column.parts[0].id if column.kind == "part" else "" for column in columns],
        float(assessment.out_of / (assessment.points or 1)),
    )
    yield json.encode(layout).decode()
    for result in results:
        cells = list(map(_normalize_cell, build_row(result, columns, formatter)))
        open_ids = [part.part.id for part in result.parts if part.is_manual or part.is_provisional]
        record = _RowRecord(compute_row_key(result), cells, open_ids)
        yield json.encode(record).decode()


def is_grade_sheet(content: bytes) -> bool:
    with (
        suppress(Exception),  # zipfile has a different exception for each kind of corruption.
        zipfile.ZipFile(io.BytesIO(content)) as package,
        package.open("xl/workbook.xml") as file,
    ):
        return f'name="{RECORD_SHEET}"'.encode() in file.read(100_000)
    return False


def restore_manual_points(path: str, results: Sequence[StudentResult]) -> None:
    """Add the points typed into the workbook at `path` to the `manual_points` of `results`.

    Raise `TracerError` if replacing the workbook would lose anything else.
    """
    content = files.read_bytes(path, MAX_FILE_BYTES)
    layout, records, rows = _read_workbook(path, content)
    constant_cells = _find_constant_cells(content)
    results_by_key = {compute_row_key(result): result for result in results}
    for row_number, row in enumerate(rows, 2):
        *cells, key = row
        if not (record := records.get(str(key))):
            if any(cell != "" for cell in (cells[0], *cells[2:])):  # Column B has the legend.
                raise TracerError("classroom.edited_sheet", path=path, row=row_number)
            continue
        if _has_other_edits(layout, record, cells):
            raise TracerError("classroom.edited_sheet", path=path, row=row_number)
        edits = {
            part_id: cell
            for index, (part_id, cell) in enumerate(zip(layout.part_ids, cells, strict=True))
            if part_id
            and cell != ""
            and (
                cell != record.cells[index]
                or (
                    part_id in record.open_part_ids
                    and f"{format_column_name(index)}{row_number}" in constant_cells
                )
            )
        }
        if not edits:
            continue
        if not (result := results_by_key.get(record.key)):
            raise TracerError("classroom.stale_sheet", path=path, row=row_number)
        try:
            points = parse_manual_points(result.assessment, edits)
        except TracerError as error:
            raise TracerError(
                "classroom.sheet_row", path=path, row=row_number, error=error
            ) from None
        result.manual_points = {**points, **result.manual_points}


def _find_constant_cells(content: bytes) -> set[str]:
    """Return the references of the cells without a formula in the first sheet of `content`."""
    with (
        zipfile.ZipFile(io.BytesIO(content)) as package,
        package.open("xl/worksheets/sheet1.xml") as file,
    ):
        return set(_CONSTANT_CELL.findall(file.read(MAX_FILE_BYTES).decode(errors="replace")))


def _read_workbook(
    path: str, content: bytes
) -> tuple[_Layout, dict[str, _RowRecord], list[list[str | float]]]:
    """Return the layout, the records by key and the current rows of the grade sheet `content`."""
    if not is_grade_sheet(content):
        raise TracerError("classroom.foreign_workbook", path=path)
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
    try:
        first, *others = (
            row[0]
            for row in workbook.get_sheet_by_name(RECORD_SHEET, load_merged_cells=False).to_python()
        )
        layout = json.decode(str(first), type=_Layout)
        records = [json.decode(str(text), type=_RowRecord) for text in others]
    except msgspec.MsgspecError, ValueError:
        raise TracerError("classroom.foreign_workbook", path=path) from None
    rows = [
        list(map(_normalize_cell, row))
        for row in workbook.get_sheet_by_index(0, load_merged_cells=False).to_python()
    ]
    if len(workbook.sheet_names) > _SHEET_COUNT or rows[:1] != [[*layout.headings, KEY_HEADING]]:
        raise TracerError("classroom.edited_sheet", path=path, row=1)
    return layout, {record.key: record for record in records}, rows[1:]


def _has_other_edits(layout: _Layout, record: _RowRecord, cells: list[str | float]) -> bool:
    """Return whether `cells` differ from `record` in their text, or in a total typed over."""
    total = layout.scale * sum(
        cell
        for kind, cell in zip(layout.kinds, cells, strict=True)
        if kind == "part" and isinstance(cell, float)
    )
    for kind, cell, original in zip(layout.kinds, cells, record.cells, strict=True):
        if kind == "part" or kind in _COMPUTED_KINDS or cell == original:
            continue
        if kind != "score" or not (
            cell == "" or (isinstance(cell, float) and abs(cell - total) < 0.011)
        ):
            return True
    return False


def _normalize_cell(cell: object) -> str | float:
    if isinstance(cell, int | float | Decimal):
        return round(float(cell), 6)
    text = "".join(filter(str.isprintable, str(cell or "")))
    return text if len(text) <= _MAX_RECORDED_LENGTH else hashlib.sha256(text.encode()).hexdigest()

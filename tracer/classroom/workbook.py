"""The grade sheet as an Excel workbook, with formulas and cells for points given by hand."""

import io
from collections.abc import Sequence
from datetime import datetime
from textwrap import wrap

from xlsxwriter import Workbook
from xlsxwriter.utility import xl_rowcol_to_cell

from tracer.classroom import workbook_edits
from tracer.classroom.class_report import find_common_mistakes
from tracer.classroom.grade_sheet import Column, build_row, list_columns
from tracer.classroom.results import PartResult, StudentResult
from tracer.classroom.student_report import ResultFormatter

_COLUMN_WIDTHS = {"number": 13, "name": 26, "status": 16, "remark": 70, "paper": 40}
_SCORE_WIDTH, _LINE_HEIGHT, _MAX_LINE_COUNT = 10.5, 15, 8
_BORDER = {"border": 1, "border_color": "#BFBFBF", "valign": "top"}
_NUMBER = _BORDER | {"num_format": "0.00"}
_STYLES = {
    "heading": _BORDER
    | {"bold": True, "bg_color": "#DDE5F0", "text_wrap": True, "align": "center"},
    "text": _BORDER | {"num_format": "@"},
    "wrapped": _BORDER | {"text_wrap": True},
    "plain": _BORDER,
    "status": _BORDER | {"align": "center"},
    "number": _NUMBER,
    "total": _NUMBER | {"bold": True},
    "manual": _NUMBER | {"bg_color": "#FFF2A8"},
    "provisional": _NUMBER | {"bg_color": "#FAD0B0", "italic": True},
}


def render_workbook(results: Sequence[StudentResult], formatter: ResultFormatter) -> bytes:
    output = io.BytesIO()
    with Workbook(output, {"in_memory": True}) as workbook:
        workbook.set_properties({"created": datetime(2000, 1, 1)})  # Equal input, equal bytes.
        _WorkbookWriter(workbook, results, formatter).write_sheets()
    return output.getvalue()


class _WorkbookWriter:
    def __init__(
        self, workbook: Workbook, results: Sequence[StudentResult], formatter: ResultFormatter
    ) -> None:
        self._workbook, self._results, self._formatter = workbook, results, formatter
        self._assessment = results[0].assessment
        self._translate = formatter.translator.format_plain
        self._styles = {name: workbook.add_format(style) for name, style in _STYLES.items()}
        self._columns = list_columns(self._assessment, formatter)
        self._sheet = workbook.add_worksheet(self._translate("classroom.marks_sheet"))

    def write_sheets(self) -> None:
        sheet, columns, last_row = self._sheet, self._columns, len(self._results)
        for index, column in enumerate(columns):
            sheet.set_column(index, index, _COLUMN_WIDTHS.get(column.kind, _SCORE_WIDTH))
            sheet.write_string(0, index, column.heading, self._styles["heading"])
            if column.kind == "part":
                limit = column.parts[0].spec.points
                rule = {
                    "validate": "decimal",
                    "criteria": "between",
                    "minimum": 0,
                    "maximum": limit,
                }
                sheet.data_validation(1, index, last_row, index, rule)
        # A hidden column identifies each row, however the teacher sorts them.
        sheet.set_column(len(columns), len(columns), options={"hidden": True})
        sheet.write_string(0, len(columns), workbook_edits.KEY_HEADING)
        for row, result in enumerate(self._results, 1):
            self._write_student(row, result)
            sheet.write_string(row, len(columns), workbook_edits.compute_row_key(result))
        for row, style in enumerate(("manual", "provisional"), last_row + 2):
            sheet.write_blank(row, 0, None, self._styles[style])
            sheet.write_string(row, 1, self._translate(f"classroom.{style}_legend"))
        sheet.set_row(0, 46)
        sheet.freeze_panes(1, 2)
        sheet.autofilter(0, 0, last_row, len(columns))
        sheet.ignore_errors({"number_stored_as_text": f"A2:C{last_row + 1}"})
        sheet.print_area(0, 0, last_row + 3, len(columns) - 2)
        sheet.repeat_rows(0)
        self._write_mistakes()
        for visible_sheet in self._workbook.worksheets():
            visible_sheet.set_landscape()
            visible_sheet.set_paper(9)  # A4
            visible_sheet.fit_to_pages(1, 0)
        record = self._workbook.add_worksheet(workbook_edits.RECORD_SHEET)
        record.very_hidden()
        for row, text in enumerate(workbook_edits.build_record(self._results, self._formatter)):
            record.write_string(row, 0, text)

    def _write_student(self, row: int, result: StudentResult) -> None:
        sheet, styles = self._sheet, self._styles
        parts = {part.part.id: part for part in result.parts}
        cells = build_row(result, self._columns, self._formatter)
        for index, (column, cell) in enumerate(zip(self._columns, cells, strict=True)):
            value = cell if isinstance(cell, str) else "" if cell is None else float(cell)
            if formula := self._build_formula(row, column, result, parts):
                style = {"score": "total", "status": "status"}.get(column.kind, "number")
                sheet.write_formula(row, index, formula, styles[style], value)
            elif column.kind == "part":
                part = parts[column.parts[0].id]
                style = "provisional" if part.is_provisional else "number"
                is_by_hand = part.is_manual or (part.score is None and result.paths)
                if value == "":
                    sheet.write_blank(row, index, None, styles["manual" if is_by_hand else style])
                elif part.is_provisional:
                    sheet.write_formula(row, index, f"={part.score}", styles[style], value)
                else:
                    sheet.write_number(row, index, value, styles["manual" if is_by_hand else style])
            else:
                style = "wrapped" if column.kind == "remark" else "text"
                sheet.write_string(row, index, str(value), styles[style])
                if column.kind == "remark" and value:  # LibreOffice doesn't fit a row on loading.
                    line_count = len(wrap(str(value), _COLUMN_WIDTHS["remark"]))
                    sheet.set_row(row, _LINE_HEIGHT * min(line_count, _MAX_LINE_COUNT))

    def _build_formula(
        self, row: int, column: Column, result: StudentResult, parts: dict[str, PartResult]
    ) -> str | None:
        """Return the formula of `column` in `row`, or None if the cell is a constant."""
        references = {
            other.parts[0].id: xl_rowcol_to_cell(row, index)
            for index, other in enumerate(self._columns)
            if other.kind == "part"
        }
        cells = ",".join(references[part.id] for part in column.parts or self._assessment.parts)
        out_of, points = self._assessment.out_of, self._assessment.points
        scale = "" if out_of == points else f"*{float(out_of):g}/{float(points):g}"
        # A provisional cell is a formula, so that typing even the same points settles it.
        unsettled = {
            f"AND(_xlfn.ISFORMULA({reference}),{reference}={part.score})": part.score_max
            - (part.score or 0)
            for part_id, reference in references.items()
            if (part := parts[part_id]).is_provisional
        }
        if column.kind == "question":
            return f'=IF(COUNT({cells})=0,"",SUM({cells}))'
        if column.kind == "score":
            return f'=IF(COUNT({cells})=0,"",ROUND(SUM({cells}){scale},2))'
        if column.kind == "score_max":
            terms = [
                f"SUM({cells})",
                *(f"IF({test},{gap},0)" for test, gap in unsettled.items()),
                *(
                    f"IF(COUNT({references[part_id]})=0,{part.part.points},0)"
                    for part_id, part in parts.items()
                    if part.score is None or part.is_manual
                ),
            ]
            return f'=IF(COUNT({cells})=0,"",ROUND(({"+".join(terms)}){scale},2))'
        if column.kind != "status":
            return None
        final, provisional, manual = (
            _quote_text(self._translate(f"marking.status_{status}"))
            for status in ("final", "provisional", "manual")
        )
        empty = (
            _quote_text(self._formatter.format_status(result)) if result.score is None else manual
        )
        complete = f"IF(OR({','.join(unsettled)}),{provisional},{final})" if unsettled else final
        return f"=IF(COUNT({cells})=0,{empty},IF(COUNT({cells})<{len(parts)},{manual},{complete}))"

    def _write_mistakes(self) -> None:
        sheet = self._workbook.add_worksheet(self._translate("classroom.mistakes_sheet"))
        for index, (key, width) in enumerate((("papers", 10), ("mistake", 70), ("example", 60))):
            sheet.set_column(index, index, width)
            heading = self._translate(f"marking.heading_{key}")
            sheet.write_string(0, index, heading, self._styles["heading"])
        for row, item in enumerate(find_common_mistakes(self._results, self._formatter), 1):
            sheet.write_number(row, 0, item.papers, self._styles["plain"])
            sheet.write_string(row, 1, item.mistake, self._styles["wrapped"])
            sheet.write_string(row, 2, item.example, self._styles["wrapped"])
            line_count = max(len(wrap(text, 60)) for text in (item.mistake, item.example))
            sheet.set_row(row, _LINE_HEIGHT * min(line_count, _MAX_LINE_COUNT))


def _quote_text(text: str) -> str:
    """Return `text` as a string literal of a formula."""
    return '"' + text.replace('"', '""') + '"'

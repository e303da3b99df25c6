"""The grade sheet and the feedback files."""

import csv
import io
import subprocess
import zipfile
from pathlib import Path

import openpyxl
import pytest

import tracer
from tests.classroom.support import PHOTO, ROSTER, build_zip, check_exam, get_answers, get_paper
from tests.helpers.support import require_executable

CONTENTS = {
    "An Trần Thị_71_assignsubmission_file/01.txt": get_paper(0) + "\nQuestion 1\nZq = 0.123",
    "Le Van Binh_72_assignsubmission_file/bai.jpg": PHOTO,
    "=1+1_73_assignsubmission_file/de 02.txt": get_answers(1)[0] + "Entropy(S) = 1.5",
}


def save_sheet(contents=CONTENTS, **arguments):
    return check_exam(contents, students=ROSTER, report="marks.xlsx", **arguments)


def edit_sheet(**cells):
    workbook = openpyxl.load_workbook("marks.xlsx")
    for reference, value in cells.items():
        workbook.active[reference] = value
    workbook.save("marks.xlsx")


def test_workbook_has_numbers_formulas_and_text():
    save_sheet()
    workbook = openpyxl.load_workbook("marks.xlsx")
    sheet = workbook["Marks"]
    values = openpyxl.load_workbook("marks.xlsx", data_only=True)["Marks"]
    assert [cell.value for cell in sheet[1]][:9] == [
        *("Student number", "Name", "Variant", "Question 1a (3)", "Question 1b (2)"),
        *("Question 1c (1)", "Question 1 (6)", "Question 2 (4)", "Score"),
    ]
    assert [cell.value for cell in values[2]][:6] == ["2012001", "Trần Thị An", "01", 3, 2, None]
    assert sheet["I2"].value == '=IF(COUNT(D2,E2,F2,H2)=0,"",ROUND(SUM(D2,E2,F2,H2),2))'
    assert (sheet["B5"].value, sheet["B5"].data_type) == ("=1+1", "s")
    assert len({sheet[reference].fill.fgColor.rgb for reference in ("D2", "F2", "H2")}) == 3
    assert workbook["Commonest mistakes"]["C2"].value == "Entropy(S) = 1.5"


def test_libreoffice_recomputes_the_totals(tmp_path):
    save_sheet()
    edit_sheet(F2=0.5, D3=1, E3=1.25, F3=1, H3=4)
    command = [require_executable("soffice"), f"-env:UserInstallation={tmp_path.as_uri()}/profile"]
    subprocess.run(
        [*command, "--headless", "--convert-to", "csv", "marks.xlsx"],
        check=True,
        capture_output=True,
    )
    rows = list(csv.reader(Path("marks.csv").read_text("latin-1").splitlines()))
    assert [(row[8] and float(row[8]), row[10]) for row in rows[1:4]] == [
        (9.5, "provisional"),
        (7.25, "final"),
        ("", "No paper"),
    ]


def test_typed_points_survive_marking_again_and_reach_the_feedback():
    save_sheet()
    edit_sheet(F2=0.5, D2=2.5)
    for _ in range(2):
        report = save_sheet(feedback="feedback", feedback_format="text")
        assert report.students[0].score == 2.5 + 2 + 0.5 + 4
    (path,) = Path("feedback").glob("*_71_*")
    assert "Question 1a: 2.5 out of 3" in path.read_text("utf-8")


def test_typing_the_same_points_settles_a_provisional_part():
    contents = {"2012001.txt": f"Version: 01\n{get_paper(0)}\nQuestion 1\nZq = 0.123"}
    save_sheet(contents)
    assert save_sheet(contents).students[0].parts[0].is_provisional
    edit_sheet(F2=1)
    assert save_sheet(contents).students[0].grade_status == "provisional"
    edit_sheet(D2=3, E2=2, H2=4)
    for _ in range(2):
        assert save_sheet(contents).students[0].grade_status == "final"


@pytest.mark.parametrize(
    ("cells", "arguments"),
    [
        ({"I2": 8}, {}),
        ({"L3": "seen"}, {}),
        ({"P1": "Bonus"}, {}),
        ({"F2": 7}, {}),
        ({"F2": "half"}, {}),
        ({"F2": 0.5}, {"points": "5, 5"}),
        ({"F2": 0.5}, {"contents": {"2012001.jpg": PHOTO * 2}}),
    ],
)
def test_workbook_with_changes_that_would_be_lost_is_kept(cells, arguments):
    arguments = {"contents": {"2012001.jpg": PHOTO}} | arguments
    save_sheet({"2012001.jpg": PHOTO})
    edit_sheet(**cells)
    content = Path("marks.xlsx").read_bytes()
    with pytest.raises(tracer.TracerError, match=r"marks\.xlsx"):
        save_sheet(**arguments)
    assert Path("marks.xlsx").read_bytes() == content


def test_foreign_workbook_is_kept():
    openpyxl.Workbook().save("marks.xlsx")
    with pytest.raises(tracer.TracerError, match="isn't a grade sheet"):
        save_sheet()


def test_csv_follows_the_decimal_comma():
    report = check_exam(CONTENTS, points="1a=2,5", decimal_comma=True, students=ROSTER)
    rows = list(csv.reader(report.render("csv").decode("utf-8-sig").splitlines(), delimiter=";"))
    assert (rows[1][:4], rows[1][8]) == (["2012001", "Trần Thị An", "01", "2,5"], "8,5")
    assert rows[4][1] == "'=1+1"


def test_feedback_zip_has_the_names_that_moodle_imports():
    content = check_exam(CONTENTS, students=ROSTER).build_feedback_zip()
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        # Moodle splits a name at its first four underscores: name, id, plugin type and plugin.
        fields = [name.split("_", 4)[1:4] for name in archive.namelist()]
        assert fields == [[number, "assignsubmission", "file"] for number in ("71", "72", "73")]
        assert all(archive.read(name).startswith(b"%PDF") for name in archive.namelist())


def test_feedback_names_no_other_student():
    generated = tracer.generate("id3", "golf", students=ROSTER)
    generated.save("set", "text")
    papers = dict.fromkeys(["2012001.txt", "2012002.txt"], generated.variants[0].key)
    report = tracer.check_set("set", build_zip(papers))
    assert "Trần Thị An" in report.students[1].render()
    name, content = list(report.generate_feedback("text"))[1]
    assert name == "2012002-Le-Van-Binh.feedback.txt"
    assert not any(text in content.decode() for text in ("2012001", "Trần", "out of"))

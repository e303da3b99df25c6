"""From file names and headers to students."""

import pytest

from tracer.classroom.archives import ListedFile
from tracer.classroom.assessment import get_version_code
from tracer.classroom.file_names import find_version_codes
from tracer.classroom.student_index import StudentIndex
from tracer.classroom.submissions import group_files
from tracer.generation.assignment import assign_variants
from tracer.generation.roster import Student

NAMES = [
    "Trần Thị An",
    "Lê Văn An",
    "Lê Văn Anh",
    "Võ Hà",
    "Võ Hà",
    "Võ Hà Mi",
    "Đỗ Hùng",
    "Đỗ Hưng",
]
STUDENTS = {str(number): Student(str(number), name) for number, name in enumerate(NAMES, 2012001)}


def group_paths(contents, students=STUDENTS, question_count=2, codes=None, identities=None):
    contents = contents if isinstance(contents, dict) else dict.fromkeys(contents, "")
    files = [ListedFile(path, text.encode) for path, text in contents.items()]
    submissions = group_files(
        files, StudentIndex(students), codes or {}, question_count, identities or {}
    )
    return [submission for submission in submissions if submission.papers]


def list_owners(submission):
    ids = [submission.id] if submission.is_listed else submission.candidate_ids
    return [int(student_id) - 2012000 for student_id in ids]


@pytest.mark.parametrize(
    ("path", "expected_owners"),
    [
        ("An Trần Thị_71_assignsubmission_file/bai.docx", [1]),
        ("TRAN THI AN_71_assignsubmission_file_/2012002.docx", [1]),
        ("An Thi Tran_2012003_assignsubmission_onlinetext_onlinetext.html", [1]),
        ("2012005 Võ Hà_71_assignsubmission_file/bai.docx", [5]),
        ("Trần Thị An (K20)_71_assignsubmission_file/bai.docx", [1]),
        ("Hà Võ_71_assignsubmission_file/bai.docx", [4, 5]),
        ("Hà Võ_71_assignsubmission_file/2012004_bai.docx", [4]),
        ("Võ Hà Linh_71_assignsubmission_file/bai.docx", []),
        ("Participant_71_assignsubmission_file/2012002.docx", [2]),
        ("trầnthịan_2012002_88_bai.docx", [1]),
        ("anlevan_LATE_52_text.html", [2]),
        ("Homework 1/Lê Văn Anh - Homework 1.docx", [3]),
        ("LeVanAn_bt1.docx", [2]),
        ("LeVanAnCau1.docx", [2]),
        ("Võ Hà Mi.txt", [6]),
        ("Vo Ha.txt", [4, 5]),
        ("Đỗ Hưng.txt", [8]),
        ("Do Hung.txt", [7, 8]),
        ("Trần Thị Ân.txt", []),
        ("02012002/bai 01.docx", [2]),
        ("20120021.txt", []),
        ("2012001 va 2012002.txt", [1, 2]),
        ("2012002 Tran Thi An.txt", [1, 2]),
    ],
)
def test_file_matches_only_the_students_that_it_names(path, expected_owners):
    (submission,) = group_paths([path])
    assert list_owners(submission) == expected_owners
    assert submission.is_listed == (len(expected_owners) == 1)


@pytest.mark.parametrize(
    "header",
    [
        "Họ và tên: Võ Hà   MSSV: 2012005",
        "Name: Ha Vo\nStudent number: 2012005",
        "| Mã số sinh viên | 2012005 |\n|---|---|\n| Lớp | K20 |",
    ],
)
def test_header_identifies_a_file_with_no_name(header):
    assert list_owners(*group_paths({"bai lam.txt": header})) == [5]


def test_header_with_a_classmates_number_is_ambiguous():
    (submission,) = group_paths({"bai lam.txt": "Họ và tên: Lê Văn Anh\nMSSV: 2012002"})
    assert (submission.is_listed, list_owners(submission)) == (False, [2, 3])


def test_two_accounts_never_share_one_student():
    paths = [f"Trần Thị An_{number}_assignsubmission_file/a.txt" for number in (71, 72)]
    assert [submission.is_listed for submission in group_paths(paths)] == [False, False]
    listed, unlisted = group_paths(paths, identities={paths[1]: "2012001"})
    assert ([paper.path for paper in listed.papers], unlisted.id) == (paths[1:], paths[0])


def test_copied_file_stays_with_its_account():
    paths = [f"{name}_assignsubmission_file/2012001.txt" for name in ("Trần Thị An_71", "Bé Na_72")]
    assert [(item.is_listed, len(item.papers)) for item in group_paths(paths)] == [
        (True, 1),
        (False, 1),
    ]


@pytest.mark.parametrize(
    ("paths", "expected_sizes"),
    [
        (["An_Cau1.docx", "An_Cau2.docx", "Binh_Cau1.docx"], [2, 1]),
        (["Le An/Cau1.docx", "Le An/IMG_2041.jpg", "Vo Ha/1.jpg", "Vo Ha/2.jpg"], [2, 2]),
        (["2012001 bai.docx", "2012001_ve cay.png", "2012002.txt"], [2, 1]),
        (["2012001/a.txt", "2012001/b.txt", "2012002/a.txt"], [2, 1]),
        (["lop A/an.txt", "lop A/binh.txt", "lop B/an.txt"], [1, 1, 1]),
        (["paper1.txt", "paper2.txt", "IMG_2041.jpg", "IMG_2042.jpg"], [1, 1, 1, 1]),
        (["bai lam.docx", "bai lam (1).docx"], [1, 1]),
        (["bt_20270109_an.txt", "bt_20270109_binh.txt"], [1, 1]),
        (["KPDL2027001 an.txt", "HK2026 binh.txt"], [1, 1]),
        (["lean_5_61_a.txt", "lean_5_62_b.txt", "lean_6_63_a.txt"], [2, 1]),
    ],
)
def test_files_are_grouped_without_a_roster(paths, expected_sizes):
    assert [len(submission.papers) for submission in group_paths(paths, {})] == expected_sizes


def test_google_classroom_title_is_not_part_of_the_name():
    names = ["Lê An", "Võ Hà", "Đỗ Chi"]
    submissions = group_paths([f"Bài tập ID3/{name} - Bài tập ID3.docx" for name in names], {})
    assert [submission.student.name for submission in submissions] == names


def test_variant_number_tells_namesakes_apart():
    entries = assign_variants([Student("", name) for name in NAMES])
    students = {entry.name: entry.student for entry in entries}
    codes = {get_version_code(entry): entry.name for entry in entries}
    submissions = group_paths(["LeVanAn_01.docx", "Vo Ha 05.txt"], students, codes=codes)
    assert [submission.id for submission in submissions] == ["02-Le-Van-An", "05-Vo-Ha"]


@pytest.mark.parametrize(
    ("path", "expected_codes"),
    [
        ("07.txt", {"07"}),
        ("7.docx", {"07"}),
        ("Nguyễn Văn A - đề số 7.docx", {"07"}),
        ("bai01_an_12 (2).txt", {"12"}),
        ("HW02-2027-01-03-variant 9.txt", {"09"}),
        ("hw01_an.txt", set()),
        ("an_3.txt", set()),
        ("Cau01.docx", set()),
        ("2.jpg", set()),
    ],
)
def test_version_code_in_a_file_name(path, expected_codes):
    assert (
        find_version_codes(path)[0] & {f"{number:02}" for number in range(1, 13)} == expected_codes
    )

"""Unsafe, huge and damaged archives and files."""

import io
import json
import unicodedata
import zipfile
from pathlib import Path

import pytest

import tracer
from tests.classroom.support import build_exam, build_zip
from tracer import limits
from tracer.classroom import papers
from tracer.readers.sources import Upload

WORK = "Entropy(S) = 0.94"


def check_zip(contents):
    return tracer.check("id3", "golf", build_zip(contents))


@pytest.mark.parametrize("path", ["../a.txt", "an/../../a.txt", "..\\a.txt", "/a.txt", "C:/a.txt"])
def test_path_outside_the_archive_is_refused(path):
    with pytest.raises(tracer.TracerError, match="points outside"):
        check_zip({"an.txt": WORK, path: WORK})


def test_huge_archive_is_refused_before_any_member_is_read(monkeypatch):
    archive = build_zip({f"{index}.txt": bytes(10**6) for index in range(3)})
    monkeypatch.setattr(zipfile.ZipFile, "open", lambda *_: pytest.fail("A member was opened."))
    with (
        limits.within(limits.Limits(unpacked_bytes=2 * 10**6)),
        pytest.raises(tracer.TracerError, match="unpacks to 3 MB"),
    ):
        tracer.check("id3", "golf", archive)


def test_bad_files_do_not_stop_the_class(monkeypatch):
    read_submission = papers.read_submission
    monkeypatch.setattr(
        papers,
        "read_submission",
        lambda name, data: 1 / 0 if "e." in name else read_submission(name, data),
    )
    report = check_zip(
        {
            "a.docx": b"PK\3\4 truncated",
            "b.zip": build_zip({"../x.txt": WORK}).content,
            "c.zip": b"not a zip",
            "d.zip": build_zip({"work.txt": WORK}).content,
            "e.txt": WORK,
            "f..txt": WORK,
            "__MACOSX/._f.txt": b"\0",
        }
    )
    assert [bool(paper.score) for paper in report.papers] == [
        False,
        False,
        False,
        True,
        False,
        True,
    ]
    assert "points outside" in report.papers[1].data()["error"]


def test_misspelt_path_writes_no_report():
    with pytest.raises(tracer.TracerError, match="submisions"):
        tracer.check_set(build_exam(), "submisions", report="marks.csv")
    assert not Path("marks.csv").exists()


def test_macos_file_names_are_decoded():
    name = unicodedata.normalize("NFD", "Trần Thị An.txt").encode()
    placeholder = "x" * len(name)
    content = build_zip({placeholder: WORK}).content.replace(placeholder.encode(), name)
    report = tracer.check("id3", "golf", Upload("class.zip", content))
    assert report.papers[0].student.name == "Trần Thị An"


@pytest.mark.parametrize("option", ["validation", "classify", "wording"])
def test_zipped_set_may_not_name_a_file(option, tmp_path):
    with zipfile.ZipFile(io.BytesIO(build_exam().content)) as archive:
        data = json.loads(archive.read("exam/set.json"))
    data["questions"][0]["parts"][0]["options"] = {option: str(tmp_path / "other.csv")}
    with pytest.raises(tracer.TracerError, match=f"names a file in --{option}"):
        tracer.check_set(build_zip({"set.json": json.dumps(data)}), Upload("a.txt", b""))

"""Replacing a generated set: atomicity, the user's files, the class list and the manifest."""

import json
import os
import shutil
import signal
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest

import tracer
from tests.helpers.support import ROOT, run_cli
from tracer.generation import transaction

OLD_FILES = {"a": b"old a", "b": b"old b", "obsolete": b"old", "notes": b"mine"}
NEW_FILES = {"a": b"new a", "b": b"new b", "c": b"new c"}
CRASH_SCRIPT = f"""
import itertools, os, sys
from tracer.generation import transaction
calls, replace = itertools.count(1), os.replace
def replace_then_kill(*paths):
    replace(*paths)
    if next(calls) == int(sys.argv[1]):
        os.kill(os.getpid(), int(sys.argv[2]))
os.replace = replace_then_kill
if sys.argv[3:]:
    from tracer.cli.main import main
    sys.exit(main(sys.argv[3:]))
transaction.replace_files("set", {NEW_FILES!r}, ["obsolete"])
"""
GENERATE = ["generate", "bayes", "--like", "golf-en", "-o", "set", "--force", "--format", "text"]
posix_only = pytest.mark.skipif(os.name == "nt", reason="sends POSIX signals")


def read_directory(directory="set"):
    return {path.name: path.is_file() and path.read_bytes() for path in Path(directory).iterdir()}


def write_old_files():
    Path("set").mkdir()
    for name, content in OLD_FILES.items():
        Path("set", name).write_bytes(content)


def run_until_signal(rename_count, signal_number, *argv):
    arguments = [sys.executable, "-c", CRASH_SCRIPT, str(rename_count), str(signal_number), *argv]
    return subprocess.run(arguments, env={**os.environ, "PYTHONPATH": str(ROOT)}, check=False)


def generate_tables(*students, options=()):
    """Return the tables by variant name, after generating for `students`."""
    Path("class.txt").write_text("\n".join(students), encoding="utf-8")
    result = run_cli(*GENERATE, "--students", "class.txt", *options)
    assert result.status == 0, result.err
    return {path.stem: path.read_bytes() for path in Path("set").glob("*.csv")}


def downgrade_manifest():
    """Reduce set.json to the fields that version 0.2 wrote."""
    manifest = json.loads(Path("set/set.json").read_bytes())
    del manifest["removed"]
    for entry in manifest["variants"]:
        del entry["draw"], entry["tables"]
    Path("set/set.json").write_text(json.dumps(manifest))


@pytest.mark.parametrize("error", [KeyboardInterrupt(), PermissionError(13, "locked")])
@pytest.mark.parametrize("failing_call", range(1, 8))
def test_failed_rename_restores_old_files(monkeypatch, failing_call, error):
    write_old_files()
    calls, replace = count(1), os.replace

    def replace_or_fail(*paths):
        if next(calls) == failing_call:
            raise error
        replace(*paths)

    monkeypatch.setattr(os, "replace", replace_or_fail)
    with pytest.raises((KeyboardInterrupt, tracer.TracerError)):
        transaction.replace_files("set", NEW_FILES, ["obsolete"])
    assert read_directory() == OLD_FILES


@posix_only
@pytest.mark.parametrize("rename_count", range(1, 8))
def test_sigkill_never_mixes_files_and_is_rolled_back(rename_count):
    write_old_files()
    assert run_until_signal(rename_count, signal.SIGKILL).returncode == -signal.SIGKILL
    versions = {content[:3] for content in read_directory().values() if content}
    assert not versions >= {b"old", b"new"}
    transaction.recover_directory("set")
    assert read_directory() == OLD_FILES


@posix_only
@pytest.mark.parametrize("signal_name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_perfect_paper_scores_ten_after_interrupted_generate(signal_name):
    run_cli(*GENERATE)
    expected = read_directory()
    shutil.copy("set/01.answers.txt", "01.txt")
    assert run_until_signal(9, signal.Signals[signal_name], *GENERATE, "--seed", "5").returncode
    assert (read_directory() == expected) == (signal_name != "SIGKILL")
    assert run_cli("check", "set", "01.txt", "--report", "marks.csv").status == 0
    assert read_directory() == expected


def test_staging_directory_inherits_permissions(monkeypatch):
    modes, mkdir = [], os.mkdir
    monkeypatch.setattr(os, "mkdir", lambda path, mode=0o777: modes.append(mode) or mkdir(path))
    transaction.replace_files("set", NEW_FILES, [])
    assert set(modes) == {0o777}  # Windows gives mode 0o700 a private ACL.
    assert read_directory() == NEW_FILES


def test_smaller_count_deletes_only_old_variants():
    run_cli(*GENERATE, "--count", 3)
    run_cli(*GENERATE, "--count", 3, "--format", "md")
    user_files = {"03.notes.txt": b"a", "summary.docx": b"b", "04.csv": b"c", "marks.csv": b"d"}
    for name, content in user_files.items():
        Path("set", name).write_bytes(content)
    assert run_cli(*GENERATE).status == 0
    run_cli(*GENERATE, "-o", "fresh")
    actual = read_directory()
    del actual["01.questions.md"], actual["01.solution.md"]
    assert actual == read_directory("fresh") | user_files


@pytest.mark.parametrize("name", ["02.csv", "summary.md"])
def test_force_does_not_overwrite_unrelated_file(name):
    run_cli(*GENERATE)
    Path("set", name).write_text("mine")
    expected = read_directory()
    assert "isn't part of" in run_cli(*GENERATE, "--count", 2, "--format", "md").err
    assert read_directory() == expected


def test_exported_sheet_is_neither_deleted_nor_left_stale():
    run_cli(*GENERATE)
    for name in ("all-questions.pdf", "summary.pdf"):
        Path("set", name).write_text("mine")
    expected = read_directory()
    assert "all-questions.pdf" in run_cli(*GENERATE, "--seed", 2).err
    assert read_directory() == expected


def test_force_replaces_damaged_manifest():
    run_cli(*GENERATE)
    expected = read_directory()
    Path("set/set.json").write_text("{")
    assert run_cli(*GENERATE).status == 0
    assert read_directory() == expected


@pytest.mark.parametrize("is_old_manifest", [False, True])
def test_students_keep_tables_when_class_list_changes(is_old_manifest):
    an, binh, chi, dung = "2001 Lê An", "2002 Vũ Bình", "2003 Hà Chi", "2004 Đỗ Dũng"
    first = generate_tables(an, binh, chi)
    if is_old_manifest:
        downgrade_manifest()
    assert generate_tables(binh, an) == {"2001": first["2001"], "2002": first["2002"]}
    third = generate_tables(binh, dung, an)
    assert third["2004"] not in first.values()
    assert generate_tables(chi, dung, an, binh) == first | {"2004": third["2004"]}
    assert tracer.check_set("set", "set/2003.answers.txt").papers[0].score == 10


def test_students_without_numbers_keep_variant_names():
    first = generate_tables("Lê An", "Vũ Bình", options=["--count", 3])
    second = generate_tables("Lê An", "Hà Chi", "Vũ Bình", options=["--count", 4])
    assert second.pop("04-Ha-Chi") not in first.values()
    assert second == first


def test_new_seed_gives_same_set_as_empty_directory():
    generate_tables("2001 Lê An", "2002 Vũ Bình")
    actual = generate_tables("2002 Vũ Bình", "2001 Lê An", options=["--seed", 4])
    shutil.rmtree("set")
    assert actual == generate_tables("2002 Vũ Bình", "2001 Lê An", options=["--seed", 4])


def test_check_refuses_swapped_table():
    run_cli(*GENERATE, "--count", 2)
    shutil.copy("set/01.csv", "set/02.csv")
    result = run_cli("check", "set", "set/01.answers.txt")
    assert (result.status, result.out) == (2, "")
    assert "02.csv” differs" in result.err


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_check_accepts_resaved_table(encoding):
    table = [["x", "z", "y"], [1.25, 2.5, "có"], [2.75, 0.5, "có"], [6.5, 7.25, "không"]]
    tracer.generate("knn", [*table, [8.25, 9.5, "không"]]).save("set", "text")
    text = Path("set/01.csv").read_text(encoding="utf-8-sig")
    assert "." in text
    Path("set/01.csv").write_text(text.replace(",", ";").replace(".", ",") + ";;\n", encoding)
    assert tracer.check_set("set", "set/01.answers.txt").papers[0].score == 10

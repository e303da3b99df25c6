"""Paths from tracer.toml and lessons, output extensions, and the Windows shell."""

import errno
import os
import shutil
from pathlib import Path

import pytest

import tracer
from tests.helpers.support import ROOT, run_cli
from tracer.cli import main, solve

OUTSIDE_PATHS = ["../private.csv", "{parent}/private.csv", "link.csv", "up/private.csv"]
OUTSIDE_PATHS += ["link.xlsx#Sheet1", "../book.xlsx#Sheet1", ".hidden.csv"]
READING_COMMANDS = {
    "classify": "solve id3 golf",
    "wording": "solve id3 golf",
    "validation": "solve id3 golf --prune reduced",
    "test": "evaluate id3 golf",
    "like": "generate id3",
}
OTHER_COMMANDS = {
    "output": "solve id3 golf",
    "report": "check id3 golf work.txt",
    "students": "generate id3 --like golf -o set",
}


@pytest.fixture
def parent_directory(tmp_path, monkeypatch):
    """Enter a course directory that has links to the files beside it."""
    (tmp_path / "course").mkdir()
    monkeypatch.chdir(tmp_path / "course")
    for name in ("../private.csv", "../book.xlsx", ".hidden.csv", "own.csv"):
        shutil.copy(ROOT / "lessons/data/golf.csv", name)
    for link, target in {"link.csv": "../private.csv", "link.xlsx": "../book.xlsx"}.items():
        os.symlink(target, link)
    os.symlink("..", "up")
    return tmp_path.as_posix()


@pytest.mark.parametrize(("option", "command_line"), (READING_COMMANDS | OTHER_COMMANDS).items())
def test_tracer_toml_paths_are_confined(parent_directory, option, command_line):
    for path in OUTSIDE_PATHS:
        for section in ("", "[id3]\n"):
            setting = f"{section}{option} = '{path.format(parent=parent_directory)}'"
            Path("tracer.toml").write_text(setting)
            result = run_cli(*command_line.split())
            assert (result.status, "outside its folder" in result.err) == (2, True), setting


@pytest.mark.parametrize(("option", "block"), READING_COMMANDS.items())
def test_lesson_paths_are_confined(parent_directory, option, block):
    for path in (template.format(parent=parent_directory) for template in OUTSIDE_PATHS):
        for lesson, toml in [
            (f"```tracer\n{block} --{option} {path}\n```", ""),
            (f"---\ndefaults:\n  {option}: {path}\n---\n```tracer\n{block}\n```", ""),
            (
                f"---\ndefaults:\n  id3:\n    {option}: {path}\n---\n```tracer\n{block}\n```",
                "",
            ),
            (f"```tracer\n{block}\n```", f"{option} = '{path}'"),
            (f"```tracer\n{block}\n```", f"[id3]\n{option} = '{path}'"),
        ]:
            Path("lesson.md").write_text(lesson)
            Path("tracer.toml").write_text(toml)
            error = run_cli("build", "lesson.md").err
            is_missing = option == "wording" and "#" in path and "There is no file" in error
            assert is_missing or "its own folder" in error or "outside its folder" in error


def test_inside_paths_and_command_line_paths_are_accepted(parent_directory):
    toml = 'classify = ["own.csv", "Gió=Nhẹ"]\noutput = "out.txt"\nhost = "localhost"'
    Path("tracer.toml").write_text(toml, encoding="utf-8")
    assert run_cli("solve", "bayes", "golf").status == 0
    assert "X15" in Path("out.txt").read_text(encoding="utf-8")
    assert run_cli("solve", "id3", "golf", "-o", "../out.txt").status == 0


@pytest.mark.parametrize(
    ("setting", "command_line"),
    [("host = 'localhost'", "serve"), ("force = true", "generate id3 --like golf -o set")],
)
def test_tracer_toml_cannot_set_host_or_force(monkeypatch, setting, command_line):
    monkeypatch.setattr("tracer.cli.serve.run_serve", pytest.fail)
    Path("tracer.toml").write_text(setting)
    assert "on the command line" in run_cli(*command_line.split()).err


@pytest.mark.parametrize(
    "command_line",
    [
        "solve id3 golf -o",
        "solve id3 golf --format text -o",
        "evaluate id3 golf -o",
        "render log.json -o",
        "build id3 -o",
        "check id3 golf key.answers.txt --report marks.csv -o",
        "check id3 golf key.answers.txt --report",
        "generate id3 --like golf -o",
    ],
)
def test_unsupported_extension_is_refused(command_line):
    for name in ("key.answers.txt", "log.json"):
        tracer.solve("id3", "golf").save(name)
    for name in ("x.odp", "x.XLS", "x.ipynb", "x.odt", "x.doc", "x.rtf", "x.jpg"):
        result = run_cli(*command_line.split(), name)
        assert (result.status, name in result.err) == (2, True)
    assert sorted(os.listdir()) == ["key.answers.txt", "log.json"]


@pytest.mark.parametrize(
    ("name", "format"), [("x.odt", None), ("x.csv", None), ("x.pdf", "answers"), ("x.docx", "html")]
)
def test_save_refuses_misleading_extension(name, format):
    with pytest.raises(tracer.TracerError, match="as CSV" if name == "x.csv" else name):
        tracer.solve("id3", "golf").save(name, format)
    assert os.listdir() == []


def test_wildcards_are_expanded_on_windows(monkeypatch):
    monkeypatch.setattr(main, "IS_WINDOWS", True)
    Path("week[1]").mkdir()
    for name in ("an.txt", "binh.txt", "chi.md"):
        Path("week[1]", name).write_text("Entropy(S) = 0.940")
    result = run_cli("check", "id3", "golf", "week[1]/*.txt", "--format", "json")
    assert [name in result.out for name in ("an.txt", "binh.txt", "chi.md")] == [True, True, False]
    assert "*.docx" in run_cli("check", "id3", "golf", "*.docx").err


def test_closed_pipe_is_silent_on_windows(monkeypatch):
    def write_to_closed_pipe(*arguments):
        raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(main, "IS_WINDOWS", True)
    monkeypatch.setattr(main, "_discard_stdout", lambda: None)
    monkeypatch.setattr(solve, "write_result", write_to_closed_pipe)
    assert run_cli("solve", "id3", "golf") == (141, "", "")


@pytest.mark.parametrize("command_line", ["solve id3 golf", "check id3 golf work.txt"])
def test_output_does_not_overwrite_validation_table(command_line):
    expected = (ROOT / "lessons/data/golf.csv").read_bytes()
    Path("rows.txt").write_bytes(expected)
    Path("work.txt").write_text("Entropy(S) = 0.940")
    options = ["--prune", "reduced", "--validation", "rows.txt", "-o", "rows.txt"]
    assert "is an input" in run_cli(*command_line.split(), *options).err
    assert Path("rows.txt").read_bytes() == expected

"""set.json: the questions, points, tables and students that marking needs about a set."""

import os
from collections.abc import Iterator
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct, structs

from tracer import files
from tracer.errors import TracerError
from tracer.generation.roster import Student

FILE, FORMAT, VERSION = "set.json", "tracer-set", 2
MAIN_TABLE = ""
"""The id of the table that is saved as NAME.csv. Any other is saved as NAME.ID.csv."""
DEFAULT_POINTS = 10
_MAX_DRAW = 20_000

Points = Annotated[float, Meta(ge=0, le=10_000)]
TableId = Annotated[str, Meta(pattern=r"^[\w-]*$")]
Label = Annotated[str, Meta(pattern=r"^\w{0,8}$")]


class PartSpec(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The unit that earns points: some steps of one algorithm, or theory."""

    label: Label = ""
    """Such as `a`; empty if it is the whole question."""
    points: Points
    algorithm: str | None = None
    """None for theory, which is marked by hand."""
    table: TableId = MAIN_TABLE
    """A key of `Entry.tables`, or else of `Manifest.tables`."""
    options: dict[str, Any] = {}
    """The keywords of `solve`: the algorithm's options, read options, `classify` and `choose`."""
    ask: tuple[str, ...] = ()
    """As `--ask`. If empty, the default score applies to the whole solution."""


class QuestionSpec(Struct, frozen=True):
    label: Label
    """The number in the question's heading, such as `1`."""
    parts: Annotated[list[PartSpec], Meta(min_length=1, max_length=26)]


class Entry(Struct, frozen=True):
    """One variant. Without a `student`, it is a version that any number of students may take."""

    name: Annotated[str, Meta(pattern=r"^[^/\\:]+$")]
    """The stem of the variant's files, and the version code on its question sheet."""
    student: Student = Student()
    draw: Annotated[int, Meta(ge=0, le=_MAX_DRAW)] = 0
    """The variant's position, from 1, in the sequence that the seed generates."""
    tables: dict[TableId, str] = {}
    """The variant's own tables as CSV text, by id. Sets of format 1 have only the CSV files."""

    def __hash__(self) -> int:
        return hash((self.name, self.draw))


class _Header(Struct, frozen=True):
    format: str
    version: int


class Manifest(_Header, frozen=True):
    seed: int
    lang: str
    questions: Annotated[list[QuestionSpec], Meta(min_length=1, max_length=100)]
    variants: Annotated[list[Entry], Meta(min_length=1)]
    removed: list[Entry] = []
    """The entries of students who left the roster. Their draws are never reassigned."""
    tables: dict[TableId, str] = {}
    """The tables that all variants share, as CSV text, by id."""
    title: str = ""
    out_of: Points | None = None
    """The maximum that the total is scaled to; None if the total is the sum of the points."""

    def iter_parts(self) -> Iterator[tuple[str, PartSpec]]:
        """Yield each part with its id, which joins the two labels: `1a`, `1b`, `2`."""
        for question in self.questions:
            for part in question.parts:
                yield question.label + part.label, part


class _QuestionV1(Struct, frozen=True):
    algorithm: str
    options: dict[str, Any]


def build_numbered_questions(parts: list[PartSpec]) -> list[QuestionSpec]:
    """Return one question for each of `parts`, numbered from 1."""
    return [QuestionSpec(str(number), [part]) for number, part in enumerate(parts, 1)]


def encode_manifest(manifest: Manifest) -> bytes:
    return msgspec.json.format(msgspec.json.encode(manifest)) + b"\n"


def read_manifest(directory: files.Path) -> Manifest:
    path = os.path.join(directory, FILE)
    if not os.path.isfile(path):
        raise TracerError("exercises.not_a_set", path=os.fspath(directory), file=FILE)
    return decode_manifest(files.read_bytes(path), path)


def decode_manifest(content: bytes, path: str) -> Manifest:
    """Return the manifest in `content`, upgraded to the current format. Errors cite `path`."""
    try:
        data = msgspec.json.decode(files.decode_text(content, path))
        header = msgspec.convert(data, _Header)
        if header.format != FORMAT or header.version > VERSION:
            raise TracerError("exercises.newer_set", path=path)
        manifest = msgspec.convert(_upgrade_v1(data) if header.version < 2 else data, Manifest)
    except (msgspec.MsgspecError, RecursionError) as error:
        raise TracerError("errors.unreadable", path=path, reason=str(error)) from None
    variants = [
        structs.replace(entry, draw=entry.draw or position)
        for position, entry in enumerate(manifest.variants, 1)
    ]
    return structs.replace(manifest, variants=variants)


def _upgrade_v1(data: dict[str, Any]) -> dict[str, Any]:
    """Return `data` in format 2. In format 1, each question is one algorithm of equal weight."""
    parts = [
        PartSpec(points=DEFAULT_POINTS, algorithm=question.algorithm, options=question.options)
        for question in msgspec.convert(data.get("questions"), list[_QuestionV1])
    ]
    questions = msgspec.to_builtins(build_numbered_questions(parts))
    return data | {"version": VERSION, "questions": questions, "out_of": DEFAULT_POINTS}

"""What a class is marked against: parts with their points, and a marker for each variant's part."""

from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct

from tracer.classroom.file_names import normalize_code
from tracer.generation.manifest import (
    DEFAULT_POINTS,
    FORMAT,
    MAIN_TABLE,
    VERSION,
    Entry,
    Manifest,
    PartSpec,
    QuestionSpec,
)
from tracer.generation.roster import Student
from tracer.marking.pipeline import MarkingPipeline
from tracer.marking.reporting.formatter import ReportFormatter


class PartMarker(NamedTuple):
    pipeline: MarkingPipeline
    formatter: ReportFormatter


class Part(Struct, frozen=True):
    question: str
    """The label of its question."""
    spec: PartSpec

    @property
    def id(self) -> str:
        return self.question + self.spec.label

    @property
    def points(self) -> Decimal:
        return Decimal(str(self.spec.points))


class Task(Struct, frozen=True, eq=False):
    """One theory part, or the parts that ask for steps of the same solution.

    Such parts are marked on the same lines, so that an error is followed from one to the next.
    """

    algorithm: str | None
    parts: list[Part]


class Assessment:
    """A set of variants or a single exercise, which is a set of one variant and one part."""

    def __init__(
        self,
        manifest: Manifest,
        get_marker: Callable[[Entry, Part], PartMarker],
        read_keys: Callable[[], Mapping[str, str]] = dict,
    ) -> None:
        """`read_keys` returns the answer key of each variant by name."""
        self.manifest = manifest
        self.get_marker = get_marker
        self._read_keys = read_keys
        self.parts = list_parts(manifest)
        self.variants = {entry.name: entry for entry in manifest.variants}
        self.personal_variants = {
            name: entry for name, entry in self.variants.items() if entry.student != Student()
        }
        self.shared_variants_by_code = {
            get_version_code(entry): entry
            for name, entry in self.variants.items()
            if name not in self.personal_variants
        }
        self.points = sum((part.points for part in self.parts), Decimal(0))
        self.out_of = Decimal(str(manifest.out_of)) if manifest.out_of else self.points
        self.tasks = _group_parts(self.parts)

    def list_labels(self, parts: Sequence[Part]) -> list[str]:
        """Return the ids of `parts`, with a question's label in place of all of its parts."""
        ids = {part.id for part in parts}
        partial_questions = {part.question for part in self.parts if part.id not in ids}
        labels = (
            part.id if part.question in partial_questions else part.question for part in parts
        )
        return list(dict.fromkeys(labels))

    def replace_manifest(self, manifest: Manifest) -> Assessment:
        return Assessment(manifest, self.get_marker, self._read_keys)

    @cached_property
    def keys(self) -> Mapping[str, str]:
        return self._read_keys()


def build_single_assessment(marker: PartMarker) -> Assessment:
    """Return the assessment of the one exercise that `marker` marks, out of 10."""
    spec = PartSpec(points=DEFAULT_POINTS, algorithm=marker.formatter.log.header.algorithm)
    # The steps' names stand in for the table, which only a grade sheet's row keys read.
    tables = {MAIN_TABLE: "\n".join(blank.text for blank in marker.pipeline.blanks)}
    manifest = Manifest(
        FORMAT, VERSION, 0, "en", [QuestionSpec("1", [spec])], [Entry("01", tables=tables)]
    )
    return Assessment(manifest, lambda variant, part: marker)


def list_parts(manifest: Manifest) -> list[Part]:
    return [
        Part(question.label, spec) for question in manifest.questions for spec in question.parts
    ]


def get_version_code(entry: Entry) -> str:
    """Return the code on the question sheet of `entry`: 07 for the variant 07-Le-Van-An."""
    return normalize_code(entry.name if entry.student.number else entry.name.partition("-")[0])


def _group_parts(parts: list[Part]) -> list[Task]:
    tasks: dict[object, Task] = {}
    for index, part in enumerate(parts):
        spec = part.spec
        key = (spec.algorithm, spec.table, repr(sorted(spec.options.items())))
        tasks.setdefault(key if spec.algorithm else index, Task(spec.algorithm, [])).parts.append(
            part
        )
    return list(tasks.values())

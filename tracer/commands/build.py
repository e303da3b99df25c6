"""The arguments and options of `tracer build`."""

from typing import Annotated, Literal

from msgspec import Meta

from tracer.commands.base import Command, OutputOptions
from tracer.generation.options import MAX_VARIANTS
from tracer.options import FileName, Options
from tracer.rendering.options import RenderOptions


class BuildOptions(Options, frozen=True, kw_only=True):
    catalogue = "lessons"

    edition: Literal["student", "teacher"] = "student"


class ExamOptions(Options, frozen=True, kw_only=True):
    catalogue = "exercises"

    versions: Annotated[int, Meta(ge=1, le=MAX_VARIANTS)] = 1
    students: FileName | None = None
    seed: int = 0
    answer_sheet: bool = False
    force: bool = False


COMMAND = Command(
    "build",
    "LESSON",
    (OutputOptions, BuildOptions, ExamOptions, RenderOptions),
    "lessons",
    reads_defaults=True,
)

"""The arguments and options of `tracer check`."""

from typing import Literal

from tracer.commands.base import Command, OutputOptions
from tracer.commands.solve import ChoiceOptions
from tracer.options import FileName, Options
from tracer.rendering.options import RenderOptions
from tracer.table.options import ReadOptions


class MarkingOptions(Options, frozen=True, kw_only=True):
    catalogue = "marking"

    ask: tuple[str, ...] = ()
    hint: bool = False


class ReportOptions(Options, frozen=True, kw_only=True):
    catalogue = "marking"

    report: FileName | None = None


class RosterOptions(Options, frozen=True, kw_only=True):
    catalogue = "exercises"

    students: FileName | None = None


class ClassOptions(RosterOptions, frozen=True, kw_only=True):
    catalogue = "classroom"

    points: str | None = None
    feedback: FileName | None = None
    feedback_format: Literal["pdf", "docx", "html", "md", "text"] = "pdf"


COMMAND = Command(
    "check",
    "ALGORITHM TABLE [WORK...]",
    (
        OutputOptions,
        MarkingOptions,
        ReportOptions,
        ClassOptions,
        ChoiceOptions,
        RenderOptions,
        ReadOptions,
    ),
    "marking",
)

"""The arguments and options of `tracer evaluate`."""

from tracer.commands.base import Command, OutputOptions
from tracer.commands.solve import ShowOptions
from tracer.evaluation.folds import ValidationOptions
from tracer.rendering.options import RenderOptions
from tracer.table.options import ReadOptions

COMMAND = Command(
    "evaluate",
    "ALGORITHM[,ALGORITHM] TABLE",
    (ValidationOptions, OutputOptions, RenderOptions, ShowOptions, ReadOptions),
    "evaluation",
    accepts_algorithm=lambda algorithm: algorithm.predict is not None,
)

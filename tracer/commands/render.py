"""The arguments and options of `tracer render`."""

from tracer.commands.base import Command, OutputOptions
from tracer.commands.solve import ShowOptions
from tracer.rendering.options import RenderOptions

COMMAND = Command("render", "LOG", (OutputOptions, RenderOptions, ShowOptions))

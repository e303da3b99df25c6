"""Worked solutions for data-mining algorithms.

>>> import tracer
>>> solution = tracer.solve("id3", "golf", lang="vi")
>>> solution["Split(S)"]
'Quang cảnh'
"""

lazy from tracer.api.build import build, build_exam
lazy from tracer.api.check import Marker, check
lazy from tracer.api.check_set import check_set
lazy from tracer.api.evaluate import evaluate
lazy from tracer.api.examples import examples
lazy from tracer.api.generate import generate
lazy from tracer.api.solve import Solution, load, schema, solve
lazy from tracer.errors import TracerError
lazy from tracer.formula.symbolic import symbolic

__version__ = "0.2.0"
__all__ = [
    "Marker",
    "Solution",
    "TracerError",
    "build",
    "build_exam",
    "check",
    "check_set",
    "evaluate",
    "examples",
    "generate",
    "load",
    "schema",
    "solve",
    "symbolic",
]

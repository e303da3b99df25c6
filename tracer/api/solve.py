"""Solving an exercise, and loading a saved solution."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction
from functools import cached_property
from typing import Any, ClassVar

from msgspec import structs

from tracer import files, limits, options
from tracer.algorithms.base import Algorithm, run_algorithm
from tracer.algorithms.registry import ALGORITHM_NAMES
from tracer.api.output import Renderable
from tracer.api.prediction import Predictor
from tracer.commands.solve import ChoiceOptions, ShowOptions, list_option_files, list_option_groups
from tracer.errors import TracerError
from tracer.evaluation.lookup import find_algorithm
from tracer.event_log.events import Log, LogEntry
from tracer.formula.names import Answer
from tracer.formula.quantities import Quantity
from tracer.readers.sources import Source, resolve_source_path
from tracer.rendering.options import RenderOptions
from tracer.table.conditions import Condition
from tracer.table.inference.instances import is_description, list_instance_sources
from tracer.table.inference.table_reader import read_table
from tracer.table.options import ReadOptions
lazy from tracer.algorithms.trees.events import TreeBuilt
lazy from tracer.api.models import DecisionRule, DecisionTree
lazy from tracer.document.blocks import Document
lazy from tracer.event_log import serialization
lazy from tracer.formula.numeric import NumericQuantity
lazy from tracer.generation.table_files import format_table
lazy from tracer.marking.matching.lookup import UnknownNameError, collect_key_entries, look_up_name
lazy from tracer.marking.matching.notation import Notation
lazy from tracer.marking.matching.overrides import ChoiceOverrides
lazy from tracer.marking.plugins.registry import load_marking_rules
lazy from tracer.marking.runs import Run
lazy from tracer.marking.scoring.blanks import format_blank_sheet
lazy from tracer.rendering.answer_key import format_answer_key
lazy from tracer.rendering.context import RenderContext
lazy from tracer.rendering.excerpts import select_parts
lazy from tracer.rendering.solution import render_solution
lazy from tracer.rendering.transformed_table import list_transformed_rows
lazy from tracer.rendering.translator import Translator
lazy from tracer.table.model import Table

_LABEL_NAME = re.compile(r"(?i)\s*(?:Class|Majority)\b")
"""The names in the answer key whose answer is a class."""


class Solution(Renderable, Mapping[str, Any]):
    """A solved exercise: a read-only mapping from the names in its answer key to their values."""

    __eq__ = object.__eq__
    __hash__ = object.__hash__

    extra_formats: ClassVar = {
        "json": (".json", ".jsonl"),
        "answers": (".answers", ".answers.txt"),
        "blank": (".blank", ".blank.txt"),
        "csv": (".csv",),
    }

    def __init__(
        self,
        log: Log,
        model: Any,
        render_options: RenderOptions,
        inputs: list[str],
        show: Sequence[str] = (),
        predictor: Predictor | None = None,
    ) -> None:
        self._show, self._predictor = show, predictor
        self.log = log
        self.model = model
        self.render_options = render_options
        self.inputs = [*inputs, *filter(None, [render_options.wording])]

    @property
    def events(self) -> list[LogEntry]:
        return self.log.events

    def __getitem__(self, name: str) -> Any:
        with localize_errors({"lang": self.render_options.lang}):
            if not isinstance(name, str):
                raise UnknownNameError("errors.no_quantity", word=name)
            if name in self._key_entries:
                value = self._key_entries[name]
            else:
                value = self.log.quantities.get(name) or look_up_name(self._notation, name)
        if isinstance(value, str) and _LABEL_NAME.match(name):
            return self._restore_label(value)
        return NumericQuantity(value) if isinstance(value, Quantity) else value

    def __iter__(self) -> Iterator[str]:
        return iter(self._key_entries)

    def __len__(self) -> int:
        return len(self._key_entries)

    def __bool__(self) -> bool:
        return True

    def _ipython_key_completions_(self) -> list[str]:
        return list(self)

    @cached_property
    def _key_entries(self) -> dict[str, Quantity | Answer]:
        return collect_key_entries(self.log)

    @cached_property
    def _notation(self) -> Notation:
        log, header = self.log, self.log.header
        if not header.has_working:  # Its table has no rows to select from.
            table = structs.replace(header.table, size=0)
            log = Log(structs.replace(header, table=table), log.events)
        run = Run(find_algorithm(header.algorithm), self.model, log)
        return load_marking_rules(header.algorithm).notation(run)

    def predict(self, rows: Any) -> list[Any]:
        """Return a class or a number for each of `rows`, which are given as for `classify`.

        A class has the type that it had in the training table. It is None if there is none.
        """
        with localize_errors({"lang": self.render_options.lang}):
            if self._predictor is None:
                raise TracerError("api.no_model")
            return self._predictor.predict_rows(rows)

    @property
    def rules(self) -> list[DecisionRule]:
        """The rules R1, R2, …, or an empty list for a method that has none."""
        return [
            DecisionRule(
                name,
                rule.premise.conditions,
                rule.conclusion.attribute,
                self._restore_label(rule.conclusion.value),
            )
            for name, rule in RenderContext(self.log, self.render_options).rules.items()
            if isinstance(rule.conclusion, Condition)
        ]

    @property
    def tree(self) -> DecisionTree | None:
        """The final tree, or None for a method that builds none."""
        events = self.log.filter_events(TreeBuilt)
        return (
            DecisionTree(
                events[0].tree, self.log, self.render_options, self._restore_label, self.inputs
            )
            if events
            else None
        )

    def _restore_label(self, label: str) -> Any:
        """Return the class or mean `label` as the Python value that it stands for."""
        if self.log.header.table.target.is_numeric:
            return float(Fraction(label))
        return self._predictor.restore_label(label) if self._predictor else label

    def document(self, **display: Any) -> Document:
        overrides = {name: value for name, value in display.items() if name != "show"}
        with self._prepare_rendering(overrides) as (log, render_options):
            document = render_solution(log, render_options)
            show = options.parse_options(ShowOptions, {"show": self._show, **display}).show
            if not show:
                return document
            parts = select_parts(
                show, lambda: document.blocks, lambda: self._create_table_context(render_options)
            )
            return structs.replace(document, blocks=tuple(parts))

    def _create_table_context(self, render_options: RenderOptions) -> RenderContext:
        if not self.log.header.has_working:
            raise TracerError("errors.short_log")
        return RenderContext(self.log, render_options)

    def render_extra_format(self, format: str, **display: Any) -> str:
        show = display.pop("show", self._show)
        with self._prepare_rendering(display) as (log, render_options):
            if show:
                raise TracerError("api.show_needs_document", format=format)
            if format == "answers":
                return format_answer_key(log, render_options)
            if format == "blank":
                return format_blank_sheet(
                    log, Translator(render_options.lang, render_options.wording)
                )
            if format == "csv":
                return format_table(list_transformed_rows(log, render_options.digits))
            return serialization.serialize_log(self.log)

    @contextmanager
    def _prepare_rendering(
        self, overrides: Mapping[str, Any]
    ) -> Iterator[tuple[Log, RenderOptions]]:
        with localize_errors({"lang": self.render_options.lang, **overrides}):
            render_options = self.render_options.apply_overrides(overrides)
            if render_options.detail == "result":
                yield self.log.strip_steps(), render_options
            elif self.log.header.has_working:
                yield self.log, render_options
            else:
                raise TracerError("errors.short_log")

    def __repr__(self) -> str:
        return f"<Solution of {self.log.header.algorithm}, {len(self.events)} events>"


def solve(algorithm: str, table: Source, **raw_options: Any) -> Solution:
    """Run `algorithm` on `table` and return the solution.

    `raw_options` are the command line's options as keywords, such as `smooth_prior=True`.
    """
    with localize_errors(raw_options):
        definition = find_algorithm(algorithm)
        option_groups: list[type[options.Options]] = [*list_option_groups(definition), ShowOptions]
        options.require_known_options(raw_options, option_groups, definition.name)
        show = options.parse_options(ShowOptions, raw_options).show
        table = list(table) if isinstance(table, Iterator) and not hasattr(table, "read") else table
        render_options = options.parse_options(RenderOptions, raw_options)
        settings = options.parse_options(definition.options, raw_options)
        dataset, overrides, inputs = read_exercise(definition, table, raw_options)
        model, log = run_algorithm(
            definition, dataset, settings, render_options.detail != "result", overrides
        )
        if overrides:
            overrides.require_all_used()
        read_options = options.parse_options(ReadOptions, raw_options)
        predictor = Predictor(definition, model, dataset, read_options, table)
        return Solution(log, model, render_options, inputs, show, predictor)


def read_exercise(
    algorithm: Algorithm, table: Source, raw_options: Mapping[str, Any]
) -> tuple[Table, ChoiceOverrides | None, list[str]]:
    """Return the table with its objects, the `choose` overrides, and the input paths.

    `table` is read as `algorithm` and `raw_options` require.
    """
    classify = list_instance_sources(raw_options.get("classify"))
    if classify and algorithm.predict is None:
        raise TracerError("evaluation.takes_no_objects", algorithm=algorithm.name)
    choose = options.parse_options(ChoiceOptions, {**raw_options, "classify": None}).choose
    dataset = read_table(
        table, options.parse_options(ReadOptions, raw_options), algorithm.requirements, classify
    )
    sources = [table, *(source for source in classify if not is_description(source))]
    inputs = [
        *filter(None, map(resolve_source_path, sources)),
        *list_option_files(algorithm, raw_options),
    ]
    return dataset, ChoiceOverrides(choose, dataset) if choose else None, inputs


def load(path: files.Path, **raw_options: Any) -> Solution:
    """Return the solution stored in the event log at `path`.

    Its `model` is None. `raw_options` may hold the display options.
    """
    with localize_errors(raw_options):
        options.require_known_options(raw_options, [RenderOptions, ShowOptions])
        name, content = os.fspath(path), files.read_bytes(path, limits.get_limits().file_bytes)
        header = serialization.read_header(content, name)
        definition = find_algorithm(header.algorithm)
        log = serialization.deserialize_log(
            content, name, definition.events, definition.quantity_types
        )
        defaults = {} if header.has_working else {"detail": "result"}
        render_options = options.parse_options(RenderOptions, {**defaults, **raw_options})
        show = options.parse_options(ShowOptions, raw_options).show
        return Solution(log, None, render_options, [name], show)


def schema(algorithm: str | None = None) -> dict[str, Any]:
    """Return the JSON Schema of a line in the event logs of `algorithm`, or of any algorithm."""
    names = [algorithm] if algorithm else [*ALGORITHM_NAMES, "evaluate:id3"]
    return serialization.build_schema(*(find_algorithm(name).events for name in names))


@contextmanager
def localize_errors(raw_options: Mapping[str, Any]) -> Iterator[None]:
    """Set the language of a TracerError raised in the block to `raw_options["lang"]`."""
    try:
        yield
    except TracerError as error:
        error.lang = "vi" if raw_options.get("lang") == "vi" else "en"
        raise

"""Evaluating algorithms on held-out rows."""

import os
from collections.abc import Sequence
from typing import Any

from tracer import options
from tracer.algorithms.base import run_algorithm
from tracer.api.solve import Solution, localize_errors
from tracer.commands.solve import ShowOptions
from tracer.evaluation.algorithm import build_evaluation
from tracer.evaluation.estimators import load_estimators, merge_options, read_datasets
from tracer.readers.sources import Source, resolve_source_path
from tracer.rendering.options import RenderOptions
from tracer.table.options import ReadOptions


def evaluate(algorithms: str | Sequence[str], table: Source, **raw_options: Any) -> Solution:
    """Evaluate `algorithms` (`"id3"`, `"id3,bayes"` or a list of names) on `table`.

    The options are those of the command line; `test` accepts any kind of table. The result's
    `model` is the confusion matrix or the residuals; for several algorithms, a dict of them by
    name.
    """
    with localize_errors(raw_options):
        names = algorithms if isinstance(algorithms, str) else ",".join(algorithms)
        estimators = load_estimators(names)
        option_group = merge_options(estimators)
        options.require_known_options(
            raw_options, (option_group, ReadOptions, RenderOptions, ShowOptions), names
        )
        if (test := raw_options.get("test")) is not None:
            raw_options["test"] = os.fspath(test) if resolve_source_path(test) else "<table>"
        render_options, settings = (
            options.parse_options(RenderOptions, raw_options),
            options.parse_options(option_group, raw_options),
        )
        datasets = read_datasets(
            estimators, table, options.parse_options(ReadOptions, raw_options), test
        )
        model, log = run_algorithm(
            build_evaluation(names, datasets),
            datasets[estimators[0].name].table,
            settings,
            render_options.detail != "result",
        )
        file_options = (
            option.name
            for option in options.list_option_specs(option_group)
            if option.is_file_name and option.name != "test"
        )
        sources = [table, test, *(getattr(settings, name) for name in file_options)]
        inputs = list(filter(None, map(resolve_source_path, sources)))
        show = options.parse_options(ShowOptions, raw_options).show
        return Solution(log, model, render_options, inputs, show)

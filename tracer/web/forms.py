"""The page's forms, derived from what each algorithm declares."""

from functools import cache
from typing import Any

from tracer import messages
from tracer.algorithms.preprocessing.columns import TableTransformed
from tracer.algorithms.registry import ALGORITHM_NAMES
from tracer.commands.generate import can_generate
from tracer.commands.solve import ChoiceOptions
from tracer.evaluation import EVALUATION_PREFIX
from tracer.evaluation.lookup import find_algorithm
from tracer.options import OptionSpec, list_option_specs
from tracer.rendering.options import RenderOptions
from tracer.table.options import ReadOptions, TableRequirements
from tracer.web import labels

_SHARED_OPTIONS = (
    "detail",
    "rounding",
    "notation",
    "digits",
    "decimal_comma",
    "classes",
    "decimal",
    "layout",
    "count_column",
    "choose",
)
_READING_OPTIONS = ("decimal", "layout", "count_column")
"""The options that describe one table, and are discarded with it."""
_FILE_DEPENDENT_CHOICES = {("prune", "reduced")}
_COURSE_ORDER = ("id3", "ila", "bayes", "quinlan", "c45", "j48", "cart", "knn", "rough")


def list_form_options(name: str) -> list[OptionSpec]:
    """Return the form's options for the algorithm or evaluation `name`, its specific ones first.

    Options that name a file are excluded.
    """
    algorithm = find_algorithm(name)
    shared = {
        option.name: option
        for group in (RenderOptions, ReadOptions, ChoiceOptions)
        for option in list_option_specs(group)
    }
    is_applicable = {
        "notation": any(
            quantity_type.symbol == "Entropy" for quantity_type in algorithm.quantity_types
        ),
        "classes": algorithm.requirements.has_target and not algorithm.requirements.numeric_target,
        "decimal": algorithm.requirements.numbers != "never",
        "layout": algorithm.requirements.transactions,
        "count_column": algorithm.requirements.accepts_counts
        or algorithm.requirements.expands_counts,
        "choose": not name.startswith(EVALUATION_PREFIX),
    }
    return [
        *(option for option in list_option_specs(algorithm.options) if not option.is_file_name),
        *(
            shared[option_name]
            for option_name in _SHARED_OPTIONS
            if is_applicable.get(option_name, True)
        ),
    ]


@cache
def describe_algorithms(lang: str) -> dict[str, Any]:
    names = sorted(ALGORITHM_NAMES, key=[*_COURSE_ORDER, *ALGORITHM_NAMES].index)
    return {
        algorithm.name: {
            "title": messages.format_message(algorithm.title, lang),
            "predicts": algorithm.predict is not None,
            "isRegressor": algorithm.requirements.numeric_target,
            "transforms": TableTransformed in algorithm.events,
            "generates": can_generate(algorithm),
            "kinds": _list_table_kinds(algorithm.requirements),
            "options": [
                _describe_field(option, lang) for option in list_form_options(algorithm.name)
            ],
        }
        for algorithm in map(find_algorithm, names)
    }


def _list_table_kinds(requirements: TableRequirements) -> list[str]:
    """Return the kinds of table that meet `requirements`, the most typical first."""
    if requirements.matrix or requirements.numeric_target:
        return ["matrix" if requirements.matrix else "trend"]
    if requirements.transactions:
        return ["transactions"]
    if requirements.distance_matrix != "undetected":
        return ["points", *["distances"] * (requirements.distance_matrix == "accepted")]
    if not requirements.has_target:
        return ["values", "points", "mixed"]
    if requirements.binary_target:
        return ["scores"]
    if requirements.numbers == "always":
        return ["numbers", "trend"] if requirements.infers_target_type else ["numbers"]
    return ["categories"] if requirements.numbers == "never" else ["categories", "mixed", "numbers"]


def _describe_field(option: OptionSpec, lang: str) -> dict[str, Any]:
    help_text = labels.replace_flags(messages.format_message(option.help_key, lang), lang)
    help_text = help_text[0].upper() + help_text[1:]
    label = labels.find_label(option.name, lang) or help_text
    kind = "switch" if option.value_type is bool else "lines" if option.is_repeatable else "text"
    # The help text of a list names its values as the command line spells them.
    has_help = kind != "switch" and not option.choices and len(help_text) > len(label) + 10
    return {
        "name": option.name,
        "flag": option.flag,
        "label": label,
        "help": help_text if has_help else "",
        "kind": kind,
        "choices": [
            (choice, labels.find_value_label(option.name, choice, lang) or choice)
            for choice in option.choices
            if (option.name, choice) not in _FILE_DEPENDENT_CHOICES
        ],
        "default": None if option.is_repeatable else option.default,
        "isShared": option.name in _SHARED_OPTIONS,
        "isReading": option.name in _READING_OPTIONS,
    }

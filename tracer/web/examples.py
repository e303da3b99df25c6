"""The bundled tables, each with its kind and language."""

from functools import cache
from typing import Any

from tracer import resources
from tracer.table.inference.numbers import parse_number
from tracer.table.options import ReadOptions
from tracer.web.grids import read_source

_COURSE_EXAMPLES = {
    "golf",
    "golf-en",
    "golf-mixed",
    "golf-mixed-en",
    "giay",
    "tissue-en",
    "luong",
    "pay",
}
"""The course's examples, which are listed first within their kinds."""
_INITIAL_EXAMPLES: dict[str, dict[str, tuple[str, ...]]] = {
    "bayes": {
        "vi": ("golf", "Nắng", "Mát", "Cao", "Mạnh"),
        "en": ("golf-en", "Sunny", "Cool", "High", "Strong"),
    },
    "knn": {"vi": ("giay", "3", "7"), "en": ("tissue-en", "3", "7")},
    "perceptron": {"vi": ("gate-and",), "en": ("gate-and",)},
    "backprop": {"vi": ("two-steps",), "en": ("two-steps",)},
    "svm": {"vi": ("eight-points", "4", "2"), "en": ("eight-points", "4", "2")},
    "roc": {"vi": ("thu-rac",), "en": ("ten-scores",)},
    "kmeans": {"vi": ("thuoc",), "en": ("medicines",)},
    "hierarchical": {"vi": ("nam-lang",), "en": ("villages",)},
    "normalize": {"vi": ("thu-nhap",), "en": ("incomes",)},
    "bin": {"vi": ("gia-ban",), "en": ("prices",)},
    "confusion": {"vi": ("screening",), "en": ("screening-en",)},
    "apriori": {"vi": ("gio-hang",), "en": ("groceries",)},
    "fpgrowth": {"vi": ("five-baskets",), "en": ("five-baskets",)},
    "rough": {"vi": ("tuyen-dung",), "en": ("hiring",)},
}
"""The initial table name and instance values, by algorithm and language.

Any other algorithm starts with the first table of its kind.
"""
_MIN_DISTINCT_TARGETS = 4


def get_example_paths() -> dict[str, str]:
    return resources.list_bundled_files(resources.TABLE_DIRECTORY, ".csv")


@cache
def read_example(name: str) -> dict[str, Any]:
    return read_source(get_example_paths()[name], ReadOptions())


@cache
def list_examples(lang: str) -> dict[str, Any]:
    """Return each bundled table's header and kind by name, with the tables in `lang` first."""
    examples = {}
    for name in get_example_paths():
        header, *rows = read_example(name)["rows"]
        table_lang = "en" if "".join(header).isascii() else "vi"
        is_foreign = table_lang != lang and header[0] not in ("x1", "TID")
        examples[name] = {
            "header": header,
            "kind": _infer_kind(header, rows),
            "isForeign": is_foreign,
        }
    order = sorted(
        examples, key=lambda name: (examples[name]["isForeign"], name not in _COURSE_EXAMPLES, name)
    )
    return {name: examples[name] for name in order}


def list_initial_examples(lang: str) -> dict[str, Any]:
    examples = {}
    for algorithm, by_language in _INITIAL_EXAMPLES.items():
        name, *values = by_language[lang]
        instance = dict(zip(read_example(name)["rows"][0], values, strict=False))
        examples[algorithm] = {"name": name, "objects": [instance] if instance else []}
    return examples


def _infer_kind(header: list[str], rows: list[list[str]]) -> str:
    if len(header) == 2 and all("," in row[1] for row in rows):
        return "transactions"
    columns = list(zip(*rows, strict=True))
    *numeric_flags, is_numeric_target = (
        all(parse_number(cell) is not None for cell in cells) for cells in columns
    )
    if list(columns[0]) == header[1:]:
        return "matrix" if any(row[i] != "0" for i, row in enumerate(rows, 1)) else "distances"
    if not numeric_flags:
        return "values"
    if len(columns) == 2 and not is_numeric_target and set(columns[0]) == set(columns[1]):
        return "matrix"  # Actual and predicted labels.
    if header[-2].casefold() in ("score", "điểm"):
        return "scores"
    if header[-1] in ("Count", "Số mẫu"):  # Solving it asks what that column means.
        return "categories"
    if is_numeric_target and numeric_flags == [False, True] and len(set(columns[0])) == len(rows):
        return "points"
    if is_numeric_target and len(set(columns[-1])) >= _MIN_DISTINCT_TARGETS:
        return "trend"
    return "numbers" if all(numeric_flags) else "mixed" if any(numeric_flags) else "categories"

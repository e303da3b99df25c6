"""Lookup of messages in one language, with a wording file overriding the bundled catalogues."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, get_args

from tracer import files, messages
from tracer.document.blocks import Line, build_line, format_plain_text
from tracer.errors import TracerError, build_unknown_name_error, find_closest_match

_RETIRED_KEYS = (
    "exercises.anothers",
    "exercises.count_heading",
    "exercises.no_variant",
    "exercises.several_variants",
    "exercises.twice",
    "marking.class_summary",
    "marking.class_unread",
    "marking.embedded_object",
    "marking.heading_first_mistake",
    "marking.heading_follows",
    "marking.heading_not_attempted",
    "marking.line_unread",
    "marking.no_equals",
    "marking.no_result",
    "marking.no_then",
    "marking.not_a_paper",
)
"""Sentences that are no longer shown. A stored wording file may still replace them."""

_FIRST_CATALOGUES = frozenset((
    "backprop", "bayes", "c45", "cart", "commands", "common", "confusion", "errors", "evaluation",
    "exercises", "ila", "j48", "knn", "lessons", "marking", "pages", "perceptron", "pruning",
    "quinlan", "regression", "regression_tree", "rough", "table", "tree_options", "trees",
    "vectors", "web", "word",
))  # fmt: skip
"""The catalogues of the first release, whose keys stored wording files name without a prefix."""


class Translator:
    """A callable that formats a message by key: `translate("trees.split", attribute=...)`.

    Arguments are inserted literally and are never parsed as markup.
    """

    def __init__(self, lang: str, wording: str | None = None) -> None:
        self.lang = lang
        self._overrides = read_wording(wording) if wording else {}

    def __call__(self, key: str, /, **arguments: object) -> Line:
        override = self._overrides.get(key)
        entry = override if override and self.lang in override else messages.get_entry(key)
        return build_line(*messages.fill_placeholders(entry, self.lang, arguments))

    def format_plain(self, key: str, /, **arguments: object) -> str:
        return format_plain_text(self(key, **arguments))

    def join_with_and(self, items: Iterable[object]) -> Line:
        """Join `items` as in "A, B and C"."""
        *others, last = list(items) or [""]
        return (
            self("common.and", others=join_inlines(others), last=last)
            if others
            else build_line(last)
        )


def join_inlines(items: Iterable[object], separator: object = ", ") -> Line:
    return build_line(*[part for item in items for part in (separator, item)][1:])


def read_wording(path: str) -> dict[str, messages.Entry]:
    """Read the wording file at `path` and return its entries by full catalogue key.

    A key may omit its catalogue: `[split]` for `[trees.split]`. Raise `TracerError` for an unknown
    or ambiguous key, a malformed entry or an unknown placeholder.
    """
    bundled_entries = {
        f"{name}.{key}": entry
        for name in messages.list_catalogue_names()
        for key, entry in messages.load_catalogue(name).items()
    }
    overrides: dict[str, messages.Entry] = {}
    for raw_key, entry in _iter_entries(files.read_toml(path), path):
        keys = [key for key in bundled_entries if raw_key in (key, key.partition(".")[2])]
        if not keys and any(raw_key in (key, key.partition(".")[2]) for key in _RETIRED_KEYS):
            continue
        if not keys:
            raise TracerError(
                "errors.no_sentence",
                path=path,
                word=raw_key,
                near=find_closest_match(raw_key, bundled_entries),
            )
        # A short key keeps its meaning when a later catalogue uses the same word.
        keys = [key for key in keys if key.partition(".")[0] in _FIRST_CATALOGUES] or keys
        if len(keys) > 1:
            raise TracerError("errors.which_sentence", path=path, word=raw_key, among=keys)
        _validate_entry(entry, bundled_entries[keys[0]], path, raw_key)
        overrides[keys[0]] = entry
    return overrides


def _iter_entries(
    toml: Mapping[str, Any], path: str, prefix: str = ""
) -> Iterator[tuple[str, Any]]:
    for key, entry in toml.items():
        if not isinstance(entry, dict):
            raise TracerError("errors.bad_sentence", path=path, word=prefix + key)
        if all(isinstance(pattern, str) for pattern in entry.values()):
            yield prefix + key, entry
        else:
            yield from _iter_entries(entry, path, f"{prefix}{key}.")


def _validate_entry(
    entry: messages.Entry, bundled_entry: messages.Entry, path: str, key: str
) -> None:
    valid_placeholders = dict.fromkeys(messages.PLACEHOLDER.findall(bundled_entry["en"]))
    for form, pattern in entry.items():
        if form.removesuffix("_one") not in get_args(messages.Language):
            raise TracerError("errors.bad_sentence", path=path, word=f"{key}.{form}")
        for name in messages.PLACEHOLDER.findall(pattern):
            if name not in valid_placeholders:
                raise build_unknown_name_error(
                    "errors.no_placeholder", name, valid_placeholders, path=path, sentence=key
                )

"""The front matter of a lesson: YAML between two `---` lines at the top of the file."""

import re
from typing import Any, get_args

from msgspec import Struct
lazy import yaml

from tracer.errors import TracerError, build_unknown_name_error
from tracer.lesson.source import LessonSource
from tracer.messages import Language
from tracer.rendering.options import RenderOptions

_FRONT_MATTER_PATTERN = re.compile(r"(\s*)---[ \t]*\n((?:.*\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|$)")
_CREDIT_KEYS = ("subtitle", "course", "author", "date", "department", "institution")
_LETTERHEAD_KEYS = ("institution", "department", "logo", "duration")
_TEXT_KEYS = tuple(dict.fromkeys(("title", *_CREDIT_KEYS, *_LETTERHEAD_KEYS)))
_VALID_KEYS = (*_TEXT_KEYS, "language", "defaults", *RenderOptions.__struct_fields__)
_MAX_DEPTH = 4  # defaults, an algorithm, an option, its values


class FrontMatter(Struct):
    body: str
    """The lesson without its front matter, padded to preserve line numbers."""
    fields: dict[str, str] = {}
    """The text fields that are not empty, by key."""
    institution: list[str] = []
    """The lines of `institution`, such as a ministry and a university."""
    logo: bytes | None = None
    defaults: dict[str, Any] = {}
    """Default options, in the layout of tracer.toml."""
    line_numbers: dict[str, int] = {}
    """The line number of each key."""

    @property
    def title(self) -> str:
        return self.fields.get("title", "")

    @property
    def credits(self) -> list[str]:
        return [self.fields[key] for key in _CREDIT_KEYS if key in self.fields]

    @property
    def has_letterhead(self) -> bool:
        return any(key in self.fields for key in _LETTERHEAD_KEYS)


def read_front_matter(source: LessonSource) -> FrontMatter:
    match = _FRONT_MATTER_PATTERN.match(source.text)
    if not match:
        if re.match(r"\s*---[ \t]*\n\w+:", source.text):
            raise source.locate_error(
                1, TracerError("lessons.unclosed", opening="---", closing="---")
            )
        return FrontMatter(source.text)
    reader = _YamlReader(source, "\n" * (match[1].count("\n") + 1) + match[2])
    fields = reader.read_fields()
    front_matter = FrontMatter(
        "\n" * match[0].count("\n") + source.text[match.end() :], line_numbers=reader.line_numbers
    )
    for key, value in fields.items():
        with source.locate_errors(reader.line_numbers[key]):
            if key not in _VALID_KEYS:
                raise build_unknown_name_error("lessons.no_key", key, _VALID_KEYS)
            if key == "defaults":
                if not isinstance(value or {}, dict):
                    raise TracerError("lessons.needs_pairs", key=key)
                front_matter.defaults |= value or {}
            elif key == "language":
                if value not in get_args(Language):
                    raise build_unknown_name_error(
                        "errors.bad_choice", str(value), get_args(Language), option=key
                    )
                front_matter.defaults["lang"] = value
            elif key in RenderOptions.__struct_fields__:
                front_matter.defaults[key] = value
            elif text := _normalize_text(key, value):
                front_matter.fields[key] = text
                if key == "institution":
                    lines = value if isinstance(value, list) else value.splitlines()
                    front_matter.institution = [_normalize_text(key, line) for line in lines]
                elif key == "logo":
                    front_matter.logo = source.read_image(text)
    return front_matter


def _normalize_text(key: str, value: object) -> str:
    items = value if isinstance(value, list) else [value]
    if not all(isinstance(item, str) for item in items):
        raise TracerError("lessons.needs_words", key=key)
    return " ".join(", ".join(map(str, items)).split())


class _YamlReader:
    """A YAML reader that keeps every scalar as a string, such as `No`, and ignores tags."""

    def __init__(self, source: LessonSource, text: str) -> None:
        self._source = source
        self._text = text
        self._seen: set[int] = set()
        self.line_numbers: dict[str, int] = {}

    def read_fields(self) -> dict[str, Any]:
        try:
            root = yaml.compose(self._text, yaml.BaseLoader)
        except (yaml.YAMLError, RecursionError) as error:
            mark = getattr(error, "problem_mark", None)
            line = min(mark.line + 1, self._text.count("\n")) if mark else 1
            raise self._source.locate_error(line, TracerError("lessons.bad_yaml")) from None
        fields = self._read_value(root, 0) if root else {}
        if not isinstance(fields, dict):
            raise self._source.locate_error(2, TracerError("lessons.bad_yaml"))
        return fields

    def _read_value(self, node: yaml.Node, depth: int) -> Any:
        if isinstance(node.value, str):
            # YAML would take the end of `title: Homework #2` for a comment.
            comment_match = re.compile(r" +#\d.*").match(self._text, node.end_mark.index)
            return node.value + (comment_match[0] if comment_match else "")
        if depth >= _MAX_DEPTH or id(node) in self._seen:
            raise self._source.locate_error(
                node.start_mark.line + 1, TracerError("lessons.bad_yaml")
            )
        self._seen.add(id(node))
        if node.tag.endswith(":seq") or not all(isinstance(child, tuple) for child in node.value):
            return [self._read_value(child, depth + 1) for child in node.value]
        pairs: dict[str, Any] = {}
        for name, value in node.value:
            key, line = str(name.value).lower().replace("-", "_"), name.start_mark.line + 1
            if key in pairs:
                raise self._source.locate_error(line, TracerError("lessons.twice", word=key))
            self.line_numbers.setdefault(key, line)
            pairs[key] = self._read_value(value, depth + 1)
        return pairs

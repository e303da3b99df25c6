"""Rendering of Jinja templates, which arrange values as Markdown, into blocks.

No value reaches the Markdown parser. Each is replaced by an opaque slot and restored after parsing,
so a cell such as `a_b` or `<b>` stays literal text.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from functools import cache
from typing import Any, Literal

import jinja2
from jinja2.bccache import Bucket
from markupsafe import Markup

from tracer import resources
from tracer.document import blocks
from tracer.rendering import markdown_cache
from tracer.rendering.exam import tag_block
from tracer.rendering.markdown import MarkdownReader, group_paragraphs

_SLOT_MARKER = "\ue000"
_SLOT_PATTERN = re.compile(f"{_SLOT_MARKER}(\\d+);")
_slot_values: ContextVar[list[Any]] = ContextVar("values")
Caller = Callable[[], str]


def render_template(
    template: str, data_table: blocks.Table | None = None, **variables: object
) -> blocks.Blocks:
    """Render the Jinja `template` with `variables` and return the resulting blocks.

    Each step block holds a reference to `data_table`, the table of the training set, unless the
    template gives it another `table`.
    """
    step_kinds: list[str] = []

    def build_step(
        kind: str,
        rows: Sequence[int] = (),
        highlights: Sequence[blocks.Highlight] = (),
        table: blocks.Table | None = None,
        *,
        caller: Caller,
    ) -> str:
        if not (content := _parse_blocks(caller())):
            return ""
        step_kinds.append(kind)
        step_id = f"{kind}-{step_kinds.count(kind)}"
        return _create_slot(
            blocks.Step(step_id, kind, content, tuple(rows), table or data_table, tuple(highlights))
        )

    token = _slot_values.set([])
    try:
        return _parse_blocks(
            _get_environment().get_template(template).render(step=build_step, **variables)
        )
    finally:
        _slot_values.reset(token)


def _build_columns(*columns: object) -> blocks.Block | list[blocks.Blocks]:
    """Lay out `columns` side by side, and drop those that are empty."""
    nonempty_columns = [
        content
        for column in columns
        if (content := tuple(group_paragraphs(_flatten_value(column))))
    ]
    return (
        blocks.Columns(tuple(nonempty_columns)) if len(nonempty_columns) > 1 else nonempty_columns
    )


def _build_note(tone: Literal["plain", "good", "bad"] = "plain", *, caller: Caller) -> str:
    content = _parse_blocks(caller())
    return _create_slot(blocks.Note(content, tone) if content else None)


def _tag_content(*names: object, caller: Caller) -> str:
    """Record that the last block of the content works out `names`."""
    *leading_blocks, last_block = _parse_blocks(caller())
    return _create_slot((*leading_blocks, tag_block(last_block, *names)))


def _create_slot(value: object, end: str = "\n") -> str:
    values = _slot_values.get()
    values.append(value)
    return f"{_SLOT_MARKER}{len(values) - 1};{end}"


@jinja2.pass_eval_context  # This also stops Jinja from calling it at compile time.
def _finalize_value(_: object, value: object) -> str:
    """Return a slot for `value`, or its text if it is marked `|safe`.

    Raise `jinja2.UndefinedError` if `value` is undefined.
    """
    return str(value) if isinstance(value, (Markup, jinja2.Undefined)) else _create_slot(value, "")


class _BytecodeCache(jinja2.BytecodeCache):
    """A bytecode cache with checksums. Jinja's file cache would execute corrupted bytecode."""

    def load_bytecode(self, bucket: Bucket) -> None:
        if content := resources.read_cache(f"template-{bucket.key}.cache"):
            bucket.bytecode_from_string(content)

    def dump_bytecode(self, bucket: Bucket) -> None:
        resources.write_cache(f"template-{bucket.key}.cache", bucket.bytecode_to_string())


@cache
def _get_environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(resources.TEMPLATE_DIRECTORY),
        bytecode_cache=_BytecodeCache(),
        undefined=jinja2.StrictUndefined,
        finalize=_finalize_value,
        auto_reload=False,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals.update(
        build_columns=_build_columns, note=_build_note, works_out=_tag_content
    )
    return environment


def _parse_blocks(markdown: str) -> blocks.Blocks:
    segments = _SLOT_PATTERN.split(markdown)
    values = list(map(_slot_values.get().__getitem__, map(int, segments[1::2])))
    skeleton = _SLOT_MARKER.join(segments[::2])
    if not skeleton.replace(_SLOT_MARKER, "").strip():
        leaves = _flatten_value(values)
        content = tuple([leaf for leaf in leaves if isinstance(leaf, blocks.Block)])
        if len(content) == len(leaves):  # Only blocks, so there is no Markdown to parse.
            return content
    nodes: Any = markdown_cache.parse_markdown(skeleton)
    return _SlotReader(iter(values)).read_blocks(nodes)


class _SlotReader(MarkdownReader):
    def __init__(self, values: Iterator[object]) -> None:
        self._values = values

    def read_text(self, text: str) -> list[blocks.Inline | blocks.Block]:
        first_segment, *segments = text.split(_SLOT_MARKER)
        leaves: list[blocks.Inline | blocks.Block] = [first_segment] if first_segment else []
        for segment in segments:
            leaves += _flatten_value(next(self._values))
            if segment:
                leaves.append(segment)
        return leaves


def _flatten_value(value: object) -> list[blocks.Inline | blocks.Block]:
    leaves: list[blocks.Inline | blocks.Block] = []
    for item in value if isinstance(value, (tuple, list)) else (value,):
        if type(item) is str or isinstance(item, blocks.Block):
            leaves.append(item)
        elif isinstance(item, (tuple, list)):
            leaves += _flatten_value(item)
        elif item is not None:
            leaves += blocks.build_line(item)
    return leaves

"""Selection of the parts of a solution that `--show` names."""

from collections import Counter
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from tracer.document import blocks
from tracer.errors import TracerError, find_closest_match
from tracer.rendering.context import MAX_DISPLAYED_ROWS, RenderContext

_INTRODUCTION_KINDS = ("problem", "method")
_SELECTOR_KEYWORDS = ("solution", "working", "table", "none")
_MAX_STATEMENT_ROWS = 500


def select_parts(
    selector_lists: Sequence[str],
    get_content: Callable[[], blocks.Blocks],
    get_context: Callable[[], RenderContext],
) -> list[blocks.Block]:
    """Return the blocks that the comma-separated `selector_lists` name, each step once.

    A selector is a keyword such as `table`, a step kind, a step id, or a range such as
    `node-1..choice-1`. `get_content` returns the solution's blocks, and `get_context` a context
    with the training rows. Each is called only for a selector that needs it.
    """
    matches = [
        block
        for selector_list in selector_lists
        for selector in selector_list.split(",")
        for block in _resolve_selector(selector.strip().lower(), get_content, get_context)
    ]
    # Remove duplicates: `working,tree` selects the tree twice.
    return list(
        {getattr(block, "id", index): block for index, block in enumerate(matches)}.values()
    )


def _resolve_selector(
    selector: str,
    get_content: Callable[[], blocks.Blocks],
    get_context: Callable[[], RenderContext],
) -> Sequence[blocks.Block]:
    if selector == "none":
        return []
    if selector == "table":
        return [build_full_table(get_context())]
    content = get_content()
    if selector == "solution":
        return content
    if selector == "working":
        return [
            block for block in content if getattr(block, "kind", None) not in _INTRODUCTION_KINDS
        ]
    first, is_range, last = selector.partition("..")
    if not is_range:
        return [content[index] for index in _find_step_indices(content, selector)]
    start = _find_step_indices(content, first)[0] if first else 0
    end = _find_step_indices(content, last)[-1] if last else len(content)
    if end < start:
        raise TracerError("lessons.backwards", first=first, last=last)
    return content[start : end + 1]


def _find_step_indices(content: blocks.Blocks, selector: str) -> list[int]:
    steps = {index: block for index, block in enumerate(content) if isinstance(block, blocks.Step)}
    indices = [index for index, step in steps.items() if selector in (step.id, step.kind)]
    if not indices:
        counts = Counter(step.kind for step in steps.values())
        step_descriptions = [
            kind if count == 1 else f"{kind} ({kind}-1 … {kind}-{count})"
            for kind, count in counts.items()
        ]
        closest_match = (
            find_closest_match(selector, [*_SELECTOR_KEYWORDS, *counts], min_similarity=0.75)
            if "-" not in selector
            else None
        )
        raise TracerError(
            "lessons.no_step",
            word=selector,
            near=closest_match,
            among=[*_SELECTOR_KEYWORDS, *step_descriptions],
        )
    return indices


def build_full_table(context: RenderContext) -> blocks.Table:
    """Return the unabridged training table of `context`.

    Raise `TracerError` if it has more than `_MAX_STATEMENT_ROWS` rows.
    """
    numbers = range(1, context.table.size + 1)
    if len(numbers) > _MAX_STATEMENT_ROWS:
        raise TracerError("lessons.long_table", count=len(numbers), most=_MAX_STATEMENT_ROWS)
    chunks = [
        context.build_row_table(numbers[start : start + MAX_DISPLAYED_ROWS])
        for start in range(0, len(numbers), MAX_DISPLAYED_ROWS)
    ]
    return replace(chunks[0], rows=tuple(row for chunk in chunks for row in chunk.rows))

"""Selection of the parts of a solution that a `tracer` block displays."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from tracer.document import blocks
from tracer.document.page_layout import flatten_steps
from tracer.lesson.executor import CommandRun
from tracer.rendering.excerpts import build_full_table, select_parts

_STATEMENT_KINDS = ("problem", "given")


def select_blocks(run: CommandRun, selector_lists: Sequence[str]) -> list[blocks.Block]:
    """Return the blocks of `run` that the comma-separated `selector_lists` name."""
    selected = select_parts(
        selector_lists,
        lambda: run.document.blocks,
        lambda: (run if run.context.has_steps else run.full_detail_run).context,
    )
    # A single step loses its heading, because the lesson supplies one.
    return [_remove_heading(selected[0])] if len(selected) == 1 else selected


def build_statement(run: CommandRun, include_diagnostics: bool) -> list[blocks.Block]:
    """Build the exercise statement for `run`: the table, the instances and the settings.

    `include_diagnostics` adds the notes on how the table was read, which are useful only to someone
    who has its file.
    """
    if run.question:
        table = next((block for block in run.question if isinstance(block, blocks.Table)), None)
        return [blocks.Step("problem", "problem", tuple(flatten_steps(run.question)), data=table)]
    run = run.full_detail_run

    def select_statement_blocks(step: blocks.Step) -> Iterator[blocks.Block]:
        return (
            build_full_table(run.context) if block == run.context.data_table else block
            for block in step.blocks
            if include_diagnostics or step.kind != "problem" or not isinstance(block, blocks.Note)
        )

    return [
        _remove_heading(replace(block, blocks=tuple(select_statement_blocks(block))))
        for block in run.document.blocks
        if isinstance(block, blocks.Step) and block.kind in _STATEMENT_KINDS
    ]


def select_answer_blocks(run: CommandRun, selector_lists: Sequence[str]) -> list[blocks.Block]:
    """Return the solution blocks of `run` that `selector_lists` name, without the statement."""
    selected = select_blocks(run, selector_lists or ["working"])
    return [block for block in selected if getattr(block, "kind", None) not in _STATEMENT_KINDS]


def _remove_heading(block: blocks.Block) -> blocks.Block:
    if isinstance(block, blocks.Step) and len(block.blocks) > 1:
        return replace(block, blocks=block.blocks[isinstance(block.blocks[0], blocks.Heading) :])
    return block

"""The division of a document into sections, each of which starts a slide."""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import groupby, takewhile
from typing import NamedTuple, TypeGuard

from msgspec.structs import replace

from tracer.document.blocks import (
    AnswerSpace,
    Block,
    Blocks,
    Equation,
    Heading,
    PageBreak,
    Paragraph,
    Step,
    format_plain_text,
)

_MAX_INTRO_LENGTH = 240
"""The maximum character count of a paragraph that shares a slide with the step after it."""


class Section(NamedTuple):
    headings: tuple[Heading, ...]
    """The enclosing headings, outermost first."""
    new_headings: tuple[Heading, ...]
    """The headings whose sections start here."""
    step: Step = Step("", "prose", ())
    """The content, without its leading headings. A run of prose has an empty id."""


def split_sections(blocks: Sequence[Block]) -> Iterator[Section]:
    """Yield one section for each step or run of prose in `blocks`.

    A step's leading headings become its title, and remain until later headings replace them.
    """
    headings: tuple[Heading, ...] = ()
    new_headings: tuple[Heading, ...] = ()
    outer_headings = headings
    for step in _merge_equation_steps(_convert_to_steps(blocks)):
        # Prose after a solution returns to the lesson's headings.
        if not step.id and not new_headings:
            headings = outer_headings
        leading_headings = [
            block for block in takewhile(_is_heading, step.blocks) if _is_heading(block)
        ]
        for new_heading in leading_headings:
            if new_headings and (
                new_headings[-1].level >= new_heading.level or new_headings[-1].level == 1
            ):
                yield Section(headings, new_headings)
                new_headings = ()
            headings = _push_heading(headings, new_heading)
            new_headings = (*new_headings, new_heading)
        body = step.blocks[len(leading_headings) :]
        if content := tuple(block for block in body if not isinstance(block, AnswerSpace)):
            if new_headings and new_headings[-1].level == 1:
                yield Section(headings, new_headings)
                new_headings = ()
            yield Section(headings, new_headings, replace(step, blocks=content))
            headings = reduce(_push_heading, filter(_is_heading, content), headings)
            new_headings = ()
        outer_headings = outer_headings if step.id else headings
    if new_headings:
        yield Section(headings, new_headings)


def _is_heading(block: Block) -> TypeGuard[Heading]:
    return isinstance(block, Heading)


def _push_heading(headings: tuple[Heading, ...], new_heading: Heading) -> tuple[Heading, ...]:
    return (*(ancestor for ancestor in headings if ancestor.level < new_heading.level), new_heading)


def _convert_to_steps(blocks: Sequence[Block]) -> Iterator[Step]:
    """Yield `blocks` as steps, wrapping prose in steps with an empty id.

    Each heading or page break starts a new prose step.
    """
    prose: list[Block] = []
    for block in blocks:
        intro: Blocks = ()
        if isinstance(block, Step) and block.blocks and not _is_heading(block.blocks[0]):
            intro = (prose.pop(),) if _ends_with_intro(prose) else ()
        if isinstance(block, Step | Heading | PageBreak) and (prose or intro):
            yield Step("", "prose", tuple(prose))
            prose = []
        if isinstance(block, Step):
            yield replace(block, blocks=intro + block.blocks)
        elif not isinstance(block, PageBreak):
            prose.append(block)
    yield Step("", "prose", tuple(prose))


def _merge_equation_steps(steps: Iterable[Step]) -> Iterator[Step]:
    """Merge consecutive single-equation `steps` that have the same kind and rows.

    For example, the gains of a brief solution share one slide.
    """

    def get_group_key(step: Step) -> object:
        is_single_equation = (
            step.id and len(step.blocks) == 1 and isinstance(step.blocks[0], Equation)
        )
        return (step.kind, step.rows, step.data) if is_single_equation else object()

    for _, (first, *remaining) in groupby(steps, get_group_key):
        yield replace(
            first,
            blocks=first.blocks + tuple(step.blocks[0] for step in remaining),
            highlights=() if remaining else first.highlights,
        )


def _ends_with_intro(prose: list[Block]) -> bool:
    match prose:
        case [Paragraph(content)] | [Heading(), Paragraph(content)]:
            return len(format_plain_text(content)) <= _MAX_INTRO_LENGTH
    return False

"""The working of the steps that an exam's parts ask for, from the solution at exam detail."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from msgspec import Struct, structs

from tracer.document import blocks
from tracer.document.math.nodes import Math
from tracer.formula.names import format_answer
from tracer.formula.quantities import Quantity
from tracer.lesson.executor import CommandRun
from tracer.marking.matching.lookup import collect_key_entries
from tracer.marking.plugins.registry import load_marking_rules
from tracer.marking.scoring.blanks import list_blanks
from tracer.rendering.answer_key import format_answer_key, format_key_value
from tracer.rendering.context import RenderContext
from tracer.rendering.exam import iter_tagged_items

StepPoints = Mapping[str, Fraction]
"""The points of a part's steps, by their text in marking: a name, or a whole rule."""
_MARKUP_CHARACTERS = frozenset("_^√[")


class WorkingRow(Struct):
    """A row of a marking scheme: some working, and the points of the steps in it."""

    content: list[blocks.Block]
    points: dict[str, Fraction] = {}
    """By the step's name in the answer key."""


def list_key_lines(run: CommandRun, steps: StepPoints) -> list[str]:
    """Return the lines of the answer key of `run` that state `steps`, in the key's order."""
    context = run.context
    lines = format_answer_key(context.log, context.render_options).splitlines()
    selected = {
        text: line
        for line in lines
        for text in steps
        if line == text or line.startswith(f"{text} = ")
    }
    for text in steps:
        if text not in selected:  # Only `ask` can require a step that the solution omits.
            value = _look_up_step(run, text)
            formatted_value = (
                format_key_value(value, context.rounding_plan, context.render_options)
                if isinstance(value, Quantity)
                else value
            )
            selected[text] = f"{text} = {formatted_value}"
    return list(selected.values())


def build_working_rows(run: CommandRun, parts: Sequence[StepPoints]) -> list[list[WorkingRow]]:
    """Divide the solution of `run` among `parts`, and return the rows of each.

    Working that no part asks for goes to the next asked step, and is omitted if there is none.
    Optional working is omitted too. The finished tree stays with the step before it.
    """
    names_by_text = {
        format_answer(value): name
        for name, value in collect_key_entries(run.result.log).items()
        if not isinstance(value, Quantity) and name[1:].isdecimal()
    }
    remaining_points = [
        {names_by_text.get(text, text): points for text, points in part.items()} for part in parts
    ]
    asked_names = [set(points) for points in remaining_points]
    all_blanks = list_blanks(run.result.log, load_marking_rules(run.algorithm))
    omitted_names = {blank.text for blank in all_blanks if blank.is_optional}
    rows: list[list[WorkingRow]] = [[] for _ in parts]
    pending: list[blocks.Block] = []
    last_index = None
    for kind, block in _iter_working_blocks(run.result.document(detail="exam").blocks):
        names = [name for item in iter_tagged_items([block]) for name in item.answer_names]
        indices = [
            index for index, points in enumerate(remaining_points) if points.keys() & set(names)
        ]
        if not indices and not (names and omitted_names.issuperset(names)):
            pending.append(block)
            if kind == "tree" and isinstance(block, blocks.Figure) and last_index is not None:
                rows[last_index].append(WorkingRow(pending))
                pending = []
            last_index = last_index if kind == "tree" else None
        for index in indices:
            part_points = remaining_points[index]
            points = {name: part_points.pop(name) for name in names if name in part_points}
            other_names = set().union(*asked_names) - asked_names[index]
            own_block = _select_rows(block, asked_names[index], other_names | omitted_names)
            rows[index] += _split_after_displays(pending, own_block, points)
            pending, last_index = [], index
    for part_rows, part_points in zip(rows, remaining_points, strict=True):
        part_rows += (
            WorkingRow([_derive_step(run, name)], {name: points})
            for name, points in part_points.items()
        )
    return rows


def _iter_working_blocks(content: blocks.Blocks) -> Iterator[tuple[str, blocks.Block]]:
    """Yield the blocks of `content` that can each have a row, with the kind of their step."""
    for step in content:
        kind = step.kind if isinstance(step, blocks.Step) else ""
        if isinstance(step, blocks.Step) and kind == "problem":  # Notes on how the table was read.
            yield from ((kind, block) for block in step.blocks if isinstance(block, blocks.Note))
        elif kind != "given":
            yield from ((kind, block) for block in _split_block(step))


def _split_block(block: blocks.Block) -> Iterator[blocks.Block]:
    """Yield `block`, or its children if they work out separate steps."""
    has_tagged_children = not block.answer_names and any(iter_tagged_items([block]))
    match block:
        case blocks.Heading(_, content):
            yield blocks.Paragraph((blocks.Styled("emphasis", content),))
        case blocks.Step(blocks=children):
            yield from (*_split_block(child) for child in children)
        case blocks.List(groups) | blocks.Columns(groups) if has_tagged_children:
            yield from (*_split_block(child) for group in groups for child in group)
        case blocks.Table(rows=rows):
            yield structs.replace(block, rows=tuple(map(_convert_to_text, rows)))
        case _:
            yield block


def _convert_to_text(row: blocks.TableRow) -> blocks.TableRow:
    """Return `row` with its formulas as text, which can wrap, unless text would show markup."""

    def convert_inline(inline: blocks.Inline) -> blocks.Inline:
        text = blocks.format_plain_text((inline,))
        return text if isinstance(inline, Math) and _MARKUP_CHARACTERS.isdisjoint(text) else inline

    return structs.replace(row, cells=tuple(tuple(map(convert_inline, cell)) for cell in row.cells))


def _select_rows(
    block: blocks.Block, asked_names: set[str], omitted_names: set[str]
) -> blocks.Block:
    """Return `block` without the table rows that work out `omitted_names` and no `asked_names`."""
    if not isinstance(block, blocks.Table):
        return block
    rows = (
        row
        for row in block.rows
        if omitted_names.isdisjoint(row.answer_names) or asked_names.intersection(row.answer_names)
    )
    return structs.replace(block, rows=tuple(rows))


def _split_after_displays(
    leading_blocks: Sequence[blocks.Block], block: blocks.Block, points: dict[str, Fraction]
) -> list[WorkingRow]:
    """Return the rows of `block`, which earns `points`, and of the `leading_blocks` before it.

    Each formula, table or figure ends a row, so that `points` is level with `block`.
    """
    rows = [WorkingRow([])]
    for leading_block in leading_blocks:
        rows[-1].content.append(leading_block)
        if not isinstance(leading_block, blocks.Paragraph):
            rows.append(WorkingRow([]))
    rows[-1].content.append(block)
    rows[-1].points = points
    return rows


def _derive_step(run: CommandRun, name: str) -> blocks.Block:
    """Build the working of the step `name`, which the solution at exam detail does not show."""
    value = _look_up_step(run, name)
    if not isinstance(value, Quantity):
        return blocks.Paragraph((f"{name} = {value}",))
    render_options = structs.replace(run.result.render_options, detail="exam")
    context = RenderContext(run.result.log, render_options)
    return context.create_derivation().build_equation(value, context.stages)


def _look_up_step(run: CommandRun, name: str) -> Quantity | str:
    """Return the quantity `name` of `run`, or the text of the decision `name`."""
    value = collect_key_entries(run.result.log).get(name) or run.result[name]
    return value if isinstance(value, Quantity) else format_answer(value)

"""The building blocks of `--detail exam`, each tagged with the answers that it works out."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from msgspec import structs

from tracer.document import blocks
from tracer.document.math import nodes as math_nodes
from tracer.formula.quantities import Quantity

_SLASH = math_nodes.Operator("/", "tight")


def tag_block[Item: blocks.Block | blocks.TableRow](item: Item, *names: object) -> Item:
    """Return `item` with `names` added to its `answer_names`.

    A name is a `Quantity`, a `Name`, or the text of either, such as "R1".
    """
    keys = [name.key if isinstance(name, Quantity) else str(name) for name in names]
    answer_names = tuple(dict.fromkeys([*item.answer_names, *keys]))
    return structs.replace(item, answer_names=answer_names)


def build_tagged_row(
    cells: Iterable[object], names: Iterable[object], is_marked: bool = False
) -> blocks.TableRow:
    """Return a table row of `cells` that works out `names`."""
    row = blocks.TableRow(blocks.build_cells(*cells), "marked" if is_marked else "plain")
    return tag_block(row, *names)


def iter_tagged_items(content: Sequence[blocks.Block]) -> Iterator[blocks.Block | blocks.TableRow]:
    """Yield the blocks and table rows in `content` that have `answer_names`, in document order."""
    for block in blocks.walk_blocks(content):
        rows = block.rows if isinstance(block, blocks.Table) else ()
        items: list[blocks.Block | blocks.TableRow] = [block, *rows]
        yield from (item for item in items if item.answer_names)


def format_cell_working(equation: blocks.Equation) -> math_nodes.Math:
    """Return the right-hand sides of `equation` for a table cell: (2 + 1)/(9 + 3) = 3/12."""
    first_step, *other_steps = (step for line in equation.lines for step in line)
    items = (item for step in other_steps for item in (step.relation, step.math))
    return unstack_fractions(math_nodes.build_row(first_step.math, *items))


def unstack_fractions(math: math_nodes.Math) -> math_nodes.Math:
    """Return `math` with each fraction written with a slash, since a stacked one is tiny inline."""
    match math:
        case math_nodes.Fraction(numerator, denominator):
            return math_nodes.build_row(
                _unstack_operand(numerator), _SLASH, _unstack_operand(denominator)
            )
        case math_nodes.Row(items):
            return math_nodes.build_row(*map(unstack_fractions, items))
        case math_nodes.Fenced(inner, open_bracket, close_bracket):
            return math_nodes.Fenced(unstack_fractions(inner), open_bracket, close_bracket)
        case math_nodes.Root():
            return structs.replace(math, inner=unstack_fractions(math.inner))
        case math_nodes.Scripts():
            return structs.replace(math, base=unstack_fractions(math.base))
    return math


def unstack_cells(row: blocks.TableRow) -> blocks.TableRow:
    """Return `row` with each fraction in its cells written with a slash."""
    cells = (
        tuple(
            unstack_fractions(item) if isinstance(item, math_nodes.Math) else item for item in cell
        )
        for cell in row.cells
    )
    return structs.replace(row, cells=tuple(cells))


def _unstack_operand(math: math_nodes.Math) -> math_nodes.Math:
    is_compound = isinstance(math, math_nodes.Row | math_nodes.Fraction)
    unstacked = unstack_fractions(math)
    return (
        math_nodes.Fenced(unstacked) if is_compound and not math_nodes.is_call(math) else unstacked
    )


def place_side_by_side(items: Iterable[Any]) -> blocks.Block | None:
    """Return the blocks `items` as one column each, which wrap if the page is too narrow."""
    columns = tuple((item,) for item in items)
    return blocks.Columns(columns) if columns[1:] else columns[0][0] if columns else None

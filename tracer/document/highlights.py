"""What the table beside a step shows. Slides and the page's step mode share these rules."""

from tracer.document.blocks import Block, Highlight, Step, Table, walk_blocks


def has_sidebar(step: Step) -> bool:
    """Return whether `step.data` belongs beside `step`.

    It does not if the step shows it divided into sub-tables, or if it is abridged and lacks rows
    that the step counts.
    """
    if step.data is None or not step.data.header:
        return False
    headers = [block.header for block in walk_blocks(step.blocks) if isinstance(block, Table)]
    numbers = {row.number for row in step.data.rows}
    counts_hidden_rows = None in numbers and bool(step.highlights) and not step.rows
    return (
        headers.count(step.data.header) < 2 and numbers >= set(step.rows) and not counts_hidden_rows
    )


def list_highlights(step: Step) -> list[Highlight]:
    """Return the highlights of `step`, preceded by those that mark `step.rows`.

    Selecting every row marks nothing. Beside coloured cells, only a current row's number is marked,
    and the other rows are greyed.
    """
    numbers = [row.number for row in step.data.rows if row.number] if step.data else []
    selected_rows = set(step.rows)
    current_rows = tuple(number for number in numbers if number in selected_rows)
    other_rows = tuple(number for number in numbers if number not in selected_rows)
    colours_rows = any(highlight.column is None for highlight in step.highlights)
    if not current_rows or not other_rows or colours_rows:
        return list(step.highlights)
    if not step.highlights:
        return [Highlight(current_rows, "highlight")]
    return [
        Highlight(other_rows, "faded"),
        Highlight(current_rows, "highlight", 0),
        *step.highlights,
    ]


def is_excerpt(block: Block, step: Step) -> bool:
    """Return whether `block` only repeats rows of `step.data`, which the step marks there."""
    if not (isinstance(block, Table) and step.data):
        return False
    column_count = len(step.data.header)
    numbers = {row.number for row in block.rows}
    if block.header[:column_count] != step.data.header or None in numbers:
        return False
    if block.header == step.data.header and not block.caption:
        current_rows = tuple(row for row in step.data.rows if row.number in step.rows)
        return block.rows in (current_rows, step.data.rows)
    # A further column gives each row's state, which a legend also gives.
    explained_rows = {
        row for highlight in step.highlights if highlight.legend for row in highlight.rows
    }
    return any(row.style == "struck" for row in block.rows) and numbers <= explained_rows

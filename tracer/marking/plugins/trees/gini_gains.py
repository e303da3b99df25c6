"""GiniGain as a step that `--ask` can require, where CART's solution omits it."""

from collections.abc import Iterator, Sequence

from tracer.algorithms.cart import gini_gain, split_gini
from tracer.formula.names import Name
from tracer.marking.results import Line
from tracer.marking.runs import Run
from tracer.table.conditions import Condition, Subset


def list_gini_gains(run: Run) -> Iterator[Name]:
    """Yield GiniGain(S, A) for each attribute A that `run` scores at each node S."""
    for quantity in run.log.quantities.values():
        if quantity.quantity_type is split_gini and isinstance(quantity.name.arguments[1], str):
            name = gini_gain.build_name(*quantity.name.arguments)
            yield from [] if run.find_logged(name) else [name]


def find_implied_gini_gains(run: Run, lines: Sequence[Line]) -> Iterator[Name]:
    """Yield GiniGain(S, A) wherever `lines` give the GiniGain of the best test on A."""
    for line in lines:
        if line.is_credited and line.quantity and line.quantity.quantity_type is gini_gain:
            match line.quantity.name.arguments:
                case (Subset() as node, Condition() as test):
                    best = run.get_quantity(gini_gain, gini_gain.build_name(node, test.attribute))
                    if best and best.value == line.quantity.value:
                        yield best.name

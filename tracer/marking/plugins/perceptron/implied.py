"""The steps of a perceptron's training that a paper shows without stating them."""

from collections.abc import Hashable, Iterator

from tracer.algorithms.perceptron import quantities
from tracer.formula.expressions import Number
from tracer.formula.names import Name
from tracer.marking.runs import Run


def find_unchanged_weights(run: Run, credited: set[Hashable]) -> Iterator[Name]:
    """Yield each weight that a row leaves unchanged, if the row's output is in `credited`.

    Only a weight whose formula is a plain number needs this: an initial one, or one after very
    many updates. Any other is a copy of its last update, and is credited with that.
    """
    for quantity in run.log.quantities.values():
        is_weight = quantity.quantity_type in (quantities.weight, quantities.bias)
        if (
            is_weight
            and isinstance(quantity.formula, Number)
            and quantities.output.build_name(*quantity.name.arguments[:2]) in credited
        ):
            yield quantity.name

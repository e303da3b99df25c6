"""The textbook notation of rough sets: U/IND(B), the approximations, POS_B(D) and γ_B(D)."""

from collections.abc import Sequence

from tracer.document.math import nodes as math_nodes
from tracer.formula.names import Label, Name, SetFamily, SetValue
from tracer.rendering.context import MAX_DISPLAYED_ROWS, RenderContext
from tracer.rendering.notation import Notation

B, D, U, X = map(math_nodes.Identifier, "BDUX")
PARTITION = math_nodes.build_row(
    U, math_nodes.Operator("/", "tight"), math_nodes.build_call("IND", B)
)
_OPERATORS: dict[str, math_nodes.Math] = {
    "Lower": math_nodes.Accent(B, "underbar"),
    "Upper": math_nodes.Accent(B, "bar"),
    **{
        symbol: math_nodes.Scripts(math_nodes.Identifier(name), B)
        for symbol, name in [
            ("Boundary", "BN"),
            ("Accuracy", "α"),
            ("Positive", "POS"),
            ("Dependency", "γ"),
        ]
    },
}


class RoughSetNotation(Notation):
    def format_name(self, name: Name) -> math_nodes.Math:
        argument = format_target_set(name.arguments[0]) if name.arguments else D
        return math_nodes.build_row(_OPERATORS[name.symbol], math_nodes.Fenced(argument))


def format_target_set(target: object) -> math_nodes.Math:
    """Return the symbol of the set `target`: its own label, or X with the class as a subscript."""
    if isinstance(target, Label):
        return math_nodes.Identifier(target.text)
    return math_nodes.Scripts(X, math_nodes.Text(str(target)))


def format_set(members: Sequence[int | str], max_count: int = MAX_DISPLAYED_ROWS) -> str:
    displayed_members = [*members[:max_count], "…"] if len(members) > max_count else members
    return "{" + ", ".join(map(str, displayed_members)) + "}" if members else "∅"


def get_members(context: RenderContext, name: Name) -> tuple[int | str, ...]:
    """Return the members of the set that the log records as `name`."""
    answer = context.findings[name]
    assert isinstance(answer, SetValue)
    return answer.members


def get_sets(context: RenderContext, name: Name) -> list[tuple[int | str, ...]]:
    """Return the members of each set in the family that the log records as `name`."""
    answer = context.findings[name]
    assert isinstance(answer, SetFamily)
    return [member_set.members for member_set in answer.sets]

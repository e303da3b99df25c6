"""The abbreviated notation of tree solutions: S_Nắng, I(9, 5), E(A) and Gain(A)."""

from collections.abc import Mapping
from functools import cached_property

from tracer.document.math import nodes as math_nodes
from tracer.formula.names import Name
from tracer.rendering.context import RenderContext
from tracer.rendering.notation import Notation
from tracer.table.conditions import Condition, Subset, build_equality
from tracer.table.row_subset import Counts

_S = math_nodes.Identifier("S")


def build_subset_symbol(subscripts: list[math_nodes.Math]) -> math_nodes.Math:
    return math_nodes.Scripts(_S, math_nodes.join_nodes(subscripts)) if subscripts else _S


class NodeNotation(Notation):
    """Notation relative to one node, where S_Nhẹ means that node's rows with Nhẹ."""

    def __init__(
        self, context: RenderContext, node: Subset, counts: Mapping[Subset, Counts]
    ) -> None:
        super().__init__(context.render_options)
        self._context = context
        self._node = node
        self._counts = counts

    def format_name(self, name: Name) -> math_nodes.Math:
        if self.render_options.notation == "entropy":
            return super().format_name(name)
        subset, *other_arguments = name.arguments
        if name.symbol == "Entropy" and isinstance(subset, Subset) and subset in self._counts:
            return math_nodes.build_call(
                "I",
                *(
                    math_nodes.Numeral(self._context.format_amount(count))
                    for count in self._counts[subset]
                ),
            )
        if name.symbol == "Remainder" and subset != self._node:
            return super().format_name(Name("E", name.arguments))
        if subset != self._node or name.symbol in ("Gini", "GiniGain", "Error", "SD", "SDR"):
            return super().format_name(name)
        symbol = "E" if name.symbol == "Remainder" else name.symbol
        return super().format_name(
            Name(symbol, tuple(other_arguments)) if other_arguments else name
        )

    def format_subset(self, subset: Subset) -> math_nodes.Math:
        if subset == self._node:
            return build_subset_symbol(self._path)
        # A branch holds only rows with a value, so A≠? is omitted.
        conditions = subset.conditions[len(self._node.conditions) :][-1:]
        return build_subset_symbol(list(map(self._format_branch_condition, conditions)))

    def _format_branch_condition(self, condition: Condition) -> math_nodes.Math:
        if condition.relation in ("=", "in"):
            return math_nodes.Text(" ∨ ".join(condition.values))
        return self.format_condition(condition)

    @cached_property
    def _path(self) -> list[math_nodes.Math]:
        return list(map(self._format_path_condition, self._node.conditions))

    def _format_path_condition(self, condition: Condition) -> math_nodes.Math:
        equalities = (build_equality(condition.attribute, value) for value in condition.values)
        if condition.relation not in ("=", "in") or not all(
            map(self._context.is_value_unambiguous, equalities)
        ):
            return self.format_condition(condition)
        return self._format_branch_condition(condition)

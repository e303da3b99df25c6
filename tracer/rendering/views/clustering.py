"""What the views of k-means and hierarchical clustering share: names and formulas."""

from collections.abc import Iterable, Sequence

from tracer.algorithms.clustering.points import Metric, list_row_names
from tracer.document import blocks
from tracer.document.math import nodes as math_nodes
from tracer.document.math.plain import format_plain_math
from tracer.formula.names import Name, SetValue
from tracer.rendering.context import MAX_DISPLAYED_ROWS, RenderContext
from tracer.rendering.derivation import Stage, build_definition
from tracer.rendering.math_layout import Symbol, lay_out_symbols
from tracer.rendering.notation import Notation, format_summation, format_variable

DIFFERENCE_STAGE = Stage(
    by_name=False, should_expand=lambda quantity: quantity.name.symbol == "SquaredDistance"
)
_ABRIDGED_MEMBER_COUNT = 12


class ClusterNotation(Notation):
    """Writes a distance as d(P1, P2), and a cluster as the set of its rows' names."""

    def __init__(self, context: RenderContext) -> None:
        super().__init__(context.render_options)
        table = context.table
        self._translate = context.translate
        self.row_names = (
            list_row_names(table) if context.has_steps else list(map(str, range(1, table.size + 1)))
        )
        self.has_generated_names = context.has_steps and not any(
            self.row_names[0] in column.codes_by_value for column in table.labels
        )

    def format_name(self, name: Name) -> math_nodes.Math:
        if name.symbol != "Distance":
            return super().format_name(name)
        return math_nodes.build_call("d", *self.format_endpoints(name))

    def format_endpoints(self, name: Name) -> Iterable[math_nodes.Math]:
        """Return the two rows or clusters that the distance `name` is between."""
        for argument in name.arguments:
            rows = argument.members if isinstance(argument, SetValue) else (argument,)
            yield math_nodes.Text(self.format_cluster([int(str(row)) for row in rows]))

    def format_cluster(self, rows: Sequence[int]) -> str:
        """Return the set of `rows`, or for one row its bare name."""
        return self.row_names[rows[0] - 1] if len(rows) == 1 else self.format_set(rows)

    def format_set(self, rows: Sequence[int]) -> str:
        """Return the names of `rows` in braces. A long set is abridged, with its size."""
        if len(rows) <= MAX_DISPLAYED_ROWS:
            return "{" + ", ".join(self.row_names[row - 1] for row in rows) + "}" if rows else "∅"
        members = self.format_set(rows[:_ABRIDGED_MEMBER_COUNT]).removesuffix("}") + ", …}"
        return self._translate.format_plain("clustering.long_set", set=members, count=len(rows))


def build_distance_definition(metric: Metric, first: str, second: str) -> blocks.Equation:
    """Return the formula of `metric` for two points with the symbols `first` and `second`."""
    difference = Symbol(format_variable(first, "j")) - Symbol(format_variable(second, "j"))
    right_side = (
        math_nodes.Root(format_summation(lay_out_symbols(difference**2), "j"))
        if metric == "euclidean"
        else format_summation(lay_out_symbols(abs(difference)), "j")
    )
    left_side = math_nodes.build_call("d", format_variable(first), format_variable(second))
    return build_definition(left_side, right_side)


def get_finding_rows(context: RenderContext, name: Name) -> tuple[int, ...]:
    """Return the rows in the set that the log gives as the answer to `name`."""
    answer = context.findings[name]
    assert isinstance(answer, SetValue)
    return tuple(map(int, answer.members))


def format_cluster_symbol(index: int) -> math_nodes.Math:
    return format_variable("C", index + 1)


def format_figure(figure: math_nodes.Math, is_least: bool) -> blocks.Inline:
    """Return `figure` as the text of a table cell, in bold if `is_least`."""
    text = format_plain_math(figure)
    return blocks.make_strong(text) if is_least else text

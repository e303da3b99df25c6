"""The view of k-means: each iteration's distances, clusters, centroids and plot."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property

import msgspec

from tracer.algorithms.clustering.points import (
    build_cluster_label,
    build_cluster_name,
    get_cluster_index,
)
from tracer.algorithms.kmeans.algorithm import IterationsStopped, StartSelected, build_nearest_name
from tracer.algorithms.kmeans.quantities import (
    MAX_TRACED_ROWS,
    centroid,
    distance,
    final_centroid,
    final_sse,
)
from tracer.algorithms.kmeans.start import KMeansOptions
from tracer.document import blocks
from tracer.document.figures.drawing import get_class_tone
from tracer.document.math import nodes as math_nodes
from tracer.formula.expressions import Operation
from tracer.formula.names import Name
from tracer.formula.quantities import Quantity
from tracer.rendering import plots
from tracer.rendering.context import RenderContext
from tracer.rendering.derivation import VALUE_STAGE, build_definition
from tracer.rendering.exam import build_tagged_row, tag_block
from tracer.rendering.notation import format_summation, format_variable
from tracer.rendering.translator import join_inlines
from tracer.rendering.views.clustering import (
    DIFFERENCE_STAGE,
    ClusterNotation,
    build_distance_definition,
    format_cluster_symbol,
    format_figure,
    get_finding_rows,
)
from tracer.rendering.views.vectors import build_plot_figure, get_float_values

_MAX_WORKED_ROWS = 12
"""The number of rows whose distances the first iteration works out; the table has the rest."""
_MAX_TUPLE_TERMS = 12
"""With more terms than this in all its means, a centroid's coordinates get a line each."""


class _KMeansNotation(ClusterNotation):
    def format_name(self, name: Name) -> math_nodes.Math:
        if name.symbol != centroid.symbol:
            return super().format_name(name)
        *_, label, attribute = name.arguments
        symbol = _format_centroid_symbol(get_cluster_index(label))
        return math_nodes.build_row(symbol, math_nodes.Fenced(self.format_argument(attribute)))

    def format_endpoints(self, name: Name) -> Iterable[math_nodes.Math]:
        _, row, label = name.arguments
        row_name = math_nodes.Text(self.row_names[int(str(row)) - 1])
        return row_name, _format_centroid_symbol(get_cluster_index(label))

    def format_point(self, coordinates: Sequence[math_nodes.Math]) -> math_nodes.Math:
        if len(coordinates) == 1:
            return coordinates[0]
        separator = math_nodes.Operator(
            ";" if self.render_options.decimal_comma else ",", "separator"
        )
        return math_nodes.Fenced(math_nodes.join_nodes(coordinates, separator))


def _format_centroid_symbol(index: int) -> math_nodes.Math:
    return format_variable("m", index + 1)


class View:
    def __init__(self, context: RenderContext) -> None:
        self.context, self.options = context, msgspec.convert(context.options, KMeansOptions)
        self.notation = _KMeansNotation(context)
        self.derivation = context.create_derivation(self.notation)
        (self.start,) = context.log.filter_events(StartSelected)
        (self.stop,) = context.log.filter_events(IterationsStopped)
        self.k = len(self.start.centroids or self.start.clusters)
        self.labels = list(map(build_cluster_label, range(self.k)))
        self.attributes = list(context.table.attributes_by_name)
        self.has_distances = context.table.size <= MAX_TRACED_ROWS
        self.symbols = {"k": format_variable("k"), "m": format_variable("m", "i")}
        self.symbols["C"] = format_variable("C", "i")

    @cached_property
    def iterations(self) -> list[IterationView]:
        """The iterations by number. Iteration 0 is the start."""
        return [IterationView(self, t) for t in range(self.stop.iteration_count + 1)]

    def build_definitions(self) -> list[blocks.Equation]:
        x, size = format_variable("x"), math_nodes.Fenced(self.symbols["C"], "|", "|")
        membership = math_nodes.build_row(x, math_nodes.Operator("∈", "tight"), self.symbols["C"])
        summation = math_nodes.Limits(math_nodes.Operator("∑", "tight"), membership)
        weight = math_nodes.Fraction(math_nodes.Numeral("1"), size)
        mean = math_nodes.build_row(math_nodes.Fenced(weight, only_inline=True), summation, x)
        return [
            build_distance_definition(self.options.distance, "x", "m"),
            build_definition(self.symbols["m"], mean),
        ]

    def format_start(self) -> blocks.Line:
        """Return the first centroids, or the first clusters, separated by semicolons."""
        if self.start.clusters:
            return self.format_clusters(self.start.clusters)
        parts = []
        for index, point in enumerate(self.start.centroids):
            coordinates = [self.notation.format_exact_number(Fraction(x)) for x in point]
            names = [self.notation.row_names[row - 1] for row in self.start.rows[index : index + 1]]
            sides = [
                _format_centroid_symbol(index),
                *map(math_nodes.Text, names if self.context.has_steps else ()),
                self.notation.format_point(coordinates),
            ]
            parts.append(math_nodes.join_nodes(sides, math_nodes.EQUALS))
        return join_inlines(parts, "; ")

    def format_clusters(self, clusters: Iterable[Sequence[int]]) -> blocks.Line:
        parts = (
            (format_cluster_symbol(index), f" = {self.notation.format_set(rows)}")
            for index, rows in enumerate(clusters)
        )
        return join_inlines(parts, "; ")

    def build_result_table(self) -> blocks.Table:
        context, rows = self.context, []
        for index, label in enumerate(self.labels):
            name = build_cluster_name(label)
            coordinates = [
                context.log[final_centroid.build_name(label, A)] for A in self.attributes
            ]
            cells = (
                format_cluster_symbol(index),
                self.notation.format_set(get_finding_rows(context, name)),
                self.notation.format_point(list(map(self.derivation.format_decimal, coordinates))),
            )
            rows.append(build_tagged_row(cells, [name, *coordinates]))
        keys = ("clustering.cluster", "clustering.members", "kmeans.centroid")
        return blocks.Table(blocks.build_cells(*map(context.translate, keys)), tuple(rows))

    def build_sse_equation(self) -> blocks.Equation:
        sse = self.context.log[final_sse.build_name()]
        has_terms = self.context.has_steps and self.has_distances
        return self.derivation.build_equation(sse, (VALUE_STAGE,) if has_terms else ())

    def build_sse_definition(self) -> blocks.Equation:
        difference = math_nodes.build_row(
            format_variable("x"), math_nodes.Operator(math_nodes.MINUS), self.symbols["m"]
        )
        norm = math_nodes.Fenced(difference, "‖", "‖")
        square = math_nodes.Scripts(norm, superscript=math_nodes.Numeral("2"))
        return build_definition(math_nodes.Identifier("SSE"), format_summation(square))


class IterationView:
    def __init__(self, view: View, number: int) -> None:
        self._view, self._context, self.number = view, view.context, number
        self._notation, self._derivation = view.notation, view.derivation
        self.names = [build_cluster_name(number, label) for label in view.labels]
        self.clusters = (
            [get_finding_rows(view.context, name) for name in self.names]
            if number
            else list(view.start.clusters)
        )
        self.is_last = number == view.stop.iteration_count
        self.is_unchanged = self.is_last and view.stop.reason == "unchanged"
        self._rows = range(1, view.context.table.size + 1)

    def _list_distances(self, row: int) -> list[Quantity]:
        names = (distance.build_name(self.number, row, label) for label in self._view.labels)
        return [self._context.log[name] for name in names]

    def _list_centroids(self, t: int) -> list[list[Quantity]]:
        return [
            [self._context.log[centroid.build_name(t, label, A)] for A in self._view.attributes]
            for label in self._view.labels
        ]

    def build_distance_equations(self) -> list[blocks.Equation]:
        return [
            self._derivation.build_equation(quantity, (DIFFERENCE_STAGE, VALUE_STAGE))
            for row in self._rows[: _MAX_WORKED_ROWS if self._context.is_full else 1]
            for quantity in self._list_distances(row)
        ]

    def build_distance_table(self) -> blocks.Table:
        translate, rows = self._context.translate, []
        for row in self._rows:
            choice = self._context.log.choices[build_nearest_name(self.number, row)]
            distances, nearest = self._list_distances(row), get_cluster_index(choice.chosen)
            figures = (
                format_figure(self._derivation.format_decimal(x), index == nearest)
                for index, x in enumerate(distances)
            )
            cells = (self._notation.row_names[row - 1], *figures, format_cluster_symbol(nearest))
            rows.append(build_tagged_row(cells, [*distances, choice.name]))
        headings = (
            translate("kmeans.distance_to", centroid=_format_centroid_symbol(index))
            for index in range(self._view.k)
        )
        header = (translate("clustering.point"), *headings, translate("clustering.cluster"))
        return blocks.Table(blocks.build_cells(*header), tuple(rows), "l" + "r" * self._view.k)

    def build_partition_matrix(self) -> blocks.Table:
        """Return the matrix U, with a 1 where the cluster of a line holds the row of a column."""
        rows = (
            blocks.TableRow(
                blocks.build_cells(
                    format_cluster_symbol(index), *(int(row in cluster) for row in self._rows)
                )
            )
            for index, cluster in enumerate(self.clusters)
        )
        header = blocks.build_cells(format_variable("U", self.number), *self._notation.row_names)
        return blocks.Table(header, tuple(rows), "l" + "c" * len(self._rows))

    def explain_choices(self) -> Iterator[blocks.Line]:
        """Yield a sentence for each tie and each imposed assignment."""
        for row in self._rows if self._view.has_distances else ():
            choice = self._context.log.choices[build_nearest_name(self.number, row)]
            if choice.best[1:] or choice.chosen != choice.best[0]:
                yield self._context.translate(
                    "kmeans.tie" if choice.chosen == choice.best[0] else "kmeans.imposed",
                    point=self._notation.row_names[row - 1],
                    cluster=format_cluster_symbol(get_cluster_index(choice.chosen)),
                )

    def list_empty_clusters(self) -> list[math_nodes.Math]:
        return [format_cluster_symbol(i) for i, rows in enumerate(self.clusters) if not rows]

    def count_moved_rows(self) -> int:
        previous_clusters = self._view.iterations[self.number - 1].clusters
        pairs = zip(self.clusters, previous_clusters, strict=False)
        return sum(len(set(rows).difference(previous_rows)) for rows, previous_rows in pairs)

    def build_centroid_equations(self) -> Iterator[blocks.Equation]:
        derivation, format_point = self._derivation, self._notation.format_point
        for index, coordinates in enumerate(self._list_centroids(self.number)):
            term_count = len(self.clusters[index]) if self._view.has_distances else 1
            if term_count * len(coordinates) > _MAX_TUPLE_TERMS:
                yield from (derivation.build_equation(x, (VALUE_STAGE,)) for x in coordinates)
                continue
            results = [derivation.build_result_steps(x) for x in coordinates]
            is_rounded = any(steps[-1].relation is math_nodes.APPROX_EQUALS for steps in results)
            is_exact = all(steps[0].relation is math_nodes.EQUALS for steps in results)
            sides = [format_point([steps[0].math for steps in results])] if is_exact else []
            if isinstance(coordinates[0].formula, Operation):
                sides.insert(
                    0, format_point([derivation.format_formula(x.formula) for x in coordinates])
                )
            steps = [blocks.EquationStep(math_nodes.EQUALS, side) for side in sides]
            if is_rounded:
                rounded = format_point([result[-1].math for result in results])
                steps.append(blocks.EquationStep(math_nodes.APPROX_EQUALS, rounded))
            equation = blocks.Equation(_format_centroid_symbol(index), (tuple(steps),))
            yield tag_block(equation, *coordinates)

    def highlight_clusters(self) -> list[blocks.Highlight]:
        return self._context.highlighter.mark_groups(
            ((format_cluster_symbol(index),), rows) for index, rows in enumerate(self.clusters)
        )

    def build_figure(self) -> blocks.Figure | None:
        """Return a plot of the clusters with their new centroids, if there are two attributes."""
        view, context = self._view, self._context
        if len(view.attributes) != 2 or not (view.has_distances or self.is_last):
            return None
        points = list(zip(*map(get_float_values, context.table.attributes), strict=True))
        codes = {row: index for index, rows in enumerate(self.clusters) for row in rows}
        series = plots.group_by_class(
            list(map(str, view.labels)), [codes[row] for row in self._rows], points
        )
        series = [
            msgspec.structs.replace(item, names=[view.notation.row_names[row - 1] for row in rows])
            for item, rows in zip(series, self.clusters, strict=True)
        ]
        centers = [
            (float(x), float(y)) for x, y in self._list_centroids(self.number - self.is_unchanged)
        ]
        series += [
            plots.PointSeries(f"m{index + 1}", [center], get_class_tone(index), "cross")
            for index, center in enumerate(centers)
        ]
        linked_rows = self._rows if view.has_distances else ()
        plot = plots.Plot(
            view.attributes[0],
            view.attributes[1],
            series,
            connectors=[(centers[codes[row]], points[row - 1]) for row in linked_rows],
            has_equal_scales=True,
        )
        caption = context.translate("kmeans.picture", number=self.number)
        return build_plot_figure(context, plot, caption)

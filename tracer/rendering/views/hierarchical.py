"""The view of hierarchical clustering: each merge with its reduced matrix, and the dendrogram."""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice

import msgspec

from tracer.algorithms.clustering.points import Rows, build_cluster_label, build_cluster_name
from tracer.algorithms.hierarchical.algorithm import ClustersMerged, build_merge_name
from tracer.algorithms.hierarchical.quantities import (
    MAX_TRACED_ROWS,
    HierarchicalOptions,
    height,
    identify_distance,
    join_rows,
)
from tracer.document import blocks
from tracer.document.figures.drawing import Tone, get_class_tone
from tracer.document.math import nodes as math_nodes
from tracer.document.math.plain import format_plain_math
from tracer.formula.quantities import Quantity
from tracer.rendering.context import RenderContext, build_abridged_rows
from tracer.rendering.dendrogram import Branch, draw_dendrogram
from tracer.rendering.derivation import NAME_STAGE, VALUE_STAGE, build_definition
from tracer.rendering.exam import build_tagged_row
from tracer.rendering.notation import format_summation, format_variable
from tracer.rendering.views.clustering import (
    DIFFERENCE_STAGE,
    ClusterNotation,
    build_distance_definition,
    format_cluster_symbol,
    format_figure,
    get_finding_rows,
)

_MAX_WORKED_PAIRS = 28
_MAX_LEAVES = 24


class View:
    def __init__(self, context: RenderContext) -> None:
        self.context, self.options = context, msgspec.convert(context.options, HierarchicalOptions)
        self.notation = ClusterNotation(context)
        self.derivation = context.create_derivation(self.notation)
        table = context.table
        self.metric = None if table.is_distance_matrix else self.options.distance or "euclidean"
        self.has_matrices = context.has_steps and table.size <= MAX_TRACED_ROWS
        self.symbols = {name: format_variable(name) for name in "kPQ"}
        self.singletons = [(row,) for row in range(1, table.size + 1)]
        clusters: dict[int, Rows] = {rows[0]: rows for rows in self.singletons}
        self.merges: list[MergeView] = []
        for step, event in enumerate(context.log.filter_events(ClustersMerged), 1):
            parts = clusters[event.first], clusters.pop(event.second)
            clusters[event.first] = join_rows(*parts)
            remaining = list(clusters.values()) if self.has_matrices else []
            self.merges.append(MergeView(self, step, parts, clusters[event.first], remaining))
        self.cut_names = [
            build_cluster_name(build_cluster_label(index)) for index in range(self.options.k or 0)
        ]
        self.cut = [get_finding_rows(context, name) for name in self.cut_names]

    def get_distance(self, first: Rows, second: Rows) -> Quantity:
        quantity_type, arguments = identify_distance(first, second, self.metric is None)
        return self.context.log[quantity_type.build_name(*arguments)]

    def build_definitions(self) -> list[blocks.Equation]:
        p, q, linkage = self.symbols["P"], self.symbols["Q"], self.options.linkage
        pair_distance = math_nodes.build_call("d", format_variable("p"), format_variable("q"))
        if linkage == "average":
            sizes = (math_nodes.Fenced(symbol, "|", "|") for symbol in (p, q))
            pair_count = math_nodes.join_nodes(sizes, math_nodes.Operator("×"))
            right_side: math_nodes.Math = math_nodes.Fraction(
                format_summation(pair_distance), pair_count
            )
        else:
            right_side = math_nodes.build_call(
                "min" if linkage == "single" else "max", pair_distance
            )
        definition = build_definition(math_nodes.build_call("d", p, q), right_side)
        return [
            *([build_distance_definition(self.metric, "p", "q")] if self.metric else []),
            definition,
        ]

    def build_distance_equations(self) -> list[blocks.Equation]:
        pairs = combinations(self.singletons, 2)
        return [
            self.derivation.build_equation(
                self.get_distance(*pair), (DIFFERENCE_STAGE, VALUE_STAGE)
            )
            for pair in islice(pairs, _MAX_WORKED_PAIRS if self.context.is_full else 1)
        ]

    def build_matrix(self, clusters: Sequence[Rows]) -> blocks.Table:
        """Return the lower triangle of the distances of `clusters`, the next merge's in bold."""
        next_parts = self.merges[self.context.table.size - len(clusters)].parts
        names, rows = list(map(self.notation.format_cluster, clusters)), []
        for index, cluster in enumerate(clusters):
            distances = [self.get_distance(other, cluster) for other in clusters[:index]]
            cells = (
                format_figure(figure, (other, cluster) == next_parts)
                for other, figure in zip(
                    clusters, map(self.derivation.format_decimal, distances), strict=False
                )
            )
            padding = [""] * (len(clusters) - index - 1)
            worked = [item for item in distances if item.quantity_type.shown_as == "name"]
            rows.append(build_tagged_row((names[index], *cells, "0", *padding), worked))
        return blocks.Table(blocks.build_cells("", *names), tuple(rows), "l" + "r" * len(names))

    def build_merge_table(self) -> blocks.Table:
        def build_row(step: int) -> blocks.TableRow:
            merge = self.merges[step - 1]
            cells = (step, merge.format_cluster(), self.derivation.format_decimal(merge.height))
            return build_tagged_row(cells, [merge.name, merge.height])

        keys = ("hierarchical.step_heading", "hierarchical.new_cluster", "hierarchical.height")
        header = blocks.build_cells(*map(self.context.translate, keys))
        rows = build_abridged_rows(range(1, len(self.merges) + 1), build_row)
        return blocks.Table(header, rows, "rlr")

    def build_cut_table(self) -> blocks.Table:
        rows = (
            build_tagged_row((format_cluster_symbol(i), self.notation.format_set(rows)), [name])
            for i, (name, rows) in enumerate(zip(self.cut_names, self.cut, strict=True))
        )
        keys = ("clustering.cluster", "clustering.members")
        return blocks.Table(blocks.build_cells(*map(self.context.translate, keys)), tuple(rows))

    @property
    def is_cut_tied(self) -> bool:
        """Whether the merges on each side of the cut have the same height."""
        heights = self._list_cut_heights()
        return len(heights) == 2 and heights[0] == heights[1]

    def _list_cut_heights(self) -> list[float]:
        merge_count = self.context.table.size - len(self.cut)
        return [
            float(item.height) for item in self.merges[max(merge_count - 1, 0) : merge_count + 1]
        ]

    def build_figure(self) -> blocks.Figure:
        """Return the dendrogram. That of a large table has only its last merges."""
        context, merges = self.context, self.merges[1 - _MAX_LEAVES :]
        branches: dict[Rows, Branch] = {}

        def build_leaf(rows: Rows) -> Branch:
            label = f"({len(rows)})" if rows[1:] else self.notation.format_cluster(rows)
            return Branch(label, tone=self._get_tone(rows))

        for merge in merges:
            children = tuple(branches.get(rows) or build_leaf(rows) for rows in merge.parts)
            label = format_plain_math(self.derivation.format_decimal(merge.height))
            tone = self._get_tone(merge.rows)
            branches[merge.rows] = Branch(label, float(merge.height), children, tone)
        has_cut_line = 1 < len(self.cut) <= len(merges) + 1 and not self.is_cut_tied
        image = draw_dendrogram(
            branches[merges[-1].rows],
            context.translate.format_plain("hierarchical.height"),
            sum(self._list_cut_heights()) / 2 if has_cut_line else None,
            context.render_options,
        )
        key = "picture" if len(merges) == len(self.merges) else "picture_abridged"
        caption = context.translate(f"hierarchical.{key}", count=len(merges))
        return blocks.Figure(image, blocks.format_plain_text(caption), caption)

    def _get_tone(self, rows: Rows) -> Tone:
        """Return the colour of the cluster of the cut that holds `rows`, if one does."""
        indices = (i for i, cluster in enumerate(self.cut) if set(rows).issubset(cluster))
        return next(map(get_class_tone, indices), "ink")


class MergeView:
    def __init__(
        self, view: View, step: int, parts: tuple[Rows, Rows], rows: Rows, clusters: list[Rows]
    ) -> None:
        self._view, self._notation, self.step = view, view.notation, step
        self.parts, self.rows, self.clusters = parts, rows, clusters
        self.name, self.height = build_merge_name(step), view.context.log[height.build_name(step)]

    def format_cluster(self) -> str:
        return self._notation.format_set(self.rows)

    def explain_merge(self) -> Iterator[blocks.Line]:
        """Yield the sentence that states this merge, and one on its tie if it has one."""
        translate, choice = self._view.context.translate, self._view.context.log.choices[self.name]
        distance = self._view.get_distance(*self.parts)
        equation = blocks.Equation(
            self._notation.format_name(distance.name),
            (tuple(self._view.derivation.build_result_steps(distance)[-1:]),),
        )
        yield translate(
            "hierarchical.merge" if choice.chosen in choice.best else "hierarchical.merge_imposed",
            distance=equation.build_rows()[0],
            cluster=blocks.make_strong(self.format_cluster()),
        )
        if choice.best[1:] and choice.chosen in choice.best:
            key = "tie" if choice.chosen == choice.best[0] else "tie_imposed"
            yield translate(f"hierarchical.{key}", count=len(choice.best))

    def build_equations(self) -> list[blocks.Equation]:
        """Return the distances from the new cluster to each of the others."""
        view = self._view
        has_names = view.context.is_full and len(self.rows) <= 3
        return [
            view.derivation.build_equation(
                view.get_distance(self.rows, other),
                (NAME_STAGE, VALUE_STAGE) if has_names else (VALUE_STAGE,),
            )
            for other in self.clusters
            if other != self.rows
        ]

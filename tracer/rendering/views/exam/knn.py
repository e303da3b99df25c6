"""The exam view of k-NN: the distances worked out in one table, nearest first."""

from tracer.algorithms.knn.algorithm import build_neighbours_name
from tracer.document import blocks
from tracer.formula.names import Label, Name
from tracer.rendering.exam import build_tagged_row, format_cell_working
from tracer.rendering.views import knn
from tracer.table.model import Instance


class View(knn.View):
    def create_instance_view(self, instance: Instance) -> InstanceView:
        return InstanceView(self, instance)


class InstanceView(knn.InstanceView):
    def build_distance_table(self) -> blocks.Table:
        context, translate = self._context, self._context.translate
        rows = (
            build_tagged_row(
                [
                    rank,
                    context.format_row(row),
                    format_cell_working(self._build_distance_equation(row)),
                    context.format_cell(context.table.target, row - 1),
                ],
                [self._get_distance(row)],
                row in self.neighbours,
            )
            for rank, row in enumerate(self.rows, 1)
        )
        headings = map(translate, ("knn.rank", "common.row_heading", "knn.distance"))
        header = blocks.build_cells(*headings, context.table.target.name)
        return blocks.Table(header, tuple(rows), "rrll")

    def list_vote_names(self) -> list[Name]:
        """Return the names of the neighbours and of each class's votes."""
        label = Label(self._instance.label)
        votes = (Name("Votes", (label, name)) for name in self._context.table.classes)
        return [
            build_neighbours_name(label.text),
            *(name for name in votes if str(name) in self._context.log.quantities),
        ]

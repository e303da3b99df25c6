"""The exam view of the perceptron: a table for each epoch, tagged row by row."""

from msgspec import structs

from tracer.algorithms.perceptron import quantities
from tracer.algorithms.perceptron.algorithm import SEPARABLE
from tracer.document import blocks
from tracer.formula.names import Name
from tracer.rendering.exam import tag_block
from tracer.rendering.views import perceptron


class View(perceptron.View):
    def build_epoch_table(self, epoch: int) -> blocks.Table:
        table = super().build_epoch_table(epoch)
        rows = (
            tag_block(row, *self._list_row_names(epoch, row.number)) if row.number else row
            for row in table.rows
        )
        caption = self.context.translate("vectors.epoch", number=epoch)
        return structs.replace(table, rows=tuple(rows), caption=caption)

    def _list_row_names(self, epoch: int, row: int) -> list[Name]:
        names = [
            *(item.build_name(epoch, row) for item in (quantities.net, quantities.output)),
            *(
                quantities.weight.build_name(epoch, row, attribute)
                for attribute in self.context.table.attributes_by_name
            ),
            quantities.bias.build_name(epoch, row),
        ]
        return [name for name in names if str(name) in self._log.quantities]

    def list_outcome_names(self) -> list[Name]:
        return [quantities.epoch_count.build_name(), SEPARABLE]

    def list_final_weight_names(self) -> list[Name]:
        return [weight.name for weight in self._final_weights]

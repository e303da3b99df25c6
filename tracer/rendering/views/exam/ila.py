"""The exam view of ILA: one table of rounds for each sub-table."""

from tracer.document import blocks
from tracer.formula.names import Label, Name, Premise
from tracer.rendering.exam import build_tagged_row
from tracer.rendering.translator import join_inlines
from tracer.rendering.views import ila


class View(ila.View):
    def build_round_table(self, sub_table: ila.SubTable) -> blocks.Table | None:
        translate = self.context.translate
        header = blocks.build_cells(
            "j",
            translate("exam_solutions.best_combination"),
            "max_combination",
            translate("exam_solutions.locked_rows"),
            translate("exam_solutions.rule_label_heading"),
        )
        rows = tuple(map(self._build_round_row, sub_table.rounds))
        return blocks.Table(header, rows, "clcll") if rows else None

    def _build_round_row(self, ila_round: ila.Round) -> blocks.TableRow:
        if ila_round.choice is None:
            return build_tagged_row([ila_round.j, "–", 0, "–", "–"], ())
        premise, rule_name = ila_round.choice.chosen, ila_round.rule_name
        assert isinstance(premise, Premise)
        cells = [
            ila_round.j,
            self.context.format_conditions(premise.conditions),
            len(ila_round.locked_rows),
            join_inlines(map(self.context.format_row, ila_round.locked_rows)),
            rule_name,
        ]
        names = (Name(symbol, (Label(rule_name),)) for symbol in ("MaxCombination", "Locked"))
        return build_tagged_row(cells, names)

"""The view of ILA: its events grouped into sub-tables, each with rounds of counting and locking."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from tracer.algorithms.ila.events import (
    Combination,
    CombinationsCounted,
    RulesMatched,
    SubTableCreated,
)
from tracer.document import blocks
from tracer.event_log.events import Choice
from tracer.formula.names import Label, Name, Premise, SetValue
from tracer.rendering.context import RenderContext
from tracer.rendering.translator import join_inlines
from tracer.table.conditions import build_equality
from tracer.table.model import Instance

_MAX_REPEATED_RULES = 12


class View:
    def __init__(self, context: RenderContext) -> None:
        self.context = context
        self.sub_tables: list[SubTable] = []
        for event in context.log.events:
            if isinstance(event, SubTableCreated):
                self.sub_tables.append(SubTable(context, event, len(self.sub_tables) + 1))
            elif isinstance(event, CombinationsCounted):
                rounds = self.sub_tables[-1].rounds
                rounds.append(Round(context, event, is_first=not rounds or rounds[-1].j != event.j))
            elif isinstance(event, Choice):
                rows = self.get_rows(Name("Locked", (Label(event.name.symbol),)))
                self.sub_tables[-1].lock_rows(event, rows)
        self.uncovered_rows = self.get_rows(Name("Uncovered"))

    def build_sub_tables(self) -> list[blocks.Block]:
        return [
            self.context.build_row_table(sub_table.rows, sub_table.caption)
            for sub_table in self.sub_tables
        ]

    def get_rows(self, name: Name) -> list[int]:
        answer = self.context.findings.get(name)
        return [int(row) for row in answer.members] if isinstance(answer, SetValue) else []

    def explain_prediction(self, instance: Instance) -> list[blocks.Line | blocks.Block]:
        """Return a sentence and a list that show which rules `instance` matches."""
        context, translate = self.context, self.context.translate
        names = next(
            event.rules
            for event in context.log.filter_events(RulesMatched)
            if event.object == instance.label
        )
        if not names:
            return [translate("ila.no_match", object=instance.label)]
        conclusions = {context.rules[name].conclusion for name in names}
        key = "ila.conflict" if len(conclusions) > 1 else "ila.match"
        sentence = translate(key, object=instance.label, count=len(names), first=names[0])
        return [sentence, context.build_rule_list(names)]


class SubTable:
    def __init__(self, context: RenderContext, event: SubTableCreated, number: int) -> None:
        self._context = context
        self._rule_by_locked_row: dict[int, str] = {}
        self.number = number
        self.rows = event.rows
        self.conclusion = context.notation.format_condition_text(
            build_equality(context.table.target.name, event.label)
        )
        self.caption = context.translate("ila.sub_table", number=number, conclusion=self.conclusion)
        self.contradictions = event.contradictions
        self.rounds: list[Round] = []

    def lock_rows(self, choice: Choice, rows: Sequence[int]) -> None:
        last_round = self.rounds[-1]
        self._rule_by_locked_row.update(dict.fromkeys(rows, choice.name.symbol))
        last_round.choice, last_round.locked_rows = choice, rows
        last_round.table_after = self._context.build_row_table(
            self.rows, self.caption, self._rule_by_locked_row
        )

    def highlight_search(self, current_round: Round) -> list[blocks.Highlight]:
        """Return the rows' states before `current_round`, and the cells of its max_combination."""
        highlights = self._highlight_states(current_round, ())
        if current_round.choice:
            premise = current_round.choice.chosen
            assert isinstance(premise, Premise)
            for condition in premise.conditions:
                highlights += self._context.highlighter.mark_condition(
                    condition, current_round.locked_rows, "highlight"
                )
            highlights.append(blocks.Highlight((), "highlight", legend=("max_combination",)))
        return highlights

    def highlight_lock(self, current_round: Round) -> list[blocks.Highlight]:
        return self._highlight_states(current_round, current_round.locked_rows)

    def _highlight_states(
        self, current_round: Round, newly_locked_rows: Sequence[int]
    ) -> list[blocks.Highlight]:
        earlier_rounds = self.rounds[: self.rounds.index(current_round)]
        locked_rows = [row for earlier in earlier_rounds for row in earlier.locked_rows]
        highlighter, translate = self._context.highlighter, self._context.translate
        highlights = [
            *highlighter.mark_rows(self.rows, "accent", translate("ila.legend_unlocked")),
            *highlighter.mark_rows(locked_rows, "locked", translate("ila.legend_locked")),
        ]
        if newly_locked_rows:
            legend = translate("ila.legend_just_locked", rule=current_round.rule_name)
            highlights += highlighter.mark_rows(newly_locked_rows, "highlight", legend)
        return highlights


class Round:
    """One ILA iteration: the counts of the combinations of size `j`, and any chosen rule."""

    def __init__(
        self, context: RenderContext, search_event: CombinationsCounted, is_first: bool
    ) -> None:
        self._context = context
        self._search_event = search_event
        self.is_first = is_first
        self.j = search_event.j
        self.unlocked_rows = sorted(
            {row for combination in search_event.combinations for row in combination.rows}
        )
        self.choice: Choice | None = None
        self.locked_rows: Sequence[int] = ()
        self.table_after: blocks.Table | None = None

    def build_count_table(self) -> blocks.Table | None:
        """Build the table of compared combinations, or return None if it would be empty.

        An excluded combination stays excluded, so it is listed only in the first round for each j.
        """
        translate, rows = self._context.translate, []
        show_excluded = self.is_first and any(
            combination.ruled_out_by for combination in self._search_event.combinations
        )
        for attributes, group in groupby(self._search_event.combinations, _get_attributes):
            combinations = list(group)
            candidates = [
                self._format_candidate(combination)
                for combination in combinations
                if not combination.ruled_out_by
            ]
            excluded = [
                self._format_excluded(combination)
                for combination in combinations
                if combination.ruled_out_by
            ]
            if candidates or show_excluded:
                cells = blocks.build_cells(
                    join_inlines(attributes),
                    _join_with_line_breaks(candidates),
                    _join_with_line_breaks(excluded),
                )
                rows.append(blocks.TableRow(cells[: 2 + show_excluded]))
        header = blocks.build_cells(
            *(translate(f"ila.{key}_heading") for key in ("attributes", "candidates", "ruled_out"))
        )
        return blocks.Table(header[: 2 + show_excluded], tuple(rows)) if rows else None

    def explain_choice(self) -> blocks.Line:
        assert self.choice
        choice, translate = self.choice, self._context.translate
        arguments = {
            "combination": blocks.make_strong(self._format_premise(choice.chosen)),
            "count": len(self.locked_rows),
            "most": self._search_event.max_combination,
            "others": translate.join_with_and(
                self._format_premise(premise) for premise in choice.best if premise != choice.chosen
            ),
        }
        if choice.chosen not in choice.best:
            return translate("ila.best_imposed", **arguments)
        if len(choice.best) == 1:
            return translate("ila.best", **arguments)
        key = "ila.tied_imposed" if choice.is_imposed else "ila.tied"
        return join_inlines([translate("ila.best", **arguments), translate(key, **arguments)], " ")

    @property
    def rule_name(self) -> str:
        assert self.choice
        return self.choice.name.symbol

    def build_rule_list(self) -> blocks.List:
        names = list(self._context.rules)
        is_short = self._context.is_full and len(names) <= _MAX_REPEATED_RULES
        return self._context.build_rule_list(
            names[: names.index(self.rule_name) + 1] if is_short else [self.rule_name]
        )

    def _format_premise(self, premise: object) -> blocks.Line:
        assert isinstance(premise, Premise)
        return blocks.build_line("(", self._context.format_conditions(premise.conditions), ")")

    def _format_candidate(self, combination: Combination) -> blocks.Line:
        context, rows = self._context, combination.rows
        text = context.translate(
            "ila.counted",
            values=_format_values(combination),
            count=len(rows),
            rows=context.format_row_numbers(rows),
        )
        is_chosen = self.choice and combination.premise == self.choice.chosen
        return (blocks.make_strong(text),) if is_chosen else text

    def _format_excluded(self, combination: Combination) -> blocks.Line:
        assert combination.ruled_out_by
        text = self._context.translate(
            "ila.ruled_out",
            values=_format_values(combination),
            row=self._context.format_row(combination.ruled_out_by),
        )
        return (blocks.make_quiet(text),)


def _get_attributes(combination: Combination) -> list[str]:
    return [condition.attribute for condition in combination.premise.conditions]


def _format_values(combination: Combination) -> blocks.Line:
    return join_inlines(condition.value for condition in combination.premise.conditions)


def _join_with_line_breaks(entries: Iterable[blocks.Line]) -> blocks.Line:
    return join_inlines(entries, blocks.LineBreak()) or ("–",)

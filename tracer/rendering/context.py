"""The context that all views share: the log, the translator, and common formatters."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cache, cached_property

from tracer.document import blocks
from tracer.event_log.events import Conclusion, Finding, Log
from tracer.formula.names import Label, Name, Rule
from tracer.formula.rounding import round_for_display
from tracer.rendering.derivation import NAME_STAGE, VALUE_STAGE, Derivation
from tracer.rendering.highlights import Highlighter
from tracer.rendering.notation import Notation
from tracer.rendering.options import RenderOptions
from tracer.rendering.row_labels import find_row_labels
from tracer.rendering.translator import Translator, join_inlines
from tracer.table.conditions import Condition, build_equality
from tracer.table.inference.labels import is_row_counter
from tracer.table.model import Column, Instance, take_items
from tracer.table.row_subset import Amount, Counts

MAX_DISPLAYED_ROWS = 40
"""The maximum number of rows that a table displays without being abridged."""
_MAX_LISTED_ROW_NUMBERS = 20


def build_abridged_rows(
    numbers: Sequence[int], build_row: Callable[[int], blocks.TableRow]
) -> tuple[blocks.TableRow, ...]:
    """Return the table rows that `build_row` builds for `numbers`.

    With more than `MAX_DISPLAYED_ROWS` numbers, return the first 15 rows, an ellipsis row and the
    last 5 rows.
    """
    if len(numbers) <= MAX_DISPLAYED_ROWS:
        return tuple(map(build_row, numbers))
    first_rows = list(map(build_row, numbers[:15]))
    ellipsis_row = blocks.TableRow(blocks.build_cells(*"…" * len(first_rows[0].cells)))
    return (*first_rows, ellipsis_row, *map(build_row, numbers[-5:]))


class RenderContext:
    def __init__(self, log: Log, render_options: RenderOptions) -> None:
        self.log = log
        self.table = log.header.table
        self.options = log.header.options
        self.render_options = render_options
        self.is_full = render_options.detail == "full"
        self.stages = (NAME_STAGE, VALUE_STAGE) if self.is_full else (VALUE_STAGE,)
        """The stages that each equation shows: names and values at full detail, else values."""
        self.has_steps = log.header.has_working
        self.translate = Translator(render_options.lang, render_options.wording)
        self.rounding_plan = render_options.create_rounding_plan(log)
        self.notation = Notation(render_options)

    def create_derivation(self, notation: Notation | None = None) -> Derivation:
        return Derivation(self.rounding_plan, notation or self.notation, self.translate)

    @cached_property
    def data_table(self) -> blocks.Table | None:
        """The table block of the whole training set, or None if the log has no steps."""
        return self.build_row_table(range(1, self.table.size + 1)) if self.has_steps else None

    @cached_property
    def highlighter(self) -> Highlighter:
        return Highlighter(self)

    def build_row_table(
        self,
        row_numbers: Sequence[int],
        caption: blocks.Line = (),
        lock_reasons: Mapping[int, str] | None = None,
    ) -> blocks.Table:
        """Build a table block of the training rows `row_numbers`.

        Rows in `lock_reasons` are struck out, with the reason in an extra column.
        """
        table = self.table
        columns = [
            *self._label_columns,
            *self._item_columns,
            *table.columns,
            *filter(None, [table.count_column]),
        ]

        def build_row(number: int) -> blocks.TableRow:
            cells = [str(number), *[self.format_cell(column, number - 1) for column in columns]]
            cells += [] if lock_reasons is None else [lock_reasons.get(number, "")]
            is_locked = lock_reasons and number in lock_reasons
            return blocks.TableRow(tuple(zip(cells)), "struck" if is_locked else "plain", number)

        header = [
            self.translate("common.row_heading"),
            *(column.name for column in columns),
            *([] if lock_reasons is None else [self.translate("common.locked_heading")]),
        ]
        align = "r" + "".join("r" if column.is_numeric else "l" for column in columns)
        return blocks.Table(
            blocks.build_cells(*header), build_abridged_rows(row_numbers, build_row), align, caption
        )

    @cached_property
    def _label_columns(self) -> list[Column]:
        """The label columns, except those that only repeat the row number."""
        return [column for column in self.table.labels if not is_row_counter(column)]

    @cached_property
    def _item_columns(self) -> list[Column]:
        """One column that lists the items of each row, if the table holds transactions."""
        if not (transactions := self.table.transactions):
            return []
        cells = (", ".join(take_items(transactions.items, row)) or "–" for row in transactions.rows)
        name = self.translate.format_plain("itemsets.heading_items")
        return [Column(name, tuple(cells), list(range(len(transactions.rows))))]

    def format_cell(self, column: Column, index: int) -> str:
        value = column.get_cell(index)
        return "?" if value is None else self._format_value(column, value)

    def _format_value(self, column: Column, value: str) -> str:
        return (
            self.render_options.apply_decimal_separator(value) + column.unit
            if column.is_numeric
            else value
        )

    @cached_property
    def row_labels(self) -> tuple[str, ...]:
        """Each training row's own label, or () if the rows go by their numbers."""
        return find_row_labels(self.table)

    def format_row(self, number: int) -> str:
        """Return the label of the training row `number`, such as D3, or else its number."""
        return self.row_labels[number - 1] if self.row_labels else str(number)

    def format_row_numbers(self, numbers: Sequence[int]) -> blocks.Line:
        """Format the training rows `numbers` as a phrase: "rows 3, 7, 12" or "rows D3, D7"."""
        return self.format_row_phrase(list(map(self.format_row, numbers)))

    def format_row_phrase(self, rows: Sequence[int | str]) -> blocks.Line:
        """Format `rows`, which are the numbers or labels of rows in any table, as a phrase."""
        is_abridged = len(rows) > _MAX_LISTED_ROW_NUMBERS
        listed_rows = [*rows[:_MAX_LISTED_ROW_NUMBERS], "…"] if is_abridged else rows
        return self.translate("common.rows", count=len(rows), numbers=join_inlines(listed_rows))

    def format_amount(self, amount: Amount) -> str:
        if type(amount) is int:
            return str(amount)
        if isinstance(amount, float) and not amount.is_integer():
            return self.render_options.format_decimal(
                round_for_display(Fraction(amount), self.render_options.digits)
            )
        return str(Fraction(amount))

    def format_example_count(self, amount: Amount) -> blocks.Line:
        """Format `amount` as a phrase, such as "5 examples"."""
        return self.translate(
            "common.examples", count=amount if amount == 1 else self.format_amount(amount)
        )

    def format_class_counts(self, counts: Counts) -> blocks.Line:
        """Format `counts` as a phrase, such as "9 of class Có and 5 of class Không"."""
        return self.translate.join_with_and(
            self.translate("common.of_class", number=self.format_amount(count), label=class_label)
            for class_label, count in zip(self.table.classes, counts, strict=True)
            if count
        )

    def format_conditions(self, conditions: Sequence[Condition]) -> blocks.Line:
        return join_inlines(map(self.notation.format_condition_text, conditions))

    def is_value_unambiguous(self, condition: Condition) -> bool:
        """Return whether the value of `condition` identifies its attribute.

        That requires an equality whose value starts with a letter and occurs in no other column.
        """
        columns = self.table.columns
        return (
            condition.relation == "="
            and condition.value[0].isalpha()
            and [column.name for column in columns if condition.value in column.codes_by_value]
            == [condition.attribute]
        )

    def format_names(self, names: Sequence[str]) -> blocks.Line:
        return self.translate.join_with_and(map(blocks.make_strong, names))

    def format_rule(self, rule: Rule, *prefix: str) -> blocks.Line:
        conditions = rule.premise.conditions
        if not conditions:
            conclusion = self.notation.format_condition_text(rule.conclusion)
            return (*prefix, *self.translate("common.rule_always", conclusion=conclusion))
        if_keyword, and_keyword, then_keyword = self._rule_keywords
        inlines: list[blocks.Inline] = [and_keyword] * (2 * len(conditions) - 1)
        inlines[::2] = map(self._padded_condition_formatter, conditions)
        return (
            *prefix,
            if_keyword,
            *inlines,
            then_keyword,
            self._padded_condition_formatter(rule.conclusion, ""),
        )

    @cached_property
    def _rule_keywords(self) -> list[blocks.Styled]:
        return [
            blocks.make_strong(self.translate(f"common.rule_{keyword}"))
            for keyword in ("if", "and", "then")
        ]

    @cached_property
    def _padded_condition_formatter(self) -> Callable[..., str]:
        format_condition = self.notation.format_condition_text
        return cache(lambda condition, end=" ": f" {format_condition(condition)}{end}")

    @cached_property
    def rules(self) -> dict[str, Rule]:
        """The rules, keyed by name: R1, R2, …"""
        rules = (
            conclusion.answer
            for conclusion in self.log.filter_events(Conclusion)
            if isinstance(conclusion.answer, Rule)
        )
        return {f"R{number}": rule for number, rule in enumerate(rules, 1)}

    def build_rule_list(self, names: Sequence[str]) -> blocks.List:
        """Return the list of the rules `names`, each tagged with its name."""
        items = [
            (
                blocks.Paragraph(
                    self.format_rule(self.rules[name], f"{name}: "), answer_names=(name,)
                ),
            )
            for name in names
        ]
        return blocks.List(tuple(items))

    def format_instance(self, instance: Instance) -> str:
        """Format `instance` with its values, such as "X1 = (Gió = Mạnh, Độ ẩm = Cao)"."""
        conditions = (
            self.notation.format_condition_text(
                build_equality(name, self._format_value(self.table.attributes_by_name[name], value))
            )
            for name, value in instance.values.items()
        )
        return f"{instance.label} = ({', '.join(conditions)})"

    def format_verdict(self, instance: Instance) -> blocks.Line:
        label = self.findings[Name("Class", (Label(instance.label),))]
        if not isinstance(label, str):
            return self.translate("common.no_class", object=instance.label)
        target = self.table.target.name
        is_repeated = target.casefold() == "lớp"  # Avoids "vào lớp Lớp = A".
        answer = (
            label
            if is_repeated
            else self.notation.format_condition_text(build_equality(target, label))
        )
        return self.translate(
            "common.verdict", object=instance.label, answer=blocks.make_strong(answer)
        )

    @cached_property
    def findings(self) -> dict[Name, object]:
        """The answer of each named `Finding` or `Conclusion` in the log, keyed by its name."""
        return {
            finding.name: finding.answer
            for finding in self.log.filter_events(Finding)
            if finding.name
        }

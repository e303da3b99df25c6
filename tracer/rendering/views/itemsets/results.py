"""What Apriori and FP-growth both show: thresholds, frequent itemsets, and association rules."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import groupby

import msgspec

from tracer.algorithms.itemsets.model import (
    CLOSED,
    MAXIMAL,
    build_frequent_name,
    confidence,
    lift,
    support,
)
from tracer.algorithms.itemsets.rules import FrequentCounted, find_supersets
from tracer.algorithms.itemsets.thresholds import ItemsetOptions, Share, parse_thresholds
from tracer.document import blocks
from tracer.document.math import nodes as math_nodes
from tracer.event_log.events import Conclusion
from tracer.formula.names import Name, SetFamily, SetRule, SetValue
from tracer.formula.quantities import Quantity
from tracer.formula.rounding import (
    convert_to_terminating_decimal,
    get_unreduced_fraction,
    round_for_display,
)
from tracer.rendering.context import RenderContext
from tracer.rendering.derivation import build_definition
from tracer.rendering.exam import build_tagged_row, tag_block
from tracer.rendering.notation import Notation, format_variable

Items = tuple[int | str, ...]


def format_set(items: Iterable[int | str]) -> str:
    return f"{{{', '.join(map(str, items))}}}"


def format_sets(sets: Iterable[Iterable[int | str]]) -> str:
    return "; ".join(map(format_set, sets)) or "∅"


def format_rule(rule: SetRule) -> str:
    return f"{format_set(rule.premise)} → {format_set(rule.conclusion)}"


class _RuleNotation(Notation):
    def format_name(self, name: Name) -> math_nodes.Math:
        """Format the two sets of a rule's measure with an arrow between them."""
        sides = math_nodes.join_nodes(
            map(self.format_argument, name.arguments), math_nodes.Operator("→")
        )
        return math_nodes.build_call(name.symbol, sides)


class ItemsetView:
    def __init__(self, context: RenderContext) -> None:
        assert context.table.transactions
        self.context, self.translate = context, context.translate
        self.items = context.table.transactions.items
        self.transactions = [
            [self.items[code] for code in row] for row in context.table.transactions.rows
        ]
        shared_options = {name: context.options[name] for name in ItemsetOptions.__struct_fields__}
        self.thresholds = parse_thresholds(
            msgspec.convert(shared_options, ItemsetOptions), context.table.size
        )
        self.levels: dict[int, dict[Items, int]] = {
            event.size: {
                itemset.members: count
                for itemset, count in zip(
                    self.get_family(build_frequent_name(event.size)), event.counts, strict=True
                )
            }
            for event in context.log.filter_events(FrequentCounted)
        }
        self.counts = {X: count for level in self.levels.values() for X, count in level.items()}
        answers = (event.answer for event in context.log.filter_events(Conclusion))
        rules = (answer for answer in answers if isinstance(answer, SetRule))
        self.rule_names = {rule: f"R{number}" for number, rule in enumerate(rules, 1)}
        self._positions: dict[int | str, int] = {item: i for i, item in enumerate(self.items)}
        self.format_ratio = lru_cache(maxsize=None)(self._format_ratio)

    def get_family(self, name: Name) -> SetFamily:
        """Return the finding `name`, which has no sets if the log omits it."""
        family = self.context.findings.get(name, SetFamily(()))
        assert isinstance(family, SetFamily)
        return family

    def get_support(self, itemset: Iterable[int | str]) -> Quantity:
        return self.context.log[support.build_name(SetValue(self.sort_items(itemset)))]

    def get_count(self, itemset: Iterable[int | str]) -> int:
        fraction = get_unreduced_fraction(self.get_support(itemset))
        assert fraction
        return fraction[0]

    def sort_items(self, items: Iterable[int | str]) -> Items:
        return tuple(sorted(items, key=self._positions.__getitem__))

    def find_rows(self, itemset: Iterable[int | str]) -> list[int]:
        """Return the numbers of the transactions that contain `itemset`."""
        items = set(itemset)
        return [number for number, row in enumerate(self.transactions, 1) if items.issubset(row)]

    def get_transaction_name(self, number: int) -> str:
        labels = self.context.table.labels
        return (labels[0].get_cell(number - 1) if labels else None) or str(number)

    def format_share(self, share: Share) -> str:
        return self.context.render_options.apply_decimal_separator(share.text)

    def format_verdict(self, is_true: bool) -> blocks.Line:
        return self.translate("itemsets.yes" if is_true else "itemsets.no")

    def _format_ratio(self, numerator: int, denominator: int) -> str:
        """Format a ratio of counts, unreduced, with its decimal: 2/4 = 0.5 or 2/3 ≈ 0.667."""
        return f"{numerator}/{denominator} {self._format_result(Fraction(numerator, denominator))}"

    def _format_result(self, value: Fraction) -> str:
        options = self.context.render_options
        decimal = convert_to_terminating_decimal(value, options.digits)
        if decimal is None:
            return f"≈ {options.format_decimal(round_for_display(value, options.digits))}"
        return f"= {options.format_decimal(decimal)}"

    def format_min_count(self) -> blocks.Line:
        """Return the sentence that gives the least count of a frequent itemset."""
        thresholds, size = self.thresholds, self.context.table.size
        if (share := thresholds.support) is None:
            return self.translate("itemsets.min_count", count=thresholds.min_count, total=size)
        product = f"{self.format_share(share)} × {size} {self._format_result(share.value * size)}"
        sentence = self.translate(
            "itemsets.min_support", count=thresholds.min_count, total=size, product=product
        )
        return blocks.build_line(
            sentence, self._note_near_miss(share, thresholds.min_count - 1, size)
        )

    def _note_near_miss(self, share: Share, numerator: int, denominator: int) -> blocks.Line:
        if not (numerator and share.is_just_missed_by(Fraction(numerator, denominator))):
            return ()
        fraction, threshold = str(Fraction(numerator, denominator)), self.format_share(share)
        return (" ", *self.translate("itemsets.near_miss", fraction=fraction, threshold=threshold))

    def build_definitions(self) -> list[blocks.Equation]:
        X, Y = format_variable("X"), format_variable("Y")
        rule = math_nodes.build_row(X, math_nodes.Operator("→"), Y)
        union = math_nodes.build_row(X, math_nodes.Operator("∪"), Y)
        call, divide = math_nodes.build_call, math_nodes.Fraction
        definitions = [
            (call(support.symbol, X), divide(call("count", X), format_variable("N"))),
            (call(confidence.symbol, rule), divide(call("count", union), call("count", X))),
            (
                call(lift.symbol, rule),
                divide(call(confidence.symbol, rule), call(support.symbol, Y)),
            ),
        ]
        return [
            build_definition(*sides)
            for sides in definitions[: 3 if self.thresholds.confidence else 1]
        ]

    def build_support_example(self, itemset: Iterable[int | str]) -> blocks.Equation:
        return self.context.create_derivation().build_equation(self.get_support(itemset))

    def build_level_line(self, size: int) -> blocks.Block:
        """Return the line L₂ = {a, b}; {a, c} for the frequent itemsets of `size` items."""
        name = build_frequent_name(size)
        line = blocks.build_line(
            format_variable("L", size), " = ", format_sets(self.get_family(name))
        )
        return tag_block(blocks.Paragraph(line), *[name] * (size in self.levels))

    def build_family_line(self, symbol: str) -> blocks.Block:
        """Return the line that lists the maximal or the closed itemsets, as `symbol` says."""
        name = MAXIMAL if symbol == MAXIMAL.symbol else CLOSED
        sets = format_sets(self.get_family(name))
        line = self.translate(f"itemsets.{symbol.lower()}", sets=sets)
        return tag_block(blocks.Paragraph(line), name)

    def build_result_table(self) -> blocks.Table:
        size = self.context.table.size
        rows = (
            blocks.TableRow(((format_set(X),), (str(count),), (self.format_ratio(count, size),)))
            for X, count in self.counts.items()
        )
        return blocks.Table(
            self.build_header("frequent_itemset", "count", "support"), tuple(rows), "lrr"
        )

    def build_superset_table(self) -> blocks.Table:
        """Return the table that shows why each frequent itemset is maximal or closed, or is not."""
        supersets = find_supersets(self.counts)
        maximal, closed = ({X.members for X in self.get_family(name)} for name in (MAXIMAL, CLOSED))
        rows = (
            blocks.TableRow(
                blocks.build_cells(
                    format_set(X),
                    count,
                    f"{format_set(supersets[X])}:{self.counts[supersets[X]]}"
                    if X in supersets
                    else "–",
                    self.format_verdict(X in maximal),
                    self.format_verdict(X in closed),
                ),
                "marked" if X in closed else "plain",
            )
            for X, count in self.counts.items()
        )
        header = self.build_header("itemset", "count", "superset", "is_maximal", "is_closed")
        return blocks.Table(header, tuple(rows), "lrlll")

    def build_header(self, *keys: str) -> tuple[blocks.Line, ...]:
        return tuple(self.translate(f"itemsets.heading_{key}") for key in keys)

    @cached_property
    def tried_rules(self) -> list[SetRule]:
        """Every rule whose confidence is computed, or the accepted ones if the log has no steps."""
        if not self.context.has_steps:
            return list(self.rule_names)
        quantities = self.context.log.quantities.values()
        arguments = (q.name.arguments for q in quantities if q.quantity_type is confidence)
        return [
            SetRule(X, Y)
            for X, Y in arguments
            if isinstance(X, SetValue) and isinstance(Y, SetValue)
        ]

    def group_tried_rules(self) -> Iterator[list[SetRule]]:
        """Yield the tried rules, grouped by the size of their itemset."""
        for _, rules in groupby(self.tried_rules, lambda rule: len(self._get_union(rule))):
            yield list(rules)

    def _get_union(self, rule: SetRule) -> Items:
        return self.sort_items(rule.premise.members + rule.conclusion.members)

    def _get_confidence_counts(self, rule: SetRule) -> tuple[int, int]:
        return self.counts[self._get_union(rule)], self.counts[rule.premise.members]

    def _format_lift(self, rule: SetRule) -> str:
        count, premise_count = self._get_confidence_counts(rule)
        conclusion_count, size = self.counts[rule.conclusion.members], self.context.table.size
        result = self._format_result(Fraction(count * size, premise_count * conclusion_count))
        if not self.context.has_steps:
            return result[2:]
        return f"({count}/{premise_count})/({conclusion_count}/{size}) {result}"

    def build_confidence_example(self) -> blocks.Equation:
        rule = self.tried_rules[0]
        quantity = self.context.log[confidence.build_name(rule.premise, rule.conclusion)]
        notation = _RuleNotation(self.context.render_options)
        return self.context.create_derivation(notation).build_equation(quantity)

    def build_confidence_table(
        self, rules: Sequence[SetRule], has_lift: bool = False
    ) -> blocks.Table:
        """Return the confidence and verdict of `rules`, and their lifts if `has_lift`."""
        rows = []
        for rule in rules:
            name, sets = self.rule_names.get(rule), (rule.premise, rule.conclusion)
            cells = [
                format_rule(rule),
                self.format_ratio(*self._get_confidence_counts(rule)),
                self.format_verdict(bool(name)),
                *[self._format_lift(rule) if name else ""] * has_lift,
            ]
            names = [
                confidence.build_name(*sets),
                *([name, lift.build_name(*sets)] if name and has_lift else []),
            ]
            rows.append(build_tagged_row(cells, names, bool(name)))
        header = self.build_header("rule", "confidence", "is_strong", *["lift"] * has_lift)
        return blocks.Table(header, tuple(rows), "lrlr")

    def build_rule_table(self) -> blocks.Table:
        """Return the accepted rules with their support, confidence and lift."""
        rows, size = [], self.context.table.size
        for rule, name in self.rule_names.items():
            count, premise_count = self._get_confidence_counts(rule)
            ratios = self.format_ratio(count, size), self.format_ratio(count, premise_count)
            rows.append(
                blocks.TableRow(
                    tuple(zip((name, format_rule(rule), *ratios, self._format_lift(rule))))
                )
            )
        header = ((), *self.build_header("strong_rule", "support", "confidence", "lift"))
        return blocks.Table(header, tuple(rows), "llrrr")

    def note_confidence_near_miss(self) -> blocks.Line:
        """Return a sentence on a confidence that rounds to the threshold but is below it."""
        share = self.thresholds.confidence
        ratios = dict.fromkeys(map(self._get_confidence_counts, self.tried_rules))
        notes = (self._note_near_miss(share, *ratio)[1:] for ratio in ratios if share)
        return next(filter(None, notes), ())

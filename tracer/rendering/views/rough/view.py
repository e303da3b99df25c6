"""The view of a rough-set analysis: approximations, dependency, reducts and rules."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice

from tracer.algorithms.rough import algorithm, sets
from tracer.algorithms.vectors.columns import get_cell
from tracer.document import blocks
from tracer.document.math import nodes as math_nodes
from tracer.formula.names import Label, Name
from tracer.rendering.context import MAX_DISPLAYED_ROWS, RenderContext, build_abridged_rows
from tracer.rendering.exam import tag_block
from tracer.rendering.notation import format_variable
from tracer.rendering.translator import join_inlines
from tracer.rendering.views.regions import draw_regions
from tracer.rendering.views.rough.discernibility import DiscernibilityView
from tracer.rendering.views.rough.notation import (
    PARTITION,
    RoughSetNotation,
    U,
    format_set,
    format_target_set,
    get_members,
    get_sets,
)
from tracer.table.conditions import build_equality
from tracer.table.model import Instance

_MAX_DRAWN_BLOCKS, _MAX_LABEL_MEMBERS, _MAX_CELL_MEMBERS = 24, 8, 12


class View:
    def __init__(self, context: RenderContext) -> None:
        self.context, self._log, table = context, context.log, context.table
        self.selected_attributes = sets.parse_attributes(table, context.options["attributes"])
        self.uses_all_attributes = len(self.selected_attributes) == len(table.attributes)
        self.custom_set_label = (
            sets.choose_set_label(table) if context.options["rows"] is not None else None
        )
        self.targets: list[str | Label] = [*filter(None, [self.custom_set_label]), *table.classes]
        self.has_reducts = algorithm.REDUCTS in self.context.findings
        self.format_set = format_set
        self.discernibility = DiscernibilityView(context)
        self.notation = RoughSetNotation(context.render_options)

    def format_rows(self, rows: Sequence[int | str], max_count: int = MAX_DISPLAYED_ROWS) -> str:
        """Format `rows` as a set, such as {1, 6} or {u1, u6}, abridged after `max_count`."""
        return format_set(
            [self.context.format_row(int(row)) for row in rows[: max_count + 1]], max_count
        )

    def format_partition(self) -> blocks.Line:
        """Format U/IND(B) with its equivalence classes."""
        classes = [
            self.format_rows(block) for block in islice(self.block_numbers, MAX_DISPLAYED_ROWS + 1)
        ]
        return blocks.build_line(PARTITION, " = ", format_set(classes))

    def format_target_set(self, target: str | Label) -> blocks.Line:
        return blocks.build_line(
            format_target_set(target), " = ", self.format_rows(self.get_rows(target))
        )

    @cached_property
    def block_numbers(self) -> dict[sets.Block, int]:
        """The number of each indiscernibility class, keyed by its rows."""
        return {
            tuple(map(int, members)): number
            for number, members in enumerate(get_sets(self.context, algorithm.INDISCERNIBILITY), 1)
        }

    def _count_classes(self, block: sets.Block) -> Counter[str]:
        return Counter(get_cell(self.context.table.target, row) for row in block)

    def build_block_table(self) -> blocks.Table:
        context, partition = self.context, list(self.block_numbers)

        def build_row(number: int) -> blocks.TableRow:
            block = partition[number - 1]
            values = (
                get_cell(context.table.attributes_by_name[attribute], block[0])
                for attribute in self.selected_attributes
            )
            classes = self._count_classes(block)
            cells = blocks.build_cells(
                format_variable("E", number),
                self.format_rows(block, _MAX_CELL_MEMBERS),
                *values,
                join_inlines(classes),
            )
            return blocks.TableRow(cells, "marked" if len(classes) > 1 else "plain")

        header = blocks.build_cells(
            "",
            context.translate("rough.rows"),
            *self.selected_attributes,
            context.table.target.name,
        )
        return blocks.Table(header, build_abridged_rows(range(1, len(partition) + 1), build_row))

    def get_rows(self, target: str | Label) -> list[int]:
        table = self.context.table
        if isinstance(target, Label):
            return sorted(sets.parse_rows(table, self.context.options["rows"]))
        return sorted(sets.find_class_rows(table, target))

    def format_heading(self, target: str | Label) -> blocks.Line:
        if isinstance(target, Label):
            return self.context.translate("rough.given_set", name=format_variable(target.text))
        return self.context.translate("rough.class_set", label=target)

    def _format_region(self, kind: str, target: str | Label) -> blocks.Line:
        """Format the region `kind` of `target`, such as B̲(X_Có) = E₁ ∪ E₅ = {1, 6}."""
        name = Name(kind, (target,))
        region_blocks = algorithm.REGIONS[kind](self.block_numbers, set(self.get_rows(target)))
        symbols = [format_variable("E", self.block_numbers[block]) for block in region_blocks]
        is_shown = self.context.is_full and 0 < len(symbols) <= _MAX_DRAWN_BLOCKS
        union_step = (
            [math_nodes.EQUALS, math_nodes.join_nodes(symbols, math_nodes.Operator("∪"))]
            if is_shown
            else []
        )
        left = math_nodes.build_row(self.notation.format_name(name), *union_step)
        return blocks.build_line(left, " = ", self.format_rows(get_members(self.context, name)))

    def build_region_list(self, target: str | Label) -> blocks.List:
        """Return the list of the two approximations and the boundary of `target`."""
        paragraphs = (
            tag_block(
                blocks.Paragraph(
                    self.context.translate(
                        f"rough.{kind.lower()}", value=self._format_region(kind, target)
                    )
                ),
                Name(kind, (target,)),
            )
            for kind in algorithm.REGIONS
        )
        return blocks.List(tuple((paragraph,) for paragraph in paragraphs))

    def _build_ratio_equation(
        self, name: Name, numerator: math_nodes.Math, denominator: math_nodes.Math
    ) -> blocks.Equation:
        definition = blocks.EquationStep(
            math_nodes.EQUALS,
            math_nodes.Fraction(
                *(math_nodes.Fenced(side, "|", "|") for side in (numerator, denominator))
            ),
        )
        results = self.context.create_derivation().build_result_steps(self._log[name])
        return tag_block(
            blocks.Equation(self.notation.format_name(name), ((definition, *results),)), name
        )

    def build_accuracy_equation(self, target: str | Label) -> blocks.Equation:
        numerator, denominator = (
            self.notation.format_name(Name(kind, (target,))) for kind in ("Lower", "Upper")
        )
        return self._build_ratio_equation(
            algorithm.accuracy.build_name(target), numerator, denominator
        )

    def is_rough(self, target: str | Label) -> bool:
        return bool(get_members(self.context, Name("Boundary", (target,))))

    def build_figure(self, target: str | Label) -> blocks.Figure | None:
        if len(self.block_numbers) > _MAX_DRAWN_BLOCKS or not self.is_rough(target):
            return None
        rows, translate = set(self.get_rows(target)), self.context.translate
        outside = [block for block in self.block_numbers if rows.isdisjoint(block)]
        regions = [
            outside,
            sets.boundary_region(self.block_numbers, rows),
            sets.lower_approximation(self.block_numbers, rows),
        ]
        titles = (
            translate.format_plain(f"rough.region_{key}") for key in ("all", "upper", "lower")
        )
        labels = (
            [self.format_rows(block, _MAX_LABEL_MEMBERS) for block in region] for region in regions
        )
        drawing = draw_regions(list(zip(titles, labels, strict=True)))
        return blocks.Figure(drawing, translate.format_plain("rough.picture", name=str(target)))

    def build_summary_table(self) -> blocks.Table:
        translate, derivation = self.context.translate, self.context.create_derivation()
        rows = (
            blocks.build_cells(
                str(target),
                *(
                    self.format_rows(get_members(self.context, Name(kind, (target,))))
                    for kind in algorithm.REGIONS
                ),
                derivation.format_operand(self._log[algorithm.accuracy.build_name(target)]),
            )
            for target in self.targets
        )
        keys = ("region_lower", "region_upper", "region_boundary", "accuracy")
        return blocks.Table(
            blocks.build_cells("", *(translate(f"rough.{key}") for key in keys)),
            tuple(map(blocks.TableRow, rows)),
        )

    def format_positive_region(self) -> blocks.Line:
        return blocks.build_line(
            self.notation.format_name(algorithm.POSITIVE),
            " = ",
            self.format_rows(get_members(self.context, algorithm.POSITIVE)),
        )

    def build_dependency_equation(self) -> blocks.Equation:
        return self._build_ratio_equation(
            algorithm.dependency.build_name(),
            self.notation.format_name(algorithm.POSITIVE),
            U,
        )

    def classify_dependency(self) -> str:
        value = self._log[algorithm.dependency.build_name()].value
        return "total" if value == 1 else "partial" if value else "none"

    def find_contradictory_rows(self) -> sets.Block:
        table = self.context.table
        partition = sets.partition_rows(table, list(table.attributes_by_name))
        return sets.merge_blocks(
            block for block in partition if len(self._count_classes(block)) > 1
        )

    def format_reducts(self) -> list[str]:
        return list(map(format_set, get_sets(self.context, algorithm.REDUCTS)))

    def format_core(self) -> str:
        return format_set(get_members(self.context, algorithm.CORE))

    @cached_property
    def rule_attributes(self) -> list[str]:
        return (
            list(map(str, get_members(self.context, algorithm.REDUCT)))
            if self.has_reducts
            else self.selected_attributes
        )

    def describe_uncovered_rows(self) -> Iterator[blocks.Line]:
        """Yield the class proportions of each group of rows that no rule covers."""
        context, table = self.context, self.context.table
        partition = sets.partition_rows(table, self.rule_attributes)
        for block in [block for block in partition if len(self._count_classes(block)) > 1][
            :MAX_DISPLAYED_ROWS
        ]:
            proportions = (
                blocks.build_line(
                    class_label, " (", context.notation.format_fraction(count, len(block)), ")"
                )
                for class_label, count in self._count_classes(block).items()
            )
            values = [
                build_equality(attribute, get_cell(table.attributes_by_name[attribute], block[0]))
                for attribute in self.rule_attributes
            ]
            rows = blocks.build_line(
                context.format_row_numbers(block),
                *([" (", context.format_conditions(values), ")"] if values else []),
            )
            yield context.translate(
                "rough.possible", rows=rows, shares=context.translate.join_with_and(proportions)
            )

    def explain_prediction(self, instance: Instance) -> blocks.Line:
        context = self.context
        if missing_attributes := [
            attribute for attribute in self.rule_attributes if attribute not in instance.values
        ]:
            return context.translate(
                "rough.not_given",
                object=instance.label,
                names=context.format_names(missing_attributes),
            )
        for name, rule in context.rules.items():
            if all(
                instance.values[condition.attribute] == condition.value
                for condition in rule.premise.conditions
            ):
                return context.translate(
                    "rough.matches",
                    object=instance.label,
                    name=name,
                    rule=context.format_rule(rule),
                )
        return context.translate("rough.no_rule", object=instance.label)

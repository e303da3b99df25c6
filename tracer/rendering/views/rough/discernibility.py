"""The discernibility matrix and function, from which the reducts are found."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from tracer.algorithms.rough.reducts import (
    MAX_MATRIX_ROWS,
    ClauseMultiplied,
    ClausesAbsorbed,
    build_entry_name,
)
from tracer.document import blocks
from tracer.document.math import nodes as math_nodes
from tracer.rendering.context import MAX_DISPLAYED_ROWS, RenderContext
from tracer.rendering.derivation import build_definition
from tracer.rendering.exam import build_tagged_row
from tracer.rendering.notation import format_variable
from tracer.rendering.translator import join_inlines
from tracer.rendering.views.rough.notation import (
    get_members,
)
from tracer.rendering.views.vectors import format_symbol_legend

_ABBREVIATIONS = "abcdeghijklmnpqrstuv"
_AND, _OR = math_nodes.Operator("∧"), math_nodes.Operator("∨")
_MAX_MATRIX_COLUMNS, _MAX_EXPANDED_TERMS = 7, 24
Attributes = Sequence[int | str]


class DiscernibilityView:
    def __init__(self, context: RenderContext) -> None:
        self.context, self._log, table = context, context.log, context.table
        self.has_matrix = table.size <= MAX_MATRIX_ROWS
        self.is_abbreviated = any(
            len(attribute) > 2 or not attribute.isalnum() for attribute in table.attributes_by_name
        )

    def _format_attribute(self, attribute: int | str) -> math_nodes.Math:
        index = list(self.context.table.attributes_by_name).index(str(attribute))
        return (
            format_variable(_ABBREVIATIONS[index])
            if self.is_abbreviated
            else math_nodes.Text(str(attribute))
        )

    def format_legend(self) -> blocks.Line:
        return format_symbol_legend(
            self.context,
            [
                (self._format_attribute(attribute), attribute)
                for attribute in self.context.table.attributes_by_name
            ],
        )

    def build_matrix_tables(self) -> Iterator[blocks.Table]:
        """Yield the lower triangle of the discernibility matrix as tables.

        Each table has at most `_MAX_MATRIX_COLUMNS` columns.
        """
        size, findings = self.context.table.size, self.context.findings
        format_row = self.context.format_row

        def format_entry(column: int, row: int) -> object:
            if build_entry_name(column, row) not in findings:
                return blocks.make_quiet("–") if column < row else ""
            members = get_members(self.context, build_entry_name(column, row))
            return math_nodes.join_nodes(
                map(self._format_attribute, members), math_nodes.Operator(",", "tight")
            )

        for start in range(1, size, _MAX_MATRIX_COLUMNS):
            columns = range(start, min(size, start + _MAX_MATRIX_COLUMNS))
            rows = (
                build_tagged_row(
                    [
                        blocks.make_strong(format_row(row)),
                        *(format_entry(column, row) for column in columns),
                    ],
                    filter(
                        findings.__contains__, (build_entry_name(column, row) for column in columns)
                    ),
                )
                for row in range(start + 1, size + 1)
            )
            yield blocks.Table(
                blocks.build_cells("", *map(format_row, columns)),
                tuple(rows),
                "r" + "c" * len(columns),
            )

    def _format_normal_form(
        self,
        groups: Iterable[Attributes],
        inner_operator: math_nodes.Math,
        outer_operator: math_nodes.Math,
    ) -> math_nodes.Math:
        operands = [
            math_nodes.join_nodes(map(self._format_attribute, group), inner_operator)
            for group in groups
        ]
        is_single = len(operands) == 1
        return math_nodes.join_nodes(
            (
                math_nodes.Fenced(operand)
                if isinstance(operand, math_nodes.Row) and not is_single
                else operand
                for operand in operands
            ),
            outer_operator,
        )

    @cached_property
    def clauses(self) -> list[Attributes]:
        return [clause.members for clause in self._log.filter_events(ClausesAbsorbed)[0].clauses]

    @cached_property
    def entries(self) -> list[Attributes]:
        """The distinct entries of the discernibility matrix."""
        return list(
            dict.fromkeys(
                get_members(self.context, name)
                for name in self.context.findings
                if name.symbol == build_entry_name(1, 2).symbol
            )
        )

    def build_discernibility_function(self, clauses: Sequence[Attributes]) -> blocks.Equation:
        ellipsis = (
            [_AND, math_nodes.Operator("…", "tight")] if len(clauses) > MAX_DISPLAYED_ROWS else []
        )
        return build_definition(
            format_variable("f"),
            math_nodes.build_row(
                self._format_normal_form(clauses[:MAX_DISPLAYED_ROWS], _OR, _AND), *ellipsis
            ),
        )

    def describe_absorptions(self) -> Iterator[blocks.Line]:
        remaining = [entry for entry in self.entries if entry not in self.clauses]
        for clause in self.clauses:
            if absorbed := [entry for entry in remaining if set(clause) < set(entry)]:
                remaining = [entry for entry in remaining if entry not in absorbed]
                absorbing_clause, *others = (
                    self._format_clause(attributes) for attributes in (clause, *absorbed)
                )
                yield self.context.translate(
                    "rough.absorbs", clause=absorbing_clause, others=join_inlines(others)
                )

    def _format_clause(self, clause: Attributes) -> math_nodes.Math:
        math = self._format_normal_form([clause], _OR, _AND)
        return math_nodes.Fenced(math) if len(clause) > 1 else math

    def build_product_equations(self) -> Iterator[blocks.Equation]:
        """Yield the partial products f₁, f₂, … of the clauses.

        f₁ holds the single-attribute clauses, or else the first clause. Each later product adds one
        clause.
        """
        steps = self._log.filter_events(ClauseMultiplied)
        steps = steps[max(0, sum(len(step.clause.members) == 1 for step in steps) - 1) :]
        order, previous_terms = list(self.context.table.attributes_by_name), list[Attributes]()
        for number, step in enumerate(steps, 1):
            terms: list[Attributes] = [term.members for term in step.terms]
            right_sides = []
            if previous_terms:
                clause = step.clause.members
                right_sides.append(
                    math_nodes.build_row(
                        format_variable("f", number - 1), _AND, self._format_clause(clause)
                    )
                )
                expanded = [
                    [attribute for attribute in order if attribute in (*term, added_attribute)]
                    for term in previous_terms
                    for added_attribute in clause
                ]
                shows_expansion = (
                    len(terms) < len(expanded) <= _MAX_EXPANDED_TERMS and self.context.is_full
                )
                right_sides += (
                    [self._format_normal_form(expanded, _AND, _OR)] if shows_expansion else []
                )
            yield build_definition(
                format_variable("f", number),
                *right_sides,
                self._format_normal_form(terms, _AND, _OR),
            )
            previous_terms = terms

    def is_fully_expanded(self) -> bool:
        return len(self._log.filter_events(ClauseMultiplied)) == len(self.clauses)

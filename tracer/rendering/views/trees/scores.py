"""The node steps of tree algorithms other than ID3: binary splits, scores and the gain filter."""

from collections.abc import Iterator
from typing import Any

from tracer.algorithms.gain_ratio import GainsScreened
from tracer.algorithms.trees.binary_splits import BinarySplitSearched
from tracer.algorithms.trees.events import AttributeRejected, BranchSizeBounded, SplitEvaluated
from tracer.document import blocks
from tracer.document.math import nodes as math_nodes
from tracer.rendering.derivation import VALUE_STAGE
from tracer.rendering.exam import tag_block
from tracer.rendering.views.trees import steps, view
from tracer.rendering.views.trees.definitions import build_definitions
from tracer.rendering.views.trees.entropy import build_gain_equations
from tracer.rendering.views.trees.searches import build_search_blocks
from tracer.table.conditions import Subset, get_test_attribute

SPLIT_SYMBOLS = ("Gini", "GiniGain", "Error", "SD", "SDR")
"""The scores of a test that are not based on entropy, in the order of their equations."""
_AFTER_GAIN = ("Penalty", "NetGain", "SplitInfo", "GainRatio", "CostScore")


class ScoredNodeStep(steps.NodeStep):
    def build_node_measures(self) -> Any:
        if self._context.log.header.algorithm in ("c45", "j48"):
            return super().build_node_measures()
        return self._build_measure_equations(self._subset, "CV")

    def _build_measure_equations(self, subset: Subset, *extra_symbols: str) -> list[blocks.Block]:
        quantities = (
            quantity
            for symbol in ("Gini", "Error", "Mean", "SD", *extra_symbols)
            for quantity in self.find_quantities(symbol, subset)
        )
        return [self._derivation.build_equation(quantity, [VALUE_STAGE]) for quantity in quantities]

    def generate_candidates(self) -> Iterator[tuple[str, Any, Any, Any]]:
        context, translate = self._context, self._context.translate
        splits = {get_test_attribute(split.test): split for split in self._splits}
        for attribute in context.table.attributes_by_name:
            introduction: list[Any] = (
                self.describe_missing(splits[attribute]) if attribute in splits else []
            )
            if (
                attribute in splits
                and self.should_explain_missing(splits[attribute])
                and self.find_quantities("SplitInfo", self._subset, attribute)
            ):
                introduction[-1] = blocks.Paragraph(
                    blocks.build_line(
                        introduction[-1].content, " ", translate("c45.unknown_branch")
                    )
                )
            introduction += (
                blocks.Paragraph(
                    translate(
                        "j48.least",
                        least=context.render_options.apply_decimal_separator(
                            f"{bound.min_size:.4g}"
                        ),
                    )
                )
                for bound in self.get_events(BranchSizeBounded)
                if bound.attribute == attribute
            )
            for search in self.get_events(BinarySplitSearched):
                if search.attribute == attribute and context.is_full:
                    introduction += build_search_blocks(context, self._derivation, search)
            notes = [
                blocks.Paragraph(
                    translate(
                        f"j48.{event.reason}",
                        attribute=attribute,
                        least=context.options["min_branch"],
                    )
                )
                for event in self.get_events(AttributeRejected)
                if event.attribute == attribute
            ]
            if attribute in splits:
                yield (
                    attribute,
                    introduction,
                    self.draw_split(splits[attribute]),
                    [*self.build_score_equations(splits[attribute], attribute), *notes],
                )
            elif notes:
                yield attribute, [*introduction, *notes], None, None

    def build_score_equations(self, split: SplitEvaluated, attribute: str) -> list[blocks.Block]:
        context, derivation, subset = self._context, self._derivation, self._subset
        if context.log.header.algorithm == "quinlan":
            return self.build_vector_equations(split, attribute)
        if self.find_quantities("Gain", subset, split.test):
            later_scores = (
                quantity
                for symbol in _AFTER_GAIN
                for quantity in self.find_quantities(symbol, subset, attribute)
            )
            return [
                *build_gain_equations(context, derivation, split),
                *map(derivation.build_equation, later_scores),
            ]
        branch_subsets = [
            subset.append_condition(part.condition) for part in split.parts if context.is_full
        ]
        scores = (
            quantity
            for symbol in SPLIT_SYMBOLS
            for quantity in self.find_quantities(symbol, subset, split.test)
        )
        return [
            *(
                line
                for branch_subset in branch_subsets
                for line in self._build_measure_equations(branch_subset)
            ),
            *map(derivation.build_equation, scores),
        ]

    def build_vector_equations(self, split: SplitEvaluated, attribute: str) -> list[blocks.Block]:
        context, equations = self._context, []
        for part in (part for part in split.parts if any(part.counts)):
            branch_subset = self._subset.append_condition(part.condition)
            shares = [
                quantity
                for c in context.table.classes
                for quantity in self.find_quantities("Share", branch_subset, c)
            ]
            vector = math_nodes.Fenced(
                math_nodes.join_nodes(map(self._derivation.format_operand, shares))
            )
            is_unit = any(share.value == 1 for share in shares)
            left = math_nodes.build_call("V", context.notation.format_condition(part.condition))
            aside = context.translate("quinlan.is_unit") if is_unit else ()
            equation = blocks.Equation(
                left, ((blocks.EquationStep(math_nodes.EQUALS, vector),),), aside
            )
            equations.append(tag_block(equation, *shares))
        units = self.find_quantities("UnitVectors", self._subset, attribute)
        return [*equations, *map(self._derivation.build_equation, units)]

    def build_gain_filter_blocks(self) -> Iterator[blocks.Block]:
        context, translate = self._context, self._context.translate
        for event in self.get_events(GainsScreened):
            if event.left_out:
                yield blocks.Paragraph(
                    translate("j48.left_out", names=context.format_names(event.left_out))
                )
            if len(event.attributes) > 1:
                yield self._derivation.build_equation(context.log[event.average], [VALUE_STAGE])
                yield self._build_ratio_table(event)
                key = f"{context.log.header.algorithm}.passed"
                names = context.format_names(event.passed)
                yield blocks.Paragraph(translate(key, names=names, count=len(event.passed)))

    def _build_ratio_table(self, event: GainsScreened) -> blocks.Table:
        """Return the table of gain, split information and ratio for every attribute in `event`."""
        context, subset, rows = self._context, self._subset, []
        tests = {get_test_attribute(split.test): split.test for split in self._splits}
        gains = [context.log[key] for key in event.gains]
        for attribute, gain in zip(event.attributes, gains, strict=True):
            scores = (
                gain,
                *self.find_quantities("SplitInfo", subset, attribute),
                *self.find_quantities("GainRatio", subset, attribute),
            )
            values = [self._derivation.build_result_steps(score)[-1].math for score in scores]
            passed = context.translate("c45.passes" if attribute in event.passed else "c45.fails")
            cells = blocks.build_cells(
                self.format_test(tests[attribute]), values[0], passed, *values[1:]
            )
            is_chosen = self.choice and self.choice.chosen == tests[attribute]
            rows.append(blocks.TableRow(cells, "marked" if is_chosen else "plain"))
        header = blocks.build_cells(
            context.translate("trees.attribute_heading"),
            " / ".join(sorted({gain.quantity_type.symbol for gain in gains})),
            context.translate("c45.heading_passes"),
            "SplitInfo",
            "GainRatio",
        )
        return blocks.Table(header, tuple(rows), "lrcrr")

    def build_comparison_table(self) -> blocks.Table | None:
        return None if self.get_events(GainsScreened) else super().build_comparison_table()

    def describe_choice(self) -> blocks.Line:
        assert self.choice
        translate, test = (
            self._context.translate,
            blocks.make_strong(self.format_test(self.choice.chosen)),
        )
        event = next(iter(self.get_events(GainsScreened)), None)
        if event and self.choice.chosen not in self.choice.best:
            best = self._context.format_names(list(map(self.format_test, self.choice.best)))
            return translate("c45.imposed", test=test, best=best)
        if len(self.choice.candidates) == 1:
            is_filtered = event and len(event.attributes) > 1
            return translate(
                "c45.only_passed" if is_filtered else "tree_options.split_only", test=test
            )
        if event and self.choice.best == (self.choice.chosen,):
            return translate("c45.best_passed", test=test)
        return super().describe_choice()


class View(view.View):
    step_type = ScoredNodeStep

    def build_formulas(self) -> tuple[blocks.Equation, ...]:
        return build_definitions(self.criterion, self.log_base)

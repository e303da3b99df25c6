"""The base class of the readers for normalization and binning, which work column by column."""

import re
from collections.abc import Sequence

from tracer.algorithms.preprocessing.columns import TransformModel, list_filled_rows
from tracer.algorithms.vectors.scaling import maximum, minimum
from tracer.formula.quantities import QuantityType
from tracer.marking.plugins.sequential.reader import SequentialNotation, SequentialReader
from tracer.marking.plugins.sequential.text import Links, find_word, fold_text, simplify_text
from tracer.readers.blocks import Block

_NEW_BOUND = re.compile(r"new|moi|'")


class ColumnReader(SequentialReader):
    def __init__(self, notation: SequentialNotation, blocks: Sequence[Block]) -> None:
        super().__init__(notation, blocks)
        model: TransformModel = notation.run.model
        self.values = {
            A: {row: column.floats[column.codes[row - 1]] for row in list_filled_rows(column)}
            for A, column in model.columns.items()
        }
        """For each transformed column, the value of each row."""
        self.attribute = next(iter(self.values))
        """The column that the paper named last."""
        self._is_attribute_named = len(self.values) == 1

    def find_attributes(self, text: str) -> list[str]:
        """Return the transformed columns that `text` names, except those named within another."""
        spans = {
            A: match.span()
            for A in self.values
            if (
                match := re.search(
                    rf"(?<![^\W_]){re.escape(fold_text(simplify_text(A)))}(?![^\W_])",
                    fold_text(text),
                )
            )
        }
        return [
            A
            for A, (start, end) in spans.items()
            if not any(a <= start and end <= b and b - a > end - start for a, b in spans.values())
        ]

    def read_context(self, text: str) -> None:
        names = self.find_attributes(text.partition("=")[0])
        if len(names) == 1:
            self.attribute, self._is_attribute_named = names[0], True

    def find_rows(self, value: float, A: str | None = None) -> list[int]:
        """Return the rows whose cell in `A`, by default the current column, is `value`."""
        return [row for row, cell in self.values[A or self.attribute].items() if cell == value]

    def identify_bound(self, label: str) -> QuantityType | None:
        """Return the type Min or Max if `label` names just that bound of the old values."""
        is_least, is_greatest = find_word(label, "least"), find_word(label, "greatest")
        if (
            bool(is_least) == bool(is_greatest)
            or _NEW_BOUND.search(fold_text(label))
            or "|" in label
        ):
            return None
        return minimum if is_least else maximum

    def state_statistic(self, quantity_type: QuantityType, label: str, links: Links) -> None:
        """State the statistic of the column that `label` names, or else of the current one."""
        names = self.find_attributes(label)
        matches = [
            A
            for A in self.values
            if self.is_true(quantity_type, quantity_type.build_name(A), links)
        ]
        if len(names) != 1 and matches and self.attribute not in matches:
            names = matches[:1]
        if len(names) == 1 or matches or self._is_attribute_named:
            self.attribute = names[0] if len(names) == 1 else self.attribute
            self.add_figure(quantity_type, quantity_type.build_name(self.attribute), links)
        else:
            self.add_unread(*(quantity_type.build_name(A) for A in self.values))

"""How papers name the counts and rates of a confusion matrix."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from msgspec import structs

from tracer.algorithms.confusion import has_label_pairs
from tracer.algorithms.confusion.measures import ConfusionMatrix
from tracer.formula.names import Label
from tracer.formula.quantities import QuantityType
from tracer.marking.claims import ParsedLine, Prose
from tracer.marking.matching.evidence import Observation
from tracer.marking.matching.labels import describe_label
from tracer.marking.matching.notation import Notation
from tracer.marking.parsing.tokens import split_top_level
from tracer.marking.plugins.confusion.identification import Item, MeasureIdentifier
from tracer.marking.plugins.confusion.labels import LabelParser
from tracer.marking.plugins.confusion.matrices import rewrite_matrix
from tracer.marking.plugins.figures import split_shared_value
from tracer.marking.plugins.vector_layouts import group_tables
from tracer.marking.runs import Run
from tracer.readers.blocks import Block
from tracer.table.model import Column, Table


def _build_matrix_table(target: Column, matrix: ConfusionMatrix) -> Table:
    """Return the table that `matrix` would be read from, with the classes of `target`."""
    indices = list(range(len(matrix.classes)))
    columns = (
        Column(name, tuple(str(row[index]) for row in matrix.counts), indices, is_numeric=True)
        for index, name in enumerate(matrix.classes)
    )
    return Table(len(indices), tuple(columns), Column(target.name, matrix.classes, indices))


class ConfusionNotation(Notation):
    def __init__(self, run: Run) -> None:
        super().__init__(run)
        # In a list of labels, any table row that names a class would pass for a copied example.
        if run.algorithm.name == "confusion" and has_label_pairs(run.table):
            self.table = _build_matrix_table(run.table.target, run.model)

    @cached_property
    def parser(self) -> LabelParser:
        arguments = (argument for name in self.positions for argument in name.arguments[:1])
        names = dict.fromkeys(item.text for item in arguments if isinstance(item, Label))
        return LabelParser(self.finder, list(names))

    @cached_property
    def _types(self) -> dict[str, QuantityType]:
        """The measures by symbol. In a comparison, they take the algorithm's name."""
        is_comparison = bool(self.parser.algorithm_names)
        return {
            quantity_type.symbol: quantity_type
            for quantity_type in self.run.algorithm.quantity_types
            if ("label" in quantity_type.parameters) == is_comparison
        }

    def is_auxiliary(self, observation: Observation) -> bool:
        """Return False: counts are claims here, and `revise_items` removes the other figures."""
        return False

    def is_named_answer(self, observation: Observation) -> bool:
        """Return whether `observation` is a named answer, which `Positive class: Yes` is not."""
        is_declaration = self.parser.find_positive_class(observation.text) is not None
        return not is_declaration and super().is_named_answer(observation)

    def find_decisions(self, block: Block) -> Iterable[Observation]:
        """Return no decisions: a sentence that names a class is not about one test row."""
        return ()

    def rewrite_blocks(self, blocks: Sequence[Block]) -> Sequence[Block]:
        """Return `blocks`, with a cell `12 (TP)` as a chain, and a line of measures as a header."""
        if self.table is not self.run.table:  # The paper builds the matrix itself.
            blocks = [
                block
                for group in group_tables(blocks)
                for block in (group[1:] and rewrite_matrix(group, self.run.model)) or group
            ]
        rewritten: list[Block] = []
        for block in blocks:
            if block.kind == "row":
                block = structs.replace(block, cells=tuple(map(self._rewrite_cell, block.cells)))
                titles = rewritten[-1].text.split() if rewritten else []
                has_titles = titles[1:] and all(
                    self.parser.parse_label(t).symbols for t in titles[:2]
                )
                if (
                    has_titles
                    and rewritten[-1].kind != "row"
                    and len(block.cells) == len(titles) + 1
                ):
                    cells = "", *titles
                    rewritten[-1] = structs.replace(
                        rewritten[-1], kind="row", cells=cells, is_first_row=True
                    )
                    block = structs.replace(block, is_first_row=False)
            rewritten.append(block)
        return rewritten

    def _rewrite_cell(self, cell: str) -> str:
        counts = list(self.parser.list_stated_counts(cell))
        return " = ".join(counts[0]) if len(counts) == 1 and "=" not in cell else cell

    def revise_items(self, items: list[Observation | ParsedLine]) -> list[Observation | ParsedLine]:
        expanded = [new for item in items for new in self._split_measures(item)]
        return MeasureIdentifier(self, self.parser, self._types).identify_figures(expanded)

    def _split_measures(self, item: Item) -> Iterator[Item]:
        """Yield `item`, with an observation for each measure in it, as in `FP = FN = 8`."""
        if isinstance(item, ParsedLine) and isinstance(item.statement, Prose):
            yield item
            for symbol, count in self.parser.list_stated_counts(item.text):
                observation = describe_label(self.finder, symbol, item.number, item.text)
                (observation.chain,) = self.parse_chains(f"{symbol} = {count}")
                yield observation
            return
        if isinstance(item, Observation) and item.chain:
            names = split_top_level(item.chain.label, "=")
            symbols = [self.parser.parse_label(name).symbols for name in names]
            if symbols[1:] and all(symbols) and not frozenset.intersection(*symbols):
                yield from split_shared_value(item, names)
                return
        yield item

"""Observations in the cells of a table, named by their row and their column's header."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from tracer.marking.claims import ParsedLine, Prose
from tracer.marking.matching.context import LEAD_IN, Context, build_clues
from tracer.marking.matching.decisions import group_cues
from tracer.marking.matching.evidence import Clue, Observation
from tracer.marking.matching.labels import MEASURE, describe_label, weigh_mention
from tracer.marking.matching.lexicon import Entity
from tracer.marking.matching.notation import Notation
from tracer.marking.matching.rule_reader import RuleReader
from tracer.marking.parsing.chains import Chain
from tracer.readers.blocks import Block

# The bonus and the penalty of a mention, by where it stands.
_CELL, _COUNTS, _REMARK = (2.0, 2.5), (1.5, 0.5), (0.25, 0.0)


class CellReader:
    """Reads the rows of a submission's tables in order, keeping the current header."""

    def __init__(self, notation: Notation, context: Context, rule_reader: RuleReader) -> None:
        self._notation, self._finder = notation, notation.finder
        self._context, self._rule_reader = context, rule_reader
        self._header: Sequence[str] = ()
        self._follows_title = False

    def read_row(self, block: Block) -> Sequence[Observation | ParsedLine]:
        """Return an observation for each figure and answer in the row `block`, or else its line."""
        cells, copied_tables = block.cells, self._context.copied_tables
        if block.is_first_row and (self._context.lines or len(cells) != len(self._header)):
            self._header = ()  # Otherwise a page break may divide a table.
        prose = ParsedLine(block.line_number, block.text, Prose())
        if any(cells[1:]) and len(set(cells)) == 1 and not self._notation.parse_chains(cells[0]):
            self._context.lines.append((cells[0], True))  # A title that spans the table.
            self._follows_title = True
            return [prose]
        may_be_header = block.is_first_row or self._follows_title or not self._header
        self._follows_title = False
        row_number, data_indices = self._finder.match_training_row(cells)
        chains = [
            [] if index in data_indices else self._notation.parse_chains(cell)
            for index, cell in enumerate(cells)
        ]
        is_named_figure = cells[0].endswith(")") and len(cells) == 2 and cells[1].isdigit()
        if row_number:
            copied_tables += [] if copied_tables else [[]]
            copied_tables[-1].append(row_number)
        elif self._lists_thresholds(cells) or (
            may_be_header and not (is_named_figure or any(map(_has_result, chains)))
        ):
            self._header = cells
            copied_tables.append([])
            return [prose]
        if rule := self._rule_reader.read_row(self._header, block):
            return [ParsedLine(block.line_number, block.text, rule)]
        row = tuple(zip_longest(self._header[: len(cells)], cells, fillvalue=""))
        evidence = Observation(line_number=block.line_number, text=block.text, row=row)
        if row_number:
            evidence.clues = (Clue(frozenset({Entity("row", row_number)}), *_CELL),)
        else:
            self._add_row_labels(evidence, chains)
        observations = [
            observation
            for index in range(len(row))
            if index not in data_indices
            for observation in self._read_cell(evidence, index, chains[index])
        ]
        if observations:
            self._context.clear_recent_lines()
        return observations or [prose]

    def _lists_thresholds(self, cells: Sequence[str]) -> bool:
        """Return whether `cells` are such as `Threshold | 65 | 72.5`, and so head a table."""
        numbers = [cell for cell in cells[1:] if re.fullmatch(r"\d+(?:[.,]\d+)?", cell)]
        is_named = "threshold" in group_cues(self._finder, cells[0])
        return is_named and len(numbers) > 1 and len(numbers) == len(list(filter(None, cells[1:])))

    def _add_row_labels(self, evidence: Observation, chains: Sequence[Sequence[Chain]]) -> None:
        """Add to `evidence` what the cells of its row that hold no figure say."""
        finder, row = self._finder, evidence.row
        for index, (header, cell) in enumerate(row):
            if chains[index] and index:
                continue
            # The header says which attribute a value such as Yes or 0 belongs to.
            condition = finder.find_mentions(f"{header} = {cell}")
            is_value = [(m.start, m.end > len(header) + 2) for m in condition] == [(0, True)]
            if not is_value and any(map(_has_result, chains[1:index])):
                evidence.clues += build_clues(finder, cell, _REMARK)  # It follows a result.
                continue
            mentions = condition if is_value else finder.find_mentions(cell)
            evidence.clues += tuple(weigh_mention(mention, _CELL) for mention in mentions)
            evidence.mentions += mentions
            evidence.measures += tuple(
                weigh_mention(w, MEASURE) for w in finder.find_measures(cell)
            )
            evidence.label = evidence.label or cell
        pairs = ", ".join(f"{header} = {cell}" if cell.isdigit() else cell for header, cell in row)
        if counts := [m for m in finder.find_mentions(pairs) if m.select_values("counts", tuple)]:
            evidence.clues = tuple(
                clue
                for clue in evidence.clues
                if any(entity.kind not in ("class", "counts") for entity in clue.entities)
            )
            evidence.clues += () if counts[1:] else (weigh_mention(counts[0], _COUNTS),)
        evidence.clues += build_clues(finder, row[0][0], LEAD_IN)

    def _read_cell(
        self, evidence: Observation, index: int, chains: Sequence[Chain]
    ) -> Iterator[Observation]:
        """Yield the observations in the cell at `index` of the row that `evidence` describes."""
        header, cell = evidence.row[index]
        text = " | ".join(dict.fromkeys(filter(None, (evidence.label, header, cell))))

        def describe_cell(label: str) -> Observation:
            observation = describe_label(self._finder, label, evidence.line_number, text)
            observation.row, observation.column_index = evidence.row, index
            observation.clues += evidence.clues
            return observation

        for chain in chains:
            observation = describe_cell(chain.label or header)
            observation.chain = chain
            if chain.label and header:
                header_evidence = describe_label(self._finder, header)
                observation.clues += header_evidence.clues
                observation.measures = observation.measures or header_evidence.measures
            if evidence.measures and not (
                observation.measures and (evidence.mentions or chain.label)
            ):  # Measures down the side.
                observation.measures = evidence.measures
                observation.symbol = describe_label(self._finder, evidence.label).symbol
            if not self._notation.is_auxiliary(observation):
                observation.is_tentative = not (observation.measures or chain.is_equation)
                yield self._context.add_evidence(observation)
        if not chains and cell and index:
            observation = describe_cell(header)
            observation.answer_text, observation.is_tentative = cell, True
            if self._notation.is_named_answer(observation):
                yield self._context.add_evidence(observation)


def _has_result(chains: Sequence[Chain]) -> bool:
    """Return whether a cell with `chains` holds an equation or a decimal, unlike a header."""
    links = (link.text for chain in chains if not chain.label for link in chain.links)
    return any(chain.is_equation for chain in chains) or any("." in t or "," in t for t in links)

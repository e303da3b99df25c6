"""The base classes of a reader that names each claim itself, from top to bottom."""

import re
from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cached_property

from msgspec import structs

from tracer import limits
from tracer.errors import TracerError
from tracer.formula.expressions import Formula, Operation
from tracer.formula.names import Answer, Name
from tracer.formula.quantities import QuantityType
from tracer.marking.claims import AnswerClaim, NumericClaim, ParsedLine, Prose, Statement, Unread
from tracer.marking.decimals import evaluate_decimal
from tracer.marking.equivalence import get_canonical_key
from tracer.marking.matching.evidence import Observation
from tracer.marking.matching.notation import Notation
from tracer.marking.parsing.chains import Chain, parse_chains
from tracer.marking.parsing.sentences import require_within_limits, split_sentences
from tracer.marking.parsing.tokens import split_top_level
from tracer.marking.plugins.figures import set_candidates
from tracer.marking.plugins.sequential.text import (
    Links,
    get_value,
    has_working,
    is_near,
    list_numeric_links,
    parse_figure,
    parse_matrix,
    select_words,
    simplify_text,
)
from tracer.marking.plugins.vector_layouts import group_tables
from tracer.readers.blocks import Block

Item = Observation | ParsedLine
Collector = Callable[[Iterable[Block]], Iterable[Item]]
_DRAWING = re.compile("[│┤├┐┘└┬●□○△]|──")
_MAX_TITLE_WORDS = 14


class SequentialNotation(Notation):
    """A notation whose `reader_type` reads every line that is not in the answer notation."""

    reader_type: type[SequentialReader]

    def collect_items(self, blocks: Iterable[Block], collect: Collector) -> Iterable[Item]:
        return self.reader_type(self, list(blocks)).read_items(collect)

    @cached_property
    def step_values(self) -> list[float]:
        """The sorted absolute values of the solution's named quantities."""
        quantities = self.run.log.quantities.values()
        return sorted(abs(float(q)) for q in quantities if q.quantity_type.shown_as == "name")

    @cached_property
    def auxiliary_values(self) -> list[float]:
        """The sorted absolute values of the table's cells and of the parts of every formula."""
        values = {value for c in self.table.attributes if c.is_numeric for value in c.floats}
        nodes: list[Formula] = [q.formula for q in self.run.log.quantities.values()]
        while nodes:
            if isinstance(node := nodes.pop(), Operation):
                nodes += node.operands
                values.update(float(evaluate_decimal(operand)) for operand in node.operands)
        return sorted(map(abs, values))


class SequentialReader:
    """Reads one paper. A subclass states what it finds through `add_figure` and `add_answer`."""

    method_keys: Sequence[str] = ()
    """The word keys of the algorithm's variants, which a paper may work one after another."""
    own_method = ""

    def __init__(self, notation: SequentialNotation, blocks: Sequence[Block]) -> None:
        self.notation, self.run, self.table = notation, notation.run, notation.table
        self.blocks = blocks
        self.line_number, self.text = 0, ""
        """The number and source text of the current sentence or row."""
        self.is_other_section = False
        self._row_text = ""
        self._items: list[Item] = []
        self._stated: set[Hashable] = set()
        self._values: set[float] = set()

    def read_context(self, text: str) -> None:
        """Update the state from `text`, which precedes any claim that it makes."""

    def read_sentence(self, text: str) -> None:
        raise NotImplementedError

    def read_table(self, rows: list[list[str]], blocks: Sequence[Block]) -> None:
        """Read the simplified cells `rows`. Call `select_block` before the claims of each row."""
        raise NotImplementedError

    def read_matrix(self, rows: list[list[str]], block: Block) -> bool:
        """Read the cells `rows` of a bracketed matrix, and return whether it is understood."""
        return False

    def read_key_line(self, symbol: str, arguments: list[str], value: str) -> bool:
        """Read a line in the answer notation that the key may lack, and return whether it is."""
        return False

    def read_items(self, collect: Collector) -> list[Item]:
        """Return the paper's claims and other lines. `collect` reads the names of the key."""
        self._has_own_section = any(self._find_method(b) == self.own_method for b in self.blocks)
        for group in group_tables(self.blocks):
            limits.report_progress()
            try:
                for block in group:
                    require_within_limits(block.text)
            except TracerError as error:
                self.select_block(block)
                self._add_statement(Unread(error.with_traceback(None)))
                continue
            if self._is_key_name(group[-1].cells[0] if group[-1].cells else ""):
                self._items += collect(group)
            elif group[0].kind == "row":
                self._read_rows(group)
            else:
                self._read_line(group[0], collect)
        return self._items

    def _find_method(self, block: Block) -> str | None:
        """Return the one variant of the algorithm that `block` names as a title would."""
        is_title = block.kind != "row" and len(block.text.split()) <= _MAX_TITLE_WORDS
        keys = select_words(block.text, self.method_keys) if is_title else []
        return self.select_method(keys) if keys else None

    def select_method(self, keys: list[str]) -> str | None:
        return None if keys[1:] else keys[0]

    def _is_key_name(self, text: str) -> bool:
        observation = Observation(line_number=0, text=text, label=text)
        return text.endswith(")") and bool(self.notation.find_exact_candidate(observation))

    def _read_line(self, block: Block, collect: Collector) -> None:
        self.select_block(block)
        if self._has_own_section and (method := self._find_method(block)):
            self.is_other_section = method != self.own_method
        if block.kind == "heading" and block.depth <= 1:  # It may be a comment.
            self.read_context(simplify_text(block.text))
            return
        label, *value = split_top_level(block.text, ("=", "≈"))
        call = re.fullmatch(r"([A-Z]\w+)\((.*)\)", label) if value else None
        if call and self.read_key_line(
            call[1], split_top_level(call[2], ","), block.text[len(label) :].strip(" =≈")
        ):
            return
        if value and self._is_key_name(label):
            self._items += collect([block])
        elif self.is_other_section or _DRAWING.search(block.text):
            self.add_prose()
        else:
            for self.text in split_sentences(block.text):
                text, item_count = simplify_text(self.text), len(self._items)
                self.read_context(text)
                if not ((cells := parse_matrix(text)) and self.read_matrix(cells, block)):
                    self.read_sentence(text)
                if len(self._items) == item_count:
                    self.add_prose()
                    for chain in parse_chains(text):
                        self.flag_chain(chain)

    def _read_rows(self, blocks: Sequence[Block]) -> None:
        width = max(len(block.cells) for block in blocks)
        rows = [
            [*map(simplify_text, block.cells), *[""] * (width - len(block.cells))]
            for block in blocks
        ]
        start = len(self._items)
        if not self.is_other_section:
            self.read_table(rows, blocks)
        read_numbers = {_get_line_number(item) for item in self._items[start:]}
        for index, (block, cells) in enumerate(zip(blocks, rows, strict=True)):
            if block.line_number not in read_numbers:
                self.select_block(block)
                is_known = all(map(self._is_auxiliary_cell, cells[1:]))
                if index and not (is_known or self.is_other_section):
                    self.add_unread()
                else:
                    self.add_prose()
        self._items[start:] = sorted(self._items[start:], key=_get_line_number)

    def _is_auxiliary_cell(self, cell: str) -> bool:
        if links := parse_figure(cell):
            return self._is_auxiliary(get_value(links))
        return not re.search(r"\{|\d[.,]\d", cell) or all(
            self._is_auxiliary(float(number)) for number in re.findall(r"\d+(?:\.\d+)?", cell)
        )

    def _is_auxiliary(self, value: float) -> bool:
        return _contains_value(self.notation.auxiliary_values, value)

    def flag_chain(self, chain: Chain) -> None:
        """Add `chain`, which has no known name, as unread unless it is a setting or a sub-total."""
        if self.is_aside(chain):
            return
        observation = Observation(
            line_number=self.line_number, text=self.text, label=chain.label, chain=chain
        )
        set_candidates(observation, [], is_doubtful=True)
        self._items.append(observation)

    def is_aside(self, chain: Chain) -> bool:
        """Return whether `chain` is a setting or a sub-total, which needs no verdict."""
        links = list_numeric_links(chain)
        if chain.error or not links:
            return not chain.is_equation
        if links[0].text.startswith("{"):  # A point, such as {1,3}.
            return True
        value = get_value(links)
        is_step = _contains_value(self.notation.step_values, value)
        is_unstated_step = is_step and not any(is_near(value, other) for other in self._values)
        if has_working(links) and chain.is_equation:
            return (is_step or self._is_auxiliary(value)) and not is_unstated_step
        if value.is_integer() or not (chain.relation and any(map(str.isalpha, chain.label))):
            return True
        return not chain.is_equation if is_unstated_step else is_step or self._is_auxiliary(value)

    def select_block(self, block: Block, *cells: str) -> None:
        """Make `block` the source of the next claims. They show `cells`, or else its text."""
        self.line_number, self._row_text = block.line_number, block.text if block.cells else ""
        self.text = " | ".join(filter(None, cells)) or block.text

    def get_true_value(self, quantity_type: QuantityType, name: Name) -> float:
        """Return the value of `name` in the model solution, or NaN if it has none."""
        quantity = self.run.get_quantity(quantity_type, name)
        return float("nan") if quantity is None else float(quantity)

    def is_true(self, quantity_type: QuantityType, name: Name, links: Links) -> bool:
        return is_near(get_value(links), self.get_true_value(quantity_type, name))

    def add_figure(self, quantity_type: QuantityType, name: Name, links: Links) -> None:
        """Add the claim that `name` equals `links`. A bare repetition is prose."""
        key = name, get_value(links)
        is_repeated = key in self._stated and not links[1:]
        self._stated.add(key)
        self._values.add(key[1])
        self._add_statement(Prose() if is_repeated else NumericClaim(name, quantity_type, links))

    def add_answer(self, name: Name, answer: Answer) -> None:
        key = name, get_canonical_key(answer)
        self._add_statement(Prose() if key in self._stated else AnswerClaim(name, answer))
        self._stated.add(key)

    def add_prose(self) -> None:
        self._add_statement(Prose())

    def add_unread(self, *names: Name) -> None:
        """Add the current text as unread, with the `names` that it most likely has."""
        error = TracerError("marking.unclear", word=self.text[:80])
        self._add_statement(Unread(error, tuple(map(str, names))))

    def _add_statement(self, statement: Statement) -> None:
        text = (isinstance(statement, Prose) and self._row_text) or self.text
        self._items.append(ParsedLine(self.line_number, text, statement))

    def iter_chains(self, text: str) -> Iterator[tuple[Chain, str, Links]]:
        """Yield each chain of `text`, with its label's first name and its numeric links."""
        for chain in parse_chains(text):
            label = chain.label.partition(" = ")[0]
            yield structs.replace(chain, label=label), label, list_numeric_links(chain)


def _get_line_number(item: Item) -> int:
    return item.number if isinstance(item, ParsedLine) else item.line_number


def _contains_value(sorted_values: Sequence[float], value: float) -> bool:
    index = bisect_left(sorted_values, abs(value))
    return any(is_near(abs(value), other) for other in sorted_values[max(index - 1, 0) : index + 1])

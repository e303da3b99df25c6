"""How papers write the sets of rough-set theory: approximations, regions, the matrix, reducts."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from msgspec import structs

from tracer.errors import TracerError
from tracer.formula.names import Answer, Label, Name, SetFamily
from tracer.marking.claims import AnswerClaim, Prose, Statement, Unread
from tracer.marking.equivalence import get_canonical_key
from tracer.marking.matching.answers import read_answer, read_set
from tracer.marking.matching.decisions import group_cues
from tracer.marking.matching.evidence import Observation
from tracer.marking.matching.notation import Notation
from tracer.marking.matching.resolved import ResolvedBlock, build_resolved_block
from tracer.marking.matching.rule_reader import RULE_LABEL, separate_rules
from tracer.marking.parsing.sentences import MAX_LINE_LENGTH, join_continuations, split_sentences
from tracer.readers.blocks import Block

_SET = r"(?:∅|Ø|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\})"
_FINAL_SETS = re.compile(rf"(?<![_^])({_SET}(?:\s*(?:[,;]|and|và)?\s*{_SET})*)\s*\.?$")
_SUBSCRIPT = re.compile(r"_\{([^{}]*)\}")
_NOTATIONS = {"Lower": re.compile(r"\u0332|_\W?\*"), "Upper": re.compile(r"[\u0304\u0305]|\^\W?\*")}
_ENTRY_NAME = re.compile(r"\W*[cmM]_?[({]?(?:(\d)(\d)|(\d{1,4}), ?(\d{1,4}))[)}]?\s*=\s*$")
_SHORT_NAME = re.compile(r"[^=]{0,40}\(X(?:[^()]{0,5}|_[^=]{1,80})\) ?=")
_DEPENDENCY_NAME = re.compile(r"γ_\{?B\}? ?\(D\) ?=")
_REGIONS = ("Lower", "Upper", "Boundary")
_SYMBOLS = (*_REGIONS, "Positive", "Core", "Reducts", "Reduct", "Indiscernibility")
_WRAPPED_LENGTHS = range(60, 1_000)
_LISTED_CLASS = re.compile(r"[^{}=|]{0,12}(?:_\{\w+\})?\W{0,2}\s*[=|:]\s*(\{[^{}]*\})(?: \|.*)?")
_EMPTY_CELLS = ("", "-", "–", "—", "λ", "∅", "x")


class RoughSetNotation(Notation):
    measure_aliases = {"Accuracy": ("ApproximationAccuracy",)}  # noqa: RUF012 (never changed)

    def rewrite_blocks(self, blocks: Sequence[Block]) -> Sequence[Block]:
        lines = join_continuations(separate_rules(self, blocks))
        return list(_SetReader(self).read_blocks(_join_wrapped_lines(lines)))

    def is_named_answer(self, observation: Observation) -> bool:
        """Return whether `observation` has a name of the answer notation."""
        is_class = "Class" in self.answer_examples and not observation.label.endswith("es")
        is_named = self.find_exact_candidate(observation) or (
            observation.head == observation.label or is_class
        )
        return bool(is_named) and super().is_named_answer(observation)

    def is_auxiliary(self, observation: Observation) -> bool:
        """Return whether `observation` is the size of a set, such as |U| = 8."""
        return bool(re.search(r"^[^|]*\|[^|]+\|$|(?i:card)", observation.label))


class _SetReader:
    """Reads the sets of one submission, keeping the target set that the lines above name."""

    def __init__(self, notation: Notation) -> None:
        self._notation, self._finder, self._run = notation, notation.finder, notation.run
        self._targets: dict[frozenset[int | str], str] = {
            frozenset(
                index + 1
                for index in range(notation.table.size)
                if notation.table.target.get_cell(index) == name
            ): name
            for name in notation.table.classes
        }
        self._target: str | Label | None = None
        self._aliases: dict[str, str | Label] = {}
        """The student's names for the target sets, such as X1."""
        self._letters: dict[str, str] = {}
        """The attributes by the letters that stand for them."""
        self._is_partition_announced = False
        self._columns: list[int] = []
        """The row numbers along the top of the current discernibility matrix."""

    def read_blocks(self, blocks: Sequence[Block]) -> Iterator[Block]:
        index = 0
        while index < len(blocks):
            block, index = blocks[index], index + 1
            if len(block.text) > MAX_LINE_LENGTH or isinstance(block, ResolvedBlock):
                yield block
            elif self._is_partition_announced and (
                parts := self._take_partition(blocks, index - 1)
            ):
                text = "; ".join(parts)
                statement = self._read_statement("Indiscernibility", "", text)
                yield build_resolved_block(block.line_number, text, statement)
                index += len(parts) - 1
            elif block.kind == "row":
                yield from self._read_matrix_row(block) or [block]
            else:
                text = block.text  # A list of sets may follow its heading, one on each line.
                while (
                    text.endswith((":", "}"))
                    and index < len(blocks)
                    and _is_bare_set(blocks[index])
                ):
                    text, index = f"{text} {blocks[index].text}", index + 1
                for sentence in split_sentences(text):
                    yield self._read_sentence(structs.replace(block, text=sentence))

    def _take_partition(self, blocks: Sequence[Block], start: int) -> list[str]:
        """Return the sets listed one a line from `blocks[start]`, if they cover every row."""
        parts, rows = [], set[int | str]()
        for index in range(start, len(blocks)):
            if not (listed := _LISTED_CLASS.fullmatch(blocks[index].text)):
                break
            try:
                rows.update(read_set(self._finder, listed[1], True).members)
            except TracerError:
                break
            parts.append(listed[1])
        self._is_partition_announced = not parts
        return parts if len(parts) > 2 and len(rows) == self._run.table.size else []

    def _read_sentence(self, block: Block) -> Block:
        text = block.text.strip()
        words = {
            e.value for w in self._finder.find_measures(text.partition("=")[0]) for e in w.entities
        }
        if not words.isdisjoint(_SYMBOLS):
            self._is_partition_announced = "Indiscernibility" in words
        if not words.isdisjoint(("Accuracy", "ApproximationAccuracy")) and _SHORT_NAME.match(text):
            self._learn_target(text.partition("=")[0], "")
            name = Name("Accuracy", (self._target,)) if self._target else text.partition("=")[0]
            return structs.replace(block, text=f"{name} ={text.partition('=')[2]}")
        if _DEPENDENCY_NAME.match(text):
            return structs.replace(block, text=f"Dependency ={text.partition('=')[2]}")
        self._learn_letters(text)
        sets = _FINAL_SETS.search(text) if len(text) < 2_000 else None
        label = text[: sets.start()] if sets else text
        symbol = self._find_symbol(label) if sets else None
        is_comment = block.kind == "heading" and block.depth <= 1
        if not sets or symbol is None or is_comment:
            self._learn_target(label, sets[1] if sets else "")
            is_definition = sets and re.fullmatch(
                r"\W*(?:\w{1,2}(?:_\{?\w+\}?)?|X_[^=]+)\s*=\s*", label
            )
            if (entry := _ENTRY_NAME.match(label)) and sets:
                first, second = map(int, filter(None, entry.groups()))
                return build_resolved_block(
                    block.line_number, text, self._read_entry(first, second, sets[1])
                )
            if is_definition and not self._notation.entries.get(label.strip(" =")):
                return build_resolved_block(block.line_number, text, Prose())
            return block
        if (
            re.search(r"(?:^|: )" + symbol + r"(?:\(.*\))? ?= ?$", label)
            and label.strip(" =") in self._notation.entries
        ):
            return block
        return build_resolved_block(
            block.line_number, text, self._read_statement(symbol, label, sets[1])
        )

    def _read_statement(self, symbol: str, label: str, text: str) -> Statement:
        try:
            return self._read_set_claim(symbol, label, text)
        except TracerError as error:
            return Unread(error.with_traceback(None))

    def _find_symbol(self, label: str) -> str | None:
        """Return the symbol of the set that `label` names, or None."""
        name = label.partition("=")[0]
        if "outside" in group_cues(self._finder, name) or re.search(r"U ?[-−\\]", name):
            return None
        for word in self._finder.find_measures(name):
            if symbol := next(
                (s for s in _SYMBOLS if s in word.select_values("measure", str)), None
            ):
                return symbol
        if re.match(r"\W*U ?/", name):
            return "Indiscernibility"
        return next((key for key, pattern in _NOTATIONS.items() if pattern.search(name)), None)

    def _read_set_claim(self, symbol: str, label: str, text: str) -> Statement:
        """Return the claim that the set `symbol`, which is named by `label`, is `text`."""
        name, text = Name(symbol), self._expand_letters(_SUBSCRIPT.sub(r"\1", text))
        if symbol in _REGIONS:
            self._learn_target(label.partition("=")[0], "")
            if self._target is None:
                raise TracerError("marking.no_name", word=label.strip(" =:")[:80])
            name = Name(symbol, (self._target,))
        is_family = len(re.findall(r"\{[^{}]*\}", text)) > 1
        if symbol == "Reduct" and (is_family or label.rstrip().endswith(":")):
            name = Name("Reducts" if is_family or self._count_reducts() == 1 else symbol)
        finding = self._run.findings.get(get_canonical_key(name))
        choice = self._run.find_choice(name)
        if (example := finding.answer if finding else choice.chosen if choice else None) is None:
            raise TracerError("marking.no_such_quantity", word=str(name))
        if isinstance(example, SetFamily):
            answer = read_answer(self._finder, text, [example])
        else:
            answer = read_set(self._finder, text, symbol not in ("Core", "Reduct"))
        if get_canonical_key(answer) != get_canonical_key(example) and self._is_uncertain(
            symbol, label, answer
        ):
            return Unread(
                TracerError("marking.no_name", word=label.strip(" =:")[:80]), (str(name),)
            )
        return AnswerClaim(name, answer)

    def _count_reducts(self) -> int:
        finding = self._run.findings.get(get_canonical_key(Name("Reducts")))
        return len(finding.answer.sets) if finding and isinstance(finding.answer, SetFamily) else 0

    def _is_uncertain(self, symbol: str, label: str, answer: Answer) -> bool:
        """Return whether `label` may be about other attributes than those of the exercise."""
        if symbol in ("Core", "Reducts", "Reduct"):
            return (
                symbol == "Reduct"
                and self._count_reducts() > 1
                and not re.match(r"\W*Reduct ?=", label)
            )
        mentions = self._finder.find_mentions(self._expand_letters(label.partition("=")[0]))
        names_columns = any(
            mention.weight > 0.5
            and any(e.kind in ("attribute", "target") for e in mention.entities)
            for mention in mentions
        )
        is_decision = symbol == "Indiscernibility" and re.search(r"[/(] ?\{?[Dd]\b", label)
        return bool(names_columns or is_decision or re.search(r"[-−\\] ?\{", label))

    def _learn_target(self, label: str, set_text: str) -> None:
        """Record the class that `label` names, or whose rows `set_text` lists."""
        words = re.findall(r"X\w*", _SUBSCRIPT.sub(r"\1", label))
        classes = {
            name
            for mention in self._finder.find_mentions(label)
            if mention.weight > 0.2 or mention.end >= len(label.rstrip(" :."))
            for name in mention.select_values("class", str)
        }
        target: str | Label | None = classes.pop() if len(classes) == 1 else None
        if target is None and set_text and words:
            with suppress(TracerError):
                rows = read_set(self._finder, _SUBSCRIPT.sub(r"\1", set_text), True)
                target = self._targets.get(frozenset(rows.members))
        own_set = get_canonical_key(Name("Lower", (Label("X"),))) in self._run.findings
        if own_set and words[:1] == ["X"]:
            target = Label("X")
        if target is not None and words and (set_text or "=" in label):
            self._aliases[words[0]] = target
        if target is None and words and set_text:
            self._target = None
        else:
            self._target = (
                target or (self._aliases.get(words[0]) if words else None) or self._target
            )

    def _learn_letters(self, text: str) -> None:
        """Record the letters that `text` defines, as in "a is Age" or "Age (a)"."""
        for mention in self._finder.find_mentions(text):
            attributes = mention.select_values("attribute", str)
            before = re.search(
                r"\b([a-z])\s*(?:=|:|is|là)?\s*$", text[max(mention.start - 8, 0) : mention.start]
            )
            after = re.match(r" ?(?:\(|= ?)([a-z])\b", text[mention.end :])
            if mention.weight > 0.9 and len(attributes) == 1 and (letter := after or before):
                self._letters[letter[1]] = attributes[0]

    def _expand_letters(self, text: str) -> str:
        return re.sub(r"\b[a-z]\b", lambda match: self._letters.get(match[0], match[0]), text)

    def _read_matrix_row(self, block: Block) -> list[Block]:
        """Return the entries in `block`, if it is a row of the discernibility matrix."""
        if block.is_first_row:
            numbers = list(map(self._read_row_number, block.cells[1:]))
            self._columns = numbers if len(numbers) > 1 and all(numbers) else []
            return [build_resolved_block(block.line_number, block.text, Prose())] * bool(
                self._columns
            )
        row_number = self._read_row_number(block.cells[0])
        if not (row_number and self._columns):
            return []
        entries = [
            build_resolved_block(
                block.line_number,
                f"({column}, {row_number}): {cell}",
                self._read_entry(column, row_number, cell),
            )
            for column, cell in zip(self._columns, block.cells[1:], strict=False)
            if cell not in _EMPTY_CELLS
        ]
        return [*entries] or [build_resolved_block(block.line_number, block.text, Prose())]

    def _read_row_number(self, cell: str) -> int:
        """Return the number of the row that `cell` names, or 0."""
        with suppress(TracerError):
            members = read_set(self._finder, _SUBSCRIPT.sub(r"\1", cell), True).members
            return members[0] if len(members) == 1 and isinstance(members[0], int) else 0
        return 0

    def _read_entry(self, first: int, second: int, text: str) -> Statement:
        """Return the claim that the attributes in `text` separate the rows `first` and `second`."""
        name = Name("Discern", (min(first, second), max(first, second)))
        if re.fullmatch(r"[a-z]{2,}", text) and self._letters.keys() >= set(text):
            text = ",".join(text)
        try:
            answer = read_set(self._finder, self._expand_letters(text.replace("∨", ",")), False)
        except TracerError as error:
            return Unread(error.with_traceback(None), (str(name),))
        # Some textbooks also fill the entries for two rows of one class.
        return (
            AnswerClaim(name, answer) if get_canonical_key(name) in self._run.findings else Prose()
        )


def _join_wrapped_lines(blocks: Iterable[Block]) -> list[Block]:
    """Return `blocks`, with each long line that stops in mid-sentence joined to the next."""
    joined: list[Block] = []
    for block in blocks:
        text = joined[-1].text if joined and joined[-1].kind in ("paragraph", "item") else ""
        is_open = len(text) in _WRAPPED_LENGTHS and re.search(r"(?:[^\W\d]|[,:=])$", text)
        starts_claim = RULE_LABEL.match(block.text) or re.match(r"[^=]{1,25}=", block.text)
        is_union = text.endswith("∪") or (text and block.text.lstrip().startswith("∪"))
        if is_union or (is_open and block.kind == "paragraph" and not starts_claim):
            joined[-1] = structs.replace(joined[-1], text=f"{text} {block.text.strip()}")
        else:
            joined.append(block)
    return joined


def _is_bare_set(block: Block) -> bool:
    return block.kind != "row" and bool(re.fullmatch(r"\{[^{}]*\}", block.text.strip()))

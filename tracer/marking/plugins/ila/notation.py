"""How papers write ILA's counts and locked rows, which seldom name their rule."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from msgspec import structs

from tracer.errors import TracerError
from tracer.formula.names import Label, Name, SetValue
from tracer.marking.claims import AnswerClaim, NumericClaim, ParsedLine, Prose, Statement, Unread
from tracer.marking.equivalence import find_matching_rows, get_canonical_key
from tracer.marking.matching.answers import read_answer
from tracer.marking.matching.decisions import MAX_SENTENCE_LENGTH, group_cues
from tracer.marking.matching.evidence import Observation
from tracer.marking.matching.lexicon import Entity, Mention
from tracer.marking.matching.notation import Notation
from tracer.marking.matching.resolved import ResolvedBlock, build_resolved_block
from tracer.marking.matching.rule_reader import RULE_LABEL, separate_rules
from tracer.marking.parsing.sentences import join_continuations
from tracer.marking.plugins.ila.rule_labels import NEAREST_RULE
from tracer.readers.blocks import Block
from tracer.table.conditions import Condition

_OWN_LABEL = re.compile(r"(?i) ?\( ?R(\d{1,6}) ?\)")
_ROW = r"[A-Za-z#]?\d{1,8}(?![\w]|\.\d)"
_COUNT_TITLE = re.compile(r"(?i)\b(?:s[ốo]|number|count|no)\b|#")
_ROW_LIST = re.compile(
    r"((?:\s+[^\W\d]+){0,3}?)\s*[:=]?\s*[{(\[]?"
    rf"({_ROW}(?:(?:\s*[,;]\s*|,? and |,? và ){_ROW})*)[}})\]]?"
)
_OPEN_ROW_LIST = re.compile(r"(?:\d,|\brows?|\bdòng)$")
_COVERED_ROWS = re.compile(r"\((?:[^\W\d]+ ){1,3}[A-Za-z]?\d+(?:, ?[A-Za-z]?\d+)+\)(?=\.?$)")
_COUNT = re.compile(r"\s*(?:[=:≈]|is|là)\s*(\d{1,8})(?!\w|[.,]\d|\s*[-+*/×=]\s*\d)")
_FINAL_COUNT = re.compile(r"[^→>]*?[)}]\s*(?:[=:]\s*|\()(\d{1,8})(?!\w|[.,]\d)")
_OCCURRENCES = re.compile(
    r"\bcount ?[=:] ?(\d{1,8})\b|\b(?:appears|xuất hiện) (\d{1,8}) (?:time|lần)"
)
_NO_COVER = re.compile(r"(?i)no rule covers|không (?:có )?luật nào phủ(?: được)?")
_SEPARATORS = " ,.;:=>→⇒-"

_Part = tuple[int, int, Statement]
"""A statement, after the start and the end of its text."""


class IlaNotation(Notation):
    def rewrite_blocks(self, blocks: Sequence[Block]) -> Sequence[Block]:
        """Return `blocks`, with each count and list of locked rows as a block of its own."""
        lines = _join_row_lists(join_continuations(separate_rules(self, blocks)))
        parts: list[Block] = []
        header: Sequence[str] = ()
        for block in lines:
            if block.kind == "row" and (cells := self._read_round_cells(header, block)):
                parts += cells
                continue
            parts += self._split_block(block)
            if block.kind == "row" and RULE_LABEL.match(block.cells[0]):
                parts += self._read_rule_cells(header, block)
            elif block.kind == "row" and block.is_first_row:
                header = block.cells
        return parts

    def _read_round_cells(self, header: Sequence[str], block: Block) -> list[Block]:
        """Return the claims of `block` if it is a round of the search, in a table headed j.

        A cell with only a label, such as R2, names the round's rule. A whole rule is read as usual.
        """
        if block.is_first_row or not header or header[0].strip() != "j":
            return []
        if any(
            "then" in group_cues(self.finder, cell) or re.search("[→⇒]|[-=]>", cell)
            for cell in block.cells
        ):
            return []
        labels = (cell for cell in block.cells if re.fullmatch(r"R\d{1,6}", cell))
        suffix = "".join(f"({label})" for label in islice(labels, 1))
        return [*self._read_rule_cells(header, block, suffix)]

    def _read_rule_cells(
        self, header: Sequence[str], block: Block, suffix: str = ""
    ) -> Iterator[Block]:
        """Yield the count and the locked rows in the columns of the rule in the row `block`.

        `suffix` is the rule's label in brackets, if the row gives no more of the rule than that.
        """
        is_single_row = any(
            cell == "1" and self._find_count_words(title, group_cues(self.finder, title))
            for title, cell in zip(header, block.cells, strict=False)
        )
        for title, cell in zip(header, block.cells, strict=False):
            cues, text = group_cues(self.finder, title), f"{title}{suffix} = {cell}"
            span = Mention(0, len(title), frozenset())
            part = None
            if self._find_count_words(title, cues):
                part = self._read_count(text, span)
            elif "lock" in cues and (cell.strip("0123456789") or "count" not in cues):
                part = self._read_locked_rows(text, span, cues)  # One number may be a row count.
            elif "lock" in cues and is_single_row and not _COUNT_TITLE.search(title):
                part = self._read_locked_rows(text, span, cues)
            if part and "unlocked" not in cues:
                yield build_resolved_block(block.line_number, text, part[2])

    def _split_block(self, block: Block) -> Iterator[Block]:
        text, position = block.text, 0
        is_comment = block.kind == "heading" and block.depth <= 1
        is_whole = block.kind == "row" or is_comment or isinstance(block, ResolvedBlock)
        if is_whole or len(text) > MAX_SENTENCE_LENGTH:
            yield block
            return
        cues = group_cues(self.finder, text)
        limits = [word.start for key in ("lock", "if") for word in cues.get(key, [])]
        parts = [self._read_locked_rows(text, word, cues) for word in cues.get("lock", [])]
        parts.append(self._read_uncovered_rows(text))
        parts.append(self._read_covered_rows(text) if "then" in cues else None)
        for word in self._find_count_words(text, cues):
            end = min((limit for limit in limits if limit > word.end), default=len(text))
            parts.append(self._read_count(text[:end], word))
        for start, end, statement in sorted(filter(None, parts), key=lambda part: part[0]):
            if start >= position:
                if before := text[position:start].strip(_SEPARATORS):
                    yield structs.replace(block, text=before)
                yield build_resolved_block(block.line_number, text[start:end], statement)
                position = end
        if not position:
            yield block
        elif after := text[position:].strip(_SEPARATORS):
            yield structs.replace(block, text=after)

    def _find_count_words(self, text: str, cues: dict[str, list[Mention]]) -> list[Mention]:
        measures = self.finder.find_measures(text)
        words = [word for word in measures if Entity("measure", "MaxCombination") in word.entities]
        return list(
            {word.start: word for word in (*words, *cues.get("max_combination", []))}.values()
        )

    def _read_count(self, text: str, word: Mention) -> _Part | None:
        """Return the count that follows `word`, a name of max_combination in `text`."""
        label, start = _read_label(text, word)
        if not re.match(r"\s*(?:[=:≈]\s*[^\s_.…?]|(?:is|là) \d)", text[start:]):
            return None
        count = _COUNT.match(text, start)
        for unit in group_cues(self.finder, text).get("occurrences", []):
            count = count or re.compile(r"(\d{1,8})(?= ?$)").search(text, start, unit.start)
        count = count or _FINAL_COUNT.match(text, start)
        if count is None:  # The rule itself shows the values, so naming them is no claim.
            is_arithmetic = re.match(r"\W*\d", text[start:]) or label != NEAREST_RULE
            return None if is_arithmetic else (word.start, start + 2, Prose())
        if not int(count[1]) and label == NEAREST_RULE:  # No combination was found for this j.
            return word.start, count.end(), Prose()
        (quantity_type,) = (
            t for t in self.run.algorithm.quantity_types if t.symbol == "MaxCombination"
        )
        links = tuple(self.parse_chains(f"MaxCombination = {count[1]}")[0].links)
        claim = NumericClaim(Name("MaxCombination", (label,)), quantity_type, links)
        remark = re.compile(r" ?\([^()]*\)|(?: [^\W\d]+)?\)?").match(text, count.end())
        return word.start, remark.end() if remark else count.end(), claim

    def _read_locked_rows(
        self, text: str, word: Mention, cues: dict[str, list[Mention]]
    ) -> _Part | None:
        """Return the rows that follow `word`, a word for locking in `text`."""
        label, start = _read_label(text, word)
        rows = _ROW_LIST.match(text, start)
        denials = (cue for key in ("denial", "unlocked") for cue in cues.get(key, []))
        if not rows or any(-12 <= word.start - cue.end <= 1 for cue in denials):
            return None
        if label != NEAREST_RULE and not re.fullmatch(r"[\s.]*", text[rows.end() :]):
            return None
        has_noun = group_cues(self.finder, rows[1]).keys() & {"count", "row"}
        is_count = "count" in group_cues(self.finder, text[rows.end() : rows.end() + 7])
        if (rows[1] and not has_noun) or (is_count and rows[2].isdecimal()):  # "lock 4 rows"
            return None
        statement: Statement
        try:
            answer = read_answer(self.finder, rows[2], [SetValue(())])
            statement = AnswerClaim(Name("Locked", (label,)), answer)
        except TracerError as error:
            statement = Unread(error.with_traceback(None))
        return word.start, rows.end(), statement

    def _read_uncovered_rows(self, text: str) -> _Part | None:
        """Return the rows in `text` after "no rule covers"."""
        phrase = _NO_COVER.search(text)
        rows = _ROW_LIST.match(text, phrase.end()) if phrase else None
        if not (phrase and rows and "Uncovered" in self.entries):
            return None
        if text.startswith(", …", rows.end()):  # The list is abridged.
            return None
        statement: Statement
        try:
            statement = AnswerClaim(
                Name("Uncovered"), read_answer(self.finder, rows[2], [SetValue(())])
            )
        except TracerError as error:
            statement = Unread(error.with_traceback(None))
        return phrase.start(), rows.end(), statement

    def _read_covered_rows(self, text: str) -> _Part | None:
        """Return the rows in brackets after the rule `text`, if the solution locks them together.

        Other lists are passed over, since a rule may also cover rows that are already locked.
        """
        rows = _COVERED_ROWS.search(text)
        answer = SetValue(tuple(map(int, re.findall(r"\d{1,8}", rows[0])))) if rows else None
        locked = (get_canonical_key(finding.answer) for finding in self.run.findings.values())
        if not rows or get_canonical_key(answer) not in locked:
            return None
        return *rows.span(), AnswerClaim(Name("Locked", (NEAREST_RULE,)), answer)

    def revise_lines(self, lines: list[ParsedLine]) -> list[ParsedLine]:
        return [self._check_occurrences(line) for line in super().revise_lines(lines)]

    def _check_occurrences(self, line: ParsedLine) -> ParsedLine:
        """Return the prose `line` as unread if its count of a combination is too large."""
        count = _OCCURRENCES.search(line.text[-200:]) if isinstance(line.statement, Prose) else None
        mentions = self.finder.find_mentions(line.text) if count else ()
        meanings = [m.select_values("condition", Condition) for m in mentions if m.weight > 0.9]
        conditions = {options[0] for options in meanings if len(options) == 1}
        if not count or not conditions or len({c.attribute for c in conditions}) < len(conditions):
            return line
        row_count = len(find_matching_rows(self.table, conditions))
        if int(count[1] or count[2]) <= row_count:
            return line
        error = TracerError("leaves.too_many_occurrences", count=row_count)
        return structs.replace(line, statement=Unread(error))

    def is_auxiliary(self, observation: Observation) -> bool:
        """Return whether `observation` is a value of j or a count of one combination."""
        symbols = {entity.value for clue in observation.measures for entity in clue.entities}
        is_count = (
            not any(re.search(r"\d[.,]\d", link.text) for link in observation.chain.links)
            if observation.chain
            else False
        )
        return is_count and "MaxCombination" not in symbols and not observation.head


def _join_row_lists(blocks: Iterable[Block]) -> list[Block]:
    """Return `blocks`, with a list of rows that wraps onto the next line as one block."""
    joined: list[Block] = []
    for block in blocks:
        previous = joined[-1] if joined else None
        if (
            previous
            and previous.kind == block.kind == "paragraph"
            and len(previous.text) < MAX_SENTENCE_LENGTH
            and _OPEN_ROW_LIST.search(previous.text)
            and re.match(rf"{_ROW}(?:,| and | và |\.?$)", block.text)
        ):
            joined[-1] = structs.replace(previous, text=f"{previous.text} {block.text}")
        else:
            joined.append(block)
    return joined


def _read_label(text: str, word: Mention) -> tuple[Label, int]:
    """Return the rule's label after `word` in `text`, or `NEAREST_RULE`, and where it ends."""
    label = _OWN_LABEL.match(text, word.end)
    return (Label(f"R{int(label[1])}"), label.end()) if label else (NEAREST_RULE, word.end)

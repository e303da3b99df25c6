"""Combining a text's phrases into mentions: conditions, thresholds, lists of rows and counts."""

import re
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from functools import cached_property, lru_cache
from operator import itemgetter
from typing import Literal

from tracer.marking.matching.lexicon import (
    EVERYDAY_WORDS,
    Entity,
    Mention,
    build_lexicon,
    build_table_lexicon,
    build_word_lexicon,
    fold_phrase,
    load_words,
    split_atoms,
)
from tracer.table.conditions import Condition, build_equality, build_non_missing_condition
from tracer.table.model import Column, Table

_NUMBER = r"[-−]?\d{1,30}(?:\.\d{1,30}|,\d{1,30}(?![\d,]))?"
_EQUALITY = re.compile(r"(?i)[\s_\"“”'‘’}\]?]*(?:==?|:|is|là)?[\s_\"“”'‘’]*")
_COMPARISON = re.compile(rf"[\s_}}\"]*(<=|>=|=<|<>|[<>≤≥=])\s*({_NUMBER})")
_VALUE = re.compile(rf" ?[=:]? ?({_NUMBER})")
_LOWER_BOUND = re.compile(rf"({_NUMBER})\s*(<=|[<≤])\s*$")
_MEMBERSHIP = re.compile(r"(?i)[\s\"]*(?:in|∈|thuộc|=)?\s*\{((?:\"[^\"]*\"|[^{}])*)\}")
_INEQUALITY = re.compile(r"[\s\"]*(?:!=|≠)\s*")
_VERB = re.compile(r" có (?!và |thì |nên )[^\W\d]")
"""In `Gió có độ lợi…`, có means "has", although it may be a value too."""
_NEGATION = re.compile(r"(?i)[(_{]\s?(?:not[ _]?|non-?|¬|khác )$")
_COUNTS = re.compile(r"[(\[]\s*\[?(\d{1,6}[-+−]?(?:\s*[,;]\s*\d{1,6}[-+−]?)+)\]?\s*[)\]]")
_ROW_LIST = re.compile(r"(?<![\w.])[A-Za-z#]?\d{1,4}(?:(?:\s*[,;]\s*|–)[A-Za-z#]?\d{1,4}){2,}")
_COUNT_BEFORE = re.compile(r"(?<![\w./])(\d{1,6}) ?[\"“']?$")
_COUNT_AFTER = re.compile(r"[\"”']? ?[=:] ?(\d{1,6})(?![./]?\d)")
_MAX_INDEXED_ROWS = 2_000
_SUBSCRIPTS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")


class MentionFinder:
    """Finds what a text says about one table. A class writes alike, so results are cached."""

    def __init__(
        self,
        table: Table,
        symbols: Mapping[str, Iterable[str]] | None = None,
        labels: Iterable[str] = (),
        has_numbered_names: bool = False,
    ) -> None:
        """`symbols` maps each symbol of the algorithm to its aliases. `labels` are such as R1."""
        self.table = table
        self._has_numbered_names = has_numbered_names
        self._table_lexicon = build_table_lexicon(table, labels)
        self._word_lexicon = build_word_lexicon(symbols or {})
        self._everyday_words = frozenset(load_words()[EVERYDAY_WORDS])
        self.find_mentions = lru_cache(maxsize=8192)(self._find_mentions)
        self.find_cues = lru_cache(maxsize=8192)(build_lexicon("cue").find_mentions)
        self.find_measures = lru_cache(maxsize=8192)(self._find_measures)

    def find_label_mentions(self, label: str) -> tuple[Mention, ...]:
        """Return the mentions in `label`, with its integers if names have rows or numbers."""
        mentions = self.find_mentions(label)
        if not self._has_numbered_names:
            return mentions
        mentions = tuple(
            m for m in mentions if not any(e.kind in ("counts", "rows") for e in m.entities)
        )
        taken = [
            (m.start, m.end) for m in (*mentions, *self.find_measures(label)) if m.weight > 0.3
        ]
        numbers = (
            Mention(
                *match.span(),
                frozenset(Entity(kind, int(match[0])) for kind in ("row", "number")),
                0.7,
            )
            for match in re.finditer(r"(?<![\d.])\d{1,6}(?!\.?\d)", label.translate(_SUBSCRIPTS))
            if not any(start <= match.start() < end for start, end in taken)
        )
        return (*mentions, *numbers)

    def list_condition_spans(self, text: str) -> list[tuple[int, int]]:
        """Return the spans of the conditions in `text`, such as `x1 = 0` and `Age <= 30`.

        In `the mean of Age = 25`, the number is a result instead.
        """
        spans = []
        for mention in self.find_mentions(text):
            written = text[mention.start : mention.end]
            is_last = not re.search(r"\d", text[mention.end :].partition(",")[0])
            clause = re.split(r"[,;:]", text[: mention.start])[-1]
            is_result = (
                "=" in written
                and written[-1].isdigit()
                and (
                    re.match(r"\s*[-+*/×·=≈]|[.,]\d", text[mention.end :])
                    or (is_last and self.find_measures(clause))
                )
            )
            if re.search("[=<>≤≥]", written) and (not is_result or re.search("[<>≤≥]", written)):
                spans.append((mention.start, mention.end))
        return spans

    def match_training_row(self, cells: Sequence[str]) -> tuple[int, set[int]]:
        """Return the number of the training row that `cells` copy, and the indices of those cells.

        The number is 0 if they copy none.
        """
        keys = [fold_phrase(cell) for cell in cells]
        stated = re.search(r"\d{1,9}$", keys[0]) if keys else None
        matches = []
        for start in range(min(len(keys), 3)):
            for size in (len(self.table.attributes) + 1, len(self.table.attributes)):
                numbers = self._rows_by_cells.get(tuple(keys[start : start + size]), [])
                if numbers and (size > 1 or len(keys) == 1):
                    stated_numbers = [
                        n for n in numbers if start and stated and n == int(stated[0])
                    ]
                    matches.append(
                        (not stated_numbers, (stated_numbers or numbers)[0], start + size)
                    )
        _, number, end = min(matches, key=itemgetter(0), default=(False, 0, 0))
        return number, set(range(end))

    @cached_property
    def _rows_by_cells(self) -> dict[tuple[str, ...], list[int]]:
        """The row numbers by the folded cells of the attributes, with and without the class."""
        rows: dict[tuple[str, ...], list[int]] = {}
        columns, attribute_count = self.table.columns, len(self.table.attributes)
        for index in range(min(self.table.size, _MAX_INDEXED_ROWS)):
            keys = tuple(fold_phrase((c.get_cell(index) or "?") + c.unit) for c in columns)
            for key in dict.fromkeys((keys, keys[:attribute_count])):
                rows.setdefault(key, []).append(index + 1)
        return rows

    def _find_measures(self, text: str) -> list[Mention]:
        """Return the words for measures in `text`, except inside the table's own words."""
        names = [mention for mention in self.find_mentions(text) if mention.weight >= 0.9]
        return [
            word
            for word in self._word_lexicon.find_mentions(text)
            if not any(name.start <= word.start and word.end <= name.end for name in names)
            and (word.end - word.start > 1 or _is_function_letter(text, word))
        ]

    def _find_mentions(self, text: str) -> tuple[Mention, ...]:
        """Return the mentions of the table in `text`, in order."""
        phrases = [*self._table_lexicon.find_mentions(text), *self._find_prefixed_values(text)]
        words = {word.start: word.end for word in self._word_lexicon.find_mentions(text)}
        phrases = sorted(
            (phrase for phrase in phrases if not _is_part_of_word(text, phrase, words)),
            key=lambda phrase: (phrase.start, -phrase.end),
        )
        mentions: list[Mention] = []
        for index, phrase in enumerate(phrases):
            if not mentions or phrase.start >= mentions[-1].end:
                mentions += self._extend_phrase(text, phrase, phrases[index + 1 :])
        mentions = self._merge_class_counts(text, mentions)
        covered = [(mention.start, mention.end) for mention in mentions if mention.weight > 0.3]
        extras = (
            extra
            for extra in self._find_numeric_mentions(text)
            if not any(start < extra.end and extra.start < end for start, end in covered)
        )
        return tuple(sorted([*mentions, *extras], key=lambda mention: mention.start))

    def _merge_class_counts(self, text: str, mentions: Sequence[Mention]) -> list[Mention]:
        """Return `mentions`, with the classes in `2 Yes, 3 No` or `T=4, F=1` as one of counts."""

        def read_count(mention: Mention) -> tuple[str, int] | None:
            count = _COUNT_BEFORE.search(text, max(mention.start - 9, 0), mention.start)
            count = count or _COUNT_AFTER.match(text, mention.end)
            classes = mention.select_values("class", str)
            is_word = text[mention.start].isalpha()
            return (classes[0], int(count[1])) if count and classes and is_word else None

        merged, index = [], 0
        class_count = len(self.table.classes) if self.table.has_classes else 0
        while index < len(mentions):
            counts: dict[str, int] = {}
            for pair in map(read_count, mentions[index : index + class_count]):
                if pair is None or pair[0] in counts:
                    break
                counts[pair[0]] = pair[1]
            if len(counts) < 2:
                merged.append(mentions[index])
                index += 1
                continue
            entity = Entity("counts", tuple(counts.get(name, 0) for name in self.table.classes))
            start, index = mentions[index].start, index + len(counts)
            merged.append(Mention(start, mentions[index - 1].end, frozenset({entity})))
        return merged

    def _find_prefixed_values(self, text: str) -> Iterable[Mention]:
        """Yield the values that follow the letter of a set without a space, as in Ssunny."""
        for atom in split_atoms(text):
            if len(atom.key) > 2 and atom.text[0] in "SD":
                lexicon, start = self._table_lexicon, atom.start + 1
                mention = lexicon.match_key(text, atom.key[1:], start, atom.end)
                if mention and mention.weight >= 0.8:
                    yield mention

    def _extend_phrase(
        self, text: str, phrase: Mention, following: Sequence[Mention]
    ) -> list[Mention]:
        """Return `phrase`, joined with the value or bound after it if it names a column."""
        for attribute in phrase.select_values("attribute", str):
            column = self.table.attributes_by_name[attribute]
            read = _read_bounds if column.is_numeric else _read_values
            if mentions := read(text, phrase, column, following):
                return mentions
        if Entity("target") in phrase.entities and following:
            value = following[0]
            classes = frozenset(entity for entity in value.entities if entity.kind == "class")
            if classes and _EQUALITY.fullmatch(text, phrase.end, value.start):
                return [Mention(phrase.start, value.end, classes)]
        conditions = phrase.select_values("condition", Condition)
        negation = _NEGATION.search(text, max(phrase.start - 6, 0), phrase.start)
        if negation and len(phrase.entities) == len(conditions) == 1:
            attribute, excluded = conditions[0].attribute, conditions[0].value
            others = (v for v in self.table.attributes_by_name[attribute].values if v != excluded)
            entities = (Entity("condition", build_equality(attribute, other)) for other in others)
            return [phrase._replace(entities=frozenset({entity})) for entity in entities]
        written = text[phrase.start : phrase.end]
        if written == "T" and phrase.weight < 0.5 and text.endswith("(", 0, phrase.start):
            return [phrase._replace(weight=0.15)]  # Quinlan calls the training set T.
        is_enclosed = re.match(r"\s*[|)\]}”’\"']", text[phrase.end : phrase.end + 3])
        if written in self._everyday_words and not is_enclosed and written != text.strip():
            return [phrase._replace(weight=0.1)]
        return [phrase._replace(weight=0.3) if re.fullmatch(r"[-+\d.]+", written) else phrase]

    def _find_numeric_mentions(self, text: str) -> Iterable[Mention]:
        """Yield the class counts, lists of rows and bare thresholds in `text`."""
        plain_text = text.translate(_SUBSCRIPTS)
        count_starts = set()
        for match in _COUNTS.finditer(plain_text):
            counts = tuple(map(int, re.findall(r"\d+", match[1])))
            if len(counts) <= max(len(self.table.classes), 2):
                yield Mention(*match.span(), frozenset({Entity("counts", counts)}))
                # Rows are listed in order, and a table's cell such as (2, 3, 4) holds counts.
                if match[0] == plain_text.strip() or counts != tuple(sorted(set(counts))):
                    count_starts.add(match.start(1))
        for match in _ROW_LIST.finditer(plain_text):
            ranges = re.findall(r"(\d+)(?:–\D?(\d+))?", match[0])
            rows = frozenset(n for a, b in ranges for n in range(int(a), int(b or a) + 1))
            if (
                rows
                and max(rows) <= self.table.size
                and 0 not in rows
                and match.start() not in count_starts
            ):
                yield Mention(*match.span(), frozenset({Entity("rows", rows)}), 0.9)
        columns = [column for column in self.table.attributes if column.is_numeric]
        for cue in self.find_cues(text) if columns else ():
            if Entity("cue", "threshold") in cue.entities and (
                value := _VALUE.match(text, cue.end)
            ):
                bounds = (build_bound(c, sign, value[1]) for c in columns for sign in ("<=", ">"))
                yield Mention(
                    cue.start, value.end(), frozenset(Entity("condition", b) for b in bounds)
                )
        for match in _COMPARISON.finditer(text):
            conditions = (build_bound(column, match[1], match[2]) for column in columns)
            entities = frozenset(Entity("condition", c) for c in conditions if c)
            if entities and match[1] != "=":
                yield Mention(*match.span(), entities, 0.9)


def _is_function_letter(text: str, word: Mention) -> bool:
    """Return whether the one-letter `word` is a symbol, as in H(S) or H_S, and not the word I."""
    is_alone = not text[word.end :].strip() and not text[: word.start].strip()[-1:].isalnum()
    following = text[word.end : word.end + 2]
    return is_alone or bool(re.match(r" ?\(|[_\[\d₀-₉]|\u0302", following))


def _is_part_of_word(text: str, phrase: Mention, words: Mapping[int, int]) -> bool:
    """Return whether `phrase` is better read as the measure that starts at the same position."""
    word_end = words.get(phrase.start, 0)
    is_call = text[phrase.end : phrase.end + 2].lstrip()[:1] in ("(", "_")
    if word_end == phrase.end:
        is_alone = phrase.end - phrase.start == len(text.strip())
        return is_call or (phrase.weight < 0.9 and (is_alone or phrase.end - phrase.start > 1))
    is_symbol = (
        is_call or text[phrase.start] in "SDX" or text[phrase.end : phrase.end + 1].isdigit()
    )
    return word_end > phrase.end or (phrase.weight < 0.5 and is_symbol)


def _read_values(
    text: str, phrase: Mention, column: Column, following: Sequence[Mention]
) -> list[Mention]:
    """Return a mention for each value in `A = v`, `A in {v, w}` or `A != v`; `phrase` is A."""

    def list_values(mentions: Iterable[Mention]) -> set[str]:
        conditions = (c for item in mentions for c in item.select_values("condition", Condition))
        return {c.value for c in conditions if c.attribute == column.name}

    def build_mentions(end: int, values: Iterable[str]) -> list[Mention]:
        conditions = (build_equality(column.name, value) for value in values)
        return [Mention(phrase.start, end, frozenset({Entity("condition", c)})) for c in conditions]

    membership = _MEMBERSHIP.match(text, phrase.end)
    if membership and (values := list_values(m for m in following if m.end <= membership.end())):
        return build_mentions(membership.end(), sorted(values))
    inequality = _INEQUALITY.match(text, phrase.end)
    if inequality and text[inequality.end() :].startswith("?"):
        entity = Entity("condition", build_non_missing_condition(column.name))
        return [Mention(phrase.start, inequality.end() + 1, frozenset({entity}))]
    if not following or len(values := list_values(following[:1])) != 1:
        return []
    if inequality and not text[inequality.end() : following[0].start].strip('" '):
        return build_mentions(following[0].end, sorted(set(column.values) - values))
    value = following[0]
    is_verb = _VERB.match(text, phrase.end)
    if _EQUALITY.fullmatch(text, phrase.end, value.start) and not is_verb:
        return build_mentions(value.end, values)
    return []


def _read_bounds(
    text: str, phrase: Mention, column: Column, following: Sequence[Mention]
) -> list[Mention]:
    """Return the conditions of `A <= 54`, `54 < A <= 85` or `A = 66`, where `phrase` is A."""
    conditions = []
    if lower := _LOWER_BOUND.search(text, max(phrase.start - 40, 0), phrase.start):
        relation = ">" if lower[2] == "<" else ">="
        conditions.append((lower.start(), phrase.start, build_bound(column, relation, lower[1])))
    if upper := _COMPARISON.match(text, phrase.end):
        conditions.append((phrase.start, upper.end(), build_bound(column, upper[1], upper[2])))
    elif conditions:
        conditions = [(conditions[0][0], phrase.end, conditions[0][2])]
    elif inequality := re.compile(r"\s*(?:!=|≠)\s*\?").match(text, phrase.end):
        conditions = [(phrase.start, inequality.end(), build_non_missing_condition(column.name))]
    return [
        Mention(
            start,
            end,
            frozenset({Entity("condition", condition)})
            | (phrase.entities if condition.relation == "=" else frozenset()),
        )
        for start, end, condition in conditions
        if condition
    ]


def build_bound(column: Column, sign: str, number_text: str) -> Condition | None:
    """Return the condition `column sign number_text`. `A < 60` is the cut just below 60."""
    number = Decimal(number_text.replace(",", ".").replace("−", "-"))
    if sign == "=":
        return build_equality(column.name, f"{number.normalize():f}")
    if sign in ("<", ">=", "≥") and float(number) in column.floats:
        lower_values = (value for value in map(Decimal, column.values) if value < number)
        number = (max(lower_values, default=number - 1) + number) / 2
    relation: Literal["<=", ">"] = "<=" if sign in ("<", "<=", "=<", "≤", "<>") else ">"
    return Condition(column.name, relation, (f"{number.normalize():f}",))


def fold_symbol(text: str) -> str:
    """Return the key of the symbol `text`, without brackets: `w_{1}` and `w₁` give `w1`."""
    return re.sub(r"[()\[\]^]", "", fold_phrase(text))

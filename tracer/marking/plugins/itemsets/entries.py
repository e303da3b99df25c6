"""Parsing itemsets, rules and lists of them. Text is parsed whole or not at all."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from tracer.errors import strip_accents
from tracer.marking.plugins.itemsets.figures import Figure, read_tail
from tracer.marking.plugins.itemsets.topics import find_keys, find_words, list_unknown_words
from tracer.table.conditions import quote_text

Items = tuple[int, ...]
"""Indices into the table's items, in the order in which they are written."""
ARROW = re.compile(r"[-=–—]{1,3}>|[→⇒⟹⟶➔↦⇨]")
_OPENING, _CLOSING = "{([⟨<", "})]⟩>"
_ITEM_SEPARATOR = re.compile(r"[,;∧^&∪+∩]| (?i:and|và) ")
_LIST_SEPARATOR = re.compile(r"[,;] ?(?:(?:and|và) )?| (?:and|và) | ?∪ ?")
_QUOTED = r'"(?:[^"\\]|\\.)*"'
_SIGN = r"[=:;,<>≤≥&+()\[\]{}]"
_NOUN = re.compile(r"(?i)^(?:the )?(?:itemset|item|rule|tập|luật|hạng mục) ")
_FINAL_COUNT = re.compile(r"(?:[=-]>|[→⇒=]) ?\d+(?:/\d+)?[^\d,]*$")
_LEAD_KEYS = frozenset(
    (
        "filler",
        "support",
        "count",
        "transactions",
        "accept",
        "reject",
        "frequent",
        "negation",
        "pruned",
    )
)
_PLACEHOLDER = re.compile("\ue001([a-z]+)\ue002")
_MAX_WORDS_PER_ITEM, _MAX_MASKED_ITEMS = 6, 500


class Entry(NamedTuple):
    """An itemset, or a rule if it has a `conclusion`, with what is written after it."""

    items: Items
    conclusion: Items = ()
    figures: tuple[Figure, ...] = ()
    verdict: bool | None = None
    text: str = ""


class EntryParser:
    def __init__(self, items: Sequence[str]) -> None:
        self._codes = {_get_key(item): code for code, item in enumerate(items)}
        self._masked_codes = {quote_text(item): code for code, item in enumerate(items)}
        self._folded_codes: dict[str, int | None] = {}
        for key, code in self._codes.items():
            folded_key = strip_accents(key)
            self._folded_codes[folded_key] = None if folded_key in self._folded_codes else code
        self._items = items
        signed_items = sorted(filter(re.compile(_SIGN).search, items), key=len, reverse=True)
        self._masked_codes |= {item: items.index(item) for item in signed_items[:_MAX_MASKED_ITEMS]}
        self._masked = re.compile(
            "|".join([_QUOTED, *map(re.escape, signed_items[:_MAX_MASKED_ITEMS])])
        )
        self.parse_itemset = lru_cache(maxsize=8192)(self._parse_itemset)

    def mask_items(self, text: str) -> str:
        """Return `text` with a placeholder for each item that has signs, such as `Wind=Weak`."""

        def mask_item(match: re.Match[str]) -> str:
            code = self._masked_codes.get(match[0])
            return match[0] if code is None else f"\ue001{str(code).translate(_TO_LETTERS)}\ue002"

        return self._masked.sub(mask_item, text.replace("\ue001", ""))

    def unmask_items(self, text: str) -> str:
        return _PLACEHOLDER.sub(
            lambda match: quote_text(self._items[_decode_placeholder(match)]), text
        )

    def find_item(self, text: str) -> int | None:
        """Return the item that `text` spells, whatever its case and accents, or None."""
        if placeholder := _PLACEHOLDER.fullmatch(text.strip()):
            return _decode_placeholder(placeholder)
        key = _get_key(text)
        return self._codes.get(key, self._folded_codes.get(strip_accents(key)))

    def _parse_itemset(self, text: str) -> Items | None:
        """Return the items in `text`: `{a, b}`, `a ∧ b`, `a b` or `ab`; None if it holds more."""
        if (code := self.find_item(text)) is not None:
            return (code,)
        if (inner := strip_brackets(text)) != text.strip():
            return self.parse_itemset(inner)
        pieces = split_top_level(text, _ITEM_SEPARATOR)
        parts = list(map(self.parse_itemset, pieces)) if pieces[1:] else [self._parse_words(text)]
        items = tuple(item for part in parts for item in part or ())
        return items if all(parts) and len(set(items)) == len(items) else None

    def _parse_words(self, text: str) -> Items | None:
        """Return the items in `text`, which only spaces or hyphens separate, or nothing does."""
        words, items = re.split(r"[\s–-]+", text.strip()), list[int]()
        while words:
            for length in range(min(len(words), _MAX_WORDS_PER_ITEM), 0, -1):
                if (code := self.find_item(" ".join(words[:length]))) is not None:
                    items.append(code)
                    break
            else:
                key = _get_key(words[0])
                pieces = re.findall(r"[^\W\d]\d*", key)
                if not pieces or "".join(pieces) != key or not self._codes.keys() >= set(pieces):
                    return None
                items += map(self._codes.__getitem__, pieces)
            words = words[length:]
        return tuple(items)

    def take_itemset(self, text: str) -> tuple[Items, str] | None:
        """Return the longest itemset that starts `text`, and the text after it."""
        cuts = [match.start() for match in re.finditer(r"[\s:=(\[,;.|]|(?<=[})\]⟩])|$", text[:300])]
        for cut in reversed(cuts):
            if cut and (items := self.parse_itemset(text[:cut])):
                return items, text[cut:]
        return None

    def parse_entry(self, text: str, is_terse: bool = False) -> Entry | None:
        """Return the itemset that starts `text` with its figures.

        If `is_terse`, nothing else may follow it.
        """
        text = text.strip()
        if not (taken := self.take_itemset(text) or self.take_itemset(_NOUN.sub("", text))):
            return None
        items, rest = taken
        tail, is_bracketed = read_tail(rest), text.removesuffix(rest)[-1] in _CLOSING
        if not (tail.figures or is_terse) and is_bracketed and (count := _FINAL_COUNT.search(rest)):
            tail = read_tail(count[0])  # The transactions come first: in T1, T3 → 2.
        plain_rest = re.sub(r" \([^()]*\)", "", rest)
        words = list_unknown_words(plain_rest, find_words(plain_rest))
        if is_terse and (words or re.search(r"[{}⟨]|: ?\d.*:", plain_rest)):
            return None
        if not tail.figures and re.search(r"\d", rest):
            return None
        # In a sentence, the figure may be about something else, and A may be an article.
        lead = re.split(r"\d", plain_rest)[0]
        is_sentence = (
            words[2:]
            or not find_keys(lead) <= _LEAD_KEYS
            or list_unknown_words(lead, find_words(lead))
        )
        if re.search(r"\{[^{}]*[^\W\d]", lead) or (is_sentence and not is_bracketed):
            return None
        if rest.strip(" .,;") and not (tail.figures or tail.verdict is not None or " (" in rest):
            return None
        return Entry(items, (), tail.figures, tail.verdict, text)

    def parse_rule(self, text: str) -> Entry | None:
        """Return the rule `X → Y` that starts `text`, with its figures."""
        text = _NOUN.sub("", text.strip())
        keywords = re.fullmatch(r"(?i)(?:if|nếu) (?:mua )?(.+?),? (?:then|thì) (?:mua )?(.+)", text)
        sides = keywords.groups() if keywords else ARROW.split(text, 1)
        if len(sides) != 2:
            return None
        premise, taken = self.parse_itemset(sides[0]), self.take_itemset(sides[1].strip())
        if not (premise and taken):
            inner = re.match(r"[{(\[]([^(){}\[\]]+)[})\]]", text)
            return (
                self.parse_rule(f"{inner[1]} {text[inner.end() :]}")
                if inner and ARROW.search(inner[1])
                else None
            )
        conclusion, rest = taken
        is_path = (arrow := ARROW.match(rest.lstrip())) and self.parse_entry(
            rest.lstrip()[arrow.end() :], True
        )
        if is_path or not set(premise).isdisjoint(conclusion):
            return None
        tail = read_tail(rest)
        if (
            not tail.figures
            and list_unknown_words(rest, find_words(rest))
            and rest.lstrip()[0].isalpha()
        ):
            return None  # A sentence goes on.
        verdict = True if keywords and text.startswith("IF {") and not rest else tail.verdict
        return Entry(premise, conclusion, tail.figures, verdict, text)

    def parse_rules(self, text: str) -> list[Entry] | None:
        """Return the one or more rules that `text` lists."""
        if len(ARROW.findall(text)) > 1:
            for separator in (";", r"[,;](?= ?[{(])", "[,;]| (?:and|và) "):
                parts = split_top_level(strip_brackets(text), re.compile(separator))
                rules = [rule for rule in map(self.parse_rule, parts) if rule]
                if parts[1:] and len(rules) == len(parts):
                    return rules
        rule = self.parse_rule(text)
        is_whole = rule and (
            rule.figures or len(ARROW.findall(text)) < 2 or rule.verdict is not None
        )
        return [rule] if rule and is_whole else None

    def parse_list(self, text: str, size: int | None = None) -> list[Entry] | None:
        """Return the itemsets that `text` lists, with their figures.

        `size` is the expected number of items, which says whether {a, b} is one itemset or two.
        """
        text = _TRAILING_REMARK.sub("", text.strip()).rstrip(".,; ")
        if is_empty(text):
            return []
        parts = _split_list(text)
        if not parts[1:]:
            return self._parse_element(text, size)
        has_one_count = not re.search(r"[{(\[⟨;]|:.*[:,]", text) and ":" in text
        if size != 1 and (has_one_count or (size and len(parts) == size)):
            entry = self.parse_entry(text, True)  # a, b: 2
            if entry and len(entry.items) == len(parts):
                return [entry]
        lists = [self._parse_element(part, size) for part in parts]
        return None if None in lists else [entry for part in lists for entry in part or ()]

    def _parse_element(self, text: str, size: int | None) -> list[Entry] | None:
        """Return the itemsets in `text`, which has no separator outside brackets."""
        inner = strip_brackets(text)
        if inner == text.strip():
            entry = self.parse_entry(text, True)
            return [entry] if entry else None
        items = self.parse_itemset(inner)
        is_flat = items and len(items) == len(split_top_level(inner, _ITEM_SEPARATOR))
        if items and is_flat and size != 1 and not re.search(r"[{(\[]", inner):
            return [Entry(items, text=text.strip())]
        return self.parse_list(inner, size)


_TRAILING_REMARK = re.compile(r"(?<=[}⟩]) [—–] [^\W\d].*|(?<=\}\}) \([^\W\d][^(){}]*\)\.?$")
_TO_LETTERS = str.maketrans("0123456789", "qrstuvwxyz")
_TO_DIGITS = str.maketrans("qrstuvwxyz", "0123456789")


def _decode_placeholder(match: re.Match[str]) -> int:
    return int(match[1].translate(_TO_DIGITS))


def _get_key(text: str) -> str:
    return re.sub(r"_\{(\w+)\}", r"\1", text).translate(_IGNORED_CHARACTERS)


_IGNORED_CHARACTERS = dict.fromkeys(map(ord, " _\"'“”‘’`*"))


def is_empty(text: str) -> bool:
    """Return whether `text` says that a list is empty: ∅, {}, a dash or "none"."""
    text = re.sub(r" \([^()]*\)$", "", text.strip()).strip(" .{}()[]⟨⟩")
    return text in ("", "-", "–", "—", "--") or (
        find_keys(text) == {"empty"}
        and not list_unknown_words(text, find_words(text))
        and not re.search(r"\d", text)
    )


def strip_brackets(text: str) -> str:
    """Return `text` without one pair of brackets that encloses all of it."""
    text = text.strip()
    if len(text) < 2 or text[0] not in _OPENING or text[-1] not in _CLOSING:
        return text
    depths = _list_depths(text)
    return text[1:-1].strip() if all(depths[1:]) else text


def _list_depths(text: str) -> list[int]:
    """Return the number of brackets that are open before each character of `text`."""
    depths, depth = [], 0
    for index, character in enumerate(text):
        depths.append(depth)
        is_sign = character in "<>" and (
            text[index + 1 : index + 2] in ("=", " ")
            if character == "<"
            else text[index - 1] in "-= "
        )
        if not is_sign:
            depth = max(depth + (character in _OPENING) - (character in _CLOSING), 0)
    return depths


def split_top_level(text: str, separator: re.Pattern[str]) -> list[str]:
    """Return the non-empty parts of `text` between the matches of `separator` outside brackets."""
    depths, parts, start = _list_depths(text), [], 0
    for match in separator.finditer(text):
        is_decimal = match[0] == "," and re.search(
            r"[:=≈] ?0$", text[max(match.start() - 3, 0) : match.start()]
        )
        if match.start() < len(text) and not depths[match.start()] and not is_decimal:
            parts.append(text[start : match.start()])
            start = match.end()
    return [part.strip() for part in (*parts, text[start:]) if part.strip()]


def _split_list(text: str) -> list[str]:
    """Return the elements of the list `text`. A space separates them after a bracket or a count."""
    if ";" in text and not re.search(r"[{(\[⟨:]", text):
        return split_top_level(text, re.compile(";"))
    gap = re.compile(
        r"(?<=[}\]⟩)\d]) ?(?=[{⟨\[])(?<!_)|(?<=\)) ?(?=\(\D)|(?<=\d) (?=[^\W\d]\w* ?: ?\d)"
    )
    return [
        element
        for part in split_top_level(text, _LIST_SEPARATOR)
        for element in split_top_level(part, gap)
    ]

"""What a heading or a label says about the list after it: L₂, closed itemsets, a pattern base."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from tracer.marking.matching.lexicon import build_lexicon

LEVEL_SYMBOL = re.compile(r"(?<![\w{])([LFC])(?:_\{(\d)\}|_?(\d)|\((\d)\))'?(?![\w])")
_SIZE = re.compile(
    r"(?i)(?<![\w.])(\d) ?-? ?(?:item|element|phần tử|hạng mục|mục|mặt hàng)"
    r"|(?:size|length|k ?=|kích thước|độ dài) ?(\d)\b"
)
_KINDS = (
    "conditional_tree",
    "base",
    "maximal",
    "closed",
    "rule",
    "order",
    "candidates",
    "frequent",
)
_NEGATIVE_WORDS = frozenset(("negation", "reject", "pruned"))


class Word(NamedTuple):
    key: str
    """Its key in templates/marking/itemsets.toml."""
    start: int
    end: int


class Topic(NamedTuple):
    kind: str = ""
    """One of `_KINDS`, "patterns" for those of one item, "strong" for accepted rules, "figures"
    for named figures such as sup(A) = 2, or "" if the label says nothing."""
    size: int | None = None
    is_certain: bool = False
    """Whether the label names the whole list and nothing else."""


@lru_cache(maxsize=8192)
def find_words(text: str) -> tuple[Word, ...]:
    mentions = build_lexicon("itemset").find_mentions(text)
    return tuple(
        Word(key, mention.start, mention.end)
        for mention in mentions
        for key in mention.select_values("itemset", str)
    )


def find_keys(text: str) -> set[str]:
    return {word.key for word in find_words(text)}


def list_unknown_words(text: str, words: Iterable[Word]) -> list[str]:
    """Return the runs of letters in `text` that are outside `words`."""
    spans = [(word.start, word.end) for word in words]
    runs = re.finditer(r"[^\W\d_]{2,}", text)
    return [run[0] for run in runs if not any(start <= run.start() < end for start, end in spans)]


def describe_topic(label: str) -> Topic:
    """Return what `label`, a heading or the text before a list, says that the list is."""
    label = label.strip(" :=")
    symbols = list(LEVEL_SYMBOL.finditer(label))
    keys = find_keys(label)
    if symbols and symbols[-1].end() == len(label):  # "After pruning, C3"
        before = re.split(r"[,:;.⇒→]|=>", label[: symbols[-1].start()])[-1].strip()
        is_object = re.search(r"(?i)(?:[∈∉⋈×x*=]|\b(?:in|of|from|to|trong|từ|thuộc))$", before)
        if not (is_object or find_keys(before) & {"partial", "rule", "maximal", "closed"}):
            return _describe_symbol(symbols[-1], True)
    plain_label = LEVEL_SYMBOL.sub(" ", label)
    unknown_count = len(list_unknown_words(plain_label, find_words(plain_label)))
    is_certain = not unknown_count and keys.isdisjoint({"partial", *_NEGATIVE_WORDS})
    kinds = [kind for kind in _KINDS if kind in keys]
    size = next((int(match[1] or match[2]) for match in _SIZE.finditer(label)), None)
    if not kinds or (symbols and kinds[0] in ("candidates", "frequent")):
        if symbols and keys.isdisjoint(_NEGATIVE_WORDS):
            return _describe_symbol(symbols[-1], is_certain and not symbols[1:])
        return Topic("patterns" if "patterns" in keys and not kinds else "", size)
    kind = kinds[0]
    if kind == "rule":
        is_strong = "accept" in keys and keys.isdisjoint(_NEGATIVE_WORDS)
        return Topic("strong" if is_strong else "rule", None, is_certain)
    if kind in ("conditional_tree", "base"):
        return Topic(kind, None, not {"conditional_tree", "base"} <= keys)
    if kind == "order":
        return Topic(kind, None, "transactions" not in keys and "partial" not in keys)
    if not keys.isdisjoint(_NEGATIVE_WORDS) or {"maximal", "closed"} <= keys:
        return Topic("", size)
    return Topic(kind, size, is_certain and not {"candidates", "frequent"} <= keys)


def _describe_symbol(symbol: re.Match[str], is_certain: bool) -> Topic:
    size = int(symbol[2] or symbol[3] or symbol[4])
    return Topic("candidates" if symbol[1] == "C" else "frequent", size, is_certain)


def read_verdict(text: str) -> bool | None:
    """Return whether `text` accepts or rejects what it follows, or None if it does neither."""
    if text.strip(" ().").casefold() in ("có", "co", "y", "n"):
        return "n" not in text.casefold()
    keys = find_keys(text)
    is_rejected = bool(keys & {"reject", "pruned"})
    if "negation" in keys:
        is_bare = not list_unknown_words(text, find_words(text))
        is_denied = keys & {"accept", "frequent"} or (is_bare and not is_rejected)
        return False if is_denied else None
    if is_rejected:
        return False
    return True if keys & {"accept", "frequent"} else None

"""Words, brackets and figures in one line of a paper."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

from tracer.errors import TracerError, strip_accents
from tracer.formula.expressions import Number, list_leaves
from tracer.marking.claims import Link
from tracer.marking.decimals import evaluate_decimal
from tracer.marking.matching.lexicon import Entity, load_words
from tracer.marking.parsing.arithmetic import Reference
from tracer.marking.parsing.chains import Chain, parse_chains

Links = tuple[Link, ...]
NUMBER = r"-?\d+(?:\.\d+)?"
DECIMAL = r"-?\d+(?:[.,]\d+)?"
"""A number that may have a decimal comma, where no comma separates a list."""
ARROW = r"(?:[-=]{1,3}>|[→⇒⟹⟶➔↦∈])"
_PLAIN_CHARACTERS = str.maketrans("₀₁₂₃₄₅₆₇₈₉−–—′’µ\xa0", "0123456789---''μ ")
_SIMPLIFICATIONS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\^\(\(\w{1,3}\)\)|\^\((?:new|old|mới)\)|⁽.⁾|[✓✔✅]|\*+$", ""),
        (r"\^\('\)", "'"),
        (r"(?<!\w)([dD])_\{((?:[^{}]|\{[^{}]*\})*)\}(?!\()", r"\1(\2)"),
        (r"(?<=[^\W\d]|')_(?:\{(\d+)\}|(\d+))", r"\1\2"),
        (r"(?<=[^\W\d])'(\d+)", r"\1'"),
    )
]
_OPENING_BRACKETS, _CLOSING_BRACKETS = "([{", ")]}"
_MAX_ROUNDING_ERROR = 0.0151


def simplify_text(text: str) -> str:
    """Return `text` with plain subscripts and signs: `m_{1}^((2))` and `m₁` are `m1`."""
    text = text.translate(_PLAIN_CHARACTERS)
    for pattern, replacement in _SIMPLIFICATIONS:
        text = pattern.sub(replacement, text)
    return text.strip()


@lru_cache(maxsize=4096)
def fold_text(text: str) -> str:
    """Return `text` in lower case without accents. Each character keeps its index."""
    if text.isascii():
        return text.lower()
    return "".join(strip_accents(character)[:1] or character for character in text)


@cache
def get_word_pattern(*keys: str) -> str:
    """Return a regular expression for the phrases of `keys` in folded text."""
    phrases = {fold_text(phrase) for key in keys for phrase in list_phrases(key)}
    alternatives = "|".join(map(re.escape, sorted(phrases, key=lambda text: (-len(text), text))))
    return rf"(?<![^\W\d_])(?:{alternatives})(?![^\W\d_])"


@cache
def list_phrases(key: str) -> list[str]:
    return load_words()[Entity("sequential_word", key)]


def find_word(text: str, *keys: str) -> re.Match[str] | None:
    """Return the first phrase of any of `keys` in `text`."""
    return re.search(get_word_pattern(*keys), fold_text(text))


def select_words(text: str, keys: Sequence[str]) -> list[str]:
    """Return those of `keys` that have a phrase in `text`."""
    return [key for key in keys if find_word(text, key)]


@lru_cache(maxsize=1024)
def mask_brackets(text: str) -> str:
    """Return `text` with `\\0` for each character inside a pair of brackets."""
    characters, starts = list(text), []
    for index, character in enumerate(text):
        if character in _OPENING_BRACKETS:
            starts.append(index)
        elif character in _CLOSING_BRACKETS and starts:
            start = starts.pop()
            characters[start + 1 : index] = "\0" * (index - start - 1)
    return "".join(characters)


def iter_groups(text: str) -> Iterator[tuple[int, int]]:
    """Yield the span of each outermost pair of brackets in `text`."""
    return (match.span() for match in re.finditer(r"[(\[{]\0*[)\]}]", mask_brackets(text)))


def split_outside_brackets(text: str, separator: str) -> list[str]:
    """Split `text` where the regular expression `separator` matches folded, unbracketed text."""
    parts, start = [], 0
    for match in re.finditer(separator, fold_text(mask_brackets(text))):
        parts.append(text[start : match.start()].strip())
        start = match.end()
    return [*parts, text[start:].strip()]


def remove_brackets(text: str) -> str:
    """Return `text` without the pair of brackets around it, if it has one."""
    text = text.strip()
    return text[1:-1].strip() if list(iter_groups(text)) == [(0, len(text))] else text


def list_numeric_links(chain: Chain) -> Links:
    """Return the links of `chain` that hold no name."""
    return tuple(
        link
        for link in chain.links
        if not any(type(leaf) is Reference for leaf in list_leaves(link.formula))
    )


@lru_cache(maxsize=8192)
def parse_figure(text: str) -> Links:
    """Return the links of `text` if all of it is a number or a chain of equalities, else ()."""
    text = f"v = {text.lstrip('=≈~ ').rstrip('. ')}"
    chains = parse_chains(text)
    is_whole = len(chains) == 1 and chains[0].label == "v" and chains[0].end == len(text)
    return list_numeric_links(chains[0]) if is_whole else ()


def parse_figure_list(text: str, count: int | None = None) -> list[Links]:
    """Return the figures that `text` lists, or [] if it is not such a list or their count differs.

    A comma with no space after it separates figures only if nothing else gives `count` of them.
    """
    text = remove_brackets(text.rstrip(". "))
    for separator in (";", r",\s", ",", r"\s+"):
        parts = split_outside_brackets(text, separator)
        is_expected = len(parts) == count if count else len(parts) > 1
        if is_expected and all(figures := list(map(parse_figure, parts))):
            return figures
    figure = () if count else parse_figure(text)
    return [figure] if figure else []


def parse_matrix(text: str) -> list[list[str]]:
    """Return the cells of the first matrix `[a, b; c, d]` in `text`, or []."""
    for start, end in iter_groups(text):
        lines = split_outside_brackets(text[start + 1 : end - 1], ";")
        rows = [split_outside_brackets(line, r",\s") for line in lines if line]
        if rows[1:] and max(map(len, rows)) > 2:
            return rows
    return []


def get_value(links: Links) -> float:
    """Return the value of the last of `links`."""
    try:
        return float(evaluate_decimal(links[-1].formula))
    except TracerError:
        return float("nan")


def has_working(links: Links) -> bool:
    return len(links) > 1 or not isinstance(links[0].formula, Number)


def is_near(value: float, expected: float) -> bool:
    """Return whether `value` is `expected`, up to hand rounding."""
    tolerance = min(_MAX_ROUNDING_ERROR, 0.2 * abs(expected))
    return abs(value - expected) <= max(tolerance, 0.002 * abs(expected)) or (
        value == round(expected, 1) != round(expected)
    )

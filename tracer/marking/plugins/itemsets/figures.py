"""The figures and the verdict that follow an itemset or a rule: `: 2/3 = 67% (rejected)`."""

import re
from decimal import Decimal
from typing import NamedTuple

from tracer.formula.expressions import Number
from tracer.marking.claims import Link
from tracer.marking.parsing.arithmetic import parse_expression
from tracer.marking.plugins.itemsets.topics import Word, find_words, read_verdict

MEASURES = ("support", "count", "confidence", "lift")
_NUMBER = r"(?:\d++(?:[.,]\d++)?+|\.\d++)(?: ?%)?+"
_OPERAND = rf"(?:{_NUMBER}|\((?:[\d.,%/*×·+ ]|\((?:[\d.,%/*×·+ ]|\([\d.,%/*×·+ ]++\))++\))++\))"
_ARITHMETIC = re.compile(rf"{_OPERAND}(?: ?[/*×x·÷+] ?{_OPERAND})*+")
_RESTATEMENT = re.compile(rf" ?\( ?[=≈~]? ?({_NUMBER}(?:/\d+)?) ?\)")
_RELATION = re.compile(r"(?<![<>=-])[=≈≃~]+(?![=>])")
_CHAIN_END = re.compile(r"(?:[<>≤≥;]|[,.] |[→⇒⟹]|[=-]>)(?![^(){}]*[)}](?: ?[/)=]))")
_LINKING = re.compile(r"(?i)(?:[\s:=≈~|→⇒–—,]|[=-]>|- |(?:is|of|are|là|bằng)\b)*")
_ARGUMENTS = re.compile(r" ?(?:\((?:[^()]|\([^()]*\))*\)|_?\{[^{}]*\}|\[[^\[\]]*\])")
_COMPARISON = re.compile(r"(?<![=-])(>=|<=|[<>≥≤])")
_LETTER_MEASURE = re.compile(r"(?<![\w{])([sc]) ?= ?(?=[\d(])")


class Figure(NamedTuple):
    measure: str
    """One of `MEASURES`, or "" if the text names none."""
    links: tuple[str, ...]
    is_percentage: bool = False
    """Whether a column's header says that a bare number is a percentage."""


class Tail(NamedTuple):
    figures: tuple[Figure, ...] = ()
    verdict: bool | None = None


def take_chain(text: str) -> tuple[str, ...]:
    """Return the numeric links of the chain that starts `text`, or () if it ends in no number.

    Links with names, such as sup(AB)/sup(A), only say how the next link is formed.
    """
    text = text[_match_end(_LINKING, text) :]
    end = _CHAIN_END.search(text)
    *working, result = map(str.strip, _RELATION.split(text[: end.start()] if end else text))
    if re.fullmatch(rf"\({_NUMBER}(?:/\d+)?(?: .*)?\)?", result) and ")/" not in result:
        result = result[1:]
    last = _ARITHMETIC.match(result)
    if not last or re.match(r"[\w/*×+]|-\w| [-−/*×] ?[\d(]", result[last.end() :]):
        return ()
    if end and re.match(r", \d+(?:[,;]|$)", text[end.start() :]):
        return ()  # A list of transactions.
    if any(_ARITHMETIC.match(link) and re.search(r"\d [^\W\d]{2}", link) for link in working):
        return ()  # The first figure has ended, and the rest is a sentence.
    restatement = _RESTATEMENT.match(result, last.end())
    links = [link.lstrip("(") if link.count("(") > link.count(")") else link for link in working]
    return (
        *filter(_ARITHMETIC.fullmatch, links),
        last[0],
        *(restatement.groups() if restatement else ()),
    )


def _match_end(pattern: re.Pattern[str], text: str, start: int = 0) -> int:
    match = pattern.match(text, start)
    return match.end() if match else start


def find_measure_words(text: str) -> list[Word]:
    """Return the words in `text` that name a measure, except in the working of another."""
    words = [word for word in find_words(text) if word.key in MEASURES]
    words += (
        Word("support" if match[1] == "s" else "confidence", *match.span(1))
        for match in _LETTER_MEASURE.finditer(text)
    )
    is_operand = re.compile(r"[=≈/×*÷·][ (]*$").search
    return sorted(
        (word for word in words if not is_operand(text[: word.start])), key=lambda word: word.start
    )


def read_tail(text: str) -> Tail:
    """Return the figures in `text`, which follows an itemset or a rule, and its verdict."""
    words = find_measure_words(text)
    bounds = [*(word.start for word in words), len(text)]
    figures: list[Figure] = []
    if pair := re.fullmatch(rf"\W*[(\[]({_NUMBER})[,;] ({_NUMBER})[)\]]\W*", text):
        figures += Figure("support", (pair[1],)), Figure("confidence", (pair[2],))
    elif links := take_chain(text[: bounds[0]]):
        figures.append(Figure("", links))
    for word, end in zip(words, bounds[1:], strict=True):
        clause = text[word.end : end]
        arguments_end = _match_end(_ARGUMENTS, clause)
        if links := take_chain(clause[arguments_end:]) or take_chain(clause):
            figures.append(Figure(word.key, links))
    verdict = read_verdict(re.split(r"[\d%](?=\D*$)", text)[-1])
    if verdict is None:
        verdict = read_verdict(text)
    comparisons = _COMPARISON.findall(text)
    if verdict is None and len(comparisons) == len(figures) == 1 and comparisons[0] not in "<=≤":
        verdict = True
    elif verdict is None and comparisons == ["<"] and figures:
        verdict = False
    return Tail(tuple(figures), verdict)


def build_links(figure: Figure, is_support: bool, size: int, is_full: bool) -> tuple[Link, ...]:
    """Return the links of `figure` as shares of 1. Raise `TracerError` if one is malformed.

    A whole support is a count among `size` transactions, except for a 1 if `is_full`, which says
    that every transaction holds the itemset.
    """
    links = []
    for position, text in enumerate(figure.links, 1):
        formula = parse_expression(re.sub(r" ?[*×x·] ?100 ?%?$", "", text))
        if isinstance(formula, Number) and "%" not in text and figure.measure != "lift":
            value, is_whole = Decimal(str(formula.literal)), text.isdigit()
            is_share = value == 1 and (position > 1 or (is_full and figure.measure != "count"))
            is_count = is_support and is_whole and (value <= size or figure.measure == "count")
            if is_count and not (is_share or figure.is_percentage):
                formula = Number(int(value)) / size
            elif value > 1 and (figure.is_percentage or 10 <= value <= 100):
                formula = Number(value.scaleb(-2))
        links.append(Link(text, formula, position))
    return tuple(links)

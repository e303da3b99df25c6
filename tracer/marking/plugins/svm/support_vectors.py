"""Reading a paper's support vectors and multipliers, and accepting every valid choice of them.

Only w and b are unique. More rows may lie on the margin than the solution needs, papers number
the multipliers in their own order, and some append 1 to each vector so that Σ αᵢyᵢ = b.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice, permutations, takewhile

from tracer.algorithms.svm.algorithm import SvmModel, bias, norm
from tracer.errors import TracerError
from tracer.formula import exact
from tracer.marking.matching.answers import read_set
from tracer.marking.matching.mentions import MentionFinder
from tracer.marking.parsing.sentences import split_sentences
from tracer.marking.plugins.svm.symbols import SymbolResolver, normalize_symbols
from tracer.marking.plugins.vocabulary import find_words, list_word_keys
from tracer.readers.blocks import Block

type Figure = tuple[float, float]
"""A written value and its rounding error."""
_MAX_PERMUTATIONS, _MAX_DENIAL_DISTANCE = 120, 12
_LIST_START = re.compile(r"[:=]|\b(?:are|is|là|gồm)\b")
_LIST_END = re.compile(r"\b[wb] ?=|\b(?:so|since|because|while|but|giving|nên|vì|còn|suy ra)\b")
_SUBJECT = re.compile(r"(?:\([^()]{1,60}\)(?:[,; ]|and|và){1,6}){1,12}(?:are|is|là)(?: \w+){0,2} $")
_ROW_WORDS = re.compile(r"(?i)\b(?:the|rows?|points?|các|dòng|điểm|mẫu)\b")


def read_support_rows(
    resolver: SymbolResolver,
    finder: MentionFinder,
    blocks: Sequence[Block],
    named_rows: Mapping[str, int],
) -> list[int]:
    """Return the rows that the first of `blocks` calls support vectors, or introduces as such."""
    sentences = split_sentences(normalize_symbols(blocks[0].text))
    text = next((s for s in sentences if "support" in list_word_keys("svm_word", s)), "")
    if not text or blocks[0].kind == "row":
        return []
    words = {
        str(e.value): word for word in find_words("svm_word", text)[::-1] for e in word.entities
    }
    phrase = words["support"]
    if "denial" in words and words["denial"].start < phrase.end + _MAX_DENIAL_DISTANCE:
        return []
    # The list follows the phrase, or precedes it as in "(1, 0) and (3, 1) are support vectors".
    listed_text = _LIST_END.split(text[phrase.end :])[0]
    points = [point for _, point in resolver.iter_points(listed_text)]
    if not points and (subject := _SUBJECT.search(text[: phrase.start])):
        points = [point for _, point in resolver.iter_points(subject[0])]
    if not points and (start := _LIST_START.search(text, phrase.end)):
        listing = _ROW_WORDS.sub("", _LIST_END.split(text[start.end() :])[0]).strip(" :.,;{}")
        names = re.split(r"\s*(?:[,;]|\band\b|\bvà\b)+\s*", listing)
        if all(name in named_rows for name in names):
            return [named_rows[name] for name in names]
        with suppress(TracerError):
            if rows := list(map(int, read_set(finder, listing, holds_rows=True))):
                return rows
    if not points and (text.endswith(":") or blocks[0].kind == "heading"):
        lines = (normalize_symbols(block.text) for block in blocks[1:])
        items = takewhile(lambda line: re.match(r"\W*\w{0,6}\W{0,3}[(\[]", line), lines)
        points = [point for line in items for _, point in resolver.iter_points(line)]
    is_listed = all(point in resolver.row_by_point for point in points)
    return [resolver.row_by_point[point] for point in points] if is_listed else []


def is_sufficient_support(model: SvmModel, rows: Sequence[int]) -> bool:
    """Return whether all `rows` lie on the margin, and give the same margin on their own."""
    if not set(rows) <= set(model.margin_rows) or len({model.signs[row - 1] for row in rows}) < 2:
        return False
    submodel = SvmModel(model.table.take_rows([row - 1 for row in rows]), model.positive)
    return not exact.compare_values(norm(submodel).value, norm(model).value)


def assign_multipliers(
    resolver: SymbolResolver, figures: Mapping[int, Figure], named_rows: Mapping[str, int]
) -> tuple[dict[int, int], bool]:
    """Return the row for each subscript in `figures`, and whether they are valid multipliers.

    If no numbering makes them valid, return the one under which most equal the solution's.
    """
    model, subscripts = resolver.model, sorted(figures)
    numberings = list(_iter_numberings(model, subscripts, named_rows))
    orders = islice(permutations(model.margin_rows, len(subscripts)), _MAX_PERMUTATIONS)
    is_numbering_unknown = len(numberings) > 1
    for rows in (*numberings, *(orders if is_numbering_unknown else ())):
        if _are_valid(resolver, dict(zip(rows, map(figures.get, subscripts), strict=True))):
            return dict(zip(subscripts, rows, strict=True)), True

    def score_numbering(rows: Sequence[int]) -> tuple[int, int]:
        pairs = zip(rows, (figures[subscript] for subscript in subscripts), strict=True)
        matches = (abs(value - model.multipliers.get(row, 0)) <= e for row, (value, e) in pairs)
        return sum(matches), sum(row in model.multipliers for row in rows)

    return dict(zip(subscripts, max(numberings, key=score_numbering), strict=True)), False


def _iter_numberings(
    model: SvmModel, subscripts: Sequence[int], named_rows: Mapping[str, int]
) -> Iterator[Sequence[int]]:
    """Yield the rows that `subscripts` may denote: the paper's points, row numbers or ranks."""
    names = sorted(named_rows, key=lambda name: name[0] in "sS")  # s1 overrides x1.
    defined = {int(m[1]): named_rows[name] for name in names if (m := re.search(r"(\d+)$", name))}
    if defined.keys() >= set(subscripts):
        yield [defined[subscript] for subscript in subscripts]
        return
    yield subscripts
    if list(subscripts) == list(range(1, len(model.multipliers) + 1)):
        yield list(model.multipliers)
    elif list(subscripts) == list(range(1, len(model.margin_rows) + 1)):
        yield model.margin_rows


def _are_valid(resolver: SymbolResolver, figures: Mapping[int, Figure | None]) -> bool:
    """Return whether the multipliers `figures`, by row, give the true w under a convention."""
    model = resolver.model
    stated = {row: figure for row, figure in figures.items() if figure and figure[0]}
    if not stated or not stated.keys() <= set(model.margin_rows):
        return False
    points = [(*resolver.points[row - 1], 1) for row in stated]
    values, errors = zip(*stated.values(), strict=True)
    signs = [model.signs[row - 1] for row in stated]
    weights, intercept = model.float_parameters[0], float(bias(model))

    def has_sum(coefficients: Sequence[float], expected: Sequence[float]) -> bool:
        return all(
            abs(sum(c * x for c, x in zip(coefficients, column, strict=True)) - total)
            <= sum(e * abs(x) for e, x in zip(errors, column, strict=True)) + 1e-9
            for column, total in zip(zip(*points, strict=True), expected, strict=True)
        )

    # A paper's multiplier may include the sign of its class.
    for coefficients in ([v * sign for v, sign in zip(values, signs, strict=True)], values):
        has_class_signs = all(c * sign > 0 for c, sign in zip(coefficients, signs, strict=True))
        if has_sum(coefficients, [*weights, intercept]) or (
            has_class_signs and has_sum(coefficients, [*weights, 0])
        ):
            return True
    return False

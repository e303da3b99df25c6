"""How papers write a ROC curve: a table of thresholds either way round, lines, or points."""

import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import groupby, zip_longest

from msgspec import structs

from tracer.algorithms.roc import (
    COUNT_TYPES,
    RATE_TYPES,
    RocModel,
    area_under_curve,
    false_positive_rate,
    negative_count,
    positive_count,
    true_positive_rate,
)
from tracer.formula.names import Label, Name
from tracer.marking.claims import Prose
from tracer.marking.matching.resolved import build_resolved_block
from tracer.marking.parsing.sentences import MAX_LINE_LENGTH, join_continuations
from tracer.marking.plugins.labelled_figures import (
    LabelledNotation,
    build_unread_block,
    evaluate_text,
    remove_text_plots,
)
from tracer.marking.plugins.vector_layouts import build_equation, group_tables
from tracer.marking.plugins.vocabulary import find_words, list_word_keys
from tracer.marking.runs import Run
from tracer.readers.blocks import Block

_SYMBOLS = tuple(item.symbol for item in (*RATE_TYPES, *COUNT_TYPES))
_POINT = "point"
_NUMBER = r"[-−]?(?:\d{1,20}(?:[.,]\d{1,20})?|\.\d{1,20})"
_SCORE = rf"{_NUMBER}(?: ?%)?"
_THRESHOLD_VALUE = re.compile(rf"\W{{0,3}}(?:t|is|là|of)? ?[=:≥>]{{0,2}} ?({_SCORE})(?![\d/])")
_PAIR = re.compile(r"\(([\d./]+),([\d./]+)\)|\(([\d.,/() ]{1,20}?)(?:; ?|, )([\d.,/() ]{1,20}?)\)")
_ROUNDING_ERROR = 0.0101


class RocNotation(LabelledNotation):
    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self._model: RocModel = run.model
        curve = self._model.curve
        self._totals = curve.false_positives[-1], curve.true_positives[-1]
        counts = zip(curve.false_positives, curve.true_positives, strict=True)
        self._points = [(x / self._totals[0], y / self._totals[1]) for x, y in [(0, 0), *counts]]

    def resolve_label(self, label: str) -> Name | None:
        if match := re.search(
            rf"\b({'|'.join(_SYMBOLS)}) ?[(_]\{{?(?:t ?= ?)?({_SCORE})[)}}]?$", label
        ):
            return Name(match[1], (self._resolve_threshold(match[2]),))
        for total in (positive_count, negative_count):
            if re.search(rf"(?:^|[^\W\d] ){total.symbol}$", label):
                return total.build_name()
        words = list_word_keys("roc_word", label)
        is_area = "AUC" in words or label.casefold() in ("area", "diện tích")
        return area_under_curve.build_name() if is_area else None

    def is_known_value(self, value: float, tolerance: float) -> bool:
        """Return whether `value` is a count, a score or a rate."""
        known = (*self._model.scores.floats, *(rate for point in self._points for rate in point))
        return value.is_integer() or any(abs(value - other) <= tolerance for other in known)

    def _parse_score(self, text: str) -> Decimal:
        """Return the score `text` on the table's scale, where 85% and 0.85 are the same score."""
        value = Decimal(text.rstrip(" %").replace(",", ".").replace("−", "-"))
        scores = self._model.scores
        if scores.unit.strip() == "%":
            is_percentage = text.endswith("%") or value in scores.numbers
            is_proportion = not is_percentage and value <= 1 < max(scores.floats)
            return value * 100 if is_proportion else value
        return value / 100 if text.endswith("%") and max(scores.floats) <= 1 else value

    def _resolve_threshold(self, text: str) -> Label:
        return self._find_lowest_score(self._parse_score(text))

    def _find_lowest_score(self, threshold: Decimal) -> Label:
        """Return the lowest score that reaches `threshold`, and so selects the same rows."""
        t = Label(str(threshold))
        position = self._model.count_thresholds_from(t)
        return Label(self._model.curve.thresholds[position - 1]) if position else t

    def rewrite_blocks(self, blocks: Sequence[Block]) -> list[Block]:
        """Return `blocks`, with each count and rate named by its threshold."""
        rewritten: list[Block] = []
        threshold: Label | None = None
        for group in group_tables(_join_factors(join_continuations(remove_text_plots(blocks)))):
            block = group[0]
            if any(len(item.text) > MAX_LINE_LENGTH for item in group) or (
                block.text[:1] == "#" and not block.cells
            ):
                rewritten += group
            elif block.kind == "row":
                rewritten += self._rewrite_table(group) or group
            else:
                threshold = self._find_threshold(block.text) or threshold
                rewritten += self._rewrite_line(block, threshold)
        return rewritten

    def _find_threshold(self, text: str) -> Label | None:
        """Return the threshold that `text` sets, as in `Threshold 0.85:` or `score ≥ 0.85`."""
        for word in find_words("roc_word", text):
            is_threshold = word.select_values("roc_word", str) in (["threshold"], ["score"])
            if is_threshold and (match := _THRESHOLD_VALUE.match(text, word.end)):
                return self._resolve_threshold(match[1])
        match = re.match(rf"(?:≥|>=) ?({_SCORE})|({_SCORE}) ?(?::|→|->) ?(?=[TF(])", text)
        return self._resolve_threshold(match[1] or match[2]) if match else None

    def _rewrite_line(self, block: Block, threshold: Label | None) -> list[Block]:
        """Return the claims in `block` about `threshold` or about points, or else `block`."""
        claims = [
            (symbol, " = ".join(link.text for link in chain.links))
            for chain in self.parse_chains(block.text)
            if chain.links and not any(map(self.resolve_label, chain.label.split(" = ")))
            if (symbol := self._classify_title(chain.label)) in _SYMBOLS
        ]
        if threshold and claims and "AUC" not in block.text:
            return [build_equation(block.line_number, f"{s}({threshold})", v) for s, v in claims]
        return self._rewrite_points(block, _list_points(block.text), threshold)

    def _rewrite_points(
        self, block: Block, points: list[tuple[str, str]], threshold: Label | None
    ) -> list[Block]:
        """Return the claims of `points` if they are the whole curve, or that of `threshold`."""
        if not points or "AUC" in block.text:
            return [block]
        thresholds = list(map(Label, self._model.curve.thresholds))
        if threshold and len(points) == 1 and self._find_threshold(block.text):
            thresholds = [threshold]
        elif evaluate_text(points[0][0]) == evaluate_text(points[0][1]) == 0:
            points = points[1:]
        is_on_curve = list(map(self._is_on_curve, points))
        if len(points) == len(thresholds):
            pairs = zip(thresholds, points, strict=True)
            return [
                b for t, point in pairs for b in _build_point_claims(block.line_number, t, point)
            ]
        if not all(is_on_curve):
            return [build_unread_block(block.line_number, block.text)]
        return [build_resolved_block(block.line_number, block.text, Prose())]

    def _is_on_curve(self, point: tuple[str, str]) -> bool:
        x, y = (evaluate_text(text) or 0 for text in point)
        return any(max(abs(x - a), abs(y - b)) <= _ROUNDING_ERROR for a, b in self._points)

    def _classify_title(self, title: str) -> str:
        """Return the symbol, "threshold", "score" or `_POINT` that `title` denotes, or ""."""
        keys = [str(e.value) for word in find_words("roc_word", title) for e in word.entities]
        if re.search(r"\( ?FPR ?[,;] ?TPR ?\)", title):
            return _POINT
        if "specificity" in keys and "FPR" not in keys:
            return false_positive_rate.symbol if re.search(r"1 ?[-−–]", title) else ""
        is_score = title == self._model.scores.name or re.match(r"P\(", title)
        symbols = [key for key in keys if key in _SYMBOLS]
        if symbols and not re.match(r"[TF][PN] ?[+/]", title):
            return symbols[0]
        return (
            "threshold" if "threshold" in keys else "score" if is_score or "score" in keys else ""
        )

    def _rewrite_table(self, rows: Sequence[Block]) -> list[Block]:
        """Return the claims in a table with a row or a column for each threshold, or []."""
        grid = [[(row.line_number, cell) for cell in row.cells] for row in rows]
        transposed = [
            list(line) for line in zip_longest(*grid, fillvalue=(rows[0].line_number, ""))
        ]
        for header, *records in (grid, transposed):
            titles = [self._classify_title(title) for _, title in header]
            has_thresholds = not {"threshold", "score"}.isdisjoint(titles)
            if not has_thresholds and {"FPR", "TPR"} <= set(titles):
                x, y = titles.index("FPR"), titles.index("TPR")
                pairs = ((r[x][1], r[y][1]) for r in records if len(r) > max(x, y))
                points = [pair for pair in pairs if None not in map(evaluate_text, pair)]
                return self._rewrite_points(rows[0], points, None) if points else []
            if not has_thresholds or {*_SYMBOLS, _POINT}.isdisjoint(titles):
                continue
            index = titles.index("threshold" if "threshold" in titles else "score")
            records = [record for record in records if len(record) > index]
            claims = [
                block
                for t, record in self._select_records(records, index)
                for title, (line_number, cell) in zip(titles, record, strict=False)
                for block in _read_cell(line_number, t, title, cell)
            ]
            return sorted(claims, key=lambda block: block.line_number)
        return []

    def _select_records(
        self, records: Sequence[Sequence[tuple[int, str]]], index: int
    ) -> Iterator[tuple[Label, Sequence[tuple[int, str]]]]:
        """Yield each threshold, which is the cell at `index`, with its one of `records`.

        A table with a record for each row repeats a tied score. Only the record that includes all
        the tied rows belongs to that threshold.
        """
        numbers = (re.fullmatch(rf"(?:t ?)?[=≥>]* ?({_SCORE})", r[index][1]) for r in records)
        pairs = [
            (self._parse_score(number[1]), record)
            for number, record in zip(numbers, records, strict=True)
            if number
        ]
        is_ascending = bool(pairs) and pairs[0][0] < pairs[-1][0]
        for value, tied_pairs in groupby(pairs, lambda pair: pair[0]):
            _, record = list(tied_pairs)[0 if is_ascending else -1]
            is_strict = re.search(">(?!=)", record[index][1])
            yield self._find_lowest_score(value.next_plus() if is_strict else value), record


def _join_factors(blocks: Iterable[Block]) -> list[Block]:
    """Return `blocks`, with a sum of areas that wraps between two factors on one line."""
    joined: list[Block] = []
    for block in blocks:
        last = joined[-1] if joined else None
        if last and re.match(r"AUC ?=[^=]*\)$", last.text) and block.text.lstrip()[:1] == "(":
            joined[-1] = structs.replace(last, text=last.text + block.text.lstrip())
        else:
            joined.append(block)
    return joined


def _list_points(text: str) -> list[tuple[str, str]]:
    """Return the texts of the coordinates of each pair of numbers in `text`."""
    pairs = ((match[1] or match[3], match[2] or match[4]) for match in _PAIR.finditer(text))
    return [pair for pair in pairs if None not in map(evaluate_text, pair)]


def _build_point_claims(line_number: int, t: Label, point: tuple[str, str]) -> list[Block]:
    rates = zip((false_positive_rate, true_positive_rate), point, strict=True)
    return [build_equation(line_number, rate.build_name(t), value) for rate, value in rates]


def _read_cell(line_number: int, t: Label, title: str, cell: str) -> list[Block]:
    if title == _POINT:
        return [
            b for point in _list_points(cell) for b in _build_point_claims(line_number, t, point)
        ]
    is_figure = title in _SYMBOLS and any(map(str.isdigit, cell))
    return [build_equation(line_number, f"{title}({t})", cell)] if is_figure else []

"""The symbols of an SVM paper: their spellings, vectors of numbers, and named points."""

import re
from collections.abc import Iterator, Sequence

from tracer.algorithms.svm.algorithm import (
    SvmModel,
    bias,
    constraint,
    decision_value,
    margin,
    multiplier,
    norm,
    weight,
)
from tracer.formula.names import Label, Name
from tracer.marking.plugins.labelled_figures import evaluate_text
from tracer.marking.plugins.vocabulary import list_word_keys

type Point = tuple[float, ...]
_CHARACTERS = str.maketrans("₀₁₂₃₄₅₆₇₈₉ᵢⱼ−–∥⋅∙⟨⟩λ", "0123456789ij--‖··()α", "\u20d7ᵀ⊤")
_SPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\^\(?[T*]\)?|(?<=[wWsSxX])[\u0300-\u036f]|(?<=\b[wb])\*(?= ?[=‖|])", ""),
        (r"_\{(\w{1,9})\}|_(\d{1,9}|[ij])\b", r"\1\2"),
        (r"(?<![^\W\d])(?:(?i:alpha|lambda) ?|a)(?=\d)", "α"),
        (r"\bW(?=\d*\b)", "w"),
    )
]
_NORM = re.compile(r"(?:[‖∥]|\|\|) ?[wW]\W{0,2}?(?:[‖∥]|\|\|)|\|w\|")
_BRACKETS = re.compile(r"[(\[]((?:[^()\[\]]|\([^()]{1,40}\)){1,400})[)\]]")
_POINT_NAME = re.compile(r"([^\W\d]{1,2}\d{0,4}) ?[=:]? ?$")
_CONSTRAINT = re.compile(r"y(\d*|i)[·×*]?(?:\(w[·.*]?[sx]\1\+b\)|f\([sx]\1\))$")


def normalize_symbols(text: str) -> str:
    """Return `text` with one spelling of each symbol: α1 for α₁, alpha_1 and λ1."""
    text = text.translate(_CHARACTERS)
    for pattern, replacement in _SPELLINGS:
        text = pattern.sub(replacement, text)
    return text


def spell_norm(text: str) -> str:
    """Return `text` with ‖w‖ as its name in the answer key, which arithmetic can refer to."""
    return _NORM.sub(norm.symbol, text)


def split_vector(text: str, lengths: Sequence[int]) -> list[str] | None:
    """Return the components of the vector of numbers `text`, if their count is in `lengths`."""
    if match := _BRACKETS.fullmatch(text.strip(" .")):
        for separator in (";", ", ", ",", None):
            components = [part.strip() for part in match[1].split(separator)]
            if len(components) in lengths and None not in map(evaluate_text, components):
                return components
    return None


def is_constraint_label(label: str) -> bool:
    """Return whether `label` is yᵢ(w · xᵢ + b) or yᵢf(xᵢ)."""
    return bool(_CONSTRAINT.search(normalize_symbols(label).replace(" ", "")))


class SymbolResolver:
    def __init__(self, model: SvmModel) -> None:
        self.model = model
        self.attributes = list(model.table.attributes_by_name)
        columns = (
            [column.floats[code] for code in column.codes] for column in model.table.attributes
        )
        self.points: list[Point] = list(zip(*columns, strict=True))
        rows = [*model.multipliers, *range(1, len(self.points) + 1)]
        self.row_by_point: dict[Point, int] = {self.points[row - 1]: row for row in reversed(rows)}
        """Of rows with equal values, a support vector is preferred."""
        self._instance_by_point = {
            tuple(float(x.values[A]) for A in self.attributes): x.label for x in model.table.objects
        }

    def iter_points(self, text: str) -> Iterator[tuple[str, Point]]:
        """Yield each point in `text` with the name before it, or "". A bias input 1 is removed."""
        dimension = len(self.attributes)
        for match in _BRACKETS.finditer(text):
            components = split_vector(match[0], (dimension, dimension + 1)) or []
            point = tuple(evaluate_text(component) or 0 for component in components)
            if point and point[dimension:] in ((), (1,)):
                name = _POINT_NAME.search(text[max(match.start() - 12, 0) : match.start()])
                yield name[1] if name else "", point[:dimension]

    def find_named_rows(self, text: str) -> dict[str, int]:
        """Return the training rows that `text` names, as in `s1 = (1, 0)`, by those names."""
        points = self.iter_points(normalize_symbols(text))
        return {name: self.row_by_point[p] for name, p in points if name and p in self.row_by_point}

    def resolve_label(self, label: str) -> Name | None:
        text = normalize_symbols(spell_norm(label)).strip()
        *lead_in, symbol = text.split() or [""]
        words = list_word_keys("svm_word", text)
        if (match := _CONSTRAINT.search(text.replace(" ", ""))) and match[1].isdigit():
            return constraint.build_name(int(match[1][:9]))
        if instance := self._find_instance(text):
            return decision_value.build_name(Label(instance))
        if re.search(rf"\b2\)? ?/ ?\(?{norm.symbol}\)*$", text):
            return margin.build_name()
        if re.search(r"[-+·×*/^²]", text) or "half" in words:
            return None
        if match := re.fullmatch(r"α(\d{1,9})", symbol):
            return multiplier.build_name(int(match[1]))
        if symbol in ("b", "w0") or "bias" in words:
            return bias.build_name()
        if match := re.fullmatch(r"w(\d{1,3})?", symbol):
            if match[1] and 0 < int(match[1]) <= len(self.attributes):
                return weight.build_name(self.attributes[int(match[1]) - 1])
            if not match[1] and len(self.attributes) == 1 and "norm" not in words:
                return weight.build_name(self.attributes[0])
        if symbol == norm.symbol or ("norm" in words and symbol == "w"):
            return norm.build_name()
        is_margin = "margin" in words or (symbol in ("M", "ρ") and not lead_in)
        return margin.build_name() if is_margin else None

    def _find_instance(self, text: str) -> str | None:
        """Return the label of the instance in `text`, such as f(X1), f(4, 2) or w · X1 + b."""
        match = re.search(r"\b[fg] ?(\(.{1,200}\))$|\bw ?[·.*]? ?(\w+) ?\+ ?b$", text)
        if not match:
            return None
        argument, labels = match[2] or match[1], [x.label for x in self.model.table.objects]
        for _, point in self.iter_points(argument.replace("((", "(").replace("))", ")")):
            return self._instance_by_point.get(point)
        if (name := argument.strip("()")) in labels:
            return name
        return labels[0] if name == "X" and len(labels) == 1 else None

"""Which training row or instance a fitted value, a residual or a prediction is about."""

import re
from collections.abc import Iterator, Sequence

from tracer.formula.expressions import Number, list_leaves
from tracer.formula.names import Label, Name
from tracer.marking.matching.evidence import Observation
from tracer.marking.parsing.tokens import split_top_level
from tracer.marking.plugins.regression.symbols import FITTED, Meaning, SymbolResolver

_NUMBER = r"-?\d+(?:\.\d+)?"
_FREE_NUMBER = re.compile(rf"(?<![\w.^\u0302]){_NUMBER}")
_CALL = re.compile(rf"(?<!\w)(?:{FITTED}|[yfh]) ?\(([-x\d=.,; ]*\d)\)$")


class PointFinder:
    def __init__(self, resolver: SymbolResolver) -> None:
        self._resolver, self._table = resolver, resolver.model.table
        self._inputs = resolver.design.input_variables
        self._instances = {
            Name("Prediction", (Label(instance.label),)): [
                float(instance.values[column.name]) for column in self._table.attributes
            ]
            for instance in self._table.objects
        }

    def complete_name(
        self, observation: Observation, meaning: Meaning, last_name: Name | None
    ) -> Name | None:
        """Return the name in `meaning` with its point. `last_name` is the previous figure's."""
        head = split_top_level(observation.label, "=")[0].strip()
        if call := _CALL.search(self._resolver.normalize_text(head)):
            named = (name for name in self._instances if head.endswith(f"({name.arguments[0]})"))
            return next(named, None) or self._find_point(_FREE_NUMBER.findall(call[1]))
        symbol = meaning.name.symbol if meaning.name else ""
        is_target = meaning.formulas == ("y",) and not meaning.row
        if symbol not in ("Fitted", "Residual") and not is_target:
            return meaning.name
        has_row = 0 < meaning.row <= self._table.size
        if has_row and not any(self._iter_stated_points(observation.label)):
            return Name(symbol, (meaning.row,))
        points = self._iter_points(observation, symbol, last_name)
        point = next(points, None)
        if symbol == "Residual":
            return Name(symbol, point.arguments) if point and point.symbol == "Fitted" else None
        is_observed = is_target and point and point.symbol == "Fitted"  # x = 2, y = 5
        has_working = observation.chain and len(observation.chain.links) > 1
        return None if is_observed and not has_working else point

    def _iter_points(
        self, observation: Observation, symbol: str, last_name: Name | None
    ) -> Iterator[Name | None]:
        """Yield the points that `observation` may be about, the clearest first.

        None stands for a point that is stated but is not in the exercise.
        """
        *lines, lead_in = observation.context or ("",)
        sentence = f"{lead_in} {observation.label}"
        yield from self._iter_stated_points(sentence)
        links = observation.chain.links if observation.chain else ()
        working = [link.formula for link in links if not isinstance(link.formula, Number)]
        is_figure = not working or links[0].text.lstrip("-−").replace(".", "").isdecimal()
        if symbol != "Residual" and not is_figure:
            leaves = (leaf for leaf in list_leaves(working[0]) if isinstance(leaf, Number))
            yield from self._match_operands({abs(float(leaf.literal)) for leaf in leaves})
        if figures := _FREE_NUMBER.findall(self._resolver.normalize_text(sentence)):
            if point := self._find_point(figures):
                yield point
            is_figure = False
        for line in reversed(lines[-2:]):
            yield from self._iter_stated_points(line)
        last_symbol = "Fitted" if symbol == "Residual" else "Prediction"
        if last_name and last_name.symbol == last_symbol and (is_figure or symbol == "Residual"):
            yield last_name
        if symbol == "Fitted" and is_figure and len(self._instances) == 1:
            yield from self._instances

    def _match_operands(self, operands: set[float]) -> list[Name]:
        """Return the one instance, or else the one row, whose inputs are among `operands`."""
        points = [n for n, values in self._instances.items() if operands >= set(map(abs, values))]
        if not points and len(self._inputs) == 1:
            points = [point for value in operands if (point := self._find_point([str(value)]))]
        return points if len(points) == 1 else []

    def _iter_stated_points(self, text: str) -> Iterator[Name | None]:
        """Yield the point that `text` gives by its inputs, as in `x = 8`, or by its label."""
        stated = dict(re.findall(rf"(x\d?) ?= ?({_NUMBER})", self._resolver.normalize_text(text)))
        if stated.keys() >= set(self._inputs):
            yield self._find_point([stated[variable] for variable in self._inputs])
        words = set(re.findall(r"\w+", text))
        yield from (name for name in self._instances if str(name.arguments[0]) in words)

    def _find_point(self, figures: Sequence[str]) -> Name | None:
        """Return the prediction, or else the fitted value, at the inputs `figures`."""
        values = list(map(float, figures))
        for name, instance_values in self._instances.items():
            if values == instance_values:
                return name
        if self._resolver.design.log_variables or len(values) != len(self._inputs):
            return None
        rows = self._resolver.find_rows(dict(zip(self._inputs, values, strict=True)))
        return Name("Fitted", (rows[0],)) if rows else None

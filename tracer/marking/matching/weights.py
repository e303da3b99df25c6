"""Parsing `--ask`: the steps that a teacher requires, and their weights."""

import re
from collections.abc import Sequence
from fractions import Fraction

from tracer.errors import TracerError, build_unknown_name_error, strip_accents
from tracer.marking.matching.lookup import resolve_name
from tracer.marking.matching.notation import Notation
from tracer.marking.parsing.tokens import split_top_level
from tracer.marking.results import RULES, StepSelector

_RULE_WORDS = ("rule", "rules", "if", "luat")
_WILDCARD_PATTERNS = {
    "[*]": r"\[.+\]",
    "{*}": r"\{.*\}",
    "*": r'(?:"(?:[^"\\]|\\.)*"|[^"=<>|,(){}\[\]]+)',
}
"""What each wildcard matches: any conditions, any set, and one name, value or number."""


def parse_weights(
    required_steps: Sequence[str], key_symbols: Sequence[str], notation: Notation
) -> dict[StepSelector, Fraction]:
    """Parse `required_steps`, such as "Gain(S, *)=2, Split, Entropy(S)=0.5", into weights."""
    weights: dict[StepSelector, Fraction] = {}
    symbols = {symbol.casefold(): symbol for symbol in key_symbols}
    for item in filter(
        None, (part for text in required_steps for part in split_top_level(text, ",;"))
    ):
        label, *weight = split_top_level(item, "=:")
        if weight and not re.fullmatch(r"[0-9]{1,6}([.,][0-9]{1,6})?", "=".join(weight)):
            raise TracerError("marking.bad_weight", text=item)
        symbol = symbols.get(
            RULES.casefold() if strip_accents(label) in _RULE_WORDS else label.casefold()
        )
        if symbol is None and "(" not in label:
            raise build_unknown_name_error("marking.no_step", label, symbols.values())
        pattern = _compile_pattern(label)
        if pattern and not any(map(pattern.fullmatch, map(str, notation.entries))):
            raise TracerError("marking.no_step", word=label)
        step = symbol or pattern or resolve_name(notation, label).name
        weights[step] = Fraction(weight[0].replace(",", ".")) if weight else Fraction(1)
    if required_steps and not any(weights.values()):
        raise TracerError("marking.bad_weight", text=", ".join(required_steps))
    return weights


def _compile_pattern(label: str) -> re.Pattern[str] | None:
    """Return the pattern of the names that `label` matches, or None if it has no wildcard."""
    tokens = re.findall(r'"[^"]*"|\[\*\]|\{\*\}|\S', re.sub(r"\*[*\s]*", "*", label))
    if _WILDCARD_PATTERNS.keys().isdisjoint(tokens):
        return None
    parts = (_WILDCARD_PATTERNS.get(token) or re.escape(token) for token in tokens)
    return re.compile(" ?".join(parts), re.IGNORECASE)

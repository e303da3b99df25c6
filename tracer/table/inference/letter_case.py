"""Deciding whether spellings that differ only in letter case are one value."""

import re
from collections.abc import Sequence

from tracer.errors import Alternative, TracerError
from tracer.normalization import get_comparison_key

_SHORT_WORDS = ("no", "ok", "co", "ko", "tb", "it", "to", "up", "on", "do", "go", "hi", "lo", "nu")
_INITIALS = ({"y", "n"}, {"t", "f"}, {"m", "f"}, {"c", "k"}, {"p", "n"}, {"h", "m", "l"})
_ALTERNATIVES = (
    Alternative("table.as_distinct_values", "keep_case", True),
    Alternative("table.as_one_value", "keep_case", False),
)


def group_spellings(
    path: str, name: str, spellings: Sequence[str], keep_case: bool | None
) -> list[list[str]]:
    """Return the `spellings` of the column `name`, grouped by the value that they denote.

    Words are merged whatever their case. Genotypes such as Aa stay apart. Short symbols such as a
    and A are ambiguous, and raise `TracerError` if `keep_case` is None.
    """
    merged_groups = _group_by_key(spellings, keep_case=False)
    if len(merged_groups) == len(spellings):
        return merged_groups
    distinct_groups = _group_by_key(spellings, keep_case=True)
    mixed_case_groups = [
        group for group in merged_groups if len(_group_by_key(group, keep_case=True)) > 1
    ]
    if keep_case or any(map(_is_genotype, mixed_case_groups)):
        return distinct_groups
    symbols = next(filter(_is_symbol, mixed_case_groups), None)
    if symbols and len(merged_groups) == 1:
        return distinct_groups
    letters = {get_comparison_key(spelling) for spelling in spellings}
    if symbols and keep_case is None and not any(letters <= initials for initials in _INITIALS):
        raise TracerError(
            "table.ambiguous_case",
            path=path,
            column=name,
            values=symbols[:4],
            alternatives=_ALTERNATIVES,
        )
    return merged_groups


def get_value_key(spelling: str, keep_case: bool = False) -> str:
    """Return the comparison key of the categorical value `spelling`, in which +1 equals 1."""
    key = get_comparison_key(spelling, keep_case)
    return key[1:] if key[:1] == "+" and key[1:].isdecimal() else key


def _group_by_key(spellings: Sequence[str], keep_case: bool) -> list[list[str]]:
    groups: dict[str, list[str]] = {}
    for spelling in spellings:
        groups.setdefault(get_value_key(spelling, keep_case), []).append(spelling)
    return list(groups.values())


def _is_genotype(spellings: Sequence[str]) -> bool:
    """Return whether `spellings` are pairs of alleles, one of them mixed: AA, Aa or AaBb."""
    is_paired = re.fullmatch(r"(?:([a-z])\1)+", get_comparison_key(spellings[0]))
    return bool(is_paired) and not all(text.isupper() or text.islower() for text in spellings)


def _is_symbol(spellings: Sequence[str]) -> bool:
    """Return whether `spellings` are symbols, in which case can matter: a and A, mW and MW."""
    letters = get_comparison_key(spellings[0])
    max_length = 4 if any(re.search("[a-z][A-Z]", text) for text in spellings) else 2
    return (
        letters.isascii()
        and letters.isalpha()
        and len(letters) <= max_length
        and letters not in _SHORT_WORDS
    )

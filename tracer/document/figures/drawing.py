"""The drawing primitives and text metrics. Lengths are in CSS pixels, and y points down."""

import re
import unicodedata
from functools import lru_cache
from typing import Literal

from msgspec import Struct

_ASCII = re.compile("[\x00-\x7f]+")
Tone = Literal[
    "ink", "quiet", "accent", "good", "bad", "highlight", "faded", "locked", "inverse",
    "class0", "class1", "class2", "class3", "class4", "class5",
    "value0", "value1", "value2", "value3", "value4", "value5",
]  # fmt: skip
PALETTE: dict[Tone, tuple[str, str]] = {  # (stroke and text, fill)
    "ink": ("#1f2933", "#ffffff"),
    "quiet": ("#5f6b7a", "#ffffff"),
    "accent": ("#1d4f91", "#e8f0fb"),
    "good": ("#1e6b3a", "#e6f4ea"),
    "bad": ("#a3321f", "#fcebe7"),
    "highlight": ("#1f2933", "#ffe9a3"),
    "faded": ("#6e7781", "#ffffff"),
    "locked": ("#565f6a", "#dfe2e6"),
    "inverse": ("#ffffff", "#1d4f91"),
    # Classes avoid red and green, which suggest a verdict and which many readers confuse.
    "class0": ("#4b2a9b", "#e3daf8"),
    "class1": ("#8f4e00", "#ffe2b8"),
    "class2": ("#00666b", "#dff7f3"),
    "class3": ("#1c1c1c", "#d4d4d4"),
    "class4": ("#a3236f", "#fdeaf4"),
    "class5": ("#005fb8", "#d6ebff"),
    # An attribute's values differ in lightness as well as in hue.
    "value0": ("#12304d", "#9fd0f5"),
    "value1": ("#3d3600", "#f7ee7a"),
    "value2": ("#5c1028", "#e39fb2"),
    "value3": ("#0d3b2e", "#d9f5ea"),
    "value4": ("#40260a", "#d9b06c"),
    "value5": ("#1c1f4d", "#a3a3e8"),
}
_CLASS_TONES: tuple[Tone, ...] = ("class0", "class1", "class2", "class3", "class4", "class5")
VALUE_TONES: tuple[Tone, ...] = ("value0", "value1", "value2", "value3", "value4", "value5")


class Box(Struct, frozen=True):
    x: float
    y: float
    width: float
    height: float
    tone: Tone = "ink"
    radius: float = 0
    is_dashed: bool = False


class Stroke(Struct, frozen=True):
    points: tuple[tuple[float, float], ...]
    tone: Tone = "quiet"
    width: float = 1
    is_dashed: bool = False


class Dot(Struct, frozen=True):
    x: float
    y: float
    radius: float
    tone: Tone = "ink"
    is_solid: bool = True


class Label(Struct, frozen=True):
    """A single line of text whose baseline is at `y`."""

    x: float
    y: float
    text: str
    tone: Tone = "ink"
    size: float = 15
    anchor: Literal["start", "middle", "end"] = "middle"
    is_bold: bool = False


Shape = Box | Stroke | Dot | Label


class Drawing(Struct, frozen=True, cache_hash=True):
    width: float
    height: float
    shapes: tuple[Shape, ...]
    text_lines: tuple[str, ...] = ()
    """The lines of a plain-text version of the drawing, for a terminal."""


def get_class_tone(class_index: int) -> Tone:
    return _CLASS_TONES[class_index % len(_CLASS_TONES)]


def get_value_tone(value_index: int) -> Tone:
    return VALUE_TONES[value_index % len(VALUE_TONES)]


@lru_cache(maxsize=4096)
def estimate_text_width(text: str, size: float) -> float:
    """Estimate the width of `text` in a serif font of `size`.

    The estimate errs high, because layout happens before the font is known.
    """
    return size * sum(map(_estimate_character_width, unicodedata.normalize("NFD", text)))


def count_terminal_columns(text: str) -> int:
    """Return the number of terminal columns that `text` occupies."""
    if text.isascii():
        return len(text)
    non_ascii = _ASCII.sub("", text)
    return len(text) - len(non_ascii) + sum(map(_count_character_columns, non_ascii))


@lru_cache(maxsize=4096)
def _count_character_columns(character: str) -> int:
    is_wide = character > "ჿ" and unicodedata.east_asian_width(character) in "WF"
    return 1 + is_wide - (unicodedata.category(character) in ("Mn", "Me", "Cf"))


@lru_cache(maxsize=4096)
def _estimate_character_width(character: str) -> float:
    if character in " .,:;'|!ijlftrI()[]":
        return 0.34
    if character in "mwMW%@":
        return 0.92
    if character.isupper() or character in "<>=≤≥+∨&":
        return 0.73
    return 0.55 * count_terminal_columns(character)

"""The node types of a formula's layout tree, modelled on MathML."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Literal

from msgspec import Struct

MINUS = "−"


class Math(Struct, frozen=True, cache_hash=True, gc=False):
    """The base class of nodes. The hash is cached because printers memoize on whole subtrees."""


class Identifier(Math, frozen=True):
    """An italic variable if `name` is one character, otherwise an upright name such as Gain."""

    name: str


class Text(Math, frozen=True):
    """Literal text, often from the user. Printers must never interpret it as markup."""

    text: str


class Numeral(Math, frozen=True):
    digits: str


class Operator(Math, frozen=True):
    """An operator symbol. The `infix` form has space on both sides and allows a break before it."""

    symbol: str
    form: Literal["infix", "tight", "separator"] = "infix"


class Row(Math, frozen=True):
    items: tuple[Math, ...]


class Fraction(Math, frozen=True):
    numerator: Math
    denominator: Math


class Fenced(Math, frozen=True):
    inner: Math
    open_bracket: str = "("
    close_bracket: str = ")"
    only_inline: bool = False
    """Whether only linear notation shows the brackets, as in (9/14)log₂(9/14)."""


class Scripts(Math, frozen=True):
    base: Math
    subscript: Math | None = None
    superscript: Math | None = None


class Limits(Math, frozen=True):
    """A large operator, such as ∑, with a lower and an upper limit."""

    base: Math
    subscript: Math | None = None
    superscript: Math | None = None


class Root(Math, frozen=True):
    inner: Math
    degree: Math | None = None


class Accent(Math, frozen=True):
    base: Math
    mark: Literal["bar", "underbar", "hat", "tilde", "arrow", "dot"]


class Matrix(Math, frozen=True):
    """A grid of cells without brackets; wrap it in `Fenced` to add them.

    A piecewise definition is a left-aligned matrix with an opening brace.
    """

    rows: tuple[tuple[Math, ...], ...]
    align: Literal["center", "left"] = "center"


COMMA = Operator(",", "separator")
EQUALS = Operator("=")
APPROX_EQUALS = Operator("≈")


def build_row(*items: Math) -> Math:
    """Concatenate `items` into a `Row`, flattening nested rows. Return a single item as is."""
    flattened: list[Math] = []
    for item in items:
        if type(item) is Row:
            flattened += item.items
        else:
            flattened.append(item)
    return flattened[0] if len(flattened) == 1 else Row(tuple(flattened))


def join_nodes(items: Iterable[Math], separator: Math = COMMA) -> Math:
    return build_row(*[part for item in items for part in (separator, item)][1:])


@lru_cache(maxsize=1024)  # Equal calls share one object, so they compare by identity.
def build_call(function: str, *arguments: Math) -> Math:
    return Row((Identifier(function), Fenced(join_nodes(arguments))))


def is_call(math: Math) -> bool:
    """Return whether `math` is a name followed by its bracketed arguments, such as Gain(S, A)."""
    return isinstance(math, Row) and list(map(type, math.items)) == [Identifier, Fenced]


def is_infix(math: Math) -> bool:
    return isinstance(math, Operator) and math.form == "infix"


def split_segments(math: Math) -> list[Math]:
    """Split `math` into segments with no line break inside.

    A segment starts at an infix operator or after a bracketed factor.
    """
    segments: list[list[Math]] = []
    previous: Math | None = None
    for item in math.items if isinstance(math, Row) else (math,):
        follows_factor = isinstance(previous, Fenced) and not previous.only_inline
        if not segments or is_infix(item) or (follows_factor and not isinstance(item, Operator)):
            segments.append([])
        segments[-1].append(item)
        previous = item
    return [Row(tuple(segment)) for segment in segments]


def walk_nodes(math: Math) -> Iterator[Math]:
    """Yield `math` and all of its descendants."""
    yield math
    for field in math.__struct_fields__:
        yield from _walk_field(getattr(math, field))


def _walk_field(value: object) -> Iterator[Math]:
    if isinstance(value, Math):
        yield from walk_nodes(value)
    elif isinstance(value, tuple):
        for item in value:
            yield from _walk_field(item)

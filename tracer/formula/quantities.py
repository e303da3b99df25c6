"""Quantities and their types. The type `Gain` maps a subset and a test to a named formula."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from operator import is_
from typing import Any, Literal

from msgspec import Struct

from tracer.formula import exact
from tracer.formula.exact import Exact
from tracer.formula.expressions import (
    Formula,
    Number,
    Operation,
    Term,
    convert_to_formula,
    evaluate_formula,
    list_leaves,
)
from tracer.formula.names import Argument, Label, Name
from tracer.table.class_counts import ClassCounts
from tracer.table.model import Instance
from tracer.table.row_subset import RowSubset

Parameter = Literal[
    "model",  # The learned model. It is not part of the name.
    "subset",  # A RowSubset, named S[A=v].
    "test",  # An attribute's name, or a Condition.
    "attribute",  # An attribute's name.
    "condition",  # A Condition: A=v.
    "class",  # A class's name.
    "object",  # An Instance, named X1.
    "row",  # A row's number, from 1.
    "number",  # Any other integer: an epoch, a unit, a fold.
    "label",  # A Label, such as R1.
    "set",  # A SetValue, such as {a, b}.
    "|",  # A separator: the arguments after it are conditions, as in P(A=v | c).
]
Definition = Callable[..., Term]
TIE_TOLERANCE = 1e-9
"""Floats that differ by less than this are compared exactly."""


class QuantityType(Struct, eq=False):
    id: str
    """The identifier that saved logs store. It must never change."""
    symbol: str
    parameters: tuple[Parameter, ...]
    define: Definition
    """The undecorated function, which returns the formula without a name."""
    aliases: tuple[str, ...] = ()
    bounds: tuple[int | None, int | None] = (None, None)
    """The minimum and maximum of a value."""
    is_carried: bool = False
    """Whether a calculation by hand rounds the value and continues with the rounded value."""
    shown_as: Literal["name", "figure", "formula"] = "name"
    """How it is first printed in another formula: by name, as a figure or as its formula.

    Only quantities printed by name are in the answer key.
    """
    is_result: bool = False
    """Whether the quantity is recorded even with `--detail result`."""
    significant: int | None = None
    """The minimum number of significant digits, if fixed decimals could leave too few."""
    is_decimal: bool = False
    """Whether a rational value is printed as a decimal, 46.25, and not as a fraction, 185/4."""
    is_count_based: bool = True
    """For a measure of a subset or a split, whether its class counts alone determine the value."""

    def __call__(self, *arguments: Any) -> Term:
        """Return the Quantity for `arguments`, or its plain value if the first is a ClassCounts."""
        first_argument = arguments[0]
        if not isinstance(first_argument, ClassCounts):
            return Quantity(self, arguments)
        measure = first_argument.measures.get(self)
        if measure is None:
            measure = self.define(*arguments)
            if len(arguments) == 1 or self.parameters[1] == "test":
                first_argument.measures[self] = measure
        return measure

    def build_name(self, *arguments: Argument) -> Name:
        """Return the Name for `arguments`, which exclude the model."""
        if "|" not in self.parameters:
            return Name(self.symbol, arguments)
        given_start = self.parameters.index("|") + 1 - len(self.parameters)
        return Name(self.symbol, arguments[:given_start], arguments[given_start:])


def define_quantity(
    symbol: str, *parameters: Parameter, id: str, **attributes: Any
) -> Callable[[Definition], QuantityType]:
    """Return a decorator that makes a formula's function a QuantityType, stored as `id`.

    `parameters` are the kinds of its arguments; "|" is no argument, but the bar in P(A=v | c).
    """
    return lambda define: QuantityType(id, symbol, parameters, define, **attributes)


class Quantity(Formula):
    """A named formula. The formula and its value are computed lazily."""

    __slots__ = (
        "_cache_entry",
        "_formula",
        "_inputs",
        "_name_and_key",
        "_value",
        "arguments",
        "quantity_type",
    )

    def __init__(
        self,
        quantity_type: QuantityType,
        arguments: tuple[Any, ...],
        name: Name | None = None,
        formula: Formula | None = None,
    ) -> None:
        self.quantity_type = quantity_type
        self.arguments = arguments
        self._name_and_key = name and (name, str(name))
        self._formula = formula
        self._inputs: list[Quantity] | None = None
        self._cache_entry: FormulaCacheEntry | None = None
        self._value: Exact | None = None

    @property
    def name(self) -> Name:
        return (self._name_and_key or self._build_name_and_key())[0]

    @property
    def key(self) -> str:
        """The name in the answer notation."""
        return (self._name_and_key or self._build_name_and_key())[1]

    def _build_name_and_key(self) -> tuple[Name, str]:
        name_arguments = []
        for argument in self.arguments[self.quantity_type.parameters[0] == "model" :]:
            if type(argument) is Instance:
                argument = Label(argument.label)
            name_arguments.append(argument.subset if isinstance(argument, RowSubset) else argument)
        self._name_and_key = _get_name_and_key(self.quantity_type, *name_arguments)
        return self._name_and_key

    @property
    def formula(self) -> Formula:
        if self._formula is None:
            self._formula = convert_to_formula(self.quantity_type.define(*self.arguments))
        return self._formula

    @property
    def value(self) -> Exact:
        if self._value is None:
            entry = self.cache_entry
            if entry.value is None:
                entry.value = evaluate_formula(self.formula)
            self._value = entry.value
        return self._value

    @property
    def cache_entry(self) -> FormulaCacheEntry:
        if self._cache_entry is None:
            self._cache_entry = _get_cache_entry(
                self.quantity_type, _build_structure_key(self.formula)
            )
        return self._cache_entry

    @property
    def inputs(self) -> list[Quantity]:
        """The quantities that the formula refers to."""
        if self._inputs is None:
            self._inputs = [leaf for leaf in list_leaves(self.formula) if type(leaf) is Quantity]
        return self._inputs

    def reuse_formula(self, other: Quantity) -> None:
        """Reuse the formula of `other` if it has the same type and arguments.

        For example, each gain at a node has a separate Quantity for Entropy(S).
        """
        is_same = self.quantity_type is other.quantity_type and all(
            map(is_, self.arguments, other.arguments, strict=False)
        )
        if self._formula is None and is_same:
            self._formula, self._inputs = other._formula, other._inputs

    def get_class_counts(self) -> ClassCounts | None:
        """Return the class counts that determine this measure of a subset or split, or None."""
        is_measure = self.quantity_type.parameters in (("subset",), ("subset", "test"))
        if self.arguments and is_measure and self.quantity_type.is_count_based:
            rows: RowSubset = self.arguments[0]
            return rows.get_class_counts(*self.arguments[1:])
        return None

    def __float__(self) -> float:
        return float(exact.convert_to_decimal(self.value))

    def __repr__(self) -> str:
        value = self.value
        return f"{self.key} = {value if exact.is_rational(value) else float(self)}"


class FormulaCacheEntry:
    """The cached results of quantities that differ only in name, such as entropies of [2, 3].

    The same few formulas recur frequently, so their value and layout are computed once.
    """

    __slots__ = ("carried_values", "is_counted", "layout", "value")

    def __init__(self) -> None:
        self.value: Exact | None = None
        self.carried_values: dict[int, Decimal] = {}
        self.is_counted: bool | None = None
        self.layout: Any = None


@lru_cache(maxsize=20_000)
def _get_cache_entry(quantity_type: QuantityType, structure_key: object) -> FormulaCacheEntry:
    return FormulaCacheEntry()


@lru_cache(maxsize=4096, typed=True)
def _get_name_and_key(quantity_type: QuantityType, *arguments: Argument) -> tuple[Name, str]:
    name = quantity_type.build_name(*arguments)
    return name, str(name)


def _build_structure_key(node: Any) -> object:
    if type(node) is Quantity:
        return node.cache_entry
    if type(node) is Operation:
        return (node.operator, *map(_build_structure_key, node.operands))
    return node.literal if type(node.literal) is int else (type(node.literal), node.literal)


def find_best_indices(scores: Sequence[Any], direction: int) -> list[int]:
    """Return the indices of the largest `scores` if `direction` is 1, or the smallest if -1.

    Scores are compared as floats, and exactly if they are within `TIE_TOLERANCE` of the best.
    """
    if len(scores) == 1:
        return [0]
    if not isinstance(scores[0], Quantity):
        best = max(scores) if direction > 0 else min(scores)
        return [index for index, score in enumerate(scores) if score == best]
    estimates = [direction * estimate_value(score) for score in scores]
    cutoff = max(estimates) - TIE_TOLERANCE * max(1.0, abs(max(estimates)))
    near_ties = [index for index, approximation in enumerate(estimates) if approximation >= cutoff]
    if len(near_ties) == 1:
        return near_ties
    values = {index: compute_exact_value(scores[index]) for index in near_ties}
    best_indices = near_ties[:1]
    for index in near_ties[1:]:
        value, best = values[index], values[best_indices[0]]
        order = 0 if value is best else direction * exact.compare_values(value, best)
        if order >= 0:
            best_indices = [index] if order else [*best_indices, index]
    return best_indices


def estimate_value(score: Quantity) -> float:
    """Return `score` as a float, without building a formula if class counts determine it."""
    class_counts = score.get_class_counts()
    return float(
        score.quantity_type(class_counts.convert_to_floats(), *score.arguments[1:])
        if class_counts
        else score
    )


def compute_exact_value(score: Quantity) -> Exact:
    """Return the exact value of `score`, cached by quantity type and class counts."""
    if (class_counts := score.get_class_counts()) is None:
        return score.value
    return compute_exact_measure(score.quantity_type, class_counts, *score.arguments[1:])


def compute_exact_measure(
    quantity_type: QuantityType, class_counts: ClassCounts, *arguments: Any
) -> Exact:
    """Return the exact value of `quantity_type` for `class_counts` and its other `arguments`."""
    if (quantity_type, "exact") not in class_counts.measures:
        numbers = class_counts.convert_numbers(
            lambda count: Number(Fraction(count) if type(count) is float else count)
        )
        class_counts.measures[quantity_type, "exact"] = evaluate_formula(
            convert_to_formula(quantity_type(numbers, *arguments))
        )
    value: Exact = class_counts.measures[quantity_type, "exact"]
    return value

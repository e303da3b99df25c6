"""The search for the support vectors, by a dual active-set method in exact integer arithmetic.

The active rows lie on the margin. With βᵢ = αᵢyᵢ, they give the system of the solution:

    Σ βⱼ = 0,  and for each active row i,  b + Σ βⱼ (xⱼ · xᵢ) = yᵢ.

A row that violates its constraint enters the set. Its multiplier grows from 0, and each active row
whose multiplier falls to 0 on the way leaves (Goldfarb and Idnani, 1983).
"""

from collections.abc import Sequence
from fractions import Fraction
from heapq import nsmallest
from itertools import repeat
from math import sumprod
from typing import cast

from tracer import limits

type Vector = Sequence[int]
_BATCH_SIZE = 40
"""The number of violating rows that one pass over the table adds to the working set."""


class InseparableError(Exception):
    """No hyperplane separates the classes of the rows at `indices`."""

    def __init__(self, indices: Sequence[int]) -> None:
        super().__init__(indices)
        self.indices = sorted(indices)


def _sum_products(left: Vector, right: Vector) -> int:
    return cast("int", sumprod(left, right))


class ActiveSet:
    """The active rows, with the inverse of their system's matrix as `inverse` / `determinant`."""

    def __init__(self, points: Sequence[Vector], signs: Sequence[int]) -> None:
        self._points, self._signs = points, signs
        self.indices = [0]
        self.inverse = [[-_sum_products(points[0], points[0]), 1], [1, 0]]
        self.determinant = 1

    def solve_system(self) -> list[int]:
        """Return b and the β of each active row, times `determinant`."""
        right_side = [0, *(self._signs[index] for index in self.indices)]
        return [_sum_products(row, right_side) for row in self.inverse]

    def compute_hyperplane(self) -> tuple[list[int], int]:
        """Return w and b, times `determinant`."""
        bias, *coefficients = self.solve_system()
        columns = zip(*(self._points[index] for index in self.indices), strict=True)
        return [_sum_products(column, coefficients) for column in columns], bias

    def compute_slacks(self, indices: Sequence[int]) -> list[int]:
        """Return y(w · x + b) − 1 for the rows at `indices`, times `determinant`."""
        weights, bias = self.compute_hyperplane()
        return [
            self._signs[index] * (_sum_products(weights, self._points[index]) + bias)
            - self.determinant
            for index in indices
        ]

    def add_row(self, index: int) -> None:
        """Make the violating row at `index` active, or raise `InseparableError`."""
        point, sign = self._points[index], self._signs[index]
        while True:
            column = [1, *(_sum_products(self._points[other], point) for other in self.indices)]
            direction = [_sum_products(row, column) for row in self.inverse]
            solution = self.solve_system()
            # This is 0 if `point` lies in the affine hull of the active rows.
            new_determinant = self.determinant * _sum_products(point, point) - _sum_products(
                column, direction
            )
            # The values of the entering multiplier at which an active one falls to 0.
            blocking_steps = [
                (Fraction(solution[position], sign * direction[position]), position)
                for position, other in enumerate(self.indices, 1)
                if self._signs[other] * sign * direction[position] > 0
            ]
            if new_determinant:
                violation = self.determinant - sign * _sum_products(column, solution)
                full_step = Fraction(violation, new_determinant)
                if all(step >= full_step for step, _ in blocking_steps):
                    self._extend_inverse(direction, new_determinant)
                    self.indices.append(index)
                    return
            if not blocking_steps:
                involved = (i for i, step in zip(self.indices, direction[1:], strict=True) if step)
                raise InseparableError([index, *involved])
            self._remove_row(min(blocking_steps)[1])

    def _extend_inverse(self, direction: Vector, new_determinant: int) -> None:
        self.inverse = [
            [
                *(
                    (new_determinant * entry + step * other_step) // self.determinant
                    for entry, other_step in zip(row, direction, strict=True)
                ),
                -step,
            ]
            for row, step in zip(self.inverse, direction, strict=True)
        ]
        self.inverse.append([*(-step for step in direction), self.determinant])
        self.determinant = new_determinant

    def _remove_row(self, position: int) -> None:
        """Remove the active row whose equation is at `position` of the system."""
        pivot_row = self.inverse.pop(position)
        pivot = pivot_row.pop(position)
        for row in self.inverse:
            factor = row.pop(position)
            row[:] = [
                (pivot * entry - factor * pivot_entry) // self.determinant
                for entry, pivot_entry in zip(row, pivot_row, strict=True)
            ]
        self.determinant = pivot
        del self.indices[position - 1]


def find_active_set(points: Sequence[Vector], signs: Sequence[int]) -> tuple[ActiveSet, list[int]]:
    """Return the optimal active set for `points`, and the indices of all rows on the margin.

    `signs` has 1 or −1 for each point, and holds both. Raise `InseparableError` if no hyperplane
    separates them.
    """
    active_set = ActiveSet(points, signs)
    extents = [max(map(abs, column)) for column in zip(*points, strict=True)]
    working_set: list[int] = []
    while True:
        slacks, tolerance = _estimate_slacks(active_set, points, signs, extents)
        shortlist = [index for index, slack in enumerate(slacks) if slack <= tolerance]
        batch = nsmallest(_BATCH_SIZE, shortlist, key=slacks.__getitem__)
        if min(active_set.compute_slacks(batch)) >= 0:
            exact_slacks = list(zip(shortlist, active_set.compute_slacks(shortlist), strict=True))
            batch = [index for index, slack in exact_slacks if slack < 0][:_BATCH_SIZE]
            if not batch:
                return active_set, [index for index, slack in exact_slacks if not slack]
        working_set += batch
        while (worst := min(zip(active_set.compute_slacks(working_set), working_set)))[0] < 0:  # noqa: B905
            limits.report_progress()
            active_set.add_row(worst[1])


def _estimate_slacks(
    active_set: ActiveSet, points: Sequence[Vector], signs: Sequence[int], extents: Vector
) -> tuple[list[float], float]:
    """Return y(w · x + b) − 1 for all `points` as floats, and a bound on their rounding error."""
    numerators, bias_numerator = active_set.compute_hyperplane()
    weights = [numerator / active_set.determinant for numerator in numerators]
    bias = bias_numerator / active_set.determinant
    products = map(sumprod, points, repeat(weights))
    slacks = [sign * (product + bias) - 1 for sign, product in zip(signs, products, strict=True)]
    return slacks, 1e-12 * (1 + abs(bias) + sumprod(map(abs, weights), extents))

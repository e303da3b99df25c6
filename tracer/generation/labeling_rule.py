"""Random rules that assign classes to a variant's rows, biased towards the reference table."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction
from math import gcd, lcm

from tracer.generation.random_source import SeededRandom
from tracer.table.model import Column, Table

Cells = Sequence[str]
LabelingRule = Callable[[Cells], str]
_MAX_STEPS = 200
_MAX_SAMPLE_SIZE = 60
_MAX_ATTEMPTS = 6


def list_possible_values(column: Column) -> Sequence[str]:
    """Return the categories of `column`, or the numbers in its range at its resolution."""
    if not column.is_numeric:
        return column.values
    low, high, step = min(column.numbers), max(column.numbers), _compute_step(column)
    if len(column.codes) == 1:  # One row has no range, and would be repeated unchanged.
        low, high = min(low, Fraction(0)), max(high, step)
    step *= -((low - high) / step // _MAX_STEPS) or 1
    return [_format_number(low + i * step) for i in range((high - low) // step + 1)]


def build_labeling_rule(
    reference_table: Table, depth: int, is_geometric: bool, rng: SeededRandom
) -> LabelingRule:
    if reference_table.target_column is None:
        return lambda cells: ""
    if reference_table.target.is_numeric:
        return _build_trend_rule(reference_table, rng)
    if is_geometric and all(column.is_numeric for column in reference_table.attributes):
        return _build_centroid_rule(reference_table, rng)
    for _ in range(_MAX_ATTEMPTS):
        rule = _build_tree_rule(
            reference_table,
            range(len(reference_table.attributes)),
            [1.0] * len(reference_table.classes),
            depth,
            rng,
        )
        if _is_plausible(rule, reference_table):
            break
    return rule


def _is_plausible(rule: LabelingRule, reference_table: Table) -> bool:
    """Return whether `rule` is correct on two thirds of a sample of `reference_table`."""
    matches = []
    for index in _sample_indices(reference_table.target):
        cells = [
            cell
            for column in reference_table.attributes
            if (cell := column.get_cell(index)) is not None
        ]
        if len(cells) == len(reference_table.attributes):
            matches.append(rule(cells) == reference_table.target.get_cell(index))
    return 3 * sum(matches) >= 2 * len(matches)


def _build_tree_rule(
    reference_table: Table,
    indices: Sequence[int],
    class_weights: list[float],
    depth: int,
    rng: SeededRandom,
) -> LabelingRule:
    """Build a random tree of at most `depth` levels on the attributes at `indices`.

    A leaf's class is drawn by `class_weights`, which each branch multiplies by its class
    frequencies in `reference_table`.
    """
    if not depth or not indices:
        label = rng.choose_weighted_item(
            reference_table.classes, [weight * weight for weight in class_weights]
        )
        return lambda cells: label
    attribute_index = rng.choose_item(indices)
    column = reference_table.attributes[attribute_index]
    get_branch = _build_branch_function(column, rng)
    remaining_indices = (
        indices if column.is_numeric else [index for index in indices if index != attribute_index]
    )
    branches = list(dict.fromkeys(map(get_branch, column.values)))
    deepest_branch = rng.choose_item(branches)
    sample = _sample_indices(column)
    labels = [reference_table.target.codes[index] for index in sample]
    sizes = [labels.count(code) + len(branches) for code in range(len(class_weights))]
    subtrees = {}
    for branch in branches:
        counts = [1] * len(class_weights)
        for index, code in zip(sample, labels, strict=True):
            cell = column.get_cell(index)
            counts[code] += cell is not None and get_branch(cell) == branch
        branch_weights = [
            weight * count / size
            for weight, count, size in zip(class_weights, counts, sizes, strict=True)
        ]
        subtree_depth = depth - 1 if branch == deepest_branch else rng.draw_index(depth)
        subtrees[branch] = _build_tree_rule(
            reference_table, remaining_indices, branch_weights, subtree_depth, rng
        )
    return lambda cells: subtrees[get_branch(cells[attribute_index])](cells)


def _build_branch_function(column: Column, rng: SeededRandom) -> Callable[[str], object]:
    if not column.is_numeric:
        return str
    low, high = min(column.numbers), max(column.numbers)
    threshold = float(low + (high - low) * rng.draw_fraction(0.3, 0.7))
    return lambda cell: float(cell) <= threshold


def _build_centroid_rule(reference_table: Table, rng: SeededRandom) -> LabelingRule:
    """Build a nearest-centroid rule for `reference_table`, with linearly separable classes."""
    ranges = [
        max(column.numbers) - min(column.numbers) or 1 for column in reference_table.attributes
    ]
    centroids = {
        label: [
            _compute_mean(column, reference_table.target, label)
            + extent * rng.draw_fraction(-0.2, 0.2)
            for column, extent in zip(reference_table.attributes, ranges, strict=True)
        ]
        for label in reference_table.classes
    }

    def compute_distance(cells: Cells, label: str) -> Fraction:
        return sum(
            (
                ((Fraction(x) - centroid) / extent) ** 2
                for x, centroid, extent in zip(cells, centroids[label], ranges, strict=True)
            ),
            Fraction(),
        )

    return lambda cells: min(centroids, key=lambda label: compute_distance(cells, label))


def _build_trend_rule(reference_table: Table, rng: SeededRandom) -> LabelingRule:
    """Build a rule for a numeric target: its mean, plus each attribute's effect, plus noise.

    The effects are estimated from `reference_table` and perturbed with `rng`.
    """
    target = reference_table.target
    target_mean, extent, step = (
        _compute_mean(target),
        max(target.numbers) - min(target.numbers),
        _compute_step(target),
    )
    effects = [_build_effect(reference_table, column, rng) for column in reference_table.attributes]

    def predict_value(cells: Cells) -> str:
        y = target_mean + extent * rng.draw_fraction(-0.1, 0.1)
        y += sum(effect(cell) for effect, cell in zip(effects, cells, strict=True))
        y = round(y / step) * step
        return _format_number(max(y, step) if min(target.numbers) > 0 else y)

    return predict_value


def _build_effect(
    reference_table: Table, column: Column, rng: SeededRandom
) -> Callable[[str], Fraction]:
    target, target_mean = reference_table.target, _compute_mean(reference_table.target)
    if not column.is_numeric:
        extent = max(target.numbers) - min(target.numbers)
        offsets = {
            value: (_compute_mean(target, column, value) - target_mean)
            + extent * rng.draw_fraction(-0.15, 0.15)
            for value in column.values
        }
        return offsets.__getitem__
    column_mean = _compute_mean(column)
    pairs = [
        (column.numbers[x] - column_mean, target.numbers[y] - target_mean)
        for x, y in ((column.codes[i], target.codes[i]) for i in _sample_indices(column))
        if x >= 0
    ]
    slope = sum((x * y for x, y in pairs), Fraction()) / (sum(x * x for x, _ in pairs) or 1)
    slope *= rng.draw_fraction(0.6, 1.3) / sum(
        attribute.is_numeric for attribute in reference_table.attributes
    )
    return lambda cell: slope * (Fraction(cell) - column_mean)


def _compute_mean(column: Column, filter_column: Column | None = None, value: str = "") -> Fraction:
    numbers = [
        column.numbers[column.codes[index]]
        for index in _sample_indices(column)
        if column.codes[index] >= 0
        and (filter_column is None or filter_column.get_cell(index) == value)
    ] or [min(column.numbers), max(column.numbers)]
    return sum(numbers, Fraction()) / len(numbers)


def _sample_indices(column: Column) -> range:
    """Return at most `_MAX_SAMPLE_SIZE` evenly spaced row indices of `column`."""
    return range(0, len(column.codes), len(column.codes) // _MAX_SAMPLE_SIZE + 1)


def _compute_step(column: Column) -> Fraction:
    """Return the greatest common divisor of the numbers in `column`."""
    scale = lcm(*(number.denominator for number in column.numbers))
    return Fraction(gcd(*(int(number * scale) for number in column.numbers)) or 1, scale)


def _format_number(number: Fraction) -> str:
    return f"{Decimal(number.numerator) / number.denominator:f}"

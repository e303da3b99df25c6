"""The splits and split scores that a submission implies without stating them."""

from collections.abc import Hashable, Iterator, Sequence

from tracer.formula.names import Name
from tracer.formula.quantities import Quantity
from tracer.marking.equivalence import compute_region, get_subset
from tracer.marking.results import Line
from tracer.marking.runs import Run
from tracer.table.conditions import Condition, Subset


def find_implied_splits(run: Run, lines: Sequence[Line]) -> set[Name]:
    """Return the unstated splits on the path to each correct rule or node in `lines`."""
    paths = [
        run.rules_by_premise[line.step].premise.conditions
        for line in lines
        if line.is_credited and line.step in run.rules_by_premise
    ]
    choices = [(get_subset(choice.name), choice.name) for choice in run.choices if choice.is_in_key]
    splits = {subset for subset, _ in choices if subset}
    leaves = {compute_region(path) for path in paths}
    stated = {line.step for line in lines}
    for line in lines:
        # The entropy of a subset is computed before the choice, so it implies no split.
        is_at_node = line.name and (line.quantity is None or len(line.name.arguments) > 1)
        if (
            line.is_credited
            and line.name
            and is_at_node
            and (node := get_subset(line.name)) in splits
        ):
            paths.append(node.conditions if node else ())
    ancestors = {path[:length] for path in paths for length in range(len(path))}
    # A rule that merges two tests of one attribute no longer starts with its node's path.
    merged = [path for path in paths if any(condition.relation != "=" for condition in path)]
    # A subtree's error rests on each pruning decision below its root, which no rule may show.
    scored_subtrees = [
        root.conditions
        for line in lines
        if line.is_credited
        and line.name
        and line.name.symbol == "SubtreeError"
        and (root := get_subset(line.name)) is not None
    ]

    def is_pruning_implied(path: tuple[Condition, ...]) -> bool:
        return compute_region(path) in leaves or any(
            path[:length] in scored_subtrees for length in range(len(path))
        )

    return {
        name
        for subset, name in choices
        if subset
        and name not in stated
        and (
            subset.conditions in ancestors
            or any(_is_below(path, subset) for path in merged)
            or (name.symbol == "Prune" and is_pruning_implied(subset.conditions))
        )
    }


def _is_below(path: tuple[Condition, ...], node: Subset) -> bool:
    return (
        compute_region((*path, *node.conditions))
        == compute_region(path)
        != compute_region(node.conditions)
    )


def find_implied_scores(run: Run, credited: set[Hashable]) -> Iterator[Name | Quantity]:
    """Yield the scores of attributes and of binary splits that the `credited` steps imply.

    Gini(S, A) is the Gini of A's best split, and it depends on every split of A.
    """
    for quantity in run.log.quantities.values():
        inputs = quantity.inputs if quantity.name.symbol == "AverageGain" else ()
        if len(inputs) == 1 and inputs[0].name in credited:  # The average of one gain is that gain.
            yield quantity.name
    for arguments, scores in run.get_cached(_group_binary_splits).items():
        for score in scores:
            best = run.find_logged(Name(score.name.symbol, arguments))
            if best and best.value == score.value and score.name in credited:
                yield best.name
        yield from (score for score in scores if Name(score.name.symbol, arguments) in credited)


def _group_binary_splits(run: Run) -> dict[tuple[Subset, str], list[Quantity]]:
    """Return the scores of the binary splits in `run`, by node and attribute."""
    groups: dict[tuple[Subset, str], list[Quantity]] = {}
    for quantity in run.log.quantities.values():
        match quantity.name.arguments:
            case (Subset() as node, Condition() as test):
                groups.setdefault((node, test.attribute), []).append(quantity)
    return groups

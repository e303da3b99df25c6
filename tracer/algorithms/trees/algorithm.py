"""Assembly of an `Algorithm` from a strategy, the builder, pruning and prediction."""

from collections.abc import Callable

from msgspec import structs

from tracer.algorithms.base import Algorithm, Difficulty, Prediction
from tracer.algorithms.trees import pruning_errors
from tracer.algorithms.trees.builder import build_tree
from tracer.algorithms.trees.events import EVENT_TYPES, TreeBuilt
from tracer.algorithms.trees.options import TreeOptions
from tracer.algorithms.trees.prediction import TreeModel, predict_class, predict_fast
from tracer.algorithms.trees.strategy import Node, TreeStrategy
from tracer.algorithms.trees.tree import extract_rules, measure_depth
from tracer.event_log.events import Conclusion, Event
from tracer.event_log.recorder import Recorder
from tracer.formula.quantities import QuantityType
from tracer.table.model import Instance, Table
from tracer.table.options import TableRequirements
lazy from tracer.algorithms.trees.binary_splits import has_unscored_tie
lazy from tracer.algorithms.trees.levelwise.builder import build_level
lazy from tracer.algorithms.trees.levelwise.splitter import LevelSplitter
lazy from tracer.algorithms.trees.pruning import prune_tree


def learn_tree(root: Node, recorder: Recorder) -> TreeModel:
    """Return the tree model of `root`, pruned if requested, and record the tree and its rules."""
    strategy = root.policy
    # If no steps are recorded, a large table is built level by level, which gives the same tree.
    if recorder.is_quiet and strategy.arrays.can_build_by_levels:
        (tree,) = build_level([root], LevelSplitter(strategy, recorder))
    else:
        tree = build_tree(root, list(root.table.attributes_by_name), strategy, recorder)
    model = TreeModel(strategy.postprocess_tree(tree, recorder), strategy)
    if strategy.options.prune != "none":
        model.tree = prune_tree(model, root, recorder)
    recorder.record_event(TreeBuilt(model.tree))
    recorder.record_events(
        Conclusion(None, rule) for rule in extract_rules(model.tree, root.table.target.name)
    )
    return model


def define_tree_algorithm[OptionsT: TreeOptions](
    name: str,
    strategy_type: Callable[[Table, OptionsT], TreeStrategy],
    options_type: type[OptionsT],
    quantity_types: tuple[QuantityType, ...],
    event_types: tuple[type[Event], ...] = (),
    *,
    title: str,
    view: str = "trees.scores",
    requirements: TableRequirements | None = None,
    prediction_types: tuple[QuantityType, ...] = (),
    predict: Callable[[TreeModel, Instance, Recorder], Prediction] = predict_class,
) -> Algorithm[TreeModel, OptionsT]:
    """Return the algorithm `name`, which builds a tree with `strategy_type`.

    `quantity_types` and `event_types` are those that it logs beyond what every tree logs,
    and `prediction_types` are the quantities that `predict` logs.
    """

    def create_root(table: Table, options: OptionsT) -> Node:
        strategy = strategy_type(table, options)
        return strategy.rows_type.from_table(table, strategy)

    return Algorithm(
        name=name,
        title=title,
        view=view,
        options=options_type,
        requirements=structs.replace(requirements or TableRequirements(), accepts_counts=True),
        get_root_subset=create_root,
        learn=lambda table, options, recorder: learn_tree(create_root(table, options), recorder),
        predict=predict,
        predict_fast=predict_fast if predict is predict_class else None,
        events=(*EVENT_TYPES, *event_types),
        quantity_types=(*quantity_types, *pruning_errors.QUANTITY_TYPES, *prediction_types),
        measure_difficulty=lambda model, options: Difficulty(measure_depth(model.tree)),
        has_unscored_tie=lambda log: has_unscored_tie(log),  # The lambda keeps the import lazy.
    )

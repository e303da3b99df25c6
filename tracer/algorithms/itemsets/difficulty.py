"""Whether the itemsets of a generated exercise suit a calculation by hand."""

from collections import Counter
from math import comb

from tracer.algorithms.base import Difficulty
from tracer.algorithms.itemsets.model import ItemsetModel
from tracer.algorithms.itemsets.rules import find_maximal_and_closed
from tracer.algorithms.itemsets.thresholds import ItemsetOptions

_MAX_ITEMSETS, _MAX_TRIED_RULES = 16, 28


def measure_difficulty(model: ItemsetModel, options: ItemsetOptions) -> Difficulty:
    """Require a frequent triple, an infrequent pair of frequent items, and a short solution.

    No transaction may repeat often, and no item be in all. Some rules must pass, and some fail.
    The rows of an ordinary table, whose values exclude each other, need only a frequent pair.
    """
    sizes = list(map(len, model.frequent))
    required_size = 2 if _has_one_value_per_attribute(model) else 3
    is_suitable = required_size in sizes and sizes.count(2) < comb(sizes.count(1), 2)
    is_suitable &= 3 * max(Counter(model.transactions).values()) <= max(len(model.transactions), 6)
    is_suitable &= max(model.item_counts.values()) < len(model.transactions)
    if model.thresholds.confidence:
        maximal, _ = find_maximal_and_closed(model.frequent)
        sources = maximal if options.rules_from == "maximal" else model.frequent
        tried_count = sum(2 ** len(itemset) - 2 for itemset in sources)
        is_suitable &= 0 < len(model.rules) < tried_count <= _MAX_TRIED_RULES
    return Difficulty(suits_hand_calculation=is_suitable and len(sizes) <= _MAX_ITEMSETS)


def _has_one_value_per_attribute(model: ItemsetModel) -> bool:
    attributes = {item.partition("=")[0] for item in model.items}
    return len(attributes) < len(model.items) and all(
        len(transaction) == len(attributes) for transaction in model.transactions
    )

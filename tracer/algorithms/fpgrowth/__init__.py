"""FP-growth: compress the transactions into a prefix tree, and mine it without candidates."""

from tracer.algorithms.base import Algorithm
from tracer.algorithms.fpgrowth.algorithm import FpGrowthOptions, run_fpgrowth
from tracer.algorithms.fpgrowth.events import SuffixMined, TreeBuilt
from tracer.algorithms.itemsets.difficulty import measure_difficulty
from tracer.algorithms.itemsets.model import QUANTITY_TYPES
from tracer.algorithms.itemsets.rules import FrequentCounted
from tracer.table.options import TableRequirements

ALGORITHM = Algorithm(
    name="fpgrowth",
    title="fpgrowth.title",
    learn=run_fpgrowth,
    predict=None,
    options=FpGrowthOptions,
    requirements=TableRequirements(has_target=False, transactions=True),
    events=(TreeBuilt, SuffixMined, FrequentCounted),
    quantity_types=QUANTITY_TYPES,
    view="fpgrowth",
    measure_difficulty=measure_difficulty,
)

"""The registry of marking rules. A plugin is imported when it is first used."""

from collections.abc import Callable

from tracer.evaluation import EVALUATION_PREFIX
from tracer.marking.rules import MarkingRules
lazy from tracer.marking.plugins.backprop import RULES as BACKPROP
lazy from tracer.marking.plugins.bayes import RULES as BAYES
lazy from tracer.marking.plugins.binning import RULES as BINNING
lazy from tracer.marking.plugins.confusion import RULES as CONFUSION
lazy from tracer.marking.plugins.evaluation import RULES as EVALUATION
lazy from tracer.marking.plugins.hierarchical import RULES as HIERARCHICAL
lazy from tracer.marking.plugins.ila import RULES as ILA
lazy from tracer.marking.plugins.itemsets import RULES as ITEMSETS
lazy from tracer.marking.plugins.kmeans import RULES as KMEANS
lazy from tracer.marking.plugins.knn import RULES as KNN
lazy from tracer.marking.plugins.normalize import RULES as NORMALIZE
lazy from tracer.marking.plugins.perceptron import RULES as PERCEPTRON
lazy from tracer.marking.plugins.regression import RULES as REGRESSION
lazy from tracer.marking.plugins.roc import RULES as ROC
lazy from tracer.marking.plugins.rough import RULES as ROUGH
lazy from tracer.marking.plugins.svm import RULES as SVM
lazy from tracer.marking.plugins.trees import RULES as TREES

_LOADERS: dict[str, Callable[[], MarkingRules]] = {
    "backprop": lambda: BACKPROP,
    "bayes": lambda: BAYES,
    "c45": lambda: TREES,
    "cart": lambda: TREES,
    "confusion": lambda: CONFUSION,
    "id3": lambda: TREES,
    "ila": lambda: ILA,
    "j48": lambda: TREES,
    "knn": lambda: KNN,
    "perceptron": lambda: PERCEPTRON,
    "quinlan": lambda: TREES,
    "regression-tree": lambda: TREES,
    "regression": lambda: REGRESSION,
    "rough": lambda: ROUGH,
    "svm": lambda: SVM,
    "roc": lambda: ROC,
    "kmeans": lambda: KMEANS,
    "hierarchical": lambda: HIERARCHICAL,
    "normalize": lambda: NORMALIZE,
    "bin": lambda: BINNING,
    "apriori": lambda: ITEMSETS,
    "fpgrowth": lambda: ITEMSETS,
}


def load_marking_rules(name: str) -> MarkingRules:
    """Return the rules of the algorithm or evaluation whose `Algorithm.name` is `name`."""
    return EVALUATION if name.startswith(EVALUATION_PREFIX) else _LOADERS[name]()

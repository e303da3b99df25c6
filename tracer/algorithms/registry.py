"""The registry of algorithms. An algorithm's module is imported when it is first used."""

from collections.abc import Callable
from typing import Any

from tracer.algorithms.base import Algorithm
from tracer.errors import build_unknown_name_error
lazy from tracer.algorithms.apriori import ALGORITHM as APRIORI
lazy from tracer.algorithms.backprop import ALGORITHM as BACKPROP
lazy from tracer.algorithms.bayes import ALGORITHM as BAYES
lazy from tracer.algorithms.binning import ALGORITHM as BINNING
lazy from tracer.algorithms.c45 import ALGORITHM as C45
lazy from tracer.algorithms.cart import ALGORITHM as CART
lazy from tracer.algorithms.confusion import ALGORITHM as CONFUSION
lazy from tracer.algorithms.fpgrowth import ALGORITHM as FPGROWTH
lazy from tracer.algorithms.hierarchical import ALGORITHM as HIERARCHICAL
lazy from tracer.algorithms.id3 import ALGORITHM as ID3
lazy from tracer.algorithms.ila import ALGORITHM as ILA
lazy from tracer.algorithms.j48 import ALGORITHM as J48
lazy from tracer.algorithms.kmeans import ALGORITHM as KMEANS
lazy from tracer.algorithms.knn import ALGORITHM as KNN
lazy from tracer.algorithms.normalize import ALGORITHM as NORMALIZE
lazy from tracer.algorithms.perceptron import ALGORITHM as PERCEPTRON
lazy from tracer.algorithms.quinlan import ALGORITHM as QUINLAN
lazy from tracer.algorithms.regression import ALGORITHM as REGRESSION
lazy from tracer.algorithms.regression_tree import ALGORITHM as REGRESSION_TREE
lazy from tracer.algorithms.roc import ALGORITHM as ROC
lazy from tracer.algorithms.rough import ALGORITHM as ROUGH
lazy from tracer.algorithms.svm import ALGORITHM as SVM

_LOADERS: dict[str, Callable[[], Algorithm[Any, Any]]] = {
    "backprop": lambda: BACKPROP,
    "bayes": lambda: BAYES,
    "c45": lambda: C45,
    "cart": lambda: CART,
    "confusion": lambda: CONFUSION,
    "id3": lambda: ID3,
    "ila": lambda: ILA,
    "j48": lambda: J48,
    "knn": lambda: KNN,
    "perceptron": lambda: PERCEPTRON,
    "quinlan": lambda: QUINLAN,
    "regression-tree": lambda: REGRESSION_TREE,
    "regression": lambda: REGRESSION,
    "rough": lambda: ROUGH,
    "svm": lambda: SVM,
    "roc": lambda: ROC,
    "kmeans": lambda: KMEANS,
    "hierarchical": lambda: HIERARCHICAL,
    "normalize": lambda: NORMALIZE,
    "bin": lambda: BINNING,
    "apriori": lambda: APRIORI,
    "fpgrowth": lambda: FPGROWTH,
}
ALGORITHM_NAMES = tuple(_LOADERS)
"""The names that commands, logs and generated sets use."""


def load_algorithm(name: str) -> Algorithm:
    """Return the algorithm called `name`, in any letter case."""
    loader = _LOADERS.get(name.strip().lower())
    if loader is None:
        raise build_unknown_name_error("errors.no_algorithm", name, ALGORITHM_NAMES)
    return loader()

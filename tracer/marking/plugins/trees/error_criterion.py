"""The notation of trees, with the names that papers give to classification error."""

from tracer.algorithms.cart import class_error, error_gain, split_error
from tracer.marking.plugins.trees.notation import TreeNotation
from tracer.marking.runs import Run

_ERROR_ALIASES = {
    class_error.id: ("MajorityError",),
    split_error.id: ("MajorityError", "Remainder"),
    error_gain.id: ("Gain",),
}


class CriterionNotation(TreeNotation):
    """Under `--criterion error`, a gain is the fall in error, and not in the Gini index."""

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        if run.log.header.options.get("criterion") == "error":
            self.measure_aliases = self.measure_aliases | _ERROR_ALIASES | {"gini_gain": ()}
            self._test_types.append(error_gain)
            types = (*self._subset_types, *self._test_types)
            self.main_measures = {e for t in types for e in self.list_measures(t.symbol, t)}

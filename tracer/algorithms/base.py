"""The declaration of an algorithm, and the functions that run any algorithm."""

import math
from collections.abc import Callable, Sequence
from typing import Any, cast

import msgspec

from tracer.event_log.events import FORMAT, VERSION, Conclusion, Event, Header, Log
from tracer.event_log.recorder import ChoiceOverride, Recorder, TraceRecorder
from tracer.formula.names import Label, Name
from tracer.formula.quantities import Quantity, QuantityType
from tracer.options import Options
from tracer.table.model import Instance, Table
from tracer.table.options import TableRequirements
from tracer.table.row_subset import RowSubset

type Prediction = str | Quantity | None
"""A class, a quantity for regression, or None if the model assigns no class."""


class Difficulty(msgspec.Struct, frozen=True):
    """The size of a solution, in the measures that apply to its algorithm."""

    tree_depth: int | None = None
    epoch_count: int | None = None
    requested_epoch_count: int | None = None
    suits_hand_calculation: bool = True
    """False if the figures are awkward, or the answer is trivial or not unique."""
    has_awkward_numbers: bool = False
    """Whether a statistic that every later line uses is a repeating decimal."""
    is_trivial: bool = False
    """Whether the answer follows without the method's working."""


class Algorithm[ModelT = Any, OptionsT: Options = Options](
    msgspec.Struct, frozen=True, kw_only=True
):
    """An algorithm's functions, options, table requirements and log contents.

    mypy checks that the functions agree on the model and options types. A bare `Algorithm`
    annotates one that is selected by name at run time, whose types are unknown.
    """

    name: str
    title: str
    """The catalogue key of its solutions' title."""
    learn: Callable[[Table, OptionsT, Recorder], ModelT]
    predict: Callable[[ModelT, Instance, Recorder], Prediction] | None
    predict_fast: Callable[[ModelT, Instance], str | None] | None = None
    """Classifies in floating point. It returns None on a near tie, which `predict` then decides."""
    options: type[OptionsT] = Options  # type: ignore[assignment]
    requirements: TableRequirements = TableRequirements()
    get_root_subset: Callable[[Table, OptionsT], RowSubset] = lambda table, options: (
        RowSubset.from_table(table)
    )
    """Returns all rows of a table as the set S, from which a subset such as S[A=v] is selected."""
    events: tuple[type[Event], ...]
    quantity_types: tuple[QuantityType, ...]
    view: str
    """The module in rendering/views that renders its events."""
    template: str | None = None
    """The path of its solution template, if that is not solutions/NAME.md.j2."""
    measure_difficulty: Callable[[ModelT, OptionsT], Difficulty] = lambda *_: Difficulty()
    """Returns the measures that constrain generated exercises."""
    hand_row_counts: range | None = None
    """The sizes of a generated table if `--rows` has its default, where that suits it badly."""
    needs_contradiction: bool = False
    """Whether a generated exercise for it alone has two rows that differ only in their class."""
    label_noise: float = 0
    """The probability that a row of a generated exercise gets a random class."""
    has_unscored_tie: Callable[[Log], bool] = lambda log: False
    """Returns whether a log holds a tie that is not recorded as a choice."""


def build_class_name(instance: Instance) -> Name:
    """Return the name of the predicted class of `instance`, such as Class(X1)."""
    return Name("Class", (Label(instance.label),))


def find_unambiguous_best(
    classes: Sequence[str], scores: Sequence[float], tolerance: float
) -> str | None:
    """Return the class with the largest of `scores`, or None for a tie within `tolerance`."""
    *_, second, best = sorted([-math.inf, *scores])
    return classes[scores.index(best)] if best - second > tolerance * (1 + abs(best)) else None


def predict_without_trace[ModelT, OptionsT: Options](
    algorithm: Algorithm[ModelT, OptionsT], model: ModelT, instance: Instance, recorder: Recorder
) -> Prediction:
    """Return the prediction of `model` for `instance`, by `algorithm.predict_fast` if possible.

    If there is no such function or it returns None, `algorithm.predict` decides.
    """
    assert algorithm.predict
    label = algorithm.predict_fast(model, instance) if algorithm.predict_fast else None
    return algorithm.predict(model, instance, recorder) if label is None else label


def run_algorithm[ModelT, OptionsT: Options](
    algorithm: Algorithm[ModelT, OptionsT],
    table: Table,
    options: OptionsT,
    has_working: bool = True,
    choice_override: ChoiceOverride | None = None,
) -> tuple[ModelT, Log]:
    """Train `algorithm` on `table`, predict the table's instances, and return the model and log.

    The log holds only results unless `has_working` is true. `choice_override` imposes choices.
    """
    recorder = TraceRecorder(choice_override) if has_working else Recorder(choice_override)
    model = algorithm.learn(table, options, recorder)
    for instance in table.objects if algorithm.predict else ():
        assert algorithm.predict
        prediction = (
            algorithm.predict(model, instance, recorder)
            if has_working or choice_override
            else predict_without_trace(algorithm, model, instance, recorder)
        )
        if not table.target.is_numeric:
            recorder.record_event(
                Conclusion(build_class_name(instance), cast("str | None", prediction))
            )
    logged_table = table if has_working else table.strip_rows()
    logged_options = msgspec.json.decode(msgspec.json.encode(options, enc_hook=str))
    for name in options.omitted_defaults:
        if getattr(options, name) == getattr(type(options)(), name):
            del logged_options[name]
    return model, Log(
        Header(FORMAT, VERSION, algorithm.name, logged_options, has_working, logged_table),
        recorder.events,
    )

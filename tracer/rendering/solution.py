"""Rendering of an event log as a Document, through its algorithm's view and template."""

from collections.abc import Callable

from tracer import limits, messages
from tracer.document.blocks import Document
from tracer.evaluation.lookup import find_algorithm
from tracer.event_log.events import Log
from tracer.rendering import templating
from tracer.rendering.context import RenderContext
from tracer.rendering.options import RenderOptions
from tracer.rendering.problem import Problem
lazy from tracer.rendering.views import (
    backprop,
    bayes,
    confusion,
    evaluation,
    ila,
    knn,
    perceptron,
)
lazy from tracer.rendering.views.binning import View as BinningView
lazy from tracer.rendering.views.exam.bayes import View as BayesExamView
lazy from tracer.rendering.views.exam.ila import View as IlaExamView
lazy from tracer.rendering.views.exam.knn import View as KnnExamView
lazy from tracer.rendering.views.exam.measures import ConfusionView as ConfusionExamView
lazy from tracer.rendering.views.exam.measures import EvaluationView as EvaluationExamView
lazy from tracer.rendering.views.exam.perceptron import View as PerceptronExamView
lazy from tracer.rendering.views.exam.regression import View as RegressionExamView
lazy from tracer.rendering.views.exam.trees import View as TreeExamView
lazy from tracer.rendering.views.hierarchical import View as HierarchicalView
lazy from tracer.rendering.views.itemsets.apriori import View as AprioriView
lazy from tracer.rendering.views.itemsets.fpgrowth import View as FpGrowthView
lazy from tracer.rendering.views.kmeans import View as KMeansView
lazy from tracer.rendering.views.normalize import View as NormalizeView
lazy from tracer.rendering.views.regression.view import View as RegressionView
lazy from tracer.rendering.views.roc import View as RocView
lazy from tracer.rendering.views.rough.view import View as RoughSetView
lazy from tracer.rendering.views.svm import View as SvmView
lazy from tracer.rendering.views.trees.scores import View as TreeScoresView
lazy from tracer.rendering.views.trees.view import View as TreeView

ViewLoader = Callable[[], Callable[[RenderContext], object]]

# Keyed by `Algorithm.view`. A lambda defers the import of its view until the first use.
_VIEW_LOADERS: dict[str, ViewLoader] = {
    "backprop": lambda: backprop.View,
    "bayes": lambda: bayes.View,
    "confusion": lambda: confusion.View,
    "evaluation": lambda: evaluation.View,
    "ila": lambda: ila.View,
    "knn": lambda: knn.View,
    "perceptron": lambda: perceptron.View,
    "regression": lambda: RegressionView,
    "rough": lambda: RoughSetView,
    "trees": lambda: TreeView,
    "trees.scores": lambda: TreeScoresView,
    "svm": lambda: SvmView,
    "roc": lambda: RocView,
    "kmeans": lambda: KMeansView,
    "hierarchical": lambda: HierarchicalView,
    "normalize": lambda: NormalizeView,
    "binning": lambda: BinningView,
    "apriori": lambda: AprioriView,
    "fpgrowth": lambda: FpGrowthView,
}
# The views of `--detail exam`. The template of the key `trees.scores` is exam/trees.md.j2.
_EXAM_VIEW_LOADERS: dict[str, ViewLoader] = {
    "backprop": lambda: backprop.View,
    "bayes": lambda: BayesExamView,
    "confusion": lambda: ConfusionExamView,
    "evaluation": lambda: EvaluationExamView,
    "ila": lambda: IlaExamView,
    "knn": lambda: KnnExamView,
    "perceptron": lambda: PerceptronExamView,
    "regression": lambda: RegressionExamView,
    "rough": lambda: RoughSetView,
    "roc": lambda: RocView,
    "kmeans": lambda: KMeansView,
    "hierarchical": lambda: HierarchicalView,
    "normalize": lambda: NormalizeView,
    "binning": lambda: BinningView,
    "svm": lambda: SvmView,
    "trees": lambda: TreeExamView,
    "trees.scores": lambda: TreeExamView,
    "apriori": lambda: AprioriView,
    "fpgrowth": lambda: FpGrowthView,
}


def select_title_key(log: Log) -> str:
    """Return the catalogue key of the title of `log`, or its variant for a numeric target."""
    key, target = find_algorithm(log.header.algorithm).title, log.header.table.target_column
    return (target and target.is_numeric and messages.find_variant_key(key, "numeric")) or key


def render_solution(log: Log, render_options: RenderOptions) -> Document:
    if render_options.detail == "full":
        limits.require_renderable(len(log.events))
    algorithm = find_algorithm(log.header.algorithm)
    context = RenderContext(log, render_options)
    if render_options.is_exam and algorithm.view in _EXAM_VIEW_LOADERS:
        load_view = _EXAM_VIEW_LOADERS[algorithm.view]
        template = f"exam/{algorithm.view.partition('.')[0]}.md.j2"
    else:
        load_view = _VIEW_LOADERS[algorithm.view]
        template = algorithm.template or f"solutions/{algorithm.name}.md.j2"
    view = load_view()(context)
    content = templating.render_template(
        template,
        context.data_table,
        t=context.translate,
        context=context,
        problem=Problem(context),
        view=view,
    )
    return Document(
        context.translate.format_plain(select_title_key(log)),
        render_options.lang,
        content,
        templates=render_options.template,
    )

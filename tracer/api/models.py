"""A solution's tree and rules as Python objects."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from tracer import files
from tracer.algorithms.trees.tree import DecisionNode, Tree
from tracer.api.output import Renderable
from tracer.document.blocks import Document
from tracer.event_log.events import Log
from tracer.formula.names import Premise
from tracer.rendering.context import RenderContext
from tracer.rendering.options import RenderOptions
from tracer.rendering.views.trees.pictures import draw_tree
from tracer.table.conditions import Condition, Subset
from tracer.table.row_subset import Amount


class DecisionRule(NamedTuple):
    """The rule `name`: if all `conditions` hold, the column `target` has the value `label`."""

    name: str
    conditions: tuple[Condition, ...]
    target: str
    label: Any

    def __repr__(self) -> str:
        return f"{self.name}: IF {Premise(self.conditions)} THEN {self.target}={self.label}"


class DecisionTree(Renderable):
    """A node of a tree, with its subtrees. It prints as text, and a notebook draws it."""

    def __init__(
        self,
        node: Tree,
        log: Log,
        render_options: RenderOptions,
        restore_label: Callable[[str], Any],
        inputs: Sequence[files.Path],
    ) -> None:
        self._node, self._log, self._render_options = node, log, render_options
        self._restore_label, self.inputs = restore_label, inputs

    @property
    def attribute(self) -> str | None:
        """The attribute that the node tests, or None at a leaf."""
        return self._node.attribute if isinstance(self._node, DecisionNode) else None

    @property
    def label(self) -> Any:
        """The class that the node predicts, or the mean in a regression tree."""
        return self._restore_label(self._node.label)

    @property
    def counts(self) -> dict[Any, Amount]:
        """The number of training rows of each class. It is empty in a regression tree."""
        table = self._log.header.table
        if table.target.is_numeric:
            return {}
        return dict(zip(map(self._restore_label, table.classes), self._node.counts, strict=True))

    @property
    def branches(self) -> dict[str, DecisionTree]:
        """The subtree of each branch, keyed by its condition, such as `Wind=Weak`."""
        branches = self._node.branches if isinstance(self._node, DecisionNode) else ()
        return {
            str(condition): DecisionTree(
                child, self._log, self._render_options, self._restore_label, self.inputs
            )
            for condition, child in branches
        }

    def document(self, **display: Any) -> Document:
        context = RenderContext(self._log, self._render_options.apply_overrides(display))
        title = context.translate.format_plain("trees.finished")
        figure = draw_tree(context, self._node, Subset())
        return Document(
            title, context.render_options.lang, (figure,), templates=context.render_options.template
        )

    def __repr__(self) -> str:
        return str(self)

"""The student's drawn tree as rules, one for each leaf."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, takewhile

from msgspec import structs

from tracer.errors import TracerError
from tracer.formula.names import Name, Rule
from tracer.marking.claims import AnswerClaim, Prose, RuleClaim, Unread
from tracer.marking.equivalence import get_canonical_key
from tracer.marking.matching.decisions import get_polarity, group_cues
from tracer.marking.matching.notation import Notation
from tracer.marking.matching.premises import find_known_premise
from tracer.marking.matching.resolved import build_resolved_block
from tracer.marking.matching.rule_reader import is_stated_rule, separate_rules
from tracer.marking.plugins.trees.branch_cells import simplify_branch_cells
from tracer.marking.plugins.trees.choice_cells import move_choice_cells, move_row_markers
from tracer.marking.plugins.trees.diagram_sources import parse_source
from tracer.marking.plugins.trees.diagrams import (
    measure_indentation,
    parse_indented,
    split_segments,
)
from tracer.marking.plugins.trees.drawn_labels import Drawing, LabelReader
from tracer.marking.plugins.trees.layers import MAX_LABEL_COUNT, Label, LayerParser, split_layer
from tracer.marking.plugins.trees.leaves import is_pruned
from tracer.readers.blocks import Block
from tracer.table.conditions import Condition, Subset

_MAX_LINE_LENGTH = 200
_BOX = re.compile(r"^\s*(?:[│├└┣┗╰|]|[+`\\]-)")
_STROKE = re.compile(r"(?:^|\s)[/\\╱╲┌┴↙]")
_CLASS_COUNT = re.compile(r"\b\d+ ?[^\W\d]+|\b\d+(?:, ?\d+)+")
_CALL = re.compile(r"\s*\w+\(")
_SOURCE_START = re.compile(
    r"\s*(?:(?:flowchart|graph) [A-Z]{2}\b|digraph\b|\\begin\{(?:forest|tikzpicture)\})"
)

Found = tuple[list[Block], Drawing]
"""The lines of a drawing, and what they show."""


def rewrite_drawings(notation: Notation, blocks: Sequence[Block]) -> list[Block]:
    """Return `blocks` with each drawn tree replaced by its rules."""
    blocks = list(simplify_branch_cells(notation.finder, blocks))
    blocks = list(move_choice_cells(notation.finder, blocks))
    blocks = list(separate_rules(notation, move_row_markers(notation.finder, blocks)))
    finder, index = _DrawingFinder(notation, blocks), 0
    rewritten: list[Block] = []
    unpruned: tuple[int, Block] | None = None
    """The position and first line of the last tree, if it may be the tree before pruning."""
    while index < len(blocks):
        if not (found := finder.find_drawing(index)):
            if unpruned and _continues_solution(notation, blocks[index].text):
                unpruned = None
            rewritten.append(blocks[index])
            index += 1
            continue
        lines, drawing = found
        known = [
            (number, rule)
            for number, rule in drawing.leaves
            if find_known_premise(notation.run, rule.premise.conditions)
        ]
        leaves = drawing.leaves if drawing.is_complete else known
        if is_pruned(notation.run):
            leaves = leaves if drawing.is_complete and leaves == known else []
            unpruned = (len(rewritten), lines[0]) if drawing.is_complete and not leaves else None
        if drawing.is_unreadable:
            rewritten.append(_build_unread_block(lines[0]))
        else:
            replacement = _replace_lines(notation, lines, leaves)
            replacement += _list_correct_splits(notation, drawing) if leaves else []
            rewritten += sorted(replacement, key=lambda block: block.line_number)
        index += len(lines)
    if unpruned:
        rewritten[unpruned[0]] = _build_unread_block(unpruned[1])
    return rewritten


def _continues_solution(notation: Notation, text: str) -> bool:
    """Return whether `text` is a calculation or a rule, so that an earlier tree was not final."""
    return bool(re.search(r"\d[.,]\d", text)) or "then" in group_cues(notation.finder, text)


def _list_correct_splits(notation: Notation, drawing: Drawing) -> list[Block]:
    """Return a claim for each split of `drawing` that the solution allows."""
    blocks: list[Block] = []
    for line_number, path, attribute in drawing.splits if drawing.splits[1:] else ():
        choice = notation.run.find_choice(Name("Split", (Subset(path),)))
        if choice and attribute in choice.best:
            claim = AnswerClaim(choice.name, attribute)
            blocks.append(build_resolved_block(line_number, f"{choice.name} = {attribute}", claim))
    return blocks


def _build_unread_block(line: Block) -> Block:
    text = line.text.strip()
    error = TracerError("leaves.unreadable_drawing")
    return build_resolved_block(line.line_number, text, Unread(error, is_rule=True))


def _replace_lines(
    notation: Notation, lines: Sequence[Block], leaves: Sequence[tuple[int, Rule]]
) -> list[Block]:
    """Return the rules in `leaves`, with those of `lines` that may hold a figure."""
    # A single split may be a trial or a subtree, so its rules are not presented as stated.
    is_stated = any(rule.premise.conditions[1:] for _, rule in leaves)
    blocks: list[Block] = [
        build_resolved_block(
            number,
            str(rule) if is_stated else f"{rule.premise} → {rule.conclusion}",
            RuleClaim(rule),
        )
        for number, rule in leaves
    ]
    for line in lines:
        if notation.finder.find_measures(line.text) and re.search(r"\d[.,]\d|= ?\d", line.text):
            blocks.append(line)
        elif not leaves:
            blocks.append(build_resolved_block(line.line_number, line.text.strip(), Prose()))
    return blocks


class _DrawingFinder:
    def __init__(self, notation: Notation, blocks: Sequence[Block]) -> None:
        self._run, self._finder, self._blocks = notation.run, notation.finder, blocks
        self._reader = LabelReader(notation)
        self._scanned_count = 0
        """The number of leading blocks in which no indented drawing starts."""

    def find_drawing(self, start: int) -> Found | None:
        """Return the drawing whose first line has the index `start`, or None."""
        first = self._blocks[start]
        if _SOURCE_START.match(first.text):
            return self._find_source_drawing(start)
        if first.kind in ("row", "heading") or len(first.text) > _MAX_LINE_LENGTH:
            return None
        if self._starts_calculation(first):
            return None
        labels = split_segments(measure_indentation(first)[1])
        found = None
        if len(labels) <= 3 and any(map(self._reader.read_test, labels[:2])):
            found = self._find_top_down(start) if len(labels) == 1 else None
            found = found or self._find_indented(start)
        if first.kind == "code" and not (found and found[1].leaves):
            return self._find_annotated(start) or found
        return found

    def _starts_calculation(self, block: Block) -> bool:
        """Return whether `block` starts with a measure. Its indented lines are no branches."""
        call = _CALL.match(block.text)
        return bool(call and self._finder.find_measures(call[0]))

    def _list_following(self, start: int) -> Iterator[Block]:
        return (self._blocks[index] for index in range(start + 1, len(self._blocks)))

    def _find_source_drawing(self, start: int) -> Found:
        """Return the drawing whose source code is at `start`. It may be no decision tree.

        Source that cannot be parsed is passed over if the paper also states rules.
        """
        lines = [self._blocks[start]]
        for block in takewhile(
            lambda block: block.kind in ("code", "row"), self._list_following(start)
        ):
            is_separate = block.line_number > lines[-1].line_number + 2
            if is_separate or re.search(r"\\end\{(?:forest|tikzpicture)", lines[-1].text):
                break
            lines.append(block)
        roots = parse_source(lines)
        if roots and self._reader.read_test(roots[0].text):
            return lines, self._reader.read_drawing(roots)
        mentions = (m for line in lines for m in self._finder.find_mentions(line.text))
        is_tree = any(m.weight > 0.9 and m.select_values("attribute", str) for m in mentions)
        is_repeated = any(is_stated_rule(self._finder, block.text) for block in self._blocks)
        return lines, Drawing(is_unreadable=is_tree and not is_repeated)

    def _find_indented(self, start: int) -> Found | None:
        """Return the drawing at `start` that has one branch on each line, or None."""
        if start < self._scanned_count:
            return None
        lines = [self._blocks[start], *self._take_indented(start)]
        drawing = self._reader.read_drawing(parse_indented(lines))
        is_boxed = any(_BOX.match(line.text) for line in lines)
        if (drawing.is_complete and lines[1:]) or (is_boxed and lines[1:]):
            drawing.is_unreadable &= not any(self._finder.find_measures(b.text) for b in lines)
            return lines, drawing
        self._scanned_count = start + len(lines)
        return None

    def _take_indented(self, start: int) -> Iterator[Block]:
        """Yield the blocks that continue the indented drawing at `start`."""
        margin, text = measure_indentation(self._blocks[start])
        root_test = self._reader.read_test(split_segments(text)[0])
        for block in self._list_following(start):
            column, text = measure_indentation(block)
            if block.kind in ("row", "heading") or len(text) > _MAX_LINE_LENGTH:
                return
            if self._starts_calculation(block) and block.kind != "code":
                return
            labels = split_segments(text)
            if labels and column <= margin:  # Weka's printout repeats the root's attribute.
                sibling = self._reader.read_test(labels[0])
                if not (isinstance(root_test, Condition) and isinstance(sibling, Condition)):
                    return
                if sibling.attribute != root_test.attribute:
                    return
            yield block

    def _find_top_down(self, start: int) -> Found | None:
        """Return the drawing at `start` whose lines are layers, or None."""
        lines, layers = [self._blocks[start]], [split_layer(self._finder, self._blocks[start])]
        for block in self._list_following(start):
            if block.kind in ("heading", "item") or len(block.text) > _MAX_LINE_LENGTH:
                break
            layer = split_layer(self._finder, block)
            known_count = sum(map(self._is_known, layer))
            is_sentence = re.search(r":|→|->|[^\W\d][.,]", block.text)
            if is_sentence or 2 * known_count < len(layer) or len(lines) > MAX_LABEL_COUNT:
                break
            if len(layers) == len(layer) == 1 and len(lines) == 1:  # A root has several branches.
                break
            lines.append(block)
            layers += [layer] if layer else []
        has_strokes = any(_STROKE.search(line.text) for line in lines)
        if len(layers[0]) != 1 or len(layers) < 2 or not (has_strokes or layers[1][1:]):
            return None
        if not has_strokes and any(_BOX.match(line.text) and "--" in line.text for line in lines):
            return None
        if sum(map(len, layers)) <= MAX_LABEL_COUNT:
            for allows_open_branches in (False, True)[: 1 + has_strokes]:
                if roots := LayerParser(self._reader, layers).parse_tree(allows_open_branches):
                    return lines, self._reader.read_drawing(roots)
        return (lines, Drawing(is_unreadable=True)) if has_strokes else None

    def _find_annotated(self, start: int) -> Found | None:
        """Return the top-down drawing at `start` whose labels are among boxes and remarks.

        Words are dropped to read it, so it counts only if all its leaves are the solution's.
        """
        layers = [self._select_tree_labels(self._blocks[start])]
        if len(layers[0]) != 1 or not self._reader.read_test(layers[0][0].text):
            return None
        lines, best = [self._blocks[start]], None
        for block in islice(self._list_following(start), MAX_LABEL_COUNT):
            is_separate = block.line_number > lines[-1].line_number + 2
            if is_separate or block.kind not in ("code", "row") or block.text[_MAX_LINE_LENGTH:]:
                break
            lines.append(block)
            if layer := self._select_tree_labels(block):
                layers.append(layer)
                if sum(map(len, layers)) > MAX_LABEL_COUNT or not layers[1][1:]:
                    break
                roots = LayerParser(self._reader, layers).parse_tree(allows_open_branches=True)
                drawing = self._reader.read_drawing(roots)
                if drawing.leaves and all(map(self._is_expected_leaf, drawing.leaves)):
                    best = lines[:], drawing
        return best if any(_STROKE.search(line.text) for line in lines) else None

    def _is_expected_leaf(self, leaf: tuple[int, Rule]) -> bool:
        rule = self._run.rules_by_premise.get(get_canonical_key(leaf[1].premise))
        return rule is not None and rule.conclusion == leaf[1].conclusion

    def _select_tree_labels(self, block: Block) -> list[Label]:
        """Return the labels in `block` that are tests, branches or classes, and not counts."""
        blanked = _CLASS_COUNT.sub(lambda match: " " * len(match[0]), block.text)
        labels = split_layer(self._finder, structs.replace(block, text=blanked))
        return [
            label
            for label in labels
            if get_polarity(self._finder, label.text) is not None
            or any(
                mention.end - mention.start >= len(label.text.rstrip("?:"))
                and any(e.kind in ("attribute", "condition", "class") for e in mention.entities)
                for mention in self._finder.find_mentions(label.text)
            )
        ]

    def _is_known(self, label: Label) -> bool:
        """Return whether `label` is a word of the table, a number or a placeholder."""
        is_sign = not re.search(r"[^\W\d]", label.text)
        return is_sign or bool(self._finder.find_mentions(label.text)) or label.text.istitle()

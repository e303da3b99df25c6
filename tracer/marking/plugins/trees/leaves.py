"""Leaves that omit their path: "High → No" under a branch, or "Overcast is all Yes"."""

import re
from collections.abc import Hashable, Iterator, Sequence

from msgspec import structs

from tracer.errors import TracerError
from tracer.formula.names import Rule
from tracer.marking.claims import AnswerClaim, NumericClaim, ParsedLine, Prose, RuleClaim, Unread
from tracer.marking.equivalence import compute_region, get_subset
from tracer.marking.matching.decisions import group_cues, list_free_mentions
from tracer.marking.matching.lexicon import Mention
from tracer.marking.matching.notation import Notation
from tracer.marking.matching.premises import (
    Conditions,
    build_rule,
    find_known_premise,
    list_readings,
    read_conclusion,
)
from tracer.marking.matching.rule_reader import ARROW, is_stated_rule
from tracer.marking.runs import Run
from tracer.table.conditions import Condition, Subset

_MAX_CONTEXT_LINES = 12
_MAX_SENTENCE_LENGTH = 300
_ZERO_COUNT = re.compile(r", 0 [^\W\d]+|(?<=[(:]) ?0 [^\W\d]+,")
_BOXED_LABEL = re.compile(r"│([^│]{1,40})(?=│)")
_CLAUSE_END = re.compile(r"[;,](?![^(]*\))| and | và ")


def is_pruned(run: Run) -> bool:
    return bool(run.log.header.options.get("prune", "none") != "none")


def resolve_leaves(notation: Notation, lines: Sequence[ParsedLine]) -> list[ParsedLine]:
    """Return `lines` with each rule given its path, and with a rule for each leaf in words."""
    resolved = list(_LeafResolver(notation, lines).resolve_lines())
    if not any(isinstance(line.statement, RuleClaim | Unread) for line in resolved):
        for index, line in enumerate(resolved):
            if isinstance(line.statement, Prose) and _has_boxed_class(notation, line.text):
                unread = Unread(TracerError("leaves.unreadable_drawing"), is_rule=True)
                resolved[index] = structs.replace(line, statement=unread)
    return resolved


def _has_boxed_class(notation: Notation, text: str) -> bool:
    """Return whether `text` may be the leaves of a drawing, since a box holds only a class."""
    cells = (cell.strip(" |") for cell in _BOXED_LABEL.findall(text))
    return any(cell.casefold() in map(str.casefold, notation.table.classes) for cell in cells)


class _LeafResolver:
    def __init__(self, notation: Notation, lines: Sequence[ParsedLine]) -> None:
        self._run, self._finder, self._lines = notation.run, notation.finder, lines
        self._own_splits: dict[Hashable, object] = {}
        """The attribute that the student tests at each node, by the node's region."""
        nodes = list(self._run.nodes)
        self._last_working_index = -1
        for index, line in enumerate(lines):
            claim = line.statement
            if isinstance(claim, NumericClaim | AnswerClaim) and (node := get_subset(claim.name)):
                self._last_working_index = index
                if isinstance(claim, AnswerClaim) and claim.name.symbol == "Split":
                    attribute = getattr(claim.answer, "attribute", claim.answer)
                    self._own_splits[compute_region(node.conditions)] = attribute
                    nodes.append(node)
        self._paths = list({compute_region(n.conditions): n.conditions for n in nodes}.values())
        self._current_path: Conditions = ()
        """The node of the last score or split."""
        self._context: list[str] = []
        """The lines of prose since then."""
        self._has_full_rules = False
        """Whether a rule with its whole path has come since the last other line."""

    def resolve_lines(self) -> Iterator[ParsedLine]:
        previous = None
        for index, line in enumerate(self._lines):
            claim = line.statement
            if isinstance(claim, RuleClaim):
                yield self._complete_rule(line, claim, index < self._last_working_index)
                continue
            self._has_full_rules = False
            if isinstance(claim, NumericClaim | AnswerClaim) and claim.name.arguments:
                node = get_subset(claim.name)
                if node and (claim.name.symbol == "Split" or claim.name.arguments[1:]):
                    self._current_path, self._context = node.conditions, []
            yield line
            if (line.number, line.text) != previous and len(line.text) <= _MAX_SENTENCE_LENGTH:
                yield from self._read_leaves(line)
                if isinstance(claim, Prose):
                    self._context = [*self._context[-_MAX_CONTEXT_LINES:], line.text]
            previous = line.number, line.text

    def _complete_rule(self, line: ParsedLine, claim: RuleClaim, is_working: bool) -> ParsedLine:
        """Return `line` with the path that its rule omits. With `is_working`, scores follow it."""
        own, conclusion = claim.rule.premise.conditions, claim.rule.conclusion.value
        if not own or find_known_premise(self._run, own):
            self._has_full_rules = True
            return line
        is_stated = is_stated_rule(self._finder, line.text)
        # Among rules that state their whole paths, a short rule omits nothing.
        is_unconditional = is_stated and (self._has_full_rules or self._is_true(own, conclusion))
        paths = [] if is_unconditional else self._list_context_paths(not claim.label)
        for path in paths:
            if self._is_leaf((*path, *own)):
                rule = build_rule(self._run, (*path, *own), conclusion)
                return structs.replace(line, statement=structs.replace(claim, rule=rule))
        root_attribute = self._own_splits.get(compute_region(()))
        omits_root = root_attribute and all(c.attribute != root_attribute for c in own)
        if omits_root and not (is_stated and self._has_full_rules):  # It may be of a subtree.
            premises = [
                p for path in self._paths if find_known_premise(self._run, p := (*path, *own))
            ]
            if len(premises) == 1 and self._is_true(premises[0], conclusion):
                rule = build_rule(self._run, premises[0], conclusion)
                return structs.replace(line, statement=structs.replace(claim, rule=rule))
            if not is_working:
                return structs.replace(line, statement=_build_unread(claim.rule))
        if is_stated or self._is_leaf(own):
            return line
        # A trial split has pure subsets too.
        is_remark = any(self._is_true((*path, *own), conclusion) for path in paths)
        if self._is_true(own, conclusion):
            is_remark = is_working
        if is_remark:
            return structs.replace(line, statement=Prose())
        return structs.replace(line, statement=_build_unread(claim.rule)) if is_working else line

    def _list_context_paths(self, includes_current: bool = True) -> list[Conditions]:
        """Return the paths of the nodes that the lines above are about, the likeliest first."""
        paths: list[Conditions] = []
        for text in reversed(self._context):
            mentioned = {
                (condition.attribute, condition.relation == ">", value)
                for mention in self._finder.find_mentions(text)
                if mention.weight >= 0.4
                for condition in mention.select_values("condition", Condition)
                for value in condition.values
            }
            matches = [
                path
                for path in (self._paths if mentioned else ())
                if path
                and (path[-1].attribute, path[-1].relation == ">", path[-1].value) in mentioned
            ]
            paths += matches if len({path[-1] for path in matches}) == 1 else ()
        if includes_current and self._current_path:
            paths.append(self._current_path)
        return list(dict.fromkeys(paths))

    def _is_leaf(self, conditions: Conditions) -> bool:
        """Return whether `conditions` lead to a leaf of the solution or of the student's tree."""
        if find_known_premise(self._run, conditions):
            return True
        attribute = self._own_splits.get(compute_region(conditions[:-1]))
        if attribute != conditions[-1].attribute or is_pruned(self._run):
            return False
        rows = self._run.get_rows(Subset(conditions))
        return bool(rows.size) and not rows.table.target.is_numeric and rows.has_one_class()

    def _is_true(self, conditions: Conditions, conclusion: str) -> bool:
        """Return whether `conditions` select some rows, and all have the class `conclusion`."""
        target = self._run.table.target
        indices = self._run.get_rows(Subset(conditions)).indices
        return len(indices) > 0 and all(target.get_cell(i) == conclusion for i in indices)

    def _read_leaves(self, line: ParsedLine) -> Iterator[ParsedLine]:
        """Yield a line for each leaf that the sentence `line` describes."""
        clauses = _CLAUSE_END.split(line.text) if ARROW.findall(line.text)[1:] else []
        has_clauses = clauses and all(self._has_branch(c) for c in clauses if ARROW.search(c))
        for clause in clauses if has_clauses else [line.text]:
            if (leaf := self._find_leaf(clause)) and (rule := self._build_leaf(*leaf)):
                yield structs.replace(line, statement=rule)

    def _find_leaf(self, text: str) -> tuple[list[Conditions], str, bool] | None:
        """Return the readings of the branch in `text`, its class, and whether it is certain."""
        text = _ZERO_COUNT.sub("", text)
        arrows = list(ARROW.finditer(text))
        cues = group_cues(self._finder, text)
        if not (arrows or ":" in text or cues.keys() & {"leaf", "pure"}):
            return None
        mentions = list_free_mentions(self._finder, text)
        cues = group_cues(self._finder, text, [m for m in mentions if m.weight > 0.2])
        head, _, tail = text.rpartition(arrows[-1][0] if arrows else ":")
        conclusion = read_conclusion(self._finder, tail) if head else None
        is_plain = conclusion is not None and (len(tail.split()) == 1 or "leaf" in cues)
        if self._finder.table.target.is_numeric:
            is_plain = conclusion is not None and "leaf" in cues
        elif not is_plain and cues.keys() & {"leaf", "pure"}:
            conclusion, head = self._find_sole_class(text, mentions), text
        if not (is_plain or cues.keys() & {"leaf", "pure"} or (arrows and len(tail.split()) < 4)):
            return None
        # A mixed leaf's label, Yes ∨ No, which may be wrapped.
        is_mixed = "∨" in (text.rstrip()[-1:], text.lstrip()[:1]) or any(
            text[: m.start].rstrip().endswith("∨") and m.select_values("class", str)
            for m in mentions
        )
        if conclusion is None or is_mixed or cues.keys() & {"if", "negation"}:
            return None
        branches = _select_branches(text, [m for m in mentions if m.end <= len(head)])
        if not branches and "leaf" in cues:  # A figure's label may hold the branch.
            branches = _select_branches(text, self._finder.find_mentions(head))
        if not branches and "leaf" in cues and self._context:
            title = next((t for t in reversed(self._context[-3:]) if self._has_branch(t)), "")
            branches = _select_branches(title, self._finder.find_mentions(title))
        if not 0 < len(branches) <= 4:
            return None
        is_plain = (is_plain and bool(arrows)) or ("leaf" in cues and "hypothesis" not in cues)
        return list_readings(self._finder, branches), conclusion, is_plain

    def _has_branch(self, text: str) -> bool:
        return bool(_select_branches(text, self._finder.find_mentions(text)))

    def _find_sole_class(self, text: str, mentions: Sequence[Mention]) -> str | None:
        """Return the class that `mentions` name, if it is the only one with a nonzero count."""
        end = len(text.rstrip(" .!\"'”’)"))
        classes = {
            name
            for mention in mentions
            if mention.weight > 0.2 or mention.end >= end
            if not re.search(r"(?<![\d.,])0 $", text[: mention.start])
            and not re.match(r" ?[=:] ?0\b", text[mention.end :])
            for name in mention.select_values("class", str)
        }
        return classes.pop() if len(classes) == 1 else None

    def _build_leaf(
        self, readings: Sequence[Conditions], conclusion: str, is_plain: bool
    ) -> RuleClaim | Unread | None:
        """Return the rule for the leaf that one of `readings` names, or None if none is a leaf."""
        context_paths = self._list_context_paths()
        leaves: list[Conditions] = []
        groups: list[list[Conditions]] = [[path] for path in (*context_paths, ())]
        for paths in (*groups, self._paths):
            joined = (
                (*path, *(c for c in own if c not in path)) for path in paths for own in readings
            )
            if leaves := list(filter(self._is_leaf, joined)):
                break
        if len(set(map(compute_region, leaves))) != 1:
            return None
        rule = build_rule(self._run, leaves[0], conclusion)
        expected = self._run.rules_by_premise.get(compute_region(rule.premise.conditions))
        is_distant = paths is self._paths
        is_remark = any(
            self._is_true((*path, *own), conclusion)
            for path in (*context_paths, ())
            for own in readings
        )
        if self._is_true(leaves[0], conclusion) or (
            expected and expected.conclusion == rule.conclusion
        ):
            return None if is_distant and is_remark else RuleClaim(rule)
        if self._finder.table.target.is_numeric and not is_distant:
            return RuleClaim(rule)
        if is_remark or is_pruned(self._run) or (is_distant and not is_plain):
            return None
        if is_plain and not is_distant:
            return RuleClaim(rule)
        return _build_unread(rule)


def _build_unread(rule: Rule) -> Unread:
    return Unread(TracerError("leaves.uncertain_rule", rule=str(rule)[:200]), is_rule=True)


def _select_branches(text: str, mentions: Sequence[Mention]) -> list[Mention]:
    """Return the distinct `mentions` in `text` that are conditions, and not counted classes."""
    branches = {
        mention.entities: mention
        for mention in mentions
        if mention.weight >= 0.4
        and mention.select_values("condition", Condition)
        and not (mention.select_values("class", str) and re.search(r"\w", text[: mention.start]))
    }
    clear = [mention for mention in branches.values() if mention.weight > 0.5]
    return clear or list(branches.values())

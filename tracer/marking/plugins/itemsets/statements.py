"""From the lists of a paper to its claims. A list whose meaning is in doubt is never wrong."""

from collections import Counter
from collections.abc import Collection, Sequence
from fractions import Fraction
from itertools import pairwise
from operator import eq

from msgspec import structs

from tracer.algorithms.fpgrowth.algorithm import FpGrowthModel, build_position_name
from tracer.algorithms.itemsets.model import (
    CLOSED,
    MAXIMAL,
    Itemset,
    ItemsetModel,
    build_frequent_name,
    confidence,
    lift,
    support,
)
from tracer.errors import TracerError
from tracer.formula.names import Name, SetFamily, SetRule
from tracer.formula.quantities import QuantityType
from tracer.marking.claims import (
    AnswerClaim,
    NumericClaim,
    ParsedLine,
    SetRuleClaim,
    Statement,
    Unread,
)
from tracer.marking.decimals import evaluate_decimal
from tracer.marking.equivalence import get_canonical_key
from tracer.marking.plugins.itemsets.derivation import is_valid_candidate_list
from tracer.marking.plugins.itemsets.entries import Entry
from tracer.marking.plugins.itemsets.figures import Figure, build_links
from tracer.marking.plugins.itemsets.groups import Group, Source
from tracer.marking.plugins.itemsets.topics import Topic
from tracer.marking.runs import Run

_TYPES = {"support": support, "count": support, "confidence": confidence, "lift": lift}
_NAMES = {"maximal": MAXIMAL, "closed": CLOSED}


class ClaimBuilder:
    """Builds the claims of one submission from its `groups`, some perhaps with unread parts."""

    def __init__(self, run: Run, groups: Sequence[Group], has_unread: bool) -> None:
        self._run, self._groups, self._has_unread = run, groups, has_unread
        self._model: ItemsetModel = run.model
        self._has_tree = isinstance(run.model, FpGrowthModel)
        self._lines: list[ParsedLine] = []
        self._stated_names: set[Name] = set()

    def build_lines(self) -> list[ParsedLine]:
        for index, group in enumerate(self._groups):
            if group.topic.kind == "base":
                self._add_pattern_base(group)
            elif group.topic.kind == "conditional_tree":
                self._add_conditional_tree(group)
            elif any(entry.conclusion for _, entry in group.entries):
                self._add_figures(group)
                self._add_rules(group, self._groups[index:])
            elif self._has_plain_counts(group):
                self._add_figures(group)
                self._add_list(group)
        for kind in ("frequent", *_NAMES):
            self._add_verdicts(kind)
        self._add_patterns()
        return self._lines

    def _add_line(self, source: Source, statement: Statement) -> None:
        self._lines.append(ParsedLine(*source, statement))

    def _add_unread(self, source: Source, *names: Name) -> None:
        reason = TracerError("marking.unclear", word=source.text[:80])
        self._add_line(source, Unread(reason, tuple(map(str, names))))

    def _build_claim(self, entry: Entry, figure: Figure) -> NumericClaim:
        """Return the claim that `figure` makes about `entry`, or raise `TracerError`."""
        model = self._model
        quantity_type = _TYPES[figure.measure or ("confidence" if entry.conclusion else "support")]
        itemset = tuple(sorted(entry.items + entry.conclusion))
        if quantity_type is not support and not entry.conclusion:
            raise TracerError("marking.unclear", word=entry.text[:80])
        sides = [itemset] if quantity_type is support else [entry.items, entry.conclusion]
        name = quantity_type.build_name(*(model.build_set(tuple(sorted(side))) for side in sides))
        size = len(model.transactions)
        is_full = model.count_transactions(itemset) == size
        links = build_links(figure, quantity_type is support, size, is_full)
        return NumericClaim(name, quantity_type, links)

    def _get_value(self, entry: Entry, quantity_type: QuantityType) -> Fraction | None:
        """Return the student's figure of `quantity_type` for `entry`, if it has one."""
        for figure in entry.figures:
            try:
                claim = self._build_claim(entry, figure)
                if claim.quantity_type is quantity_type:
                    return Fraction(evaluate_decimal(claim.links[-1].formula))
            except TracerError:
                continue
        return None

    def _get_count(self, entry: Entry) -> int | None:
        value = self._get_value(entry, support)
        return None if value is None else round(value * len(self._model.transactions))

    def _has_plain_counts(self, group: Group) -> bool:
        """Return whether the counts in `group` are those in the database.

        In FP-growth, they may be those of a tree's nodes, or of paths or items in a pattern base.
        """
        entries = [entry for _, entry in group.entries if entry.figures]
        has_measures = all(figure.measure for entry in entries for figure in entry.figures)
        if group.is_conditional:
            has_suffix = all(group.item in entry.items for entry in entries)
            is_named = group.topic.kind == "patterns" or (has_measures and has_suffix)
        else:
            is_named = bool(group.topic.kind) or has_measures
        if not (self._has_tree and entries) or is_named:
            return True
        itemsets = [tuple(sorted(entry.items)) for entry in entries]
        counts = list(map(self._model.count_transactions, itemsets))
        right_count = sum(map(eq, counts, map(self._get_count, entries), strict=True))
        is_mined = group.item is not None and group.is_conditional
        if len(set(itemsets)) < len(itemsets) or (is_mined and max(map(len, itemsets)) == 1):
            return False
        return right_count == len(entries) or (
            not is_mined and len(entries) > 2 and 3 * right_count >= 2 * len(entries)
        )

    def _add_figures(self, group: Group) -> None:
        for number, entry in group.entries:
            for figure in entry.figures:
                try:
                    self._add_line(Source(number, entry.text), self._build_claim(entry, figure))
                except TracerError as error:
                    self._add_line(Source(number, entry.text), Unread(error.with_traceback(None)))

    def _add_rules(self, group: Group, later_groups: Sequence[Group]) -> None:
        """Add the verdict on each rule in `group`, whether stated or implied by the label."""
        if not self._model.thresholds.confidence:
            return
        entries = [(number, entry) for number, entry in group.entries if entry.conclusion]
        rules = [self._build_rule(entry) for _, entry in entries]
        are_strong = [get_canonical_key(rule) in self._run.set_rule_keys for rule in rules]
        has_verdicts = any(entry.verdict is not None for _, entry in entries)
        # A label may announce the search for strong rules, above a list of all that are tried.
        is_listed = not has_verdicts and (
            all(are_strong)
            if group.topic.kind != "strong"
            else not self._has_later_rejection(set(rules), later_groups)
        )
        is_listed &= group.topic.kind != "figures"
        for (number, entry), rule in zip(entries, rules, strict=True):
            if entry.verdict is not None or is_listed:
                self._add_line(
                    Source(number, entry.text), SetRuleClaim(rule, entry.verdict is not False)
                )

    def _build_rule(self, entry: Entry) -> SetRule:
        return SetRule(*(self._model.build_set(tuple(sorted(side))) for side in entry[:2]))

    def _has_later_rejection(self, rules: set[SetRule], groups: Sequence[Group]) -> bool:
        """Return whether `groups` reject one of `rules`, or give it too low a confidence."""
        threshold = self._model.thresholds.confidence
        assert threshold
        for entry in (entry for group in groups for _, entry in group.entries if entry.conclusion):
            value = self._get_value(entry, confidence) if self._build_rule(entry) in rules else 1
            is_rejected = entry.verdict is False and self._build_rule(entry) in rules
            if is_rejected or (value is not None and value < threshold.value - Fraction(1, 100)):
                return True
        return False

    def _add_list(self, group: Group) -> None:
        """Add the claim that the itemsets in `group` are all of those that its label names."""
        topic, entries = group.topic, [entry for _, entry in group.entries]
        itemsets = list(dict.fromkeys(tuple(sorted(entry.items)) for entry in entries))
        counts = [count for count in map(self._get_count, entries) if count is not None]
        has_rejected = any(entry.verdict is False for entry in entries)
        has_low_count = min(counts, default=self._model.min_count) < self._model.min_count
        is_certain = topic.is_certain and group.is_complete
        if topic.kind == "order":
            self._add_order(group)
        elif topic.kind in _NAMES and not has_rejected:
            singletons: list[Itemset] = (
                [(item,) for item in itemsets[0]] if len(itemsets) == 1 else itemsets
            )
            is_split = self._is_expected(_NAMES[topic.kind], singletons)  # {a, b} for {a}; {b}.
            self._add_family(
                group, _NAMES[topic.kind], singletons if is_split else itemsets, is_certain
            )
        elif topic.kind == "candidates" and not self._has_tree:
            self._add_levels(group, "Candidates", itemsets, is_certain)
        elif topic.kind == "frequent" and not has_rejected:
            is_stated = group.is_labelled and not group.is_table
            if is_stated or not has_low_count:  # Otherwise it lists the candidates.
                self._add_levels(
                    group,
                    "Frequent",
                    itemsets,
                    is_certain and (is_stated or len(counts) == len(entries) or not group.is_table),
                )

    def _add_levels(
        self, group: Group, symbol: str, itemsets: list[Itemset], is_certain: bool
    ) -> None:
        size, sizes = group.topic.size, sorted(set(map(len, itemsets)))
        if size and (size in sizes or not sizes) and (group.is_labelled or sizes == [size]):
            self._add_family(group, Name(symbol, (size,)), itemsets, is_certain)
            return
        # Without a size in the label, one level alone may be only a part of the answer.
        is_certain &= not size and (len(sizes) > 1 or group.is_table)
        for size in sizes:
            level = [itemset for itemset in itemsets if len(itemset) == size]
            self._add_family(group, Name(symbol, (size,)), level, is_certain)

    def _is_expected(self, name: Name, itemsets: Collection[Itemset]) -> bool:
        if name.symbol == "Candidates":
            size = name.arguments[0]
            assert isinstance(size, int)
            previous = [X for X in self._model.frequent if len(X) == size - 1]
            return is_valid_candidate_list(self._model, itemsets, size, previous)
        finding = self._run.findings.get(get_canonical_key(name))
        expected = finding.answer if finding else SetFamily(())
        return get_canonical_key(expected) == get_canonical_key(self._model.build_family(itemsets))

    def _add_family(
        self, group: Group, name: Name, itemsets: list[Itemset], is_certain: bool
    ) -> None:
        """Add the claim that `name` is `itemsets`. If it is wrong but not `is_certain`, abstain."""
        source = group.source
        if group.is_table or not group.is_labelled:
            source = Source(source.line_number, f"{name} = {self._model.build_family(itemsets)}")
        if is_certain or self._is_expected(name, itemsets):
            self._stated_names.add(name)
            self._add_line(source, AnswerClaim(name, self._model.build_family(itemsets)))
        elif group.topic.is_certain:
            self._add_unread(source, name)

    def _add_verdicts(self, kind: str) -> None:
        """Add each family of `kind` that only the verdicts beside the itemsets give."""
        verdicts: dict[Name, dict[Itemset, bool]] = {}
        groups: dict[Name, Group] = {}
        for group in self._groups:
            entries = [
                e for _, e in group.entries if not e.conclusion and (e.figures or kind in _NAMES)
            ]
            stated = {entry.verdict for entry in entries} - {None}
            if group.verdict_kind != kind or not stated or not self._has_plain_counts(group):
                continue
            for entry in entries:  # Where only the rejected are marked, the others are accepted.
                name = _NAMES.get(kind) or build_frequent_name(len(entry.items))
                verdict = True not in stated if entry.verdict is None else entry.verdict
                verdicts.setdefault(name, {})[tuple(sorted(entry.items))] = verdict
                groups[name] = group
        for name in (name for name in verdicts if name not in self._stated_names):
            group, accepted = groups[name], [X for X, verdict in verdicts[name].items() if verdict]
            is_certain = group.is_table and group.is_complete and len(verdicts[name]) > 1
            self._add_family(
                structs.replace(group, topic=Topic(), is_labelled=False), name, accepted, is_certain
            )

    def _add_patterns(self) -> None:
        """Add each Frequent(k) that only the patterns of all the items together give."""
        groups = [group for group in self._groups if group.topic.kind == "patterns"]
        itemsets = {tuple(sorted(e.items)) for group in groups for _, e in group.entries}
        is_certain = len(groups) > 1 and all(group.topic.is_certain for group in groups)
        is_certain &= not self._has_unread
        for size in sorted(set(map(len, itemsets))):
            name, level = build_frequent_name(size), sorted(X for X in itemsets if len(X) == size)
            if name not in self._stated_names:
                topic = Topic("patterns", size, size > 1 and len(groups) > 2)
                group = structs.replace(groups[-1], topic=topic, is_labelled=False)
                self._add_family(group, name, level, is_certain and size > 1)

    def _add_order(self, group: Group) -> None:
        """Add the position of each item, if `group` lists the frequent items from the top."""
        model, entries = self._model, [entry for _, entry in group.entries]
        if group.is_conditional or any(entry.items[1:] for entry in entries):
            return
        counts = {e.items[0]: self._get_count(e) or model.item_counts[e.items[0]] for e in entries}
        order = [item for item, count in counts.items() if count >= model.min_count]
        self._add_family(
            structs.replace(group, topic=Topic()),
            build_frequent_name(1),
            [(i,) for i in order],
            False,
        )
        rises = sum(counts[first] < counts[second] for first, second in pairwise(order))
        falls = sum(counts[first] > counts[second] for first, second in pairwise(order))
        is_whole = {(item,) for item in order} == {X for X in model.frequent if len(X) == 1}
        has_order = build_position_name(1) in self._stated_names
        is_stated = group.is_labelled and group.topic.is_certain and rises < falls
        if self._run.choices and is_whole and (is_stated or not rises) and not has_order:
            self._stated_names.add(build_position_name(1))
            for position, item in enumerate(order, 1):
                name = build_position_name(position)
                source = Source(group.source.line_number, f"{name} = {model.items[item]}")
                self._add_line(source, AnswerClaim(name, model.items[item]))

    def _add_pattern_base(self, group: Group) -> None:
        if group.item is None or not self._has_tree:
            return
        paths: Counter[Itemset] = Counter()
        for _, entry in group.entries:
            if path := tuple(item for item in entry.items if item != group.item):
                paths[path] += _get_stated_count(entry)
        has_counts = all(entry.figures for _, entry in group.entries)
        is_plain = len({frozenset(path) for path in paths}) == len(paths)
        self._add_conditional(group, "PatternBase", paths, has_counts and is_plain)

    def _add_conditional_tree(self, group: Group) -> None:
        """Add the total of each item in a conditional tree, however its branches are written."""
        nodes = [(item, e) for _, e in group.entries for item in e.items if item != group.item]
        if group.item is None or not self._has_tree or not all(e.figures for _, e in nodes):
            return
        totals: Counter[Itemset] = Counter()
        for item, entry in nodes:
            totals[item,] += _get_stated_count(entry)
        # Branches that are written from the root repeat the nodes that they share.
        is_repeated = len(totals) < len(nodes)
        self._add_conditional(
            group, "ConditionalTree", totals, not is_repeated and group.is_labelled
        )

    def _add_conditional(
        self, group: Group, symbol: str, counts: Counter[Itemset], is_certain: bool
    ) -> None:
        """Add the claim that `symbol` of the item of `group` is `counts`, or abstain."""
        model = self._model
        assert group.item is not None
        name = Name(symbol, (model.items[group.item],))
        totals: Counter[int] = Counter()
        for path, count in counts.items():
            totals.update(dict.fromkeys(path, count))
        # This test holds for any order of the items.
        is_consistent = all(
            total == model.count_transactions(tuple(sorted((item, group.item))))
            for item, total in totals.items()
        )
        if (is_certain and group.is_labelled and group.topic.is_certain) or (
            is_consistent and (group.is_labelled or self._is_whole(group.item, symbol, counts))
        ):
            self._add_line(group.source, AnswerClaim(name, model.build_counted_family(counts)))
        elif group.topic.is_certain:
            self._add_unread(group.source, name)

    def _is_whole(self, suffix: int, symbol: str, counts: Counter[Itemset]) -> bool:
        """Return whether `counts` have the items that precede `suffix` in every order."""
        model = self._model
        listed = {item for path in counts for item in path}
        least = model.min_count if symbol == "ConditionalTree" else 1
        return all(
            item in listed
            for item, count in model.item_counts.items()
            if count > model.item_counts[suffix]
            and model.count_transactions(tuple(sorted((item, suffix)))) >= least
        )


def _get_stated_count(entry: Entry) -> int:
    """Return the count that is written after a path or a node; 1 if there is none."""
    text = entry.figures[0].links[-1] if entry.figures else "1"
    return int(text) if text.isdecimal() else 0

"""Distances, merges and heights in the sentences of a paper on hierarchical clustering.

A merge's number is the number of rows less the number of clusters that it leaves, so the paper's
own numbering of its steps doesn't matter.
"""

import re
from collections.abc import Sequence

from tracer.algorithms.clustering.points import Rows, build_cluster_label, build_cluster_name
from tracer.algorithms.hierarchical.algorithm import MERGE_SYMBOL, build_merge_name
from tracer.algorithms.hierarchical.quantities import (
    Hierarchy,
    given_distance,
    height,
    identify_distance,
    row_distance,
    squared_distance,
)
from tracer.formula.names import SetValue
from tracer.marking.plugins.sequential.points import RowResolver, list_subtracted_points
from tracer.marking.plugins.sequential.reader import SequentialNotation, SequentialReader
from tracer.marking.plugins.sequential.text import (
    ARROW,
    Links,
    find_word,
    fold_text,
    get_word_pattern,
    iter_groups,
    mask_brackets,
    parse_figure,
    remove_brackets,
    split_outside_brackets,
)
from tracer.readers.blocks import Block

Pair = tuple[Rows, Rows]
_DISTANCE_CALL = re.compile(r"(?i)(?<!\w)(?:d|dist\w*|ρ)(?:_\{?\w+\}?)?(?:²|\^\(?2\)?)? ?(?=[(\[])")
_LINKAGE_CALL = re.compile(r"(?i)(?<!\w)(?:min|max|avg|average) ?(?=[(\[{])")
_FIGURE = r"(\d+(?:[.,]\d+)?(?:/\d+)?)(?![\w(]|[.,]\d)"
_ALIAS = re.compile(r"(?<!\w)([^\W\d]\w{0,8}(?: \d{1,2})?) ?[=:] ?(?=[{(])")


class SentenceReader(SequentialReader):
    method_keys = ("single", "complete", "average")

    def __init__(self, notation: SequentialNotation, blocks: Sequence[Block]) -> None:
        super().__init__(notation, blocks)
        self.model: Hierarchy = notation.run.model
        self.own_method, self.rows = self.model.linkage, RowResolver(self.table, blocks)
        self.clusters: list[Rows] = [(row,) for row in range(1, self.table.size + 1)]
        """The paper's current clusters."""
        self.steps: dict[Rows, int] = {}
        """The number of the merge that made each of the paper's clusters."""
        self._aliases: dict[str, Rows] = {}
        self._pending_height: tuple[Links, int, str] | None = None
        """A least distance whose merge is still to come, with its line number and text."""

    def read_key_line(self, symbol: str, arguments: list[str], value: str) -> bool:
        if symbol == MERGE_SYMBOL and (merged := self.rows.parse_numbered_set(value)):
            self._apply_merge(merged)
        if symbol != row_distance.symbol or len(arguments) != 2:
            return False
        first, second = map(self.rows.parse_numbered_set, arguments)
        if not (first and second and set(first).isdisjoint(second) and parse_figure(value)):
            return False
        self._add_distance((first, second), parse_figure(value))
        return True

    def resolve_cluster(self, text: str) -> Rows | None:
        text = text.strip(" .:")
        if word := re.match(rf"{get_word_pattern('cluster')}\s+(?=\D)", fold_text(text)):
            text = text[word.end() :]
        return self._aliases.get(fold_text(text)) or self.rows.parse_members(text) or None

    def resolve_pair(self, text: str) -> Pair | None:
        """Return the two disjoint clusters that all of `text` names, as in `{A, B}, C` or `A-B`."""
        text = remove_brackets(text)
        for separator in (
            rf"{ARROW}|↔|{get_word_pattern('and')}|&|\bvs\b\.?",
            ";",
            "-",
            ",",
            r"\+|∪",
        ):
            parts = split_outside_brackets(text, separator)
            if len(parts) == 2:
                first, second = map(self.resolve_cluster, parts)
                if first and second and set(first).isdisjoint(second):
                    return first, second
        rows = self.resolve_cluster(text) or ()
        return (rows[:1], rows[1:]) if len(rows) == 2 else None

    def find_clusters(self, text: str) -> list[Rows]:
        """Return the rows and the sets of rows that the sentence `text` names, in order."""
        masked = mask_brackets(text)
        mentions = [
            (start, rows)
            for start, end in iter_groups(text)
            if (rows := self.resolve_cluster(text[start:end]) or self._join_pair(text[start:end]))
        ]
        names = self.rows.find_rows(masked)
        mentions += [(start, (row,)) for start, _, row in names]
        for word in re.finditer(r"(?<![\w.])[^\W\d]\w+", masked):
            is_run = word[0] == word[0].upper() or any(map(str.isdigit, word[0]))
            if is_run and all(start != word.start() for start, _, _ in names):
                mentions += [
                    (word.start(), rows) for rows in [self.resolve_cluster(word[0])] if rows
                ]
        pair = re.search(
            rf"(?<![\w.,])(\d+) {get_word_pattern('and')} (\d+)(?![.,]?\d)", fold_text(masked)
        )
        for group in (1, 2) if pair else ():
            assert pair
            mentions += [
                (pair.start(group), rows) for rows in [self.resolve_cluster(pair[group])] if rows
            ]
        return [rows for _, rows in sorted(mentions)]

    def _join_pair(self, text: str) -> Rows | None:
        pair = self.resolve_pair(text)
        return tuple(sorted(pair[0] + pair[1])) if pair else None

    def _apply_merge(self, merged: Rows) -> bool:
        """Replace the clusters that make up `merged`, and return whether it is such a union."""
        parts = [rows for rows in self.clusters if set(rows).issubset(merged)]
        if len(parts) < 2 or sum(map(len, parts)) != len(merged):
            return False
        self.clusters = [rows for rows in self.clusters if rows not in parts] + [merged]
        self.steps[merged] = self.table.size - len(self.clusters)
        return True

    def count_parts(self, rows: Rows) -> int:
        """Return the number of the paper's current clusters that hold any of `rows`."""
        return sum(not set(cluster).isdisjoint(rows) for cluster in self.clusters)

    def state_merge(self, rows: Rows, links: Links = ()) -> bool:
        """State the merge of the clusters that hold `rows`, at the height `links` if given."""
        if rows not in self.steps:
            part_count = self.count_parts(rows)
            parts = (cluster for cluster in self.clusters if not set(cluster).isdisjoint(rows))
            rows = tuple(sorted(row for cluster in parts for row in cluster))
            is_true = any(rows == tuple(sorted(a + b)) for a, b in self.model.merges)
            if rows not in self.steps and not (
                (part_count == 2 or is_true) and self._apply_merge(rows)
            ):
                return False
            if self._pending_height and not links:
                source = self.line_number, self.text
                pending_links, self.line_number, self.text = self._pending_height
                self.add_figure(height, height.build_name(self.steps[rows]), pending_links)
                self.line_number, self.text = source
            self._pending_height = None
        self.add_answer(build_merge_name(self.steps[rows]), SetValue(rows))
        if links:
            self.add_figure(height, height.build_name(self.steps[rows]), links)
        return True

    def state_clusters(self, clusters: Sequence[Rows]) -> None:
        """State the merges that make those of `clusters` that are new, in the solution's order."""
        order = {tuple(sorted(a + b)): step for step, (a, b) in enumerate(self.model.merges)}
        new_clusters = [rows for rows in clusters if rows[1:] and rows not in self.steps]
        for rows in sorted(new_clusters, key=lambda rows: order.get(rows, len(order))):
            parts = [cluster for cluster in self.clusters if set(cluster).issubset(rows)]
            if sum(map(len, parts)) == len(rows):
                self.state_merge(rows)

    def state_distance(self, pair: Pair, links: Links, is_squared: bool = False) -> None:
        self.state_clusters(pair)
        self._add_distance(pair, links, is_squared)

    def _add_distance(self, pair: Pair, links: Links, is_squared: bool = False) -> None:
        quantity_type, arguments = identify_distance(*pair, self.table.is_distance_matrix)
        if is_squared and quantity_type is row_distance:
            quantity_type = squared_distance
        name = quantity_type.build_name(*arguments)
        if quantity_type is given_distance and self.is_true(quantity_type, name, links):
            self.add_prose()  # It is copied from the question.
        else:
            self.add_figure(quantity_type, name, links)

    def read_sentence(self, text: str) -> None:
        self._read_aliases(text)
        if find_word(text, "hypothetical"):
            return
        is_merge = find_word(text, "merge") or ("∪" in text and not _DISTANCE_CALL.search(text))
        head = _LINKAGE_CALL.sub("", split_outside_brackets(text, r"[=≈]")[0])
        is_least = find_word(head, "least")
        if not (is_merge or is_least) or self._is_distance_line(text):
            if not self._read_distances(text):
                self._read_partition(text)
            return
        clusters, links = self.find_clusters(text), self._find_height(text)
        rows = tuple(sorted({row for cluster in clusters for row in cluster}))
        if (
            is_merge
            and self.is_partition(clusters[-len(self.clusters) + 1 :])
            and len(clusters) > 3
        ):
            self.state_clusters(clusters)
        elif rows[1:] and (is_merge or len(clusters) <= 2) and self.state_merge(rows, links):
            pass
        elif is_merge and links and len(self.clusters) == 2 and len(rows) < 2:
            self.state_merge(tuple(range(1, self.table.size + 1)), links)
        elif rows[1:]:
            self._read_several_merges(text, clusters, links)
        elif links and is_least:
            self._pending_height = links, self.line_number, self.text
            self.add_prose()

    def _read_several_merges(self, text: str, clusters: list[Rows], links: Links) -> None:
        """Read a sentence such as `merge A with B and D with E`, or else leave it unread."""
        groups = clusters
        if all(self.count_parts(rows) == 1 for rows in clusters) and not len(clusters) % 2:
            groups = [
                tuple(sorted(a + b)) for a, b in zip(clusters[::2], clusters[1::2], strict=True)
            ]
        is_disjoint = len({row for rows in groups for row in rows}) == sum(map(len, groups))
        if not find_word(text, "merge"):  # It only lists the pairs that tie.
            self._pending_height = (links, self.line_number, self.text) if links else None
        elif is_disjoint and all(self.count_parts(rows) == 2 for rows in groups):
            for rows in groups:
                self.state_merge(rows, links)
        elif any(self.count_parts(rows) > 1 for rows in clusters):
            self.state_clusters(clusters)
        else:
            self.add_unread(build_merge_name(self.table.size - len(self.clusters) + 1))

    def _is_distance_line(self, text: str) -> bool:
        """Return whether `text` opens with a distance, whatever words follow."""
        head = split_outside_brackets(text, r"[=≈:]")[0]
        is_call = _DISTANCE_CALL.match(head) or re.match(
            get_word_pattern("distance"), fold_text(head)
        )
        return bool(is_call) and not find_word(text, "merge") and not find_word(head, "least")

    def _find_height(self, text: str) -> Links:
        """Return the one figure that the sentence `text` gives as a distance, or ()."""
        masked = fold_text(mask_brackets(text))
        word = get_word_pattern("distance", "height", "least")
        pattern = (
            rf"(?:[=≈:]|\b(?:is|la|bang|of)|{word})\s*{_FIGURE}(?! {get_word_pattern('and')} \d)"
        )
        figures = re.findall(pattern, masked)
        remark = rf"\((?:\D{{0,20}}[ =])?(\d+\.\d+)\)|\(\D{{0,20}}{word}\D{{0,4}}{_FIGURE}\)"
        figures = figures or ["".join(groups) for groups in re.findall(remark, fold_text(text))]
        is_chain = len(figures) == 1 or "≈" in text or len(set(figures)) == 1
        return parse_figure(figures[-1]) if figures and is_chain else ()

    def _read_aliases(self, text: str) -> None:
        """Remember each name that `text` gives a cluster, as in `C1 = {A, B}`."""
        groups = dict(iter_groups(text))
        for match in _ALIAS.finditer(text):
            rows = self.rows.parse_members(text[match.end() : groups.get(match.end(), 0)])
            is_name = any(map(str.isdigit, match[1])) or len(match[1]) == 1
            if rows and is_name and not self.rows.resolve_name(match[1]):
                self._aliases[fold_text(match[1])] = rows

    def _read_distances(self, text: str) -> bool:
        chains = [
            (chain, links, self._identify_pair(chain.lead_in, label, links))
            for chain, label, links in self.iter_chains(text)
        ]
        if not any(pair for _, _, pair in chains):
            return False
        for chain, links, pair in chains:
            if pair and links:
                self.state_distance(pair, links, bool(re.search(r"²|\^\(?2", chain.label)))
                # A remark may call it the least, which is a merge only if the solution agrees.
                is_chosen = find_word(_LINKAGE_CALL.sub("", text[chain.end :]), "least")
                if is_chosen and not chains[1:] and tuple(sorted(pair)) in self.model.merges:
                    self.state_merge(tuple(sorted(pair[0] + pair[1])), links)
            else:
                self.flag_chain(chain)
        return True

    def _identify_pair(self, lead_in: str, label: str, links: Links) -> Pair | None:
        """Return the clusters whose distance has `label`, or else the working in `links`."""
        if (call := _LINKAGE_CALL.search(label)) and (
            pair := self._resolve_linkage(label[call.end() :])
        ):
            return pair
        for text in (label, lead_in.strip(" :,;")):
            call = _DISTANCE_CALL.search(text)
            if pair := self.resolve_pair(text[call.end() :] if call else text):
                return pair
            clusters = self.find_clusters(text) if find_word(text, "distance") else []
            if len(clusters) == 2 and set(clusters[0]).isdisjoint(clusters[1]):
                return clusters[0], clusters[1]
            if re.fullmatch(r"[dD]\w{2,4}", text) and (
                pair := self.resolve_pair(text[1:].strip("_"))
            ):
                return pair
        if len(self.clusters) == 2 and re.match(r"(?i)(?:min|max) ?[(\[{]", label):
            return self.clusters[0], self.clusters[1]
        points = list_subtracted_points(links[0].text) if links else ()
        rows = {self.rows.find_by_point(point) or 0 for point in points}
        return ((min(rows),), (max(rows),)) if len(rows - {0}) == 2 else None

    def _resolve_linkage(self, text: str) -> Pair | None:
        """Return the clusters of `(d(A, C), d(B, C))` or `[dist(A, B), C]`, after min or max."""
        if not (groups := list(iter_groups(text))):
            return None
        arguments = _DISTANCE_CALL.sub("", remove_brackets(text[: groups[0][1]]))
        if re.search(r"\d\.\d", arguments):
            return None
        pairs = list(map(self.resolve_pair, split_outside_brackets(arguments, r",")))
        if not (all(pairs) and pairs[1:]):
            return self.resolve_pair(arguments) if _DISTANCE_CALL.search(text) else None
        rows = {row for pair in pairs for part in pair or () for row in part}
        clusters = [cluster for cluster in self.clusters if not rows.isdisjoint(cluster)]
        return (clusters[0], clusters[1]) if len(clusters) == 2 else None

    def is_partition(self, clusters: Sequence[Rows]) -> bool:
        return sorted(row for rows in clusters for row in rows) == list(
            range(1, self.table.size + 1)
        )

    def _read_partition(self, text: str) -> None:
        """Read a list of the current clusters, or a cluster that is given a name."""
        clusters = self.find_clusters(text) if "{" in text or "(" in text else []
        if self.is_partition(clusters) and len(clusters) > 1:
            self.state_clusters(clusters)
            if len(clusters) == self.run.log.header.options.get("k"):
                self.state_cut(clusters)
        elif _ALIAS.match(text) and "{" in text:
            self.state_clusters([rows for rows in clusters if self.count_parts(rows) == 2])

    def state_cut(self, clusters: Sequence[Rows]) -> None:
        """State the k `clusters` of the cut, which are numbered by their lowest rows."""
        for index, rows in enumerate(sorted(clusters)):
            self.add_answer(build_cluster_name(build_cluster_label(index)), SetValue(rows))

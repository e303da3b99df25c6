"""Clusters and centroids in a k-means paper, and the names by which it refers to them."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from tracer.algorithms.clustering.points import Rows
from tracer.marking.claims import Link
from tracer.marking.parsing.chains import Chain
from tracer.marking.plugins.kmeans.iterations import IterationReader
from tracer.marking.plugins.sequential.reader import SequentialNotation
from tracer.marking.plugins.sequential.text import (
    ARROW,
    Links,
    find_word,
    fold_text,
    get_value,
    get_word_pattern,
    iter_groups,
    mask_brackets,
    parse_figure_list,
    simplify_text,
    split_outside_brackets,
)
from tracer.readers.blocks import Block

_RELATION = r"[=≈~]+|:|\b(?:is|are|la)\b"
_POINT = re.compile(r"(?:[^\d(\[{]* )?([(\[]\0+[)\]])(?!\s*[-+*/×]\s*[\d(]|, ?\()")
"""Masked coordinates that are neither an operand nor the start of a list of points."""
_COORDINATE_SYMBOL = re.compile(r"(?i)(?<!\w)[cmv](\d)(\d)$")


class ClusterReference(NamedTuple):
    start: int
    end: int
    number: int
    """The paper's own number for the cluster."""


class ListingReader(IterationReader):
    def __init__(self, notation: SequentialNotation, blocks: Sequence[Block]) -> None:
        super().__init__(notation, blocks)
        word = get_word_pattern("cluster", "centroid")
        self.reference_pattern = re.compile(
            rf"(?:{word}[\s#-]*[cmvkgμ]?|(?<![\w.])[cmvkgμuz])(\d{{1,2}})(?![\d]|[.,/]\d)'*"
            rf"|{get_word_pattern('cluster')} ([a-f])(?=\s*(?:[:=(]|$))"
        )
        self.row_context: int | None = None
        self.cluster_context: int | None = None
        self.is_listing_members = False
        self.lead_in = ""
        """The last sentence that introduced a list."""
        text = " ".join(simplify_text(block.text) for block in blocks)
        numbers, k = {item.number for item in self.find_references(text)}, len(self.model.labels)
        first_number = 0 if 0 in numbers and k not in numbers else 1
        self.indices = {first_number + index: index for index in range(k)}
        """The cluster that each of the paper's numbers stands for."""

    def find_references(self, text: str) -> list[ClusterReference]:
        """Return the names of clusters and centroids in `text`, such as C1, m2 or `cụm 3`."""
        return [
            ClusterReference(*match.span(), int(match[1]) if match[1] else ord(match[2]) - 96)
            for match in self.reference_pattern.finditer(fold_text(text))
        ]

    def resolve_cluster(self, text: str) -> int | None:
        """Return the one cluster that `text` names, by symbol, coordinates or starting row."""
        references = self.find_references(text)
        points = filter(None, (self.rows.parse_point(text[a:b]) for a, b in iter_groups(text)))
        is_row_label = any(text[start:end] in self.rows.labels for start, end, _ in references)
        index = next((self.find_centroid(point) for point in points), None)
        if len({item.number for item in references}) == 1 and not (
            is_row_label and index is not None
        ):
            return self.indices.get(references[0].number)
        start_rows = [r for _, _, r in self.rows.find_rows(text) if r in self.model.start.rows]
        if index is None and len(start_rows) == 1 and not references:
            return self.model.start.rows.index(start_rows[0])
        return index

    def read_listings(self, text: str) -> bool:
        """Read the clusters and centroids in `text`, and return whether it has any."""
        masked = mask_brackets(text)
        heads = [
            item
            for item in self.find_references(masked)
            if not masked[: item.start].rstrip().endswith("=") and not self._is_row(text, item)
        ]
        has_listing = False
        for head, following in pairwise([*heads, None]):
            assert head
            if (index := self.indices.get(head.number)) is not None:
                self.cluster_context = index
                segment = text[head.end : following.start if following else len(text)]
                has_listing |= self._read_segment(head.number, text[: head.end], segment)
        if heads and not has_listing:  # An assignment may follow the list.
            self._read_unnamed_listings(text[: heads[0].start])
        return has_listing or (not heads and self._read_unnamed_listings(text))

    def _is_row(self, text: str, reference: ClusterReference) -> bool:
        """Return whether `reference` is a row's label, as C1 is in Han and Kamber's exercise."""
        row = self.rows.labels.get(text[reference.start : reference.end])
        rest = text[reference.end :].lstrip(" =:")
        end = next((end for start, end in iter_groups(rest) if start == 0), 0)
        is_head = text[reference.end :].lstrip()[:1] in ("=", ":")
        return bool(row) and (not is_head or self.rows.resolve_row(rest[:end]) == row)

    def _read_segment(self, number: int, prefix: str, segment: str) -> bool:
        """Read what `segment` says of the cluster `number`, which ends `prefix`."""
        index, word = self.indices[number], find_word(mask_brackets(segment), "centroid")
        is_centroid = find_word(prefix, "centroid") or re.search(r"(?i)[mvμuz]\d+'*$", prefix)
        is_cluster = not is_centroid and find_word(prefix, "cluster")
        members_text = segment[: word.start()] if word else segment
        rows = self._parse_member_list(members_text)
        coordinates = self.parse_centroid(segment[word.end() :] if word else segment)
        if rows is not None and coordinates and not word and "{" not in segment:
            is_members = len(rows) > 1 or (is_cluster and not find_word(self.lead_in, "centroid"))
            is_members = is_members and not (
                is_centroid or self._are_coordinates(index, segment, rows, coordinates)
            )
            rows, coordinates = (rows, []) if is_members else (None, coordinates)
        if rows is not None and (not is_centroid or "{" in members_text):
            self.state_cluster(index, rows)
        elif not coordinates:
            return False
        if coordinates:
            point = tuple(map(get_value, coordinates))
            start_index = self.find_centroid(point) if self.t == 0 else None
            if start_index not in (None, index) and self.model.start.centroids:
                self.indices[number] = index = start_index  # The paper numbers them differently.
            self.state_centroid(index, coordinates)
        return True

    def _are_coordinates(
        self, index: int, segment: str, rows: Rows, coordinates: Sequence[Links]
    ) -> bool:
        """Return whether `segment`, such as `= (1, 2)`, gives `coordinates` and not `rows`."""
        if ";" in segment and re.search(r"\d,\d", segment):
            return True
        is_cluster = any(rows == self.get_true_cluster(t, index) for t in (self.t, self.t + 1))
        return not is_cluster and self.find_centroid(tuple(map(get_value, coordinates))) == index

    def _parse_member_list(self, text: str) -> Rows | None:
        flags = re.fullmatch(r"\W*([01](?:[,; ]+[01])+)\W*", text)  # A line of the matrix U.
        if flags and len(digits := re.findall("[01]", flags[1])) == self.table.size > len(
            self.attributes
        ):
            return tuple(row for row, digit in enumerate(digits, 1) if digit == "1")
        for start, end in iter_groups(text):
            if text[start] == "{":
                return self.rows.parse_members(text[start:end])
        separator = rf"{_RELATION}|{ARROW}|{get_word_pattern('members')}"
        _, *parts = split_outside_brackets(text, separator)
        members = next(filter(None, parts), "")
        members = re.sub(r"(?:[,;.\s]|\b(?:and|và|new|mới)\b)+$", "", members)
        return self.rows.parse_members(members) if members else None

    def parse_centroid(self, text: str) -> list[Links]:
        """Return the chain of each coordinate in the last `(…) = (…)` of `text`."""
        dimension, points = len(self.attributes), []
        clause = split_outside_brackets(text, ARROW)[-1]
        for part in split_outside_brackets(clause, _RELATION):
            part = re.sub(r"(?:[,;.\s]|\b(?:and|và)\b)+$", "", part)
            if dimension > 1:
                point = _POINT.match(mask_brackets(part))
                part = part[point.start(1) : point.end(1)] if point else ""
            if not part.startswith("{") and (figures := parse_figure_list(part, dimension)):
                points.append(figures)
        return [
            tuple(
                Link(link.text, link.formula, position)
                for position, link in enumerate((link for links in chain for link in links), 1)
            )
            for chain in zip(*points, strict=True)
        ]

    def _read_unnamed_listings(self, text: str) -> bool:
        """Read k sets or k centroids in a row, or else the centroid of the last cluster named."""
        groups = [text[start:end] for start, end in iter_groups(text)]
        k, is_centroid = len(self.model.labels), find_word(text, "centroid")
        sets = [self.rows.parse_members(group) for group in groups if group[0] == "{"]
        clusters = [rows for rows in sets if rows]
        if len(clusters) == k > 1 and sum(map(len, clusters)) == self.table.size:
            for index, rows in sorted(self._match_clusters(clusters).items()):
                self.state_cluster(index, rows)
            return True
        points = list(filter(None, map(self.parse_centroid, groups)))
        if is_centroid and len(points) == k and not re.search(r"\) ?[=≈]", text):
            for index, coordinates in enumerate(points):
                known_index = self.find_centroid(tuple(map(get_value, coordinates)))
                self.state_centroid(index if known_index is None else known_index, coordinates)
            return True
        is_new_value = is_centroid or text.startswith("=")
        if (
            is_new_value
            and self.cluster_context is not None
            and self.t + len(self.model.start.clusters)
        ):
            _, *sides = split_outside_brackets(text, _RELATION)
            if coordinates := self.parse_centroid(" = ".join(sides)):
                self.state_centroid(self.cluster_context, coordinates)
                return True
        return False

    def _match_clusters(self, clusters: list[Rows]) -> dict[int, Rows]:
        """Return `clusters` by index, each matched to the true cluster that it overlaps most."""
        t = self.t + (self.t == 0 or self.is_iteration_pending)
        matches: dict[int, Rows] = {}
        overlaps = sorted(
            (
                -len(set(rows).intersection(self.get_true_cluster(t, index) or ())),
                index != order,
                index,
                rows,
            )
            for order, rows in enumerate(clusters)
            for index in range(len(clusters))
        )
        for *_, index, rows in overlaps:
            if index not in matches and rows not in matches.values():
                matches[index] = rows
        return matches

    def read_coordinates(self, chains: Sequence[tuple[Chain, str, Links]]) -> bool:
        """Read `x = (2 + 1)/2 = 1.5` under the name of a cluster, and `v21 = …`."""
        has_coordinate = False
        for chain, label, links in chains if self.t or self.model.start.clusters else ():
            words = re.findall(r"[^\W_]+", fold_text(label))
            names = [A for A in self.attributes if fold_text(simplify_text(A)) in words]
            names = names or [
                A for A, letter in zip(self.attributes, "xyz", strict=False) if letter in words
            ]
            numbers = [item.number for item in self.find_references(f"{chain.lead_in} {label}")]
            if symbol := _COORDINATE_SYMBOL.search(label):
                numbers, names = (
                    [int(symbol[1])],
                    self.attributes[int(symbol[2]) - 1 : int(symbol[2])],
                )
            index = self.indices.get(numbers[-1]) if numbers else self.cluster_context
            is_mean = links and ("/" in links[0].text or symbol or find_word(label, "centroid"))
            if index is not None and len(names) == 1 and is_mean and self.attributes[1:]:
                self.state_coordinate(index, names[0], links)
                self.cluster_context, has_coordinate = index, True
        return has_coordinate

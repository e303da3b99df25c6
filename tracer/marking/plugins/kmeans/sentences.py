"""Distances, assignments and squared errors in the sentences of a k-means paper."""

import re

from tracer.algorithms.clustering.points import CLUSTER_SYMBOL
from tracer.algorithms.kmeans.algorithm import NEAREST_SYMBOL
from tracer.algorithms.kmeans.quantities import QUANTITY_TYPES
from tracer.formula.names import Argument, Name, SetValue
from tracer.marking.parsing.chains import Chain
from tracer.marking.plugins.kmeans.listings import ListingReader
from tracer.marking.plugins.sequential.points import list_subtracted_points
from tracer.marking.plugins.sequential.text import (
    ARROW,
    Links,
    find_word,
    fold_text,
    get_value,
    get_word_pattern,
    iter_groups,
    list_numeric_links,
    mask_brackets,
    parse_figure,
    parse_figure_list,
    remove_brackets,
    split_outside_brackets,
)
from tracer.normalization import match_name

_DISTANCE_CALL = re.compile(r"(?i)(?<!\w)(?:d|dist\w*|ρ|ED)\w?(²|\^\(?2\)?)? ?\(")
_DISTANCE_WORKING = re.compile(r"√|sqrt|\|")
_SQUARE = re.compile(r"²|\^\(?2")
_MAX_LEAD_IN_WORDS = 8


class SentenceReader(ListingReader):
    def read_key_line(self, symbol: str, arguments: list[str], value: str) -> bool:
        labels = {str(label): label for label in self.model.labels}
        if not arguments[0].isdecimal() or len(arguments[0]) > 2:
            return False
        resolved: list[Argument | None] = [
            int(text) if text.isdecimal() else labels.get(text) or match_name(text, self.attributes)
            for text in arguments
        ]
        name = Name(symbol, tuple(argument for argument in resolved if argument is not None))
        if None in resolved or str(name) in self.notation.entries:
            return False
        kinds = [type(argument).__name__ for argument in name.arguments]
        rows, links = self.rows.parse_numbered_set(value), parse_figure(value)
        signatures = {"Distance": "int int Label", "Centroid": "int Label str", "SSE": "int"}
        if symbol == CLUSTER_SYMBOL and kinds == ["int", "Label"] and rows is not None:
            self.add_answer(name, SetValue(rows))
        elif symbol == NEAREST_SYMBOL and kinds == ["int", "int"] and value in labels:
            self.add_answer(name, labels[value])
        elif links and signatures.get(symbol) == " ".join(kinds):
            types = (t for t in QUANTITY_TYPES if t.symbol == symbol and "number" in t.parameters)
            self.add_figure(next(types), name, links)
        else:
            return False
        return True

    def read_sentence(self, text: str) -> None:
        chains = list(self.iter_chains(text))
        if (word := find_word(text, "error")) and chains:
            self.read_listings(text[: word.start()])
            for chain, label, links in chains:
                if links and find_word(label, "error") and not self.find_references(label):
                    self.state_error(links)
                elif chain.end > word.start():
                    self.flag_chain(chain)
            return
        if self._read_listed_member(text):
            return
        self._update_row_context(text)
        distances = [self._identify_distance(*item) for item in chains]
        if any(distances):
            for (chain, label, links), identity in zip(chains, distances, strict=True):
                if identity and links:
                    is_squared = bool(_SQUARE.search(label) or find_word(label, "squared"))
                    is_squared |= self._is_bare_square_sum(label, links)
                    self.state_distance(*identity, links, is_squared)
                    self.row_context = identity[0]
                else:
                    self.flag_chain(chain)
            last_end = max(
                c.end for (c, _, _), found in zip(chains, distances, strict=True) if found
            )
            if not self.read_listings(text[last_end:]):
                self._read_assignments(text[last_end:])
        elif not (self.read_coordinates(chains) or self.read_listings(text)):
            self._read_distance_list(text)
            self._read_assignments(text)
            if (not chains and text.endswith(":")) or len(text.split()) <= _MAX_LEAD_IN_WORDS:
                self.lead_in = text if find_word(text, "cluster", "centroid") else self.lead_in

    def _read_listed_member(self, text: str) -> bool:
        """Read a row alone on its line, below a line such as `Cluster 1 contains:`."""
        row = self.rows.resolve_row(text) if self.is_listing_members else None
        if row and self.cluster_context is not None:
            self.state_nearest(row, self.cluster_context)
            return True
        self.is_listing_members = bool(
            find_word(text, "cluster") and find_word(text, "members") and text[-1] in ":-"
        )
        return False

    def _read_distance_list(self, text: str) -> None:
        """Read a row's distances to all the centroids in order, as in `A2 → 5, 6, 4 → C3`."""
        head, *parts = split_outside_brackets(text, rf"{ARROW}|:")
        row, labels = self.rows.resolve_row(head), self.model.labels
        figures = parse_figure_list(parts[0], len(labels)) if row and parts and labels[1:] else []
        if row and figures and tuple(map(get_value, figures)) != self.rows.coordinates[row]:
            for index, links in enumerate(figures):
                self.state_distance(row, index, links, is_squared=False)

    def _update_row_context(self, text: str) -> None:
        """Remember the row that `text` opens with, as in `For point A1 (2, 10):`."""
        head = split_outside_brackets(text, rf"[:=]|{ARROW}")[0]
        if len(head.split()) > _MAX_LEAD_IN_WORDS or _DISTANCE_CALL.search(head):
            return
        rows = {row for _, _, row in self.rows.find_rows(mask_brackets(head))}
        is_point = find_word(head, "point") or head.startswith("(")
        if not rows and is_point and not self.find_references(head):
            rows = {self.rows.resolve_row(head[a:b]) or 0 for a, b in iter_groups(head)} - {0}
        if len(rows) == 1 and not self.find_references(head):
            self.row_context = rows.pop()

    def _identify_distance(self, chain: Chain, label: str, links: Links) -> tuple[int, int] | None:
        """Return the row and the cluster whose distance `chain` gives, if it is one."""
        working = links[0].text if links else ""
        call = _DISTANCE_CALL.search(label)
        is_named = call or find_word(label, "distance") or re.fullmatch(r"[dD]\d", label)
        has_working = _DISTANCE_WORKING.search(working) or "‖" in label or "|" in label
        has_working = has_working or self._is_bare_square_sum(label, links)
        # With several attributes, one figure after the name of a centroid is a distance to it.
        is_centroid = self.row_context and self.reference_pattern.fullmatch(fold_text(label))
        is_targeted = self.attributes[1:] and (
            (is_centroid and links and "(" not in working)
            or re.match(get_word_pattern("and"), fold_text(label[self._measure_row_name(label) :]))
        )
        if not (has_working or (chain.relation and (is_named or is_targeted))):
            return None
        if find_word(label, "least") or "min" in fold_text(label):
            return None
        row, index = self._resolve_endpoints(label, call)
        points = list(list_subtracted_points(working))
        context_point = self.rows.coordinates.get(row or self.row_context or 0)
        if points and len(points[0]) == len(self.attributes):
            for point, other in sorted((points, points[::-1]), key=lambda p: p[0] != context_point):
                found_row, found_index = self.rows.find_by_point(point), self.find_centroid(other)
                if point == context_point:
                    found_row = row or self.row_context
                is_consistent = row in (None, found_row) and index in (None, found_index)
                if found_row and found_index is not None and is_consistent:
                    return found_row, found_index
            if not row and context_point not in points:
                return None
        row = row or self.row_context
        return (row, index) if row and index is not None else None

    def _measure_row_name(self, label: str) -> int:
        """Return the length of the row's name and space that start `label`, as in `P3 to C1`."""
        return next((end + 1 for start, end, _ in self.rows.find_rows(label) if start == 0), 0)

    def _is_bare_square_sum(self, label: str, links: Links) -> bool:
        """Return whether `links` start with a squared distance, and `label` gives it no name."""
        working = links[0].text if links else ""
        points = list(list_subtracted_points(working))
        return bool(
            points
            and len(points[0]) == len(self.attributes)
            and _SQUARE.search(working)
            and not (_DISTANCE_WORKING.search(working) or any(map(str.isalpha, label)))
        )

    def is_aside(self, chain: Chain) -> bool:
        """Return False for a figure that may be a distance, even if it is a whole number."""
        links = list_numeric_links(chain)
        if not links or find_word(chain.label, "error"):
            return super().is_aside(chain)
        points = list(list_subtracted_points(links[0].text))
        is_worked = points and len(points[0]) == len(self.attributes)
        is_named = (
            chain.relation
            and self.attributes[1:]
            and self.find_references(chain.label)
            and self.rows.find_rows(f"{chain.lead_in} {chain.label}")
            and not find_word(chain.label, "cluster")
        )
        return not (is_worked or is_named) and super().is_aside(chain)

    def _resolve_endpoints(
        self, label: str, call: re.Match[str] | None
    ) -> tuple[int | None, int | None]:
        """Return the row and the cluster that the `label` of a distance names."""
        if call or "‖" in label or "|" in label:
            inner_text = remove_brackets(label[call.end() - 1 :]) if call else label.strip("‖|²")
            parts = split_outside_brackets(inner_text, rf"[,;]|-|{ARROW}")
            for first, second in (parts, parts[::-1]) if len(parts) == 2 else ():
                row, index = self.rows.resolve_row(first), self.resolve_cluster(second)
                if row and index is not None:
                    return row, index
        if number := re.fullmatch(r"[dD](\d)", label):
            return None, self.indices.get(int(number[1]))
        mentions = self.rows.find_rows(label)
        for start, end, row in mentions:
            rest = label[end:].lstrip()
            rest = rest[next((b for a, b in iter_groups(rest) if a == 0), 0) :]  # Its coordinates.
            if (index := self.resolve_cluster(f"{label[:start]} {rest}")) is not None:
                return row, index
        index = self.resolve_cluster(label)
        is_centroid_row = index is not None and not self.find_references(label)
        return mentions[0][2] if mentions and not is_centroid_row else None, index

    def _read_assignments(self, text: str) -> None:
        """Read each `rows → cluster` in `text`. Without rows, it is about the last row named."""
        if find_word(text, "hypothetical"):
            return
        text = re.sub(r"(?<=[^\W\d]) ?[:=] ?(?=\d\W*$)", " ", text)  # Assigned cluster: 1
        masked, start = mask_brackets(text), 0
        references = [
            item
            for item in self.find_references(masked)
            if text[item.start : item.end] not in self.rows.labels
            or re.search(
                rf"(?:{ARROW}|{get_word_pattern('and', 'assign')}) ?$",
                fold_text(text[: item.start]),
            )
        ]
        for reference in references:
            clause = masked[start : reference.start]
            if re.search(rf"{get_word_pattern('from')} ?$", fold_text(clause)):
                continue
            is_first, start = start == 0, reference.end
            rows = [row for _, _, row in self.rows.find_rows(clause)]
            is_short = is_first and len(clause.split()) <= _MAX_LEAD_IN_WORDS
            rows = rows or ([self.row_context] if self.row_context and is_short else [])
            is_linked = re.search(ARROW, clause) or find_word(clause, "assign")
            has_figure = re.match(r" ?[:=] ?\d", text[reference.end :])
            if is_linked and not has_figure and reference.number in self.indices:
                for row in rows:
                    self.state_nearest(row, self.indices[reference.number])

"""The tables of a paper on hierarchical clustering: matrices, pairs, merges and clusters."""

import re
from collections.abc import Sequence

from tracer.algorithms.clustering.points import Rows
from tracer.marking.plugins.hierarchical.sentences import SentenceReader
from tracer.marking.plugins.sequential.text import Links, find_word, parse_figure
from tracer.readers.blocks import Block

Cells = list[str]


class HierarchicalReader(SentenceReader):
    def read_table(self, rows: list[Cells], blocks: Sequence[Block]) -> None:
        header, *body = rows
        if not body or not header[1:]:
            return
        if not header[-1] and self.resolve_cluster(header[0]):  # The corner cell is missing.
            header = ["", *header[:-1]]
        columns = list(map(self.resolve_cluster, header[1:]))
        if all(columns) and all(self.resolve_cluster(cells[0]) for cells in body):
            self._read_named_matrix(header, body, blocks)
        elif any(find_word(cell, "merge", "step", "iteration") for cell in header) or find_word(
            header[-1], "height"
        ):
            self._read_merge_lines(header, body, blocks[1:])
        elif any(find_word(cell, "distance") or cell == "d" for cell in header):
            self._read_pair_lines(header, body, blocks[1:])
        elif find_word(header[0], "cluster"):
            self._read_cluster_lines(body, blocks[1:])

    def read_matrix(self, rows: list[Cells], block: Block) -> bool:
        """Read a matrix that names its clusters, or else the first one, which has every row."""
        size = self.table.size
        if len(rows) == max(map(len, rows)) == size and all(parse_figure(c[0]) for c in rows):
            for i, cells in enumerate(rows, 1):
                for j, cell in enumerate(cells, 1):
                    if i != j and cell.strip("0.,") and (links := parse_figure(cell)):
                        self.state_distance(((i,), (j,)), links)
            return True
        width = max(map(len, rows))
        rows = [
            [""] * (width - len(rows[0])) + rows[0],
            *(c + [""] * (width - len(c)) for c in rows[1:]),
        ]
        names = [*rows[0][1:], *(cells[0] for cells in rows[1:])]
        if is_named := all(map(self.resolve_cluster, names)):
            self._read_named_matrix(rows[0], rows[1:], [block] * len(rows))
        return is_named

    def _read_named_matrix(self, header: Cells, body: list[Cells], blocks: Sequence[Block]) -> None:
        columns = [self.resolve_cluster(cell) or () for cell in header[1:]]
        lines = [self.resolve_cluster(cells[0]) or () for cells in body]
        clusters = list(dict.fromkeys([*columns, *lines]))
        if len({row for rows in clusters for row in rows}) < self.table.size:
            # A merged cluster may keep the name of one of its rows.
            current = {row: rows for rows in self.clusters for row in rows}
            if len({current[rows[0]] for rows in clusters}) == len(clusters) == len(self.clusters):
                columns, lines = ([current[rows[0]] for rows in side] for side in (columns, lines))
        self.select_block(blocks[0])
        self.state_clusters(clusters)
        for first, cells, block in zip(lines, body, blocks[1:], strict=True):
            self.select_block(block)
            self.add_prose()
            for second, heading, cell in zip(columns, header[1:], cells[1:], strict=True):
                self.select_block(block, cells[0], heading, cell)
                links = _parse_result(cell)
                is_padding = not cell.strip("0.,") and self._has_mirror(
                    body, lines, columns, first, second
                )
                if links and set(first).isdisjoint(second) and not is_padding:
                    self.state_distance((first, second), links)
                elif not links and re.search(r"\d[.,]\d", cell):
                    self.add_unread()

    def _has_mirror(
        self, body: list[Cells], lines: list[Rows], columns: list[Rows], first: Rows, second: Rows
    ) -> bool:
        """Return whether the cell across the diagonal from (`first`, `second`) is not zero."""
        is_present = second in lines and first in columns
        return is_present and bool(body[lines.index(second)][columns.index(first) + 1].strip("0.,"))

    def _read_merge_lines(self, header: Cells, body: list[Cells], blocks: Sequence[Block]) -> None:
        figure_columns = [
            index
            for index, heading in enumerate(header)
            if find_word(heading, "distance", "height") or heading == "d"
        ]
        for cells, block in zip(body, blocks, strict=True):
            self.select_block(block)
            links = next(filter(None, (_parse_result(cells[i]) for i in figure_columns)), ())
            texts = [
                cell
                for index, (heading, cell) in enumerate(zip(header, cells, strict=True))
                if index not in figure_columns
                and not find_word(heading, "step", "iteration", "count")
                if not cell.isdigit() or find_word(heading, "cluster", "point")
            ]
            listings = [
                [rows]
                if (rows := self.resolve_cluster(text)) and "}, " not in text
                else self.find_clusters(text)
                for text in texts
            ]
            unions = [
                tuple(sorted({row for rows in listing for row in rows})) for listing in listings
            ]
            if len(unions) > 1 and set(unions[0]).isdisjoint(
                unions[1]
            ):  # One column for each part.
                unions[0] = tuple(sorted(unions[0] + unions[1]))
            is_partition = (
                bool(listings) and len(listings[0]) > 2 and len(unions[0]) == self.table.size
            )
            if is_partition or (
                listings
                and len(listings[0]) == 2
                and len(self.clusters) == 3
                and len(unions[0]) == self.table.size
            ):
                new_clusters = [rows for rows in listings[0] if self.count_parts(rows) > 1]
                for rows in new_clusters:
                    self.state_merge(rows, links)
                self.add_prose()
            elif unions and unions[0][1:] and not self.state_merge(unions[0], links):
                self.add_unread()

    def _read_pair_lines(self, header: Cells, body: list[Cells], blocks: Sequence[Block]) -> None:
        for cells, block in zip(body, blocks, strict=True):
            self.select_block(block)
            pair = self.resolve_pair(re.sub(r"^[dD](?=\()", "", cells[0]))
            start = 1 if pair else 2
            pair = pair or (self.resolve_pair(f"{cells[0]}; {cells[1]}") if cells[2:] else None)
            results = [cell for cell in cells[start:] if _parse_result(cell)]
            if pair and results:
                is_working = results[1:] and re.search("√|sqrt", results[0]) and not results[2:]
                chain = parse_figure(" = ".join(results)) if is_working else ()
                self.state_distance(pair, chain or _parse_result(results[-1]))

    def _read_cluster_lines(self, body: list[Cells], blocks: Sequence[Block]) -> None:
        clusters = [self.resolve_cluster(cells[1]) or () for cells in body]
        if self.is_partition(clusters) and all(clusters):
            self.select_block(blocks[0], *(cells[1] for cells in body))
            self.state_clusters(clusters)
            if len(clusters) == self.run.log.header.options.get("k"):
                self.state_cut(clusters)
            for block in blocks:
                self.select_block(block)
                self.add_prose()


def _parse_result(cell: str) -> Links:
    """Return the figure in `cell`, which may follow a formula such as min(3.61, 2.83)."""
    return parse_figure(cell) or ("=" in cell and parse_figure(cell.rpartition("=")[2])) or ()

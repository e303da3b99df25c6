"""The tables of a k-means paper: one line for each point, each cluster or each iteration."""

import re
from collections.abc import Sequence

from tracer.marking.plugins.kmeans.iterations import find_iteration_number
from tracer.marking.plugins.kmeans.sentences import SentenceReader
from tracer.marking.plugins.sequential.text import (
    find_word,
    fold_text,
    parse_figure,
    simplify_text,
)
from tracer.readers.blocks import Block

Cells = list[str]


class KMeansReader(SentenceReader):
    def read_table(self, rows: list[Cells], blocks: Sequence[Block]) -> None:
        header, *body = rows
        body_blocks = blocks[1:]
        if self._has_second_header(header, body):
            header = [f"{a} {b}".strip() for a, b in zip(header, body[0], strict=True)]
            body, body_blocks = body[1:], blocks[2:]
        if not body or not header[1:]:
            return
        indices = [self._resolve_cluster_cell(cells[0]) for cells in body]
        has_cluster_lines = None not in indices and len(set(indices)) == len(indices)
        has_cluster_lines &= not (
            find_word(header[0], "point") and self.rows.resolve_row(body[0][0])
        )
        point_count = sum(map(bool, map(self.rows.resolve_row, header[1:])))
        if find_word(header[0], "iteration"):
            self._read_iteration_lines(header, body, body_blocks)
        elif has_cluster_lines and point_count >= max(self.table.size, len(header) - 2):
            header, *body = map(list, zip(header, *body, strict=True))
            self._read_point_lines(header, body, [body_blocks[0]] * len(body))
            for block in body_blocks:
                self.select_block(block)
                self.add_prose()
        elif (
            has_cluster_lines
            and (find_word(header[0], "cluster", "centroid") or self.find_references(body[0][0]))
            and len(body) < self.table.size
        ):
            self._read_cluster_lines(header, body, body_blocks)
        else:
            self._read_point_lines(header, body, body_blocks)

    def read_matrix(self, rows: list[Cells], block: Block) -> bool:
        """Read a matrix of distances or of 0s and 1s, with a line or a column for each point."""
        size, k = self.table.size, len(self.model.labels)
        if len(set(map(len, rows))) > 1 or not all(_is_figure(c) for cells in rows for c in cells):
            return False
        lines = rows if len(rows) == size else list(map(list, zip(*rows, strict=True)))
        if (len(lines), len(lines[0])) != (size, k) or size == k:
            return False
        points = [self.rows.parse_point("; ".join(cells)) for cells in lines]
        if points != list(self.rows.coordinates.values()):  # Otherwise it is the data.
            header = ["", *(f"C{number}" for number in self.indices)]
            body = [[str(row), *cells] for row, cells in enumerate(lines, 1)]
            self._read_point_lines(header, body, [block] * size, range(1, size + 1))
        return True

    def _has_second_header(self, header: Cells, body: list[Cells]) -> bool:
        first_row, *other_rows = self._resolve_rows(header, body) or [None]
        is_followed_by_points = bool(other_rows) and all(other_rows)
        return is_followed_by_points and not (first_row or any(map(_is_figure, body[0])))

    def _resolve_cluster_cell(self, cell: str) -> int | None:
        cell = re.sub(r"(?<=\d)\s*(?:←|\([^\W\d]).*", "", cell)  # A remark follows the cluster.
        return (
            self.indices.get(int(cell))
            if re.fullmatch(r"[0-9]{1,2}", cell)
            else self.resolve_cluster(cell)
        )

    def _find_attribute_columns(self, header: Cells) -> list[int]:
        """Return the index in `header` of each attribute, or [] unless it has them all."""
        keys = list(map(fold_text, header))
        names = [fold_text(simplify_text(A)) for A in self.attributes]
        return [keys.index(name) for name in names] if set(names) <= set(keys) else []

    def _resolve_rows(self, header: Cells, body: Sequence[Cells]) -> list[int | None]:
        """Return the row that each line of `body` is about, by its name or its coordinates."""
        columns = self._find_attribute_columns(header)
        rows: list[int | None] = []
        for cells in body:
            excluded = list(filter(None, rows))
            point = self.rows.parse_point("; ".join(cells[index] for index in columns))
            named_row = None if 0 in columns else self.rows.resolve_row(cells[0], excluded)
            if point and self.rows.coordinates.get(named_row or 0) != point:
                named_row = self.rows.find_by_point(point, excluded) or named_row
            rows.append(named_row)
        return rows

    def _read_point_lines(
        self,
        header: Cells,
        body: list[Cells],
        blocks: Sequence[Block],
        known_rows: Sequence[int] = (),
    ) -> None:
        rows = list(known_rows) or self._resolve_rows(header, body)
        lines = [line for line in zip(rows, body, blocks, strict=True) if line[0]]
        distance_columns, cluster_column = self._classify_columns(
            header, [line[1] for line in lines]
        )
        flags = [[cells[column] for column in distance_columns] for _, cells, _ in lines]
        is_partition_matrix = all(
            set(line) <= {"0", "1"} and line.count("1") == 1 for line in flags
        )
        if distance_columns and is_partition_matrix:
            self.select_block(
                blocks[0], "; ".join(" ".join(line) for line in zip(*flags, strict=True))
            )
            for column, index in distance_columns.items():
                members = sorted(row for row, cells, _ in lines if row and cells[column] == "1")
                self.state_cluster(index, tuple(members))
            return
        if distance_columns:
            # A second whole table of distances is another iteration, even with nothing between.
            self.is_iteration_pending |= (
                len(self.assignments) == self.table.size == len(lines) and self.has_distance_table
            )
            self.begin_if_due()
            self.has_distance_table = True
        elif cluster_column is not None and len(lines) == self.table.size:
            labels = [self._resolve_cluster_cell(cells[cluster_column]) for _, cells, _ in lines]
            for index in sorted({index for index in labels if index is not None}):
                members = [
                    row for (row, _, _), i in zip(lines, labels, strict=True) if row and i == index
                ]
                self.select_block(
                    blocks[rows.index(members[0])],
                    header[cluster_column],
                    str(self.model.labels[index]),
                )
                self.state_cluster(index, tuple(sorted(members)))
            return
        for row, cells, block in lines:
            assert row
            for column, index in distance_columns.items():
                self.select_block(block, cells[0], header[column], cells[column])
                if links := parse_figure(re.sub(r"\s*\([^\d()]*\)$", "", cells[column])):
                    is_squared = find_word(header[column], "squared") or re.search(
                        r"²|\^\(?2", header[column]
                    )
                    self.state_distance(
                        row,
                        index,
                        links,
                        bool(is_squared) and not re.search("√|sqrt", header[column]),
                    )
                elif any(map(str.isdigit, cells[column])):
                    self.add_unread()
            if cluster_column is not None:
                self.select_block(block, cells[0], header[cluster_column], cells[cluster_column])
                if (nearest := self._resolve_cluster_cell(cells[cluster_column])) is not None:
                    self.state_nearest(row, nearest)
                elif any(map(str.isalnum, cells[cluster_column])):
                    self.add_unread()

    def _classify_columns(
        self, header: Cells, body: list[Cells]
    ) -> tuple[dict[int, int], int | None]:
        """Return the cluster of each column of distances, and the column of new clusters."""
        distance_columns: dict[int, int] = {}
        unnamed_columns, cluster_column = [], None
        attribute_columns = self._find_attribute_columns(header)
        for column, heading in enumerate(header):
            cells = [line[column] for line in body if line[column]]
            if column == 0 or column in attribute_columns or not cells:
                continue
            is_numeric = 2 * sum(map(_is_figure, cells)) > len(cells)
            index = None if find_iteration_number(heading) else self.resolve_cluster(heading)
            is_assignment = find_word(heading, "cluster", "assign", "iteration") or not is_numeric
            if is_numeric and index is not None:
                distance_columns[column] = index
            elif is_numeric and re.fullmatch(r"(?i)(?:d|dist\w*|kc) ?\d", heading):
                unnamed_columns.append(column)
            elif is_assignment and 2 * sum(
                self._resolve_cluster_cell(c) is not None for c in cells
            ) > len(cells):
                is_coordinates = all(map(self.rows.parse_point, cells)) and self.attributes[1:]
                if not (
                    find_word(heading, "old")
                    or (is_coordinates and not find_word(heading, "cluster", "assign", "centroid"))
                ):
                    cluster_column = column
            elif is_numeric and find_word(heading, "distance") and not find_word(heading, "least"):
                unnamed_columns.append(column)
        if not distance_columns and len(unnamed_columns) == len(self.model.labels):
            distance_columns = dict(zip(unnamed_columns, self.indices.values(), strict=False))
        # Of two columns for one cluster, the working and the result, the last has the figure.
        last_columns = {index: column for column, index in distance_columns.items()}
        return {column: index for index, column in last_columns.items()}, cluster_column

    def _read_cluster_lines(
        self, header: Cells, body: list[Cells], blocks: Sequence[Block]
    ) -> None:
        attribute_columns = self._find_attribute_columns(header)
        for cells, block in zip(body, blocks, strict=True):
            index = self._resolve_cluster_cell(cells[0])
            assert index is not None
            chain = []
            for column, (heading, cell) in enumerate(zip(header, cells, strict=True)):
                if (
                    column == 0
                    or column in attribute_columns
                    or find_word(heading, "old", "count", "error")
                ):
                    continue
                self.select_block(block, cells[0], heading, cell)
                is_centroid = find_word(heading, "centroid")
                rows = None if is_centroid else self.rows.parse_members(cell)
                if rows is not None and (
                    find_word(heading, "members", "point", "cluster")
                    or not self.parse_centroid(cell)
                ):
                    self.state_cluster(index, rows)
                elif (is_centroid or self.attributes[1:]) and self.parse_centroid(cell):
                    chain = [cell]
            if attribute_columns:
                chain = chain or ["(" + "; ".join(cells[i] for i in attribute_columns) + ")"]
            self.select_block(block)
            if coordinates := self.parse_centroid(" = ".join(chain)):
                self.state_centroid(index, coordinates)

    def _read_iteration_lines(
        self, header: Cells, body: list[Cells], blocks: Sequence[Block]
    ) -> None:
        for cells, block in zip(body, blocks, strict=True):
            self.select_block(block)
            self.read_context(f"{header[0]} {cells[0]}")
            for heading, cell in zip(header[1:], cells[1:], strict=True):
                self.select_block(block, cells[0], heading, cell)
                self.read_sentence(f"{heading} = {cell}")


def _is_figure(cell: str) -> bool:
    return bool(parse_figure(cell))

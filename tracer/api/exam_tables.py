"""The `solve` and `generate` blocks of an exam, and their tables as set.json stores them."""

import os
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from itertools import filterfalse
from typing import Any

from msgspec import Struct, structs

from tracer import options
from tracer.algorithms.base import Algorithm
from tracer.api.generate import build_part_spec
from tracer.api.solve import Solution, solve
from tracer.api.variant_set import DrawCache, solve_part
from tracer.commands import generate as generate_command
from tracer.commands import solve as solve_command
from tracer.errors import TracerError
from tracer.evaluation.lookup import find_algorithm
from tracer.generation.manifest import PartSpec
from tracer.generation.options import GenerateOptions
from tracer.generation.table_files import format_table
from tracer.generation.variants import generate_variants
from tracer.readers.grid import STORED_NUMBER_MARKER
from tracer.readers.sources import read_grid
from tracer.rendering.options import RenderOptions
from tracer.table.inference.instances import is_description, list_instance_sources
from tracer.table.options import ReadOptions

StoredPart = tuple[PartSpec, str]
"""A part that asks for a whole solution, and its table as CSV text."""
_FILE_READ_OPTIONS = ("sheet", "encoding", "hidden_cells")


class ExamSolution(Solution):
    """One algorithm's solution of a block. `solutions` holds those of all its algorithms."""

    def __init__(
        self, solution: Solution, store_part: Callable[[], StoredPart], is_generated: bool
    ) -> None:
        super().__init__(solution.log, solution.model, solution.render_options, [])
        self.inputs = solution.inputs
        self._store_part = store_part
        self.is_generated = is_generated
        self.solutions: Sequence[ExamSolution] = ()

    @cached_property
    def stored_part(self) -> StoredPart:
        return self._store_part()


class _GeneratedBlock(Struct, frozen=True):
    parts: list[PartSpec]
    tables: DrawCache[str]
    inputs: list[str]


class ExamTables:
    """The implementation of an exam's blocks. A `generate` block uses the table of `draw`."""

    def __init__(self, seed: int) -> None:
        self.draw = 1
        self._seed = seed
        self._generated_blocks: dict[str, _GeneratedBlock] = {}
        self._given_ids: dict[str, str] = {}

    @property
    def given_tables(self) -> dict[str, str]:
        """The given tables that parts have asked about, as CSV text, by id."""
        return {table_id: table for table, table_id in self._given_ids.items()}

    def get_generated_tables(self, draw: int) -> dict[str, str]:
        """Return the table of each `generate` block for `draw` as CSV text, by id."""
        return {
            block.parts[0].table: block.tables[draw] for block in self._generated_blocks.values()
        }

    def solve_given(self, algorithm: str, table: str, **raw_options: Any) -> ExamSolution:
        """Solve `table` with each of the comma-separated names in `algorithm`."""

        def solve_one(definition: Algorithm) -> ExamSolution:
            names = options.list_option_names(solve_command.list_option_groups(definition))
            own_options = {name: value for name, value in raw_options.items() if name in names}
            if definition.predict is None and "," in algorithm:
                own_options.pop("classify", None)
            solution = solve(definition.name, table, **own_options)
            return ExamSolution(
                solution, lambda: self._store_given(definition, table, own_options, solution), False
            )

        return _link_solutions(list(map(solve_one, _find_algorithms(algorithm))))

    def solve_generated(
        self, algorithm: str, like: str | None = None, **raw_options: Any
    ) -> ExamSolution:
        """Solve the variant `draw` of the table `like` with each algorithm in `algorithm`."""
        if like is None:
            raise TracerError("lessons.needs_like")
        display = {
            name: raw_options.pop(name)
            for name in options.list_option_names([RenderOptions])
            if name in raw_options
        }
        key = repr((algorithm, like, sorted(raw_options.items())))
        if key not in self._generated_blocks:
            self._generated_blocks[key] = self._start_generating(algorithm, like, raw_options)
        block = self._generated_blocks[key]
        table = block.tables[self.draw]

        def solve_one(part: PartSpec) -> ExamSolution:
            solution = solve_part(part, table, **display)
            solution.inputs = [*solution.inputs, *block.inputs]
            return ExamSolution(solution, lambda: (_add_digits(part, solution), table), True)

        return _link_solutions(list(map(solve_one, block.parts)))

    def _start_generating(
        self, algorithm: str, like: str, raw_options: Mapping[str, Any]
    ) -> _GeneratedBlock:
        definitions = _find_algorithms(algorithm)
        settings = options.parse_options(GenerateOptions, raw_options)
        questions = generate_command.build_questions(definitions, like, raw_options)
        variants = generate_variants(
            questions, structs.replace(settings, seed=settings.seed + self._seed)
        )
        table_id = f"generated-{len(self._generated_blocks) + 1}"
        return _GeneratedBlock(
            [structs.replace(build_part_spec(question), table=table_id) for question in questions],
            DrawCache(format_table(variant.rows) for variant in variants),
            [like],
        )

    def _store_given(
        self, algorithm: Algorithm, path: str, raw_options: Mapping[str, Any], solution: Solution
    ) -> StoredPart:
        """Return the part that reproduces `solution` from a copy of the table at `path`.

        Raise `TracerError` if `raw_options` name another file, or the copy has other answers.
        """
        _require_no_files(algorithm, raw_options)
        read_options = options.parse_options(ReadOptions, raw_options)
        table = format_table(_read_cells(path, read_options))
        excluded_names = {*options.list_option_names([RenderOptions]), *_FILE_READ_OPTIONS}
        part = PartSpec(
            points=0,
            algorithm=algorithm.name,
            table=self._given_ids.setdefault(table, f"given-{len(self._given_ids) + 1}"),
            options={
                name: value for name, value in raw_options.items() if name not in excluded_names
            },
        )
        display = structs.asdict(solution.render_options)
        for candidate in (part, _fix_column_roles(part, solution)):
            try:
                if solve_part(candidate, table, **display).render("answers") == solution.render(
                    "answers"
                ):
                    return _add_digits(candidate, solution), table
            except TracerError:
                continue
        raise TracerError("exams.table_not_stored", path=os.path.basename(path))


def _find_algorithms(names: str) -> list[Algorithm]:
    definitions = (find_algorithm(name.strip()) for name in names.split(","))
    return list({definition.name: definition for definition in definitions}.values())


def _link_solutions(solutions: list[ExamSolution]) -> ExamSolution:
    solutions[0].solutions = solutions
    return solutions[0]


def _add_digits(part: PartSpec, solution: Solution) -> PartSpec:
    """Return `part` with the decimals that `solution` asks for, which set marking's tolerance."""
    return structs.replace(part, options=part.options | {"digits": solution.render_options.digits})


def _require_no_files(algorithm: Algorithm, raw_options: Mapping[str, Any]) -> None:
    paths_by_option = {
        option.flag: raw_options.get(option.name)
        for option in options.list_option_specs(algorithm.options)
        if option.is_file_name
    }
    sources = list_instance_sources(raw_options.get("classify"))
    paths_by_option["--classify"] = next(filterfalse(is_description, sources), None)
    for flag, path in paths_by_option.items():
        if path:
            raise TracerError("exams.file_option", option=flag, path=os.path.basename(str(path)))


def _read_cells(path: str, read_options: ReadOptions) -> list[list[str]]:
    grid = read_grid(
        path, read_options.sheet, read_options.encoding, hidden=read_options.hidden_cells
    )
    rows = [*([grid.header] if grid.header else []), *grid.rows]
    return [[cell.replace(STORED_NUMBER_MARKER, "") for cell in row] for row in rows]


def _fix_column_roles(part: PartSpec, solution: Solution) -> PartSpec:
    """Return `part` with options for what a file may declare and a CSV copy cannot."""
    table = solution.log.header.table
    roles = {
        "target": table.target_column and table.target_column.name,
        "numeric": [column.name for column in table.attributes if column.is_numeric],
        "categorical": [column.name for column in table.attributes if not column.is_numeric],
        "keep": [column.name for column in table.attributes],
        "decimal": part.options.get("decimal", "point"),
    }
    return structs.replace(
        part, options=part.options | {name: value for name, value in roles.items() if value}
    )

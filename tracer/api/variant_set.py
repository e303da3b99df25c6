"""The base class of generated sets and exams: assigning variants to students, and saving them."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from tempfile import TemporaryFile
from typing import IO, Any

from msgspec import structs

from tracer import files, limits
from tracer.api.extensions import require_directory_name
from tracer.api.solve import Solution, localize_errors, solve
from tracer.document import writers
from tracer.errors import TracerError, build_unknown_name_error
from tracer.generation import manifest, output
from tracer.generation.answer_sheet import AnswerSheet
from tracer.generation.assignment import assign_variants, match_students
from tracer.generation.roster import Student
from tracer.generation.table_files import contains_table, get_table_path
from tracer.generation.transaction import recover_directory
from tracer.readers.sources import Upload
lazy from tracer.api.check import Marker

Progress = Callable[[int, int], None]
"""A callback that receives the number of completed steps and the total."""
FileBuilder = tuple[str, Callable[[], str | bytes]]
"""A file's name, and the function that returns its content."""
_IMAGE_FORMATS = ("svg", "png")


class DrawCache[Item]:
    """The items of an endless sequence by draw number, from 1. Each is generated on first use."""

    def __init__(self, items: Iterator[Item]) -> None:
        self._iterator = items
        self._items: list[Item] = []
        self._error: BaseException | None = None

    def __getitem__(self, draw: int) -> Item:
        self.generate_first(draw)
        return self._items[draw - 1]

    def generate_first(self, count: int, progress: Progress | None = None) -> None:
        """Generate the first `count` items."""
        while len(self._items) < count:
            if self._error:  # A generator cannot resume after an exception.
                raise self._error
            try:
                self._items.append(next(self._iterator))
            except BaseException as error:
                self._error = error
                raise
            if progress:
                progress(len(self._items), count)


class _SpooledFiles(Mapping[str, bytes]):
    """File contents by name, stored in `buffer` so that a large set is never fully in memory."""

    def __init__(self, buffer: IO[bytes], contents: Iterable[tuple[str, bytes]]) -> None:
        self._buffer = buffer
        self._spans = {name: (buffer.tell(), buffer.write(content)) for name, content in contents}

    def __getitem__(self, name: str) -> bytes:
        offset, size = self._spans[name]
        self._buffer.seek(offset)
        return self._buffer.read(size)

    def __iter__(self) -> Iterator[str]:
        return iter(self._spans)

    def __len__(self) -> int:
        return len(self._spans)


class VariantSet:
    def __init__(self, set_manifest: manifest.Manifest, inputs: Sequence[str]) -> None:
        self.inputs = list(inputs)
        self._apply_manifest(set_manifest)

    @property
    def lang(self) -> str:
        return self._manifest.lang

    def _get_tables(self, draw: int) -> dict[str, str]:
        """Return the generated tables of the variant `draw` as CSV text, by id."""
        raise NotImplementedError

    def _list_variant_builders(self, index: int, format: str) -> Iterator[FileBuilder]:
        """Yield the builders of the files of the variant at `index`."""
        raise NotImplementedError

    def _list_overview_builders(self, format: str) -> Iterator[FileBuilder]:
        """Yield the builders of the documents that cover all variants."""
        return iter(())

    def _build_answer_sheet(self, index: int) -> AnswerSheet:
        """Return the answer sheet of the variant at `index`."""
        raise NotImplementedError

    def _apply_manifest(self, set_manifest: manifest.Manifest) -> None:
        """Store `set_manifest`, with the tables of the draws that it assigns."""
        entries = [
            structs.replace(entry, tables=self._get_tables(entry.draw))
            for entry in set_manifest.variants
        ]
        self._manifest = structs.replace(set_manifest, variants=entries)

    def _restore_previous_assignment(
        self, directory: files.Path, previous_manifest: manifest.Manifest
    ) -> None:
        """Reassign to each returning student the variant recorded in `previous_manifest`.

        If the seed differs, or the options reproduce none of the tables recorded there or saved in
        `directory`, warn and keep the new assignment.
        """
        students = [entry.student for entry in self._manifest.variants]
        old_entries = [*previous_manifest.variants, *previous_manifest.removed]
        matches = match_students(students, old_entries).values()
        returning_entries = [entry for entry in matches if entry.student != Student()]
        if not returning_entries:
            return

        def is_reproduced(entry: manifest.Entry) -> bool:
            tables = self._get_tables(entry.draw).values()
            return not tables or any(
                table in entry.tables.values()
                or contains_table(get_table_path(directory, entry), table)
                for table in tables
            )

        if previous_manifest.seed != self._manifest.seed or not any(
            map(is_reproduced, returning_entries)
        ):
            if warn := limits.get_limits().on_warning:
                warn(TracerError("exercises.new_tables", seed=previous_manifest.seed))
            return
        entries = assign_variants(students, old_entries)
        draws = {entry.draw for entry in entries}
        removed = [
            entry for entry in old_entries if entry.draw not in draws and entry.student != Student()
        ]
        self._apply_manifest(structs.replace(self._manifest, variants=entries, removed=removed))

    def build_files(
        self, format: str = "html", progress: Progress | None = None, answer_sheet: bool = False
    ) -> dict[str, bytes]:
        """Return the content of every file of the set in `format`, by file name.

        `answer_sheet` adds each variant's sheet to fill in, as text and as a Word file.
        """
        with localize_errors({"lang": self.lang}):
            return dict(self._generate_files(format, progress, answer_sheet))

    def _generate_files(
        self, format: str, progress: Progress | None, answer_sheet: bool
    ) -> Iterator[tuple[str, bytes]]:
        builders = list(self._list_file_builders(format, answer_sheet))
        for done_count, (name, build_content) in enumerate(builders, 1):
            content = build_content()
            yield name, content.encode() if isinstance(content, str) else content
            if progress:
                progress(done_count, len(builders))

    def save(
        self,
        folder: files.Path,
        format: str = "html",
        force: bool = False,
        progress: Progress | None = None,
        answer_sheet: bool = False,
    ) -> list[str]:
        """Write the set's files to `folder` as one transaction, and return their names.

        Raise `TracerError` if one exists, unless `force` is true. Then the set in `folder` is
        replaced, its students keep their tables, and `variants` is updated to what is saved.
        """
        with localize_errors({"lang": self.lang}):
            require_directory_name(folder)
            recover_directory(folder)
            for name, _ in () if force else self._list_file_builders(format, answer_sheet):
                if os.path.lexists(path := os.path.join(folder, name)):
                    raise TracerError("exercises.exists", path=path)
            previous_manifest = _read_previous_manifest(folder)
            if previous_manifest:
                self._restore_previous_assignment(folder, previous_manifest)
            with TemporaryFile() as buffer:
                contents = _SpooledFiles(
                    buffer, self._generate_files(format, progress, answer_sheet)
                )
                output.write_set(folder, contents, self._manifest, previous_manifest, self.inputs)
            return list(contents)

    def _list_file_builders(self, format: str, answer_sheet: bool) -> Iterator[FileBuilder]:
        require_format(format)
        for index, entry in enumerate(self._manifest.variants):
            yield from self._list_variant_builders(index, format)
            if answer_sheet:
                yield from self._list_sheet_builders(index, f"{entry.name}.sheet")
        yield from self._list_overview_builders(format)
        yield manifest.FILE, lambda: manifest.encode_manifest(self._manifest)

    def _list_sheet_builders(self, index: int, stem: str) -> Iterator[FileBuilder]:
        get_sheet = cache(partial(self._build_answer_sheet, index))
        yield f"{stem}.txt", lambda: get_sheet().format_text()
        yield f"{stem}.docx", lambda: writers.write_document(get_sheet().build_document(), "docx")


def _read_previous_manifest(directory: files.Path) -> manifest.Manifest | None:
    """Return the manifest in `directory`, or None if it is absent or damaged."""
    try:
        return manifest.read_manifest(directory)
    except TracerError as error:
        if error.key == "exercises.newer_set":
            raise
        return None


def solve_part(part: manifest.PartSpec, table: str, **display: Any) -> Solution:
    """Return the solution of `part` on the CSV text `table`, as marking computes it."""
    assert part.algorithm
    raw_options = {"summary_row": "read", **part.options, **display}
    return solve(part.algorithm, Upload("table.csv", table.encode()), **raw_options)


def create_marker(part: manifest.PartSpec, table: str) -> Marker:
    """Return the marker of `part` on the CSV text `table`, as `check` builds it from set.json."""
    assert part.algorithm
    raw_options = {"summary_row": "read", **part.options, "ask": part.ask}
    return Marker(part.algorithm, Upload("table.csv", table.encode()), **raw_options)


def require_format(format: str) -> str:
    """Return the file extension of `format`.

    Raise `TracerError` if `format` is unknown or is an image format.
    """
    formats = [name for name in writers.FORMAT_EXTENSIONS if name not in _IMAGE_FORMATS]
    if format not in formats:
        raise build_unknown_name_error("errors.bad_choice", format, formats, option="--format")
    return writers.FORMAT_EXTENSIONS[format][0]

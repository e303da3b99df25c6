"""Listing the files of a directory or a zip archive. Nothing is extracted to disk."""

import io
import os
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from functools import partial
lazy import zipfile

from msgspec import Struct, structs

from tracer import files, limits
from tracer.errors import TracerError
from tracer.readers.sources import Upload
from tracer.readers.submissions import MAX_FILE_BYTES

FileSource = files.Path | Upload
MAX_MEMBER_COUNT, _MAX_NESTED_MEMBER_COUNT = 20_000, 200
_MAX_NESTING_DEPTH = 2
_IGNORED_SEGMENT = re.compile(
    r"(?i)\..*|~\$.*|__MACOSX|thumbs\.db|desktop\.ini|tracer\.toml|.*\.feedback\.\w+", re.DOTALL
)
_UNSAFE_PATH = re.compile(r"^/|^[A-Za-z]:/|(?:^|/)\.\.(?:/|$)")
_UTF8_FLAG = 0x800


class ListedFile(Struct, frozen=True):
    path: str
    """Relative to its directory or archive, with `/` as the separator."""
    read_content: Callable[[], bytes]
    """Raises `TracerError` if the file is unreadable or too large."""
    disk_path: str = ""
    """The file on disk that holds it; empty for an upload."""


def get_source_name(source: FileSource) -> str:
    return source.name if isinstance(source, Upload) else os.fspath(source)


def is_collection(source: FileSource) -> bool:
    """Return whether `source` is a directory or a zip archive."""
    return _is_zip_name(get_source_name(source)) or _is_directory(source)


class FileLister(ExitStack):
    """A context manager that keeps archives open, so that their members are read on demand."""

    def __init__(self) -> None:
        super().__init__()
        self._remaining_bytes = limits.get_limits().unpacked_bytes
        self._remaining_members = MAX_MEMBER_COUNT

    def list_files(
        self, sources: Iterable[FileSource], excluded_paths: Iterable[files.Path] = ()
    ) -> list[ListedFile]:
        """Return the files of `sources` under distinct paths, without hidden files.

        A directory's files in `excluded_paths` are skipped. Raise `TracerError` if one of `sources`
        is an unsafe or damaged archive. Such an archive inside a source is one unreadable file.
        """
        excluded = set(map(os.path.realpath, excluded_paths))
        files_by_path: dict[str, ListedFile] = {}
        for source in sources:
            for file in self._list_source(source, excluded):
                path, copy_number = file.path, 1
                while path in files_by_path:
                    copy_number += 1
                    path = f"({copy_number})/{file.path}"
                files_by_path[path] = structs.replace(file, path=path)
        return list(files_by_path.values())

    def _list_source(self, source: FileSource, excluded: set[str]) -> Iterator[ListedFile]:
        name = get_source_name(source)
        if _is_directory(source):
            for file in _walk_directory(name, excluded):
                yield from self._expand_file(file, 0)
        elif _is_zip_name(name):
            yield from self._list_archive(source, 1)
        elif isinstance(source, Upload):
            yield ListedFile(name, lambda: source.content)
        elif name != "-" and not os.path.exists(name):
            raise files.build_missing_file_error(name)
        else:
            yield ListedFile(name, partial(files.read_bytes, name, MAX_FILE_BYTES), name)

    def _expand_file(self, file: ListedFile, depth: int) -> list[ListedFile]:
        """Return the members of `file` if it is an archive at a permitted `depth`, else `file`."""
        if not _is_zip_name(file.path) or depth > _MAX_NESTING_DEPTH:
            return [file]
        try:
            if depth:
                members = self._list_nested_archive(file, depth + 1)
            else:
                members = self._list_archive(file.disk_path, 1)
        except TracerError as error:
            return [structs.replace(file, read_content=partial(_raise_error, error))]
        prefix = file.path[: -len(".zip")]
        return [
            ListedFile(f"{prefix}/{member.path}", member.read_content, file.disk_path)
            for member in members
        ] or [file]

    def _list_archive(self, source: FileSource, depth: int) -> list[ListedFile]:
        name = get_source_name(source)
        archive = self.enter_context(_open_archive(source))
        size = len(source.content) if isinstance(source, Upload) else os.path.getsize(source)
        # Photos barely compress, so a large archive may hold as much as its own size warrants.
        self._remaining_bytes += 2 * size
        disk_path = "" if isinstance(source, Upload) else name
        return [
            file
            for path, member in self._list_members(archive, name, MAX_MEMBER_COUNT)
            for file in self._expand_file(
                ListedFile(path, partial(_read_member, archive, member, path), disk_path), depth
            )
        ]

    def _list_nested_archive(self, file: ListedFile, depth: int) -> list[ListedFile]:
        """Return the members of `file`, which is reopened for each read to bound memory."""

        def read_member(member: zipfile.ZipInfo, path: str) -> bytes:
            with _open_archive(Upload(file.path, file.read_content())) as archive:
                return _read_member(archive, member, path)

        with _open_archive(Upload(file.path, file.read_content())) as archive:
            members = self._list_members(archive, file.path, _MAX_NESTED_MEMBER_COUNT)
        return [
            nested_file
            for path, member in members
            for nested_file in self._expand_file(
                ListedFile(path, partial(read_member, member, path)), depth
            )
        ]

    def _list_members(
        self, archive: zipfile.ZipFile, name: str, max_count: int
    ) -> list[tuple[str, zipfile.ZipInfo]]:
        """Return the visible files of `archive` by path, after checking its paths and sizes."""
        members = [(_decode_path(member), member) for member in archive.infolist()]
        for path, _ in members:
            if _UNSAFE_PATH.search(path):
                raise TracerError("classroom.unsafe_zip_path", path=name, member=path[:200])
        members = [
            (path.removeprefix("./"), member)
            for path, member in members
            if not any(map(_IGNORED_SEGMENT.fullmatch, path.removeprefix("./").split("/")))
            and not path.endswith("/")
        ]
        if len(members) > (max_count := min(max_count, self._remaining_members)):
            raise TracerError("classroom.zip_member_limit", path=name, limit=max_count)
        if (size := sum(member.file_size for _, member in members)) > self._remaining_bytes:
            raise TracerError(
                "classroom.zip_size_limit",
                path=name,
                size=size // 10**6,
                limit=self._remaining_bytes // 10**6,
            )
        self._remaining_bytes -= size
        self._remaining_members -= len(members)
        return sorted(members, key=lambda pair: pair[0])


def _walk_directory(directory: str, excluded: set[str]) -> Iterator[ListedFile]:
    def is_listed(parent: str, name: str) -> bool:
        real_path = os.path.realpath(os.path.join(parent, name))
        return not _IGNORED_SEGMENT.fullmatch(name) and real_path not in excluded

    for parent, directories, names in os.walk(directory):
        directories[:] = sorted(name for name in directories if is_listed(parent, name))
        for name in sorted(names):
            if os.path.isfile(path := os.path.join(parent, name)) and is_listed(parent, name):
                relative_path = os.fsencode(os.path.relpath(path, directory).replace(os.sep, "/"))
                yield ListedFile(
                    unicodedata.normalize("NFC", relative_path.decode(errors="replace")),
                    partial(files.read_bytes, path, MAX_FILE_BYTES),
                    path,
                )


def _open_archive(source: FileSource) -> zipfile.ZipFile:
    name = get_source_name(source)
    try:
        return zipfile.ZipFile(io.BytesIO(source.content) if isinstance(source, Upload) else name)
    except FileNotFoundError:
        raise files.build_missing_file_error(name) from None
    except Exception:  # zipfile has a different exception for each kind of corruption.
        raise TracerError("classroom.damaged_zip", path=name) from None


def _read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, path: str) -> bytes:
    files.require_max_size(path, member.file_size, MAX_FILE_BYTES)
    # zipfile bounds its output by the declared size for these two methods only.
    if member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        with suppress(Exception), archive.open(member) as file:
            return file.read(member.file_size + 1)
    raise TracerError("classroom.damaged_zip_member", path=path)


def _decode_path(member: zipfile.ZipInfo) -> str:
    """Return the path of `member` in NFC. macOS stores UTF-8 without setting the flag for it."""
    path = member.filename
    if not member.flag_bits & _UTF8_FLAG:
        with suppress(UnicodeError):
            path = path.encode("cp437").decode()
    return unicodedata.normalize("NFC", path.replace("\\", "/"))


def _raise_error(error: TracerError) -> bytes:
    raise error


def _is_zip_name(name: str) -> bool:
    return name.lower().endswith(".zip")


def _is_directory(source: FileSource) -> bool:
    return not isinstance(source, Upload) and os.path.isdir(source)

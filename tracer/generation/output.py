"""Saving a set: which files of its directory are replaced, deleted or protected."""

import os
from collections.abc import Collection, Mapping, Sequence

from tracer import files
from tracer.document.writers import FORMAT_EXTENSIONS
from tracer.errors import TracerError
from tracer.generation import manifest, transaction
from tracer.generation.table_files import contains_table

_EXTENSIONS = [extensions[0] for extensions in FORMAT_EXTENSIONS.values()]
_DOCUMENT_KINDS = ("questions", "solution", "scheme", "sheet")


def write_set(
    directory: files.Path,
    contents: Mapping[str, bytes],
    set_manifest: manifest.Manifest,
    previous_manifest: manifest.Manifest | None,
    inputs: Sequence[str],
) -> None:
    """Replace the set that `previous_manifest` describes in `directory` with `contents`.

    Other files are kept. Raise `TracerError` before writing if that would overwrite one of `inputs`
    or an unrelated file, or leave an outdated sheet in another format.
    """
    existing_names = set(os.listdir(directory)) if os.path.isdir(directory) else set()
    old_entries = previous_manifest.variants if previous_manifest else []
    old_tables = {entry.name: entry.tables for entry in old_entries}
    old_variants, new_variants = set(old_tables), {entry.name for entry in set_manifest.variants}
    # A variant with all its files was generated, even if the manifest is damaged or omits it.
    known_variants = old_variants | {
        variant for variant in new_variants if _has_all_files(variant, existing_names)
    }
    extensions = [
        extension for extension in _EXTENSIONS if _is_generated_format(extension, existing_names)
    ]
    overview_names = {
        stem + extension for stem in ("all-questions", "summary") for extension in extensions
    }
    owned_names = _list_variant_files(known_variants)
    owned_names |= {manifest.FILE, *overview_names} if known_variants else set()

    changed_variants = {
        entry.name
        for entry in set_manifest.variants
        if old_tables.get(entry.name) not in (None, {}, entry.tables)
        or _is_changed(directory, entry.name, contents)
    }
    obsolete_names = _list_variant_files(old_variants - new_variants)
    is_set_changed = bool(old_variants and (changed_variants or old_variants != new_variants))
    if is_set_changed:
        obsolete_names |= overview_names
    obsolete_names = (obsolete_names & existing_names) - contents.keys()

    for name in [*contents, *sorted(obsolete_names)]:
        if os.path.exists(path := os.path.join(directory, name)):
            files.require_not_input(path, inputs)
            files.require_writable(path)
            if name not in owned_names and files.read_bytes(path) != contents[name]:
                raise TracerError("exercises.unrelated_file", path=path)
    for name in sorted(existing_names - contents.keys() - obsolete_names):
        variant, _, suffix = name.partition(".")
        # A stale sheet in another format could be distributed, and marked against the new table.
        kind, _, extension = suffix.partition(".")
        is_sheet = variant in changed_variants and kind in _DOCUMENT_KINDS and extension
        if is_sheet or (is_set_changed and variant == "all-questions"):
            raise TracerError("exercises.stale", path=os.path.join(directory, name))
    transaction.replace_files(directory, contents, sorted(obsolete_names))


def _list_variant_files(variants: Collection[str]) -> set[str]:
    suffixes = [
        ".csv",
        ".answers.txt",
        *(f".{kind}{extension}" for kind in _DOCUMENT_KINDS for extension in _EXTENSIONS),
    ]
    return {variant + suffix for variant in variants for suffix in suffixes}


def _has_all_files(variant: str, names: Collection[str]) -> bool:
    """Return whether `names` include every file of `variant`, as an exercise or as an exam."""
    return any(
        all(
            variant + suffix in names
            for suffix in (".answers.txt", f".questions{extension}", *other_suffixes)
        )
        for extension in _EXTENSIONS
        for other_suffixes in ([".csv", f".solution{extension}"], [f".scheme{extension}"])
    )


def _is_generated_format(extension: str, names: Collection[str]) -> bool:
    """Return whether the file `names` show that a set was generated with `extension`.

    Two kinds of sheet must have that extension, since a single one may be a user's copy.
    """
    suffixes = [f"{kind}{extension}" for kind in ("all-questions", ".questions", ".solution")]
    return sum(any(name.endswith(suffix) for name in names) for suffix in suffixes) >= 2


def _is_changed(directory: files.Path, variant: str, contents: Mapping[str, bytes]) -> bool:
    """Return whether the table or the key of `variant` in `directory` differs from `contents`."""
    table_name, key_name = f"{variant}.csv", f"{variant}.answers.txt"
    table_path, key_path = os.path.join(directory, table_name), os.path.join(directory, key_name)
    if table_name in contents and not os.path.lexists(table_path):
        return False
    return (
        table_name in contents
        and not contains_table(table_path, contents[table_name].decode("utf-8-sig"))
    ) or (
        os.path.isfile(key_path)
        and files.read_bytes(key_path).split() != contents[key_name].split()
    )

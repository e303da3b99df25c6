"""Marking a class's submissions against a set that `generate` or `build` wrote."""

import os
import posixpath
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

from msgspec import json, structs

from tracer import files, options
from tracer.api.check_class import ClassReport, pop_class_job
from tracer.api.solve import localize_errors
from tracer.api.variant_set import create_marker
from tracer.classroom import archives
from tracer.classroom.archives import FileSource
from tracer.classroom.assessment import Assessment, Part, PartMarker
from tracer.classroom.overrides import apply_required_steps
from tracer.classroom.student_report import ResultFormatter
from tracer.commands.check import COMMAND, MarkingOptions
from tracer.commands.solve import list_option_groups
from tracer.errors import TracerError
from tracer.evaluation.lookup import find_algorithm
from tracer.generation import manifest
from tracer.generation.table_files import format_table_name, require_unchanged_tables
from tracer.generation.transaction import recover_directory
from tracer.readers.sources import Upload
from tracer.rendering.options import RenderOptions
from tracer.table.inference.instances import is_description

_MAX_CACHED_MARKERS = 256
SetFiles = Mapping[str, Callable[[], bytes]]
"""A function that reads each file of a set, by name."""


def check_set(directory: FileSource, *submissions: FileSource, **raw_options: Any) -> ClassReport:
    """Mark `submissions` against the set in `directory`, which may also be a zip or its `Upload`.

    Accepts the display options, and `ask`, `hint` and the arguments for a class as `check` does.
    """
    with localize_errors(raw_options), archives.FileLister() as lister:
        job = pop_class_job(raw_options)
        set_manifest, set_files, inputs = _open_set(directory, lister)
        algorithms = {part.algorithm for _, part in set_manifest.iter_parts() if part.algorithm}
        groups = [*list_option_groups(find_algorithm(name)) for name in algorithms]
        options.require_known_options(raw_options, [*groups, *COMMAND.groups])
        # A course's defaults for reading tables don't apply: the manifest holds the read options.
        display = {"lang": set_manifest.lang} | {
            name: raw_options[name]
            for name in options.list_option_names([RenderOptions])
            if name in raw_options
        }
        marking_options = options.parse_options(MarkingOptions, raw_options)
        assessment = _build_assessment(set_manifest, set_files, display, marking_options)
        formatter = ResultFormatter(
            options.parse_options(RenderOptions, display), marking_options.hint
        )
        inputs += filter(None, [formatter.render_options.wording])
        return job.mark_submissions(assessment, submissions, formatter, inputs)


def _open_set(
    source: FileSource, lister: archives.FileLister
) -> tuple[manifest.Manifest, SetFiles, list[str]]:
    """Return the manifest and the files of the set `source`, and their paths on disk."""
    name = archives.get_source_name(source)
    is_directory = not isinstance(source, Upload) and os.path.isdir(source)
    if is_directory:
        recover_directory(name)
        set_manifest = manifest.read_manifest(name)
        require_unchanged_tables(name, set_manifest.variants)
        stems = {
            "set",
            "summary",
            "all-questions",
            *(entry.name for entry in set_manifest.variants),
        }
        paths = [
            os.path.join(name, item) for item in os.listdir(name) if item.partition(".")[0] in stems
        ]
        listed_files = lister.list_files(path for path in paths if not archives.is_collection(path))
        return (
            set_manifest,
            {os.path.basename(file.path): file.read_content for file in listed_files},
            paths,
        )
    listed_files = lister.list_files([source])
    manifests = [file for file in listed_files if posixpath.basename(file.path) == manifest.FILE]
    if len(manifests) != 1 or not archives.is_collection(source):
        raise TracerError("exercises.not_a_set", path=name, file=manifest.FILE)
    set_manifest = manifest.decode_manifest(manifests[0].read_content(), name)
    _require_no_file_options(set_manifest, name)
    prefix = manifests[0].path.removesuffix(manifest.FILE)
    set_files = {file.path.removeprefix(prefix): file.read_content for file in listed_files}
    return set_manifest, set_files, [] if isinstance(source, Upload) else [name]


def _require_no_file_options(set_manifest: manifest.Manifest, name: str) -> None:
    """Raise `TracerError` if a part of the archived set `name` would read a file outside it."""
    for _, part in set_manifest.iter_parts():
        if not part.algorithm:
            continue
        groups = list_option_groups(find_algorithm(part.algorithm))
        names = [
            option.name
            for group in groups
            for option in options.list_option_specs(group)
            if option.is_file_name and part.options.get(option.name)
        ]
        objects = part.options.get("classify") or []
        if not all(map(is_description, objects if isinstance(objects, list) else [objects])):
            names.append("classify")
        if names:
            raise TracerError(
                "classroom.set_reads_file", path=name, option=options.format_flag(names[0])
            )


def _build_assessment(
    set_manifest: manifest.Manifest,
    set_files: SetFiles,
    display: Mapping[str, Any],
    marking_options: MarkingOptions,
) -> Assessment:
    @lru_cache(maxsize=_MAX_CACHED_MARKERS)
    def build_marker(table: str, encoded_spec: bytes) -> PartMarker:
        spec = json.decode(encoded_spec, type=manifest.PartSpec)
        raw_options = {**display, **spec.options, "hint": marking_options.hint}
        marker = create_marker(structs.replace(spec, options=raw_options), table)
        return PartMarker(marker.pipeline, marker.formatter)

    def get_marker(variant: manifest.Entry, part: Part) -> PartMarker:
        table_id = part.spec.table
        name = format_table_name(variant.name, table_id)
        if text := variant.tables.get(table_id) or set_manifest.tables.get(table_id):
            return build_marker(text, json.encode(part.spec))
        if name not in set_files:
            raise TracerError("errors.no_file", path=name)
        return build_marker(files.decode_text(set_files[name](), name), json.encode(part.spec))

    def read_keys() -> dict[str, str]:
        return {
            entry.name: files.decode_text(set_files[name](), name)
            for entry in set_manifest.variants
            if (name := f"{entry.name}.answers.txt") in set_files
        }

    def validate_step(part: Part, step: str) -> None:
        spec = structs.replace(part.spec, ask=(step,))
        get_marker(set_manifest.variants[0], structs.replace(part, spec=spec))

    assessment = Assessment(
        apply_required_steps(set_manifest, marking_options.ask, validate_step),
        get_marker,
        read_keys,
    )
    for part in assessment.parts:  # An error in the set is reported once, not for each student.
        if part.spec.algorithm:
            get_marker(set_manifest.variants[0], part)
    return assessment

"""Applying `--points` and `--ask` to the questions of a set."""

import re
from collections.abc import Callable, Sequence

from msgspec import structs

from tracer.classroom.assessment import Part, list_parts
from tracer.errors import TracerError, build_unknown_name_error, strip_accents
from tracer.generation.manifest import Manifest, PartSpec
from tracer.marking.parsing.tokens import split_top_level

_NUMBER = r"\d{1,4}(?:[.,]\d{1,2})?"
_SCOPE = re.compile(r"\s*((?:[^\W\d]+ ?)?\d+[a-z]?|[a-z][\w-]*)\s*:\s*(?=[^\W\d])", re.IGNORECASE)


def apply_points(manifest: Manifest, text: str) -> Manifest:
    """Return `manifest` with the points in `text`: `4, 3, 3` by position, or `1=4; 2a=1.5`.

    A question's points are divided among its parts in their present proportions.
    """
    parts = list_parts(manifest)
    separator = r"\s*;\s*|,\s+|,(?=\w+\s*=)" if re.search(r"[;=]|,\s", text) else ","
    items = list(filter(None, re.split(separator, text.strip())))
    if "=" not in text and len(items) == len(manifest.questions):
        labels = (question.label for question in manifest.questions)
        items = [f"{label}={item}" for label, item in zip(labels, items, strict=True)]
    specs = {part.id: part.spec for part in parts}
    for item in items:
        if not (match := re.fullmatch(rf"([^=]+?)\s*=\s*({_NUMBER})", item)):
            raise TracerError("classroom.bad_points", value=text, count=len(manifest.questions))
        selected = _select_parts(parts, match[1], "--points")
        shares = [specs[part.id].points for part in selected]
        remaining_points = float(match[2].replace(",", "."))
        for index, part in enumerate(selected):  # The last part takes the rounding remainder.
            remaining_share = sum(shares[index:])
            fraction = shares[index] / remaining_share if remaining_share else 1
            points = round(remaining_points * fraction, 2)
            specs[part.id] = structs.replace(specs[part.id], points=points)
            remaining_points -= points
    if not any(spec.points for spec in specs.values()):
        raise TracerError("classroom.bad_points", value=text, count=len(manifest.questions))
    return _replace_specs(manifest, specs)


def apply_required_steps(
    manifest: Manifest, texts: Sequence[str], validate_step: Callable[[Part, str], object]
) -> Manifest:
    """Return `manifest` with the `--ask` values `texts`.

    `2: Gain, Split` replaces the steps of question 2. A step without such a prefix applies to each
    part that has it and asks for no particular steps. `validate_step(part, name)` raises
    `TracerError` if `part` has no such step.
    """
    parts = [part for part in list_parts(manifest) if part.spec.algorithm]
    steps: dict[str, list[str]] = {}
    unscoped_items = []
    for text in texts:
        scope: list[Part] = []
        for item in filter(None, split_top_level(text, ",;")):
            if match := _SCOPE.match(item):
                scope, item = _select_parts(parts, match[1], "--ask"), item[match.end() :]
            for part in scope:
                steps.setdefault(part.id, []).append(item)
            unscoped_items += [] if scope else [item]
    default_parts = [part for part in parts if not part.spec.ask and part.id not in steps]
    for item in unscoped_items:
        errors = []
        for part in default_parts:
            try:
                validate_step(part, split_top_level(item, "=:")[0])
                steps.setdefault(part.id, []).append(item)
            except TracerError as error:
                errors.append(error)
        if len(errors) == len(default_parts):
            raise errors[0] if errors else TracerError("classroom.ask_needs_part", text=item)
    return _replace_specs(
        manifest,
        {
            part.id: structs.replace(part.spec, ask=tuple(steps[part.id]))
            for part in parts
            if part.id in steps
        },
    )


def _select_parts(parts: Sequence[Part], label: str, option: str) -> list[Part]:
    """Return the `parts` that `label` names: a question, a part or an algorithm."""
    key = re.sub(r"^(?:cau|question|q) ?(?=\d)", "", strip_accents(label).strip())
    if selected := [
        part for part in parts if key in (part.question, part.id.lower(), part.spec.algorithm)
    ]:
        return selected
    ids = [part.id for part in parts]
    raise build_unknown_name_error("classroom.unknown_part", label, ids, option=option)


def _replace_specs(manifest: Manifest, specs: dict[str, PartSpec]) -> Manifest:
    questions = [
        structs.replace(
            question,
            parts=[specs.get(question.label + spec.label, spec) for spec in question.parts],
        )
        for question in manifest.questions
    ]
    return structs.replace(manifest, questions=questions)

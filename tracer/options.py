"""Option groups. Each option is declared once, as a typed field that all interfaces read."""

import os
from collections.abc import Iterable, Mapping
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, ClassVar, Literal, Union, get_args, get_origin

import msgspec

from tracer.errors import TracerError, build_unknown_name_error, find_closest_match

FileName = Annotated[str, msgspec.Meta(title="file")]
"""The type of an option that names a file. A web page offers no such option."""
TableName = Annotated[str, msgspec.Meta(title="file", description="table")]
"""The type of an option that names a table's file. In Python it also takes the table itself."""


class InlineTable(str):
    """The value of a TableName option given as a Python object. A log stores it as `<table>`."""

    source: Any


class Options(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A group of options, one field each.

    The help text of a field NAME is the entry `option_NAME` in the catalogue named by `catalogue`.
    """

    catalogue: ClassVar[str] = "commands"
    omitted_defaults: ClassVar[tuple[str, ...]] = ()
    """The fields that an event log stores only if they differ from their default."""


class OptionSpec(msgspec.Struct, frozen=True):
    """The specification of one option, from which a flag or a form field is built."""

    name: str
    annotation: Any
    default: object
    value_type: type
    choices: tuple[str, ...]
    is_repeatable: bool
    bounds: msgspec.Meta | None
    help_key: str

    @property
    def flag(self) -> str:
        return format_flag(self.name)

    @property
    def is_file_name(self) -> bool:
        return self.bounds is not None and self.bounds.title == "file"


def format_flag(name: str) -> str:
    return "--" + name.replace("_", "-")


@cache
def list_option_specs(group: type[Options]) -> tuple[OptionSpec, ...]:
    return tuple(_build_option_spec(group, field) for field in msgspec.structs.fields(group))


def list_option_names(groups: Iterable[type[Options]]) -> list[str]:
    return [name for group in groups for name in group.__struct_fields__]


def require_known_options(
    option_names: Iterable[str], groups: Iterable[type[Options]], owner: str = ""
) -> None:
    valid_names = list_option_names(groups)
    for name in option_names:
        if name not in valid_names:
            key = "errors.no_option_for" if owner else "errors.no_option"
            raise TracerError(
                key, word=name, owner=owner, near=find_closest_match(name, valid_names)
            )


def parse_options[Group: Options](group: type[Group], raw_options: Mapping[str, object]) -> Group:
    """Return an instance of `group` with its values in `raw_options`, validated and converted."""
    if not any(name in raw_options for name in group.__struct_fields__):
        return group()
    return group(
        **{
            option.name: _convert_value(option, raw_options[option.name])
            for option in list_option_specs(group)
            if raw_options.get(option.name) is not None
        }
    )


def _build_option_spec(group: type[Options], field: msgspec.structs.FieldInfo) -> OptionSpec:
    value_type, bounds = field.type, None
    if get_origin(value_type) in (Union, UnionType):
        value_type = next(
            candidate for candidate in get_args(value_type) if candidate is not NoneType
        )
    if is_repeatable := get_origin(value_type) is tuple:
        value_type = get_args(value_type)[0]
    if get_origin(value_type) is Annotated:
        value_type, bounds = get_args(value_type)
    choices = get_args(value_type) if get_origin(value_type) is Literal else ()
    owner: Any = next(
        candidate
        for candidate in reversed(group.__mro__)
        if field.name in getattr(candidate, "__slots__", ())
    )
    return OptionSpec(
        name=field.name,
        annotation=field.type,
        default=field.default,
        value_type=value_type if value_type in (bool, int, float) else str,
        choices=choices,
        is_repeatable=is_repeatable,
        bounds=bounds,
        help_key=f"{owner.catalogue}.option_{field.name}",
    )


def _convert_value(option: OptionSpec, value: object) -> object:
    if isinstance(value, os.PathLike):
        value = os.fspath(value)
    if option.bounds and option.bounds.description == "table":
        return value if isinstance(value, str) else _wrap_table(value)
    if hasattr(value, "tolist"):  # A numpy scalar or array, or a pandas Index.
        value = value.tolist()
    if option.is_repeatable:
        items = value if isinstance(value, list | tuple) else [value]
        value = [os.fspath(item) if isinstance(item, os.PathLike) else item for item in items]
    elif option.value_type is str and type(value) in (int, float):
        value = str(value)
    elif option.value_type is float and isinstance(value, str):
        value = value.replace(",", ".")
    try:
        return msgspec.convert(value, option.annotation, strict=False)
    except msgspec.ValidationError:
        raise _build_value_error(option, str(value)) from None


def _wrap_table(source: object) -> InlineTable:
    table = InlineTable("<table>")
    table.source = source
    return table


def _build_value_error(option: OptionSpec, value: str) -> TracerError:
    if option.choices:
        return build_unknown_name_error(
            "errors.bad_choice", value, option.choices, option=option.flag
        )
    key, bounds = f"errors.needs_{option.value_type.__name__}", option.bounds
    requirement = TracerError(key)
    if bounds and bounds.ge is not None:
        key = "errors.at_least" if bounds.le is None else "errors.between"
        requirement = TracerError(key, kind=requirement, low=bounds.ge, high=bounds.le)
    return TracerError("errors.bad_value", option=option.flag, value=value, needed=requirement)

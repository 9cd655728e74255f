"""Masks secrets in a result's names: those of files, skills, tools and plugins."""

from functools import lru_cache
from typing import Any, TypeVar, cast

from msgspec import Struct
from msgspec.structs import astuple

from context_doctor.core.model import Value
from context_doctor.core.secrets import mask_name

_Result = TypeVar("_Result")
_COLLECTIONS = (tuple, list, set, frozenset)


class Masked(Value, frozen=True):
    """Marks a result whose parts are already masked, so that it is not searched again."""


def mask_names(result: _Result) -> _Result:
    """Mask the secrets in a result's names. Call it before a view escapes or shortens them."""
    return result if _is_clean(" ".join(_texts(result))) else cast(_Result, _masked(result))


@lru_cache(maxsize=1)  # An audit's report passes here again when it is printed.
def _is_clean(text: str) -> bool:
    return mask_name(text) == text


def _texts(result: object) -> dict[str, None]:
    """Each distinct text in the result. A large report repeats most of them."""
    texts: dict[str, None] = {}
    values = [result]
    for value in values:  # The list grows as containers are opened.
        if isinstance(value, str):
            texts[value] = None
        elif value is None or isinstance(value, int):
            continue
        elif isinstance(value, Struct):
            values += astuple(value)
        elif isinstance(value, _COLLECTIONS):
            values += value
        elif isinstance(value, dict):
            values += (*value, *value.values())
    return texts


def _masked(value: Any) -> Any:
    match value:
        case str():
            return mask_name(value)
        case Struct():
            fields = zip(value.__struct_fields__, map(_masked, astuple(value)), strict=True)
            return type(value)(**dict(fields))
        case dict():
            return {_masked(key): _masked(item) for key, item in value.items()}
        case tuple() if hasattr(value, "_fields"):
            return type(value)(*map(_masked, value))
        case tuple() | list() | set() | frozenset():
            return type(value)(map(_masked, value))
    return value

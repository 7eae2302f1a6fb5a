"""Limits that annotate the types of moves, options and events, and a check against those types.

Each shape is declared once, as a TypedDict. The auditor checks a file's values with `misfit`;
the HTTP layer turns the same types into marshmallow schemas and OpenAPI.
"""

import re
from dataclasses import dataclass
from functools import cache
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    Literal,
    Union,
    get_args,
    get_origin,
    get_type_hints,
    is_typeddict,
)


@dataclass(frozen=True)
class Between:
    """Bounds, both inclusive, on a number or on the length of a text or list."""

    least: int
    most: int


SeatNumber = Annotated[int, Between(0, 99)]
Name = Annotated[str, Between(1, 32)]


def alternatives(shape: Any) -> tuple[Any, ...]:
    """The members of a union, or the shape alone."""
    return get_args(shape) if get_origin(shape) in (Union, UnionType) else (shape,)


@cache
def fields_of(shape: Any) -> dict[str, Any]:
    """A TypedDict's fields with their limits. Those outside `__required_keys__` may be left out."""
    hints = get_type_hints(shape, include_extras=True)
    return {
        name: get_args(hint)[0] if str(get_origin(hint)).endswith("Required") else hint
        for name, hint in hints.items()
    }


@cache
def by_type(union: Any) -> dict[str, Any]:
    """The members of a union of TypedDicts, by the value of their `type` field."""
    return {get_args(fields_of(member)["type"])[0]: member for member in alternatives(union)}


def misfit(value: object, shape: Any, path: str) -> str | None:
    """Why `value` is not of `shape`, or None if it is."""
    origin, args = get_origin(shape), get_args(shape)
    if shape is Any:
        return None
    if origin is Annotated:
        return misfit(value, args[0], path) or _out_of_bounds(value, args[1], path)
    if origin in (Union, UnionType):
        reasons = [misfit(value, member, path) for member in args]
        return reasons[0] if all(reasons) else None
    if origin is Literal:
        fits = any(type(value) is type(choice) and value == choice for choice in args)
        return None if fits else f"{path} must be one of {', '.join(map(str, args))}"
    kind = dict if is_typeddict(shape) else origin or shape
    if type(value) is not kind:
        return f"{path} must be {_WORDS[kind]}"
    if isinstance(value, str) and _HALF_A_CHARACTER.search(value):
        return f"{path} must be Unicode text, with no lone surrogate"
    if isinstance(value, int) and abs(value) > _LARGEST_EXACT:
        return f"{path} is too large a number"
    if isinstance(value, list):
        found = (misfit(item, args[0], f"{path}[{i}]") for i, item in enumerate(value))
        return next(filter(None, found), None)
    if isinstance(value, dict) and is_typeddict(shape):
        return _misfit_fields(value, shape, path)
    return None


_HALF_A_CHARACTER = re.compile(r"[\ud800-\udfff]")
_LARGEST_EXACT = 2**53 - 1  # beyond it, languages disagree on a number's canonical bytes
_WORDS: dict[Any, str] = {
    dict: "an object",
    list: "a list",
    str: "text",
    int: "a whole number",
    bool: "true or false",
    NoneType: "null",
}


def _misfit_fields(value: dict[str, object], shape: Any, path: str) -> str | None:
    fields = fields_of(shape)
    if unknown := value.keys() - fields.keys():
        return f"{path} has no field {min(unknown)!r}"
    if missing := shape.__required_keys__ - value.keys():
        return f"{path}.{min(missing)} is missing"
    found = (misfit(item, fields[name], f"{path}.{name}") for name, item in value.items())
    return next(filter(None, found), None)


def _out_of_bounds(value: Any, bounds: Between, path: str) -> str | None:
    number = isinstance(value, int)
    if bounds.least <= (value if number else len(value)) <= bounds.most:
        return None
    return f"{path} must be {bounds.least} to {bounds.most}{'' if number else ' long'}"

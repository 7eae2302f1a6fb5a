"""Check values against the types of moves, options and events.

Each shape is declared once, as a TypedDict. The auditor checks a file's values with
`validation_error`. The HTTP layer turns the same types into marshmallow schemas and OpenAPI.
"""

import re
from collections.abc import Callable, Set
from dataclasses import dataclass
from functools import cache, partial
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    Literal,
    Never,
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
    """The members of a union, or the shape alone. `Never` is the empty union."""
    if shape is Never:
        return ()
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


def validation_error(value: object, shape: Any, path: str) -> str | None:
    """Return why `value` does not fit `shape`, or None if it fits. `path` names the value."""
    reason = _check(shape)(value)
    return reason and path + reason


_Check = Callable[[Any], str | None]
"""Gives what follows the value's path in a reason, such as ` must be text` or `[2] is missing`."""

_SURROGATE = re.compile(r"[\ud800-\udfff]")
_MAX_SAFE_INTEGER = 2**53 - 1  # beyond it, languages disagree on a number's canonical bytes
_WORDS: dict[Any, str] = {
    dict: "an object",
    list: "a list",
    str: "text",
    int: "a whole number",
    bool: "true or false",
    NoneType: "null",
}


@cache
def _check(shape: Any) -> _Check:
    """Build the checking function for a shape.

    It is cached, because inspecting a type costs more than checking a value.
    """
    origin, args = get_origin(shape), get_args(shape)
    if shape is Any:
        return lambda value: None
    if origin is Annotated:
        bare = _check(args[0])
        return lambda value: bare(value) or _out_of_bounds(value, args[1])
    if origin in (Union, UnionType):
        first, *others = map(_check, args)
        return lambda value: first(value) if all(check(value) for check in others) else None
    if origin is Literal:
        kinds, reason = set(map(type, args)), f" must be one of {', '.join(map(str, args))}"
        return lambda value: None if type(value) in kinds and value in args else reason
    kind = dict if is_typeddict(shape) else origin or shape
    contents, reason = _check_contents(shape), f" must be {_WORDS[kind]}"
    return lambda value: contents(value) if type(value) is kind else reason


def _check_contents(shape: Any) -> _Check:
    if is_typeddict(shape):
        fields = {name: _check(field) for name, field in fields_of(shape).items()}
        return partial(_check_fields, fields, shape.__required_keys__)
    if get_origin(shape) is list:
        return partial(_check_items, _check(get_args(shape)[0]))
    if shape is str:
        return lambda text: " has a lone surrogate" if _SURROGATE.search(text) else None
    if shape is int:
        return lambda number: " is too large a number" if abs(number) > _MAX_SAFE_INTEGER else None
    return lambda value: None


def _check_fields(fields: dict[str, _Check], required: Set[str], value: Any) -> str | None:
    for name, item in value.items():
        if name not in fields:
            return f" has no field {name!r}"
        if reason := fields[name](item):
            return f".{name}{reason}"
    return None if required <= value.keys() else f".{min(required - value.keys())} is missing"


def _check_items(check: _Check, items: list[Any]) -> str | None:
    for index, item in enumerate(items):
        if reason := check(item):
            return f"[{index}]{reason}"
    return None


def _out_of_bounds(value: Any, bounds: Between) -> str | None:
    number = isinstance(value, int)
    if bounds.least <= (value if number else len(value)) <= bounds.most:
        return None
    return f" must be {bounds.least} to {bounds.most}{'' if number else ' long'}"

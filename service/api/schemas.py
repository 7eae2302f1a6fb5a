"""marshmallow schemas, made from the TypedDicts that declare each shape once."""

import inspect
from collections.abc import Mapping
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, is_typeddict

from marshmallow import Schema, ValidationError, fields, validate

from domain.log.schema import Between, fields_of, validation_error
from domain.text import join_words
from service.errors import RequestError, invalid

Field = fields.Field[Any]

_MAX_LIST_LENGTH = 100


class WholeNumber(fields.Integer):
    """An integer as JSON Schema defines it: 2.0 is accepted; "2", 2.5 and true are not."""

    def _deserialize(self, value: Any, attr: Any, data: Any, **kwargs: Any) -> int:
        if type(value) is int or (type(value) is float and value.is_integer()):
            return int(value)
        raise ValidationError("must be a whole number")


class Flag(fields.Boolean):
    def _deserialize(self, value: Any, attr: Any, data: Any, **kwargs: Any) -> bool:
        if type(value) is not bool:
            raise ValidationError("must be true or false")
        return value


class BoundedList(fields.List[Any]):
    """A list whose length is checked before its items, so that a huge one is refused quickly."""

    def _deserialize(self, value: Any, attr: Any, data: Any, **kwargs: Any) -> Any:
        if isinstance(value, list):
            self._validate(value)
            if len(value) > _MAX_LIST_LENGTH:
                raise ValidationError(f"must have at most {_MAX_LIST_LENGTH} items")
        return super()._deserialize(value, attr, data, **kwargs)


class AnyOf(fields.Raw):
    """One of several shapes. It is used only to document answers, so it checks nothing."""

    def __init__(self, choices: list[Field], **options: Any) -> None:
        super().__init__(**options)
        self.choices = choices


@cache
def schema_of(shape: Any, in_query: bool = False) -> type[Schema]:
    """Make the marshmallow schema of a TypedDict."""
    members = {
        name: field_of(hint, in_query, required=name in shape.__required_keys__)
        for name, hint in fields_of(shape).items()
    }
    schema = Schema.from_dict(members, name=title_of(shape))
    schema.__doc__ = inspect.cleandoc(shape.__doc__ or "")
    known = f"is unknown; the known ones are {join_words(members)}" if members else "is unknown"
    schema.error_messages = {"unknown": known, "type": "must be an object"}
    return schema


def title_of(shape: Any) -> str:
    """Return a shape's OpenAPI name. A game's shapes get its folder's name as a prefix."""
    game = shape.__module__.partition("domain.games.")[2].partition(".")[0]
    return f"{game.title().replace('_', '')}{shape.__name__}"


def field_of(shape: Any, in_query: bool = False, **options: Any) -> Field:
    """Make the marshmallow field of a type. With `in_query`, numbers arrive as text."""
    origin, args = get_origin(shape), get_args(shape)
    options.setdefault("error_messages", {"required": "is missing", "null": "may not be null"})
    if origin in (Union, UnionType):
        choices = [choice for choice in args if choice is not NoneType]
        options["allow_none"] = NoneType in args
        if len(choices) == 1:
            return field_of(choices[0], in_query, **options)
        return AnyOf([field_of(choice) for choice in choices], **options)
    if origin is Annotated:
        return field_of(args[0], in_query, validate=_bounds(args[0], args[1]), **options)
    if origin is Literal:
        error = f"must be {join_words(args, 'or')}"
        options["error_messages"]["invalid"] = error
        choice = WholeNumber if isinstance(args[0], int) else fields.String
        return choice(validate=validate.OneOf(args, error=error), **options)
    if is_typeddict(shape):
        return fields.Nested(schema_of(shape), **options)
    if origin is list:
        options["error_messages"]["invalid"] = "must be a list"
        return BoundedList(field_of(args[0]), **options)
    if origin is dict:
        options["error_messages"]["invalid"] = "must be an object"
        return fields.Dict(values=None if args[1] is Any else field_of(args[1]), **options)
    if shape is Any:
        return fields.Raw(**options)
    kind, words = {
        str: (fields.String, "text"),
        int: (fields.Integer if in_query else WholeNumber, "a whole number"),
        float: (fields.Float, "a number"),
        bool: (Flag, "true or false"),
    }[shape]
    options["error_messages"]["invalid"] = f"must be {words}"
    field: Field = kind(**options)
    return field


def _bounds(shape: Any, bounds: Between) -> validate.Validator:
    if shape in (int, float):
        return validate.Range(bounds.least, bounds.most, error="must be from {min} to {max}")
    error = f"must have {{min}} to {{max}} {'characters' if shape is str else 'items'}"
    return validate.Length(bounds.least, bounds.most, error=error)


@cache
def _loader(shape: Any, in_query: bool) -> Schema:
    return schema_of(shape, in_query)()


def load(shape: Any, data: Any, *, within: str = "", in_query: bool = False) -> Any:
    """Validate `data` against `shape` and return it. The error names the first bad field."""
    try:
        return _loader(shape, in_query).load(data)
    except ValidationError as error:
        raise _first_error(error.messages, [within] if within else []) from None


def load_quickly(shape: Any, data: Any) -> Any:
    """Do as `load` does, for a shape that a move brings. It must have no float or typed dict value.

    Data that fits exactly needs no conversion, and the auditor's check sees that much sooner.
    """
    return load(shape, data) if validation_error(data, shape, "") else data


def _first_error(messages: Any, path: list[str]) -> RequestError:
    while isinstance(messages, Mapping):
        name = next(iter(messages))
        messages = messages[name]
        if name != "_schema":
            path.append(str(name)[:64])
    return invalid(".".join(path) or "body", messages[0])

"""Makes the document's unions unambiguous, for validators and for generated clients.

A validator needs members that exclude each other. Many generated clients ignore such rules, and
take the first member whose tags and required fields fit, so the order matters too.
"""

from typing import Any

from service.api.openapi.references import Schema, name_in, objects_in, reference_to

_NULL = {"type": "null"}


def name_unions(whole: dict[str, Any], named: dict[str, Schema]) -> None:
    """Make each of `named` a component, and refer to it wherever its members are listed."""
    for union in _unions_in(whole):
        nulls = [member for member in union["anyOf"] if member == _NULL]
        for name, shared in named.items():
            if union.get("anyOf") == shared["anyOf"] + nulls:
                del union["anyOf"]
                union |= {"anyOf": [reference_to(name), *nulls]} if nulls else reference_to(name)
    whole["components"]["schemas"] |= named


def make_exclusive(whole: dict[str, Any]) -> None:
    """Make the members of each union exclude each other, and put them in order.

    The union becomes a `oneOf`, with a discriminator if one field names the member. It stays an
    `anyOf` if members differ only in a nested object, because linters take that for an overlap.
    If they cannot differ, something else must choose, as `game` does for a new game's `options`.
    """
    schemas = whole["components"]["schemas"]
    for union in _unions_in(whole):
        names = _most_specific_first(list(filter(None, map(name_in, union["anyOf"]))), schemas)
        if names is None:
            continue
        others = [member for member in union.pop("anyOf") if not name_in(member)]
        outlines = {repr((_tags(schemas[name]), schemas[name].get("required"))) for name in names}
        union["oneOf" if len(outlines) == len(names) else "anyOf"] = [
            *map(reference_to, names),
            *others,
        ]
        if not others and (discriminator := _discriminator(names, schemas)):
            union["discriminator"] = discriminator


def _unions_in(whole: dict[str, Any]) -> list[Schema]:
    return [each for each in objects_in(whole) if "anyOf" in each]


def _tags(schema: Schema) -> dict[str, Any]:
    """Return the required fields that can have only one value, with that value."""
    fields = {name: schema["properties"][name] for name in schema.get("required", ())}
    return {name: it["enum"][0] for name, it in fields.items() if len(it.get("enum", ())) == 1}


def _discriminator(names: list[str], schemas: dict[str, Schema]) -> Schema | None:
    tags = {name: _tags(schemas[name]) for name in names}
    for field in tags[names[0]]:
        mapping = {tags[name].get(field): reference_to(name)["$ref"] for name in names}
        if len(mapping) == len(names) and all(isinstance(value, str) for value in mapping):
            return {"propertyName": field, "mapping": mapping}
    return None


def _most_specific_first(names: list[str], schemas: dict[str, Schema]) -> list[str] | None:
    """Make the members exclude each other, and order them. Return None if that is impossible."""
    ordered: list[str] = []
    for name in names:
        place = len(ordered)
        for number, earlier in enumerate(ordered):
            ours, theirs = _tags(schemas[name]), _tags(schemas[earlier])
            if any(theirs.get(field, value) != value for field, value in ours.items()):
                continue
            if _exclude(schemas[name], schemas[earlier], schemas):
                place = min(place, number)
            elif not _exclude(schemas[earlier], schemas[name], schemas):
                return None
        ordered.insert(place, name)
    return ordered


def _exclude(specific: Schema, general: Schema, schemas: dict[str, Schema]) -> bool:
    """Forbid in `general` a field that only `specific` requires. Return whether there is one.

    The field may be in a nested object, as `deck` is in the `data` of a `shuffled` event.
    """
    for field in specific.get("required", ()):
        if field not in general["properties"]:
            forbidden = general.setdefault("propertyNames", {"not": {"enum": []}})["not"]["enum"]
            forbidden[:] = sorted({*forbidden, field})
            return True
    for field in specific.get("required", ()):
        ours, theirs = (name_in(each["properties"][field]) for each in (specific, general))
        if ours and theirs and ours != theirs and _exclude(schemas[ours], schemas[theirs], schemas):
            return True
    return False

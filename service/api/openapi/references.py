"""Walking through the document, and following its references."""

from collections.abc import Iterator
from typing import Any

Schema = dict[str, Any]

_PREFIX = "#/components/schemas/"


def reference_to(name: str) -> Schema:
    return {"$ref": _PREFIX + name}


def name_in(schema: Schema) -> str:
    """Return the name of the component that a schema refers to, or "" if it refers to none."""
    target: str = schema.get("$ref", "")
    return target.removeprefix(_PREFIX) if target.startswith(_PREFIX) else ""


def objects_in(part: Any) -> Iterator[Schema]:
    """Yield every JSON object in a part of the document, parents first."""
    if isinstance(part, dict):
        yield part
    if isinstance(part, dict | list):
        for child in part.values() if isinstance(part, dict) else part:
            yield from objects_in(child)


def reachable(part: Any, schemas: dict[str, Schema]) -> set[str]:
    """Return the names of the components that a part refers to, directly or through others."""
    found: set[str] = set()
    pending = [part]
    while pending:
        names = {name_in(each) for each in objects_in(pending.pop())} - found - {""}
        found |= names
        pending += [schemas[name] for name in names]
    return found

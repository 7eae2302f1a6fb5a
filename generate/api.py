"""The reference of routes and fields, from the OpenAPI document."""

import json
from collections import defaultdict
from collections.abc import Iterator

from generate.markdown import page, paragraphs, table
from service.api.openapi import document
from service.api.openapi.references import Schema, name_in

_LEAST_SHARED_FIELDS = 16


def routes() -> str:
    by_tag = defaultdict[str, list[str]](list)
    for path, methods in document()["paths"].items():
        for method, operation in methods.items():
            heading = f"### {method.upper()} {path}"
            by_tag[operation["tags"][0]] += [heading, *_operation(operation)]
    return page(block for tag, blocks in by_tag.items() for block in (f"## {tag}", *blocks))


def fields() -> str:
    schemas, blocks = document()["components"]["schemas"], []
    for name, schema in sorted(schemas.items()):
        blocks += [f"## {name}", *paragraphs(schema.get("description", ""))]
        if "oneOf" in schema or "anyOf" in schema:
            blocks.append(f"It is {_type(schema)}.")
            continue
        rows = _rows(schema)
        if base := _base(name, schemas):
            rows = {it: row for it, row in rows.items() if row != _rows(schemas[base]).get(it)}
            more = ", with these added or changed:" if rows else "."
            blocks.append(f"It has the fields of {_link(base)}{more}")
        if rows:
            blocks.append(table(("field", "type", "meaning"), rows.values()))
        elif not base:
            blocks.append("It has no fields.")
    return page(blocks)


def _operation(operation: Schema) -> Iterator[str]:
    yield " ".join(paragraphs(f"{operation['summary']}\n\n{operation['description']}"))
    lines = ["Needs a token."] if operation.get("security") else []
    for parameter in operation.get("parameters", ()):
        if parameter["in"] == "query":
            lines.append(f"`?{parameter['name']}`: {parameter['description']}")
    if body := operation.get("requestBody"):
        lines.append(f"Body: {_content(body)}.")
    for status, answer in operation["responses"].items():
        if status.startswith("2"):
            lines.append(f"Answer {status}: {_content(answer)}.")
    yield "\n".join(f"- {line}" for line in lines)


def _content(message: Schema) -> str:
    kinds = [
        _type(media["schema"], "fields.md") if kind == "application/json" else f"`{kind}`"
        for kind, media in message.get("content", {}).items()
    ]
    return " or ".join(kinds) or "no body"


def _rows(schema: Schema) -> dict[str, tuple[str, str, str]]:
    required = schema.get("required", ())
    return {
        name: (f"`{name}`{'' if name in required else '?'}", _type(it), it["description"])
        for name, it in schema.get("properties", {}).items()
    }


def _base(name: str, schemas: dict[str, Schema]) -> str | None:
    """Find a large type whose fields this one all has, so that they need not be listed again."""
    rows = _rows(schemas[name])
    shared = {
        other: sum(row == rows[field] for field, row in theirs.items())
        for other in sorted(schemas)
        if (theirs := _rows(schemas[other])).keys() <= rows.keys()
        and (len(theirs), other) < (len(rows), name)  # so that no two refer to each other
    }
    best = max(shared, key=shared.__getitem__, default=None)
    return best if best and shared[best] >= _LEAST_SHARED_FIELDS else None


def _type(schema: Schema, page_name: str = "") -> str:
    if "$ref" in schema:
        return _link(name_in(schema), page_name)
    if members := schema.get("oneOf") or schema.get("anyOf"):
        return " or ".join(_type(member, page_name) for member in members)
    if "enum" in schema:
        return ", ".join(f"`{json.dumps(value)}`" for value in schema["enum"])
    kinds = schema.get("type", "any")
    names = [
        f"list of {_type(schema['items'], page_name)}" if kind == "array" else kind
        for kind in ([kinds] if isinstance(kinds, str) else kinds)
    ]
    names[0] += _range(schema)
    return "; or ".join(names)


def _range(schema: Schema) -> str:
    for low, high, unit in (("minimum", "maximum", ""), ("minLength", "maxLength", " long")):
        if low in schema and schema.get(high, 2**53) < 2**53 - 1:
            return f", {schema[low]:,} to {schema[high]:,}{unit}"
    return ""


def _link(name: str, page_name: str = "") -> str:
    return f"[{name}]({page_name}#{name.lower()})"

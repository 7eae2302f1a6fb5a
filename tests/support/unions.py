"""Finds the ambiguous unions of an OpenAPI document. It shares no code with what makes them."""

from itertools import combinations


def ambiguities(document):
    """The pairs (earlier, later) of a union's members that a reader could confuse.

    Two kinds of reader must be right. A validator needs proof that no value fits both. A generated
    client takes the first member whose tags and required fields fit, and ignores all other rules.
    """
    schemas = document["components"]["schemas"]

    def name(schema):
        return schema.get("$ref", "").rpartition("/")[2] or str(schema)

    def resolve(schema):
        return schemas[name(schema)] if "$ref" in schema else schema

    def members(schema):
        listed = resolve(schema).get("oneOf", []) + resolve(schema).get("anyOf", [])
        return [leaf for member in listed for leaf in members(member)] or [schema]

    def types(schema):
        given = schema.get("type", ["null", "boolean", "number", "string", "array", "object"])
        return {"number" if it == "integer" else it for it in ([given], given)[type(given) is list]}

    def differ(first, second, by_fields):
        """Whether types, tags or `by_fields` tell two schemas apart, at any depth."""
        first, second = resolve(first), resolve(second)
        if not types(first) & types(second):
            return True
        if "enum" in first and "enum" in second:
            return not set(first["enum"]) & set(second["enum"])
        shared = set(first.get("required", ())) & set(second.get("required", ()))
        return by_fields(first, second) or any(
            differ(first["properties"][field], second["properties"][field], by_fields)
            for field in shared
        )

    def needs_more(first, second):
        return bool(set(first.get("required", ())) - set(second.get("properties", ())))

    def forbids(first, second):
        if first.get("additionalProperties") is False:
            return needs_more(second, first)
        forbidden = first.get("propertyNames", {}).get("not", {}).get("enum", ())
        return bool(set(forbidden) & set(second.get("required", ())))

    def exclude(first, second):
        return forbids(first, second) or forbids(second, first)

    def is_chosen_by_parent(parent, field):
        """Whether the object is itself a union, each of whose members fixes this field's type."""
        cases = [resolve(case) for part in parent.get("allOf", ()) for case in members(part)]
        chosen = [members(case["properties"][field]) for case in cases]
        return len(cases) > 1 and all(len(choice) == 1 for choice in chosen)

    def unions(part):
        if isinstance(part, dict):
            if "oneOf" in part or "anyOf" in part:
                yield members(part)
            for key, child in part.items():
                if key == "properties":
                    child = [it for f, it in child.items() if not is_chosen_by_parent(part, f)]
                yield from unions(child)
        elif isinstance(part, list):
            for child in part:
                yield from unions(child)

    return {
        (name(first), name(second))
        for union in unions(document)
        for first, second in combinations(union, 2)
        if not (differ(first, second, exclude) and differ(first, second, needs_more))
    }

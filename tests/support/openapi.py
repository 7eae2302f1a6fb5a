"""Checking values against the OpenAPI document."""

import copy
from functools import cache

import jsonschema_rs

from service.api.openapi import document


@cache
def closed_document():
    """The document with every object closed, so that a field that is not declared fails a test."""
    closed = copy.deepcopy(document())
    for schema in closed["components"]["schemas"].values():
        if "properties" in schema:
            schema.setdefault("additionalProperties", False)
    return closed


def validator(schema, closed=True):
    components = (closed_document() if closed else document())["components"]
    return jsonschema_rs.Draft202012Validator({**schema, "components": components})


def component_validator(name, closed=True):
    return validator({"$ref": f"#/components/schemas/{name}"}, closed)


def answer_content(method, path, status):
    """What the document says of an answer's one media type."""
    return next(
        iter(document()["paths"][path][method]["responses"][str(status)]["content"].values())
    )


@cache
def answer_validator(method, path, status):
    return validator(answer_content(method, path, status)["schema"])


def operations():
    """(method, path, operation) for every route."""
    return [
        (method, path, operation)
        for path, by_method in document()["paths"].items()
        for method, operation in by_method.items()
    ]

"""Checking values against the OpenAPI document."""

from functools import cache

import jsonschema_rs

from service.api.openapi import document


def validator(schema):
    return jsonschema_rs.Draft202012Validator({**schema, "components": document()["components"]})


@cache
def answer_validator(method, path, status):
    content = document()["paths"][path][method]["responses"][str(status)]["content"]
    return validator(next(iter(content.values()))["schema"])

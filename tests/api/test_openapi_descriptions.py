"""Every schema, field and parameter in the OpenAPI document is described."""

from fnmatch import fnmatchcase

import pytest

from service.api.openapi import document
from service.api.openapi.descriptions import ITSELF, Glossary
from tests.support.openapi import operations


def fields():
    return [
        (name, field, part)
        for name, schema in document()["components"]["schemas"].items()
        for field, part in {ITSELF: schema, **schema.get("properties", {})}.items()
    ]


def parameters():
    return [(path, it["name"], it) for _, path, each in operations() for it in each["parameters"]]


each_glossary = pytest.mark.parametrize(
    ("filename", "parts"), [("fields.toml", fields), ("parameters.toml", parameters)]
)


@each_glossary
def test_everything_is_described(filename, parts):
    bare = [f"{subject}.{name}" for subject, name, part in parts() if not part.get("description")]
    assert bare == [], f"describe these in service/api/openapi/{filename}"


@each_glossary
def test_every_description_is_used(filename, parts):
    described = parts()
    for heading, table in Glossary(filename).tables.items():
        used = set()
        for pattern in heading.split():
            found = {
                name
                for subject, name, part in described
                if fnmatchcase(subject, pattern) and part.get("description") == table.get(name, 0)
            }
            assert found, pattern
            used |= found
        assert used == table.keys(), heading

"""Adds the descriptions in fields.toml and parameters.toml to the document."""

import tomllib
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

ITSELF = "_"
"""The key that describes a schema itself, if its type has no docstring."""


class Glossary:
    """A TOML file whose headings are patterns with `*`, separated by spaces.

    Where several tables describe one field, the last one counts.
    """

    def __init__(self, filename: str) -> None:
        self.tables = tomllib.loads(Path(__file__).with_name(filename).read_text("utf-8"))

    def about(self, subject: str) -> dict[str, str]:
        """Return the descriptions of a schema's fields, or of a path's parameters, by name."""
        return {
            name: text
            for heading, table in self.tables.items()
            if any(fnmatchcase(subject, pattern) for pattern in heading.split())
            for name, text in table.items()
        }


def add_to(whole: dict[str, Any]) -> None:
    fields, parameters = Glossary("fields.toml"), Glossary("parameters.toml")
    for name, schema in whole["components"]["schemas"].items():
        _describe({ITSELF: schema, **schema.get("properties", {})}, fields.about(name))
    for path, operations in whole["paths"].items():
        for operation in operations.values():
            _describe({it["name"]: it for it in operation["parameters"]}, parameters.about(path))


def _describe(parts: dict[str, Any], texts: dict[str, str]) -> None:
    for name in parts.keys() & texts.keys():
        parts[name].setdefault("description", texts[name])

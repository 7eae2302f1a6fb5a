"""Giving each route the use cases that it names, and no others."""

from typing import Any

from flask import Flask, current_app

_EXTENSION = "roost"


def provide(app: Flask, parts: dict[type, Any]) -> None:
    """Offer these objects to the app's routes, which ask for them by class."""
    app.extensions[_EXTENSION] = parts


def provided() -> dict[type, Any]:
    """Return what the current app offers, by class."""
    parts: dict[type, Any] = current_app.extensions[_EXTENSION]
    return parts

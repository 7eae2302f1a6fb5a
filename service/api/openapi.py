"""The OpenAPI 3.1 document, made from the routes and their marshmallow schemas."""

from functools import cache
from http import HTTPStatus
from importlib.metadata import version
from typing import Any

from apispec import APISpec
from apispec.ext.marshmallow import MarshmallowPlugin
from apispec.ext.marshmallow.openapi import OpenAPIConverter

from domain.games.registry import GAMES
from domain.log.schema import alternatives, fields_of, validation_error
from service.api import examples, routes, shapes, streaming
from service.api.problems import STATUSES, ErrorReport
from service.api.routing import Nothing, Route
from service.api.schemas import AnyOf, field_of, title_of

_ABOUT = """\
Piou Piou and Cluk Cluk on an event log. A caller is a player (`Authorization: Bearer TOKEN`) or,
with no token, a spectator. Register, create a game, join it, then post one of the snapshot's
`legal` moves whenever it awaits you."""
_HEADERS = {
    "Idempotency-Key": "Makes the request safe to repeat: a repeat gets the first answer.",
    "Roost-Invite": "Admits you to a private game.",
    "Last-Event-ID": "The seq to resume after.",
}


class _Converter(OpenAPIConverter):
    def field2property(self, field: Any) -> dict[str, Any]:
        if not isinstance(field, AnyOf):
            return super().field2property(field)
        choices = [self.field2property(choice) for choice in field.choices]
        return {"anyOf": choices + [{"type": "null"}] * bool(field.allow_none)}

    def schema2jsonschema(self, schema: Any) -> dict[str, Any]:
        described: dict[str, Any] = super().schema2jsonschema(schema)  # type: ignore[no-untyped-call]
        return described | ({"description": schema.__doc__} if schema.__doc__ else {})


class _Plugin(MarshmallowPlugin):
    Converter = _Converter


@cache
def document() -> dict[str, Any]:
    plugin = _Plugin(schema_name_resolver=lambda schema: _class_of(schema).__name__)
    spec = APISpec("Roost", version("roost"), "3.1.0", [plugin], info={"description": _ABOUT})
    spec.components.security_scheme("token", {"type": "http", "scheme": "bearer"})
    assert plugin.converter
    samples = _samples_by_title()
    paths: dict[str, dict[str, Any]] = {}
    for blueprint in routes.BLUEPRINTS:
        for route in blueprint.routes:
            operation = _operation(route, plugin.converter, samples) | {"tags": [blueprint.tag]}
            paths.setdefault(route.path, {})[route.method.lower()] = operation
    whole = spec.to_dict() | {"paths": paths}
    for title, sample in samples.items():
        whole["components"]["schemas"][title]["examples"] = [sample]
    return whole


def _class_of(schema: Any) -> Any:
    return schema if isinstance(schema, type) else type(schema)


def _samples_by_title() -> dict[str, Any]:
    unions = [shapes.AnyCommand, shapes.AnyEvent, shapes.AnySnapshot]
    unions += [game.shapes.view for game in GAMES.values()]
    # One sample of each kind is enough to try against every shape.
    samples = {
        (s.get("type") or s.get("game"), *s, *s.get("data", ())): s for s in examples.samples()
    }
    return {
        title_of(shape): sample
        for union in unions
        for shape in alternatives(union)
        for sample in samples.values()
        if not validation_error(sample, shape, "")
    }


def _operation(
    route: Route, converter: OpenAPIConverter, samples: dict[str, Any]
) -> dict[str, Any]:
    def schema(shape: Any) -> dict[str, Any]:
        return converter.field2property(field_of(shape))

    summary, _, description = route.description.partition("\n\n")
    if route.query is not Nothing and route.query.__doc__:
        description = f"{description}\n\n{route.query.__doc__}".strip()
    is_json = not isinstance(route.answer, str)
    media_type = "application/json" if is_json else route.answer
    content = {media_type: {"schema": schema(route.answer if is_json else str)}}
    responses = {str(route.status): {"description": summary, "content": content}}
    if route.answer == streaming.MEDIA_TYPE and "{id}" in route.path:
        responses["204"] = {"description": "The game is over, and there is nothing newer."}
    for status in _error_statuses(route):
        codes = ", ".join(f"`{code}`" for code, each in STATUSES.items() if each == status)
        responses[str(status)] = {
            "description": f"{HTTPStatus(status).phrase}: {codes}",
            "content": {"application/problem+json": {"schema": schema(ErrorReport)}},
        }
    operation: dict[str, Any] = {
        "operationId": route.handler.__name__,
        "summary": summary,
        "description": description,
        "security": [{"token": []}] if route.player else [{}, {"token": []}],
        "parameters": _parameters(route)
        + [
            {"name": name, "in": "query", "schema": schema(hint)}
            | ({"required": True} if name in route.query.__required_keys__ else {})
            for name, hint in fields_of(route.query).items()
        ],
        "responses": responses,
    }
    if route.body:
        titles = [title_of(shape) for shape in alternatives(route.body)]
        shown = route.examples or {title: samples[title] for title in titles if title in samples}
        body = {
            "schema": schema(route.body),
            "examples": {k: {"value": v} for k, v in shown.items()},
        }
        needed = any(shape.__required_keys__ for shape in alternatives(route.body))
        operation["requestBody"] = {"required": needed, "content": {"application/json": body}}
    return operation


def _parameters(route: Route) -> list[dict[str, Any]]:
    text = {"type": "string"}
    of_game = route.path.startswith("/v1/games/")
    wanted = route.takes_key, of_game, of_game and route.answer == streaming.MEDIA_TYPE
    return [
        {"name": name, "in": "path", "required": True, "schema": text}
        for name in route.path_parameters
    ] + [
        {"name": name, "in": "header", "description": meaning, "schema": text}
        for (name, meaning), is_wanted in zip(_HEADERS.items(), wanted, strict=True)
        if is_wanted
    ]


def _error_statuses(route: Route) -> list[int]:
    statuses = set(route.errors)
    if route.cost:
        statuses |= {401, 422, 429, 503}
    if "{" in route.path:
        statuses.add(404)
    if route.method in ("POST", "PATCH"):
        statuses |= {400, 413}
    return sorted(statuses)

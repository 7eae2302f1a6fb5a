"""One route as an OpenAPI operation."""

from collections.abc import Callable
from typing import Any

from domain.log.schema import alternatives, fields_of
from service.api import streaming
from service.api.openapi import errors, examples
from service.api.openapi.references import Schema
from service.api.openapi.stream_items import ITEMS
from service.api.problems import ErrorReport
from service.api.routes.downloads import BYTES
from service.api.routing import Nothing, Route
from service.api.schemas import title_of

SchemaOf = Callable[[Any], Schema]

_HEADERS = {
    "Idempotency-Key": "Makes the request safe to repeat: a repeat gets the first answer.",
    "Roost-Invite": "Admits you to a private game, or is a hosted ladder's code or invitation.",
    "Last-Event-ID": "The `id` of the last message that you got.",
    "Roost-Entrant": "LADDER/NAME, with the name percent-encoded: a host acts for that entrant.",
}
_FILES = {
    "schema": {
        "type": "object",
        "properties": {"file": {"type": "array", "items": {"type": "string", "format": "binary"}}},
        "required": ["file"],
    }
}


def describe_route(route: Route, schema_of: SchemaOf) -> dict[str, Any]:
    summary, _, description = route.description.partition("\n\n")
    if route.query is not Nothing and route.query.__doc__:
        description = f"{description}\n\n{route.query.__doc__}".strip()
    operation: dict[str, Any] = {
        "operationId": route.handler.__name__,
        "summary": summary,
        "description": description,
        "parameters": _parameters(route, schema_of),
        "responses": _successes(route, summary, schema_of)
        | errors.responses(route, schema_of(ErrorReport)),
    }
    if route.player:
        operation["security"] = [{"token": []}]
    if route.takes_files:
        operation["requestBody"] = {"required": True, "content": {"multipart/form-data": _FILES}}
    if route.body:
        shown = {title: {"value": value} for title, value in examples.bodies_for(route).items()}
        body = {"schema": schema_of(route.body), "examples": shown}
        needed = any(shape.__required_keys__ for shape in alternatives(route.body))
        operation["requestBody"] = {"required": needed, "content": {"application/json": body}}
    return operation


def _successes(route: Route, summary: str, schema_of: SchemaOf) -> dict[str, Any]:
    is_json = not isinstance(route.answer, str)
    content = {"schema": schema_of(route.answer if is_json else str)}
    if route.answer == BYTES:
        content["schema"] |= {"format": "binary"}
    if item := ITEMS.get(route.path):
        # The body is text, which holds a sequence of these items.
        items = {"type": "array", "items": schema_of(item)}
        content["schema"] |= {"contentMediaType": route.answer, "contentSchema": items}
        titles = " or ".join(f"`{title_of(shape)}`" for shape in alternatives(item))
        summary += f" Each item is a {titles}."
    media_type = "application/json" if is_json else route.answer
    responses = {str(route.status): {"description": summary, "content": {media_type: content}}}
    if route.answer == streaming.MEDIA_TYPE and "{id}" in route.path:
        responses["204"] = {"description": "The game is over, and there is nothing newer."}
    if route.has_etag:
        responses["304"] = {"description": "The answer has the `ETag` given in `If-None-Match`."}
    return responses


def _parameters(route: Route, schema_of: SchemaOf) -> list[dict[str, Any]]:
    text = {"type": "string"}
    of_game = route.path.startswith("/v1/games/")
    resumes = route.answer == streaming.MEDIA_TYPE and "id" in fields_of(ITEMS[route.path])
    wanted = route.takes_key, of_game or "/submissions" in route.path, resumes, route.for_runners
    in_path = [
        {"name": name, "in": "path", "required": True, "schema": text}
        | ({"example": examples.IN_PATHS[name]} if name in examples.IN_PATHS else {})
        for name in route.path_parameters
    ]
    in_headers = [
        {"name": name, "in": "header", "description": meaning, "schema": text}
        for (name, meaning), is_wanted in zip(_HEADERS.items(), wanted, strict=True)
        if is_wanted
    ]
    in_query = [
        {"name": name, "in": "query", "schema": schema_of(hint)}
        | ({"required": True} if name in route.query.__required_keys__ else {})
        for name, hint in fields_of(route.query).items()
    ]
    return [*in_path, *in_headers, *in_query]

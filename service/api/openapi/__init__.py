"""The OpenAPI 3.1 document, made from the routes and their marshmallow schemas."""

import json
from functools import cache
from importlib.metadata import version
from typing import Any, Literal, NotRequired

from apispec import APISpec
from apispec.ext.marshmallow import MarshmallowPlugin
from apispec.ext.marshmallow.openapi import OpenAPIConverter

from service.api import routes, shapes
from service.api.openapi import descriptions, errors, examples, unions
from service.api.openapi.operations import describe_route
from service.api.openapi.references import Schema, name_in, reachable
from service.api.routes.games import NewTable
from service.api.schemas import AnyOf, field_of

_ABOUT = """\
Piou Piou and Cluk Cluk on an event log. A caller is a player (`Authorization: Bearer TOKEN`) or,
with no token, a spectator. Answers may gain fields, so ignore those that you do not know.

To play a game, run the first example of each of these, in order:

1. `POST /v1/players` gives you a token.
2. `POST /v1/games` creates a table with no clock.
3. `POST /v1/games/{id}/join` seats you, and the game starts.
4. `POST /v1/games/{id}/commands` makes a move. Go on with any move of the
   answer's `legal`, or end the game with the example `resign`.
5. `GET /v1/games/{id}/replay` gives the finished game.
6. `POST /v1/replays/verify` audits that replay.

The page `/docs` fills in your token, the ids, a legal move and the replay as you go."""

_NAMED_UNIONS = {
    "GameEvent": shapes.AnyEvent,
    "GameSnapshot": shapes.AnySnapshot,
    "Command": shapes.AnyCommand,
}


class _Converter(OpenAPIConverter):
    def field2property(self, field: Any) -> Schema:
        if not isinstance(field, AnyOf):
            return super().field2property(field)
        choices = [self.field2property(choice) for choice in field.choices]
        return {"anyOf": choices + [{"type": "null"}] * bool(field.allow_none)}

    def schema2jsonschema(self, schema: Any) -> Schema:
        described: Schema = super().schema2jsonschema(schema)  # type: ignore[no-untyped-call]
        return described | ({"description": schema.__doc__} if schema.__doc__ else {})


class _Plugin(MarshmallowPlugin):
    Converter = _Converter


@cache
def document() -> dict[str, Any]:
    plugin = _Plugin(schema_name_resolver=lambda schema: _class_of(schema).__name__)
    spec = APISpec("Roost", version("roost"), "3.1.0", [plugin], info={"description": _ABOUT})
    spec.components.security_scheme("token", {"type": "http", "scheme": "bearer"})

    def schema_of(shape: Any) -> Schema:
        assert plugin.converter
        return plugin.converter.field2property(field_of(shape))

    paths: dict[str, dict[str, Any]] = {}
    for blueprint in routes.BLUEPRINTS:
        for route in blueprint.routes:
            operation = describe_route(route, schema_of) | {"tags": [blueprint.tag]}
            paths.setdefault(route.path, {})[route.method.lower()] = operation
    named = {name: schema_of(union) for name, union in _NAMED_UNIONS.items()}
    new_games = schema_of(shapes.any_of(map(_new_game, shapes.OPTIONS)))
    parts = spec.to_dict() | {
        # The server may be at any path, so its URL is relative to the document's.
        "servers": [{"url": "."}],
        # An optional token is declared here, because generators demand an operation's own.
        "security": [{}, {"token": []}],
        "paths": paths,
    }
    whole: dict[str, Any] = json.loads(json.dumps(parts))  # so that no two places share an object

    schemas = whole["components"]["schemas"]
    # `game` decides which options fit. Options are open in answers, but not in this request.
    schemas["NewGame"]["allOf"] = [new_games]
    for member in new_games["anyOf"]:
        schemas[name_in(member)]["properties"]["options"]["unevaluatedProperties"] = False
    unions.name_unions(whole, named)
    unions.make_exclusive(whole)
    del new_games["discriminator"]  # in an `allOf`, generators would take it for inheritance
    _open_answers(whole)
    descriptions.add_to(whole)
    whole["components"]["examples"] = errors.examples()
    for title, sample in examples.by_title().items():
        schemas[title]["examples"] = [sample]
    return whole


def _class_of(schema: Any) -> Any:
    return schema if isinstance(schema, type) else type(schema)


def _new_game(name: str) -> Any:
    """Return the request for a new table of one kind of game."""
    literal: Any = Literal
    optional: Any = NotRequired
    title = f"{name.title().replace('-', '')}NewGame"
    return shapes.compose(
        title, NewTable, game=literal[name], options=optional[shapes.OPTIONS[name]]
    )


def _open_answers(whole: dict[str, Any]) -> None:
    """Allow unknown fields in all that is answered, because a later release may add some."""
    schemas = whole["components"]["schemas"]
    answers = [each["responses"] for path in whole["paths"].values() for each in path.values()]
    for name in reachable(answers, schemas):
        schemas[name].pop("additionalProperties", None)

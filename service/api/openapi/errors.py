"""The errors that each operation documents, with an example of each."""

import json
from http import HTTPStatus
from typing import Any

from service.api.openapi.references import Schema
from service.api.problems import STATUSES, problem_of
from service.api.routing import Nothing, Route
from service.errors import Code, RequestError, StoreUnavailable

_DETAILS: dict[Code, str] = {
    "bad_json": "the body is not UTF-8 text; send JSON in UTF-8",
    "unauthorized": "this token is not a player's; POST /v1/players gives one",
    "not_seated": "you have no seat in this game; join it first",
    "forbidden": "you are not allowed to do that",
    "not_found": "nothing has that id or name; check its spelling",
    "not_running": "it is over; create or join another",
    "stale": "the game has moved on; read it again",
    "not_your_turn": "the game awaits seat 1; wait until it awaits you",
    "illegal_move": "the rules do not allow that now",
    "not_finished": "the game is not over; ask again when it is",
    "seat_taken": "every seat is taken or reserved; join another game",
    "name_taken": "that name is taken; choose another",
    "too_large": "the body is larger than the limit",
    "invalid": "colour: is unknown",
    "key_reused": "this Idempotency-Key was used with another body; use a new key",
    "rate_limited": "too many requests; wait for the seconds in Retry-After",
    "unavailable": str(StoreUnavailable("it does not answer")),
}


def examples() -> dict[str, Any]:
    """Return an example of each error, by its code."""
    return {code: {"summary": code, "value": _example(code)} for code in _DETAILS}


def responses(route: Route, schema: Schema) -> dict[str, Any]:
    """Return a route's error responses, by status."""
    described = {}
    for status in _statuses(route):
        codes = _codes(route, status)
        shown = {code: {"$ref": f"#/components/examples/{code}"} for code in codes}
        described[str(status)] = {
            "description": f"{HTTPStatus(status).phrase}: {', '.join(f'`{c}`' for c in codes)}",
            "content": {"application/problem+json": {"schema": schema, "examples": shown}},
        }
    return described


def _example(code: Code) -> Any:
    field = "colour" if code == "invalid" else None
    return json.loads(problem_of(RequestError(code, _DETAILS[code], field=field)))


def _own_codes(route: Route) -> tuple[Code, ...]:
    """Return the codes that a route names, and the one for a wrong entrant or token's scope."""
    if (route.for_runners or route.needs_full_token) and "forbidden" not in route.errors:
        return (*route.errors, "forbidden")
    return route.errors


def _statuses(route: Route) -> list[int]:
    statuses = {STATUSES[code] for code in _own_codes(route)}
    if route.cost:
        statuses |= {401, 422, 429, 503}
    if "{" in route.path:
        statuses.add(404)
    if route.method in ("POST", "PATCH"):
        statuses |= {400, 413}
    if route.query is not Nothing:
        statuses.add(413)  # for a URL that is too long
    return sorted(statuses)


def _codes(route: Route, status: int) -> list[Code]:
    if status in (403, 409):
        possible = _own_codes(route)
    else:
        possible = tuple(code for code in STATUSES if code != "key_reused" or route.takes_key)
    return [code for code in possible if STATUSES[code] == status]

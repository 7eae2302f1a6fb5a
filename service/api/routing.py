"""One declaration for each route, from which it is both served and documented."""

import inspect
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Any, NamedTuple, TypedDict
from wsgiref.types import StartResponse, WSGIEnvironment

import orjson
from flask import Flask, Request, Response, request

from domain.errors import RuleViolation, invalid
from service import players
from service.api import bodies, schemas
from service.api.addresses import client_address
from service.api.edge import NOTES, ROUTE
from service.api.lockstep import lockstep
from service.store import claims, keys
from service.tables.access import Visitor
from service.wiring import Service

_KEY = re.compile(r".{1,255}")
_JSON_HEADERS = [("Content-Type", "application/json"), ("Cache-Control", "no-store")]


class Nothing(TypedDict):
    """No fields."""


class Call(NamedTuple):
    service: Service
    visitor: Visitor
    id: str  # from the path
    body: Any
    query: Any

    @property
    def address(self) -> str:
        return self.visitor.address

    def charge_for_audit(self, events: int) -> None:
        """Work that grows with a log counts as the requests that would take as long."""
        self.service.quotas.spend("address_requests", self.address, events // 10)

    def charge_for_fold(self, events: int) -> None:
        self.service.quotas.spend("address_requests", self.address, events // 300)


Handler = Callable[[Call], Any]


@dataclass(frozen=True, kw_only=True)
class Route:
    method: str
    path: str
    handler: Handler
    answer: Any
    """A shape, or the media type of an answer that is not JSON."""
    status: int = 200
    player: bool = False
    """Whether a token is needed."""
    body: Any = None
    query: Any = Nothing
    own_check: bool = False
    """The handler checks the body, whose shape depends on the game."""
    raw: bool = False
    """The handler reads the body itself."""
    repeatable: bool = True
    cost: int = 1
    """How many requests it counts as. With 0, the route works without the store."""
    refusals: tuple[int, ...] = ()
    examples: Mapping[str, Any] = field(default_factory=dict)

    @property
    def takes_key(self) -> bool:
        return self.method == "POST" and self.player and self.repeatable

    @property
    def description(self) -> str:
        return inspect.cleandoc(self.handler.__doc__ or "")


class Routes(list[Route]):
    def __init__(self, tag: str) -> None:
        super().__init__()
        self.tag = tag

    def add(self, request_line: str, answer: Any, **traits: Any) -> Callable[[Handler], Handler]:
        method, path = request_line.split()

        def declare(handler: Handler) -> Handler:
            self.append(Route(method=method, path=path, handler=handler, answer=answer, **traits))
            return handler

        return declare


class _Json(Response):
    """An answer that is only ever sent, and so needs none of Werkzeug's handling of headers."""

    def __init__(self, answer: Any, status_line: str) -> None:
        self._content = orjson.dumps(answer, option=orjson.OPT_APPEND_NEWLINE)
        self._status = status_line

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> list[bytes]:
        start_response(self._status, [*_JSON_HEADERS, ("Content-Length", str(len(self._content)))])
        return [] if environ["REQUEST_METHOD"] == "HEAD" else [self._content]


def mount(app: Flask, service: Service, route: Route) -> None:
    name = f"{route.method} {route.path}"
    status_line = f"{route.status} {HTTPStatus(route.status).phrase}"

    def view(id: str = "") -> Response:
        current: Request = request._get_current_object()  # type: ignore[attr-defined]
        current.environ[ROUTE] = name
        lockstep.next_stage()
        call = _call(service, route, current, id)
        lockstep.next_stage()
        answer = route.handler(call)
        lockstep.next_stage()
        if isinstance(answer, Response):
            return answer
        return _Json(answer, status_line)

    rule = re.sub(r"{\w+}", "<id>", route.path)
    app.add_url_rule(rule, route.handler.__name__, view, methods=[route.method])


def _call(service: Service, route: Route, current: Request, some_id: str) -> Call:
    environ, proxies = current.environ, service.settings.trusted_proxies
    forwarded = environ.get("HTTP_X_FORWARDED_FOR", "")[-500:] if proxies else ""
    address = client_address(environ.get("REMOTE_ADDR", ""), forwarded, proxies)
    notes = environ[NOTES] = {"address": address}
    if keys.is_id(some_id):
        notes["id"] = some_id
    if not route.cost:
        return Call(service, Visitor(address=address), some_id, None, None)
    service.quotas.spend("address_requests", address, route.cost)
    token = _token(environ)
    player = players.authenticate(service, token) if token else None
    visitor = Visitor(player, environ.get("HTTP_ROOST_INVITE"), None, token, address)
    if visitor.player or route.player:
        notes["player"] = visitor.me.id
        service.quotas.spend("token_requests", visitor.me.id, route.cost)
    query = _query(route, current) if environ.get("QUERY_STRING") else {}
    body = None
    if route.method == "POST" and not route.raw:
        body = bodies.read_json(current)
        if route.takes_key and (key := environ.get("HTTP_IDEMPOTENCY_KEY")) is not None:
            if not _KEY.fullmatch(key):
                raise invalid("Idempotency-Key", "must have 1 to 255 characters")
            stamp = claims.stamp_of(visitor.me.id, current.path, key, body)
            visitor = visitor._replace(stamp=stamp)
        if not route.own_check:
            body = schemas.load(route.body or Nothing, body)
    return Call(service, visitor, some_id, body, query)


def _token(environ: Mapping[str, Any]) -> str | None:
    header = environ.get("HTTP_AUTHORIZATION")
    if header is None:
        return None
    scheme, _, token = header.strip().partition(" ")
    if scheme.lower() != "bearer" or not token:
        raise RuleViolation("unauthorized", "write the header as 'Authorization: Bearer TOKEN'")
    return str(token.strip())


def _query(route: Route, current: Request) -> Any:
    for name, values in current.args.lists():
        if len(values) > 1:
            raise invalid(name[:64], "is given twice")
    return schemas.load(route.query, current.args.to_dict(), in_query=True)

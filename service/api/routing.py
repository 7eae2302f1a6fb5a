"""A blueprint whose routes are declared once, and from that both served and documented."""

import inspect
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypedDict, TypeVar, get_type_hints

from flask import Blueprint, Response, request
from werkzeug.routing import BaseConverter

from service.api import bodies, schemas
from service.api.callers import Call, identify
from service.api.dependencies import provided
from service.api.hooks import current_trace
from service.api.lockstep import lockstep
from service.api.metering import Kind, Meter
from service.errors import invalid
from service.moderation.visibility import Visibility
from service.players.caller import Caller
from service.players.mask import NameMask
from service.storage.fingerprint import RequestFingerprint
from service.storage.ids import is_id

Handler = TypeVar("Handler", bound=Callable[..., Any])

_PATH_PARAMETER = re.compile(r"{(\w+)}")
_LEAST_COSTLY = 5
_NEEDED_FOR_PLAY = ("/v1/me", "/v1/me/stream")
_NO_MASK = NameMask({})
_KEY = re.compile(r".{1,255}")


class TextConverter(BaseConverter):
    """The rest of a path, as `{name}` needs: a name may have a slash anywhere."""

    regex = ".+"
    part_isolating = False


class Nothing(TypedDict):
    """No fields."""


@dataclass(frozen=True, kw_only=True)
class Route:
    method: str
    path: str
    handler: Callable[..., Any]
    answer: Any
    """The answer's type, or its media type if it is not JSON."""
    status: int = 200
    player: bool = False
    """Whether a token is needed."""
    body: Any = None
    query: Any = Nothing
    checks_body: bool = False
    """The handler validates the body itself, as its type depends on the game."""
    reads_body: bool = False
    """The handler reads the body itself."""
    repeatable: bool = True
    """False for a player's POST that ignores an Idempotency-Key."""
    signs_up: bool = False
    """The route honours an Idempotency-Key though it needs no token."""
    masked: bool = True
    """False for an answer that must not have aliases in place of banned players' names."""
    cost: int = 1
    """How many requests it counts as. With 0, the route works without the store."""
    errors: tuple[int, ...] = ()
    """The statuses of its own errors, beside those that all routes of its kind have."""
    examples: Mapping[str, Any] = field(default_factory=dict)

    @property
    def takes_key(self) -> bool:
        """Whether the route honours an Idempotency-Key."""
        return self.signs_up or (self.method == "POST" and self.player and self.repeatable)

    @property
    def kind(self) -> Kind:
        """How the limit on stored bytes treats it. Ending things, and a new token, are free."""
        if self.path.endswith("/commands"):
            return "move"
        is_leaving = self.path.endswith("/leave")
        return (
            "addition" if self.method == "PATCH" or (self.takes_key and not is_leaving) else "other"
        )

    @property
    def is_costly(self) -> bool:
        """Whether its handler waits for the caller's turn. No turn is held while a body arrives."""
        is_exempt = self.reads_body or self.path in _NEEDED_FOR_PLAY
        return self.cost >= _LEAST_COSTLY and not is_exempt

    @property
    def path_parameters(self) -> list[str]:
        return _PATH_PARAMETER.findall(self.path)

    @property
    def description(self) -> str:
        return inspect.cleandoc(self.handler.__doc__ or "")


class ApiBlueprint(Blueprint):
    """A group of the API's routes. `tag` is its heading in the OpenAPI document."""

    def __init__(self, tag: str, import_name: str) -> None:
        super().__init__(import_name.rpartition(".")[2], import_name)
        self.tag = tag
        self.routes: list[Route] = []

    def add(self, request_line: str, answer: Any, **traits: Any) -> Callable[[Handler], Handler]:
        """Declare a route, such as `GET /v1/games/{id}`. `traits` are the fields of `Route`.

        The handler's parameters say what it is given: a path parameter by its name, and the
        `Call` or a use case by its type. It returns a `Response`, or a value to send as JSON.
        """
        method, path = request_line.split()

        def declare(handler: Handler) -> Handler:
            route = Route(method=method, path=path, handler=handler, answer=answer, **traits)
            self.routes.append(route)
            rule = _PATH_PARAMETER.sub(r"<\1>", path.replace("{name}", "<text:name>"))
            self.add_url_rule(rule, handler.__name__, _view(route), methods=[method])
            return handler

        return declare


def _view(route: Route) -> Callable[..., Response]:
    name = f"{route.method} {route.path}"
    wanted = get_type_hints(route.handler)
    for given in ("return", *route.path_parameters):
        del wanted[given]
    route_kind, is_costly = route.kind, route.is_costly

    def respond(arguments: Mapping[str, Any], mask: NameMask) -> Response:
        answer = route.handler(**arguments)
        lockstep.next_stage()
        if isinstance(answer, Response):
            return answer
        content = mask.as_json(answer) + b"\n"
        headers = [("Cache-Control", "no-store")]
        return Response(content, route.status, headers, content_type="application/json")

    def view(**path: str) -> Response:
        trace, parts = current_trace(), provided()
        trace.route = name
        if is_id(path.get("id", "")):
            trace.fields["id"] = path["id"]
        lockstep.next_stage()
        call = _read_call(route, identify(parts, route.cost, needs_player=route.player))
        lockstep.next_stage()
        mask = _apply_restrictions(route, path, call.caller, parts[Visibility])
        arguments = {key: call if kind is Call else parts[kind] for key, kind in wanted.items()}
        answer = partial(respond, path | arguments, mask)
        if not route.cost:
            return answer()
        meter: Meter = parts[Meter]
        return meter.run(call.caller.address, answer, route_kind, is_costly=is_costly)

    return view


def _apply_restrictions(
    route: Route, path: Mapping[str, str], caller: Caller, visibility: Visibility
) -> NameMask:
    """Refuse a game or a ladder that is hidden from the caller. Return the answer's mask."""
    if route.path.startswith("/v1/games/{id}"):
        visibility.check_game(path["id"], caller)
    elif route.path.startswith("/v1/ladders/{id}"):
        visibility.check_ladder(path["id"], caller)
    return visibility.mask() if route.cost and route.masked else _NO_MASK


def _read_call(route: Route, caller: Caller) -> Call:
    """Read and validate the request's query and body."""
    if not route.cost:
        return Call(caller, None, None)
    query = _read_query(route) if request.query_string or route.query.__required_keys__ else {}
    if route.method in ("GET", "DELETE") or route.reads_body:
        return Call(caller, None, query)
    body = bodies.read_json(request)
    if route.takes_key and (key := request.headers.get("Idempotency-Key")) is not None:
        if not _KEY.fullmatch(key):
            raise invalid("Idempotency-Key", "must have 1 to 255 characters")
        owner = "" if route.signs_up else caller.require_player().id
        fingerprint = RequestFingerprint.of(owner, request.path, key, body)
        caller = caller._replace(request=fingerprint)
    if not route.checks_body:
        body = schemas.load(route.body or Nothing, body)
    return Call(caller, body, query)


def _read_query(route: Route) -> Any:
    for name, values in request.args.lists():
        if len(values) > 1:
            raise invalid(name[:64], "is given twice")
    return schemas.load(route.query, request.args.to_dict(), in_query=True)

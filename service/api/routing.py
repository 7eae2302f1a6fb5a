"""A blueprint whose routes are declared once, and from that both served and documented."""

import inspect
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal, TypedDict, TypeVar

from flask import Blueprint, Response, current_app
from werkzeug.routing import BaseConverter

from service.errors import Code
from service.storage.players import Scope

Handler = TypeVar("Handler", bound=Callable[..., Any])

EDGE = "roost.edge"
"""The name of the Flask extension that answers every route."""

_PATH_PARAMETER = re.compile(r"{(\w+)}")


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
    takes_files: bool = False
    """The body is a form with one or more parts called `file`."""
    repeatable: bool = True
    """False for a player's POST that ignores an Idempotency-Key."""
    has_etag: bool = False
    """It answers 304 if `If-None-Match` has the `ETag` of its answer."""
    for_runners: bool = False
    """A hosted ladder's runner may call it for an entrant."""
    scope: Scope | None = None
    """Which tokens may call it. Unless it is given, a GET takes any, and all else a full one."""
    signs_up: bool = False
    """The route honours an Idempotency-Key though it needs no token."""
    priority: Literal["urgent", "play", None] = None
    """`urgent` never waits. `play` waits only for its own player, and reading for its address.

    Unless it is given, a player's writes are play, and so are their reads of a game that they play.
    """
    cost: int = 1
    """How many requests it counts as. With 0, the route works without the store."""
    errors: tuple[Code, ...] = ()
    """Its own errors, the most usual first. Those that all routes of its kind have are left out."""
    examples: Mapping[str, Any] = field(default_factory=dict)

    @property
    def takes_key(self) -> bool:
        """Whether the route honours an Idempotency-Key."""
        return self.signs_up or (self.method == "POST" and self.player and self.repeatable)

    @property
    def needs_full_token(self) -> bool:
        return self.scope == "full" if self.scope else self.method != "GET"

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

        The handler is given the `Call`, the `UseCases` and the path's parameters. It returns a
        result to present as JSON, a `Proposal` of one, or a `Response`.
        """
        method, path = request_line.split()

        def declare(handler: Handler) -> Handler:
            route = Route(method=method, path=path, handler=handler, answer=answer, **traits)
            self.routes.append(route)
            rule = _PATH_PARAMETER.sub(r"<\1>", path.replace("{name}", "<text:name>"))
            self.add_url_rule(rule, handler.__name__, partial(_view, route), methods=[method])
            return handler

        return declare


def _view(route: Route, **path: str) -> Response:
    response: Response = current_app.extensions[EDGE].answer(route, path)
    return response

"""The edge, which every request passes: who is calling, whether they may, and what it costs.

A new route obeys the limits and the bans without knowing of them. Only one that makes moves, or
that paces its own work, asks its `Meter` for more.
"""

import re
from collections.abc import Mapping
from contextlib import nullcontext
from functools import partial
from typing import Any
from urllib.parse import unquote

import orjson
from flask import Response, request

from domain.table.state import Table
from service.api import bodies, schemas
from service.api.addresses import client_address
from service.api.calls import Call
from service.api.hooks import current_trace
from service.api.routing import Nothing, Route
from service.api.streaming import OpenStreams
from service.api.uploads import Uploads
from service.bootstrap import Service
from service.common.proposals import Proposal
from service.common.usage import Usage
from service.errors import RequestError, invalid
from service.ladders.writer import no_such_ladder
from service.limits.meter import Meter
from service.limits.quotas import Payer
from service.players.accounts import SignedIn
from service.players.caller import Caller, Player
from service.storage.fingerprint import RequestFingerprint
from service.storage.ids import is_id

_KEY = re.compile(r".{1,255}")
_NO_STORE = [("Cache-Control", "no-store")]


class Edge:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._open_streams = OpenStreams(service.settings)
        self._uploads = Uploads()

    def answer(self, route: Route, path: Mapping[str, str]) -> Response:
        trace = current_trace()
        trace.route = f"{route.method} {route.path}"
        if is_id(path.get("id", "")):
            trace.fields["id"] = path["id"]
        call = self._admit(route, path)
        waits = route.cost and route.priority != "urgent" and not route.reads_body
        response = None
        with Usage() as usage:
            try:
                with call.meter.slot() if waits else nullcontext():
                    return (response := self._respond(route, path, call))
            finally:
                if route.cost:
                    call.meter.charge(usage, response.content_length or 0 if response else 0)

    def _respond(self, route: Route, path: Mapping[str, str], call: Call) -> Response:
        if route.cost:
            call.check_token()  # again, as the body or the slot may have been long in coming
            self._service.visibility.aliases()  # so that a write can be answered in an outage
        # A game is checked wherever it is opened, through the caller's `may_see`.
        may_see_ladder = partial(
            self._service.visibility.may_see_ladder, call.caller.host or call.caller.player
        )
        if route.path.startswith("/v1/ladders/{id}") and not may_see_ladder(path["id"]):
            raise no_such_ladder()
        result = route.handler(call, self._service, **path)
        if isinstance(result, Proposal):
            result = call.meter.carry_out(result)
        if isinstance(result, Response):
            return result
        content = orjson.dumps(call.present(result), option=orjson.OPT_APPEND_NEWLINE)
        return Response(content, route.status, _NO_STORE, content_type="application/json")

    def _admit(self, route: Route, path: Mapping[str, str]) -> Call:
        """Identify the caller, count the request, and read it. With no cost, no store is used."""
        service, environ, logged = self._service, request.environ, current_trace().fields
        proxies = service.settings.trusted_proxies
        forwarded = environ.get("HTTP_X_FORWARDED_FOR", "")[-500:] if proxies else ""
        address = client_address(environ.get("REMOTE_ADDR", ""), forwarded, proxies)
        logged["address"] = address
        header = environ.get("HTTP_AUTHORIZATION") if route.cost else None
        check_token = partial(self._signed_in, header)
        try:
            player, token = check_token() or (None, None)
            may_see = partial(service.visibility.may_see_table, player)
            invite = environ.get("HTTP_ROOST_INVITE")
            only_watches = partial(service.runners.only_watches, player)
            caller = Caller(player, invite, None, may_see, only_watches, token=token)
            if player or route.player:
                logged["player"] = caller.require_player().id
            if route.needs_full_token:
                caller.refuse_if_read_only()
            if route.cost and (entrant := environ.get("HTTP_ROOST_ENTRANT")):
                caller, player = self._for_entrant(route, path, caller, entrant)
        except RequestError:
            Meter(service.limiters, Payer(address)).admit_request(route.cost)
            raise
        meter = Meter(service.limiters, Payer(address, player, self._is_play(route, path, caller)))
        body, query = None, None
        if route.cost:
            meter.admit_request(route.cost)
            query = _read_query(route)
            if route.method in ("POST", "PATCH") and not route.reads_body:
                caller, body = _read_body(route, caller)
        present = partial(service.presenter.present, caller)
        uploads, streams = self._uploads, self._open_streams
        return Call(caller, body, query, address, meter, uploads, streams, present, check_token)

    def _for_entrant(
        self, route: Route, path: Mapping[str, str], host: Caller, header: str
    ) -> tuple[Caller, Player]:
        """Return the caller that a host is for an entrant, and the player whose limits it uses.

        That caller finds no game but the ladder's. Its limits are its own, so that a host cannot
        use up those of the player who has the entrant's name.
        """
        ladder_id, _, name = header.partition("/")
        entrant = self._service.runners.entrant(host.require_player(), ladder_id, unquote(name))
        is_elsewhere = route.path.startswith("/v1/ladders/") and path.get("id") != ladder_id
        if is_elsewhere or not route.for_runners:
            raise RequestError("forbidden", "a host acts for an entrant only in the ladder's games")

        def may_see(table: Table) -> bool:
            return table.created["ladder"] == ladder_id and host.may_see(table)

        payer = entrant._replace(id=f"{entrant.id}-{ladder_id}")
        return Caller(entrant, may_see=may_see, host=host.player, token=host.token), payer

    def _signed_in(self, header: str | None) -> SignedIn | None:
        if header is None:
            return None
        scheme, _, token = header.strip().partition(" ")
        if scheme.lower() != "bearer" or not token:
            raise RequestError("unauthorized", "write the header as 'Authorization: Bearer TOKEN'")
        return self._service.accounts.authenticate(token.strip())

    def _is_play(self, route: Route, path: Mapping[str, str], caller: Caller) -> bool:
        if not caller.player or caller.is_read_only or route.reads_body:
            return False
        if route.priority or route.method != "GET":
            return True
        is_of_game = route.path.startswith("/v1/games/{id}")
        return is_of_game and self._service.game_queries.is_playing(path["id"], caller.player)


def _read_query(route: Route) -> Any:
    if not (request.query_string or route.query.__required_keys__):
        return {}
    for name, values in request.args.lists():
        if len(values) > 1:
            raise invalid(name[:64], "is given twice")
    return schemas.load(route.query, request.args.to_dict(), in_query=True)


def _read_body(route: Route, caller: Caller) -> tuple[Caller, Any]:
    """Return the caller, with the fingerprint of any Idempotency-Key, and the validated body."""
    body = bodies.read_json(request)
    if route.takes_key and (key := request.headers.get("Idempotency-Key")) is not None:
        if not _KEY.fullmatch(key):
            raise invalid("Idempotency-Key", "must have 1 to 255 characters")
        owner = "" if route.signs_up else caller.require_player().id
        caller = caller._replace(request=RequestFingerprint.of(owner, request.path, key, body))
    return caller, body if route.checks_body else schemas.load(route.body or Nothing, body)

"""Requests and event streams that are retried when the network fails or the server restarts."""

import json
import logging
import os
import random
import re
import secrets
import ssl
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import partial
from typing import Any, Protocol, cast
from urllib.parse import quote

import httpx
import orjson

from roost.client._errors import Refused, Unreachable
from roost.client._requests import game_path
from roost.client.shapes import Snapshot

BATCH_PATH = "/v1/commands"

CONNECTED = object()
"""What a stream gives each time it has connected."""

_FIRST_PAUSE, _LONGEST_PAUSE = 0.1, 2.0
_LONGEST_QUIET_WAIT = 120
_RETRY_STATUSES = (429, 502, 503, 504)
_LOOPBACK = ("localhost", "127.0.0.1", "::1")

_log = logging.getLogger("roost.client")
_jitter = random.Random()  # not the module's own, which a bot may have seeded


class Credentials(Protocol):
    token: str | None
    invites: dict[str, str]


class Connection:
    """HTTP to one server. Sockets are not limited in number, so no request waits for another."""

    def __init__(
        self,
        url: str,
        credentials: Credentials,
        patience: float,
        timeout: float,
        transport: httpx.BaseTransport | None,
        entrant: tuple[str, str] | None = None,
    ) -> None:
        self.entrant = entrant
        address = _parse_url(url)
        self.url = str(address.copy_with(userinfo=b"")).rstrip("/")
        self._credentials, self._patience, self._timeout = credentials, patience, timeout
        self._thread = threading.local()
        self._closed = threading.Event()
        # Loading the authorities takes a tenth of a second. A context with none trusts no server.
        is_plain = address.scheme == "http"
        self._new_pool = partial(
            httpx.Client,
            base_url=self.url,
            timeout=timeout,
            transport=transport,
            limits=httpx.Limits(max_connections=None, max_keepalive_connections=40),
            verify=ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
            if is_plain
            else httpx.create_ssl_context(),
            trust_env=address.host not in _LOOPBACK,  # a proxy cannot reach this machine's own
        )
        # Batches keep to their own connection, and so to the web process that has their games.
        self._pools = {os.getpid(): (self._new_pool(), self._new_pool())}

    def _own_pools(self) -> tuple[httpx.Client, httpx.Client]:
        """Return this process's pools. After a fork, the parent's threads still use its sockets."""
        if (process := os.getpid()) not in self._pools:
            self._pools.setdefault(process, (self._new_pool(), self._new_pool()))
        return self._pools[process]

    @property
    def _http(self) -> httpx.Client:
        return self._own_pools()[0]

    @property
    def _batch_http(self) -> httpx.Client:
        return self._own_pools()[1]

    @property
    def token(self) -> str | None:
        return getattr(self._thread, "credentials", self._credentials).token

    def use_in_this_thread(self, credentials: Credentials) -> None:
        """Take the calling thread's token from other credentials."""
        self._thread.credentials = credentials

    def close(self) -> None:
        self._closed.set()
        self._http.close()
        self._batch_http.close()

    def call(self, method: str, path: str, body: object = None, **query: Any) -> Any:
        return self._json(self.send(method, path, body, **query).content)

    def game(self, game_id: str, **query: Any) -> Snapshot:
        return cast(Snapshot, self.call("GET", game_path(game_id), **query))

    def pages(self, path: str, items: str, cursor: str, **query: Any) -> Iterator[Any]:
        """Yield the `items` of every page. `cursor` is the query parameter that selects a page."""
        while True:
            page = self.call("GET", path, **query)
            yield from page[items]
            if page["next"] is None:
                return
            query[cursor] = page["next"]

    def send(
        self,
        method: str,
        path: str,
        body: object = None,
        *,
        key: str | None = None,
        held_for: float = 0,
        code: str | None = None,
        file: tuple[str, bytes] | None = None,
        **query: Any,
    ) -> httpx.Response:
        """Send a request, with retries. They share an idempotency key, so a POST acts once.

        `held_for` is how many seconds the server may hold the answer back. `code` is a hosted
        ladder's entry code or invitation, and `file` is sent in a form, with its name.
        """
        once = {"Idempotency-Key": key or secrets.token_urlsafe(16)} if method == "POST" else {}
        once |= {"Roost-Invite": quote(code)} if code else {}
        content: dict[str, Any] = {"files": {"file": file}} if file else {"json": body}
        params = {name: value for name, value in query.items() if value is not None}
        timeout = self._timeout + held_for
        http = self._batch_http if path == BATCH_PATH else self._http
        back_off = self.new_backoff()
        while True:
            try:
                headers = self._headers(path) | once
                response = http.request(
                    method, path, params=params or None, headers=headers, timeout=timeout, **content
                )
                return self._raise_if_failed(response)
            except (httpx.RequestError, Refused) as error:
                back_off(error)

    def stream(
        self,
        path: str,
        query: Callable[[], Mapping[str, Any]] = dict,
        note_id: Callable[[str], None] = lambda _: None,
    ) -> Iterator[Any]:
        """Yield each message, until the server answers 204. `query` says where to resume.

        `note_id` is given each message's id. The server's heartbeats keep a healthy stream from
        timing out, so a silent one is dead.
        """
        back_off = self.new_backoff()
        while True:
            try:
                headers = self._headers(path)
                with self._http.stream("GET", path, params=query(), headers=headers) as response:
                    if self._raise_if_failed(response).status_code == 204:
                        return
                    if "text/event-stream" not in response.headers.get("Content-Type", ""):
                        raise self.not_roost("with something other than an event stream")
                    yield CONNECTED
                    for some_id, data in _messages(response.iter_bytes()):
                        back_off = self.new_backoff()
                        if some_id:
                            note_id(some_id)
                        if data:
                            yield self._json(data)
                raise httpx.ReadError("the stream ended")
            except (httpx.RequestError, Refused) as error:
                back_off(error)

    def lines(self, path: str, query: Callable[[], Mapping[str, Any]]) -> Iterator[Any]:
        """Yield each value of a download in JSON Lines. `query` says where to resume."""
        back_off = self.new_backoff()
        while True:
            try:
                headers, rest = self._headers(path), b""
                with self._http.stream("GET", path, params=query(), headers=headers) as response:
                    for chunk in self._raise_if_failed(response).iter_bytes():
                        *lines, rest = (rest + chunk).split(b"\n")
                        for line in lines:
                            back_off = self.new_backoff()
                            yield self._json(line)
                if not rest:
                    return
                raise httpx.ReadError("the download ended within a line")
            except (httpx.RequestError, Refused) as error:
                back_off(error)

    def new_backoff(self) -> Callable[[Exception], None]:
        """Make a function to call after each failure. It pauses, or raises to stop retrying."""
        pause, give_up = _FIRST_PAUSE, None

        def back_off(error: Exception) -> None:
            nonlocal pause, give_up
            if isinstance(error, Refused) and error.status not in _RETRY_STATUSES:
                raise error
            give_up = time.monotonic() + self._patience if give_up is None else give_up
            asked = (error.retry_after or 0) if isinstance(error, Refused) else 0
            seconds = asked + pause * _jitter.uniform(0.5, 1)
            pause = min(pause * 2, _LONGEST_PAUSE)
            cause = str(error) or type(error).__name__
            if time.monotonic() + seconds <= give_up:
                level = logging.WARNING if seconds > _LONGEST_QUIET_WAIT else logging.INFO
                _log.log(level, "%s: %s; trying again in %.1f s", self.url, cause, seconds)
                if not self._closed.wait(min(seconds, threading.TIMEOUT_MAX)):
                    return
            if isinstance(error, Refused) and error.status == 429:
                raise error
            raise Unreachable(f"{self.url} does not answer: {cause}") from error

        return back_off

    def _headers(self, path: str) -> dict[str, str]:
        game_id = path.removeprefix("/v1/games/").partition("/")[0]
        headers = {}
        if self.token is not None:
            headers["Authorization"] = f"Bearer {_header_value('token', self.token)}"
        if invite := self._credentials.invites.get(game_id):
            headers["Roost-Invite"] = _header_value("invite", invite)
        if self.entrant:
            headers["Roost-Entrant"] = f"{self.entrant[0]}/{quote(self.entrant[1])}"
        return headers

    def _raise_if_failed(self, response: httpx.Response) -> httpx.Response:
        if response.is_success:
            return response
        status, wait = response.status_code, _retry_seconds(response.headers.get("Retry-After", ""))
        try:
            raise refusal_of({**json.loads(response.read()), "status": status}, wait)
        except (ValueError, KeyError, TypeError):
            if status not in _RETRY_STATUSES:
                moved = f" to {response.headers['Location']}" if response.next_request else ""
                raise self.not_roost(f"{status} {response.reason_phrase}{moved}") from None
        code = "rate_limited" if status == 429 else "unavailable"
        detail = f"a proxy answered {status} {response.reason_phrase}"
        raise Refused(status, code, detail, None, wait)

    def _json(self, content: bytes) -> Any:
        try:
            return orjson.loads(content)
        except ValueError:
            raise self.not_roost("with something other than JSON") from None

    def not_roost(self, how: str) -> Unreachable:
        return Unreachable(f"{self.url} answered {how}; is that a Roost server's address?")


def refusal_of(problem: Mapping[str, Any], retry_after: float | None) -> Refused:
    """Turn a problem document into an exception."""
    status, code, detail = problem["status"], problem["code"], problem["detail"]
    return Refused(status, code, detail, problem.get("field"), retry_after, problem.get("note"))


def _header_value(what: str, text: str) -> str:
    """Check that a secret can be sent in a header. httpx's own error would print the secret."""
    if not re.fullmatch(r"[!-~]+", text.strip()):
        raise ValueError(f"that is no {what}: one is a single word of ASCII; copy it again")
    return text.strip()


def _parse_url(url: str) -> httpx.URL:
    try:
        address = httpx.URL(url.strip())
        if address.scheme in ("http", "https") and address.host and (address.port or 0) < 2**16:
            return address.copy_with(query=None, fragment=None)
    except httpx.InvalidURL:
        pass
    raise ValueError(f"{url!r} is not a server's address; write it like http://127.0.0.1:8000")


def _retry_seconds(retry_after: str) -> float | None:
    """Parse a `Retry-After` header. Roost sends a number; a proxy may send a date."""
    if retry_after.isdecimal():
        return float(retry_after)
    try:
        return max(0, (parsedate_to_datetime(retry_after) - datetime.now(UTC)).total_seconds())
    except (ValueError, TypeError):
        return None


def _messages(chunks: Iterable[bytes]) -> Iterator[tuple[str, bytes]]:
    """Parse server-sent events into each message's id and data. A heartbeat has neither.

    httpx's `iter_lines` would also break at U+2028, which a player's text may hold.
    """
    rest, some_id, data = b"", "", list[bytes]()
    for chunk in chunks:
        *lines, rest = (rest + chunk).split(b"\n")
        for line in lines:
            if line.startswith(b"data:"):
                data.append(line[5:])
            elif line.startswith(b"id:"):
                some_id = line[3:].strip().decode(errors="replace")
            elif not line.strip():
                yield some_id, b"\n".join(data)
                some_id, data = "", []

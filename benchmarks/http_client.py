"""A minimal HTTP client for load. It shares the machine with the server, so it must be cheap."""

import asyncio
import os
import re
import time
from collections.abc import Awaitable, Callable
from typing import Any

import orjson

from benchmarks.harness import HOST
from roost.evidence.protocol.signatures import Signer

_LENGTH = re.compile(rb"Content-Length: (\d+)", re.I)
_RETRY_AFTER = re.compile(rb"Retry-After: (\d+)", re.I)
_SEQ = re.compile(rb"id: (\d+)\n")


class Refused(RuntimeError):
    """An answer that is not a success. Its text is the answer's body."""

    def __init__(self, head: bytes, body: bytes) -> None:
        super().__init__(body.decode())
        self.status = int(head[9:12])
        self.retry_after = int(found[1]) if (found := _RETRY_AFTER.search(head)) else 0


class Player(asyncio.Protocol):
    """One kept-alive connection, with one request in flight."""

    name = token = address = ""
    _answer: "asyncio.Future[Any] | None" = None

    def connection_made(self, transport: Any) -> None:
        self.transport, self._buffer = transport, b""

    def connection_lost(self, error: Exception | None) -> None:
        if self._answer and not self._answer.done():
            self._answer.set_exception(ConnectionError("the server closed the connection"))

    def data_received(self, data: bytes) -> None:
        self._buffer += data
        head, found, body = self._buffer.partition(b"\r\n\r\n")
        if found and (length := _LENGTH.search(head)) and len(body) >= int(length[1]):
            self._buffer = b""
            if not self._answer or self._answer.cancelled():
                return
            if head[9:10] == b"2":
                self._answer.set_result(orjson.loads(body))
            else:
                self._answer.set_exception(Refused(head, body))

    def call(self, method: str, path: str, body: Any = None) -> "asyncio.Future[Any]":
        content = b"" if body is None else orjson.dumps(body)
        identity = (
            f"Authorization: Bearer {self.token}\r\nIdempotency-Key: {os.urandom(8).hex()}\r\n"
        )
        head = f"{method} {path} HTTP/1.1\r\nHost: {HOST}\r\nContent-Length: {len(content)}\r\n"
        head += f"X-Forwarded-For: {self.address}\r\n" if self.address else ""
        self._answer = asyncio.get_running_loop().create_future()
        self.transport.write(f"{head}{identity if self.token else ''}\r\n".encode() + content)
        return self._answer


class Spectator(asyncio.Protocol):
    """A game's stream, of which only the newest seq and its time of arrival are kept."""

    def __init__(self, path: str, on_events: Callable[[int, float], None] | None = None) -> None:
        self.seq = 0
        self._path, self._on_events, self._tail = path, on_events, b""
        self._arrived = asyncio.Event()

    def connection_made(self, transport: Any) -> None:
        self.transport = transport
        transport.write(f"GET {self._path}/stream HTTP/1.1\r\nHost: {HOST}\r\n\r\n".encode())

    def data_received(self, data: bytes) -> None:
        seqs, self._tail = _SEQ.findall(self._tail + data), data[-12:]
        if seqs:
            self.seq = int(seqs[-1])
            self._arrived.set()
            if self._on_events:
                self._on_events(self.seq, time.perf_counter())

    async def reach(self, seq: int) -> None:
        while self.seq < seq:
            self._arrived.clear()
            await self._arrived.wait()


async def connect(port: int, protocol: Any) -> Any:
    await asyncio.get_running_loop().create_connection(lambda: protocol, HOST, port)
    return protocol


async def new_visitor(port: int, address: str = "", token: str = "") -> Player:
    """Open a connection without registering. With a token, it is another of that player's."""
    visitor: Player = await connect(port, Player())
    visitor.address, visitor.token = address, token
    return visitor


async def new_player(port: int, address: str = "") -> Player:
    player = await new_visitor(port, address)
    player.name = os.urandom(8).hex()
    player.token = (await player.call("POST", "/v1/players", {"name": player.name}))["token"]
    return player


async def despite_limits(act: Callable[[], Awaitable[Any]]) -> int:
    """Repeat a request, after its Retry-After, for as long as it gets 429. Return how often."""
    refusals = 0
    while True:
        try:
            await act()
        except Refused as refusal:
            if refusal.status != 429:
                raise
            refusals += 1
            await asyncio.sleep(refusal.retry_after)
        else:
            return refusals


class Match:
    """A game of two players who only discard and draw, as in the boardgame.io benchmark."""

    def __init__(self, players: list[Player]) -> None:
        self.players = players

    async def open(self, turns: int) -> "Match":
        options = {"max_turns": turns, "first_seat": 0, "move_seconds": 3600}
        table = {"game": "piou-piou", "seats": [{}, {}], "options": options}
        self.latest = await self.players[0].call("POST", "/v1/games", table)
        self.path = f"/v1/games/{self.latest['id']}"
        for seat, player in enumerate(self.players):
            await player.call("POST", f"{self.path}/join", self._join_body(seat))
        shown = [await player.call("GET", self.path) for player in self.players]
        self.hands, self.latest = [each["view"]["hand"] for each in shown], shown[0]
        return self

    async def move(self) -> None:
        [seat] = self.latest["awaiting"]
        command = self._command_body(seat, {"type": "discard", "card": self.hands[seat][0]})
        self.latest = await self.players[seat].call("POST", f"{self.path}/commands", command)
        self.hands[seat] = self.latest["view"]["hand"]

    def _join_body(self, seat: int) -> dict[str, Any]:
        return {}

    def _command_body(self, seat: int, move: dict[str, Any]) -> dict[str, Any]:
        return {**move, "step": self.latest["step"]}


class SignedMatch(Match):
    """The same game, in which each seat binds a key and signs its moves."""

    _signer = Signer(os.urandom(32))

    def _join_body(self, seat: int) -> dict[str, Any]:
        entropy = f"ed25519:{self._signer.key}:{os.urandom(16).hex()}"
        signed = self._signed(seat, {"type": "join", "entropy": entropy})
        return {"seat": seat, "entropy": entropy, "signed": signed}

    def _command_body(self, seat: int, move: dict[str, Any]) -> dict[str, Any]:
        return {**super()._command_body(seat, move), "signed": self._signed(seat, move)}

    def _signed(self, seat: int, command: dict[str, Any]) -> dict[str, Any]:
        shown = self.latest
        facts = {"game": shown["id"], "name": self.players[seat].name, "seat": seat}
        seen = {"seq": shown["seq"], "hash": shown["hash"]}
        statement = self._signer.sign(
            "statement",
            {**facts, "step": shown["step"], "command": command, "seen": seen, "replaces": None},
        )
        return {field: statement[field] for field in ("seen", "key", "signature")}

"""One method for each route."""

import json
import os
import re
import secrets
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, Self, cast
from urllib.parse import quote

import httpx

from roost.client import _following, shapes
from roost.client._wire import Wire
from roost.client.shapes import Event, Ladder, Snapshot


class Client:
    """A player or, with no token, a spectator. Threads may share one.

    A call is tried again for `patience` seconds (`math.inf` for ever), and a connection counts as
    dead after `timeout` seconds of silence. Every receipt is appended to `receipt_file`.
    """

    def __init__(
        self,
        url: str = "http://127.0.0.1:8000",
        token: str | None = None,
        *,
        receipt_file: str | os.PathLike[str] | None = None,
        patience: float = 30,
        timeout: float = 15,
        transport: httpx.BaseTransport | None = None,
    ) -> None:
        self.token = token
        self.invites: dict[str, str] = {}
        """By game id: put a private game's invite here to see or join it."""
        self.receipts: dict[str, shapes.Receipt] = {}
        """By game id, the newest receipt."""
        self._receipt_file = Path(receipt_file).absolute() if receipt_file else None
        if self._receipt_file:
            self._receipt_file.open("ab").close()  # fail now, and not once a move has been made
        self._wire = Wire(url, self._headers, patience, timeout, transport)

    @property
    def url(self) -> str:
        return self._wire.url

    def close(self) -> None:
        self._wire.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def register(self, name: str, *, bot: bool = False) -> str:
        """Become a new player. Save the token that this returns: it is given only once."""
        self.token = None
        return self._adopt(self._wire.call("POST", "/v1/players", {"name": name, "bot": bot}))

    def renew_token(self) -> str:
        """Change to a new token, and return it. The old one ends with this client's next call."""
        return self._adopt(self._wire.call("POST", "/v1/me/token"))

    def me(self) -> shapes.Player:
        """Who you are, and your unfinished games."""
        return cast(shapes.Player, self._wire.call("GET", "/v1/me"))

    def turns(self) -> Iterator[Snapshot]:
        """For ever: a snapshot whenever one of your games awaits you, or ends."""
        return _following.turns(self._wire, self.game)

    def rules(self) -> dict[str, shapes.Rules]:
        """The games that are played here, by name."""
        return {game["name"]: game for game in self._wire.call("GET", "/v1/rules")["games"]}

    def create_game(
        self, game: str, seats: Sequence[Mapping[str, str]], **options: object
    ) -> Snapshot:
        """A seat is `{}`, `{"player": NAME}` or `{"bot": NAME}`. Creating seats nobody."""
        body = {"game": game, "seats": list(map(dict, seats)), "options": options}
        return self._snapshot("POST", "/v1/games", body)

    def games(
        self,
        *,
        game: str | None = None,
        status: Literal["waiting", "running", "finished"] | None = None,
        player: str | None = None,
        ladder: str | None = None,
    ) -> Iterator[shapes.GameSummary]:
        """Games that are not private, newest first."""
        wanted = {"game": game, "status": status, "player": player, "ladder": ladder}
        return self._pages("/v1/games", "games", "cursor", limit=200, **wanted)

    def game(self, game_id: str, *, at: int | None = None) -> Snapshot:
        """The game as you may see it: now, or just after the event of seq `at`."""
        return self._snapshot("GET", _game(game_id), at=at)

    def wait(self, game_id: str, after: int, *, seconds: float = 30) -> Snapshot:
        """The game once it has an event newer than `after`, or as it is after `seconds`."""
        return self._snapshot("GET", _game(game_id), after=after, wait=seconds)

    def join(
        self, game_id: str, *, seat: int | None = None, entropy: str | None = None
    ) -> Snapshot:
        """Take a seat. `entropy` goes into every shuffle, and is random unless given."""
        entropy = secrets.token_hex(16) if entropy is None else entropy
        return self._snapshot("POST", _game(game_id, "/join"), _given(seat=seat, entropy=entropy))

    def leave(self, game_id: str) -> Snapshot:
        """Give your seat back, while the game is waiting."""
        return self._snapshot("DELETE", _game(game_id, "/join"))

    def cancel(self, game_id: str) -> Snapshot:
        """Cancel a waiting game that you created."""
        return self._snapshot("DELETE", _game(game_id))

    def move(self, snapshot: Mapping[str, Any], move: Mapping[str, Any]) -> Snapshot:
        """Answer the wait that `snapshot` shows. If that is over, the move is refused as stale."""
        command = {**move, "step": snapshot["step"]}
        return self._snapshot("POST", _game(snapshot["id"], "/commands"), command)

    def resign(self, game_id: str) -> Snapshot:
        """Leave a running game, whoever is awaited."""
        return self._snapshot("POST", _game(game_id, "/commands"), {"type": "resign"})

    def rematch(self, game_id: str) -> Snapshot:
        """The one follow-up game, which you then join."""
        return self._snapshot("POST", _game(game_id, "/rematch"))

    def events(self, game_id: str, *, after: int = 0) -> list[Event]:
        """The log so far, as you may see it."""
        path = _game(game_id, "/events")
        return list(self._pages(path, "events", "after", after=after, limit=1000))

    def follow(self, game_id: str, *, after: int = 0) -> Iterator[Event]:
        """Each event once and in order, as it happens, until the game ends."""
        return _following.events(self._wire, _game(game_id, "/stream"), after)

    def replay(self, game_id: str) -> dict[str, Any]:
        """A finished game's whole log. Saved as JSON, it is what `roost verify` reads."""
        return cast(dict[str, Any], self._wire.call("GET", _game(game_id, "/replay")))

    def verify(self, replay: Mapping[str, Any]) -> shapes.Report:
        """The server's audit of a replay. `roost verify` makes one that needs no trust."""
        return cast(shapes.Report, self._wire.call("POST", "/v1/replays/verify", dict(replay)))

    def public_keys(self) -> list[shapes.PublicKey]:
        """The keys that sign receipts and replays."""
        return list(self._wire.call("GET", "/v1/keys")["keys"])

    def dispute(self, game_id: str, reason: str, *, seq: int | None = None) -> shapes.Dispute:
        """Dispute an event (the newest, unless given) of a game in which you have a seat."""
        body = _given(reason=reason, seq=seq)
        return cast(shapes.Dispute, self._wire.call("POST", _game(game_id, "/disputes"), body))

    def disputes(self, game_id: str) -> list[shapes.Dispute]:
        return list(self._wire.call("GET", _game(game_id, "/disputes"))["disputes"])

    def create_ladder(self, name: str, game: str, players: int, **terms: object) -> Ladder:
        """`players` is seats a game. docs/ladders.md lists the other terms."""
        body = {"name": name, "game": game, "players": players, **terms}
        return cast(Ladder, self._wire.call("POST", "/v1/ladders", body))

    def ladders(self) -> Iterator[shapes.LadderSummary]:
        """Newest first."""
        return self._pages("/v1/ladders", "ladders", "cursor", limit=200)

    def ladder(self, ladder_id: str) -> Ladder:
        return cast(Ladder, self._wire.call("GET", _ladder(ladder_id)))

    def ladder_events(self, ladder_id: str, *, after: int = 0) -> list[dict[str, Any]]:
        """The ladder's log, of which its standings are the fold."""
        path = _ladder(ladder_id, "/events")
        return list(self._pages(path, "events", "after", after=after, limit=1000))

    def standings_csv(self, ladder_id: str) -> bytes:
        return self._wire.send("GET", _ladder(ladder_id, "/standings.csv")).content

    def enter_ladder(self, ladder_id: str) -> None:
        """The ladder then seats you itself, and its games come to `turns`."""
        self._wire.call("POST", _ladder(ladder_id, "/entries"))

    def leave_ladder(self, ladder_id: str) -> None:
        """Your rating stays, and your games under way still count."""
        self._wire.call("DELETE", _ladder(ladder_id, "/entries"))

    def remove_entrant(self, ladder_id: str, name: str) -> None:
        """Remove an entrant for good from a ladder that you created."""
        self._wire.call("DELETE", _ladder(ladder_id, "/entries"), name=name)

    def stop_ladder(self, ladder_id: str) -> Ladder:
        return cast(Ladder, self._wire.call("DELETE", _ladder(ladder_id)))

    def _adopt(self, credentials: Mapping[str, str]) -> str:
        self.token = credentials["token"]
        return self.token

    def _headers(self, path: str) -> dict[str, str]:
        game_id = path.removeprefix("/v1/games/").partition("/")[0]
        headers = {}
        if self.token is not None:
            headers["Authorization"] = f"Bearer {_secret('token', self.token)}"
        if invite := self.invites.get(game_id):
            headers["Roost-Invite"] = _secret("invite", invite)
        return headers

    def _snapshot(self, method: str, path: str, body: object = None, **query: Any) -> Snapshot:
        shown: Snapshot = self._wire.call(method, path, body, **query)
        if receipt := shown.get("receipt"):
            self.receipts[receipt["game"]] = receipt
            if self._receipt_file:
                # One unbuffered append, so that the lines of threads and processes do not mix.
                with self._receipt_file.open("ab", buffering=0) as file:
                    file.write(f"{json.dumps(receipt)}\n".encode())
        return shown

    def _pages(self, path: str, items: str, place: str, **query: Any) -> Iterator[Any]:
        while True:
            page = self._wire.call("GET", path, **query)
            yield from page[items]
            if page["next"] is None:
                return
            query[place] = page["next"]


def _game(game_id: str, rest: str = "") -> str:
    return f"/v1/games/{_segment(game_id)}{rest}"


def _ladder(ladder_id: str, rest: str = "") -> str:
    return f"/v1/ladders/{_segment(ladder_id)}{rest}"


def _segment(some_id: str) -> str:
    return quote(some_id, safe="", errors="replace").replace(".", "%2E")


def _given(**fields: object) -> dict[str, object]:
    return {name: value for name, value in fields.items() if value is not None}


def _secret(what: str, text: str) -> str:
    """httpx's own complaint would quote it."""
    if not re.fullmatch(r"[!-~]+", text.strip()):
        raise ValueError(f"that is no {what}: one is a single word of ASCII; copy it again")
    return text.strip()

"""Reads the server's streams. After a reconnect, nothing is missed or repeated.

The exception is a log that has gone back, after a fail-over or a restore. What the server has
forgotten is then given again.
"""

import logging
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from roost.client._connection import CONNECTED, Connection
from roost.client._errors import Refused
from roost.client._recent import Recent
from roost.client.shapes import Event, FeedEntry, Snapshot

_log = logging.getLogger("roost.client")


class AnsweredSteps:
    """The step of each game for which a client last sent a move, whatever came of it."""

    def __init__(self) -> None:
        self._steps = Recent[str, int]()

    def add(self, game_id: str, step: int) -> None:
        self.forget(game_id)
        self._steps.keep(game_id, step)

    def has(self, game_id: str, step: int) -> bool:
        return self._steps.get(game_id) == step

    def forget(self, game_id: str) -> None:
        self._steps.pop(game_id, None)


def events(connection: Connection, path: str, after: int) -> Iterator[Event]:
    """Yield a game's events after seq `after`, up to the one that finishes it.

    If the log goes back, begin again at seq 1.
    """
    position: dict[str, Any] = {"after": after}
    sends_hash = True
    while True:
        try:
            for event in connection.stream(path, position.copy):
                if event is not CONNECTED:
                    position["after"] = event["seq"]
                    if sends_hash and "hash" in event:
                        position["hash"] = event["hash"]
                    yield event
                    if event["type"] == "finished":
                        return
            return
        except Refused as error:
            if "hash" not in position or (error.code != "stale" and error.field != "hash"):
                raise
            del position["hash"]
            if error.code == "stale":
                _log.warning("%s: the log has gone back; reading it from the start", path)
                position["after"] = 0
            else:
                sends_hash = False  # the server is older than this parameter


def turns(connection: Connection, answered: AnsweredSteps) -> Iterator[Snapshot]:
    """Yield a snapshot for each of a player's turns, and for each game that ends.

    After a reconnect the server repeats the open turns, which are dropped here unless they must be
    answered again. It does not mention games that ended meanwhile, so those are fetched.
    """
    given: dict[str, _Turn] = {}  # by unfinished game
    caught_up: set[str] = set()
    for snapshot in own_stream(connection):
        if snapshot is CONNECTED:
            caught_up = set()
            for game_id in list(given):
                if (game := game_if_known(connection, game_id)) is None:
                    del given[game_id]
                elif game["result"]:
                    del given[game_id]
                    caught_up.add(game_id)
                    yield game
        elif (game_id := snapshot["id"]) in caught_up:
            continue
        elif "join_by" in snapshot:
            yield snapshot
        elif snapshot["result"]:
            given.pop(game_id, None)
            yield snapshot
        elif game_id not in given or _is_new(snapshot, given[game_id], connection, answered):
            given[game_id] = _Turn(snapshot["step"], snapshot.get("seq"), snapshot.get("hash"))
            answered.forget(game_id)
            yield snapshot


def hosted_tables(connection: Connection, host: str) -> Iterator[Snapshot]:
    """Yield a snapshot of each table that `host` created, at first and when it has changed."""
    given: dict[str, str] = {}  # the newest hash, by unfinished game
    ended = Recent[str, str]()
    for message in connection.stream("/v1/me/stream", lambda: {"hosted": True}):
        games: Iterable[Snapshot | None] = [message]
        if message is CONNECTED:  # the server does not mention those that ended meanwhile
            now = {game_id: game_if_known(connection, game_id) for game_id in given}
            given = {game_id: last for game_id, last in given.items() if now[game_id]}
            games = (game for game in now.values() if game and game["result"])
        for game in games:
            if not game or game["creator"] != host:
                continue
            if game["hash"] not in (given.pop(game["id"], None), ended.get(game["id"])):
                yield game
            if game["result"]:
                ended.keep(game["id"], game["hash"])
            else:
                given[game["id"]] = game["hash"]


def feed_entries(connection: Connection, path: str, cursor: str | None) -> Iterator[FeedEntry]:
    """Yield each entry of a feed after `cursor`, once."""
    position = {"cursor": cursor} if cursor else {}
    for entry in connection.stream(path, position.copy, lambda it: position.update(cursor=it)):
        if entry is not CONNECTED:
            yield entry


def own_stream(connection: Connection) -> Iterator[Any]:
    try:
        yield from connection.stream("/v1/me/stream", lambda: {"joins": True})
    except Refused as error:
        if error.field != "joins":
            raise
        yield from connection.stream("/v1/me/stream")  # the server is older than this parameter


class _Turn(NamedTuple):
    step: int
    seq: int | None
    hash: str | None


def _is_new(
    snapshot: Snapshot, last: _Turn, connection: Connection, answered: AnsweredSteps
) -> bool:
    """Return whether a turn needs an answer, given the `last` one of its game that was yielded."""
    game_id = snapshot["id"]
    if snapshot["step"] != last.step:
        return True
    if snapshot.get("hash") != last.hash:
        then = game_if_known(connection, game_id, last.seq)
        if then is None or then["hash"] != last.hash:
            return True  # the same step of another history
    if not answered.has(game_id, last.step):
        return False
    # The snapshot may be older than the move. If the game still waits, the move was lost.
    now = game_if_known(connection, game_id)
    return now is not None and now["step"] == last.step and now["you"] in now["awaiting"]


def game_if_known(connection: Connection, game_id: str, at: int | None = None) -> Snapshot | None:
    """Fetch a snapshot. Return None if the server has lost the game, or the event `at`."""
    try:
        return connection.game(game_id, at=at)
    except Refused as error:
        if error.code == "not_found" or error.field == "at":
            return None
        raise

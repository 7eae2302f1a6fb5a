"""Asks for a quick match until a partner comes, and sits down with them."""

import time
from collections.abc import Callable
from typing import cast

from roost.client._connection import Connection
from roost.client._errors import Refused
from roost.client._requests import without_none
from roost.client.shapes import Snapshot

_PATH = "/v1/quick-match"
_ASK_EVERY_SECONDS = 1

Join = Callable[[str], Snapshot]


def find_game(
    connection: Connection, join: Join, game: str, house: str | None, seconds: float
) -> Snapshot | None:
    give_up = time.monotonic() + seconds
    while True:
        is_late = time.monotonic() >= give_up
        body = without_none(game=game, house=house if is_late else None)
        if table := connection.call("POST", _PATH, body)["table"]:
            if (started := _sit_and_wait(connection, join, table))["view"]:
                return started
        elif is_late:
            return cancel(connection, game)
        else:
            time.sleep(max(min(_ASK_EVERY_SECONDS, give_up - time.monotonic()), 0))


def cancel(connection: Connection, game: str) -> Snapshot | None:
    return cast(Snapshot | None, connection.call("DELETE", _PATH, game=game)["table"])


def _sit_and_wait(connection: Connection, join: Join, table: Snapshot) -> Snapshot:
    """Join if need be, and give the partner a moment to do the same."""
    try:
        if table["you"] is None:
            table = join(table["id"])
    except Refused as error:
        if error.code != "not_running":  # the partner has cancelled it
            raise
    if table["view"]:
        return table
    return connection.game(table["id"], after=table["seq"], wait=_ASK_EVERY_SECONDS)

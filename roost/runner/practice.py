"""The ladder of `roost bot --game`, on which a bot meets the house bots."""

import shlex
from typing import Any

from roost.client import Client, Refused
from roost.client.shapes import Ladder
from roost.runner.output import games_so_far, say


def practice_ladder(client: Client, player: str, terms: dict[str, Any]) -> Ladder:
    """Return the player's unfinished practice ladder with these terms, or else a new one.

    A player may run only a few ladders, so each aborted run must not leave another behind.
    """
    name = f"{player} against the house"
    wanted = {**terms, "name": name, "status": "running"}
    try:
        for ladder in client.my_ladders():
            if wanted.items() <= dict(ladder).items():
                say(f"Resuming the ladder of an earlier run, at {games_so_far(ladder)}.")
                return client.ladder(ladder["id"])
    except Refused as error:
        if error.code != "not_found":  # a server of release 1.0 has no such list
            raise
    try:
        return client.create_ladder(name, **terms)
    except Refused as error:
        if error.code == "rate_limited" and "running ladders" in error.detail:
            say(f"`roost ladder list --mine --as {shlex.quote(player)}` lists your ladders.")
            say("`roost ladder stop` stops one.")
        raise

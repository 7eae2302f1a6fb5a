"""The ladder of `roost bot --game`, on which a bot meets the house bots."""

import shlex
from contextlib import suppress
from typing import Any

from roost.client import Client, Refused
from roost.client.shapes import Ladder, LadderSummary
from roost.runner.output import games_so_far, say

_AT_ONCE, _AT_ONCE_IF_QUICK = 8, 32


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
                _set_concurrency(client, ladder, _AT_ONCE)  # the bot may be slower than it was
                return client.ladder(ladder["id"])
    except Refused as error:
        if error.code != "not_found":  # a server of release 1.0 has no such list
            raise
    try:
        return client.create_ladder(name, **terms)
    except Refused as error:
        if (error.field or "").startswith("bots"):
            say("--against takes house bots. To compare your own bots, use `roost arena`.")
        if error.code == "rate_limited" and "running ladders" in error.detail:
            say(f"`roost ladder list --mine --as {shlex.quote(player)}` lists your ladders.")
            say("`roost ladder stop` stops one.")
        raise


def speed_up(client: Client, ladder: Ladder) -> None:
    """Give a quick bot more games at once, for larger batches. A slow one would time out."""
    _set_concurrency(client, ladder, _AT_ONCE_IF_QUICK)


def _set_concurrency(client: Client, ladder: LadderSummary, games: int) -> None:
    if ladder["concurrency"] != games and "schedule" in ladder:  # 1.0 cannot edit a ladder
        with suppress(Refused):  # such as the day's limit on changes; play can go on without it
            client.edit_ladder(ladder["id"], concurrency=games)

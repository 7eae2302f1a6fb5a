"""All that is announced. `service/bootstrap.py` says who subscribes to each."""

from collections.abc import Sequence
from typing import NamedTuple

from domain.table.state import Table
from service.storage.game_log import GameLog


class GamesEnded(NamedTuple):
    """Rated games have ended. Announcing that was scheduled in the same write as each ending."""

    logs: Sequence[GameLog]


class GameDiscarded(NamedTuple):
    """An unfinished game is being removed, after a restore."""

    table: Table


class PlayerBanned(NamedTuple):
    name: str


class AccessChanged(NamedTuple):
    """A game or a ladder has been hidden, or a player's token has ended."""

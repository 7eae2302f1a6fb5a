"""What the use cases of games return. Only `service/presenting` turns these into answers."""

from collections.abc import Iterable
from typing import NamedTuple

from domain.table.state import Table
from domain.table.views import Summary
from service.storage.game_log import GameLog


class GameAt(NamedTuple):
    """A game at one moment. It is shown as a snapshot.

    Other requests may add to `log` before this is shown. So use `is_past`, and not a comparison
    with `log.table`, to tell whether the caller asked for an earlier moment.
    """

    log: GameLog
    table: Table
    is_past: bool = False


class Commitment(NamedTuple):
    """A game's events before its start, with a receipt for the first."""

    log: GameLog


class EventRange(NamedTuple):
    """At most `limit` of a game's events, from the one that follows seq `after`."""

    log: GameLog
    after: int
    limit: int


class Found(NamedTuple):
    """Games for a list. They are read only as far as the list needs."""

    games: Iterable[Summary]
    is_public: bool  # otherwise the caller has asked for their own games, or for a ladder's
    limit: int
    is_paged: bool = False  # shown with the cursor of the next page

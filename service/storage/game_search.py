"""What a search for games asks for, and which games match it."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from domain.bots import HOUSE_BOT_NAMES
from domain.log.timestamps import to_millis
from domain.names import player_id
from domain.table.state import Status
from domain.table.views import Summary
from service.storage.ids import id_micros, lowest_id

_SLACK_MS = 60_000
"""How far a game's time in searches may be from the time in its id."""


class Participation(NamedTuple):
    """What one name had to do with a game. A house bot can have several seats."""

    seats: int
    won: bool
    lost: bool


class Condition(NamedTuple):
    """The player with this id must have had at least this part."""

    player: str
    part: Participation


class GameSearch(NamedTuple):
    """Which games are wanted. A field that is left out matches every public game.

    With `own`, only that player's games match, and their private ones do too. `since` and `until`
    are milliseconds since the Unix epoch; `until` itself is left out.
    """

    games: Sequence[str] = ()
    status: Status | None = None
    player: str | None = None
    ladder: str | None = None
    opponent: str | None = None
    winner: str | None = None
    loser: str | None = None
    since: int | None = None
    until: int | None = None
    own: str | None = None

    @property
    def takes_private(self) -> bool:
        """Whether private games match. A private ladder is open to whoever has its id."""
        return self.own is not None or self.ladder is not None

    def names(self) -> list[str]:
        """Return the names that must have a seat. House bots, with the most games, come last."""
        given = self.own, self.player, self.winner, self.loser, self.opponent
        return sorted(filter(None, given), key=lambda name: name in HOUSE_BOT_NAMES)

    def with_names(self, rename: Callable[[str], str]) -> "GameSearch":
        """Return this search with the name in each filter passed through `rename`."""
        return self._replace(
            player=self.player and rename(self.player),
            opponent=self.opponent and rename(self.opponent),
            winner=self.winner and rename(self.winner),
            loser=self.loser and rename(self.loser),
        )

    def conditions(self) -> list[Condition]:
        """Return one condition for each player whom the search names, in the order of `names`."""
        own, player, winner, loser, opponent = (
            name and player_id(name)
            for name in (self.own, self.player, self.winner, self.loser, self.opponent)
        )
        # The opponent is the caller's, unless the caller is that opponent.
        subject = player or (own != opponent and own) or winner or loser
        # Nobody is their own opponent, but a house bot can sit opposite a copy of itself.
        twice = opponent if opponent == subject else None
        return [
            Condition(each, Participation(2 if each == twice else 1, each == winner, each == loser))
            for each in dict.fromkeys(map(player_id, self.names()))
        ]

    def id_range(self, before: str | None) -> tuple[str, str]:
        """Return two bounds. Every match older than `before` has `low <= id < high`."""
        low = "" if self.since is None else lowest_id(self.since - _SLACK_MS)
        high = "g" if self.until is None else lowest_id(self.until + _SLACK_MS)
        return low, min(high, before or high)

    def matches(self, game: Summary) -> bool:
        at, parts = search_time(game), participations(game)
        return (
            (not game["options"]["private"] or self.takes_private)
            and (not self.games or game["game"] in self.games)
            and self.status in (None, game["status"])
            and self.ladder in (None, game["ladder"])
            and (self.since is None or self.since <= at)
            and (self.until is None or at < self.until)
            and all(
                player in parts and all(a >= b for a, b in zip(parts[player], least, strict=True))
                for player, least in self.conditions()
            )
        )


def search_time(game: Summary) -> int:
    """Return when a game was created, but within a minute of the time in its id.

    Lists are in the order of ids, so this lets a search by time read only a range of them. The two
    times are further apart only if an outage came between claiming the id and creating the game.
    """
    claimed = id_micros(game["id"]) // 1000
    return min(max(to_millis(game["created_at"]), claimed - _SLACK_MS + 1), claimed + _SLACK_MS)


def participations(game: Summary) -> dict[str, Participation]:
    """Return the part of everyone who has a seat, or one reserved, by player id."""
    winners = game["result"]["winners"] if game["result"] else []
    named = [(player_id(seat["name"]), seat["seat"]) for seat in game["seats"] if seat["name"]]
    seats = Counter(player for player, _ in named)
    wins = Counter(player for player, seat in named if seat in winners)
    return {
        player: Participation(count, wins[player] > 0, bool(winners) and wins[player] < count)
        for player, count in seats.items()
    }

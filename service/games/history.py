"""Looking back: a player's record, and the replays that a search matches."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from domain.errors import TooNew
from domain.ladders.views import LadderSummary
from domain.names import player_id
from domain.table.views import Summary
from roost.evidence.verifier.game import as_text
from service.errors import CorruptLog, RequestError
from service.games.evidence import GameEvidence
from service.players.accounts import Accounts
from service.storage.game_index import GameIndex
from service.storage.game_search import GameSearch
from service.storage.games import GameRepository
from service.storage.ladders import LadderRepository
from service.storage.players import PlayerRepository
from service.storage.win_counts import WinCountsByLadder

_MOST_LADDERS = 100


class Career(NamedTuple):
    """A player's or a house bot's records, and the ladders of those, newest first."""

    name: str
    bot: bool
    house: bool
    records: WinCountsByLadder
    ladders: list[LadderSummary]


class Replays(NamedTuple):
    """Finished games, and the function that gives a game's lines of JSON from its id."""

    games: Iterable[Summary]
    is_public: bool
    lines_of: Callable[[str], bytes]


@dataclass(frozen=True)
class History:
    evidence: GameEvidence
    accounts: Accounts
    games: GameRepository
    index: GameIndex
    players: PlayerRepository
    ladders: LadderRepository

    def career(self, name: str) -> Career:
        """Return the career of a player or a house bot, from any spelling of the name."""
        if house := self.accounts.house_bot_meant(name):
            who = house, True, True
        elif account := self.players.find(player_id(name)):
            who = account.name, account.bot, False
        else:
            raise no_such_player()
        records = self.index.records(house or name)
        ladders = sorted((ladder for _, ladder in records if ladder), reverse=True)
        summaries = self.ladders.summaries(ladders[:_MOST_LADDERS])
        # A host can hand in any bot under a player's name, so those games are not the player's.
        hosted = {ladder["id"] for ladder in summaries if ladder["hosted"] and not house}
        own = {key: record for key, record in records.items() if key[1] not in hosted}
        return Career(*who, own, [ladder for ladder in summaries if ladder["id"] not in hosted])

    def replays(self, search: GameSearch, before: str | None, with_evidence: bool) -> Replays:
        """Return the finished games that match, newest first."""
        wanted = search.status in (None, "finished")
        games = self.index.matching(search._replace(status="finished"), before) if wanted else ()
        return Replays(games, not search.takes_private, partial(self._lines, with_evidence))

    def _lines(self, with_evidence: bool, game_id: str) -> bytes:
        try:
            log = self.games.load(game_id)
            if not (log and log.table.result):
                raise CorruptLog(f"game {game_id} is listed as finished, but its log is not")
            # The evidence comes first, so that a download can be resumed after any replay.
            evidence = self.evidence.file_if_any(log) if with_evidence else None
            return (as_text(evidence).encode() if evidence else b"") + self.evidence.replay_text(
                log
            )
        except (CorruptLog, TooNew) as error:
            return as_text({"id": game_id, "error": str(error)}).encode()


def no_such_player() -> RequestError:
    return RequestError("not_found", "no player has that name; check its spelling")

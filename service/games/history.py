"""Looking back: a player's record, and the replays that a search matches."""

import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, TypedDict

from domain.bots import HOUSE_BOTS
from domain.errors import TooNew
from domain.games.registry import GAMES
from domain.ladders.state import Status
from service.errors import CorruptLog, RequestError
from service.games.evidence import GameEvidence
from service.games.queries import GameQueries
from service.players.quotas import Quotas
from service.replays import as_text
from service.signing.statements import EvidenceFile
from service.storage.admin_log import Restrictions
from service.storage.game_index import GameIndex
from service.storage.game_log import GameLog
from service.storage.game_search import GameSearch
from service.storage.games import GameRepository
from service.storage.ids import player_id
from service.storage.ladders import LadderRepository
from service.storage.players import PlayerRepository
from service.storage.win_counts import WinCounts

_MOST_LADDERS = 100


class GameRecord(TypedDict):
    """Public games that ended with a winner. `shared` are the wins that another seat had too."""

    game: str
    played: int
    won: int
    shared: int
    lost: int


class LadderRecordOfPlayer(GameRecord):
    """A ladder in which the player has had a game, and their record in it."""

    id: str
    name: str
    status: Status


class PublicProfile(TypedDict):
    """`bot` says that a program plays under this name; `house`, that the server runs it."""

    id: str
    name: str
    bot: bool
    house: bool
    records: list[GameRecord]
    ladders: list[LadderRecordOfPlayer]


@dataclass(frozen=True)
class History:
    queries: GameQueries
    evidence: GameEvidence
    quotas: Quotas
    games: GameRepository
    index: GameIndex
    players: PlayerRepository
    ladders: LadderRepository

    def profile(self, name: str, restrictions: Restrictions) -> dict[str, Any]:
        """Return the `PublicProfile` of a player or a house bot, from any spelling of the name."""
        some_id = player_id(name)
        house = next((bot for bot in HOUSE_BOTS if player_id(bot) == some_id), None)
        if house:
            who = {"name": house, "bot": True, "house": True}
        elif (account := self.players.find(some_id)) and account.name not in restrictions.banned:
            who = {"name": account.name, "bot": account.bot, "house": False}
        else:
            raise RequestError("not_found", "no player has that name; check its spelling")
        by_game = defaultdict(WinCounts, {game: WinCounts() for game in GAMES})
        by_ladder = {}
        for (game, ladder), record in self.index.records(name).items():
            by_game[game].add(record)
            if ladder and ladder not in restrictions.hidden:
                by_ladder[ladder] = record
        newest = self.ladders.summaries(sorted(by_ladder, reverse=True)[:_MOST_LADDERS])
        return {
            "id": some_id,
            **who,
            "records": [{"game": game, **vars(record)} for game, record in by_game.items()],
            "ladders": [
                {"id": it["id"], "name": it["name"], "status": it["status"], "game": it["game"]}
                | vars(by_ladder[it["id"]])
                for it in newest
            ],
        }

    def replay_lines(
        self, search: GameSearch, before: str | None, address: str, with_evidence: bool
    ) -> Iterator[bytes]:
        """Return the lines of JSON for each finished game that matches, newest first.

        The first game's are made at once, so that a store that is down is reported as an error.
        """
        wanted = search.status in (None, "finished")
        found = self.index.matching(search._replace(status="finished"), before) if wanted else ()
        lines = (self._lines(game["id"], address, with_evidence) for game in found)
        return chain(list(islice(lines, 1)), lines)

    def evidence_of(self, log: GameLog) -> EvidenceFile | None:
        """Return a finished game's evidence file, unless it would be empty."""
        has_any = log.signed or self.evidence.disputes.load(log.table.id).late
        return self.evidence.file(log) if has_any else None

    def _lines(self, game_id: str, address: str, with_evidence: bool) -> bytes:
        try:
            log = self.games.load(game_id)
            if not (log and log.table.result):
                raise CorruptLog(f"game {game_id} is listed as finished, but its log is not")
            self._wait_for_quota(address, log.table.seq)
            # The evidence comes first, so that a download can be resumed after any replay.
            evidence = self.evidence_of(log) if with_evidence else None
            documents = filter(None, (evidence, self.queries.replay(log)))
            return "".join(map(as_text, documents)).encode()
        except (CorruptLog, TooNew) as error:
            return as_text({"id": game_id, "error": str(error)}).encode()

    def _wait_for_quota(self, address: str, events: int) -> None:
        """Slow down at the address's limit. A download that has begun cannot be answered 429."""
        while True:
            try:
                return self.quotas.spend_on_audit(address, events)
            except RequestError as refusal:
                time.sleep(refusal.retry_after or 1)

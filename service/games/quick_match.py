"""Quick match: a table for two, with whoever else wants that game, or with a house bot.

A pairing claims its table's id, and whichever of its players asks next creates the table. So a
request that is repeated, or cut off half way, leads to the same table.
"""

from dataclasses import dataclass
from typing import Any

from domain.bots import require_house_bot
from domain.games.interface import Game
from domain.log.events import Place
from domain.log.timestamps import to_millis
from domain.table.referee import Referee
from domain.table.state import Table
from service.errors import invalid
from service.games.queries import GameQueries
from service.games.writer import GameWriter
from service.players.caller import Caller
from service.players.quotas import Quotas
from service.storage.clock import Clock
from service.storage.game_index import GameIndex
from service.storage.game_log import GameLog
from service.storage.games import GameRepository
from service.storage.idempotency import IdempotencyRepository
from service.storage.matches import MatchRepository, Pairing

_OFFER_HOUSE_MS = 15_000
_JOIN_MS = 20_000
"""After this long, a partner who has not joined is given up."""


@dataclass(frozen=True)
class QuickMatch:
    matches: MatchRepository
    writer: GameWriter
    queries: GameQueries
    quotas: Quotas
    games: GameRepository
    index: GameIndex
    idempotency: IdempotencyRepository
    clock: Clock

    def ask(self, caller: Caller, game: Game[Any], house: str | None) -> dict[str, Any]:
        """Return the caller's table, or say that they wait. With `house`, they never wait."""
        if game_id := self.idempotency.recall(caller.request):
            return self._answer(caller, self.queries.open(game_id, caller))
        self._check(caller, game, house)
        name, spent = caller.require_player().name, None
        while True:
            now, new_id = self.clock.ms(), self.clock.new_id()
            found = self.matches.ask(game.name, name, now, new_id, house, spent)
            if isinstance(found, int):
                return {"table": None, "house_offered": found >= _OFFER_HOUSE_MS}
            log = self.games.load(found.game_id) or self._create(caller, game, found)
            if _partner_is_late(log.table, name, now):
                log = self._cancel_if_waiting(log, caller)
            if not log.table.result:
                self.idempotency.remember(caller.request, found.game_id)
                return self._answer(caller, log)
            spent = found.game_id

    def withdraw(self, caller: Caller, game: Game[Any]) -> dict[str, Any]:
        """Stop waiting, and cancel a table that has not started. Return one that has."""
        pairing = self.matches.withdraw(game.name, caller.require_player().name)
        if pairing:
            # A table that is only claimed must be cancelled too, or the partner would create it.
            log = self.games.load(pairing.game_id) or self._create(caller, game, pairing)
            log = self._cancel_if_waiting(log, caller)
            if not log.table.result:
                return self._answer(caller, log)
        return {"table": None, "house_offered": False}

    def _check(self, caller: Caller, game: Game[Any], house: str | None) -> None:
        """Refuse now what would fail once the caller is paired."""
        player = caller.require_player()
        if 2 not in game.seats:
            raise invalid("game", f"a quick match is for two players, and {game.title} is not")
        self.quotas.check_room("seated", lambda: self.index.count_unfinished("seated", player.name))
        if house:
            require_house_bot(game, house, "house")
            self.quotas.check_bot_games(player.id, caller.address)

    def _create(self, caller: Caller, game: Game[Any], pairing: Pairing) -> GameLog:
        player = caller.require_player()
        self.quotas.check_room("hosted", lambda: self.index.count_unfinished("hosted", player.name))
        self.quotas.spend("games", player.id)
        places: list[Place] = [{"kind": "reserved", "name": name} for name in pairing.players]
        if pairing.bot:
            self.quotas.spend_bot_games(player.id, caller.address, 1)
            places.append({"kind": "bot", "name": pairing.bot})
        return self.writer.create(pairing.game_id, game, places, {}, creator=player.name)

    def _cancel_if_waiting(self, log: GameLog, caller: Caller) -> GameLog:
        def act(referee: Referee) -> None:
            if referee.table.status == "waiting":
                referee.cancel()

        return self.writer.update(log.table.id, caller._replace(request=None), act).log

    def _answer(self, caller: Caller, log: GameLog) -> dict[str, Any]:
        return {"table": self.queries.snapshot_for(caller, log, log.table), "house_offered": False}


def _partner_is_late(table: Table, name: str, now: int) -> bool:
    is_missing = any(seat.kind == "reserved" and seat.name != name for seat in table.seats)
    return is_missing and not table.result and now - to_millis(table.created_at) >= _JOIN_MS

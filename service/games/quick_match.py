"""Quick match: a table for two, with whoever else wants that game, or with a house bot.

A pairing claims its table's id, and whichever of its players asks next creates the table. So a
request that is repeated, or cut off half way, leads to the same table.
"""

from dataclasses import dataclass
from itertools import product
from typing import Any, TypedDict

from domain.bots import require_house_bot
from domain.games.interface import Game
from domain.games.registry import GAMES
from domain.log.events import Place
from domain.log.timestamps import to_millis
from domain.table.state import Table
from service.announcements import PlayersBanned
from service.common.proposals import Addition, Proposal
from service.errors import invalid
from service.games.queries import GameQueries
from service.games.results import GameAt
from service.games.writer import GameWriter
from service.players.accounts import Accounts
from service.players.caller import Caller
from service.storage.clock import Clock
from service.storage.game_log import GameLog
from service.storage.games import GameRepository
from service.storage.idempotency import IdempotencyRepository
from service.storage.ids import id_micros
from service.storage.matches import MatchRepository, Pairing

_OFFER_HOUSE_MS = 15_000
_JOIN_MS = 20_000
"""After this long, a partner who has not joined is given up."""
_IN_VAIN_MS = 10_000
"""Two players whose table was cancelled after this long are kept apart for a while."""


class Match(TypedDict):
    table: GameAt | None
    house_offered: bool


@dataclass(frozen=True)
class QuickMatch:
    matches: MatchRepository
    writer: GameWriter
    queries: GameQueries
    accounts: Accounts
    games: GameRepository
    idempotency: IdempotencyRepository
    clock: Clock

    def ask(self, caller: Caller, game: Game[Any], house: str | None) -> Proposal[Match]:
        """Return the caller's table, or say that they wait. With `house`, they never wait."""
        if game_id := self.idempotency.recall(caller.request):
            return Proposal([], lambda: _at_table(self.queries.open(game_id, caller)))
        if 2 not in game.seats:
            raise invalid("game", f"a quick match is for two players, and {game.title} is not")
        if house:
            require_house_bot(game, house, "house")
            house = self.accounts.house_bot_name(house, "house")
        name, now = caller.require_player().name, self.clock.ms()
        pairing, has_partner = self.matches.look(game.name, name, now)
        log = self.games.load(pairing.game_id) if pairing else None
        table = log.table if log and not log.table.result else None
        # A table that is given up makes room for the next, so only a player with none needs more.
        adds: list[Addition] = [] if table else ["seat", "table"]
        if table is None or _partner_is_late(table, name, now):
            if house:
                adds += ["game", "bot_game"]
            elif has_partner:
                adds += ["game"]
        return Proposal(adds, lambda: self._ask(caller, game, house))

    def withdraw(self, name: str, game: Game[Any]) -> Match:
        """Stop waiting, and cancel a table that has not started. Return one that has."""
        pairing = self.matches.withdraw(game.name, name)
        # A table that is only claimed must be cancelled too, or the partner would create it.
        if pairing and self._table_of(pairing, game, name):
            log = self.writer.cancel_if_waiting(pairing.game_id)
            if not log.table.result:
                return _at_table(log)
        return {"table": None, "house_offered": False}

    def withdraw_everywhere(self, banned: PlayersBanned) -> None:
        for name, game in product(banned.names, GAMES.values()):
            self.withdraw(name, game)

    def _ask(self, caller: Caller, game: Game[Any], house: str | None) -> Match:
        name, spent = caller.require_player().name, None
        while True:
            found = self.matches.ask(game.name, name, self.clock.new_id(), house, spent)
            if isinstance(found, int):
                return {"table": None, "house_offered": found >= _OFFER_HOUSE_MS}
            log = self._table_of(found, game, name)
            if log and _partner_is_late(log.table, name, self.clock.ms()):
                log = self.writer.cancel_if_waiting(found.game_id)
            if log and not log.table.result:
                self.idempotency.remember(caller.request, found.game_id)
                return _at_table(log)
            if log and not found.bot and _was_in_vain(log.table):
                self.matches.keep_apart(game.name, found.players, to_millis(log.table.at))
            spent = found.game_id

    def _table_of(self, pairing: Pairing, game: Game[Any], creator: str) -> GameLog | None:
        """Return a pairing's table, and create it if need be. An old claim gets none."""
        log = self.games.load(pairing.game_id)
        if log or self.clock.ms() - id_micros(pairing.game_id) // 1000 >= _JOIN_MS:
            return log
        places: list[Place] = [{"kind": "reserved", "name": name} for name in pairing.players]
        if pairing.bot:
            places.append({"kind": "bot", "name": pairing.bot})
        return self.writer.create(pairing.game_id, game, places, {}, creator=creator)


def _at_table(log: GameLog) -> Match:
    return {"table": GameAt(log, log.table), "house_offered": False}


def _partner_is_late(table: Table, name: str, now: int) -> bool:
    is_missing = any(seat.kind == "reserved" and seat.name != name for seat in table.seats)
    return is_missing and not table.result and now - to_millis(table.created_at) >= _JOIN_MS


def _was_in_vain(table: Table) -> bool:
    waited = to_millis(table.at) - to_millis(table.created_at)
    return waited >= _IN_VAIN_MS and any(seat.kind == "reserved" for seat in table.seats)

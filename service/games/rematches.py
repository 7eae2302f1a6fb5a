"""Rematches. A finished game has one, however many of its players ask."""

from dataclasses import dataclass

from domain.games.registry import GAMES
from domain.log.events import Place
from domain.table.state import Table
from service.common.proposals import Proposal
from service.common.usage import note_work
from service.errors import RequestError
from service.games.lobby import additions
from service.games.queries import GameQueries
from service.games.results import GameAt
from service.games.writer import GameWriter
from service.players.accounts import Accounts
from service.players.caller import Caller
from service.storage.clock import Clock
from service.storage.games import GameRepository
from service.storage.idempotency import IdempotencyRepository

_WORK_A_STEP = 30


@dataclass(frozen=True)
class Rematches:
    writer: GameWriter
    queries: GameQueries
    accounts: Accounts
    games: GameRepository
    idempotency: IdempotencyRepository
    clock: Clock

    def ask(self, game_id: str, caller: Caller) -> Proposal[GameAt]:
        """Return the unfinished game that follows a finished one, and create it if need be.

        A rematch that was played or cancelled is passed over, and gets a rematch of its own.
        """
        table, name = self.queries.open(game_id, caller).table, caller.require_player().name
        # A seat that was only reserved counts too, or a cancelled rematch would be a dead end.
        if table.seat_of(name, "reserved") is None:
            caller.require_seat(table)
        if not table.result:
            detail = "a rematch follows a finished game; play this one out first"
            raise RequestError("not_finished", detail)
        if first := self.idempotency.recall(caller.request):
            return Proposal([], lambda: self._recalled(game_id, first, caller))
        last, claimed = self._last_finished(table, caller)
        places: list[Place] = [
            {"kind": "reserved" if seat.kind == "player" else seat.kind, "name": seat.name}
            for seat in last.seats
        ]
        if not all(self.accounts.can_play(seat.name) for seat in last.seats if seat.name):
            detail = "one of its players is banned, or has closed their account; create a new game"
            raise RequestError("forbidden", detail)

        def create() -> GameAt:
            new_id = claimed or self.games.claim_rematch_id(last.id, self.clock.new_id())
            rules = GAMES[last.game.name]  # the newest
            log = self.writer.create(
                new_id, rules, places, last.options, creator=name, rematch_of=last.id
            )
            answer = self.idempotency.remember(caller.request, f"{new_id}:{log.table.seq}")
            return self._recalled(game_id, answer, caller)

        return Proposal([] if claimed else additions(places), create)

    def _last_finished(self, table: Table, caller: Caller) -> tuple[Table, str | None]:
        """Follow the rematches to the last that has finished. Return it, and its rematch's id."""
        last_id, newest_id = table.id, self.games.rematch_id(table.id)
        # A game that has a rematch is known to be over, so its id is enough.
        while newest_id and (following := self.games.rematch_id(newest_id)):
            note_work(_WORK_A_STEP)
            last_id, newest_id = newest_id, following
        if newest_id and (newest := self.games.load(newest_id)) and newest.table.result:
            return self.queries.visit(newest, caller).table, None
        return self.queries.open(last_id, caller).table, newest_id

    def _recalled(self, game_id: str, answer: str, caller: Caller) -> GameAt:
        new_id, _, seq = answer.rpartition(":")
        # Release 1.0 remembered only the seq.
        return self.queries.moment(new_id or self.games.rematch_id(game_id) or "", caller, int(seq))
